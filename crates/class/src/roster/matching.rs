//! Who on the roster goes by a name and an id from elsewhere.

use std::collections::{BTreeSet, HashMap};

use judge_model::{ContestantTotal, Diagnostic, Report};

use super::spellings::{folded, words};
use super::{Origin, Person, Roster, Strangers};
use crate::Result;
use crate::sheet::{Row, title};

impl Roster {
    /// The one with this id, if the name is theirs too or is none. A number alone says little: each platform has
    /// its own, and Moodle's change with each assignment.
    pub(crate) fn with_both(&self, name: &str, id: &str) -> Option<&Person> {
        let is_number = id.bytes().all(|it| it.is_ascii_digit());
        let agrees = |at: &usize| {
            let person = &self.people[*at];
            // Under anonymous marking, the download has the worksheet's word for a participant.
            let own = super::columns::participant(self.sheet.rows[person.row].get(0))
                .filter(|_| self.is_worksheet());
            // Older versions of Moodle give each member a copy, as `GROUP-NAME`.
            let is_member = |(gap, _)| {
                self.groups.get(&title(&name[..gap])).is_some_and(|it| it.contains(at))
                    && self.spellings.may_be_called(*at, &name[gap + 1..])
            };
            !is_number
                || name.match_indices('-').any(is_member)
                || folded(name) == folded(id)
                || self.spellings.may_be_called(*at, name)
                || own.is_some_and(|(word, _)| words(word).concat() == words(name).concat())
        };
        let fitting = BTreeSet::from_iter(self.spellings.with_id(id).into_iter().filter(agrees));
        Some(self.numbered(fitting)).filter(|it| it.len() == 1).map(|it| it[0])
    }

    pub(crate) fn with_own_id(&self, id: &str) -> Option<&Person> {
        self.numbered(self.spellings.with_id(id)).into_iter().find(|it| it.id == id)
    }

    pub(crate) fn called(&self, name: &str) -> Vec<&Person> {
        self.numbered(self.spellings.with_name(name))
    }

    /// Those whom the worksheet has in this group, and with a submission. None if it could be several groups.
    pub(crate) fn members(&self, group: &str) -> Vec<&Person> {
        let mut members =
            self.numbered(self.groups.get(&title(group)).cloned().unwrap_or_default());
        let row = |it: &Person| &self.sheet.rows[it.row];
        members.retain(|it| self.submitted(row(it)).is_some());
        let column = super::columns::group(&self.sheet.header);
        let marks = members.iter().map(|it| (row(it).get(column), self.submitted(row(it))));
        if BTreeSet::from_iter(marks).len() == 1 { members } else { Vec::new() }
    }

    pub fn is_worksheet(&self) -> bool {
        matches!(self.origin, Origin::Moodle { .. })
    }

    /// The worksheet's time of a submission, unless it says that there is none.
    pub(crate) fn submitted<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let Origin::Moodle { submitted, .. } = self.origin else { return None };
        Some(row.get(submitted)).filter(|cell| cell.contains(|it: char| it.is_numeric()))
    }

    /// Why someone of whom no work was found may have some.
    pub(crate) fn missing(&self, person: &Person) -> Option<String> {
        let time = self.submitted(&self.sheet.rows[person.row])?;
        Some(format!(
            "the worksheet has a submission of {time}, which is not among what was graded"
        ))
    }

    /// Gives saved results this roster's names, ids and rows. Returns warnings.
    pub fn enrol(&self, report: &mut Report) -> Result<Vec<Diagnostic>> {
        let (mut names, mut rows, mut warnings) = (HashMap::new(), HashMap::new(), Vec::new());
        let refuse = |cause: String| {
            Diagnostic::error(format!("{cause}; grade again with this roster")).in_file(self.path())
        };
        let by_id = |own: &ContestantTotal| {
            let id = own.id.as_deref()?;
            let name = own.name.strip_suffix(&format!(" ({id})")).unwrap_or(&own.name);
            self.with_both(name, id)
                .or_else(|| self.with_own_id(id).filter(|_| self.origin == Origin::Canvas))
        };
        let has_own_ids = self.origin != Origin::Teacher
            && report.contestants.iter().any(|it| by_id(it).is_some());
        if self.is_worksheet()
            && !has_own_ids
            && report.contestants.iter().any(|it| it.id.is_some())
        {
            let message =
                "has none of the results' ids, so it may be the worksheet of another assignment";
            warnings.push(Diagnostic::warning(message).in_file(self.path()));
        }
        for mut own in std::mem::take(&mut report.contestants) {
            // With an id of the roster's kind, a namesake is someone else.
            let is_other = own.id.is_some() && (has_own_ids || own.on_roster == Some(false));
            let by_name = || if is_other { Vec::new() } else { self.find(&own.name) };
            let person = match by_id(&own).map_or_else(by_name, |it| vec![it])[..] {
                [] => None,
                [person] => Some(person),
                _ => return Err(refuse(format!("has several people who may be `{}`", own.name))),
            };
            if let Some(other) = person.and_then(|it| rows.insert(&it.id, own.name.clone())) {
                return Err(refuse(format!("has one row for both `{other}` and `{}`", own.name)));
            }
            if person.is_none() && own.on_roster != Some(false) {
                warnings.push(self.lacks(&own.name));
            }
            let new =
                person.map_or(Some(&own.name), |it| (!it.is_staff).then_some(&it.name)).cloned();
            names.insert(own.name.clone(), new.clone());
            (own.id, own.on_roster) =
                (person.map(|it| it.id.clone()).or(own.id), Some(person.is_some()));
            report.contestants.extend(new.map(|name| ContestantTotal { name, ..own }));
        }
        let mut strangers = Strangers::default();
        for own in report.contestants.iter().filter(|it| it.on_roster == Some(false)) {
            strangers.add(&own.name, own.id.as_deref().filter(|_| !self.is_worksheet()));
            strangers.may_be_anyone |= self.origin == Origin::Canvas;
        }
        for person in self.students().filter(|it| !rows.contains_key(&it.id)) {
            report.contestants.push(ContestantTotal {
                name: person.name.clone(),
                id: Some(person.id.clone()),
                on_roster: Some(true),
                missing: self.missing(person).or_else(|| strangers.doubt(person)),
                ..ContestantTotal::default()
            });
        }
        // Whether it stays, which what is staff's does not.
        let renamed = |name: &mut Option<String>| match name.as_ref().and_then(|it| names.get(it)) {
            Some(new) => {
                name.clone_from(new);
                new.is_some()
            }
            None => true,
        };
        report.results.retain_mut(|it| renamed(&mut it.contestant));
        report.not_graded.retain_mut(|it| renamed(&mut it.contestant));
        report.adjustments.retain_mut(|it| renamed(&mut it.contestant));
        Ok(warnings)
    }

    pub(crate) fn lacks(&self, name: &str) -> Diagnostic {
        Diagnostic::warning(format!("does not list `{name}`, who is graded under that name"))
            .in_file(self.path())
    }
}
