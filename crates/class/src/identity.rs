//! Who is who: gives each author the name of their row.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::platforms::Platform;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Author {
    pub name: String,
    pub known_by: KnownBy,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KnownBy {
    /// A name that the teacher chose.
    Place,
    /// Nothing but the name of a file in this folder.
    FileIn(String),
    Label {
        platform: Platform,
        id: String,
        download: PathBuf,
    },
}

impl Author {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), known_by: KnownBy::Place }
    }

    /// The names by which intake.toml may know them.
    pub fn names(&self) -> Vec<String> {
        let other = match &self.known_by {
            KnownBy::Place => None,
            KnownBy::FileIn(folder) => Some(folder.clone()),
            KnownBy::Label { id, .. } => (!id.is_empty()).then(|| format!("{} ({id})", self.name)),
        };
        other.into_iter().chain([self.name.clone()]).collect()
    }
}

pub struct Rows {
    /// Several students of a download have each of these names, and are therefore given their ids.
    pub shared_names: BTreeSet<String>,
    /// `amy/solution.py` and `bo/solution.py` are not two submissions by someone called `solution`.
    in_several_folders: BTreeSet<String>,
}

impl Rows {
    /// Each author comes with the ids of the problems that they have a submission to.
    pub fn new<'a>(authors: &[(&'a Author, Vec<&'a str>)]) -> Self {
        let (mut by_label, mut by_folder) = (Vec::new(), Vec::new());
        for (Author { name, known_by }, problems) in authors {
            match known_by {
                KnownBy::Place => {}
                KnownBy::FileIn(folder) => by_folder.push((name, None, folder)),
                // Moodle's ids differ between assignments, so they tell people apart only within one download or one problem.
                KnownBy::Label { platform: Platform::Moodle, id, download } => {
                    let scopes = problems.iter().map(PathBuf::from).chain([download.join("")]);
                    by_label.extend(scopes.map(|scope| (name, Some(scope), id)));
                }
                KnownBy::Label { id, .. } => by_label.push((name, None, id)),
            }
        }
        Self { shared_names: with_several(by_label), in_several_folders: with_several(by_folder) }
    }

    pub fn name(&self, Author { name, known_by }: &Author) -> String {
        match known_by {
            KnownBy::FileIn(folder) if self.in_several_folders.contains(name) => folder.clone(),
            KnownBy::Label { id, .. } if self.shared_names.contains(name) => {
                format!("{name} ({id})")
            }
            _ => name.clone(),
        }
    }
}

/// Of names, each with a scope and a mark: those that have different marks in one scope.
fn with_several(marks: Vec<(&String, Option<PathBuf>, &String)>) -> BTreeSet<String> {
    let mut first = HashMap::new();
    let differing = marks.into_iter().filter(|(name, scope, mark)| {
        *first.entry((*name, scope.clone())).or_insert(*mark) != *mark
    });
    differing.map(|(name, ..)| name.clone()).collect()
}
