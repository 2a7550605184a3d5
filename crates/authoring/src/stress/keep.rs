//! Puts inputs where they outlive the run: in the cache, or among the problem's tests.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;

use judge_cache::Cache;
use judge_engine::{Case, Context, validate};
use judge_files::{Blob, Digest, FolderLock, Replace, write_file};
use judge_formats::{Terms, alike, record};
use judge_model::{Cancel, Diagnostic, Problem, Scoring, Setup, Test};

/// The ways to name a test that are tried, since each try reads the problem again.
const MOST_PREFIXES: usize = 8;

/// A working folder would not do: an input there becomes a test.
pub fn keep_in_cache(cache: &Cache, input: &Blob) -> Result<PathBuf, Diagnostic> {
    cache.keep_input(input).map_err(|error| Diagnostic::unwritable(cache.root(), error))
}

#[derive(Default)]
pub struct Saved {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub groups: Vec<String>,
    /// Otherwise a test had this input already.
    pub is_new: bool,
}

/// Adds the case to the problem's tests as `STEM-N`, in the last group that takes it. The problem must not be
/// an imported one, unless it is a plain folder: then the test is named as its neighbours are.
pub fn save_as_test(context: &Context, case: &Case, stem: &str) -> Result<Saved, Diagnostic> {
    let answer = context.problem().needs_answers().then_some(&case.answer);
    add_test(context, &NewTest { input: &case.input, answer, setup: &case.setup }, Some(stem))
}

pub struct NewTest<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    pub setup: &'a Setup,
}

/// As [`save_as_test`]. Without a stem, it gets the number after its neighbours'.
pub fn add_test(
    context: &Context,
    case: &NewTest,
    stem: Option<&str>,
) -> Result<Saved, Diagnostic> {
    let (folder, cache) = (&*context.problem().folder.path, &*context.builder.cache);
    let has_group_limits =
        context.problem().tests.iter().any(|test| !test.setup.group_validations.is_empty());
    let is_valid_as = |test: &Test| {
        !has_group_limits
            || context
                .take_slot()
                .is_ok_and(|_slot| validate(context, case.input, &test.setup).is_ok())
    };
    let _turn = FolderLock::take(folder, &Cancel::default());
    let terms = Terms { prefix: context.problem().test_prefix.as_deref(), ..Terms::default() };
    let load = || judge_formats::load_on(terms, &folder.into(), cache, &mut Vec::new());
    let problem = load()?;
    let digest = Digest::of(case.input).ok();
    let is_same = |test: &&Test| {
        let written = test.written.input.as_ref().map(|it| Ok(it.text.as_bytes().to_vec().into()));
        let input = written.unwrap_or_else(|| record::open_test_file(&problem, &test.input));
        input.is_ok_and(|input| Digest::of(&input).ok() == digest)
            && (&test.setup.arguments, &test.setup.listed_files)
                == (&case.setup.arguments, &case.setup.listed_files)
    };
    if let Some(test) = problem.tests.iter().find(is_same) {
        return Ok(saved(&problem, test, false));
    }
    if alike::has_other_naming(&problem) {
        let unnamed = || {
            let message = "the input was not saved, since the tests here have no numbers to go on from; name them like 1.in and 1.out";
            Diagnostic::error(message).in_file(folder.join("."))
        };
        let [input, answer] = alike::next_files(&problem).ok_or_else(unnamed)?;
        let mut written = Provisional::write(case, [input.clone(), answer])?;
        let grown = load().ok().filter(|it| it.tests.len() == problem.tests.len() + 1);
        let grown = grown.ok_or_else(unnamed)?;
        let test = grown.tests.iter().find(|it| it.input.path == input).ok_or_else(unnamed)?;
        written.files.clear();
        return Ok(saved(&grown, test, true));
    }
    let root = tests_folder(&problem);
    let prefixes = match &problem.test_prefix {
        Some(prefix) => vec![own_start(&problem, prefix, stem.is_some())],
        None => prefixes(&problem, stem.unwrap_or_default(), has_group_limits, &is_valid_as),
    };
    for prefix in prefixes {
        let file = |name: &str, extension: &str| root.join(format!("{name}.{extension}"));
        let is_free = |name: &String| {
            let exists = |extension| file(name, extension).symlink_metadata().is_ok();
            problem.tests.iter().all(|test| test.name != *name)
                && !["in", "ans", "out"].into_iter().any(exists)
        };
        let start = stem.map_or(prefix.clone(), |stem| format!("{prefix}{stem}-"));
        let taken =
            problem.tests.iter().filter_map(|it| it.name.strip_prefix(&start)?.parse().ok());
        let last: u32 = taken.filter(|_| stem.is_none()).max().unwrap_or(0);
        let mut names = (u64::from(last) + 1..).map(|number| format!("{start}{number}"));
        let name = names.find(is_free).unwrap_or_default();
        let mut written = Provisional::write(case, [file(&name, "in"), file(&name, "ans")])?;
        if let Some(entry) = judge_formats::settings_entry(&name, case.setup) {
            let path = folder.join(judge_formats::PROBLEM_FILE);
            let old = fs::read(&path).map_err(|error| Diagnostic::unreadable(&path, error))?;
            write_file(&path, Replace::Own, &[&old, entry.as_bytes()].concat()[..])?;
            written.settings = Some((path, old));
        }
        if let Ok(grown) = load()
            && grown.tests.len() == problem.tests.len() + 1
            && let Some(test) = grown.tests.iter().find(|test| test.name == name)
            && is_valid_as(test)
        {
            (written.files, written.settings) = Default::default();
            return Ok(saved(&grown, test, true));
        }
    }
    let message = match problem.scoring {
        Scoring::Whole(..) => {
            "the input was not saved, since a [[tests]] entry cannot be added for it".into()
        }
        _ => format!(
            "the input was not saved, since no group would take it; add \"{}*\" to the tests of a group whose limits it keeps to",
            stem.map_or("[0-9]".into(), |stem| format!("{stem}-"))
        ),
    };
    Err(Diagnostic::error(message).in_file(folder.join(judge_formats::PROBLEM_FILE)))
}

/// Files that are removed again unless they are taken off the list.
#[derive(Default)]
struct Provisional {
    files: Vec<PathBuf>,
    /// problem.toml, with what it held before the test's arguments and files were added.
    settings: Option<(PathBuf, Vec<u8>)>,
}

impl Provisional {
    fn write(case: &NewTest, [input, answer]: [PathBuf; 2]) -> Result<Self, Diagnostic> {
        let mut written = Self::default();
        // The answer goes first, so that the references never stand in for it.
        for (path, contents) in
            case.answer.map(|it| (answer, it)).into_iter().chain([(input, case.input)])
        {
            write_file(&path, Replace::Nothing, contents.reader())?;
            written.files.push(path);
        }
        Ok(written)
    }
}

impl Drop for Provisional {
    fn drop(&mut self) {
        self.settings.iter().for_each(|(path, old)| drop(write_file(path, Replace::Own, &old[..])));
        self.files.iter().rev().for_each(|path| drop(fs::remove_file(path)));
    }
}

fn saved(problem: &Problem, test: &Test, is_new: bool) -> Saved {
    let groups = match &problem.scoring {
        Scoring::Groups(groups) | Scoring::Rounded(groups, _) | Scoring::Ranked(groups, _) => {
            test.groups.iter().map(|group| groups[*group].name.clone()).collect()
        }
        Scoring::Whole(..) | Scoring::Tree(_) => Vec::new(),
    };
    Saved {
        name: test.name.clone(),
        input: problem.place_of(&test.input.name, None).0,
        answer: test.answer.as_ref().map(|it| problem.place_of(&it.name, None).0),
        groups,
        is_new,
    }
}

/// Where the tests are now, since a pair in any other place would hide them or be hidden.
fn tests_folder(problem: &Problem) -> PathBuf {
    let holder = |test: &Test| {
        Some(test.input.path.ancestors().nth(test.name.split('/').count())?.to_owned())
    };
    let folder = &problem.folder.path;
    let is_declared = judge_formats::is_declared_problem(folder);
    let usual = if is_declared { folder.join("tests") } else { folder.clone() };
    problem.tests.first().and_then(holder).unwrap_or(usual)
}

/// The problem's prefix as its tests spell it, with what they put after it.
fn own_start(problem: &Problem, prefix: &str, is_word_next: bool) -> String {
    let starts = problem.tests.iter().filter_map(|test| {
        let (own, rest) = test.name.split_at_checked(prefix.len())?;
        let gap = rest.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_numbered = gap != rest && ["", "_", "-", ".", "/"].contains(&gap);
        (own.eq_ignore_ascii_case(prefix) && is_numbered).then(|| format!("{own}{gap}"))
    });
    let start = starts.into_iter().next().unwrap_or(prefix.into());
    let runs_on = |it: char| it.is_ascii_digit() || (is_word_next && it.is_alphanumeric());
    if start.ends_with(runs_on) { start + "-" } else { start }
}

/// What a new test's name may start with. Groups take tests by pattern, so it borrows from a neighbour's
/// name, and from the last group's first: an earlier group is likely to promise smaller inputs.
/// Earlier groups are tried only if their validators know their limits.
fn prefixes(
    problem: &Problem,
    own_stem: &str,
    has_group_limits: bool,
    is_valid_as: &dyn Fn(&Test) -> bool,
) -> Vec<String> {
    let mut tests: Vec<&Test> = problem.tests.iter().rev().filter(|test| !test.sample).collect();
    tests.sort_by_key(|test| Reverse(test.groups.first().copied()));
    let groups = tests.chunk_by(|a, b| {
        if has_group_limits { a.groups == b.groups } else { a.groups.first() == b.groups.first() }
    });
    let neighbours = groups.into_iter().find(|alike| is_valid_as(alike[0])).unwrap_or_default();
    let mut prefixes = Vec::new();
    for test in neighbours {
        let folder = test.name.rfind('/').map_or("", |slash| &test.name[..=slash]);
        let stem = test.name.trim_end_matches(|character: char| character.is_ascii_digit());
        // After one that was saved before, only the number changes.
        let stem = stem.strip_suffix(&format!("{own_stem}-")).unwrap_or(stem);
        for prefix in [folder.to_owned(), stem.to_owned(), format!("{}-", test.name)] {
            if prefixes.len() < MOST_PREFIXES && !prefixes.contains(&prefix) {
                prefixes.push(prefix);
            }
        }
    }
    prefixes.push(String::new());
    prefixes
}
