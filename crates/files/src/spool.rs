//! Private copies of blobs, which no later edit of their files can reach.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::Blob;
use crate::blob::Storage;

/// Beyond this, even small blobs go to the file.
const MOST_IN_MEMORY: u64 = 1 << 20;
/// A file system that shares blocks between files does so only for whole ones.
const BLOCK: u64 = 4096;

/// Its one file has no name, so it goes with the last of its blobs, however the process ends.
pub struct Spool {
    folder: PathBuf,
    file: Mutex<Option<Arc<File>>>,
    size: Mutex<SpoolSize>,
}

#[derive(Clone, Copy, Default)]
pub struct SpoolSize {
    pub in_memory: u64,
    pub on_disk: u64,
}

impl Spool {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: Mutex::default(), size: Mutex::default() }
    }

    pub fn size(&self) -> SpoolSize {
        *self.size.lock()
    }

    pub fn keep(&self, blob: Blob) -> io::Result<Blob> {
        let len = blob.stored_len();
        let mut size = self.size.lock();
        if matches!(blob.storage, Storage::Memory(_)) && size.in_memory + len <= MOST_IN_MEMORY {
            size.in_memory += len;
            return Ok(blob);
        }
        drop(size);
        let mut own = self.file.lock();
        let file = match &*own {
            Some(file) => file.clone(),
            None => own.insert(Arc::new(tempfile::tempfile_in(&self.folder)?)).clone(),
        };
        if matches!(&blob.storage, Storage::File { file: source, .. } if Arc::ptr_eq(source, &file))
        {
            // It is a copy already, and one file cannot be read and written at two offsets.
            return Ok(blob);
        }
        let start = self.size().on_disk.next_multiple_of(if len > Blob::SMALL { BLOCK } else { 1 });
        let mut target = &*file;
        target.seek(SeekFrom::Start(start))?;
        let len = match &blob.storage {
            Storage::Memory(bytes) => io::copy(&mut &bytes[..], &mut target)?,
            // From file to file, `copy` leaves the work to the kernel.
            Storage::File { file, start, .. } => {
                (&**file).seek(SeekFrom::Start(*start))?;
                io::copy(&mut (&**file).take(len), &mut target)?
            }
        };
        self.size.lock().on_disk = start + len;
        let copy = Blob::from(Storage::File { file, start, len });
        Ok(if blob.is_text() { copy.into_text() } else { copy })
    }
}

#[test]
fn copies_of_any_size_outlast_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let (spool, path) = (Spool::new(folder.path().into()), folder.path().join("test"));
    let sizes = [0, 5, 100_000, 7].into_iter().chain([60_000; 20]);
    let texts: Vec<_> = (0..).zip(sizes).map(|(byte, size)| vec![byte; size]).collect();
    let keep = |text| {
        std::fs::write(&path, text).unwrap();
        spool.keep(Blob::open(&path).unwrap()).unwrap()
    };
    let copies: Vec<_> = texts.iter().map(keep).map(|copy| spool.keep(copy).unwrap()).collect();
    assert!(copies.iter().map(|copy| copy.to_vec().unwrap()).eq(texts));
    assert!(spool.size().in_memory <= MOST_IN_MEMORY);
}
