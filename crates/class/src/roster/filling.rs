//! Puts the grades in the roster's own sheet, for the platform to take back.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use judge_model::{ContestantTotal, Diagnostic, Report};

use super::{Origin, Roster, is_points_possible};
use crate::Result;
use crate::sheet::{Row, number, title};

/// The sheet's bytes, and a warning for each grade that is not in it.
pub struct Filled {
    pub contents: Vec<u8>,
    pub left_out: Vec<String>,
}

impl Roster {
    /// It fails alike with and without the report's results, so it can be tried before grading.
    pub fn filled(&self, report: &Report) -> Result<Filled> {
        let column = self.grade_column(report)?;
        let most: Option<f64> = report.problems.iter().map(|it| it.max_score).sum();
        let enrolled = report.contestants.iter().filter(|it| it.on_roster == Some(true));
        let by_id: HashMap<_, _> = enrolled.filter_map(|it| Some((it.id.as_ref()?, it))).collect();
        let with_work: HashSet<_> = report.results.iter().flat_map(|it| &it.contestant).collect();
        let (mut cells, mut left_out) = (Vec::new(), Vec::new());
        if report.problems.iter().any(|it| it.lower_is_better) {
            return Err(Diagnostic::error("--lms-csv needs scores of which higher is better"));
        }
        let has_comma = self.has_decimal_comma(column);
        for person in self.students().filter(|_| report.partial.is_empty()) {
            let row = &self.sheet.rows[person.row];
            let own = by_id.get(&person.id).copied();
            let is_absent = own.is_none_or(|it| {
                !with_work.contains(&it.name) && !it.grades.iter().any(|it| it.adjusted)
            });
            let is_set = |id: &str| {
                own.is_some_and(|it| it.grades.iter().any(|it| it.problem == id && it.adjusted))
            };
            let raw = report.problems.iter().find(|it| it.max_score.is_none() && !is_set(&it.id));
            let maximum = number(self.maximum(row, column));
            let grade = match raw.filter(|_| own.is_some_and(|it| !it.incomplete)) {
                Some(raw) => Err(format!(
                    "`{}` has no full score to scale by; give a score among the adjustments",
                    raw.id
                )),
                None => grade(own, is_absent, row.get(column), most, maximum),
            };
            match grade {
                Ok(grade) => {
                    cells.push((row, if has_comma { grade.replace('.', ",") } else { grade }))
                }
                Err(cause) => left_out.push(format!(
                    "the grade of `{}` is left as it was, since {cause}",
                    person.name
                )),
            }
        }
        if !report.partial.is_empty() {
            left_out.push("every grade is left as it was, since the results are partial".into());
        }
        let strangers = report.contestants.iter().filter(|it| it.on_roster != Some(true));
        left_out.extend(
            strangers.map(|it| format!("has no row for `{}`, who is not on the roster", it.name)),
        );
        Ok(Filled { contents: self.sheet.with_cells(column, &cells), left_out })
    }

    /// Whether a file could be what [`Roster::filled`] gave before, and so is not another sheet of the teacher's.
    pub fn may_have_filled(&self, path: &Path, report: &Report) -> bool {
        let Ok(other) = Self::read(path) else { return false };
        let without_grades = |roster: &Self, column| {
            let rows = roster.students().map(|it| (&roster.sheet.rows[it.row], String::new()));
            roster.sheet.with_cells(column, &Vec::from_iter(rows))
        };
        let is_alike = |column| {
            // A grade with a decimal comma gains quotes.
            let [own, other] = [self, &other].map(|it| {
                let mut bytes = without_grades(it, column);
                // In UTF-16, a quote has a zero beside it.
                bytes.retain(|it| ![b'"', 0].contains(it));
                bytes
            });
            own == other
        };
        self.grade_column(report).is_ok_and(is_alike)
    }

    fn grade_column(&self, report: &Report) -> Result<usize> {
        let sheet = &self.sheet;
        let refuse = |message: &str| Diagnostic::error(message).in_file(&sheet.path);
        match self.origin {
            Origin::Teacher => Err(refuse(
                "is neither Moodle's grading worksheet nor Canvas's gradebook export, which --lms-csv fills in",
            )),
            Origin::Moodle { grade, .. } => grade.ok_or_else(|| {
                refuse(
                    "has no maximum grade; in Moodle, set the assignment's type of grade to points",
                )
            }),
            Origin::Canvas => {
                let name = match (&report.round, &report.problems[..]) {
                    (Some(round), _) => &round.name,
                    (None, [problem]) => &problem.id,
                    _ => {
                        return Err(refuse(
                            "has a column for each assignment; grade a round that is named after one",
                        ));
                    }
                };
                let assignments = Vec::from_iter(
                    sheet.header.texts().enumerate().filter(|(_, it)| assignment(it).is_some()),
                );
                let called = |is_it: &dyn Fn(&str) -> bool| {
                    Vec::from_iter(sheet.header.texts().enumerate().filter(|(_, it)| is_it(it)))
                };
                let exact = called(&|it| it == name || assignment(it) == Some(name));
                let fitting = if exact.is_empty() {
                    called(&|it| title(assignment(it).unwrap_or(it)) == title(name))
                } else {
                    exact
                };
                let listed = |all: &[(usize, &str)]| {
                    Vec::from_iter(all.iter().map(|(_, it)| format!("`{it}`"))).join(", ")
                };
                let is_about_students = |column| {
                    ["student", "lastname", "firstname", "id", "section"]
                        .contains(&&*title(sheet.header.get(column)))
                };
                match fitting[..] {
                    [(column, _)] if !is_about_students(column) => Ok(column),
                    [_, _, ..] => Err(refuse(&format!(
                        "has several columns for `{name}`; name the round as one of {}",
                        listed(&fitting)
                    ))),
                    _ if assignments.is_empty() => {
                        Err(refuse(&format!("has no column for `{name}`, nor for any assignment")))
                    }
                    _ => Err(refuse(&format!(
                        "has no column for `{name}`; name the round after one of {}",
                        listed(&assignments)
                    ))),
                }
            }
        }
    }

    fn maximum<'a>(&'a self, row: &'a Row, column: usize) -> &'a str {
        match self.origin {
            Origin::Canvas => self
                .sheet
                .rows
                .iter()
                .take(3)
                .find(|it| is_points_possible(it))
                .map_or("", |it| it.get(column)),
            _ => row.get(column + 1),
        }
    }

    /// A spreadsheet may have dropped the maximum's decimals. One that parts cells by semicolons does so for its commas.
    fn has_decimal_comma(&self, column: usize) -> bool {
        let cells =
            self.sheet.rows.iter().flat_map(|row| [self.maximum(row, column), row.get(column)]);
        let mark =
            cells.filter(|it| number(it).is_some()).find_map(|it| it.rmatches(['.', ',']).next());
        mark.map_or(self.sheet.delimiter == b';', |it| it == ",")
    }
}

/// Canvas heads a column with the assignment's title and its number.
fn assignment(header: &str) -> Option<&str> {
    let (name, number) = header.strip_suffix(')')?.rsplit_once(" (")?;
    number.bytes().all(|it| it.is_ascii_digit()).then_some(name)
}

/// The total, scaled from `most` to the sheet's `maximum`; or why `old` stays.
fn grade(
    own: Option<&ContestantTotal>,
    is_absent: bool,
    old: &str,
    most: Option<f64>,
    maximum: Option<f64>,
) -> Result<String, String> {
    let own = own.ok_or("they were not graded")?;
    if own.incomplete {
        return Err("their total is incomplete".into());
    }
    // Canvas has `EX` for the excused, and `N/A` where the assignment is not theirs.
    if ["ex", "na"].contains(&&*title(old)) {
        return Err(format!("it says `{old}`"));
    }
    if is_absent && number(old).is_some_and(|it| it > 0.0) {
        return Err(format!("it is {old} though nothing of theirs was graded"));
    }
    let maximum = maximum.filter(|it| *it > 0.0);
    let grade = most
        .filter(|it| *it > 0.0)
        .zip(maximum)
        .map_or(own.score, |(most, maximum)| own.score / most * maximum);
    let mut hundredths = (grade * 100.0).round();
    match maximum.or(most) {
        Some(maximum) if grade > maximum + 1e-6 => {
            return Err(format!("{grade} is above the maximum"));
        }
        // A total short of the maximum never rounds up to it.
        Some(maximum) if grade < maximum - 1e-6 => {
            hundredths = hundredths.min((maximum * 100.0).round() - 1.0)
        }
        _ => {}
    }
    Ok(format!("{:.2}", hundredths.max(0.0) / 100.0 + 0.0))
}
