//! Judge's own API, under `/api/v1`.

mod events;
mod job;
mod openapi;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::Method;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use serde_json::Value;

pub use self::job::API;
use self::job::{Accepted, status};
pub use self::openapi::schemas_of;
use crate::app::{App, no_such_job, parameter};
use crate::jobs::{Found, Order, Sender};
use crate::refusal::{Refusal, encoded, json};
use crate::routes::Routes;
use crate::token::Token;

/// `added` goes in the OpenAPI document.
pub fn public_routes(added: Value) -> Routes {
    let added = Arc::new(added);
    let describe = move |State(app): State<Arc<App>>| async move {
        json(StatusCode::OK, &openapi::document(&app, &added))
    };
    Routes::default().on(Method::GET, "/api/v1/openapi.json", describe)
}

pub fn routes() -> Routes {
    Routes::default()
        .on(Method::POST, "/api/v1/jobs", create)
        .on(Method::GET, "/api/v1/jobs/{token}", show)
        .on(Method::DELETE, "/api/v1/jobs/{token}", cancel)
        .on(Method::GET, "/api/v1/jobs/{token}/events", events::stream)
}

async fn create(
    State(app): State<Arc<App>>,
    sender: Sender,
    request: Request,
) -> Result<Response, Refusal> {
    let waits = waits(&request)?;
    let request = app.read(request, |rules, body| (API.read)(rules, &body).map(|_| body)).await?;
    let order = Order { request, callback: None };
    if waits {
        let record = app.jobs.run_and_store(&API, sender, order).await?;
        return Ok(encoded(StatusCode::OK, status(&record, true)));
    }
    let token = app.jobs.accept(&API, sender, vec![order]).await?.remove(0);
    let location = [(LOCATION, format!("/api/v1/jobs/{token}"))];
    Ok((location, json(StatusCode::ACCEPTED, &Accepted { token })).into_response())
}

async fn show(
    State(app): State<Arc<App>>,
    token: Token,
    request: Request,
) -> Result<Response, Refusal> {
    if waits(&request)? {
        find(&app, &token).await?;
        return show_ended(&app, &token).await;
    }
    let Found { record, has_started } = find(&app, &token).await?;
    Ok(encoded(StatusCode::OK, status(&record, has_started)))
}

async fn cancel(State(app): State<Arc<App>>, token: Token) -> Result<Response, Refusal> {
    // Not one of another API's.
    find(&app, &token).await?;
    app.jobs.cancel(&token).await;
    show_ended(&app, &token).await
}

async fn show_ended(app: &App, token: &Token) -> Result<Response, Refusal> {
    app.jobs.ended(token).await;
    let record = find(app, token).await?.record;
    record.finished_at.ok_or_else(Refusal::stopping)?;
    Ok(encoded(StatusCode::OK, status(&record, true)))
}

async fn find(app: &App, token: &Token) -> Result<Found, Refusal> {
    app.jobs.find(&API, token.clone(), false).await?.ok_or_else(no_such_job)
}

fn waits(request: &Request) -> Result<bool, Refusal> {
    let wait = parameter(request.uri(), "wait").map(|it| it.to_lowercase().parse());
    wait.unwrap_or(Ok(false)).map_err(|_| Refusal::malformed("`wait` is `true` or `false`"))
}
