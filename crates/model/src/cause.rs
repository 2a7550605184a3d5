//! What may explain a program's failure, beyond its verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One of judge's hints on a program. With a grader, it quotes nothing of that but a function's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// Its kind, as in `void-main`.
    pub name: String,
    pub text: String,
    /// It rests on the source and the verdict alone, and so tells nothing of a secret test.
    pub from_source: bool,
}

impl Cause {
    /// A line for each, and then `other`.
    pub fn as_hint(causes: &[Self], other: Option<String>) -> Option<String> {
        let lines = Vec::from_iter(causes.iter().map(|it| it.text.clone()).chain(other));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// On a line of the program's author.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CompilerWarning {
    pub file: String,
    pub line: usize,
    /// The one that the line is in, if the compiler said so.
    pub function: Option<String>,
    /// With a grader, it may quote that.
    pub message: String,
    /// The line itself.
    pub code: String,
}
