//! Every route of the site, with who may use it.

use std::sync::Arc;

use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use judge_server::{Handler, Refusal};

use crate::pages::staff::{decisions, overview, people, rejudging};
use crate::pages::{self, links, login, messages, problem, rounds, scoreboard, submissions};
use crate::site::Site;
use crate::visit::{Visit, forbidden};
use crate::{api, assets, events, export};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub type Answer = Result<Response, Refusal>;
type Handle = fn(Arc<Visit>) -> BoxFuture<'static, Answer>;

#[derive(Clone, Copy)]
enum Who {
    Anyone,
    LoggedIn,
    Staff,
}

macro_rules! table {
    ($($method:ident $path:literal $who:ident $handle:path;)*) => {
        [$((Method::$method, $path, Who::$who, (|visit| Box::pin($handle(visit))) as Handle)),*]
    };
}

pub fn all(site: &Arc<Site>) -> Vec<(Method, &'static str, Handler)> {
    let table = table! {
        GET  "/assets/site.css"                                 Anyone   assets::style;
        GET  "/assets/site.js"                                  Anyone   assets::script;
        GET  "/"                                                Anyone   rounds::all;
        GET  "/login"                                           Anyone   login::page;
        POST "/login"                                           Anyone   login::log_in;
        POST "/logout"                                          Anyone   login::log_out;
        GET  "/rounds/{round}/projector"                        Anyone   scoreboard::for_projector;
        GET  "/rounds/{round}/scoreboard"                       Anyone   scoreboard::page;
        GET  "/api/v1/rounds/{round}/scoreboard"                Anyone   api::scoreboard;

        POST "/api/v1/submissions"                              LoggedIn api::hand_in;
        GET  "/api/v1/submissions/{id}"                         LoggedIn api::submission;
        GET  "/events"                                          LoggedIn events::stream;
        GET  "/rounds/{round}"                                  LoggedIn rounds::one;
        GET  "/rounds/{round}/problems/{problem}"               LoggedIn problem::page;
        GET  "/rounds/{round}/problems/{problem}/files/{name}"  LoggedIn problem::file;
        POST "/rounds/{round}/problems/{problem}/submit"        LoggedIn problem::hand_in;
        POST "/rounds/{round}/problems/{problem}/run"           LoggedIn problem::run;
        GET  "/rounds/{round}/submissions"                      LoggedIn submissions::list;
        GET  "/rounds/{round}/submissions/{id}"                 LoggedIn submissions::one;
        GET  "/rounds/{round}/submissions/{id}/files/{name}"    LoggedIn submissions::file;
        GET  "/rounds/{round}/messages"                         LoggedIn messages::page;
        POST "/rounds/{round}/questions"                        LoggedIn messages::ask;

        POST "/rounds/{round}/answers"                          Staff    messages::answer;
        POST "/rounds/{round}/announcements"                    Staff    messages::announce;
        GET  "/rounds/{round}/staff"                            Staff    overview::page;
        GET  "/rounds/{round}/acts"                             Staff    overview::acts;
        POST "/rounds/{round}/retry"                            Staff    overview::retry;
        POST "/rounds/{round}/freeze"                           Staff    decisions::freeze;
        POST "/rounds/{round}/thaw"                             Staff    decisions::thaw;
        GET  "/rounds/{round}/people"                           Staff    people::list;
        GET  "/rounds/{round}/people/{person}"                  Staff    people::one;
        POST "/rounds/{round}/people/{person}/password"         Staff    people::reset_password;
        POST "/rounds/{round}/people/{person}/score"            Staff    decisions::set_score;
        POST "/rounds/{round}/people/{person}/extension"        Staff    decisions::extend;
        GET  "/rounds/{round}/rejudging"                        Staff    rejudging::page;
        POST "/rounds/{round}/rejudging"                        Staff    rejudging::start;
        POST "/rounds/{round}/rejudging/apply"                  Staff    rejudging::apply;
        POST "/rounds/{round}/rejudging/discard"                Staff    rejudging::discard;
        GET  "/rounds/{round}/export/{name}"                    Staff    export::download;
        POST "/rounds/{round}/sheet"                            Staff    export::fill_sheet;
    };
    let route = |(method, path, who, handle)| {
        let site = site.clone();
        let handler: Handler = Arc::new(move |request| {
            let site = site.clone();
            Box::pin(async move { answer(Visit::new(site, request).await, who, handle).await })
        });
        (method, path, handler)
    };
    table.into_iter().map(route).collect()
}

async fn answer(mut visit: Visit, who: Who, handle: Handle) -> Response {
    let admitted = visit.identify().await.and_then(|()| match who {
        Who::Anyone => Ok(()),
        Who::Staff if !visit.person()?.is_staff => Err(forbidden("this is for staff")),
        Who::LoggedIn | Who::Staff => visit.person().map(drop),
    });
    let visit = Arc::new(visit);
    let answered = async { admitted.map(|()| handle(visit.clone()))?.await };
    let mut response = answered.await.unwrap_or_else(|refusal| refuse(&visit, refusal));
    response.headers_mut().extend([
        (CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        // With none at all, a form's Origin would be null.
        (REFERRER_POLICY, HeaderValue::from_static("same-origin")),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            HeaderValue::from_static("same-origin"),
        ),
    ]);
    response
}

fn refuse(visit: &Visit, refusal: Refusal) -> Response {
    let (status, uri) = (refusal.status, &visit.head.uri);
    let is_unknown = status == StatusCode::UNAUTHORIZED;
    let is_browsing = visit.head.method == Method::GET && visit.header("authorization").is_empty();
    let mut response = match uri.path().starts_with("/api/") {
        true => refusal.into_response(),
        false if is_unknown && is_browsing => return pages::go_to(&links::login(&uri.to_string())),
        false => pages::refusal(visit, refusal),
    };
    let headers = response.headers_mut();
    if is_unknown && uri.path().starts_with("/api/") {
        headers.insert(
            WWW_AUTHENTICATE,
            HeaderValue::from_static("Basic realm=\"judge\", charset=\"UTF-8\""),
        );
    } else if status == StatusCode::TOO_MANY_REQUESTS {
        headers.insert(RETRY_AFTER, HeaderValue::from_static("60"));
    }
    response
}
