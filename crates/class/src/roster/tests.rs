use super::*;

pub fn roster(text: &str) -> Result<Roster> {
    Roster::of(Sheet::parse(Path::new("r.csv"), text.into(), columns::WANTED, columns::is_header)?)
}

fn listed(roster: &Roster) -> Vec<String> {
    roster.students().map(|it| format!("{} {}", it.id, it.name)).collect()
}

#[test]
fn a_list_has_ids_names_and_roles() {
    let text = "Name;ID;Role;E-mail\nAnn Lee;1;;al@example.org\nann lee;2\nBo Kay;3;Staff\n";
    let roster = roster(text).unwrap();
    assert_eq!(listed(&roster), ["1 Ann Lee (1)", "2 ann lee (2)"]);
    assert!(roster.knows("kay_bo") && roster.knows("AL@example.org") && !roster.knows("src"));
    assert_eq!(roster.find("Lee, Ann").len(), 2);
}

#[test]
fn a_worksheet_is_known_in_any_language() {
    for (text, person, grade, submitted) in [
        (
            "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\
             \"Last modified (submission)\",\"Last modified (grade)\"\nParticipant 71,Ann Lee,al@example.org,,,10.00,Yes,-,-",
            "71 Ann Lee",
            Some(4),
            7,
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
             Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\nTeilnehmer/in71,Ann Lee,al@example.org,,,\"10,00\",Ja,-,-",
            "71 Ann Lee",
            Some(4),
            7,
        ),
        (
            "a,b,c,d,e,f,g,h,i (j),k,i (l),m\nx71,Ann Lee,al@example.org,y z,,10,state,yes,-,text,-,",
            "71 Ann Lee",
            Some(4),
            8,
        ),
        ("a,b,c,d,e,f (g),f (h)\nx 71,y,,10,yes,-,-", "71 x 71", Some(2), 5),
        (
            "a,b,Status,d,e,f,g (h),g (i)\nx71,Ann Lee,y,,\"Bad\nGood\",yes,-,-",
            "71 Ann Lee",
            None,
            6,
        ),
    ] {
        let roster = roster(text).unwrap();
        assert_eq!(listed(&roster), [person]);
        assert_eq!(roster.origin, Origin::Moodle { grade, submitted: Some(submitted) });
        assert_eq!(roster.knows("al"), text.contains('@'));
    }
}

#[test]
fn an_export_has_rows_that_are_no_students() {
    let text = "Student,ID,SIS User ID,SIS Login ID,Section,a (1),a (2)\n,,,,,Manual Posting,\n    Points Possible,,,,,10.00,5.00\n\
                \"Lee, Ann\",4021,s1,alee,A,,\n\"Student, Test\",4099,,,A,,\n";
    let export = roster(text).unwrap();
    assert_eq!((listed(&export), export.origin), (vec!["4021 Lee, Ann".into()], Origin::Canvas));
    assert!(export.knows("alee") && export.knows("studenttest"));
    let moved = roster("a (1),ID,Student\n10.00,,Points Possible\n,4021.0,Ann Lee").unwrap();
    assert_eq!((listed(&moved), moved.origin), (vec!["4021 Ann Lee".into()], Origin::Canvas));
    assert_eq!(roster("Student,ID,Section\nAnn Lee,s1,A").unwrap().origin, Origin::Teacher);
    let split = roster("LastName,FirstName,ID,SIS Login ID,Section\nLee,Ann,4021,alee,A").unwrap();
    assert_eq!((listed(&split), split.origin), (vec!["4021 Ann Lee".into()], Origin::Canvas));
}

#[test]
fn a_bad_row_is_an_error_with_its_line() {
    for (row, cause) in [
        ("A1,Bo", "line 2 too"),
        (",Bo", "no id"),
        ("Total", "no name"),
        ("2,Bo,tutor", "`tutor`"),
        ("1.23457E+11,Bo", "rounded"),
    ] {
        let error = roster(&format!("id,name,role\na1,Ann\n{row}\n")).unwrap_err();
        assert!(error.line == Some(3) && error.message.contains(cause), "{error}");
    }
}
