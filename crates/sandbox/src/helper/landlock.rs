//! File and signal rules at the `landlock` level.
//!
//! The calls are made directly, because the last rule is added between `vfork` and `exec`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use libc::{
    SYS_landlock_add_rule, SYS_landlock_create_ruleset, SYS_landlock_restrict_self, syscall,
};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use super::view::{DEVICES, View, Visibility};
use crate::system::{Doing, checked};

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_DEVICES: u64 = 1 << 6 | 1 << 11;
const SCOPE_SIGNAL: u64 = 1 << 1;

/// The first ABI that governs truncation, and signals.
pub const ABI_TRUNCATE: u32 = 3;
pub const ABI_SIGNALS: u32 = 6;

/// Zero without Landlock.
pub fn abi() -> u32 {
    version().map_or(0, |version| version as u32)
}

fn version() -> io::Result<i64> {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the kernel reads no attributes.
    checked(unsafe { syscall(SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) })
}

pub struct Rules {
    abi: u32,
    system: View,
    granted: Vec<(OwnedFd, u64)>,
    /// What is shown, and the links on the way to it.
    pub named: Vec<PathBuf>,
}

impl Rules {
    pub fn new(abi: u32, hidden: &[OsString]) -> io::Result<Self> {
        if abi == 0 {
            let is_absent = version().is_err_and(|it| it.raw_os_error() == Some(libc::ENOSYS));
            return Err(match is_absent {
                true => io::Error::new(io::ErrorKind::Unsupported, "this kernel has no Landlock"),
                false => io::Error::other("Landlock is turned off"),
            });
        }
        let (granted, named) = Default::default();
        let mut rules = Self { abi, system: View::of_system(hidden), granted, named };
        rules.show(&[]);
        Ok(rules)
    }

    pub fn show(&mut self, readable: &[OsString]) {
        let view = self.system.with(readable);
        let layers = view.layers();
        self.named =
            layers.iter().map(|(path, _)| path).chain(view.links.keys()).cloned().collect();
        self.granted.clear();
        for (path, _) in layers.iter().filter(|(_, mark)| *mark == Visibility::Shown) {
            self.grant_around_hidden(path, &layers);
        }
        for device in DEVICES {
            self.grant(Path::new(device), READ_FILE | WRITE_FILE);
        }
    }

    /// Landlock cannot take back a right further down, so a folder with something hidden in it is
    /// granted entry by entry.
    fn grant_around_hidden(&mut self, path: &Path, layers: &[(PathBuf, Visibility)]) {
        let mut hidden = layers.iter().filter(|(_, mark)| *mark == Visibility::Hidden);
        match hidden.find(|(inner, _)| inner.starts_with(path)) {
            None => self.grant(path, EXECUTE | READ_FILE | READ_DIR),
            Some((hidden, _)) if hidden == path => {}
            Some(_) => {
                for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                    self.grant_around_hidden(&entry.path(), layers);
                }
            }
        }
    }

    fn grant(&mut self, path: &Path, rights: u64) {
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let Ok(file) = open(path, flags, Mode::empty()) else { return };
        match fstat(&file).map(|found| FileType::from_raw_mode(found.st_mode)) {
            Ok(FileType::Directory) => self.granted.push((file, rights)),
            Ok(FileType::Symlink) | Err(_) => {}
            Ok(_) => self.granted.push((file, rights & !READ_DIR)),
        }
    }

    /// `terminals` are among its streams, and may be opened again as `/dev/stdin` and the like.
    pub fn for_run<'a>(
        &'a self,
        folders: impl Iterator<Item = BorrowedFd<'a>>,
        terminals: impl Iterator<Item = &'a File>,
    ) -> io::Result<Ruleset> {
        // Thirteen rights at first; then moving between folders, and truncation.
        let handled: u64 = (1 << (12 + self.abi.min(ABI_TRUNCATE))) - 1;
        let scoped = if self.abi >= ABI_SIGNALS { SCOPE_SIGNAL } else { 0 };
        let attributes = [handled, 0, scoped];
        let size = size_of_val(&attributes);
        // SAFETY: the array has the layout of `landlock_ruleset_attr`, and an older kernel accepts
        // fields that it does not know if they are zero.
        let made =
            unsafe { syscall(SYS_landlock_create_ruleset, attributes.as_ptr(), size, 0usize) };
        let made = checked(made).doing("making a Landlock ruleset")?;
        // SAFETY: the call has just returned this descriptor.
        let ruleset = Ruleset(unsafe { OwnedFd::from_raw_fd(made as i32) });
        let granted = self.granted.iter().map(|(file, rights)| (file.as_fd(), *rights));
        let terminals = terminals.map(|terminal| (terminal.as_fd(), READ_FILE | WRITE_FILE));
        let folders = folders.map(|folder| (folder, handled & !MAKE_DEVICES));
        for (file, rights) in granted.chain(terminals).chain(folders) {
            ruleset.allow(file, rights).doing("adding a Landlock rule")?;
        }
        Ok(ruleset)
    }
}

pub struct Ruleset(OwnedFd);

impl AsFd for Ruleset {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Ruleset {
    /// Confines the calling process, which keeps its own part of `/proc`. Makes system calls only.
    pub fn enforce(&self) -> io::Result<()> {
        let own = open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        self.allow(own.as_fd(), READ_FILE | READ_DIR)?;
        self.restrict()
    }

    pub fn restrict(&self) -> io::Result<()> {
        // SAFETY: the call takes no pointer.
        checked(unsafe { syscall(SYS_landlock_restrict_self, self.0.as_raw_fd(), 0usize) })
            .map(drop)
    }

    fn allow(&self, beneath: BorrowedFd, rights: u64) -> io::Result<()> {
        const PATH_BENEATH: usize = 1;
        #[repr(C, packed)]
        struct Rule(u64, i32);
        let (ruleset, rule) = (self.0.as_raw_fd(), Rule(rights, beneath.as_raw_fd()));
        // SAFETY: `Rule` has the layout of `landlock_path_beneath_attr` and outlives the call.
        let added = unsafe {
            syscall(SYS_landlock_add_rule, ruleset, PATH_BENEATH, &raw const rule, 0usize)
        };
        checked(added).map(drop)
    }
}
