use super::*;
use crate::support::each;

#[test]
fn ids_and_names_decide_whose_work_it_is() {
    let folder = course("roster = 'roster.csv'");
    let roster = "Spring class\r\nID;Name;Role;E-Mail\r\n007;Lee, Ann;;\r\ns2;Zoë Ng;;zn@example.org\r\ns3;Cy Ray\r\nt1;Di Tutor;STAFF\r\n";
    folder.write("roster.csv", roster);
    for name in ["ann_lee", "7", "ZOE\u{308} NG", "zn@example.org", "t1", "zed"] {
        folder.write(format!("submissions/{name}/sum.py"), SUM);
    }
    let document = folder.json("grade --csv grades.csv --feedback pages", 0);
    assert_eq!(totals(&document), "s3=0 007=100 zed=100 s2=100");
    assert_eq!(document["results"].as_array().unwrap().len(), 5);
    assert!(each(&document["diagnostics"], "message").contains("does not list `zed`"));
    let book = folder.read("grades.csv");
    for row in [
        "contestant,id,sum,total,",
        "Cy Ray,s3,,0,,nothing handed in",
        "zed,,100,100,,not on the roster",
    ] {
        assert!(book.contains(row), "{book}");
    }
    assert!(folder.path("pages/Cy Ray.html").exists() && !book.contains("Tutor"));

    folder.write("intake.toml", "person.zed = 's3'");
    assert_eq!(totals(&folder.json("grade", 0)), "s3=100 007=100 s2=100");
    assert_eq!(totals(&folder.json("grade submissions/zed", 0)), "s3=100");
}

#[test]
fn a_name_that_fits_two_stops_the_command_until_it_is_settled() {
    let folder = course("");
    folder.write("r.csv", "id,name\n71,Sam Ross\n72,Sam Ross\n");
    folder.write("submissions/sum/Sam Ross.py", SUM);
    download(&folder, "submissions/sum.zip", &["Sam Ross_9_assignsubmission_file/a.py"]);
    let lines =
        ["owner.\"submissions/sum/Sam Ross.py\" = \"71\"", "person.\"Sam Ross (9)\" = \"72\""];
    folder.judge("intake --roster r.csv").exits(1).says(lines[0]).says(lines[1]);
    folder.judge("grade --roster r.csv").exits(2).says("may be `Sam Ross (71)` or `Sam Ross (72)`");
    folder.write("intake.toml", lines.join("\n"));
    assert_eq!(totals(&folder.json("grade --roster r.csv", 0)), "71=100 72=100");
}

#[test]
fn moodles_number_counts_only_with_the_name() {
    let folder = course("roster = 'worksheet.csv'");
    folder.write("worksheet.csv", WORKSHEET);
    for (students, wanted, warning) in [
        // The numbers of another assignment.
        (&["Cy Ray_71", "Zed_72"][..], "71=0 72=0 73=100 72=100", "another assignment"),
        // A namesake from another group, and one whom the download lacks.
        (&["Ann Lee_71", "Ann Lee_99"], "71=100 99=100 72=0? 73=0", "does not list `Ann Lee (99)`"),
        (&["Participant_71", "Participant_72"], "71=100 72=100 73=0", ""),
    ] {
        let files =
            Vec::from_iter(students.iter().map(|it| format!("{it}_assignsubmission_file/a.py")));
        download(&folder, "submissions/sum.zip", &Vec::from_iter(files.iter().map(|it| &**it)));
        assert_eq!(totals(&folder.judge("grade --json").exits(0).says(warning).json()), wanted);
    }
}

#[test]
fn a_bad_roster_stops_the_command() {
    let folder = moodle_course("");
    for (contents, message) in [
        (&b"id,name\n1,Ann\n1,Bo\n"[..], "r.csv:3"),
        (b"id,name\n1,Zo\xEB\n", "older encoding"),
        (&zipped(&[("xl/workbook.xml", "")]), "save it as CSV"),
    ] {
        folder
            .write("r.csv", contents)
            .judge("grade --roster r.csv")
            .exits(2)
            .says(message)
            .never_says("AC");
    }
}
