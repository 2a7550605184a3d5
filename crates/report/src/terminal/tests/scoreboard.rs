use Verdict::*;

use super::*;

fn entry(contestant: &str, problem: &str, verdicts: &[Verdict]) -> SubmissionResult {
    let tests = verdicts.iter().map(|verdict| test(1, *verdict, "")).collect();
    SubmissionResult {
        problem: problem.to_owned(),
        contestant: Some(contestant.to_owned()),
        ..result(&format!("{contestant}/{problem}.c"), tests)
    }
}

#[test]
fn the_table_shows_gaps_judge_errors_and_which_submission_counted() {
    let worse = SubmissionResult { counted: false, ..entry("ada", "sum", &[Wa]) };
    let results = vec![
        SubmissionResult { submission: "ada/sum.py".to_owned(), ..worse },
        entry("ada", "sum", &[Ac]),
        entry("ada", "fire-net", &[Ac, Ac, Tle]),
        entry("李小龙", "sum", &[Je]),
        result("loose.c", vec![test(1, Ac, "")]),
    ];
    let mut report = report(&["fire-net", "sum"], results);
    let (file, reason) = ("ada/notes.txt".to_owned(), "matches no problem".to_owned());
    report.not_graded.push(NotGraded { file, reason, ..NotGraded::default() });
    assert_shows(
        normal().scoreboard(&report) + &normal().conditions(&report),
        "

Not graded
  ada/notes.txt: matches no problem

           fire-net       sum   total
ada       TLE 66.67   AC* 100  166.67
李小龙    -           JE            0+
loose.c   -           AC  100     100
out of          100       100     200

- nothing graded
* ada/sum.c counts, as the best of 2
+ incomplete: a judge error (JE) has no score, so it may be higher

5 submissions: 2 AC, 1 WA, 1 TLE, 1 JE
isolation: namespaces · accounting: process-tree
",
    );
}

#[test]
fn a_large_contest_is_split_into_tables_that_fit() {
    let problems: Vec<String> = (1..=15).map(|n| format!("problem-{n:02}")).collect();
    let results = (0..200).flat_map(|n| {
        let contestant = format!("contestant-{n}");
        problems.iter().map(move |problem| entry(&contestant, problem, &[Ac, Ac, Tle]))
    });
    let ids: Vec<&str> = problems.iter().map(String::as_str).collect();
    let text = plain(normal().scoreboard(&report(&ids, results.collect())));
    assert_fits(&text, 80);
    assert_eq!(text.matches("TLE 66.67").count(), 15 * 200);
    assert!(ids.iter().chain(&["total"]).all(|heading| text.matches(heading).count() == 1));
}

#[test]
fn a_long_list_of_files_not_graded_keeps_those_that_leave_a_gap() {
    let handed_in = [("ada", "max"), ("ada", "sum"), ("bob", "max")];
    let results = handed_in.map(|(contestant, problem)| entry(contestant, problem, &[Ac]));
    let mut report = report(&["max", "sum"], results.to_vec());
    let file = |name: &str, file: String| NotGraded {
        unclear: false,
        settled_by: Vec::new(),
        file,
        reason: "unknown".to_owned(),
        contestant: Some(name.to_owned()),
    };
    report.not_graded.extend((0..25).map(|n| file("ada", format!("ada/{n}.pdf"))));
    report.not_graded.push(file("bob", "bob/sum.rar".to_owned()));
    let text = plain(normal().scoreboard(&report));
    assert!(text.contains("bob/sum.rar") && text.contains("-v lists 5 more files"), "{text}");
}
