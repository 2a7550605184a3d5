//! Asks for the encoding of names that are not UTF-8, where one matters.

use std::cell::LazyCell;
use std::path::Path;

use bstr::ByteSlice;
use judge_files::Blob;
use judge_formats::archive::NameEncoding;
use judge_model::{Diagnostic, Severity};

use crate::Result;
use crate::config::CONFIG_FILE;
use crate::decisions::{DECISIONS_FILE, line};
use crate::owners::HandIn;
use crate::platforms::upload_name;
use crate::search::Search;
use crate::tree::{Item, Kind, Node, stem};

/// What Windows writes in zips around the world, and what older systems wrote on disk.
const USUAL: &str = "gbk shift_jis euc-kr big5 cp850 cp866 windows-1252 cp852 cp857 windows-1251 cp737 cp862 cp720 cp874";
/// A message quotes no more lines.
const MOST_CHOICES: usize = 10;
const MOST_TEXT: u64 = 1 << 20;

/// Fails where a grade depends on it. Returns a warning where only a row's name does.
pub fn require_legible<'h>(
    search: &Search,
    hand_ins: impl IntoIterator<Item = &'h HandIn<'h>>,
) -> Result<Option<Diagnostic>> {
    let mut warning = None;
    for hand_in in hand_ins {
        let uploads = || hand_in.uploads.iter().map(|(_, it)| it).chain(&hand_in.typed);
        // The name may be that of a folder around the upload.
        let mut places = uploads().flat_map(|it| it.shown.ancestors());
        if hand_in.author.name.contains("\\x")
            && let Some(place) = places.find(|it| is_illegible(search, it))
        {
            let ask = || question(search, place, "a contestant's");
            // In an archive, that byte is either half a character or the end of a folder's name.
            if bytes_of(place).contains(&b'\\') && uploads().any(|it| it.depth > 0) {
                return Err(ask());
            }
            warning.get_or_insert_with(|| Diagnostic { severity: Severity::Warning, ..ask() });
        }
        let mut items = Vec::new();
        uploads().for_each(|it| gather(search, it, &mut items));
        let texts = LazyCell::new(|| sources(search, &items));
        let mut illegible = items.iter().filter(|it| is_illegible(search, &it.shown));
        if let Some(item) = illegible.find(|it| is_needed(search, it, &texts)) {
            return Err(question(search, &item.shown, "one that a program needs"));
        }
    }
    Ok(warning)
}

fn bytes_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn is_illegible(search: &Search, path: &Path) -> bool {
    search.tree.decoded(bytes_of(path)).is_none()
}

fn gather<'n>(search: &Search, item: &'n Item, items: &mut Vec<&'n Node>) {
    if !matches!(item.kind, Kind::Clutter(_)) && !search.decisions.ignores(&item.shown) {
        items.push(item);
        item.listed().iter().for_each(|it| gather(search, it, items));
    }
}

fn is_source(search: &Search, item: &Node) -> bool {
    search.tree.profile(item, upload_name(&item.name)).is_some()
}

fn sources(search: &Search, items: &[&Node]) -> Vec<Vec<u8>> {
    let sources = items.iter().filter(|it| it.kind == Kind::File && is_source(search, it));
    let read = |it: &&Node| Blob::open(&it.path).and_then(|it| it.into_text().head(MOST_TEXT)).ok();
    // Only these can spell such a name.
    sources.filter_map(read).filter(|it| !it.is_ascii()).collect()
}

/// Whether in some encoding it is a problem's name, or one that a source of its author's uses.
fn is_needed(search: &Search, item: &Node, texts: &[Vec<u8>]) -> bool {
    readings(&item.shown).any(|(_, name)| {
        let name = upload_name(&name);
        let uses = match item.kind {
            Kind::Folder => {
                vec![format!("{name}/"), format!("from {name}"), format!("import {name}")]
            }
            _ if is_source(search, item) => {
                let keywords = ["from", "import", "class", "mod"].iter();
                let named = keywords.map(|keyword| format!("{keyword} {}", stem(name)));
                named.chain([name.into(), format!("./{}", stem(name))]).collect()
            }
            _ => vec![name.into()],
        };
        ((item.is_container() || is_source(search, item))
            && search.problem_with_id(stem(name)).is_some())
            || uses.iter().any(|words| texts.iter().any(|text| text.contains_str(words)))
    })
}

/// Each usual encoding that the name can be in, with how it then reads.
fn readings(path: &Path) -> impl Iterator<Item = (&'static str, String)> {
    USUAL.split(' ').filter_map(|label| {
        Some((label, label.parse::<NameEncoding>().ok()?.decode(bytes_of(path))?))
    })
}

fn question(search: &Search, path: &Path, whose: &str) -> Diagnostic {
    let has_workspace = search.workspace.root.is_some();
    let is_words = |name: &str| name.chars().all(|it| it.is_ascii() || it.is_alphabetic());
    let (mut likely, others): (Vec<_>, Vec<_>) = readings(path).partition(|(_, it)| is_words(it));
    likely.extend(others);
    let choices = likely.into_iter().take(MOST_CHOICES).map(|(label, name)| match has_workspace {
        true => format!("name_encoding = \"{label}\"  # {}", name.escape_debug()),
        false => format!("--name-encoding {label}  # {}", name.escape_debug()),
    });
    let mut message = match search.tree.encoding {
        Some(stated) => format!("this name is {whose}, and is neither in UTF-8 nor in {stated}. "),
        None => format!("this name is {whose}, and is not in UTF-8. "),
    };
    message += &match has_workspace {
        true => format!("Put the line that reads right at the top of {CONFIG_FILE}"),
        false => "Add the option that reads right".into(),
    };
    if search.tree.encoding.is_some() {
        let ignoring = line("ignore", &[&search.workspace.label(path)], true);
        message += &format!(", or rename it, or leave it out with {ignoring} in {DECISIONS_FILE}");
    }
    Diagnostic::error(message).in_file(path).quoting(Vec::from_iter(choices).join("\n"))
}
