//! A `[languages.NAME]` table: it changes a built-in language, or adds one.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{ValueError, pasted_character};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LanguageEntry {
    /// Files that choose this language, such as `["cpp", "cc"]`. They win over the built-in ones.
    #[schemars(inner(pattern(r"^\.*[^./*]+$")))]
    pub extensions: Option<Vec<String>>,
    /// Run once, in a folder with the sources: `g++ -O2 -o {binary} {sources}`. `""` means no such step.
    pub compile: Option<String>,
    /// Added to `compile`, which keeps its own: `["-Wall", "-std=c++17"]`.
    #[serde(default)]
    pub flags: Flags,
    /// Run for each test. The default is `{binary}`.
    pub run: Option<String>,
    /// What its commands may read besides the system's folders and the toolchain's own.
    #[schemars(inner(pattern("^/")))]
    pub readable: Option<Vec<PathBuf>>,
    /// Scales the time limit.
    #[schemars(range(min = 0.01, max = 100))]
    pub time_multiplier: Option<f64>,
}

/// A compiler's flags, as a list or as one would type them in a shell.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenFlags")]
pub struct Flags(pub Vec<String>);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected flags such as [\"-Wall\", \"-DLOCAL\"]")]
enum WrittenFlags {
    Line(String),
    List(Vec<String>),
}

impl TryFrom<WrittenFlags> for Flags {
    type Error = String;

    fn try_from(written: WrittenFlags) -> Result<Self, String> {
        let words = match written {
            WrittenFlags::Line(line) => {
                shlex::split(&line).ok_or(ValueError::UnclosedQuote.to_string())?
            }
            WrittenFlags::List(words) => words,
        };
        let first = words.first().filter(|word| !word.starts_with('-'));
        let mut characters = words.iter().flat_map(|word| word.chars());
        match (characters.find_map(pasted_character), first) {
            (Some(pasted), _) => Err(format!("a flag holds {pasted}")),
            (_, Some(word)) => Err(format!("`{word}` is no flag: a flag starts with -")),
            _ => Ok(Self(words)),
        }
    }
}
