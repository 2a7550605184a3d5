//! Logging in and out.

use std::sync::Arc;

use askama::Template;
use axum::http::header::SET_COOKIE;
use axum::response::IntoResponse;

use super::{Page, go_to};
use crate::routes::Answer;
use crate::visit::{COOKIE, Visit};

#[derive(Template)]
#[template(path = "login.html")]
struct Login<'a> {
    then: &'a str,
    has_people: bool,
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let then = on_this_site(visit.query.get("then"));
    if visit.caller.is_some() {
        return Ok(go_to(then));
    }
    Ok(Page::new(
        "Log in",
        "none",
        &Login { then, has_people: !visit.view.setup.people.all.is_empty() },
    )
    .send(&visit))
}

pub async fn log_in(visit: Arc<Visit>) -> Answer {
    let form = visit.form().await?;
    let login = visit.check_password(form.get("id"), form.get("password")).await?;
    let cookie = visit.site.open_session(login).await?;
    Ok(([(SET_COOKIE, set_cookie(&visit, &cookie))], go_to(on_this_site(form.get("then"))))
        .into_response())
}

pub async fn log_out(visit: Arc<Visit>) -> Answer {
    if let Some(cookie) = visit.cookie().filter(|_| visit.caller.is_some()) {
        visit.site.close_session(cookie).await?;
    }
    Ok(([(SET_COOKIE, set_cookie(&visit, "") + "; Max-Age=0")], go_to("/login")).into_response())
}

/// It ends with the browser, which may be a lab's.
fn set_cookie(visit: &Visit, value: &str) -> String {
    let has_tls = visit.header("origin").starts_with("https:")
        || visit.header("x-forwarded-proto") == "https";
    format!(
        "{COOKIE}={value}; Path=/; HttpOnly; SameSite=Lax{}",
        if has_tls { "; Secure" } else { "" }
    )
}

fn on_this_site(url: &str) -> &str {
    if url.starts_with("/rounds/") && url.bytes().all(|it| it.is_ascii_graphic()) {
        url
    } else {
        "/"
    }
}
