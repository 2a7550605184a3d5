//! `ONLINE_JUDGE` and `EVAL`, by which sources tell a judge from their author's machine. Judges differ in which they define.

use std::fmt::Display;

use bstr::ByteSlice;
use judge_files::Blob;

use crate::plan::Export;
use crate::{Result, Target};

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
const EVAL: &str = "EVAL";

/// Makes a source in C or C++ see what it sees here. `owner` is the solution or grader that it is part of.
pub fn as_here(export: Export, family: &str, owner: impl Display, source: &Blob) -> Result<Blob> {
    let (is_of_cms, text) = (export.problem.building.defines_eval, source.to_vec()?);
    let uses = |name: &str| {
        let mut words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        words.any(|word| word == name.as_bytes())
    };
    if is_of_cms && export.target == Target::Cms {
        return Ok(source.clone());
    }
    if !["c", "cpp"].contains(&family) {
        if is_of_cms && uses(EVAL) {
            return Err(export.refusal(format!("that {owner} is built with {EVAL}")));
        }
        if !is_of_cms && uses(ONLINE_JUDGE) {
            export.warn(format!("{owner} asks for {ONLINE_JUDGE}, which may not be defined there"));
        }
        return Ok(source.clone());
    }
    let mut opening = String::new();
    for (name, is_defined) in [(ONLINE_JUDGE, !is_of_cms), (EVAL, is_of_cms)] {
        opening.extend(uses(name).then(|| format!("#undef {name}\n")));
        opening.extend((uses(name) && is_defined).then(|| format!("#define {name} 1\n")));
    }
    let body = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    // An export of an export has them already.
    let opening = if body.starts_with_str(&opening) { "" } else { &opening };
    Ok([opening.as_bytes(), body].concat().into())
}
