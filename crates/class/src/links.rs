//! Which files of a hand-in use which.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Component, Path, PathBuf};

use judge_build::{Form, Profile};

use crate::heap::{File, Heap};

/// Of one name, such as a class whose members are spread over sources.
const MOST_PROVIDERS: usize = 32;

impl Heap<'_> {
    /// A name means the nearest files that have it, and of rivals the one with the shortest path: not `util (1).c`.
    pub fn link(&mut self) {
        let mut sources = Vec::from_iter(
            self.files.iter().enumerate().filter_map(|(at, it)| Some((at, it, it.profile?))),
        );
        sources.sort_by_key(|(_, file, it)| (it.has_main, file.place.as_os_str().len()));
        let by_place: HashMap<_, _> =
            sources.iter().map(|(at, file, _)| (&*file.place, *at)).collect();
        let mut providers = HashMap::<_, Vec<usize>>::new();
        let (mut mains, mut headers) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (at, file, profile) in &sources {
            for folder in file.folder().ancestors() {
                for name in &profile.provides {
                    let known = providers.entry((folder, &profile.family, name)).or_default();
                    if known.len() < MOST_PROVIDERS && !known.iter().any(|it| self.clash(*it, *at))
                    {
                        known.push(*at);
                    }
                }
                if profile.form == Form::InPackage && profile.has_main {
                    mains.entry((folder, &profile.family)).or_default().push(*at);
                }
            }
            // `X/include/a/b.h` is `a/b.h` to all that lies in `X`.
            let is_include =
                |it: &&Path| ["include", "inc", "headers"].iter().any(|name| it.ends_with(name));
            if let Some(folder) =
                file.folder().ancestors().find(is_include).filter(|_| profile.form == Form::Header)
            {
                let name = file.place.strip_prefix(folder).unwrap_or(&file.place);
                headers.entry(folder.with_file_name(name)).or_insert(*at);
            }
        }
        let mut packages = HashMap::<_, Vec<_>>::new();
        for (at, file, profile) in sources.iter().filter(|(.., it)| {
            it.form == Form::InPackage && !it.has_main && !it.uses_test_framework
        }) {
            let nearest =
                file.folder().ancestors().find_map(|it| mains.get(&(it, &profile.family)));
            for main in nearest.into_iter().flatten() {
                packages.entry(*main).or_default().push(*at);
            }
        }
        let links = sources.iter().map(|(at, file, profile): &(usize, &File, &Profile)| {
            let folders = || file.folder().ancestors();
            let imported = profile.imports.iter().filter_map(|name| {
                let mut places = folders().map(|it| joined(it, name));
                places.find_map(|it| by_place.get(&*it).or(headers.get(&it)))
            });
            let imports: BTreeSet<_> = imported.copied().filter(|it| it != at).collect();
            let needed = profile.needs.iter().filter_map(|name| {
                folders().find_map(|it| providers.get(&(it, &profile.family, name)))
            });
            let needed = needed.chain(packages.get(at)).flatten().copied();
            let needed = needed.filter(|it| it != at && !self.clash(*at, *it));
            (*at, needed.chain(imports.clone()).collect(), imports)
        });
        for (at, uses, imports) in Vec::from_iter(links) {
            (self.files[at].uses, self.files[at].imports) = (uses, imports);
        }
    }

    /// `sum/max/` is a package of the program in `sum/` that uses it, though `max` is a problem too.
    pub fn dissolve_packages(&mut self) {
        let mut outer = HashMap::new();
        for (file, own) in self.files.iter().filter_map(|it| Some((it, it.scope.as_ref()?))) {
            let inner = file.uses.iter().filter_map(|it| self.files[*it].scope.as_ref());
            let inner =
                inner.filter(|it| it.place != own.place && it.place.starts_with(&own.place));
            outer.extend(inner.map(|it| (it.place.clone(), own.clone())));
        }
        for scope in self.files.iter_mut().filter_map(|it| it.scope.as_mut()) {
            if let Some(found) = outer.get(&scope.place) {
                *scope = found.clone();
            }
        }
    }

    /// With all that they use, directly or through each other.
    pub fn reach(&self, starts: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
        while let Some(at) = waiting.pop() {
            if reached.insert(at) {
                waiting.extend(&self.files[at].uses);
            }
        }
        reached
    }

    /// Adds `start` and what it uses to a program, less any source that defines something a second time.
    pub fn extend(&self, code: &mut BTreeSet<usize>, start: usize) {
        let mut waiting = VecDeque::from([(start, false)]);
        while let Some((at, is_imported)) = waiting.pop_front() {
            if code.contains(&at) || (!is_imported && code.iter().any(|it| self.clash(at, *it))) {
                continue;
            }
            code.insert(at);
            let file = &self.files[at];
            file.imports.iter().for_each(|it| waiting.push_front((*it, true)));
            waiting.extend(file.uses.difference(&file.imports).map(|it| (*it, false)));
        }
    }

    fn clash(&self, one: usize, other: usize) -> bool {
        let pair = self.files[one].profile.zip(self.files[other].profile);
        pair.is_some_and(|(one, other)| !one.exclusive.is_disjoint(&other.exclusive))
    }
}

fn joined(folder: &Path, name: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for part in name.components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            part => path.push(part),
        }
    }
    path
}
