//! `judge export`, and what judge makes of the packages that it writes.

mod comparing;
mod destination;
mod judging;
mod refusals;
mod scoring;

use crate::support::{Folder, SUM};

const TARGETS: [&str; 3] = ["kattis", "domjudge", "cms"];

/// The problem `p`: a sample and four tests, whose inputs are `N 1` for N from 0.
fn problem(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", format!("time_limit = 5\nreferences = ['sum.py']\n{settings}"));
    for (number, name) in ["sample/0", "a/1", "a/2", "b/3", "b/4"].iter().enumerate() {
        folder.write(format!("p/tests/{name}.in"), format!("{number} 1\n"));
    }
    folder.write("p/sum.py", SUM).write("p/statement.md", "# Sum\n\nAdd `a` & *b*.\n");
    folder
}

/// A solution that prints `printed` for these values of N.
fn wrong_on(numbers: &str, printed: &str) -> String {
    format!("a, b = map(int, input().split())\nprint({printed} if a in [{numbers}] else a + b)\n")
}

/// The verdict and the score, to two decimals.
#[track_caller]
fn graded(folder: &Folder, problem: &str, source: &str) -> String {
    let ran =
        folder.write("s.py", source).judge(&format!("test s.py -p {problem} --all-tests --json"));
    let result = &ran.json()["results"][0];
    let score = result["score"].as_f64().unwrap_or_else(|| panic!("{problem}: {}", ran.text()));
    format!("{} {}", result["verdict"].as_str().unwrap(), (score * 100.0).round() / 100.0)
}

/// Where it can be read back: for DOMjudge, from the zip.
#[track_caller]
fn exported(folder: &Folder, target: &str) -> String {
    let files = &folder.json(&format!("export p --format {target} --out {target}"), 0)["files"];
    files.as_array().unwrap().last().unwrap().as_str().unwrap().to_owned()
}

/// Each solution gets what is listed, here and in each export. Only CMS has a verdict for part of the credit.
#[track_caller]
fn assert_survives(folder: &Folder, targets: &[&str], solutions: &[(&str, &str)]) {
    solutions.iter().for_each(|(source, result)| assert_eq!(graded(folder, "p", source), *result));
    for target in targets {
        let package = exported(folder, target);
        for (source, result) in solutions {
            let result =
                if *target == "cms" { result.to_string() } else { result.replace("PC", "AC") };
            assert_eq!(graded(folder, &package, source), result, "{target}\n{source}");
        }
    }
}
