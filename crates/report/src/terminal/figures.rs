//! Scores, measurements and counts as they are shown.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_model::{ByteSize, TestResult, Verdict, show_time};

use super::layout::right;
use super::style::{self, DIM, PLAIN, paint};

/// At most two decimals. A score short of the maximum never rounds up to it, nor one with no bound down to 0.
pub fn points(score: f64, max: Option<f64>) -> String {
    if max.is_none() && !(0.005..1e12).contains(&score.abs()) {
        return crate::compared::raw_score(score);
    }
    let mut hundredths = (score * 100.0).round();
    if let Some(max) = max.filter(|max| score < *max) {
        hundredths = hundredths.min((max * 100.0).round() - 1.0).max(0.0);
    }
    // An empty sum is -0.0; adding zero drops the sign.
    (hundredths / 100.0 + 0.0).to_string()
}

/// `30/100`, or nothing where there is no score.
pub fn score(score: Option<f64>, max: Option<f64>) -> String {
    let out_of = max.map(|max| paint(DIM, format!("/{}", points(max, None)))).unwrap_or_default();
    score.map(|score| points(score, max) + &out_of).unwrap_or_default()
}

pub fn milliseconds(ms: f64) -> Option<String> {
    Duration::try_from_secs_f64(ms / 1000.0).ok().map(show_time)
}

/// What a run that was killed had used is less than it needs.
pub fn over(was_cut_off: bool, figure: String) -> String {
    if was_cut_off && !figure.is_empty() { format!("over {figure}") } else { figure }
}

/// `3 AC, 1 WA`.
pub fn tally(verdicts: impl IntoIterator<Item = Verdict>) -> String {
    let mut counts = BTreeMap::new();
    for verdict in verdicts {
        *counts.entry(verdict).or_insert(0usize) += 1;
    }
    let counts =
        counts.iter().map(|(verdict, count)| format!("{count} {}", style::verdict(*verdict)));
    counts.collect::<Vec<_>>().join(", ")
}

/// The longest CPU time and the most memory among some tests. Each is empty if nothing ran.
pub struct Peaks {
    pub time: String,
    pub memory: String,
}

impl Peaks {
    /// Enough for a time without `over`.
    pub const TIME_WIDTH: usize = 7;
    /// Of `columns`, without the time.
    pub const MEMORY_WIDTH: usize = 11;

    pub fn of<'a>(tests: impl Iterator<Item = &'a TestResult> + Clone) -> Self {
        let time = tests.clone().filter_map(|test| test.cpu_ms).max_by(f64::total_cmp);
        let memory = tests.clone().filter_map(|test| test.memory_bytes).max();
        let was_cut_off = tests.into_iter().any(|test| test.was_cut_off_by(Verdict::Tle));
        Self {
            time: over(was_cut_off, time.and_then(milliseconds).unwrap_or_default()),
            memory: memory.map(|bytes| ByteSize(bytes).to_string()).unwrap_or_default(),
        }
    }

    /// Both figures, with the one that broke its limit in the verdict's colour.
    pub fn columns(&self, verdict: Verdict, time_width: usize) -> String {
        let style = |culprit| if verdict == culprit { style::of_verdict(verdict) } else { PLAIN };
        let time = right(&paint(style(Verdict::Tle), &self.time), time_width);
        format!("{time}  {}", right(&paint(style(Verdict::Mle), &self.memory), 9))
    }
}
