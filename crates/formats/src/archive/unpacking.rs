//! Writes an archive's entries into a folder, and nowhere else.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use judge_model::{Diagnostic, decode};
use walkdir::WalkDir;

use super::entry::{Entry, Fault, Kind};
use super::{Limits, inner_path, too_large};
use crate::Result;

/// Linux's own limit on a link's target.
const MAX_TARGET: u64 = 4096;

pub struct Unpacking<'a> {
    archive: &'a Path,
    folder: &'a Path,
    limits: Limits,
    taken: Taken,
    links: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Copy, Default)]
pub struct Taken {
    pub size: u64,
    pub entries: usize,
}

impl Taken {
    pub fn add(&mut self, size: u64) {
        *self = Self { size: self.size.saturating_add(size), entries: self.entries + 1 };
    }
}

/// Tells a fault of the archive from one of the disk.
struct Watched<'a> {
    data: &'a mut dyn Read,
    has_failed: bool,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.data.read(buffer).inspect_err(|_| self.has_failed = true)
    }
}

impl<'a> Unpacking<'a> {
    pub fn new(archive: &'a Path, folder: &'a Path, limits: Limits) -> Self {
        Self { archive, folder, limits, taken: Taken::default(), links: Vec::new() }
    }

    pub fn check(&self, taken: Taken) -> Result<()> {
        if taken.entries > self.limits.entries {
            Err(self.too_many())
        } else if taken.size > self.limits.size.0 {
            Err(too_large(self.archive, self.limits))
        } else {
            Ok(())
        }
    }

    pub fn add(&mut self, Entry { name, kind, size, data }: Entry) -> Result<(), Fault> {
        self.taken.add(size);
        self.check(self.taken)?;
        let inner = self.inner(name)?;
        let path = self.folder.join(&inner);
        let failed = |error: io::Error| Fault::from(self.failed(&inner, error));
        let is_folder = matches!(kind, Kind::Folder);
        fs::create_dir_all(path.parent().filter(|_| !is_folder).unwrap_or(&path))
            .map_err(failed)?;
        let not_made = |error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists => Fault::Duplicate,
            _ => failed(error),
        };
        let mut data = Watched { data, has_failed: false };
        let damaged =
            |cause: &dyn Display| Fault::damaged(format!("{} is damaged ({cause})", decode(name)));
        match kind {
            Kind::Folder => {}
            Kind::Link => {
                let mut target = Vec::new();
                data.take(MAX_TARGET).read_to_end(&mut target).map_err(|it| damaged(&it))?;
                self.links.push((inner, OsStr::from_bytes(&target).into()));
            }
            // So tar stores a file that it was given twice.
            Kind::HardLink(first) if self.inner(first)? == inner => {}
            Kind::HardLink(first) => {
                fs::hard_link(self.folder.join(self.inner(first)?), &path).map_err(not_made)?;
            }
            Kind::File { mode } => {
                let mode = 0o644 | mode & 0o111;
                let created = File::options().write(true).create_new(true).mode(mode).open(&path);
                match io::copy(&mut data, &mut created.map_err(not_made)?) {
                    Ok(written) if written == size => {}
                    Ok(_) => return Err(damaged(&"it lacks the size that is stated")),
                    Err(error) if data.has_failed => return Err(damaged(&error)),
                    Err(error) => return Err(failed(error)),
                }
            }
        }
        Ok(())
    }

    fn inner(&self, name: &[u8]) -> Result<PathBuf> {
        inner_path(OsStr::from_bytes(name).as_ref()).map_err(|why| {
            Diagnostic::error(format!("holds `{}`, which {why}", decode(name)))
                .in_file(self.archive)
        })
    }

    /// Links come last, so that nothing is ever written through one.
    pub fn link(mut self) -> Result<()> {
        // A Python virtual environment links to its owner's interpreter, and nothing needs that link.
        self.links.retain(|(inner, _)| {
            !inner.parent().is_some_and(|bin| {
                bin.ends_with("bin") && self.folder.join(bin).with_file_name("pyvenv.cfg").is_file()
            })
        });
        let links = &self.links;
        for (inner, target) in links {
            symlink(target, self.folder.join(inner)).map_err(|error| self.failed(inner, error))?;
        }
        let home = self
            .folder
            .canonicalize()
            .map_err(|error| Diagnostic::unreadable(self.archive, error))?;
        for (inner, target) in links {
            // The spelling is all there is to go by where the target does not exist.
            let depth = inner.components().count() - 1;
            let stays = target.components().try_fold(depth, |depth, part| match part {
                Component::Normal(_) => Some(depth + 1),
                Component::CurDir => Some(depth),
                Component::ParentDir => depth.checked_sub(1),
                _ => None,
            });
            let real = self.folder.join(inner).canonicalize();
            if stays.is_none() || real.is_ok_and(|real| !real.starts_with(&home)) {
                let refusal = Diagnostic::error("leads outside the package, and is refused");
                return Err(refusal.in_file(self.archive.join(inner)));
            }
        }
        // A few links to folders can stand for any number of entries.
        let mut reached = WalkDir::new(self.folder).min_depth(1).follow_links(true).into_iter();
        match reached.nth(self.limits.entries) {
            Some(_) => Err(self.too_many()),
            None => Ok(()),
        }
    }

    fn failed(&self, inner: &Path, cause: impl Display) -> Diagnostic {
        Diagnostic::error(format!("cannot be unpacked: {cause}")).in_file(self.archive.join(inner))
    }

    fn too_many(&self) -> Diagnostic {
        let message = format!("holds more than the limit of {} entries", self.limits.entries);
        Diagnostic::error(message).in_file(self.archive)
    }
}
