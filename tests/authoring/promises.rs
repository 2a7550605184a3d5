//! What problem.toml can promise of groups, solutions and invalid data, and how `verify` and `export` hold it to that.

use serde_json::Value;

use super::verifying::{burner, finds};
use crate::support::{Folder, SUM, each, files_below};

const REFERENCE: &str = "references = ['sum.py']\n";
const GROUPS: [&str; 2] =
    ["[[groups]]\nname = 'small'\npoints = 30\n", "[[groups]]\nname = 'large'\npoints = 70\n"];
/// Its argument is the limit on the first number.
const LIMITED: &str =
    "import sys\nassert 0 <= int(input().split()[0]) <= int(sys.argv[1]), 'too large'\n";

/// `settings` go to the top, to the group `small`, and to the group `large` or after it.
fn grouped(settings: [&str; 3]) -> Folder {
    let ([top, small, large], folder) = (settings, Folder::new());
    let [first, second] = GROUPS;
    folder.write("problem.toml", format!("{REFERENCE}{top}\n{first}{small}\n{second}{large}\n"));
    folder.write("sum.py", SUM).write("limited.py", LIMITED);
    folder.write("tests/small/1.in", "1 2\n").write("tests/small/2.in", "2 2\n");
    folder.write("tests/large/1.in", "500 1\n").write("tests/large/2.in", "600 1\n");
    folder
}

fn with_limits() -> Folder {
    grouped(["validator = 'limited.py'", "validator_args = [10]", "validator_args = ['1000']"])
}

fn not_checked(document: &Value) -> String {
    document["audits"][0]["not_checked"].to_string()
}

#[test]
fn a_test_must_keep_to_the_limits_of_each_of_its_groups() {
    let folder = with_limits();
    assert!(!not_checked(&finds(&folder, 0, &[])).contains("validator"));
    folder.write("tests/small/3.in", "11 0\n");
    finds(&folder, 1, &["invalid-input tests/small/3.in"]);
    folder.judge("gen").exits(1).says("refused the input for the group small");

    let wide = "validator_args = [550]\ntests = ['*']";
    let folder =
        grouped(["validator = 'limited.py'", "validator_args = [1000]\ntests = ['*']", wide]);
    finds(&folder, 1, &["invalid-input tests/large/2.in"]);
}

#[test]
fn a_group_may_have_a_validator_of_its_own() {
    let folder = grouped(["", "validator = 'limited.py'\nvalidator_args = [1]", ""]);
    let document = finds(&folder, 1, &["invalid-input tests/small/2.in"]);
    assert!(not_checked(&document).contains("the inputs of 2 tests"), "{document}");
    let folder = grouped(["", "validator_args = [1]", ""]);
    folder.judge("verify").exits(2).says("there is no `validator` to take this");
}

#[test]
fn only_a_validator_that_asks_is_told_the_group() {
    let folder = grouped(["validator = 'valid.py'", "", ""]);
    folder.write("valid.py", "import sys\nassert len(sys.argv) == 1\n");
    assert!(not_checked(&finds(&folder, 0, &[])).contains("groups are not passed"));
    let asking = "import sys\nassert sys.argv[1] == '--group'\nassert sys.argv[2] == 'large' or input() < '2'\n";
    finds(folder.write("valid.py", asking), 1, &["invalid-input tests/small/2.in"]);
}

#[test]
fn an_input_in_no_group_is_valid_if_some_group_takes_it() {
    let folder = with_limits();
    finds(folder.write("tests/sample/1.in", "700 0\n"), 0, &[]);
    finds(folder.write("tests/sample/1.in", "1001 0\n"), 1, &["invalid-input tests/sample/1.in"]);
}

#[test]
fn solutions_are_expected_to_do_well_by_group_score_and_pattern() {
    let small_only = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n";
    for (expected, misses) in [
        ("{ small = 'AC', large = 'WA' }", None),
        ("{ score = 30, verdict = 'WA', small = 30, 'large/*' = ['WA', 'RE'] }", None),
        ("{ score = [10, 40] }", None),
        ("{ score = 100 }", Some("should score 100 but got 30")),
        ("{ large = 70 }", Some("should score 70 in large but got 0")),
        ("{ large = 'AC' }", Some("should get AC on every test in large but got WA")),
        ("{ small = 'WA' }", Some("should get WA on some test in small but did not")),
    ] {
        let expect =
            format!("[expect]\n'partial-b.py' = 'AC'\n'*.py' = 'RE'\n'partial-*.py' = {expected}");
        let folder = grouped(["", "", &expect]);
        folder.write("partial-a.py", small_only).write("partial-b.py", SUM);
        let document = folder.json("verify", i32::from(misses.is_some()));
        let names = each(&document["results"], "submission");
        assert_eq!(names, "sum.py partial-b.py limited.py partial-a.py");
        assert!(
            each(&document["findings"], "message").contains(misses.unwrap_or("")),
            "{document}"
        );
    }
}

#[test]
fn an_expectation_that_could_check_nothing_is_refused() {
    for (entry, words) in [
        ("'sum.py' = { smal = 'AC' }", "the nearest group is `small`"),
        ("'sum.py' = {}", "the table is empty"),
        ("'sum.py' = { score = 'AC' }", "a score is a number"),
        ("'sum.py' = { score = [5, 1] }", "[lowest, highest]"),
        ("'sum.py' = { 'small/*' = 30 }", "is not a group"),
        ("'sum.py' = { small = 'OK' }", "expected AC, PC"),
        ("'slow/*.cpp' = 'TLE'", "matches no source"),
    ] {
        let folder = grouped(["", "", &format!("[expect]\n{entry}")]);
        folder.judge("verify").exits(2).says(words).says("problem.toml:11");
    }
}

#[test]
fn a_slow_solution_that_is_wrong_is_an_error_wherever_the_test_is() {
    for wrong_on in [1, 5] {
        let folder = Folder::new();
        folder.write("problem.toml", "time_limit = '100ms'\n[expect]\n'slow.c' = 'TLE'\n");
        folder.write("slow.c", burner(&format!("a == {wrong_on} ? 0 : 5000")));
        for a in 1..=5 {
            let answer = if a == wrong_on { 0 } else { a };
            folder.write(format!("{a}.in"), format!("{a} 0\n"));
            folder.write(format!("{a}.ans"), answer.to_string());
        }
        let document = finds(&folder, 1, &["unexpected-verdict problem.toml:3"]);
        assert_eq!(document["findings"][0]["failure"]["name"], wrong_on.to_string());
    }
}

#[test]
fn a_timeout_by_waiting_is_no_evidence_for_the_limit() {
    let folder = Folder::new();
    let settings =
        "time_limit = '100ms'\nwall_limit = '300ms'\n[expect]\n'fast.c' = 'AC'\n'idle.c' = 'TLE'\n";
    folder.write("problem.toml", settings).write("1.in", "1 2\n").write("1.ans", "3\n");
    folder.write("fast.c", burner("0"));
    folder.write("idle.c", "#include <unistd.h>\nint main(void) { sleep(9); }\n");
    let document = finds(&folder, 0, &[]);
    assert_eq!(document["audits"][0]["timing"]["fastest_too_slow"], Value::Null);
    assert!(not_checked(&document).contains("idle.c, which times out by waiting"));
}

fn with_invalid_data() -> Folder {
    let folder = with_limits();
    folder.write("invalid_inputs/huge.in", "1001 0\n").write("invalid_inputs/README.md", "1 1\n");
    folder.write("invalid_inputs/small/eleven.in", "11 0\n");
    folder.write("invalid_outputs/small/1.off-by-one.out", "4\n");
    folder.write("invalid_outputs/a.in", "3 3\n").write("invalid_outputs/a.out", "9\n");
    folder.write("invalid_outputs/b.in", "4 4\n").write("invalid_outputs/b.ans", "8\n");
    folder.write("invalid_outputs/b.out", "16\n");
    folder
}

#[test]
fn invalid_inputs_and_outputs_must_be_refused() {
    let folder = with_invalid_data();
    assert_eq!(finds(&folder, 0, &[])["diagnostics"], serde_json::json!([]));
    folder.write("invalid_inputs/eleven.in", "11 0\n").write("invalid_outputs/a.out", "6\n");
    folder.write("invalid_outputs/large/1.out", "501\n").write("invalid_outputs/lone.out", "");
    let expected = [
        "invalid-input-accepted invalid_inputs/eleven.in",
        "invalid-output-accepted invalid_outputs/a.out",
        "invalid-output-accepted invalid_outputs/large/1.out",
    ];
    let document = finds(&folder, 1, &expected);
    assert!(each(&document["diagnostics"], "file").contains("invalid_outputs/lone.out"));
}

#[test]
fn an_export_keeps_these_promises_or_names_those_that_it_cannot() {
    let folder = with_invalid_data();
    let expect = "[expect]\n'part.py' = { small = 'AC', large = 'WA', score = [20, 40] }\n";
    folder.write("problem.toml", folder.read("problem.toml") + expect);
    folder.write("part.py", "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n");
    folder.write("tests/small/1.in", "\u{FEFF}1 2\r\n").write("tests/sample/1.in", "7 0\n");
    let out = Folder::new();
    let export = |format| {
        folder.judge(&format!("export . --format {format} --out {}", out.path(format).display()))
    };
    export("kattis").exits(0);
    let document = out.json("verify kattis/work", 0);
    assert!(
        each(&document["results"], "expected").contains("AC on every test in secret/1-small"),
        "{document}"
    );
    let files = files_below(&out.path("kattis/work/data"));
    let below =
        |part: &'static str| files.iter().filter(move |it| it.to_string_lossy().contains(part));
    let inputs = |part| below(part).filter(|it| it.extension().is_some_and(|it| it == "in"));
    assert_eq!([inputs("invalid_input/").count(), inputs("invalid_output/").count()], [2, 3]);
    assert!(inputs("secret").any(|it| std::fs::read(it).unwrap() == b"1 2\n"));

    // The exported validator tells the groups apart.
    let small = inputs("secret").find(|it| it.to_string_lossy().contains("small")).unwrap();
    std::fs::write(small, "11 0\n").unwrap();
    std::fs::write(small.with_extension("ans"), "11\n").unwrap();
    assert!(each(&out.json("verify kattis/work", 1)["findings"], "name").contains("invalid-input"));

    for format in ["domjudge", "cms"] {
        export(format).exits(0).says("invalid inputs and outputs").says("expected of part.py");
    }
}

#[test]
fn an_input_that_is_valid_only_once_it_is_cleaned_gets_a_warning() {
    let folder = Folder::new();
    folder.write("problem.toml", format!("{REFERENCE}validator = 'valid.py'")).write("sum.py", SUM);
    folder.write("tests/1.in", "\u{FEFF}1 2\r\n").write("tests/2.in", "2 2\n");
    folder.write("valid.py", "import sys\nassert b'\\r' not in sys.stdin.buffer.read()\n");
    let document = finds(&folder, 0, &["invalid-as-saved tests/1.in"]);
    assert!(each(&document["findings"], "message").contains("(BOM) and CRLF"));
    finds(folder.write("valid.py", ""), 0, &[]);
}

#[test]
fn bounds_that_no_test_reaches_are_read_from_the_validators_record() {
    // It writes the record as testlib does. The bound of `b` is `a`, so it differs from test to test.
    let recording = r#"import sys
option = dict(zip(sys.argv[1::2], sys.argv[2::2]))
a, b = map(int, input().split())
top = 10 if option['--group'] == 'small' else 600
hits = lambda it, low, high: ' min-value-hit' * (it == low) + ' max-value-hit' * (it == high)
if '--testOverviewLogFileName' in option:
    print(f'"a":{hits(a, 1, top)}\n"b":{hits(b, 0, a)}\nfeature "even":{" hit" * (a % 2 == 0)}\nfeature "zero":',
          f'constant-bounds "a": 1 {top}\nconstant-bounds "b": 0 {a}\nvariable "a"', sep='\n',
          file=open(option['--testOverviewLogFileName'], 'w'))
"#;
    let folder = grouped(["validator = 'valid.py'", "", ""]);
    let document =
        finds(folder.write("valid.py", recording), 0, &["bound-not-reached valid.py"; 3]);
    assert_eq!(
        each(&document["findings"], "message"),
        "no test of the group small reaches the upper bound of `a`, 10 \
         no test reaches the lower bound of `b`, 0 no test has the feature `zero`"
    );
}

#[test]
fn a_statement_that_is_still_the_templates_is_a_warning() {
    let folder = Folder::new();
    folder.judge("new p --kind function").exits(0);
    let names = || each(&folder.json("verify p", 0)["findings"], "name");
    let retitled = folder.read("p/statement.md").replace("# Count", "# Find").replace('\n', "\r\n");
    folder.write("p/statement.md", retitled);
    assert_eq!(names(), "template-statement");
    folder.write("p/statement.md", "# Find the vowels\n\nSay where they are.\n");
    assert_eq!(names(), "");
}

fn scripted(script: &str) -> Folder {
    let folder = Folder::new();
    let entry = format!("[[generate]]\nname = 'made'\nscript = '''\n{script}'''\n");
    folder.write("problem.toml", format!("{REFERENCE}{entry}")).write("sum.py", SUM);
    folder.write("generators/echo.py", "import sys\nprint(*sys.argv[1:])\n");
    folder
}

#[test]
fn a_script_makes_a_test_of_each_line() {
    let folder = scripted(
        "# Small ones\necho 1 1 > $\n\necho.py 2 2\n<#-- echo 9 9\n-->\ngenerators/echo.py 3 3 > 2\n\
         <#list 4..5 as i>\n  echo ${i} {seed} > $\n</#list>\necho 0 0 > zero\n",
    );
    folder.judge("gen").exits(0);
    let input = |name| folder.read(&format!("tests/made-{name}.in"));
    assert_eq!(["1", "2", "3", "zero"].map(input), ["1 1\n", "3 3\n", "2 2\n", "0 0\n"]);
    assert_eq!(input("5"), format!("5 {}\n", judge_formats::seed_of("made-5")));
    assert_eq!(files_below(&folder.path("tests")).len(), 12);
}

#[test]
fn a_mistake_in_a_script_is_refused_with_its_line() {
    for (line, words) in [
        ("ecko 1", "there is no generator ecko"),
        ("echo 1 > {2-4}", "a command makes one test"),
        ("echo 1 | sort", "no shell reads this"),
        ("echo {size}", "only in [stress]"),
        ("<#assign n = 5>", "only comments and loops"),
        ("<#list 1..2 as i>", "has no </#list>"),
        ("<#list 1..99999999999 as i>\n</#list>", "over the limit of 16 MiB"),
    ] {
        let folder = scripted(&format!("echo 1 1\n{line}\n"));
        folder.judge("gen").exits(2).says(words).says("problem.toml:6");
    }
}
