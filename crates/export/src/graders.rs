//! The jury's files that are built with a submission. Here a grader knows the submission as `solution`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_files::{Blob, files_below};
use judge_model::{Diagnostic, NamedPath};

use crate::bundle::{Bundle, text_of};
use crate::plan::Export;
use crate::{Result, macros};

const MAX_FILES: usize = 1000;

type Files = BTreeMap<PathBuf, Blob>;

/// The package format's code for one of judge's languages.
pub fn language_code(name: &str) -> &str {
    match name {
        "python" | "pypy" => "python3",
        _ if name.starts_with("cpp") => "cpp",
        _ => name,
    }
}

fn read(export: Export, language: &str, files: &[NamedPath]) -> Result<Files> {
    let read = |file: &NamedPath| {
        let (name, text) = (file.path.file_name().unwrap_or_default(), Blob::open(&file.path)?);
        let owner = format!("the grader for {language}");
        let text = macros::as_here(export, language_code(language), owner, &text.into_text())?;
        Ok((name.into(), text))
    };
    files.iter().map(read).collect()
}

/// The stem of the source that has the entry point.
fn entry_of(files: &Files, extension: &str) -> Option<String> {
    let sources = files.keys().filter(|name| name.extension().is_some_and(|it| it == extension));
    let stems: Vec<_> = sources.filter_map(|name| name.file_stem()?.to_str()).collect();
    let named = |wanted: &str| stems.iter().find(|stem| stem.eq_ignore_ascii_case(wanted));
    named("grader")
        .or(named("main"))
        .or(stems.first().filter(|_| stems.len() == 1))
        .map(|it| it.to_string())
}

fn includes_submission(files: &Files) -> bool {
    let is_it = |line: &str| line.contains("include") && line.contains("\"solution.c");
    files.values().any(|blob| text_of(blob).lines().any(is_it))
}

/// As `include/`, where a submission keeps its own name. Gives the languages that have a grader.
pub fn add_to_package(export: Export, bundle: &mut Bundle) -> Result<Vec<String>> {
    let building = &export.problem.building;
    for (language, folder) in &building.overlays {
        for name in files_below(&folder.path, true, MAX_FILES).map_err(Diagnostic::from)? {
            let text = building.constants.fill(&Blob::open(&folder.path.join(&name))?.to_vec()?);
            let text =
                text.map_err(|error| Diagnostic::error(error).in_file(folder.name.join(&name)))?;
            bundle.add(Path::new("include").join(language_code(language)).join(name), &text.into());
        }
    }
    for (language, files) in &building.graders {
        let (code, mut files) = (language_code(language), read(export, language, files)?);
        let refusal = || {
            export.refusal(format!("the grader for {language}, which needs the submission's file to have a certain name"))
        };

        let driver = match code {
            "c" | "cpp" | "go" if !includes_submission(&files) => None,
            "python3" => {
                let entry = entry_of(&files, "py").ok_or_else(refusal)?;
                let own = Vec::from_iter(files.keys().map(|name| name.to_string_lossy()));
                let text = include_str!("driver.py").replace("\"JURY\"", &serde_json::json!(own.join("/")).to_string());
                Some(("__main__.py", text.replace("\"ENTRY\"", &serde_json::json!(entry).to_string())))
            }
            "java" => Some(entry_of(&files, "java").ok_or_else(refusal)?).filter(|it| it != "Main").map(|entry| {
                let call = format!("    public static void main(String[] arguments) throws Exception {{ {entry}.main(arguments); }}");
                ("Main.java", format!("public class Main {{\n{call}\n}}\n"))
            }),
            _ => return Err(refusal()),
        };
        files.extend(driver.map(|(name, text)| (name.into(), text.into_bytes().into())));
        files
            .iter()
            .for_each(|(name, blob)| bundle.add(Path::new("include").join(code).join(name), blob));
    }
    Ok(building.graders.keys().map(|name| language_code(name).to_owned()).collect())
}

/// As `sol/grader.*` or `sol/stub.*` with their headers. Gives the name by which they know the
/// submission, which CMS takes from the task.
pub fn add_to_task(export: Export, bundle: &mut Bundle, mut task: String) -> Result<String> {
    let problem = export.problem;
    let role = if problem.task.interactor().is_some() { "stub" } else { "grader" };
    let is_header = |name: &Path| {
        [".h", ".hpp", "lib.pas"].iter().any(|it| name.to_string_lossy().ends_with(it))
    };
    for (language, files) in &problem.building.graders {
        let files = read(export, language, files)?;
        let refusal = |why: &str| export.refusal(format!("the grader for {language}, which {why}"));
        let (headers, mut sources): (Vec<_>, Vec<_>) =
            files.iter().partition(|(name, _)| is_header(name));
        if problem.building.defines_eval {
            // The others only stand in for the task's name.
            let alias = sources
                .iter()
                .filter_map(|(name, _)| name.file_stem()?.to_str())
                .find(|it| !["grader", "stub"].contains(it));
            task = alias.map_or(task, Into::into);
            sources.retain(|(name, _)| name.file_stem() == Some(role.as_ref()));
        }
        let [(name, blob)] = sources[..] else { return Err(refusal("has several sources")) };
        let mut text = blob.to_vec()?;
        match language_code(language) {
            _ if problem.building.defines_eval => {}
            "c" | "cpp" if !includes_submission(&files) => {}
            "java" if name.file_stem() == Some(role.as_ref()) => {}
            "python3" => {
                let alias = format!(
                    "import importlib, sys; sys.modules[\"solution\"] = importlib.import_module(\"{task}\")\n"
                );
                text.splice(0..0, alias.into_bytes());
            }
            _ => return Err(refusal("needs itself or the submission to have a certain name")),
        }
        let extension = if language_code(language) == "cpp" {
            "cpp".as_ref()
        } else {
            name.extension().unwrap_or_default()
        };
        bundle.add(Path::new("sol").join(role).with_extension(extension), &text.into());
        headers.iter().for_each(|(name, blob)| bundle.add(Path::new("sol").join(name), blob));
    }
    Ok(task)
}
