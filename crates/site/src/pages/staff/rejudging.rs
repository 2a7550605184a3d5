//! Judging again. Nothing changes until staff have seen what would, and apply it.

use std::sync::Arc;

use askama::Template;
use axum::http::StatusCode;
use judge_model::counted;
use judge_server::Refusal;
use rusqlite::{Connection, params};

use super::{act, outdated};
use crate::pages::rounds::total;
use crate::pages::submissions::score;
use crate::pages::{Page, Status, go_to};
use crate::records::{Records, Rejudging, Submission};
use crate::routes::Answer;
use crate::site::blocking;
use crate::standings::{RoundView, Row};
use crate::view::Audience;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "staff/rejudging.html")]
struct Body<'a> {
    round: &'a RoundView,
    rejudging: Option<&'a Rejudging>,
    judged: usize,
    changes: Vec<Change<'a>>,
    /// Each has a name, and its standing before and after.
    rows: Vec<(String, String, String)>,
}

struct Change<'a> {
    submission: &'a Submission,
    url: String,
    /// Before and after.
    statuses: [Status; 2],
    scores: [String; 2],
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let show = move || {
        let round = visit.round()?;
        let rejudging = round.records.rejudging.as_ref();
        let mut records = Records::clone(&round.records);
        records.submissions.extend(proposed(round).map(|(_, new)| (new.id, Arc::new(new))));
        let after = RoundView::new(round.setup.clone(), Arc::new(records));
        let standing = |row: &Row| {
            let penalty = row.penalty.map(|it| format!(", penalty {it}"));
            let rank =
                row.rank.filter(|_| round.setup.is_contest()).map(|it| format!(", rank {it}"));
            total(round, row) + &penalty.unwrap_or_default() + &rank.unwrap_or_default()
        };
        let both = |new: &Row| {
            Some((new.name.clone(), standing(round.for_staff.row(&new.id)?), standing(new)))
        };
        let change = |(old, new): (_, Submission)| Change {
            submission: old,
            url: round.submission_url(new.id),
            statuses: [old, &new].map(|it| Status::of(it.outcome.as_deref(), true)),
            scores: [old, &new].map(|it| score(round, it)),
        };
        let body = Body {
            round,
            rejudging,
            judged: proposed(round).count(),
            changes: proposed(round).filter(|(old, new)| differs(old, new)).map(change).collect(),
            rows: after
                .for_staff
                .rows
                .iter()
                .filter_map(both)
                .filter(|(_, old, new)| old != new)
                .collect(),
        };
        Ok(Page::new("Rejudging", "/staff", &body).send(&visit))
    };
    blocking(show).await?
}

/// Of those that fit all that the form names: a submission, a person, a problem.
pub async fn start(visit: Arc<Visit>) -> Answer {
    let (round, form) = (visit.round()?, visit.form().await?);
    if round.records.rejudging.is_some() {
        return Err(Refusal::new(
            StatusCode::CONFLICT,
            "a rejudging is open; apply or discard it first, under Staff",
        ));
    }
    let [id, person, problem] = ["submission", "person", "problem"].map(|name| form.get(name));
    let person = &*person.to_lowercase();
    let fits = |it: &&Arc<Submission>| {
        [(id, &it.id.to_string()), (person, &it.person), (problem, &it.problem)]
            .iter()
            .all(|(wanted, own)| wanted.is_empty() || wanted == own)
            && round.setup.problem(&it.problem).is_some()
    };
    let ids = Vec::from_iter(round.records.submissions.values().filter(fits).map(|it| it.id));
    let mut scope = match id {
        _ if ids.is_empty() => {
            return Err(Refusal::invalid("there is no submission to judge again"));
        }
        "" => counted(ids.len(), "submission"),
        id => format!("submission {id}"),
    };
    scope.extend(
        (!person.is_empty()).then(|| format!(" by {}", round.setup.people.name_of(person))),
    );
    scope.extend((!problem.is_empty()).then(|| format!(" to {problem}")));
    act(&visit, Audience::Staff, format!("began to rejudge {scope}"), move |connection, key| {
        let opened = connection.execute(
            "INSERT OR IGNORE INTO rejudgings (round, scope) VALUES (?, ?)",
            [key, &scope],
        )?;
        let (rejudging, mut insert) = (
            connection.last_insert_rowid(),
            connection.prepare("INSERT INTO results VALUES (?, ?, NULL, NULL)")?,
        );
        ids.iter()
            .filter(|_| opened > 0)
            .try_for_each(|id| insert.execute(params![id, rejudging]).map(drop))?;
        Ok(opened)
    })
    .await?;
    Ok(go_to(&format!("{}/rejudging", round.url())))
}

pub async fn apply(visit: Arc<Visit>) -> Answer {
    let (round, Rejudging { id, scope, outcomes }) = (visit.round()?, open(&visit).await?);
    if outcomes.values().any(Option::is_none) {
        return Err(Refusal::new(StatusCode::CONFLICT, "some are still being judged"));
    }
    let code = |it: &Submission| {
        format!(
            "{} {}",
            it.outcome.as_ref().map_or("none", |it| it.verdict.code()),
            score(round, it)
        )
    };
    let changed = proposed(round).filter(|(old, new)| differs(old, new));
    let changes = Vec::from_iter(changed.map(|(old, new)| {
        format!("{} from {} to {}", old.id, code(old).trim(), code(&new).trim())
    }));
    let changes = if changes.is_empty() { "nothing changed".into() } else { changes.join("; ") };
    let (id, what) = (*id, format!("applied the rejudging of {scope}: {changes}"));
    act(&visit, Audience::Everyone, what, move |connection, _| {
        connection
            .execute("UPDATE OR REPLACE results SET rejudging = 0 WHERE rejudging = ?", [id])?;
        close(connection, id)
    })
    .await?;
    Ok(go_to(&format!("{}/staff", round.url())))
}

pub async fn discard(visit: Arc<Visit>) -> Answer {
    let Rejudging { id, scope, .. } = open(&visit).await?;
    let id = *id;
    act(&visit, Audience::Staff, format!("discarded the rejudging of {scope}"), move |it, _| {
        close(it, id)
    })
    .await?;
    Ok(go_to(&format!("{}/staff", visit.round()?.url())))
}

/// The one that the form's page showed.
async fn open(visit: &Visit) -> Result<&Rejudging, Refusal> {
    let form = visit.form().await?;
    visit
        .round()?
        .records
        .rejudging
        .as_ref()
        .filter(|it| form.get("id").parse() == Ok(it.id))
        .ok_or_else(outdated)
}

fn close(connection: &Connection, id: i64) -> rusqlite::Result<usize> {
    connection.execute("DELETE FROM results WHERE rejudging = ?", [id])?;
    connection.execute("DELETE FROM rejudgings WHERE id = ?", [id])
}

/// Each that has been judged again, as it stands and as it would.
fn proposed(round: &RoundView) -> impl Iterator<Item = (&Submission, Submission)> {
    round.records.rejudging.iter().flat_map(|it| &it.outcomes).filter_map(|(id, outcome)| {
        let old = &**round.records.submissions.get(id)?;
        Some((old, Submission { outcome: Some(outcome.clone()?), ..old.clone() }))
    })
}

fn differs(old: &Submission, new: &Submission) -> bool {
    old.outcome.is_none() || old.brief_result() != new.brief_result()
}
