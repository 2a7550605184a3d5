//! Folders of tests with no settings.

use crate::support::{Folder, each};

/// Each pair of names becomes a test that `echo.py` passes only if those two files are paired.
fn folder_of(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> Folder {
    let folder = Folder::new();
    for (input, answer) in pairs {
        folder.write(input.as_ref(), input.as_ref()).write(answer.as_ref(), input.as_ref());
    }
    folder.write("echo.py", "print(input())\n");
    folder
}

#[track_caller]
fn names(folder: &Folder) -> String {
    each(&folder.json("test echo.py", 0)["results"][0]["tests"], "name")
}

#[test]
fn every_layout_is_paired_and_sorted_by_number() {
    for (input, answer, expected) in [
        ("#.in", "#.sol", "2 10"),
        ("data/secret/#.in", "data/secret/#.ans", "secret/2 secret/10"),
        ("in/a#.txt", "out/a#.txt", "a2 a10"),
        ("tests/in/#.in", "tests/out/#.out", "2 10"),
        ("input/input#.txt", "output/output#.txt", "2 10"),
        ("Input/big/#", "Output/big/#", "big/2 big/10"),
        ("input#.txt", "output#.txt", "2 10"),
        ("I.#", "O.#", "2 10"),
        ("test/task.in.#a", "test/task.out.#a", "task.2a task.10a"),
        ("tests/#", "tests/#.a", "2 10"),
        ("Test#/SUM.INP", "Test#/SUM.OUT", "Test2/SUM Test10/SUM"),
        ("sum.#.in.txt", "sum.#.out.txt", "sum.2 sum.10"),
        ("sum_input#.txt", "sum_output#.txt", "sum_2 sum_10"),
        ("#_in.TXT", "#_out.TXT", "2 10"),
        ("#.input", "#.expected", "2 10"),
        ("secret/#.in", "secret/#.ans", "secret/2 secret/10"),
        ("tests/#/input.txt", "tests/#/output.txt", "2 10"),
    ] {
        let pairs =
            ["10", "2"].map(|number| (input.replace('#', number), answer.replace('#', number)));
        assert_eq!(names(&folder_of(&pairs)), expected, "{input}");
    }
}

#[test]
fn a_working_folder_raises_no_false_alarm() {
    let folder = folder_of(&[("I.1", "O.1")]);
    for name in ["input.txt", "output.txt", "a.out", "libm.a", "7", "Makefile.in", "out/Main.class"]
    {
        folder.write(name, "x");
    }
    assert_eq!(names(&folder), "1");
}

#[test]
fn whole_pairs_in_our_own_naming_come_first() {
    let folder = folder_of(&[("tests/a.in", "tests/a.out"), ("data/b.in", "data/b.ans")]);
    folder.judge("test echo.py").exits(2).says("data/b.in").says("like tests/a.in");
    std::fs::remove_dir_all(folder.path("data")).unwrap();
    assert_eq!(names(folder.write("tests/a.sol", "other")), "a");
}

#[test]
fn an_ambiguous_folder_gets_a_message() {
    let folder = folder_of(&[("I.1", "O.1"), ("data/1.in", "data/1.ans")]);
    folder.judge("test echo.py").exits(2).says("data/1.in with data/1.ans and I.1 with O.1");
    folder.judge("test echo.py -p data").exits(0);
    let folder = folder_of(&[("in/1.txt", "out/1.txt")]);
    folder.write("out/1.ans", "x").judge("test echo.py").exits(2).says("are for the same test");
}

#[test]
fn a_file_without_its_partner_is_named() {
    let folder = folder_of(&[("I.1", "O.1")]);
    folder.write("O.2", "x").judge("test echo.py").exits(0).says("O.2: has no input");
    folder.write("I.3", "x").judge("test echo.py").exits(2).says("I.3: has no answer");
    folder.judge("gen --reference echo.py").exits(2).says("never writes");
}

#[test]
fn a_checker_beside_foreign_tests_is_not_passed_over_in_silence() {
    let folder = folder_of(&[("in/1.in", "out/1.out")]);
    folder
        .write("checker.cpp", "")
        .judge("test echo.py")
        .exits(0)
        .says("checker.cpp: looks like a checker");
}

#[test]
fn one_unnumbered_pair_is_the_last_resort() {
    let folder = folder_of(&[("input.txt", "output.txt")]);
    folder.judge("test echo.py").exits(0).says("output.txt: is taken as the answer");
    folder.write("output.txt", "what a solution wrote").write("expected.txt", "input.txt");
    assert_eq!(names(&folder), "input");
    folder.write("1.in", "1").write("1.out", "1");
    assert_eq!(names(&folder), "1");
    folder.judge("test echo.py").says("input.txt: is not run");
}

#[test]
fn the_tests_of_two_programs_are_not_mixed() {
    let folder = folder_of(&[("a_input0.txt", "a_output0.txt"), ("b_input0.txt", "b_output0.txt")]);
    folder.write("a.py", "").write("b.py", "");
    folder.judge("test a.py").says("a_0").never_says("b_0");
    folder.judge("test a.py -p .").exits(2).says("holds tests of both a and b");
}
