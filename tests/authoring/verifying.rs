//! `judge verify`: a deliberately broken problem for each finding.

use serde_json::Value;

use crate::support::{Folder, REPOSITORY, Ran, SUM, each};

const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
const REFERENCE: &str = "references = ['solutions/sum.py']\n";
const CHECKER: &str = "[checker]\nprogram = 'checker.py'\n";
const GENERATED: &str = "[[generate]]\nname = 'made'\ncommand = 'make.py {seed}'\n";
const MAKE: &str = "import sys\nprint(sys.argv[1], 1)\n";

/// A problem outside any workspace, with a reference and the tests `1 2` and `2 2`.
fn problem(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", format!("{REFERENCE}{settings}")).write("solutions/sum.py", SUM);
    folder.write("tests/1.in", "1 2\n").write("tests/1.ans", "3\n");
    folder.write("tests/2.in", "2 2\n").write("tests/2.ans", "4\n");
    folder
}

/// `rule` is a Python expression over `out` and `ans`, both lists of tokens.
fn checker(rule: &str) -> String {
    let read = "out, ans = (open(name, 'rb').read().split() for name in sys.argv[2:])";
    format!("import sys\n{read}\nsys.exit(0 if {rule} else 1)\n")
}

/// A correct solution in C that first uses `ms` of CPU time, an expression in `a`.
pub fn burner(ms: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b);
         while (clock() < ({ms}) * (CLOCKS_PER_SEC / 1000)) {{}}
         printf(\"%d\\n\", a + b); }}\n"
    )
}

/// Checks the exit code, every finding as `name file[:line]`, and that each is a diagnostic too.
#[track_caller]
pub fn finds(folder: &Folder, code: i32, expected: &[&str]) -> Value {
    let document = folder.json("verify", code);
    let findings = document["findings"].as_array().unwrap();
    let shown = findings.iter().map(|found| {
        let is_it = |diagnostic: &Value| {
            ["severity", "file", "line"].iter().all(|field| diagnostic[field] == found[field])
                && diagnostic["message"].as_str().unwrap().contains(found["name"].as_str().unwrap())
        };
        assert!(document["diagnostics"].as_array().unwrap().iter().any(is_it), "{document}");
        let line = found["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{} {}{line}", found["name"].as_str().unwrap(), found["file"].as_str().unwrap())
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected, "{:#}", document["findings"]);
    document
}

fn as_expected(document: &Value) -> Vec<bool> {
    let results = document["results"].as_array().unwrap();
    results.iter().map(|result| result["as_expected"].as_bool().unwrap()).collect()
}

#[test]
fn every_bundled_problem_is_in_order() {
    let root = REPOSITORY;
    let output = Folder::new().command("verify --json").current_dir(root).output().unwrap();
    let document = Ran::from(output).exits(0).json();
    let bundled = std::fs::read_dir(format!("{root}/problems")).unwrap().flatten();
    let bundled = bundled.filter(|entry| entry.path().is_dir()).count();
    assert_eq!(document["audits"].as_array().unwrap().len(), bundled);
    assert_eq!(document["not_graded"], serde_json::json!([]));
    assert!(as_expected(&document).len() > bundled);
}

#[test]
fn a_sound_problem_needs_no_workspace_and_is_left_as_it_was() {
    let folder = problem(&format!("{GENERATED}[expect]\n'solutions/product.py' = 'WA'\n"));
    folder.write("solutions/product.py", PRODUCT).write("make.py", MAKE);
    let document = finds(&folder, 0, &[]);
    assert_eq!(each(&document["results"], "verdict"), "AC WA");
    assert_eq!(as_expected(&document), [true, true]);
    assert!(!folder.path("tests/made.in").exists() && !folder.path("generated.lock").exists());
    let ran = folder.judge("verify").exits(0).says("in order").says("W.W");
    ran.says("not checked: the inputs, as there is no validator").says("suggested limit");
}

#[test]
fn bare_pairs_say_how_little_was_checked() {
    let folder = Folder::new();
    folder.write("1.in", "1\n").write("1.ans", "1\n");
    folder.judge("verify").exits(0).says("there is no reference").says("the time limit, as no");
}

#[test]
fn an_unreadable_problem_is_exit_2_and_the_others_are_still_audited() {
    let folder = Folder::sum_workspace();
    folder.write("problems/bad/problem.toml", "time_limt = 1\n");
    assert_eq!(each(&folder.json("verify", 2)["audits"], "problem"), "sum");
}

#[test]
fn an_invalid_input_is_named_and_nothing_is_run_on_it() {
    let folder = problem("validator = 'valid.py'\n");
    folder.write("valid.py", "assert len(input().split()) == 2, 'two numbers'\n");
    folder.write("tests/3.in", "one\n");
    let document = finds(&folder, 1, &["invalid-input tests/3.in"]);
    assert_eq!(each(&document["results"][0]["tests"], "name"), "1 2");
    folder.judge("verify").says("[invalid-input]").says("two numbers").says("1 faulty test");
}

#[test]
fn a_pasted_blank_fails_wherever_it_is_in_the_file() {
    let folder = problem("");
    folder.write("tests/1.in", format!("1 2\n{}5\u{A0}\n", "7\r\n".repeat(100_000)));
    folder.write("tests/2.ans", "4\u{A0}\n");
    let expected = ["stray-character tests/1.in:100002", "stray-character tests/2.ans:1"];
    let document = finds(&folder, 1, &expected);
    assert_eq!(each(&document["diagnostics"], "message").matches("U+00A0").count(), 2);
}

#[test]
fn a_control_character_is_a_warning_unless_the_data_is_binary() {
    let folder = problem("");
    folder.write("tests/1.in", "1 2\n\x1A");
    finds(&folder, 0, &["control-character tests/1.in:2"]);
    finds(folder.write("problem.toml", format!("{REFERENCE}binary = true")), 0, &[]);
}

#[test]
fn a_duplicate_is_found_however_it_was_saved() {
    let folder = problem("");
    finds(folder.write("tests/3.in", "\u{FEFF}1 2\r\n"), 0, &["duplicate-test tests/3.in"]);
}

#[test]
fn stale_and_left_over_generated_files_fail() {
    let folder = problem(GENERATED);
    folder.write("make.py", MAKE).judge("gen").exits(0);
    folder.write("make.py", MAKE.replace(", 1", ", 2"));
    let stale = ["stale-file tests/made.in", "stale-file tests/made.ans"];
    let document = finds(&folder, 1, &stale);
    assert!(!each(&document["diagnostics"], "message").contains("afresh"), "said twice");
    finds(folder.write("problem.toml", REFERENCE), 1, &[stale[1], stale[0]]);
}

#[test]
fn generators_that_vary_are_found_even_if_seeded_with_the_time() {
    for value in ["random.getrandbits(60)", "int(time.time())"] {
        let folder = problem(GENERATED).with_own_cache();
        folder.write("make.py", format!("import random, time\nprint({value}, 1)\n"));
        finds(&folder, 1, &["nondeterministic-generator make.py"]);
    }
    let folder = problem("[stress]\ngenerator = 'make.py {seed}'\n");
    folder.write("make.py", "import random\nprint(random.getrandbits(60), 1)\n");
    finds(&folder, 1, &["nondeterministic-generator make.py"]);
}

#[test]
fn references_that_disagree_are_exit_1() {
    let folder = problem("");
    folder.write("problem.toml", "references = ['solutions/sum.py', 'solutions/product.py']");
    folder.write("solutions/product.py", PRODUCT);
    std::fs::remove_file(folder.path("tests/1.ans")).unwrap();
    finds(&folder, 1, &["references-disagree tests/1.ans"]);
    folder.judge("verify").says("needs a checker");
}

#[test]
fn a_wrong_stored_answer_fails_the_reference_too() {
    let folder = problem("");
    let expected = ["answer-disagrees tests/2.ans", "unexpected-verdict solutions/sum.py"];
    assert_eq!(as_expected(&finds(folder.write("tests/2.ans", "5\n"), 1, &expected)), [false]);
}

#[test]
fn an_unexpected_verdict_points_at_its_expectation() {
    let folder = problem("[expect]\n'right.py' = ['WA', 'RE']\n'broken.c' = 'WA'\n");
    folder.write("right.py", SUM).write("broken.c", "int main( {\n");
    let expected = ["unexpected-verdict problem.toml:3", "unexpected-verdict problem.toml:4"];
    assert_eq!(as_expected(&finds(&folder, 1, &expected)), [true, false, false]);
    folder.judge("verify").says("right.py should get WA or RE but got AC").says("broken.c:1");
}

#[test]
fn a_broken_jury_program_is_one_judge_error() {
    let folder = problem("validator = 'valid.c'\n");
    finds(folder.write("valid.c", "int main( {\n"), 3, &["judge-error tests/1.in"]);
    let folder = problem("[checker]\nprogram = 'checker.c'\n");
    finds(folder.write("checker.c", "int main( {\n"), 3, &["judge-error tests/1.ans"]);
}

#[test]
fn each_fault_of_a_checker_has_its_finding() {
    for (rule, code, expected) in [
        ("out == ans", 0, &[][..]),
        ("out == ans[:len(out)]", 1, &["checker-accepts-empty checker.py"]),
        ("out == ans or len(out) > 1", 1, &["checker-accepts-junk checker.py"]),
        ("out and int(out[0]) == int(ans[0])", 1, &["checker-crashes checker.py"]),
        ("out and out[0].decode() == ans[0].decode()", 0, &["checker-fragile checker.py"]),
    ] {
        finds(problem(CHECKER).write("checker.py", checker(rule)), code, expected);
    }
    let folder = problem(CHECKER);
    folder.write("checker.py", checker("out in ([b'3'], [b'4'])")).write("tests/2.ans", "5\n");
    finds(&folder, 1, &["checker-rejects-answer checker.py"]);
}

#[test]
fn part_of_the_credit_for_junk_is_too_much() {
    let folder = problem(&format!("{CHECKER}protocol = 'cms'\n"));
    let read = "ans, out = (open(name, 'rb').read() for name in sys.argv[2:])";
    folder.write(
        "checker.py",
        format!("import sys\n{read}\nprint(1 if out == ans else 0.5 * bool(out))"),
    );
    finds(&folder, 1, &["checker-accepts-junk checker.py"]);
}

#[test]
fn an_empty_output_is_right_where_the_answer_is_empty() {
    let folder = problem(CHECKER);
    folder.write("checker.py", checker("out == ans")).write("tests/2.ans", "\n");
    finds(folder.write("solutions/sum.py", "if input() == '1 2': print(3)\n"), 0, &[]);
}

#[test]
fn the_checker_is_probed_through_named_files_and_beside_graders() {
    let files = "output_file = \"it's.out\"\n[graders]\nc = ['main.c']\n";
    let folder = problem("");
    folder.write("problem.toml", format!("references = ['sum.c']\n{files}{CHECKER}"));
    std::fs::remove_file(folder.path("solutions/sum.py")).unwrap();
    folder.write("sum.c", "int sum(int a, int b) { return a + b; }\n").write(
        "main.c",
        "#include <stdio.h>\nint sum(int, int);\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);
         fprintf(fopen(\"it's.out\", \"w\"), \"%d\\n\", sum(a, b)); }\n",
    );
    finds(folder.write("checker.py", checker("out")), 1, &["checker-accepts-junk checker.py"]);
}

#[test]
fn an_interactor_is_probed_with_silence_and_junk() {
    let talk = "import os, sys\nnumbers = open(sys.argv[1]).read()\n\
        try: os.write(1, numbers.encode())\nexcept OSError: pass\n\
        said, right = sys.stdin.readline().strip(), str(sum(map(int, numbers.split())))\n";
    for (rule, code, expected) in [
        ("said == right", 0, &[][..]),
        ("said in right", 1, &["checker-accepts-empty talk.py"]),
        ("said and int(said) == int(right)", 1, &["checker-crashes talk.py"]),
    ] {
        let folder = problem("[interactor]\nprogram = 'talk.py'\nprotocol = 'kattis'\n");
        folder.write("talk.py", format!("{talk}sys.exit(42 if {rule} else 43)\n"));
        finds(&folder, code, expected);
    }
}

#[test]
fn junk_may_pass_the_first_of_two_passes() {
    let folder = problem("passes = 2\n[checker]\nprogram = 'checker.py'\nprotocol = 'kattis'\n");
    folder.write(
        "checker.py",
        "import sys\nif open(sys.argv[1]).read() != '5 5':\n    \
         open(sys.argv[3] + 'nextpass.in', 'w').write('5 5')\n    sys.exit(42)\n\
         sys.exit(42 if sys.stdin.read() == '10\\n' else 43)\n",
    );
    finds(&folder, 0, &[]);
}

#[test]
fn saved_outputs_are_tried_on_an_output_only_problem() {
    let folder = problem("output_only = true\n[expect]\n'solutions/guesses' = 'WA'\n");
    folder.write("solutions/guesses/1.out", "0\n").write("solutions/guesses/2.out", "0\n");
    let document = finds(&folder, 0, &[]);
    assert_eq!(as_expected(&document), [true, true]);
    assert_eq!(document["audits"][0]["timing"], Value::Null);
}

#[test]
fn a_solution_caught_by_one_test_is_named_and_not_blamed_when_that_is_left_out() {
    let folder = problem("[expect]\n'product.py' = 'WA'\n");
    finds(folder.write("product.py", PRODUCT), 0, &["caught-by-one-test product.py"]);
    assert_eq!(
        each(&folder.json("verify --only 2", 0)["findings"], "name"),
        "solution-not-checked"
    );
}

#[test]
fn a_solution_without_its_language_is_not_checked() {
    let folder = problem("[expect]\n'a.rare' = 'AC'\n'b.unheard' = 'WA'\n");
    let language = "[languages.rare]\nextensions = ['rare']\nrun = 'no-such-runner {main}'\n";
    folder.write("judge.toml", language).write("a.rare", "1\n").write("b.unheard", "1\n");
    let expected = ["solution-not-checked a.rare", "solution-not-checked b.unheard"];
    let document = finds(&folder, 0, &expected);
    assert_eq!(each(&document["results"], "verdict"), "AC");
    assert!(each(&document["not_graded"], "reason").contains("no-such-runner"));
}

#[test]
fn an_interpreter_that_knows_only_the_plain_question_for_its_version_is_used() {
    let folder = problem("[expect]\n'old.py2' = 'AC'\n");
    let installed = Folder::new();
    let old = installed.path("bin/python2");
    installed.write_executable(
        "bin/python2",
        "#!/bin/sh\ncase $1$2 in\n--version) echo Python 2.7 >&2 ;;\n-c*\\*sys*) exit 1 ;;\n-c*) ;;\n\
         *) read a b; echo $((a + b)) ;;\nesac\n",
    );
    let language = format!("extensions = ['py2']\nrun = '{} {{main}}'\n", old.display());
    folder.write("old.py2", "").write("judge.toml", format!("[languages.python2]\n{language}"));
    assert_eq!(as_expected(&finds(&folder, 0, &[])), [true, true]);
}

#[test]
fn a_forgotten_solution_is_named_and_a_module_is_not() {
    let folder = problem("");
    folder.write("solutions/sum.py", "import adding\n").write("solutions/adding.py", SUM);
    folder.write("solutions/old.py", SUM).write("solutions/notes.txt", "");
    finds(&folder, 0, &["unlisted-solution solutions/old.py"]);
}

#[test]
fn solutions_near_the_limit_are_timed_past_it_by_their_slowest_test() {
    let folder = Folder::new();
    let settings = "time_limit = 1\nwall_limit = 60\n[expect]\n'near.c' = 'AC'\n'slow.c' = 'TLE'\n";
    folder.write("problem.toml", settings).write("near.c", burner("a == 1 ? 600 : 0"));
    folder.write("slow.c", burner("a == 1 ? 1220 : 1330"));
    folder
        .write("1.in", "1 2\n")
        .write("1.ans", "3\n")
        .write("2.in", "2 2\n")
        .write("2.ans", "4\n");
    let document = finds(&folder, 0, &["time-limit-tight near.c", "time-limit-loose slow.c"]);
    let timing = &document["audits"][0]["timing"];
    assert_eq!(timing["slowest_accepted"]["test"], "1");
    assert_eq!(timing["fastest_too_slow"]["test"], "2");
    assert!(timing["fastest_too_slow"]["cpu_ms"].as_f64().unwrap() > 1300.0, "{timing}");
    assert_eq!(timing["suggested_limit_ms"], Value::Null);
}

#[test]
fn a_slow_solution_stops_at_its_second_timeout_unless_a_group_needs_more() {
    let folder = Folder::new();
    let settings = "time_limit = '200ms'\n[expect]\n'fast.c' = 'AC'\n'slow.c' = 'TLE'\n";
    folder.write("problem.toml", settings).write("fast.c", burner("0"));
    folder.write("slow.c", burner("a == 2 || a == 5 ? 0 : 5000"));
    for a in 1..=5 {
        folder
            .write(format!("{a}.in"), format!("{a} 0\n"))
            .write(format!("{a}.ans"), a.to_string());
    }
    let verdicts = |document: &Value| each(&document["results"][1]["tests"], "verdict");
    let document = finds(&folder, 0, &[]);
    assert_eq!(verdicts(&document), "TLE AC TLE SKIP SKIP");
    assert_eq!(document["audits"][0]["timing"]["fastest_too_slow"]["cut_off"], true);
    assert_eq!(verdicts(&folder.json("verify --all-tests", 0)), "TLE AC TLE TLE AC");

    let group = |tests| format!("[[groups]]\nname = '{tests}'\npoints = 50\ntests = ['{tests}']\n");
    folder.write("problem.toml", format!("{settings}{}{}", group("[1-4]"), group("5")));
    let document = finds(&folder, 0, &[]);
    assert_eq!(verdicts(&document), "TLE AC TLE SKIP AC");
    assert_eq!(document["results"][1]["score"], 50.0);
}

#[test]
fn a_slow_solution_leaves_a_group_that_scores_each_test_at_its_second_timeout_there() {
    let folder = Folder::new();
    let group = |tests| {
        format!("[[groups]]\nname = '{tests}'\npoints = 50\ntests = ['{tests}']\nscoring = 'sum'\n")
    };
    let groups = group("[1-4]") + &group("[5-6]");
    folder.write(
        "problem.toml",
        format!("time_limit = '200ms'\n[expect]\n'slow.c' = 'TLE'\n{groups}"),
    );
    folder.write("slow.c", burner("a == 4 || a == 6 ? 0 : 5000"));
    for a in 1..=6 {
        folder
            .write(format!("{a}.in"), format!("{a} 0\n"))
            .write(format!("{a}.ans"), a.to_string());
    }
    for (options, verdicts, is_cut_short) in
        [("", "TLE TLE SKIP SKIP TLE AC", true), ("--all-tests", "TLE TLE TLE AC TLE AC", false)]
    {
        let document = folder.json(&format!("verify {options}"), 0);
        assert_eq!(each(&document["results"][0]["tests"], "verdict"), verdicts);
        let gaps = document["audits"][0]["not_checked"].to_string();
        assert_eq!(gaps.contains("the whole score of slow.c"), is_cut_short, "{gaps}");
    }
}

#[test]
fn the_matrix_of_a_thousand_tests_fits_80_columns() {
    let folder = Folder::new();
    let name = "a_solution_with_a_very_long_name_that_goes_on_and_on";
    folder.write("problem.toml", format!("output_only = true\n[expect]\n{name} = 'WA'\n"));
    for test in 1..=1000 {
        let number = test.to_string();
        folder
            .write(format!("tests/{test}.in"), &number)
            .write(format!("tests/{test}.ans"), &number);
        folder.write(format!("{name}/{test}.out"), if test % 500 == 0 { "0" } else { &number });
    }
    for (arguments, most_lines) in [("verify", 16), ("verify -v", 250)] {
        let ran = Ran::from(folder.command(arguments).env("COLUMNS", "80").output().unwrap());
        let text = ran.exits(0).stdout;
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        assert!(text.lines().count() <= most_lines, "{text}");
        assert_eq!(text.matches(".W").count(), 2, "{text}");
    }
}
