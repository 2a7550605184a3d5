//! Lists the places where tests are kept, and pairs inputs with their answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_files::{Blob, entries, files_below};
use judge_model::{Diagnostic, Test, natural_order};

use crate::Result;
use crate::bounds::MAX_TESTS;
use crate::namings::{self, Naming, Role};
use crate::native::INVALID_FOLDERS;
use crate::shared_folder::Share;

pub use judge_model::PROBLEM_FILE;

/// In the order in which they are tried. The empty name is the problem's folder itself.
pub const OWN_PLACES: [&str; 3] = ["tests", "test", ""];
pub const DATA: &str = "data";
/// The places that are folders of their own.
pub const TEST_FOLDERS: [&str; 3] = [OWN_PLACES[0], OWN_PLACES[1], DATA];
/// Lists what `judge test --keep` wrote into its folder, in which no test is looked for.
pub const KEPT_LIST: &str = ".judge-kept";

/// A folder in which tests are looked for.
#[derive(Clone)]
pub struct Place {
    pub name: &'static str,
    pub path: PathBuf,
    /// Relative to it.
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Files {
    pub input: Option<PathBuf>,
    ans: Option<PathBuf>,
    out: Option<PathBuf>,
}

#[derive(Default)]
pub struct Pairs {
    pub by_name: BTreeMap<String, Files>,
    /// Two files are the same part of one test.
    pub clash: Option<Diagnostic>,
}

impl Files {
    pub fn answer(&self) -> Option<&PathBuf> {
        self.ans.as_ref().or(self.out.as_ref())
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input, &self.ans, &self.out].into_iter().flatten()
    }
}

impl Place {
    /// It need not exist.
    pub fn list(folder: &Path, name: &'static str) -> Result<Self> {
        let path = if name.is_empty() { folder.to_owned() } else { folder.join(name) };
        let files = if name.is_empty() { near_the_top(folder)? } else { all_files(&path)? };
        Ok(Self { name, path, files })
    }

    /// The first of our own places that has an input. Generated tests count as inputs in the first.
    pub fn usual(folder: &Path, has_generated: bool, share: &Share) -> Result<Self> {
        let is_input =
            |file: &PathBuf| matches!(namings::read(namings::own, file), Some((_, Role::Input)));
        for name in OWN_PLACES {
            let place = share.of(Self::list(folder, name)?);
            if has_generated || place.files.iter().any(is_input) {
                return Ok(place);
            }
        }
        Ok(share.of(Self::list(folder, OWN_PLACES[0])?))
    }

    pub fn pairs(&self, naming: Naming) -> Pairs {
        let mut pairs = Pairs::default();
        for file in &self.files {
            let Some((test, role)) = namings::read(naming, file) else { continue };
            let files = pairs.by_name.entry(test).or_default();
            let slot = match role {
                Role::Input => &mut files.input,
                Role::Answer => &mut files.ans,
                Role::Output => &mut files.out,
            };
            if let Some(other) = slot.replace(self.path.join(file)) {
                let other = other.strip_prefix(&self.path).unwrap_or(&other).display();
                let message = format!("and {other} are for the same test; keep one of them");
                pairs.clash.get_or_insert(Diagnostic::error(message).in_file(self.path.join(file)));
            }
        }
        // That is what a C compiler calls its product.
        let product = self.path.join("a.out");
        pairs.by_name.retain(|_, files| files.all().ne([&product]));
        pairs
    }
}

impl Pairs {
    /// The tests, and the answers that have no input.
    pub fn split(self) -> Result<(Vec<Test>, Vec<PathBuf>)> {
        self.clash.map_or(Ok(()), Err)?;
        let (mut tests, mut lone_answers) = (Vec::new(), Vec::new());
        for (name, files) in self.by_name {
            match (files.answer().cloned(), files.input) {
                (answer, Some(input)) => tests.push(named(name, input, answer)),
                (answer, None) => lone_answers.extend(answer),
            }
        }
        Ok((tests, lone_answers))
    }
}

fn all_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(if folder.is_dir() { files_below(folder, true, 4 * MAX_TESTS)? } else { Vec::new() })
}

/// It may be anyone's working folder, so only those below it are listed whose names say that they hold tests.
fn near_the_top(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = entries(folder)?.into_iter().filter_map(|it| it.file_name().map(PathBuf::from));
    let names = names.filter(|name| !INVALID_FOLDERS.iter().any(|it| name == Path::new(it)));
    let (folders, mut files): (Vec<_>, Vec<_>) = names.partition(|it| folder.join(it).is_dir());
    files.retain(|name| name != Path::new("a.out") || !is_executable(&folder.join(name)));
    let side = |name: &PathBuf| namings::side_of(&name.to_string_lossy());
    let has_inputs = folders.iter().any(|name| side(name) == Some(Role::Input));
    for name in &folders {
        let text = name.to_string_lossy();
        let is_group = namings::is_group(&text) && !OWN_PLACES.contains(&&*text);
        if (is_group || (has_inputs && side(name).is_some()))
            && !folder.join(name).join(KEPT_LIST).exists()
        {
            files.extend(all_files(&folder.join(name))?.iter().map(|inner| name.join(inner)));
        }
    }
    Ok(files)
}

/// A compiler's `a.out` is not the answer to `a.in`.
fn is_executable(path: &Path) -> bool {
    Blob::open(path).is_ok_and(|it| it.is_elf())
}

pub fn named(name: String, input: PathBuf, answer: Option<PathBuf>) -> Test {
    let sample = name.to_lowercase().starts_with("sample");
    Test { name, sample, input: input.into(), answer: answer.map(Into::into), ..Test::default() }
}

/// Samples first, then natural order.
pub fn sort(tests: &mut [Test]) {
    tests.sort_by(|a, b| b.sample.cmp(&a.sample).then_with(|| natural_order(&a.name, &b.name)));
}
