//! Who is in the class.

mod columns;
mod filling;
mod matching;
mod spellings;
mod strangers;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

pub(crate) use columns::Origin;
use columns::{Columns, is_points_possible};
pub use filling::Filled;
use judge_model::Diagnostic;
pub(crate) use spellings::{Spellings, unaccented};
use spellings::{folded, words};
pub(crate) use strangers::Strangers;

use crate::Result;
use crate::sheet::{Row, Sheet, title};

#[derive(Debug)]
pub struct Roster {
    /// In the sheet's order.
    pub people: Vec<Person>,
    pub(crate) sheet: Sheet,
    pub(crate) origin: Origin,
    pub(crate) spellings: Spellings,
    /// The members of each of Moodle's groups, by the letters and digits of its name.
    groups: HashMap<String, BTreeSet<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub id: String,
    /// Theirs alone: namesakes have their ids after it.
    pub name: String,
    pub is_staff: bool,
    /// Among the sheet's rows.
    pub(crate) row: usize,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(Sheet::read(path, columns::WANTED, columns::is_header)?)
    }

    /// Whether the file has a roster's header, sound or not.
    pub fn is_one(path: &Path) -> bool {
        Sheet::has_header(path, columns::is_header)
    }

    fn of(sheet: Sheet) -> Result<Self> {
        let columns = Columns::of(&sheet)?;
        let (mut people, mut spellings) = (Vec::<Person>::new(), Spellings::default());
        let (mut lines, mut namesakes) = (HashMap::new(), HashMap::<_, usize>::new());
        for (at, row) in sheet.rows.iter().enumerate() {
            let person = person(row, at, &columns).map_err(|cause| sheet.error(row, cause))?;
            let Some(person) = person else { continue };
            if let Some(line) = lines.insert(folded(&person.id), row.line) {
                let message = format!("the id `{}` is on line {line} too", person.id);
                return Err(sheet.error(row, message));
            }
            let others = columns.other_ids.iter().map(|column| row.get(*column));
            others.chain([&*person.id]).for_each(|id| spellings.add_id(people.len(), id));
            spellings.add_name(people.len(), &person.name);
            *namesakes.entry(words(&person.name)).or_default() += 1;
            people.push(person);
        }
        if people.is_empty() {
            return Err(Diagnostic::error("lists nobody").in_file(&sheet.path));
        }
        for person in people.iter_mut().filter(|it| namesakes[&words(&it.name)] > 1) {
            person.name = format!("{} ({})", person.name, person.id);
        }
        let mut groups = HashMap::<_, BTreeSet<_>>::new();
        let column = columns::group(&sheet.header)
            .filter(|_| matches!(columns.origin, Origin::Moodle { .. }));
        for (at, person) in people.iter().enumerate() {
            groups.entry(title(sheet.rows[person.row].get(column))).or_default().insert(at);
        }
        groups.remove("");
        Ok(Self { people, sheet, origin: columns.origin, spellings, groups })
    }

    pub fn path(&self) -> &Path {
        &self.sheet.path
    }

    /// Whether the name of a folder, or of a file less its extension, is the id or the name of anyone here, staff included.
    pub fn knows(&self, name: &str) -> bool {
        !self.spellings.find(name).is_empty()
    }

    /// All whose id or name it is.
    pub fn find(&self, name: &str) -> Vec<&Person> {
        self.numbered(self.spellings.find(name))
    }

    pub(crate) fn numbered(&self, numbers: BTreeSet<usize>) -> Vec<&Person> {
        numbers.into_iter().map(|at| &self.people[at]).collect()
    }

    pub fn students(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().filter(|it| !it.is_staff)
    }
}

/// `None` for a row that is no person's.
fn person(row: &Row, at: usize, columns: &Columns) -> Result<Option<Person>, String> {
    // judge's own gradebook marks text in this way.
    let cell = row.get(columns.id).trim_start_matches('\'');
    let name = Vec::from_iter(columns.name.iter().flat_map(|it| row.get(*it).split_whitespace()))
        .join(" ");
    let (id, is_staff) = match columns.origin {
        // The row without a name says how grades are posted.
        Origin::Canvas if cell.is_empty() && (name.is_empty() || is_points_possible(row)) => {
            return Ok(None);
        }
        Origin::Canvas => {
            // The test student's name is translated, and its login is a hash.
            let is_hash =
                |login: &str| login.len() == 40 && login.bytes().all(|it| it.is_ascii_hexdigit());
            let is_test = words(&name) == ["test", "student"]
                || columns.other_ids.iter().any(|it| is_hash(row.get(*it)));
            (cell, is_test || is_staff(row.get(columns.role)) == Ok(true))
        }
        Origin::Teacher if name.is_empty() => return Err("this row has no name".into()),
        Origin::Moodle { .. } => match columns::participant(cell) {
            Some((_, number)) => (number, false),
            None => return Err(format!("`{cell}` is not a participant, such as `Participant 71`")),
        },
        Origin::Teacher => (cell, is_staff(row.get(columns.role))?),
    };
    if id.is_empty() {
        return Err("this row has no id".into());
    }
    if id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        return Err(format!(
            "a spreadsheet has rounded the id to `{id}`; format that column as text"
        ));
    }
    let whole = id
        .split_once(['.', ','])
        .filter(|(whole, rest)| whole.parse::<u64>().is_ok() && ["0", "00"].contains(rest));
    let id = whole.map_or(id, |(whole, _)| whole);
    let name = if name.is_empty() { cell.to_owned() } else { name };
    Ok(Some(Person { id: id.into(), name, is_staff, row: at }))
}

fn is_staff(role: &str) -> Result<bool, String> {
    match &*folded(role) {
        "" | "student" => Ok(false),
        "staff" => Ok(true),
        _ => Err(format!("the role is `{role}`; it may be `staff`, `student` or empty")),
    }
}

#[cfg(test)]
pub(crate) mod tests;
