//! Whose row each hand-in goes in. With a roster, its ids and names decide.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use judge_model::Diagnostic;

use crate::asides::{Aside, Standing};
use crate::decisions::{DECISIONS_FILE, line};
use crate::identity::{Author, KnownBy, Rows};
use crate::owners::HandIn;
use crate::platforms::Platform;
use crate::roster::{MAY_BE_A_STRANGER, Origin};
use crate::search::Search;
use crate::{Intake, Person, Roster};

/// What is known of a contestant beside their name.
#[derive(Clone, Debug, Default)]
pub struct Enrolment {
    /// The roster's, or else the platform's.
    pub id: Option<String>,
    /// `None` without a roster.
    pub on_roster: Option<bool>,
    /// Why they may have handed in work though none was found.
    pub missing: Option<String>,
    /// Among the rows of the roster's sheet.
    pub(crate) row: Option<usize>,
}

/// The row of a hand-in.
pub struct Seat {
    pub name: String,
    /// The roster's.
    pub id: Option<String>,
    /// Nothing says that it is for another assignment than the roster's times are.
    pub is_on_worksheet: bool,
}

pub struct Enrolling<'a> {
    search: &'a Search<'a>,
    rows: &'a Rows,
    /// The downloads whose ids are the roster's, so that there a name with another id is someone else.
    own_downloads: HashSet<&'a Path>,
    /// Those whom a download names by both id and name.
    claimed: HashSet<(&'a Path, &'a str)>,
    names: HashSet<&'a str>,
    enrolments: BTreeMap<String, Enrolment>,
    warnings: HashMap<String, Diagnostic>,
    /// Some work may be that of students who seem to have none.
    has_loose_work: bool,
    is_other_assignment: bool,
}

fn is_from(roster: &Roster, platform: Platform) -> bool {
    matches!(
        (roster.origin, platform),
        (Origin::Moodle { .. }, Platform::Moodle) | (Origin::Canvas, Platform::Canvas)
    )
}

impl<'a> Enrolling<'a> {
    pub fn new(search: &'a Search<'a>, rows: &'a Rows, hand_ins: &'a [HandIn]) -> Self {
        let (mut own_downloads, mut claimed) = (HashSet::new(), HashSet::new());
        for HandIn { author: Author { name, known_by }, .. } in hand_ins {
            if let (Some(roster), KnownBy::Label { platform, id, download }) =
                (search.roster, known_by)
                && let Some(person) = roster.with_both(name, id)
            {
                claimed.insert((download.as_path(), person.id.as_str()));
                own_downloads.extend(is_from(roster, *platform).then_some(download.as_path()));
            }
        }
        let names =
            search.roster.iter().flat_map(|it| &it.people).map(|it| it.name.as_str()).collect();
        let (enrolments, warnings) = Default::default();
        Self {
            search,
            rows,
            own_downloads,
            claimed,
            names,
            enrolments,
            warnings,
            has_loose_work: false,
            is_other_assignment: false,
        }
    }

    /// Or what becomes of the files, if they are staff's or could be several people's.
    pub fn seat(&mut self, hand_in: &HandIn) -> Result<Seat, Vec<Aside>> {
        let (author, roster) = (&hand_in.author, self.search.roster);
        let label = match &author.known_by {
            KnownBy::Label { platform, id, .. } if !id.is_empty() => Some((*platform, id)),
            _ => None,
        };
        let stated = author.names().iter().find_map(|name| self.search.decisions.person(name));
        let mut name = stated.map_or_else(|| self.rows.name(author), Into::into);
        let Some(roster) = roster else {
            let id = label.map(|(_, id)| id.clone());
            let own = self
                .enrolments
                .entry(name.clone())
                .or_insert_with(|| Enrolment { id: id.clone(), ..Enrolment::default() });
            // Moodle's differ between downloads.
            own.id.take_if(|own| id.is_some_and(|id| id != *own));
            return Ok(Seat { name, id: None, is_on_worksheet: false });
        };
        let (fitting, is_sure) =
            stated.map_or_else(|| self.fitting(roster, author), |it| (roster.find(it), true));
        let items = || hand_in.uploads.iter().map(|(_, it)| it).chain(&hand_in.typed);
        let settling = |path: &Path, id: &str| match label {
            Some(_) => line("person", &[&author.names()[0]], id),
            None => line("owner", &[&self.search.workspace.label(path)], id),
        };
        match fitting[..] {
            [] => {
                if self.names.contains(&*name) {
                    name = format!("{name} ({})", label.map_or("not on the roster", |(_, id)| id));
                }
                let mut warning = roster.lacks(&name);
                warning.message +=
                    &format!(". If that is someone on it, add this to {DECISIONS_FILE}");
                self.warnings.insert(
                    name.clone(),
                    warning.quoting(line("person", &[&author.names()[0]], "ID")),
                );
                self.has_loose_work |= self.own_downloads.is_empty()
                    || label.is_none_or(|(platform, _)| !is_from(roster, platform));
                let id = label.map(|(_, id)| id.clone());
                self.enrolments.insert(
                    name.clone(),
                    Enrolment { id, on_roster: Some(false), ..Enrolment::default() },
                );
                Ok(Seat { name, id: None, is_on_worksheet: false })
            }
            [person] if is_sure && person.is_staff => Err(items()
                .map(|it| {
                    Aside::new(
                        it,
                        format!("it is by `{}`, who is staff", person.name),
                        Standing::Clutter,
                    )
                })
                .collect()),
            [person] if is_sure => {
                // Canvas names a group's work after the group, and gives it one member's id.
                if label.is_some_and(|(_, id)| {
                    roster.origin == Origin::Canvas && roster.with_both(&author.name, id).is_none()
                }) && stated.is_none()
                {
                    self.has_loose_work = true;
                    let message = format!(
                        "has the id of `{}` for `{}`, who gets that work; if it is a group's, its other members do not",
                        author.name, person.name
                    );
                    self.warnings.insert(name, Diagnostic::warning(message).in_file(roster.path()));
                }
                let is_on_worksheet = label
                    .is_none_or(|(platform, id)| is_from(roster, platform) && *id == person.id);
                self.is_other_assignment |= !is_on_worksheet
                    && label.is_some_and(|(it, _)| it == Platform::Moodle && roster.is_worksheet());
                self.enrolments.insert(person.name.clone(), enrolled(person));
                Ok(Seat { name: person.name.clone(), id: Some(person.id.clone()), is_on_worksheet })
            }
            _ => {
                let shown = |it: &&Person| {
                    if it.name.ends_with(')') {
                        format!("`{}`", it.name)
                    } else {
                        format!("`{}` ({})", it.name, it.id)
                    }
                };
                let mut people = Vec::from_iter(fitting.iter().map(shown));
                people.extend(
                    (fitting.len() == 1).then(|| "a namesake who is not on the roster".into()),
                );
                let reason = format!("`{name}` may be {}", people.join(" or "));
                let unclear = |item: &crate::tree::Item| {
                    let ignoring = (fitting.len() == 1).then(|| {
                        line("ignore", &[&self.search.workspace.label(&item.shown)], true)
                    });
                    let lines = fitting
                        .iter()
                        .map(|it| settling(&item.shown, &it.id))
                        .chain(ignoring)
                        .collect();
                    Aside { lines, ..Aside::new(item, &reason, Standing::Unclear) }
                };
                Err(items().map(unclear).collect())
            }
        }
    }

    /// Also, whether it can be nobody else.
    fn fitting(&self, roster: &'a Roster, author: &Author) -> (Vec<&'a Person>, bool) {
        let name = &author.name;
        let KnownBy::Label { platform, id, download } = &author.known_by else {
            let found = [self.rows.name(author)]
                .into_iter()
                .chain(author.names())
                .map(|it| roster.find(&it))
                .find(|it| !it.is_empty());
            return (found.unwrap_or_default(), true);
        };
        if *platform == Platform::Canvas && is_from(roster, *platform) {
            return (roster.with_own_id(id).into_iter().collect(), true);
        }
        if let Some(person) = roster.with_both(name, id) {
            return (vec![person], true);
        }
        if self.own_downloads.contains(download.as_path()) {
            return (Vec::new(), true);
        }
        let mut called = roster.called(name);
        called.retain(|it| !self.claimed.contains(&(download.as_path(), it.id.as_str())));
        (called, !self.rows.shared_names.contains(name))
    }

    /// Everyone on the roster gets a row, unless only some of the class was asked for.
    pub fn finish(mut self, intake: &mut Intake) {
        let adds_absent = !intake.is_partial;
        if let Some(roster) = self.search.roster {
            let is_other = self.is_other_assignment && self.own_downloads.is_empty();
            let submitting = intake.submissions.iter().map(|it| &it.contestant);
            let with_files: HashSet<_> =
                submitting.chain(intake.asides.iter().flat_map(|it| &it.contestant)).collect();
            for person in
                roster.students().filter(|it| adds_absent && !with_files.contains(&it.name))
            {
                let doubt = (self.has_loose_work && roster.origin == Origin::Canvas)
                    .then(|| MAY_BE_A_STRANGER.into());
                let missing = roster.missing(person).filter(|_| !is_other).or(doubt);
                self.enrolments
                    .insert(person.name.clone(), Enrolment { missing, ..enrolled(person) });
                intake.contestants.insert(person.name.clone());
            }
            let message = "is the worksheet of another assignment than the download, since the participants' numbers differ";
            intake
                .warnings
                .extend(is_other.then(|| Diagnostic::warning(message).in_file(roster.path())));
        }
        let is_left_out = |name: &String| {
            self.enrolments.contains_key(name) && !intake.contestants.contains(name)
        };
        let mut warnings = Vec::from_iter(
            self.warnings.into_iter().filter(|(name, _)| !is_left_out(name)).map(|(_, it)| it),
        );
        warnings.sort();
        intake.warnings.extend(warnings);
        intake.enrolments = self.enrolments;
    }
}

fn enrolled(person: &Person) -> Enrolment {
    Enrolment {
        id: Some(person.id.clone()),
        on_roster: Some(true),
        missing: None,
        row: Some(person.row),
    }
}
