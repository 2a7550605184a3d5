//! 200,000 mixed jobs. The server is killed 20 times in the first half, and one process serves the second.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::client::{Connection, Reply};
use crate::server::{self, Served};
use crate::support::write_sum_tests;
use crate::verdict;

const JOBS: usize = 200_000;
const KILLS: usize = 20;
const CLIENTS: usize = 8;
/// A client hands in this many before it asks for their results.
const GROUP: usize = 20;
/// The cache is trimmed many times in each, so a stretch is judged by its highest sample.
const STRETCH: usize = 20_000;
const MOST_GROWTH: f64 = 1.2;

/// It adds, unless the first number tells it to fail.
const IN_C: &str = r#"
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2 || a == -1) abort();
    for (volatile int spins = a == -2; spins;) {}
    printf("%d\n", a + b);
}"#;

/// A request, and what its result must have at a JSON pointer.
struct Job {
    route: &'static str,
    body: Value,
    expected: (&'static str, Value),
}

fn job(number: usize) -> Job {
    let (input, sum) = (format!("{number} 1\n"), format!("{}\n", number + 1));
    let own = |route, body, verdict: &str| Job {
        route,
        body,
        expected: ("/result/verdict", verdict.into()),
    };
    let on = |language: &str, source: &str, input: &str, output: &str| json!({ "language": language, "source": source, "tests": [{ "input": input, "output": output }] });
    let (later, now) = ("/api/v1/jobs", "/api/v1/jobs?wait=true");
    let judge0 = |route| Job {
        route,
        body: json!({ "language_id": 50, "source_code": IN_C, "stdin": input }),
        expected: ("/stdout", sum.as_str().into()),
    };
    match number % 100 {
        _ if number.is_multiple_of(2000) => {
            let body = json!({ "language": "c", "source": IN_C, "time_limit": "50ms", "tests": [{ "input": format!("-2 {number}") }] });
            own(later, body, "TLE")
        }
        0 => Job {
            route: "/run_code",
            body: json!({ "language": "python", "code": "print(sum(map(int, input().split())))", "stdin": input }),
            expected: ("/run_result/stdout", sum.into()),
        },
        1 => own(later, on("python", &format!("print({number})"), "", &number.to_string()), "AC"),
        2 => own(later, on("c", "int main(", &input, &sum), "CE"),
        rest => match rest % 10 {
            0 => own(later, on("executable", &format!("#!/bin/sh\necho {sum}"), "", &sum), "AC"),
            1 => own(later, on("c", IN_C, &input, "0"), "WA"),
            2 => own(later, on("c", IN_C, &format!("-1 {number}"), "0"), "RE"),
            3 => own(later, json!({ "language": "c", "source": IN_C, "problem": "sum" }), "AC"),
            4 => own(now, on("c", IN_C, &input, &sum), "AC"),
            5 => judge0("/submissions?wait=true"),
            6 | 7 => judge0("/submissions"),
            _ => Job {
                expected: ("/result/tests/0/stdout", sum.into()),
                ..own(
                    later,
                    json!({ "language": "c", "source": IN_C, "tests": [{ "input": input }] }),
                    "",
                )
            },
        },
    }
}

struct Client<'a> {
    address: &'a Mutex<String>,
    connection: Option<Connection>,
}

impl Client<'_> {
    /// Again and again, until a server answers.
    fn ask(&mut self, route: &str, body: &str) -> Reply {
        let began = Instant::now();
        loop {
            if let Some(Ok(reply)) = self.connection.as_mut().map(|it| it.ask(route, body)) {
                assert!(reply.status < 300, "{route}: {reply:?}");
                return reply;
            }
            assert!(began.elapsed() < Duration::from_secs(200), "{route} gets no answer");
            std::thread::sleep(Duration::from_millis(5));
            self.connection = server::connect(&self.address.lock()).ok();
        }
    }

    /// Gives the route of each that has a token, and the hash of its result.
    fn grade(&mut self, numbers: std::ops::Range<usize>) -> Vec<(String, u64)> {
        let send =
            |job: Job| (self.ask(&format!("POST {}", job.route), &job.body.to_string()), job);
        let sent = Vec::from_iter(numbers.map(job).map(send));
        let mut results = Vec::new();
        for (mut reply, Job { route, expected: (pointer, expected), .. }) in sent {
            let token = reply.json(reply.status)["token"].take();
            let path = route.trim_end_matches("?wait=true");
            let again = token.as_str().map(|token| format!("GET {path}/{token}?wait=true"));
            if let Some(again) = again.as_ref().filter(|_| path == route) {
                reply = self.ask(again, "");
                while matches!(reply.json(200)["status"]["id"].as_u64(), Some(1 | 2)) {
                    std::thread::sleep(Duration::from_millis(10));
                    reply = self.ask(again, "");
                }
            }
            assert_eq!(reply.json(reply.status).pointer(pointer), Some(&expected), "{reply:?}");
            results.extend(again.map(|again| (again, hash(&reply))));
        }
        results
    }
}

/// It covers the measurements, which would differ in a second run.
fn hash(reply: &Reply) -> u64 {
    let mut hasher = DefaultHasher::new();
    reply.body.hash(&mut hasher);
    hasher.finish()
}

fn mib_below(folder: &Path) -> f64 {
    let files = WalkDir::new(folder).into_iter().flatten();
    let bytes: u64 =
        files.filter_map(|file| Some(file.path().metadata().ok()?.blocks() * 512)).sum();
    bytes as f64 / f64::from(1 << 20)
}

pub fn run(folder: &Path) -> bool {
    std::fs::write(folder.join("judge.toml"), "").unwrap();
    write_sum_tests(&folder.join("problems/sum/tests"), 3);
    let start = || Served::start(folder, "32MiB");
    let mut server = start();
    let (address, next) = (&Mutex::new(server.address.clone()), &AtomicUsize::new(0));
    let mut samples = Vec::new();
    let results: Vec<_> = std::thread::scope(|scope| {
        let work = move || {
            let mut client = Client { address, connection: None };
            let firsts = std::iter::repeat_with(|| next.fetch_add(GROUP, Ordering::Relaxed));
            firsts
                .take_while(|first| *first < JOBS)
                .flat_map(|first| client.grade(first..first + GROUP))
                .collect::<Vec<_>>()
        };
        let clients = Vec::from_iter((0..CLIENTS).map(|_| scope.spawn(work)));
        let mut kills = 0;
        while !clients.iter().any(|it| it.is_finished()) {
            std::thread::sleep(Duration::from_millis(500));
            let number = next.load(Ordering::Relaxed);
            if kills < KILLS && number >= (kills + 1) * JOBS / 2 / KILLS {
                server.kill();
                (server, kills) = (start(), kills + 1);
                address.lock().clone_from(&server.address);
            } else if kills == KILLS {
                let memory = server.gauge("process_resident_memory_bytes") / f64::from(1 << 20);
                let (files, processes) =
                    (server.gauge("process_open_fds"), server.processes().len() as f64);
                samples
                    .push((number, [memory, files, processes, mib_below(&folder.join("cache"))]));
            }
        }
        next.store(JOBS, Ordering::Relaxed);
        clients.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });

    let mut client = Client { address, connection: None };
    results
        .iter()
        .for_each(|(route, first)| assert_eq!(hash(&client.ask(route, "")), *first, "{route}"));
    let log = std::fs::read_to_string(folder.join("log")).unwrap();
    let resumed =
        log.split("resumed=").skip(1).filter_map(|it| it.lines().next()?.parse::<usize>().ok());
    println!(
        "{JOBS} jobs were right, and the {} with a token still have their first result; {} outlived one of {KILLS} kills; the store has {:.0} MiB",
        results.len(),
        resumed.sum::<usize>(),
        mib_below(&folder.join("data"))
    );
    let ends = [JOBS / 2 + 2 * STRETCH, JOBS];
    let met = ["memory, MiB", "open files", "processes", "cache, MiB"].into_iter().enumerate().map(|(index, name)| {
        let [early, late] = ends.map(|end| {
            let stretch = samples.iter().filter(|(number, _)| (end - STRETCH..end).contains(number));
            stretch.map(|(_, sample)| sample[index]).fold(0.0, f64::max)
        });
        let (ratio, is_met) = (late / early, late / early <= MOST_GROWTH);
        println!("{name}: {early:.1} by job {} and {late:.1} by job {JOBS}: ratio {ratio:.2}, target {MOST_GROWTH}{}", ends[0], verdict(is_met));
        is_met
    });
    met.filter(|is_met| !is_met).count() == 0
}
