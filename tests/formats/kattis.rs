//! Kattis packages, from their files to verdicts and scores.

use serde_json::Value;

use crate::support::{Folder, assert_has, each};

const CURRENT: &str = "problem_format_version: 2025-09\n";
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";

/// Prints its input, unless `fault` does something to `n`.
fn echo_but(fault: &str) -> String {
    ECHO.replace("printf", &format!("{fault}; printf"))
}

/// The package `p`, in which each test's answer is its input.
fn package(settings: &str, tests: &[(&str, i32)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", settings).write("p/.timelimit", "1");
    for (name, number) in tests {
        for extension in ["in", "ans"] {
            folder.write(format!("p/data/{name}.{extension}"), format!("{number}\n"));
        }
    }
    folder
}

fn olympiad() -> Folder {
    let tests = [
        ("sample/1", 0),
        ("secret/a/1", 1),
        ("secret/a/2", 2),
        ("secret/b/1", 3),
        ("secret/b/2", 4),
    ];
    let folder = package("type: scoring", &tests);
    folder.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    );
    folder.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    for (group, points) in [("a", 30), ("b", 70)] {
        let settings = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}");
        folder.write(format!("p/data/secret/{group}/testdata.yaml"), settings);
    }
    folder
}

fn outcome(result: &Value) -> String {
    format!("{} {}/{}", result["verdict"].as_str().unwrap(), result["score"], result["max_score"])
}

fn tested(folder: &Folder, solution: &str, code: i32) -> Value {
    folder.json(&format!("test {solution} -p p"), code)["results"][0].take()
}

fn verified(document: &Value) -> Vec<String> {
    let line = |result: &Value| {
        let name = result["submission"].as_str().unwrap().trim_start_matches("p/submissions/");
        format!("{name} {}", result["as_expected"])
    };
    document["results"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_pass_fail_problem_scores_all_or_nothing_and_ignores_case() {
    let folder = package("", &[("secret/1", 1), ("secret/2", 2)]);
    folder.write("p/data/secret/1.ans", "YES\n").write("p/data/secret/2.ans", "No\n");
    folder
        .write("right.py", "print('yes' if input() == '1' else 'NO')")
        .write("half.py", "print('yes')");
    assert_eq!(outcome(&tested(&folder, "right.py", 0)), "AC 100.0/100.0");
    let half = tested(&folder, "half.py", 1);
    assert_eq!(outcome(&half), "WA 0.0/100.0");
    assert_eq!(each(&half["groups"], "name"), "");
}

#[test]
fn grade_skips_the_rest_of_a_failed_group_whatever_the_jobs() {
    let folder = olympiad();
    folder.write("in/ada.c", echo_but("n += n < 2"));
    for jobs in [1, 3] {
        let document =
            folder.json(&format!("grade in -p p --fresh --sandbox preferred -j{jobs}"), 0);
        let result = &document["results"][0];
        assert_eq!(outcome(result), "AC 70.0/100.0");
        assert_eq!(each(&result["tests"], "verdict"), "WA WA SKIP AC AC");
        assert_eq!(each(&result["groups"], "name"), "secret/a secret/b");
        assert_eq!(each(&result["groups"], "verdict"), "WA AC");
    }
}

#[test]
fn a_custom_grader_scores_a_group_and_its_failure_is_je() {
    let folder = olympiad();
    folder.write("echo.c", ECHO);
    folder.write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 7");
    let grader = "import sys\nprint('AC', len(sys.stdin.readlines()) * int(sys.argv[1]))";
    folder.write("p/graders/grader.py", grader);
    assert_eq!(outcome(&tested(&folder, "echo.c", 0)), "AC 44.0/100.0");
    folder.write("p/graders/grader.py", "raise SystemExit('out of ink')");
    folder
        .judge("test echo.c -p p")
        .exits(3)
        .says("the grader graders/grader.py")
        .says("out of ink");
}

#[test]
fn groups_of_2025_09_share_their_points_and_wait_for_those_they_require() {
    let tests = [("secret/a/1", 1), ("secret/b/deep/1", 2), ("secret/b/deep/2", 3)];
    let folder = package(&format!("{CURRENT}type: scoring\nconstants: {{half: 0.5}}"), &tests);
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20");
    let settings = "max_score: 80\nscore_aggregation: sum\nrequire_pass: secret/a";
    folder.write("p/data/secret/b/test_group.yaml", settings);
    folder.write("p/data/secret/b/deep/2.yaml", "output_validator_args: [halve]");
    folder.write(
        "p/output_validator/check.py",
        "import sys\nif input() != open(sys.argv[2]).read().strip(): sys.exit(43)\n\
         if 'halve' in sys.argv: open(sys.argv[3] + 'score_multiplier.txt', 'w').write('{{half}}')\n\
         sys.exit(42)",
    );
    folder.write("echo.c", ECHO).write("late.c", echo_but("n += n < 2"));
    assert_eq!(outcome(&tested(&folder, "echo.c", 0)), "AC 80.0/100.0");
    let late = tested(&folder, "late.c", 1);
    assert_eq!(outcome(&late), "WA 0.0/100.0");
    assert_eq!(late["groups"][1]["blocked_by"], "secret/a");
}

#[test]
fn included_files_drive_a_solution_and_win_over_its_own() {
    let folder = package("", &[("secret/1", 5)]);
    folder.write("p/include/python3/main.py", "from lib import f\nprint(f(input()))");
    folder.write("p/include/c/driver.c", format!("int f(int);\n{}", echo_but("n = f(n)")));
    folder.write("lib.py", "def f(n): return n");
    folder
        .write("mine/f.c", "int f(int n) { return n; }")
        .write("mine/driver.c", "int main(void) {}");
    folder.judge("test lib.py mine -p p").exits(0);
}

#[test]
fn a_solution_gets_the_test_s_arguments_and_files_and_the_included_data() {
    let folder = package(CURRENT, &[("secret/1", 123)]);
    folder
        .write("p/data/secret/1.yaml", "args: [1]")
        .write("p/data/secret/1.files/sub/own.txt", "2");
    folder.write("p/include/default/common.txt", "3");
    let source =
        "import sys\nprint(sys.argv[1] + open('sub/own.txt').read() + open('common.txt').read())";
    folder.write("a.py", source).judge("test a.py -p p").exits(0);
}

#[test]
fn a_ruled_out_language_or_size_does_not_compile() {
    let folder =
        package(&format!("{CURRENT}languages: [c]\nlimits: {{code: 1}}"), &[("secret/1", 1)]);
    folder.write("a.py", "print(1)").write("long.c", ECHO.to_owned() + &"\n".repeat(1024));
    folder.judge("test a.py -p p").exits(1).says("this problem allows c");
    folder.judge("test long.c -p p").exits(1).says("limit of 1 KiB");
}

#[test]
fn an_interactor_is_built_and_started_by_its_scripts() {
    let folder = package("validation: custom interactive", &[("secret/1", 7)]);
    folder.write("p/output_validators/v/build", "#!/bin/sh\necho 42 > code\n");
    let run = "cat \"$1\"; read -r reply\n[ \"$reply\" = 7 ] || exit 43\nexit \"$(cat \"${0%/*}/code\")\"\n";
    folder.write("p/output_validators/v/run", run);
    folder.write("echo.c", ECHO).write("off.c", echo_but("n++"));
    assert_eq!(tested(&folder, "echo.c", 0)["verdict"], "AC");
    assert_eq!(tested(&folder, "off.c", 1)["verdict"], "WA");
    folder.write("p/output_validators/v/build", "#!/bin/sh\necho no tools >&2; exit 1\n");
    folder.judge("test echo.c -p p").exits(3).says("no tools");
}

#[test]
fn the_time_limit_is_measured_once_on_all_tests() {
    let folder = package("", &[("secret/1", 1), ("secret/2", 2)]).with_own_cache();
    std::fs::remove_file(folder.path("p/.timelimit")).unwrap();
    folder.write("p/problem.yaml", "limits: {time_multiplier: 50, time_resolution: 0.001}");
    let busy = echo_but("while (n == 2 && clock() < CLOCKS_PER_SEC / 10) {}");
    folder.write("p/submissions/accepted/busy.c", format!("#include <time.h>\n{busy}"));
    folder.write("echo.c", ECHO);
    let limit =
        |arguments| folder.json(arguments, 0)["problems"][0]["time_limit_ms"].as_f64().unwrap();
    let first = limit("test echo.c -p p --only secret/1");
    assert!(first >= 4000.0, "{first}");
    assert_eq!(limit("verify p"), first);
    assert_eq!(limit("test echo.c -p p --time-limit 3"), 3000.0);
    folder.judge("test echo.c -p p").says("states no time limit").says("busy.c on secret/2");
}

#[test]
fn a_time_limit_is_inferred_only_if_all_that_count_are_accepted() {
    let folder = package("", &[("secret/1", 1)]);
    std::fs::remove_file(folder.path("p/.timelimit")).unwrap();
    folder.write("class/ada.c", ECHO);
    let is_unknown = |options: &str, cause: &str| {
        let document = folder.json(&format!("grade class -p p {options}"), 3);
        assert_eq!(each(&document["results"], "verdict"), "JE");
        assert_has(&document["results"][0]["message"], cause);
        folder
            .judge(&format!("test class/ada.c -p p {options}"))
            .exits(3)
            .says(cause)
            .says(".timelimit");
        folder
            .judge(&format!("verify p {options}"))
            .exits(1)
            .says("[time-limit-unknown]")
            .says(cause);
        folder.judge(&format!("grade class -p p --time-limit 1 {options}")).exits(0).says("1 AC");
    };
    is_unknown("", "it has no accepted submission");
    folder.write("p/submissions/accepted/a.c", ECHO);
    for (name, source, cause) in [
        ("b.c", "int main() { return 1; }", "b.c gets RE on secret/1"),
        ("b.c", "int main() {}", "b.c gets WA on secret/1"),
        ("b.c", "no C", "b.c does not compile here"),
        ("b.ml", "let () = ()", "b.ml does not compile here (b.ml is neither"),
    ] {
        let name = format!("p/submissions/accepted/{name}");
        folder.write(&name, source);
        is_unknown("", cause);
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    // What one trial with other limits saw is not kept for later runs.
    let large = echo_but(
        "static volatile char a[64 << 20]; for (int i = 0; i < sizeof a; i += 999) a[i] = 1",
    );
    folder.write("p/submissions/accepted/b.c", large);
    is_unknown("--memory-limit 32MiB", "b.c gets MLE");
    folder.judge("grade class -p p").exits(0).says("states no time limit, so it gets");
}

#[test]
fn legacy_labels_are_held_against_the_first_failure() {
    let folder = package("", &[("secret/1", 1), ("secret/2", 2), ("secret/3", 3)]);
    let wrong_then_crash = echo_but("if (n++ > 1) return 1");
    folder.write("p/submissions/accepted/echo.c", ECHO);
    folder.write("judge.toml", "[languages.python2]\nrun = 'absent-python2 {main}'");
    folder.write("p/submissions/accepted/old.py", "#!/usr/bin/env python2\nprint raw_input()");
    folder.write("p/submissions/accepted/unmarked.py", "print 1");
    folder.write("p/submissions/accepted/echo.ml", "let () = ()");
    folder.write("p/submissions/wrong_answer/a.c", &wrong_then_crash);
    folder.write("p/submissions/run_time_error/a.c", &wrong_then_crash);
    folder.write("p/submissions/slow_accepted/a.c", "never built");
    folder.write("p/input_validators/format.ctd", "INT(1,3) NEWLINE");
    let document = folder.json("verify p", 1);
    assert_eq!(
        verified(&document),
        ["accepted/echo.c true", "run_time_error/a.c false", "wrong_answer/a.c true"]
    );
    assert_eq!(each(&document["results"][2]["tests"], "verdict"), "WA SKIP SKIP");
    assert_eq!(document["not_graded"].as_array().unwrap().len(), 3);
    folder.judge("verify p").says("format.ctd, which cannot be run here").says("slow_accepted/a.c");
    folder.judge("test p/submissions/accepted/old.py -p p").exits(3).says("python2");
}

#[test]
fn a_legacy_label_may_be_met_within_the_safety_margin() {
    let folder = package("limits: {time_safety_margin: 20}", &[("secret/1", 1), ("secret/2", 2)]);
    folder.write("p/.timelimit", "0.1");
    let busy = echo_but("while (clock() < CLOCKS_PER_SEC / 5) {}");
    folder.write("p/submissions/accepted/busy.c", format!("#include <time.h>\n{busy}"));
    folder.judge("verify p").exits(0).says("only with 20 times the limit");
}

#[test]
fn partial_and_accepted_solutions_are_held_to_their_scores() {
    let folder = olympiad();
    for name in ["accepted", "partially_accepted"] {
        folder.write(format!("p/submissions/{name}/all.c"), ECHO);
        folder.write(format!("p/submissions/{name}/some.c"), echo_but("n += n < 2"));
    }
    (folder.judge("verify p").exits(1))
        .says("1 error")
        .says("all.c: [unexpected-verdict] should get part of the score")
        .says("some.c: [accepted-with-failure]");
}

#[test]
fn score_tags_ask_for_domjudge_s_scoring() {
    let folder = package(
        "type: scoring",
        &[("sample/1", 0), ("secret/a/1", 1), ("secret/a/2", 2), ("secret/b/1", 3)],
    );
    for group in ["", "secret"] {
        folder.write(format!("p/data/{group}/testdata.yaml"), "on_reject: continue");
    }
    folder.write("p/data/secret/a/testdata.yaml", "accept_score: 30");
    folder.write("p/data/secret/b/testdata.yaml", "accept_score: 70");
    folder.write("some.c", echo_but("n += n == 2"));
    assert_eq!(outcome(&tested(&folder, "some.c", 1)), "WA 0.0/131.0");
    folder.write("p/submissions/partial/a.c", format!("// @EXPECTED_SCORE@: 70\n{ECHO}"));
    assert_eq!(outcome(&tested(&folder, "some.c", 1)), "WA 70.0/100.0");
    folder.judge("verify p").exits(1).says("as DOMjudge does").says("should score 70 but got 100");
}

#[test]
fn rules_of_2025_09_look_at_every_test() {
    let folder = package(CURRENT, &[("sample/1", 1), ("secret/easy", 2), ("secret/hard", 3)]);
    let wrong_then_crash = echo_but("if (n++ > 1) return 1");
    for name in ["wrong_answer/a.c", "run_time_error/a.c", "run_time_error/b.c", "rejected/a.c"] {
        folder.write(format!("p/submissions/{name}"), &wrong_then_crash);
    }
    folder.write("p/submissions/other/two/main.py", "print(0)");
    folder.write("p/submissions/other/two/right.py", "print(input())");
    folder.write(
        "p/submissions/submissions.yaml",
        "run_time_error: {permitted: [WA, RTE]}\n\
         run_time_error/{b,c}.*: {secret/*sy: {permitted: [AC]}}\n\
         other/two: {entrypoint: right.py, permitted: [AC]}\n",
    );
    assert_eq!(
        verified(&folder.json("verify p", 1)),
        [
            "other/two true",
            "rejected/a.c true",
            "run_time_error/a.c true",
            "run_time_error/b.c false",
            "wrong_answer/a.c false"
        ]
    );
}

#[test]
#[ignore = "needs pypy3"]
fn python_solutions_run_under_pypy_unless_told_otherwise() {
    let folder = package("", &[("secret/1", 1)]);
    folder.write("a.py", "import sys\nprint(int(sys.implementation.name == 'pypy'))");
    assert_eq!(tested(&folder, "a.py", 0)["language"], "pypy");
    assert_eq!(tested(&folder, "a.py --language python", 1)["language"], "python");
}

/// Writes the score 2, and accepts the output 1 alone.
const SCORES_ANYTHING: &str = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('2')\n\
    sys.exit(42 if input() == '1' else 43)";

#[test]
fn a_score_for_a_rejected_output_is_a_judge_error_except_to_domjudge() {
    for settings in ["type: scoring\nvalidation: custom score", &format!("{CURRENT}type: scoring")]
    {
        let folder = package(settings, &[("secret/1", 1), ("secret/2", 2)]);
        folder.write("p/output_validator/check.py", SCORES_ANYTHING).write("echo.c", ECHO);
        folder.judge("test echo.c -p p").exits(3).says("though its output was rejected");
    }
    let folder = package("validation: custom", &[("secret/2", 2)]);
    folder.write("p/output_validator/check.py", SCORES_ANYTHING).write("echo.c", ECHO);
    folder.judge("test echo.c -p p").exits(3).says("gave a score to an output that it rejected");

    folder.write("p/problem.yaml", "type: scoring\nvalidation: custom");
    folder.write("p/data/testdata.yaml", "").write("p/data/secret/testdata.yaml", "");
    folder.write("p/submissions/partial/a.c", "// @EXPECTED_SCORE@: 2");
    assert_eq!(outcome(&tested(&folder, "echo.c", 1)), "WA 2.0/null");
}

#[test]
fn an_output_validator_that_the_settings_do_not_ask_for_is_named() {
    let folder = package("", &[("secret/1", 1)]);
    folder.write("p/output_validators/check.py", "").write("echo.c", ECHO);
    folder.judge("test echo.c -p p").exits(0).says("does not say `validation: custom`");
}

#[test]
fn the_cases_for_validators_are_held_to_their_folders() {
    let folder = package(CURRENT, &[("secret/1", 1)]);
    folder.write(
        "p/input_validators/digit.py",
        "import re, sys\nsys.exit(42 if re.fullmatch(rb'[0-%b]\\n' % (sys.argv + ['9'])[1].encode(), \
         sys.stdin.buffer.read()) else 43)",
    );
    for (name, contents) in [
        ("invalid_input/crlf.in", "1\r\n"),
        ("invalid_input/small/five.in", "5\n"),
        ("invalid_input/small/test_group.yaml", "input_validator_args: ['4']"),
        ("invalid_answers/1.in", "1\n"),
    ] {
        folder.write(format!("p/data/{name}"), contents);
    }
    let output = |name: &str, text: &str| {
        for (extension, contents) in [("in", "1\n"), ("ans", "yes\n"), ("out", text)] {
            folder.write(format!("p/data/{name}.{extension}"), contents);
        }
    };
    output("invalid_output/no", "no");
    output("valid_output/loud", "YES");
    folder.judge("verify p").exits(0).says("1 invalid answer, as answer validators are not run");

    folder.write("p/data/invalid_input/five.in", "5\n");
    output("invalid_output/loud", "YES");
    output("valid_output/no", "no");
    let findings = &folder.json("verify p", 1)["findings"];
    let names = "invalid-input-accepted invalid-output-accepted valid-output-rejected";
    assert_eq!(each(findings, "name"), names);
    let files =
        "p/data/invalid_input/five.in p/data/invalid_output/loud.out p/data/valid_output/no.out";
    assert_eq!(each(findings, "file"), files);

    folder.write("p/input_validators/format.ctd", "EOF");
    folder.judge("verify p").says("1 invalid input, as a validator cannot be run here");
    std::fs::remove_dir_all(folder.path("p/input_validators")).unwrap();
    folder.judge("verify p").says("3 invalid inputs, as there is no validator to run");
}

#[test]
fn stress_takes_its_answers_from_an_accepted_submission_that_can_give_them() {
    let folder = package("", &[("secret/1", 1)]);
    folder
        .write("make.py", "import sys\nprint(sys.argv[1])")
        .write("bad.c", echo_but("n += n == 3"));
    let stress = |solution| {
        folder.judge(&format!("stress {solution} -p p --generator 'make.py {{seed}}' --runs 4"))
    };
    folder.write("p/submissions/accepted/a.c", echo_but("n++"));
    stress("bad.c").exits(2).says("submissions/accepted/a.c is not accepted").says("--reference");
    folder.write("p/submissions/accepted/b.c", ECHO);
    stress("bad.c").exits(1).says("p/submissions/accepted/b.c").says("gives the answers");
    stress("p/submissions/accepted/b.c").exits(2);

    folder.write("p/problem.yaml", "validation: custom").write("p/data/secret/1.ans", "best 1\n");
    folder.write(
        "p/output_validators/check.py",
        "import sys\nsys.exit(42 if open(sys.argv[2]).read().split()[1:] == [input()] else 43)",
    );
    std::fs::remove_file(folder.path("p/submissions/accepted/a.c")).unwrap();
    stress("bad.c").exits(2).says("the checker cannot use as an answer");
}

#[test]
fn templates_and_disabled_files_are_not_programs() {
    let folder = package("validation: custom", &[("secret/1", 1)]);
    folder.write(
        "p/output_validators/check.py",
        "import sys\nsys.exit(42 if sys.stdin.read() == '1\\n' else 43)",
    );
    for name in ["output_validators/a.ctd.template", "submissions/accepted/a.c.disabled"] {
        folder.write(format!("p/{name}"), "");
    }
    folder.judge("verify p").exits(0).never_says("a.ctd").never_says("a.c.");
}
