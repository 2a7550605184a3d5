//! A scoreboard, ready to be sent as a table or as JSON.

use std::collections::HashMap;

use askama::Template;
use axum::body::Bytes;
use jiff::Timestamp;
use judge_model::{ContestantTotal, Grade, Moment, ProblemSummary, Report, Rules, counted};
use judge_report::terminal::figures::points;
use judge_server::to_json;
use schemars::JsonSchema;
use serde::Serialize;

use super::RoundView;
use crate::pages::{links, render};

#[derive(Default)]
pub struct Board {
    pub rows: Vec<Row>,
    pub table: String,
    pub json: Bytes,
}

#[derive(Serialize, JsonSchema)]
pub struct Scoreboard<'a> {
    round: &'a str,
    rules: Rules,
    /// What is handed in from then on shows as pending. `None` on staff's board.
    frozen_from: Option<Moment>,
    /// The best first.
    rows: &'a [Row],
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "ScoreboardRow")]
pub struct Row {
    pub id: String,
    pub name: String,
    /// Equals share one. `None` where it is not known, or is not the caller's to know.
    pub rank: Option<usize>,
    /// `None` if lower is better for a problem, unless that holds for all and each has a score.
    pub score: Option<f64>,
    /// Under ICPC rules.
    pub solved: Option<usize>,
    /// Under ICPC rules, in minutes.
    pub penalty: Option<u64>,
    pub problems: Vec<Cell>,
    /// The teacher's, on the whole round.
    #[serde(skip)]
    pub comments: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "ScoreboardCell")]
pub struct Cell {
    pub problem: String,
    /// `None` under ICPC rules, and until a submission is judged.
    pub score: Option<f64>,
    /// Under ICPC rules: the minute of the first accepted submission.
    pub solved_at: Option<u64>,
    /// Under ICPC rules, those that were rejected before that and the one that was accepted. Otherwise all that have a verdict.
    pub tries: u64,
    /// Those that are not judged yet, or are frozen.
    pub pending: u64,
    #[serde(skip)]
    pub is_solved: bool,
    /// For its contestant and for staff.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// A cell in words.
pub struct Shown {
    pub class: &'static str,
    pub figure: String,
    pub detail: String,
}

#[derive(Template)]
#[template(path = "board.html")]
struct Table<'a> {
    round: &'a RoundView,
    rows: &'a [Row],
    /// Names and cells are links to staff's pages.
    is_for_staff: bool,
}

impl Board {
    pub fn new(round: &RoundView, rows: Vec<Row>, is_for_staff: bool) -> Self {
        let frozen_from = round.freeze().filter(|_| !is_for_staff).map(|it| round.moment(it));
        let json = to_json(&Scoreboard { frozen_from, ..Scoreboard::of(round, &rows) }).into();
        Self { table: render(&Table { round, rows: &rows, is_for_staff }), json, rows }
    }

    pub fn row(&self, id: &str) -> Option<&Row> {
        self.rows.iter().find(|it| it.id == id)
    }
}

impl<'a> Scoreboard<'a> {
    pub fn of(round: &'a RoundView, rows: &'a [Row]) -> Self {
        Self { round: &round.rules().name, rules: round.rules().rules, frozen_from: None, rows }
    }
}

impl Row {
    pub(super) fn all_of(
        round: &RoundView,
        report: Report,
        freeze: Option<Timestamp>,
    ) -> Vec<Self> {
        // Those with a verdict, those without, and whether one is accepted.
        let mut counts = HashMap::<_, (u64, u64, bool)>::new();
        for it in round.counted() {
            let own = counts.entry((&*it.person, &*it.problem)).or_default();
            match it.settled().filter(|_| freeze.is_none_or(|start| it.received_at < start)) {
                Some(outcome) => {
                    (own.0, own.2) = (own.0 + 1, own.2 || !outcome.verdict.is_failure())
                }
                None => own.1 += 1,
            }
        }
        let row =
            |ContestantTotal {
                 name, id, grades, score, rank, solved, penalty, comments, ..
             }| {
                let id: String = Option::unwrap_or_default(id);
                let key = id.to_lowercase();
                let cell = |Grade { problem, score, solved_at, rejected, notes, .. }| {
                    let (judged, pending, is_accepted) =
                        counts.get(&(&*key, &*problem)).copied().unwrap_or_default();
                    let (is_solved, score) = match round.is_icpc() {
                        true => (solved_at.is_some() || (rejected.is_none() && is_accepted), None),
                        false => (false, score),
                    };
                    let tries = rejected.map_or(judged, |it| it + u64::from(is_solved));
                    Cell {
                        problem,
                        score,
                        solved_at,
                        tries,
                        pending: if is_solved { 0 } else { pending },
                        is_solved,
                        notes,
                    }
                };
                let grades: Vec<Grade> = grades;
                let has_score = |problem: &ProblemSummary| {
                    grades.iter().any(|it| it.problem == problem.id && it.score.is_some())
                };
                let score =
                    ProblemSummary::have_total(&report.problems, has_score).then_some(score);
                let problems = grades.into_iter().map(cell).collect();
                Self { id, name, rank, score, solved, penalty, problems, comments }
            };
        let mut rows = Vec::from_iter(report.contestants.into_iter().map(row));
        if !round.setup.is_contest() && report.problems.iter().all(|it| !it.lower_is_better) {
            let mut scores = Vec::from_iter(rows.iter().filter_map(|it| it.score));
            scores.sort_by(|a, b| b.total_cmp(a));
            rows.iter_mut().for_each(|it| {
                it.rank = Some(1 + scores.partition_point(|other| Some(*other) > it.score))
            });
        }
        rows.sort_by_key(|it| (std::cmp::Reverse(it.solved), it.rank));
        rows
    }

    pub fn total(&self) -> String {
        self.score.map_or("–".into(), |it| points(it, None))
    }
}

impl Cell {
    /// `None` if there is nothing to show.
    pub fn shown(&self, round: &RoundView) -> Option<Shown> {
        let most = round.setup.problem(&self.problem).and_then(|(_, it)| it.max_score);
        let pending = (self.pending > 0).then(|| format!("{} pending", self.pending));
        let tries =
            (self.tries > 0).then(|| counted(self.tries as usize, "try").replace("trys", "tries"));
        let (class, figure) = match self.score {
            _ if self.is_solved => {
                ("AC", self.solved_at.map_or("solved".into(), |it| format!("{it} min")))
            }
            Some(score) if most.is_some_and(|it| score >= it) => ("AC", points(score, most)),
            Some(score) if self.pending > 0 => ("doubtful", points(score, most)),
            Some(score) => (if score > 0.0 { "PC" } else { "WA" }, points(score, most)),
            None if self.pending > 0 => ("doubtful", "?".into()),
            None if self.tries > 0 => ("WA", "✗".into()),
            None => return None,
        };
        Some(Shown {
            class,
            figure,
            detail: Vec::from_iter(tries.into_iter().chain(pending)).join(", "),
        })
    }
}

impl Table<'_> {
    fn heading(&self, at: &usize, id: &str) -> String {
        self.round.setup.letter(*at).map_or_else(|| self.round.setup.title(id), String::from)
    }
}
