//! All that one contestant may be told. A feedback page is rendered from these types and nothing else.
//!
//! What is not copied here cannot leak, so a field that the results gain stays out until it is added.

use std::collections::{HashMap, HashSet};

use askama::Template;
use judge_model::{
    ByteSize, GroupResult, NotGraded, Partial, ProblemSummary, Report, Rules, SubmissionResult,
    TestResult, Verdict,
};

use super::own_text::{OwnFiles, compiler_passage, sample_passages, warning_words};
use super::passage::Passage;
use crate::entrants::{Entrant, is_higher_better, max_total};
use crate::remarks;
use crate::terminal::escape;
use crate::terminal::figures::{milliseconds, over, points};

pub struct Handout {
    pub name: String,
    pub total: String,
    pub incomplete: bool,
    /// It is not settled whether some work was late.
    pub is_pending: bool,
    pub round: Option<String>,
    /// The teacher's, on the whole round.
    pub comments: Vec<String>,
    /// Which of several submissions counts.
    pub choice: &'static str,
    /// Each subtask counts in whichever submission did best on it.
    pub joins_subtasks: bool,
    /// A score yet to come can only raise the total.
    pub is_higher_better: bool,
    /// Why the page is not final.
    pub partial: Option<String>,
    /// What is known of a problem without a submission.
    pub gap: &'static str,
    pub problems: Vec<Problem>,
    pub not_graded: Vec<LeftOut>,
}

pub struct LeftOut {
    pub file: String,
    pub reason: String,
}

pub struct Problem {
    pub title: String,
    pub lower_is_better: bool,
    /// What counts towards the total, where that is known.
    pub score: String,
    /// Lateness, and the teacher's adjustments.
    pub notes: Vec<String>,
    /// The one that counts is first.
    pub submissions: Vec<Submission>,
}

/// As a template it is all that follows its verdict and score.
#[derive(Template)]
#[template(path = "submission.html")]
pub struct Submission {
    pub file: String,
    pub verdict: Verdict,
    pub score: String,
    /// How many of the tests were run, if the verdict is not final.
    pub extent: Option<String>,
    /// The language and the limits.
    pub terms: String,
    pub remarks: Vec<String>,
    pub build: Vec<Passage>,
    pub groups: Vec<Group>,
    pub samples: Vec<Sample>,
    pub secrets: Vec<Secret>,
    /// The secret tests that were run, where the round reveals them.
    pub revealed: Vec<Sample>,
    /// For the secret tests that were failed: the author's, and judge's that rest on the source alone.
    pub hints: Vec<Passage>,
    pub sources: Vec<Passage>,
}

pub struct Group {
    pub name: String,
    pub verdict: Verdict,
    pub score: String,
    pub blocked_by: Option<String>,
}

pub struct Sample {
    pub name: String,
    pub verdict: Verdict,
    pub usage: String,
    pub passages: Vec<Passage>,
}

/// A test's name may give its answer away, and a program can spell out its input in the time and
/// memory that it uses, or in its exit code.
pub struct Secret {
    /// Its place among all the tests, from 1, as in the jury's report.
    pub number: usize,
    pub verdict: Verdict,
}

impl Handout {
    pub fn new<'a>(
        contestant: &Entrant,
        report: &Report,
        not_graded: impl Iterator<Item = &'a NotGraded>,
    ) -> Self {
        let left_out = |file: &NotGraded| LeftOut {
            file: file_name(&file.file),
            reason: escape(&file.reason),
        };
        let problems = &report.problems;
        let most = max_total(problems);
        Self {
            name: escape(contestant.name),
            total: contestant
                .shown_total(problems)
                .map_or("no total".into(), |it| it + &out_of(most)),
            incomplete: contestant.incomplete,
            is_pending: contestant.is_pending(),
            round: report.round.as_ref().map(remarks::on_round),
            comments: lines(contestant.contestant.iter().flat_map(|it| &it.comments)),
            choice: contestant.choice,
            joins_subtasks: report.round.as_ref().is_some_and(|it| it.rules == Rules::Ioi),
            is_higher_better: is_higher_better(problems),
            partial: remarks::why_partial(&contestant.partial),
            gap: contestant.gap(),
            problems: problems
                .iter()
                .map(|it| Problem::new(it, contestant, report.secrets_revealed))
                .collect(),
            not_graded: not_graded.map(left_out).collect(),
        }
    }
}

impl Problem {
    fn new(problem: &ProblemSummary, contestant: &Entrant, reveals: bool) -> Self {
        let has_zero =
            !problem.lower_is_better && !contestant.partial.contains(&Partial::SomeSubmissions);
        let mut own: Vec<_> =
            contestant.results.iter().filter(|result| result.problem == problem.id).collect();
        own.sort_by_key(|result| !result.counted);
        Self {
            title: escape(problem.title.as_ref().unwrap_or(&problem.id)),
            lower_is_better: problem.lower_is_better,
            score: match (contestant.score(problem), own.first()) {
                (Some((earned, most)), _) => score(Some(earned), most),
                (_, Some(result)) if result.score.is_none() => score(None, None),
                (_, Some(_)) => "no score".into(),
                _ if has_zero => score(Some(0.0), problem.max_score),
                _ => "–".into(),
            },
            notes: lines(contestant.grade(problem).iter().flat_map(|it| &it.notes)),
            submissions: own
                .into_iter()
                .map(|result| Submission::new(result, problem, reveals))
                .collect(),
        }
    }
}

impl Submission {
    pub fn new(result: &SubmissionResult, problem: &ProblemSummary, reveals: bool) -> Self {
        let own = OwnFiles::among_the_jurys(result);
        // With any other verdict, the message is about the jury's programs or the host.
        let build = (result.verdict == Verdict::Ce).then(|| {
            let text = match &own {
                Some(own) => compiler_passage(&result.message, own),
                None => Passage::code("Compiler", &result.message),
            };
            // A build's hint is judge's own, and about the contestant's files.
            [text, Passage::hint(result.hint.as_deref())]
        });
        let warnings = Passage::warnings(&result.compiler_warnings, |it| {
            own.as_ref().map_or_else(|| it.message.clone(), |own| warning_words(it, own))
        });
        let time_limit = result.time_limit_ms.or(problem.time_limit_ms).and_then(milliseconds);
        let memory_limit = result.memory_limit_bytes.or(problem.memory_limit_bytes).map(ByteSize);
        let samples = result.tests.iter().filter(|test| test.sample);
        let secrets = (1..).zip(&result.tests).filter(|(_, test)| !test.sample);
        let revealed = secrets.clone().filter(|(_, test)| reveals && test.verdict != Verdict::Skip);
        Self {
            file: file_name(&result.submission),
            verdict: result.verdict,
            score: match (result.score, problem.score_of(result)) {
                (Some(_), None) => "no score".into(),
                (_, earned) => score(earned, result.max_score),
            },
            extent: remarks::extent(result),
            remarks: remarks::on_result(result)
                .into_iter()
                .chain(on_withholding(result, reveals))
                .collect(),
            terms: listed([
                result.language.as_deref().map(escape),
                time_limit.map(|limit| format!("time limit {limit}")),
                memory_limit.map(|limit| format!("memory limit {limit}")),
            ]),
            build: build.into_iter().flatten().chain([warnings]).flatten().collect(),
            groups: Group::all_of(result),
            samples: samples.map(|test| Sample::new(test, own.as_ref())).collect(),
            revealed: revealed.map(|(_, test)| Sample::new(test, own.as_ref())).collect(),
            hints: hints(secrets.clone()),
            secrets: secrets.map(|(number, it)| Secret { number, verdict: it.verdict }).collect(),
            sources: result.sources.iter().map(Passage::source).collect(),
        }
    }

    pub fn secrets_with(&self, verdict: Verdict) -> usize {
        self.secrets.iter().filter(|test| test.verdict == verdict).count()
    }
}

impl Group {
    /// Some formats name a group after its tests. It then goes by its number, or is left out if no test ran.
    fn all_of(result: &SubmissionResult) -> Vec<Self> {
        let secrets = result.tests.iter().filter(|test| !test.sample);
        let stems: HashSet<_> = secrets.filter_map(|test| test.name.split('.').next()).collect();
        let name = |name: &str| match stems.contains(name.split('.').next().unwrap_or(name)) {
            true => {
                let index = result.groups.iter().position(|group| group.name == name);
                index.map_or("another group".into(), |index| format!("group {}", index + 1))
            }
            false => escape(name),
        };
        let group = |group: &GroupResult| Self {
            name: name(&group.name),
            verdict: group.verdict,
            score: score(group.score, group.max_score),
            blocked_by: group.blocked_by.as_deref().map(name),
        };
        result.groups.iter().filter(|_| !result.tests.is_empty()).map(group).collect()
    }
}

impl Sample {
    pub fn new(test: &TestResult, own: Option<&OwnFiles>) -> Self {
        let time = test.cpu_ms.and_then(milliseconds);
        let memory = test.memory_bytes.map(|bytes| ByteSize(bytes).to_string());
        let usage = [(time, Verdict::Tle), (memory, Verdict::Mle)]
            .map(|(figure, limit)| Some(over(test.was_cut_off_by(limit), figure?)));
        let passages = match (test.verdict, own) {
            // These would quote the jury's programs.
            (Verdict::Je, _) => Vec::new(),
            (_, Some(own)) => sample_passages(test, own),
            (_, None) => Passage::of_test(test),
        };
        Self { name: escape(&test.name), verdict: test.verdict, usage: listed(usage), passages }
    }
}

/// Each once, under the numbers of its tests. judge's other hints tell of the data, so they stay out.
fn hints<'a>(secrets: impl Iterator<Item = (usize, &'a TestResult)>) -> Vec<Passage> {
    let mut numbers = HashMap::<_, Vec<_>>::new();
    for (number, test) in secrets {
        let own = test.causes.iter().filter(|it| it.from_source).map(|it| &it.text);
        test.author_hint
            .iter()
            .chain(own)
            .for_each(|hint| numbers.entry(hint).or_default().push(number));
    }
    let mut hints = Vec::from_iter(numbers.into_iter().map(|(hint, numbers)| (numbers, hint)));
    hints.sort();
    let passage = |(numbers, hint): (Vec<usize>, &String)| {
        let numbers: Vec<_> = numbers.iter().map(|number| format!("#{number}")).collect();
        Passage::hint(Some(&format!("{}: {hint}", numbers.join(", "))))
    };
    hints.into_iter().filter_map(passage).collect()
}

pub fn on_withholding(result: &SubmissionResult, reveals: bool) -> Option<String> {
    let is_explained = |test: &TestResult| {
        (test.sample || reveals) && test.verdict.is_failure() && test.verdict != Verdict::Je
    };
    let is_built = match &result.jury_files {
        Some(files) if files.is_empty() => return None,
        Some(_) => "is",
        None => "may have been",
    };
    (result.verdict == Verdict::Ce
        || !result.compiler_warnings.is_empty()
        || result.tests.iter().any(is_explained))
    .then(|| {
        format!(
            "Your code {is_built} built together with the problem's own, so of all that was \
             printed, only what is about your code is shown."
        )
    })
}

fn lines<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    texts.flat_map(|it| it.lines()).map(escape).collect()
}

/// The folders above a file are the jury's business.
fn file_name(path: &str) -> String {
    escape(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default())
}

fn score(score: Option<f64>, most: Option<f64>) -> String {
    score.map_or("no score yet".into(), |score| points(score, most) + &out_of(most))
}

fn out_of(most: Option<f64>) -> String {
    most.map(|most| format!(" / {}", points(most, None))).unwrap_or_default()
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
