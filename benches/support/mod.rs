//! Floors to measure `judge` against, and a way to compare timings that survives a noisy machine.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub const SUM_IN_C: &str = r#"
#include <stdio.h>
int main(void) {
    int a, b;
    return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0;
}"#;

/// Builds a dynamically linked C program called `name` in `folder`.
pub fn build_c(folder: &Path, name: &str, source: &str) -> PathBuf {
    let program = folder.join(name);
    let file = program.with_extension("c");
    fs::write(&file, source).unwrap();
    assert!(
        Command::new("cc").args(["-O2", "-o"]).args([&program, &file]).status().unwrap().success()
    );
    program
}

/// Writes `count` tests for [`SUM_IN_C`] into `folder`, and returns the inputs.
pub fn write_sum_tests(folder: &Path, count: usize) -> Vec<PathBuf> {
    fs::create_dir_all(folder).unwrap();
    let write = |number: usize| {
        let input = folder.join(format!("{number}.in"));
        fs::write(&input, format!("{number} 1\n")).unwrap();
        fs::write(input.with_extension("ans"), format!("{}\n", number + 1)).unwrap();
        input
    };
    (1..=count).map(write).collect()
}

/// `posix_spawn` and wait, once for each input, from `jobs` threads. The output is thrown away.
///
/// `Command` calls `posix_spawn` for a plain spawn like this. The environment is cleared, or Cargo's
/// library path would slow the floor down.
pub fn bare_spawns(program: &Path, inputs: &[PathBuf], jobs: usize) {
    let next = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                let mut command = Command::new(program);
                command.env_clear().stdout(File::create("/dev/null").unwrap());
                while let Some(input) = inputs.get(next.fetch_add(1, Ordering::Relaxed)) {
                    assert!(command.stdin(File::open(input).unwrap()).status().unwrap().success());
                }
            });
        }
    });
}

/// Runs `judge` in `folder`, with a cache inside it, and insists on exit code 0.
pub fn judge(folder: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
    command.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null());
    let ran = command
        .env("JUDGE_SETTINGS", "off")
        .env("JUDGE_CACHE_DIR", folder.join(".cache"))
        .env_remove("LD_LIBRARY_PATH")
        .output()
        .unwrap();
    let text = [ran.stdout, ran.stderr].concat();
    assert!(ran.status.success(), "judge {arguments}:\n{}", String::from_utf8_lossy(&text));
}

/// The median time of each piece of work. They take turns, so that a slow spell falls on all alike.
/// One round before the counted ones warms the caches.
pub fn interleaved_medians<const COUNT: usize>(
    rounds: usize,
    works: [&dyn Fn(); COUNT],
) -> [Duration; COUNT] {
    let mut times = [(); COUNT].map(|()| Vec::new());
    for round in 0..=rounds {
        for (work, times) in works.iter().zip(&mut times) {
            let started = Instant::now();
            work();
            times.extend((round > 0).then(|| started.elapsed()));
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}

/// Prints one line, and returns whether `time` is within `target` times `floor`.
pub fn report(name: &str, time: Duration, floor: Duration, target: f64) -> bool {
    let ratio = time.div_duration_f64(floor);
    let [time, floor] = [time, floor].map(|time| time.as_secs_f64() * 1000.0);
    let missed = if ratio <= target { "" } else { "  MISSED" };
    println!(
        "{name:44} {time:8.1} ms  floor {floor:8.1} ms  ratio {ratio:5.2}  target {target}{missed}"
    );
    ratio <= target
}
