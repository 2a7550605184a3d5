//! Finds people by the ways in which their ids and names get written.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A name of more words is tried only in the order that it has.
const MOST_WORDS: usize = 12;

/// From the surest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Likeness {
    Id,
    /// An e-mail address's first part, or a number less its leading zeros.
    ShortId,
    /// The same words in the same order.
    Name,
    /// Starting at any word, and without spaces.
    Squeezed,
    Unaccented,
}

/// People are numbers here.
#[derive(Debug, Default)]
pub struct Spellings(HashMap<(Likeness, String), BTreeSet<usize>>);

impl Spellings {
    pub fn add_id(&mut self, person: usize, id: &str) {
        let id = folded(id);
        let short = id.split('@').next().unwrap_or_default();
        self.add(person, Likeness::ShortId, without_zeros(short).into());
        self.add(person, Likeness::Id, id);
    }

    pub fn add_name(&mut self, person: usize, name: &str) {
        let mut words = words(name);
        self.add(person, Likeness::Name, words.join(" "));
        for _ in 0..if words.len() > MOST_WORDS { 1 } else { words.len() } {
            self.add(person, Likeness::Unaccented, unaccented(&words.concat()));
            self.add(person, Likeness::Squeezed, words.concat());
            words.rotate_left(1);
        }
    }

    fn add(&mut self, person: usize, likeness: Likeness, key: String) {
        if !key.is_empty() {
            self.0.entry((likeness, key)).or_default().insert(person);
        }
    }

    fn get(&self, likeness: Likeness, key: String) -> BTreeSet<usize> {
        self.0.get(&(likeness, key)).cloned().unwrap_or_default()
    }

    pub fn with_id(&self, id: &str) -> BTreeSet<usize> {
        let (id, exact) = (folded(id), self.get(Likeness::Id, folded(id)));
        if exact.is_empty() {
            self.get(Likeness::ShortId, without_zeros(&id).into())
        } else {
            exact
        }
    }

    /// Those whom it fits best.
    pub fn with_name(&self, name: &str) -> BTreeSet<usize> {
        self.by_likeness(name).find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn may_be_called(&self, person: usize, name: &str) -> bool {
        self.by_likeness(name).any(|it| it.contains(&person))
    }

    fn by_likeness(&self, name: &str) -> impl Iterator<Item = BTreeSet<usize>> {
        let words = words(name);
        let keys = [
            (Likeness::Name, words.join(" ")),
            (Likeness::Squeezed, words.concat()),
            (Likeness::Unaccented, unaccented(&words.concat())),
        ];
        keys.into_iter().map(|(likeness, key)| self.get(likeness, key))
    }

    /// Those whose id or name it is, or both, as in `Jane Doe (71)` and `71_doe_jane`.
    pub fn find(&self, text: &str) -> BTreeSet<usize> {
        let exact = self.get(Likeness::Id, folded(text));
        if !exact.is_empty() {
            return exact;
        }
        let either = &self.with_id(text) | &self.with_name(text);
        if !either.is_empty() {
            return either;
        }
        let text = text.trim_end_matches(')');
        let splits = text.match_indices([' ', '_', '-', '(']).take(2 * MOST_WORDS);
        let halves = splits.map(|(at, _)| (&text[..at], &text[at + 1..]));
        let with_both = |(id, name): (&str, &str)| {
            Vec::from_iter(self.with_id(id).into_iter().filter(|it| self.may_be_called(*it, name)))
        };
        halves.flat_map(|(a, b)| [(a, b), (b, a)]).flat_map(with_both).collect()
    }
}

pub fn folded(text: &str) -> String {
    // By way of upper case, so that `ß` is `ss`.
    text.trim().nfkc().collect::<String>().to_uppercase().to_lowercase().nfc().collect()
}

/// `Doe, Jane` gives those of `Jane Doe`.
pub fn words(name: &str) -> Vec<String> {
    let name = folded(name).replace(['\'', '’'], "");
    let (family, given) = name.split_once(',').unwrap_or(("", &name));
    let is_gap = |it: char| !it.is_alphanumeric() && !is_combining_mark(it);
    let words = given.split(is_gap).chain(family.split(is_gap));
    words.filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
pub fn unaccented(text: &str) -> String {
    text.nfd().filter(|it| !('\u{300}'..='\u{36F}').contains(it)).collect()
}

/// A spreadsheet drops them.
fn without_zeros(id: &str) -> &str {
    if id.bytes().all(|it| it.is_ascii_digit()) { id.trim_start_matches('0') } else { id }
}

#[test]
fn people_are_found_however_they_are_written() {
    let mut all = Spellings::default();
    let people = [
        ("71", "Doe, Jane"),
        ("zng@example.org", "Zoë O'Ng"),
        ("s3", "Li Wei"),
        ("s4", "Wei Li"),
        ("s5", "Sam Roß"),
        ("s6", "Sam Ross"),
    ];
    for (person, (id, name)) in people.into_iter().enumerate() {
        all.add_id(person, id);
        all.add_name(person, name);
    }
    for (texts, found) in [
        (
            "71|0071|Jane Doe|DOE, JANE|doejane|jane_doe|Doe Jane|71_doe_jane|Jane Doe (71)",
            &[0][..],
        ),
        ("ZNG@example.org|zng|Zoe\u{308} ONg|ongzoë|zoe-ong", &[1]),
        ("Li Wei|Wei, Li|S3", &[2]),
        ("liwei", &[2, 3]),
        ("sam ross", &[4, 5]),
        ("Sam Ross (s6)", &[5]),
        ("|Jane|Doe|7|Jane Doe (s3)|71 sum|zng@example.com", &[]),
    ] {
        for text in texts.split('|') {
            assert_eq!(Vec::from_iter(all.find(text)), found, "{text}");
        }
    }
}
