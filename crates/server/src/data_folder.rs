//! The folder that holds the store and the operator's token.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use judge_files::read_text;
use judge_http::LONGEST_HEAD;
use judge_model::{ByteSize, Diagnostic};

use crate::token::random_hex;

/// One server has it at a time.
pub struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let unwritable = |error| Diagnostic::unwritable(path, error);
        if !path.exists() {
            DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(unwritable)?;
            // It is often inside a workspace, and that in a repository.
            fs::write(path.join(".gitignore"), "*\n").map_err(unwritable)?;
        }
        let lock = open_private(&path.join("serve.lock")).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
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
    pub(crate) fn store_file(&self) -> Result<PathBuf, Diagnostic> {
        let path = self.path.join("judge.sqlite");
        open_private(&path).map_err(|error| Diagnostic::unwritable(&path, error))?;
        Ok(path)
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).mode(0o600).open(path)
}
