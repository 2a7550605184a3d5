//! Finds the files that look like tests and are not among a problem's, so that none is dropped in silence.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use judge_files::{Blob, Digest, is_clutter};
use judge_model::{Diagnostic, NamedPath, Problem, natural_order};

use crate::languages::family_of;
use crate::load::is_declared_problem;
use crate::namings::{self, Role};
use crate::native::INVALID_FOLDERS;
use crate::pairs::{DATA, KEPT_LIST, OWN_PLACES, PROBLEM_FILE, Place};
use crate::shared_folder::Share;

/// The search is bounded, since the folder may be someone's home.
const MOST_FOLDERS: usize = 256;
const MOST_ENTRIES: usize = 20_000;
/// What these hold is for people to read, or belongs to a workspace.
const OTHER_PURPOSE: [&str; 5] =
    ["statement", "statements", "attachments", "problems", "submissions"];

/// What lies in a problem's folder, the nearest first. Paths are relative to it.
#[derive(Default)]
pub struct Survey {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Survey {
    /// Passes over other problems, kept outputs and the folder `known`.
    pub fn of(folder: &Path, known: &str) -> Self {
        let (mut survey, mut waiting) = (Self::default(), VecDeque::from([PathBuf::new()]));
        let mut room = MOST_ENTRIES;
        while let Some(inner) = waiting.pop_front().filter(|_| survey.folders.len() < MOST_FOLDERS)
        {
            let is_apart = |it: PathBuf| is_declared_problem(&it) || it.join(KEPT_LIST).exists();
            if !survey.folders.is_empty() && is_apart(folder.join(&inner)) {
                continue;
            }
            let listed = folder.join(&inner).join(".").read_dir().into_iter().flatten().flatten();
            let mut names: Vec<_> =
                listed.take(room).map(|it| (it.file_name(), it.file_type().ok())).collect();
            room -= names.len();
            names.sort_by(|a, b| a.0.cmp(&b.0));
            for (name, kind) in names.into_iter().filter(|(name, _)| !is_clutter(name)) {
                let path = inner.join(name);
                if !kind.is_some_and(|it| {
                    it.is_dir() || (it.is_symlink() && folder.join(&path).is_dir())
                }) {
                    survey.files.push(path);
                } else if !OTHER_PURPOSE
                    .iter()
                    .chain(&INVALID_FOLDERS)
                    .chain([&known])
                    .any(|name| path == Path::new(name))
                {
                    waiting.push_back(path);
                }
            }
            survey.folders.push(inner);
        }
        survey
    }
}

/// The current folder, where it does not say that it is a problem.
pub fn is_working_folder(folder: &NamedPath) -> bool {
    folder.name.as_os_str().is_empty() && !folder.path.join(PROBLEM_FILE).exists()
}

/// Fills in [`Problem::passed_over`], and warns of files that are less likely to be meant as tests.
/// `chosen` is where the tests lie, and `lone_answers` are those in it that have no input.
pub fn find(
    named: &NamedPath,
    (chosen, share): (&Place, &Share),
    lone_answers: Vec<PathBuf>,
    problem: &mut Problem,
    warnings: &mut Vec<Diagnostic>,
) {
    let folder = &named.path;
    let mut files = Survey::of(folder, chosen.name).files;
    files.extend(chosen.files.iter().map(|file| Path::new(chosen.name).join(file)));
    let everything = share.of(Place { name: "", path: folder.clone(), files });

    let mut used =
        HashSet::<PathBuf>::from_iter(problem.files().into_iter().map(|(_, it)| it.path.clone()));
    let recorded = problem.record.entries().iter().map(|made| folder.join(&made.path));
    let recorded: HashSet<_> = recorded.collect();
    let is_unused = |path: &PathBuf| !path.ancestors().any(|it| used.contains(it));
    let mut left: BTreeSet<_> =
        everything.files.iter().map(|it| folder.join(it)).filter(is_unused).collect();
    left.retain(|path| family_of(path).is_none() && !recorded.contains(path));
    used.extend(recorded);

    let inner = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let (mut passed_over, mut doubtful) = (Vec::new(), Vec::new());
    let is_working = is_working_folder(named);
    let sources = everything.files.iter().filter(|file| family_of(file).is_some());
    let with_sources: HashSet<_> =
        sources.filter_map(|it| it.parent()).filter(|it| is_inner(it)).collect();
    let mut inputs = Inputs { problem, by_size: None };
    for naming in namings::all() {
        if !left.iter().any(|path| namings::read(naming, &inner(path)).is_some()) {
            continue;
        }
        for files in everything.pairs(naming).by_name.values() {
            let Some(input) = &files.input else { continue };
            let is_new = left.contains(input);
            if is_new && files.answer().is_some() && !inputs.has_copy_of(input) {
                // In a contestant's folder: a scratch file, or the test of another program.
                let name = inner(input);
                let is_scratch = name.parent().is_some_and(|it| !is_inner(it))
                    && namings::read(namings::unnumbered, &name).is_some();
                let is_others = name.ancestors().any(|it| with_sources.contains(it));
                if is_working && (is_scratch || is_others) {
                    doubtful.push(input.clone());
                } else {
                    passed_over.extend(files.all().filter(|it| left.contains(*it)).cloned());
                }
            }
            if used.contains(input) || (is_new && files.answer().is_some()) {
                files.all().for_each(|path| _ = left.remove(path));
            }
        }
    }

    let is_among_tests = |path: &Path| !chosen.name.is_empty() && path.starts_with(&chosen.path);
    let test_stems: HashSet<_> =
        problem.tests.iter().map(|it| it.input.path.with_extension("")).collect();
    // What lies among the tests, and belongs to none of them.
    let is_stray = |path: &Path| {
        let stem = path.with_extension("");
        let has_test = test_stems.contains(&stem) || test_stems.contains(&stem.with_extension(""));
        is_among_tests(path) && !has_test && !is_for_people(path)
    };
    let mut strays = HashMap::<_, usize>::new();
    for path in left.iter().filter(|path| is_stray(path)) {
        *strays.entry(path.with_extension("")).or_default() += 1;
    }
    for path in &left {
        let name = inner(path);
        let is_input = matches!(namings::read(namings::own, &name), Some((_, Role::Input)));
        let top = name.parent().and_then(|it| it.iter().next()).map(|it| it.to_string_lossy());
        let is_in_a_place = top.as_ref().is_some_and(|top| {
            OWN_PLACES.contains(&&**top) || top == DATA || namings::is_group(top)
        });
        // As `1.my.out` is.
        let is_by_product = test_stems.contains(&path.with_extension("").with_extension(""));
        if is_input && inputs.has_copy_of(path) {
            continue;
        } else if (is_input && is_in_a_place)
            || (is_among_tests(path) && looks_like_a_test(&name) && !is_by_product)
            || (is_stray(path) && strays[&path.with_extension("")] > 1)
        {
            passed_over.push(path.clone());
        } else if (is_input && (top.is_none() || !is_working))
            || (is_stray(path) && may_hold_a_test(path))
        {
            doubtful.push(path.clone());
        }
    }
    for answer in lone_answers.into_iter().filter(|it| !passed_over.contains(it)) {
        warnings.push(
            Diagnostic::warning("has no input beside it, so it is not a test").in_file(answer),
        );
    }
    if problem.tests.is_empty() {
        passed_over.append(&mut doubtful);
        if passed_over.is_empty() {
            passed_over.extend(left.into_iter().filter(|path| !is_for_people(path)));
        }
    }
    warnings.extend(not_run(&doubtful));
    problem.passed_over = passed_over.iter().map(|it| inner(it).display().to_string()).collect();
    problem.passed_over.sort_by(|a, b| natural_order(a, b));
}

/// A package's own list says which its tests are, so what else lies beside them is only pointed out.
pub fn beside_listed_tests(problem: &mut Problem) -> Option<Diagnostic> {
    let inputs = problem.tests.iter().filter_map(|test| test.input.path.parent());
    let folders: BTreeSet<_> = inputs.map(Path::to_owned).collect();
    // By name, since a format may use a tidied copy of a file.
    let name = |path: &Path| path.file_name().map(ToOwned::to_owned);
    let used: HashSet<_> = problem.files().into_iter().map(|(_, it)| name(&it.path)).collect();
    let beside = folders.iter().flat_map(|it| judge_files::entries(it).unwrap_or_default());
    let is_input = |it: &PathBuf| matches!(namings::read(namings::own, it), Some((_, Role::Input)));
    // Kattis has that way to set a test aside.
    let beside =
        beside.filter(|it| !name(it).is_some_and(|it| it.as_encoded_bytes().starts_with(b"-")));
    let mut inputs = Inputs { problem, by_size: None };
    let unlisted =
        beside.filter(|it| !used.contains(&name(it)) && is_input(it) && !inputs.has_copy_of(it));
    not_run(&unlisted.collect::<Vec<_>>())
}

pub fn looks_like_a_test(path: &Path) -> bool {
    let is_named_so = namings::all().any(|naming| namings::read(naming, path).is_some())
        || namings::has_telling_word(&path.file_name().unwrap_or_default().to_string_lossy());
    is_named_so && family_of(path).is_none() && !is_for_people(path)
}

/// Whatever its words: it has a number, or is an archive.
fn may_hold_a_test(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.contains(|c: char| c.is_ascii_digit())
        || [".zip", ".tar", "gz", ".xz", ".rar"].iter().any(|ending| name.ends_with(ending))
}

fn not_run(inputs: &[PathBuf]) -> Option<Diagnostic> {
    let others = match inputs.len() {
        0 => return None,
        1 => String::new(),
        count => format!(", like {}", judge_model::counted(count - 1, "other file")),
    };
    let message = format!("is not run{others}: it is not among the problem's tests");
    Some(Diagnostic::warning(message).in_file(&inputs[0]))
}

fn is_inner(folder: &Path) -> bool {
    !folder.as_os_str().is_empty()
}

/// Prose, pictures, settings and scripts.
fn is_for_people(path: &Path) -> bool {
    const EXTENSIONS: &str = "md tex pdf html png jpg svg toml yaml yml lock sh bat h hpp";
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// The inputs that are run. They are read only when another file has the size of one.
struct Inputs<'a> {
    problem: &'a Problem,
    by_size: Option<HashMap<u64, OfOneSize<'a>>>,
}

/// Those that are yet to be read, and the digests of the rest.
type OfOneSize<'a> = (Vec<&'a Path>, HashSet<Digest>);

impl Inputs<'_> {
    fn has_copy_of(&mut self, other: &Path) -> bool {
        let size = |path: &Path| Some(path.metadata().ok().filter(|it| it.is_file())?.len());
        let digest = |path: &Path| Digest::of(&Blob::open(path).ok()?).ok();
        let by_size = self.by_size.get_or_insert_with(|| {
            let mut by_size = HashMap::<_, (Vec<_>, _)>::new();
            for path in self.problem.tests.iter().map(|test| &*test.input.path) {
                size(path)
                    .into_iter()
                    .for_each(|size| by_size.entry(size).or_default().0.push(path));
            }
            by_size
        });
        // Tests of a program that reads nothing differ only in their answers.
        let alike = size(other).filter(|size| *size > 0).and_then(|size| by_size.get_mut(&size));
        alike.is_some_and(|(unread, digests)| {
            digests.extend(unread.drain(..).filter_map(digest));
            digest(other).is_some_and(|it| digests.contains(&it))
        })
    }
}
