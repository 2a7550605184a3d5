//! `judge init` and `judge new`.

use std::path::{Path, PathBuf};

use judge_class::config::CONFIG_FILE;
use judge_class::{PROBLEMS_FOLDER, SUBMISSIONS_FOLDER, Workspace};
use judge_files::{Replace, is_clutter, write_file};
use judge_formats::PROBLEM_FILE;
use judge_formats::example::{GENERATOR, REFERENCE, SAMPLE, VALIDATOR};
use judge_model::Diagnostic;
use judge_report::terminal::escape;
use serde_json::json;

use crate::console::Console;
use crate::exit::{Abort, Exit};

/// The sample has no stored answer, which would outlive the reference that the setter replaces.
const PROBLEM: [(&str, &str); 6] = [
    (PROBLEM_FILE, include_str!("templates/problem.toml")),
    ("statement.md", include_str!("templates/statement.md")),
    REFERENCE,
    GENERATOR,
    VALIDATOR,
    SAMPLE,
];

/// By which `verify` knows a statement that is yet to be written.
pub const STATEMENTS: [&str; 5] = [
    PROBLEM[1].1,
    include_str!("templates/function/statement.md"),
    include_str!("templates/unit-tests/statement.md"),
    include_str!("templates/checker/statement.md"),
    include_str!("templates/interactor/statement.md"),
];

/// The named files of a folder in templates/.
macro_rules! template {
    ($kind:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("templates/", $kind, "/", $name)))),*]
    };
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// A program that reads stdin and prints the answer
    #[default]
    Program,
    /// A function, which judge calls with each test's values
    Function,
    /// Code that unittest, pytest or JUnit files test
    #[value(alias = "unit_tests")]
    UnitTests,
    /// A program with many right outputs, which a checker judges
    Checker,
    /// A program that talks to an interactor
    #[value(alias = "interactive")]
    Interactor,
}

impl Kind {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Program => &PROBLEM,
            Self::Function => {
                template!("function": "problem.toml", "statement.md", "solutions/reference.py")
            }
            Self::UnitTests => {
                template!("unit-tests": "problem.toml", "statement.md", "solutions/reference.py", "test_basics.py", "test_edges.py")
            }
            Self::Checker => {
                template!("checker": "problem.toml", "statement.md", "solutions/reference.py", "checker.py")
            }
            Self::Interactor => {
                template!("interactor": "problem.toml", "statement.md", "solutions/reference.py", "interactor.py")
            }
        }
    }
}

const SUBMISSIONS: [(&str, &str); 2] = [
    ("example-right/sum.py", REFERENCE.1),
    ("example-wrong/sum.c", include_str!("templates/narrow.c")),
];

#[derive(clap::Args)]
pub struct InitArguments {
    /// Where to start it [default: this folder]
    folder: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct NewArguments {
    /// The name of its folder, and of the submissions to it
    id: String,
    /// What a solution is
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    kind: Kind,
}

/// A folder that already has problems or submissions gets only judge.toml.
pub fn init(arguments: &InitArguments, console: &Console) -> Result<Exit, Abort> {
    let root = arguments.folder.clone().unwrap_or_default();
    let (problems, submissions) = (root.join(PROBLEMS_FOLDER), root.join(SUBMISSIONS_FOLDER));
    let mut files = vec![(root.join(CONFIG_FILE), include_str!("templates/judge.toml"))];
    if !problems.exists() && !submissions.exists() {
        files.extend(below(&problems.join("sum"), &PROBLEM));
        files.push((problems.join("sum/tests/sample/1.ans"), "3\n"));
        files.extend(below(&submissions, &SUBMISSIONS));
    }
    let next =
        if arguments.folder.is_some() { "`judge grade` in that folder" } else { "`judge grade`" };
    create(&files, next, console)
}

/// Outside a workspace the problem is made in the current folder.
pub fn new(arguments: &NewArguments, console: &Console) -> Result<Exit, Abort> {
    let id = &arguments.id;
    let is_plain =
        id.chars().all(|character| character.is_alphanumeric() || "-_.+".contains(character));
    if id.is_empty() || !is_plain || id.starts_with('-') || is_clutter(id.as_ref()) {
        return Err(Diagnostic::error(format!(
            "`{id}` cannot be an id: start with a letter or digit, and use only those and - _ . +"
        ))
        .into());
    }
    let workspace = Workspace::find()?;
    let folder =
        workspace.root.as_ref().map_or(id.into(), |root| root.join(PROBLEMS_FOLDER).join(id));
    let namesake = workspace.problems.iter().map(|place| &place.folder).find(|other| {
        other.to_string_lossy().to_lowercase() == folder.to_string_lossy().to_lowercase()
    });
    if let Some(taken) = namesake.or(folder.exists().then_some(&folder)) {
        return Err(already_exists(taken));
    }
    let next = format!("`judge test {}`", folder.join(REFERENCE.0).display());
    create(&below(&folder, arguments.kind.files()), &next, console)
}

fn below(folder: &Path, files: &[(&str, &'static str)]) -> Vec<(PathBuf, &'static str)> {
    files.iter().map(|(name, text)| (folder.join(name), *text)).collect()
}

fn create(files: &[(PathBuf, &str)], next: &str, console: &Console) -> Result<Exit, Abort> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(already_exists(taken));
    }
    for (path, text) in files {
        write_file(path, Replace::Nothing, text.as_bytes())?;
        console.show(|_| format!("created {}\n", escape(&path.to_string_lossy())));
    }
    console.show(|_| format!("\nNext, try {}.\n", escape(next)));
    let entry = |(path, _): &(PathBuf, &str)| json!({ "path": path.to_string_lossy(), "status": "written" });
    console.document(json!({ "files": files.iter().map(entry).collect::<Vec<_>>() }));
    Ok(Exit::Success)
}

fn already_exists(path: &Path) -> Abort {
    Diagnostic::error("already exists; nothing was changed").in_file(path).into()
}
