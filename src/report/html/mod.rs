//! Results as web pages.

use crate::model::results::Report;

pub fn page(_report: &Report) -> String {
    String::new()
}

/// Each contestant's name and page.
pub fn feedback(report: &Report) -> impl Iterator<Item = (String, String)> {
    report.contestants.iter().map(|contestant| (contestant.name.clone(), String::new()))
}
