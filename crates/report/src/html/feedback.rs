//! A page for each contestant, without a script.

use std::collections::BTreeSet;

use askama::Template;
use judge_model::{NotGraded, Report, Verdict};

use super::handout::Handout;
use super::template::{BASE_STYLE, render};
use super::verdicts::meaning;
use crate::entrants::entrants;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page {
    styles: [&'static str; 2],
    handout: Handout,
}

/// Each contestant's name and page.
pub fn feedback(report: &Report) -> impl Iterator<Item = (String, String)> {
    entrants(report).into_iter().take(report.contestants.len()).map(|contestant| {
        let is_own = |file: &&NotGraded| file.contestant.as_deref() == Some(contestant.name);
        let not_graded = report.not_graded.iter().filter(is_own);
        let handout = Handout::new(&contestant, report, not_graded);
        let styles = [BASE_STYLE, include_str!("style/feedback.css")];
        (contestant.name.to_owned(), render(&Page { styles, handout }))
    })
}

impl Page {
    fn meaning(&self, verdict: &Verdict) -> &'static str {
        meaning(*verdict)
    }

    /// The verdicts that stand without their meaning somewhere on the page.
    fn legend(&self) -> BTreeSet<Verdict> {
        let submissions = self.handout.problems.iter().flat_map(|problem| &problem.submissions);
        let verdicts = submissions.flat_map(|submission| {
            let groups = submission.groups.iter().map(|group| group.verdict);
            let samples = submission.samples.iter().map(|test| test.verdict);
            groups.chain(samples).chain(submission.secrets.iter().map(|test| test.verdict))
        });
        verdicts.collect()
    }
}
