//! Unpacks zip, tar and 7z archives into the cache.

mod entry;
mod format;
mod names;
mod seven_zip;
mod tar;
mod unpacking;
mod zip;

use std::ffi::OsStr;
use std::io::{BufReader, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use judge_cache::Cache;
use judge_files::{Blob, Digest, Key, open_without_waiting};
use judge_model::{ByteSize, Diagnostic};
pub use names::NameEncoding;

use self::entry::{Count, Fault, Visit};
use self::format::Format;
use self::seven_zip::SevenZip;
use self::unpacking::{Taken, Unpacking};
pub(crate) use self::zip::Listing;
use self::zip::Zip;
use crate::Result;

const LIMITS: Limits = Limits { size: ByteSize::mib(8 << 10), entries: 250_000 };
const MAX_DEPTH: usize = 32;
/// What a file or a folder takes on disk besides its contents.
const BLOCK: u64 = 4096;

#[derive(Clone, Copy)]
struct Limits {
    /// Of all files together, unpacked.
    size: ByteSize,
    entries: usize,
}

/// By its name.
pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || has_ending(path, &[".7z", ".tar", ".tar.gz", ".tgz"])
}

/// By its name.
pub fn is_zip(path: &Path) -> bool {
    has_ending(path, &[".zip", ".kpp"])
}

/// Unless its first bytes say that it is something else.
pub fn may_be_zip(path: &Path) -> bool {
    let head = Blob::open(path).and_then(|it| it.head(format::HEAD)).unwrap_or_default();
    matches!(Format::of(&head), Ok(None | Some(Format::Zip)))
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    endings.iter().any(|it| name.ends_with(it)) && !path.is_dir()
}

/// The folder that holds the archive's contents. It is named like the archive.
///
/// The names in a zip that are not UTF-8 are read in `encoding`. Others that are not keep their bytes.
pub fn unpack(archive: &Path, cache: &Cache, encoding: Option<NameEncoding>) -> Result<PathBuf> {
    unpack_within(archive, cache, encoding, LIMITS)
}

/// What it would take on disk, by what it states, as far as it can be read. Counting stops once past `most`.
pub fn unpacked_size(archive: &Path, most: u64) -> u64 {
    let mut total = 0u64;
    if let Ok((_, Ok(reader))) = Reader::open(archive) {
        reader.sizes(&mut |size| {
            total = total.saturating_add(size).saturating_add(BLOCK);
            total <= most
        });
    }
    total
}

/// The first few names in a zip, even in one that cannot be opened.
pub fn first_names(archive: &Path) -> Vec<String> {
    zip::first_names(&Blob::open(archive).and_then(|it| it.head(64 << 10)).unwrap_or_default())
}

fn unpack_within(
    archive: &Path,
    cache: &Cache,
    encoding: Option<NameEncoding>,
    limits: Limits,
) -> Result<PathBuf> {
    let unreadable = |error| Diagnostic::unreadable(archive, error);
    let blob = Blob::open(archive).map_err(unreadable)?;
    if blob.stored_len() > limits.size.0 {
        return Err(too_large(archive, limits));
    }
    let key =
        Key::new("archive").with(Digest::of(&blob).map_err(unreadable)?).with_debug(&encoding);
    let name = Path::new(archive.file_name().unwrap_or(OsStr::new("archive")));
    cache.package(key, name, |folder| {
        let (format, reader) = Reader::open(archive)?;
        let explained = |fault| explained(fault, format, archive);
        let (reader, mut stated) = (reader.map_err(explained)?, Taken::default());
        let mut unpacking = Unpacking::new(archive, folder, limits);
        reader.listed_sizes(&mut |size| {
            stated.add(size);
            true
        });
        unpacking.check(stated)?;
        reader.read(encoding, &mut |entry| unpacking.add(entry)).map_err(explained)?;
        unpacking.link()
    })
}

enum Reader {
    Zip(Zip),
    Tar(Box<dyn Read>),
    SevenZip(Box<SevenZip>),
}

impl Reader {
    /// By its contents. The outer error is for what is no archive that judge opens.
    fn open(path: &Path) -> Result<(Format, Result<Self, Fault>)> {
        let unreadable = |error| Diagnostic::unreadable(path, error);
        let refused = |message: &str| Diagnostic::error(message).in_file(path);
        let head = Blob::open(path).and_then(|it| it.head(format::HEAD)).map_err(unreadable)?;
        let file = open_without_waiting(path).map_err(unreadable)?;
        let Some(format) = Format::of(&head).map_err(|what| refused(&what))? else {
            let zip = Zip::open(file, false).map_err(|_| refused(format::why_no_archive(&head)))?;
            return Ok((Format::Zip, Ok(Self::Zip(zip))));
        };
        let reader = match format {
            Format::Zip => Zip::open(file, true).map(Self::Zip),
            Format::Tar => Ok(Self::Tar(Box::new(BufReader::new(file)))),
            Format::TarGz => Ok(Self::Tar(Box::new(MultiGzDecoder::new(file)))),
            Format::SevenZ => SevenZip::open(file).map(|it| Self::SevenZip(it.into())),
        };
        Ok((format, reader))
    }

    /// Those that are known without reading all of it.
    fn listed_sizes(&self, count: Count) {
        match self {
            Self::Zip(zip) => zip.sizes(count),
            Self::SevenZip(archive) => archive.sizes(count),
            Self::Tar(_) => {}
        }
    }

    fn sizes(self, count: Count) {
        match self {
            Self::Tar(stream) => tar::sizes(stream, count),
            listed => listed.listed_sizes(count),
        }
    }

    fn read(self, encoding: Option<NameEncoding>, visit: Visit) -> Result<(), Fault> {
        match self {
            Self::Zip(zip) => zip.read(encoding, visit),
            Self::Tar(stream) => tar::read(stream, visit),
            Self::SevenZip(archive) => archive.read(visit),
        }
    }
}

fn explained(fault: Fault, format: Format, archive: &Path) -> Diagnostic {
    let format = format.name();
    let message = match fault {
        Fault::Refused(refusal) => return *refusal,
        Fault::Damaged(cause) => format!("is not a whole {format} archive: {cause}"),
        Fault::Encrypted => format!("is a {format} archive that needs a password"),
        Fault::Duplicate => "holds two files of the same name".into(),
        Fault::Method(name) => format!(
            "is a {format} archive compressed with {name}, which judge does not read; \
             pack it again with the usual settings"
        ),
    };
    Diagnostic::error(message).in_file(archive)
}

#[derive(Debug, thiserror::Error)]
pub enum BadPath {
    #[error("leads outside the package")]
    Outside,
    #[error("lies deeper than the limit of {MAX_DEPTH} folders")]
    TooDeep,
}

/// A relative path that stays where it starts.
pub fn inner_path(name: &Path) -> Result<PathBuf, BadPath> {
    let mut path = PathBuf::new();
    for part in name.components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            _ => return Err(BadPath::Outside),
        }
    }
    if path.components().count() > MAX_DEPTH {
        return Err(BadPath::TooDeep);
    }
    Ok(path)
}

fn too_large(archive: &Path, limits: Limits) -> Diagnostic {
    Diagnostic::error(format!("holds more than the limit of {}", limits.size)).in_file(archive)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{Cursor, Write};

    use ::zip::ZipWriter;
    use ::zip::write::SimpleFileOptions;

    use super::*;

    fn refusal(
        edit: impl Fn(&mut Vec<u8>),
        fill: impl Fn(&mut ZipWriter<Cursor<Vec<u8>>>),
    ) -> String {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        fill(&mut writer);
        let mut bytes = writer.finish().unwrap().into_inner();
        edit(&mut bytes);
        let folder = tempfile::tempdir().unwrap();
        let (zip, cache) =
            (folder.path().join("x.zip"), Cache::open(folder.path(), Cache::USUAL_LIMIT).unwrap());
        let store = cache.root().join("packages");
        fs::write(&zip, bytes).unwrap();
        let limits = Limits { size: ByteSize::mib(1), entries: 20 };
        let message = unpack_within(&zip, &cache, None, limits).unwrap_err().message;
        assert!(store.read_dir().unwrap().all(|entry| entry.unwrap().path().is_file()));
        message
    }

    #[test]
    fn size_is_limited_whatever_the_archive_states() {
        const SIZE: u32 = 2 << 20;
        let zeros = |writer: &mut ZipWriter<_>| {
            writer.start_file("zeros", SimpleFileOptions::default()).unwrap();
            writer.write_all(&vec![0; SIZE as usize]).unwrap();
        };
        assert_eq!(refusal(|_| {}, zeros), "holds more than the limit of 1 MiB");
        let understate = |bytes: &mut Vec<u8>| {
            *bytes = bstr::ByteSlice::replace(&bytes[..], SIZE.to_le_bytes(), 9u32.to_le_bytes());
        };
        let message = refusal(understate, zeros);
        // The limit on a contestant's zips relies on this.
        assert!(message.contains("larger than its declared"), "{message}");
    }

    #[test]
    fn entries_are_limited_also_where_links_multiply_them() {
        let options = SimpleFileOptions::default();
        let files = |writer: &mut ZipWriter<_>| {
            (0..21).for_each(|number| writer.start_file(number, options).unwrap());
        };
        let links = |writer: &mut ZipWriter<_>| {
            for (level, name) in (0..6).flat_map(|level| [(level, "a"), (level, "b")]) {
                let target = format!("../{}", level + 1);
                writer.add_symlink(format!("{level}/{name}"), target, options).unwrap();
            }
        };
        assert_eq!(refusal(|_| {}, files), "holds more than the limit of 20 entries");
        assert_eq!(refusal(|_| {}, links), "holds more than the limit of 20 entries");
    }
}
