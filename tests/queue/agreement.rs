//! Workers give what a local run gives.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::cluster::{SUM, Server, results, with_jobs};
use crate::support::{Folder, assert_has, each, zipped};
use crate::unit_tests::{SETTINGS, STACK, stack_workspace};

const CHECKER: &str = "import sys\nout, ans = (open(name).read().split() for name in sys.argv[2:4])\nsys.exit(out != ans)";

/// Without what differs from one run to the next.
fn settled(document: &Value) -> Value {
    const VARYING: [&str; 6] = ["cpu_ms", "wall_ms", "memory_bytes", "cached", "reruns", "worker"];
    match document {
        Value::Array(items) => items.iter().map(settled).collect(),
        Value::Object(fields) => {
            // These quote a measurement, or the path of a build.
            let is_measured =
                ["TLE", "MLE", "OLE", "RE"].iter().any(|it| document["verdict"] == *it);
            let is_kept = |name: &str| {
                !(VARYING.contains(&name)
                    || is_measured
                        && ["message", "hint", "stderr", "evidence", "exit_code", "signal"]
                            .contains(&name))
            };
            let kept = fields.iter().filter(|(name, _)| is_kept(name));
            kept.map(|(name, value)| (name.clone(), settled(value))).collect()
        }
        other => other.clone(),
    }
}

/// Returns the document of the run through the queue.
#[track_caller]
fn assert_agrees(server: &Server, folder: &Folder, arguments: &str, code: i32) -> Value {
    let local = settled(&folder.json(&format!("{arguments} --csv local.csv"), code));
    let queued = server
        .client(folder, &format!("{arguments} --json --csv queued.csv"))
        .end()
        .exits(code)
        .json();
    let remote = settled(&queued);
    for (index, result) in local["results"].as_array().unwrap().iter().enumerate() {
        assert_eq!(&remote["results"][index], result);
    }
    assert_eq!(remote, local);
    assert_eq!(folder.read("queued.csv"), folder.read("local.csv"));
    queued
}

/// With the test `1 2`, and a right and a wrong submission.
fn add_problem(folder: &Folder, id: &str, files: &[(&str, &str)], right: (&str, &str)) {
    for (name, contents) in files {
        folder.write(format!("problems/{id}/{name}"), contents);
    }
    if files[0].0 == "problem.toml" {
        folder.write(format!("problems/{id}/tests/1.in"), "1 2\n");
        folder.write(format!("problems/{id}/tests/1.ans"), "3\n");
    }
    let (extension, source) = right;
    folder.write(format!("submissions/right/{id}.{extension}"), source);
    folder.write(format!("submissions/wrong/{id}.py"), "print(4)");
}

fn add_own_problems(folder: &Folder) {
    let python = ("py", SUM);
    let files = "open('out', 'w').write(str(sum(map(int, open('in').read().split()))))";
    add_problem(
        folder,
        "files",
        &[("problem.toml", "input_file = 'in'\noutput_file = 'out'")],
        ("py", files),
    );
    let reads = "import sys\nexit(open(sys.argv[2]).read() != open('data/n.txt').read())";
    let settings = ("problem.toml", "checker.program = 'check.py'");
    add_problem(folder, "data", &[settings, ("check.py", reads), ("data/n.txt", "3\n")], python);
    let grader =
        "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\", add(1, 2)); }";
    let settings = "[graders]\nc = ['grader.c']";
    add_problem(
        folder,
        "grader",
        &[("problem.toml", settings), ("grader.c", grader)],
        ("c", "int add(int a, int b) { return a + b; }"),
    );
    let passes = "import sys\nfirst = open(sys.argv[1]).read() == '1 2\\n'\ngood = input() == '3'\n\
        if first and good: open(sys.argv[3] + 'nextpass.in', 'w').write('2 1\\n')\nsys.exit(42 if good else 43)";
    let settings = "passes = 2\n[checker]\nprogram = 'check.py'\nprotocol = 'kattis'";
    add_problem(folder, "passes", &[("problem.toml", settings), ("check.py", passes)], python);
    let settings = "references = ['sum.py']\n[[generate]]\nname = 'made'\ncommand = 'make.py {seed}'\ncount = 2";
    let make = "import sys\nprint(sys.argv[1], 1)";
    add_problem(
        folder,
        "made",
        &[("problem.toml", settings), ("sum.py", SUM), ("make.py", make)],
        python,
    );

    // Its checker lies outside it, and includes a header from beside itself and one through judge.toml.
    add_problem(
        folder,
        "outside",
        &[("problem.toml", "[checker]\nprogram = '../../jury/check.c'")],
        python,
    );
    let checker = "#include <read.h>\n#include \"../common/right.h\"\nint main(int n, char **a) { return number(a[2]) != RIGHT; }";
    let read = "#include <stdio.h>\nint number(char *path) { int n; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }";
    folder
        .write("jury/check.c", checker)
        .write("common/right.h", "#define RIGHT 3")
        .write("headers/read.h", read);
    folder.write("judge.toml", "[tools]\ninclude = ['headers']\n[defaults]\ntime_limit = 3");

    // What a walk of the folder would not find: a hidden checker, and one behind a link outside.
    add_problem(
        folder,
        "hidden",
        &[("problem.toml", "[checker]\nprogram = '.jury/check.py'"), (".jury/check.py", CHECKER)],
        python,
    );
    add_problem(
        folder,
        "linked",
        &[("problem.toml", "[checker]\nprogram = '../../link/check.py'")],
        python,
    );
    symlink("jury", folder.write("jury/check.py", CHECKER).path("link")).unwrap();

    add_problem(folder, "outputs", &[("problem.toml", "output_only = true")], ("zip", ""));
    folder.write("submissions/right/outputs.zip", zipped(&[("1.out", "3\n")]));
    folder.write("submissions/wrong/outputs/1.out", "4\n");
}

#[test]
#[ignore = "needs nats-server"]
fn workers_list_and_run_unit_tests() {
    let groups =
        "[[groups]]\nname = 'test_basics'\npoints = 1\n[[groups]]\nname = 'test_edges'\npoints = 2";
    let (server, folder) = (Server::start(), stack_workspace(&format!("{SETTINGS}{groups}")));
    folder.write("submissions/right/stack.py", STACK);
    folder.write("submissions/wrong/stack.py", STACK.replace("pop()", "pop(0)"));
    folder.write("submissions/xenial/stack.c", "int main() {}");
    let _worker = server.worker("-j1");
    assert_eq!(
        each(&assert_agrees(&server, &folder, "grade", 0)["results"], "verdict"),
        "AC WA CE"
    );
    assert_eq!(
        assert_agrees(&server, &folder, "grade --only 'test_edges/*'", 0)["results"][0]["max_score"],
        2.0
    );
    folder.write("problems/stack/test_edges.py", "\ndef broken(:\n");
    let broken = server.client(&folder, "grade --json").end().exits(3).json();
    assert_has(&broken["results"][0]["message"], "problems/stack/test_edges.py:2");
}

fn add_imported_problems(folder: &Folder) {
    let python = ("py", SUM);
    let kattis = [
        ("problem.yaml", "type: scoring"),
        (".timelimit", "4"),
        ("data/secret/a/1.in", "1 2\n"),
        ("data/secret/a/1.ans", "3\n"),
        ("data/secret/b/testdata.yaml", "grading: custom"),
        ("graders/grader.py", "print(input().split()[0], 7)"),
    ];
    add_problem(folder, "kattis", &kattis, python);
    for name in ["1.in", "1.ans"] {
        symlink(
            format!("../a/{name}"),
            folder.path(format!("problems/kattis/data/secret/b/{name}")),
        )
        .unwrap();
    }
    let polygon = "<problem><judging><testset name='tests'><time-limit>2000</time-limit>\
        <memory-limit>268435456</memory-limit><input-path-pattern>tests/%02d</input-path-pattern>\
        <answer-path-pattern>tests/%02d.a</answer-path-pattern><tests><test method='manual'/></tests>\
        </testset></judging><assets><checker type='testlib'><source path='check.py' type='python.3'/></checker>\
        <solutions><solution tag='main'><source path='sum.py' type='python.3'/></solution></solutions></assets></problem>";
    let files =
        [("problem.xml", polygon), ("tests/01", "1 2\r\n"), ("check.py", CHECKER), ("sum.py", SUM)];
    folder.write("problems/polygon.zip", zipped(&files));
    let cms = [
        (
            "task.yaml",
            "name: cms\nn_input: 1\ninfile: ''\noutfile: ''\ntime_limit: 2\nmemory_limit: 256",
        ),
        ("input/input0.txt", "1 2"),
        ("output/output0.txt", "3"),
    ];
    add_problem(folder, "cms", &cms, python);
    let dmoj = [
        ("init.yml", "test_cases:\n- {in: a.in, out: a.orig, points: 5}"),
        ("a.in", "1 2"),
        ("a.orig", "3"),
    ];
    add_problem(folder, "dmoj", &dmoj, python);
    add_problem(
        folder,
        "hydro",
        &[
            ("testdata/config.yaml", "type: default\ntime: 2s"),
            ("testdata/1.in", "1 2"),
            ("testdata/1.out", "3"),
        ],
        python,
    );
    add_problem(folder, "plain", &[("I.1", "1 2"), ("O.1", "3")], python);
    let item = "<time_limit>2</time_limit><test_input>1 2</test_input><test_output>3</test_output>";
    folder.write("problems/fps.xml", format!("<fps version='1.2'><item>{item}</item></fps>"));
    for id in ["polygon", "fps"] {
        folder.write(format!("submissions/right/{id}.py"), SUM);
        folder.write(format!("submissions/wrong/{id}.py"), "print(4)");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn two_workers_agree_with_a_local_run_on_the_bundled_problems() {
    let folder = Folder::bundled();
    let server = Server::start();
    let _workers = ["--name one -j1", "--name two -j1"].map(|options| server.worker(options));
    let document = assert_agrees(&server, &folder, "grade", 0);
    let workers = each(&document["results"], "worker");
    assert_eq!(workers.split(' ').collect::<BTreeSet<_>>(), ["one", "two"].into());
}

#[test]
#[ignore = "needs nats-server"]
fn two_workers_agree_with_a_local_run_on_every_other_kind_of_problem() {
    let folder = Folder::new();
    add_own_problems(&folder);
    add_imported_problems(&folder);
    let server = Server::start();
    let _workers = ["-j1", "-j1"].map(|options| server.worker(options));
    let document = assert_agrees(&server, &folder, "grade", 0);
    let verdicts = each(&document["results"], "verdict");
    assert!(
        verdicts.starts_with(&"AC ".repeat(16)) && verdicts.matches("AC").count() == 16,
        "{verdicts}"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn options_and_faults_mean_the_same_through_the_queue() {
    let folder = Folder::sum_workspace();
    add_problem(
        &folder,
        "crash",
        &[("problem.toml", "[checker]\nprogram = 'check.c'"), ("check.c", "no")],
        ("py", SUM),
    );
    add_problem(&folder, "typo", &[("problem.toml", "time_limt = 1")], ("py", SUM));
    folder.write("problems/sum/tests/1.in", "1\u{A0}2\n");
    folder.write("problems/sum/tests/2.in", "2 2\n").write("problems/sum/tests/2.ans", "4\n");
    folder
        .write("submissions/parts/sum/main.py", "import part")
        .write("submissions/parts/sum/part.py", SUM);
    folder
        .write("submissions/linked/sum/main.py", "print(open('answer').read())")
        .write("submissions/wrong/sum.py", "print(4.01)");
    symlink("../../../problems/sum/tests/1.ans", folder.path("submissions/linked/sum/answer"))
        .unwrap();
    folder.write("four.py", "print(4)").write("check.py", CHECKER);
    let server = Server::start();
    let _worker = server.worker("-j2");
    let document = assert_agrees(&server, &folder, "grade", 3);
    assert_eq!(each(&document["results"], "verdict"), "RE AC JE JE JE WA JE");
    let one = "grade submissions/wrong/sum.py -p sum";
    for (options, verdicts) in [
        ("--fail-fast", "WA SKIP"),
        ("--tolerance 0.1 --only 2 --time-limit 5", "AC"),
        ("--reference four.py --tolerance 0.1", "AC AC"),
        ("--checker check.py --language python", "WA WA"),
    ] {
        let document = assert_agrees(&server, &folder, &format!("{one} {options}"), 0);
        assert_eq!(each(&document["results"][0]["tests"], "verdict"), verdicts, "{options}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn batch_agrees_too_with_files_and_results_larger_than_a_message() {
    let folder = with_jobs("python", [SUM, "print(4)", "print("]);
    let large = json!([{"input": "1 ".repeat(1 << 20), "output": (1 << 20).to_string()}]);
    let many = vec![json!({"input": "1 2", "output": "4"}); 40];
    let own = [large, many.into()]
        .map(|tests| json!({"id": "own", "language": "python", "source": SUM, "tests": tests}));
    folder.write("jobs", format!("{}{}\nnot a job\n{}", folder.read("jobs"), own[0], own[1]));
    let server = Server::with("max_payload: 150000");
    let _worker = server.worker("--name one");
    let local = results(folder.judge("batch jobs").exits(3));
    let queued = results(server.client(&folder, "batch jobs").end().exits(3));
    assert_eq!(settled(&queued), settled(&local));
    assert_eq!(each(&queued, "verdict"), "AC WA CE AC JE WA");
    assert_eq!(each(&queued, "worker"), "one one one one null one");

    let noisy = json!({"id": 1, "language": "python", "source": "print('\\1' * 999)", "tests": vec![json!({"input": "\u{1}".repeat(999), "output": "2"}); 40]});
    let ran = server.client(folder.write("jobs", noisy.to_string()), "batch jobs").end().exits(0);
    assert!(ran.stdout.len() > 150_000, "{}", ran.stdout.len());
    assert_eq!(each(&results(ran), "verdict"), "WA");
}

#[test]
#[ignore = "needs nats-server"]
fn a_time_limit_that_a_worker_measured_is_reported() {
    let folder = Folder::sum_workspace();
    let files = [
        ("problem.yaml", ""),
        ("data/secret/1.in", "1 2"),
        ("data/secret/1.ans", "3"),
        ("submissions/accepted/sum.py", SUM),
    ];
    add_problem(&folder, "timed", &files, ("py", SUM));
    let server = Server::start();
    let _worker = server.worker("");
    let own_reference = "--reference problems/timed/submissions/accepted/sum.py --time-limit 5";
    assert_agrees(&server, &folder, &format!("grade -p timed {own_reference}"), 0);
    let ran =
        server.client(&folder, "grade -p timed --json").end().exits(0).says("states no time limit");
    let document = ran.json();
    assert_eq!(each(&document["results"], "verdict"), "AC WA");
    assert!(document["problems"][0]["time_limit_ms"].as_f64() >= Some(1000.0));
}

#[test]
#[ignore = "needs nats-server"]
fn written_tests_reach_a_worker_with_their_files_and_hints() {
    let folder = Folder::sum_workspace();
    let settings = "points = 30\n[[tests]]\nname = '1'\nargs = ['n']\nfiles = ['../../common/n']
        [[tests]]\ninput = '2 2'\noutput = 9\nargs = ['.m']\nfiles = ['data/.m']\nhint = 'Add the file.'";
    folder.write("problems/sum/problem.toml", settings);
    folder.write("common/n", "0").write("problems/sum/data/.m", "5");
    let right = "import sys\nprint(sum(map(int, input().split())) + int(open(sys.argv[1]).read()))";
    folder.write("submissions/right/sum.py", right).write("submissions/wrong/sum.py", SUM);
    let server = Server::start();
    let _worker = server.worker("");
    let results = &assert_agrees(&server, &folder, "grade", 0)["results"];
    assert_eq!((&results[0]["score"], &results[1]["score"]), (&json!(30.0), &json!(15.0)));
    assert_eq!(results[1]["tests"][1]["author_hint"], "Add the file.");
}

#[test]
#[ignore = "needs nats-server"]
fn warnings_and_causes_come_back_from_a_worker() {
    let folder = Folder::sum_workspace();
    let source = "#include <stdio.h>\nint main(void) { printf(\"%I64d\", 4LL); }";
    folder.write("submissions/ann/sum.c", source);
    let server = Server::start();
    let _worker = server.worker("");
    let result = &assert_agrees(&server, &folder, "grade", 0)["results"][0];
    assert_has(&result["compiler_warnings"][0]["message"], "-Wformat");
    assert_eq!(each(&result["tests"][0]["causes"], "name"), "i64-format");
}

#[test]
#[ignore = "needs nats-server"]
fn a_jobs_files_and_tests_without_output_mean_the_same_through_the_queue() {
    let source = "import util\nprint(util.N, open('1.in').read(), open('a/old.bak').read())\nexit(input() or 0)";
    let files =
        json!({"util.py": "N = 1\nif __name__ == '__main__': pass", "1.in": "2", "a/old.bak": "3"});
    let tests = json!([{"input": "\n"}, {"input": "\n", "output": "1 2 4"}]);
    let jobs = [
        json!({"id": 1, "language": "Python3", "source": source, "files": files, "tests": tests}),
        json!({"id": 2, "language": "py", "source": "def f(x): return [x]", "function": "f", "tests": [{"input": "1"}]}),
    ];
    let (folder, server) = (Folder::new(), Server::start());
    let _worker = server.worker("");
    folder.write("jobs", format!("{}\n{}", jobs[0], jobs[1]));
    let queued = results(server.client(&folder, "batch jobs").end().exits(0));
    assert_eq!(settled(&queued), settled(&results(folder.judge("batch jobs").exits(0))));
    assert_eq!(each(&queued[0]["tests"], "stdout"), "1 2 3\n null");
    assert_eq!(each(&queued[0]["tests"], "verdict"), "AC WA");
    assert_eq!(queued[1]["tests"][0]["returned"], "[1]");
}
