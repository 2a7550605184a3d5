//! `cargo bench --bench shrink [PROBLEM]`: how near `judge stress` comes to the smallest failing input.
//!
//! An input's size is its number of tokens, where each character of a word or a grid is a token.
//! The times include the search but not compiling. Exits with 1 if the target is missed.

mod faults;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use faults::{FAULTS, FOREIGN, Fault};
use serde_json::Value;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/shrink");
const FIRE_NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/fire-net");
const LEAST_START: usize = 1000;
const MOST_SECONDS: f64 = 10.0;

fn main() -> ExitCode {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |problem: &str| only.as_ref().is_none_or(|only| only == problem);
    println!(
        "{:44} {:>6} {:>6} {:>8} {:>6} {:>7}",
        "", "start", "end", "smallest", "tries", "time"
    );
    let faults = FAULTS.iter().filter(|fault| wanted(fault.problem));
    let met: Vec<bool> = faults.map(measure_fault).collect();
    let fire_net_met = !wanted("fire-net") || measure_fire_net();
    let count = met.iter().filter(|met| **met).count();
    println!(
        "{count} of {} came within twice the smallest in {MOST_SECONDS} s; the target is 5 in 6",
        met.len()
    );
    FOREIGN.iter().filter(|fault| wanted(fault.problem)).for_each(|fault| _ = measure_fault(fault));
    if count * 6 >= met.len() * 5 && fire_net_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn measure_fault(fault: &Fault) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let read = |name: &str| fs::read_to_string(Path::new(SOURCES).join(name)).unwrap();
    let source = read("prelude.h") + &read(&format!("{}.c", fault.problem));
    for (file, role, number) in [
        ("validator.c", "validate", 0),
        ("generator.c", "generate", 0),
        ("reference.c", "solve", 0),
        ("faulty.c", "solve", fault.number),
    ] {
        write(file, &format!("#define ROLE {role}\n#define FAULT {number}\n{source}"));
    }
    write(
        "smallest.c",
        &format!("#include <stdio.h>\nint main(void) {{ fputs({:?}, stdout); }}\n", fault.smallest),
    );
    let with = |generator| {
        [
            "faulty.c",
            "--reference",
            "reference.c",
            "--validator",
            "validator.c",
            "--generator",
            generator,
        ]
    };
    let proof =
        stress(folder.path(), &with("smallest.c {seed}"), &["--runs", "1", "--shrink-time", "1ms"]);
    assert_eq!(proof["found"], true, "the smallest input must be valid and fail: {proof}");
    let name = format!("{}: {}", fault.problem, fault.name);
    measure(&name, folder.path(), &with("generator.c {seed}"), size(fault.smallest))
}

/// A map of size one leaves no choice.
fn measure_fire_net() -> bool {
    let arguments = ["solutions/greedy.rs", "--generator", "generators/random.rs 4 1000 {seed}"];
    measure(
        "fire-net: greedy, among 1,000 maps",
        Path::new(FIRE_NET),
        &arguments,
        size("2\n..\n.X\n0\n"),
    )
}

fn measure(name: &str, folder: &Path, arguments: &[&str], smallest: usize) -> bool {
    stress(folder, arguments, &["--runs", "1", "--shrink-time", "1ms"]);
    let started = Instant::now();
    let document = stress(folder, arguments, &[]);
    let seconds = started.elapsed().as_secs_f64();
    let text = |field: &str| {
        let path = document[field].as_str().unwrap_or_else(|| panic!("{name}: {document}"));
        fs::read_to_string(path).unwrap()
    };
    let (start, end) = (size(&text("original_input")), size(&text("input")));
    assert!(start >= LEAST_START, "{name} starts from only {start} tokens");
    assert!(end >= smallest, "{name} has a smaller input than is claimed:\n{}", text("input"));
    let met = end <= 2 * smallest && seconds <= MOST_SECONDS;
    let (tries, miss) = (document["shrink_runs"].to_string(), if met { "" } else { "  MISSED" });
    println!("{name:44} {start:6} {end:6} {smallest:8} {tries:>6} {seconds:5.1} s{miss}");
    met
}

fn stress(folder: &Path, arguments: &[&str], bounds: &[&str]) -> Value {
    let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
    judge.args(["stress", "--json"]).args(arguments).args(bounds).current_dir(folder);
    judge.env("JUDGE_SETTINGS", "off");
    judge.env("JUDGE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    serde_json::from_slice(&judge.output().unwrap().stdout).unwrap()
}

fn size(input: &str) -> usize {
    let tokens = input.split_ascii_whitespace();
    tokens.map(|token| if token.parse::<i64>().is_ok() { 1 } else { token.len() }).sum()
}
