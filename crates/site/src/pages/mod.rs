//! The pages. Users' text reaches one only through a template, which escapes it.

mod clock;
mod frame;
pub mod links;
pub mod login;
pub mod messages;
pub mod problem;
pub mod rounds;
pub mod scoreboard;
pub mod staff;
pub mod submissions;

use askama::Template;
use axum::body::Bytes;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect, Response};
use judge_model::Verdict;
use judge_report::html::parts::meaning;
use judge_server::Refusal;

pub use self::frame::Page;
use crate::records::Outcome;
use crate::visit::Visit;

/// A verdict, or what stands in its place.
#[derive(Template)]
#[template(
    source = r#"<span class="verdict {{ class }}">{{ code }}</span> <span class="words">{{ words }}</span>"#,
    ext = "html"
)]
pub struct Status {
    class: &'static str,
    code: &'static str,
    words: &'static str,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct Refused<'a> {
    cause: &'a str,
}

pub fn sentence(clause: &str) -> String {
    let (first, rest) = clause.split_at_checked(1).unwrap_or(("", clause));
    format!("{}{rest}.", first.to_uppercase())
}

impl Status {
    pub fn of(outcome: Option<&Outcome>, is_for_staff: bool) -> Self {
        match outcome.map(|it| it.verdict) {
            None => Self { class: "plain", code: "…", words: "Being judged" },
            Some(Verdict::Je) if !is_for_staff => {
                Self { class: "doubtful", code: "?", words: "Pending" }
            }
            Some(verdict) => verdict.into(),
        }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        Self { class: verdict.code(), code: verdict.code(), words: meaning(verdict) }
    }
}

pub fn render(template: &impl Template) -> String {
    template.render().expect("nothing in these templates can fail")
}

pub fn go_to(url: &str) -> Response {
    Redirect::to(url).into_response()
}

/// A browser saves it, and never shows it as a page of the site.
pub fn download(name: &str, contents: Bytes) -> Response {
    let name = links::encoded(name.rsplit('/').next().unwrap_or(name));
    let saved = format!("attachment; filename*=UTF-8''{name}");
    ([(CONTENT_TYPE, "application/octet-stream"), (CONTENT_DISPOSITION, &saved)], contents)
        .into_response()
}

pub fn refusal(visit: &Visit, Refusal { status, error }: Refusal) -> Response {
    let page =
        Page::answer(status.canonical_reason().unwrap_or("Refused"), &Refused { cause: &error });
    (status, page.send(visit)).into_response()
}
