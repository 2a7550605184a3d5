//! The checker, the interactor, validators, generators and graders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use judge_model::{
    Check, IoFiles, NamedPath, PYTHON_2, Points, Protocol, Referee, Task, Validator,
};

use super::element::Element;
use crate::Result;
use crate::archive::inner_path;
use crate::package::{Package, contents};

const RESOURCES: &str = "files";
/// One of these is in the source of a checker that gives points.
const GIVING_POINTS: [&str; 4] = ["quitp", "_points", "\"points", "'points"];

pub fn read_jury(package: &mut Package, root: Element, files: IoFiles) -> Result<()> {
    let assets = root.child("assets")?;
    let checker = assets.child("checker")?;
    if let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib") {
        return Err(checker.unsupported(&format!("a checker of the type `{kind}`")));
    }
    let checker = referee(package, checker)?;
    let (check, twice) = (Check::Checker(checker.clone()), second_run(root)?);
    package.problem.task = match assets.first("interactor") {
        None => match twice {
            Some(protocol) => {
                Task::MultiPass { files, checker: Referee { protocol, ..checker }, passes: 2 }
            }
            None => Task::Batch { files, check },
        },
        Some(interactor) if files.input.is_some() || files.output.is_some() => {
            return Err(interactor.unsupported("an interactor that talks through files"));
        }
        Some(interactor) => Task::Interactive {
            interactor: Referee {
                protocol: twice.unwrap_or_default(),
                ..referee(package, interactor)?
            },
            check: Some(check),
            passes: if twice.is_some() { 2 } else { 1 },
        },
    };
    // Older packages have a single validator, with no list around it.
    for validator in assets.all("validators/validator").into_iter().chain(assets.first("validator"))
    {
        let program = program(package, validator)?;
        package.problem.validators.push(Validator { program, valid_exits: &[0] });
    }
    if package.has(RESOURCES) {
        package.problem.building.include_folders.push(package.existing(RESOURCES)?.into());
    }
    Ok(())
}

/// The protocol of the program that makes the input of a second run, if there is one.
fn second_run(root: Element) -> Result<Option<Protocol>> {
    let runs = root.all("assets/interactor/runs/run");
    let runs: Vec<_> = runs.iter().map(|run| run.text()).collect();
    // Packages from before `run-count` have only a tag.
    let is_tagged = root.all("tags/tag").iter().any(|tag| tag.get("value") == Some("run-twice"));
    let judging = root.child("judging")?;
    let talks_twice = match (judging.get("run-count"), &runs[..]) {
        (None, _) if is_tagged => true,
        (None | Some("1"), _) => return Ok(None),
        (_, [] | ["1"]) => false,
        (_, ["1", "2"] | ["2", "1"]) => true,
        _ => return Err(judging.unsupported("an interactor that takes no part in the first run")),
    };
    Ok(Some(Protocol::TestlibTwice { talks_twice }))
}

/// Resources that are built with solutions, or lie beside them as they run.
pub fn read_resources(package: &mut Package, root: Element) -> Result<()> {
    for file in root.all("files/resources/file") {
        let names = |path| -> Vec<_> {
            file.all(path).iter().filter_map(|item| item.get("name")).collect()
        };
        let (assets, stages) = (names("assets/asset"), names("stages/stage"));
        if stages.contains(&"run") && assets.iter().any(|asset| *asset != "solution") {
            return Err(file.unsupported("a resource that a jury program reads as it runs"));
        }
        if !assets.contains(&"solution") {
            continue;
        }
        let path = named_file(package, file)?;
        if stages.contains(&"run") {
            let name = PathBuf::from(path.path.file_name().unwrap_or_default());
            Arc::make_mut(&mut package.problem.fresh_setup).files.push((name, path.clone()));
        }
        if stages.contains(&"compile") || stages.is_empty() {
            for types in file.require("for-types")?.split([';', ',']) {
                let language = grader_language(types)
                    .ok_or_else(|| file.unsupported(&format!("a grader for `{types}`")))?;
                let files = package.problem.building.graders.entry(language.into()).or_default();
                if !files.contains(&path) {
                    files.push(path.clone());
                }
            }
        }
    }
    Ok(())
}

/// The executable that the first word of a test's command names.
pub fn generator(package: &mut Package, name: &str, test: Element) -> Result<NamedPath> {
    let is_named = |executable: &Element| {
        let path = executable.first("source").and_then(|source| source.get("path")).map(Path::new);
        path.is_some_and(|path| path.file_stem() == Some(name.as_ref()) || path.ends_with(name))
    };
    match test.root().all("files/executables/executable").into_iter().find(is_named) {
        Some(executable) => program(package, executable),
        None => Err(test.error(format!("the generator `{name}` is not among the <executables>"))),
    }
}

/// The source of anything that has one, with its language noted.
pub fn program(package: &mut Package, owner: Element) -> Result<NamedPath> {
    let source = owner.child("source")?;
    let path = named_file(package, source)?;
    if let Some(language) = source.get("type").and_then(language) {
        package.problem.building.languages.insert(path.path.clone(), language.into());
    }
    Ok(path)
}

fn referee(package: &mut Package, owner: Element) -> Result<Referee> {
    let program = program(package, owner)?;
    let source = contents(&program.path)?;
    let points = if owner.points_are_percent() {
        Points::OutOf(100.0)
    } else if owner.node.has_tag_name("checker")
        && GIVING_POINTS.iter().any(|it| source.contains_str(it))
    {
        // Unless the test or its group states what they are out of.
        Points::Absolute { required: false }
    } else {
        Points::Forbidden
    };
    Ok(Referee { program, protocol: Protocol::Testlib, points })
}

fn named_file(package: &Package, element: Element) -> Result<NamedPath> {
    let name = element.require("path")?;
    let inner =
        inner_path(name.as_ref()).map_err(|why| element.error(format!("`{name}` {why}")))?;
    if !package.root.join(&inner).is_file() {
        return Err(element.error(format!("there is no file {name}")));
    }
    package.existing(inner).map(Into::into)
}

/// `None` where the file's extension says as much.
pub fn language(kind: &str) -> Option<&'static str> {
    Some(match kind.split_once('.')? {
        ("cpp", compiler) => match compiler.rsplit_once("++").map(|(_, standard)| standard) {
            Some("" | "0x" | "11" | "14") => "cpp14",
            Some("17") => "cpp17",
            Some("20") => "cpp20",
            Some("23") => "cpp23",
            _ => "cpp",
        },
        ("python", version) if version.starts_with("pypy3") => "pypy",
        ("python", "2" | "pypy2") => PYTHON_2,
        ("python", _) => "python",
        _ => return None,
    })
}

fn grader_language(types: &str) -> Option<&'static str> {
    match types.trim().split(|c: char| !c.is_ascii_alphabetic()).next()? {
        "c" => Some("c"),
        "cpp" => Some("cpp"),
        "java" => Some("java"),
        "pas" => Some("pascal"),
        "python" => Some("python"),
        _ => None,
    }
}

#[test]
fn source_types_keep_their_standard() {
    for (kind, expected) in [
        ("cpp.g++17", Some("cpp17")),
        ("cpp.gcc11-64-winlibs-g++20", Some("cpp20")),
        ("cpp.g++", Some("cpp14")),
        ("cpp.ms2017", Some("cpp")),
        ("python.pypy3-64", Some("pypy")),
        ("python.2", Some(PYTHON_2)),
        ("java8", None),
    ] {
        assert_eq!(language(kind), expected, "{kind}");
    }
}
