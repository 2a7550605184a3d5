//! A problem scores the best that any submission got on each subtask, as under CMS's `max_subtask`.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Judged, Row, ranked};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub score: f64,
    pub pending: usize,
}

/// Best first, with a row for each of `contestants` and whoever else submitted. What was submitted
/// from `freeze` on is pending; the jury's board has none.
pub fn standings<'a>(
    contestants: &[&'a str],
    submissions: &[Judged<'a>],
    freeze: Option<Duration>,
) -> Vec<Row<'a, f64, Cell>> {
    ranked(
        contestants,
        submissions,
        |own| cell(own, freeze),
        |cells| sum(cells.values().map(|it| it.score)),
        |a, b| b.total_cmp(a),
    )
}

/// Of one contestant's submissions to one problem.
pub fn cell(submissions: &[&Judged], freeze: Option<Duration>) -> Cell {
    let (mut cell, mut best) = (Cell::default(), BTreeMap::<_, f64>::new());
    for submission in submissions {
        if submission.shown_verdict(freeze).is_none() {
            cell.pending += 1;
            continue;
        }
        cell.score = cell.score.max(submission.score);
        for &(name, score) in &submission.subtasks {
            best.entry(name).and_modify(|it| *it = it.max(score)).or_insert(score);
        }
    }
    Cell { score: cell.score.max(sum(best.into_values())), ..cell }
}

/// Rounded, so that 0.1 + 0.2 ties with 0.3.
fn sum(scores: impl Iterator<Item = f64>) -> f64 {
    (scores.fold(0.0, |sum, it| sum + it) * 1e6).round() / 1e6
}
