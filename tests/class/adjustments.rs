use super::*;

const REPORTS: &str = "--csv g.csv --html r.html --junit j.xml --feedback pages --lms-csv up.csv";

#[test]
fn adjustments_show_in_every_report_and_hold_for_saved_results() {
    let folder = moodle_course("adjustments = 'a.csv'");
    let sheet = "Contestant;Problem;Score;Due;Comment\n\"Lee, Ann\";SUM;22,5;;=Copied <b>\nbk@example.org;hw1;;18.01.2020;Get well\n73;sum;50%;;\n";
    folder.write("a.csv", sheet);
    let document = folder.json(&format!("grade --round hw1 {REPORTS}"), 0);
    assert_eq!(totals(&document), "71=22.5 72=27 73=15");
    let files = ["g.csv", "r.html", "j.xml", "pages/Ann Lee.html", "pages/Bo O'Kay.html", "up.csv"];
    let written = files.map(|it| folder.read(it));
    folder.write("saved.json", document.to_string());
    let shown =
        folder.judge(&format!("report saved.json {REPORTS}")).exits(0).never_says("warning");
    assert_eq!(files.map(|it| folder.read(it)), written);
    for text in [&shown.stdout, &written[0], &written[1], &written[2], &written[3..5].concat()] {
        for words in ["in place of 30", "=Copied", "extension until 2020-01-18", "Get well"] {
            assert!(text.contains(words), "`{words}` is not in {text}");
        }
    }
    assert!(written[0].contains("in place of 30; '=Copied") && !written[3].contains("Copied <b>"));
    assert!(written[0].contains("Cy Ray,73,15,15,") && !written[3].contains("Get well"));
    // Without the round, a score keeps its share.
    assert_eq!(totals(&folder.json("grade", 0)), "71=75 72=100 73=50");

    folder.write("a.csv", "contestant,problem,due\nBo OKay,sum,2020-01-20\n");
    assert_eq!(totals(&folder.json("report saved.json", 0)), "71=30 72=30 73=0");
    let elsewhere = Folder::new();
    assert_eq!(
        totals(&elsewhere.write("saved.json", document.to_string()).json("report saved.json", 0)),
        totals(&document)
    );
}

#[test]
fn a_score_settles_work_that_could_not_be_graded() {
    let folder = course("adjustments = 'a.csv'");
    folder.write("submissions/ann/sum.py", SUM).write("submissions/bo/sum.ipynb", "{}");
    folder.write("a.csv", "contestant,problem,score,comment\nbo,sum,,Looking\n");
    assert_eq!(totals(&folder.json("grade", 0)), "ann=100 bo=0?");
    folder.write("a.csv", "contestant,problem,score\nbo,sum,80\n");
    assert_eq!(totals(&folder.json("grade", 0)), "ann=100 bo=80");
    assert_eq!(totals(&folder.json("grade submissions/ann", 0)), "ann=100");
}

#[test]
fn a_bad_adjustment_is_an_error_with_its_line_before_anything_is_graded() {
    let folder = moodle_course("adjustments = 'a.csv'");
    for (row, cause) in [
        ("Anne Lee,sum,1", "the nearest is `Ann Lee`"),
        (",sum,1", "name the contestant"),
        ("72,summ,1", "the nearest is `sum`"),
        ("72,sum,good", "not a number"),
        ("72,sum,-1", "not a number"),
        ("72,sum,31", "above the full score"),
        ("72,hw1,1", "for one problem"),
        ("72,sum,7,5", "decimal comma"),
        ("Ann Lee,sum,2", "line 2 has a `score`"),
        ("72,sum,,1/2/2020", "2020-01-02 or 2020-02-01"),
        ("72,sum,,2019-01-20", "is before"),
        ("72,sum,,,\"Good", "not closed"),
    ] {
        folder.write("a.csv", format!("contestant,problem,score,due,comment\n71,sum,1\n{row}\n"));
        folder.judge("grade --round hw1").exits(2).says("a.csv:3").says(cause).never_says("AC");
    }
    folder.write("a.csv", "contestant,problem,socre,comment\n71,sum,1\n");
    folder.judge("grade --round hw1").exits(2).says("a.csv:1").says("`score`");
}
