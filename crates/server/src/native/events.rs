//! A job's tests as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::watch;
use tokio::time::timeout;

use super::job::{API, status};
use crate::app::{App, no_such_job};
use crate::jobs::Progress;
use crate::refusal::{Refusal, to_json};
use crate::token::Token;

/// Proxies drop a stream that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(15);

struct Stream {
    app: Arc<App>,
    token: Token,
    progress: Option<watch::Receiver<Progress>>,
    tests_sent: usize,
    has_ended: bool,
}

pub async fn stream(State(app): State<Arc<App>>, token: Token) -> Result<Response, Refusal> {
    app.jobs.find(&API, token.clone(), false).await?.ok_or_else(no_such_job)?;
    let stream =
        Stream { progress: app.jobs.progress(&token), app, token, tests_sent: 0, has_ended: false };
    let parts = futures_util::stream::unfold(stream, async |mut stream| {
        Some((Ok::<_, Infallible>(stream.next().await?), stream))
    });
    // The second tells nginx not to hold events back.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(parts)).into_response())
}

impl Stream {
    async fn next(&mut self) -> Option<Vec<u8>> {
        while let Some(progress) = &mut self.progress {
            let test = progress.borrow_and_update().tests.get(self.tests_sent).cloned();
            if let Some(test) = test {
                self.tests_sent += 1;
                return Some(event("test", &to_json(&test)));
            }
            match timeout(HEARTBEAT, progress.changed()).await {
                Ok(Ok(())) => {}
                Ok(Err(_)) => self.progress = None,
                Err(_) => return Some(b":\n\n".into()),
            }
        }
        if std::mem::replace(&mut self.has_ended, true) { None } else { self.rest().await }
    }

    /// `None` if the server stops before the job ends.
    async fn rest(&self) -> Option<Vec<u8>> {
        #[derive(Deserialize)]
        struct Tests<'a> {
            #[serde(borrow)]
            tests: Vec<&'a RawValue>,
        }
        self.app.jobs.ended(&self.token).await;
        let record = self.app.jobs.find(&API, self.token.clone(), false).await.ok()??.record;
        record.finished_at?;
        let result =
            record.result.as_deref().and_then(|it| serde_json::from_slice::<Tests>(it).ok());
        let tests = result.into_iter().flat_map(|it| it.tests).skip(self.tests_sent);
        let events = tests.map(|test| event("test", test.get().as_bytes()));
        Some(events.chain([event("end", &status(&record, true))]).flatten().collect())
    }
}

/// An `id` may have been written over several lines. JSON has no line break that is more than a blank.
fn event(name: &str, json: &[u8]) -> Vec<u8> {
    let line = json.iter().map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte });
    format!("event: {name}\ndata: ").bytes().chain(line).chain(*b"\n\n").collect()
}
