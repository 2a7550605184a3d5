//! Questions, their answers, and announcements.

use std::sync::Arc;

use askama::Template;
use jiff::Timestamp;
use judge_server::{Refusal, Survives};
use rusqlite::params;

use super::staff::act;
use super::{Page, go_to};
use crate::form::Form;
use crate::limits::{QUESTIONS_IN_ROUND, TEXT};
use crate::records::{Message, Update, tables};
use crate::routes::Answer;
use crate::setup::Person;
use crate::standings::RoundView;
use crate::view::Audience;
use crate::visit::{Visit, forbidden, no_such_problem};

const INSERT: &str = "INSERT INTO messages (round, problem, person, question, answer, is_for_all, written_at) VALUES (?, ?, ?, ?, ?, ?, ?)";

#[derive(Template)]
#[template(path = "messages.html")]
struct Body<'a> {
    round: &'a RoundView,
    person: &'a Person,
    /// Empty until the round opens.
    problems: &'a [String],
    messages: Vec<&'a Message>,
    most: usize,
    /// What the form sends.
    kind: &'static str,
}

impl Message {
    /// One about a problem waits for its round to open.
    pub fn is_shown_to(&self, person: &Person, sees_problems: bool) -> bool {
        let is_for_them =
            person.is_staff || self.is_for_all || self.person.as_ref() == Some(&person.key);
        is_for_them && (sees_problems || self.problem.is_none())
    }
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let (round, person) = (visit.round()?, visit.person()?);
    let sees_problems = visit.sees_problems(round);
    let mut messages = Vec::from_iter(
        round.records.messages.iter().filter(|it| it.is_shown_to(person, sees_problems)),
    );
    messages.sort_by_key(|it| it.answer.is_some());
    let problems = if sees_problems { &round.rules().problems[..] } else { &[] };
    let kind = if person.is_staff { "announcement" } else { "question" };
    Ok(Page::new(
        "Messages",
        "/messages",
        &Body { round, person, problems, messages, most: TEXT, kind },
    )
    .send(&visit))
}

pub async fn ask(visit: Arc<Visit>) -> Answer {
    let (round, id) = (visit.round()?, visit.person()?.key.clone());
    visit.site.limits.questions.take(&id)?;
    if round.records.messages.iter().filter(|it| it.person.as_ref() == Some(&id)).count()
        >= QUESTIONS_IN_ROUND
    {
        return Err(forbidden(format!("the limit is {QUESTIONS_IN_ROUND} questions in a round")));
    }
    let form = visit.form().await?;
    let (question, problem) = (form.text("question")?, subject(&visit, &form)?);
    let audience = Audience::Person(id.clone());
    let asked = visit.site.views.change(
        Survives::PowerCut,
        &round.setup.key,
        audience,
        move |connection, key| {
            connection.execute(
                INSERT,
                params![key, problem, id, question, None::<String>, false, now()],
            )?;
            Ok(((), Update::Messages(tables::messages(connection, key)?)))
        },
    );
    asked.await?;
    back(round)
}

pub async fn answer(visit: Arc<Visit>) -> Answer {
    let (round, form) = (visit.round()?, visit.form().await?);
    let asked = round.records.messages.iter().find(|it| form.get("id").parse() == Ok(it.id));
    let Some(Message { id, person: Some(asker), is_for_all: was_for_all, .. }) = asked else {
        return Err(Refusal::not_found("there is no such question"));
    };
    let (id, answer, is_for_all) = (*id, form.text("answer")?, form.get("to") == "all");
    let audience = if is_for_all || *was_for_all {
        Audience::Everyone
    } else {
        Audience::Person(asker.clone())
    };
    let (name, to) =
        (round.setup.people.name_of(asker), if is_for_all { "for all" } else { "to them alone" });
    let what = format!("answered a question of {name}, {to}: {answer}");
    act(&visit, audience, what, move |connection, _| {
        let sql = "UPDATE messages SET answer = ?, is_for_all = ?, written_at = ? WHERE id = ?";
        connection.execute(sql, params![answer, is_for_all, now(), id])
    })
    .await?;
    back(round)
}

pub async fn announce(visit: Arc<Visit>) -> Answer {
    let form = visit.form().await?;
    let (text, problem) = (form.text("announcement")?, subject(&visit, &form)?);
    act(&visit, Audience::Everyone, format!("announced: {text}"), move |connection, key| {
        connection.execute(
            INSERT,
            params![key, problem, None::<String>, None::<String>, text, true, now()],
        )
    })
    .await?;
    back(visit.round()?)
}

fn subject(visit: &Visit, form: &Form) -> Result<Option<String>, Refusal> {
    match form.get("problem") {
        "" => Ok(None),
        id => Ok(Some(
            visit.open_round()?.setup.problem(id).ok_or_else(no_such_problem)?.0.id.clone(),
        )),
    }
}

fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

fn back(round: &RoundView) -> Answer {
    Ok(go_to(&format!("{}/messages", round.url())))
}
