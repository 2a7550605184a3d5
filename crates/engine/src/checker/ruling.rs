//! What a checker or an interactor decided, or how it broke its protocol.

use judge_model::{Points, Verdict};

/// So that no sum of scores is infinite.
const LARGEST_SCORE: f64 = 1e100;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// From 0 to 1.
    pub credit: f64,
    /// Under [`Points::Absolute`].
    pub points: Option<f64>,
    pub message: String,
}

/// Completes the sentence "the checker ...".
#[derive(Debug, thiserror::Error)]
pub enum ProtocolError {
    #[error("{}", .0.message)]
    Run(judge_model::RunFailure),
    #[error("died of an uncaught exception")]
    Exception,
    /// With why that code is wrong.
    #[error("exited with code {0}{1}")]
    ExitCode(i32, &'static str),
    #[error("reported FAIL: the fault is in the test, the answer or itself")]
    ReportedFail,
    #[error("gave the score `{}`, which is not a number", clipped(.0, 40))]
    NotANumber(String),
    #[error("gave the score `{}`, which is not a number from 0 to {full}", clipped(.score, 40))]
    OutOfRange { score: String, full: f64 },
    #[error("gave {points} points out of {full}")]
    TooManyPoints { points: f64, full: f64 },
    /// It broke a rule that only its own protocol has.
    #[error("{0}")]
    Rule(&'static str),
}

impl Ruling {
    pub fn accepted(message: String) -> Self {
        Self { verdict: Verdict::Ac, credit: 1.0, points: None, message }
    }

    pub fn rejected(verdict: Verdict, message: String) -> Self {
        Self { verdict, credit: 0.0, points: None, message }
    }

    /// `points` is the number as the jury's program printed it.
    pub fn awarded(points: &str, meaning: Points, message: String) -> Result<Self, ProtocolError> {
        match (meaning, points.parse::<f64>()) {
            (Points::OutOf(full), _) => Self::scored(points, full, message),
            (Points::Absolute { .. }, Ok(points)) if points.abs() <= LARGEST_SCORE => {
                Ok(Self { points: Some(points + 0.0), ..Self::accepted(message) })
            }
            (Points::Absolute { .. }, Ok(points)) if !points.is_nan() => {
                Err(ProtocolError::Rule("gave a score that is infinite, or over 1e100 in size"))
            }
            (Points::Absolute { .. }, _) => Err(ProtocolError::NotANumber(points.into())),
            (Points::Forbidden, _) => {
                Err(ProtocolError::Rule("gave a score, and this problem takes none from it"))
            }
        }
    }

    /// `points` out of `full`, as the jury's program printed them.
    pub fn scored(points: &str, full: f64, message: String) -> Result<Self, ProtocolError> {
        // Printed scores are rounded: a third of three must still be full credit.
        const SLACK: f64 = 1e-9;
        let credit = points.parse::<f64>().map(|points| points / full);
        match credit {
            Ok(credit) if (credit - 1.0).abs() <= SLACK => Ok(Self::accepted(message)),
            Ok(0.0) => Ok(Self::rejected(Verdict::Wa, message)),
            Ok(credit) if (0.0..1.0).contains(&credit) => {
                Ok(Self { verdict: Verdict::Pc, credit, points: None, message })
            }
            _ => Err(ProtocolError::OutOfRange { score: points.into(), full }),
        }
    }
}

pub fn clipped(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
