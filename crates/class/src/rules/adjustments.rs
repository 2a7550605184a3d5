//! The teacher's sheet of scores, extensions and comments. It goes by ids and names, so it outlasts a regrading.

use std::collections::HashMap;
use std::path::Path;

use jiff::tz::TimeZone;
use judge_model::{
    Adjustment, Arrival, Diagnostic, Moment, Partial, ProblemSummary, Report, Round, nearest,
};

use super::settings::is_named;
use super::times::{END_OF_DAY, moment, zone_of};
use crate::roster::Spellings;
use crate::sheet::{Row, Sheet, number, title};
use crate::{Result, Roster, Workspace};

const TITLES: [&str; 7] =
    ["contestant", "problem", "round", "score", "due", "submitted", "comment"];
const WANTED: &str =
    "the columns `contestant` and `problem`, and any of `score`, `due`, `submitted` and `comment`";
const EVERY: &str = "*";

fn is_header(row: &Row) -> bool {
    let has = |title: &&str| row.column(&[title]).is_some();
    TITLES[..2].iter().all(has) && TITLES[3..].iter().any(has)
}

pub fn is_adjustments(path: &Path) -> bool {
    Sheet::has_header(path, is_header)
}

/// Those of the workspace's adjustments that bear on the report, which need not have its results yet. Also warnings.
pub fn read_adjustments(
    path: &Path,
    workspace: &Workspace,
    roster: Option<&Roster>,
    report: &Report,
) -> Result<(Vec<Adjustment>, Vec<Diagnostic>)> {
    let sheet = Sheet::read(path, WANTED, is_header)?;
    let warnings = other_columns(&sheet)?;
    let mut columns = [None; TITLES.len()];
    for (column, title) in columns.iter_mut().zip(TITLES) {
        *column = sheet.column(&[title])?;
    }
    let mut contestants = Spellings::default();
    for (at, it) in report.contestants.iter().enumerate() {
        contestants.add_name(at, &it.name);
        it.id.iter().for_each(|id| contestants.add_id(at, id));
    }
    let zone = report.round.as_ref().map_or(TimeZone::UTC, zone_of);
    let reader = Reader { workspace, roster, report, contestants, zone };
    let (mut adjustments, mut lines) = (Vec::new(), HashMap::new());
    for row in &sheet.rows {
        let (score, next) = (row.get(columns[3]), row.get(columns[3].map(|at| at + 1)));
        let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|it| it.is_ascii_digit());
        if sheet.delimiter == b',' && is_digits(score) && is_digits(next) {
            let message = format!(
                "the score reads as {score} and as {score}.{next}; put quotes around a decimal comma"
            );
            return Err(sheet.error(row, message));
        }
        let read =
            reader.row(columns.map(|it| row.get(it))).map_err(|cause| sheet.error(row, cause))?;
        let Some(it) = read else { continue };
        let given = [
            ("score", it.score.is_some()),
            ("due", it.due.is_some()),
            ("submitted", it.submitted.is_some()),
        ];
        for (title, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
            if let Some(line) =
                lines.insert((it.contestant.clone(), it.problem.clone(), title), row.line)
            {
                return Err(sheet.error(
                    row,
                    format!("line {line} has a `{title}` for this contestant and problem too"),
                ));
            }
        }
        adjustments.push(it);
    }
    Ok((adjustments, warnings))
}

/// A teacher may keep notes of their own there, but a misspelt title would lose a column.
fn other_columns(sheet: &Sheet) -> Result<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    for (at, text) in sheet.header.texts().enumerate() {
        let own = title(text);
        if TITLES.contains(&&*own) || sheet.rows.iter().all(|row| row.get(at).is_empty()) {
            continue;
        }
        if let Some(meant) = TITLES.iter().find(|it| strsim::osa_distance(it, &own) <= 1) {
            return Err(sheet.error(
                &sheet.header,
                format!("unknown column `{text}`; the nearest known one is `{meant}`"),
            ));
        }
        let message = format!(
            "column {} (`{text}`) is not read; those that are: {}",
            at + 1,
            TITLES.join(", ")
        );
        warnings.push(Diagnostic::warning(message).in_file(&sheet.path).at_line(sheet.header.line));
    }
    Ok(warnings)
}

struct Reader<'a> {
    workspace: &'a Workspace,
    roster: Option<&'a Roster>,
    report: &'a Report,
    contestants: Spellings,
    zone: TimeZone,
}

impl Reader<'_> {
    /// `None` if it says nothing, or is about something else than was graded.
    fn row(&self, cells: [&str; TITLES.len()]) -> Result<Option<Adjustment>, String> {
        let [contestant, problem, round, score, due, submitted, comment] = cells;
        if cells[3..].iter().all(|it| it.is_empty()) {
            return Ok(None);
        }
        let given = |cell: &str| (!cell.is_empty()).then(|| cell.to_owned());
        let due = given(due).map(|it| self.time(&it)).transpose()?;
        let submitted = match &*title(submitted) {
            _ if submitted.is_empty() => None,
            "ontime" => Some(Arrival { time: None, late: Some(false) }),
            _ => Some(Arrival {
                time: Some(self.time(submitted).map_err(|it| it + ", or as `on time`")?),
                late: None,
            }),
        };
        let (problem, round) = self.subject(problem, round)?;
        let is_share = score.ends_with('%');
        let unreadable = || format!("the score `{score}` is not a number from 0 up");
        let value = given(score).map(|it| {
            number(it.trim_end_matches('%').trim_end())
                .filter(|it| *it >= 0.0)
                .ok_or_else(unreadable)
        });
        let value = value.transpose()?;
        if value.is_some() && problem.is_none() {
            return Err("a score is for one problem; name that".into());
        }
        let graded = self.report.problems.iter().find(|it| Some(&it.id) == problem.as_ref());
        let is_elsewhere = match (&self.report.round, round) {
            (Some(own), Some(named)) => own.name != named.name,
            (None, Some(named)) => {
                !self.report.problems.iter().any(|it| has_problem(named, &it.id))
            }
            _ => false,
        };
        if is_elsewhere || (problem.is_some() && graded.is_none()) {
            return Ok(None);
        }
        let own_due = self.report.round.as_ref().map(|it| (&it.name, it.due));
        match due.zip(own_due) {
            Some((_, (name, None))) => {
                return Err(format!("the round `{name}` has no `due` to extend"));
            }
            Some((due, (name, Some(own)))) if due.at < own.at => {
                return Err(format!(
                    "{due} is before `{name}` is due, at {own}; if it is for another round, name that in a column `round`"
                ));
            }
            _ => {}
        }
        let score = value
            .zip(graded)
            .map(|(value, problem)| self.score(score, value, is_share, problem, round))
            .transpose()?;
        let contestant = match contestant {
            EVERY => None,
            _ => match self.contestant(contestant)? {
                None => return Ok(None),
                name => name,
            },
        };
        let comment = given(comment);
        Ok(Some(Adjustment {
            contestant,
            problem,
            score,
            due,
            submitted,
            comment,
            from_site: false,
        }))
    }

    fn time(&self, cell: &str) -> Result<Moment, String> {
        moment(cell, &self.zone, END_OF_DAY)
    }

    fn rounds(&self) -> impl Iterator<Item = &Round> {
        self.report.round.iter().chain(self.workspace.config.rounds.iter().map(|it| &it.round))
    }

    /// A problem's id, a round, or both.
    fn subject(
        &self,
        problem: &str,
        round: &str,
    ) -> Result<(Option<String>, Option<&Round>), String> {
        let named = |name: &str| self.rounds().find(|it| is_named(it, name));
        let round = match round {
            "" => None,
            name => Some(named(name).ok_or(format!("there is no round `{name}`"))?),
        };
        if ["", EVERY].contains(&problem) {
            let is_clear = round.is_some() || self.workspace.config.rounds.len() <= 1;
            return is_clear
                .then_some((None, round))
                .ok_or("name the problem, or the round if it is for all of that".into());
        }
        let ids = || {
            let known = self
                .report
                .problems
                .iter()
                .map(|it| &it.id)
                .chain(self.workspace.problems.iter().map(|it| &it.id));
            known.chain(self.rounds().flat_map(|it| &it.problems)).map(String::as_str)
        };
        let id = ids().find(|id| {
            *id == problem && self.workspace.problem_with_id(id).is_some_and(|it| it.id == *id)
        });
        match (id.or_else(|| ids().find(|id| id.to_lowercase() == problem.to_lowercase())), round) {
            (Some(id), Some(round)) if !has_problem(round, id) => {
                Err(format!("`{id}` is not in the round `{}`", round.name))
            }
            (Some(id), _) => Ok((Some(id.into()), round)),
            (None, _) => named(problem).map(|round| (None, Some(round))).ok_or_else(|| {
                let nearest =
                    nearest(problem, ids().chain(self.rounds().map(|it| it.name.as_str())));
                format!("there is no problem or round `{problem}`{}", hint(problem, nearest))
            }),
        }
    }

    /// It is written on its round's scale, also where no round is being graded.
    fn score(
        &self,
        cell: &str,
        value: f64,
        is_share: bool,
        problem: &ProblemSummary,
        round: Option<&Round>,
    ) -> Result<f64, String> {
        let id = &problem.id;
        let round = round.or_else(|| self.rounds().find(|it| has_problem(it, id)));
        let worth = round.and_then(|it| {
            it.points.iter().find(|(own, _)| own.to_lowercase() == id.to_lowercase())
        });
        let full =
            if is_share { Some(100.0) } else { worth.map(|(_, it)| *it).or(problem.max_score) };
        let may_be_thousands =
            cell.split(['.', ',']).map(str::len).skip(1).eq([3]) && !cell.starts_with('0');
        match (full, problem.max_score) {
            (_, None) if is_share => Err(format!("`{id}` has no full score to take {cell} of")),
            (Some(full), _) if value > full => Err(format!(
                "the score {cell} is above the full score of `{id}`, which is {}",
                if is_share { "100%".into() } else { full.to_string() }
            )),
            _ if may_be_thousands && full.is_none_or(|it| value * 1000.0 <= it) => Err(format!(
                "the score {cell} reads as {value} and as {}; add a 0, or drop the mark",
                (value * 1000.0).round()
            )),
            (Some(full), Some(most)) if full != most && full > 0.0 => {
                Ok(judge_engine::rounded(value / full * most))
            }
            _ => Ok(value),
        }
    }

    /// `None` for one whom a partial run leaves out.
    fn contestant(&self, cell: &str) -> Result<Option<String>, String> {
        let all = &self.report.contestants;
        let cell = cell.trim_start_matches('\'');
        let enrolled = self.roster.map(|it| it.find(cell)).unwrap_or_default();
        let fitting: Vec<&str> = match &enrolled[..] {
            _ if cell.is_empty() => {
                return Err(format!("name the contestant, or write {EVERY} for everyone"));
            }
            [person] if person.is_staff => {
                return Err(format!("`{}` is staff, and gets no grade", person.name));
            }
            [person] => {
                let own = all
                    .iter()
                    .find(|it| it.on_roster == Some(true) && it.id.as_ref() == Some(&person.id));
                let by_name = || {
                    self.contestants
                        .with_name(&person.name)
                        .into_iter()
                        .map(|at| &*all[at].name)
                        .collect()
                };
                own.map_or_else(by_name, |it| vec![&*it.name])
            }
            [] if all.iter().any(|it| it.name == cell) => vec![cell],
            [] => self.contestants.find(cell).into_iter().map(|at| &*all[at].name).collect(),
            several => several.iter().map(|it| &*it.name).collect(),
        };
        let is_partial = self.report.partial.contains(&Partial::SomeSubmissions);
        match fitting[..] {
            [name] => Ok(Some(name.into())),
            [] if is_partial && (self.roster.is_none() || !enrolled.is_empty()) => Ok(None),
            [] => {
                let among = if self.roster.is_some() {
                    "on the roster"
                } else {
                    "among those who handed in, and there is no roster"
                };
                Err(format!(
                    "`{cell}` is not {among}{}",
                    hint(cell, nearest(cell, all.iter().map(|it| &*it.name)))
                ))
            }
            _ => Err(format!("`{cell}` may be {}; give the id", fitting.join(" or "))),
        }
    }
}

fn has_problem(round: &Round, id: &str) -> bool {
    round.problems.iter().any(|it| it.to_lowercase() == id.to_lowercase())
}

fn hint(typed: &str, nearest: Option<&str>) -> String {
    let nearest =
        nearest.filter(|it| strsim::jaro_winkler(&typed.to_lowercase(), &it.to_lowercase()) > 0.7);
    nearest.map(|it| format!("; the nearest is `{it}`")).unwrap_or_default()
}
