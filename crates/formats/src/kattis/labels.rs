//! What the names of folders and DOMjudge's comments say about a submission.

use std::ops::RangeInclusive;

use judge_model::Verdict::{self, *};

pub const ACCEPTED: &str = "accepted";
pub const PARTIAL: &str = "partially_accepted";

/// The format has no MLE or OLE. The first is a crash there; judges differ on the second.
pub fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match word.to_ascii_uppercase().replace('-', "_").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => &[Ac],
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" => &[Wa, Ole],
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => &[Tle],
        "RTE" | "RUN_TIME_ERROR" | "RUN_ERROR" => &[Re, Mle, Ole],
        "PARTIAL" => &[Pc],
        "OUTPUT_LIMIT" => &[Ole],
        "COMPILER_ERROR" => &[Ce],
        _ => return None,
    })
}

/// `None` if some word is not a verdict.
pub fn all_verdicts<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Vec<Verdict>> {
    let mut all = words.into_iter().map(verdicts).collect::<Option<Vec<_>>>()?.concat();
    all.sort();
    all.dedup();
    Some(all)
}

/// The overall verdicts that a legacy folder stands for.
pub fn of_legacy_folder(name: &str) -> Option<&'static [Verdict]> {
    match name {
        PARTIAL => Some(&[Ac]),
        ACCEPTED | "wrong_answer" | "time_limit_exceeded" | "run_time_error" => verdicts(name),
        _ => None,
    }
}

/// The folders of 2025-09: what is permitted on every test, and what is required on one.
pub const CURRENT_FOLDERS: [(&str, &[&str], &[&str]); 6] = [
    (ACCEPTED, &["AC"], &[]),
    ("rejected", &[], &["RTE", "TLE", "WA"]),
    ("wrong_answer", &["AC", "WA"], &["WA"]),
    ("time_limit_exceeded", &["AC", "TLE"], &["TLE"]),
    ("run_time_error", &["AC", "RTE"], &["RTE"]),
    ("brute_force", &["AC", "RTE", "TLE"], &["RTE", "TLE"]),
];

#[derive(Debug, Default, PartialEq)]
pub struct Tags {
    pub verdicts: Option<Vec<Verdict>>,
    pub score: Option<RangeInclusive<f64>>,
}

impl Tags {
    /// Takes the first of each that makes sense, since comments also speak of the tags.
    pub fn read(&mut self, source: &str) {
        for line in source.lines().filter(|line| line.contains('@')).map(str::to_ascii_uppercase) {
            let after =
                |tag| Some(line.split_once(tag)?.1.trim().trim_end_matches("*/").trim_end());
            let score = after("@EXPECTED_SCORE@:");
            if let Some(score) = score.and_then(|score| score.parse::<f64>().ok()) {
                // It is written with two decimals.
                self.score.get_or_insert(score - 0.005..=score + 0.005);
            } else if let Some(words) = after("@EXPECTED_RESULTS@:").or(score)
                && self.verdicts.is_none()
            {
                self.verdicts = all_verdicts(words.split(',').map(str::trim));
            }
        }
    }
}
