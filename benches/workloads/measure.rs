//! Runs commands, and finds what they cost.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub peak_mib: f64,
    pub rounds: usize,
}

impl Cost {
    /// The median time and the highest peak.
    pub fn of_all(costs: &[Self]) -> Self {
        let peak_mib = costs.iter().map(|cost| cost.peak_mib).fold(0.0, f64::max);
        let time = median(costs.iter().map(|cost| cost.time).collect());
        Self { time, peak_mib, rounds: costs.len() }
    }
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

/// `words` are split at spaces. Cargo's library path would slow down every program's start.
pub fn command(folder: &Path, program: impl AsRef<Path>, words: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(words.split_whitespace()).current_dir(folder).stdin(Stdio::null());
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// With a cache of its own in `folder`.
pub fn judge(folder: &Path, words: &str) -> Command {
    let mut command = command(folder, env!("CARGO_BIN_EXE_judge"), words);
    command.env("JUDGE_CACHE_DIR", folder.join(".cache")).env_remove("JUDGE_CACHE_SIZE");
    command.env("JUDGE_SETTINGS", "off");
    command
}

#[track_caller]
pub fn run(mut command: Command, code: i32) {
    expect(&command.output().unwrap(), code);
}

#[track_caller]
pub fn expect(output: &Output, code: i32) {
    assert!(output.status.code() == Some(code), "{}\n{}", output.status, last_words(output));
}

pub fn last_words(output: &Output) -> String {
    let end = |bytes: &[u8]| bytes[bytes.len().saturating_sub(600)..].to_vec();
    String::from_utf8_lossy(&[end(&output.stdout), end(&output.stderr)].concat()).into()
}

/// Runs it under GNU time, since the standard library does not report a child's memory. That adds
/// a spawn, which counts against the command.
pub fn cost(command: &Command) -> (Cost, Output) {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o"]).arg(report.path());
    timed.arg(command.get_program()).args(command.get_args());
    timed.current_dir(command.get_current_dir().unwrap()).stdin(Stdio::null());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => timed.env(name, value),
            None => timed.env_remove(name),
        };
    }
    let began = Instant::now();
    let output = timed.output().expect("GNU time is installed");
    let time = began.elapsed();
    let report = std::fs::read_to_string(report.path()).unwrap();
    let peak_mib = report.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0;
    (Cost { time, peak_mib, rounds: 1 }, output)
}

/// A short command and its floor, taking turns. Memory comes from a run that is not timed.
pub fn against(
    rounds: usize,
    ours: impl Fn() -> Command,
    code: i32,
    floor: impl Fn(),
) -> (Cost, Duration) {
    let [time, floor] =
        crate::support::interleaved_medians(rounds, [&|| run(ours(), code), &floor]);
    (Cost { time, rounds, ..cost(&ours()).0 }, floor)
}
