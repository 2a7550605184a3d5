//! What a problem says about building programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::{ByteSize, NamedPath};

/// The key in [`Building::overlays`] for the folder that every language gets, beneath its own.
pub const ANY_LANGUAGE: &str = "default";
/// Not built in, but judge.toml may define it.
pub const PYTHON_2: &str = "python2";

#[derive(Clone, Debug, Default)]
pub struct Building {
    /// By language: the jury's files that are built together with a solution.
    pub graders: BTreeMap<String, Vec<NamedPath>>,
    /// By language: a folder that is copied over a solution, and may bring the entry point.
    pub overlays: BTreeMap<String, NamedPath>,
    /// Searched for the headers of the jury's programs.
    pub include_folders: Vec<NamedPath>,
    /// The workspace's: searched after those, and also for a local solution's headers.
    pub library_folders: Vec<PathBuf>,
    /// The languages of the jury's programs, where the problem states them.
    pub languages: BTreeMap<PathBuf, String>,
    /// For folders among the jury's programs: the file or class to start from.
    pub entry_points: BTreeMap<PathBuf, String>,
    /// Folders that are built by their `build` script and started by their `run`.
    pub scripted: BTreeSet<PathBuf>,
    /// A `.py` solution runs under PyPy if that is installed, and is Python 2 if its `#!` line says so.
    pub prefers_pypy: bool,
    /// The only languages in which it may be solved.
    pub allowed_languages: Option<Vec<String>>,
    /// For a solution's own files together.
    pub code_limit: Option<ByteSize>,
    pub constants: Constants,
    /// Added to the command that compiles a solution.
    pub compiler_options: Vec<String>,
    /// All the files that a job lists are in the program's folder, byte for byte.
    pub keeps_files: bool,
    /// Then the one of them that is built and run, under that name.
    pub sent_entry: Option<PathBuf>,
    /// Solutions are built with `EVAL` defined in place of `ONLINE_JUDGE`, as on CMS.
    pub defines_eval: bool,
    /// By a language's usual extension: the text that goes before a solution, and after it.
    pub surroundings: BTreeMap<String, [String; 2]>,
    /// For the jury's programs that may also read the files of the whole problem.
    pub task_data: BTreeMap<PathBuf, TaskData>,
    pub confinement: Confinement,
    pub local: LocalBuilding,
}

/// What a contestant adds for their own runs. No problem, job or workspace can state it.
#[derive(Clone, Debug, Default)]
pub struct LocalBuilding {
    /// `NAME` or `NAME=VALUE`, for a local solution.
    pub defines: Vec<String>,
    /// By a language's name, for a local solution's compiler.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Those of the library folders that are also searched for Python's modules.
    pub module_folders: Vec<PathBuf>,
}

/// Another judge's package comes from a stranger, so its links and includes are not trusted.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The package, unless it was an archive.
    pub folder: Option<PathBuf>,
    /// The folders in the cache that hold files of it.
    pub unpacked: BTreeSet<PathBuf>,
    /// The programs that came with it.
    pub programs: BTreeSet<PathBuf>,
}

/// A program finds the files in `folder` that its source names, or that are among `names`.
#[derive(Clone, Debug, Default)]
pub struct TaskData {
    pub folder: PathBuf,
    pub names: BTreeSet<String>,
}

/// Values for `{{name}}` in the programs below `folder`.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub folder: PathBuf,
    pub values: BTreeMap<String, String>,
}

#[derive(Debug, thiserror::Error)]
#[error("grows past the limit of 16 times its size and 4 KiB when its constants are filled in")]
pub struct Overgrown;

impl Constants {
    /// Unknown names stay as they are.
    pub fn fill(&self, mut text: &[u8]) -> Result<Vec<u8>, Overgrown> {
        let most = 16 * text.len() + (4 << 10);
        let is_of_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let mut filled = Vec::new();
        while let Some(start) = text.find("{{") {
            let inside = &text[start + 2..];
            let (name, rest) = inside.split_at(inside.iter().take_while(is_of_name).count());
            match (self.values.get(&*name.to_str_lossy()), rest.strip_prefix(b"}}")) {
                (Some(value), Some(_)) if filled.len() + value.len() > most => {
                    return Err(Overgrown);
                }
                (Some(value), Some(rest)) => {
                    filled.extend([&text[..start], value.as_bytes()].concat());
                    text = rest;
                }
                _ => {
                    filled.extend(&text[..=start]);
                    text = &text[start + 1..];
                }
            }
        }
        filled.extend(text);
        Ok(filled)
    }
}

pub fn asks_for_python_2(source: &[u8]) -> bool {
    source.lines().next().is_some_and(|line| line.starts_with(b"#!") && line.contains_str(PYTHON_2))
}

#[test]
fn only_known_constants_are_filled_in() {
    let values = [("n".into(), "{{n}}5".into()), ("n.tex".into(), "five".into())].into();
    let constants = Constants { values, ..Constants::default() };
    let filled = constants.fill(b"{{{n}}} {{n.tex}} {{m}} {{ n }} {{n} {{").unwrap();
    assert_eq!(filled.as_bstr(), "{{{n}}5} five {{m}} {{ n }} {{n} {{");
}
