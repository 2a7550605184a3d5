//! Whether a folder or an archive holds one person's work, or several people's.
//!
//! A student's `old/sum.py` and `new/sum.py` look just like a class of two. Without a platform's marks
//! or a roster, only where it stands can tell them apart.

use std::collections::HashMap;
use std::path::Path;

use judge_formats::archive::first_names;

use crate::ProblemPlace;
use crate::headcount::{Headcount, is_part_name};
use crate::platforms::Download;
use crate::search::Search;
use crate::tree::{Item, Kind, Node};

/// A folder whose entries are contestants, problems or downloads.
#[derive(Clone, Copy)]
pub struct Level<'a, 'l> {
    pub problem: Option<&'a ProblemPlace>,
    /// Its name, if it is or holds what the user named.
    pub named: Option<&'l str>,
    /// The user named these very entries, so one that names nobody is the folder's.
    pub is_listed: bool,
}

impl Level<'_, '_> {
    /// It is a folder that the user named.
    pub fn is_given(&self, item: &Node) -> bool {
        self.is_listed && item.kind == Kind::Folder
    }
}

pub enum Reading<'a> {
    Person,
    Class,
    /// The class is in a folder within it.
    WrappedClass,
    Either(Headcount),
    /// One person's if it stands beside someone who plainly is one, and else `Either`.
    LikeItsPeers(Headcount),
    /// Likewise, unless its start is like a class's. Else nobody can say whose work is lost with it.
    Unreadable {
        reason: String,
        starts_as_class: bool,
    },
    /// It is named after this problem, and lies in the folder of one.
    BothLayouts(&'a ProblemPlace),
}

impl<'a> Search<'a> {
    /// `is_alone` if nothing beside it holds work.
    pub fn reading(&self, item: &Item, level: Level<'a, '_>, is_alone: bool) -> Reading<'a> {
        let stated = self.decisions.is_class(&item.shown);
        if stated.unwrap_or_else(|| self.holds_download(item)) {
            return Reading::WrappedClass;
        }
        if let (Some(_), Some(by_name)) = (level.problem, self.named_problem(item.stem())) {
            return Reading::BothLayouts(by_name);
        }
        if stated.is_some() {
            return Reading::Person;
        }
        let own_problem = self.folder_problem(item.stem());
        let (is_archive, is_given) = (item.kind == Kind::Archive, level.is_given(item));
        if own_problem.is_some() && !is_archive && !is_given {
            return Reading::Class;
        }
        let inner = if is_given { item.clone() } else { self.unwrapped(item).0 };
        let entries = self.tree.entries(&inner);
        let problem = self.options.only_problem.or(own_problem).or(level.problem);
        let count = Headcount::of(self, entries.clone().unwrap_or_default(), problem);

        let listed = count.names().into_iter().filter(|it| self.is_on_roster(it)).count();
        match (self.is_on_roster(item.stem()), listed) {
            (true, 0 | 1) => return Reading::Person,
            (true, _) => return Reading::Either(count),
            (false, 0) => {}
            (false, _) => return if is_given { Reading::Class } else { Reading::WrappedClass },
        }
        if is_given {
            return match count.has_unowned() || (count.has_linked_files && count.names().len() == 1)
            {
                true if count.is_mixed() => Reading::Either(count),
                true => Reading::Person,
                false => Reading::Class,
            };
        }
        // Elsewhere it may be the work of whoever its folder is named after.
        let is_problems = own_problem.is_some() && level.named.is_none();
        // An archive that is all there is to grade, or is named after a problem, stands where a class does.
        let may_be_class = is_archive && (is_alone || own_problem.is_some());
        if may_be_class && count.names().len() > 1 && (!count.has_unowned() || is_problems) {
            Reading::WrappedClass
        } else if is_problems {
            Reading::Class
        } else if let (Err(reason), true) = (entries, is_archive) {
            Reading::Unreadable { reason, starts_as_class: self.starts_as_class(item) }
        } else if (may_be_class && count.is_mixed()) || count.has_rivals(false) {
            Reading::Either(count)
        } else if count.has_rivals(true) {
            if is_archive && !count.has_unowned() {
                Reading::Either(count)
            } else {
                Reading::LikeItsPeers(count)
            }
        } else if is_archive && count.has_several_folders() {
            Reading::LikeItsPeers(count)
        } else {
            Reading::Person
        }
    }

    /// Several of its first entries would be programs for one problem.
    fn starts_as_class(&self, archive: &Node) -> bool {
        let names = first_names(&archive.path);
        let mut programs = names.iter().map(Path::new).filter_map(|path| {
            let name = path.file_stem()?.to_str()?.to_lowercase();
            let is_program = self.tree.languages.is_source(path)
                && (name == "main" || self.problem_with_id(&name).is_some());
            is_program.then(|| (name, Path::new("/").join(path).with_extension("")))
        });
        let mut first = HashMap::new();
        programs.any(|(name, place)| *first.entry(name).or_insert(place.clone()) != place)
    }

    /// Steps down for as long as all the work is in one folder. Returns that, and what lay beside the way.
    pub fn unwrapped(&self, item: &Item) -> (Item, Vec<Item>) {
        let (mut inner, mut beside) = (item.clone(), Vec::new());
        loop {
            let entries = self.tree.entries(&inner).unwrap_or_default();
            let (work, rest): (Vec<_>, Vec<_>) =
                entries.iter().cloned().partition(|it| self.holds_work(it));
            match &work[..] {
                [only]
                    if only.is_container()
                        && Download::among(self, entries).rest.len() == entries.len()
                        && self.problem_with_id(only.stem()).is_none()
                        && !self.is_on_roster(only.stem())
                        && !is_part_name(&only.name)
                        && self.decisions.is_class(&only.shown) != Some(false)
                        && self.decisions.owner(&only.shown).is_none()
                        && self.tree.entries(only).is_ok() =>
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
        let entries = self.tree.entries(&inner).unwrap_or_default();
        let Download { is_certain, rest, .. } = Download::among(self, entries);
        let may_hold =
            |it: &&Item| it.kind == Kind::Folder || (it.kind == Kind::Archive && it.depth == 0);
        is_certain || rest.iter().filter(may_hold).any(|it| self.holds_download(it))
    }
}
