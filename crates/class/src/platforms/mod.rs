//! The bulk downloads of learning platforms.

pub mod autograder;
mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod label;
mod moodle;
pub mod site;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use canvas::before_resubmission;
use judge_formats::archive::first_names;
use judge_model::Adjustment;
use label::{Content, Label, Mark};

use crate::asides::{Aside, Standing};
use crate::decisions::{PLACEHOLDER, line};
use crate::identity::{Author, KnownBy};
use crate::owners::HandIn;
use crate::search::Search;
use crate::tree::{Item, Kind, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Platform {
    /// Its ids are those of the grading worksheet, and differ in each assignment.
    Moodle,
    /// Its ids are the `ID` column of the gradebook.
    Canvas,
    /// Its ids are usernames.
    Blackboard,
    /// Its ids are its own, and in no sheet that it exports.
    Brightspace,
    /// Its ids are the roster's SIDs, or else addresses.
    Gradescope,
    /// judge's own. Its ids are those of the roster that it had.
    Site,
}

/// Gradescope's metadata by its path, since it is large.
#[derive(Default)]
pub struct Exports(RefCell<HashMap<PathBuf, Rc<Result<gradescope::Submissions, String>>>>);

/// A folder's entries, as far as a platform named them.
#[derive(Default)]
pub struct Download<'a> {
    /// One for each attempt of each student. None has its `problem` yet.
    pub hand_ins: Vec<HandIn<'a>>,
    /// The platform's own files, and what it leaves unclear.
    pub asides: Vec<Aside>,
    pub rest: Vec<Item>,
    /// What staff decided on judge's own site.
    pub adjustments: Vec<(Author, Adjustment)>,
    /// No student would have named files so. Without this, a folder is not taken for a class on their account.
    pub is_certain: bool,
}

type Labelled<'l> = Vec<(&'l Item, Label<'l>)>;

impl<'a> Download<'a> {
    pub fn among(search: &Search<'a>, entries: &[Item]) -> Self {
        if let Some(download) = Self::of_site(search, entries) {
            return download;
        }
        let mut download = Self::default();
        let export = export_among(search, entries);
        let (mut labelled, others) = match &export {
            Some((metadata, listed)) => download.take_export(search, entries, metadata, listed),
            None => (Vec::new(), Vec::from_iter(entries)),
        };
        let receipts = blackboard::Receipts::among(entries);
        let readings =
            Vec::from_iter(others.into_iter().map(|it| (it, readings(search, &receipts, it))));
        // With no receipt, a name like Blackboard's may be that of a file in another's download.
        let is_anothers = readings.iter().any(|(_, it)| matches!(it, (None, Some(_))));
        for (entry, (blackboards, other)) in readings {
            let is_first =
                blackboards.as_ref().is_some_and(|it| it.mark == Mark::Certain || !is_anothers);
            match if is_first { blackboards } else { other.or(blackboards) } {
                Some(label) => labelled.push((entry, label)),
                None => download.rest.push(entry.clone()),
            }
        }
        if labelled.iter().any(|(_, it)| it.platform == Platform::Brightspace) {
            let index = download.rest.extract_if(.., |it| it.name == brightspace::INDEX);
            download.asides.extend(index.map(|it| own_file(&it, "Brightspace's list of attempts")));
        }
        download.set_aside_unopened(search);
        download.is_certain |= download.is_marked_by(search, &labelled);
        download.group(labelled);
        download
    }

    /// Returns what the metadata gives an owner, and what is no part of the export.
    fn take_export<'l>(
        &mut self,
        search: &Search,
        entries: &'l [Item],
        metadata: &Node,
        listed: &'l Result<gradescope::Submissions, String>,
    ) -> (Labelled<'l>, Vec<&'l Item>) {
        let (mut labelled, mut others) = (Vec::new(), Vec::new());
        let path_of = |name: &str| search.workspace.label(&metadata.shown.with_file_name(name));
        let ignoring = |name: &str| line("ignore", &[&path_of(name)], true);
        let is_folder = |it: &Node| it.kind == Kind::Folder && gradescope::is_submission(&it.name);
        self.is_certain = true;
        let listed = match listed {
            Ok(listed) => listed,
            Err(cause) => {
                let reason = format!("it says whose each folder is, and cannot be read: {cause}");
                self.asides.push(unclear(metadata, reason, vec![ignoring(&metadata.name)]));
                return (labelled, entries.iter().filter(|it| it.name != metadata.name).collect());
            }
        };
        for entry in entries.iter().filter(|it| it.name != metadata.name) {
            let labels = listed.get(&entry.name).map(|it| it.labels(&entry.name));
            match labels.filter(|it| !it.is_empty()) {
                Some(labels) => labelled.extend(labels.into_iter().map(|it| (entry, it))),
                None if is_folder(entry) => {
                    let reason = format!("{} does not say whose it is", metadata.name);
                    let owner = line("owner", &[&path_of(&entry.name)], PLACEHOLDER);
                    self.asides.push(unclear(entry, reason, vec![owner, ignoring(&entry.name)]));
                }
                None => others.push(entry),
            }
        }
        let present: HashSet<_> = entries.iter().map(|it| &it.name).collect();
        // What intake.toml settles is not among the entries.
        let is_missing = |name: &&String| {
            let path = metadata.shown.with_file_name(name);
            !present.contains(name)
                && !search.decisions.ignores(&path)
                && search.decisions.owner(&path).is_none()
        };
        let missing = Vec::from_iter(listed.keys().filter(is_missing));
        self.asides.push(match missing.first() {
            None => own_file(metadata, "Gradescope's list of submitters"),
            Some(first) => {
                let more = if missing.len() > 1 { " among others" } else { "" };
                let reason = format!("it lists {first}{more}, which the export lacks");
                unclear(metadata, reason, vec![ignoring(first)])
            }
        });
        (labelled, others)
    }

    /// A download that cannot be opened is no contestant, as the names at its start show.
    fn set_aside_unopened(&mut self, search: &Search) {
        let is_platforms = |name: &str| {
            gradescope::is_export(name)
                || [gradescope::METADATA, site::SiteList::FILE].contains(&name)
                || blackboard::Name::read(name).is_some_and(|it| it.is_english)
                || by_name(name, true)
                    .or(by_name(name, false))
                    .is_some_and(|it| it.mark != Mark::Doubtful)
        };
        self.rest.retain(|item| {
            let is_download = item.kind == Kind::Archive
                && search.decisions.is_class(&item.shown) != Some(false)
                && !search.decisions.ignores(&item.shown)
                && first_names(&item.path).iter().flat_map(|it| it.split('/')).any(is_platforms);
            let Some(Err(cause)) = is_download.then(|| search.tree.entries(item)) else {
                return true;
            };
            let reason = format!("it is a platform's download, and {cause}");
            let lines = vec![line("ignore", &[&search.workspace.label(&item.shown)], true)];
            self.asides.push(unclear(item, reason, lines));
            self.is_certain = true;
            false
        });
    }

    fn is_marked_by(&self, search: &Search, labelled: &Labelled) -> bool {
        let Some((_, first)) = labelled.first() else { return false };
        let is_anothers = |it: &Label| it.id != first.id && it.student != first.student;
        labelled.iter().any(|(_, it)| it.mark == Mark::Certain || is_anothers(it))
            || (labelled.iter().any(|(_, it)| it.mark == Mark::Likely)
                && !self.rest.iter().any(|it| search.holds_work(it)))
    }

    fn group(&mut self, labelled: Labelled) {
        let mut attempts = BTreeMap::new();
        for (entry, Label { platform, student, id, attempt, content, receipt, .. }) in labelled {
            let download = entry.shown.parent().unwrap_or(Path::new("")).to_owned();
            let known_by = KnownBy::Label { platform, id: id.into(), download };
            let author = Author { name: student.into(), known_by };
            let hand_in = attempts
                .entry((author.clone(), receipt.time, attempt))
                .or_insert_with(|| HandIn { receipt, ..HandIn::by(author) });
            hand_in.receipt.is_late |= receipt.is_late;
            match content {
                Content::Upload(name) => hand_in.uploads.push((name.into(), entry.clone())),
                Content::Typed => hand_in.typed.push(entry.clone()),
                Content::Record => self.asides.push(own_file(entry, "the platform's receipt")),
            }
        }
        self.hand_ins = attempts.into_values().collect();
    }
}

/// Whether a platform gave a folder or a file this name, whatever it starts with.
pub fn is_label(name: &str) -> bool {
    by_name(name, true).is_some()
}

/// A file's name less any label.
pub fn upload_name(name: &str) -> &str {
    let own = match by_name(name, false).map(|it| it.content) {
        Some(Content::Upload(own)) => Some(own),
        _ => blackboard::Name::read(name).and_then(|it| it.upload()),
    };
    own.filter(|it| !it.is_empty()).unwrap_or(name)
}

/// For the platforms whose names say all.
fn by_name(name: &str, is_folder: bool) -> Option<Label<'_>> {
    brightspace::read(name, is_folder)
        .or_else(|| moodle::read(name))
        .or_else(|| canvas::read(name).filter(|_| !is_folder))
}

/// Blackboard's, and another platform's.
fn readings<'l>(
    search: &Search,
    receipts: &'l blackboard::Receipts,
    entry: &'l Node,
) -> (Option<Label<'l>>, Option<Label<'l>>) {
    if matches!(entry.kind, Kind::Clutter(_)) || search.problem_with_id(entry.stem()).is_some() {
        return (None, None);
    }
    let is_folder = entry.kind == Kind::Folder;
    (receipts.label(&entry.name).filter(|_| !is_folder), by_name(&entry.name, is_folder))
}

fn export_among<'e>(
    search: &Search,
    entries: &'e [Item],
) -> Option<(&'e Item, Rc<Result<gradescope::Submissions, String>>)> {
    let metadata =
        entries.iter().find(|it| it.name == gradescope::METADATA && it.kind == Kind::File)?;
    if search.decisions.ignores(&metadata.shown) {
        return None;
    }
    entries.iter().find(|it| gradescope::is_submission(&it.name))?;
    let mut exports = search.exports.0.borrow_mut();
    let listed = exports.entry(metadata.path.clone());
    Some((metadata, listed.or_insert_with(|| gradescope::read(metadata).into()).clone()))
}

fn own_file(item: &Node, what: &str) -> Aside {
    Aside::new(item, format!("it is {what}"), Standing::Clutter)
}

fn unclear(item: &Node, reason: String, lines: Vec<String>) -> Aside {
    Aside { lines, ..Aside::new(item, reason, Standing::Unclear) }
}
