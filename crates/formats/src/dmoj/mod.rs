//! DMOJ: `init.yml`, with its tests beside it or in a zip.

mod cases;
mod data;
mod module;
mod programs;

use std::path::Path;
use std::sync::Arc;

use self::cases::{Case, Item, check_keys};
use self::data::Data;
pub use self::data::with_lines_ended;
use judge_model::Verdict::{Mle, Ole, Pc, Re, Tle, Wa};
use judge_model::{ByteSize, Call, Diagnostic, Group, Ranking, Rule, Scoring, Test, TestSource};

use self::programs::Programs;
use crate::Result;
use crate::archive::inner_path;
use crate::bounds::MAX_GROUPS;
use crate::languages::refuse_languages;
use crate::node::Node;
use crate::package::{Package, unsupported};
use crate::unnamed::name_after_inputs;

const FILE: &str = "init.yml";
const OUTPUT_LIMIT: ByteSize = ByteSize::mib(24);
const RANKING: Ranking =
    Ranking { mildest_first: &[Pc, Wa, Mle, Tle, Re, Ole], stops_at_partial: true };

pub fn recognizes(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

pub fn load(package: &mut Package) -> Result<()> {
    let (document, file) = (package.yaml(FILE.as_ref())?, package.root.join(FILE));
    let top = Node::top(&document, &file);
    check_keys(&top, package)?;
    top.refuse(&[("custom_judge", "a custom judge written in Python")])?;
    let data = Data::open(package, &top)?;
    let entries = cases::read(&top, &data, package)?;
    let all_cases = || entries.iter().flat_map(|entry| &entry.cases);

    package.problem.binary = top.set("binary_data").is_some();
    if all_cases().any(|case| case.set("binary_data").is_some() != package.problem.binary) {
        return Err(unsupported(&file, "`binary_data` for only some of its cases"));
    }
    let length = top.get("output_limit_length").map(|length| length.measure("b", str::parse));
    package.problem.limits.output = length.transpose()?.or(Some(OUTPUT_LIMIT));
    let mut programs = Programs::new(package, &top, &data)?;
    for case in all_cases() {
        let test = test(case, &data, &mut programs, package)?;
        package.problem.tests.push(package.admit(test)?);
    }
    package.problem.scoring = scoring(&entries, &mut package.problem.tests, &file)?;
    name_after_inputs(&mut package.problem.tests);
    let setup = programs.setup(package, &Case::new(vec![top.clone()])?)?;
    if let Some(check) = setup.check.clone() {
        package.problem.task = check.into();
    }
    package.problem.fresh_setup = Arc::new(setup);

    let hints = top.get("hints").map(|hints| hints.texts()).transpose()?.unwrap_or_default();
    if hints.iter().any(|hint| hint == "nobigmath") {
        refuse_languages(package, &["java"], "the hint `nobigmath`", &file);
    }
    let mut warn = |message: &str| package.warn(&file, message);
    if all_cases().any(|case| case.get("wall_time_factor").is_some()) {
        warn("`wall_time_factor` gives way to judge's own limit on elapsed time");
    }
    if programs.counts_lines {
        warn("under `linecount`, DMOJ scores the lines of a run that failed, and judge does not");
    }
    warn(
        "DMOJ keeps limits on its site, so the defaults hold unless you give --time-limit and --memory-limit",
    );
    Ok(())
}

fn test(case: &Case, data: &Data, programs: &mut Programs, package: &mut Package) -> Result<Test> {
    let stored = |name: &Option<String>| match name {
        Some(name) => data.normalized(package, name),
        None => Ok(data.empty.clone()),
    };
    let mut test = Test {
        input: stored(&case.input)?.into(),
        answer: Some(stored(&case.answer)?.into()),
        weight: Some(case.points),
        ..Test::default()
    };
    if let Some(generator) = case.set("generator") {
        let (arguments, stdin) = (case.set("generator_args"), case.set("generator_in"));
        if case.input.is_none() {
            let arguments = arguments.or(generator.get("args")).map(|words| words.texts());
            let number = package.problem.tests.len() + 1;
            let absent = |end| data.empty.with_file_name(format!("{number}.{end}"));
            test.input = absent("in").into();
            if case.answer.is_none() {
                test.answer = Some(absent("out").into());
            }
            let generator = Call {
                program: programs.generator(package, &generator)?.into(),
                arguments: arguments.transpose()?.unwrap_or_default(),
            };
            let stdin = stdin.map(|name| data.find(package, &name.text()?)).transpose()?;
            let (stdin, is_answer_stored) = (stdin.map(Into::into), case.answer.is_some());
            test.source = TestSource::WithAnswer { generator, stdin, is_answer_stored };
        } else if let Some(given) = arguments.or(stdin) {
            return Err(given.error("is given for a case that has `in`; keep one of them"));
        } else if case.answer.is_none() {
            return Err(generator.unsupported("a generated answer to a stored input"));
        }
    }
    let mut setup = programs.setup(package, case)?;
    let length = case.get("output_limit_length").map(|length| length.measure("b", str::parse));
    setup.limits.output =
        length.transpose()?.filter(|own| Some(*own) != package.problem.limits.output);
    if let Some(links) = case.set("symlinks") {
        for name in links.keys() {
            let is_input = links.required(name)?.text()? == "/dev/stdin";
            if !is_input || !test.is_input_stored() || package.problem.task.interactor().is_some() {
                return Err(links.unsupported("a link to anything but a stored input"));
            }
            let name = inner_path(name.as_ref()).map_err(|why| links.error(why))?;
            setup.files.push((name, test.input.clone()));
        }
    }
    Ok(Test { setup: Arc::new(setup), ..test })
}

/// A batch is worth its worst case. After a failure where no points are at stake, nothing counts.
fn scoring(entries: &[Item], tests: &mut [Test], file: &Path) -> Result<Scoring> {
    let is_unscored = |entry: &Item| entry.points() == 0.0;
    let is_alike =
        |a: &Item, b: &Item| !a.is_batch && !b.is_batch && is_unscored(a) == is_unscored(b);
    let mut groups: Vec<Group> = Vec::new();
    let (mut batches, mut unscored) = (Vec::<usize>::new(), Vec::new());
    let (mut tests, mut passed) = (tests.iter_mut(), 0);
    for run in entries.chunk_by(is_alike) {
        let (first, index) = (&run[0], groups.len());
        if index == MAX_GROUPS {
            return Err(unsupported(file, &format!("more than {MAX_GROUPS} batches")));
        }
        let mut requires = unscored.clone();
        for &number in &first.dependencies {
            let earlier = number.checked_sub(1).and_then(|number| batches.get(number));
            let message = format!("`dependencies` names {number}, which is no earlier batch");
            let &earlier = earlier.ok_or_else(|| Diagnostic::error(message).in_file(file))?;
            requires.extend(groups[earlier].requires.iter().chain([&earlier]));
            requires.sort_unstable();
            requires.dedup();
        }
        if is_unscored(first) && requires.len() > unscored.len() {
            return Err(unsupported(file, "a batch that has dependencies and no points"));
        }
        let count: usize = run.iter().map(|entry| entry.cases.len()).sum();
        tests.by_ref().take(count).for_each(|test| test.groups.push(index));
        unscored.extend(is_unscored(first).then_some(index));
        batches.extend(first.is_batch.then_some(index));
        let name = match count {
            _ if first.is_batch => format!("batch {}", batches.len()),
            1 => format!("case {}", passed + 1),
            _ => format!("cases {}-{}", passed + 1, passed + count),
        };
        let rule = if first.is_batch || is_unscored(first) { Rule::Min } else { Rule::Sum };
        passed += count;
        groups.push(Group { name, points: run.iter().map(Item::points).sum(), rule, requires });
    }
    Ok(Scoring::Ranked(groups, RANKING))
}
