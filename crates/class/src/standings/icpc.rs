//! Most problems solved, then least penalty time, as the ICPC's Contest Control System Requirements say.

use std::cmp::Reverse;
use std::time::Duration;

use judge_model::Verdict;

use super::{Judged, Row, ranked};

/// Minutes for each rejection before a problem is solved.
pub const PENALTY: u64 = 20;

/// Times are whole minutes from the start, rounded down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Total {
    pub solved: usize,
    pub penalty: u64,
    pub last_solve: u64,
}

/// What comes after the first accepted submission is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub solved_at: Option<u64>,
    /// Without those that did not compile, which cost nothing.
    pub rejected: u64,
    pub pending: usize,
}

/// Best first, with a row for each of `contestants` and whoever else submitted. What was submitted
/// from `freeze` on is pending; the jury's board has none.
pub fn standings<'a>(
    contestants: &[&'a str],
    submissions: &[Judged<'a>],
    freeze: Option<Duration>,
) -> Vec<Row<'a, Total, Cell>> {
    let merit = |it: &Total| (Reverse(it.solved), it.penalty, it.last_solve);
    ranked(
        contestants,
        submissions,
        |own| cell(own, freeze),
        |cells| cells.values().fold(Total::default(), Total::with),
        |a, b| merit(a).cmp(&merit(b)),
    )
}

fn cell(submissions: &[&Judged], freeze: Option<Duration>) -> Cell {
    let mut cell = Cell::default();
    for submission in submissions {
        match submission.shown_verdict(freeze) {
            Some(Verdict::Ac) => {
                return Cell { solved_at: Some(submission.time.as_secs() / 60), ..cell };
            }
            Some(Verdict::Ce) => {}
            Some(_) => cell.rejected += 1,
            None => cell.pending += 1,
        }
    }
    cell
}

impl Total {
    fn with(self, cell: &Cell) -> Self {
        let Some(minute) = cell.solved_at else { return self };
        Self {
            solved: self.solved + 1,
            penalty: self.penalty + minute + PENALTY * cell.rejected,
            last_solve: self.last_solve.max(minute),
        }
    }
}
