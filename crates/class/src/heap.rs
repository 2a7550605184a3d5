//! All the files of one hand-in, with what each is for and which others it uses.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_build::{Form, Profile};
use judge_files::resolved;
use judge_formats::archive::may_be_zip;

use crate::ProblemPlace;
use crate::search::Search;
use crate::tree::{Item, Kind, Room, has_extension, stem};

/// A file or folder that was handed in, with the name that its author gave it. With none, its entries are at the top.
pub type Upload = (String, Item);

pub struct File<'a> {
    pub item: &'a Item,
    /// Within the hand-in. An archive is a folder there.
    pub place: PathBuf,
    pub profile: Option<&'a Profile>,
    /// Why a folder, an archive or a link was not read.
    pub obstacle: Option<String>,
    /// The problem that intake.toml gives it to.
    pub assigned: Option<&'a ProblemPlace>,
    /// The problem that it is named after.
    pub named: Option<&'a ProblemPlace>,
    pub scope: Option<Scope<'a>>,
    /// By their index.
    pub uses: BTreeSet<usize>,
    /// Those of `uses` that it names as files.
    pub imports: BTreeSet<usize>,
}

/// The innermost folder around a file that is for one problem.
#[derive(Clone)]
pub struct Scope<'a> {
    pub problem: &'a ProblemPlace,
    pub folder: &'a Item,
    pub place: PathBuf,
}

#[derive(Default)]
pub struct Heap<'a> {
    pub files: Vec<File<'a>>,
    /// Each with the reason.
    pub ignored: Vec<(&'a Item, &'static str)>,
    /// By their place.
    pub folders: HashMap<PathBuf, &'a Item>,
}

impl File<'_> {
    pub fn name(&self) -> &str {
        self.place.file_name().and_then(|it| it.to_str()).unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        stem(self.name())
    }

    pub fn folder(&self) -> &Path {
        self.place.parent().unwrap_or(Path::new(""))
    }

    pub fn form(&self) -> Option<Form> {
        self.profile.map(|it| it.form)
    }

    pub fn reads_input(&self) -> bool {
        self.profile.is_some_and(|it| it.reads_input)
    }

    pub fn is_auxiliary(&self) -> bool {
        self.profile.is_some_and(|it| it.is_auxiliary)
    }

    pub fn has_main(&self) -> bool {
        self.profile.is_some_and(|it| it.has_main)
    }
}

pub const IGNORED: &str = "intake.toml says to ignore it";

struct Reading<'a, 's> {
    search: &'s Search<'a>,
    contestant: &'s [&'s str],
    problem: Option<&'a ProblemPlace>,
    room: Room,
}

impl<'a> Heap<'a> {
    /// `contestant` is its author's names, and `problem` what it was handed in for.
    pub fn read(
        search: &Search<'a>,
        uploads: &'a [Upload],
        contestant: &[&str],
        problem: Option<&'a ProblemPlace>,
    ) -> Self {
        let mut heap = Self::default();
        let reading = Reading { search, contestant, problem, room: Room::default() };
        for (name, item) in uploads {
            let home = (item.kind == Kind::Folder).then_some(&*item.path);
            heap.add(&reading, item, name.into(), None, home);
        }
        heap.drop_launchers();
        heap.link();
        heap.dissolve_packages();
        heap
    }

    /// A `sum.sh` beside a `solution.py` is likely to do no more than start that.
    fn drop_launchers(&mut self) {
        let unnamed = self
            .files
            .iter()
            .filter(|it| it.profile.is_some() && !it.is_auxiliary() && it.named.is_none());
        let folders: BTreeSet<_> = unnamed.map(|it| it.folder().to_owned()).collect();
        for file in
            self.files.iter_mut().filter(|it| it.is_auxiliary() && folders.contains(it.folder()))
        {
            file.profile = None;
        }
    }

    /// Links may lead to files in the folder `home`.
    fn add(
        &mut self,
        reading: &Reading<'a, '_>,
        item: &'a Item,
        place: PathBuf,
        scope: Option<&Scope<'a>>,
        home: Option<&Path>,
    ) {
        let search = reading.search;
        let name = place.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        let named =
            search.problem_with_id(if item.kind == Kind::Folder { name } else { stem(name) });
        let assigned = search.decisions.problem(reading.contestant, &place);
        let problem = assigned.or(named).or(scope.map(|it| it.problem));
        let is_outputs = reading.problem.or(problem).is_some_and(|it| search.takes_outputs(it));
        let obstacle = match item.kind {
            Kind::Clutter(reason) => return self.ignored.push((item, reason)),
            _ if search.decisions.ignores(&item.shown) => {
                return self.ignored.push((item, IGNORED));
            }
            Kind::Link
                if item.path.is_file()
                    && home.is_some_and(|it| resolved(&item.path).starts_with(resolved(it))) =>
            {
                None
            }
            Kind::Link => Some(
                "it is a link that leads to no file of its author's, and is not followed".into(),
            ),
            Kind::File => None,
            // They may be large, and are read where they are.
            Kind::Archive
                if is_outputs && has_extension(&item.name, "zip") && may_be_zip(&item.path) =>
            {
                None
            }
            Kind::Folder | Kind::Archive => match search.tree.entries_within(item, &reading.room) {
                Ok([]) if item.kind == Kind::Archive => Some("it is empty".into()),
                Ok(entries) => {
                    let own = assigned.or(named).map(|problem| Scope {
                        problem,
                        folder: item,
                        place: place.clone(),
                    });
                    for entry in entries {
                        let home =
                            if item.kind == Kind::Archive { entry.path.parent() } else { home };
                        self.add(
                            reading,
                            entry,
                            place.join(&entry.name),
                            own.as_ref().or(scope),
                            home,
                        );
                    }
                    self.folders.insert(place, item);
                    return;
                }
                Err(reason) => Some(reason),
            },
        };
        let profile = (obstacle.is_none() && item.kind != Kind::Archive)
            .then(|| search.tree.profile(item, name))
            .flatten();
        self.files.push(File {
            item,
            place,
            profile,
            obstacle,
            assigned,
            named,
            scope: scope.cloned(),
            uses: BTreeSet::new(),
            imports: BTreeSet::new(),
        });
    }
}
