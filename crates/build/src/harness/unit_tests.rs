//! Makes a solution what unit tests import. The tests themselves are no part of its build.

use std::path::{Path, PathBuf};

use judge_model::TestLanguage;

use crate::BuildError;
use crate::catalog::Family;
use crate::declarations::Outline;
use crate::layout::{Draft, stem};
use crate::packages::align_with_tests;
use crate::request::BuildRules;
use crate::tree::{FileTree, extension, text};
use crate::unit_tests::uses_junit;

pub fn join(
    draft: &mut Draft,
    language: &TestLanguage,
    rules: &BuildRules,
) -> Result<(), BuildError> {
    let (family, name) = family_of(language);
    if draft.language.family != Some(family) {
        let own = &draft.language.name;
        return Err(BuildError::rejected(format!(
            "this problem's tests are in {name}, and this is {own}"
        )));
    }
    let imported = if let TestLanguage::Python { module } = language { Some(module) } else { None };
    let is_own_test = |name: &PathBuf| *name != draft.entry && is_test(name, &draft.files);
    let tests: Vec<_> = draft.units.iter().filter(|name| is_own_test(name)).cloned().collect();
    draft.units.retain(|name| !tests.contains(name));
    draft.files.retain(|name, _| !tests.contains(name));
    draft.is_unit_tested = true;
    align_with_tests(draft, &rules.junit_sources);

    if let Some(module) = imported.filter(|_| draft.units.len() > 1) {
        let own = draft.renamed.iter().find(|(name, _)| *name == draft.entry);
        let entry = own.map_or(&draft.entry, |(_, own)| own);
        if rank(entry, module).is_none() {
            let message =
                format!("the tests import `{module}`, and none of its sources has that name");
            let file = module.rsplit('.').next().unwrap_or(module);
            return Err(BuildError::hinted(message, format!("name one of them {file}.py")));
        }
    }
    // Such as an interface that the solution is to implement. javac reads those that it needs.
    for given in rules.added.values() {
        for (name, blob) in given.clone()?.into_iter().filter(|(_, blob)| !uses_junit(&text(blob)))
        {
            let folder = PathBuf::from_iter(Outline::of(&text(&blob), Family::Java).package);
            draft.files.entry(folder.join(name)).or_insert(blob);
        }
    }
    Ok(())
}

/// To the one that the tests import. Of Java sources any will do.
pub fn narrow_entries(
    sources: &mut Vec<(&PathBuf, Option<Family>)>,
    files: &FileTree,
    language: &TestLanguage,
) {
    let (wanted, _) = family_of(language);
    sources.sort_by_cached_key(|(name, family)| {
        let rank =
            if let TestLanguage::Python { module } = language { rank(name, module) } else { None };
        (
            *family != Some(wanted),
            rank.is_none(),
            rank,
            is_test(name, files),
            name.components().count(),
        )
    });
    sources.truncate(1);
}

pub fn family_of(language: &TestLanguage) -> (Family, &'static str) {
    match language {
        TestLanguage::Python { .. } => (Family::Python, "Python"),
        TestLanguage::Java => (Family::Java, "Java"),
    }
}

/// `None` unless the file is named like the module. The lowest fits best.
fn rank(name: &Path, module: &str) -> Option<usize> {
    let path =
        if stem(name) == "__init__" { name.parent()?.to_owned() } else { name.with_extension("") };
    let (whole, last) = (module.replace('.', "/"), module.rsplit('.').next()?);
    [path.ends_with(whole), path.file_name()?.eq_ignore_ascii_case(last)]
        .iter()
        .position(|fits| *fits)
}

/// Students hand in their own tests too, which need not even compile.
fn is_test(name: &Path, files: &FileTree) -> bool {
    let stem = stem(name);
    match extension(name) {
        // An IDE's module declaration names JUnit too.
        Some("java") => stem == "module-info" || uses_junit(&text(&files[name])),
        _ => {
            stem.starts_with("test_")
                || stem.ends_with("_test")
                || ["conftest", "test", "tests", "setup"].contains(&&*stem)
        }
    }
}
