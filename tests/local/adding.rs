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
