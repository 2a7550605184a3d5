//! Tells whose work is whose, in folders and archives that may hold many people's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use judge_model::Diagnostic;

use crate::asides::{Aside, Standing};
use crate::decisions::line;
use crate::heap::{IGNORED, Upload};
use crate::identity::{Author, KnownBy};
use crate::names::folder_name;
use crate::platforms::Download;
use crate::readings::Headcount;
use crate::receipt::Receipt;
use crate::search::Search;
use crate::tree::{Item, Kind, Node, has_extension};
use crate::{ProblemPlace, Result};

/// Among the contestants' files, these are the teacher's.
const SHEETS: &str = "csv html json log md ods toml xls xlsx xml yaml yml";

/// What one person handed in at one time.
pub struct HandIn<'a> {
    pub author: Author,
    pub uploads: Vec<Upload>,
    /// What was typed into a platform's page.
    pub typed: Vec<Item>,
    /// What its place says that it is for.
    pub problem: Option<&'a ProblemPlace>,
    pub receipt: Receipt,
}

impl HandIn<'_> {
    /// With nothing in it yet.
    pub fn by(author: Author) -> Self {
        let (uploads, typed) = (Vec::new(), Vec::new());
        Self { author, uploads, typed, problem: None, receipt: Receipt::default() }
    }
}

pub struct Owners<'a, 's> {
    search: &'s Search<'a>,
    pub hand_ins: Vec<HandIn<'a>>,
    /// What is nobody's, or whose owner is unclear.
    pub asides: Vec<Aside>,
}

/// A folder whose entries are contestants, problems or downloads.
#[derive(Clone, Copy)]
struct Level<'a, 'l> {
    problem: Option<&'a ProblemPlace>,
    /// Its name, if it is or holds what the user named.
    named: Option<&'l str>,
    /// The user named these very entries, so one that names nobody is the folder's.
    is_listed: bool,
}

enum Reading {
    Person,
    Class,
    /// The class is in a folder within it.
    WrappedClass,
    Either(Headcount),
}

impl<'a, 's> Owners<'a, 's> {
    pub fn new(search: &'s Search<'a>) -> Self {
        Self { search, hand_ins: Vec::new(), asides: Vec::new() }
    }

    pub fn in_submissions(&mut self, folder: &Path) -> Result<()> {
        let folder = self.search.tree.root(folder);
        self.in_class(&folder, None, None)
    }

    /// Paths outside submissions/.
    pub fn in_paths(&mut self, paths: &[&Path]) -> Result<()> {
        let mut by_folder = BTreeMap::<_, Vec<_>>::new();
        for path in paths {
            by_folder
                .entry(judge_files::resolved(path.parent().unwrap_or(path)))
                .or_default()
                .push(self.search.tree.root(path));
        }
        for siblings in by_folder.values() {
            let name = folder_name(&siblings[0].path);
            let level = Level {
                problem: self.search.folder_problem(&name),
                named: Some(&name),
                is_listed: true,
            };
            self.in_level(siblings, level)?;
        }
        Ok(())
    }

    fn in_class(
        &mut self,
        folder: &Item,
        problem: Option<&'a ProblemPlace>,
        named: Option<&str>,
    ) -> Result<()> {
        match self.search.tree.entries(folder) {
            Ok(entries) => self.in_level(entries, Level { problem, named, is_listed: false }),
            Err(reason) => {
                self.unclear(folder, reason, line("ignore", &[&self.label(folder)], true));
                Ok(())
            }
        }
    }

    fn in_level(&mut self, entries: &[Item], level: Level<'a, '_>) -> Result<()> {
        let search = self.search;
        let mut others = Vec::new();
        for entry in entries {
            if let Kind::Clutter(reason) = entry.kind {
                self.asides.push(Aside::new(entry, reason, Standing::Clutter));
            } else if search.decisions.ignores(&entry.shown) {
                self.asides.push(Aside::new(entry, IGNORED, Standing::Clutter));
            } else if let Some(name) = search.decisions.owner(&entry.shown) {
                self.hand_in(Author::named(name), entry, level.problem, true);
            } else {
                others.push(entry.clone());
            }
        }
        let Download { hand_ins, asides, rest: others, .. } = Download::among(search, &others);
        let work = others.iter().filter(|it| search.holds_work(it)).count() + hand_ins.len();
        self.hand_ins
            .extend(hand_ins.into_iter().map(|it| HandIn { problem: level.problem, ..it }));
        self.asides.extend(asides);
        let linked = self.linked_files(&others, level);
        for entry in &others {
            match entry.is_container() {
                true => self.container(entry, level, work <= 1)?,
                false if linked.contains(&entry.name) => self.unowned(entry, "it is part of one program with another file beside it, and no folder says whose that is"),
                false => self.file(entry, level)?,
            }
        }
        Ok(())
    }

    fn linked_files(&self, entries: &[Item], level: Level) -> BTreeSet<String> {
        let files = entries.iter().filter(|it| it.kind == Kind::File && !level.is_listed);
        let files: BTreeMap<_, _> = files
            .filter_map(|it| Some((Path::new(&it.name), self.search.tree.profile(it, &it.name)?)))
            .collect();
        let pairs = files.iter().flat_map(|(name, profile)| {
            profile
                .imports
                .iter()
                .map(move |other| [*name, other.strip_prefix(".").unwrap_or(other)])
        });
        let pairs = pairs.filter(|[name, other]| name != other && files.contains_key(other));
        pairs.flatten().map(|it| it.to_string_lossy().into_owned()).collect()
    }

    fn file(&mut self, file: &Item, level: Level<'a, '_>) -> Result<()> {
        let search = self.search;
        let is_work = search.holds_work(file);
        let is_known = level.problem.or(search.options.only_problem).is_some();
        let named = search.named_problem(file.stem());
        if !is_work && (!is_known || has_extension(&file.name, SHEETS) || named.is_some()) {
            self.asides.push(Aside::new(
                file,
                "it is no source, and is in no contestant's folder",
                Standing::Ignored,
            ));
        } else if let (Some(_), Some(by_name)) = (level.problem, named) {
            return Err(self.both_ways(file, level, by_name));
        } else if named.is_none() && !file.stem().eq_ignore_ascii_case("main") {
            self.hand_in(level.author(file), file, level.problem, false);
        } else if let Some(folder) =
            level.named.filter(|_| level.is_listed && level.problem.is_none())
        {
            self.hand_in(Author::named(folder), file, None, true);
        } else {
            self.unowned(file, "neither its name nor its folder's says whose it is");
        }
        Ok(())
    }

    /// `is_alone` if nothing beside it holds work.
    fn container(&mut self, item: &Item, level: Level<'a, '_>, is_alone: bool) -> Result<()> {
        let search = self.search;
        let problem = search.folder_problem(item.stem()).or(level.problem);
        let is_given = level.is_given(item);
        let (inner, beside) = self.unwrapped(item);
        match self.reading(item, &inner, level, is_alone)? {
            Reading::Class => self.in_class(item, problem, is_given.then_some(&item.name))?,
            Reading::WrappedClass => self.step_in(&inner, beside, problem)?,
            Reading::Either(count) => self.two_readings(item, &count),
            Reading::Person => {
                match level.named.filter(|_| search.named_problem(item.stem()).is_some()) {
                    Some(folder) => self.hand_in(Author::named(folder), item, None, true),
                    None => self.hand_in(level.author(item), item, level.problem, false),
                }
            }
        }
        Ok(())
    }

    /// `inner` is the folder within it that holds all its work.
    fn reading(
        &self,
        item: &Item,
        inner: &Item,
        level: Level<'a, '_>,
        is_alone: bool,
    ) -> Result<Reading> {
        let search = self.search;
        let stated = search.decisions.is_class(&item.shown);
        if stated.unwrap_or_else(|| self.holds_download(item)) {
            return Ok(Reading::WrappedClass);
        }
        if let (Some(_), Some(by_name)) = (level.problem, search.named_problem(item.stem())) {
            return Err(self.both_ways(item, level, by_name));
        }
        if stated.is_some() {
            return Ok(Reading::Person);
        }
        let own_problem = search.folder_problem(item.stem());
        let problem = search.options.only_problem.or(own_problem).or(level.problem);
        let count = |folder: &Node| {
            Headcount::of(search, search.tree.entries(folder).unwrap_or_default(), problem)
        };
        if level.is_given(item) {
            let count = count(item);
            return Ok(
                match count.has_unowned() || (count.has_linked_files && count.names().len() == 1) {
                    true if count.is_mixed() => Reading::Either(count),
                    true => Reading::Person,
                    false => Reading::Class,
                },
            );
        }
        if own_problem.is_some() && item.kind == Kind::Folder {
            return Ok(Reading::Class);
        }
        let (count, is_archive) = (count(inner), item.kind == Kind::Archive);
        // Elsewhere it may be the work of whoever its folder is named after.
        let is_problems = own_problem.is_some() && level.named.is_none();
        // An archive that is all there is to grade, or is named after a problem, stands where a class does.
        let may_be_class = is_archive && (is_alone || own_problem.is_some());
        Ok(if may_be_class && count.names().len() > 1 && (!count.has_unowned() || is_problems) {
            Reading::WrappedClass
        } else if is_problems {
            Reading::Class
        } else if (may_be_class && count.is_mixed()) || count.has_rivals(is_archive || is_alone) {
            Reading::Either(count)
        } else {
            Reading::Person
        })
    }

    fn step_in(
        &mut self,
        inner: &Item,
        beside: Vec<Item>,
        problem: Option<&'a ProblemPlace>,
    ) -> Result<()> {
        self.asides.extend(beside.iter().map(|it| match it.kind {
            Kind::Clutter(reason) => Aside::new(it, reason, Standing::Clutter),
            _ if self.search.decisions.ignores(&it.shown) => {
                Aside::new(it, IGNORED, Standing::Clutter)
            }
            _ => Aside::new(
                it,
                "it holds no source, and lies outside the class's folder",
                Standing::Ignored,
            ),
        }));
        self.in_class(inner, problem, None)
    }

    /// Steps down for as long as all the work is in one folder. Returns that, and what lay beside the way.
    fn unwrapped(&self, item: &Item) -> (Item, Vec<Item>) {
        let (mut inner, mut beside) = (item.clone(), Vec::new());
        loop {
            let entries = self.search.tree.entries(&inner).unwrap_or_default();
            let (work, rest): (Vec<_>, Vec<_>) =
                entries.iter().cloned().partition(|it| self.search.holds_work(it));
            match &work[..] {
                [only]
                    if only.is_container()
                        && Download::among(self.search, entries).rest.len() == entries.len()
                        && self.search.problem_with_id(only.stem()).is_none()
                        && self.search.decisions.is_class(&only.shown) != Some(false)
                        && self.search.decisions.owner(&only.shown).is_none()
                        && self.search.tree.entries(only).is_ok() =>
                {
                    inner = only.clone()
                }
                _ => return (inner, beside),
            }
            beside.extend(rest);
        }
    }

    /// Of the archives in it, only those are opened that lie on disk or hold all its work.
    fn holds_download(&self, item: &Item) -> bool {
        let (inner, _) = self.unwrapped(item);
        let entries = self.search.tree.entries(&inner).unwrap_or_default();
        let Download { is_certain, rest, .. } = Download::among(self.search, entries);
        let may_hold =
            |it: &&Item| it.kind == Kind::Folder || (it.kind == Kind::Archive && it.depth == 0);
        is_certain || rest.iter().filter(may_hold).any(|it| self.holds_download(it))
    }

    /// With `keeps_name`, the item's name may say which problem it is for.
    fn hand_in(
        &mut self,
        author: Author,
        item: &Item,
        problem: Option<&'a ProblemPlace>,
        keeps_name: bool,
    ) {
        let name =
            if item.is_container() && !keeps_name { String::new() } else { item.name.clone() };
        self.hand_ins.push(HandIn {
            uploads: vec![(name, item.clone())],
            problem,
            ..HandIn::by(author)
        });
    }

    fn two_readings(&mut self, item: &Node, count: &Headcount) {
        const SHOWN: usize = 3;
        let (names, label) = (count.names(), self.label(item));
        let some = Vec::from_iter(names.iter().take(SHOWN).map(|it| format!("`{it}`"))).join(", ");
        let more = if names.len() > SHOWN {
            format!(" and {} more", names.len() - SHOWN)
        } else {
            String::new()
        };
        let reason = format!(
            "it reads as the work of one contestant, `{}`, and as a class with {some}{more}",
            item.stem()
        );
        let [one, class] = [false, true].map(|it| line("class", &[&label], it));
        self.unclear(item, reason, format!("{one}\n{class}"));
    }

    fn unowned(&mut self, item: &Node, reason: &str) {
        let label = self.label(item);
        self.unclear(
            item,
            reason.into(),
            format!("{}\n{}", line("owner", &[&label], "NAME"), line("ignore", &[&label], true)),
        );
    }

    fn unclear(&mut self, item: &Node, reason: String, lines: String) {
        self.asides.push(Aside {
            lines: lines.lines().map(Into::into).collect(),
            ..Aside::new(item, reason, Standing::Unclear)
        });
    }

    fn label(&self, item: &Node) -> String {
        self.search.workspace.label(&item.shown)
    }

    fn both_ways(&self, item: &Node, level: Level, by_name: &ProblemPlace) -> Diagnostic {
        let folder = level.problem.map_or("", |it| &it.id);
        let message = format!(
            "reads both as {folder}'s submission to `{}` and as {}'s submission to `{folder}`; \
             set layout = \"by-contestant\" or \"by-problem\" in judge.toml",
            by_name.id,
            item.stem(),
        );
        Diagnostic::error(message).in_file(&item.shown)
    }
}

impl Level<'_, '_> {
    /// It is a folder that the user named.
    fn is_given(&self, item: &Node) -> bool {
        self.is_listed && item.kind == Kind::Folder
    }

    fn author(&self, item: &Node) -> Author {
        let known_by = self.named.filter(|_| self.problem.is_none() && item.kind != Kind::Folder);
        Author {
            name: item.stem().into(),
            known_by: known_by.map_or(KnownBy::Place, |it| KnownBy::FileIn(it.into())),
        }
    }
}
