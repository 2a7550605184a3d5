//! Work under a name that the roster lacks may be that of someone on it who seems to have none.

use std::collections::HashSet;

use super::Person;
use super::spellings::{folded, unaccented, words};

/// Of the letters of a whole name, as a slip or two leaves them.
const LEAST_LIKENESS: f64 = 0.75;
/// With more, the roster is likely another class's, and comparing all pairs would be slow.
const MOST_NAMES: usize = 50;

#[derive(Default)]
pub struct Strangers {
    /// As a group's name may stand for anyone.
    pub may_be_anyone: bool,
    /// Their ids, and the words of their names.
    words: HashSet<String>,
    /// Without spaces.
    names: HashSet<String>,
}

impl Strangers {
    pub fn add(&mut self, name: &str, id: Option<&str>) {
        let words = words(&unaccented(name));
        self.names.insert(words.concat());
        self.words.extend(words.into_iter().chain(id.map(folded)));
    }

    /// Why their 0 is not final.
    pub fn doubt(&self, person: &Person) -> Option<String> {
        let (words, id) = (words(&unaccented(&person.name)), folded(&person.id));
        let own = [words.concat(), words.iter().rev().cloned().collect(), id.clone()];
        let is_alike = |name: &String| {
            own.iter().any(|it| strsim::normalized_levenshtein(it, name) >= LEAST_LIKENESS)
        };
        let may_be_one = self.may_be_anyone
            || self.names.len() > MOST_NAMES
            || words.iter().chain([&id]).any(|it| self.words.contains(it))
            || self.names.iter().any(is_alike);
        may_be_one.then(|| "work that came under another name may be theirs".into())
    }
}

#[test]
fn among_many_strangers_nobody_is_surely_absent() {
    let person = Person { id: "s1".into(), name: "Ann Lee".into(), is_staff: false, row: 0 };
    let mut strangers = Strangers::default();
    (0..MOST_NAMES).for_each(|at| strangers.add(&format!("guest{at}"), None));
    assert_eq!(strangers.doubt(&person), None);
    strangers.add("Zed", None);
    assert!(strangers.doubt(&person).is_some());
}
