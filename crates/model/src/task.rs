//! The kind of task: what is handed in, how it is run, and who judges it.

use std::path::PathBuf;

use crate::function::Signature;
use crate::{Comparison, Protocol, Referee, TestLanguage, UnitTests};

#[derive(Clone, Debug)]
pub enum Task {
    /// The solution reads the input once, and writes an output.
    Batch { files: IoFiles, check: Check },
    /// The checker may ask for further runs on inputs that it makes, up to `passes` in all.
    MultiPass { files: IoFiles, checker: Referee, passes: u32 },
    /// Without a check of what the interactor writes down, its word is final.
    Interactive { interactor: Referee, check: Option<Check>, passes: u32 },
    /// judge's own code calls a function of the solution with the input's values, and the result is the output.
    Function { signature: Signature, check: Check },
    /// Each input is Python code that uses the solution, and must run to its end.
    Asserts,
    /// A framework runs one case of a test file, which calls the solution and judges it.
    UnitTests(UnitTests),
    /// Outputs are handed in. Only the jury's solutions run.
    OutputOnly { files: IoFiles, check: Check },
}

/// Code of judge's own that is built with a solution, and calls it.
#[derive(Clone, Debug)]
pub enum Harness {
    Function(Signature),
    Asserts,
    UnitTests(TestLanguage),
}

/// What a solution reads and writes in place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct IoFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

/// How an output is judged.
#[derive(Clone, Debug)]
pub enum Check {
    Compare(Comparison),
    Checker(Referee),
}

impl Default for Task {
    fn default() -> Self {
        Check::Compare(Comparison::default()).into()
    }
}

impl From<Check> for Task {
    fn from(check: Check) -> Self {
        Self::Batch { files: IoFiles::default(), check }
    }
}

impl Task {
    pub fn judged_by(interactor: Referee) -> Self {
        Self::Interactive { interactor, check: None, passes: 1 }
    }

    pub fn check(&self) -> Option<Check> {
        match self {
            Self::Batch { check, .. }
            | Self::Function { check, .. }
            | Self::OutputOnly { check, .. } => Some(check.clone()),
            Self::MultiPass { checker, .. } => Some(Check::Checker(checker.clone())),
            Self::Interactive { check, .. } => check.clone(),
            Self::Asserts | Self::UnitTests(_) => None,
        }
    }

    pub fn checker(&self) -> Option<&Referee> {
        match self {
            Self::Batch { check: Check::Checker(checker), .. }
            | Self::Function { check: Check::Checker(checker), .. }
            | Self::OutputOnly { check: Check::Checker(checker), .. }
            | Self::Interactive { check: Some(Check::Checker(checker)), .. }
            | Self::MultiPass { checker, .. } => Some(checker),
            _ => None,
        }
    }

    pub fn interactor(&self) -> Option<&Referee> {
        if let Self::Interactive { interactor, .. } = self { Some(interactor) } else { None }
    }

    pub fn signature(&self) -> Option<&Signature> {
        if let Self::Function { signature, .. } = self { Some(signature) } else { None }
    }

    pub fn unit_tests(&self) -> Option<&UnitTests> {
        if let Self::UnitTests(tests) = self { Some(tests) } else { None }
    }

    pub fn harness(&self) -> Option<Harness> {
        match self {
            Self::Function { signature, .. } => Some(Harness::Function(signature.clone())),
            Self::Asserts => Some(Harness::Asserts),
            Self::UnitTests(tests) => Some(Harness::UnitTests(tests.language.clone())),
            Self::Batch { .. }
            | Self::MultiPass { .. }
            | Self::Interactive { .. }
            | Self::OutputOnly { .. } => None,
        }
    }

    pub fn files(&self) -> &IoFiles {
        match self {
            Self::Batch { files, .. }
            | Self::MultiPass { files, .. }
            | Self::OutputOnly { files, .. } => files,
            Self::Interactive { .. }
            | Self::Function { .. }
            | Self::Asserts
            | Self::UnitTests(_) => &IoFiles { input: None, output: None },
        }
    }

    pub fn passes(&self) -> u32 {
        match self {
            Self::MultiPass { passes, .. } | Self::Interactive { passes, .. } => *passes,
            Self::Batch { .. }
            | Self::Function { .. }
            | Self::Asserts
            | Self::UnitTests(_)
            | Self::OutputOnly { .. } => 1,
        }
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly { .. })
    }

    /// Whether the references give the answers that are missing.
    pub fn takes_answers(&self) -> bool {
        self.needs_answers() || self.runs_twice()
    }

    /// Always, and the output of the second run is held against the answer.
    pub fn runs_twice(&self) -> bool {
        let referee = self.interactor().or(self.checker());
        referee.is_some_and(|it| matches!(it.protocol, Protocol::TestlibTwice { .. }))
    }

    /// Whether a solution's run leaves an output that is then held against an answer.
    /// Otherwise the jury's program may work from the input alone.
    pub fn needs_answers(&self) -> bool {
        match self {
            Self::Batch { .. } | Self::Function { .. } | Self::OutputOnly { .. } => true,
            Self::Asserts | Self::UnitTests(_) | Self::MultiPass { .. } => false,
            Self::Interactive { check, passes, .. } => check.is_some() && *passes == 1,
        }
    }
}
