//! What `judge intake` found.

use std::collections::HashSet;

use judge_model::{NotGraded, counted, natural_order};
use serde::Serialize;

use crate::terminal::layout::line;
use crate::terminal::style::{BAD, BOLD, DIM, WARNING, paint};
use crate::terminal::{Detail, Renderer, escape};

#[derive(Serialize)]
pub struct Listing {
    pub submissions: Vec<Listed>,
    pub ignored: Vec<NotGraded>,
    /// For each of `ignored`.
    #[serde(skip)]
    pub is_clutter: Vec<bool>,
    pub unclear: Vec<NotGraded>,
    pub contestants: Vec<String>,
}

#[derive(Serialize)]
pub struct Listed {
    pub contestant: String,
    pub id: Option<String>,
    pub problem: String,
    pub files: Vec<String>,
    pub entry: Option<String>,
}

pub fn render(renderer: &Renderer, detail: Detail, listing: &Listing) -> String {
    let mut text = String::new();
    let by_contestant = listing.submissions.chunk_by(|a, b| a.contestant == b.contestant);
    for own in by_contestant.filter(|_| detail != Detail::Quiet) {
        text += &line(&paint(BOLD, escape(&own[0].contestant)));
        for Listed { problem, files, entry, .. } in own {
            let first = entry.as_ref().unwrap_or(&files[0]);
            let others = Vec::from_iter(
                files.iter().filter(|it| *it != first).filter_map(|it| it.rsplit('/').next()),
            );
            let with = if others.is_empty() {
                String::new()
            } else {
                paint(DIM, format!(" with {}", escape(&others.join(", "))))
            };
            text += &line(&format!("  {}  {}{with}", escape(problem), escape(first)));
        }
    }
    let submitting: HashSet<_> = listing.submissions.iter().map(|it| &it.contestant).collect();
    let mut without =
        Vec::from_iter(listing.contestants.iter().filter(|it| !submitting.contains(it)));
    without.sort_by(|a, b| natural_order(a, b));
    let is_listed = |(_, is_clutter): &(_, &bool)| {
        detail == Detail::Verbose || (detail == Detail::Normal && !**is_clutter)
    };
    let ignored = listing.ignored.iter().zip(&listing.is_clutter).filter(is_listed);
    for (heading, lines) in [
        (
            paint(WARNING, "No submission"),
            String::from_iter(without.iter().map(|it| line(&format!("  {}", escape(it))))),
        ),
        (paint(WARNING, "Ignored"), ignored.map(|(it, _)| renderer.set_aside(it)).collect()),
        (paint(BAD, "Unclear"), listing.unclear.iter().map(|it| renderer.set_aside(it)).collect()),
    ] {
        text.extend((!lines.is_empty()).then(|| format!("\n{heading}\n{lines}")));
    }
    let (submissions, contestants) = (
        counted(listing.submissions.len(), "submission"),
        counted(listing.contestants.len(), "contestant"),
    );
    let hidden = if detail != Detail::Verbose && listing.is_clutter.contains(&true) {
        " (-v lists all)"
    } else {
        ""
    };
    let summary = format!(
        "\n{submissions}, {contestants}, {} ignored{hidden}, {} unclear",
        listing.ignored.len(),
        listing.unclear.len()
    );
    line((text + &summary).trim_start())
}
