//! Whose row each hand-in goes in. With a roster, its ids and names decide.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use judge_model::Diagnostic;

use crate::asides::{Aside, Standing};
use crate::decisions::{DECISIONS_FILE, line};
use crate::identity::{Author, KnownBy, Rows};
use crate::owners::HandIn;
use crate::platforms::Platform;
use crate::roster::{Origin, Strangers};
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
    strangers: Strangers,
    /// Of the work that is being graded, some has the worksheet's numbers, and some has others.
    has_own_numbers: bool,
    has_other_numbers: bool,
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
            strangers: Strangers::default(),
            has_own_numbers: false,
            has_other_numbers: false,
        }
    }

    /// One for each of its authors. Or what becomes of the files, if they are staff's or could be several people's.
    pub fn seats(&mut self, hand_in: &HandIn) -> Result<Vec<Seat>, Vec<Aside>> {
        let (author, search) = (&hand_in.author, self.search);
        let Some(stated) = author.names().iter().find_map(|name| search.decisions.person(name))
        else {
            return match &self.members(author)[..] {
                [] => self.seat(hand_in, None).map(|it| vec![it]),
                members => Ok(members.iter().map(|it| self.enrol(it, true)).collect()),
            };
        };
        let (mut seats, mut staffs) = (Vec::<Seat>::new(), Vec::new());
        for name in stated {
            match self.seat(hand_in, Some(name)) {
                Ok(seat) if seats.iter().any(|it| it.name == seat.name) => {}
                Ok(seat) => seats.push(seat),
                Err(asides) if asides.iter().all(|it| it.standing == Standing::Clutter) => {
                    staffs = asides
                }
                Err(unclear) => return Err(unclear),
            }
        }
        if seats.is_empty() { Err(staffs) } else { Ok(seats) }
    }

    /// If Moodle named the work after a group. Its number is then the group's, which no worksheet has.
    fn members(&self, Author { name, known_by }: &Author) -> Vec<&'a Person> {
        match (self.search.roster, known_by) {
            (Some(roster), KnownBy::Label { platform: Platform::Moodle, download, .. })
                if !self.rows.shared_names.contains(name)
                    && !self.own_downloads.contains(download.as_path()) =>
            {
                roster.members(name)
            }
            _ => Vec::new(),
        }
    }

    fn enrol(&mut self, person: &Person, is_on_worksheet: bool) -> Seat {
        self.enrolments.insert(person.name.clone(), enrolled(person));
        Seat { name: person.name.clone(), id: Some(person.id.clone()), is_on_worksheet }
    }

    fn seat(&mut self, hand_in: &HandIn, stated: Option<&str>) -> Result<Seat, Vec<Aside>> {
        let (author, roster) = (&hand_in.author, self.search.roster);
        let label = match &author.known_by {
            KnownBy::Label { platform, id, .. } if !id.is_empty() => Some((*platform, id)),
            _ => None,
        };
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
                let platform = label.map(|(platform, _)| platform);
                // Where the roster has the download's ids, one that it lacks is someone else's.
                if self.own_downloads.is_empty() || platform.is_none_or(|it| !is_from(roster, it)) {
                    let id = label.filter(|(it, _)| *it != Platform::Moodle).map(|(_, id)| &**id);
                    self.strangers.add(stated.unwrap_or(&author.name), id);
                    // A worksheet says by itself who has work. Otherwise the name may be a group's.
                    self.strangers.may_be_anyone |= roster.origin == Origin::Canvas
                        || (!roster.is_worksheet()
                            && matches!(platform, Some(Platform::Moodle | Platform::Canvas)));
                }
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
                    self.strangers.may_be_anyone = true;
                    let message = format!(
                        "has the id of `{}` for `{}`, who gets that work; if it is a group's, list all its members in {DECISIONS_FILE}",
                        author.name, person.name
                    );
                    let members = line("person", &[&author.names()[0]], vec![&*person.id, "ID"]);
                    self.warnings.insert(
                        name,
                        Diagnostic::warning(message).in_file(roster.path()).quoting(members),
                    );
                }
                let is_on_worksheet = label
                    .is_none_or(|(platform, id)| is_from(roster, platform) && *id == person.id);
                if label.is_some_and(|(it, _)| it == Platform::Moodle && roster.is_worksheet()) {
                    self.has_own_numbers |= is_on_worksheet;
                    self.has_other_numbers |= !is_on_worksheet && stated.is_none();
                }
                Ok(self.enrol(person, is_on_worksheet))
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
        let is_same = |it: &&Person| *platform == Platform::Site && it.name == *name;
        if let Some(person) = roster.with_own_id(id).filter(is_same) {
            return (vec![person], true);
        }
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
            let is_other = self.has_other_numbers && !self.has_own_numbers;
            let submitting = intake.submissions.iter().map(|it| &it.contestant);
            let with_files: HashSet<_> =
                submitting.chain(intake.asides.iter().flat_map(|it| &it.contestant)).collect();
            for person in
                roster.students().filter(|it| adds_absent && !with_files.contains(&it.name))
            {
                let missing = roster
                    .missing(person)
                    .filter(|_| !is_other)
                    .or_else(|| self.strangers.doubt(person));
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
