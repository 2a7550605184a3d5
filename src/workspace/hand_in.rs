//! Tells which of one contestant's files make which submission.

use std::path::PathBuf;

use super::ProblemPlace;
use super::bundle::{self, helpers_of};
use super::found::{Author, Submission};
use super::item::Item;
use super::search::Finder;
use crate::model::diagnostic::Diagnostic;
use crate::text::nearest;

/// How far below a hand-in a file named after a problem is looked for.
const DEEPEST_FOLDER: usize = 6;

pub(super) struct HandIn<'a, 'h> {
    pub author: &'h Author,
    /// The folder that holds just these items, if there is one.
    pub whole: Option<Item>,
    pub items: Vec<Item>,
    /// What it is for, where its files' names do not say.
    pub problem: Option<&'a ProblemPlace>,
    /// It came in a zip or a download, so nobody has tidied it.
    pub is_packed: bool,
}

impl<'a> Finder<'a> {
    pub(super) fn hand_in(&mut self, hand_in: HandIn<'a, '_>) -> Result<(), Diagnostic> {
        let HandIn { author, items, problem, is_packed, .. } = &hand_in;
        self.found.enrolled.push((*author).clone());
        if let Some(whole) = self.as_one_submission(&hand_in)? {
            return self.take(&whole, author, *problem);
        }
        let (named, mut rest): (Vec<Item>, Vec<Item>) =
            items.iter().cloned().partition(|item| self.named_problem(item).is_some());
        let mut used = Vec::new();
        for item in &named {
            let may_have_helpers =
                *is_packed && item.is_file() && (self.search.is_source)(&item.path);
            let helpers = if may_have_helpers { helpers_of(item, &rest) } else { Vec::new() };
            let program = match helpers.is_empty() {
                true => item.clone(),
                false => bundle::around(self.search.cache, item, &helpers)?,
            };
            self.take(&program, author, self.named_problem(item))?;
            used.extend(helpers.iter().map(|helper| helper.path.clone()));
        }
        rest.retain(|item| !used.contains(&item.path));
        let has_named_work = named.iter().any(|item| self.holds_work(item));
        for item in &rest {
            let is_wrapper = *is_packed
                && item.is_folder()
                && (items.len() == 1
                    || item.name.is_empty()
                    || (!has_named_work && !self.problems_in(item, DEEPEST_FOLDER).is_empty()));
            if !is_wrapper && !item.is_zip() {
                self.take(item, author, *problem)?;
            } else if let Some(folder) = self.open(item, Some(author))? {
                if folder.entries.is_empty() {
                    self.found.leave_out(item, "it is empty", Some(author));
                }
                let (whole, items) = (Some(folder.item), folder.entries);
                self.hand_in(HandIn { author, whole, items, problem: *problem, is_packed: true })?;
            }
        }
        Ok(())
    }

    fn as_one_submission(&self, hand_in: &HandIn) -> Result<Option<Item>, Diagnostic> {
        let HandIn { whole, items, is_packed, .. } = hand_in;
        let Some(problem) = self.search.only_problem.or(hand_in.problem) else { return Ok(None) };
        // Beside a main file, one that is named after the problem is a part of the program.
        let has_main = *is_packed && items.iter().any(Item::is_main);
        let stands_apart = |item: &Item| match self.named_problem(item) {
            _ if item.is_zip() => true,
            Some(named) => {
                !is_packed
                    || named != problem
                    || (item.is_folder() || self.holds_work(item)) && !has_main
            }
            None => {
                *is_packed && self.problems_in(item, DEEPEST_FOLDER).iter().any(|it| *it != problem)
            }
        };
        if items.is_empty() || items.iter().any(stands_apart) {
            return Ok(None);
        }
        let is_output_only = (self.search.is_output_only)(problem);
        let whole = match whole {
            Some(whole) => whole.clone(),
            None if *is_packed
                && items.iter().all(Item::is_file)
                && (items.len() > 1 || is_output_only) =>
            {
                bundle::of_uploads(self.search.cache, items)?
            }
            None => return Ok(None),
        };
        Ok(((*is_packed && is_output_only) || (self.search.is_one_program)(&whole.path))
            .then_some(whole))
    }

    /// The problems that anything in the folder is named after.
    fn problems_in(&self, folder: &Item, levels: usize) -> Vec<&'a ProblemPlace> {
        let of_entry = |entry: &Item| match self.named_problem(entry) {
            Some(problem) if entry.is_folder() || self.holds_work(entry) => vec![problem],
            None if levels > 1 => self.problems_in(entry, levels - 1),
            _ => Vec::new(),
        };
        folder.children().iter().flat_map(of_entry).collect()
    }

    /// Takes a file, a folder or a zip as one submission.
    pub(super) fn take(
        &mut self,
        item: &Item,
        author: &Author,
        named: Option<&'a ProblemPlace>,
    ) -> Result<(), Diagnostic> {
        let Some(problem) = self.search.only_problem.or(named).filter(|_| !item.path.is_symlink())
        else {
            self.found.leave_out(item, &self.why_unmatched(item, &author.name), Some(author));
            return Ok(());
        };
        let mut path: PathBuf = item.path.clone();
        if item.is_zip() && !(self.search.is_output_only)(problem) {
            let Some(zip) = self.open(item, Some(author))? else { return Ok(()) };
            let folder = zip.unwrapped(|_| true);
            match &folder.entries[..] {
                [only] if only.is_zip() => return self.take(only, author, named),
                _ => path = folder.item.path,
            }
        }
        self.found.submissions.push(Submission {
            path,
            shown: item.shown.clone(),
            author: author.clone(),
            problem: problem.clone(),
            meant_for_another: named.is_some_and(|named| named != problem),
        });
        Ok(())
    }

    pub(super) fn why_unmatched(&self, item: &Item, folder: &str) -> String {
        match [item.stem(), folder].iter().find_map(|name| self.likely_problem(name)) {
            Some(id) => format!(
                "neither its name nor its folder's matches a problem; the nearest is `{id}`"
            ),
            None => "its name matches no problem".to_owned(),
        }
    }

    /// The id that a name is a slip for, or starts with, as `sum (1)` and `sum.py` do.
    fn likely_problem(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let ids = self.search.workspace.problems.iter().map(|place| place.id.as_str());
        nearest(&name, ids).filter(|id| {
            let id = id.to_lowercase();
            name.starts_with(&id) || strsim::jaro_winkler(&name, &id) > 0.8
        })
    }
}
