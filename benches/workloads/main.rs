//! `cargo bench --bench workloads`: every speed target, against its floor and the peers on `PATH`.
//!
//! After `--`, a word picks the rows whose names start with it, `--rounds=N` sets how often each is
//! measured, and `--small` tries them at a tenth of their size. Needs GNU time, gcc, g++, python3 and a JDK.
//! Exits with 1 if a target is missed.

mod comparing;
mod grading;
mod intake;
mod measure;
mod peers;
mod spawning;
mod starting;
#[path = "../support/mod.rs"]
mod support;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use peers::Peers;
use table::Table;

/// Of the judge, the floors and the peers alike.
const JOBS: usize = 2;

pub struct Bench {
    wanted: Vec<String>,
    rounds: Option<usize>,
    is_small: bool,
    root: PathBuf,
    peers: Peers,
    table: Table,
}

impl Bench {
    fn wants(&self, row: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|start| row.starts_with(start))
    }

    fn rounds(&self, usual: usize) -> usize {
        self.rounds.unwrap_or(usual)
    }

    fn size(&self, full: usize) -> usize {
        if self.is_small { full / 10 } else { full }
    }

    fn folder(&self, name: &str) -> PathBuf {
        let folder = self.root.join(name);
        std::fs::create_dir_all(&folder).unwrap();
        folder
    }
}

fn main() -> ExitCode {
    let rows =
        [&spawning::ROWS[..], &comparing::rows(), &grading::ROWS, &intake::ROWS, &starting::ROWS]
            .concat();
    let (mut wanted, mut rounds, mut is_small) = (Vec::new(), None, false);
    for word in std::env::args().skip(1) {
        let count = word.strip_prefix("--rounds=").and_then(|count| count.parse().ok());
        match word.as_str() {
            "--bench" => {}
            "--small" => is_small = true,
            _ if count.is_some_and(|count| count > 0) => rounds = count,
            start if rows.iter().any(|row| row.starts_with(start)) => wanted.push(word),
            _ => {
                eprintln!("`{word}` is not --rounds=N, --small or a row: {}", rows.join(" "));
                return ExitCode::from(2);
            }
        }
    }
    let began = Instant::now();
    let temporary = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let root = temporary.path().to_owned();
    println!("{JOBS} jobs, with isolation. Times are medians; ratios are to the floor.");
    println!("Peak is the resident memory of the largest process, which may be a compiler.");
    if is_small {
        println!("At a tenth of the size, for which the targets are not meant.");
    }
    let peers = Peers::find(&root.join("peers"));
    let bench = Bench { wanted, rounds, is_small, root, peers, table: Table::begin() };
    spawning::measure(&bench);
    comparing::measure(&bench);
    grading::measure(&bench);
    intake::measure(&bench);
    starting::measure(&bench);
    println!("\nThis took {} s.", began.elapsed().as_secs());
    if bench.table.all_met() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
