//! The validators, the grader and the included files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::files_below;
use judge_model::{NamedPath, PYTHON_2, Points, Protocol, Referee, Validator};

use super::config::{Config, DOMJUDGE_FILE, PROBLEM_FILE};
use super::languages;
use super::paths::{extension, file_name, inside, listed};
use crate::Result;
use crate::bounds::MAX_TESTS;
use crate::package::{Package, head, unsupported};
use crate::python_2::is_python_2;

/// Included data is compared only this far.
const COMPARED_BYTES: u64 = 64 << 20;

/// Returns the output validator, which is a checker or an interactor.
pub fn read(package: &mut Package, config: &Config) -> Result<Option<Referee>> {
    if !listed(package, "static_validator")?.is_empty() {
        return Err(package.unsupported("static_validator", "a static validator"));
    }
    let referee = referee(package, config)?;
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(package, folder)? {
            let (is_usable, program) = (register(package, &path)?, path.into());
            match is_usable {
                true => package.problem.validators.push(Validator { program, valid_exits: &[42] }),
                false => package.problem.unusable_validators.push(program),
            }
        }
    }
    read_includes(package)?;
    Ok(referee)
}

pub fn grader(package: &mut Package) -> Result<Option<PathBuf>> {
    let grader = only_program(package, "graders", "several graders")?;
    grader.iter().try_for_each(|path| register(package, path).map(drop))?;
    Ok(grader)
}

fn referee(package: &mut Package, config: &Config) -> Result<Option<Referee>> {
    if config.is_custom == Some(false) {
        for folder in ["output_validator", "output_validators"] {
            if !programs_in(package, folder)?.is_empty() {
                let message = "is not used, as problem.yaml does not say `validation: custom`";
                package.warn(package.root.join(folder), message);
            }
        }
        return Ok(None);
    }
    let program = match &listed(package, "output_validator")?[..] {
        [] if is_one_program(package, "output_validators")? => {
            Some(package.existing("output_validators")?)
        }
        [] => only_program(package, "output_validators", "several output validators")?,
        // A folder that was only renamed from the legacy layout, or a script without `run`.
        [only] if file_name(only) != "run" && file_name(only) != "build" => Some(only.clone()),
        _ => Some(package.existing("output_validator")?),
    };
    let Some(program) = program else {
        let message = "asks for an output validator, and the package has none";
        return config.is_custom.map_or(Ok(None), |_| Err(package.error(PROBLEM_FILE, message)));
    };
    register(package, &program)?;
    let required = config.needs_score;
    let points = if config.is_scoring { Points::Absolute { required } } else { Points::Forbidden };
    Ok(Some(Referee { program: program.into(), protocol: Protocol::Kattis, points }))
}

/// To DOMjudge, the files that lie directly in the folder are one program.
fn is_one_program(package: &Package, folder: &str) -> Result<bool> {
    let paths = programs_in(package, folder)?;
    let is_scripted = paths
        .iter()
        .any(|path| path.is_file() && (path.ends_with("build") || path.ends_with("run")));
    let is_flat = paths.len() > 1 && paths.iter().all(|path| path.is_file());
    Ok(is_scripted || (is_flat && package.has(DOMJUDGE_FILE)))
}

/// Files that are not code lie beside a solution as it runs.
fn read_includes(package: &mut Package) -> Result<()> {
    let mut data: Vec<(PathBuf, NamedPath)> = Vec::new();
    for folder in listed(package, "include")?.into_iter().filter(|path| path.is_dir()) {
        for name in files_in(package, &folder)? {
            let path = package.existing(inside(package, &folder.join(&name)))?;
            match data.iter().find(|(other, _)| *other == name) {
                _ if languages::is_source(&name) || ["h", "hpp"].contains(&extension(&name)) => {}
                None => data.push((name, path.into())),
                Some((_, other))
                    if head(&other.path, COMPARED_BYTES)? == head(&path, COMPARED_BYTES)? => {}
                Some(_) => return Err(unsupported(path, "included data that differs by language")),
            }
        }
        let language = languages::own_name(&file_name(&folder));
        // Plain Python 3 goes before the variants that share its name here.
        package.problem.building.overlays.entry(language).or_insert(folder.into());
    }
    Arc::make_mut(&mut package.problem.fresh_setup).files = data;
    Ok(())
}

/// Notes how a jury program is built, and tells whether judge knows how.
fn register(package: &mut Package, program: &Path) -> Result<bool> {
    package.existing(inside(package, program))?;
    if program.is_dir() && ["build", "run"].iter().any(|name| program.join(name).is_file()) {
        package.problem.building.scripted.insert(program.to_owned());
        return Ok(true);
    }
    let sources = sources_of(package, program)?;
    let language = language_of(&sources)?;
    package.problem.building.languages.extend(language.map(|name| (program.into(), name.into())));
    let is_script = program.is_file() && head(program, 2)? == b"#!";
    Ok(!["ctd", "viva"].contains(&extension(program))
        && (is_script
            || language.is_some()
            || sources.iter().any(|path| languages::is_source(path))))
}

/// The language of a program whose extensions alone would not tell judge.
pub fn language_of(sources: &[PathBuf]) -> Result<Option<&'static str>> {
    for path in sources {
        match extension(path) {
            "py2" => return Ok(Some(PYTHON_2)),
            "py3" => return Ok(Some("python")),
            "py" if is_python_2(path)? => return Ok(Some(PYTHON_2)),
            _ => {}
        }
    }
    Ok(None)
}

/// The files of a program, be it one or a folder.
pub fn sources_of(package: &Package, program: &Path) -> Result<Vec<PathBuf>> {
    if !program.is_dir() {
        return Ok(vec![package.existing(inside(package, program))?]);
    }
    let names = files_in(package, program)?;
    names.iter().map(|name| package.existing(inside(package, &program.join(name)))).collect()
}

pub fn programs_in(package: &Package, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let mut paths = listed(package, folder)?;
    paths.retain(|path| !languages::is_companion(path));
    Ok(paths)
}

pub fn files_in(package: &Package, folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files_below(&package.existing(inside(package, folder))?, true, MAX_TESTS)?)
}

fn only_program(package: &Package, folder: &str, several: &str) -> Result<Option<PathBuf>> {
    let mut programs = programs_in(package, folder)?;
    match programs.len() {
        0 | 1 => Ok(programs.pop()),
        _ => Err(package.unsupported(folder, several)),
    }
}
