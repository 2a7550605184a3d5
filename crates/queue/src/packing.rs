//! Chooses the files that go to the workers, which share no disk with the client.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use judge_build::{BuildRequest, BuildRules, Source, gather};
use judge_engine::{
    Loader, Overrides, PrepareError, ProblemCopy, ProblemRequest, ProblemSource, Scheme, is_lasting,
};
use judge_files::{Blob, Digest, is_clutter, resolved};
use judge_formats::PROBLEM_FILE;
use judge_model::{Diagnostic, FileKind, JuryRole, Problem};
use parking_lot::Mutex;
use walkdir::WalkDir;

use crate::archive::{self, Content, Contents, MOST_FILES};
use crate::messages::ProblemOrder;

/// The only hidden file that a format reads. The others may be anything, such as someone's keys.
const HIDDEN_SETTING: &str = ".timelimit";

/// A problem as workers are to fetch it.
pub struct PackedProblem {
    pub(crate) problem: Problem,
    pub(crate) scheme: Scheme,
    pub(crate) rules: BuildRules,
    /// Of the jury's programs that are sure to run.
    pub(crate) languages: BTreeSet<String>,
    pub(crate) archive: Blob,
    pub(crate) order: Arc<ProblemOrder>,
    /// When it was last known to be on the server.
    pub(crate) uploaded: Mutex<Option<Instant>>,
    paths_read: Vec<PathBuf>,
    paths_missed: Vec<PathBuf>,
    is_whole: bool,
}

impl ProblemCopy for PackedProblem {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn paths_read(&self) -> Vec<&Path> {
        self.paths_read.iter().map(PathBuf::as_path).collect()
    }

    fn paths_missed(&self) -> Vec<&Path> {
        self.paths_missed.iter().map(PathBuf::as_path).collect()
    }

    fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn share(&self) -> f64 {
        self.archive.stored_len() as f64 / (1 << 30) as f64
    }
}

/// `problem` was loaded for `request`, as each worker will load it again.
pub fn pack(
    mut problem: Problem,
    request: &ProblemRequest,
    loader: &Loader,
) -> Result<PackedProblem, PrepareError> {
    let (rules, is_imported, mut paths_missed) =
        (BuildRules::read(&problem), problem.is_imported, Vec::new());
    // By each file that it names, those that are read with it. One that cannot be read is the same JE on a worker.
    let (mut named, mut languages, mut is_whole) =
        (BTreeMap::new(), BTreeMap::new(), rules.is_whole());
    for (kind, file) in problem.files() {
        match kind {
            FileKind::Data | FileKind::Grader => _ = named.entry(file.path.clone()).or_default(),
            FileKind::Program(role) if !languages.contains_key(&(role, file.clone())) => {
                let source = &Source::Path(file.clone());
                let wanted =
                    BuildRequest { source, role: role.into(), language: None, rules: &rules };
                let sources = gather(&wanted, &loader.languages);
                is_whole &=
                    sources.as_ref().err().is_none_or(|error| is_lasting(error, is_imported));
                let sources = sources.ok();
                paths_missed.extend(sources.iter().flat_map(|it| it.paths_missed.clone()));
                let language = sources.as_ref().map(|it| it.language().to_owned());
                languages.insert((role, file.clone()), language);
                let read: &mut Vec<_> = named.entry(file.path.clone()).or_default();
                read.extend(sources.into_iter().flat_map(|it| it.paths_read));
            }
            _ => {}
        }
    }
    let timed = problem.time_rule.iter().flat_map(|rule| &rule.solutions);
    let timed = timed.map(|(file, _)| (JuryRole::Reference, file));
    let needed = problem.programs_for(problem.tests.iter()).into_iter().chain(timed);
    let languages =
        needed.filter_map(|(role, file)| languages.remove(&(role, file.clone()))?).collect();
    let packed = order_for(&problem, request, &named, loader);
    let (order, archive) = packed.map_err(|error| {
        PrepareError::Passing(Diagnostic::error(format!("it cannot be sent: {error}")))
    })?;
    let scheme = Scheme::new(&problem.scoring, &problem.tests);
    let paths_read = named.into_iter().flat_map(|(path, read)| read.into_iter().chain([path]));
    let (order, uploaded, paths_read) = (Arc::new(order), Mutex::default(), paths_read.collect());
    Ok(PackedProblem {
        problem,
        scheme,
        rules,
        languages,
        archive,
        order,
        uploaded,
        paths_read,
        paths_missed,
        is_whole,
    })
}

fn order_for(
    problem: &Problem,
    request: &ProblemRequest,
    named: &BTreeMap<PathBuf, Vec<PathBuf>>,
    loader: &Loader,
) -> io::Result<(ProblemOrder, Blob)> {
    let mut parts = Parts::default();
    let mut include_folders = Vec::new();
    for folder in &request.defaults.library_folders {
        let (part, folder) = (parts.next(), resolved(folder));
        for path in named.values().flatten().map(|path| located(path)) {
            if let Ok(name) = path.strip_prefix(&folder) {
                parts.contents.insert(lossy(&part.join(name)), Content::At(path));
            }
        }
        parts.contents.insert(part.clone(), Content::At(folder));
        include_folders.push(part);
    }
    let mut overrides = request.overrides.clone();
    for program in overrides.iter_mut().flat_map(Overrides::programs) {
        let headers = named.get(&program.path).into_iter().flatten();
        *program = parts.add(&program.path, headers.map(at_its_place))?.into();
    }
    let (path, shown_as) = match &request.source {
        ProblemSource::Tests(_) => {
            let (part, empty) = (parts.next(), Blob::default());
            let files = request.own_files().flatten().chain([(PROBLEM_FILE.into(), &empty)]);
            let files = files.map(|(name, blob)| (part.join(name), Content::Bytes(blob.clone())));
            parts.contents.extend(files);
            (part, String::new())
        }
        ProblemSource::Path { place, .. } => {
            let is_own = |path: &Path| {
                path.starts_with(&place.path) && loader.cache.place_in_package(path).is_none()
            };
            let (own, top) = (named.iter().filter(|(path, _)| is_own(path)), resolved(&place.path));
            // Another judge's package reads nothing outside itself.
            let headers = own.clone().filter(|_| !problem.is_imported).flat_map(|(_, read)| read);
            let own = own.filter_map(|(path, _)| {
                Some((lexically(&top, path.strip_prefix(&place.path).ok()?), path.clone()))
            });
            (parts.add(&place.path, own.chain(headers.map(at_its_place)))?, place.to_string())
        }
    };
    let archive = archive::pack(&parts.contents, loader.cache.temporary_file()?)?;
    let order = ProblemOrder {
        id: problem.id.clone(),
        archive: Digest::of(&archive)?.to_string(),
        default_limits: request.defaults.limits,
        tool_limits: problem.for_tools(),
        path,
        shown_as,
        overrides,
        include_folders,
        fresh: false,
    };
    Ok((order, archive))
}

/// A file or folder with nothing from outside it, and its name in the archive.
pub fn submission(source: &Source) -> io::Result<(Contents, PathBuf)> {
    let path = match source {
        Source::Path(place) => &place.path,
        Source::Selection(selection) => {
            let contents = selection
                .files
                .iter()
                .map(|(name, it)| (Path::new("files").join(name), Content::At(it.clone())));
            return Ok((contents.collect(), "files".into()));
        }
        Source::Files(files) => {
            let only = files.keys().next().filter(|_| files.len() == 1);
            let named = |name: &Path| Path::new("files").join(lossy(name));
            let contents = files.iter().map(|(name, it)| (named(name), Content::Bytes(it.clone())));
            return Ok((contents.collect(), named(only.map_or(Path::new(""), |name| name))));
        }
    };
    let top = resolved(path);
    let name = lossy(path.file_name().or(top.file_name()).unwrap_or_default().as_ref());
    let mut contents = Contents::new();
    add_all(&mut contents, &name, &top, Owner::Contestant)?;
    contents.retain(|_, content| match content {
        Content::At(path) if path.is_symlink() => {
            path.is_file() && resolved(path).starts_with(&top)
        }
        _ => true,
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

    /// Adds `main`, and each of `others` by its absolute place and its path. Returns the name of `main`.
    fn add(
        &mut self,
        main: &Path,
        others: impl Iterator<Item = (PathBuf, PathBuf)>,
    ) -> io::Result<PathBuf> {
        let main = located(main);
        let comes_with_main =
            |place: &Path| place.strip_prefix(&main).is_ok_and(|name| name.iter().all(is_sent));
        let mut all: BTreeMap<_, _> =
            others.filter(|(place, path)| !comes_with_main(place) && path.exists()).collect();
        let holds_all = |top: &&Path| all.keys().all(|place| place.starts_with(top));
        let top = main.ancestors().skip(1).find(holds_all).unwrap_or(&main);
        all.insert(main.clone(), main.clone());
        let part = self.next();
        let name = |place: &Path| lossy(&part.join(place.strip_prefix(top).unwrap_or(place)));
        for (place, path) in &all {
            add_all(&mut self.contents, &name(place), path, Owner::Jury)?;
        }
        Ok(name(&main))
    }
}

fn at_its_place(path: impl AsRef<Path>) -> (PathBuf, PathBuf) {
    (located(path.as_ref()), path.as_ref().to_owned())
}

/// Where a worker will look for a path that a problem names, on a disk without our links.
fn lexically(folder: &Path, relative: &Path) -> PathBuf {
    let mut place = folder.to_owned();
    for part in relative.components() {
        match part {
            Component::ParentDir => _ = place.pop(),
            part => place.push(part),
        }
    }
    place
}

fn is_sent(name: &OsStr) -> bool {
    !name.as_encoded_bytes().starts_with(b".") || name == HIDDEN_SETTING
}

/// Absolute and without `..`. A file keeps its own name, even if it is a link.
fn located(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if path.is_file() => resolved(parent).join(name),
        _ => resolved(path),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Jury,
    Contestant,
}

fn add_all(contents: &mut Contents, name: &Path, path: &Path, owner: Owner) -> io::Result<()> {
    contents.insert(name.to_owned(), Content::At(path.to_owned()));
    if !path.is_dir() {
        return Ok(());
    }
    let walk = WalkDir::new(path).min_depth(1).follow_links(owner == Owner::Jury).into_iter();
    // A problem may name a file that looks like a backup.
    let is_wanted =
        |name: &OsStr| if owner == Owner::Jury { is_sent(name) } else { !is_clutter(name) };
    for entry in walk.filter_entry(|entry| is_wanted(entry.file_name())).take(MOST_FILES + 1) {
        match entry {
            Ok(entry) if entry.path().is_file() || entry.path().is_dir() => {
                let name = lossy(&name.join(entry.relative_path()));
                contents.insert(name, Content::At(entry.path().to_owned()));
            }
            Err(error)
                if error.io_error().is_some_and(|it| it.kind() != io::ErrorKind::NotFound) =>
            {
                return Err(io::Error::other(error));
            }
            // A broken link or a device is of no more use to a worker than it is here.
            _ => {}
        }
    }
    Ok(())
}

/// JSON holds only UTF-8. Bytes that are not become escapes, so that two names stay two.
fn lossy(name: &Path) -> PathBuf {
    judge_model::decode(name.as_os_str().as_encoded_bytes()).into()
}
