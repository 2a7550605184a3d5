//! Tells of finished submissions. What is due is in the store, so a restart loses none, and may repeat one.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::{Request, StatusCode};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::fields::{Entry, Fields};
use super::outcome::API;
use crate::callback_url::{self, Destination};
use crate::jobs::Jobs;
use crate::refusal::to_json;
use crate::store::{Survives, jobs as table};
use crate::token::Token;

pub const TRIES: usize = 3;
pub const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(500);
const AT_ONCE: u32 = 64;

type Failure = Box<dyn Error + Send + Sync>;

struct Caller {
    jobs: Arc<Jobs>,
    #[cfg(feature = "https")]
    tls: super::tls::Tls,
}

/// For ever.
pub async fn call_back(jobs: Arc<Jobs>) {
    let caller = Caller {
        jobs: jobs.clone(),
        #[cfg(feature = "https")]
        tls: Default::default(),
    };
    let (mut calls, mut called) = (FuturesUnordered::new(), HashSet::new());
    loop {
        let due = jobs.store.read(|it| table::callbacks_due(it, AT_ONCE)).await;
        for (token, url) in due.into_iter().flatten() {
            if called.len() < AT_ONCE as usize && called.insert(token.clone()) {
                calls.push(caller.call(token, url));
            }
        }
        tokio::select! {
            Some(token) = calls.next() => drop(called.remove(&token)),
            () = jobs.callback_is_due.notified() => {}
            // In case the store could not be read.
            () = sleep(PATIENCE) => {}
        }
    }
}

impl Caller {
    /// Returns once the store knows that it is no longer due.
    async fn call(&self, token: Token, url: String) -> Token {
        let jobs = &self.jobs;
        let found = jobs.persist(|| jobs.find(&API, token.clone(), false)).await;
        let Some(found) = found else { return std::future::pending().await };
        let entry = found.and_then(|it| Entry::new(it).ok());
        let body = entry.and_then(|it| Fields::of_callback().write(&it, "").ok());
        // The operator may have taken the host off the list since.
        let status = match callback_url::parse(&url, &jobs.grader.rules.callback_hosts) {
            Ok(to) if body.is_some() => self.deliver(&to, to_json(&body).into()).await,
            Ok(_) => Err("the submission is gone".into()),
            Err(error) => Err(error.into()),
        };
        let is_taken = status.as_ref().is_ok_and(StatusCode::is_success);
        let outcome = if is_taken { "delivered" } else { "failed" };
        let answer = status.map_or_else(|error| error.to_string(), |it| it.to_string());
        jobs.metrics.called_back(outcome);
        tracing::info!(job = token.label(), outcome, answer, "called back");
        let end = || {
            let token = token.clone();
            jobs.store.write(Survives::Kill, move |it| table::end_callback(it, &token))
        };
        // A server that is stopping leaves it to the next.
        match jobs.persist(end).await {
            Some(()) => token,
            None => std::future::pending().await,
        }
    }

    /// Any answer ends it, so no redirect is followed.
    async fn deliver(&self, to: &Destination, body: Bytes) -> Result<StatusCode, Failure> {
        let attempt = || timeout(PATIENCE, self.put(to, body.clone()));
        for _ in 1..TRIES {
            if let Ok(Ok(status)) = attempt().await {
                return Ok(status);
            }
            sleep(PAUSE).await;
        }
        attempt().await?
    }

    async fn put(&self, to: &Destination, body: Bytes) -> Result<StatusCode, Failure> {
        let Destination { host, port, url } = to;
        let query = url.query().map(|it| format!("?{it}")).unwrap_or_default();
        let request = Request::put(format!("{}{query}", url.path()))
            .header(HOST, url.authority().map_or("", |it| it.as_str()))
            .header(CONTENT_TYPE, "application/json")
            .body(Body::from(body))?;
        let stream = TcpStream::connect((host.as_str(), *port)).await?;
        #[cfg(feature = "https")]
        if url.scheme_str() == Some("https") {
            return exchange(Box::new(self.tls.connect(host, stream).await?), request).await;
        }
        exchange(Box::new(stream), request).await
    }
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<Any: AsyncRead + AsyncWrite + Send + Unpin> Stream for Any {}

async fn exchange(stream: Box<dyn Stream>, request: Request<Body>) -> Result<StatusCode, Failure> {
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
