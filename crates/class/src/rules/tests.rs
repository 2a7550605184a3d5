use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::*;

use super::*;

const DUE: i64 = 1_000_000;
const DAY: i64 = 86_400;

/// In seconds after the due time.
fn at(seconds: i64) -> Moment {
    Moment::new(Timestamp::from_second(DUE + seconds).unwrap(), &TimeZone::UTC)
}

fn timed(seconds: i64) -> Option<Arrival> {
    Some(Arrival { time: Some(at(seconds)), late: None })
}

fn marked(late: Option<bool>) -> Option<Arrival> {
    Some(Arrival { time: None, late })
}

fn round() -> Round {
    Round {
        points: [("sum".into(), 30.0)].into(),
        opens: Some(at(-7 * DAY)),
        due: Some(at(0)),
        late: Some(LateRule { per_day: 0.1, days: Some(3) }),
        ..Round::default()
    }
}

/// Of attempts out of 100, graded ten days after the due time: the score, and whether it is pending.
fn graded(
    round: &Round,
    attempts: &[(f64, Option<Arrival>)],
    adjustment: Adjustment,
) -> (f64, bool) {
    let result = |(score, arrival): &(f64, _)| SubmissionResult {
        score: Some(*score),
        max_score: Some(100.0),
        arrival: *arrival,
        ..SubmissionResult::default()
    };
    let results = Vec::from_iter(attempts.iter().map(result));
    let problem = &judge_engine::stated_summary("sum", None);
    let terms = Terms { round, problem, adjustments: &[&adjustment], graded_at: at(10 * DAY).at };
    let (grade, _) = terms.grade(&Vec::from_iter(&results));
    (grade.score.unwrap(), grade.pending)
}

#[test]
fn each_started_day_costs_its_share() {
    for (seconds, score) in [
        (-1, 30.0),
        (0, 30.0),
        (1, 27.0),
        (DAY, 27.0),
        (DAY + 1, 24.0),
        (3 * DAY, 21.0),
        (3 * DAY + 1, 0.0),
    ] {
        assert_eq!(
            graded(&round(), &[(100.0, timed(seconds))], Adjustment::default()),
            (score, false)
        );
    }
    for (late, score) in [
        (None, 0.0),
        (Some(LateRule { per_day: 0.6, days: None }), 0.0),
        (Some(LateRule { per_day: 0.0, days: Some(2) }), 30.0),
    ] {
        assert_eq!(
            graded(&Round { late, ..round() }, &[(100.0, timed(2 * DAY))], Adjustment::default()).0,
            score
        );
    }
}

#[test]
fn the_best_or_the_last_attempt_counts() {
    for (attempts, best, last) in [
        (&[(100.0, timed(-9)), (50.0, timed(-1))][..], (30.0, false), (15.0, false)),
        (&[(100.0, timed(1)), (95.0, timed(-1))], (28.5, false), (27.0, false)),
        (&[(50.0, timed(-1)), (100.0, timed(4 * DAY))], (15.0, false), (15.0, false)),
        (&[(50.0, timed(-1)), (100.0, timed(-1))], (30.0, false), (30.0, false)),
        (&[(50.0, None), (100.0, None)], (30.0, false), (30.0, true)),
        (&[(100.0, marked(Some(true))), (100.0, timed(-1))], (30.0, false), (30.0, false)),
        (&[(100.0, marked(Some(true))), (50.0, timed(-1))], (30.0, true), (15.0, true)),
    ] {
        for (counts, wanted) in [(Counts::Best, best), (Counts::Last, last)] {
            assert_eq!(
                graded(&Round { counts, ..round() }, attempts, Adjustment::default()),
                wanted,
                "{counts:?} {attempts:?}"
            );
        }
    }
}

#[test]
fn an_unknown_time_waits_for_the_teacher() {
    let own = || Adjustment { contestant: Some("ann".into()), ..Adjustment::default() };
    let for_all = || Adjustment { submitted: marked(Some(false)), ..Adjustment::default() };
    let late = marked(Some(true));
    for (attempt, adjustment, wanted) in [
        ((100.0, late), own(), (30.0, true)),
        ((0.0, late), own(), (0.0, false)),
        ((100.0, marked(Some(false))), own(), (30.0, false)),
        ((100.0, marked(None)), own(), (30.0, true)),
        ((100.0, timed(-8 * DAY)), own(), (30.0, true)),
        ((100.0, late), Adjustment { submitted: timed(DAY + 1), ..own() }, (24.0, false)),
        ((100.0, late), Adjustment { score: Some(12.5), ..own() }, (12.5, false)),
        ((100.0, late), Adjustment { due: Some(at(DAY)), ..own() }, (30.0, true)),
        ((100.0, late), Adjustment { due: Some(at(11 * DAY)), ..own() }, (30.0, false)),
        ((100.0, timed(5 * DAY)), Adjustment { due: Some(at(4 * DAY)), ..own() }, (27.0, false)),
        ((100.0, marked(None)), for_all(), (30.0, false)),
        ((100.0, late), for_all(), (30.0, true)),
        ((100.0, timed(1)), for_all(), (27.0, false)),
    ] {
        assert_eq!(
            graded(&round(), &[attempt], adjustment.clone()),
            wanted,
            "{attempt:?} {adjustment:?}"
        );
    }
}

#[test]
fn secrets_are_revealed_once_nobody_can_earn_credit() {
    let round = Round { reveal: Reveal::AfterDue, ..round() };
    let extended = [Adjustment { due: Some(at(DAY)), ..Adjustment::default() }];
    for (adjustments, last) in [(&[][..], 3 * DAY), (&extended, 4 * DAY)] {
        assert!(!reveals_secrets(&round, adjustments, at(-9 * DAY).at));
        assert!(!reveals_secrets(&round, adjustments, at(last).at));
        assert!(reveals_secrets(&round, adjustments, at(last + 1).at));
    }
}

#[test]
fn a_fraction_of_a_second_makes_nobody_late() {
    let time = Moment { at: Timestamp::new(DUE, 500_000_000).unwrap(), ..at(0) };
    let arrival = Some(Arrival { time: Some(time), late: None });
    assert_eq!(graded(&round(), &[(100.0, arrival)], Adjustment::default()), (30.0, false));
}
