//! Checkers under each protocol, groups, several passes, named files and output-only problems.

use serde_json::{Value, json};

use crate::support::{Folder, each, zipped};

/// Reads `given`, `output` and `answer` in the protocol's way.
fn preamble(protocol: &str) -> String {
    let (output, answer) = match protocol {
        "testlib" => ("open(sys.argv[2])", 3),
        "cms" => ("open(sys.argv[3])", 2),
        _ => ("sys.stdin", 2),
    };
    format!(
        "import os, sys\ngiven = open(sys.argv[1]).read()\noutput = {output}.read()\nanswer = open(sys.argv[{answer}]).read()\n"
    )
}

fn with_checker(protocol: &str, body: &str, more_settings: &str) -> Folder {
    let folder = Folder::sum_workspace();
    folder.write("problems/sum/problem.toml", format!("{more_settings}\n[checker]\nprogram = 'check.py'\nprotocol = '{protocol}'\npoints_scale = 10"));
    folder.write("problems/sum/check.py", preamble(protocol) + body).write("sum.py", "print(3)");
    folder
}

fn first_test(document: &Value) -> &Value {
    &document["results"][0]["tests"][0]
}

#[test]
fn each_protocol_tells_output_from_answer() {
    for (protocol, verdict) in [
        ("testlib", "print(words, file=sys.stderr)\nsys.exit(0 if good else 1)"),
        ("cms", "print(words, file=sys.stderr)\nprint(1.0 if good else 0.0)"),
        (
            "kattis",
            "open(sys.argv[3] + 'judgemessage.txt', 'w').write(words)\nsys.exit(42 if good else 43)",
        ),
    ] {
        let body = format!(
            "good = int(output) >= int(answer)\nwords = f'{{int(output)}} for {{given}}'\n{verdict}"
        );
        let folder = with_checker(protocol, &body, "");
        folder.write("sum.py", "print(9)").judge("test sum.py").exits(0);
        folder
            .write("sum.py", "print(2)")
            .judge("test sum.py")
            .exits(1)
            .says("WA")
            .says("2 for 1 2");
    }
}

#[test]
fn each_protocol_gives_partial_credit() {
    for (protocol, body) in [
        ("testlib", "print('points 2.5 nearly', file=sys.stderr)\nsys.exit(7)"),
        ("cms", "print(0.25)\nprint('translate:partial', file=sys.stderr)"),
        ("kattis", "open(sys.argv[3] + 'score.txt', 'w').write('2.5\\n')\nsys.exit(42)"),
        ("kattis", "open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.25')\nsys.exit(42)"),
    ] {
        let result = &with_checker(protocol, body, "").json("test sum.py", 1)["results"][0];
        assert_eq!((&result["verdict"], &result["score"]), (&json!("PC"), &json!(25.0)), "{body}");
    }
}

#[test]
fn a_broken_checker_is_a_judge_error() {
    for (protocol, body, cause) in [
        ("testlib", "os.abort()", "SIGABRT"),
        ("testlib", "import time\ntime.sleep(20)", "wall time limit"),
        ("testlib", "int('x')", "uncaught exception"),
        ("testlib", "print('checking', end='', file=sys.stderr)\nint('x')", "uncaught exception"),
        ("testlib", "sys.exit(3)", "FAIL"),
        ("testlib", "sys.exit(42)", "code 42"),
        ("testlib", "print('points 11', file=sys.stderr)\nsys.exit(7)", "from 0 to 10"),
        ("testlib", "def (", "does not compile"),
        ("kattis", "", "code 0"),
        ("kattis", "int('x')", "code 1"),
        ("cms", "print('yes')", "not a number"),
        ("cms", "print(1.0)\nsys.exit(1)", "code 1"),
    ] {
        let folder = with_checker(protocol, body, "");
        folder.write("judge.toml", "[tools]\ntime_limit = 1");
        let document = folder.json("test sum.py", 3);
        assert!(
            first_test(&document)["message"].as_str().unwrap().contains(cause),
            "{body}: {}",
            first_test(&document)
        );
        assert_eq!(document["results"][0]["score"], json!(null));
    }
}

#[test]
fn a_broken_checkers_stderr_is_shown_once() {
    let folder = with_checker("testlib", "raise ValueError('no ' + 'luck')", "");
    folder.write("problems/sum/tests/2.in", "").write("problems/sum/tests/2.ans", "");
    folder.write("submissions/ada/sum.py", "print(3)").write("submissions/bob/sum.py", "print(4)");
    for command in ["grade", "test sum.py"] {
        assert_eq!(
            folder.judge(command).exits(3).text().matches("ValueError: no luck").count(),
            1,
            "{command}"
        );
    }
}

#[test]
fn a_checker_has_its_own_limits_and_is_not_asked_about_a_failed_run() {
    let body = "held = b'x' * (100 << 20)\nimport time\nwhile time.process_time() < 0.7:\n    pass";
    let folder = with_checker("testlib", body, "time_limit = 0.5\nmemory_limit = 48");
    folder.judge("test sum.py").exits(0);
    folder.write("sum.py", "raise SystemExit(5)");
    assert_eq!(first_test(&folder.json("test sum.py", 1))["verdict"], "RE");
}

#[test]
fn a_checker_can_be_named_on_the_command_line_and_reconciles_references() {
    let folder = Folder::new();
    folder
        .write("1.in", "")
        .write("one.py", "print(1)")
        .write("three.py", "print(3)")
        .write("two.py", "print(2)");
    folder.write("odd.py", preamble("kattis") + "sys.exit(42 if int(output) % 2 else 43)");
    let references = "--reference one.py --reference three.py";
    folder.judge(&format!("test one.py {references}")).exits(3).says("needs a checker");
    let document = folder.json(
        &format!("test three.py two.py {references} --checker odd.py --checker-protocol kattis"),
        1,
    );
    assert_eq!(each(&document["results"], "verdict"), "AC WA");
}

#[test]
fn only_what_the_checker_hands_on_survives_a_pass() {
    let body = "
seen = os.path.exists('feedback/seen')
if given == '1 2\\n' or output == 'again\\n':
    open('feedback/seen', 'w').close()
    open('feedback/nextpass.in', 'w').write('second ' + output)
    sys.exit(42)
sys.exit(42 if seen and output == 'second first\\n' else 43)";
    let folder = with_checker("kattis", body, "passes = 2");
    let relay = "import os\nline = input()\nassert not os.path.exists('note')\nopen('note', 'w').close()\nprint('first' if line == '1 2' else line)";
    folder.write("sum.py", relay).judge("test sum.py").exits(0);
    folder.write("sum.py", "print('first')").judge("test sum.py").exits(1).says("pass 2");
    folder.write("sum.py", "print('again')").judge("test sum.py").exits(3).says("asked for pass 3");
}

#[test]
fn named_files_replace_the_standard_streams() {
    let folder = Folder::sum_workspace();
    folder.write(
        "problems/sum/problem.toml",
        "input_file = 'sum.in'\noutput_file = 'sum.out'\nreferences = ['files.py']",
    );
    folder.write("problems/sum/tests/2.in", "5 5\r\n");
    let files = "open('sum.out', 'w').write(str(sum(map(int, open('sum.in').read().split()))))\nprint('chatter')";
    folder.write("problems/sum/files.py", files).judge("test problems/sum/files.py").exits(0);
    folder
        .write("sum.py", "print(3)")
        .judge("test sum.py")
        .exits(1)
        .says("WA")
        .says("sum.out")
        .says("printed to stdout");
}

const GROUPS: &str = "
[[groups]]
name = 'small'
points = 30
tests = ['sample/*', 'small/*']

[[groups]]
name = 'large'
points = 70
tests = ['small/*', 'large/*']
scoring = 'sum'
requires = ['small']
";

fn with_groups(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("judge.toml", "sandbox = 'preferred'").write("problems/p/problem.toml", settings);
    for (name, number) in
        [("sample/1", 1), ("small/1", 2), ("small/2", 3), ("large/1", 10), ("large/2", 20)]
    {
        folder.write(format!("problems/p/tests/{name}.in"), format!("{number}\n"));
        folder.write(format!("problems/p/tests/{name}.ans"), format!("{number}\n"));
    }
    folder
}

#[test]
fn groups_are_scored_with_their_dependencies_and_share_tests() {
    let folder = with_groups(GROUPS);
    for (contestant, wrong_on) in [("a", 0), ("b", 20), ("c", 1)] {
        folder.write(
            format!("submissions/{contestant}/p.py"),
            format!("n = int(input())\nprint(n if n != {wrong_on} else -1)"),
        );
    }
    for jobs in [1, 4] {
        let results = &folder.json(&format!("grade --fresh -j{jobs}"), 0)["results"];
        assert_eq!(each(&results[0]["tests"], "name"), "sample/1 large/1 large/2 small/1 small/2");
        assert_eq!(
            [0, 1, 2].map(|index| results[index]["score"].as_f64().unwrap()),
            [100.0, 82.5, 0.0]
        );
        assert_eq!(
            results[1]["groups"][1],
            json!({"name": "large", "verdict": "WA", "score": 52.5, "max_score": 70.0, "blocked_by": null})
        );
        assert_eq!(each(&results[2]["tests"], "verdict"), "WA SKIP SKIP SKIP SKIP");
        assert_eq!(results[2]["groups"][1]["blocked_by"], "small");
    }
    folder.judge("grade submissions/b").says("52.5");
}

#[test]
fn mistakes_in_groups_are_located() {
    for (from, to, line, cause) in [
        ("points = 30", "requires = ['large']", 4, "cycle: small -> large -> small"),
        ("['small/*', 'large/*']", "['huge/*']", 8, "`large` matches no test"),
        ("'small/*', 'large/*'", "'large/1'", 3, "large/2 is in no group"),
        ("requires = ['small']", "requires = ['smal']", 12, "the nearest is `small`"),
        ("name = 'large'", "name = 'small'", 8, "already a group"),
        ("points = 70", "points = -1", 9, "between 0"),
    ] {
        let folder = with_groups(&GROUPS.replace(from, to));
        let document = folder.write("p.py", "").json("test p.py", 2);
        let error = document["diagnostics"].as_array().unwrap().last().unwrap();
        assert_eq!(error["line"], line, "{error}");
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
    }
}

#[test]
fn output_only_submissions_are_folders_or_zips() {
    let folder = with_groups("output_only = true\noutput_limit = '1KiB'");
    folder
        .write("submissions/a/p/small/1.out", "\u{FEFF}2\r\n")
        .write("submissions/a/p/large/2.out", "21");
    std::os::unix::fs::symlink(
        folder.path("problems/p/tests/small/2.ans"),
        folder.path("submissions/a/p/small/2.out"),
    )
    .unwrap();
    let flood = " ".repeat(1 << 20);
    let outputs = [
        ("mine/sample/1.out", "1"),
        ("mine/large/1.out", "10"),
        ("mine/large/2.out", &flood),
        ("__MACOSX/mine/large/1.out", ""),
    ];
    folder.write("submissions/b/p.zip", zipped(&outputs));
    folder.write("submissions/c/p.zip", "not a zip").write("submissions/d/p.py", "print(input())");
    let document = folder.json("grade", 0);
    assert_eq!(each(&document["results"][0]["tests"], "verdict"), "WA WA WA AC WA");
    assert_eq!(each(&document["results"][1]["tests"], "verdict"), "AC AC OLE WA WA");
    assert_eq!(each(&document["results"], "verdict"), "WA OLE CE");
    assert_eq!(
        each(&document["not_graded"], "file"),
        "submissions/a/p/small/2.out submissions/d/p.py"
    );
}

#[test]
fn a_referee_that_exits_with_1_after_an_error_of_its_own_is_a_judge_error() {
    let folder = Folder::sum_workspace();
    let source = "#include <stdio.h>\nint main(void) { if (!fopen(\"absent.txt\", \"r\")) perror(\"absent.txt\"); return 1; }";
    folder.write("problems/sum/jury.c", source).write("sum.py", "print(3)");
    for table in ["checker", "interactor"] {
        folder.write("problems/sum/problem.toml", format!("{table}.program = 'jury.c'"));
        folder
            .judge("test sum.py")
            .exits(3)
            .says("code 1 after an error of its own")
            .says("absent.txt");
    }
}

#[test]
fn a_referee_that_quotes_the_contestant_is_not_taken_for_broken() {
    let folder = Folder::sum_workspace();
    let quotes = |file| {
        format!("import sys\nsaid = {file}.read()\nsys.exit(None if said == '3\\n' else said)")
    };
    folder.write("problems/sum/check.py", quotes("open(sys.argv[2])"));
    folder.write("problems/sum/talk.py", quotes("sys.stdin"));
    folder
        .write_executable("problems/sum/check", "#!/bin/sh\ncat \"$2\" >&2\ncmp -s \"$2\" \"$3\"");
    for setting in [
        "checker.program = 'check.py'",
        "checker.program = 'check'",
        "interactor.program = 'talk.py'",
    ] {
        folder.write("problems/sum/problem.toml", setting);
        for said in
            ["Traceback (most recent call last):", "a: No such file or directory", "panic: a"]
        {
            folder.write("sum.py", format!("print({said:?})"));
            assert_eq!(
                first_test(&folder.json("test sum.py", 1))["verdict"],
                "WA",
                "{setting}: {said}"
            );
        }
    }
}
