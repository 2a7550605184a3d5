//! The results of grading. These types are the JSON document, and every report is rendered from them.
//!
//! Text that came from a program or a file is bounded but not escaped.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Accounting, Adjustment, Arrival, AuditSummary, Captured, Cause, CompilerWarning, Diagnostic,
    DiffLine, FindingSummary, Grade, Isolation, Mismatch, Moment, Objective, Round, Verdict,
};

/// Fields may be added within a schema; none is removed or changes its meaning.
pub const SCHEMA: u32 = 1;

/// What `grade`, `test` and `verify` print with `--json`. Fields may be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "judge results")]
pub struct Report {
    /// The version of this layout.
    #[schemars(extend("const" = SCHEMA))]
    pub schema: u32,
    pub isolation: Isolation,
    pub accounting: Accounting,
    /// Why the results are not final. Empty if they are.
    #[serde(default)]
    pub partial: BTreeSet<Partial>,
    /// The roster's path, from the workspace's root.
    pub roster: Option<String>,
    /// Under `--round`. The problems' `max_score` is then what the round makes them worth.
    pub round: Option<Round>,
    /// Under `--round`: all the work was there by then.
    pub graded_at: Option<Moment>,
    /// Feedback explains secret tests too, as the round's `reveal` asks.
    #[serde(default)]
    pub secrets_revealed: bool,
    /// Those of the teacher's that bear on these results.
    #[serde(default)]
    pub adjustments: Vec<Adjustment>,
    pub problems: Vec<ProblemSummary>,
    /// In natural order, with those who handed in nothing that could be graded.
    pub contestants: Vec<ContestantTotal>,
    /// One for each submission.
    pub results: Vec<SubmissionResult>,
    /// What was handed in but not graded, and why.
    pub not_graded: Vec<NotGraded>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Only under `verify`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<FindingSummary>>,
    /// Only under `verify`: one for each problem that could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audits: Option<Vec<AuditSummary>>,
}

impl Report {
    /// Without problems or results.
    pub fn new(isolation: Isolation, accounting: Accounting) -> Self {
        let (partial, problems, contestants, results, not_graded, diagnostics) = Default::default();
        Self {
            schema: SCHEMA,
            isolation,
            accounting,
            partial,
            roster: None,
            round: None,
            graded_at: None,
            secrets_revealed: false,
            adjustments: Vec::new(),
            problems,
            contestants,
            results,
            not_graded,
            diagnostics,
            findings: None,
            audits: None,
        }
    }

    pub fn problem_of(&self, result: &SubmissionResult) -> Option<&ProblemSummary> {
        self.problems.iter().find(|problem| problem.id == result.problem)
    }
}

/// What a run left out: tests, under `--only`; tests that count, under `--fail-fast`; submissions, when given paths;
/// or the judging of inputs that have no answer.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Partial {
    SomeTests,
    StoppedEarly,
    SomeSubmissions,
    Unanswered,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProblemSummary {
    pub id: String,
    pub title: Option<String>,
    /// The limits and the score are `None` for a problem that could not be read.
    pub time_limit_ms: Option<f64>,
    pub memory_limit_bytes: Option<u64>,
    pub output_limit_bytes: Option<u64>,
    pub max_score: Option<f64>,
    /// The lowest score of an accepted submission is the best.
    #[serde(default)]
    pub lower_is_better: bool,
}

impl ProblemSummary {
    /// Where lower is better a failure has none, since its 0 would be the best of all.
    pub fn score_of(&self, result: &SubmissionResult) -> Option<f64> {
        result.score.filter(|_| !self.lower_is_better || result.verdict == Verdict::Ac)
    }

    /// Whether one contestant's scores have a sum that means something. Where lower is better a missing score
    /// would improve it, and scores that are better high cannot be added to those.
    pub fn have_total(problems: &[Self], has_score: impl Fn(&Self) -> bool) -> bool {
        problems.iter().all(|it| !it.lower_is_better)
            || problems.iter().all(|it| it.lower_is_better && has_score(it))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ContestantTotal {
    pub name: String,
    /// The roster's, or else the platform's.
    pub id: Option<String>,
    /// `None` where there is no roster.
    pub on_roster: Option<bool>,
    /// Why they may have handed in work though none was found.
    pub missing: Option<String>,
    /// One for each problem, under a round or adjustments.
    #[serde(default)]
    pub grades: Vec<Grade>,
    /// The teacher's, on the whole round.
    #[serde(default)]
    pub comments: Vec<String>,
    /// The sum of the grades, or without those of the best score on each problem.
    pub score: f64,
    /// Some result is JE, or some of their work is unclear or missing, so the true total may be higher; or a grade is pending.
    pub incomplete: bool,
    /// Under ICPC or IOI rules. Equals share one. `None` where it depends on a penalty that is not known.
    pub rank: Option<usize>,
    /// Under ICPC rules: how many problems.
    pub solved: Option<usize>,
    /// Under ICPC rules, in minutes. `None` where it depends on a time that is not known.
    pub penalty: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NotGraded {
    pub file: String,
    pub reason: String,
    /// Who handed it in, if that is known.
    pub contestant: Option<String>,
    /// It may be work that would change a grade, so its contestant's total is incomplete.
    #[serde(default)]
    pub unclear: bool,
    /// Any one of these in intake.toml would settle it.
    #[serde(default)]
    pub settled_by: Vec<String>,
}

impl NotGraded {
    pub fn warning(&self) -> Diagnostic {
        Diagnostic::warning(format!("not graded: {}", self.reason)).in_file(&self.file)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionResult {
    /// The problem's id.
    pub problem: String,
    /// A path: from the workspace's root under `grade`, and as typed under `test`.
    pub submission: String,
    /// Under `grade`, the file that was run.
    pub entry: Option<String>,
    pub contestant: Option<String>,
    /// Under `--round`, for work from a platform.
    pub arrival: Option<Arrival>,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// `None` for JE.
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// Of a scored problem: `score` is the sum of its tests' raw `points`. Under `min` it means nothing unless the verdict is AC.
    pub objective: Option<Objective>,
    /// Of a contestant's submissions to one problem, this is the one whose score counts.
    pub counted: bool,
    /// For CE the compiler's text; for a JE that no test explains, the cause.
    pub message: String,
    pub hint: Option<String>,
    /// Of a program that compiled and then failed: the first few, those likely to matter first.
    #[serde(default)]
    pub compiler_warnings: Vec<CompilerWarning>,
    pub groups: Vec<GroupResult>,
    /// Empty if nothing could be run.
    pub tests: Vec<TestResult>,
    /// How many of the problem's tests are not among `tests`, as under `--only`.
    #[serde(default)]
    pub tests_left_out: usize,
    /// Tests were skipped that could have changed the score, as under `--fail-fast`. `None` if not known.
    pub stopped_early: Option<bool>,
    pub sources: Vec<SourceText>,
    /// The files of a grader or an overlay that it was built with, or `prepend and append`. `None` if not known.
    pub jury_files: Option<Vec<String>>,
    /// The problem's limits as they applied to its language. `None` if nothing could be run.
    pub time_limit_ms: Option<f64>,
    pub memory_limit_bytes: Option<u64>,
    /// Who graded it, under `--queue`.
    pub worker: Option<String>,
    /// Under `verify`, whether the verdict is one that the problem expects of this solution.
    pub as_expected: Option<bool>,
    /// Under `verify`, what the problem expects, in words.
    pub expected: Option<String>,
}

impl SubmissionResult {
    /// A submission of which nothing is known.
    pub fn judge_error(
        problem: &str,
        submission: &str,
        contestant: Option<&str>,
        message: String,
    ) -> Self {
        let (problem, submission) = (problem.to_owned(), submission.to_owned());
        let contestant = contestant.map(str::to_owned);
        Self { problem, submission, contestant, counted: true, message, ..Self::default() }
    }

    /// Why it is not final. `verify` stops early only once it knows all that it asks.
    pub fn partial(&self) -> impl Iterator<Item = Partial> + use<> {
        let stopped_early = self.stopped_early == Some(true) && self.as_expected.is_none();
        let some_tests = (self.tests_left_out > 0).then_some(Partial::SomeTests);
        let unanswered = self.tests.iter().any(|it| it.unanswered).then_some(Partial::Unanswered);
        some_tests
            .into_iter()
            .chain(stopped_early.then_some(Partial::StoppedEarly))
            .chain(unanswered)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    pub name: String,
    /// Its name in the build, if that was another.
    pub built_as: Option<String>,
    /// How many lines the problem put before it, which a compiler's text and a trace count too.
    #[serde(default)]
    pub lines_before: usize,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    /// `None` for JE.
    pub score: Option<f64>,
    /// `None` where scores have no bound.
    pub max_score: Option<f64>,
    /// A required group that was not passed in full, which leaves this one without points.
    pub blocked_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestResult {
    pub name: String,
    pub sample: bool,
    pub verdict: Verdict,
    /// Under `test`: it ran well, and is SKIP for want of an answer to judge its `stdout` by.
    #[serde(default)]
    pub unanswered: bool,
    /// The share of the test's credit that was earned, from 0 to 1. `None` for SKIP and JE.
    #[schemars(range(min = 0, max = 1))]
    pub credit: Option<f64>,
    /// The test's raw score, in a scored problem and in formats whose checkers give one outright.
    pub points: Option<f64>,
    /// The measurements are `None` where nothing ran.
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_bytes: Option<u64>,
    /// It was killed at a time or memory limit, so it needs more than was measured. `None` if not known.
    pub cut_off: Option<bool>,
    /// `None` if a signal ended it, or nothing ran.
    pub exit_code: Option<i32>,
    /// The number of the signal that ended it, be that the one with which it was stopped at a limit.
    pub signal: Option<i32>,
    /// An earlier command or job stored this result.
    pub cached: bool,
    /// How many times it was run again alone, having finished just over the time limit beside other runs.
    pub reruns: u32,
    /// The reason for the verdict, or the checker's words.
    pub message: String,
    /// The author's hint, then judge's, each on a line of its own, which may give away the test.
    pub hint: Option<String>,
    /// The author's hint alone. It is for whoever fails the test, even a secret one.
    pub author_hint: Option<String>,
    /// Those of judge's hints that are about the program, and not about how its output differs.
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// The end of the program's stderr; for JE, that of the jury program that failed.
    pub stderr: String,
    /// What the program printed, where that is not what is judged.
    pub stdout: Option<String>,
    /// It printed more than `stdout` holds.
    #[serde(default)]
    pub stdout_clipped: bool,
    /// The value that a function returned, as JSON text, where it had none to be compared with.
    pub returned: Option<String>,
    pub mismatch: Option<Mismatch>,
    /// Kept only for failures.
    pub evidence: Option<Box<Evidence>>,
    /// Under an [`Invocation`](crate::Invocation), so in no report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub captured: Option<Box<Captured>>,
}

impl TestResult {
    /// Whether it was killed for the limit whose verdict is `limit`, so that it needs more than it used.
    pub fn was_cut_off_by(&self, limit: Verdict) -> bool {
        self.verdict == limit && self.cut_off.unwrap_or(true)
    }

    /// A result for which no program ran.
    pub fn unmeasured(name: &str, sample: bool, verdict: Verdict) -> Self {
        Self { name: name.to_owned(), sample, verdict, ..Self::default() }
    }
}

/// What a person needs to see to understand a failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub input: Option<Excerpt>,
    /// The solution's arguments, as one would type them in a shell.
    pub arguments: Option<Excerpt>,
    /// The data files that the test put in its folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// The lines around the first mismatch. For references that disagree, the first is the expected side.
    pub diff: Vec<DiffLine>,
    /// Given where there is no diff: a checker decided, or the run failed after it had printed this.
    pub output: Option<Excerpt>,
    /// The end of an interaction.
    pub dialogue: Vec<DialogueLine>,
}

/// The start of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    pub text: String,
    pub clipped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DialogueLine {
    pub from: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Program,
    Interactor,
}
