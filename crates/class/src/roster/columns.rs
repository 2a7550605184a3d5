//! Which column holds what, in a teacher's own list, Moodle's grading worksheet and Canvas's gradebook export.

use crate::Result;
use crate::sheet::{Row, Sheet, number};

pub const WANTED: &str = "the columns `id` and `name`, nor is it Moodle's grading worksheet or Canvas's gradebook export";

const ID: &[&str] = &["id", "studentid", "username"];
const NAME: &[&str] = &["name", "fullname", "student"];
const GIVEN_NAME: &[&str] = &["firstname", "givenname"];
const FAMILY_NAME: &[&str] = &["lastname", "familyname", "surname"];
const OTHER_IDS: &[&str] =
    &["studentid", "username", "login", "email", "emailaddress", "sisuserid", "sisloginid"];

/// Moodle's title for it, in the languages whose dates are read.
const GROUP: &str = "group gruppe groupe grupo gruppo groep grupp grupa grup skupina ryhmä группа група グループ 小组 群組 그룹 모둠";

#[derive(Debug)]
pub struct Columns {
    pub id: usize,
    /// One, or the given and the family name. None under Moodle's anonymous grading.
    pub name: Vec<usize>,
    pub other_ids: Vec<usize>,
    pub role: Option<usize>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Teacher,
    Moodle {
        /// The maximum is in the next column. `None` where the assignment is not graded in points.
        grade: Option<usize>,
        submitted: Option<usize>,
    },
    Canvas,
}

pub fn is_header(row: &Row) -> bool {
    let has = |titles| row.column(titles).is_some();
    is_moodle(row) || (has(ID) && (has(NAME) || (has(GIVEN_NAME) && has(FAMILY_NAME))))
}

fn is_moodle(header: &Row) -> bool {
    let has = |title| header.column(&[title]).is_some();
    (has("identifier") && has("grade")) || (!may_be_canvas(header) && submitted(header).is_some())
}

/// Canvas does not translate these.
fn may_be_canvas(header: &Row) -> bool {
    let has = |titles| header.column(titles).is_some();
    has(&["student", "lastname"]) && has(&["id"])
}

/// In the worksheet of an assignment that is handed in by groups.
pub fn group(header: &Row) -> Option<usize> {
    header.column(&Vec::from_iter(GROUP.split(' ')))
}

pub fn is_points_possible(row: &Row) -> bool {
    row.column(&["pointspossible"]).is_some()
}

/// Moodle translates every title, but `Last modified (submission)` and a later `Last modified (grade)` keep their shape.
fn submitted(header: &Row) -> Option<usize> {
    const FEWEST_BEFORE: usize = 5;
    let lead = |at| Some(header.get(at).split_once(['(', '（'])?.0).filter(|it| !it.is_empty());
    let has_twin =
        |at: &usize| lead(*at).is_some() && (1..=3).any(|gap| lead(at + gap) == lead(*at));
    let by_shape = || (FEWEST_BEFORE..header.texts().count()).find(has_twin);
    header.column(&["lastmodifiedsubmission"]).or_else(by_shape)
}

/// The word for a participant, and the number after it.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|it: char| it.is_ascii_digit());
    (!word.is_empty() && word != cell).then(|| (word, &cell[word.len()..]))
}

impl Columns {
    pub fn of(sheet: &Sheet) -> Result<Self> {
        let header = &sheet.header;
        // A teacher's own list may have titles of that shape too.
        let has_participants = sheet.rows.iter().all(|row| participant(row.get(0)).is_some());
        let is_teachers = header.column(ID).is_some() && header.column(&["name"]).is_some();
        if is_moodle(header) && (!is_teachers || (has_participants && Self::grade(sheet).is_some()))
        {
            return Ok(Self::of_moodle(sheet));
        }
        let is_canvas = may_be_canvas(header)
            && (header.column(&["sisloginid"]).is_some()
                || sheet.rows.iter().take(3).any(is_points_possible));
        let name = match sheet.column(NAME)? {
            Some(name) => vec![name],
            None => [sheet.column(GIVEN_NAME)?, sheet.column(FAMILY_NAME)?]
                .into_iter()
                .flatten()
                .collect(),
        };
        Ok(Self {
            id: sheet.column(ID)?.unwrap_or_default(),
            name,
            other_ids: OTHER_IDS.iter().filter_map(|title| header.column(&[title])).collect(),
            role: sheet.column(&["role"])?,
            origin: if is_canvas { Origin::Canvas } else { Origin::Teacher },
        })
    }

    /// The participant, the name, the fields that the site identifies people by, the status, and in time the grade.
    fn of_moodle(sheet: &Sheet) -> Self {
        let (header, grade) = (&sheet.header, Self::grade(sheet));
        let id = header.column(&["identifier"]).unwrap_or(0);
        let status = header
            .column(&["status", "statut", "estado", "stato"])
            .or(grade.map(|it| it.saturating_sub(1)));
        let is_named = status.is_none_or(|status| status > id + 1);
        let name = header.column(&["fullname"]).or(is_named.then_some(id + 1));
        // Among those fields may be a department or a town.
        let tells_apart = |column: &usize| {
            let cells = Vec::from_iter(
                sheet.rows.iter().map(|row| row.get(*column)).filter(|it| !it.is_empty()),
            );
            !cells.iter().any(|it| it.contains(' '))
                && std::collections::HashSet::<&&str>::from_iter(&cells).len() == cells.len()
        };
        Self {
            id,
            name: name.into_iter().collect(),
            other_ids: (id + 2..status.unwrap_or(0)).filter(tells_apart).chain([id]).collect(),
            role: None,
            origin: Origin::Moodle { grade, submitted: submitted(header) },
        }
    }

    /// Between the maximum and the time are whether the grade can be changed, and perhaps a state of marking.
    fn grade(sheet: &Sheet) -> Option<usize> {
        let is_maximum =
            |column: &usize| sheet.rows.iter().all(|row| number(row.get(*column)).is_some());
        let by_place = || {
            let time = submitted(&sheet.header)?;
            [time.checked_sub(2)?, time.checked_sub(3)?].into_iter().find(is_maximum)
        };
        sheet.header.column(&["maximumgrade"]).or_else(by_place)?.checked_sub(1)
    }
}
