//! What a loose source uses of the files beside it, where no folder says that they are its author's.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};

use judge_build::{Form, Profile};

use crate::heap::Upload;
use crate::search::Search;
use crate::tree::{Item, Kind, stem};

pub struct Neighbours<'a, 's> {
    search: &'s Search<'a>,
    by_name: HashMap<&'s str, &'s Item>,
    /// Whether to look into the folders there, which among contestants are other people's.
    enters_folders: bool,
}

impl<'a, 's> Neighbours<'a, 's> {
    pub fn new(search: &'s Search<'a>, entries: &'s [Item], enters_folders: bool) -> Self {
        let by_name = entries.iter().map(|it| (&*it.name, it)).collect();
        Self { search, by_name, enters_folders }
    }

    /// Directly or through each other, and only by the names of files.
    pub fn used_by(&self, source: &Item) -> Vec<Upload> {
        let own = PathBuf::from(&source.name);
        let (mut found, mut waiting) = (BTreeMap::new(), vec![(own.clone(), source.clone())]);
        while let Some((place, file)) = waiting.pop() {
            let Some(profile) = self.search.tree.profile(&file, &file.name) else { continue };
            for name in file_names(&file.name, profile) {
                let places = [place.with_file_name(&name), name];
                if let Some((place, item)) = places.iter().find_map(|it| self.at(it))
                    && place != own
                    && found.insert(place.clone(), item.clone()).is_none()
                {
                    waiting.push((place, item));
                }
            }
        }
        found.into_iter().map(|(place, item)| (place.to_string_lossy().into(), item)).collect()
    }

    fn at(&self, place: &Path) -> Option<(PathBuf, Item)> {
        let place = PathBuf::from_iter(place.components().filter(|it| *it != Component::CurDir));
        let mut parts = place.iter().filter_map(|it| it.to_str());
        let top = *self.by_name.get(parts.next()?)?;
        let item = parts.try_fold(top, |folder, name| {
            let entries = (self.enters_folders && folder.kind == Kind::Folder)
                .then(|| self.search.tree.entries(folder));
            entries?.ok()?.iter().find(|it| it.name == name)
        })?;
        (item.kind == Kind::File).then(|| (place.clone(), item.clone()))
    }
}

fn file_names(own: &str, profile: &Profile) -> Vec<PathBuf> {
    let implied: Vec<_> = match profile.form {
        Form::Header => ["c", "cpp", "cc"].map(|it| format!("{}.{it}", stem(own))).into(),
        _ if own.ends_with(".java") => {
            profile.needs.iter().map(|it| format!("{it}.java")).collect()
        }
        _ => Vec::new(),
    };
    profile.imports.iter().cloned().chain(implied.into_iter().map(Into::into)).collect()
}
