//! Counts, in Prometheus's text format. No label comes from a request, so their number is bounded.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::time::Duration;

use parking_lot::Mutex;

const BUCKETS: [f64; 12] = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0, 600.0];

#[derive(Default)]
pub struct Metrics(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    jobs: BTreeMap<(&'static str, &'static str), u64>,
    /// The jobs that took at most so long.
    within: [u64; BUCKETS.len()],
    seconds: f64,
    requests: BTreeMap<(String, u16), u64>,
    callbacks: BTreeMap<&'static str, u64>,
}

/// A name, what it means, and its value now.
pub type Gauge = (&'static str, &'static str, u64);

impl Metrics {
    pub fn job_ended(&self, api: &'static str, verdict: &'static str, took: Duration) {
        let (counts, seconds) = (&mut *self.0.lock(), took.as_secs_f64());
        *counts.jobs.entry((api, verdict)).or_default() += 1;
        counts.seconds += seconds;
        for (count, bound) in counts.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(seconds <= bound);
        }
    }

    /// `route` is a pattern of the router's.
    pub fn answered(&self, route: &str, status: u16) {
        *self.0.lock().requests.entry((route.to_owned(), status)).or_default() += 1;
    }

    pub fn called_back(&self, outcome: &'static str) {
        *self.0.lock().callbacks.entry(outcome).or_default() += 1;
    }

    pub fn text(&self, gauges: impl IntoIterator<Item = Gauge>) -> String {
        let (counts, mut text) = (self.0.lock(), String::new());
        let jobs = counts
            .jobs
            .iter()
            .map(|((api, verdict), it)| (format!("{{api=\"{api}\",verdict=\"{verdict}\"}}"), it));
        family(&mut text, "judge_jobs_total", "counter", "Jobs that have ended.", jobs);

        let total = counts.jobs.values().sum::<u64>() as f64;
        let buckets = BUCKETS
            .iter()
            .zip(counts.within)
            .map(|(bound, it)| (format!("_bucket{{le=\"{bound}\"}}"), it as f64));
        let rest = [("_bucket{le=\"+Inf\"}", total), ("_sum", counts.seconds), ("_count", total)];
        let samples = buckets.chain(rest.map(|(suffix, it)| (suffix.to_owned(), it)));
        family(
            &mut text,
            "judge_job_duration_seconds",
            "histogram",
            "From a job's arrival to its end.",
            samples,
        );

        let requests = counts.requests.iter().map(|((route, status), it)| {
            (format!("{{route=\"{route}\",status=\"{status}\"}}"), it)
        });
        family(
            &mut text,
            "judge_http_requests_total",
            "counter",
            "Requests that were answered.",
            requests,
        );
        let callbacks =
            counts.callbacks.iter().map(|(outcome, it)| (format!("{{outcome=\"{outcome}\"}}"), it));
        family(
            &mut text,
            "judge_callbacks_total",
            "counter",
            "Callbacks that were made or given up.",
            callbacks,
        );
        for (name, help, value) in gauges {
            family(&mut text, name, "gauge", help, [(String::new(), value)].into_iter());
        }
        text
    }
}

pub fn of_process() -> impl Iterator<Item = Gauge> {
    let pages =
        || std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    let memory = pages().map(|pages| pages * rustix::param::page_size() as u64);
    let descriptors = std::fs::read_dir("/proc/self/fd").ok().map(|all| all.count() as u64);
    let memory = memory.map(|it| ("process_resident_memory_bytes", "Of the server alone.", it));
    memory.into_iter().chain(descriptors.map(|it| ("process_open_fds", "Open descriptors.", it)))
}

fn family(
    text: &mut String,
    name: &str,
    kind: &str,
    help: &str,
    samples: impl Iterator<Item = (String, impl Display)>,
) {
    let _ = writeln!(text, "# HELP {name} {help}\n# TYPE {name} {kind}");
    for (suffix, value) in samples {
        let _ = writeln!(text, "{name}{suffix} {value}");
    }
}
