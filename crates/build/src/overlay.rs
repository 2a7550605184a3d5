//! Copies the problem's files over a solution. Unlike a grader, they leave its files their names.

use std::path::Path;

use judge_model::{ANY_LANGUAGE, Building, NamedPath};

use crate::catalog::Family;
use crate::declarations::defines_main;
use crate::languages::Language;
use crate::layout::{Draft, stem};
use crate::{BuildError, BuildRules, FileTree, rules};

pub fn folder_for<'a>(language: &Language, building: &'a Building) -> Option<&'a NamedPath> {
    let overlays = &building.overlays;
    (overlays.get(&language.name))
        .or_else(|| overlays.get(&language.family?.name()))
        .or_else(|| overlays.get(ANY_LANGUAGE))
}

/// Tells whether the problem's files brought the entry point.
pub fn apply(draft: &mut Draft, rules: &BuildRules) -> Result<bool, BuildError> {
    let building = &rules.building;
    let language = draft.language.clone();
    let Some(folder) = folder_for(&language, building) else { return Ok(false) };
    let mut files = FileTree::new();
    for folder in building.overlays.get(ANY_LANGUAGE).into_iter().chain([folder]) {
        files.extend(rules.added[&folder.path].clone().map_err(|cause| {
            BuildError::Unusable(format!("the problem's included files cannot be used: {cause}"))
        })?);
    }
    rules::fill_constants(&mut files, &building.constants)?;
    let is_driver = |name: &Path| match language.family {
        Some(Family::C | Family::Cpp | Family::Go) => defines_main(&files[name], language.family),
        _ => stem(name).trim_matches('_').eq_ignore_ascii_case("main"),
    };
    let sources: Vec<_> = files.keys().filter(|name| language.is_source(name)).collect();
    let driver = sources.iter().find(|name| name.components().count() == 1 && is_driver(name));

    let beside = draft.entry.with_file_name("");
    for name in sources.iter().map(|name| beside.join(name)) {
        if !draft.units.contains(&name) {
            draft.units.push(name);
        }
    }
    if let Some(driver) = driver {
        draft.entry = beside.join(driver);
    }
    draft.jury_files.extend(files.keys().map(|name| beside.join(name)));
    draft.files.extend(files.iter().map(|(name, blob)| (beside.join(name), blob.clone())));
    Ok(driver.is_some())
}
