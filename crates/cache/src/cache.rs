//! The cache's folder, and the places in it where entries are written.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, SystemTime};

use judge_files::Digest;
use judge_model::ByteSize;
use tempfile::{NamedTempFile, TempDir};

use crate::Pin;
use crate::disk::in_made_folder;

/// The number changes whenever the layout does, so that two releases can share a cache folder.
pub const ROOT: &str = "judge-v1";
/// Where entries are written before they are renamed into place.
pub const STAGING: &str = "staging";
/// Unpacked archives.
pub const PACKAGES: &str = "packages";

/// The inputs that `judge stress` found.
pub const STRESS: &str = "stress";
/// How the names of our temporary files start.
pub const TEMPORARY: &str = "judge-";
/// An entry's time is left alone while it is this recent, so a repeated command writes to none.
const RECENT: Duration = Duration::from_secs(60);

/// It is brought within its limit as it grows, and when it is dropped.
#[derive(Debug)]
pub struct Cache {
    pub(crate) root: PathBuf,
    pub(crate) limit: ByteSize,
    /// Names this start of the host.
    pub(crate) boot: Option<String>,
    /// Bytes stored that are not in the ledger yet.
    pub(crate) unrecorded: AtomicU64,
    /// The last trimming left it over its limit.
    pub(crate) is_over: AtomicBool,
    /// Left behind if this judge is killed, which tells the next that the ledger is short.
    pub(crate) marker: OnceLock<Option<Scratch>>,
}

/// A folder that programs cannot read. Should this judge be killed, a later one removes it.
#[derive(Debug)]
pub struct Scratch {
    pub(crate) folder: TempDir,
    pub(crate) _pin: Pin,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Cache {
    pub const USUAL_LIMIT: ByteSize = ByteSize::mib(4 << 10);

    pub fn open(folder: &Path, limit: ByteSize) -> io::Result<Self> {
        let root = folder.join(ROOT);
        DirBuilder::new().recursive(true).mode(0o700).create(&root)?;
        let root = root.canonicalize()?;
        let metadata = root.metadata()?;
        // It holds answers, and programs that we are going to run.
        if metadata.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other("it belongs to another user"));
        }
        if metadata.mode() & 0o077 != 0 {
            fs::set_permissions(&root, Permissions::from_mode(0o700))?;
        }
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
        let (unrecorded, is_over, marker) = Default::default();
        Ok(Self { root, limit, boot, unrecorded, is_over, marker })
    }

    /// Absolute, and free of links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn limit(&self) -> ByteSize {
        self.limit
    }

    pub fn scratch(&self) -> io::Result<Scratch> {
        let _unpinned_so_far = self.pin_kind(STAGING)?;
        let folder = TempDir::with_prefix_in(TEMPORARY, self.root.join(STAGING))?;
        Ok(Scratch { _pin: Pin::take(folder.path())?, folder })
    }

    /// A file without a name, which takes room only while it is open.
    pub fn temporary_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(&self.root)
    }

    /// Keeps all that is unpacked from archives, now or later. A class has too many to pin one by one.
    /// Where a pin cannot be made, nothing can be unpacked either.
    pub fn pin_unpacked(&self) -> Vec<Pin> {
        self.pin_kind(PACKAGES).into_iter().collect()
    }

    /// Whether an entry that only saves time would leave plenty of room for those that are needed.
    pub fn can_spare(&self, size: ByteSize) -> bool {
        let disk = rustix::fs::statvfs(&self.root);
        let free = disk.map_or(0, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        size.0 <= free.min(self.limit.0) / 4
    }

    pub(crate) fn entry(&self, kind: &str, key: Digest) -> PathBuf {
        self.root.join(kind).join(key.to_string())
    }

    pub(crate) fn replace(
        &self,
        path: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let _pin = self.pin_kind(STAGING)?;
        let mut file = NamedTempFile::with_prefix_in(TEMPORARY, self.root.join(STAGING))?;
        write(file.as_file_mut())?;
        in_made_folder(path, || fs::rename(file.path(), path))?;
        file.disable_cleanup(true);
        Ok(())
    }

    fn pin_kind(&self, kind: &str) -> io::Result<Pin> {
        let folder = self.root.join(kind);
        fs::create_dir_all(&folder)?;
        Pin::take(&folder)
    }
}

/// From a cache that cannot be written nothing is removed either, so a failure does not matter.
pub fn mark_used(entry: &File) {
    let time = entry.metadata().and_then(|found| found.modified());
    if time.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > RECENT)) {
        let _ = entry.set_modified(SystemTime::now());
    }
}
