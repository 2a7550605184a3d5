//! The report: one file that holds its data, its style and its script.

use askama::Template;
use judge_model::Report;
use serde::Serialize;

use super::data;
use super::template::{BASE_STYLE, render};

/// Each comes after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("script/dom.js"),
    include_str!("script/figures.js"),
    include_str!("script/results.js"),
    include_str!("script/address.js"),
    include_str!("script/parts.js"),
    include_str!("script/table.js"),
    include_str!("script/plots.js"),
    include_str!("script/scoreboard.js"),
    include_str!("script/lists.js"),
    include_str!("script/problem.js"),
    include_str!("script/submission.js"),
    include_str!("script/audit.js"),
    include_str!("script/scores.js"),
    include_str!("script/main.js"),
];

#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    nonce: String,
    styles: [&'static str; 2],
    results: String,
    passages: String,
    script: String,
}

pub fn page(report: &Report) -> String {
    let (results, passages) = data::collect(report);
    let (results, passages) = (embedded(&results), embedded(&passages));
    // No text in the page can hold a hash of all that text, so this serves as well as a random one.
    let hash =
        blake3::Hasher::new().update(results.as_bytes()).update(passages.as_bytes()).finalize();
    let nonce = hash.to_hex()[..32].to_owned();
    // Joined, the modules share one scope.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script = lines.filter(|line| !line.starts_with("import ")).collect();
    let styles = [BASE_STYLE, include_str!("style/report.css")];
    render(&Page { nonce, styles, results, passages, script })
}

/// JSON without the two sequences that an HTML parser heeds inside a script element.
fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is a string");
    json.replace("</", r"<\/").replace("<!", r"\u003c!")
}
