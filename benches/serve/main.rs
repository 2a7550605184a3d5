//! `cargo bench --bench serve`: what a job costs over HTTP, and a contest and a long run in which the server is killed.
//! Needs a C compiler and Python.
//!
//! A word after `--` chooses `cost`, `contest` or `endurance`. Exits with 1 if a target is missed.

#[path = "../../tests/serving/client.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod client;
mod contest;
mod endurance;
mod server;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use client::Connection;
use serde_json::json;
use server::{Served, cpu_of};
use support::{SUM_IN_C, bare_spawns, build_c, write_sum_tests};

const JOBS: usize = 4000;
const ROUNDS: usize = 5;
const MOST_SPAWNS: f64 = 2.5;

/// Each job has an input of its own, so that no stored result saves a run.
static NUMBER: AtomicUsize = AtomicUsize::new(0);

/// Has one job judged, and insists on its result.
type Ask = fn(&mut Connection, usize);

fn own(connection: &mut Connection, number: usize) {
    let test = json!({ "input": format!("{number} 1\n"), "output": (number + 1).to_string() });
    let job = json!({ "id": number, "language": "c", "source": SUM_IN_C, "tests": [test] });
    let done = connection.ask("POST /api/v1/jobs?wait=true", job.to_string()).unwrap().json(200);
    let result = &done["result"];
    assert!(
        result["id"] == number
            && result["verdict"] == "AC"
            && result["tests"][0]["cached"] == false,
        "{done}"
    );
}

fn judge0(connection: &mut Connection, number: usize) {
    let submission =
        json!({ "language_id": 50, "source_code": SUM_IN_C, "stdin": format!("{number} 1\n") });
    let done =
        connection.ask("POST /submissions?wait=true", submission.to_string()).unwrap().json(201);
    assert!(done["status"]["id"] == 3 && done["stdout"] == format!("{}\n", number + 1), "{done}");
}

/// How long each job took.
fn load(server: &Served, connections: usize, ask: Ask) -> Vec<Duration> {
    let last = NUMBER.load(Ordering::Relaxed) + JOBS;
    let work = || {
        let mut connection = server::connect(&server.address).unwrap();
        let numbers = std::iter::repeat_with(|| NUMBER.fetch_add(1, Ordering::Relaxed));
        let timed = |number| {
            let began = Instant::now();
            ask(&mut connection, number);
            began.elapsed()
        };
        numbers.take_while(|number| *number < last).map(timed).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..connections).map(|_| scope.spawn(work)));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

/// What `work` adds to `meter`.
fn measured(meter: impl Fn() -> Duration, work: impl FnOnce()) -> Duration {
    let before = meter();
    work();
    meter() - before
}

fn cost(folder: &std::path::Path) -> bool {
    let (program, inputs) =
        (build_c(folder, "sum", SUM_IN_C), write_sum_tests(&folder.join("tests"), JOBS));
    let server = Served::start(folder, "4GiB");
    let rows: [(&str, usize, Ask); 3] =
        [("/api/v1/jobs", 16, own), ("/submissions", 16, judge0), ("/api/v1/jobs", 256, own)];
    load(&server, 16, own);
    let met = rows.map(|(route, connections, ask)| {
        let (mut rounds, mut times, mut elapsed) = (Vec::new(), Vec::new(), Duration::ZERO);
        for _ in 0..ROUNDS {
            let floor = measured(|| cpu_of(std::process::id()), || bare_spawns(&program, &inputs, 2));
            let began = Instant::now();
            let used = measured(|| server.cpu(), || times.extend(load(&server, connections, ask)));
            elapsed += began.elapsed();
            rounds.push((used.div_duration_f64(floor), used, floor));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        times.sort();
        let (ratio, used, floor) = rounds[ROUNDS / 2];
        let all = [used / JOBS as u32, floor / JOBS as u32, times[times.len() / 2], times[times.len() * 99 / 100]];
        let [used, floor, median, slow] = all.map(|time| time.as_secs_f64() * 1000.0);
        let (rate, is_met) = (times.len() as f64 / elapsed.as_secs_f64(), ratio <= MOST_SPAWNS);
        println!(
            "{route}, {connections} connections: {used:.2} ms of CPU, floor {floor:.2} ms, ratio {ratio:.2}, target {MOST_SPAWNS}{}; \
             {rate:.0} jobs a second, median {median:.1} ms, 99th percentile {slow:.1} ms, all {} right",
            verdict(is_met),
            times.len()
        );
        is_met
    });
    met == [true; 3]
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "" } else { "  MISSED" }
}

fn main() -> ExitCode {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let mut is_met = true;
    for (name, measure) in
        [("cost", cost as fn(&_) -> bool), ("contest", contest::run), ("endurance", endurance::run)]
    {
        if name.contains(&word) {
            is_met &= measure(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().path());
        }
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
