use std::fs;
use std::thread::sleep;
use std::time::Duration;

use super::session::{PATIENCE, Session};
use crate::support::{Folder, SUM, children, each, within};

const ROUND_OVER: &str = "Ctrl-C ends\n";
/// Long enough for two surveys.
const A_WHILE: Duration = Duration::from_millis(900);

#[track_caller]
fn round_says(session: &mut Session, words: &str) {
    session.expect(words);
    session.expect(ROUND_OVER);
}

#[test]
fn every_way_of_saving_starts_a_round_and_nothing_else_does() {
    let folder = Folder::new();
    folder.write("1.in", "1 2\n").write("1.ans", "3\n").write("a.py", SUM);
    let mut session = Session::on_pipes(&folder, "test a.py --watch");
    round_says(&mut session, "1/1 passed");

    for name in [".a.py.swp", "a.py~", "4913", "report.html", "notes.txt", "b.py"] {
        folder.write(name, "x");
    }
    session.stays_silent(A_WHILE);

    folder.write("a.py.tmp", "print(4)");
    fs::rename(folder.path("a.py.tmp"), folder.path("a.py")).unwrap();
    session.expect("a.py changed");
    round_says(&mut session, "found `4`");

    fs::remove_file(folder.path("a.py")).unwrap();
    sleep(Duration::from_millis(50));
    (0..=5).for_each(|number| _ = folder.write("a.py", format!("print({number})")));
    round_says(&mut session, "found `5`");
    session.stays_silent(A_WHILE);

    folder.write("a.py", "import helper");
    round_says(&mut session, "No module named");
    folder.write("helper.py", "print(6)");
    round_says(&mut session, "found `6`");
    folder.write("helper.py", SUM);
    round_says(&mut session, "1/1 passed");
    folder.write("2.ans", "5\n").write("2.in", "2 2\n");
    round_says(&mut session, "1/2 passed");
    folder.write("2.ans", "4\n");
    round_says(&mut session, "2/2 passed");
    session.interrupt();
    assert_eq!(session.expect("\n"), "", "the shell's prompt starts a line");
    session.exits(130);
}

#[test]
fn a_save_that_changes_neither_size_nor_time_starts_a_round() {
    let folder = Folder::new();
    folder.write("1.in", "").write("1.ans", "3\n").write("a.py", "print(1)");
    // Only the first write to a mapped page sets the file's times.
    let editor = "import mmap\nfile = open('a.py', 'r+b')\ntext = mmap.mmap(file.fileno(), 0)\n\
                  text[6:7] = b'2'\nprint('saved', flush=True)\ninput()\ntext[6:7] = b'3'";
    let mut python = folder.launcher("python3");
    python.args(["-c", editor]);
    let mut editor = Session::start(python);
    editor.expect("saved");
    let mut session = Session::on_pipes(&folder, "test a.py --watch");
    round_says(&mut session, "found `2`");
    editor.send("\n");
    session.expect("a.py changed");
    round_says(&mut session, "1/1 passed");
}

#[test]
fn it_outlasts_whatever_is_broken() {
    let folder = Folder::sum_workspace();
    folder.write("sum.py", "print(");
    let mut session = Session::on_a_terminal(&folder, "test sum.py --watch");
    session.expect("did not compile");
    folder.write("sum.py", SUM);
    session.expect("1/1 passed");
    for (name, mended) in [("problems/sum/problem.toml", ""), ("judge.toml", ""), ("sum.py", SUM)] {
        match name {
            "sum.py" => fs::remove_file(folder.path(name)).unwrap(),
            _ => _ = folder.write(name, "nonsense = 1"),
        }
        session.expect(&format!("error: {name}"));
        folder.write(name, mended);
        session.expect("1/1 passed");
    }
    session.send("\x03");
    session.exits(130);
    folder.judge("test mistyped.py --watch").exits(2);
}

#[test]
fn its_own_transcript_starts_no_round() {
    let folder = Folder::new();
    let settings = "[interactor]\nprogram = 'talk.py'\nprotocol = 'kattis'";
    folder.write("problem.toml", settings).write("talk.py", "input(); exit(42)");
    folder.write("tests/1.in", "1\n").write("mine/main.py", "print(1)");
    let mut session = Session::on_pipes(&folder, "test mine --watch --transcript mine/said.txt");
    round_says(&mut session, "1/1 passed");
    session.stays_silent(A_WHILE);
    folder.write("talk.py", "input(); exit(43)");
    round_says(&mut session, "0/1 passed");
}

fn descendants(parent: u32) -> Vec<u32> {
    children(parent)
        .into_iter()
        .flat_map(|child| [vec![child], descendants(child)].concat())
        .collect()
}

fn sleeper_below(session: &Session) -> u32 {
    let sleeps = |id: &u32| fs::read(format!("/proc/{id}/comm")).is_ok_and(|it| it == b"sleep\n");
    within(PATIENCE, || descendants(session.id()).into_iter().find(sleeps))
        .expect("the program never started")
}

#[test]
fn a_save_cancels_a_run_or_a_build_and_leaves_no_process() {
    let folder = Folder::new().with_own_cache();
    let settings = "tools.time_limit = 200\n[languages.shell]\nextensions = ['sh']\n\
                    compile = 'sh {main} build'\nrun = 'sh {main} run'";
    folder.write("judge.toml", settings).write("1.in", "").write("1.ans", "3\n");
    folder.write("a.sh", "echo 3");
    let mut session = Session::on_pipes(&folder, "test a.sh --watch --time-limit 200");
    round_says(&mut session, "1/1 passed");
    for stage in ["build", "run"] {
        // Longer than the test waits.
        folder.write("a.sh", format!("if [ $1 = {stage} ]; then sleep 150; fi"));
        let sleeper = sleeper_below(&session);
        folder.write("a.sh", "echo 3");
        assert!(!session.expect("1/1 passed").contains("error"));
        assert!(fs::metadata(format!("/proc/{sleeper}")).is_err());
    }
}

fn three_tests() -> Folder {
    let folder = Folder::new();
    for name in ["1", "2", "3"] {
        folder.write(format!("{name}.in"), name).write(format!("{name}.ans"), name);
    }
    folder.write("a.py", "print(min(2, int(input())))");
    folder
}

#[test]
fn the_last_failure_is_shown_before_the_other_tests_end() {
    let folder = three_tests();
    let mut session = Session::on_pipes(&folder, "test a.py --watch -j1 --time-limit 200");
    round_says(&mut session, "2/3 passed");
    folder.write("a.py", "print(");
    round_says(&mut session, "did not compile");
    folder.write("a.py", "import time\nif input() != '3': time.sleep(150)\nprint(3)");
    session.expect("AC  3 (failed last time)");
    session.interrupt();
    session.exits(130);
}

#[test]
fn each_round_is_a_line_of_json_with_the_usual_results() {
    let folder = three_tests();
    let mut session = Session::on_pipes(&folder, "test a.py --watch --json --fail-fast");
    for (source, verdicts) in [("print(1)", "AC AC WA"), ("print(input())", "AC WA SKIP")] {
        session.expect(r#"{"schema":1,"#);
        let document: serde_json::Value =
            serde_json::from_str(&format!("{{{}", session.expect("\n"))).unwrap();
        assert_eq!(each(&document["results"][0]["tests"], "verdict"), verdicts);
        folder.write("a.py", source);
    }
}

#[test]
fn a_written_test_and_its_data_file_are_watched() {
    let folder = Folder::new();
    let settings = |output| format!("[[tests]]\nfiles = ['data/n']\noutput = {output}");
    folder.write("problem.toml", settings(3)).write("data/n", "3");
    folder.write("a.py", "print(open('n').read())");
    let mut session = Session::on_pipes(&folder, "test a.py --watch");
    round_says(&mut session, "1/1 passed");
    folder.write("data/n", "4");
    round_says(&mut session, "found `4`");
    folder.write("problem.toml", settings(4));
    round_says(&mut session, "1/1 passed");
    session.interrupt();
    session.exits(130);
}

#[test]
fn a_terminal_is_cleared_and_the_file_that_changed_is_named() {
    const CLEAR: &str = "\x1b[H\x1b[2J";
    let folder = Folder::new();
    folder.write("tests/1.in", "1 2\n").write("tests/1.ans", "3\n").write("a.py", SUM);
    let mut session =
        Session::on_a_terminal_through(&["env", "TERM=xterm"], &folder, "test a.py --watch");
    session.expect("Ctrl-C ends");
    // The first of these is an error, under which no other file is read.
    for (name, outcome) in [
        ("2.ans", "looks like part of a test"),
        ("2.in", "2/2"),
        ("3.in", "no answer"),
        ("3.out", "3/3"),
    ] {
        folder.write(format!("tests/{name}"), "5\n");
        session.expect(CLEAR);
        assert_eq!(session.expect(" changed"), format!("── tests/{name}"));
        session.expect(outcome);
        session.expect("Ctrl-C ends");
    }
    session.send("\x03");
    session.exits(130);
}
