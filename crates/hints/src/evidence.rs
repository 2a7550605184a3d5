//! What a hint may rest on.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use judge_model::{CompilerWarning, Verdict};
use serde::Deserialize;

pub struct Evidence<'a> {
    /// Its language's family, as in `cpp`.
    pub family: &'a str,
    pub verdict: Verdict,
    pub facts: &'a Facts,
    /// The author's own. `None` if it was not read.
    pub code: Option<&'a Code>,
    pub warnings: &'a [CompilerWarning],
    /// For CE the compiler's text, and otherwise the program's stderr.
    pub printed: &'a str,
}

#[derive(Debug)]
pub struct Code {
    pub tokens: Vec<Token>,
    /// What each row found in it, by the values that it had: a program may fail a thousand tests.
    pub(crate) searched: Mutex<HashMap<(String, Values), Option<Values>>>,
}

impl From<Vec<Token>> for Code {
    fn from(tokens: Vec<Token>) -> Self {
        Self { tokens, searched: Mutex::default() }
    }
}

/// A word, a string literal or one symbol, outside comments and the branches that the preprocessor drops.
#[derive(Debug)]
pub struct Token {
    pub text: Box<str>,
    pub file: Arc<str>,
    pub line: usize,
    /// If not, the compiler may not have seen it. It can then speak against a hint, but not for one.
    pub is_sure: bool,
}

pub fn place(file: &str, line: usize) -> String {
    format!("line {line} of {file}")
}

/// The names in braces are the values that come with a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    /// No grader or harness calls it.
    Alone,
    /// It is built together with the jury's code.
    WithGrader,
    /// The compiler's first error is in the jury's code.
    ErrorInGrader,
    /// The compiler was stopped.
    CompilerLimit,
    /// It compiles as C++ `{older}`, and not as `{newer}`. `{choice}` says how to choose that.
    OlderStandard,
    /// Its compile command does not define `ONLINE_JUDGE`.
    NoOnlineJudge,
    /// From `{place}` on.
    NotUtf8,
    /// Its code has `{character}` at `{place}`.
    PastedCharacter,
    /// A name at `{place}` has `{character}`, and is spelled in Latin letters elsewhere.
    LookAlikeLetter,
    /// The problem gives the input in `{input_file}`.
    InputInFile,

    /// By itself, with a code other than 0.
    Exited,
    InvalidAccess,
    ArithmeticSignal,
    /// It reached the wall limit having barely used the CPU.
    Idle,
    /// It ended the program where it was to return.
    ExitedInCall,
    /// Likewise, under a unit test.
    ExitedInTest,
    /// It read the standard input under a unit test.
    ReadInTest,
    /// An exception ended a thread and not the program. `{death}` completes "it ...".
    ThreadDied,
    /// The sandbox's level could not let it `{action}`.
    Withheld,
    NoArguments,
    /// The run's folder was empty when it began.
    NoFiles,
    /// There was a standard input, and it took nothing from that descriptor.
    InputUnread,
    /// The standard output is what is judged, and is empty.
    NoOutput,
    /// It did not leave `{output_file}`, which is what is judged.
    NoOutputFile,
    /// The standard output is not empty.
    Printed,
    /// It made `{file}`, which the problem does not ask for.
    WroteFile,
    /// What it printed before it failed is accepted.
    RightOutput,
    /// The whole answer, and then more.
    ExtraOutput,
    /// The output is accepted without the prompts and labels in its source, such as `{prompt}`.
    RightButForPrompts,
    /// When it was stopped, the interactor's replies had filled their pipe.
    RepliesUnread,
    /// When it was stopped, the interactor was still there, and neither had anything left to read.
    PipesEmpty,
}

impl Fact {
    /// Whether it can differ from one test to the next, and so tell of a secret one.
    pub(crate) fn is_of_run(self) -> bool {
        use Fact::*;
        !matches!(
            self,
            Alone
                | WithGrader
                | ErrorInGrader
                | CompilerLimit
                | OlderStandard
                | NoOnlineJudge
                | NotUtf8
                | PastedCharacter
                | LookAlikeLetter
                | InputInFile
        )
    }
}

pub(crate) type Values = Vec<(&'static str, String)>;

#[derive(Clone, Debug, Default)]
pub struct Facts(Vec<(Fact, Values)>);

impl Facts {
    pub fn add(&mut self, fact: Fact) {
        self.add_with(fact, []);
    }

    pub fn add_if(&mut self, holds: bool, fact: Fact) {
        self.0.extend(holds.then_some((fact, Values::new())));
    }

    pub fn add_with<const N: usize>(&mut self, fact: Fact, values: [(&'static str, String); N]) {
        self.0.push((fact, values.into()));
    }

    pub fn extend(&mut self, more: &Self) {
        self.0.extend_from_slice(&more.0);
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.values(fact).is_some()
    }

    pub(crate) fn values(&self, fact: Fact) -> Option<&Values> {
        self.0.iter().find(|(known, _)| *known == fact).map(|(_, values)| values)
    }
}
