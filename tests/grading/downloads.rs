//! The downloads of Blackboard, Brightspace and Gradescope.

use super::intake::{
    HELPER, RIGHT, USES_HELPER, WRONG, grade, in_every_form, offered, two_problems,
};
use crate::support::{each, zipped};

/// With each file's own name, and its name in the download.
fn receipt(first_line: &str, comment: &str, files: &[(&str, &str)]) -> Vec<u8> {
    let mut text =
        format!("{first_line}\r\nAssignment: HW 1\r\n\r\nComments:\r\n{comment}\r\n\r\nFiles:\r\n");
    for (own, stored) in files {
        text += &format!("\tOriginal filename: {own}\r\n\tFilename: {stored}\r\n\r\n");
    }
    text.into()
}

#[test]
fn blackboard_attempts_are_one_contestants() {
    let mangled = "hw_1_200_b_ng_attempt_2026-01-05-11-00-00_5f3a.py";
    let claim = format!("\tOriginal filename: sum.py\r\n\tFilename: {mangled}");
    let files = [
        (
            "hw_1_200_a_ng_attempt_2026-01-05-10-00-00.txt",
            &receipt("Name: Al Ng (a_ng)", "", &[])[..],
        ),
        ("hw_1_200_a_ng_attempt_2026-01-05-10-00-00_sum.py", WRONG),
        ("hw_1_200_a_ng_attempt_2026-01-06-10-00-00_sum.py", RIGHT),
        (
            "hw_1_200_b_ng_attempt_2026-01-05-11-00-00.txt",
            &receipt("Name: Bo Ng (b_ng)", "", &[("helper.py", mangled)]),
        ),
        ("hw_1_200_b_ng_attempt_2026-01-05-11-00-00_sum.py", USES_HELPER),
        (mangled, HELPER),
        ("hw_1_200_cy_attempt_2026-01-05-12-00-00.txt", &receipt("Name: Cy (cy)", &claim, &[])),
        ("hw_1_200_di_poging_2026-01-05-12-00-00.txt", &receipt("Naam: Di (di)", "", &[])),
        ("hw_1_200_di_poging_2026-01-05-12-00-00_work.zip", &zipped(&[("sum.py", RIGHT)])),
    ];
    let document = in_every_form(&files, "", "a_ng:sum:WA, a_ng:sum:AC, b_ng:sum:AC, di:sum:AC");
    assert_eq!(each(&document["contestants"], "name"), "a_ng b_ng cy di");
    assert_eq!(each(&document["not_graded"], "contestant"), "cy");
}

#[test]
fn blackboard_needs_no_receipts() {
    let files = [
        ("Lab_2_a_ng_attempt_2026-01-05-10-00-00_sum.py", RIGHT),
        ("Lab_2_b_ng_attempt_2026-01-05-10-00-00_sum.py", WRONG),
    ];
    in_every_form(&files, "", "a_ng:sum:AC, b_ng:sum:WA");
    let found = two_problems().write("class.zip", zipped(&files)).json("intake class.zip", 0);
    assert_eq!(each(&found["submissions"], "id"), "a_ng b_ng");
}

#[test]
fn a_students_own_file_is_not_taken_for_a_platforms() {
    let folder = two_problems();
    folder
        .write("submissions/ada/sum.py", RIGHT)
        .write("submissions/ada/submission_metadata.yml", "");
    folder.write("submissions/ada/my_test_run_2026-01-05-10-00-00.txt", "Result: passed (3)");
    folder.write("submissions/ada/my_first_attempt_2026-01-05-10-00-00.txt", "");
    let uploads = [
        ("bob_4021_98110_HW_cy_attempt_2026-01-05-10-00-00_sum.py", RIGHT),
        ("di_4022_98111_sum.py", RIGHT),
    ];
    folder.write("submissions/sum.zip", zipped(&uploads));
    assert_eq!(grade(&folder, "").0, "ada:sum:AC, bob:sum:AC, di:sum:AC");
}

#[test]
fn brightspace_attempts_are_one_contestants_in_folders_and_flat() {
    let uploads = [
        ("101-900 - Zoë Ng - Jan 5, 2026 1000 AM", "sum.py", WRONG),
        ("101-900 - Zoë Ng - Jan 5, 2026 130 PM", "sum.py", USES_HELPER),
        ("101-900 - Zoë Ng - Jan 5, 2026 130 PM", "helper.py", HELPER),
        ("102-900 - Li Wei - 5 janvier 2026 1000", "sum.py", RIGHT),
        ("102-900 - Li Wei - 6 janvier 2026 1000", "sum.py", WRONG),
        ("103-900 - Li Wei - Jan 5, 2026 1000 AM", "sum.py", WRONG),
    ];
    for joint in ["/", " - "] {
        let names = uploads.map(|(label, name, _)| format!("{label}{joint}{name}"));
        let mut files =
            Vec::from_iter(names.iter().zip(uploads).map(|(name, it)| (&name[..], it.2)));
        files.push(("index.html", b"<table></table>"));
        let expected = "Li Wei (102):sum:AC, Li Wei (102):sum:WA, Li Wei (103):sum:WA, Zoë Ng:sum:WA, Zoë Ng:sum:AC";
        assert_eq!(in_every_form(&files, "-p sum", expected)["not_graded"], serde_json::json!([]));
    }
}

const METADATA: &str = "---
submission_11:
  :submitters:
  - :name: Zoë Ng
    :sid: '0071'
    :email: zoe@example.org
  - :name: Li Wei
    :sid: 72
  :created_at: &1 2026-01-05 10:00:00.000000000 -08:00
  :results:
    output: |+
      :name: Nobody

...
submission_12:
  :submitters:
  - :name: Max Roth
    :sid:
    :email: max@example.org
  :history: []
";

#[test]
fn each_member_of_a_gradescope_group_gets_its_submission() {
    let files = [
        ("assignment_1_export/submission_metadata.yml", METADATA.as_bytes()),
        ("assignment_1_export/submission_11/sum.py", RIGHT),
        ("assignment_1_export/submission_12/sum.py", WRONG),
    ];
    in_every_form(&files, "", "Li Wei:sum:AC, Max Roth:sum:WA, Zoë Ng:sum:AC");
    let found = two_problems().write("class.zip", zipped(&files)).json("intake class.zip", 0);
    assert_eq!(each(&found["submissions"], "id"), "72 max@example.org 0071");
}

#[test]
fn an_export_that_disagrees_with_its_metadata_is_not_graded() {
    let folder = two_problems();
    folder.write("export/submission_metadata.yml", METADATA);
    folder.write("export/submission_11/sum.py", RIGHT).write("export/submission_13/sum.py", WRONG);
    let lines = offered(&folder, "export");
    assert_eq!(lines[2], r#"ignore."export/submission_12" = true"#);
    let owner = lines[0].split_once(" = ").unwrap().0;
    folder.write("intake.toml", format!("{owner} = 'Cy'\n{}", lines[2]));
    assert_eq!(grade(&folder, "export -p sum").0, "Cy:sum:WA, Li Wei:sum:AC, Zoë Ng:sum:AC");

    folder.write("intake.toml", "").write("export/submission_metadata.yml", "submission_11: [");
    folder.judge("grade export").exits(2).says("says whose each folder is, and cannot be read");
}
