//! What a file is by its first bytes, whatever it is called.

use std::io::Read;

use flate2::read::MultiGzDecoder;
use tar::Header;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
    SevenZ,
}

/// Enough to reach the first header of a compressed tar.
pub const HEAD: u64 = 8 << 10;
const TAR_BLOCK: usize = 512;

const NOT_OPENED: [(&[u8], &str); 4] = [
    (b"Rar!", "a RAR archive"),
    (b"BZh", "compressed with bzip2"),
    (b"\xFD7zXZ\0", "compressed with xz"),
    (b"\x28\xB5\x2F\xFD", "compressed with Zstandard"),
];
const NO_ARCHIVES: [(&[u8], &str); 5] = [
    (b"%PDF", "a PDF"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"L\0\0\0\x01\x14\x02\0", "a Windows shortcut"),
    (b"book\0\0\0\0mark", "a macOS alias"),
];

impl Format {
    /// `None` if nothing is known to start so. The error says what the file is instead.
    pub fn of(head: &[u8]) -> Result<Option<Self>, String> {
        let among = |table: &[(&[u8], &'static str)]| {
            table.iter().find(|(start, _)| head.starts_with(start)).map(|(_, what)| *what)
        };
        // A tar starts with a name, which may look like anything.
        if is_tar(head) {
            Ok(Some(Self::Tar))
        } else if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            Ok(Some(Self::Zip))
        } else if head.starts_with(b"7z\xBC\xAF\x27\x1C") {
            Ok(Some(Self::SevenZ))
        } else if head.starts_with(b"\x1F\x8B") {
            let mut inner = Vec::new();
            // One that is cut short is found to be so when it is read.
            match MultiGzDecoder::new(head).take(TAR_BLOCK as u64).read_to_end(&mut inner) {
                Ok(_) if !is_tar(&inner) => Err(not_opened("one file compressed with gzip")),
                _ => Ok(Some(Self::TarGz)),
            }
        } else if let Some(what) = among(&NOT_OPENED) {
            Err(not_opened(what))
        } else if let Some(what) = among(&NO_ARCHIVES) {
            Err(format!("is {what}, not an archive"))
        } else {
            Ok(None)
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::Tar => "tar",
            Self::TarGz => "tar.gz",
            Self::SevenZ => "7z",
        }
    }
}

/// Of a file whose start is no format's.
pub fn why_no_archive(head: &[u8]) -> &'static str {
    let text = String::from_utf8_lossy(head).to_lowercase();
    if head.is_empty() {
        "is an empty file, not an archive"
    } else if head.contains(&0) {
        "is no zip, tar or 7z archive, or its start is damaged"
    } else if text.contains("<!doctype html") || text.contains("<html") {
        "is a web page, not an archive, as when a site asks for a login in place of a download"
    } else {
        "is text, not an archive"
    }
}

fn not_opened(what: &str) -> String {
    format!("is {what}, which judge does not open; unpack it, or make it a zip, a tar.gz or a 7z")
}

/// The oldest format has no mark, only a checksum.
fn is_tar(head: &[u8]) -> bool {
    let Some(header) = head.get(..TAR_BLOCK).map(Header::from_byte_slice) else { return false };
    let mut summed = header.clone();
    summed.set_cksum();
    header.as_ustar().is_some()
        || header.as_gnu().is_some()
        || header.cksum().ok() == summed.cksum().ok()
}
