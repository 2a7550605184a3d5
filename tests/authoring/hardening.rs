//! `judge harden`, on a problem that asks for the largest of some numbers and has one weak test.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, each, files_below};

const RIGHT: &str = "input()\nprint(max(map(int, input().split())))\n";
/// Wrong where all are negative.
const FROM_ZERO: &str = "input()\nprint(max(0, *map(int, input().split())))\n";
const LOOP: &str = "n = int(input())\na = input().split()\nbest = -1000\nfor i in range(n):\n    \
    if int(a[i]) > best:\n        best = int(a[i])\nprint(best)\n";
/// Its arguments are the least and the greatest count.
const VALIDATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) { int n, a;
    if (scanf(\"%d\", &n) != 1 || getchar() != '\\n') return 1;
    if (n < (argc > 1 ? atoi(argv[1]) : 1) || n > (argc > 1 ? atoi(argv[2]) : 20)) return 1;
    while (n--) if (scanf(\"%d\", &a) != 1 || abs(a) > 100 || getchar() != (n ? ' ' : '\\n')) return 1;
    return getchar() != EOF; }\n";
const SETTINGS: &str = "references = ['right.py']\nvalidator = 'valid.c'\n";
const ONLY_PROGRAMS: &str = "harden p --runs 40 --changes 0";

fn problem(settings: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("p/problem.toml", settings)
        .write("p/right.py", RIGHT)
        .write("p/valid.c", VALIDATOR);
    folder.write("p/tests/1.in", "3\n4 9 2\n").write("p/tests/1.ans", "9\n");
    folder
}

fn input_of(entry: &Value) -> String {
    fs::read_to_string(entry["input"].as_str().unwrap()).unwrap()
}

#[test]
fn a_wrong_submission_is_shown_with_a_small_input_and_loses_its_grade_to_the_saved_test() {
    let folder = problem(SETTINGS);
    folder
        .write("class/ada.py", RIGHT.replace("input()\n", "n = input()\n"))
        .write("class/bob.py", FROM_ZERO);
    folder.write("class/cy.py", "print(1)\n");
    let command = format!("{ONLY_PROGRAMS} --submissions class --sandbox preferred");
    let ran = folder.judge(&command).exits(1).says("class/bob.py passes every test");
    ran.says("1 gap; --save would add 1 test").never_says("ada").never_says("cy.py");
    assert_eq!(files_below(&folder.path("p/tests")).len(), 2);

    let document = folder.json(&format!("{command} --save"), 1);
    let gap = &document["gaps"][0];
    assert_eq!(
        [&gap["program"], &gap["contestant"], &gap["change"]],
        [&json!("class/bob.py"), &json!("bob"), &Value::Null]
    );
    assert_eq!([input_of(gap), folder.read("p/tests/harden-1.in")], ["1\n-1\n"; 2]);
    assert_eq!(each(&document["changed_grades"], "contestant"), "bob");
    assert_eq!(document["changed_grades"][0]["after"], json!({ "verdict": "WA", "score": 50.0 }));
    folder.judge(&command).exits(0).says("no gap found");
}

#[test]
fn changed_references_are_reported_only_with_an_input_and_alike_for_any_jobs() {
    let folder = problem(SETTINGS);
    folder.write("p/right.py", LOOP);
    let gaps = |document: &Value| {
        Vec::from_iter(
            document["gaps"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (it["change"].to_string(), input_of(it))),
        )
    };
    let alone = folder.json("harden p --runs 40 --jobs 1", 1);
    let saved = folder.json("harden p --runs 40 --jobs 3 --save", 1);
    assert_eq!(gaps(&alone), gaps(&saved));
    let changes = each(&saved["gaps"], "change");
    assert!(
        changes.contains("`for i in range(n - 1):`") && changes.contains("`best = -0`"),
        "{changes}"
    );
    assert!(!changes.contains(">="), "it is harmless: {changes}");
    assert!(saved["tests"].as_array().unwrap().len() <= gaps(&saved).len());
    folder.judge("verify p").exits(0);
    assert_eq!(folder.json("harden p --runs 40", 0)["gaps"], json!([]));
}

#[test]
fn a_reference_that_most_programs_contradict_is_doubted_and_nothing_is_saved() {
    let folder = problem(SETTINGS);
    folder
        .write("p/right.py", FROM_ZERO)
        .write("p/solutions/a.py", RIGHT)
        .write("p/solutions/b.py", LOOP);
    let command = format!("{ONLY_PROGRAMS} --save");
    folder
        .judge(&command)
        .exits(1)
        .says("the reference right.py may be wrong: 2 of 3 accepted programs");
    let document = folder.json(&command, 1);
    assert_eq!([&document["gaps"], &document["tests"]], [&json!([]); 2]);
    assert_eq!(input_of(&document["doubts"][0]), "1\n-1\n");
    let trusting = folder.json(&format!("{ONLY_PROGRAMS} --trust-reference"), 1);
    assert_eq!(each(&trusting["gaps"], "program"), "solutions/a.py solutions/b.py");
}

#[test]
fn copies_have_one_vote_and_two_references_that_differ_are_both_in_doubt() {
    let folder = problem(SETTINGS);
    folder.write("p/solutions/a.py", FROM_ZERO).write("p/solutions/b.py", FROM_ZERO);
    assert_eq!(
        each(&folder.json(ONLY_PROGRAMS, 1)["gaps"], "program"),
        "solutions/a.py solutions/b.py"
    );
    folder.write("p/problem.toml", SETTINGS.replace("'right.py'", "'right.py', 'solutions/a.py'"));
    assert_eq!(folder.json(ONLY_PROGRAMS, 1)["doubts"][0]["against"], json!(["solutions/a.py"]));
}

#[test]
fn a_reference_that_crashes_on_a_valid_input_is_doubted() {
    let folder = problem(SETTINGS);
    folder.write("p/right.py", "input()\nprint(max(*map(int, input().split())))\n");
    let document = folder.json(ONLY_PROGRAMS, 1);
    assert!(input_of(&document["doubts"][0]).starts_with("1\n"), "{document}");
}

#[test]
fn a_test_is_saved_in_a_group_whose_validator_accepts_it() {
    let group = |name, limits| {
        format!("[[groups]]\nname = '{name}'\npoints = 1\nvalidator_args = {limits}\n")
    };
    let folder =
        problem(&format!("{SETTINGS}{}{}", group("few", "[1, 3]"), group("many", "[4, 20]")));
    fs::remove_dir_all(folder.path("p/tests")).unwrap();
    folder.write("p/tests/few/1.in", "3\n4 9 2\n").write("p/tests/many/1.in", "4\n4 9 2 1\n");
    folder.write("p/solutions/zero.py", FROM_ZERO);
    folder.write("p/solutions/short.py", "input()\nprint(max(map(int, input().split()[:5])))\n");
    let document = folder.json(&format!("{ONLY_PROGRAMS} --save"), 1);
    assert_eq!(
        each(&document["tests"], "input"),
        "p/tests/few/harden-1.in p/tests/many/harden-1.in"
    );
    folder.judge("verify p").exits(0);
}

#[test]
fn where_groups_go_by_names_saved_tests_are_numbered_and_unchecked_groups_get_a_warning() {
    let group = |name| format!("[[groups]]\nname = 'g{name}'\npoints = 1\ntests = ['{name}*']\n");
    let folder = problem(&format!("{SETTINGS}{}{}", group(1), group(2)));
    folder.write("p/tests/2.in", "1\n5\n").write("p/solutions/zero.py", FROM_ZERO);
    folder.write("p/solutions/short.py", "input()\nprint(max(map(int, input().split()[:5])))\n");
    let document = folder.json(&format!("{ONLY_PROGRAMS} --save"), 1);
    assert_eq!(each(&document["tests"], "input"), "p/tests/2-harden-1.in p/tests/2-harden-2.in");
    assert!(each(&document["diagnostics"], "message").contains("knows the limits of its groups"));
}

#[test]
fn without_a_validator_only_what_the_generators_print_is_used() {
    let folder = problem("references = ['right.py']\n");
    folder.write("p/solutions/zero.py", FROM_ZERO);
    folder.judge(ONLY_PROGRAMS).exits(2).says("no way to get new inputs");
    folder
        .write("p/make.py", "import sys\nprint(2)\nprint(-77, int(sys.argv[1]) % 2 * -100 + 45)\n");
    let generators = [
        "[stress]\ngenerator = 'make.py {seed}'",
        "[[generate]]\nname = 'a'\ncommand = 'make.py {seed}'",
    ];
    for generator in generators {
        folder.write("p/problem.toml", format!("references = ['right.py']\n{generator}"));
        let document = folder.json("harden p --runs 8 --changes 0", 1);
        assert_eq!(input_of(&document["gaps"][0]), "2\n-77 -55\n");
        assert!(
            each(&document["diagnostics"], "message").contains("only the generators' own output")
        );
    }
}

#[test]
fn a_function_gets_new_arguments() {
    let settings =
        "references = ['right.py']\nvalidator = 'valid.py'\n[function]\nsignature = 'top'\n";
    let folder = problem(settings);
    folder.write("p/tests/1.in", "[4, 9, 2]\n").write("p/right.py", "def top(a): return max(a)\n");
    folder.write(
        "p/valid.py",
        "a = eval(input())\nassert 1 <= len(a) <= 10 and all(abs(it) <= 10 for it in a)\n",
    );
    folder.write("p/solutions/short.py", "def top(a): return max(a[:5])\n");
    assert_eq!(input_of(&folder.json(ONLY_PROGRAMS, 1)["gaps"][0]), "[0, 0, 0, 0, 0, 1]\n");
}

#[test]
fn the_time_ends_a_search_even_while_a_program_runs() {
    let folder = problem(&format!("{SETTINGS}time_limit = 600\n"));
    let sleeper = "import time\ninput()\ntime.sleep(500 * (input() != '4 9 2'))\nprint(9)\n";
    folder.write("p/solutions/sleeper.py", sleeper);
    let document = folder.json("harden p --search-time 1s", 2);
    let search = &document["searches"][0];
    assert_eq!([&search["finished"], &search["inputs"]], [&json!(false), &json!(0)]);
    assert!(each(&document["diagnostics"], "message").contains("before a new input was tried"));
}

#[test]
fn a_search_that_could_find_nothing_does_not_pass_for_a_clean_one() {
    let folder = problem(SETTINGS);
    folder.judge(ONLY_PROGRAMS).exits(0).says("no program was tried other than the reference");
    let only = |inputs| format!("import sys\nsys.exit(sys.stdin.read() not in {inputs})\n");
    folder.write("p/problem.toml", SETTINGS.replace("valid.c", "valid.py"));
    folder.write("p/valid.py", only("['3\\n4 9 2\\n']"));
    folder.judge("harden p --runs 4 --changes 0").exits(2).says("nothing was tried");

    fs::remove_dir_all(folder.path("p/tests")).unwrap();
    folder.write("p/valid.py", only("['1\\n', '2\\n']")).write("p/right.py", "print(input())\n");
    folder.write("p/tests/1.in", "1\n").write("p/tests/2.in", "2\n");
    folder.judge("harden p --runs 12 --changes 0").exits(0).says("is a test already");
}

#[test]
fn programs_that_are_wrong_elsewhere_still_keep_a_wrong_answer_from_being_saved() {
    let folder = problem(SETTINGS);
    let on = |part| format!("input()\nprint(max(map(int, input().split(){part})))\n");
    folder.write("p/right.py", "n = input()\nprint(max(map(int, input().split())) + (n == '1'))\n");
    folder.write("p/solutions/a.py", on("[:5]")).write("p/solutions/b.py", on("[-5:]"));
    let document = folder.json(ONLY_PROGRAMS, 1);
    assert_eq!(each(&document["gaps"], "program"), "solutions/a.py solutions/b.py");
    let inputs = ["gaps", "tests"].into_iter().flat_map(|it| document[it].as_array().unwrap());
    assert!(inputs.map(input_of).all(|input| !input.starts_with("1\n")), "{document}");
}

#[test]
fn solutions_that_are_expected_to_be_wrong_do_not_outvote_the_reference() {
    let folder = problem(&format!("{SETTINGS}[expect]\n'solutions/*' = 'WA'\n"));
    folder
        .write("p/solutions/a.py", FROM_ZERO)
        .write("p/solutions/b.py", LOOP.replace("-1000", "0"));
    let document = folder.json(ONLY_PROGRAMS, 1);
    assert_eq!(each(&document["gaps"], "program"), "solutions/a.py solutions/b.py");
    assert_eq!(document["doubts"], json!([]));
}

#[test]
fn an_answer_that_a_slow_solution_contradicts_is_not_saved() {
    let folder = problem(&format!("{SETTINGS}time_limit = 0.3\n[expect]\n'slow.py' = 'TLE'\n"));
    folder.write("p/right.py", FROM_ZERO).write("p/solutions/true.py", RIGHT);
    folder.write("p/tests/2.in", "2\n77 78\n").write("p/tests/2.ans", "78\n");
    let slow = "input()\na = input()\nwhile a == '77 78': pass\nprint(max(map(int, a.split())))\n";
    folder.write("p/slow.py", slow);
    let document = folder.json(&format!("{ONLY_PROGRAMS} --save"), 1);
    assert_eq!(document["doubts"][0]["against"], json!(["slow.py"]));
    assert_eq!([&document["gaps"], &document["tests"]], [&json!([]); 2]);
}

#[test]
fn an_input_on_which_a_program_beats_the_answer_is_a_doubt_and_no_test() {
    let folder = problem(&format!("{SETTINGS}[checker]\nprogram = 'c.py'\nprotocol = 'testlib'\n"));
    let checker = "import sys\nout, ans = (int(open(it).read()) for it in sys.argv[2:4])\n\
        sys.exit(3 if out > ans else int(out < ans))\n";
    let short = "input()\nprint(max(map(int, input().split()[:3])))\n";
    folder.write("p/c.py", checker).write("p/right.py", short).write("p/solutions/true.py", RIGHT);
    let document = folder.json(ONLY_PROGRAMS, 1);
    let doubt = &document["doubts"][0];
    assert_eq!(doubt["against"], json!(["solutions/true.py"]));
    assert_eq!(doubt["failure"]["verdict"], "JE");
}

#[test]
fn a_reference_that_needs_too_much_memory_on_a_short_input_gives_no_test() {
    let settings = "references = ['right.c']\nvalidator = 'valid.c'\nmemory_limit = '32MiB'\ntime_limit = 20\n";
    let folder = problem(settings);
    let greedy =
        "#include <stdio.h>\nvolatile char room[48 << 20];\nint main(void) { int n, a, best = -100;
        for (scanf(\"%d\", &n); n-- && scanf(\"%d\", &a); ) if (a > best) best = a;
        for (int i = 0; best < 0 && i < sizeof room; i += 4096) room[i] = 1;
        printf(\"%d\\n\", best); }\n";
    folder.write("p/right.c", greedy).write("p/solutions/zero.py", FROM_ZERO);
    let document = folder.json(&format!("{ONLY_PROGRAMS} --save"), 1);
    assert!(document["doubts"][0]["failure"]["message"].to_string().contains("MLE"), "{document}");
    assert_eq!([&document["gaps"], &document["tests"]], [&json!([]); 2]);
}

#[test]
fn a_reference_whose_answer_varies_shows_no_gap() {
    let folder = problem(SETTINGS);
    let varying = "import os\ninput()\nprint(9 if input() == '4 9 2' else os.urandom(16).hex())\n";
    folder.write("p/right.py", varying).write("p/solutions/true.py", RIGHT);
    let ran = folder.judge("harden p --runs 8 --changes 0 --save").exits(1);
    ran.says("the reference may be wrong").never_says("passes every test");
    assert_eq!(files_below(&folder.path("p/tests")).len(), 2);
}

#[test]
fn the_largest_inputs_are_saved_though_no_gap_needs_them() {
    let folder = problem(SETTINGS);
    // Each fails on just one count, so the shrunk input stops both.
    for name in ["a", "b"] {
        let wrong =
            format!("{name} = input()\nprint(max(map(int, input().split())) + ({name} == '1'))\n");
        folder.write(format!("p/solutions/{name}.py"), wrong);
    }
    let document = folder.json(&format!("{ONLY_PROGRAMS} --trust-reference"), 1);
    let tests = document["tests"].as_array().unwrap().iter().map(input_of);
    assert_eq!(Vec::from_iter(tests.map(|it| it.lines().next().unwrap().to_owned())), ["1", "20"]);
}

#[test]
fn what_cannot_be_hardened_is_refused_with_the_cause() {
    let folder = problem(SETTINGS);
    folder.judge("harden p --only 1").exits(2).says("--only leaves tests out");
    folder
        .write("class/notes.txt", "")
        .judge("harden p --submissions class")
        .exits(2)
        .says("names no work");
    folder
        .write("p/tests/1.ans", "8\n")
        .judge("harden p")
        .exits(2)
        .says("right.py does not pass the tests");
    folder
        .write("p/valid.c", "int main(void) { return 1; }")
        .judge("harden p")
        .exits(2)
        .says("not even its own tests");
    folder
        .write("p/valid.c", "int main( {")
        .judge("harden p")
        .exits(3)
        .says("valid.c does not compile");
    folder
        .write("p/problem.toml", "validator = 'valid.c'")
        .judge("harden p")
        .exits(2)
        .says("no reference");
    folder.judge("new u --kind unit-tests").exits(0);
    folder.judge("harden u").exits(2).says("has unit tests");
    folder.write("k/problem.yaml", "name: k").write("k/.timelimit", "1");
    folder.write("k/data/secret/1.in", "1\n").write("k/data/secret/1.ans", "1\n");
    folder.judge("harden k --save").exits(2).says("another judge's format");
}
