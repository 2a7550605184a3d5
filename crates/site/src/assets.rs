//! The style sheet and the script.

use std::sync::{Arc, LazyLock};

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use judge_files::Key;
use judge_report::html::parts::STYLES;

use crate::routes::Answer;
use crate::visit::Visit;

/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("../assets/dom.js"),
    include_str!("../assets/news.js"),
    include_str!("../assets/live.js"),
    include_str!("../assets/forms.js"),
    include_str!("../assets/editor.js"),
    include_str!("../assets/main.js"),
];

pub static STYLE: LazyLock<String> =
    LazyLock::new(|| STYLES.concat() + include_str!("../assets/site.css"));
// Joined, the modules share one scope.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    MODULES
        .iter()
        .flat_map(|it| it.split_inclusive('\n'))
        .filter(|line| !line.starts_with("import "))
        .collect()
});
/// In their URLs, so that they can be cached for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    Key::new("assets").with(&*STYLE).with(&*SCRIPT).finish().to_string()[..12].into()
});

pub async fn style(_: Arc<Visit>) -> Answer {
    lasting("text/css; charset=utf-8", &STYLE)
}

pub async fn script(_: Arc<Visit>) -> Answer {
    lasting("text/javascript; charset=utf-8", &SCRIPT)
}

fn lasting(kind: &'static str, text: &'static str) -> Answer {
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=31536000, immutable")], text)
        .into_response())
}
