use std::fs;
use std::path::Path;

use super::*;
use crate::support::{JUDGE, REPOSITORY, Ran, each};

const METADATA: &str = r#"{"id": 1, "created_at": "2020-01-18T09:00:00.365935-07:00",
    "users": [{"email": "al@example.org", "id": 5, "name": "Ann Lee", "sid": null}], "previous_submissions": []}"#;

/// The problem has a sample and a secret test.
fn autograder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("source/judge.toml", "sandbox = 'preferred'\n");
    for (name, input, answer) in [("sample/1", "1 2", "3"), ("classified", "40404 1", "40405")] {
        folder.write(format!("source/problems/sum/tests/{name}.in"), format!("{input}\n"));
        folder.write(format!("source/problems/sum/tests/{name}.ans"), format!("{answer}\n"));
    }
    std::os::unix::fs::symlink(JUDGE, folder.path("source/judge")).unwrap();
    ["results", "submission"].into_iter().for_each(|it| fs::create_dir(folder.path(it)).unwrap());
    files.iter().for_each(|(name, text)| _ = folder.write(format!("submission/{name}"), text));
    folder.write("submission_metadata.json", METADATA);
    folder
}

/// Runs the manual's `run_autograder`, with these options added.
#[track_caller]
fn run(folder: &Folder, options: &str, code: i32) -> Value {
    let manual = fs::read_to_string(Path::new(REPOSITORY).join("docs/gradescope.md")).unwrap();
    let script = manual.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap().trim_end();
    let script = script.replace("/autograder/", folder.path("").to_str().unwrap());
    let mut shell = folder.launcher("sh");
    Ran::from(shell.args(["-c", &format!("{script} {options}")]).output().unwrap()).exits(code);
    serde_json::from_str(&folder.read("results/results.json")).unwrap()
}

#[test]
fn secret_tests_stay_hidden_and_all_is_text() {
    let folder = autograder(&[(
        "sum.py",
        "import sys\nprint('<b>', input())\nprint(sys.stdin, file=sys.stderr)",
    )]);
    let results = run(&folder, "", 0);
    assert_eq!(each(&results["tests"], "name"), "sum sum: sample/1 sum: secret test #2");
    assert_eq!(each(&results["tests"], "visibility"), "visible visible hidden");
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("+ <b> 1 2"));
    for field in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(results[field], "text");
    }
    assert_eq!((&results["score"], &results["stdout_visibility"]), (&0.0.into(), &"hidden".into()));
    assert!(
        !["4040", "classified", "/submission"].iter().any(|it| results.to_string().contains(it)),
        "{results}"
    );
}

#[test]
fn the_folder_is_one_hand_in_whatever_its_files_are_called() {
    let files = [("homework.py", SUM), ("draft.py", "print(0)"), ("old/ann.py", "print(1)")];
    let folder = autograder(&files);
    for _ in ["with the metadata", "and without"] {
        let results = run(&folder, "-p sum", 0);
        assert_eq!(
            (&results["score"], &results["output"]),
            (&100.0.into(), &"Total: 100 / 100".into())
        );
        _ = fs::remove_file(folder.path("submission_metadata.json"));
    }
}

#[test]
fn a_round_goes_by_the_metadatas_time() {
    let folder = autograder(&[("sum.py", SUM)]);
    folder.write("source/problems/max/tests/1.in", "").write("source/problems/max/tests/1.ans", "");
    let round = ROUND.replace("sum = 30", "sum = 30, max = 70");
    let settings = "sandbox = 'preferred'\nroster = 'r.csv'\nadjustments = 'a.csv'";
    folder.write("source/judge.toml", format!("{settings}\n{round}reveal = 'all'"));
    folder.write("source/r.csv", "id,name\n1,Ann Lee\n2,Bo Kay\n");
    folder.write("source/a.csv", "contestant,problem,comment\n1,sum,Neat.\n2,sum,Private.\n");
    let results = run(&folder, "--round hw1", 0);
    assert_eq!(
        (&results["score"], &results["extra_data"]["is_final"]),
        (&27.0.into(), &true.into())
    );
    assert_eq!(each(&results["tests"], "name"), "max sum sum: sample/1 sum: classified");
    assert!(results.to_string().contains("Neat.") && !results.to_string().contains("Private."));
}

#[test]
fn what_could_not_be_judged_is_no_plain_zero() {
    let broken = autograder(&[("sum.py", SUM)]);
    broken.write("source/problems/sum/problem.toml", "nonsense");
    let misnamed = autograder(&[("homework.py", SUM)]);
    for (folder, code, words) in
        [(broken, 3, "Not final"), (misnamed, 0, "Not graded: homework.py")]
    {
        let results = run(&folder, "", code);
        assert!(results["output"].as_str().unwrap().contains(words), "{results}");
        assert_eq!(each(&results["tests"], "name"), "This score is not final sum");
        assert!(
            results["tests"][1]["score"].is_null() && results["extra_data"]["is_final"] == false
        );
    }
    let results = run(&autograder(&[]), "", 0);
    assert_eq!(results["tests"][0]["output"], "nothing handed in");
}

#[test]
fn it_takes_one_contestant_and_replaces_only_its_own() {
    let folder = course("");
    folder.write("submissions/ann/sum.py", SUM);
    let saved = folder.judge("grade --json --gradescope first.json").exits(0).stdout;
    folder.write("saved.json", &saved).judge("report saved.json --gradescope again.json").exits(0);
    assert_eq!(folder.read("again.json"), folder.read("first.json"));
    folder.judge("grade --gradescope saved.json").exits(2).says("saved.json");
    assert_eq!(folder.read("saved.json"), saved);
    folder.write("submissions/bo/sum.py", SUM);
    folder
        .judge("grade --gradescope first.json")
        .exits(2)
        .says("there are `ann` and `bo`")
        .never_says("AC");
}
