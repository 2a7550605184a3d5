//! Reads zips.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use judge_files::open_without_waiting;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::NameEncoding;
use super::entry::{Count, Entry, Fault, Kind, Visit};
use super::names::with_slashes;

/// The zip crate also sets it where it took the name from a Unicode path field.
const UTF8_FLAG: u16 = 1 << 11;

pub struct Zip(ZipArchive<BufReader<File>>);

impl Zip {
    /// Unless it `starts_at_once`, a program may come first, as in a zip that unpacks itself.
    pub fn open(file: File, starts_at_once: bool) -> Result<Self, Fault> {
        match ZipArchive::new(BufReader::new(file)) {
            // A zip is read from its end. With that gone, the end of a zip within it is found.
            Ok(archive) if starts_at_once && archive.offset() > 0 => Err(Fault::cut_short()),
            Ok(archive) => Ok(Self(archive)),
            Err(ZipError::InvalidArchive(cause)) if cause.contains("find EOCD") => {
                Err(Fault::cut_short())
            }
            Err(error) => Err(Fault::damaged(error)),
        }
    }

    pub fn sizes(&self, count: Count) {
        let entries = (0..self.0.len()).filter_map(|index| self.0.by_index_data(index).ok());
        entries.map(|it| it.size()).all(count);
    }

    pub fn read(mut self, encoding: Option<NameEncoding>, visit: Visit) -> Result<(), Fault> {
        if self.0.has_duplicate_names() {
            return Err(Fault::Duplicate);
        }
        for (index, name) in self.names(encoding)?.iter().enumerate() {
            if name.ends_with(b"/") {
                visit(Entry { name, kind: Kind::Folder, size: 0, data: &mut io::empty() })?;
                continue;
            }
            let header = self.0.by_index_data(index).map_err(Fault::damaged)?;
            if header.encrypted() {
                return Err(Fault::Encrypted);
            }
            require_known(header.compression())?;
            let mut entry = self.0.by_index(index).map_err(Fault::damaged)?;
            let mode = entry.unix_mode().unwrap_or(0);
            let kind = if entry.is_symlink() { Kind::Link } else { Kind::File { mode } };
            visit(Entry { name, kind, size: entry.size(), data: &mut entry })?;
        }
        Ok(())
    }

    /// A name that cannot be decoded keeps its bytes.
    fn names(&self, encoding: Option<NameEncoding>) -> Result<Vec<Vec<u8>>, Fault> {
        let entries = (0..self.0.len()).map(|index| self.0.by_index_data(index));
        let entries = entries.collect::<Result<Vec<_>, _>>().map_err(Fault::damaged)?;
        // macOS writes UTF-8 without saying so. But beside names that are not UTF-8, one is so by chance.
        let encoding = encoding.filter(|_| entries.iter().any(|it| !it.name_raw().is_utf8()));
        let names = entries.iter().map(|entry| {
            let raw = entry.name_raw();
            let is_marked = entry.flags().as_u16() & UTF8_FLAG != 0 && raw.is_utf8();
            let decoded = encoding.filter(|_| !is_marked).and_then(|it| it.decode(raw));
            with_slashes(decoded.as_ref().map_or(raw, String::as_bytes))
        });
        Ok(names.collect())
    }
}

/// The names in the headers that lie in `head`, the start of a zip that may be damaged further on.
pub fn first_names(head: &[u8]) -> Vec<String> {
    let name = |at: usize| {
        let length = u16::from_le_bytes(head.get(at + 26..at + 28)?.try_into().ok()?);
        Some(head.get(at + 30..at + 30 + usize::from(length))?.to_str_lossy().into_owned())
    };
    head.find_iter(b"PK\x03\x04").filter_map(name).collect()
}

fn require_known(method: CompressionMethod) -> Result<(), Fault> {
    Err(Fault::Method(
        match method {
            CompressionMethod::STORE
            | CompressionMethod::DEFLATE
            | CompressionMethod::DEFLATE64 => return Ok(()),
            CompressionMethod::BZIP2 => "bzip2",
            CompressionMethod::LZMA => "LZMA",
            CompressionMethod::PPMD => "PPMd",
            CompressionMethod::XZ => "xz",
            CompressionMethod::ZSTD => "Zstandard",
            _ => "a rare method",
        }
        .into(),
    ))
}

/// A zip that is looked into without being unpacked.
pub struct Listing {
    zip: Zip,
    /// As they are once it is unpacked.
    pub names: Vec<PathBuf>,
}

impl Listing {
    pub fn of(path: &Path) -> Option<Self> {
        let zip = Zip::open(open_without_waiting(path).ok()?, false).ok()?;
        let names = zip.names(Some(NameEncoding::ZIP_STANDARD)).ok()?.into_iter();
        let plain = |name: Vec<u8>| {
            let name = PathBuf::from(OsString::from_vec(name));
            name.components().filter(|part| *part != Component::CurDir).collect()
        };
        Some(Self { zip, names: names.map(plain).collect() })
    }

    pub fn entry(&mut self, index: usize) -> io::Result<impl io::Read + '_> {
        self.zip.0.by_index(index).map_err(io::Error::other)
    }
}
