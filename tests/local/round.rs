//! Several problems in one folder, inputs without answers, and how much is shown.

use crate::support::{Folder, SUM, each, verdicts_and_score};

pub const ECHO: &str = "print(input())\n";

/// A adds, and B echoes.
pub fn round() -> Folder {
    let folder = Folder::new();
    folder.write("A.py", SUM).write("A1.in", "1 2\n").write("A1.out", "3\n");
    folder.write("B.py", ECHO).write("B1.in", "x\n").write("B1.out", "x\n");
    folder
}

#[track_caller]
pub fn tests_of(folder: &Folder, arguments: &str) -> String {
    each(&folder.json(&format!("test {arguments}"), 0)["results"][0]["tests"], "name")
}

#[test]
fn each_solution_takes_its_own_tests() {
    let folder = round();
    folder.write("B_slow.py", ECHO).write("other.py", ECHO).write("C.py", ECHO);
    for arguments in ["B.py", "./B_slow.py", "other.py -p b"] {
        assert_eq!(tests_of(&folder, arguments), "B1");
    }
    assert_eq!(each(&folder.json("test A.py B.py", 0)["results"], "problem"), "A B");
    folder
        .judge("test A.py")
        .exits(0)
        .says("the tests named for b are not run")
        .never_says("warning");
    folder.judge("test C.py").exits(2).says("no tests for C: name them like C1.in");
    folder.judge("test other.py").exits(2).says("-p (a, b)");
    folder.judge("test other.py -p D").exits(2).says("there is no problem or folder `D`");
    folder.write("big.in", "5\n").write("big.ans", "5\n");
    assert_eq!(tests_of(&folder, "B.py"), "B1 big");
}

#[test]
fn tests_may_lie_in_a_folder_of_the_solutions_name() {
    for (solution, test, name) in [
        ("B.py", "B/1", "1"),
        ("b.py", "B/tests/1", "1"),
        ("B_slow.py", "B/1", "1"),
        ("B.py", "tests/B/1", "B/1"),
        ("B/main.py", "B/1", "1"),
        ("day2/B.py", "day2/B1", "B1"),
    ] {
        let folder = Folder::new();
        folder
            .write(solution, ECHO)
            .write(format!("{test}.in"), "1\n")
            .write(format!("{test}.out"), "1\n");
        let other = test.replace('B', "A");
        folder.write(format!("{other}.in"), "1\n").write(format!("{other}.out"), "2\n");
        assert_eq!(tests_of(&folder, solution), name, "{test}");
    }
}

#[test]
fn no_test_that_may_be_the_solutions_is_left_out_without_a_word() {
    let folder = Folder::new();
    folder.write("a.py", ECHO).write("a1.in", "x\n").write("a1.out", "x\n");
    folder.write("b1.in", "x\n").write("b1.out", "y\n");
    folder.judge("test a.py -q").exits(0).says("warning: the tests named for b are not run");
    folder.judge("test a.py -p .").exits(1);

    let folder = round();
    folder.write("B/1.in", "y\n").write("B/1.out", "y\n").write("big.in", "1 1\n");
    let ran = folder.judge("test B.py").exits(0).says("AC 1 ");
    ran.says("warning: B1.in: is not run, like 1 other file: the tests of B.py are in B/");
}

#[test]
fn a_solution_in_a_folder_takes_that_folders_tests_unless_the_current_one_has_some_for_it() {
    for (solution, others, expected) in [
        ("two/main.py", &["A.py", "A1.in"][..], "own"),
        ("two/main.py", &["input.txt"], "own"),
        ("B/main.py", &["A/main.py", "1.in", "1.out"], "own"),
        ("ann/main.py", &["1.in", "1.out"], "1"),
    ] {
        let (folder, (inner, _)) = (Folder::new(), solution.split_once('/').unwrap());
        others.iter().for_each(|name| _ = folder.write(name, "1\n"));
        folder.write(format!("{inner}/own.in"), "x\n").write(format!("{inner}/own.out"), "x\n");
        assert_eq!(tests_of(folder.write(solution, ECHO), solution), expected, "{others:?}");
    }
}

#[test]
fn a_compilers_a_out_is_no_answer() {
    let folder = Folder::new();
    folder.write("a.py", ECHO).write("a.in", "x\n").write("a.out", "\x7FELF\x02");
    folder.judge("test a.py").exits(2).says("1 with no answer");
    folder.write("a.out", "x\n").judge("test a.py").exits(0);
}

#[test]
fn stress_names_its_test_for_the_solution() {
    let folder = round();
    folder.write("brute.py", "print('y')").write("gen.py", "print('z')");
    let found = folder.json(
        "stress B.py --reference brute.py --generator 'gen.py {seed}' --save --shrink-time 1ms",
        1,
    );
    assert_eq!(found["saved_input"], "B-stress-1.in");
    assert_eq!(verdicts_and_score(&folder.json("test B.py", 1)), "AC WA 50");
    assert_eq!(tests_of(&folder, "A.py"), "A1");
}

#[test]
fn an_input_without_an_answer_is_run_and_shown_and_never_accepted() {
    let folder = Folder::new();
    folder.write("a.py", SUM).write("2.in", "20 22\n");
    folder
        .judge("test a.py")
        .exits(2)
        .says("output │ 42")
        .says("nothing was judged")
        .never_says("AC");
    folder
        .write("1.in", "1 2\n")
        .write("1.ans", "3\n")
        .write("3.in", "1 1\n")
        .write("3.ans", "3\n");
    folder
        .judge("test a.py")
        .exits(2)
        .says("1/2 passed · 1 with no answer")
        .says("2.in: has no answer");
    let report = folder.json("test a.py --junit r.xml --csv r.csv", 2);
    assert_eq!(verdicts_and_score(&report), "AC SKIP WA 50");
    assert_eq!(report["results"][0]["tests"][1]["stdout"], "42\n");
    assert_eq!(report["partial"], serde_json::json!(["unanswered"]));
    assert!(
        folder.read("r.xml").contains("has no answer") && folder.read("r.csv").contains("partial")
    );
    folder.write("3.ans", "2\n").write("2.in", "not numbers\n");
    assert_eq!(folder.json("test a.py", 2)["results"][0]["verdict"], "RE");
    folder.write("class/ann/a.py", SUM);
    folder.judge("grade class -p . --sandbox preferred").says("has no answer").never_says("AC");
}

#[test]
fn verbose_shows_the_stderr_of_a_pass_and_quiet_shows_one_line() {
    let folder = round();
    folder.write("B.py", "import sys\nprint('debugging', file=sys.stderr)\nprint(input())");
    folder.judge("test B.py").exits(0).never_says("debugging");
    folder.judge("test B.py -v").exits(0).says("stderr │ debugging");
    assert_eq!(folder.judge("test B.py -q").exits(0).text().lines().count(), 1);
    assert_eq!(folder.write("C.py", "print(1)").judge("run C.py -q").exits(0).text(), "1\n");
}

#[test]
fn stress_without_a_validator_shows_the_case_of_the_first_wrong_line() {
    let cases = "for case in range(int(input())):\n input(); v = list(map(int, input().split()))\n print('YES'); print(ANSWER)";
    let queries = "n, q = map(int, input().split()); v = input().split()\nfor _ in range(q): v[0] = i = input(); print(ANSWER)";
    let sorting = "v = [input() for _ in range(int(input()))]\nprint(*ANSWER, sep='\\n')";
    for (program, [right, wrong], input, part) in [
        (cases, ["max(v)", "v[0]"], "4\\n1\\n5\\n2\\n9 1\\n2\\n3 8\\n1\\n7", Some("3 2\n3 8\n")),
        (queries, ["i", "i[-1]"], "2 4\\n8 9\\n1\\n2\\n3\\n14", Some("4 14\n")),
        // Each line of the answer depends on all of the input.
        (sorting, ["sorted(v)", "v"], "4\\n9\\n8\\n7\\n1", None),
    ] {
        let folder = Folder::new();
        folder
            .write("right.py", program.replace("ANSWER", right))
            .write("a.py", program.replace("ANSWER", wrong));
        folder.write("gen.py", format!("print('{input}')"));
        let command =
            "stress a.py --reference right.py --generator 'gen.py {seed}' --shrink-time 1ms";
        let found = &folder.json(command, 1)["part"];
        let found = found["text"].as_str().map(|text| format!("{} {text}", found["case"]));
        assert_eq!(found.as_deref(), part);
        if program == cases {
            folder.judge(command).says("line 6 of the answer is for case 3 of 4, in lines 6 to 7");
        }
    }
}
