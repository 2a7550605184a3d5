//! The things that an audit can find. Their names are a promise to scripts.

use std::fmt;
use std::path::PathBuf;

use judge_engine::Fault;
use judge_model::{Cancelled, Diagnostic, NamedPath, Severity, TestResult};
use serde::Serialize;

/// Causes come before their likely effects, which is the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    JudgeError,
    StrayCharacter,
    InvalidInput,
    NondeterministicGenerator,
    StaleFile,
    ReferencesDisagree,
    AnswerDisagrees,
    CheckerRejectsAnswer,
    CheckerAcceptsEmpty,
    CheckerAcceptsJunk,
    CheckerCrashes,
    InvalidInputAccepted,
    InvalidOutputAccepted,
    ValidOutputRejected,
    UnexpectedVerdict,
    TimeLimitUnknown,
    /// From here on they are warnings.
    AcceptedWithFailure,
    CheckerFragile,
    ControlCharacter,
    NotUtf8,
    InvalidAsSaved,
    DuplicateTest,
    BoundNotReached,
    TimeLimitTight,
    TimeLimitLoose,
    CaughtByOneTest,
    SolutionNotChecked,
    UnlistedSolution,
    TemplateStatement,
}

impl Kind {
    pub fn severity(self) -> Severity {
        if self < Self::AcceptedWithFailure { Severity::Error } else { Severity::Warning }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub file: PathBuf,
    pub line: Option<u64>,
    pub message: String,
    /// A tool's words, where no test holds them.
    pub quote: String,
    /// The test that shows it.
    pub failure: Option<TestResult>,
}

impl Finding {
    pub(super) fn new(kind: Kind, file: &NamedPath, message: impl Into<String>) -> Self {
        let (file, message) = (file.name.clone(), message.into());
        Self { kind, file, line: None, message, quote: String::new(), failure: None }
    }

    /// Says what the failed test says.
    pub(super) fn of_failure(kind: Kind, file: &NamedPath, failure: TestResult) -> Self {
        Self::new(kind, file, failure.message.clone()).shown_by(failure)
    }

    /// A jury program, a file or the host failed on the test that is called `test`.
    pub(super) fn of_fault(file: &NamedPath, test: &str, fault: Fault) -> Result<Self, Cancelled> {
        Ok(Self::of_failure(Kind::JudgeError, file, fault.into_result(test, false)?))
    }

    pub(super) fn shown_by(self, failure: TestResult) -> Self {
        Self { failure: Some(failure), ..self }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let error = Diagnostic::error(format!("[{}] {}", self.kind, self.message));
        let error = error.in_file(&self.file).quoting(&self.quote);
        Diagnostic { severity: self.kind.severity(), line: self.line, ..error }
    }
}
