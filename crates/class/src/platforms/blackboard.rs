//! Blackboard. Its source is closed, so this was checked against the names and receipts that public
//! tools parse, such as kwurst/bb-file-cleanup and jeroendoggen/blackboard-analysis-tools on GitHub.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::DateTime;
use judge_files::Blob;

use super::Platform;
use super::label::{Content, Label, Mark};
use crate::receipt::{Receipt, ReceiptTime};
use crate::tree::{Item, Kind};

const TIME: &str = "0000-00-00-00-00-00";
const LARGEST_RECEIPT: u64 = 1 << 20;

/// `TITLE_USERNAME_attempt_TIME`, then `_FILE` for an upload or `.txt` for the attempt's receipt.
/// `attempt` may be translated, and the title and the username may hold underscores.
pub struct Name<'a> {
    /// `TITLE_USERNAME`.
    owner: &'a str,
    pub is_english: bool,
    time: DateTime,
    /// All up to the end of the time.
    attempt: &'a str,
    rest: &'a str,
}

impl<'a> Name<'a> {
    pub fn read(name: &'a str) -> Option<Self> {
        name.match_indices('_').find_map(|(at, _)| {
            let (attempt, rest) = name.split_at_checked(at + 1 + TIME.len())?;
            let time = Some(&attempt[at + 1..])
                .filter(|it| it.replace(|it: char| it.is_ascii_digit(), "0") == TIME)?;
            let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?;
            let (owner, word) = name[..at].rsplit_once('_').filter(|(it, _)| it.contains('_'))?;
            Some(Self { owner, is_english: word == "attempt", time, attempt, rest })
        })
    }

    pub fn upload(&self) -> Option<&'a str> {
        self.rest.strip_prefix('_')
    }
}

/// What the receipts in one folder say.
#[derive(Default)]
pub struct Receipts<'a> {
    /// By attempt, where its receipt bears its name out.
    usernames: HashMap<&'a str, &'a str>,
    /// By a file's name in the download: its receipt's name, and the name that it was uploaded under.
    uploads: HashMap<String, (&'a str, String)>,
    with_uploads: BTreeSet<&'a str>,
    titles: BTreeSet<&'a str>,
    /// What all names start with, which stands for the title where no receipt gives it.
    shared_start: &'a str,
}

impl<'a> Receipts<'a> {
    pub fn among(entries: &'a [Item]) -> Self {
        let (mut receipts, mut owners) = (Self::default(), BTreeSet::new());
        for entry in entries.iter().filter(|it| matches!(it.kind, Kind::File | Kind::Archive)) {
            let Some(name) = Name::read(&entry.name) else { continue };
            owners.extend(name.is_english.then_some(name.owner));
            if name.rest != ".txt" {
                receipts.with_uploads.insert(name.attempt);
                continue;
            }
            let text = Blob::open(&entry.path).and_then(|it| it.into_text().head(LARGEST_RECEIPT));
            let text = String::from_utf8_lossy(&text.unwrap_or_default()).into_owned();
            let Some((title, username)) = split_owner(name.owner, &text) else { continue };
            receipts.usernames.insert(name.attempt, username);
            receipts.titles.insert(title);
            for (own, stored) in listed_files(&text) {
                // A file that is named for another attempt is never this one's.
                if Name::read(stored).is_none_or(|it| it.attempt == name.attempt) {
                    receipts.uploads.insert(stored.into(), (&entry.name, own.into()));
                    receipts.with_uploads.insert(name.attempt);
                }
            }
        }
        if let (Some(first), Some(last)) = (owners.first(), owners.last()) {
            let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
            receipts.shared_start = starts.find(|it| last.starts_with(it)).unwrap_or_default();
        }
        receipts
    }

    pub fn label<'l>(&'l self, file: &'l str) -> Option<Label<'l>> {
        let listed = self.uploads.get(file);
        let name = Name::read(listed.map_or(file, |(receipt, _)| receipt))?;
        let (username, mark) = match self.usernames.get(name.attempt) {
            Some(username) => (*username, Mark::Certain),
            None if name.is_english => (self.without_title(name.owner)?, Mark::Likely),
            None => return None,
        };
        let content = match listed {
            Some((_, own)) => Content::Upload(own),
            None if name.rest != ".txt" => Content::Upload(name.upload().unwrap_or(file)),
            None if self.with_uploads.contains(name.attempt) => Content::Record,
            None => Content::Typed,
        };
        Some(Label {
            attempt: name.attempt,
            receipt: Receipt { time: Some(ReceiptTime::Local(name.time)), is_late: false },
            mark,
            ..Label::new(Platform::Blackboard, username, username, content)
        })
    }

    /// Too little is cut sooner than too much, which would merge `a_ng` and `b_ng`.
    fn without_title<'o>(&self, owner: &'o str) -> Option<&'o str> {
        let after_title = |title: &&str| owner.strip_prefix(title)?.strip_prefix('_');
        let unshared = || owner.strip_prefix(self.shared_start).filter(|it| *it != owner);
        let rest = self.titles.iter().rev().find_map(after_title).or_else(unshared);
        rest.or_else(|| Some(owner.split_once('_')?.1)).filter(|it| !it.is_empty())
    }
}

/// A receipt starts `Name: Jane Doe (jdoe)` in some language, or with a group's name after the colon.
fn split_owner<'o>(owner: &'o str, receipt: &str) -> Option<(&'o str, &'o str)> {
    let value = value_of(receipt.lines().next()?)?;
    let bracketed = value.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map(|(_, it)| it);
    [value].into_iter().chain(bracketed).filter(|it| !it.is_empty()).find_map(|username| {
        let title = owner.strip_suffix(username)?.strip_suffix('_')?;
        Some((title, &owner[title.len() + 1..]))
    })
}

/// It ends with two indented lines for each file: its own name, and its name in the download, which
/// may be mangled. What the student typed comes before those.
fn listed_files(receipt: &str) -> Vec<(&str, &str)> {
    let lines = receipt.lines().rev().filter(|it| !it.trim().is_empty());
    let values = Vec::from_iter(lines.take_while(|it| it.starts_with('\t')).filter_map(value_of));
    let pairs = values.chunks_exact(2).map(|pair| (pair[1], pair[0]));
    pairs.filter_map(|(own, stored)| Some((own.rsplit(['/', '\\']).next()?, stored))).collect()
}

fn value_of(line: &str) -> Option<&str> {
    line.split_once([':', '：']).map(|(_, value)| value.trim())
}
