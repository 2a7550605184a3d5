use super::*;

#[test]
fn the_worksheet_gives_a_moodle_groups_work_to_its_members() {
    let folder = moodle_course("");
    let sheet = WORKSHEET
        .replace("Status,", "Status,Group,")
        .replace("Submitted,", "Submitted,Team_A,")
        .replace("\"No submission\",", "\"No submission\",Team B,");
    let together =
        sheet.replace("Sunday, 19 January 2020, 12:30 AM", "Friday, 17 January 2020, 11:59 PM");
    for (sheet, owners, wanted) in [
        // The group's number is Cy's too.
        (&together, &["Team A_73"][..], "71=30 72=30 73=0"),
        (&together, &["Team A-Ann Lee_71", "Team A-Bo OKay_72"], "71=30 72=30 73=0"),
        // Two groups of one name, by the download and by the worksheet's times.
        (&together, &["Team A_5", "Team A_6"], "71=0? 72=0? 73=0 5=30? 6=30?"),
        (&sheet, &["Team A_5"], "71=0? 72=0? 73=0 5=30?"),
    ] {
        let files =
            Vec::from_iter(owners.iter().map(|it| format!("{it}_assignsubmission_file/a.py")));
        download(&folder, "submissions/sum.zip", &Vec::from_iter(files.iter().map(|it| &**it)));
        folder.write("worksheet.csv", sheet);
        assert_eq!(totals(&folder.json("grade --round hw1", 0)), wanted, "{owners:?}");
    }
}

#[test]
fn the_teacher_lists_the_members_of_any_other_group() {
    let folder = course("roster = 'r.csv'");
    folder.write("r.csv", "id,name,role\ns1,Ann Lee\ns2,Bo Kay\ns3,Cy Ray\nt1,Di Orr,staff\n");
    download(&folder, "submissions/sum.zip", &["team_1_4021_98110_a.py"]);
    assert_eq!(totals(&folder.json("grade", 0)), "s1=0? s2=0? s3=0? 4021=100");
    folder.write("intake.toml", "person.team_1 = ['s1', 'Bo Kay', 'Ann Lee', 't1']");
    let document = folder.json("grade", 0);
    assert_eq!(totals(&document), "s1=100 s2=100 s3=0");
    assert_eq!(document["results"].as_array().unwrap().len(), 2);

    folder.write("pairs/sum/duo.py", SUM).write("intake.toml", "person.duo = ['s2', 's3']");
    assert_eq!(totals(&folder.json("grade pairs", 0)), "s1=0 s2=100 s3=100");
    for (value, message) in [("[]", "the list is empty"), ("7", "in quotes")] {
        folder.write("intake.toml", format!("person.duo = {value}"));
        folder.judge("intake").exits(2).says("intake.toml:1").says(message);
    }
}
