//! Calls that share a process get the verdicts that they would get alone.

use serde_json::Value;

use super::job;
use crate::support::{Folder, Ran, each};

const CALLS: usize = 12;

/// Each source's tests, where the function is to return its argument: 0, 1 and so on.
fn tests_of(sources: &[String], warm: &str, jobs: usize) -> Vec<Value> {
    let numbers = Vec::from_iter((0..CALLS).map(|it| it.to_string()));
    let tests = Vec::from_iter(numbers.iter().map(|it| (&**it, &**it)));
    let lines = sources.iter().map(|source| {
        let mut job = job("python", "same", source, &tests);
        (job["time_limit"], job["memory_limit"]) = (1.into(), 128.into());
        job["files"] = serde_json::json!({"store.py": "seen = []"});
        format!("{job}\n")
    });
    let folder = Folder::new();
    let mut command = folder
        .write("jobs", String::from_iter(lines))
        .command(&format!("batch jobs --fresh --all-tests -j {jobs}"));
    let results = Ran::from(command.env("JUDGE_WARM", warm).output().unwrap()).json_lines();
    results.as_array().unwrap().iter().map(|it| it["tests"].clone()).collect()
}

#[test]
fn a_call_that_fails_costs_only_its_own_test() {
    let faults = [
        ("return -1", "WA"),
        ("raise ValueError", "RE"),
        ("import os; os.abort()", "RE"),
        ("import os; os._exit(0)", "RE"),
        ("import atexit, os; atexit.register(os._exit, 1)", "RE"),
        ("while True: pass", "TLE"),
        ("b'x' * (200 << 20)", "MLE"),
        ("print('here')", "AC"),
    ];
    let sources =
        faults.map(|(fault, _)| format!("def same(n):\n  if n == 5:\n    {fault}\n  return n"));
    for jobs in [1, 2] {
        let results = tests_of(&sources, "always", jobs);
        for (tests, (fault, verdict)) in results.iter().zip(faults) {
            let expected = (0..CALLS).map(|at| if at == 5 { verdict } else { "AC" });
            assert_eq!(each(tests, "verdict"), Vec::from_iter(expected).join(" "), "{fault}");
        }
        assert_eq!(results[7][5]["stdout"], "here\n");
    }
}

#[test]
fn what_a_call_leaves_behind_changes_no_verdict() {
    let sources = [
        "seen = []\ndef same(n):\n  seen.append(n)\n  return len(seen) - 1",
        "from store import seen\ndef same(n):\n  seen.append(n)\n  return len(seen) - 1",
        "def same(n, seen=[]):\n  seen.append(n)\n  return seen[0]",
        "import math\ndef same(n):\n  return vars(math).setdefault('first', n)",
        "def same(n):\n  import sys\n  sys.calls = getattr(sys, 'calls', -1) + 1\n  return sys.calls",
        "from decimal import *\ndef same(n):\n  if n == 0: getcontext().prec = 60\n  return n * (getcontext().prec == 60)",
        "def same(n):\n  if n == 0: ListNode.zero = 0\n  return n + ListNode.zero",
        "def same(n):\n  return n + len(open('kept', 'r' if n else 'w+').read())",
        // Right about the even ones in a shared process, and about the odd ones alone.
        "import sys\ndef same(n):\n  return n - (n % 2 == bool(sys.modules['__main__'].IS_SHARED))",
    ]
    .map(String::from);
    let verdicts =
        |warm| Vec::from_iter(tests_of(&sources, warm, 2).iter().map(|it| each(it, "verdict")));
    let alone = verdicts("off");
    assert_eq!(verdicts("always"), alone);
    assert_eq!(
        Vec::from_iter(alone.iter().map(|it| it.matches("AC").count())),
        [1, 1, CALLS, CALLS, 1, 1, 1, 1, CALLS / 2]
    );
}

#[test]
fn quick_calls_do_share_a_process() {
    // It counts calls inside one of Python's own objects, where judge does not look.
    let source = "import sys\ndef same(n):\n  sys.argv.append(n)\n  return len(sys.argv) - 2";
    let passed =
        |warm| each(&tests_of(&[source.into()], warm, 2)[0], "verdict").matches("AC").count();
    assert_eq!([passed("always"), passed("off")], [CALLS, 1]);
}
