//! Reads 7z archives.

use std::fs::File;
use std::io::BufReader;
use std::os::unix::fs::FileExt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use judge_model::ByteSize;
use sevenz_rust2::{ArchiveReader, Error, Password};

use super::entry::{Count, Entry, Fault, Kind, Visit};
use super::names::with_slashes;

/// For its list of entries, and for a dictionary.
const MOST_MEMORY: ByteSize = ByteSize::mib(256);
/// The upper half of the attributes is then a Unix mode.
const HAS_UNIX_MODE: u32 = 0x8000;
const FILE_TYPE: u32 = 0o170000;
const LINK: u32 = 0o120000;

pub struct SevenZip(ArchiveReader<BufReader<File>>);

impl SevenZip {
    pub fn open(file: File) -> Result<Self, Fault> {
        if !has_its_list(&file) {
            return Err(Fault::cut_short());
        }
        let (source, most_kib) = (BufReader::new(file), (MOST_MEMORY.0 >> 10) as usize);
        let mut reader =
            guarded(|| ArchiveReader::new_with_memory_limit(source, Password::empty(), most_kib))?;
        // With more threads, it holds whole blocks in memory.
        reader.set_thread_count(1);
        Ok(Self(reader))
    }

    pub fn sizes(&self, count: Count) {
        self.0.archive().files.iter().map(|it| it.size).all(count);
    }

    pub fn read(mut self, visit: Visit) -> Result<(), Fault> {
        let mut fault = None;
        let read = guarded(|| {
            self.0.for_each_entries(|entry, data| {
                let attributes = entry.windows_attributes;
                let mode = if attributes & HAS_UNIX_MODE == 0 { 0 } else { attributes >> 16 };
                let kind = match mode & FILE_TYPE {
                    _ if entry.is_directory => Kind::Folder,
                    LINK => Kind::Link,
                    _ => Kind::File { mode },
                };
                let name = &with_slashes(entry.name.as_bytes());
                fault = visit(Entry { name, kind, size: entry.size, data }).err();
                // `Ok(false)` would end only the block.
                if fault.is_some() { Err(Error::FileNotFound) } else { Ok(true) }
            })
        });
        fault.map_or(read, Err)
    }
}

/// The list of entries comes last, and its place is written once all else is. Without that place
/// the library would search for one, and believe what it found.
fn has_its_list(file: &File) -> bool {
    let number = |at| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes, at).ok().map(|()| u64::from_le_bytes(bytes))
    };
    let end = || number(12)?.checked_add(number(20)?)?.checked_add(32);
    number(8) != Some(0) && end().zip(file.metadata().ok()).is_some_and(|(end, it)| end <= it.len())
}

/// The library indexes by numbers from the archive, and one student's must not end the command.
fn guarded<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Fault> {
    let result = catch_unwind(AssertUnwindSafe(call));
    result.map_err(|_| Fault::damaged("its list of entries makes no sense"))?.map_err(|error| {
        match error {
            Error::PasswordRequired => Fault::Encrypted,
            Error::UnsupportedCompressionMethod(name) if name.contains("AES") => Fault::Encrypted,
            Error::UnsupportedCompressionMethod(name) => Fault::Method(name),
            Error::ChecksumVerificationFailed | Error::NextHeaderCrcMismatch => {
                Fault::damaged("a checksum is wrong")
            }
            Error::MaxMemLimited { .. } => {
                Fault::Method(format!("a dictionary or a list of over {MOST_MEMORY}"))
            }
            Error::Io(error, _) => Fault::damaged(error),
            error => Fault::damaged(error),
        }
    })
}
