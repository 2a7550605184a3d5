//! Each kind of rules, what staff do under them, and what they take away.

use super::*;

#[test]
fn homework_is_graded_with_lateness_extensions_and_overrides() {
    let folder = workspace("");
    folder.write("adjustments.csv", "contestant,problem,score,comment\ncy,sum,5,By hand\n");
    write_rounds(
        &folder,
        &format!(
            "problems = {{ sum = 50 }}\ndue = {}\nlate = {{ per_day = 0.1, days = 3 }}\ncounts = \"last\"",
            at(-25 * 60)
        ),
    );
    let site = Site::in_folder(folder, "");
    assert!(site.page("ann", "/rounds/r").contains("Late, 20% off"));
    assert_eq!([SUM, SMALL].map(|it| site.graded("ann", it)["score"].take()), [40.0, 16.0]);
    site.graded("bob", SUM);
    site.graded("sam", SUM);
    assert_eq!(
        site.board("sam", &["id", "score"]),
        json!([["bob", 40.0], ["ann", 16.0], ["cy", 5.0]])
    );

    site.act("people/bob/extension", &format!("due={}&reason=Ill", at(60)));
    site.act("people/cy/score", "problem=sum&score=12.5&reason=Looked+again");
    for (form, cause) in [
        ("score=51&reason=a", "from 0 to 50"),
        ("score=NaN&reason=a", "from 0 to 50"),
        ("score=1&reason=+", "The reason is empty"),
    ] {
        assert!(
            site.ask("sam", "POST /rounds/r/people/cy/score", &format!("problem=sum&{form}"))
                .body
                .contains(cause),
            "{form}"
        );
    }
    assert_eq!(
        site.board("sam", &["id", "score"]),
        json!([["bob", 50.0], ["ann", 16.0], ["cy", 12.5]])
    );
    assert!(
        site.page("cy", "/rounds/r").contains("Looked again")
            && !site.page("bob", "/rounds/r").contains("Ill")
    );
    site.assert_export_agrees();
    site.folder.judge("grade r.zip").exits(0).says("apply only under `--round r`");

    let sheet = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)\n\
                 Participant 71,Student A,No submission,,100.00,Yes,-,-\nParticipant 72,Student C,No submission,,100.00,Yes,-,-\n";
    let answer = site.upload("sam", "sheet", &[("grades.csv", sheet.as_bytes())]).body;
    let filled = BASE64_STANDARD
        .decode(answer.split_once("text/csv;base64,").unwrap().1.split('"').next().unwrap())
        .unwrap();
    assert_eq!(
        String::from_utf8(filled).unwrap(),
        sheet.replacen(",,", ",32.00,", 1).replacen(",,", ",25.00,", 1)
    );
    assert!(answer.contains("has no row for `Student B`"), "{answer}");

    site.act("people/cy/score", "problem=sum&score=&reason=Mistake");
    assert_eq!(site.board("cy", &["score"]), json!([[5.0]]));
    let acts = site.page("sam", "/rounds/r/acts");
    for act in [
        "gave Student B (bob) an extension",
        "for sum to 12.5: Looked again",
        "took back the score",
    ] {
        assert!(acts.contains(act), "{act}: {acts}");
    }
}

#[test]
fn a_freeze_hides_what_comes_after_it_and_any_score_that_rests_on_that() {
    let site = Site::start(&format!("rules = \"icpc\"\nopens = {}\ndue = {}", at(-30), at(60)), "");
    // Its verdict comes after the freeze, and is shown all the same.
    let slow = format!("import time\ntime.sleep(0.3)\n{SUM}");
    [WRONG, "print(", SMALL].iter().for_each(|it| _ = site.hand_in("ann", it));
    let last = site.hand_in("ann", &slow);
    site.act("freeze", "");
    (1..=last).for_each(|number| _ = site.when("ann", number, "done"));
    site.graded("bob", SUM);
    assert_eq!(
        site.ask("sam", "POST /rounds/r/people/cy/score", "problem=sum&score=100&reason=Early")
            .status,
        422
    );
    site.graded("cy", WRONG);
    site.act("people/cy/score", "problem=sum&score=100&reason=Checked");

    let minute = site.board("sam", &["problems"])[2][0][0]["solved_at"].as_u64().unwrap();
    assert!((30..35).contains(&minute), "{minute}");
    let fields = ["id", "rank", "solved", "penalty"];
    let frozen = json!([["ann", 1, 1, minute + 40], ["bob", 2, 0, 0], ["cy", 2, 0, 0]]);
    ["nobody", "bob"].iter().for_each(|role| assert_eq!(site.board(role, &fields), frozen));
    let cell =
        json!([[{ "problem": "sum", "score": null, "solved_at": null, "tries": 0, "pending": 1 }]]);
    assert_eq!(site.board("ann", &["problems"])[1], cell);
    assert!(
        site.page("bob", "/rounds/r").contains("1 of 1 solved")
            && site.page("sam", "/rounds/r/projector").contains("1 pending")
    );

    assert_eq!(site.board("sam", &["solved"]), json!([[1], [1], [1]]));
    site.act("thaw", "");
    assert_eq!(site.board("nobody", &fields), site.board("sam", &fields));
    site.assert_export_agrees();
}

#[test]
fn a_rejudging_changes_nothing_until_it_is_applied() {
    let mut site = Site::start("rules = \"ioi\"", "");
    let large = "n = sum(map(int, input().split()))\nprint(0 if n == 42 else n)";
    [("ann", SMALL), ("ann", large), ("bob", SMALL)]
        .iter()
        .for_each(|(id, source)| _ = site.graded(id, source));
    let before = json!([["ann", 100.0, 1], ["bob", 40.0, 2], ["cy", 0.0, 3]]);
    assert_eq!(site.board("nobody", &["id", "score", "rank"]), before);
    assert!(
        site.page("sam", "/rounds/r/staff")
            .contains("large/digits</a></th><td class=\"number\">2 ")
    );
    assert!(
        site.page("sam", "/rounds/r/submissions?test=small/few&person=ann&verdict=WA")
            .contains("1 in all")
    );

    site.folder.write("problems/sum/tests/large/digits.ans", "99\n");
    site.wait_for_page(
        "sam",
        "/rounds/r/staff",
        "The problem has changed since 3 of these were judged",
    );
    site.act("rejudging", "person=bob");
    site.wait_for_page("sam", "/rounds/r/rejudging", "1 of 1 judged, and 1 would change");
    assert!(
        site.page("sam", "/rounds/r/rejudging")
            .contains("<td>40 / 100, rank 2</td><td>100 / 100, rank 1</td>")
    );
    assert_eq!(site.ask("sam", "POST /rounds/r/rejudging", "problem=sum").status, 409);
    site.act("rejudging/discard", "id=1");

    site.act("rejudging", "problem=sum");
    site.restart("");
    site.wait_for_page("sam", "/rounds/r/rejudging", "3 of 3 judged, and 3 would change");
    assert_eq!(site.board("nobody", &["id", "score", "rank"]), before);
    assert!(site.page("bob", "/rounds/r/submissions/3?rejudged=yes").contains("Wrong answer"));
    assert_eq!(site.ask("sam", "POST /rounds/r/rejudging/apply", "id=1").status, 409);
    site.act("rejudging/apply", "id=2");
    assert_eq!(
        site.board("nobody", &["id", "score", "rank"]),
        json!([["ann", 100.0, 1], ["bob", 100.0, 1], ["cy", 0.0, 3]])
    );
    assert!(site.page("sam", "/rounds/r/acts").contains("3 from WA 40 / 100 to AC 100 / 100"));
    assert!(!site.page("sam", "/rounds/r/staff").contains("The problem has changed"));
    site.assert_export_agrees();
}

#[test]
fn where_lower_is_better_a_failure_has_no_total_and_ranks_last() {
    let folder = workspace("rules = \"ioi\"");
    folder.write("problems/sum/problem.toml", "objective = 'min'\nchecker.program = 'check'");
    folder.write_executable(
        "problems/sum/check",
        "#!/bin/sh\nread -r n < \"$2\"; [ $n != 0 ] || exit 1; echo \"points $n\" >&2; exit 7\n",
    );
    let site = Site::in_folder(folder, "");
    for (id, source) in [("ann", WRONG), ("bob", "print(9)"), ("cy", "print(2)")] {
        site.graded(id, source);
    }
    assert_eq!(
        site.board("ann", &["id", "rank", "score"]),
        json!([["cy", 1, 6.0], ["bob", 2, 27.0], ["ann", 3, null]])
    );
    assert!(site.page("ann", "/rounds/r").contains("Lower is better for"));
}
