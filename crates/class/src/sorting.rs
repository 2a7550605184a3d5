//! Sorts one hand-in into submissions, and what is left.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_build::{Form, Selection, Source};
use judge_files::{is_clutter, resolved};
use judge_model::NamedPath;

use crate::asides::{Aside, Standing};
use crate::heap::{Heap, Upload};
use crate::identity::KnownBy;
use crate::owners::HandIn;
use crate::platforms::{Platform, before_resubmission};
use crate::programs::{Picking, Program};
use crate::receipt::Receipt;
use crate::search::Search;
use crate::tree::{Kind, stem};

/// One contestant's program, or outputs, for one problem.
#[derive(Clone, Debug)]
pub struct Found {
    pub contestant: String,
    /// On the roster, or else on the platform that it came from.
    pub id: Option<String>,
    /// The time that the roster has for its contestant, if any, is its own.
    pub(crate) is_on_worksheet: bool,
    /// The other members of a group have the same files.
    pub(crate) is_shared: bool,
    pub platform: Option<Platform>,
    pub receipt: Receipt,
    pub problem: String,
    /// The file or folder that stands for it.
    pub shown: PathBuf,
    pub files: Vec<PathBuf>,
    /// The one of them that runs.
    pub entry: Option<PathBuf>,
    pub source: Source,
    /// The one that its author chose, where the platform says.
    pub language: Option<String>,
    /// Its name or its folder's says another problem than the one that it is graded against.
    pub is_misdirected: bool,
}

#[derive(Default)]
pub struct Sorted {
    pub submissions: Vec<Found>,
    /// Each with the problem that it would be for.
    pub asides: Vec<(Aside, Option<String>)>,
}

pub fn sort<'a>(search: &Search<'a>, hand_in: &HandIn<'a>) -> Sorted {
    if let Some(stated) = &hand_in.stated {
        return stated.sorted(search, hand_in);
    }
    let (uploads, names) = (with_own_names(search, hand_in), hand_in.author.names());
    let problem = search.options.only_problem.or(hand_in.problem);
    let mut heap =
        Heap::read(search, &uploads, &Vec::from_iter(names.iter().map(String::as_str)), problem);
    if matches!(hand_in.author.known_by, KnownBy::Label { platform: Platform::Canvas, .. }) {
        // `sum-1.py` beside `sum.py`: its author called both `sum.py`.
        for file in
            heap.files.iter_mut().filter(|it| it.named.is_none() && it.item.name != it.name())
        {
            file.named =
                before_resubmission(file.name()).and_then(|it| search.problem_with_id(stem(&it)));
        }
    }
    let picking = Picking { search, heap: &heap, problem };
    let programs = picking.programs();
    let used: BTreeSet<_> = programs.iter().flat_map(|it| &it.files).collect();

    let id = |problem: Option<&crate::ProblemPlace>| problem.map(|it| it.id.clone());
    let left = (0..heap.files.len()).filter(|at| !used.contains(at));
    let left = left
        .map(|at| (picking.aside(at, &programs, &hand_in.author.name), id(picking.problem_of(at))));
    let clutter = heap
        .ignored
        .iter()
        .map(|(item, reason)| (Aside::new(item, *reason, Standing::Clutter), None));
    let typed = hand_in.typed.iter().map(|it| {
        (
            Aside::new(it, "it was typed into the page, not uploaded as a file", Standing::Unclear),
            id(problem),
        )
    });
    let folder = |it: &Program| {
        heap.files[*it.entry.as_ref().or(it.files.first())?].scope.as_ref().map(|it| &it.place)
    };
    let found = |program: &Program| {
        let is_only = programs.iter().filter(|it| folder(it) == folder(program)).count() == 1;
        let mut found = found(&heap, program, is_only, problem.is_some() && programs.len() == 1);
        found.is_misdirected |= hand_in
            .problem
            .is_some_and(|it| it != program.problem && search.options.only_problem.is_some());
        if let KnownBy::Label { platform, id, .. } = &hand_in.author.known_by {
            (found.platform, found.id) = (Some(*platform), Some(id.clone()));
        }
        found.receipt = hand_in.receipt;
        found
    };
    Sorted {
        submissions: programs.iter().map(found).collect(),
        asides: left.chain(clutter).chain(typed).collect(),
    }
}

/// Canvas's suffix stays where the student evidently chose it. A name that no program can have gives way to the download's.
fn with_own_names(search: &Search, hand_in: &HandIn) -> Vec<Upload> {
    let uploads = &hand_in.uploads;
    let is_canvas =
        matches!(hand_in.author.known_by, KnownBy::Label { platform: Platform::Canvas, .. });
    let is_chosen = |name: &str| {
        let mut profiles = uploads
            .iter()
            .filter(|(_, it)| it.kind == Kind::File)
            .filter_map(|(name, item)| search.tree.profile(item, name));
        search.problem_with_id(stem(name)).is_some()
            || profiles.any(|it| {
                it.imports.iter().any(|it| it.ends_with(name)) || it.strings.contains(name)
            })
    };
    let mut taken: HashSet<_> = HashSet::new();
    let named = uploads.iter().map(|(name, item)| {
        let first = before_resubmission(name).filter(|first| {
            is_canvas && !is_chosen(name) && uploads.iter().all(|(it, _)| it != first)
        });
        let is_usable = |it: &String| {
            if it.is_empty() {
                item.is_container()
            } else {
                !is_clutter(it.as_ref()) && taken.insert(it.clone())
            }
        };
        (
            first.into_iter().chain([name.clone()]).find(is_usable).unwrap_or(item.name.clone()),
            item.clone(),
        )
    });
    named.collect()
}

/// It is known by its folder if it `is_only` one there, or `is_all` that was handed in.
fn found(heap: &Heap, program: &Program, is_only: bool, is_all: bool) -> Found {
    let files = Vec::from_iter(program.files.iter().map(|at| &heap.files[*at]));
    let first = program.entry.map_or(files[0], |at| &heap.files[at]);
    let top = first
        .folder()
        .ancestors()
        .find(|top| files.iter().all(|it| it.place.starts_with(top)))
        .unwrap_or(Path::new(""));
    let is_several =
        program.entry.is_none() || files.iter().filter(|it| it.profile.is_some()).count() > 1;
    let is_whole = first.item.kind == Kind::Archive;
    let shown = match (&first.scope, heap.folders.get(top)) {
        (Some(scope), _) if is_only && !is_whole => scope.folder.shown.clone(),
        _ if !is_all || !is_several || is_whole => first.item.shown.clone(),
        (_, Some(folder)) => folder.shown.clone(),
        (_, None) => {
            // Uploads that lie among other people's: `doejane_4021_*`.
            let shares = |start: &&str| files.iter().all(|it| it.item.name.starts_with(start));
            let mut starts =
                first.item.name.rmatch_indices(['_', ' ']).map(|(at, _)| &first.item.name[..=at]);
            first.item.shown.with_file_name(format!("{}*", starts.find(shares).unwrap_or_default()))
        }
    };
    let name = |place: &Path| place.strip_prefix(top).unwrap_or(place).to_owned();
    let source = match is_whole || first.form() == Some(Form::Opaque) {
        true => Source::Path(NamedPath { path: first.item.path.clone(), name: shown.clone() }),
        false => {
            let files = BTreeMap::from_iter(files.iter().map(|it| {
                (
                    name(&it.place),
                    if it.item.kind == Kind::Link {
                        resolved(&it.item.path)
                    } else {
                        it.item.path.clone()
                    },
                )
            }));
            Source::Selection(Selection { files, entry: name(&first.place) })
        }
    };
    Found {
        contestant: String::new(),
        id: None,
        is_on_worksheet: false,
        is_shared: false,
        platform: None,
        receipt: Receipt::default(),
        problem: program.problem.id.clone(),
        files: files.iter().map(|it| it.item.shown.clone()).collect(),
        entry: program.entry.map(|_| first.item.shown.clone()),
        is_misdirected: program.is_misdirected,
        shown,
        source,
        language: None,
    }
}
