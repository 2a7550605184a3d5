//! Every route, grouped by who may use it.

use std::sync::Arc;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::handler::Handler;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use judge_engine::JudgeService;
use judge_http::Peer;
use serde_json::json;

use crate::app::{App, parameter};
use crate::refusal::{Refusal, json};
use crate::{Extension, judge0, metrics, native, run_code};

/// The only way to a route, so that the log lists every one.
#[derive(Default)]
pub struct Routes(Router<Arc<App>>);

impl Routes {
    pub fn on<T: 'static>(
        self,
        method: Method,
        path: &str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        tracing::debug!(%method, path, "route");
        let filter = MethodFilter::try_from(method).expect("it is a usual method");
        Self(self.0.route(path, on(filter, handler)))
    }
}

pub fn router(app: &Arc<App>, Extension { routes, openapi }: Extension) -> Router {
    let public = native::public_routes(openapi).on(Method::GET, "/healthz", health);
    let added = routes.into_iter().fold(Routes::default(), |all, (method, path, handler)| {
        all.on(method, path, move |request: Request| handler(request))
    });
    let operator =
        native::routes().on(Method::GET, "/metrics", show_metrics).0.merge(run_code::routes().0);
    Router::new()
        .merge(public.0)
        .merge(added.0)
        .merge(operator.route_layer(from_fn_with_state(app.clone(), guard::<false>)))
        .merge(judge0::routes().0.route_layer(from_fn_with_state(app.clone(), guard::<true>)))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not take that method")
        })
        .fallback(async || {
            Refusal::not_found("there is no such route; /api/v1/openapi.json lists judge's own")
        })
        .layer(from_fn_with_state(app.clone(), observe))
        .with_state(app.clone())
}

/// Judge0's clients may put the token in the query.
async fn guard<const IN_QUERY: bool>(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    let in_query = IN_QUERY.then(|| parameter(request.uri(), "X-Auth-Token")).flatten();
    match app.access.check(&request, in_query.as_deref()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    }
}

/// Only the route's pattern is logged, since a path or a query may hold a token.
async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let from = request.extensions().get::<Peer>().map(|it| tracing::field::display(it.address));
    let method = request.method().clone();
    let mut response = next.run(request).await;
    let (route, status) =
        (matched.as_ref().map_or("none", MatchedPath::as_str), response.status().as_u16());
    app.jobs.metrics.answered(route, status);
    match status {
        400.. => tracing::info!(from, %method, route, status, "refused"),
        _ => tracing::debug!(from, %method, route, status, "answered"),
    }
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

async fn health(State(app): State<Arc<App>>) -> Result<Response, Refusal> {
    match app.jobs.store.is_failing() {
        true => Err(Refusal::unavailable("the store cannot be written")),
        false => Ok(json(StatusCode::OK, &json!({ "status": "ok" }))),
    }
}

async fn show_metrics(State(app): State<Arc<App>>) -> Response {
    let (jobs, (waiting, out)) = (&app.jobs, app.jobs.counts());
    let gauges = [
        ("judge_jobs_queued", "Jobs that wait for their turn.", waiting as u64),
        ("judge_jobs_running", "Jobs that the judge or the workers' queue has.", out as u64),
        ("judge_store_failing", "1 if the last write failed.", jobs.store.is_failing().into()),
    ];
    let slots = jobs
        .grader
        .backend
        .local()
        .map(|it| ("judge_slots", "Programs that may run at once.", it.slots() as u64));
    let text = jobs.metrics.text(gauges.into_iter().chain(slots).chain(metrics::of_process()));
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response()
}
