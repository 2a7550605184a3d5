//! What a page of feedback tells its contestant, and what it keeps from them.

use serde_json::{Value, json};

use crate::support::Folder;

#[track_caller]
pub fn assert_page(page: &str, shown: &[&str], withheld: &[&str]) {
    let body = page.split_once("<body>").unwrap().1;
    for words in shown {
        assert!(body.contains(words), "`{words}` is not in:\n{body}");
    }
    for words in withheld {
        assert!(!page.contains(words), "`{words}` is in:\n{body}");
    }
}

/// Every text in it starts with `tag`, and every measurement depends on `number`.
fn test(tag: &str, sample: bool, verdict: &str, number: u32) -> Value {
    let text = |field: &str| format!("{tag}-{field}");
    json!({
        "name": text("name"), "sample": sample, "verdict": verdict,
        "credit": 1.0 / f64::from(number), "points": number, "cpu_ms": number, "wall_ms": number,
        "memory_bytes": number << 10, "cached": number.is_multiple_of(2), "reruns": number,
        "message": text("message"), "hint": text("hint"), "stderr": text("stderr"),
        "causes": [{ "name": text("kind"), "text": format!("cause-of-{tag}"), "from_source": false }],
        "mismatch": { "line": number, "column": 1, "expected": text("a"), "actual": text("b") },
        "evidence": {
            "input": { "text": text("input"), "clipped": false },
            "output": { "text": text("output"), "clipped": false },
            "dialogue": [{ "from": "interactor", "text": text("dialogue") }],
            "diff": [{
                "expected_line": number, "spans": [{ "text": text("diff"), "marked": true }],
                "clipped_start": false, "clipped_end": false, "unterminated": false,
            }],
        },
    })
}

/// All that `ann` may not know depends on `secret` or `number`.
fn results(secret: &str, number: u32) -> Value {
    let result = |contestant: &str, verdict: &str, score: Value, tests: Value| {
        json!({
            "problem": "sum", "submission": format!("/home/{secret}/{contestant}/sum-{verdict}.c"),
            "contestant": contestant, "verdict": verdict, "counted": !score.is_null(),
            "score": score, "max_score": 100, "message": secret, "hint": secret, "worker": secret,
            "groups": [], "jury_files": [], "tests": tests, "sources": [{ "name": "sum.c", "text": format!("by-{contestant}") }],
        })
    };
    let mut tests = vec![test("open", true, "WA", 7)];
    let verdicts = ["AC", "PC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "JE", "SKIP"];
    tests.extend(verdicts.map(|verdict| test(secret, false, verdict, number)));
    let mut broken_sample = test(secret, true, "JE", 7);
    broken_sample["name"] = "sample/2".into();
    json!({
        "schema": 1, "isolation": "namespaces", "accounting": "cgroup-v2",
        "problems": [{ "id": "sum", "max_score": 100 }, { "id": "sort", "max_score": 100 }],
        "contestants": [
            { "name": "absent", "score": 0, "incomplete": false },
            { "name": "ann", "score": 10, "incomplete": true },
            { "name": secret, "score": number, "incomplete": false },
        ],
        "results": [
            result("ann", "JE", Value::Null, json!([broken_sample])),
            result("ann", "WA", 10.into(), tests.into()),
            result(secret, "CE", number.into(), json!([test(secret, true, "WA", number)])),
        ],
        "not_graded": [
            { "file": format!("/home/{secret}/ann/notes.txt"), "reason": "no such problem", "contestant": "ann" },
            { "file": secret, "reason": secret, "contestant": secret },
            { "file": secret, "reason": secret },
        ],
        "diagnostics": [{ "severity": "warning", "file": secret, "message": secret, "quote": secret }],
    })
}

fn page_of(contestant: &str, results: &Value) -> String {
    let folder = Folder::new();
    folder.write("results.json", results.to_string());
    folder.judge("report results.json --feedback pages");
    folder.read(&format!("pages/{contestant}.html"))
}

#[test]
fn a_page_does_not_change_by_a_byte_with_what_is_secret() {
    for contestant in ["ann", "absent"] {
        let page = page_of(contestant, &results("SECRET", 3));
        assert_eq!(page, page_of(contestant, &results("CONFIDENTIAL", 98)));
        assert_page(&page, &[], &["SECRET", "<script"]);
    }
}

#[test]
fn a_page_has_the_samples_in_full_and_the_verdicts_of_the_rest() {
    let page = page_of("ann", &results("SECRET", 3));
    let fields = ["name", "message", "hint", "stderr", "input", "output", "dialogue", "diff"];
    let sample = fields.map(|field| format!("open-{field}"));
    assert_page(&page, &sample.each_ref().map(String::as_str), &[]);
    let shown = [
        "at least 10 / 200",
        "7 ms · 7 KiB",
        "1 of 10 passed",
        "<small>#6</small> TLE",
        "by-ann",
        "<code>notes.txt</code>: no such problem",
    ];
    assert_page(&page, &shown, &["absent"]);
    let order = ["sum-WA.c", "so it counts", "sum-JE.c", "does not count"];
    assert!(order.map(|words| page.find(words).unwrap()).is_sorted());
}

#[test]
fn one_who_handed_in_nothing_is_told_so() {
    let mut results = results("SECRET", 3);
    // A file without an owner may be theirs.
    assert_page(&page_of("absent", &results), &["Nothing graded"], &["handed in"]);
    results["not_graded"].as_array_mut().unwrap().pop();
    let page = page_of("absent", &results);
    assert_page(&page, &["Nothing handed in", "0 / 200"], &["notes.txt", "by-ann"]);
}

#[test]
fn beside_the_jurys_files_no_text_is_passed_on() {
    // An earlier release did not record them.
    for jury_files in [json!(["grader.c"]), Value::Null] {
        let mut results = results("SECRET", 3);
        results["results"][1]["jury_files"] = jury_files;
        let printed = ["open-message", "open-hint", "open-stderr", "open-output", "open-dialogue"];
        let shown = ["open-input", "open-diff", "only what is about your code"];
        assert_page(&page_of("ann", &results), &shown, &[&printed[..], &["open-b"]].concat());
    }
}

#[test]
fn a_run_that_was_killed_used_over_what_was_measured() {
    for (verdict, cut_off, usage) in [
        ("TLE", true, ">over 7 ms · 7 KiB"),
        ("TLE", false, ">7 ms · 7 KiB"),
        ("MLE", true, ">7 ms · over 7 KiB"),
    ] {
        let mut results = results("SECRET", 3);
        let sample = &mut results["results"][1]["tests"][0];
        (sample["verdict"], sample["cut_off"]) = (verdict.into(), cut_off.into());
        assert_page(&page_of("ann", &results), &[usage], &[]);
    }
}

#[test]
fn a_samples_input_reaches_the_line_that_differs() {
    let folder = Folder::sum_workspace();
    let lines: String = (1..=300).map(|number| format!("item-{number}\n")).collect();
    folder.write("problems/sum/tests/sample/1.in", &lines);
    folder.write("problems/sum/tests/sample/1.ans", lines.replace("item-290", "other"));
    folder.write("submissions/ann/sum.py", "print(open(0).read())\n");
    folder.judge("grade --feedback pages").exits(0);
    assert_page(&folder.read("pages/ann.html"), &["line 290", "<b>290  </b>item-290"], &[]);
}
