//! A plain folder that holds the tests of several problems, as `A1.in` and `B1.in` beside A.cpp and B.cpp.
//!
//! A test is a problem's if its name starts with that problem's prefix. One that starts with none is everyone's,
//! so that a doubt shows as a failure and never as a missing test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_files::entries;

use crate::languages::family_of;
use crate::namings::{self, Role};
use crate::pairs::{DATA, OWN_PLACES, Place};

const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];
/// What people call the programs around a solution, and the tests that those make.
const HELPERS: &str = "gen generate generator random rand brute naive stress check checker validator \
    interactor template data max min big small large slow fast tle wa wrong";

/// All in lower case.
pub struct SharedFolder {
    /// The names of its sources, without extensions.
    stems: BTreeSet<String>,
    /// From the place in which tests are looked for.
    inputs: Vec<String>,
}

/// Tells one problem's files from those of the others.
#[derive(Default)]
pub struct Share {
    own: String,
    /// The prefixes of the others.
    pub others: Vec<String>,
}

impl SharedFolder {
    /// What cannot be listed is left for the loader to report.
    pub fn read(folder: &Path) -> Self {
        let listed = entries(folder).unwrap_or_default();
        let sources = listed.iter().filter(|path| family_of(path).is_some());
        let stems = sources.filter_map(|path| path.file_stem()?.to_str()).map(str::to_lowercase);
        let stems: BTreeSet<_> = stems.filter(|stem| can_name_problem(stem)).collect();
        let inputs = inputs_in(folder).into_iter().filter(|(_, input)| !is_scratch(input));
        let mut inputs: Vec<_> = inputs.map(|(_, input)| lower(&input)).collect();
        for inner in listed.iter().filter(|path| path.is_dir()) {
            let name = lower(inner.file_name().unwrap_or_default().as_ref());
            if (stems.contains(&name) || is_letter(&name)) && holds_tests(inner) {
                inputs.push(name + "/");
            }
        }
        Self::new(stems, inputs)
    }

    /// With `a3.in` and no a3.cpp, `a1.in` and `a2.in` are numbered tests, and a1.cpp and a2.cpp are tries at a.
    fn new(mut stems: BTreeSet<String>, inputs: Vec<String>) -> Self {
        let word_of = |name: &str| {
            let word = name.trim_end_matches(|it: char| it.is_ascii_digit());
            (word != name && !word.is_empty()).then(|| word.to_owned())
        };
        let names = inputs.iter().filter_map(|it| Some(it.split_once('.')?.0));
        let (claimed, free): (Vec<_>, Vec<_>) = names.partition(|it| stems.contains(*it));
        let free = free.into_iter().filter(|name| !stems.iter().any(|it| starts(name, it)));
        let words = BTreeSet::from_iter(free.filter_map(word_of));
        stems.extend(claimed.into_iter().filter_map(word_of).filter(|it| words.contains(it)));
        Self { stems, inputs }
    }

    /// The prefix of the tests for a solution of this name. `None` if all of them are.
    pub fn prefix_for(&self, stem: &str) -> Option<String> {
        let name = stem.to_lowercase();
        let own = self.own_prefix(&name);
        let others = self.share(own.as_deref().unwrap_or_default()).others;
        let is_named = |input: &String| own.iter().chain(&others).any(|it| starts(input, it));
        let are_all_named = !self.inputs.is_empty() && self.inputs.iter().all(is_named);
        let has_lettered_others = match self.inputs.is_empty() {
            true => self.stems.iter().any(|it| is_letter(it) && !name.starts_with(it)),
            false => others.iter().any(|it| is_letter(it)),
        };
        let prefix = match (&own, &others[..]) {
            (Some(own), _) if are_all_named || !others.is_empty() => own,
            (None, _) if is_letter(&name) && has_lettered_others => &name,
            (None, [only]) if are_all_named => only,
            (None, [_, _, ..]) if are_all_named => &name,
            _ => return None,
        };
        // As the solution spells it.
        let typed = stem.get(..prefix.len()).filter(|it| it.to_lowercase() == *prefix);
        Some(typed.unwrap_or(prefix).to_owned())
    }

    /// Whether a source or a test is named for this problem.
    pub fn knows(&self, prefix: &str) -> bool {
        let prefix = prefix.to_lowercase();
        self.stems.contains(&prefix) || (is_letter(&prefix) && self.has_tests(&prefix))
    }

    pub fn share(&self, prefix: &str) -> Share {
        let own = prefix.to_lowercase();
        // Samples may have been fetched for a whole round before the other solutions were begun.
        let has_letters = own.get(..1).is_some_and(|it| is_letter(it) && starts(&own, it))
            && self.has_tests(&own)
            && self.has_tests("a");
        let letters =
            self.inputs.iter().filter(|_| has_letters).filter_map(|it| numbered_letter(it));
        let all = self.roots().chain(letters).filter(|it| !is_try(&own, it) && self.has_tests(it));
        Share { others: BTreeSet::from_iter(all.map(str::to_owned)).into_iter().collect(), own }
    }

    /// Whether a source is named for this problem. Otherwise it is only a guess that there is such a problem.
    pub fn has_source(&self, prefix: &str) -> bool {
        self.stems.iter().any(|it| is_try(it, prefix))
    }

    fn roots(&self) -> impl Iterator<Item = &str> {
        let is_root = |stem: &&String| !self.stems.iter().any(|it| it != *stem && is_try(stem, it));
        self.stems.iter().filter(is_root).map(String::as_str)
    }

    fn own_prefix(&self, name: &str) -> Option<String> {
        let letter = name.get(..1).filter(|it| is_letter(it));
        let whole = Some(name).filter(|it| can_name_problem(it));
        let mut candidates = self.roots().chain(whole).chain(letter);
        candidates.find(|it| is_try(name, it) && self.has_tests(it)).map(str::to_owned)
    }

    fn has_tests(&self, prefix: &str) -> bool {
        self.inputs.iter().any(|input| starts(input, prefix))
    }
}

impl Share {
    /// `file` is relative to the folder, or to a place for tests in it.
    pub fn admits(&self, file: &Path) -> bool {
        let places = OWN_PLACES.into_iter().chain([DATA]).filter(|it| !it.is_empty());
        let name = lower(places.filter_map(|it| file.strip_prefix(it).ok()).next().unwrap_or(file));
        // The longer prefix wins: `day10.in` is not day1's.
        let own = if starts(&name, &self.own) { self.own.len() } else { 0 };
        !self.others.iter().any(|other| other.len() > own && starts(&name, other))
    }

    pub fn of(&self, mut place: Place) -> Place {
        place.files.retain(|file| self.admits(file));
        place
    }
}

/// Whether a plain folder has an input, in any naming.
pub fn holds_tests(folder: &Path) -> bool {
    !inputs_in(folder).is_empty()
}

/// The folder's inputs that are named for no other problem than this solution's, less a scratch `input.txt`.
pub fn inputs_for(folder: &Path, stem: &str) -> Vec<PathBuf> {
    let share = SharedFolder::read(folder).share(stem);
    let own = inputs_in(folder).into_iter().filter(|(_, it)| share.admits(it));
    let own =
        own.filter(|(place, it)| !(place.is_empty() && it.iter().count() == 1 && is_scratch(it)));
    own.map(|(place, input)| folder.join(place).join(input)).collect()
}

/// Whether it is one of several folders that are named for a round's problems, as `B/` beside `A/`.
pub fn is_lettered_folder(folder: &Path) -> bool {
    let is_lettered =
        |it: &Path| it.file_name().is_some_and(|name| is_letter(&lower(name.as_ref())));
    let beside = || entries(folder.parent().unwrap_or(folder)).unwrap_or_default();
    is_lettered(folder) && beside().iter().filter(|it| is_lettered(it) && it.is_dir()).count() > 1
}

/// Not a word that names tests or their folders anyway, such as `sample`.
pub fn can_name_problem(name: &str) -> bool {
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|it: char| it.is_ascii_digit() || SEPARATORS.contains(&it));
    !name.is_empty()
        && !HELPERS.split(' ').any(|it| it == word)
        && !namings::is_group(&name)
        && !namings::has_telling_word(word)
}

/// Whether the name is the prefix, or goes on from it at the edge of a word or a number.
pub fn starts(name: &str, prefix: &str) -> bool {
    let Some(rest) = name.strip_prefix(prefix).filter(|_| !prefix.is_empty()) else { return false };
    let is_digit = |it: char| it.is_ascii_digit();
    // `1.in` and `12.in` are not named for 1.cpp, though `1000_1.in` is for 1000.cpp.
    match prefix.chars().all(is_digit) {
        true => rest.is_empty() || rest.starts_with(['_', '-', '/']),
        false => rest.is_empty() || rest.starts_with(SEPARATORS) || rest.starts_with(is_digit),
    }
}

/// B_slow.cpp and B2.cpp are further tries at B, but day10.cpp is none at day1.
fn is_try(stem: &str, prefix: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    starts(stem, prefix)
        && !(prefix.ends_with(is_digit) && stem[prefix.len()..].starts_with(is_digit))
}

/// Each with the name of its place, to which it is relative.
fn inputs_in(folder: &Path) -> Vec<(&'static str, PathBuf)> {
    let places = OWN_PLACES.into_iter().chain([DATA]).filter_map(|it| Place::list(folder, it).ok());
    let is_input = |file: &PathBuf| {
        namings::all().any(|naming| matches!(namings::read(naming, file), Some((_, Role::Input))))
    };
    places
        .flat_map(|place| place.files.into_iter().map(move |file| (place.name, file)))
        .filter(|(_, it)| family_of(it).is_none() && is_input(it))
        .collect()
}

fn is_scratch(input: &Path) -> bool {
    namings::read(namings::unnumbered, input.file_name().unwrap_or_default().as_ref()).is_some()
}

fn lower(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn is_letter(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// `b` of `b1.in`, `b_1.in` and `b/1.in`.
fn numbered_letter(input: &str) -> Option<&str> {
    let (letter, rest) = input.split_at_checked(1).filter(|(letter, _)| is_letter(letter))?;
    let is_numbered =
        rest.trim_start_matches(['_', '-']).starts_with(|it: char| it.is_ascii_digit());
    (is_numbered || rest.starts_with('/')).then_some(letter)
}

#[test]
fn a_solution_gets_its_own_tests_and_those_named_for_none() {
    for (sources, inputs, solution, expected) in [
        ("a b", "a1.in b1.in b_2.in big.in", "B", "B: b1.in b_2.in big.in"),
        ("a", "a1.in b1.in c/1.in", "a", "a: a1.in"),
        ("a b b2 b_slow", "a1.in b1.in b2.in", "B2", "B: b1.in b2.in"),
        ("a b_slow", "a1.in b1.in", "b_slow", "b: b1.in"),
        ("b1 b2", "b1_1.in b21.in", "B1", "B1: b1_1.in"),
        ("a b", "a1.in", "b", "b: "),
        ("a b", "", "b", "b: "),
        ("a b sol", "a1.in b1.in", "sol", "sol: "),
        ("a", "a1.in a2.in", "brute", "a: a1.in a2.in"),
        ("paint signal", "paint1.in signal.in painter.in", "paint", "paint: paint1.in painter.in"),
        ("1000 1001", "1000_1.in 1001_1.in", "1000", "1000: 1000_1.in"),
        ("day1 day10 day2", "day1.in day10.in day2.in", "day1", "day1: day1.in"),
        ("p1 p2 p12", "p1_1.in p2_1.in p12_1.in", "p12", "p12: p12_1.in"),
        ("a1 a2", "a1.in a2.in a11.in a21.in", "a2", "a2: a2.in a21.in"),
        ("a1 a2 b", "a1.in a2.in a3.in b1.in", "A2", "A: a1.in a2.in a3.in"),
        ("sol1 sol2", "sol1.in sol2.in sol3.in", "sol2", "sol: sol1.in sol2.in sol3.in"),
        ("sum slow", "sum1.in slow.in", "sum", "all"),
        ("s", "s1.in t1.in", "s", "all"),
        ("1 2", "1.in 2.in 12.in", "1", "all"),
        ("a", "a.in b.in c.in", "a", "all"),
        ("a", "a_example.in b_small.in", "a", "all"),
        ("a", "t1.in t2.in", "a", "all"),
        ("a b", "1.in 2.in", "b", "all"),
        ("a", "", "a", "all"),
    ] {
        let words = |text: &'static str| text.split_whitespace().map(str::to_owned);
        let stems = words(sources).filter(|it| can_name_problem(it));
        let folder = SharedFolder::new(stems.collect(), words(inputs).collect());
        let found = folder.prefix_for(solution).map_or("all".into(), |prefix| {
            let share = folder.share(&prefix);
            let own = Vec::from_iter(words(inputs).filter(|it| share.admits(it.as_ref())));
            format!("{prefix}: {}", own.join(" "))
        });
        assert_eq!(found, expected, "{solution} among {sources} with {inputs}");
    }
}
