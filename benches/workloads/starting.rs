//! Work whose cost is mostly that of starting something: an interpreter, a JVM, or a job.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{Cost, command, cost, expect, judge, median, run};
use crate::support::{SUM_IN_C, bare_spawns, build_c, write_sum_tests};
use crate::table::Row;
use crate::{Bench, JOBS};

pub const ROWS: [&str; 7] =
    ["py-tests", "py-jobs", "py-asserts", "py-calls", "java-new", "java-tests", "c-jobs"];

const PYTHON: &str = "print(sum(map(int, input().split())))\n";
const JAVA: &str = "import java.util.*;
public class Main {
    static final int AUTHOR = 0;
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        System.out.println(input.nextInt() + input.nextInt());
    }
}\n";
const FUNCTION: &str = "from typing import List\n
def close_pair(numbers: List[float], gap: float) -> bool:
    ordered = sorted(numbers)
    return any(b - a < gap for a, b in zip(ordered, ordered[1:]))\n";
const ASSERTS: &str = "def check(candidate):
    assert candidate([1.0, 2.0, 3.9, 4.0], 0.3)
    assert not candidate([1.0, 2.0, 3.9, 4.0], 0.05)
    assert candidate([1.0, 2.0, 2.0], 0.1)
    assert not candidate([], 1.0)
    assert not candidate([1.1, 2.2, 3.1], 0.5)
    assert candidate([1.1, 2.2, 3.1], 1.0)
check(close_pair)\n";
/// With no sandbox and no limits. Its arguments pick its share of the jobs.
const FORKING_HARNESS: &str = "import json, os, sys, typing
for line in open('jobs').readlines()[int(sys.argv[1])::int(sys.argv[2])]:
    job = json.loads(line)
    if os.fork() == 0:
        exec(job['source'] + job['asserts'], {})
        os._exit(0)
    assert os.wait()[1] == 0\n";

/// Both take the number of the round, by which sources differ.
struct Workload<'a> {
    what: &'a str,
    ours: &'a dyn Fn(usize) -> Cost,
    floor: (&'a str, &'a dyn Fn(usize)),
    target: f64,
}

pub fn measure(bench: &Bench) {
    if !ROWS.iter().any(|row| bench.wants(row)) {
        return;
    }
    let folder = &bench.folder("starting");
    let tests = |count| write_sum_tests(&folder.join(format!("p{count}/tests")), count);
    let new = |source: &str, round, number| format!("{source}author = {round}, {number}\n");
    let one_test = json!([{"input": "1 2", "output": "3"}]);
    let python = &interpreter(folder);

    let inputs = tests(bench.size(100));
    fs::write(folder.join("usual.py"), format!("import re, collections, typing\n{PYTHON}"))
        .unwrap();
    let ours = &|_| timed(folder, &format!("test usual.py -p ./p{}", inputs.len())).0;
    let floor = &|_| each(inputs.len(), |at| start(folder, python, "usual.py", &inputs[at]));
    let what = "100 tiny Python tests that import re, collections and typing";
    add(bench, ROWS[0], Workload { what, ours, floor: ("python3 a.py", floor), target: 0.25 });

    let (count, input) = (bench.size(400), &tests(1)[0]);
    fs::write(folder.join("plain.py"), PYTHON).unwrap();
    let job = |round, at| json!({"language": "python", "source": new(PYTHON, round, at), "tests": one_test});
    let ours = &|round| batch(folder, (0..count).map(|at| job(round, at)));
    let floor = &|_| each(count, |_| start(folder, python, "plain.py", input));
    let what = "400 new Python jobs of one test, through batch";
    add(bench, ROWS[1], Workload { what, ours, floor: ("python3 a.py", floor), target: 0.6 });

    fs::write(folder.join("harness.py"), FORKING_HARNESS).unwrap();
    let job = |round, at| json!({"language": "python", "source": new(FUNCTION, round, at), "asserts": ASSERTS});
    let ours = &|round| batch(folder, (0..count).map(|at| job(round, at)));
    let floor =
        &|_| each(JOBS, |at| start(folder, python, &format!("harness.py {at} {JOBS}"), input));
    let what = "400 jobs with asserts, shaped like HumanEval's";
    add(bench, ROWS[2], Workload { what, ours, floor: ("a fork for each", floor), target: 1.5 });

    let calls = (0..bench.size(1000))
        .map(|it| json!({"input": format!("{it}\n1"), "output": (it + 1).to_string()}));
    let calls = Vec::from_iter(calls);
    let ours = &|round| {
        let source = new("def add(a, b): return a + b\n", round, 0);
        batch(
            folder,
            [json!({"language": "python", "source": source, "function": "add", "tests": calls})],
        )
    };
    let floor = &|_| start(folder, python, "plain.py", input);
    let what = "a function job of 1,000 tiny calls";
    add(
        bench,
        ROWS[3],
        Workload { what, ours, floor: ("one start of python3", floor), target: 4.0 },
    );

    let count = bench.size(12).max(2);
    let source = |round, at| JAVA.replace("= 0", &format!("= {round}0{at}"));
    let job =
        |round, at| json!({"language": "java", "source": source(round + 1, at), "tests": one_test});
    let ours = &|round| batch(folder, (0..count).map(|at| job(round, at)));
    let compiled = |own: &Path, source: &str| {
        fs::create_dir_all(own).unwrap();
        fs::write(own.join("Main.java"), source).unwrap();
        run(command(own, "javac", "Main.java"), 0);
    };
    let floor = &|round| {
        each(count, |at| {
            let own = &folder.join(format!("java{at}"));
            compiled(own, &source(round + 1, at));
            start(own, "java", "Main", input);
        })
    };
    let what = "12 new Java programs of one test";
    add(bench, ROWS[4], Workload { what, ours, floor: ("javac and java", floor), target: 0.45 });

    if bench.wants(ROWS[5]) {
        compiled(folder, JAVA);
    }
    let inputs = tests(bench.size(20));
    let ours = &|_| timed(folder, &format!("test Main.java -p ./p{}", inputs.len())).0;
    let floor = &|_| each(inputs.len(), |at| start(folder, "java", "Main", &inputs[at]));
    add(
        bench,
        ROWS[5],
        Workload { what: "20 tiny Java tests", ours, floor: ("java Main", floor), target: 0.8 },
    );

    let (inputs, program) = (tests(bench.size(2000)), build_c(folder, "sum", SUM_IN_C));
    let job = |round: usize, at: usize| {
        let test = json!({"input": format!("{at} {round}"), "output": (at + round).to_string()});
        json!({"language": "c", "source": SUM_IN_C, "tests": [test]})
    };
    let ours = &|round: usize| batch(folder, (0..inputs.len()).map(|at| job(round, at)));
    let floor = &|_| bare_spawns(&program, &inputs, JOBS);
    let what = "2,000 batch jobs of one built C program";
    add(bench, ROWS[6], Workload { what, ours, floor: ("spawn loop", floor), target: 1.6 });
}

/// The two take turns. A first round, which fills the cache, does not count.
fn add(bench: &Bench, name: &str, Workload { what, ours, floor, target }: Workload) {
    if !bench.wants(name) {
        return;
    }
    let round = |round| {
        let (ours, began) = (ours(round), Instant::now());
        floor.1(round);
        (ours, began.elapsed())
    };
    round(0);
    let (ours, floors): (Vec<_>, Vec<_>) = (1..=bench.rounds(3)).map(round).unzip();
    let (ours, floor) = (Cost::of_all(&ours), (floor.0, median(floors)));
    bench.table.add(Row { name, what, ours, floor, target, target_mib: None, peers: vec![] });
}

/// Past any version manager's script, as judge goes.
fn interpreter(folder: &Path) -> PathBuf {
    let mut ask = command(folder, "python3", "-c");
    let output = ask.arg("import sys; print(sys.executable, end='')").output().unwrap();
    String::from_utf8(output.stdout).unwrap().into()
}

fn start(folder: &Path, program: impl AsRef<Path>, words: &str, input: &Path) {
    let mut command = command(folder, program, words);
    let status = command.stdin(File::open(input).unwrap()).stdout(Stdio::null()).status();
    assert!(status.unwrap().success());
}

fn each(count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let numbers = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
    std::thread::scope(|scope| {
        for _ in 0..JOBS {
            scope.spawn(|| numbers().take_while(|at| *at < count).for_each(&work));
        }
    });
}

fn timed(folder: &Path, words: &str) -> (Cost, String) {
    let (cost, output) = cost(&judge(folder, &format!("{words} -j {JOBS} --sandbox required")));
    expect(&output, 0);
    (cost, String::from_utf8(output.stdout).unwrap())
}

/// Insists that all are accepted.
fn batch(folder: &Path, jobs: impl IntoIterator<Item = Value>) -> Cost {
    let line = |(id, mut job): (usize, Value)| {
        job["id"] = id.into();
        format!("{job}\n")
    };
    let lines = String::from_iter(jobs.into_iter().enumerate().map(line));
    fs::write(folder.join("jobs"), &lines).unwrap();
    let (cost, results) = timed(folder, "batch jobs");
    assert_eq!(results.lines().count(), lines.lines().count());
    for line in results.lines() {
        assert!(serde_json::from_str::<Value>(line).unwrap()["verdict"] == "AC", "{line}");
    }
    cost
}
