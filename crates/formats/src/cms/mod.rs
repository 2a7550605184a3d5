//! CMS tasks in the italy_yaml layout, and their sources as task-maker reads them.

mod cases;
mod listing;
mod plan;
mod programs;
mod solutions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::resolved;
use judge_model::{
    Call, Diagnostic, OnlyValidator, Scoring, Setup, Task, TaskData, Test, TestSource, Validator,
    parse_time,
};

use self::listing::{Listing, Source};
use crate::Result;
use crate::archive::inner_path;
use crate::node::Node;
use crate::package::{Package, unsupported};

const FILE: &str = "task.yaml";
/// task-maker writes task.yaml from this, which has other defaults.
const ORIGINAL: &str = "task.yaml.orig";
/// task-maker puts these beside every generator and validator.
const CONSTRAINTS: [&str; 2] = ["limiti.yaml", "constraints.yaml"];
const MAX_DECIMALS: usize = 15;

const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit n_input \
    total_value infile outfile output_only num_processes user_io score_type score_type_parameters \
    output_only_testcases output_optional_testcases public_testcases risultati primary_language \
    version score_mode score_precision feedback_level difficulty syllabuslevel token_mode \
    token_initial token_max token_total token_max_number token_min_interval token_gen_initial \
    token_gen_number token_gen_interval token_gen_time token_gen_max max_submission_number \
    max_user_test_number min_submission_interval min_user_test_interval";

pub fn recognizes(folder: &Path) -> bool {
    [FILE, ORIGINAL, listing::GEN, cases::CASES, "gen/gen.toml"]
        .iter()
        .any(|name| folder.join(name).is_file())
}

pub fn load(package: &mut Package) -> Result<()> {
    let is_original = package.has(ORIGINAL);
    let settings = if is_original { ORIGINAL } else { FILE };
    let file = package.root.join(settings);
    if !package.has(settings) {
        if package.has("task.toml") {
            let feature = "task-maker's TOML layout without the task.yaml and the tests that task-maker writes from it";
            return Err(package.unsupported("task.toml", feature));
        }
        let message = "is missing; if the task's settings lie beside its folder, copy them here";
        return Err(Diagnostic::error(message).in_file(file));
    }
    let document = package.yaml(settings.as_ref())?;
    let top = Node::top(&document, &file);
    for list in ["output_optional_testcases", "output_only_testcases"].map(|key| top.get(key)) {
        if let Some(list) = list.filter(|list| list.text().ok().is_none_or(|text| !text.is_empty()))
        {
            return Err(list.unsupported("tests whose outputs are handed in beside a program"));
        }
    }
    if let Some(controller) = programs::find(package, &["check/controller", "cor/controller"])? {
        return Err(unsupported(controller, "a controller that starts the solution itself"));
    }
    top.warn_of_unknown(KEYS, package.warnings);
    let either = |new, old| top.get(new).or(top.get(old));

    let problem = &mut package.problem;
    problem.building.defines_eval = true;
    problem.title = either("title", "nome").map(|title| title.text()).transpose()?;
    let (time, memory) = (either("time_limit", "timeout"), either("memory_limit", "memlimit"));
    if top.set("output_only").is_none() {
        problem.limits.cpu = time.map(|time| time.measure("s", parse_time)).transpose()?;
        problem.limits.memory = memory.map(|size| size.measure("MiB", str::parse)).transpose()?;
    }
    let name = match is_original {
        true => resolved(package.root).file_stem().map(|name| name.to_string_lossy().into_owned()),
        false => either("name", "nome_breve").map(|name| name.text()).transpose()?,
    };
    programs::read(package, &top, name.as_deref(), is_original)?;
    if let Task::Batch { files, .. } = &mut package.problem.task {
        files.input = stream(&top, "infile", (!is_original).then_some("input.txt"))?;
        files.output = stream(&top, "outfile", (!is_original).then_some("output.txt"))?;
    }
    let listing = listing::read(package, &top)?;
    let subtasks = plan::subtasks(package, &top, &listing, is_original)?;
    solutions::read(package, &subtasks)?;
    read_tests(package, listing)?;
    for (index, (_, members)) in subtasks.iter().enumerate() {
        members.iter().for_each(|test| package.problem.tests[*test].groups.push(index));
    }
    let decimals = top.get("score_precision").map_or(Ok(0), |it| it.count())?.min(MAX_DECIMALS);
    let groups = subtasks.into_iter().map(|(group, _)| group).collect();
    package.problem.scoring = Scoring::Rounded(groups, decimals as u8);
    Ok(())
}

/// Only an empty name stands for the standard stream.
fn stream(top: &Node, key: &str, usual: Option<&str>) -> Result<Option<PathBuf>> {
    let Some(name) = top.get(key) else {
        return Ok(usual.filter(|_| top.keys().all(|stated| stated != key)).map(Into::into));
    };
    let text = name.text()?;
    let path = (!text.is_empty()).then(|| inner_path(text.as_ref()));
    path.transpose().map_err(|why| name.error(why))
}

fn read_tests(package: &mut Package, listing: Listing) -> Result<()> {
    let mut sources = listing.sources.into_iter().enumerate();
    for (index, subtask) in listing.subtasks.iter().enumerate() {
        let mut environment = vec![("TM_SUBTASK", index.to_string())];
        environment.extend(subtask.name.clone().map(|name| ("TM_SUBTASK_NAME", name)));
        let validator = subtask.validator.as_ref().map(|call| (add_validator(package, call), call));
        let setup = |environment| {
            let mut setup = Setup::default();
            if let Some((index, call)) = validator {
                setup.validator_arguments = vec![Vec::new(); index];
                setup.validator_arguments.push(call.arguments.clone());
            }
            let index = validator.map(|(index, _)| index);
            Arc::new(Setup { only_validator: Some(OnlyValidator { index, environment }), ..setup })
        };
        // The last subtask is the widest, as a rule.
        package.problem.fresh_setup = setup(environment.clone());
        for (number, source) in sources.by_ref().take(subtask.count) {
            let setup = setup([&environment[..], &[("TM_TESTCASE", number.to_string())]].concat());
            let test = Test { setup, ..test(package, number, source)? };
            package.problem.tests.push(package.admit(test)?);
        }
    }
    Ok(())
}

/// Gives its place among the problem's validators.
fn add_validator(package: &mut Package, call: &Call) -> usize {
    show_task(package, call);
    let validators = &mut package.problem.validators;
    validators.iter().position(|it| it.program == call.program).unwrap_or_else(|| {
        validators.push(Validator { program: call.program.clone(), valid_exits: &[0] });
        validators.len() - 1
    })
}

/// Lets the program read those of the task's files that it or its arguments name.
fn show_task(package: &mut Package, call: &Call) {
    let root = package.root;
    let usual = || TaskData { folder: root.into(), names: CONSTRAINTS.map(Into::into).into() };
    let data =
        package.problem.building.task_data.entry(call.program.path.clone()).or_insert_with(usual);
    let is_file =
        |word: &&String| [root, &root.join("gen")].iter().any(|it| it.join(word).is_file());
    data.names.extend(call.arguments.iter().filter(is_file).cloned());
}

/// What is not stored is made as the listing says.
fn test(package: &mut Package, number: usize, source: Source) -> Result<Test> {
    let (input, answer) =
        (format!("input/input{number}.txt"), format!("output/output{number}.txt"));
    let mut test = Test { name: plan::test_name(number), ..Test::default() };
    let path = match source {
        Source::Copy(path) if !package.has(&input) => package.existing(path)?,
        Source::Generated(generator) if !package.has(&input) => {
            show_task(package, &generator);
            test.source = TestSource::Generated { generator, is_stored: false };
            package.root.join(input)
        }
        _ => package.existing(input)?,
    };
    test.input = path.into();
    if package.has(&answer) || package.problem.lacks_references() {
        test.answer = Some(package.existing(answer)?.into());
    }
    Ok(test)
}
