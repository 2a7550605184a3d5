//! The bulk downloads of learning platforms.

mod labels;

use std::collections::BTreeMap;
use std::path::Path;

use labels::{Content, Label};
pub use labels::{Platform, before_resubmission, upload_name};

use crate::asides::Aside;
use crate::identity::{Author, KnownBy};
use crate::owners::HandIn;
use crate::search::Search;
use crate::tree::{Item, Kind, Node};

/// A folder's entries, as far as a platform named them.
#[derive(Default)]
pub struct Download<'a> {
    /// One for each attempt of each student. None has its `problem` yet.
    pub hand_ins: Vec<HandIn<'a>>,
    /// The platform's own files, and what it leaves unclear.
    pub asides: Vec<Aside>,
    pub rest: Vec<Item>,
    /// No student would have named files so. Without this, a folder is not taken for a class on their account.
    pub is_certain: bool,
}

impl<'a> Download<'a> {
    pub fn among(search: &Search<'a>, entries: &[Item]) -> Self {
        let (mut download, mut by_attempt) = (Self::default(), BTreeMap::new());
        let mut labels = Vec::new();
        for entry in entries {
            let Some(label) = label_of(search, entry) else {
                download.rest.push(entry.clone());
                continue;
            };
            let Label { platform, student, id, receipt, .. } = label;
            let folder = entry.shown.parent().unwrap_or(Path::new("")).to_owned();
            let author = Author {
                name: student.into(),
                known_by: KnownBy::Label { platform, id: id.into(), download: folder },
            };
            let hand_in = by_attempt
                .entry((author.clone(), receipt.time))
                .or_insert_with(|| HandIn { receipt, ..HandIn::by(author) });
            hand_in.receipt.is_late |= receipt.is_late;
            match label.content {
                Content::Typed => hand_in.typed.push(entry.clone()),
                Content::Upload(name) => hand_in.uploads.push((name.into(), entry.clone())),
            }
            labels.push(label);
        }
        // Anyone might name one file as Canvas does.
        let is_all_labelled = || !download.rest.iter().any(|it| search.holds_work(it));
        let is_certain = labels.iter().any(|it| {
            it.platform != Platform::Canvas
                || (it.id != labels[0].id && it.student != labels[0].student)
        }) || (labels.iter().any(|it| !it.is_doubtful) && is_all_labelled());
        Self { hand_ins: by_attempt.into_values().collect(), is_certain, ..download }
    }
}

/// Whether a platform gave a folder or a file this name.
pub fn is_label(name: &str) -> bool {
    labels::read(name, true).is_some()
}

fn label_of<'i>(search: &Search, entry: &'i Node) -> Option<Label<'i>> {
    let label = labels::read(&entry.name, entry.kind == Kind::Folder)
        .filter(|_| !matches!(entry.kind, Kind::Clutter(_)));
    label.filter(|_| search.problem_with_id(entry.stem()).is_none())
}
