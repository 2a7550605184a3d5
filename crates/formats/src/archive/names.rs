//! The encodings that names of files have where they are not UTF-8.

use std::fmt;
use std::str::FromStr;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameEncoding {
    /// One that browsers know.
    Web(&'static Encoding),
    /// A code page of DOS, in which Windows writes the names in a zip.
    Dos(u16),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is no encoding for names; some are cp437, cp850, cp866, windows-1252, gbk, big5, shift_jis and euc-kr"
)]
pub struct UnknownEncoding(String);

impl NameEncoding {
    /// What the zip format says that names are in, unless they are marked as UTF-8.
    pub const ZIP_STANDARD: Self = Self::Dos(437);

    /// `None` if the bytes are not in this encoding.
    pub fn decode(self, name: &[u8]) -> Option<String> {
        match self {
            Self::Web(encoding) => {
                encoding.decode_without_bom_handling_and_without_replacement(name).map(Into::into)
            }
            Self::Dos(page) => DECODING_TABLE_CP_MAP.get(&page)?.decode_string_checked(name),
        }
    }
}

impl FromStr for NameEncoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let lower = label.trim().to_lowercase();
        let page = lower.trim_start_matches("cp").trim_start_matches("ibm").parse::<u16>().ok();
        let web = match page {
            Some(932) => "shift_jis",
            Some(936) => "gbk",
            Some(949) => "euc-kr",
            Some(950) => "big5",
            Some(page) if DECODING_TABLE_CP_MAP.contains_key(&page) => return Ok(Self::Dos(page)),
            _ => &lower,
        };
        let known = Encoding::for_label(web.as_bytes()).filter(|it| it.is_ascii_compatible());
        known.map(Self::Web).ok_or_else(|| UnknownEncoding(label.into()))
    }
}

impl fmt::Display for NameEncoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Web(encoding) => f.write_str(&encoding.name().to_lowercase()),
            Self::Dos(page) => write!(f, "cp{page}"),
        }
    }
}

/// Archives made on Windows may separate folders with backslashes. In an unknown encoding, that
/// byte after one that is not ASCII may be half a character, as in Shift-JIS, GBK and Big5.
pub fn with_slashes(name: &[u8]) -> Vec<u8> {
    let is_text = str::from_utf8(name).is_ok();
    let separates = |at: usize| is_text || at == 0 || name[at - 1].is_ascii();
    let bytes = name.iter().enumerate();
    bytes.map(|(at, &byte)| if byte == b'\\' && separates(at) { b'/' } else { byte }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_go_by_their_usual_names() {
        for (label, bytes, name) in [
            ("CP437", &b"Jos\x82"[..], Some("José")),
            ("850", b"S\x9Bren", Some("Søren")),
            ("latin1", b"Jos\xE9", Some("José")),
            ("cp1251", b"\xDF", Some("Я")),
            ("cp866", b"\x9F", Some("Я")),
            ("cp932", b"\x94\x5C", Some("能")),
            ("GB2312", b"\xD5\xC5", Some("张")),
            ("Shift_JIS", b"Jos\x82", None),
        ] {
            let encoding: NameEncoding = label.parse().unwrap();
            assert_eq!(encoding.decode(bytes).as_deref(), name, "{label}");
            assert_eq!(encoding.to_string().parse::<NameEncoding>().unwrap(), encoding);
        }
        for label in ["", "utf-16", "iso-2022-jp", "cp1", "chinese windows"] {
            assert!(label.parse::<NameEncoding>().is_err(), "{label}");
        }
    }
}
