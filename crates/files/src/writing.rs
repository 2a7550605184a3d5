//! The one way in which judge writes a file among the user's. A reader sees it whole or not at all,
//! whenever the writer is killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use judge_model::Diagnostic;
use rustix::fs::{AtFlags, CWD, OFlags};
use tempfile::TempPath;

use crate::destination::{Replace, admit};
use crate::{Key, open_without_waiting};

/// Also makes any folder above it. A file that is replaced passes its mode on.
pub fn write_file(path: &Path, replace: Replace, contents: impl Read) -> Result<(), Diagnostic> {
    let write = || {
        let (real, old) = admit(path, replace)?;
        let (_held, staged) = staged(&real, old.map(|old| old.permissions()), contents)?;
        match replace {
            Replace::Nothing => staged.persist_noclobber(real)?,
            _ => staged.persist(real)?,
        }
        Ok(())
    };
    write().map_err(|error: io::Error| Diagnostic::unwritable(path, error))
}

/// Finds out before long work, rather than after it, that its result would have nowhere to go.
pub fn check_writable(path: &Path, replace: Replace) -> Result<(), Diagnostic> {
    let check = || {
        let real = std::path::absolute(admit(path, replace)?.0)?;
        // The nearest folder that exists is tried, so that none is made for a command that then does not start.
        let existing = real.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&real);
        for name in real.strip_prefix(existing).unwrap_or(&real) {
            let error = existing.join(name).symlink_metadata().err();
            error.filter(|error| error.kind() != ErrorKind::NotFound).map_or(Ok(()), Err)?;
        }
        let (_held, trial) = staged(&existing.join("trial"), None, io::empty())?;
        trial.close()
    };
    check().map_err(|error| Diagnostic::unwritable(path, error))
}

/// Hidden, and the same each time, so that the next writer of the file finds what a killed one left.
pub fn staging_path(path: &Path) -> PathBuf {
    let name = Key::new("staged").with(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".judge-{}", &name.finish().to_string()[..12]))
}

/// The file is locked for as long as it is open, which tells it from one whose writer was killed.
fn staged(
    path: &Path,
    mode: Option<fs::Permissions>,
    mut contents: impl Read,
) -> io::Result<(File, TempPath)> {
    const EVERYONE: u32 = 0o666;
    let name = std::path::absolute(staging_path(path))?;
    let folder = name.parent().unwrap_or(&name);
    fs::create_dir_all(folder)?;
    let mut fill = |mut file: &File| {
        // FAT has no modes.
        mode.iter().for_each(|mode| drop(file.set_permissions(mode.clone())));
        io::copy(&mut contents, &mut file)
    };
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(nameless) = rustix::fs::open(folder, flags, EVERYONE.into()).map(File::from) else {
        // Network and FAT file systems have no nameless files.
        let file = claim(&name, || File::create_new(&name))?;
        let name = TempPath::try_from_path(name)?;
        return fill(&file).map(|_| (file, name));
    };
    fill(&nameless)?;
    let _ = nameless.lock();
    let open_file = format!("/proc/self/fd/{}", nameless.as_raw_fd());
    let file = claim(&name, || {
        rustix::fs::linkat(CWD, &open_file, CWD, &name, AtFlags::SYMLINK_FOLLOW)?;
        nameless.try_clone()
    })?;
    Ok((file, TempPath::try_from_path(name)?))
}

/// Waits for another writer that holds the name, and removes what a killed one left under it.
fn claim(name: &Path, create: impl Fn() -> io::Result<File>) -> io::Result<File> {
    let has_name = |file: &File| {
        // Where there are no locks, two writers of one file are not kept apart.
        let _ = file.lock();
        let identity = |found: fs::Metadata| (found.dev(), found.ino());
        Ok::<_, io::Error>(Some(identity(file.metadata()?)) == name.metadata().ok().map(identity))
    };
    loop {
        match create() {
            Ok(file) if has_name(&file)? => return Ok(file),
            Ok(_) => {}
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if name.is_symlink() => fs::remove_file(name)?,
            Err(_) => match open_without_waiting(name) {
                Ok(other) if !has_name(&other)? => {}
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                _held => fs::remove_file(name)?,
            },
        }
    }
}

#[test]
fn what_a_killed_writer_left_goes_with_the_next_write() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("1.ans"), folder.path().join("other"));
    fs::write(&other, "kept").unwrap();
    fs::write(staging_path(&path), "half").unwrap();
    write_file(&path, Replace::Nothing, &b"one"[..]).unwrap();
    std::os::unix::fs::symlink(&other, staging_path(&path)).unwrap();
    write_file(&path, Replace::Own, &b"two"[..]).unwrap();
    assert_eq!([&path, &other].map(|it| fs::read_to_string(it).unwrap()), ["two", "kept"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn writers_of_one_file_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("report");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || {
                for _ in 0..100 {
                    write_file(path, Replace::Own, &[byte; 100][..]).unwrap();
                    let read = fs::read(path).unwrap();
                    assert_eq!(read, [read[0]; 100]);
                }
            });
        }
    });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// A writer's `stat` can find the old file just as it loses its name. A link in /proc holds that moment still.
#[test]
fn a_file_that_has_just_been_replaced_is_not_refused() {
    let folder = tempfile::tempdir().unwrap();
    let old = fs::File::create(folder.path().join("report")).unwrap();
    let link = std::path::PathBuf::from(format!(
        "/proc/self/fd/{}",
        std::os::fd::AsRawFd::as_raw_fd(&old)
    ));
    fs::remove_file(folder.path().join("report")).unwrap();
    let kind = crate::OutputKind {
        option: "--report",
        noun: "report",
        extension: "txt",
        is_one: |_, _| true,
    };
    let admitted = || crate::destination::admit(&link, Replace::Output(kind)).is_ok();
    assert!(!admitted());
    fs::write(fs::read_link(&link).unwrap(), "").unwrap();
    assert!(admitted());
}
