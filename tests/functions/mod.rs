//! Problems and jobs that ask for a function.

mod asserts;
mod cheating;
mod languages;
mod problems;
mod shared;

use serde_json::{Value, json};

use crate::support::Folder;

/// A job with a test for each input and answer.
fn job(language: &str, function: &str, source: &str, tests: &[(&str, &str)]) -> Value {
    let tests = tests.iter().map(|(input, output)| json!({"input": input, "output": output}));
    json!({"id": source, "language": language, "function": function, "source": source, "tests": Vec::from_iter(tests)})
}

/// The verdict of each test, with its message; or the job's, if it has no tests.
fn outcome(result: &Value) -> String {
    let line = |it: &Value| {
        format!(
            "{} {}",
            it["verdict"].as_str().unwrap(),
            it["message"].as_str().unwrap_or_default()
        )
    };
    match &result["tests"].as_array().unwrap()[..] {
        [] => line(result),
        tests => Vec::from_iter(tests.iter().map(line)).join("\n"),
    }
}

fn graded(jobs: &[Value]) -> Vec<Value> {
    let lines = String::from_iter(jobs.iter().map(|job| format!("{job}\n")));
    let results = Folder::new().write("jobs", lines).judge("batch jobs --fresh").json_lines();
    assert_eq!(results.as_array().unwrap().len(), jobs.len());
    results.as_array().unwrap().clone()
}

/// Each job's outcome must start with its words, and with `AC` have no other verdict.
#[track_caller]
fn assert_outcomes(cases: impl IntoIterator<Item = (Value, &'static str)>) {
    let (jobs, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let wrong = graded(&jobs).into_iter().zip(expected).filter(|(result, words)| {
        !outcome(result).starts_with(words) || (*words == "AC" && result["verdict"] != "AC")
    });
    let wrong = wrong.map(|(result, words)| {
        format!(
            "{}\nexpected: {words}\ngot: {}\n{}\n",
            result["id"].as_str().unwrap_or_default(),
            outcome(&result),
            result["tests"][0]["stderr"]
        )
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}
