//! Chooses the files that go to the workers, which share no disk with the client.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::messages::ProblemOrder;
use super::needs::JuryNeeds;
use super::parcel::{self, Contents, MOST_FILES};
use super::{Client, QueueError};
use crate::files::is_clutter;
use crate::loading::Overrides;
use crate::model::problem::Problem;
use crate::score::Scheme;
use crate::workspace::{ProblemPlace, resolved};

/// The only hidden file that a format reads. The others may be anything, such as someone's keys.
const HIDDEN_SETTING: &str = ".timelimit";

/// A problem that workers can fetch.
pub struct Packed {
    pub(super) problem: Problem,
    pub(super) max_score: Option<f64>,
    pub(super) order: ProblemOrder,
    pub(super) languages: BTreeSet<String>,
}

/// Why a problem cannot be sent.
pub enum Unsent {
    /// Its own fault, which costs only its own submissions.
    Problem(String),
    Queue(QueueError),
}

impl From<String> for Unsent {
    fn from(message: String) -> Self {
        Self::Problem(message)
    }
}

impl From<io::Error> for Unsent {
    fn from(error: io::Error) -> Self {
        Self::Problem(format!("the problem cannot be sent: {error}"))
    }
}

impl From<QueueError> for Unsent {
    fn from(error: QueueError) -> Self {
        Self::Queue(error)
    }
}

impl Client<'_> {
    /// `problem` was loaded from `place` with `overrides`, as each worker will load it again.
    pub fn pack(
        &self,
        place: &ProblemPlace,
        shown_as: &Path,
        overrides: &[Overrides],
        problem: Problem,
    ) -> Result<Packed, Unsent> {
        let include_folders = &self.config.include_folders;
        let JuryNeeds { mut files, languages } =
            JuryNeeds::of(&problem, self.languages, include_folders);
        let mut parts = Parts::default();

        let mut in_parcel = Vec::new();
        for folder in include_folders {
            let (part, folder) = (parts.next(), resolved(folder));
            for path in files.values().flatten().map(|path| located(path)) {
                if let Ok(name) = path.strip_prefix(&folder) {
                    parts.contents.insert(lossy(&part.join(name)), path);
                }
            }
            parts.contents.insert(part.clone(), folder);
            in_parcel.push(part);
        }
        let mut overrides = overrides.to_vec();
        for overrides in &mut overrides {
            for program in overrides.references.iter_mut().chain(&mut overrides.checker) {
                *program = parts.add(program, files.get(program).into_iter().flatten())?;
            }
        }
        // Another judge's package reads nothing outside itself.
        files.retain(|program, _| !problem.is_imported && program.starts_with(&place.folder));
        let beside = files.iter().flat_map(|(program, read)| read.iter().chain([program]));
        let path = parts.add(&place.folder, beside)?;

        let order = ProblemOrder {
            id: place.id.clone(),
            parcel: self.connection.upload(parcel::pack(&parts.contents)?)?,
            path,
            shown_as: shown_as.to_string_lossy().into_owned(),
            overrides,
            include_folders: in_parcel,
            default_limits: self.config.default_limits,
            tool_limits: self.config.tool_limits.for_tools(),
            fresh: self.fresh,
        };
        let max_score = Scheme::new(&problem.scoring, &problem.tests).max_points();
        Ok(Packed { problem, max_score, order, languages })
    }
}

/// A file or folder with nothing from outside it, and its name in the parcel.
pub fn submission(path: &Path) -> io::Result<(Contents, PathBuf)> {
    let top = resolved(path);
    let name = lossy(path.file_name().or(top.file_name()).unwrap_or_default().as_ref());
    let mut contents = Contents::new();
    add_all(&mut contents, &name, &top, false)?;
    contents.retain(|_, path| {
        !path.is_symlink() || (path.is_file() && resolved(path).starts_with(&top))
    });
    Ok((contents, name))
}

/// Each part has a numbered folder, so that no name depends on where the parts lie on this machine.
#[derive(Default)]
struct Parts {
    contents: Contents,
    count: usize,
}

impl Parts {
    fn next(&mut self) -> PathBuf {
        self.count += 1;
        self.count.to_string().into()
    }

    /// Adds `main` and `others` as they lie to each other, and returns the name of `main`.
    fn add<'a>(
        &mut self,
        main: &Path,
        others: impl Iterator<Item = &'a PathBuf>,
    ) -> io::Result<PathBuf> {
        let main = located(main);
        let others: BTreeSet<_> = others
            .map(|path| located(path))
            .filter(|path| !path.starts_with(&main) && path.exists())
            .collect();
        let holds_all = |top: &&Path| others.iter().all(|path| path.starts_with(top));
        let top = main.ancestors().skip(1).find(holds_all).unwrap_or(&main);
        let part = self.next();
        let name = |path: &Path| lossy(&part.join(path.strip_prefix(top).unwrap_or(path)));
        for path in others.iter().chain([&main]) {
            add_all(&mut self.contents, &name(path), path, true)?;
        }
        Ok(name(&main))
    }
}

/// Absolute and without `..`. A file keeps its own name, even if it is a link.
fn located(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if path.is_file() => resolved(parent).join(name),
        _ => resolved(path),
    }
}

fn add_all(
    contents: &mut Contents,
    name: &Path,
    path: &Path,
    follow_links: bool,
) -> io::Result<()> {
    contents.insert(name.to_owned(), path.to_owned());
    if !path.is_dir() {
        return Ok(());
    }
    let is_wanted = |name: &OsStr| !is_clutter(name) || name == HIDDEN_SETTING;
    let walk = WalkDir::new(path).min_depth(1).follow_links(follow_links).into_iter();
    // A broken link or a device is of no more use to a worker than it is here.
    let usable = walk.filter_entry(|entry| is_wanted(entry.file_name())).flatten();
    for entry in
        usable.filter(|entry| entry.path().is_file() || entry.path().is_dir()).take(MOST_FILES + 1)
    {
        contents.insert(lossy(&name.join(entry.relative_path())), entry.path().to_owned());
    }
    Ok(())
}

/// JSON holds only UTF-8. Bytes that are not become escapes, so that two names stay two.
fn lossy(name: &Path) -> PathBuf {
    crate::text::decode(name.as_os_str().as_encoded_bytes()).into()
}
