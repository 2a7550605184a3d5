use std::fs;
use std::io::Read;

use super::*;

const EXPORT: &str = "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (501),hw10 (502),Current Score\r\n\
    ,,,,,Manual Posting,,\r\n    Points Possible,,,,,5.00,9.00,(read only)\r\n\
    \"Lee, Ann\",11,s1,alee,A,A?,1.00,\r\n\"Kay, Bo\",12,s2,bkay,A,2.00,,\r\n\"Ray, Cy\",13,s3,cray,A,C?,,\r\n\
    \"Orr, Di\",14,s4,dorr,A,EX,,\r\n\"Student, Test\",19,,x,A,,,\r\n";

fn with_grades(sheet: &str, blank: &str, grades: &[&str]) -> String {
    grades.iter().fold(sheet.to_owned(), |sheet, it| sheet.replacen(blank, it, 1))
}

#[test]
fn the_worksheet_gets_its_grades_and_nothing_else_changes() {
    let folder = moodle_course("");
    let german = "ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
        \"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\"\r\n\
        Teilnehmer/in71,\"Ann Lee\",,,\"7,00\",Ja,\"Freitag, 17. Januar 2020, 23:59\",-\r\n\
        Teilnehmer/in72,\"Bo O'Kay\",,,\"7,00\",Ja,\"Samstag, 18. Januar 2020, 00:01\",-";
    for (sheet, blank, grades) in [
        (WORKSHEET, ",,10.00", &[",10.00,10.00", ",8.00,10.00", ",0.00,10.00"][..]),
        (german, ",,,\"7,00\"", &[",,\"7,00\",\"7,00\"", ",,\"6,30\",\"7,00\""]),
    ] {
        folder.write("worksheet.csv", sheet);
        for _ in 0..2 {
            folder.judge("grade --round hw1 --lms-csv up.csv").exits(0).never_says("warning");
            assert_eq!(folder.read("up.csv"), with_grades(sheet, blank, grades));
        }
        fs::remove_file(folder.path("up.csv")).unwrap();
    }
    folder.write("worksheet.csv", WORKSHEET).write("elsewhere.py", SUM);
    download(&folder, "submissions/sum.zip", &["Ann Lee_71_assignsubmission_file/a.py"]);
    folder
        .judge("grade --round hw1 --lms-csv up.csv")
        .exits(0)
        .says("the grade of `Bo O'Kay` is left as it was");
    assert!(folder.read("up.csv").contains("bk@example.org,Submitted,,10.00"));
    folder
        .judge("grade elsewhere.py -p sum --round hw1 --lms-csv up.csv")
        .exits(0)
        .says("the results are partial");
    assert_eq!(folder.read("up.csv"), WORKSHEET);
}

#[test]
fn canvas_gets_the_rounds_column_less_what_is_not_final() {
    let folder = course(ROUND);
    folder.write("export.csv", EXPORT.replace("A?", "").replace("C?", ""));
    let files = [
        "leeannie_11_901_a.py",
        "kaybo_LATE_12_902_b.py",
        "studenttest_19_903_c.py",
        "gone_77_904_d.py",
    ];
    download(&folder, "submissions/sum.zip", &files);
    let command = "grade --round hw1 --roster export.csv --lms-csv up.csv";
    // A name that is not Ann's may be that of a group, with Cy in it.
    folder.judge(command).exits(0).says("`Ray, Cy` is left");
    assert_eq!(folder.read("up.csv"), EXPORT.replace("A?", "5.00").replace("C?", ""));

    folder.write("intake.toml", "person.leeannie = 'alee'");
    let ran = folder.judge(command).exits(0).says("`Kay, Bo` is left").says("`EX`");
    ran.says("no row for `gone`").never_says("Student, Test");
    assert_eq!(folder.read("up.csv"), EXPORT.replace("A?", "5.00").replace("C?", "0.00"));
    folder.write("export.csv", EXPORT.replace("HW 1", "Quiz"));
    folder
        .judge(command)
        .exits(2)
        .says("no column for `hw1`")
        .says("`Quiz (501)`")
        .never_says("AC");
}

#[test]
fn results_that_were_saved_without_a_roster_can_be_given_one() {
    let folder = moodle_course("");
    settle(&folder, "");
    folder.write("saved.json", folder.json("grade", 0).to_string());
    folder.judge("report saved.json --lms-csv up.csv").exits(2).says("--roster");
    assert_eq!(
        totals(&folder.json("report saved.json --roster worksheet.csv --lms-csv up.csv", 0)),
        "71=100 72=100 73=0"
    );
    assert_eq!(
        folder.read("up.csv"),
        with_grades(WORKSHEET, ",,10.00", &[",10.00,10.00", ",10.00,10.00", ",0.00,10.00"])
    );
}

#[test]
fn the_feedback_zip_has_the_names_that_moodle_looks_for() {
    let folder = moodle_course("");
    folder
        .write("worksheet.csv", WORKSHEET.replace("Cy Ray", ".Cy_1/Ray"))
        .write("submissions/zed/sum.py", SUM);
    for _ in 0..2 {
        folder.judge("grade --round hw1 --feedback-zip back.zip").exits(0);
    }
    let mut zip = zip::ZipArchive::new(fs::File::open(folder.path("back.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 3);
    for (start, words) in
        [("Ann Lee_71", "30 / 30"), ("Bo O'Kay_72", "24 / 30"), ("Cy 1 Ray_73", "0 / 30")]
    {
        let mut page = String::new();
        zip.by_name(&format!("{start}_assignsubmission_file_feedback.html"))
            .unwrap()
            .read_to_string(&mut page)
            .unwrap();
        assert!(page.contains(&format!("grand\">{words}")), "{page}");
    }
    folder.write("r.csv", "id,name\n1,Ann Lee\n");
    folder
        .judge("grade --round hw1 --roster r.csv --feedback-zip back.zip")
        .exits(2)
        .says("worksheet");
}

#[test]
fn the_teachers_own_files_are_never_written() {
    let folder = moodle_course("adjustments = 'a.csv'");
    folder.write("a.csv", "\u{FEFF}contestant,problem,score\n").write("intake.toml", "# none\n");
    folder
        .write("next.csv", WORKSHEET.replace("ant 7", "ant 8"))
        .write(
            "marked.csv",
            WORKSHEET.replace(",,10.00", ",4.00,10.00").replace("-,\n", "-,Good\n"),
        )
        .write("list.csv", b"id;name\n1;Zo\xEB\n");
    download(&folder, "download.zip", &["Ann Lee_71_assignsubmission_file_feedback.py"]);
    std::os::unix::fs::symlink("worksheet.csv", folder.path("link.csv")).unwrap();
    folder.write("saved.json", folder.json("grade --round hw1", 0).to_string());
    let own = "worksheet.csv link.csv next.csv marked.csv list.csv a.csv intake.toml judge.toml download.zip submissions/sum.zip";
    for file in own.split(' ') {
        let before = fs::read(folder.path(file)).unwrap();
        for command in ["grade --round hw1", "report saved.json"] {
            for option in ["--lms-csv", "--feedback-zip", "--csv", "--html"] {
                folder.judge(&format!("{command} {option} {file}")).exits(2);
            }
        }
        assert_eq!(fs::read(folder.path(file)).unwrap(), before, "{file}");
    }
    folder
        .judge("grade --round hw1 --lms-csv same.csv --csv same.csv")
        .exits(2)
        .says("cannot both");
}

#[test]
fn a_namesake_who_is_not_on_the_roster_gives_nobody_their_grade() {
    let folder = course("");
    folder.write("export.csv", EXPORT.replace("A?", "").replace("C?", "").replace("HW 1", "sum"));
    download(&folder, "submissions/sum.zip", &["leeann_77_901_a.py", "kaybo_12_902_b.py"]);
    let graded = folder.json("grade --roster export.csv", 0);
    assert_eq!(totals(&graded), "12=100 11=0 77=100 14=0 13=0");
    for (saved, mark) in [(graded, ""), (folder.json("grade", 0), "?")] {
        folder.write("saved.json", saved.to_string());
        let reported = folder.json("report saved.json --roster export.csv", 0);
        assert_eq!(totals(&reported), format!("12=100 11=0{mark} 77=100 14=0{mark} 13=0{mark}"));
    }
    // Another course's export.
    download(&folder, "submissions/sum.zip", &["fox_77_901_a.py", "owl_78_902_b.py"]);
    assert_eq!(
        totals(&folder.json("grade --roster export.csv", 0)),
        "77=100 12=0? 11=0? 14=0? 78=100 13=0?"
    );
}
