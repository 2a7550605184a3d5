//! Whose programs a folder or an archive would hold, if it were a class.

use std::collections::{BTreeMap, BTreeSet};

use crate::ProblemPlace;
use crate::heap::{File, Heap};
use crate::programs::{Picking, calls_solution, is_main, takes_all_sources};
use crate::search::Search;
use crate::tree::{Item, Kind, is_archive, is_output, stem};

#[derive(Default)]
pub struct Headcount {
    /// By problem, if that is known: whose each program would be.
    by_problem: BTreeMap<Option<String>, BTreeSet<Head>>,
    /// Who would have work that is no program.
    others: BTreeSet<String>,
    /// Some program is made of several files that lie loose in it.
    pub has_linked_files: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    /// The file is called `main`, or after a problem, so it names nobody.
    Nobody {
        is_named: bool,
    },
    File(String),
    /// A file in a folder that is named after its problem.
    Filed(String),
    /// A folder whose program is called `main`, or after its problem.
    Folder(String),
    /// A folder with any other program, as a project's `scripts` is.
    Other(String),
}

impl Headcount {
    pub fn of<'a>(
        search: &Search<'a>,
        entries: &[Item],
        problem: Option<&'a ProblemPlace>,
    ) -> Self {
        let uploads = Vec::from_iter(entries.iter().map(|it| (it.name.clone(), it.clone())));
        let heap = Heap::read(search, &uploads, &[], None);
        let picking = Picking { search, heap: &heap, problem };
        let mut groups = BTreeMap::<_, (_, Vec<_>)>::new();
        for at in 0..heap.files.len() {
            let problem = picking.problem_of(at);
            groups
                .entry(problem.map(|it| it.id.clone()))
                .or_insert((problem, Vec::new()))
                .1
                .push(at);
        }
        let helpers: BTreeSet<_> = heap.files.iter().flat_map(|it| &it.uses).collect();
        let mut count = Self::default();
        for (id, (problem, group)) in groups {
            let settings = problem.and_then(|it| search.settings(it));
            let mut programs = picking.roots(&group, settings.is_some_and(calls_solution));
            programs.retain(|at| id.is_some() || !helpers.contains(at));
            if settings.is_some_and(takes_all_sources) {
                programs = rivals_among(&heap, programs);
            }
            count.has_linked_files |= programs.iter().any(|at| {
                is_loose(&heap.files[*at])
                    && heap.files[*at].uses.iter().any(|it| is_loose(&heap.files[*it]))
            });
            let is_unread = |at: &&usize| heap.files[**at].item.kind == Kind::Archive;
            let mut heads: BTreeSet<_> = programs
                .iter()
                .chain(group.iter().filter(is_unread))
                .map(|at| head(search, &heap.files[*at]))
                .collect();
            if let Some(settings) = settings.filter(|it| it.task.is_output_only()) {
                let outputs =
                    group.iter().map(|at| &heap.files[*at]).filter(|it| is_output(it.name()));
                heads.extend(outputs.map(|it| {
                    match head(search, it) {
                        Head::Folder(name) | Head::Other(name)
                            if !settings
                                .tests
                                .iter()
                                .any(|test| test.name.starts_with(&format!("{name}/"))) =>
                        {
                            Head::Folder(name)
                        }
                        _ => Head::Nobody { is_named: true },
                    }
                }));
            }
            // Such as `bob/sum.txt`: no program, but somebody's work.
            let strays = group
                .iter()
                .map(|at| &heap.files[*at])
                .filter(|it| it.profile.is_none() && search.looks_like_work(it.name()));
            count.others.extend(strays.filter_map(|it| head(search, it).name().map(Into::into)));
            count.by_problem.insert(id, heads);
        }
        count
    }

    pub fn names(&self) -> BTreeSet<&str> {
        self.by_problem
            .values()
            .flatten()
            .filter_map(Head::name)
            .chain(self.others.iter().map(String::as_str))
            .collect()
    }

    pub fn has_unowned(&self) -> bool {
        self.by_problem.values().flatten().any(|it| it.name().is_none())
    }

    /// Some program that names nobody is for the same problem as one that names somebody.
    pub fn is_mixed(&self) -> bool {
        self.known().any(|heads| {
            heads.iter().any(|it| it.name().is_none()) && heads.iter().any(|it| it.name().is_some())
        })
    }

    /// Several names have programs for one problem. A program that names nobody is the work of one
    /// person, and what lies around it counts only if `is_strict`. Loose files count only then too.
    pub fn has_rivals(&self, is_strict: bool) -> bool {
        self.known().any(|heads| {
            let is_all_named = heads.iter().all(|it| it.name().is_some());
            let rivals = heads.iter().filter(|it| match it {
                Head::File(_) => is_strict && !heads.contains(&Head::Nobody { is_named: true }),
                Head::Filed(_) => is_all_named,
                Head::Other(_) => is_all_named || is_strict,
                _ => true,
            });
            rivals.filter_map(Head::name).collect::<BTreeSet<_>>().len() > 1
        })
    }

    /// Though no two of them have a program for the same problem.
    pub fn has_several_folders(&self) -> bool {
        let folders = self.known().flatten().filter(|it| matches!(it, Head::Folder(_)));
        !self.has_unowned() && BTreeSet::from_iter(folders).len() > 1
    }

    fn known(&self) -> impl Iterator<Item = &BTreeSet<Head>> {
        self.by_problem.iter().filter(|(id, _)| id.is_some()).map(|(_, heads)| heads)
    }
}

impl Head {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Nobody { .. } => None,
            Self::File(name) | Self::Filed(name) | Self::Folder(name) | Self::Other(name) => {
                Some(name)
            }
        }
    }
}

/// Leaves out the compiled sources that define nothing which another does, and so may be parts of one program.
fn rivals_among(heap: &Heap, mut programs: Vec<usize>) -> Vec<usize> {
    let provided = |at: usize| heap.files[at].profile.into_iter().flat_map(|it| &it.provides);
    let mut counts = BTreeMap::<_, usize>::new();
    programs
        .iter()
        .flat_map(|at| provided(*at))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let (first, is_part) = (programs.first().copied(), |at: usize| {
        provided(at).next().is_some() && provided(at).all(|it| counts[it] == 1)
    });
    let first_folder = first.map(|at| heap.files[at].folder());
    programs.retain(|at| {
        Some(*at) == first || !is_part(*at) || Some(heap.files[*at].folder()) != first_folder
    });
    programs
}

fn is_loose(file: &File) -> bool {
    file.place.components().count() == 1
}

/// What a project calls its parts, and nobody is called.
pub fn is_part_name(name: &str) -> bool {
    const PARTS: &str = "src source lib include bin build test tests tools scripts examples";
    const NUMBERED: &str = "q question task part ex exercise problem";
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let list = if word == name { PARTS } else { NUMBERED };
    list.split(' ').any(|it| it == word.trim_end_matches([' ', '_', '-']))
}

/// The first part of its place that is no problem's name.
fn head(search: &Search, file: &File) -> Head {
    let mut folders = file.folder().iter().filter_map(|it| it.to_str());
    let bare = |name| if is_archive(name) { stem(name) } else { name };
    let is_named = file.named.is_some() || is_main(file);
    match folders.find(|it| search.problem_with_id(bare(it)).is_none()) {
        Some(folder) if is_part_name(folder) => Head::Nobody { is_named: file.named.is_some() },
        Some(folder) if is_named => Head::Folder(bare(folder).into()),
        Some(folder) => Head::Other(bare(folder).into()),
        None if is_named => Head::Nobody { is_named: file.named.is_some() },
        None if file.item.kind == Kind::Archive => Head::Folder(file.stem().into()),
        None if file.scope.is_some() => Head::Filed(file.stem().into()),
        None => Head::File(file.stem().into()),
    }
}
