//! The results.json of a Gradescope autograder. Its words come from the handout, as a feedback page's do.

use judge_model::{Report, Verdict};
use serde::Serialize;

use super::handout::{Handout, Problem, Sample, Submission};
use super::passage::Passage;
use super::verdicts::meaning;
use crate::entrants::{Entrant, entrants};

pub const START: &str = "{\n  \"output_format\": \"text\",";

#[derive(Serialize)]
struct Results {
    /// The default formats render HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// What judge prints explains the secret tests.
    stdout_visibility: &'static str,
    score: f64,
    output: String,
    extra_data: Extra,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Extra {
    is_final: bool,
}

#[derive(Serialize)]
struct Test {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    output: String,
    visibility: &'static str,
}

/// `name` is one of the report's contestants.
pub fn results(report: &Report, name: &str) -> Option<Vec<u8>> {
    let contestant = entrants(report).into_iter().find(|it| it.name == name)?;
    let own = report.not_graded.iter().filter(|it| it.contestant.as_deref() == Some(name));
    let handout = Handout::new(&contestant, report, own);
    let doubt = doubt(&handout);
    let left_out =
        handout.not_graded.iter().map(|it| format!("Not graded: {}: {}", it.file, it.reason));
    let total = match &doubt {
        Some(doubt) => format!("Not final: {}. {doubt}", handout.total),
        None => format!("Total: {}", handout.total),
    };
    let output = [total].into_iter().chain(handout.comments.clone()).chain(left_out);
    // Gradescope needs a number, so this comes first to say what that is worth.
    let mut tests = Vec::from_iter(
        doubt.clone().map(|it| Test::new("This score is not final".into(), false, it)),
    );
    for (summary, problem) in report.problems.iter().zip(&handout.problems) {
        let earned = contestant.score(summary).map(|(score, _)| score);
        let is_nothing = problem.submissions.is_empty() && doubt.is_none();
        tests.push(Test {
            score: earned.or(is_nothing.then_some(0.0)),
            max_score: summary.max_score,
            ..Test::of_problem(problem, &contestant)
        });
        problem
            .submissions
            .iter()
            .take(1)
            .for_each(|it| tests.extend(Test::of_tests(&problem.title, it)));
    }
    let results = Results {
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        score: contestant.total,
        output: lines(output),
        extra_data: Extra { is_final: doubt.is_none() },
        tests,
    };
    Some((serde_json::to_string_pretty(&results).expect("it has no map") + "\n").into())
}

fn doubt(handout: &Handout) -> Option<String> {
    Some(match &handout.partial {
        Some(why) => format!("The results are partial: {why}."),
        None if handout.is_pending => {
            "Your teacher has yet to settle when some of your work was handed in.".into()
        }
        None if handout.incomplete => "Some of your work could not be judged. Unless you can see why and submit again, tell your teacher.".into(),
        None => return None,
    })
}

impl Test {
    fn new(name: String, has_passed: bool, output: String) -> Self {
        let status = if has_passed { "passed" } else { "failed" };
        Self { name, status, score: None, max_score: None, output, visibility: "visible" }
    }

    fn of_problem(problem: &Problem, contestant: &Entrant) -> Self {
        let (title, notes) = (problem.title.clone(), problem.notes.iter().cloned());
        let Some((counted, others)) = problem.submissions.split_first() else {
            return Self::new(
                title,
                false,
                lines([contestant.gap().into()].into_iter().chain(notes)),
            );
        };
        let Submission { file, verdict, score, terms, remarks, secrets, .. } = counted;
        let mut output = vec![format!("{file}: {}, {score}", meaning(*verdict)), terms.clone()];
        output.extend(notes.chain(remarks.iter().cloned()));
        output.extend(others.iter().map(|it| format!("{} was graded too: {}", it.file, it.score)));
        output.extend(counted.groups.iter().map(|it| {
            let needs = it.blocked_by.as_ref().map(|it| format!("; it needs all of {it}"));
            format!(
                "{}: {}, {}{}",
                it.name,
                meaning(it.verdict),
                it.score,
                needs.unwrap_or_default()
            )
        }));
        let passed = counted.secrets_with(Verdict::Ac);
        output.extend(
            (!secrets.is_empty())
                .then(|| format!("Secret tests: {passed} of {} passed", secrets.len())),
        );
        output.extend(counted.build.iter().chain(&counted.hints).map(Passage::text));
        Self::new(title, *verdict == Verdict::Ac, lines(output))
    }

    fn of_tests(title: &str, submission: &Submission) -> Vec<Self> {
        let explained = |Sample { name, verdict, usage, passages }: &Sample| {
            let output = [meaning(*verdict).into(), usage.clone()]
                .into_iter()
                .chain(passages.iter().map(Passage::text));
            Self::new(format!("{title}: {name}"), *verdict == Verdict::Ac, lines(output))
        };
        let secrets =
            submission.secrets.iter().filter(|_| submission.revealed.is_empty()).map(|it| {
                let name = format!("{title}: secret test #{}", it.number);
                Self {
                    visibility: "hidden",
                    ..Self::new(name, it.verdict == Verdict::Ac, meaning(it.verdict).into())
                }
            });
        submission
            .samples
            .iter()
            .chain(&submission.revealed)
            .map(explained)
            .chain(secrets)
            .collect()
    }
}

fn lines(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("\n")
}
