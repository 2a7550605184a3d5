//! The problem package format, version 2025-09.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::case_of_output;
use judge_files::Blob;
use judge_model::{Claim, Demand, Verdict};

use crate::bundle::{Bundle, numbered};
use crate::plan::{Plan, seconds, whole_mib, yaml};
use crate::scores::{Share, Subtask, is_whole};
use crate::solutions::{self, Solution};
use crate::statement::Texts;
use crate::validators::Validation;
use crate::{Result, graders, labels};

/// A folder of tests below `data/`.
struct Group {
    path: String,
    tests: Vec<usize>,
    /// Lines of its test_group.yaml.
    settings: String,
    /// Tells the adapter how part of the credit counts.
    flag: Option<&'static str>,
    /// The subtask that it is the whole of.
    subtask: Option<usize>,
}

pub fn write(plan: &Plan) -> Result<Bundle> {
    let (export, mut bundle) = (plan.export, Bundle::default());
    let groups = groups(plan, &mut bundle)?;
    let graded = graders::add_to_package(export, &mut bundle)?;
    let mut validation = Validation::of(plan)?;
    add_validator_tests(plan, &mut validation, &mut bundle)?;
    for group in &groups {
        add_group(plan, group, &validation, &mut bundle)?;
    }
    validation.add_to_package(&mut bundle)?;
    if plan.judging.default_flags().is_none() {
        bundle.add_below("output_validator", plan.judging.program(export, "kattis", "")?);
        // Otherwise BAPCtools demands that it accept an answer with its case or spacing changed.
        let strict = "output_validator_args: [case_sensitive, space_change_sensitive]\n";
        bundle.add_text("data/valid_output/test_group.yaml", strict);
    }
    add_submissions(plan, &groups, &mut bundle)?;
    let texts = Texts::of(export)?;
    texts.add_to(&mut bundle);
    texts.add_shown_samples(plan, &mut bundle);
    bundle.add_text("problem.yaml", settings(plan, &texts, graded));
    plan.warn_of_folder_name();
    Ok(bundle)
}

fn settings(plan: &Plan, texts: &Texts, graded: Vec<String>) -> String {
    let (problem, limits) = (plan.export.problem, plan.limits);
    let mut kinds = vec![if plan.subtasks.is_some() { "scoring" } else { "pass-fail" }];
    kinds.extend(problem.task.interactor().map(|_| "interactive"));
    kinds.extend((problem.task.passes() > 1).then_some("multi-pass"));
    let mut text =
        format!("problem_format_version: 2025-09\ntype: [{}]\nname:\n", kinds.join(", "));
    text.extend(
        texts
            .languages()
            .iter()
            .map(|code| format!("  {}: {}\n", yaml(*code), yaml(texts.title(code)))),
    );
    text += &texts.credits("credits");
    let time = seconds(limits.cpu);
    text += &format!("limits:\n  time_limit: {time:?}\n");
    // The limit must be a multiple of it.
    text.extend((!is_whole(time)).then(|| format!("  time_resolution: {time}\n")));
    text += &format!(
        "  memory: {}\n  output: {}\n",
        whole_mib(limits.memory),
        whole_mib(limits.output)
    );
    text.extend(
        problem.building.code_limit.map(|size| format!("  code: {}\n", size.0.div_ceil(1024))),
    );
    text.extend(
        (problem.task.passes() > 1)
            .then(|| format!("  validation_passes: {}\n", problem.task.passes())),
    );
    let allowed = problem.building.allowed_languages.as_ref();
    let allowed = allowed
        .map(|names| Vec::from_iter(names.iter().map(|it| graders::language_code(it).to_owned())));
    let languages = match allowed {
        Some(allowed) => {
            allowed.into_iter().filter(|it| graded.is_empty() || graded.contains(it)).collect()
        }
        None => graded,
    };
    text.extend((!languages.is_empty()).then(|| format!("languages: {}\n", yaml(languages))));
    text
}

/// Also writes the settings of `secret`, where that holds groups.
fn groups(plan: &Plan, bundle: &mut Bundle) -> Result<Vec<Group>> {
    let plain = |path: &str, tests| Group {
        path: path.into(),
        tests,
        settings: String::new(),
        flag: None,
        subtask: None,
    };
    let samples = Group {
        flag: plan.subtasks.as_ref().map(|_| "lenient"),
        ..plain("sample", plan.samples())
    };
    let Some(subtasks) = &plan.subtasks else {
        return Ok(vec![samples, plain("secret", plan.secret_tests())]);
    };
    let mut parts = Vec::<(Subtask, Option<usize>)>::new();
    for (index, subtask) in subtasks.iter().enumerate().filter(|(_, it)| !it.tests.is_empty()) {
        let mut requires = Vec::new();
        for &other in subtask.requires.iter().filter(|it| !subtasks[**it].tests.is_empty()) {
            // Only an earlier group that passes or fails can be required, so any other gets such a twin.
            let is_it = |(part, _): &(Subtask, _)| {
                part.share == Share::All && part.tests == subtasks[other].tests
            };
            requires.push(parts.iter().position(is_it).unwrap_or_else(|| {
                let Subtask { name, tests, .. } = &subtasks[other];
                parts.push((
                    Subtask::all_or_nothing(&format!("{name}-passed"), 0.0, tests.clone()),
                    None,
                ));
                parts.len() - 1
            }));
        }
        let pieces = of_equal_worth(subtask);
        let whole = (pieces.len() == 1).then_some(index);
        parts.extend(
            pieces
                .into_iter()
                .map(|piece| (Subtask { requires: requires.clone(), ..piece }, whole)),
        );
    }
    let is_alone = parts.len() == 1;
    let path = |index: usize| match is_alone {
        true => "secret".to_owned(),
        false => format!("secret/{}", numbered(index, parts.len(), &parts[index].0.name)),
    };
    let mut groups = vec![samples];
    for (index, (part, subtask)) in parts.iter().enumerate() {
        if !is_whole(part.points) {
            let what = format!(
                "{} points for tests of `{}`, as it takes only whole numbers",
                judge_engine::rounded(part.points),
                part.name
            );
            return Err(plan.export.score_refusal(what));
        }
        let (aggregation, flag) = match part.share {
            Share::All => ("pass-fail", None),
            Share::Lowest => ("min", Some("share")),
            Share::Each(_) => ("sum", Some("share")),
            Share::Given => ("sum", Some("given")),
        };
        let most = if part.share == Share::Given {
            "unbounded".into()
        } else {
            part.points.round().to_string()
        };
        let mut settings = format!("max_score: {most}\nscore_aggregation: {aggregation}\n");
        let required = Vec::from_iter(part.requires.iter().map(|other| path(*other)));
        settings
            .extend((!required.is_empty()).then(|| format!("require_pass: {}\n", yaml(required))));
        groups.push(Group {
            path: path(index),
            tests: part.tests.clone(),
            settings,
            flag,
            subtask: *subtask,
        });
    }
    if !is_alone {
        let total = parts.iter().map(|(part, _)| part.points).sum::<f64>().round().to_string();
        let is_bounded = parts.iter().all(|(part, _)| part.share != Share::Given);
        let most = if is_bounded { &total } else { "unbounded" };
        bundle.add_text(
            "data/secret/test_group.yaml",
            format!("max_score: {most}\nscore_aggregation: sum\n"),
        );
    }
    Ok(groups)
}

/// The tests of a group there share its points equally.
fn of_equal_worth(subtask: &Subtask) -> Vec<Subtask> {
    let Share::Each(worths) = &subtask.share else { return vec![subtask.clone()] };
    let mut pieces = Vec::<(f64, Vec<usize>)>::new();
    for (&test, &worth) in subtask.tests.iter().zip(worths) {
        match pieces.iter_mut().find(|(own, _)| *own == worth) {
            Some((_, tests)) => tests.push(test),
            None => pieces.push((worth, vec![test])),
        }
    }
    let piece = |(worth, tests): (f64, Vec<usize>)| Subtask {
        points: worth * tests.len() as f64,
        share: if worth == 0.0 { Share::All } else { Share::Each(vec![worth; tests.len()]) },
        tests,
        ..subtask.clone()
    };
    pieces.into_iter().map(piece).collect()
}

/// Lines of a settings file.
fn output_arguments(plan: &Plan, test: usize, flag: Option<&str>) -> String {
    let variant = plan.judging.variant_of[test];
    let words =
        plan.judging.default_flags().map(|mut flags| flags.swap_remove(variant)).unwrap_or_else(
            || {
                let variant = plan.judging.varies().then(|| format!("variant={variant}"));
                variant
                    .into_iter()
                    .chain(flag.filter(|_| plan.judging.can_be_partial).map(Into::into))
                    .collect()
            },
        );
    if words.is_empty() {
        String::new()
    } else {
        format!("output_validator_args: {}\n", yaml(words))
    }
}

fn input_arguments(variant: usize) -> String {
    format!("input_validator_args: [variant={variant}]\n")
}

fn add_group(
    plan: &Plan,
    group: &Group,
    validation: &Validation,
    bundle: &mut Bundle,
) -> Result<()> {
    let folder = Path::new("data").join(&group.path);
    let lines_of = |&test: &usize| {
        let arguments = &plan.cases[test].setup.arguments;
        [
            output_arguments(plan, test, group.flag),
            String::from_iter(
                validation.varies().then(|| input_arguments(validation.variant_of[test])),
            ),
            String::from_iter(
                (!arguments.is_empty()).then(|| format!("args: {}\n", yaml(arguments.clone()))),
            ),
        ]
    };
    let lines: Vec<_> = group.tests.iter().map(lines_of).collect();
    let Some(first) = lines.first() else { return Ok(()) };
    let is_shared = [0, 1, 2].map(|key| lines.iter().all(|own| own[key] == first[key]));
    let chosen = |lines: &[String; 3], wanted: bool| {
        String::from_iter(
            lines
                .iter()
                .zip(is_shared)
                .filter(|(_, is)| *is == wanted)
                .map(|(line, _)| line.as_str()),
        )
    };
    let shared = format!("{}{}", group.settings, chosen(first, true));
    if !shared.is_empty() {
        bundle.add_text(folder.join("test_group.yaml"), shared);
    }
    for (&test, lines) in group.tests.iter().zip(&lines) {
        let (case, name) = (&plan.cases[test], folder.join(plan.test_name(test)));
        bundle.add(name.with_extension("in"), &case.input);
        bundle.add(name.with_extension("ans"), &case.answer);
        let mut own = chosen(lines, false);
        own.extend(
            plan.export.problem.tests[test]
                .hint
                .as_deref()
                .map(|hint| format!("hint: {}\n", yaml(hint))),
        );
        if !own.is_empty() {
            bundle.add_text(name.with_extension("yaml"), own);
        }
        for (inner, file) in &case.setup.files {
            bundle.add(
                name.with_extension("files").join(inner),
                &plan.export.context.snapshot().raw(file)?,
            );
        }
    }
    Ok(())
}

fn add_validator_tests(
    plan: &Plan,
    validation: &mut Validation,
    bundle: &mut Bundle,
) -> Result<()> {
    let tests = &plan.export.problem.validator_tests;
    for (index, test) in tests.iter().enumerate() {
        let (folder, output) = match &test.claim {
            Claim::InvalidInput => ("invalid_input", None),
            Claim::InvalidAnswer => {
                plan.export
                    .warn("answer validators and their tests are not read, and so not exported");
                continue;
            }
            Claim::Output { output, is_right: true, .. } => ("valid_output", Some(output)),
            Claim::Output { output, .. } | Claim::WrongOutput { output, .. } => {
                ("invalid_output", Some(output))
            }
        };
        let stem = test.input.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = Path::new("data").join(folder).join(numbered(index, tests.len(), &stem));
        let files = match &test.claim {
            Claim::Output { answer, .. } => {
                vec![Blob::open(&test.input.path)?, Blob::open(&answer.path)?]
            }
            Claim::WrongOutput { output, .. } => {
                let context = plan.export.context;
                let case = context.take_slot().map(|_slot| case_of_output(context, test))??;
                let lack = || {
                    plan.export
                        .refusal(format!("{output}, as nothing gives the answer to its input"))
                };
                case.map(|it| vec![it.input, it.answer]).ok_or_else(lack)?
            }
            _ => vec![Blob::open(&test.input.path)?],
        };
        let printed = output.map(|file| Blob::open(&file.path)).transpose()?;
        for (ending, blob) in ["in", "ans", "out"].into_iter().zip(files.iter().chain(&printed)) {
            bundle.add(name.with_extension(ending), blob);
        }
        let mut settings = input_arguments(validation.variant_for(&test.setup)?);
        settings
            .extend(output.is_some().then(|| output_arguments(plan, plan.cases.len() - 1, None)));
        bundle.add_text(name.with_extension("yaml"), settings);
    }
    Ok(())
}

/// A label here is of the first failure, so the standard folders must permit any failure after it.
const FOLDER_RULES: [(&str, &str); 5] = [
    ("wrong_answer", "required: [WA]"),
    ("time_limit_exceeded", "required: [TLE]"),
    ("run_time_error", "required: [RTE]"),
    ("mixed", "use_for_time_limit: false"),
    ("unlabelled", "use_for_time_limit: false"),
];

fn add_submissions(plan: &Plan, groups: &[Group], bundle: &mut Bundle) -> Result<()> {
    let (mut folders, mut rules) = (Vec::new(), String::new());
    for solution in solutions::all(plan.export)? {
        let verdicts = labels::overall(plan, &solution.expected);
        if verdicts == [Verdict::Ce] {
            return Err(plan
                .export
                .refusal(format!("that {} must not compile", solution.expected.solution)));
        }
        let folder = labels::folder(&verdicts);
        let path = solution.add_to_package(bundle, folder, &[])?;
        let lines = rules_for(plan, groups, &solution, &verdicts);
        rules.extend((!lines.is_empty()).then(|| format!("{}:\n{lines}", yaml(path))));
        folders.push(folder);
    }
    if !folders.contains(&"accepted") {
        plan.export.warn("it has no accepted solution, which the package format asks for");
    }
    let used = FOLDER_RULES.iter().filter(|(folder, _)| folders.contains(folder));
    let all = labels::ALL.join(", ");
    rules.insert_str(
        0,
        &String::from_iter(
            used.map(|(folder, rule)| format!("{folder}:\n  permitted: [{all}]\n  {rule}\n")),
        ),
    );
    if !rules.is_empty() {
        bundle.add_text("submissions/submissions.yaml", rules);
    }
    Ok(())
}

fn rules_for(plan: &Plan, groups: &[Group], solution: &Solution, verdicts: &[Verdict]) -> String {
    let Solution { sources, expected, .. } = solution;
    // By the pattern of tests, which is empty for all of them, and then by key.
    let mut rules = BTreeMap::<String, BTreeMap<&str, String>>::new();
    let own = rules.entry(String::new()).or_default();
    match (labels::folder(verdicts), labels::codes(verdicts)) {
        ("rejected", codes) => _ = own.insert("required", yaml(codes)),
        // Of one that gets part of the credit, no more is known than its first failure.
        ("mixed", codes) if !verdicts.contains(&Verdict::Pc) => {
            _ = own.insert("permitted", yaml(codes))
        }
        _ => {}
    }
    own.extend((sources.language == "python2").then(|| ("language", "python2".into())));
    let is_jvm = solution.is_for_jvm() && plan.export.problem.building.graders.is_empty();
    own.extend(
        sources.main_class.as_deref().filter(|_| is_jvm).map(|class| ("entrypoint", yaml(class))),
    );
    for demand in &expected.demands {
        for (pattern, is_whole) in patterns(plan, groups, demand) {
            let Demand { permitted, required, message, score, .. } = demand;
            let own = rules.entry(pattern).or_default();
            // Its label may permit still less.
            if !permitted.is_empty()
                && (*permitted != Demand::NEVER_WRONG || !own.contains_key("permitted"))
            {
                own.insert("permitted", yaml(labels::codes(permitted)));
            }
            // These ask for one test among all that it covers.
            own.extend(
                (is_whole && !required.is_empty())
                    .then(|| ("required", yaml(labels::codes(required)))),
            );
            own.extend(message.as_deref().filter(|_| is_whole).map(|it| ("message", yaml(it))));
            let score = score.as_ref().filter(|_| is_whole && plan.subtasks.is_some());
            own.extend(
                score.map(|it| ("score", format!("[{}, {}]", it.start().max(0.0), it.end()))),
            );
        }
    }
    let lines = |(pattern, keys): (String, BTreeMap<_, _>)| {
        let indent = if pattern.is_empty() { "  " } else { "    " };
        let heading =
            (!pattern.is_empty() && !keys.is_empty()).then(|| format!("  {}:\n", yaml(pattern)));
        String::from_iter(
            heading
                .into_iter()
                .chain(keys.iter().map(|(key, value)| format!("{indent}{key}: {value}\n"))),
        )
    };
    rules.into_iter().map(lines).collect()
}

/// What stands for the tests that a demand covers, each with whether it stands for all of them.
fn patterns(plan: &Plan, groups: &[Group], demand: &Demand) -> Vec<(String, bool)> {
    const LONGEST: usize = 900;
    if demand.scope.is_none() {
        return vec![(String::new(), true)];
    }
    let covers = |test: &usize| demand.covers(&plan.cases[*test].name);
    let count = (0..plan.cases.len()).filter(covers).count();
    let is_it = |group: &&Group| {
        group.subtask.is_some() && group.tests.len() == count && group.tests.iter().all(covers)
    };
    if let Some(group) = groups.iter().find(is_it) {
        return vec![(group.path.clone(), true)];
    }
    let mut names = Vec::new();
    for group in groups.iter().filter(|group| !group.tests.is_empty()) {
        match group.tests.iter().all(covers) {
            true => names.push(group.path.clone()),
            false => names.extend(
                group
                    .tests
                    .iter()
                    .filter(|it| covers(it))
                    .map(|it| format!("{}/{}", group.path, plan.test_name(*it))),
            ),
        }
    }
    match names.join(",") {
        all if names.len() > 1 && all.len() <= LONGEST => vec![(format!("{{{all}}}"), true)],
        _ => names.iter().map(|name| (name.clone(), names.len() == 1)).collect(),
    }
}
