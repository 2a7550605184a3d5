//! The totals of solutions to a scored problem, and the tests on which they differ most.

use judge_model::counted;

use super::layout::{abridge, paragraph};
use super::renderer::{Detail, Renderer};
use super::style::{self, BAD, BOLD, DIM, GOOD, PLAIN, paint};
use super::table::{Align, Table};
use super::visible::escape;
use crate::compared::{ScoreComparison, SolutionTotals, percent, raw_score};

const MOST_TESTS: usize = 5;

impl Renderer {
    pub fn compared(&self, comparison: &ScoreComparison) -> String {
        let ScoreComparison { problem, solutions, tests, tests_left_out, .. } = comparison;
        let mut about =
            vec![escape(problem), counted(tests.len(), "test"), comparison.direction().into()];
        about.extend(
            (*tests_left_out > 0).then(|| format!("{tests_left_out} more not judged for all")),
        );
        let about = paint(DIM, format!("({})", about.join(", ")));
        let mut text = format!("\n{}", paragraph(&paint(BOLD, "Scores "), &about, self.width));
        text += &self.totals(solutions);
        if solutions.iter().any(|it| it.total.is_none()) {
            text += &paragraph(
                "  ",
                &paint(DIM, "–: no total, since leaving out a failed test could improve it"),
                self.width,
            );
        }
        if self.detail != Detail::Quiet {
            text += &self.differences(comparison);
        }
        text
    }

    fn totals(&self, solutions: &[SolutionTotals]) -> String {
        let has_rivals = solutions.len() > 1;
        let has_failures = solutions.iter().any(|it| it.failed > 0);
        let columns = [
            true,
            true,
            self.width >= 80,
            has_rivals,
            has_rivals,
            has_rivals,
            has_rivals,
            has_failures,
        ];
        let shown = |cells: [String; 8]| {
            cells
                .into_iter()
                .zip(columns)
                .map(|(cell, is_shown)| if is_shown { cell } else { String::new() })
        };
        let mut table = Table::new([Align::Left].into_iter().chain([Align::Right; 7]));
        table.row(shown(
            ["", "total", "mean", "relative", "wins", "losses", "ties", "failed"]
                .map(|it| paint(DIM, it)),
        ));
        let best = solutions.iter().map(|it| it.relative).fold(0.0, f64::max);
        for own in solutions {
            let count = |count: Option<usize>| count.map(|it| it.to_string()).unwrap_or_default();
            table.row(shown([
                paint(BOLD, abridge(&escape(&own.submission), self.width / 4)),
                own.total.map_or("–".into(), raw_score),
                own.mean.map_or("–".into(), raw_score),
                paint(
                    if own.relative == best && best > 0.0 { GOOD } else { PLAIN },
                    percent(own.relative) + "%",
                ),
                count(own.wins),
                count(own.losses),
                count(own.ties),
                paint(if own.failed > 0 { BAD } else { PLAIN }, own.failed),
            ]));
        }
        table.render(2, self.width)
    }

    fn differences(&self, comparison: &ScoreComparison) -> String {
        let (solutions, tests) = (&comparison.solutions, comparison.most_different());
        if tests.is_empty() {
            return String::new();
        }
        let room = (self.width.saturating_sub(30) / solutions.len()).max(10);
        let names = solutions.iter().map(|it| abridge(&escape(&it.submission), room - 2));
        let mut table =
            Table::new([Align::Left].into_iter().chain(vec![Align::Right; solutions.len() + 1]));
        let heads = ["differ most".into()].into_iter().chain(names).chain(["spread".into()]);
        table.row(heads.map(|head| paint(DIM, head)));
        for test in tests.iter().take(if self.verbose() { usize::MAX } else { MOST_TESTS }) {
            let cell = |own: usize| match test.scores[own] {
                None => style::verdict(test.verdicts[own]),
                Some(_) => {
                    paint(if test.relative[own] == 1.0 { GOOD } else { PLAIN }, test.shown(own))
                }
            };
            let name = abridge(&escape(&test.name), self.width / 4);
            table.row(
                [name]
                    .into_iter()
                    .chain((0..solutions.len()).map(cell))
                    .chain([percent(test.spread) + "%"]),
            );
        }
        format!("\n{}", table.render(2, self.width))
    }
}
