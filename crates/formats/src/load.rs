//! Recognises a problem's format, and loads it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_cache::Cache;
use judge_files::{Reach, entries};
use judge_model::{Diagnostic, NamedPath, Problem, RECORD_FILE, UnitCase};
use walkdir::WalkDir;

use crate::bounds::MAX_TESTS;
use crate::package::{Package, unpacked_top};
use crate::pairs::{DATA, PROBLEM_FILE, TEST_FOLDERS};
use crate::unused::Survey;
use crate::{Result, archive, cms, dmoj, fps, hydro, kattis, members, native, polygon, unused};

struct Format {
    name: &'static str,
    /// Looks only at which files there are.
    recognizes: fn(&Path) -> bool,
    load: fn(&mut Package) -> Result<()>,
}

static IMPORTED: [Format; 6] = [
    Format { name: "Kattis", recognizes: kattis::recognizes, load: kattis::load },
    Format { name: "Polygon", recognizes: polygon::recognizes, load: polygon::load },
    Format { name: "CMS", recognizes: cms::recognizes, load: cms::load },
    Format { name: "DMOJ", recognizes: dmoj::recognizes, load: dmoj::load },
    Format { name: "Hydro", recognizes: hydro::recognizes, load: hydro::load },
    Format { name: "FPS", recognizes: fps::recognizes, load: fps::load },
];

/// `source` is a folder or a package file. What is unpacked lasts while [`Cache::pin_unpacked`] holds.
pub fn load(source: &NamedPath, cache: &Cache, warnings: &mut Vec<Diagnostic>) -> Result<Problem> {
    load_on(Terms::default(), source, cache, warnings)
}

/// What bears on loading, besides the problem's files.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// Chooses among the problems of a file that holds several.
    pub id: &'a str,
    /// Chooses among the problems that [share a plain folder](crate::shared_folder).
    pub prefix: Option<&'a str>,
    /// Only a framework can list those of unit tests. Without them, each test file stands for its own.
    pub cases: Option<&'a [UnitCase]>,
    /// It is no contest's repository, whatever it holds.
    pub home: Option<&'a Path>,
}

pub fn load_on(
    terms: Terms,
    source: &NamedPath,
    cache: &Cache,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Problem> {
    let name_of = |path: &Path| match cache.place_in_package(path) {
        Some(inner) => source.name.components().chain(inner.components()).collect(),
        None => source.name_of(path),
    };
    let named = |it: Diagnostic| Diagnostic { file: it.file.as_deref().map(name_of), ..it };
    let mut found = Vec::new();
    let loaded = load_at(&source.path, &name_of, terms, cache, &mut found);
    warnings.extend(found.into_iter().map(named));
    let mut problem = loaded.map_err(named)?;
    problem.folder.name = name_of(&problem.folder.path);
    problem.files().into_iter().for_each(|(_, file)| file.name = name_of(&file.path));
    Ok(problem)
}

fn load_at(
    path: &Path,
    name_of: &dyn Fn(&Path) -> PathBuf,
    Terms { id, prefix, cases, home }: Terms,
    cache: &Cache,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Problem> {
    let is_archive = archive::is_archive(path);
    let unpacked = |path: &Path| match archive::is_archive(path) {
        true => archive::unpack(path, cache, Some(archive::NameEncoding::ZIP_STANDARD)),
        false => Ok(path.to_owned()),
    };
    let (mut root, mut item) = (unpacked(path)?, 0);
    if path.is_file()
        && let Some(member) = members::choose(path, &root, id)?
    {
        item = member.item;
        if is_archive {
            root = unpacked(&root.join(member.inner))?;
        }
    }
    let root = &if is_archive && root.is_dir() && !is_declared_problem(&root) {
        unwrapped(&root)?
    } else {
        root
    };
    let named = NamedPath { path: root.clone(), name: name_of(root) };
    let reach = if is_archive {
        Reach::within(unpacked_top(root, cache).as_ref().unwrap_or(root))
    } else {
        Reach::around(root, home)
    };
    let (problem, budget) = Default::default();
    let mut package = Package { root, cache, warnings, problem, budget, reach, item };
    match format_of(root)? {
        Some(format) => {
            (format.load)(&mut package)?;
            if package.problem.passed_over.is_empty() {
                package.warnings.extend(unused::beside_listed_tests(&mut package.problem));
            }
        }
        None if root.is_file() => {
            return Err(Diagnostic::error("is not a problem in FPS XML").in_file(root));
        }
        None if is_archive => {
            package.problem = native::load(&named, None, cases, package.warnings)?
        }
        None => return native::load(&named, prefix, cases, package.warnings),
    }
    package.finish()
}

/// Where an edit can change what [`load`] gives, besides the problem's own list of files: its settings,
/// and the folders in which tests are looked for.
pub fn places_searched(source: &Path, problem: Option<&Problem>) -> Vec<PathBuf> {
    let is_foreign = !matches!(format_of(source), Ok(None));
    let mut places = vec![source.to_owned()];
    let mut tops = places.clone();
    if !is_foreign {
        // It may be anyone's working folder, with much else below it.
        places.extend([PROBLEM_FILE, RECORD_FILE, DATA].map(|name| source.join(name)));
        places.extend(Survey::of(source, "tests").folders.iter().skip(1).map(|it| source.join(it)));
        let inputs = problem.iter().flat_map(|it| &it.tests).map(|test| &test.input.path);
        let holders =
            inputs.filter_map(|path| path.strip_prefix(source).ok()?.parent()?.iter().next());
        let holders = holders.chain(["tests", "test"].map(AsRef::as_ref));
        tops = BTreeSet::from_iter(holders).into_iter().map(|name| source.join(name)).collect();
    }
    for top in tops {
        let walk = WalkDir::new(Path::new(".").join(&top)).follow_links(!is_foreign).into_iter();

        let seen = walk.filter_entry(|it| {
            it.depth() == 0 || !(it.file_type().is_dir() && is_hidden(it.path()))
        });
        let wanted = seen.take(8 * MAX_TESTS).flatten();
        let wanted =
            wanted.filter(|it| is_foreign || it.file_type().is_dir() || is_hidden(it.path()));
        places.extend(wanted.map(|it| it.path().to_owned()));
        places.push(top);
    }
    places
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `None` is judge's own format or a plain layout.
fn format_of(path: &Path) -> Result<Option<&'static Format>> {
    if path.join(PROBLEM_FILE).exists() {
        return Ok(None);
    }
    let mut formats = IMPORTED.iter().filter(|format| (format.recognizes)(path));
    let Some(one) = formats.next() else { return Ok(None) };
    let Some(other) = formats.next() else { return Ok(Some(one)) };
    let message = format!("reads both as a {} package and as a {} one", one.name, other.name);
    Err(Diagnostic::error(message).in_file(path))
}

/// Steps into the one folder or FPS file that an archive may hold, unless it is a folder of tests.
fn unwrapped(folder: &Path) -> Result<PathBuf> {
    let holds_tests = |path: &Path| TEST_FOLDERS.iter().any(|name| path.ends_with(name));
    Ok(match &entries(folder)?[..] {
        [only] if is_declared_problem(only) || (only.is_dir() && !holds_tests(only)) => {
            only.clone()
        }
        _ => folder.to_owned(),
    })
}

/// Whether the folder says that it is a problem, rather than merely holding inputs.
pub fn is_declared_problem(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).exists() || IMPORTED.iter().any(|format| (format.recognizes)(folder))
}

/// Whether the file is a whole problem. An archive that is no zip is one only when it is named:
/// under problems/ it is more likely a backup.
pub fn is_package_file(path: &Path) -> bool {
    path.is_file() && (archive::is_zip(path) || fps::recognizes(path))
}
