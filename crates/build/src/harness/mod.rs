//! Joins a solution with judge's own code that calls it.

mod asserts;
mod function;
mod unit_tests;

use std::path::{Path, PathBuf};

use judge_model::{Harness, PYTHON_2};

pub use self::asserts::{ASSERTS_ARGUMENT, ASSERTS_FILE, PRINTED_FILE};
pub use self::function::{
    FUNCTION_FAMILIES, RESULT_FILE, RESULT_VARIABLE, SHARED_VARIABLE, offers_packages, tidied,
};
pub use self::unit_tests::family_of;
use crate::catalog::Family;
use crate::layout::Draft;
use crate::tree::FileTree;
use crate::{BuildError, BuildRules};

pub fn join(draft: &mut Draft, harness: &Harness, rules: &BuildRules) -> Result<(), BuildError> {
    if draft.language.name == PYTHON_2 {
        return Err(BuildError::rejected(
            "this problem calls the solution's code, which it cannot do in Python 2",
        ));
    }
    match harness {
        Harness::Function(signature) => function::join(draft, signature),
        Harness::Asserts => asserts::join(draft),
        Harness::UnitTests(language) => unit_tests::join(draft, language, rules),
    }
}

/// Each with its name in a build.
pub fn python_scripts() -> impl Iterator<Item = (PathBuf, &'static str)> {
    let asserts =
        asserts::SCRIPTS.map(|(name, text)| (Path::new(asserts::FOLDER).join(name), text));
    asserts.into_iter().chain([(function::PYTHON_CALL.0.into(), function::PYTHON_CALL.1)])
}

/// Of a folder's sources, keeps those that the harness could start from.
pub fn narrow_entries(
    sources: &mut Vec<(&PathBuf, Option<Family>)>,
    files: &FileTree,
    harness: &Harness,
) {
    match harness {
        Harness::Function(signature) => function::narrow_entries(sources, files, &signature.name),
        Harness::Asserts => {}
        Harness::UnitTests(language) => unit_tests::narrow_entries(sources, files, language),
    }
}
