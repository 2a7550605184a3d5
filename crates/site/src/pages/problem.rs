//! A problem's statement, with the form to run a program and to hand it in.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use jiff::Timestamp;
use judge_engine::{Overrides, Trial};
use judge_model::{ByteSize, Problem, StatedLimits, Verdict};
use judge_report::html::parts::Details;
use judge_server::Refusal;

use super::submissions::Table;
use super::{Page, Status, download, go_to, links};
use crate::form::Form;
use crate::hand_in::{Program, check_size};
use crate::limits::SOURCE;
use crate::routes::Answer;
use crate::setup::Entry;
use crate::site::blocking;
use crate::statement::Kind;
use crate::visit::Visit;

const RECENT: usize = 10;

#[derive(Template)]
#[template(path = "problem.html")]
struct Body<'a> {
    url: String,
    title: &'a str,
    /// `None` if the problem cannot be read.
    article: Option<String>,
    /// Why nothing is taken any more.
    closed: Option<String>,
    takes_outputs: bool,
    has_samples: bool,
    takes_input: bool,
    languages: Vec<&'a str>,
    last_language: &'a str,
    most: ByteSize,
    recent: Table<'a>,
    all_url: Option<String>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct Ran {
    /// `None` where nothing is judged, and all went well.
    status: Option<Status>,
    terms: String,
    details: String,
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let ((round, entry, _), person, site) = (visit.problem()?, visit.person()?, &visit.site);
    let (url, title) = (round.problem_url(&entry.id), &round.setup.title(&entry.id));
    let own = Vec::from_iter(round.records.by(&person.key).filter(|it| it.problem == entry.id));
    let suited = entry
        .problem()
        .map_or_else(|| site.languages().names().collect(), |it| site.languages().suited_to(it));
    let languages =
        Vec::from_iter(suited.into_iter().filter(|it| !visit.is_refresh() && site.can_run(it)));
    let used = own
        .iter()
        .copied()
        .chain(round.records.by(&person.key))
        .filter_map(|it| it.shown_language());
    let last_language = used
        .chain(languages.first().copied().filter(|_| languages.len() == 1))
        .find(|it| languages.contains(it));
    let statement = entry.statement().filter(|_| !visit.is_refresh());
    let body = Body {
        article: statement.map(|it| {
            it.article(title, |file| format!("{url}/files/{}", links::encoded(&file.name)))
        }),
        closed: round.admits(person, &entry.id, visit.now).err().map(|it| it.error),
        takes_outputs: entry.takes_outputs(),
        has_samples: entry.problem().is_some_and(Trial::has_samples),
        takes_input: entry.problem().is_some_and(Trial::takes_input),
        last_language: last_language.unwrap_or_default(),
        most: entry.size_limit(),
        all_url: (own.len() > RECENT).then(|| round.submissions_url(&person.key, &entry.id)),
        recent: Table {
            names_problems: false,
            names_people: false,
            ..Table::of(&visit, round, own.into_iter().take(RECENT))
        },
        url,
        title,
        languages,
    };
    Ok(Page::new(title, "", &body).send(&visit))
}

pub async fn file(visit: Arc<Visit>) -> Answer {
    let statement = visit.problem()?.1.statement();
    let file = statement.as_ref().and_then(|it| it.file(visit.parameter("name")));
    let file = file.ok_or_else(|| Refusal::not_found("the problem has no such file"))?;
    Ok(match file.kind {
        Kind::Pdf => ([(CONTENT_TYPE, "application/pdf")], file.contents.clone()).into_response(),
        Kind::Attachment | Kind::Sample => download(&file.name, file.contents.clone()),
    })
}

pub async fn hand_in(visit: Arc<Visit>) -> Answer {
    let ((round, entry, _), person) = (visit.problem()?, visit.person()?);
    visit.site.limits.submissions.take(&person.key)?;
    let (program, _, received_at) = sent(&visit, entry).await?;
    let id = visit.site.hand_in(round, entry, person, program, received_at).await?;
    Ok(go_to(&round.submission_url(id)))
}

pub async fn run(visit: Arc<Visit>) -> Answer {
    let ((_, entry, summary), person, limits) =
        (visit.problem()?, visit.person()?, &visit.site.limits);
    limits.trials.take(&person.key)?;
    let _running = limits.running_trials.take(&person.key)?;
    let (program, form, _) = sent(&visit, entry).await?;
    let unready = || {
        Refusal::unavailable(
            "the judge cannot run it just now. That is not your fault, and you can still hand in",
        )
    };
    let (problem, mut request) = entry.problem().zip(entry.request.clone()).ok_or_else(unready)?;
    let trial = trial(problem, &form)?;
    let is_judged = matches!(trial, Trial::Samples);
    // Or it would be measured again for each input.
    let cpu: Option<Duration> =
        entry.statement().and_then(|it| it.time_limit).filter(|_| problem.time_rule.is_some());
    request.overrides.push(Overrides {
        trial: Some(trial),
        limits: StatedLimits { cpu, ..Default::default() },
        ..Default::default()
    });
    let result = visit.site.try_out(&person.key, request, program).await?;
    let details = match result.verdict {
        Verdict::Je if person.is_staff => Details::for_staff(&result, summary),
        Verdict::Je => {
            tracing::warn!(
                problem = entry.id,
                "a run was JE; staff are shown the cause if they run one"
            );
            return Err(unready());
        }
        _ => Details::of_trial(&result, summary),
    };
    // The rules of some problems accept a program that fails their samples.
    let verdict = Verdict::overall(
        result
            .tests
            .iter()
            .map(|it| it.verdict)
            .chain(result.tests.is_empty().then_some(result.verdict)),
    );
    let status = (is_judged || verdict != Verdict::Ac).then(|| verdict.into());
    Ok(Page::answer(
        "Your run",
        &Ran { status, terms: details.terms().into(), details: details.html() },
    )
    .send(&visit))
}

fn trial(problem: &Problem, form: &Form) -> Result<Trial, Refusal> {
    let mut input = form.lines("input");
    if form.get("on") != "input" {
        return Trial::has_samples(problem)
            .then_some(Trial::Samples)
            .ok_or_else(|| Refusal::invalid("this problem has no samples"));
    } else if !Trial::takes_input(problem) {
        return Err(Refusal::invalid("this problem takes no input of your own"));
    }
    check_size(input.len(), SOURCE)?;
    if let Some(Err(error)) = problem.task.signature().map(|it| it.arguments(input.as_bytes())) {
        return Err(Refusal::invalid(format!(
            "the input is to have one JSON value a line, one for each argument: {error}"
        )));
    }
    if !input.is_empty() && !input.ends_with('\n') {
        input.push('\n');
    }
    Ok(Trial::Input(input))
}

/// With the time at which its last byte came.
async fn sent(
    visit: &Arc<Visit>,
    entry: &Arc<Entry>,
) -> Result<(Program, Form, Timestamp), Refusal> {
    // Beside the files there may be a text and an input, each with CRLF.
    let most = entry.size_limit();
    let form = visit.form_within(ByteSize(most.0 + 4 * SOURCE.0)).await.map_err(|it| {
        match it.status.as_u16() {
            413 => Refusal::new(it.status, format!("it is over the limit of {most}")),
            _ => it,
        }
    })?;
    let (received_at, site, entry) = (Timestamp::now(), visit.site.clone(), entry.clone());
    let read = move || {
        Ok((
            Program::new(&site, &entry, form.get("language"), &form.lines("source"), &form.files)?,
            form,
            received_at,
        ))
    };
    blocking(read).await?
}
