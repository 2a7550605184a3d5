use crate::support::{Folder, verdicts_and_score};

/// Right on the tests whose input is 1.
const ONE: &str = "print(1)\n";

/// Each test is a name and what both its input and its answer hold.
fn problem(config: &str, tests: &[(&str, u8)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "title: Echo\n").write("p/testdata/config.yaml", config);
    for (name, number) in tests {
        folder.write(format!("p/testdata/{name}.in"), format!("{number}\n"));
        folder.write(format!("p/testdata/{name}.out"), format!("{number}\n"));
    }
    folder
}

#[track_caller]
fn graded(folder: &Folder, source: &str) -> String {
    let report = folder.write("s.py", source).judge("test s.py -p p --all-tests --json").json();
    verdicts_and_score(&report)
}

#[test]
fn found_tests_share_whole_points_and_form_subtasks_by_name() {
    let folder = problem("", &[("a1", 1), ("a2", 2), ("a10", 1)]);
    assert_eq!(graded(&folder, ONE), "AC WA AC 67");
    let folder = problem("time: 2500\n", &[("a1-1", 1), ("a1-2", 2), ("a2_1", 1)]);
    assert_eq!(graded(&folder, ONE), "AC WA AC 50");
    let report = folder.json("test s.py -p p/testdata", 1);
    assert_eq!(report["problems"][0]["time_limit_ms"].as_f64(), Some(2500.0));
}

#[test]
fn subtasks_have_rules_scores_and_conditions() {
    let config = "subtasks:
- {id: 2, score: 10, type: max, cases: [&no {input: 2.in, output: 2.out}, &ok {input: 1.in, output: 1.out}]}
- {id: 1, score: 20, type: sum, cases: [{input: 1.in, output: 1.out, score: 3}, *no]}
- {id: 3, score: 30, if: [1], cases: [*ok]}
- {id: 4, score: 0, cases: [*ok]}
";
    assert_eq!(graded(&problem(config, &[("1", 1), ("2", 2)]), ONE), "AC WA WA AC AC AC 53");
}

#[test]
fn the_verdict_is_the_gravest_failure_before_each_subtask_is_settled() {
    let [right, wrong, crash] = [1, 2, 3].map(|n| format!("{{input: {n}.in, output: {n}.out}}"));
    for (rule, cases, options, expected) in [
        ("sum", [&wrong, &crash], "", "RE"),
        ("min", [&wrong, &crash], "", "WA"),
        ("max", [&wrong, &right], "", "WA"),
        ("max", [&right, &crash], "", "AC"),
        // The second subtask is not run, so it must not pass for accepted.
        ("max", [&right, &crash], "--fail-fast", "RE"),
    ] {
        let config = format!(
            "subtasks: [{{type: {rule}, cases: [{}, {}]}}, {{cases: [{right}]}}]",
            cases[0], cases[1]
        );
        let folder = problem(&config, &[("1", 1), ("2", 2), ("3", 3)]);
        folder.write("s.py", "assert input() != '3'\nprint(1)\n");
        let report = folder.json(&format!("test s.py -p p {options}"), i32::from(expected != "AC"));
        assert_eq!(report["results"][0]["verdict"], expected, "{config}");
    }
}

#[test]
fn a_case_takes_limits_from_its_subtask_and_files_from_the_top() {
    let config = "filename: io\ntime: 9s\nsubtasks:
- {memory: 64m, cases: [{input: 1.in, output: 1.out}, {input: 1.in, output: 1.out, memory: 256m}]}
";
    let source = "held = b'x' * (100 << 20)\nopen('io.out', 'w').write(open('io.in').read())\n";
    assert_eq!(graded(&problem(config, &[("1", 1)]), source), "MLE AC 0");
}

#[test]
fn each_kind_of_checker_finds_the_output_where_it_expects_it() {
    for (kind, body) in [
        ("testlib", "sys.stderr.write('ok ' if read(a[2]) == 1 else 'wrong answer ')"),
        ("hustoj", "sys.exit(read(a[3]) != 1)"),
        ("qduoj", "sys.exit(read(a[2]) != 1)"),
        ("kattis", "sys.exit(41 + int(input()))"),
        ("lemon", "open(a[5], 'w').write(a[4] if read(a[2]) == 1 else '0')"),
        ("syzoj", "print(100 * (read('user_out') == 1))"),
    ] {
        let config = format!("checker_type: {kind}\nchecker: {{file: c.py, lang: py}}\n");
        let folder = problem(&config, &[("1", 2), ("2", 1)]);
        let opening = "import sys\na = sys.argv\nread = lambda name: int(open(name).read())\n";
        folder.write("p/testdata/c.py", format!("{opening}{body}\n"));
        assert_eq!(graded(&folder, "print(3 - int(input()))"), "AC WA 50", "{kind}");
    }
}

#[test]
fn an_interactor_rules_on_stderr_and_the_solution_is_left_to_end() {
    let folder = problem("type: interactive\ninteractor: i.py\n", &[("1", 1), ("2", 2)]);
    folder.write(
        "p/testdata/i.py",
        "import sys\nprint(open(sys.argv[1]).read(), flush=True)\ninput()\n\
         sys.stderr.write('points 0.25 ')\nsys.exit(7)\n",
    );
    let source =
        "import sys\nn = int(input())\nprint(n, flush=True)\nsys.stdin.read()\nsys.exit(n - 1)";
    assert_eq!(graded(&folder, source), "PC RE 12");
}

#[test]
fn another_programs_config_does_not_make_a_hydro_problem() {
    let folder = Folder::new();
    folder.write("p/config.yaml", "theme: dark\n").write("p/1.in", "").write("p/1.out", "1 1\n");
    assert_eq!(graded(&folder, "print(1)\nprint(1)"), "AC 100");
}

#[test]
fn what_is_unsupported_or_inconsistent_is_named() {
    for (config, words) in [
        ("type: objective", "the problem type `objective`"),
        ("multi_pass: 2", "several passes"),
        ("time_limit_rate: {py: 2}", "limits that depend on the language"),
        ("user_extra_files: [compile.sh]", "files that are added to a submission"),
        ("checker_type: testlib\nchecker: pointscmp", "`pointscmp` without its source"),
        ("checker_type: syzoj\nchecker: c.py", "reads the submission's source"),
        ("1.in:\n  timeLimit: 1000", "Luogu"),
        ("subtasks: [{if: [1], cases: [{}]}]", "depend on itself"),
        ("time: soon", "`time` is wrong"),
    ] {
        let folder = problem(config, &[("1", 1)]);
        folder.write("p/testdata/c.py", "open('code')").judge("verify p").exits(2).says(words);
    }
}
