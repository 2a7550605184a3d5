//! Tells whose work is whose, in folders and archives that may hold many people's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use judge_build::Form;
use judge_model::{Adjustment, Diagnostic};

use crate::asides::{Aside, Standing};
use crate::decisions::{PLACEHOLDER, line};
use crate::headcount::Headcount;
use crate::heap::{IGNORED, Upload};
use crate::identity::{Author, KnownBy};

use crate::neighbours::Neighbours;
use crate::platforms::Download;
use crate::platforms::site::Stated;
use crate::readings::{Level, Reading};
use crate::receipt::Receipt;
use crate::search::{SHEETS, Search};
use crate::tree::{Item, Kind, Node, has_extension};
use crate::{ProblemPlace, Result};

/// What one person handed in at one time.
pub struct HandIn<'a> {
    pub author: Author,
    pub uploads: Vec<Upload>,
    /// What was typed into a platform's page.
    pub typed: Vec<Item>,
    /// What its place says that it is for.
    pub problem: Option<&'a ProblemPlace>,
    pub receipt: Receipt,
    /// Only judge's own site says so much.
    pub stated: Option<Stated>,
}

impl HandIn<'_> {
    /// With nothing in it yet.
    pub fn by(author: Author) -> Self {
        let (uploads, typed) = (Vec::new(), Vec::new());
        Self { author, uploads, typed, problem: None, receipt: Receipt::default(), stated: None }
    }
}

pub struct Owners<'a, 's> {
    search: &'s Search<'a>,
    pub hand_ins: Vec<HandIn<'a>>,
    /// What is nobody's, or whose owner is unclear.
    pub asides: Vec<Aside>,
    pub adjustments: Vec<(Author, Adjustment)>,
}

impl<'a, 's> Owners<'a, 's> {
    pub fn new(search: &'s Search<'a>) -> Self {
        Self { search, hand_ins: Vec::new(), asides: Vec::new(), adjustments: Vec::new() }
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
        for (folder, siblings) in &by_folder {
            let name = self.search.tree.name_of(folder);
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
        let (mut others, mut stated) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for entry in entries {
            if let Kind::Clutter(reason) = entry.kind {
                self.asides.push(Aside::new(entry, reason, Standing::Clutter));
            } else if search.decisions.ignores(&entry.shown) {
                self.asides.push(Aside::new(entry, IGNORED, Standing::Clutter));
            } else if let Some(name) = search.decisions.owner(&entry.shown) {
                stated.entry(name).or_default().push(entry.clone());
            } else {
                others.push(entry.clone());
            }
        }
        let Download { hand_ins, asides, rest, adjustments, .. } = Download::among(search, &others);
        self.adjustments.extend(adjustments);
        let is_alone = rest.iter().filter(|it| search.holds_work(it)).count() + hand_ins.len() <= 1;
        let first = self.hand_ins.len() + hand_ins.len();
        self.hand_ins
            .extend(hand_ins.into_iter().map(|it| HandIn { problem: level.problem, ..it }));
        self.asides.extend(asides);
        for (name, items) in stated {
            let uploads = items.into_iter().map(|it| (it.name.clone(), it)).collect();
            self.hand_ins.push(HandIn {
                uploads,
                problem: level.problem,
                ..HandIn::by(Author::named(name))
            });
        }
        let (containers, files): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| it.is_container());
        self.loose_files(&files, entries, level, first)?;

        let readings =
            Vec::from_iter(containers.iter().map(|it| search.reading(it, level, is_alone)));
        let is_plain = |(item, reading): (&Item, &Reading)| {
            matches!(reading, Reading::Person) && search.holds_work(item)
        };
        let has_peers = containers.iter().zip(&readings).any(is_plain)
            || files.iter().any(|it| search.holds_work(it));
        for (item, reading) in containers.iter().zip(readings) {
            self.container(item, reading, level, has_peers)?;
        }
        Ok(())
    }

    /// `files` are those of `entries` that nobody has yet, and the hand-ins from `first` on are the level's.
    fn loose_files(
        &mut self,
        files: &[Item],
        entries: &[Item],
        level: Level<'a, '_>,
        first: usize,
    ) -> Result<()> {
        const LINKED: &str = "it is part of one program with another file beside it, and no folder says whose that is";
        let search = self.search;
        let folder = files.first().filter(|it| level.is_listed && search.tree.is_source(it));
        let folder = folder.and_then(|it| it.path.parent()).map(|it| search.tree.root(it));
        let around = folder.as_ref().and_then(|it| search.tree.entries(it).ok()).unwrap_or(entries);
        let neighbours = Neighbours::new(search, around, level.is_listed);
        let problem = search.options.only_problem.or(level.problem);
        let is_called = problem.is_some_and(|it| search.calls_solution(it));
        // What could be a solution by itself may be a classmate's.
        let is_helper = |item: &Item| {
            search.tree.profile(item, &item.name).is_none_or(|it| match it.form {
                Form::Header => true,
                Form::Script => !is_called && !it.reads_input,
                _ => !is_called && !it.has_main,
            })
        };
        let (mut helpers, mut linked) = (HashSet::new(), HashSet::new());
        let sources = entries
            .iter()
            .filter(|it| it.kind == Kind::File && !search.decisions.ignores(&it.shown));
        let mut uses: HashMap<_, _> =
            sources.map(|it| (&it.name, neighbours.used_by(it))).collect();
        let is_listed = |name: &String| entries.iter().any(|it| it.name == *name);
        for (user, used) in &mut uses {
            used.retain(|(name, item)| {
                let is_own = is_helper(item) || (level.is_listed && !is_listed(name));
                match is_own {
                    true => _ = helpers.insert(name.clone()),
                    false => linked.extend([(*user).clone(), name.clone()]),
                }
                is_own
            });
        }
        for file in files.iter().filter(|it| !helpers.contains(&it.name)) {
            match linked.contains(&file.name) {
                true => self.unowned(file, LINKED),
                false => self.file(file, level)?,
            }
        }
        let mut given = HashSet::new();
        for hand_in in &mut self.hand_ins[first..] {
            let used = Vec::from_iter(
                hand_in.uploads.iter().filter_map(|(name, _)| uses.get(name)).flatten().cloned(),
            );
            for upload in used {
                given.insert(upload.0.clone());
                if hand_in.uploads.iter().all(|(name, _)| *name != upload.0) {
                    hand_in.uploads.push(upload);
                }
            }
        }
        for file in
            files.iter().filter(|it| helpers.contains(&it.name) && !given.contains(&it.name))
        {
            self.unowned(file, LINKED);
        }
        Ok(())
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

    /// `has_peers` if something beside it is plainly one contestant's.
    fn container(
        &mut self,
        item: &Item,
        reading: Reading<'a>,
        level: Level<'a, '_>,
        has_peers: bool,
    ) -> Result<()> {
        let search = self.search;
        let problem = search.folder_problem(item.stem()).or(level.problem);
        match reading {
            Reading::Class => {
                self.in_class(item, problem, level.is_given(item).then_some(&item.name))?
            }
            Reading::WrappedClass => {
                let (inner, beside) = search.unwrapped(item);
                self.step_in(&inner, beside, problem)?
            }
            Reading::BothLayouts(by_name) => return Err(self.both_ways(item, level, by_name)),
            Reading::Either(count) => self.two_readings(item, &count),
            Reading::LikeItsPeers(count) if !has_peers => self.two_readings(item, &count),
            Reading::Unreadable { reason, starts_as_class } if starts_as_class || !has_peers => {
                let label = self.label(item);
                let lines = [line("class", &[&label], false), line("ignore", &[&label], true)];
                self.unclear(item, reason, lines.join("\n"));
            }
            Reading::Person | Reading::LikeItsPeers(_) | Reading::Unreadable { .. } => {
                match level.named.filter(|_| search.named_problem(item.stem()).is_some()) {
                    Some(folder) => self.hand_in(Author::named(folder), item, None, true),
                    None => self.hand_in(level.author(item), item, level.problem, false),
                }
            }
        }
        Ok(())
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
            format!(
                "{}\n{}",
                line("owner", &[&label], PLACEHOLDER),
                line("ignore", &[&label], true)
            ),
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
    fn author(&self, item: &Node) -> Author {
        let known_by = self.named.filter(|_| self.problem.is_none() && item.kind != Kind::Folder);
        Author {
            name: item.stem().into(),
            known_by: known_by.map_or(KnownBy::Place, |it| KnownBy::FileIn(it.into())),
        }
    }
}
