//! The workspace is edited while the server runs.

use super::*;

#[test]
fn a_judge_error_is_pending_and_is_judged_again_when_it_is_mended() {
    let folder = workspace(&format!("rules = \"icpc\"\nopens = {}", at(-10)));
    folder.write("problems/sum/problem.toml", "[checker]\nprogram = \"check.py\"");
    folder
        .write("problems/sum/check.py", "import sys\nsys.stderr.write('in the dark')\nsys.exit(3)");
    let site = Site::in_folder(folder, "");
    for id in ["ann", "bob"] {
        let number = site.hand_in(id, SUM);
        assert_fields(
            &site.when(id, number, "pending"),
            json!({ "verdict": null, "score": null, "tests": [] }),
        );
    }
    let own = site.page("ann", "/rounds/r/submissions/1");
    assert!(
        own.contains("Pending") && !own.contains("in the dark") && !own.contains(">JE<"),
        "{own}"
    );
    assert!(
        site.page("sam", "/").contains("r: 2 judge errors")
            && site.page("sam", "/rounds/r/submissions/1").contains("in the dark")
    );
    assert_fields(
        &site.board("nobody", &["problems"])[0][0][0],
        json!({ "tries": 0, "pending": 1 }),
    );
    assert!(site.page("sam", "/rounds/r/export/gradebook.csv").contains("judge error: #1"));

    site.folder.write("problems/sum/check.py", "");
    assert_eq!(
        [("ann", 1), ("bob", 2)].map(|(id, it)| site.when(id, it, "done")["verdict"].take()),
        ["AC", "AC"]
    );
    assert!(
        site.board("nobody", &["penalty"])[0][0].as_u64().is_some_and(|it| (10..15).contains(&it))
    );
    assert!(!site.page("sam", "/").contains("judge error"));
}

#[test]
fn edits_are_picked_up_and_a_broken_file_changes_nothing() {
    let site = Site::start(&format!("opens = {}", at(60)), "");
    assert_eq!(site.try_to_hand_in("ann", SUM).status, 403);
    write_rounds(&site.folder, &format!("opens = {}", at(-1)));
    site.wait_for_page("ann", "/rounds/r/problems/sum", "<math>");
    site.folder.write("problems/sum/statement.md", "# Total\n\nNew words.");
    site.folder.write("problems/sum/tests/sample/1.in", "2 1\n");
    for words in ["New words.", "<bdi>Total</bdi>", "\n2 1\n"] {
        site.wait_for_page("ann", "/rounds/r/problems/sum", words);
    }

    write_rounds(&site.folder, "opens = tomorrow");
    site.wait_for_page("sam", "/", "judge.toml:5");
    assert_eq!(site.graded("ann", SUM)["score"], 100.0);
    assert!(
        site.ask("sam", "GET /rounds/r/export/gradebook.csv", "")
            .body
            .contains("may be wrong until this is mended")
    );

    site.folder.write(
        "judge.toml",
        site.folder.read("judge.toml").replace("\"r\"", "\"s\"").replace("opens = tomorrow", ""),
    );
    site.wait_for_page("sam", "/", "no round `r`, so its 1 submission cannot be seen");
    write_rounds(&site.folder, "problems = { SUM = 7, unwritten = 3 }");
    site.wait_for_page("ann", "/rounds/r", "7 / 10");
    assert!(site.page("sam", "/").contains("there is no problem `unwritten`"));
    assert!(site.page("ann", "/rounds/r/problems/unwritten").contains("cannot be shown just now"));
}

#[test]
fn a_sample_that_a_reference_answers_is_shown_with_its_answer() {
    let folder = workspace("");
    folder
        .write("problems/sum/problem.toml", "references = [\"right.py\"]")
        .write("problems/sum/right.py", SUM);
    folder.write("problems/sum/tests/sample/2.in", "1200 34\n");
    Site::in_folder(folder, "").wait_for_page("ann", "/rounds/r/problems/sum", "\n1234\n");
}

#[test]
fn more_time_does_not_move_a_freeze_that_has_begun() {
    let rules = |due| format!("rules = \"ioi\"\ndue = {}\nfreeze = \"1h\"", at(due));
    let site = Site::start(&rules(50), "");
    site.graded("ann", SUM);
    write_rounds(&site.folder, &rules(5000));
    site.wait_for_page("ann", "/rounds/r", ">3 d ");
    assert_eq!(site.board("nobody", &["score"]), json!([[0.0], [0.0], [0.0]]));
    site.act("thaw", "");
    assert_eq!(site.board("nobody", &["score"])[0][0], 100.0);
}

#[test]
fn a_grade_from_before_an_edit_is_on_the_new_scale_and_is_not_final() {
    let site = Site::start("", "");
    site.graded("ann", SMALL);
    let points =
        site.folder.read("problems/sum/problem.toml").replace("40", "8").replace("60", "2");
    site.folder.write("problems/sum/problem.toml", points);
    site.wait_for_page("sam", "/", "r: 1 verdict from before a problem changed");
    site.graded("bob", SUM);
    let gradebook = site.page("sam", "/rounds/r/export/gradebook.csv");
    assert!(
        gradebook.contains("ann,4,4,yes,sum: judged before the problem last changed")
            && gradebook.contains("bob,10,10,,"),
        "{gradebook}"
    );
}

#[test]
fn work_follows_an_id_in_any_letter_case_and_is_named_when_it_is_lost() {
    let site = Site::start("", "");
    ["ann", "bob"].iter().for_each(|id| _ = site.graded(id, SUM));
    site.act("people/ann/score", "problem=sum&score=70&reason=Late");
    site.folder.write(
        "roster.csv",
        site.folder.read("roster.csv").replace("ann", "ANN").replace("bob", "rob"),
    );
    site.wait_for_page("sam", "/rounds/r/staff", "The work of `bob` does not count");
    assert_eq!(site.board("ann", &["id", "score"]), json!([["ANN", 70.0]]));
    assert_eq!(site.when("ann", 1, "done")["verdict"], "AC");
    site.assert_export_agrees();
}

#[test]
fn work_is_kept_while_an_extension_may_be_in_a_sheet_that_cannot_be_read() {
    let folder = workspace("");
    let sheet = format!("contestant,problem,score,due\nann,sum,,{}\n", at(60));
    folder.write("adjustments.csv", sheet.clone() + "cy,sum,lots,\n");
    write_rounds(&folder, &format!("due = {}", at(-60)));
    let site = Site::in_folder(folder, "");
    ["ann", "bob"].iter().for_each(|id| _ = site.graded(id, SUM));
    assert!(site.page("ann", "/rounds/r").contains("may be wrong"));
    site.folder.write("adjustments.csv", sheet);
    site.wait_for_page("ann", "/rounds/r", "100 / 100");
    assert_eq!(
        (site.board("bob", &["score"]), site.try_to_hand_in("bob", SUM).status),
        (json!([[0.0]]), 403)
    );
}
