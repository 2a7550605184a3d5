//! Finds the workspace and its problems.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use judge_engine::{Defaults, Overrides, ProblemRequest, ProblemSource};
use judge_files::{entries, resolved};
use judge_formats::archive::is_archive;
use judge_formats::shared_folder::{
    SharedFolder, can_name_problem, holds_tests, inputs_for, is_lettered_folder,
};
use judge_formats::{is_declared_problem, is_package_file, member_ids};
use judge_model::{Diagnostic, decode, nearest};

use crate::Result;
use crate::config::{CONFIG_FILE, Config};
use crate::names::{bare_name, name_of};

pub const PROBLEMS_FOLDER: &str = "problems";
pub const SUBMISSIONS_FOLDER: &str = "submissions";

/// Paths are relative to the current folder, which is the empty path, so that messages show them as the user would type them.
#[derive(Debug, Default)]
pub struct Workspace {
    /// `None` where no judge.toml was found.
    pub root: Option<PathBuf>,
    pub config: Config,
    pub problems: Vec<ProblemPlace>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProblemPlace {
    pub id: String,
    /// Or the archive or other file that holds the whole problem, and perhaps others.
    pub folder: PathBuf,
    /// What the names of its tests start with, where it shares a plain folder with others.
    pub prefix: Option<String>,
}

impl ProblemPlace {
    /// It is the current folder, which does not say that it is a problem.
    pub fn is_stand_in(&self) -> bool {
        self.folder.as_os_str().is_empty() && !is_declared_problem(&self.folder)
    }

    pub fn source(&self) -> ProblemSource {
        let Self { id, folder, prefix } = self.clone();
        ProblemSource::Path { id, place: folder.into(), prefix }
    }

    fn current_folder() -> Self {
        Self::at(Path::new(""))
    }

    /// A file may hold several.
    fn all_at(path: &Path) -> Vec<Self> {
        let ids = if path.is_file() { member_ids(path) } else { Vec::new() };
        let places: Vec<_> = ids.into_iter().map(|id| Self { id, ..Self::at(path) }).collect();
        if places.is_empty() { vec![Self::at(path)] } else { places }
    }

    fn at(folder: &Path) -> Self {
        let named = if folder.file_name().is_some() { folder.to_owned() } else { resolved(folder) };
        Self { id: bare_name(&named), folder: folder.to_owned(), prefix: None }
    }

    fn sharing(folder: &Path, prefix: String) -> Self {
        Self { id: prefix.clone(), folder: folder.to_owned(), prefix: Some(prefix) }
    }

    /// For a solution that is in no problem: a plain folder of its name, else its part of the current folder
    /// or, if that has no tests for it, of its own.
    fn plain_for(solution: &Path) -> Self {
        let (stem, beside) = (bare_name(solution), solution.parent().unwrap_or(Path::new("")));
        let mut folders = entries(beside).unwrap_or_default();
        folders.retain(|it| it.is_dir() && it != solution);
        let namesake = |name: &String| {
            let is_namesake = |folder: &&PathBuf| {
                name_of(folder).to_lowercase() == name.to_lowercase() && holds_tests(folder)
            };
            let found = folders.iter().filter(is_namesake).min_by_key(|it| name_of(it) != *name);
            found.filter(|_| can_name_problem(name))
        };
        // B_slow.cpp is a further try at the problem in B/.
        let tried = || SharedFolder::read(beside).prefix_for(&stem);
        if let Some(folder) = namesake(&stem).or_else(|| namesake(&tried()?)) {
            return Self::at(folder);
        }
        let here = Path::new("");
        let has_tests = |folder| !inputs_for(folder, &stem).is_empty();
        let is_own_folder = beside != here
            && match has_tests(beside) {
                true => is_lettered_folder(beside) || !has_tests(here),
                false => !holds_tests(here) && holds_tests(beside),
            };
        Self::part_of(if is_own_folder { beside } else { here }, &stem)
    }

    fn part_of(folder: &Path, stem: &str) -> Self {
        let prefix = SharedFolder::read(folder).prefix_for(stem);
        prefix.map_or_else(|| Self::at(folder), |prefix| Self::sharing(folder, prefix))
    }
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let Some(root) = current_and_above().find(|folder| folder.join(CONFIG_FILE).exists())
        else {
            return Ok(Self::default());
        };
        let config = Config::load(&root)?;
        let folder = root.join(PROBLEMS_FOLDER);
        let listed = if folder.is_dir() { entries(&folder)? } else { Vec::new() };
        let problems = listed.iter().filter(|path| can_be_problem(path));
        let problems: Vec<_> = problems.flat_map(|path| ProblemPlace::all_at(path)).collect();
        refuse_namesakes(&problems)?;
        Ok(Self { root: Some(root), config, problems })
    }

    /// What reports call a path.
    pub fn label(&self, path: &Path) -> String {
        let root = self.root.as_deref().unwrap_or(Path::new(""));
        decode(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes())
    }

    pub fn defaults(&self) -> Defaults {
        let Config { default_limits: limits, tool_limits, ref include_folders, .. } = self.config;
        Defaults { limits, tool_limits, library_folders: include_folders.clone() }
    }

    pub fn request(&self, place: &ProblemPlace, overrides: Overrides) -> ProblemRequest {
        let overrides = vec![overrides];
        ProblemRequest { source: place.source(), defaults: self.defaults(), overrides }
    }

    /// The problems that were named; else the one that holds the current folder; else all of the workspace's.
    pub fn chosen_problems(&self, names: &[PathBuf]) -> Result<Vec<ProblemPlace>> {
        match self.innermost_problem(current_and_above()) {
            _ if !names.is_empty() => {
                let places = names.iter().map(|name| self.problem_named(name));
                let all_of = |place: ProblemPlace| match place == ProblemPlace::at(&place.folder) {
                    true => ProblemPlace::all_at(&place.folder),
                    false => vec![place],
                };
                Ok(places.collect::<Result<Vec<_>>>()?.into_iter().flat_map(all_of).collect())
            }
            Some(current) => Ok(vec![current]),
            None if self.problems.is_empty() => Ok(vec![ProblemPlace::current_folder()]),
            None => Ok(self.problems.clone()),
        }
    }

    /// The one that was named, else the solution's own.
    pub fn chosen_problem(&self, name: Option<&Path>, solution: &Path) -> Result<ProblemPlace> {
        let Some(name) = name else { return Ok(self.problem_for(solution)) };
        self.problem_named(name).or_else(|error| {
            let (here, prefix) = (Path::new(""), name.to_string_lossy());
            let is_shared = !is_declared_problem(here) && SharedFolder::read(here).knows(&prefix);
            if is_shared { Ok(ProblemPlace::sharing(here, prefix.into())) } else { Err(error) }
        })
    }

    /// As [`Self::chosen_problem`], but a solution's first test goes into a folder that is its own. In the current
    /// one, that of `A/main.cpp` would be taken for a test of `B/main.cpp` too.
    pub fn problem_to_add_to(&self, name: Option<&Path>, solution: &Path) -> Result<ProblemPlace> {
        let place = self.chosen_problem(name, solution)?;
        let (stem, beside) = (bare_name(solution), solution.parent().unwrap_or(Path::new("")));
        if name.is_some() || !place.is_stand_in() || !self.is_plain(&place) {
            return Ok(place);
        }
        let has_tests = !inputs_for(&place.folder, &stem).is_empty();
        let namesake = beside.join(&stem);
        if !has_tests && can_name_problem(&stem) && entries(&namesake).is_ok_and(|it| it.is_empty())
        {
            return Ok(ProblemPlace::at(&namesake));
        }
        let inner = resolved(beside);
        let top =
            inner.strip_prefix(resolved(&place.folder)).ok().and_then(|it| it.components().next());
        let is_own = top.is_some_and(|top| top != Component::Normal("src".as_ref()))
            && (!has_tests || is_lettered_folder(beside));
        Ok(if is_own { ProblemPlace::part_of(beside, &stem) } else { place })
    }

    /// Whether nothing but the tests that it may hold makes it a problem.
    pub fn is_plain(&self, place: &ProblemPlace) -> bool {
        self.innermost_problem([place.folder.clone()].into_iter()).is_none()
            && !place.folder.is_file()
    }

    /// By id, whatever its letter case, or by path.
    pub fn problem_named(&self, name: &Path) -> Result<ProblemPlace> {
        let id = name.to_string_lossy();
        if let Some(place) = self.problem_with_id(&id) {
            return Ok(place.clone());
        }
        if can_be_problem(name) || (name.is_file() && is_archive(name)) {
            let mut known =
                self.problems.iter().filter(|it| resolved(&it.folder) == resolved(name));
            let only = known.next().filter(|_| known.next().is_none());
            return Ok(only.cloned().unwrap_or_else(|| ProblemPlace::at(name)));
        }
        // One of the problems that a file holds.
        if let Some(file) =
            name.parent().filter(|it| it.is_file() && (is_package_file(it) || is_archive(it)))
        {
            let place = ProblemPlace { id: name_of(name), ..ProblemPlace::at(file) };
            if !is_package_file(file) || ProblemPlace::all_at(file).contains(&place) {
                return Ok(place);
            }
        }
        if name.exists() {
            let message = "is a file, and a problem is a folder, a .zip, .kpp, .tar.gz or .7z archive, or FPS XML";
            return Err(Diagnostic::error(message).in_file(name));
        }
        let nearest = nearest(&id, self.problems.iter().map(|place| place.id.as_str()));
        let hint = nearest.map(|it| format!("; the nearest problem is `{it}`")).unwrap_or_default();
        Err(Diagnostic::error(format!("there is no problem or folder `{id}`{hint}")))
    }

    /// The problem named like the solution or its folder, else the one that holds the solution or the
    /// current folder, else one of its name beside it, else a plain folder.
    fn problem_for(&self, solution: &Path) -> ProblemPlace {
        let absolute = std::path::absolute(solution).unwrap_or_default();
        let holders = solution.ancestors().skip(1).filter(|folder| folder.file_name().is_some());
        let holders = holders.map(Path::to_owned).chain(current_and_above());
        let named = self.problem_with_id(&bare_name(&absolute));
        let named = named.or_else(|| self.problem_with_id(&name_of(absolute.parent()?)));
        let holding = || self.innermost_problem(holders);
        let namesake = solution.with_extension("");
        let beside = || is_declared_problem(&namesake).then(|| ProblemPlace::at(&namesake));
        named
            .cloned()
            .or_else(holding)
            .or_else(beside)
            .unwrap_or_else(|| ProblemPlace::plain_for(solution))
    }

    fn innermost_problem(&self, folders: impl Iterator<Item = PathBuf>) -> Option<ProblemPlace> {
        let problems_folder = self.root.as_ref().map(|root| resolved(&root.join(PROBLEMS_FOLDER)));
        let is_listed = |folder: &Path| {
            problems_folder.is_some() && resolved(folder).parent() == problems_folder.as_deref()
        };
        let mut problems = folders.filter(|it| is_declared_problem(it) || is_listed(it));
        problems.next().map(|folder| ProblemPlace::at(&folder))
    }

    pub fn problem_with_id(&self, id: &str) -> Option<&ProblemPlace> {
        let folded = id.to_lowercase();
        let exact = self.problems.iter().find(|place| place.id == id);
        exact.or_else(|| self.problems.iter().find(|place| place.id.to_lowercase() == folded))
    }
}

/// Whether a resolved path is, or lies in, the submissions folder of a workspace.
pub fn is_among_submissions(path: &Path) -> bool {
    let mut roots = current_and_above().chain(path.ancestors().map(Path::to_owned));
    roots.any(|root| {
        root.join(CONFIG_FILE).exists()
            && path.starts_with(resolved(&root.join(SUBMISSIONS_FOLDER)))
    })
}

fn can_be_problem(path: &Path) -> bool {
    path.is_dir() || is_package_file(path)
}

fn refuse_namesakes(problems: &[ProblemPlace]) -> Result<()> {
    let mut seen = HashMap::new();
    for ProblemPlace { id, folder, .. } in problems {
        if let Some(other) = seen.insert(id, folder) {
            let message =
                format!("and {} are both the problem `{id}`; move or rename one", other.display());
            return Err(Diagnostic::error(message).in_file(folder));
        }
    }
    Ok(())
}

fn current_and_above() -> impl Iterator<Item = PathBuf> {
    let depth = resolved(Path::new("")).components().count();
    (0..depth).map(|levels| std::iter::repeat_n("..", levels).collect())
}
