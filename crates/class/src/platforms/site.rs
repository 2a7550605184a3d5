//! The submissions that staff take away from judge's own site. A list says all about each, so nothing is inferred.

use std::collections::HashMap;
use std::path::Path;

use judge_build::{FileTree, Source};
use judge_files::{Blob, files_below, read_text};
use judge_model::{Adjustment, ByteSize, Diagnostic, Moment};
use serde::{Deserialize, Serialize};

use super::{Download, Platform, own_file, unclear};
use crate::asides::{Aside, Standing};
use crate::decisions::line;
use crate::identity::{Author, KnownBy};
use crate::owners::HandIn;
use crate::receipt::{Receipt, ReceiptTime};
use crate::search::Search;
use crate::sorting::{Found, Sorted};
use crate::tree::{Item, Kind, Node};

const LARGEST: ByteSize = ByteSize::mib(256);
const MOST_FILES: usize = 200_000;

/// It lies beside a folder for each submission.
#[derive(Serialize, Deserialize)]
pub struct SiteList {
    pub version: u32,
    pub round: String,
    /// The name of each id.
    pub people: std::collections::BTreeMap<String, String>,
    pub submissions: Vec<SiteSubmission>,
    /// Each `contestant` is an id.
    pub adjustments: Vec<Adjustment>,
}

#[derive(Serialize, Deserialize)]
pub struct SiteSubmission {
    pub folder: String,
    /// An id.
    pub contestant: String,
    pub problem: String,
    /// `None` where the files' names say.
    pub language: Option<String>,
    pub received_at: Moment,
}

/// What the list says of a hand-in, beside its author and its time.
pub struct Stated {
    problem: String,
    language: Option<String>,
}

impl SiteList {
    pub const FILE: &str = "judge-submissions.json";
    pub const VERSION: u32 = 1;

    fn read(file: &Node) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Outline {
            version: u32,
        }
        let text = read_text(&file.path, LARGEST).map_err(|it| it.message)?;
        let unreadable = |error| format!("cannot be read: {error}");
        match serde_json::from_str(&text).map_err(unreadable)? {
            Outline { version: Self::VERSION } => serde_json::from_str(&text).map_err(unreadable),
            Outline { version } => Err(format!("has version {version}, which needs a newer judge")),
        }
    }

    fn author(&self, id: &str, download: &Path) -> Author {
        let name = self.people.get(id).map_or(id, String::as_str).to_owned();
        let (platform, id, download) = (Platform::Site, id.to_owned(), download.to_owned());
        Author { name, known_by: KnownBy::Label { platform, id, download } }
    }
}

impl<'a> Download<'a> {
    /// `None` unless the list is among the entries.
    pub(super) fn of_site(search: &Search<'a>, entries: &[Item]) -> Option<Self> {
        let file = entries.iter().find(|it| it.name == SiteList::FILE && it.kind == Kind::File)?;
        let mut download = Self { is_certain: true, ..Self::default() };
        let ignoring = |path: &Path| vec![line("ignore", &[&search.workspace.label(path)], true)];
        let place = file.shown.parent().unwrap_or(Path::new(""));
        let list = match SiteList::read(file) {
            Ok(list) => list,
            Err(cause) => {
                let reason = format!("it says whose each folder is, and {cause}");
                download.asides.push(unclear(file, reason, ignoring(place)));
                return Some(download);
            }
        };
        let is_for_round =
            search.options.round.map(|it| it.name.to_lowercase() == list.round.to_lowercase());
        if is_for_round == Some(false) {
            let reason = format!("it is of the round `{}`", list.round);
            download
                .asides
                .extend(entries.iter().map(|it| Aside::new(it, &reason, Standing::Clutter)));
            return Some(download);
        }
        let mut unlisted: HashMap<_, _> = entries.iter().map(|it| (&it.name, it)).collect();
        unlisted.remove(&file.name);
        for SiteSubmission { folder, contestant, problem, language, received_at } in
            &list.submissions
        {
            let path = place.join(folder);
            match unlisted.remove(folder).filter(|it| it.kind == Kind::Folder) {
                Some(item) => download.hand_ins.push(HandIn {
                    uploads: vec![(String::new(), item.clone())],
                    receipt: Receipt {
                        time: Some(ReceiptTime::Exact(received_at.at)),
                        is_late: false,
                    },
                    stated: Some(Stated { problem: problem.clone(), language: language.clone() }),
                    ..HandIn::by(list.author(contestant, place))
                }),
                None if search.decisions.ignores(&path)
                    || search.decisions.owner(&path).is_some() => {}
                None => {
                    let reason = format!("it lists the folder {folder}, which is not beside it");
                    download.asides.push(unclear(file, reason, ignoring(&path)));
                }
            }
        }
        download.asides.push(match is_for_round {
            None if !list.adjustments.is_empty() => {
                let reason =
                    format!("its scores and extensions apply only under `--round {}`", list.round);
                Aside::new(file, reason, Standing::Ignored)
            }
            _ => own_file(file, "the site's list of submissions"),
        });
        let adjustments = list.adjustments.iter().filter(|_| is_for_round.is_some());
        download.adjustments = adjustments
            .filter_map(|it| Some((list.author(it.contestant.as_ref()?, place), it.clone())))
            .collect();
        download.rest =
            entries.iter().filter(|it| unlisted.contains_key(&it.name)).cloned().collect();
        Some(download)
    }
}

impl Stated {
    /// All its files are one submission, as they were on the site.
    pub fn sorted(&self, search: &Search, hand_in: &HandIn) -> Sorted {
        let folder = &hand_in.uploads[0].1;
        let aside = |reason: String, standing, problem| Sorted {
            asides: vec![(Aside::new(folder, reason, standing), problem)],
            ..Sorted::default()
        };
        let is_wanted = |it: &&_| search.options.only_problem.is_none_or(|only| only == *it);
        let Some(problem) = search.problem_with_id(&self.problem).filter(is_wanted) else {
            let reason = format!("it is for `{}`, which is not being graded", self.problem);
            return aside(reason, Standing::Ignored, None);
        };
        let files = match files_in(&folder.path) {
            Ok(files) => files,
            Err(cause) => return aside(cause, Standing::Unclear, Some(problem.id.clone())),
        };
        let found = Found {
            contestant: String::new(),
            id: None,
            is_on_worksheet: false,
            is_shared: false,
            platform: Some(Platform::Site),
            receipt: hand_in.receipt,
            problem: problem.id.clone(),
            shown: folder.shown.clone(),
            files: files.keys().map(|name| folder.shown.join(name)).collect(),
            entry: files
                .keys()
                .next()
                .filter(|_| files.len() == 1)
                .map(|name| folder.shown.join(name)),
            source: Source::Files(files),
            language: self.language.clone(),
            is_misdirected: false,
        };
        Sorted { submissions: vec![found], ..Sorted::default() }
    }
}

fn files_in(folder: &Path) -> Result<FileTree, String> {
    let names =
        files_below(folder, false, MOST_FILES).map_err(|it| Diagnostic::from(it).message)?;
    let open = |name: std::path::PathBuf| {
        let path = folder.join(&name);
        if path.is_symlink() {
            return Err(format!("{} is a link, and the site writes none", name.display()));
        }
        let blob =
            Blob::open(&path).map_err(|it| format!("{} cannot be read: {it}", name.display()))?;
        Ok((name, blob))
    };
    let files: FileTree = names.into_iter().map(open).collect::<Result<_, _>>()?;
    if files.is_empty() { Err("it is empty".into()) } else { Ok(files) }
}
