//! Runs the two examples of each row of the table of hints.

use serde_json::Value;

use super::{INTERACTOR, problem};
use crate::support::Folder;

const TABLE: &str = include_str!("../../crates/hints/src/hints.toml");
const MANUAL: &str = include_str!("../../docs/hints.md");
/// Time enough to start, and little to wait for.
const QUICK: &str = "time_limit = 0.3\nwall_limit = 0.7\n";

struct Row {
    name: String,
    says: String,
    verdicts: Vec<String>,
    file: String,
    problem: String,
    /// The one that must get the hint, and the one that must not.
    programs: [Vec<u8>; 2],
}

/// An error names the row that lacks something.
fn rows(table: &str) -> Result<Vec<Row>, String> {
    let table = serde_json::to_value(table.parse::<toml::Table>().unwrap()).unwrap();
    let row = |row: &Value| {
        let (name, example) = (row["name"].as_str().unwrap(), &row["example"]);
        let text = |key: &str| {
            let text = example[key].as_str().filter(|it| !it.trim().is_empty());
            text.map(String::from).ok_or(format!("{name} lacks example.{key}"))
        };
        let bytes = |text: String| match example["encoding"].as_str() {
            Some("latin-1") => text.chars().map(|it| u8::try_from(it).unwrap()).collect(),
            _ => text.into_bytes(),
        };
        Ok(Row {
            name: name.into(),
            says: row["says"].as_str().unwrap().into(),
            verdicts: serde_json::from_value(row["verdicts"].clone()).unwrap(),
            file: text("file")?,
            problem: text("problem").unwrap_or_default(),
            programs: [bytes(text("gets")?), bytes(text("near")?)],
        })
    };
    table["hint"].as_array().unwrap().iter().map(row).collect()
}

fn set_up(name: &str) -> Folder {
    let (settings, files): (&str, &[(&str, &str)]) = match name {
        "" => ("", &[]),
        "quick" => (QUICK, &[]),
        "large" => ("", &[("p/tests/1.in", "5000000000 1\n"), ("p/tests/1.ans", "5000000001\n")]),
        "lines" => ("", &[("p/tests/1.in", "1\n2\n")]),
        "files" => ("input_file = 'sum.in'\noutput_file = 'sum.out'", &[]),
        "small-tools" => ("", &[("judge.toml", "[tools]\noutput_limit = '4MiB'")]),
        "own-command" => {
            ("", &[("judge.toml", "[languages.c]\ncompile = 'gcc -o {binary} {sources}'")])
        }
        "landlock" => ("", &[("judge.toml", "sandbox = 'landlock'")]),
        "interactive" => (
            &format!("{QUICK}[interactor]\nprogram = 'talk.c'\nprotocol = 'kattis'"),
            &[("p/talk.c", INTERACTOR)],
        ),
        "function" => {
            ("[function]\nsignature = 'add(a: int, b: int) -> int'", &[("p/tests/1.in", "1\n2\n")])
        }
        "grader" => (
            "[graders]\nc = ['grader.c']\ncpp = ['grader.cpp']\nrust = ['grader.rs']\n\
             java = ['Grader.java']\npython = ['grader.py']",
            &[
                ("p/grader.c", "int add(int, int);\nint main(void) { return add(1, 2) - 3; }"),
                ("p/grader.cpp", "int add(int, int);\nint main() { return add(1, 2) - 3; }"),
                ("p/grader.rs", "mod solution;\nfn main() { print!(\"{}\", solution::add(1, 2)) }"),
                ("p/grader.py", "import solution\nprint(solution.add(1, 2))"),
                (
                    "p/Grader.java",
                    "class Grader { public static void main(String[] words) { Sum.add(1, 2); } }",
                ),
            ],
        ),
        "unit-tests" => {
            let folder = Folder::new();
            let tests = "import solution, unittest\nclass Sum(unittest.TestCase):\n    \
                         def test_add(self): self.assertEqual(solution.add(1, 2), 3)\n";
            folder.write("p/problem.toml", "[unit_tests]\nfiles = ['test_sum.py']");
            folder.write("p/test_sum.py", tests);
            return folder;
        }
        _ => panic!("there is no problem `{name}`"),
    };
    let folder = problem(settings);
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

/// Whether the line is `says`, with some text for each name in braces.
fn is_said(line: &str, says: &str) -> bool {
    let mut parts = says.split(['{', '}']).step_by(2);
    let rest = line.strip_prefix(parts.next().unwrap());
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// What is wrong with it, if anything.
fn fault(row: &Row) -> Option<String> {
    let (folder, file) = (set_up(&row.problem), &row.file);
    folder.write(format!("gets/{file}"), &row.programs[0]);
    folder.write(format!("near/{file}"), &row.programs[1]);
    let ran = folder.judge(&format!("test -p p --json gets/{file} near/{file}"));
    let results = &ran.json()["results"];
    let has_hint = |result: &Value| {
        let hints = [&result["hint"], &result["tests"][0]["hint"]];
        hints
            .iter()
            .filter_map(|it| it.as_str())
            .flat_map(str::lines)
            .any(|it| is_said(it, &row.says))
    };
    // One that passes, or stops at another stage, would show nothing of how narrow the row is.
    let fails_alike = |result: &Value| match result["verdict"].as_str() {
        None | Some("AC" | "JE") => false,
        Some("CE") => row.verdicts.iter().any(|it| it == "CE"),
        Some(_) => row.verdicts != ["CE"],
    };
    let is_right = has_hint(&results[0]) && !has_hint(&results[1]) && fails_alike(&results[1]);
    (!is_right).then(|| format!("{}: {}", row.name, ran.text()))
}

fn needs(row: &Row) -> &'static str {
    match (row.file.rsplit('.').next().unwrap(), &*row.problem) {
        (_, "landlock") => "landlock",
        ("java", _) => "java",
        ("py", _) => "python",
        _ => "compiler",
    }
}

#[track_caller]
fn assert_rows(needing: &str) {
    let rows = Vec::from_iter(rows(TABLE).unwrap().into_iter().filter(|it| needs(it) == needing));
    let faults = Vec::from_iter(rows.iter().filter_map(fault));
    assert!(!rows.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_row_has_both_examples_and_is_in_the_manual() {
    for row in rows(TABLE).unwrap() {
        assert_ne!(row.programs[0], row.programs[1], "{}", row.name);
        assert!(MANUAL.contains(&format!("`{}`", row.name)), "docs/hints.md lacks {}", row.name);
    }
    for key in ["example.gets", "example.near"] {
        let without = TABLE.replacen(&format!("\n{key} ="), "\nexample.other =", 1);
        assert_eq!(rows(&without).err(), Some(format!("not-utf8 lacks {key}")));
    }
}

#[test]
fn compiled_examples_get_their_hint_and_near_ones_do_not() {
    assert_rows("compiler");
}

#[test]
fn python_examples_get_their_hint_and_near_ones_do_not() {
    assert_rows("python");
}

#[test]
#[ignore = "needs a JDK"]
fn java_examples_get_their_hint_and_near_ones_do_not() {
    assert_rows("java");
}

#[test]
#[ignore = "needs Landlock"]
fn what_landlock_refuses_is_named() {
    assert_rows("landlock");
}
