//! What a job of `judge batch` may bring and ask for: files, tests without output, and results out of turn.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Folder, assert_has, each, signal};

fn job(language: &str, source: &str, more: Value) -> Value {
    let mut job = json!({"id": 1, "language": language, "source": source, "tests": [{}]});
    job.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    job
}

#[track_caller]
fn graded(folder: &Folder, jobs: &[Value], options: &str, code: i32) -> Value {
    let lines: String = jobs.iter().map(|job| format!("{job}\n")).collect();
    folder.write("jobs", lines).judge(&format!("batch jobs {options}")).exits(code).json_lines()
}

fn first_tests(results: &Value) -> Value {
    results.as_array().unwrap().iter().map(|result| result["tests"][0].clone()).collect()
}

#[test]
fn files_are_further_sources_or_data() {
    let reads = "from lib.util import N\nprint(N, *map(lambda it: open(it).read(), ['d/a.txt', '1.in', 'x.c']))";
    let python = json!({
        "lib/util.py": "N = 1", "Main.py": "if __name__ == '__main__': print('not this one')",
        "d/a.txt": "2", "1.in": "3", "x.c": "4",
    });
    let main = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", n()); }";
    let library = "int n(void) { return 5; }";
    let jobs = [
        job("python", reads, json!({"files": python})),
        job("c", main, json!({"files": {"n.h": "int n(void);", "n.c": library}})),
        job("c", library, json!({"files": {"n.h": "int n(void);", "driver.c": main}})),
        job(
            "python",
            reads,
            json!({"files": {"lib/util.py": "N = 9", "d/a.txt": "8", "1.in": "7", "x.c": "6"}}),
        ),
        job(
            "python",
            "import u\ndef f(): print(end=u.f())",
            json!({"function": "f", "files": {"u.py": "def f(): return 'u'"}}),
        ),
    ];
    let results = graded(&Folder::new(), &jobs, "", 0);
    assert_eq!(each(&first_tests(&results), "stdout"), "1 2 3 4\n 5 5 9 8 7 6\n u");
}

#[test]
fn a_file_with_an_unusable_name_is_the_senders_error() {
    let long = "x".repeat(256);
    let names = ["../a", "/a", "", "a//b", "a/", ".env", "a\0", "main.py", "main.py/a", &long];
    let jobs = names.map(|name| job("python", "", json!({"files": {name: ""}})));
    let results = graded(&Folder::new(), &jobs, "", 3);
    for (number, result) in (1..).zip(results.as_array().unwrap()) {
        assert_eq!(result["verdict"], "JE");
        assert_has(&result["message"], &format!("line {number}: `files`: "));
    }
}

#[test]
fn a_test_without_output_is_run_and_tells_how_it_ended() {
    let source = "import os\nline = input()\nprint(line * 2, flush=True)\nexec(line)";
    let tests = json!([
        {"input": "1"}, {"input": "1", "output": "11"}, {"input": "1", "output": ""},
        {"input": "exit(7)"}, {"input": "os.abort()"}, {"input": "while 1: 0"},
    ]);
    let (folder, jobs) =
        (Folder::new(), [job("python", source, json!({"tests": tests, "time_limit": 1}))]);
    for _ in ["fresh", "stored"] {
        let tests = &graded(&folder, &jobs, "", 0)[0]["tests"];
        assert_eq!(each(tests, "verdict"), "AC AC WA RE RE TLE");
        let field =
            |name| Value::from_iter(tests.as_array().unwrap().iter().map(|it| it[name].clone()));
        assert_eq!(field("exit_code"), json!([0, 0, 0, 7, null, null]));
        assert_eq!(field("signal"), json!([null, null, null, null, 6, 9]));
        let printed = ["exit(7)", "os.abort()", "while 1: 0"].map(|line| line.repeat(2) + "\n");
        assert_eq!(
            field("stdout"),
            json!(["11\n", null, null, printed[0], printed[1], printed[2]])
        );
    }
    folder.write("right.py", "print(3)");
    let results =
        graded(&folder, &[job("python", "print(4)", json!({}))], "--reference right.py", 0);
    assert_eq!(each(&results, "verdict"), "WA");
}

#[test]
fn reported_output_is_whole_up_to_its_share() {
    let tests = json!([{"input": (8 << 20).to_string()}, {"input": ((8 << 20) + 1).to_string()}]);
    let jobs = [job("python", "print(end='x' * int(input()))", json!({"tests": tests}))];
    let tests = &graded(&Folder::new().with_own_cache(), &jobs, "", 0)[0]["tests"];
    for (test, is_clipped) in tests.as_array().unwrap().iter().zip([false, true]) {
        let length = test["stdout"].as_str().unwrap().len();
        assert_eq!((length, &test["stdout_clipped"]), (8 << 20, &json!(is_clipped)));
    }
}

#[test]
fn a_function_without_output_tells_what_it_returned() {
    let source = "def f(n):\n  print('called')\n  return {'half': 6 // n} if n > 0 else exit(0)";
    let tests = json!([{"input": "2"}, {"input": "0"}, {"input": "3", "output": "{\"half\": 2}"}]);
    let jobs = [job("python", source, json!({"function": "f", "tests": tests}))];
    let tests = &graded(&Folder::new(), &jobs, "", 0)[0]["tests"];
    assert_eq!(each(tests, "verdict"), "AC RE AC");
    assert_eq!(each(tests, "returned"), "{\"half\": 3} null null");
    assert_eq!(tests[0]["stdout"], "called\n");
}

#[test]
fn a_language_answers_to_what_plainly_means_it() {
    let folder = Folder::new();
    folder.write("judge.toml", "[languages.py3]\nrun = 'sh {main}'\nextensions = ['shell']");
    let names = ["python3", "Python 3", "py", "C++", "c++17", "g++", "gcc", "py3", "shell"];
    let results = graded(&folder, &names.map(|name| job(name, "(", json!({}))), "", 0);
    assert_eq!(each(&results, "language"), "python python python cpp cpp17 cpp c py3 py3");
    let results =
        graded(&folder, &["python4", "f#", "c++98"].map(|name| job(name, "", json!({}))), "", 3);
    results
        .as_array()
        .unwrap()
        .iter()
        .for_each(|it| assert_has(&it["message"], "is not a language"));
}

#[test]
fn as_ready_no_result_waits_for_a_slower_job() {
    let folder = Folder::new();
    let mut command = folder.command("batch --as-ready -j2");
    let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = judge.stdin.take().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    let slow =
        job("python", "import time\ntime.sleep(300)", json!({"id": "slow", "time_limit": 200}));
    writeln!(input, "{slow}").unwrap();
    // More than may wait for an earlier job without the option.
    for id in 0..600 {
        let line =
            if id % 100 == 0 { job("python", "", json!({"id": id})) } else { json!({"id": id}) };
        writeln!(input, "{line}").unwrap();
        let result: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        assert_eq!(result["id"], id);
    }
    signal(judge.id(), Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}

#[test]
fn as_ready_gives_every_result_once() {
    let jobs: Vec<_> = (0..40)
        .map(|id| {
            job("python", "print(input())", json!({"id": id, "tests": [{"input": id.to_string()}]}))
        })
        .collect();
    let mut results =
        graded(&Folder::new(), &jobs, "--as-ready -j3", 0).as_array().unwrap().clone();
    results.sort_by_key(|result| result["id"].as_u64());
    let expected: Vec<_> = (0..40).map(|id| format!("{id}\n")).collect();
    assert_eq!(each(&first_tests(&results.into()), "stdout"), expected.join(" "));
}
