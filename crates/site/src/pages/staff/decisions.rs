//! Scores, extensions, and the freeze.

use std::sync::Arc;

use jiff::Timestamp;
use judge_class::rules::due_time;
use judge_server::Refusal;
use rusqlite::params;

use super::act;
use super::people::named;
use crate::pages::go_to;
use crate::routes::Answer;
use crate::setup::Person;
use crate::view::Audience;
use crate::visit::{Visit, no_such_problem};

/// With none, the tests and the rules decide again.
pub async fn set_score(visit: Arc<Visit>) -> Answer {
    let (round, person, form) = (visit.round()?, student(&visit)?, visit.form().await?);
    let (_, problem) = round.setup.problem(form.get("problem")).ok_or_else(no_such_problem)?;
    let (id, typed) = (&problem.id, form.get("score").trim());
    let is_possible = |score: &f64| (0.0..=problem.max_score.unwrap_or(f64::MAX)).contains(score);
    let score = (!typed.is_empty()).then(|| typed.parse().ok().filter(is_possible)).map(|score| {
        let range = problem.max_score.map_or("up".into(), |most| format!("to {most}"));
        score.ok_or_else(|| Refusal::invalid(format!("the score is to be a number from 0 {range}")))
    });
    let (score, reason) = (score.transpose()?, form.text("reason")?);
    let has_tried = round.records.by(&person.key).any(|it| it.problem == *id);
    if round.is_icpc() && !has_tried && score.is_some() && score == problem.max_score {
        return Err(Refusal::invalid(
            "the full score accepts their last try, with its time, and they have none",
        ));
    }
    let what = match score {
        Some(score) => format!("set the score of {person} for {id} to {score}"),
        None => format!("took back the score that was set for {person} for {id}"),
    };
    decide(&visit, id.clone(), (score, None), what, reason).await
}

/// With no time, it is taken back.
pub async fn extend(visit: Arc<Visit>) -> Answer {
    let (round, person, form) = (visit.round()?, student(&visit)?, visit.form().await?);
    let usual =
        round.rules().due.ok_or_else(|| Refusal::invalid("the round has no due time to extend"))?;
    let typed = Some(form.get("due").trim()).filter(|it| !it.is_empty());
    let due = typed.map(|it| due_time(it, round.rules())).transpose().map_err(Refusal::invalid)?;
    let what = match due {
        Some(due) if due.at < usual.at => {
            return Err(Refusal::invalid(format!("{due} is before the round is due, at {usual}")));
        }
        Some(due) => format!("gave {person} an extension until {due}"),
        None => format!("took back the extension of {person}"),
    };
    decide(
        &visit,
        String::new(),
        (None, due.map(|it| it.at.as_millisecond())),
        what,
        form.text("reason")?,
    )
    .await
}

async fn decide(
    visit: &Visit,
    problem: String,
    (score, due): (Option<f64>, Option<i64>),
    what: String,
    reason: String,
) -> Answer {
    let id = student(visit)?.key.clone();
    let url = visit.round()?.person_url(&id);
    // An extension bears on when secret tests are revealed to all.
    let audience =
        if problem.is_empty() { Audience::Everyone } else { Audience::Person(id.clone()) };
    act(visit, audience, format!("{what}: {reason}"), move |connection, key| match (score, due) {
        (None, None) => connection.execute(
            "DELETE FROM adjustments WHERE (round, person, problem) = (?, ?, ?)",
            [key, &id, &problem],
        ),
        _ => connection.execute(
            "REPLACE INTO adjustments VALUES (?, ?, ?, ?, ?, ?)",
            params![key, id, problem, score, due, reason],
        ),
    })
    .await?;
    Ok(go_to(&url))
}

pub async fn freeze(visit: Arc<Visit>) -> Answer {
    let sql = "INSERT INTO freezes VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE SET frozen_at = max(?2, coalesce(thawed_at + 1, 0))";
    set_freeze(&visit, true, sql).await
}

pub async fn thaw(visit: Arc<Visit>) -> Answer {
    set_freeze(
        &visit,
        false,
        "INSERT INTO freezes VALUES (?1, NULL, ?2) ON CONFLICT DO UPDATE SET thawed_at = ?2",
    )
    .await
}

async fn set_freeze(visit: &Visit, freezes: bool, sql: &'static str) -> Answer {
    let round = visit.round()?;
    if round.public.is_none() {
        return Err(Refusal::invalid("homework has no public scoreboard"));
    } else if round.freeze().is_some_and(|start| start <= visit.now) == freezes {
        return Err(super::outdated());
    }
    let what = format!("{} the scoreboard", if freezes { "froze" } else { "thawed" });
    act(visit, Audience::Everyone, what, move |it, key| {
        it.execute(sql, params![key, Timestamp::now().as_millisecond()])
    })
    .await?;
    Ok(go_to(&format!("{}/staff", round.url())))
}

fn student(visit: &Visit) -> Result<&Arc<Person>, Refusal> {
    Some(named(visit)?)
        .filter(|it| !it.is_staff)
        .ok_or_else(|| Refusal::invalid("staff get no grades"))
}
