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
    interactor template data max min big small large";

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
        let mut inputs = inputs_in(folder);
        inputs.retain(|input| {
            namings::read(namings::unnumbered, input.file_name().unwrap_or_default().as_ref())
                .is_none()
        });
        let mut inputs: Vec<_> = inputs.iter().map(|input| lower(input)).collect();
        for inner in listed.iter().filter(|path| path.is_dir()) {
            let name = lower(inner.file_name().unwrap_or_default().as_ref());
            if (stems.contains(&name) || is_letter(&name)) && holds_tests(inner) {
                inputs.push(name + "/");
            }
        }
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
            && self.has_tests(&own);
        let letters =
            self.inputs.iter().filter(|_| has_letters).filter_map(|it| numbered_letter(it));
        let all = self.roots().chain(letters).filter(|it| !starts(&own, it) && self.has_tests(it));
        Share { others: BTreeSet::from_iter(all.map(str::to_owned)).into_iter().collect(), own }
    }

    /// B_slow.cpp and B2.cpp beside B.cpp are further tries at B.
    fn roots(&self) -> impl Iterator<Item = &str> {
        let is_try = |stem: &String| self.stems.iter().any(|it| it != stem && starts(stem, it));
        self.stems.iter().filter(move |stem| !is_try(stem)).map(String::as_str)
    }

    fn own_prefix(&self, name: &str) -> Option<String> {
        let letter = name.get(..1).filter(|it| is_letter(it));
        let whole = Some(name).filter(|it| can_name_problem(it));
        let mut candidates = self.roots().chain(whole).chain(letter);
        candidates.find(|it| starts(name, it) && self.has_tests(it)).map(str::to_owned)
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
        starts(&name, &self.own) || !self.others.iter().any(|other| starts(&name, other))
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

fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let places = OWN_PLACES.into_iter().chain([DATA]).filter_map(|it| Place::list(folder, it).ok());
    let is_input = |file: &PathBuf| {
        namings::all().any(|naming| matches!(namings::read(naming, file), Some((_, Role::Input))))
    };
    places
        .flat_map(|place| place.files)
        .filter(|it| family_of(it).is_none() && is_input(it))
        .collect()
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
        ("1 2", "1.in 2.in 12.in", "1", "all"),
        ("a", "a.in b.in c.in", "a", "all"),
        ("a", "a_example.in b_small.in", "a", "all"),
        ("a", "t1.in t2.in", "a", "all"),
        ("a b", "1.in 2.in", "b", "all"),
        ("a", "", "a", "all"),
    ] {
        let words = |text: &'static str| text.split_whitespace().map(str::to_owned);
        let folder =
            SharedFolder { stems: words(sources).collect(), inputs: words(inputs).collect() };
        let found = folder.prefix_for(solution).map_or("all".into(), |prefix| {
            let share = folder.share(&prefix);
            let own = Vec::from_iter(words(inputs).filter(|it| share.admits(it.as_ref())));
            format!("{prefix}: {}", own.join(" "))
        });
        assert_eq!(found, expected, "{solution} among {sources} with {inputs}");
    }
}
