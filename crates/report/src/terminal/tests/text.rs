use judge_model::Diagnostic;

use super::super::figures::points;
use super::super::table::{Align, Table};
use super::*;

const HOSTILE: &str = "x\x1B]0;title\x07\x1B[2J\u{9B}2J\u{202E}\u{2028}\rforged\nforged";

#[test]
fn no_text_from_a_user_emits_a_code_or_forges_a_line() {
    let text = || HOSTILE.to_owned();
    let excerpt = || Some(Excerpt { text: text(), clipped: false });
    let diff = vec![diff_line(1, 0, HOSTILE), diff_line(0, 1, HOSTILE)];
    let dialogue = vec![DialogueLine { from: Speaker::Program, text: text() }];
    let evidence = Evidence {
        input: excerpt(),
        arguments: excerpt(),
        files: vec![text()],
        diff: diff.clone(),
        output: excerpt(),
        dialogue,
    };
    let hostile_test = |verdict| TestResult {
        hint: Some(text()),
        stderr: text(),
        evidence: Some(Box::new(evidence.clone())),
        ..test(HOSTILE, verdict, HOSTILE)
    };
    let results =
        [Verdict::Ac, Verdict::Wa, Verdict::Ce, Verdict::Je, Verdict::Je].map(|verdict| {
            let (name, blocked_by) = (text(), Some(text()));
            let group =
                GroupResult { name, verdict, score: None, max_score: Some(1.0), blocked_by };
            SubmissionResult {
                problem: text(),
                contestant: Some(text()),
                language: Some(text()),
                message: text(),
                hint: Some(text()),
                groups: vec![group],
                ..result(HOSTILE, vec![hostile_test(verdict); 40])
            }
        });
    let mut report = report(&[HOSTILE], results.to_vec());
    report.not_graded.push(NotGraded {
        file: text(),
        reason: text(),
        settled_by: vec![text()],
        ..NotGraded::default()
    });

    for (detail, columns) in [(Detail::Quiet, 1), (Detail::Normal, 40), (Detail::Verbose, 200)] {
        let mut renderer = Renderer::new(detail, columns);
        renderer.align_to([HOSTILE].into_iter());
        let mut shown = renderer.scoreboard(&report);
        shown.extend(results.iter().flat_map(|it| [renderer.tested(it), renderer.graded(it)]));
        shown += &renderer.failure(&hostile_test(Verdict::Wa));
        shown += &renderer.difference(Verdict::Wa, HOSTILE, Some(HOSTILE), &diff);
        shown +=
            &renderer.diagnostic(&Diagnostic::error(HOSTILE).in_file(HOSTILE).quoting(HOSTILE));

        let is_style = |code: &str| {
            let code = code.strip_prefix('[').unwrap_or("?");
            code.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('m')
        };
        assert!(shown.split('\x1B').skip(1).all(is_style), "{shown:?}");
        assert!(!shown.contains(['\x07', '\r', '\u{9B}', '\u{202E}', '\u{2028}']), "{shown:?}");
        assert!(!plain(shown).lines().any(|line| line.trim_start().starts_with("forged")));
    }
}

#[test]
fn a_score_short_of_the_maximum_never_rounds_up_to_it() {
    for (score, max, shown) in [
        (99.999, 100.0, "99.99"),
        (100.0, 100.0, "100"),
        (200.0 / 3.0, 100.0, "66.67"),
        (33.332, 100.0 / 3.0, "33.32"),
        (-0.0, 100.0, "0"),
    ] {
        assert_eq!(points(score, Some(max)), shown);
    }
}

#[test]
fn a_diagnostic_wraps_its_message_but_never_a_path() {
    let path = "my problems/with a rather long name/that goes on/problem.toml";
    let message = "unknown key `time limit`; the nearest known key is `time_limit`";
    let diagnostic = Diagnostic::error(message).in_file(path).at_line(3).quoting("time limit = 1");
    assert_shows(
        Renderer::new(Detail::Normal, 40).diagnostic(&diagnostic),
        "
error: my problems/with a rather long name/that goes on/problem.toml:3:
  unknown key `time limit`; the nearest
  known key is `time_limit`
  │ time limit = 1
",
    );
    assert_shows(normal().diagnostic(&Diagnostic::warning("no tests")), "\nwarning: no tests\n");
}

#[test]
fn a_table_aligns_wide_characters_and_wraps_its_last_column() {
    let mut table = Table::new([Align::Left, Align::Right, Align::Left]);
    table.row(["宽宽", "1", "a remark that is too long for one line"].map(str::to_owned));
    table.row(["a", "100", ""].map(str::to_owned));
    assert_shows(
        table.render(2, 40),
        "
  宽宽    1  a remark that is too long
             for one line
  a     100
",
    );
}
