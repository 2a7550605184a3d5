//! The folder that a run may write in: a tmpfs of its own with namespaces, else a folder on the host.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, RawDir, StatFs, fstatfs, fstatvfs};
use rustix::mount::{MountFlags, UnmountFlags, mount, unmount};

use super::identity::{Identity, NOBODY};
use crate::cookie::Cookie;
use crate::disk;
use crate::removal::remove_tree;
use crate::spec::ENTRY_LIMIT;
use crate::system::Doing;

pub const MOUNT_FLAGS: MountFlags =
    MountFlags::NOSUID.union(MountFlags::NODEV).union(MountFlags::NOATIME);

pub struct Place {
    pub path: PathBuf,
    pub is_mount: bool,
    /// The folder that stands in for `/tmp`. What it holds counts as the scratch folder's.
    pub stand_in: Option<(PathBuf, File)>,
    pub identity: Identity,
    pub cookie: Cookie,
}

impl Place {
    /// On the host, and the program's own.
    pub fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.cookie.make_folder(path, 0o700).doing("making the scratch folder")?;
        if self.identity.is_nobody() { self.cookie.change_owner(path, NOBODY) } else { Ok(()) }
    }
}

/// What a run's files take.
#[derive(Clone, Copy, Default)]
pub struct Used {
    pub bytes: u64,
    pub entries: u64,
}

impl From<StatFs> for Used {
    fn from(space: StatFs) -> Self {
        let bytes = (space.f_blocks - space.f_bfree) * space.f_bsize as u64;
        Self { bytes, entries: space.f_files - space.f_ffree }
    }
}

pub struct Scratch {
    pub folder: File,
    pub size: u64,
    stamp: Stamp,
}

pub type Stamp = (u32, [i64; 6]);

pub fn stamp(folder: &File) -> io::Result<Stamp> {
    let it = folder.metadata()?;
    let times =
        [it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec(), it.atime(), it.atime_nsec()];
    Ok((it.mode(), times))
}

impl Scratch {
    pub fn create(place: &Place, size: u64) -> io::Result<Self> {
        if place.is_mount {
            let mut options = format!("size={size},nr_inodes={ENTRY_LIMIT},mode=700");
            if place.identity.is_nobody() {
                options += &format!(",uid={NOBODY},gid={NOBODY}");
            }
            mount("scratch", &place.path, "tmpfs", MOUNT_FLAGS, CString::new(options)?.as_c_str())
                .doing("mounting the scratch folder")?;
        } else {
            place.make_folder(&place.path)?;
        }
        // Listing it must not count as a change.
        let folder = File::open(&place.path)?;
        let _ = rustix::fs::fcntl_setfl(&folder, rustix::fs::OFlags::NOATIME);
        Ok(Self { stamp: stamp(&folder)?, folder, size })
    }

    /// Empty, with the mode and times that it began with, and so as good as a new one. Most runs leave it so.
    pub fn is_untouched(&self) -> bool {
        let mut folder = &self.folder;
        if stamp(folder).ok() != Some(self.stamp) || io::Seek::rewind(&mut folder).is_err() {
            return false;
        }
        // Times move in ticks, so they can miss a quick change.
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        while let Some(entry) = entries.next() {
            if !entry.is_ok_and(|entry| matches!(entry.file_name().to_bytes(), b"." | b"..")) {
                return false;
            }
        }
        true
    }

    /// The regular files among the first entries at its top, if their names are plain text.
    pub fn files(&self) -> Vec<String> {
        const MOST_ENTRIES: usize = 64;
        let (mut folder, mut names) = (&self.folder, Vec::new());
        let _ = io::Seek::rewind(&mut folder);
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        for _ in 0..MOST_ENTRIES {
            let Some(Ok(entry)) = entries.next() else { break };
            let name = entry.file_name().to_str().ok().filter(|it| !it.contains(char::is_control));
            let is_file = entry.file_type() == FileType::RegularFile;
            names.extend(name.filter(|_| is_file).map(String::from));
        }
        names
    }

    /// What is free on the disk that it shares with the host, if it does.
    pub fn free_disk(&self, place: &Place) -> Option<u64> {
        let space = (!place.is_mount).then(|| fstatvfs(&self.folder))?;
        space.ok().as_ref().map(disk::free_bytes)
    }

    /// `elsewhere` is what counts against its size, and is not found in it.
    pub fn is_full(&self, place: &Place, elsewhere: Used) -> bool {
        if place.is_mount {
            return fstatfs(&self.folder).map(Used::from).is_ok_and(|used| {
                used.bytes + elsewhere.bytes >= self.size
                    || used.entries + elsewhere.entries >= ENTRY_LIMIT as u64
            });
        }
        const GONE: [ErrorKind; 2] = [ErrorKind::NotFound, ErrorKind::NotADirectory];
        let (mut bytes, mut entries) = (elsewhere.bytes, 0);
        let mut pending = if self.is_untouched() { Vec::new() } else { vec![place.path.clone()] };
        pending.extend(place.stand_in.iter().map(|(path, _)| path.clone()));
        while let Some(folder) = pending.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                Err(error) if GONE.contains(&error.kind()) => continue,
                // What cannot be measured could hold anything.
                Err(_) => return true,
            };
            for entry in listing.flatten() {
                entries += 1;
                match entry.metadata() {
                    Ok(found) if found.is_dir() => pending.push(entry.path()),
                    Ok(found) => bytes += found.blocks() * 512,
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    Err(_) => return true,
                }
                if entries >= ENTRY_LIMIT {
                    return true;
                }
            }
        }
        bytes >= self.size
    }

    pub fn discard(self, place: &Place) -> io::Result<()> {
        drop(self.folder);
        if place.is_mount {
            unmount(&place.path, UnmountFlags::DETACH).doing("unmounting the scratch folder")
        } else {
            remove_tree(&place.path, place.cookie).doing("removing the scratch folder")
        }
    }
}
