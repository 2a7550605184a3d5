//! `judge add`.

use super::round::{ECHO, round, tests_of};
use super::session::Session;
use crate::support::{Folder, SUM, files_below};

#[test]
fn an_input_and_its_answer_are_typed() {
    let folder = round();
    let mut session = Session::on_a_terminal(&folder, "add B.py");
    session.expect("paste the input");
    session.send("y\n\x04");
    session.expect("now the answer");
    session.send("y\n\x04");
    session.expect("B2.ans");
    session.exits(0);
    assert_eq!(tests_of(&folder, "B.py"), "B1 B2");

    let mut session = Session::on_a_terminal(&folder, "add B.py");
    session.expect("paste the input");
    session.send(&format!("{}\n\x04", "1 ".repeat(2100)));
    session.expect("cuts a line off");
    session.exits(2);
    assert!(!folder.path("B3.in").exists());
}

#[test]
fn pasted_text_is_cleaned_and_no_test_is_doubled_or_replaced() {
    let folder = Folder::new();
    folder
        .write("A.py", SUM)
        .write(".in", "\u{FEFF}1\u{A0}2\u{200B}\r\n4")
        .write(".3", "3")
        .write(".4", "4");
    folder.judge("add A.py").exits(2).says("the input is empty");
    folder.judge("add A.py --input .in").exits(0).says("made plain");
    assert_eq!(folder.read("A1.in"), "1 2\n4\n");
    let again = folder.json("add A.py --input .in --answer .3", 0);
    assert_eq!(crate::support::each(&again["files"], "status"), "unchanged written");
    folder.judge("add A.py --input .in --answer .4").exits(2).says("not this answer");
    assert_eq!(folder.read("A1.ans"), "3\n");
    folder.write("B.py", ECHO).judge("add B.py --input .4 --answer .4").exits(0);
    assert_eq!(["A.py", "B.py"].map(|it| tests_of(&folder, it)), ["A1", "B1"]);
    folder.judge("add --input .3").exits(2).says("name a solution");
}

#[test]
fn a_problems_validator_is_asked() {
    let folder = Folder::sum_workspace();
    folder.write("problems/sum/problem.toml", "validator = 'v.py'");
    folder
        .write("problems/sum/v.py", "assert len(input().split()) == 2")
        .write("one", "1")
        .write("two", "1 1");
    let before = files_below(&folder.path("problems"));
    folder.judge("add -p sum --input one").exits(2).says("no test was added");
    assert_eq!(files_below(&folder.path("problems")), before);
    assert_eq!(folder.json("add -p sum --input two --answer one", 0)["test"], "2");
}

#[test]
fn a_first_test_goes_where_only_its_own_solution_finds_it() {
    let folder = Folder::new();
    folder.write("A/main.py", ECHO).write("two/main.py", ECHO).write("C.py", ECHO);
    folder.write(".x", "x").write("brute.py", "print('y')").write("gen.py", "print('z')");
    std::fs::create_dir(folder.path("C")).unwrap();
    folder.judge("add A/main.py --input .x --answer .x").exits(0).says("saved A/1.in");
    folder.judge("add C.py --input .x --answer .x").exits(0).says("saved C/1.in");
    let stress = "stress two/main.py --reference brute.py --generator 'gen.py {seed}' --save";
    let found = folder.json(&format!("{stress} --shrink-time 1ms"), 1);
    assert_eq!(found["saved_input"], "two/stress-1.in");
    folder.judge("test A/main.py C.py").exits(0).never_says("warning");
}

#[test]
fn a_test_is_named_as_its_neighbours_are() {
    for [input, answer, new_input, new_answer] in [
        ["in/09.txt", "out/09.txt", "in/10.txt", "out/10.txt"],
        ["input/input00.txt", "output/output00.txt", "input/input01.txt", "output/output01.txt"],
        ["B_input1.txt", "B_output1.txt", "B_input2.txt", "B_output2.txt"],
        ["tests/1/input.txt", "tests/1/output.txt", "tests/2/input.txt", "tests/2/output.txt"],
        ["t1.in.1a", "t1.out.1a", "t1.in.2a", "t1.out.2a"],
        ["a.in", "a.sol", "a2.in", "a2.sol"],
        ["01", "01.a", "02", "02.a"],
    ] {
        let folder = Folder::new();
        folder.write("B.py", ECHO).write(input, "x\n").write(answer, "x\n").write(".y", "y");
        folder.judge("add B.py --input .y").exits(0).says(&format!("saved {new_input}"));
        folder.judge("test B.py").exits(2).says("named as the others are");
        folder.judge("add B.py --input .y --answer .y").exits(0).says(new_answer);
        assert_eq!([new_input, new_answer].map(|it| folder.read(it)), ["y\n"; 2]);
        folder.judge("test B.py").exits(0).says("2/2 passed");
    }
    let folder = Folder::new();
    folder
        .write("B.py", ECHO)
        .write("input.txt", "x\n")
        .write("output.txt", "x\n")
        .write(".y", "y");
    folder.judge("add B.py --input .y").exits(2).says("name them like 1.in");

    folder.write("in1.txt", "x\n").write("out1.txt", "x\n");
    folder.write("brute.py", "print('y')").write("gen.py", "print('z')");
    let stress = "stress B.py --reference brute.py --generator 'gen.py {seed}' --save";
    assert_eq!(folder.json(&format!("{stress} --shrink-time 1ms"), 1)["saved_input"], "in2.txt");
    assert_eq!(folder.read("out2.txt"), "y\n");
}
