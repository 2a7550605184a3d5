use super::*;
use crate::support::each;

#[test]
fn the_worksheets_times_decide_what_is_late() {
    let folder = moodle_course("");
    let document = folder.json("grade --round HW1", 0);
    assert_eq!(totals(&document), "71=30 72=24 73=0");
    assert_eq!(document["results"][1]["arrival"]["time"], "2020-01-19T00:30:00+01:00");
    assert_eq!(document["contestants"][1]["grades"][0]["days_late"], 2);
    folder
        .judge("grade --round hw1")
        .says("hw1, due 2020-01-17 23:59 +01:00")
        .says("2 days late: 20% off 30");
    let plain = folder.judge("grade --json").exits(0).says("without --round");
    assert_eq!(totals(&plain.json()), "71=100 72=100 73=0");

    for (zone, due, wanted) in [
        ("", "2020-01-17T23:59:00", "71=30 72=24 73=0"),
        ("", "2020-01-18", "71=30 72=27 73=0"),
        ("time_zone = '-05:00'", "2020-01-17T23:59:00+01:00", "71=27 72=24 73=0"),
        ("time_zone = '+01:00'", "2020-01-17T22:59:00Z", "71=30 72=24 73=0"),
    ] {
        let round = ROUND.replace("2020-01-17T23:59:00+01:00", due);
        settle(&folder, &format!("roster = 'worksheet.csv'\n{zone}\n{round}"));
        assert_eq!(totals(&folder.json("grade --round hw1", 0)), wanted, "{zone} {due}");
    }
}

#[test]
fn late_work_without_a_time_is_not_passed_as_on_time() {
    let folder = course(&format!("adjustments = 'a.csv'\n{ROUND}"));
    folder.write("a.csv", "contestant,problem,submitted\n");
    let files =
        ["leeann_11_901_a.py", "kaybo_LATE_12_902_b.py", "Cy Ray_73_assignsubmission_file/c.py"];
    download(&folder, "submissions/sum/canvas.zip", &files[..2]);
    download(&folder, "submissions/sum/moodle.zip", &files[2..]);
    // Its file's date is years after the due time.
    folder.write("submissions/di/sum.py", SUM);
    assert_eq!(totals(&folder.json("grade --round hw1", 0)), "73=30? di=30 12=30? 11=30");
    let ran = folder.judge("grade --round hw1 --feedback pages").exits(0);
    ran.says("marked late, but by how much is not known")
        .says("`submitted`")
        .says("no platform says when 1 submission");
    assert!(folder.read("pages/kaybo.html").contains("not final:"));
    folder.write("a.csv", "contestant,problem,submitted\n12,hw1,2020-01-18 09:00\n*,hw1,on time\n");
    assert_eq!(totals(&folder.json("grade --round hw1", 0)), "73=30 di=30 12=27 11=30");
}

#[test]
fn work_for_other_rounds_is_left_alone() {
    let folder = moodle_course("");
    folder.write("problems/max/tests/1.in", "1 2\n").write("problems/max/tests/1.ans", "2\n");
    folder.write("problems/broken/problem.toml", "nonsense");
    let files = ["Gone_5_assignsubmission_file/max.py", "Cy Ray_6_assignsubmission_file/notes.py"];
    download(&folder, "submissions/hw0.zip", &files);
    folder.write("submissions/Ann Lee/max.py", SUM);
    let document = folder.json("grade --round hw1", 0);
    assert_eq!(
        (totals(&document), each(&document["problems"], "id")),
        ("71=30 72=24 73=0".into(), "sum".into())
    );
    for list in ["diagnostics", "not_graded", "partial"] {
        assert_eq!(document[list], serde_json::json!([]), "{list}");
    }
    std::fs::rename(folder.path("submissions/sum.zip"), folder.path("sum.zip")).unwrap();
    assert_eq!(folder.json("grade sum.zip --round hw1", 0)["partial"], serde_json::json!([]));
}

#[test]
fn feedback_explains_secret_tests_only_when_the_round_reveals_them() {
    let folder = course("");
    folder.write(
        "problems/sum/problem.toml",
        "[[tests]]\nname = 'hidden'\ninput = '40404 1'\noutput = '40405'\nhint = 'Think big.'",
    );
    folder.write("submissions/ann/sum.py", "print(3)");
    for (keys, is_shown) in [
        ("due = 2020-01-01", false),
        ("reveal = 'all'", true),
        ("reveal = 'after-due'\ndue = 2020-01-01", true),
        ("reveal = 'after-due'\ndue = 2300-01-01", false),
        ("reveal = 'after-due'\ndue = 2020-01-01\nlate = { per_day = 0 }", false),
    ] {
        settle(&folder, &format!("[[rounds]]\nname = 'a'\nproblems = ['sum']\n{keys}"));
        folder.judge("grade --round a --feedback pages").exits(0);
        let page = folder.read("pages/ann.html");
        assert_eq!(["40404 1", ">hidden<"].map(|it| page.contains(it)), [is_shown; 2], "{keys}");
        assert!(page.contains("Think big."));
    }
}

#[test]
fn a_bad_round_is_an_error_with_its_line() {
    let folder = course("");
    folder.write("submissions/ann/sum.py", SUM);
    for (keys, line, cause) in [
        ("problems = ['summ']", 4, "the nearest is `sum`"),
        ("problems = { sum = -1 }", 4, "what each is worth"),
        ("problems = ['sum', 'SUM']", 4, "twice"),
        ("problems = ['sum']\ndue = 'Friday'", 5, "not a date"),
        ("problems = ['sum']\ndue = 23:59:00", 5, "not a date"),
        ("problems = ['sum']\nopens = 2020-01-02\ndue = 2020-01-01", 6, "after `opens`"),
        ("problems = ['sum']\nfreeze = '1h'", 5, "needs the round's `due`"),
        ("problems = ['sum']\ndue = 2020-01-01\nlate = { per_day = 10 }", 6, "0.1 for 10%"),
        ("problems = ['sum']\ncounts = 'first'", 5, "`best`"),
        ("problems = ['sum']\n[[rounds]]\nname = 'A'\nproblems = ['sum']", 6, "name of its own"),
    ] {
        settle(&folder, &format!("[[rounds]]\nname = 'a'\n{keys}"));
        folder.judge("grade --round a").exits(2).says(&format!("judge.toml:{line}")).says(cause);
    }
    settle(&folder, ROUND);
    folder.judge("grade --round hw2").exits(2).says("judge.toml has hw1");
}

#[test]
fn the_best_or_the_last_of_a_downloads_attempts_counts() {
    let folder = course("");
    folder.write("r.csv", "Last Name,First Name,Username\nLee,Ann,alee\nKay,Bo,bkay\n");
    let files = [
        ("HW_alee_attempt_2020-01-17-10-00-00_sum.py", SUM),
        ("HW_alee_attempt_2020-01-17-23-59-00_sum.py", "print(0)"),
        ("HW_alee_attempt_2020-01-21-00-00-00_sum.py", SUM),
        ("HW_bkay_attempt_2020-01-17-23-59-01_sum.py", SUM),
        ("HW_bkay_attempt_2020-01-18-10-00-00_sum.ipynb", "{}"),
    ];
    folder.write("submissions/class.zip", zipped(&files));
    for (counts, wanted) in [("best", "alee=30 bkay=27"), ("last", "alee=0 bkay=27?")] {
        settle(&folder, &format!("roster = 'r.csv'\n{ROUND}counts = '{counts}'"));
        assert_eq!(totals(&folder.json("grade --round hw1", 0)), wanted);
        let ran = folder.judge("grade --round hw1").says(&format!("{counts} of 3"));
        ran.says("1 submission came too late to count");
    }
}

#[test]
fn what_is_named_for_a_round_of_one_problem_is_for_that_problem() {
    let folder = course(&ROUND.replace("2020", "2300"));
    folder.write("problems/max/tests/1.in", "1 2\n").write("problems/max/tests/1.ans", "2\n");
    download(&folder, "hw1.zip", &["leeann_11_901_sum.py", "kaybo_12_902_homework.py"]);
    assert_eq!(totals(&folder.json("grade hw1.zip --round hw1", 0)), "12=30 11=30");

    // Nobody vanishes for having only work on another problem.
    download(&folder, "submissions/hw1.zip", &["leeann_11_901_sum.py", "kaybo_12_902_max.py"]);
    folder.write("submissions/cy/max.py", SUM);
    let document = folder.json("grade --round hw1", 0);
    assert_eq!(totals(&document), "cy=0 12=0 11=30");
    assert_eq!(each(&document["not_graded"], "contestant"), "kaybo");
}
