use crate::support::{Folder, verdicts_and_score};

const ECHO: &str = "print(input())\n";
const SAMPLE: &str = "<sample_input>1</sample_input><sample_output><![CDATA[1]]></sample_output>";

fn set(items: &[&str]) -> Folder {
    let items: String = items.iter().map(|item| format!("<item>{item}</item>\r\n")).collect();
    let opening = "\u{FEFF}<?xml version=\"1.0\"?>\r\n<!DOCTYPE fps SYSTEM \"fps.dtd\">";
    let folder = Folder::new();
    folder.write("set.xml", format!("{opening}<fps version=\"1.4\">{items}</fps>"));
    folder
}

fn pair(name: &str, input: &str, answer: &str) -> String {
    format!(
        "<test_input name='{name}'>{input}</test_input><test_output name='{name}'>{answer}</test_output>"
    )
}

#[track_caller]
fn graded(folder: &Folder, source: &str) -> String {
    let ran = folder.write("s.py", source).judge("test s.py -p set.xml --all-tests --json");
    verdicts_and_score(&ran.json())
}

#[test]
fn the_sample_counts_and_limits_have_units() {
    let limits =
        "<time_limit unit='ms'>2500</time_limit><memory_limit unit='kb'>65536</memory_limit>";
    let tests = [pair("", "a  b", "a b"), pair("", "&lt;", "<![CDATA[<]]>"), pair("", "2", "3")];
    let folder = set(&[&format!("{limits}{SAMPLE}{}", tests.concat())]);
    assert_eq!(graded(&folder, ECHO), "AC PE AC WA 50");
    let report = folder.json("test s.py -p set.xml", 1);
    assert_eq!(report["results"][0]["verdict"], "WA");
    let problem = &report["problems"][0];
    assert_eq!(problem["time_limit_ms"].as_f64(), Some(2500.0));
    assert_eq!(problem["memory_limit_bytes"], 64 << 20);
}

#[test]
fn inputs_alone_alternate_with_their_answers() {
    let texts = ["1", "1", "2", "3"].map(|text| format!("<test_input>{text}</test_input>"));
    assert_eq!(graded(&set(&[&texts.concat()]), ECHO), "AC WA 50");
}

#[test]
fn the_inputs_of_an_interactive_item_are_all_tests() {
    let texts = ["0", "1"].map(|text| format!("<test_input>{text}</test_input>")).concat();
    let interactor = "import sys\nsys.exit(int(open(sys.argv[1]).read()))";
    let folder = set(&[&format!("{texts}<interactor language='Python'>{interactor}</interactor>")]);
    assert_eq!(graded(&folder, "pass"), "AC WA 50");
}

#[test]
fn names_carry_marks_and_subtasks() {
    let tests = [pair("a.1[5]", "1", "1"), pair("a.2[5]", "1", "2"), pair("../b[7]", "1", "1")];
    let graded = graded(&set(&[&tests.concat()]), ECHO);
    assert!(graded.ends_with(" 7"), "{graded}");
}

#[test]
fn spj_and_tpj_take_their_files_in_different_orders() {
    for (element, output) in [("spj", 3), ("tpj", 2)] {
        let source = format!("import sys\nsys.exit(int(open(sys.argv[{output}]).read()))");
        let checker = format!("<{element} language='Python'>{source}</{element}>");
        let folder =
            set(&[&format!("{SAMPLE}{}{checker}", pair("t", "0", "1") + &pair("u", "2", "0"))]);
        assert!(graded(&folder, ECHO).starts_with("WA AC PE"), "{element}");
    }
}

#[test]
fn a_solution_outlives_an_interactor_that_gives_points() {
    let source = "import sys\nsys.stderr.write('points 0.5')\nsys.exit(7)";
    let folder = set(&[&format!("{SAMPLE}<interactor language='Python'>{source}</interactor>")]);
    assert_eq!(graded(&folder, "import sys\nsys.stdin.read()\n"), "PC 50");
}

#[test]
fn each_of_several_items_is_named_by_its_number() {
    let folder = set(&["<title>First</title>", &format!("<title>Second</title>{SAMPLE}")]);
    folder
        .write("s.py", ECHO)
        .judge("test s.py -p set.xml")
        .exits(2)
        .says("holds 2 problems")
        .says("set-1, set-2");
    folder.judge("test s.py -p set.xml/set-2").exits(0);
}

#[test]
fn what_is_unsupported_or_inconsistent_is_named() {
    for (item, words) in [
        ("<remote_oj>elsewhere</remote_oj>".into(), "a remote judge"),
        (format!("{SAMPLE}<spj language='Text'>1</spj>"), "<spj> in `Text`"),
        ("<test_input>1</test_input>".into(), "has no <test_output>"),
        (pair("a", "", "").repeat(2), "two tests named `a`"),
        ("<title>".into(), "is not well-formed XML"),
        ("<a>".repeat(200_000), "set.xml"),
        (String::new(), "has 0 tests"),
    ] {
        set(&[&item]).judge("verify set.xml").exits(2).says(words);
    }
}
