//! `judge grade` on a class's worth of submissions, and on a contest's.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::measure::{Cost, command, cost, expect, judge, median, run};
use crate::peers::Peer::{Bapctools, Problemtools};
use crate::peers::Task;
use crate::support::write_sum_tests;
use crate::table::Row;
use crate::{Bench, JOBS};

const COLD: &str = "cpp-cold";
const NEW: &str = "cpp-new";
const UNCHANGED: &str = "cpp-unchanged";
const PYTHON: &str = "python";
pub const ROWS: [&str; 4] = [COLD, NEW, UNCHANGED, PYTHON];

/// Ways to add up the input with what contestants use of the library, which decides a build's cost.
const BODIES: [&str; 4] = [
    "vector<long long> v; for (long long x; cin >> x;) v.push_back(x);
     sort(v.begin(), v.end()); sum = accumulate(v.begin(), v.end(), 0LL);",
    "map<long long, int> seen; for (long long x; cin >> x;) seen[x]++;
     for (auto [x, count] : seen) sum += x * count;",
    "priority_queue<pair<long long, int>> q; for (long long x; cin >> x;) q.push({x, q.size()});
     for (; !q.empty(); q.pop()) sum += q.top().first;",
    "multiset<string> words; for (string word; cin >> word;) words.insert(word);
     for (auto &word : words) sum += stoll(word);",
];

pub fn measure(bench: &Bench) {
    if [COLD, NEW, UNCHANGED].iter().any(|row| bench.wants(row)) {
        cpp(bench);
    }
    if bench.wants(PYTHON) {
        python(bench);
    }
}

/// Each of these rows starts from what the one before left, so all three are run for any.
fn cpp(bench: &Bench) {
    let count = bench.size(20);
    let folder = &bench.folder("cpp");
    let inputs = write_problem(folder, 20);
    let write = |first| write_submissions(folder, first..first + count, "cpp", cpp_source);
    let (mut floors, mut cold, mut new, mut unchanged) = (vec![], vec![], vec![], vec![]);
    for _ in 0..bench.rounds(2) {
        run(judge(folder, "cache clean"), 0);
        write(0);
        cold.push(grade(folder, count));
        floors.push(compile_all(folder, &write(count)));
        new.push(grade(folder, count));
        unchanged.extend((0..5).map(|_| grade(folder, count)));
    }
    let floor = median(floors);
    let add = |name, what, costs: &[Cost], target, peers| {
        let (ours, floor) = (Cost::of_all(costs), ("xargs -P2 g++ -O2", floor));
        if bench.wants(name) {
            bench.table.add(Row { name, what, ours, floor, target, target_mib: None, peers });
        }
    };

    // problemtools keeps nothing between runs, and BAPCtools nothing that helps a new submission.
    let task = Task { sources: write(0), ..Task::on(&inputs) };
    let peers = match (bench.wants(COLD), bench.wants(UNCHANGED)) {
        (true, _) => &[Bapctools, Problemtools][..],
        (false, true) => &[Bapctools],
        (false, false) => &[],
    };
    let what = "20 C++ submissions with bits/stdc++.h, 20 tests, empty cache";
    add(COLD, what, &cold, 0.55, bench.peers.run(peers, &task, 1));
    add(NEW, "20 new ones after that (for the peers, the same work again)", &new, 0.45, vec![]);
    let peers = if bench.wants(UNCHANGED) { &[Bapctools][..] } else { &[] };
    let what = "the same again (problemtools keeps nothing)";
    add(UNCHANGED, what, &unchanged, 0.005, bench.peers.run_again(peers, &task, 1));
}

fn cpp_source(number: usize) -> String {
    format!(
        "#include <bits/stdc++.h>\nusing namespace std;\nint author = {number};\n\
         int main() {{\n    ios::sync_with_stdio(false);\n    long long sum = 0;\n    {}\n    \
         cout << sum << endl;\n}}\n",
        BODIES[number % BODIES.len()]
    )
}

fn compile_all(folder: &Path, sources: &[PathBuf]) -> Duration {
    let names = sources.iter().map(|source| source.strip_prefix(folder).unwrap().display());
    fs::write(folder.join("list"), names.map(|name| format!("{name}\n")).collect::<String>())
        .unwrap();
    let began = Instant::now();
    run(command(folder, "xargs", &format!("-a list -P{JOBS} -I@ g++ -O2 -o @.bin @")), 0);
    let time = began.elapsed();
    sources.iter().for_each(|source| fs::remove_file(source.with_extension("cpp.bin")).unwrap());
    time
}

/// The small class goes before and after the large one, lest the machine's speed drift between them.
fn python(bench: &Bench) {
    let folder = &bench.folder("python");
    write_problem(folder, 10);
    // What is installed beside Python can make it start five times slower, and hide the judge's share.
    fs::write(folder.join("judge.toml"), "languages.python.run = 'python3 -S {main}'").unwrap();
    let class = |count| {
        run(judge(folder, "cache clean"), 0);
        let source = |number| format!("author = {number}\nprint(sum(map(int, input().split())))\n");
        write_submissions(folder, 0..count, "py", source);
        grade(folder, count)
    };
    let (mut small, mut large) = (vec![class(bench.size(200)).time], vec![]);
    for _ in 0..bench.rounds(1) {
        large.push(class(bench.size(2000)));
        small.push(class(bench.size(200)).time);
    }
    bench.table.add(Row {
        name: PYTHON,
        what: "2,000 submissions under python3 -S, 10 tests, empty cache",
        ours: Cost::of_all(&large),
        floor: ("judge on 200", median(small)),
        target: 11.0,
        target_mib: Some(150.0),
        peers: vec![],
    });
}

fn write_problem(workspace: &Path, tests: usize) -> Vec<PathBuf> {
    let inputs = write_sum_tests(&workspace.join("problems/sum/tests"), tests);
    fs::write(workspace.join("problems/sum/problem.toml"), "").unwrap();
    fs::write(workspace.join("judge.toml"), "").unwrap();
    inputs
}

/// In place of those that were there.
fn write_submissions(
    workspace: &Path,
    numbers: std::ops::Range<usize>,
    extension: &str,
    source: impl Fn(usize) -> String,
) -> Vec<PathBuf> {
    let folder = workspace.join("submissions");
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    let write = |number| {
        let path = folder.join(format!("c{number}/sum.{extension}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, source(number)).unwrap();
        path
    };
    numbers.map(write).collect()
}

/// Insists that all `count` submissions are accepted.
fn grade(workspace: &Path, count: usize) -> Cost {
    let (cost, output) = cost(&judge(workspace, &format!("grade --json -j {JOBS}")));
    expect(&output, 0);
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    let results = document["results"].as_array().unwrap();
    assert_eq!(results.len(), count);
    results.iter().for_each(|result| assert!(result["verdict"] == "AC", "{result}"));
    cost
}
