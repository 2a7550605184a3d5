//! The rounds, and the problems of one.

use std::sync::Arc;

use askama::Template;
use judge_model::{Counts, Diagnostic, Reveal, Rules, counted};
use judge_report::terminal::figures::points;

use super::clock::Clock;
use super::{Page, go_to};
use crate::routes::Answer;
use crate::setup::Person;
use crate::standings::{RoundView, Row, Shown};
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "rounds.html")]
struct Rounds<'a> {
    rounds: Vec<(&'a RoundView, Clock, Option<String>)>,
    faults: Faults,
}

/// Empty but for staff.
#[derive(Default, Template)]
#[template(path = "staff/faults.html")]
pub struct Faults {
    faults: Vec<Diagnostic>,
}

#[derive(Template)]
#[template(path = "round.html")]
struct Round<'a> {
    round: &'a RoundView,
    total: Option<String>,
    terms: Vec<String>,
    comments: &'a [String],
    /// `None` until it opens.
    problems: Option<Vec<Listed<'a>>>,
}

pub struct Listed<'a> {
    pub id: &'a str,
    pub title: String,
    pub worth: Option<String>,
    pub shown: Option<Shown>,
    pub notes: &'a [String],
}

pub async fn all(visit: Arc<Visit>) -> Answer {
    let Some(person) = &visit.caller else { return Ok(go_to("/login")) };
    let rounds = visit.view.rounds.iter().map(|round| {
        let row = round.for_staff.row(&person.id).filter(|_| visit.sees_problems(round));
        (&**round, Clock::of(round, Some(person), None, visit.now), row.map(|it| total(round, it)))
    });
    let faults = if person.is_staff { Faults::of(&visit) } else { Faults::default() };
    Ok(Page::new("Rounds", "none", &Rounds { rounds: rounds.collect(), faults }).send(&visit))
}

pub async fn one(visit: Arc<Visit>) -> Answer {
    let (round, person) = (visit.round()?, visit.person()?);
    let row = round.for_staff.row(&person.id).filter(|_| visit.sees_problems(round));
    let body = Round {
        round,
        total: row.map(|it| total(round, it)),
        terms: terms(round, person, visit.sees_problems(round)),
        comments: row.map_or(&[][..], |it| &it.comments),
        problems: visit.sees_problems(round).then(|| Listed::all(round, row)),
    };
    Ok(Page::new(&round.rules().name, "", &body).send(&visit))
}

impl Faults {
    pub fn of(visit: &Visit) -> Self {
        let lost = visit.view.lost_rounds().map(|(key, count)| {
            let count = counted(count, "submission");
            Diagnostic::warning(format!("judge.toml has no round `{key}`, so its {count} cannot be seen. They are kept, and come back with that name"))
        });
        Self { faults: visit.view.setup.faults().into_iter().chain(lost).collect() }
    }
}

impl<'a> Listed<'a> {
    pub fn all(round: &'a RoundView, row: Option<&'a Row>) -> Vec<Self> {
        let each = round.setup.summaries.iter().enumerate().map(|(at, problem)| {
            let cell = row.and_then(|it| it.problems.get(at));
            Self {
                id: &problem.id,
                title: round.setup.title(&problem.id),
                worth: problem.max_score.map(|it| points(it, None)),
                shown: cell.and_then(|it| it.shown(round)),
                notes: cell.map_or(&[][..], |it| &it.notes),
            }
        });
        each.collect()
    }
}

pub fn total(round: &RoundView, row: &Row) -> String {
    let most: Option<f64> = round.setup.summaries.iter().map(|it| it.max_score).sum();
    match (row.solved, row.score.zip(most)) {
        (Some(solved), _) => format!("{solved} of {} solved", round.setup.summaries.len()),
        (_, Some((score, most))) => {
            format!("{} / {}", points(score, Some(most)), points(most, None))
        }
        (_, None) => row.total(),
    }
}

/// The round's rules, as sentences.
fn terms(round: &RoundView, person: &Person, sees_problems: bool) -> Vec<String> {
    let rules = round.rules();
    let scoring = match (rules.rules, rules.counts) {
        (Rules::Icpc, _) => {
            "Most problems solved wins, then the least penalty: the minute of each solve, and 20 for each rejected try before it."
        }
        (Rules::Ioi, _) => "Your best score on each subtask counts, in whichever submission.",
        (_, Counts::Best) => "Your best submission to each problem counts.",
        (_, Counts::Last) => "Your last submission to each problem counts.",
    };
    let late = rules.late.map(|it| {
        let end =
            it.days.map(|it| format!(", and earns nothing after {}", counted(it.into(), "day")));
        format!(
            "Late work loses {}% for each started day{}.",
            points(it.per_day * 100.0, None),
            end.unwrap_or_default()
        )
    });
    let lowest = round.setup.summaries.iter().filter(|it| it.lower_is_better && sees_problems);
    let lowest = Vec::from_iter(lowest.map(|it| round.setup.title(&it.id)));
    let all = [
        rules.opens.map(|it| format!("Opens {it}.")),
        rules
            .due
            .map(|it| format!("{} {it}.", if round.setup.is_contest() { "Ends" } else { "Due" })),
        round.extension(person, None).map(|it| format!("You have an extension until {it}.")),
        late,
        Some(scoring.into()),
        (!lowest.is_empty() && !round.is_icpc()).then(|| {
            let titles = lowest.join(", ");
            format!("Lower is better for {titles}, where only an accepted submission has a score.")
        }),
        round.freeze().map(|it| format!("The scoreboard is frozen from {}.", round.moment(it))),
        (rules.reveal == Reveal::AfterDue)
            .then(|| "The secret tests are explained once nobody can hand in any more.".into()),
    ];
    all.into_iter().flatten().collect()
}
