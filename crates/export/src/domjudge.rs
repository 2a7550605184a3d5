//! The legacy package format, as DOMjudge imports it.
//!
//! DOMjudge and problemtools read the keys of testdata.yaml differently. The groups here use only what
//! both score alike: the lowest or the sum of groups, and tests that pass or fail together.

use std::path::{Path, PathBuf};

use judge_model::Demand;

use crate::bundle::{Bundle, Package, numbered};
use crate::plan::{Plan, seconds, whole_mib, yaml};
use crate::scores::{Share, Subtask};
use crate::statement::Texts;
use crate::validators::Validation;
use crate::{Result, labels, solutions};

struct Writer<'a> {
    plan: &'a Plan<'a>,
    validation: Validation<'a>,
    bundle: Bundle,
}

/// The folders of submissions that problemtools knows.
const LABELS: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
/// problemtools rounds each group's score to a millionth, and then holds it against the group's range.
const STEPS: f64 = 1e6;

pub fn write(plan: &Plan) -> Result<Package> {
    let export = plan.export;
    let mut writer = Writer { plan, validation: Validation::of(plan)?, bundle: Bundle::default() };
    let sample = Path::new("data/sample");
    match &plan.subtasks {
        None if plan.judging.varies() => {
            return Err(export
                .refusal("tests that are judged in different ways, in a problem without scores"));
        }
        None => {
            writer.add_tests(sample, &plan.samples());
            writer.add_tests("data/secret".as_ref(), &plan.secret_tests());
        }
        Some(subtasks) => writer.add_scored(&rounded(subtasks))?,
    }
    let Writer { validation, mut bundle, .. } = writer;
    validation.add_to_package(&mut bundle)?;
    if plan.judging.default_flags().is_none() {
        bundle.add_below("output_validators/referee", plan.judging.program(export, "kattis", "")?);
    }
    if gives_scores(plan)
        && (export.problem.task.interactor().is_some() || export.problem.task.passes() > 1)
    {
        export.warn("DOMjudge and problemtools state scores from this kind of validator differently, so problemtools will not take them");
    }
    let texts = Texts::of(export)?;
    texts.add_to(&mut bundle);
    texts.add_shown_samples(plan, &mut bundle);
    bundle.add_text("problem.yaml", settings(plan, &texts));
    let time = seconds(plan.limits.cpu);
    bundle.add_text("domjudge-problem.ini", format!("timelimit='{time}'\n"));
    bundle.add_text(".timelimit", format!("{time}\n"));
    plan.warn_of_folder_name();
    with_submissions(plan, bundle)
}

/// DOMjudge takes a submission only from a folder, of any name. problemtools refuses a folder that is not a label,
/// and passes over a file that is in none.
fn with_submissions(plan: &Plan, bundle: Bundle) -> Result<Package> {
    let (export, mut zip, mut folder) = (plan.export, bundle.clone(), bundle);
    for solution in solutions::all(export)? {
        let verdicts = labels::overall(plan, &solution.expected);
        let label = labels::folder(&verdicts);
        let name = export.problem.short_name(&solution.expected.solution);
        // Part of the credit is an acceptance there, so a later failure may be the verdict.
        let partial = "CORRECT, WRONG-ANSWER";
        let mut tags =
            labels::tags(&solution.expected, &verdicts, partial, plan.subtasks.is_some());
        tags.retain(|tag| tag.contains("SCORE") || !LABELS.contains(&label));
        solution.add_to_package(&mut zip, label, &tags)?;
        if LABELS.contains(&label) {
            solution.add_to_package(&mut folder, label, &tags)?;
        } else if !solution.add_without_label(&mut folder, &tags)? {
            solution.add_to_package(&mut folder, label, &tags)?;
            export.warn(format!(
                "{name} is in submissions/{label}/, which DOMjudge takes and problemtools does not"
            ));
        }
        let is_lost = |demand: &Demand| {
            demand.scope.is_some()
                || demand.permitted == Demand::NEVER_WRONG
                || demand.score.as_ref().is_some_and(|it| !labels::is_one_score(it))
        };
        if solution.expected.demands.iter().any(is_lost) {
            export.warn(format!("DOMjudge checks only a solution's overall verdict and score, not what else is expected of {name}"));
        }
    }
    Ok(Package { folder, zip: Some(zip) })
}

/// Each worth is rounded so that the sum up to it stays right.
fn rounded(subtasks: &[Subtask]) -> Vec<Subtask> {
    let mut total = 0.0;
    let mut round = |worth: &mut f64| {
        let before = f64::round(total * STEPS);
        total += *worth;
        *worth = (f64::round(total * STEPS) - before) / STEPS;
    };
    let mut subtasks = subtasks.to_vec();
    for Subtask { points, share, .. } in &mut subtasks {
        match share {
            Share::Each(worths) => {
                worths.iter_mut().for_each(&mut round);
                *points = sum(worths.iter().copied());
            }
            _ => round(points),
        }
    }
    subtasks
}

fn sum(worths: impl Iterator<Item = f64>) -> f64 {
    worths.fold(0.0, |sum, worth| sum + (worth * STEPS).round()) / STEPS
}

fn settings(plan: &Plan, texts: &Texts) -> String {
    let task = &plan.export.problem.task;
    let mut text = format!("name: {}\n{}", yaml(plan.export.title()), texts.credits("author"));
    let kind = if plan.subtasks.is_some() { "scoring" } else { "pass-fail" };
    let (is_interactive, has_passes) = (task.interactor().is_some(), task.passes() > 1);
    // DOMjudge knows `validation` only by these whole phrases.
    text += &match plan.judging.default_flags() {
        Some(flags) if flags.len() > 1 || flags[0].is_empty() => format!("type: {kind}\n"),
        Some(flags) => format!("type: {kind}\nvalidator_flags: {}\n", flags[0].join(" ")),
        None if is_interactive && has_passes => format!("type: {kind} interactive multi-pass\n"),
        None if is_interactive => format!("type: {kind}\nvalidation: custom interactive\n"),
        None if has_passes => format!("type: {kind}\nvalidation: custom multi-pass\n"),
        None if gives_scores(plan) => format!("type: {kind}\nvalidation: custom score\n"),
        None => format!("type: {kind}\nvalidation: custom\n"),
    };
    text += &format!(
        "limits:\n  memory: {}\n  output: {}\n",
        whole_mib(plan.limits.memory),
        whole_mib(plan.limits.output)
    );
    text.extend(has_passes.then(|| format!("  validation_passes: {}\n", task.passes())));
    text.extend(plan.subtasks.is_some().then_some("grading:\n  show_test_data_groups: false\n"));
    text
}

/// Then the validator writes a score for every test that it accepts.
fn gives_scores(plan: &Plan) -> bool {
    let mut subtasks = plan.subtasks.iter().flatten();
    plan.judging.can_be_partial && subtasks.any(|subtask| subtask.share != Share::All)
}

impl Writer<'_> {
    fn add_tests(&mut self, folder: &Path, tests: &[usize]) {
        for &test in tests {
            let (case, name) = (&self.plan.cases[test], folder.join(self.plan.test_name(test)));
            self.bundle.add(name.with_extension("in"), &case.input);
            self.bundle.add(name.with_extension("ans"), &case.answer);
        }
    }

    fn add_settings(&mut self, folder: &Path, flags: &str, most: Option<f64>, more: &str) {
        let on_reject = if flags.ends_with("min") { "break" } else { "continue" };
        let range = most.map(|most| format!("range: 0 {most}\n")).unwrap_or_default();
        let text =
            format!("on_reject: {on_reject}\ngrader_flags: first_error {flags}\n{range}{more}");
        self.bundle.add_text(folder.join("testdata.yaml"), text);
    }

    fn add_scored(&mut self, subtasks: &[Subtask]) -> Result<()> {
        let is_bounded = subtasks.iter().all(|subtask| subtask.share != Share::Given);
        let total = is_bounded.then(|| sum(subtasks.iter().map(|subtask| subtask.points)));
        // Samples score nothing, and their failure is the verdict.
        self.add_settings("data".as_ref(), "sum", total, "");
        self.add_settings("data/secret".as_ref(), "sum", total, "");
        if !self.plan.samples().is_empty() {
            self.add_passing("data/sample".as_ref(), 0.0, &self.plan.samples(), true);
        }
        for (index, subtask) in subtasks.iter().enumerate().filter(|(_, it)| !it.tests.is_empty()) {
            let mut folder =
                Path::new("data/secret").join(numbered(index, subtasks.len(), &subtask.name));
            let required = subtask.prerequisites(subtasks);
            if !required.is_empty() {
                if subtask.share == Share::Given {
                    return Err(self
                        .plan
                        .export
                        .score_refusal("an unbounded group that depends on another"));
                }
                // There are no dependencies, so the group is the lower of two.
                self.add_settings(&folder, "min", Some(subtask.points), "");
                self.add_passing(&folder.join("1-required"), subtask.points, &required, false);
                folder.push("2-own");
            }
            self.add_subtask(&folder, subtask);
        }
        Ok(())
    }

    fn add_subtask(&mut self, folder: &Path, Subtask { points, share, tests, .. }: &Subtask) {
        let (flags, worths): (_, Vec<_>) = match share {
            Share::All => return self.add_passing(folder, *points, tests, false),
            Share::Lowest => ("min", vec![Some(*points); tests.len()]),
            Share::Each(worths) => ("sum", worths.iter().copied().map(Some).collect()),
            Share::Given => ("sum", vec![None; tests.len()]),
        };
        self.add_settings(folder, flags, (*share != Share::Given).then_some(*points), "");
        // DOMjudge takes `accept_score` for a whole group, and leaves a crash out of a group's lowest score.
        for (&test, worth) in tests.iter().zip(worths) {
            let own = self.own_folder(folder, test);
            match worth {
                Some(worth) if !gives_scores(self.plan) => {
                    self.add_passing(&own, worth, &[test], false)
                }
                _ => {
                    let flag = worth.map_or("given".into(), |worth| format!("points={worth}"));
                    self.add_settings(&own, "sum", worth, &self.arguments(test, &flag));
                    self.add_tests(&own, &[test]);
                }
            }
        }
    }

    /// Tests that earn `points` only all together. Part of the credit fails them, unless `is_lenient`.
    fn add_passing(&mut self, folder: &Path, points: f64, tests: &[usize], is_lenient: bool) {
        let flag = match (gives_scores(self.plan), is_lenient) {
            (false, _) => String::new(),
            (true, false) => format!("whole={points}"),
            (true, true) => "points=0".into(),
        };
        // Where tests have scores, DOMjudge leaves one that failed out of its group's lowest.
        let may_share = !gives_scores(self.plan) || points == 0.0;
        let arguments = |test: &usize| self.arguments(*test, &flag);
        let alike = tests.chunk_by(|one, other| may_share && arguments(one) == arguments(other));
        let parts: Vec<_> = alike.map(|part| (part, arguments(&part[0]))).collect();
        let is_divided = parts.len() > 1;
        if is_divided {
            self.add_settings(folder, "min", Some(points), "");
        }
        for (part, arguments) in parts {
            let own = if is_divided { self.own_folder(folder, part[0]) } else { folder.into() };
            self.add_settings(
                &own,
                "min",
                Some(points),
                &format!("accept_score: {points}\n{arguments}"),
            );
            self.add_tests(&own, part);
        }
    }

    fn own_folder(&self, parent: &Path, test: usize) -> PathBuf {
        parent.join(self.plan.test_name(test))
    }

    /// Lines of testdata.yaml.
    fn arguments(&self, test: usize, flag: &str) -> String {
        let judging = &self.plan.judging;
        let variant = judging.variant_of[test];
        let words = match judging.default_flags() {
            _ if !judging.varies() => flag.to_owned(),
            Some(flags) => flags[variant].join(" "),
            None => format!("variant={variant} {flag}"),
        };
        let mut lines = String::from_iter(
            (!words.is_empty()).then(|| format!("output_validator_flags: {}\n", words.trim())),
        );
        lines.extend(self.validation.varies().then(|| {
            format!("input_validator_flags: variant={}\n", self.validation.variant_of[test])
        }));
        lines
    }
}
