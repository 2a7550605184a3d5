//! Puts a package on disk whole or not at all, and only in place of an earlier export.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use judge_engine::Fault;
use judge_files::{Blob, Digest, FolderLock, destination, is_clutter, staging_path};
use judge_model::{Cancel, Cancelled, Diagnostic};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::bundle::Package;
use crate::{Options, Result, Target};

/// Lists the other files with their hashes, so that work done in an export is never taken for part of it.
const RECORD: &str = "judge-export.txt";
const HEADER: &str =
    "# Written by `judge export`, which replaces this package only while it is as listed here.\n";

pub struct Destination {
    out: PathBuf,
    folder: PathBuf,
    zip: Option<PathBuf>,
}

impl Destination {
    /// Finds out before the long work whether it may be written.
    pub fn new(id: &str, Options { target, out, sources, .. }: Options) -> Result<Self> {
        let folder = out.join(id);
        let zip = (target == Target::Domjudge).then(|| out.join(format!("{id}.zip")));
        for path in [&folder].into_iter().chain(&zip) {
            let real = destination(path);
            let mut sources = sources.iter().map(|source| destination(source));
            if sources.any(|source| source.starts_with(&real) || real.starts_with(&source)) {
                let message =
                    "is in or around a problem that is being exported; give another --out";
                Err(Diagnostic::error(message).in_file(path))?;
            }
        }
        let found = Self { out: out.into(), folder, zip };
        found.check().map(|()| found)
    }

    fn check(&self) -> Result<()> {
        let obstacles = [(&self.folder, obstacle_in_folder(&self.folder))].into_iter();
        for (path, obstacle) in
            obstacles.chain(self.zip.iter().map(|zip| (zip, obstacle_in_zip(zip))))
        {
            let why = match obstacle {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                obstacle => obstacle.map_err(|error| Diagnostic::unwritable(path, error))?,
            };
            if let Some(why) = why {
                let message =
                    format!("{why}, so it is not replaced; move it, or give another --out");
                Err(Diagnostic::error(message).in_file(path))?;
            }
        }
        Ok(())
    }

    pub fn write(self, mut package: Package, cancel: &Cancel) -> Result<Vec<PathBuf>> {
        let unwritable = |error| Fault::host(Diagnostic::unwritable(&self.folder, error));
        for bundle in [&mut package.folder].into_iter().chain(&mut package.zip) {
            let lines = bundle.0.iter().map(|(name, (blob, _))| line(name, blob));
            let record = lines.collect::<io::Result<String>>()?;
            bundle.add_text(RECORD, format!("{HEADER}{record}"));
        }

        fs::create_dir_all(&self.out).map_err(unwritable)?;
        let _turn = FolderLock::take(&self.out, cancel)?;
        let (folder, zip) = (staging_path(&self.folder), self.zip.as_deref().map(staging_path));
        let clear = || {
            let _ = fs::remove_dir_all(&folder);
            zip.iter().for_each(|zip| _ = fs::remove_file(zip));
        };
        let write = || {
            stage(&package, &folder, zip.as_deref()).map_err(unwritable)?;
            if cancel.is_cancelled() {
                Err(Cancelled)?;
            }
            self.check()?;
            put_in_place(&folder, &self.folder).map_err(unwritable)?;
            let mut zips = zip.iter().zip(&self.zip);
            Ok(zips.try_for_each(|(staged, zip)| fs::rename(staged, zip)).map_err(unwritable)?)
        };
        // A judge that was killed may have left its own.
        clear();
        let written: Result<()> = write();
        clear();
        written.map(|()| [self.folder].into_iter().chain(self.zip).collect())
    }
}

fn stage(package: &Package, folder: &Path, zip: Option<&Path>) -> io::Result<()> {
    for (name, (blob, mode)) in &package.folder.0 {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        io::copy(
            &mut blob.reader(),
            &mut File::options().write(true).create_new(true).mode(*mode).open(path)?,
        )?;
    }
    let mut zips = package.zip.iter().zip(zip);
    zips.try_for_each(|(bundle, path)| bundle.zip_into(File::create_new(path)?).map(drop))
}

/// The earlier export, if any, is left at `staged`.
fn put_in_place(staged: &Path, folder: &Path) -> io::Result<()> {
    if !folder.exists() {
        return fs::rename(staged, folder);
    }
    match renameat_with(CWD, staged, CWD, folder, RenameFlags::EXCHANGE) {
        // Network file systems cannot exchange.
        Err(rustix::io::Errno::INVAL) => {
            fs::remove_dir_all(folder).and_then(|()| fs::rename(staged, folder))
        }
        exchanged => Ok(exchanged?),
    }
}

fn line(name: &Path, blob: &Blob) -> io::Result<String> {
    Ok(format!("{} {}\n", Digest::of(blob)?, name.to_string_lossy().escape_debug()))
}

const FOREIGN: &str = "is not an earlier export";

fn changed(name: &Path) -> String {
    format!("has gained or changed {} since it was exported", name.display())
}

fn obstacle_in_folder(folder: &Path) -> io::Result<Option<String>> {
    if !folder.symlink_metadata()?.is_dir() {
        return Ok(Some(FOREIGN.into()));
    }
    let Ok(record) = Blob::open(&folder.join(RECORD)).and_then(|blob| blob.to_vec()) else {
        return Ok(folder.read_dir()?.next().map(|_| FOREIGN.into()));
    };
    let record = String::from_utf8_lossy(&record);
    let listed: BTreeSet<_> = record.split_inclusive('\n').collect();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry.map_err(io::Error::other)?;
        let (name, kind) = (entry.relative_path(), entry.file_type());
        // CMS leaves empty hidden files when it imports a task.
        let is_litter =
            is_clutter(entry.file_name()) && entry.metadata().is_ok_and(|it| it.len() == 0);
        if kind.is_dir() || is_litter || name == RECORD || name.ends_with(".DS_Store") {
            continue;
        }
        if !kind.is_file() || !listed.contains(&*line(name, &Blob::open(entry.path())?)?) {
            return Ok(Some(changed(name)));
        }
    }
    Ok(None)
}

fn obstacle_in_zip(path: &Path) -> io::Result<Option<String>> {
    let is_file = path.symlink_metadata()?.is_file();
    let zip =
        is_file.then(|| ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()).flatten();
    let Some(mut zip) = zip else { return Ok(Some(FOREIGN.into())) };
    let mut record = String::new();
    if zip.by_name(RECORD).map_or(true, |mut it| it.read_to_string(&mut record).is_err()) {
        return Ok(Some(FOREIGN.into()));
    }
    let listed: BTreeSet<_> = record.split_inclusive('\n').collect();
    for index in 0..zip.len() {
        let (mut entry, mut bytes) = (zip.by_index(index)?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        let name = entry.enclosed_name().unwrap_or_default();
        if !entry.is_dir() && name != *RECORD && !listed.contains(&*line(&name, &bytes.into())?) {
            return Ok(Some(changed(&name)));
        }
    }
    Ok(None)
}
