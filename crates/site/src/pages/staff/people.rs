//! Those who take part.

use std::collections::HashSet;
use std::sync::Arc;

use askama::Template;
use judge_server::{Refusal, Survives};

use crate::accounts::{self, Password, set_password};
use crate::pages::Page;
use crate::pages::rounds::{Listed, total};
use crate::records::{Decision, tables};
use crate::routes::Answer;
use crate::setup::Person;
use crate::site::blocking;
use crate::standings::RoundView;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "staff/people.html")]
struct List<'a> {
    round: &'a RoundView,
    with_accounts: HashSet<String>,
}

#[derive(Template)]
#[template(path = "staff/person.html")]
struct One<'a> {
    round: &'a RoundView,
    person: &'a Person,
    url: String,
    total: String,
    problems: Vec<Listed<'a>>,
    decisions: Vec<&'a Decision>,
}

#[derive(Template)]
#[template(
    source = r#"<p>The new password of <bdi>{{ id }}</bdi> is <code class="password">{{ plain }}</code>. It is not shown again.</p>"#,
    ext = "html"
)]
struct Reset<'a> {
    id: &'a str,
    plain: String,
}

pub fn named(visit: &Visit) -> Result<&Arc<Person>, Refusal> {
    visit
        .view
        .setup
        .people
        .get(visit.parameter("person"))
        .ok_or_else(|| Refusal::not_found("nobody has that id"))
}

pub async fn list(visit: Arc<Visit>) -> Answer {
    let body =
        List { round: visit.round()?, with_accounts: visit.site.store.read(accounts::ids).await? };
    Ok(Page::new("People", "/people", &body).send(&visit))
}

pub async fn one(visit: Arc<Visit>) -> Answer {
    let (round, person) = (visit.round()?, named(&visit)?);
    let row = round.for_staff.row(&person.id);
    let body = One {
        round,
        person,
        url: round.person_url(&person.id),
        total: row.map(|it| total(round, it)).unwrap_or_default(),
        problems: Listed::all(round, row),
        decisions: round.records.decisions.iter().filter(|it| it.person == person.key).collect(),
    };
    Ok(Page::new(&person.name, "/people", &body).send(&visit))
}

/// Also makes the account, if there is none.
pub async fn reset_password(visit: Arc<Visit>) -> Answer {
    let (person, by, site) = (named(&visit)?, visit.person()?.id.clone(), visit.site.clone());
    let Password { plain, hash } = blocking(Password::random).await?;
    let (id, what) = (person.key.clone(), format!("reset the password of {person}"));
    let write = move |connection: &_| {
        set_password(connection, &id, &hash)
            .and_then(|()| tables::record_act(connection, Some(&by), None, &what))
    };
    // In a task, so that the old password stops working even if the browser has hung up.
    let reset = tokio::spawn(async move {
        site.store.write(Survives::PowerCut, write).await.map(|()| site.logins.forget())
    });
    reset.await.map_err(|_| Refusal::own_fault())??;
    Ok(Page::answer("A new password", &Reset { id: &person.id, plain }).send(&visit))
}

impl One<'_> {
    fn extension(&self) -> Option<String> {
        let due = self.decisions.iter().find_map(|it| it.due)?;
        Some(self.round.zone.to_datetime(due).to_string())
    }
}
