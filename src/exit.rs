//! How a command ends.

use judge_engine::{JobError, PrepareError};
use judge_model::{Cancelled, Diagnostic, Verdict};

/// Where several apply, the highest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    NotAccepted = 1,
    CannotStart = 2,
    JudgeError = 3,
    Interrupted = 130,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Success,
            Verdict::Je => Self::JudgeError,
            _ => Self::NotAccepted,
        }
    }
}

/// Why a command ended without its results.
pub enum Abort {
    CannotStart(Diagnostic),
    Failed(Diagnostic),
    Interrupted,
}

impl From<Diagnostic> for Abort {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::CannotStart(diagnostic)
    }
}

impl From<Cancelled> for Abort {
    fn from(_: Cancelled) -> Self {
        Self::Interrupted
    }
}

impl From<PrepareError> for Abort {
    fn from(error: PrepareError) -> Self {
        match error {
            PrepareError::Unusable(cause) => Self::CannotStart(cause),
            PrepareError::JuryFailed(cause) | PrepareError::Passing(cause) => Self::Failed(cause),
            PrepareError::Cancelled(_) => Self::Interrupted,
        }
    }
}

impl From<JobError> for Abort {
    fn from(error: JobError) -> Self {
        match error {
            JobError::Cancelled(_) => Self::Interrupted,
            JobError::Queue(cause) => Self::Failed(Diagnostic::error(cause)),
        }
    }
}

impl Abort {
    pub fn into_parts(self) -> (Exit, Diagnostic) {
        match self {
            Self::CannotStart(diagnostic) => (Exit::CannotStart, diagnostic),
            Self::Failed(diagnostic) => (Exit::JudgeError, diagnostic),
            Self::Interrupted => (Exit::Interrupted, Diagnostic::error("interrupted")),
        }
    }
}
