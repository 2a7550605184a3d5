//! Tells an open page that it is out of date. It says nothing more, so all that anyone learns is from a page.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use tokio::time::{sleep, timeout};

use crate::routes::Answer;
use crate::visit::Visit;

/// Proxies drop a stream that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// Staff's pages change with every submission.
const BETWEEN_EVENTS: Duration = Duration::from_millis(400);

pub async fn stream(visit: Arc<Visit>) -> Answer {
    let (person, site) = (visit.person()?.clone(), &visit.site);
    let held = site.limits.streams.take(&person.key)?;
    let seen: u64 = visit.query.get("after").parse().unwrap_or(0);
    let start = (site.views.subscribe(), person, seen, false, held);
    let events =
        stream::unfold(start, |(mut views, person, seen, has_just_told, held)| async move {
            if has_just_told {
                sleep(BETWEEN_EVENTS).await;
            }
            let changed = async {
                Some(
                    views
                        .wait_for(|it| it.last_change_for(&person) > seen)
                        .await
                        .ok()?
                        .last_change_for(&person),
                )
            };
            let (text, now) = match timeout(HEARTBEAT, changed).await {
                Ok(number) => ("data: changed\n\n", number?),
                Err(_) => (":\n\n", seen),
            };
            Some((text, (views, person, now, now > seen, held)))
        });
    let mut stopping = site.grader.stopping.clone();
    let stopped = async move { _ = stopping.wait_for(|it| *it).await };
    let body = stream::iter([":\n\n"]).chain(events).take_until(stopped).map(Ok::<_, Infallible>);
    // The second tells nginx not to hold events back.
    Ok((
        [("content-type", "text/event-stream"), ("x-accel-buffering", "no")],
        Body::from_stream(body),
    )
        .into_response())
}
