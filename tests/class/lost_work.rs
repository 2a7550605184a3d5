//! Work that was handed in never ends as a final 0 without having been judged.

use super::*;
use crate::support::{seven_zipped, tarred};

#[test]
fn an_attempt_that_cannot_be_opened_may_be_the_best() {
    let folder = course("");
    let name = |user, day, file| format!("HW1_{user}_attempt_2020-01-{day}-10-00-00_{file}");
    let files = [
        (name("ann", 12, "a.py"), "print(0)"),
        (name("ann", 13, "a.rar"), "Rar!"),
        (name("bo", 11, "a.rar"), "Rar!"),
        (name("bo", 12, "a.py"), "print(0)"),
        (name("cy", 12, "a.py"), "print(0)"),
        (name("cy", 12, "notes.rar"), "Rar!"),
    ];
    folder.write("submissions/sum.zip", zipped(&files));
    for (counts, wanted) in [("best", "ann=0? bo=0? cy=0"), ("last", "ann=0? bo=0 cy=0")] {
        settle(&folder, &format!("{ROUND}counts = '{counts}'"));
        assert_eq!(totals(&folder.json("grade --round hw1", 0)), wanted);
    }
}

#[test]
fn whoever_may_be_behind_a_misspelt_name_gets_no_final_zero() {
    let folder = course("");
    folder.write("r.csv", "id,name\ns1,Ann Lee\ns2,Robert Kay\ns3,Cy Ray\ns4,Di Orr\n");
    for name in ["leeanne", "Bob Kay", "Cy Rey"] {
        folder.write(format!("submissions/{name}/sum.py"), SUM);
    }
    folder.write("saved.json", folder.json("grade", 0).to_string());
    for command in ["grade --roster r.csv", "report saved.json --roster r.csv"] {
        let found = totals(&folder.json(command, 0));
        let enrolled = Vec::from_iter(found.split(' ').filter(|it| it.starts_with('s')));
        assert_eq!(enrolled, ["s1=0?", "s3=0?", "s4=0", "s2=0?"]);
    }
}

#[test]
fn last_weeks_worksheet_and_a_missing_download_are_named() {
    let folder = moodle_course("[[rounds]]\nname = 'hw2'\nproblems = ['add', 'plus']");
    for id in ["add", "plus"] {
        folder
            .write(format!("problems/{id}/1.in"), "1 2")
            .write(format!("problems/{id}/1.out"), "3");
    }
    download(&folder, "submissions/add.zip", &["Ann Lee_81_assignsubmission_file/a.py"]);
    let ran = folder.judge("intake --round hw2").exits(0);
    ran.says("another assignment").says("nobody has a submission to `plus`");
    folder.judge("intake --round hw1").exits(0).never_says("warning");
}

#[test]
fn a_link_in_an_archive_leads_to_its_authors_file() {
    let folder = course("");
    folder.write("submissions/ann/sum.py", SUM);
    folder.write("submissions/bo.tar", tarred(&[("sum.py", "-> final.txt"), ("final.txt", SUM)]));
    assert_eq!(totals(&folder.json("grade", 0)), "ann=100 bo=100");
}

#[test]
fn outputs_count_however_they_are_named_and_packed() {
    let folder = course("");
    folder.write("problems/guess/problem.toml", "output_only = true");
    folder.write("problems/guess/1.in", "?").write("problems/guess/1.out", "3");
    folder.write("submissions/ann/guess/output_1.txt", "3");
    folder.write("submissions/bo/guess.zip", seven_zipped(&[("1.out", "3")]));
    folder.write("submissions/cy/guess.zip", "Rar!");
    assert_eq!(totals(&folder.json("grade", 0)), "ann=100 bo=100 cy=0?");
}
