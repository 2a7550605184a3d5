//! Text that came from users: decoding it, ordering it, and the words in which messages speak of it.

mod look_alikes;
mod natural;

pub use look_alikes::{in_latin, look_alike};
pub use natural::natural_order;

/// Bytes as text, with each byte that is not UTF-8 spelled `\xNN`.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The known name that a mistyped one most likely stands for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let similarity = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    known.into_iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}

/// The name of a character that word processors and web pages slip into text, and that looks like
/// ASCII or like nothing.
pub fn pasted_character(character: char) -> Option<String> {
    let name = match character {
        '\u{A0}' => "no-break space",
        '\u{AD}' => "soft hyphen",
        '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' => "typographic space",
        '\u{200B}' | '\u{2060}' => "zero-width space",
        '\u{200E}' | '\u{200F}' => "direction mark",
        '\u{2018}' | '\u{2019}' | '\u{201C}' | '\u{201D}' => "curly quote",
        '\u{2013}' | '\u{2014}' | '\u{2212}' => "typographic dash",
        '\u{2028}' | '\u{2029}' => "line separator",
        '\u{3000}' => "ideographic space",
        '\u{FEFF}' => "byte order mark",
        '\u{FF08}' | '\u{FF09}' | '\u{FF0C}' | '\u{FF1A}' | '\u{FF1B}' => "full-width punctuation",
        _ => return None,
    };
    Some(format!("U+{:04X} ({name})", character as u32))
}
