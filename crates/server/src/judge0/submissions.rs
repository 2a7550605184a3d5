//! The routes under `/submissions`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::fields::{Entry, Fields, NotUtf8};
use super::languages;
use super::outcome::{API, PROCESSING};
use super::request::{Errors, Submission, members, no_such_language};
use crate::Rules;
use crate::app::{App, no_such_job, parameter};
use crate::jobs::{Found, Order, Sender};
use crate::refusal::{Refusal, json, to_json};
use crate::store::{Survives, jobs as table};
use crate::token::Token;

pub const BATCH: usize = 20;
const LONGEST_PAGE: i64 = 100;

type Answer = Result<Response, Refusal>;

pub async fn create(State(app): State<Arc<App>>, sender: Sender, request: Request) -> Answer {
    let (is_encoded, uri) = (is_on(request.uri(), "base64_encoded"), request.uri().clone());
    let fields = is_on(&uri, "wait").then(|| fields(&uri)).transpose()?;
    let parsed = app
        .read(request, move |rules, body| Ok(parse(document(&body)?, is_encoded, rules)))
        .await?;
    let order = match if_installed(&app, parsed).await {
        Ok(order) => order,
        Err(errors) => return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, &errors)),
    };
    let Some(fields) = fields else {
        let token = app.jobs.accept(&API, sender, vec![order]).await?.remove(0);
        return Ok(json(StatusCode::CREATED, &json!({ "token": token })));
    };
    let mut record = app.jobs.run_and_store(&API, sender, order).await?;
    record.request.take_if(|_| !fields.need_request());
    let token = record.token.clone();
    Ok(match write(&app, &fields, &Entry::new(Found { record, has_started: true })?).await {
        Ok(written) => json(StatusCode::CREATED, &written),
        Err(NotUtf8) => json(
            StatusCode::CREATED,
            &json!({ "token": token, "error": not_utf8("this submission").error }),
        ),
    })
}

pub async fn create_batch(State(app): State<Arc<App>>, sender: Sender, request: Request) -> Answer {
    let is_encoded = is_on(request.uri(), "base64_encoded");
    let parse_all = move |rules: &Rules, body: axum::body::Bytes| {
        let listed = members(document(&body)?).remove("submissions");
        let listed: Vec<&RawValue> =
            listed.and_then(|it| serde_json::from_str(it.get()).ok()).unwrap_or_default();
        check_batch(listed.len())?;
        Ok(Vec::from_iter(listed.into_iter().map(|it| parse(it, is_encoded, rules))))
    };
    let (mut orders, mut refusals) = (Vec::new(), Vec::new());
    for parsed in app.read(request, parse_all).await? {
        refusals.push(if_installed(&app, parsed).await.map(|order| orders.push(order)).err());
    }
    let status =
        if orders.is_empty() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::CREATED };
    let mut tokens = app.jobs.accept(&API, sender, orders).await?.into_iter();
    let answer = |refusal: Option<Errors>| {
        refusal.map_or_else(|| json!({ "token": tokens.next() }), |it| json!(it))
    };
    Ok(json(status, &Vec::from_iter(refusals.into_iter().map(answer))))
}

pub async fn show(State(app): State<Arc<App>>, token: Token, uri: Uri) -> Answer {
    let fields = fields(&uri)?;
    let entry = find(&app, token, &fields).await?.ok_or_else(no_such_job)?;
    Ok(json(
        StatusCode::OK,
        &write(&app, &fields, &entry).await.map_err(|_| not_utf8("this submission"))?,
    ))
}

pub async fn show_batch(State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap) -> Answer {
    let in_header = headers.get("tokens").and_then(|it| it.to_str().ok()).map(str::to_owned);
    let listed = in_header.or_else(|| parameter(&uri, "tokens")).unwrap_or_default();
    let tokens = Vec::from_iter(
        listed.split(',').map(str::trim).filter(|it| !it.is_empty()).map(|it| Token(it.into())),
    );
    check_batch(tokens.len())?;
    Ok(json(StatusCode::OK, &json!({ "submissions": write_all(&app, tokens, &uri).await? })))
}

pub async fn list(State(app): State<Arc<App>>, uri: Uri) -> Answer {
    require_operator(&app)?;
    let number = |name: &str, usual: i64, most: i64| {
        let Some(text) = parameter(&uri, name) else { return Ok(usual) };
        let number = text.parse().ok().filter(|it| (1..=most).contains(it));
        number.ok_or_else(|| Refusal::malformed(format!("invalid {name}: {text}")))
    };
    let (page, size) = (number("page", 1, i32::MAX.into())?, number("per_page", 20, LONGEST_PAGE)?);
    let (tokens, count) =
        app.jobs.store.read(move |it| table::page(it, API.name, (page - 1) * size, size)).await?;
    let pages = ((count + size - 1) / size).max(1);
    let meta = json!({
        "current_page": page,
        "next_page": (page < pages).then_some(page + 1),
        "prev_page": (page > 1).then_some(page - 1),
        "total_pages": pages,
        "total_count": count,
    });
    let submissions = Vec::from_iter(write_all(&app, tokens, &uri).await?.into_iter().flatten());
    Ok(json(StatusCode::OK, &json!({ "submissions": submissions, "meta": meta })))
}

pub async fn delete(State(app): State<Arc<App>>, token: Token, uri: Uri) -> Answer {
    require_operator(&app)?;
    let mut fields = fields(&uri)?;
    fields.is_encoded = true;
    let entry = find(&app, token.clone(), &fields).await?.ok_or_else(no_such_job)?;
    if let (id @ ..=PROCESSING, words) = entry.status() {
        return Err(Refusal::malformed(format!(
            "submission cannot be deleted because its status is {id} ({words})"
        )));
    }
    app.jobs.store.write(Survives::PowerCut, move |it| table::delete(it, &token)).await?;
    Ok(json(StatusCode::OK, &write(&app, &fields, &entry).await.map_err(|_| Refusal::own_fault())?))
}

/// What Judge0 calls authorization. Without a token, a client reaches only the submissions that it knows of.
pub fn require_operator(app: &App) -> Result<(), Refusal> {
    let refusal = || Refusal::new(StatusCode::FORBIDDEN, "this needs a server with a token");
    app.access.has_token().then_some(()).ok_or_else(refusal)
}

/// Not a `Value`, which can be ninety times the size of its text.
fn document(body: &[u8]) -> Result<&RawValue, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::malformed(format!("the body is not JSON: {error}")))
}

/// With the id of its language.
fn parse(sent: &RawValue, is_encoded: bool, rules: &Rules) -> Result<(i64, Order), Errors> {
    let submission = Submission::parse(sent, is_encoded, rules)?;
    Ok((
        submission.language_id,
        Order { request: to_json(&submission).into(), callback: submission.callback_url },
    ))
}

async fn if_installed(
    app: &Arc<App>,
    parsed: Result<(i64, Order), Errors>,
) -> Result<Order, Errors> {
    let (id, order) = parsed?;
    match languages::with_id(id) {
        Some(language) if app.installed(language.name).await.is_some() => Ok(order),
        _ => Err([("language_id", vec![no_such_language(id)])].into()),
    }
}

fn check_batch(count: usize) -> Result<(), Refusal> {
    match count {
        0 => Err(Refusal::malformed("there should be at least one submission in a batch")),
        1..=BATCH => Ok(()),
        _ => Err(Refusal::malformed(format!(
            "number of submissions in a batch should be less than or equal to {BATCH}"
        ))),
    }
}

fn is_on(uri: &Uri, flag: &str) -> bool {
    parameter(uri, flag).is_some_and(|it| it == "true")
}

fn fields(uri: &Uri) -> Result<Fields, Refusal> {
    Fields::parse(&parameter(uri, "fields").unwrap_or_default(), is_on(uri, "base64_encoded"))
}

async fn find(app: &App, token: Token, fields: &Fields) -> Result<Option<Entry>, Refusal> {
    app.jobs.find(&API, token, fields.need_request()).await?.map(Entry::new).transpose()
}

async fn write(
    app: &Arc<App>,
    fields: &Fields,
    entry: &Entry,
) -> Result<Map<String, Value>, NotUtf8> {
    let language = match languages::with_id(entry.request.language_id) {
        Some(language) => language.shown(app.installed(language.name).await.as_ref()),
        None => String::new(),
    };
    fields.write(entry, &language)
}

async fn write_all(
    app: &Arc<App>,
    tokens: Vec<Token>,
    uri: &Uri,
) -> Result<Vec<Option<Map<String, Value>>>, Refusal> {
    let (fields, mut all) = (fields(uri)?, Vec::new());
    for token in tokens {
        all.push(match find(app, token, &fields).await? {
            Some(entry) => Some(
                write(app, &fields, &entry)
                    .await
                    .map_err(|_| not_utf8("one or more submissions"))?,
            ),
            None => None,
        });
    }
    Ok(all)
}

fn not_utf8(which: &str) -> Refusal {
    Refusal::malformed(format!(
        "some attributes for {which} cannot be converted to UTF-8, use base64_encoded=true query parameter"
    ))
}
