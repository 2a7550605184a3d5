//! `[[rounds]]` in judge.toml.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use judge_files::TomlFile;
use judge_model::{
    Counts, Diagnostic, LateRule, Moment, ProblemSummary, Reveal, Round, Rules, WrittenTime,
    nearest,
};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::times::{END_OF_DAY, START_OF_DAY, moment, zone_named, zone_within};
use crate::{Result, Workspace};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoundEntry {
    /// For `--round`. In Canvas's gradebook, the grades go in the column of this name.
    #[schemars(with = "String")]
    name: Spanned<String>,
    /// A list of ids, or a table of what each is worth.
    #[schemars(with = "Problems")]
    problems: Spanned<Value>,
    /// How contestants are ranked. The default is `homework`.
    #[serde(default)]
    rules: Rules,
    /// When it starts, such as `2027-01-10T09:00:00+01:00`.
    #[schemars(with = "Option<String>")]
    opens: Option<Spanned<Value>>,
    /// Work after this is late. A date alone means the end of that day.
    #[schemars(with = "Option<String>")]
    due: Option<Spanned<Value>>,
    /// What lateness costs. Without it, late work earns nothing.
    #[schemars(with = "Option<LateRule>")]
    late: Option<Spanned<LateRule>>,
    /// Which attempt counts. The default is `best`.
    #[serde(default)]
    counts: Counts,
    /// Which tests feedback explains. The default is `samples`.
    #[schemars(with = "Option<Reveal>")]
    reveal: Option<Spanned<Reveal>>,
    /// How long before `due` the scoreboard stops showing others' verdicts, such as `"1h"`.
    #[schemars(with = "Option<WrittenTime>")]
    freeze: Option<Spanned<judge_files::Time>>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Problems {
    Ids(Vec<String>),
    Points(BTreeMap<String, f64>),
}

/// Its problems are looked for only when it is chosen, so that a later round may name those that are yet to be written.
#[derive(Debug)]
pub struct StatedRound {
    pub round: Round,
    /// At its `problems`, without a message.
    place: Diagnostic,
}

pub fn read(
    file: &TomlFile,
    entries: Vec<RoundEntry>,
    zone: Option<Spanned<String>>,
) -> Result<Vec<StatedRound>> {
    if let Some(zone) = zone.as_ref().filter(|it| zone_named(it.get_ref()).is_none()) {
        let message = "this machine knows no such time zone; give a name such as Europe/Berlin, or an offset such as +01:00";
        return Err(file.error(zone.span(), message));
    }
    let mut rounds = Vec::<StatedRound>::new();
    for entry in entries {
        let name = entry.name.get_ref();
        if name.trim().is_empty() || rounds.iter().any(|it| is_named(&it.round, name)) {
            return Err(file.error(entry.name.span(), "each round needs a name of its own"));
        }
        let place = file.error(entry.problems.span(), "");
        rounds.push(StatedRound {
            round: entry.round(file, zone.as_ref().map(Spanned::get_ref))?,
            place,
        });
    }
    Ok(rounds)
}

pub fn is_named(round: &Round, name: &str) -> bool {
    round.name.to_lowercase() == name.to_lowercase()
}

fn as_text(value: &Spanned<Value>) -> String {
    match value.get_ref() {
        Value::String(text) => text.clone(),
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}

impl RoundEntry {
    fn round(self, file: &TomlFile, zone: Option<&String>) -> Result<Round> {
        let Self { name, problems, rules, opens, due, late, counts, reveal, freeze } = self;
        let written = || due.iter().chain(&opens).find_map(|it| zone_within(&as_text(it)));
        let time_zone = zone.cloned().or_else(written).unwrap_or_else(system_zone);
        let zone = zone_named(&time_zone).unwrap_or(TimeZone::UTC);
        let read = |value: &Option<Spanned<Value>>, default: Time| {
            let read = |it| {
                moment(&as_text(it), &zone, default).map_err(|cause| file.error(it.span(), cause))
            };
            value.as_ref().map(read).transpose()
        };
        let (start, end) = (read(&opens, START_OF_DAY)?, read(&due, END_OF_DAY)?);
        let refuse = |span: Option<Range<usize>>, message: &str| {
            span.map_or(Ok(()), |it| Err(file.error(it, message)))
        };
        let is_backwards = start.zip(end).is_some_and(|(start, end)| end.at <= start.at);
        refuse(due.map(|it| it.span()).filter(|_| is_backwards), "`due` must be after `opens`")?;
        let after_due = reveal.as_ref().filter(|it| *it.get_ref() == Reveal::AfterDue);
        let needs_due = late
            .as_ref()
            .map(Spanned::span)
            .or(freeze.as_ref().map(Spanned::span))
            .or(after_due.map(Spanned::span));
        refuse(needs_due.filter(|_| end.is_none()), "this needs the round's `due`")?;
        refuse(
            late.as_ref()
                .filter(|it| !(0.0..=1.0).contains(&it.get_ref().per_day))
                .map(Spanned::span),
            "`per_day` is a share from 0 to 1, such as 0.1 for 10%",
        )?;
        let freezes = freeze.zip(end).and_then(|(freeze, end)| {
            Some(Moment { at: end.at.checked_sub(freeze.get_ref().0).ok()?, ..end })
        });
        let listed =
            listed(problems.get_ref()).map_err(|cause| file.error(problems.span(), cause))?;
        Ok(Round {
            name: name.into_inner(),
            points: listed
                .iter()
                .filter_map(|(id, points)| Some((id.clone(), (*points)?)))
                .collect(),
            problems: listed.into_iter().map(|(id, _)| id).collect(),
            rules,
            opens: start,
            due: end,
            late: late.map(Spanned::into_inner),
            counts,
            reveal: reveal.map(Spanned::into_inner).unwrap_or_default(),
            freezes,
            time_zone,
        })
    }
}

fn system_zone() -> String {
    let now = jiff::ZonedDateTime::now();
    now.time_zone().iana_name().map_or_else(|| now.strftime("%:z").to_string(), Into::into)
}

fn listed(problems: &Value) -> Result<Vec<(String, Option<f64>)>, &'static str> {
    let worth = |(id, points): (&String, &Value)| {
        let points = points.as_float().or(points.as_integer().map(|it| it as f64));
        Some((id.clone(), Some(points.filter(|it| (0.0..1e9).contains(it))?)))
    };
    let listed: Option<Vec<_>> = match problems {
        Value::Array(ids) => ids.iter().map(|id| Some((id.as_str()?.to_owned(), None))).collect(),
        Value::Table(table) => table.iter().map(worth).collect(),
        _ => None,
    };
    listed.filter(|it| !it.is_empty()).ok_or(
        "`problems` is a list of ids, as in [\"sum\", \"max\"], or says what each is worth, as in { sum = 30, max = 70 }",
    )
}

impl Workspace {
    /// With its problems' ids as the workspace spells them.
    pub fn round_named(&self, name: &str) -> Result<Round> {
        let rounds = &self.config.rounds;
        let Some(StatedRound { round, place }) = rounds.iter().find(|it| is_named(&it.round, name))
        else {
            let names = Vec::from_iter(rounds.iter().map(|it| it.round.name.as_str())).join(", ");
            let known = if rounds.is_empty() { "no [[rounds]]" } else { &names };
            return Err(Diagnostic::error(format!(
                "there is no round `{name}`; judge.toml has {known}"
            )));
        };
        let (mut problems, mut points) = (Vec::new(), BTreeMap::new());
        for id in &round.problems {
            let error = |message| Diagnostic { message, ..place.clone() };
            let Some(problem) = self.problem_with_id(id) else {
                let nearest = nearest(id, self.problems.iter().map(|it| it.id.as_str()));
                let hint = nearest.map(|it| format!("; the nearest is `{it}`")).unwrap_or_default();
                return Err(error(format!("there is no problem `{id}`{hint}")));
            };
            if problems.contains(&problem.id) {
                return Err(error(format!("`{id}` is listed twice")));
            }
            problems.push(problem.id.clone());
            points.extend(round.points.get(id).map(|it| (problem.id.clone(), *it)));
        }
        Ok(Round { problems, points, ..round.clone() })
    }

    /// Refuses a round that would scale scores which are no share of anything. `problem` could be read.
    pub fn check_scalable(&self, round: &Round, problem: &ProblemSummary) -> Result<()> {
        let id = &problem.id;
        let is_share = !problem.lower_is_better && problem.max_score.is_some_and(|it| it > 0.0);
        let message = if !is_share && round.points.contains_key(id) {
            format!(
                "`{id}` has no full score, so it cannot be given points; list the problems instead"
            )
        } else if problem.lower_is_better && round.late.is_some_and(|it| it.per_day > 0.0) {
            format!("lower is better for `{id}`, so `per_day` would reward late work")
        } else {
            return Ok(());
        };
        let stated = self.config.rounds.iter().find(|it| it.round.name == round.name);
        Err(Diagnostic { message, ..stated.map_or(Diagnostic::error(""), |it| it.place.clone()) })
    }
}
