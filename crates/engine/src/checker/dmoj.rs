//! DMOJ's bridged checkers and interactors. Whatever earns a share of the points is AC there.

use judge_model::{DmojKind, Verdict};

use super::ruling::{ProtocolError, Ruling};

pub const RULING_EXITS: [i32; 4] = [0, 1, 2, 7];

/// `feedback` is a checker's stdout or an interactor's stderr. The test is worth `full`.
pub fn read(
    kind: DmojKind,
    code: i32,
    feedback: &str,
    stderr: &str,
    full: f64,
) -> Result<Ruling, ProtocolError> {
    use DmojKind::*;
    let message = if feedback.trim().is_empty() { stderr } else { feedback }.to_owned();
    let after =
        |opening: &'static str| stderr.lines().filter_map(move |it| it.strip_prefix(opening));
    let share = match (kind, code) {
        (Module { .. }, 0) => return of_module(feedback),
        (Module { .. }, _) => return Err(ProtocolError::Rule("failed")),
        (Peg, 0 | 1) if peg_share(feedback).is_some() => peg_share(feedback),
        (_, 0) => Some(1.0),
        (_, 1) | (Testlib | Coci, 2) => return Ok(Ruling::rejected(Verdict::Wa, message)),
        (Testlib | Coci, 3) => return Err(ProtocolError::Rule("reported a failed assertion")),
        (Testlib, 7) => after("points ")
            .find_map(whole)
            .map(|points| if points == full { 1.0 } else { points / full }),
        (Coci, 7) => after("partial ").find_map(|fraction| {
            let (earned, out_of) = fraction.split_once('/')?;
            Some(whole(earned)? / whole(out_of)?)
        }),
        _ => return Err(ProtocolError::ExitCode(code, ", which means nothing to DMOJ")),
    };
    match share {
        Some(credit) if (0.0..=1.0).contains(&credit) => {
            Ok(Ruling { credit, ..Ruling::accepted(message) })
        }
        Some(_) => {
            Err(ProtocolError::Rule("gave a score that is not between none and all of the points"))
        }
        None => Err(ProtocolError::Rule(
            "exited with code 7 without a score on stderr, as `points 3` for the type \
            testlib or `partial 1/2` for coci",
        )),
    }
}

/// The first line says whether it passed, and its share of the points.
fn of_module(printed: &str) -> Result<Ruling, ProtocolError> {
    let (first, message) = printed.split_once('\n').unwrap_or((printed, ""));
    let (passed, share) = first.split_once(' ').unwrap_or_default();
    let Ruling { credit, message, .. } = Ruling::scored(share, 1.0, message.into())?;
    let verdict = match passed {
        "True" => Verdict::Ac,
        _ if credit > 0.0 => Verdict::Pc,
        _ => Verdict::Wa,
    };
    Ok(Ruling { verdict, credit, points: None, message })
}

fn whole(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The first ratio above zero between the numbers on two lines in a row.
fn peg_share(feedback: &str) -> Option<f64> {
    let numbers: Vec<_> = feedback.lines().map(|line| line.trim().parse::<f64>().ok()).collect();
    let mut ratios = numbers.windows(2).filter_map(|pair| Some(pair[0]? / pair[1]?));
    ratios.find(|ratio| ratio.is_finite() && *ratio > 0.0)
}

#[test]
fn each_kind_has_its_codes_and_scores() {
    use DmojKind::*;
    use Verdict::*;
    for (kind, code, said, expected) in [
        (Default, 0, "", Some((Ac, 1.0))),
        (Default, 1, "", Some((Wa, 0.0))),
        (Default, 2, "", None),
        (Testlib, 2, "", Some((Wa, 0.0))),
        (Testlib, 3, "", None),
        (Testlib, 7, "note\npoints 4\n", Some((Ac, 0.4))),
        (Testlib, 7, "points 4 of them", None),
        (Testlib, 7, "points 11", None),
        (Coci, 7, "partial 0/3", Some((Ac, 0.0))),
        (Coci, 7, "partial 1/0", None),
        (Coci, 7, "partial -1/2", None),
        (Peg, 1, "so-so\n1\n4\n", Some((Ac, 0.25))),
        (Peg, 1, "0\n4\n", Some((Wa, 0.0))),
    ] {
        let ruling = read(kind, code, said, said, 10.0).ok();
        assert_eq!(ruling.map(|it| (it.verdict, it.credit)), expected, "{kind:?} {code} {said}");
    }
}
