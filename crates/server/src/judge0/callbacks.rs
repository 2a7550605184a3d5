//! Tells of finished submissions. What is due is in the store, so a restart loses none, and may repeat one.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{Request, StatusCode, Uri};
use futures_util::future::join_all;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::callback_url;
use super::fields::{Entry, Fields};
use super::outcome::API;
use crate::CallbackHost;
use crate::jobs::Jobs;
use crate::refusal::to_json;
use crate::store::{StoreError, Survives, jobs as table};
use crate::token::Token;

pub const TRIES: usize = 3;
pub const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(500);
const AT_ONCE: u32 = 64;

/// For ever.
pub async fn call_back(jobs: Arc<Jobs>) {
    loop {
        let due = jobs.store.read(|it| table::callbacks_due(it, AT_ONCE)).await;
        let calls = due.iter().flatten().map(|(token, url)| call(&jobs, token, url));
        let made = join_all(calls).await;
        if due.is_err() || made.iter().any(Result::is_err) {
            sleep(PATIENCE).await;
        } else if made.is_empty() {
            jobs.callback_is_due.notified().await;
        }
    }
}

async fn call(jobs: &Jobs, token: &Token, url: &str) -> Result<(), StoreError> {
    let entry = jobs.find(&API, token.clone(), false).await?.and_then(|it| Entry::new(it).ok());
    let body = entry.and_then(|it| Fields::of_callback().write(&it, "").ok());
    // The operator may have taken the host off the list since.
    let status = match callback_url::parse(url, &jobs.grader.rules).ok().zip(body) {
        Some(((host, url), body)) => deliver(host, &url, to_json(&body).into()).await,
        None => None,
    };
    let outcome = if status.is_some_and(|it| it.is_success()) { "delivered" } else { "failed" };
    jobs.metrics.called_back(outcome);
    tracing::info!(
        job = token.label(),
        outcome,
        status = status.map(|it| it.as_u16()),
        "called back"
    );
    let token = token.clone();
    jobs.store.write(Survives::Kill, move |it| table::end_callback(it, &token)).await
}

/// Any answer ends it, so no redirect is followed.
async fn deliver(host: &CallbackHost, url: &Uri, body: Bytes) -> Option<StatusCode> {
    for _ in 0..TRIES {
        match timeout(PATIENCE, put(host, url, body.clone())).await {
            Ok(Ok(status)) => return Some(status),
            _ => sleep(PAUSE).await,
        }
    }
    None
}

async fn put(
    host: &CallbackHost,
    url: &Uri,
    body: Bytes,
) -> Result<StatusCode, Box<dyn Error + Send + Sync>> {
    let query = url.query().map(|it| format!("?{it}")).unwrap_or_default();
    let request = Request::put(format!("{}{query}", url.path()))
        .header(HOST, url.authority().map_or("", |it| it.as_str()))
        .header(CONTENT_TYPE, "application/json")
        .body(Body::from(body))?;
    let stream = TcpStream::connect((host.name.as_str(), host.port)).await?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    let driven = async {
        let _ = connection.await;
        std::future::pending().await
    };
    tokio::select! {
        answer = sender.send_request(request) => Ok(answer?.status()),
        never = driven => never,
    }
}
