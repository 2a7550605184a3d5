//! The format's language codes, and which files are sources.

use std::path::Path;

use super::paths::extension;
use crate::languages::family_of;

/// judge's name for a language. A code that it does not know stays, as judge.toml may define it.
pub fn own_name(code: &str) -> String {
    String::from(if ["python3", "python3numpy"].contains(&code) { "python" } else { code })
}

/// In a language that is built in.
pub fn is_source(path: &Path) -> bool {
    family_of(path).is_some() || extension(path) == "py3"
}

/// A header, a note or what BAPCtools sets aside, which may lie among programs without being one.
pub fn is_companion(path: &Path) -> bool {
    let is_note = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    ["disabled", "template"].contains(&extension(path))
        || path.is_file() && (is_note || ["h", "hh", "hpp", "md", "txt"].contains(&extension(path)))
}
