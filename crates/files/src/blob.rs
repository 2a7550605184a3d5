//! Inputs, answers and outputs: bytes of any size that can be read again and again, from any thread.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustix::fs::{Mode, OFlags};

use crate::clean::cleaned;

#[derive(Clone, Debug)]
pub struct Blob {
    pub(crate) storage: Storage,
    /// A text file as someone saved it, which is cleaned as it is read.
    is_text: bool,
    /// Of the bytes as they read. Clones share it, so they are hashed once.
    pub(crate) hash: Arc<OnceLock<blake3::Hash>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Storage {
    Memory(Arc<Vec<u8>>),
    File { file: Arc<File>, start: u64, len: u64 },
}

impl Blob {
    /// Anything up to this size is held in memory, which saves a descriptor and the calls to read it.
    pub const SMALL: u64 = 64 << 10;

    /// Opens a regular file. Anything else is refused, since a FIFO or a device could block or never end.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::from_file(open_without_waiting(path)?)
    }

    /// The file's contents from its start, up to its present length.
    pub fn from_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let len = metadata.len();
        if len <= Self::SMALL {
            let mut bytes = vec![0; len as usize];
            file.read_exact_at(&mut bytes, 0)?;
            return Ok(bytes.into());
        }
        Ok(Storage::File { file: Arc::new(file), start: 0, len }.into())
    }

    /// Reads as text from now on: without a byte order mark or CRLF, and as UTF-8 if it was UTF-16.
    pub fn into_text(self) -> Self {
        if self.is_text { self } else { Self { is_text: true, ..self.storage.into() } }
    }

    pub fn is_text(&self) -> bool {
        self.is_text
    }

    /// The length before any cleaning.
    pub fn stored_len(&self) -> u64 {
        match &self.storage {
            Storage::Memory(bytes) => bytes.len() as u64,
            Storage::File { len, .. } => *len,
        }
    }

    pub fn reader(&self) -> Box<dyn Read + Send + '_> {
        let raw: Box<dyn Read + Send> = match &self.storage {
            Storage::Memory(bytes) => Box::new(bytes.as_slice()),
            Storage::File { file, start, len } => {
                Box::new(ReadAt { file, offset: *start }.take(*len))
            }
        };
        if self.is_text { Box::new(cleaned(raw)) } else { raw }
    }

    /// At most `limit` bytes from the start.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader().take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn is_elf(&self) -> bool {
        self.head(4).is_ok_and(|start| start == b"\x7FELF")
    }

    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        self.head(u64::MAX)
    }

    pub fn copy_to(&self, file: &mut File) -> io::Result<u64> {
        let buffer = self.stored_len().clamp(8 << 10, 256 << 10) as usize;
        io::copy(&mut BufReader::with_capacity(buffer, self.reader()), file)
    }
}

/// Does not wait, should a FIFO be there.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Storage::Memory(Arc::new(bytes)).into()
    }
}

impl From<Storage> for Blob {
    fn from(storage: Storage) -> Self {
        Self { storage, is_text: false, hash: Arc::default() }
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

/// Keeps its own offset, so that readers of one file do not disturb each other.
struct ReadAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for ReadAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
