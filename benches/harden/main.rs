//! `cargo bench --bench harden [-- PROBLEM... OPTION...]`: how many faulty solutions the tests of `judge harden --save` reject.
//!
//! Each problem has its samples, a reference and a validator, and no generator. Its `hidden.c` is one right solution
//! and several faulty ones, which are written to the disk only afterwards. Options such as `--runs=500` go to `judge harden`
//! in place of its time. `--check` only shows that each fault passes the samples and fails a valid input.
//! Exits with 1 if the target is missed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::Value;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/harden");
/// The rest of the minute is for building the jury's programs and saving.
const SEARCH_TIME: &str = "--search-time=52s";
const MOST_SECONDS: f64 = 60.0;

#[derive(Default)]
struct Totals {
    faults: usize,
    rejected: usize,
    right_rejected: usize,
    longest: f64,
}

fn main() -> ExitCode {
    let words = std::env::args().skip(1).filter(|word| word != "--bench");
    let (mut options, only): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with('-'));
    let is_timed = options.is_empty();
    options.extend(is_timed.then(|| SEARCH_TIME.to_owned()));
    let entries = fs::read_dir(Path::new(SOURCES).join("problems")).unwrap();
    let mut problems: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    problems.retain(|path| only.is_empty() || only.iter().any(|name| path.ends_with(name)));
    problems.sort();
    if options == ["--check"] {
        problems.iter().for_each(|sources| Problem::new(sources).check());
        return ExitCode::SUCCESS;
    }

    println!(
        "{:12} {:>7} {:>7} {:>5} {:>5} {:>8} {:>8} {:>8}",
        "", "inputs", "changes", "gaps", "tests", "time", "CPU", "rejected"
    );
    let mut totals = Totals::default();
    problems.iter().for_each(|sources| Problem::new(sources).measure(&options, &mut totals));
    let Totals { faults, rejected, right_rejected, longest } = totals;
    println!(
        "{rejected} of {faults} faulty solutions and {right_rejected} right ones were rejected, in at most {longest:.0} s a problem; \
         the target is 80% and none, within {MOST_SECONDS} s"
    );
    let is_met =
        rejected * 5 >= faults * 4 && right_rejected == 0 && (!is_timed || longest <= MOST_SECONDS);
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Problem {
    name: String,
    /// It holds `problem/`, and beside that the hidden solutions.
    folder: tempfile::TempDir,
    hidden: String,
}

impl Problem {
    fn new(sources: &Path) -> Self {
        let (folder, shared) = (tempfile::tempdir().unwrap(), Path::new(SOURCES));
        let problem = folder.path().join("problem");
        fs::create_dir(&problem).unwrap();
        let own = fs::read_dir(sources).unwrap().map(|entry| entry.unwrap().path());
        for file in own.chain([shared.join("reading.h")]).filter(|it| !it.ends_with("hidden.c")) {
            fs::copy(&file, problem.join(file.file_name().unwrap())).unwrap();
        }
        let hidden = [shared.join("hidden.h"), sources.join("hidden.c")]
            .map(|it| fs::read_to_string(it).unwrap());
        Self {
            name: sources.file_name().unwrap().to_string_lossy().into(),
            folder,
            hidden: hidden.concat(),
        }
    }

    /// What each is, from the comments. The first is number 1.
    fn faults(&self) -> Vec<&str> {
        self.hidden
            .lines()
            .filter_map(|line| Some(line.strip_prefix("// ")?.split_once(": ")?.1))
            .collect()
    }

    fn write(&self, role: &str, fault: usize) -> String {
        let (name, source) = (
            format!("{role}-{fault}.c"),
            format!("#define ROLE {role}\n#define FAULT {fault}\n{}", self.hidden),
        );
        fs::write(self.folder.path().join(&name), source).unwrap();
        name
    }

    fn judge(&self, arguments: &[&str]) -> Value {
        let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
        judge.env("JUDGE_SETTINGS", "off");
        judge.args(arguments).arg("--json").current_dir(self.folder.path());
        // Its own, so that no earlier run has built the mutants.
        let output =
            judge.env("JUDGE_CACHE_DIR", self.folder.path().join(".cache")).output().unwrap();
        assert!(
            output.status.code() < Some(2),
            "{}: {}",
            self.name,
            String::from_utf8_lossy(&output.stdout)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn accepts(&self, fault: usize) -> bool {
        let document =
            self.judge(&["test", &self.write("solve", fault), "-p", "./problem", "--fail-fast"]);
        assert_ne!(document["results"][0]["verdict"], "CE", "{}: {document}", self.name);
        document["results"][0]["verdict"] == "AC"
    }

    fn check(&self) {
        for fault in 1..=self.faults().len() {
            let generator = self.write("witness", fault) + " {seed}";
            let fails = |solution| {
                let solution = self.write("solve", solution);
                let bounds = ["--runs=1", "--shrink-time=1ms"];
                self.judge(
                    &[
                        &["stress", &solution, "-p", "./problem", "--generator", &generator],
                        &bounds[..],
                    ]
                    .concat(),
                )["found"]
                    == true
            };
            let name = &self.name;
            assert!(self.accepts(fault), "fault {fault} of {name} fails a sample");
            assert!(fails(fault) && !fails(0), "the witness does not show fault {fault} of {name}");
        }
        println!("{}: {} faults are real, and pass the samples", self.name, self.faults().len());
    }

    fn measure(&self, options: &[String], totals: &mut Totals) {
        let arguments =
            ["harden", "./problem", "--save"].into_iter().chain(options.iter().map(String::as_str));
        let (started, cpu_before) = (Instant::now(), cpu_of_children());
        let document = self.judge(&Vec::from_iter(arguments));
        let (seconds, cpu) = (started.elapsed().as_secs_f64(), cpu_of_children() - cpu_before);
        let faults = self.faults();
        let missed = Vec::from_iter((1..).zip(&faults).filter(|(fault, _)| self.accepts(*fault)));
        let [inputs, changes] =
            ["inputs", "changes"].map(|field| document["searches"][0][field].as_u64().unwrap());
        let [gaps, tests] =
            ["gaps", "tests"].map(|field| document[field].as_array().unwrap().len());
        let (name, all, rejected) = (&self.name, faults.len(), faults.len() - missed.len());
        println!(
            "{name:12} {inputs:7} {changes:7} {gaps:5} {tests:5} {seconds:6.1} s {cpu:6.1} s {rejected:3} of {all}"
        );
        missed.iter().for_each(|(_, what)| println!("    missed one that {what}"));
        if !self.accepts(0) {
            println!("    REJECTED the right solution");
            totals.right_rejected += 1;
        }
        (totals.faults, totals.rejected) = (totals.faults + all, totals.rejected + rejected);
        totals.longest = totals.longest.max(seconds);
    }
}

/// In seconds. On a busy machine it says more than the elapsed time.
fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit(')').next().unwrap().split_whitespace();
    let ticks: f64 = fields.skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum();
    ticks / rustix::param::clock_ticks_per_second() as f64
}
