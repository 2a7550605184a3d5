//! Turns a job back into a problem and a submission.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use judge_build::{Selection, Source};
use judge_cache::{Cache, Scratch};
use judge_engine::{
    Defaults, Judge, Overrides, PrepareError, ProblemCopy, ProblemRequest, ProblemSource, Snapshot,
};
use judge_files::{Blob, Key, resolved};
use judge_model::{Cancelled, Diagnostic, Limits, NamedPath, StatedLimits};
use walkdir::WalkDir;

use crate::archive::{self, inside};
use crate::health::unwritable;
use crate::messages::ProblemOrder;
use crate::{Connection, QueueError};

const ARCHIVES: &str = "parcels";

/// Why a job has no result yet.
pub enum Setback {
    /// Another try, or another worker, may do better.
    Passing(QueueError),
    Lasting(String),
}

impl From<QueueError> for Setback {
    fn from(error: QueueError) -> Self {
        Self::Passing(error)
    }
}

/// Of the ways in which unpacking fails, only those of the disk depend on the worker.
impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => unwritable(error).into(),
            None => Self::Lasting(format!("the job's files cannot be unpacked: {error}")),
        }
    }
}

impl From<Cancelled> for Setback {
    fn from(_: Cancelled) -> Self {
        QueueError::Cancelled.into()
    }
}

impl From<PrepareError> for Setback {
    fn from(error: PrepareError) -> Self {
        match error {
            PrepareError::Unusable(_) | PrepareError::JuryFailed(_) => {
                Self::Lasting(error.to_string())
            }
            PrepareError::Passing(_) => QueueError::Failed(error.to_string()).into(),
            PrepareError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

/// Its files are named as the client's user knows them.
pub fn snapshot(
    connection: &Connection,
    judge: &Judge,
    order: &ProblemOrder,
) -> Result<Arc<Snapshot>, Setback> {
    let loader = &judge.loader();
    let folder = fetch(connection, &loader.cache, &order.archive)?;
    let top = folder.path();
    let mut overrides = order.overrides.clone();
    for program in overrides.iter_mut().flat_map(Overrides::programs) {
        // Without the number of its part of the archive.
        let name = program.path.iter().skip(1).collect();
        *program = NamedPath { path: inside(top, &program.path)?, name };
    }
    let Limits { cpu, wall, memory, output } = order.tool_limits;
    let tool_limits = StatedLimits {
        cpu: Some(cpu),
        wall: Some(wall),
        memory: Some(memory),
        output: Some(output),
    };
    let library_folders = order.include_folders.iter().map(|name| inside(top, name));
    let library_folders = library_folders.collect::<Result<_, _>>()?;
    let defaults = Defaults { limits: order.default_limits, tool_limits, library_folders };
    let place = NamedPath { path: inside(top, &order.path)?, name: (&order.shown_as).into() };
    let source = ProblemSource::Path { id: order.id.clone(), place, prefix: None };
    let request = ProblemRequest { source, defaults, overrides };
    let read = || {
        // The client has shown the warnings.
        let mut problem = loader.load(&request, &mut Vec::new())?;
        request.make_gradable(&mut problem)?;
        let snapshot = Snapshot::read(problem, &request, loader);
        // A client must not be able to have a worker read its own files into a build.
        let was_sent =
            |path: &Path| path.starts_with(top) || loader.cache.place_in_package(path).is_some();
        if let Some(path) = snapshot.paths_read().into_iter().find(|it| !was_sent(&resolved(it))) {
            let message = "is outside the files that were sent; name it by a relative path";
            return Err(Diagnostic::error(message).in_file(path).into());
        }
        judge.with_cases(snapshot, &request, &|problem| request.make_gradable(problem))
    };
    Ok(Arc::new(loader.cache.while_unpacked(read)?))
}

/// Each counts, even one that in someone's folder would be taken for a backup or a test.
pub fn listed_files(folder: &Path, entry: Option<&Path>) -> io::Result<Source> {
    let mut files = BTreeMap::new();
    for found in WalkDir::new(folder) {
        let found = found?;
        if found.file_type().is_file() {
            let name = found.path().strip_prefix(folder).unwrap_or(found.path());
            files.insert(name.to_owned(), found.path().to_owned());
        }
    }
    if let Some(entry) = entry {
        return Ok(Source::Selection(Selection { files, entry: entry.to_owned() }));
    }
    let opened = files.into_iter().map(|(name, path)| Ok((name, Blob::open(&path)?)));
    opened.collect::<io::Result<_>>().map(Source::Files)
}

pub fn fetch(connection: &Connection, cache: &Cache, name: &str) -> Result<Scratch, Setback> {
    let key = Key::new("archive").with(name).finish();
    let folder = cache.scratch()?;
    let archive = match cache.blob(ARCHIVES, key) {
        Some(archive) => archive,
        None => {
            let fetched = connection.download(name, cache.temporary_file()?)?;
            let archive = fetched.map_err(|error| Setback::Lasting(error.to_string()))?;
            // Without the entry, it is merely fetched again.
            let _ = cache.store_blob(ARCHIVES, key, &archive);
            archive
        }
    };
    archive::unpack(&archive, folder.path())?;
    Ok(folder)
}
