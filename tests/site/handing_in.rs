//! What a contestant may send, and is told.

use super::*;
use crate::support::{each, zipped};

const SUBMIT: &str = "problems/sum/submit";
const RUN: &str = "problems/sum/run";

#[track_caller]
fn assert_says(reply: Reply, status: u16, words: &str) {
    assert!(
        reply.status == status && reply.body.contains(words),
        "not {status} with `{words}`: {reply:?}"
    );
}

#[test]
fn secret_tests_are_explained_only_once_the_round_reveals_them() {
    let site = Site::start(
        &format!("problems = {{ sum = 30 }}\ndue = {}\nreveal = \"after-due\"", at(60)),
        "",
    );
    let told = site.graded("ann", SMALL);
    assert_fields(
        &told,
        json!({ "verdict": "WA", "score": 12.0, "max_score": 30.0, "language": "python" }),
    );
    assert_eq!(each(&told["tests"], "name"), "sample/1 #2 #3");
    assert!(site.graded("bob", WRONG)["tests"][0]["feedback"].as_str().unwrap().contains("1 - 3"));
    assert!(site.page("sam", "/rounds/r/submissions/1").contains(SECRET_INPUT));

    site.act("people/bob/extension", &format!("due={}&reason=Ill", at(120)));
    write_rounds(&site.folder, &format!("due = {}\nreveal = \"after-due\"", at(-1)));
    site.wait_for_page("ann", "/rounds/r", "Over");
    assert_says(site.try_to_hand_in("ann", SUM), 403, "the round is over");
    assert_eq!(site.graded("bob", SUM)["score"], 100.0);
    assert!(!site.page("ann", "/rounds/r/submissions/1").contains(SECRET_INPUT));
    site.act("people/bob/extension", "due=&reason=Well");
    assert!(site.page("ann", "/rounds/r/submissions/1").contains(SECRET_INPUT));
}

#[test]
fn files_are_taken_as_students_send_them() {
    let site = Site::start("", "");
    let (main, helper) = (
        "from adding import add\nprint(add(input()))",
        "def add(line): return sum(map(int, line.split()))",
    );
    let zip = zipped(&[
        ("hw/main.py", main),
        ("hw/adding.py", helper),
        ("__MACOSX/hw/._main.py", ""),
        ("hw/.DS_Store", ""),
    ]);
    let utf16 = Vec::from_iter(
        [0xFF, 0xFE].into_iter().chain(SUM.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    let in_c = b"#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b); }";
    let forms: [Form; 7] = [
        // The language and the text are left over from an earlier program.
        &[("language", b"cpp"), ("source", b"int main() {}"), ("My Sum (1).PY", SUM.as_bytes())],
        &[("language", b"python"), ("answer.txt", &utf16)],
        &[("main.py", main.as_bytes()), ("adding.py", helper.as_bytes())],
        &[("language", b"python"), ("hw.zip", &zip)],
        &[
            ("language", b"Python3"),
            ("source", b"if 1:\r\n  print(sum(map(int, input().split())))\r\n"),
        ],
        &[("sum.py", main.as_bytes()), ("adding.py", helper.as_bytes())],
        &[("language", b"python"), ("gen.py", b"print(1, 2)"), ("sum.c", in_c)],
    ];
    for (number, form) in (1..).zip(forms) {
        assert_eq!(site.upload("ann", SUBMIT, form).status, 303);
        assert_fields(&site.when("ann", number, "done"), json!({ "id": number, "verdict": "AC" }));
    }
    assert_eq!(site.page("ann", "/rounds/r/submissions/4/files/adding.py"), helper);
    site.assert_export_agrees();
}

#[test]
fn what_cannot_be_taken_is_refused_with_the_cause_and_not_kept() {
    let site = Site::start("", "");
    let (long, python) = ("#".repeat((256 << 10) + 1), ("language", &b"python"[..]));
    let bomb = zipped(&[("a.py", &*long)]);
    let deep = zipped(&[("a.py", "1"), (&*("d/".repeat(16) + "a.txt"), "")]);
    let forms: [(Form, _, _); 11] = [
        (&[("sum.zip", &deep)], 422, "deeper than the limit"),
        (&[python, ("gen.py", b"1"), ("mine.c", b"1")], 422, "sources in python and in c"),
        (&[python, ("source", b" \r\n")], 422, "There is no program"),
        (&[("source", b"1")], 422, "Choose the language"),
        (&[("language", b"pithon"), ("source", b"1")], 422, "the nearest is `python"),
        (&[("language", b"executable"), ("source", b"#!/bin/sh")], 422, "hand in a source"),
        (&[python, ("sum.docx", b"PK")], 422, "No file is a source"),
        (&[("sum.zip", b"PK")], 422, "The zip cannot be read"),
        (&[("a.py", b"1"), ("a.py", b"2")], 422, "the same name"),
        (&[python, ("source", long.as_bytes())], 413, "limit of 256 KiB"),
        (&[("sum.zip", &bomb)], 413, "limit of 256 KiB"),
    ];
    forms.into_iter().for_each(|(form, status, words)| {
        assert_says(site.upload("ann", SUBMIT, form), status, words)
    });
    assert_says(
        site.ask("ann", "POST /api/v1/submissions", r#"{"round": "r"}"#),
        400,
        "missing field `problem`",
    );
    assert!(site.page("sam", "/rounds/r/submissions").contains("0 in all"));

    let statuses = Vec::from_iter((0..31).map(|_| site.try_to_hand_in("bob", "").status));
    assert_eq!(statuses, [[422; 30].as_slice(), &[429]].concat());
    assert_eq!(site.try_to_hand_in("cy", SUM).status, 202);
}

#[test]
fn a_run_takes_the_samples_or_ones_own_input_and_hands_nothing_in() {
    let site = Site::start("", "");
    let run = |source: &str, on: &str| {
        site.upload(
            "ann",
            RUN,
            &[
                ("language", b"python"),
                ("source", source.as_bytes()),
                ("on", on.as_bytes()),
                ("input", b"1200 34"),
            ],
        )
    };
    assert_says(run(SMALL, "samples"), 200, "Accepted");
    assert_says(run(WRONG, "samples"), 200, "Difference");
    assert_says(run("print(", "samples"), 200, "SyntaxError");
    assert_says(run(SUM, "input"), 200, "\n1234\n");
    assert_says(run("1 / 0", "input"), 200, "ZeroDivisionError");
    assert!(site.page("sam", "/rounds/r/submissions").contains("0 in all"));

    // A program that is built with a grader could print it.
    site.folder.write(
        "problems/sum/grader.py",
        "import solution # the jury's own\nprint(solution.add(input()))",
    );
    site.folder.write("problems/sum/problem.toml", "[graders]\npython = [\"grader.py\"]");
    eventually("its own input is refused", || {
        !site.page("ann", "/rounds/r/problems/sum").contains("an input of your own")
    });
    let prying = "import sys\nprint(open(sys.argv[0]).read())\ndef add(line): return 3";
    assert_says(run(prying, "input"), 422, "takes no input of your own");
    let ran = run(prying, "samples").body;
    assert!(ran.contains("Wrong answer") && !ran.contains("jury&#39;s own"), "{ran}");
}

#[test]
fn functions_unit_tests_and_outputs_are_handed_in_too() {
    let folder = workspace("problems = [\"call\", \"units\", \"fixed\"]");
    let call = "[function]\nsignature = \"twice(n: int) -> int\"\n[[tests]]\nname = \"sample/1\"\ninput = \"2\"\noutput = \"4\"";
    folder.write("problems/call/problem.toml", call);
    folder.write(
        "problems/units/problem.toml",
        "[unit_tests]\nsamples = [\"test_open.py\"]\nfiles = [\"test_hidden.py\"]",
    );
    for (name, number) in [("open", 2), ("hidden", 271_828)] {
        let case = format!(
            "import unittest, solution\nclass T(unittest.TestCase):\n def test_{name}(self): self.assertEqual(solution.twice({number}), {})\n",
            2 * number
        );
        folder.write(format!("problems/units/test_{name}.py"), case);
    }
    folder.write(
        "problems/fixed/task.yaml",
        "name: fixed\ntitle: Fixed\noutput_only: true\nn_input: 1\n",
    );
    folder
        .write("problems/fixed/input/input0.txt", "5\n")
        .write("problems/fixed/output/output0.txt", "10\n");
    let site = Site::in_folder(folder, "");

    let twice = ("a.py", &b"def twice(n): return min(2 * n, 1234)"[..]);
    assert!(site.page("ann", "/rounds/r/problems/call").contains("twice(n: int) -&#62; int"));
    assert_says(
        site.upload("ann", "problems/call/run", &[twice, ("on", b"input"), ("input", b"999")]),
        200,
        "\n1234\n",
    );
    assert_says(
        site.upload("ann", "problems/call/run", &[twice, ("on", b"input"), ("input", b"a b")]),
        422,
        "JSON",
    );
    let (page, ran) = (
        site.page("ann", "/rounds/r/problems/units"),
        site.upload("ann", "problems/units/run", &[twice]).body,
    );
    assert!(
        page.contains("def test_open")
            && ran.contains("Accepted")
            && !(page + &ran).contains("test_hidden")
    );

    let page = site.page("ann", "/rounds/r/problems/fixed");
    let input = page.split("/files/").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(site.page("ann", &format!("/rounds/r/problems/fixed/files/{input}")), "5\n");
    let output = input.replace(".in", ".out");
    for (number, (problem, file, verdict)) in (1..).zip([
        ("call", twice, "AC"),
        ("units", twice, "WA"),
        ("fixed", (&*output, &b"10"[..]), "AC"),
    ]) {
        assert_eq!(site.upload("ann", &format!("problems/{problem}/submit"), &[file]).status, 303);
        assert_eq!(site.when("ann", number, "done")["verdict"], verdict);
    }
    site.wait_for_page("ann", "/rounds/r", "200 / 300");
    site.assert_export_agrees();
}
