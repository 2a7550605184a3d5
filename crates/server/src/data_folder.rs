//! The folder that holds the store and the operator's token.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use judge_files::{destination, read_text};
use judge_http::LONGEST_HEAD;
use judge_model::{ByteSize, Diagnostic};
use rusqlite::{Connection, OpenFlags};

use crate::token::random_hex;

const STORE: &str = "judge.sqlite";

pub struct DataFolder {
    path: PathBuf,
    /// One server has it at a time.
    _lock: Option<File>,
}

impl DataFolder {
    /// For a command that works beside a server.
    pub fn share(path: &Path) -> Result<Self, Diagnostic> {
        let unwritable = |error| Diagnostic::unwritable(path, error);
        if !path.exists() {
            DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(unwritable)?;
            // It is often inside a workspace, and that in a repository.
            fs::write(path.join(".gitignore"), "*\n").map_err(unwritable)?;
        }
        Ok(Self { path: path.to_owned(), _lock: None })
    }

    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let (shared, unwritable) =
            (Self::share(path)?, |error| Diagnostic::unwritable(path, error));
        let lock = open_private(&path.join("serve.lock")).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { _lock: Some(lock), ..shared }),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
            Err(TryLockError::WouldBlock) => {
                let message =
                    "is in use by another `judge serve`; give this one its own with --data";
                Err(Diagnostic::error(message).in_file(path))
            }
        }
    }

    pub fn token_file(&self) -> PathBuf {
        self.path.join("token")
    }

    /// Made at the first call.
    pub fn token(&self) -> Result<String, Diagnostic> {
        let (path, staged) = (self.token_file(), self.path.join("token.new"));
        if path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            let write = || {
                let mut file = open_private(&staged)?;
                file.set_len(0)?;
                writeln!(file, "{}", random_hex::<32>())?;
                file.sync_all()?;
                fs::rename(&staged, &path)
            };
            write().map_err(|error| Diagnostic::unwritable(&path, error))?;
        }
        read_text(&path, ByteSize(LONGEST_HEAD as u64))
    }

    /// SQLite gives its other files the permissions of this one.
    pub fn store_file(&self) -> Result<PathBuf, Diagnostic> {
        let path = self.path.join(STORE);
        // Closing any descriptor of a store would drop this process's locks on it.
        if !path.exists() {
            open_private(&path).map_err(|error| Diagnostic::unwritable(&path, error))?;
        }
        Ok(path)
    }

    /// Makes a new data folder with the store as it is at one moment, and the token. It is there whole or not at all.
    pub fn back_up(from: &Path, to: &Path) -> Result<(), Diagnostic> {
        let store = from.join(STORE);
        if !store.is_file() {
            return Err(Diagnostic::error("holds no store; name the server's folder with --data")
                .in_file(from));
        } else if to.symlink_metadata().is_ok()
            && to.read_dir().map_or(true, |mut it| it.next().is_some())
        {
            return Err(Diagnostic::unwritable(
                to,
                "it exists already; give each backup a new name",
            ));
        }
        let unwritable = |error: io::Error| Diagnostic::unwritable(to, error);
        let place = destination(to);
        let parent = place.parent().unwrap_or(&place);
        fs::create_dir_all(parent).map_err(unwritable)?;
        let staging =
            tempfile::Builder::new().prefix(".judge-").tempdir_in(parent).map_err(unwritable)?;
        let staged = Self::share(&staging.path().join("data"))?;
        let copy = staged.store_file()?;
        let name = copy.as_os_str().as_encoded_bytes();
        // Read-only, so that a newer judge does not update the store of an older one that is running.
        Connection::open_with_flags(&store, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .and_then(|it| it.execute("VACUUM INTO CAST(? AS TEXT)", [name]))
            .map_err(|error| {
                Diagnostic::error(format!("cannot be copied: {error}")).in_file(&store)
            })?;
        let finish = || {
            if from.join("token").exists() {
                fs::copy(from.join("token"), staged.token_file())?;
                File::open(staged.token_file())?.sync_all()?;
            }
            [&copy, &staged.path].into_iter().try_for_each(|it| File::open(it)?.sync_all())?;
            fs::rename(&staged.path, &place)?;
            File::open(parent)?.sync_all()
        };
        finish().map_err(unwritable)
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).mode(0o600).open(path)
}
