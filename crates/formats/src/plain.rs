//! Finds the tests of a folder that has no settings, by how their files are named.

use std::collections::BTreeSet;
use std::path::Path;

use judge_files::entries;
use judge_model::{Diagnostic, NamedPath, Problem};

use crate::namings::{self, Naming};
use crate::pairs::{DATA, Files, OWN_PLACES, PROBLEM_FILE, Pairs, Place};
use crate::shared_folder::SharedFolder;
use crate::{Result, unused};

/// The tests that one naming finds in one place.
struct Layout<'a> {
    place: &'a Place,
    pairs: Pairs,
    is_own: bool,
}

/// A layout is used only if none of an earlier kind has an answered input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Plain,
    /// All lies in folders such as `examples`, which may hold copies for a statement.
    InGroups,
    /// One `input.txt`, which may be a contestant's scratch file.
    Single,
    Unanswered,
}

/// The problem counts as imported unless its tests are named as `gen` names them, so that it can add to them.
pub fn find(
    named: &NamedPath,
    problem: &mut Problem,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let folder = &named.path;
    let listed = entries(folder)?;
    if let Some(path) = listed.iter().find(|path| is_misnamed_settings(path)) {
        let message = format!("is not read: call it {PROBLEM_FILE}");
        warnings.push(Diagnostic::warning(message).in_file(path));
    }
    let share = problem.test_prefix.as_ref().map(|it| SharedFolder::read(folder).share(it));
    let share = share.unwrap_or_default();
    let usual = Place::usual(folder, false, &share)?;
    let (own, places) = (Layout::own(&usual), &mut Vec::new());
    let chosen = if own.is_complete() && own.kind() == Kind::Plain {
        own
    } else {
        for name in OWN_PLACES.into_iter().chain([DATA]) {
            places.push(share.of(Place::list(folder, name)?));
        }
        let mut layouts = vec![own, Layout::own(&places[OWN_PLACES.len()])];
        for place in places.iter() {
            layouts.extend(namings::FOREIGN.map(|naming| Layout::foreign(naming, place)));
        }
        let chosen = choose(named, layouts)?;
        if let Some(path) = listed.iter().find(|path| is_checker(path) && chosen.is_complete()) {
            let message = "looks like a checker, and judges outputs only when --checker names it";
            warnings.push(Diagnostic::warning(message).in_file(path));
        }
        chosen
    };
    if problem.test_prefix.is_none() {
        chosen.refuse_several_programs()?;
    }
    let is_single = chosen.kind() == Kind::Single;
    let (tests, lone_answers) = chosen.pairs.split()?;
    let answer = tests.first().and_then(|test| test.answer.as_ref());
    if let Some(answer) = answer.filter(|_| is_single && unused::is_working_folder(named)) {
        let message = "is taken as the answer; if a solution wrote it, passing proves nothing";
        warnings.push(Diagnostic::warning(message).in_file(&answer.path));
    }
    (problem.tests, problem.is_imported) = (tests, !chosen.is_own);
    unused::find(named, (chosen.place, &share), lone_answers, problem, warnings);
    Ok(())
}

/// Notepad adds `.txt` unasked, and other systems do not mind letter case.
fn is_misnamed_settings(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".txt") == PROBLEM_FILE
}

/// The only layout of the best kind; with no answer anywhere, `.in` files alone.
fn choose<'a>(folder: &NamedPath, layouts: Vec<Layout<'a>>) -> Result<Layout<'a>> {
    let best = layouts.iter().map(Layout::kind).min();
    let rivals = layouts.iter().filter(|layout| Some(layout.kind()) == best);
    let examples: Vec<String> = rivals.filter_map(|layout| layout.example(folder)).collect();
    if let [one, other, ..] = &examples[..] {
        let message = format!(
            "holds tests in two layouts, {one} and {other}; keep one, or name the folder of one with -p"
        );
        return Err(Diagnostic::error(message).in_file(folder.path.join(".")));
    }
    let rank = |layout: &Layout| (layout.kind(), !layout.is_own, layout.tests().next().is_none());
    Ok(layouts.into_iter().min_by_key(rank).expect("our own layout is always among them"))
}

/// Tests in another judge's naming may have come with that judge's checker, in a protocol that we cannot know.
fn is_checker(path: &Path) -> bool {
    let names = ["check", "checker", "chk", "spj", "output_validator", "output_validators"];
    names.iter().any(|name| path.file_stem() == Some(name.as_ref()))
}

impl<'a> Layout<'a> {
    fn own(place: &'a Place) -> Self {
        Self { place, pairs: place.pairs(namings::own), is_own: true }
    }

    fn foreign(naming: Naming, place: &'a Place) -> Self {
        Self { place, pairs: place.pairs(naming), is_own: false }
    }

    fn tests(&self) -> impl Iterator<Item = &Files> {
        self.pairs.by_name.values().filter(|files| files.input.is_some())
    }

    fn is_complete(&self) -> bool {
        self.tests().next().is_some() && self.tests().all(|files| files.answer().is_some())
    }

    /// The inputs that have answers, from the place on.
    fn answered(&self) -> impl Iterator<Item = &Path> {
        let inputs = self.tests().filter_map(|files| files.answer().and(files.input.as_ref()));
        inputs.filter_map(|input| input.strip_prefix(&self.place.path).ok())
    }

    fn kind(&self) -> Kind {
        let kind = |input: &Path| match input.parent().and_then(|folder| folder.iter().next()) {
            _ if !self.place.name.is_empty() => Kind::Plain,
            Some(top) if namings::is_group(&top.to_string_lossy()) => Kind::InGroups,
            None if namings::read(namings::unnumbered, input).is_some() => Kind::Single,
            _ => Kind::Plain,
        };
        self.answered().map(kind).min().unwrap_or(Kind::Unanswered)
    }

    fn example(&self, folder: &NamedPath) -> Option<String> {
        self.tests().find_map(|files| {
            let [input, answer] =
                [files.input.as_ref()?, files.answer()?].map(|it| folder.name_of(it));
            Some(format!("{} with {}", input.display(), answer.display()))
        })
    }

    /// An editor that keeps tests beside the sources starts their names with the source's.
    fn refuse_several_programs(&self) -> Result<()> {
        let stems = self.place.files.iter().filter(|it| crate::languages::family_of(it).is_some());
        let stems = stems.filter_map(|source| source.file_stem()?.to_str());
        let has_tests = |stem: &&str| {
            let start = format!("{stem}_input");
            self.answered().any(|input| input.to_string_lossy().starts_with(&start))
        };
        let programs = Vec::from_iter(stems.filter(has_tests).collect::<BTreeSet<_>>());
        let [one, other, ..] = &programs[..] else { return Ok(()) };
        let message = format!("holds tests of both {one} and {other}; give each problem a folder");
        Err(Diagnostic::error(message).in_file(self.place.path.join(".")))
    }
}
