//! What other judges take without complaint, although their formats do not promise it.

use crate::support::{Folder, SUM, verdicts_and_score};

const KATTIS: [(&str, &str); 3] =
    [("data/secret/1.in", "1 2\n"), ("data/secret/1.ans", "3\n"), (".timelimit", "5")];
const PAIR: [(&str, &str); 2] = [("1.in", "1 2\n"), ("1.out", "3\n")];
const ANY_OUTPUT: &str = "import sys\nsys.exit(42)\n";

fn package(base: &[(&str, &str)], files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    base.iter().chain(files).for_each(|(name, text)| _ = folder.write(format!("p/{name}"), text));
    folder
}

#[track_caller]
fn graded(folder: &Folder, name: &str, source: &str) -> String {
    let ran = folder.write(name, source).judge(&format!("test {name} -p p --all-tests --json"));
    assert_ne!(ran.code, Some(2), "{}", ran.text());
    verdicts_and_score(&ran.json())
}

#[test]
fn a_rejected_legacy_submission_scores_nothing() {
    let files = [
        ("problem.yaml", "type: scoring\nsource: A\nsource: B\ngrading: {on_reject: worst_error}"),
        ("data/secret/testdata.yaml", "accept_score: 25"),
        ("data/secret/2.in", "2 2\n"),
        ("data/secret/2.ans", "4\n"),
    ];
    let folder = package(&KATTIS, &files);
    assert_eq!(graded(&folder, "s.py", "print(3)"), "AC WA 0");
    assert_eq!(graded(&folder, "s.py", SUM), "AC AC 50");
}

#[test]
fn arguments_reach_programs_as_they_were_written() {
    let echo = "import sys\nprint(*sys.argv[1:])\n";
    let files = [
        ("problem.yaml", "validator_flags: case_sensitive"),
        ("data/secret/1.yaml", "args: [y, 1e9, 007, No]"),
        ("data/secret/1.ans", "y 1e9 007 No"),
    ];
    assert_eq!(graded(&package(&KATTIS, &files), "s.py", echo), "AC 100");
    let generator = format!("{echo}print('N 1.50', file=sys.stderr)\n");
    let files = [
        ("init.yml", "generator: g.py\ntest_cases: [{generator_args: [N, 1.50]}]"),
        ("g.py", &generator),
    ];
    assert_eq!(graded(&package(&[], &files), "s.py", "print(input())"), "AC 1");
}

#[test]
fn domjudge_uses_the_validator_that_is_there() {
    for files in [
        &[
            ("domjudge-problem.ini", "special_compare='p_cmp'"),
            ("problem.yaml", "validation: custom"),
            ("output_validators/p_cmp/v.py", ANY_OUTPUT),
        ][..],
        &[("domjudge-problem.ini", ""), ("output_validators/v/v.py", ANY_OUTPUT)],
        &[
            ("problem.yaml", "validation: custom"),
            ("output_validators/build", "#!/bin/sh\n"),
            ("output_validators/run", "#!/bin/sh\nexit 42\n"),
        ],
    ] {
        assert_eq!(graded(&package(&KATTIS, files), "s.py", "print(0)"), "AC 100");
    }
}

#[test]
fn a_language_gets_the_default_files_beneath_its_own() {
    let files = [
        ("problem.yaml", ""),
        ("include/default/a.py", "A = 1"),
        ("include/default/b.py", "B = 0"),
        ("include/python3/b.py", "B = 2"),
    ];
    assert_eq!(
        graded(&package(&KATTIS, &files), "s.py", "import a, b\nprint(a.A + b.B)"),
        "AC 100"
    );
}

#[test]
fn hydro_fills_empty_subtasks_by_name_and_limits_the_languages() {
    let config = "langs: [py.py3]\nsubtasks: [{id: 1, score: 30, cases: []}, {id: 2, score: 70}]";
    let files = [
        ("config.yaml", config),
        ("a1-1.in", "1 2"),
        ("a1-1.out", "3"),
        ("a2-1.in", "2 2"),
        ("a2-1.out", "4"),
    ];
    let folder = package(&[], &files);
    assert_eq!(graded(&folder, "s.py", "print(4)"), "WA AC 70");
    folder
        .write("s.c", "int main(void) {}")
        .judge("test s.c -p p")
        .exits(1)
        .says("allows python, and not c");
}

#[test]
fn hydro_has_the_stock_checkers_of_testlib() {
    for (name, answer, right, wrong) in [
        ("ncmp", "1 -2", "1\\n-2", "1 -02"),
        ("rcmp4", "1000 0", "1000.09 1e-5", "1000 0.001"),
        ("yesno", "YES", "yEs", "yes yes"),
        ("lcmp", "a b\nc\n", " a  b\\nc\\n", "a\\nb c"),
    ] {
        let config = format!("checker_type: testlib\nchecker: {name}");
        let folder = package(&PAIR, &[("config.yaml", &config), ("1.out", answer)]);
        assert_eq!(graded(&folder, "s.py", &format!("print('{right}')")), "AC 100", "{name}");
        assert_eq!(graded(&folder, "s.py", &format!("print('{wrong}')")), "WA 0", "{name}");
    }
}

#[test]
fn dmoj_has_output_limits_by_case_and_any_number_of_aliases() {
    let many = format!(
        "test_cases:\n- &c {{in: 1.in, out: 1.out}}\n{}",
        "- {<<: *c, points: 2}\n".repeat(300)
    );
    package(&PAIR, &[("init.yml", &many)])
        .write("s.py", SUM)
        .judge("test s.py -p p --only 301")
        .exits(0);
    let limited =
        "test_cases: [{in: 1.in, out: 1.out}, {in: 1.in, out: 1.out, output_limit_length: 50}]";
    assert_eq!(
        graded(&package(&PAIR, &[("init.yml", limited)]), "s.py", "print(3, ' ' * 99)"),
        "AC OLE 1"
    );
}

#[test]
fn dmoj_calls_a_python_checker_with_its_arguments() {
    let settings = "checker: {name: near.py, args: {slack: 1}}\ntest_cases: [{in: 1.in, out: 1.out, points: 8}]";
    let module = "from dmoj.result import CheckerResult\nfrom dmoj.checkers import standard\n\
        def check(process_output, judge_output, judge_input, point_value, slack, submission_source, **_):\n\
        \x20   print('noise')\n    assert judge_input == b'1 2\\n'\n\
        \x20   if process_output == b'source\\n':\n        return b'x' in submission_source\n\
        \x20   if abs(int(process_output) - int(judge_output)) == slack:\n\
        \x20       return CheckerResult(int(process_output) > 3, point_value / 4, 'near')\n\
        \x20   return standard.check(process_output, judge_output)\n";
    let folder = package(&PAIR, &[("init.yml", settings), ("near.py", module)]);
    for (output, result) in
        [("3", "AC 8"), ("4", "AC 2"), ("2", "PC 2"), ("9", "WA 0"), ("source", "JE -1")]
    {
        assert_eq!(graded(&folder, "s.py", &format!("print('{output}')")), result);
    }
    folder.judge("test s.py -p p").says("uses `submission_source`");
}

#[test]
fn fps_puts_its_code_around_a_submission_and_an_spj_needs_no_answers() {
    let item = "<fps><item><test_input>1</test_input><test_input>9</test_input>\
        <prepend language='Python'>n = int(input())</prepend><append language='Python'>print(more(n))</append>\
        <spj language='Python'>import sys\nsys.exit(int(open(sys.argv[1]).read()) >= int(open(sys.argv[3]).read()))</spj>\
        <solution language='Python'>n = int(input())\ndef more(n): return n + 1\nprint(more(n))</solution></item></fps>";
    let folder = Folder::new();
    let report = folder
        .write("p.xml", item)
        .write("s.py", "def more(n): return 5")
        .json("test s.py -p p.xml", 1);
    assert_eq!(verdicts_and_score(&report), "AC WA 50");
    assert_eq!(folder.judge("verify p.xml --json").json()["results"][0]["verdict"], "AC");
}

#[test]
fn a_dmoj_checker_may_ask_for_the_time_and_memory() {
    let settings = "checker: lean.py\ntest_cases: [{in: 1.in, out: 1.out}]";
    let module = "from dmoj.result import Result\n\
        def check(*_, result: Result, execution_time, **__):\n\
        \x20   return result.max_memory < 60000 and 0 < execution_time < 5\n";
    let folder = package(&PAIR, &[("init.yml", settings), ("lean.py", module)]);
    assert_eq!(graded(&folder, "s.py", "pass"), "AC 1");
    assert_eq!(graded(&folder, "s.py", "held = b'x' * (80 << 20)"), "WA 0");
    folder.judge("export p --format kattis --out out").exits(2).says("time or memory");
}
