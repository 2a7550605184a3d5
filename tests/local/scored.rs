//! Problems with an objective.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, each};

/// The output is its own score.
const CHECKER: &str = r#"#!/bin/sh
read -r score < "$2"
case $score in ''|bad|*junk*) echo "wrong answer no score" >&2; exit 1;; ok) exit 0;; esac
echo "points $score" >&2; exit 7
"#;

/// Prints the nth of these words for the input n.
fn solution(scores: &str) -> String {
    format!("#!/bin/sh\nread -r n; set -- {scores}; shift $((n - 1)); echo $1\n")
}

fn scored(objective: &str) -> Folder {
    let folder = Folder::new();
    let settings = format!(
        "objective = '{objective}'\n[checker]\nprogram = 'check'\n[stress]\ngenerator = 'gen {{seed}}'"
    );
    folder.write("problem.toml", settings).write_executable("check", CHECKER);
    folder.write_executable("gen", "#!/bin/sh\necho $1\n");
    (1..=3).for_each(|n| _ = folder.write(format!("tests/{n}.in"), format!("{n}\n")));
    folder
        .write_executable("old", solution("10 0 400 5"))
        .write_executable("new", solution("20 0 100 bad"));
    folder
}

fn totals(report: &Value) -> Vec<Value> {
    let solutions = report["comparisons"][0]["solutions"].as_array().unwrap().iter();
    solutions
        .map(|it| {
            json!(["total", "relative", "wins", "losses", "ties", "failed"].map(|key| &it[key]))
        })
        .collect()
}

#[test]
fn solutions_are_compared_over_seeds_in_every_report() {
    let folder = scored("max");
    folder.judge("test old").exits(0).says("3/3 passed · score 410");
    let ran = folder.judge("test old new --seeds 4").exits(1).says("4 tests, higher is better");
    let ran = ran.says("old 415 103.75 87.50% 0").says("new 120 30 56.25% 1 2 1 1");
    ran.says(
        "differ most old new spread seed-4 5 WA 100.00% seed-3 400 100 75.00% seed-1 10 20 50.00%",
    );
    let report = folder.json("test old new --seeds 4 --csv scores.csv", 1);
    assert_eq!(
        totals(&report),
        [json!([415.0, 0.875, null, null, null, 0]), json!([120.0, 0.5625, 1, 2, 1, 1])]
    );
    let sheet = folder.read("scores.csv");
    let rows: Vec<_> = sheet.lines().collect();
    assert!(rows[0].ends_with(",relative,wins,losses,ties,failed,differs most,seed-1,seed-2,seed-3,seed-4,total,incomplete,notes"));
    assert_eq!(rows[2], "new,120,56.25,1,2,1,1,seed-4 | seed-3 | seed-1,20,0,100,WA,120,,");
    folder
        .write(".saved", report.to_string())
        .judge("report .saved --csv scores.csv")
        .exits(0)
        .says("56.25%");
    assert_eq!(folder.read("scores.csv"), sheet);

    let report = folder.json("test old new --seeds 3..4 --objective min --csv scores.csv", 1);
    assert_eq!(
        totals(&report),
        [json!([405.0, 0.625, null, null, null, 0]), json!([null, 0.5, 1, 1, 0, 1])]
    );
    assert!(folder.read("scores.csv").contains("\nnew,WA,50.00,1,1,0,1,seed-4 | seed-3,100,WA,,,"));
}

#[test]
fn a_scored_problem_needs_no_settings() {
    let folder = scored("max");
    std::fs::remove_file(folder.path("problem.toml")).unwrap();
    std::fs::remove_dir_all(folder.path("tests")).unwrap();
    folder.write("in/0000.txt", "1\n").write("in/0001.txt", "3\n");
    for inputs in ["--inputs in --keep out", "--inputs in", "--generator 'gen {seed}' --seeds 3"] {
        let report = folder.json(&format!("test old --objective max --checker check {inputs}"), 0);
        assert_eq!(
            (&report["results"][0]["score"], &report["diagnostics"]),
            (&json!(410.0), &json!([]))
        );
    }
    folder.judge("test old --objective max --inputs in").exits(2).says("needs a checker");
    folder.judge("test old --seeds 0").exits(2).says("from 1 to");
}

#[test]
fn what_is_no_score_is_a_judge_error() {
    let folder = scored("max");
    folder.write_executable("odd", solution("nan inf 1e300 ok many -2.5 0"));
    let report = folder.json("test odd --seeds 7", 3);
    let tests = &report["results"][0]["tests"];
    assert_eq!(each(tests, "verdict"), "JE JE JE JE JE AC AC");
    assert_has(&tests[3]["message"], "gave no score");
    assert_eq!(report["comparisons"][0]["tests_left_out"], 5);
    folder.judge("test old --compare exact").exits(2).says("no comparison");
    for (keys, refusal) in [
        ("", "needs a checker"),
        ("points = 5\nchecker.program = 'check'", "no use for points"),
        ("checker = { program = 'check', protocol = 'cms' }", "testlib or the kattis"),
    ] {
        folder
            .write("problem.toml", format!("objective = 'max'\n{keys}"))
            .judge("test old")
            .exits(2)
            .says(refusal);
    }
}

#[test]
fn no_failure_gets_a_better_grade_than_a_valid_output() {
    for (objective, expected) in [("max", "ann,30 bob,20 cat,JE"), ("min", "ann,30 bob,WA cat,-1")]
    {
        let folder = scored(objective);
        for (name, scores) in [("ann", "10 10 10"), ("bob", "10 bad 10"), ("cat", "1 -3 1")] {
            folder.write(format!(".class/{name}.sh"), solution(scores));
        }
        let ran =
            folder.judge("grade .class -p . --language bash --sandbox preferred --csv .grades.csv");
        ran.exits(if objective == "max" { 3 } else { 0 }).never_says("relative");
        let sheet = folder.read(".grades.csv");
        let rows =
            sheet.lines().skip(1).map(|row| Vec::from_iter(row.split(',').take(2)).join(","));
        assert_eq!(Vec::from_iter(rows).join(" "), expected);
        folder.judge("verify").exits(0);
        folder.judge("gen").exits(0);
        assert!(!folder.path("tests/1.ans").exists());
        folder.judge("export . --format cms --out ../out").exits(2).says("cannot express");
        let exported = folder.judge("export . --format kattis --out ../out");
        if objective == "max" {
            exported.exits(0);
            folder.judge("test old -p ../out/work").exits(0).says("score 410");
        } else {
            exported.exits(2).says("the lowest is the best");
        }
    }
}

#[test]
fn raw_scores_are_never_passed_off_as_grades_or_as_a_total_that_a_failure_lowered() {
    let folder = Folder::new();
    for (id, objective) in [("hi", "max"), ("lo", "min")] {
        let settings = format!("objective = '{objective}'\nchecker.program = 'check'");
        folder.write(format!("problems/{id}/problem.toml"), settings);
        folder.write_executable(&format!("problems/{id}/check"), CHECKER);
        folder.write(format!("problems/{id}/tests/1.in"), "1\n");
        for (name, score) in [("ann", "40"), ("bob", "bad"), ("cat", "7")] {
            folder.write(format!("submissions/{name}/{id}.py"), format!("print('{score}')"));
        }
    }
    let rounds = [("hi", "'hi'"), ("lo", "'lo'"), ("both", "'hi', 'lo'")].map(|(name, ids)| {
        format!("[[rounds]]\nname = '{name}'\nproblems = [{ids}]\nrules = 'ioi'\n")
    });
    folder.write("judge.toml", format!("adjustments = 'set.csv'\n{}", rounds.concat()));
    folder.write("set.csv", "contestant,problem,score\ncat,hi,85\n");
    let grade = |rest: &str| folder.judge(&format!("grade --sandbox preferred --round {rest}"));
    for (round, rows) in
        [("lo", ["\nann,40,2,40,", "\nbob,WA,3,,"]), ("both", ["\nann,40,40,,,", "\nbob,0,WA,,,"])]
    {
        grade(&format!("{round} --csv grades.csv")).exits(0);
        let sheet = folder.read("grades.csv");
        assert!(rows.iter().all(|row| sheet.contains(row)), "{sheet}");
    }
    let head = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n";
    let rows = |cat: &str| {
        format!("{head}Participant 1,ann,,,100,Yes\nParticipant 2,cat,,{cat},100,Yes\n")
    };
    folder.write("moodle.csv", rows(""));
    grade("hi --roster moodle.csv --lms-csv up.csv").exits(0).says("no full score to scale by");
    assert_eq!(folder.read("up.csv"), rows("85.00"));
    grade("lo submissions/ann --gradescope results.json").exits(2).says("higher is better");
}

#[test]
fn solutions_named_by_letters_are_compared_on_the_same_seeds() {
    let folder = Folder::new();
    folder.write_executable("check", CHECKER).write_executable("gen", "#!/bin/sh\necho $1\n");
    folder.write("a.py", "print(1)").write("b.py", "print(2)");
    let command =
        "test a.py b.py --checker check --objective max --generator 'gen {seed}' --seeds 2";
    assert_eq!(
        totals(&folder.json(command, 0)),
        [json!([2.0, 0.5, null, null, null, 0]), json!([4.0, 1.0, 2, 0, 0, 0])]
    );
}

#[test]
fn kept_outputs_replace_only_what_was_kept_before() {
    let folder = scored("max");
    folder.judge("test old new --seeds 4 --keep out").exits(1);
    assert_eq!(
        ["old/seed-3.in", "old/seed-3.out", "new/seed-4.out"]
            .map(|it| folder.read(&format!("out/{it}"))),
        ["3\n", "400\n", "bad\n"]
    );
    folder.judge("test old").exits(0).never_says("warning");

    folder
        .write("out/notes.txt", "mine")
        .write_executable("new", "#!/bin/sh\nread -r n; echo 1; [ $n != 2 ]\n");
    folder.judge("test new --seeds 2 --keep out").exits(1);
    assert_eq!(folder.read("out/new/seed-1.out"), "1\n");
    assert!(!folder.path("out/new/seed-2.out").exists(), "it crashed");
    folder.write("out/new/seed-1.out", "edited").write("mine/new/seed-1.out", "mine");
    for (target, refusal) in [
        ("out", "edited since"),
        ("mine", "new or empty"),
        (".", "new or empty"),
        ("old", "new or empty"),
        ("tests/out", "taken for tests"),
    ] {
        folder
            .judge(&format!("test new --seeds 1 --keep {target}"))
            .exits(2)
            .says(refusal)
            .never_says("Testing");
    }
    assert_eq!(
        ["out/new/seed-1.out", "out/notes.txt", "mine/new/seed-1.out"].map(|it| folder.read(it)),
        ["edited", "mine", "mine"]
    );
}

#[test]
fn an_interactor_may_give_the_scores() {
    let folder = scored("min");
    folder.write("problem.toml", "objective = 'min'\ninteractor.program = 'talk'");
    folder.write_executable(
        "talk",
        "#!/bin/sh\ncat \"$1\"; read -r score; echo \"points $score\" >&2; exit 7\n",
    );
    folder.judge("test old --keep out").exits(0).says("score 410");
    assert_eq!(folder.read("out/old/3.out"), "400\n");
}

#[test]
fn a_sample_is_shown_without_an_output() {
    let folder = scored("max");
    folder.write("tests/sample.in", "1\n").judge("statement . --html ../page.html").exits(0);
    let page = folder.read("../page.html");
    assert!(page.contains("<figcaption>Input") && !page.contains("<figcaption>Output"));
}
