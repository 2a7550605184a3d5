//! `points`, `scoring`, `objective` and `[[groups]]`.

use std::collections::HashSet;

use globset::{Glob, GlobMatcher};
use judge_model::{
    Group, Objective, Problem, Rule, Scoring, Test, TestSource, WHOLE_POINTS, all_required,
    counted, earning, nearest,
};
use toml::Spanned;

use super::document::GroupTable;
use super::settings::Settings;
use crate::Result;
use crate::bounds::{MAX_GROUPS, check_patterns};

pub const MAX_POINTS: f64 = 1e9;

impl Settings<'_> {
    pub fn read_objective(
        &self,
        objective: &Spanned<Objective>,
        problem: &mut Problem,
    ) -> Result<()> {
        let document = self.document;
        let mut referees = document.checker.iter().chain(&document.interactor);
        let others = [
            ("points", document.points.is_some()),
            ("scoring", document.scoring.is_some()),
            ("[[groups]]", !document.groups.is_empty()),
            ("a test's points", problem.tests.iter().any(|test| test.weight.is_some())),
            ("points_scale", referees.any(|table| table.points_scale.is_some())),
        ];
        if let Some((key, _)) = others.iter().find(|(_, is_set)| *is_set) {
            let message = format!(
                "with an objective the score is the sum of the raw scores, so there is no use for {key}"
            );
            return Err(self.error(objective, message));
        }
        problem.score_by(*objective.get_ref()).map_err(|cause| self.error(objective, cause))
    }

    /// Also tells each test its groups.
    pub fn read_scoring(&mut self, tests: &mut [Test]) -> Result<Scoring> {
        let mut scoring = self.read_groups(tests)?;
        self.check_points_of_tests(&scoring, tests)?;
        let Some(stated) = &self.document.points else { return Ok(scoring) };
        let in_range = |points| (0.0..=MAX_POINTS).contains(&points);
        self.checked(&self.document.points, in_range, "points must be between 0 and 1e9")?;
        match &mut scoring {
            Scoring::Groups(groups) => {
                let sum: f64 = groups.iter().map(|group| group.points).sum();
                if sum == 0.0 && *stated.get_ref() > 0.0 {
                    let message = "the groups share these points in proportion to their own, and none has any";
                    return Err(self.error(stated, message));
                }
                let scaled =
                    |points: f64| if sum > 0.0 { points * stated.get_ref() / sum } else { 0.0 };
                groups.iter_mut().for_each(|group| group.points = scaled(group.points));
            }
            Scoring::Whole(_, points) => *points = *stated.get_ref(),
            Scoring::Rounded(..) | Scoring::Ranked(..) | Scoring::Tree(_) => {}
        }
        Ok(scoring)
    }

    /// Refuses points that could not be earned, or would have no say.
    fn check_points_of_tests(&self, scoring: &Scoring, tests: &[Test]) -> Result<()> {
        let stated_for = |test: &Test| {
            let entry = (1..).zip(&self.document.tests).find(|(number, entry): &(u32, _)| {
                entry
                    .get_ref()
                    .name
                    .as_ref()
                    .map_or_else(|| number.to_string(), |it| it.get_ref().clone())
                    == test.name
            });
            entry.and_then(|(_, entry)| entry.get_ref().points.as_ref()).map_or(0..0, Spanned::span)
        };
        let sets: Vec<Vec<&Test>> = match scoring {
            Scoring::Whole(Rule::Sum, _) => vec![earning_tests(tests).collect()],
            Scoring::Groups(groups) => {
                let summed = (0..groups.len()).filter(|index| groups[*index].rule == Rule::Sum);
                summed
                    .map(|index| tests.iter().filter(|it| it.groups.contains(&index)).collect())
                    .collect()
            }
            _ => Vec::new(),
        };
        let summed: HashSet<_> = sets.iter().flatten().map(|test| &test.name).collect();
        if let Some(test) =
            tests.iter().find(|it| it.weight.is_some() && !summed.contains(&it.name))
        {
            let whose =
                if self.document.groups.is_empty() { "the problem" } else { "one of its groups" };
            let message = format!("a test's points count only if {whose} has scoring = \"sum\"");
            return Err(self.file.error(stated_for(test), message));
        }
        let is_worthless = |set: &&Vec<&Test>| set.iter().all(|test| test.weight == Some(0.0));
        match sets.iter().filter(is_worthless).find_map(|set| set.first()) {
            Some(test) => {
                let message = "all the tests that are summed with this one have 0 points, so nothing can be earned";
                Err(self.file.error(stated_for(test), message))
            }
            None => Ok(()),
        }
    }

    fn read_groups(&mut self, tests: &mut [Test]) -> Result<Scoring> {
        let tables = &self.document.groups;
        let fits = |rule| tables.is_empty() || rule == Rule::Sum;
        let message =
            "with [[groups]] the score is the sum of the groups; set scoring in each group instead";
        let rule = self.checked(&self.document.scoring, fits, message)?.unwrap_or(Rule::Sum);
        let Some(first) = tables.first() else {
            let has_points = tests.iter().any(|test| test.weight.is_some());
            let sum = earning_tests(tests).map(|test| test.weight.unwrap_or(1.0)).sum();
            return Ok(Scoring::Whole(rule, if has_points { sum } else { WHOLE_POINTS }));
        };
        if let Some(extra) = tables.get(MAX_GROUPS) {
            let message = format!("more than the limit of {MAX_GROUPS} groups");
            return Err(self.error(&extra.name, message));
        }
        let patterns = tables.iter().map(|table| table.tests.as_ref().map_or(1, Vec::len)).sum();
        check_patterns(patterns, tests.len()).map_err(|error| self.error(&first.name, error))?;
        let names: Vec<&str> = tables.iter().map(|table| table.name.get_ref().as_str()).collect();
        let index_of = |wanted: &Spanned<String>| {
            names.iter().position(|name| name == wanted.get_ref()).ok_or_else(|| {
                let nearest = nearest(wanted.get_ref(), names.iter().copied()).unwrap_or_default();
                let message = format!("there is no group `{wanted}`; the nearest is `{nearest}`");
                self.error(wanted, message)
            })
        };
        let required = tables.iter().map(|table| table.requires.iter().map(index_of).collect());
        let required: Vec<Vec<usize>> = required.collect::<Result<_>>()?;
        let mut groups = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            let name = names[index];
            if names[..index].contains(&name) {
                return Err(self.error(&table.name, format!("there is already a group `{name}`")));
            }
            let in_range = |points| (0.0..=MAX_POINTS).contains(&points);
            let points =
                self.checked(&table.points, in_range, "points must be between 0 and 1e9")?;
            let requires = all_required(index, &required).map_err(|cycle| {
                let cycle = Vec::from_iter(cycle.iter().map(|group| names[*group])).join(" -> ");
                let message = format!("the groups require one another in a cycle: {cycle}");
                self.error(&table.requires[0], message)
            })?;
            self.assign_tests(table, index, tests)?;
            let (points, rule) = (points.unwrap_or(0.0), table.scoring.unwrap_or(Rule::All));
            groups.push(Group { name: name.to_owned(), points, rule, requires });
        }
        let strays = |sample: bool| {
            let mut strays =
                tests.iter().filter(|test| test.groups.is_empty() && test.sample == sample);
            let first = &strays.next()?.name;
            Some(match strays.count() {
                0 => format!("the test {first} is in no group"),
                others => {
                    format!("the test {first} and {} are in no group", counted(others, "other"))
                }
            })
        };
        if let Some(message) = strays(false) {
            let message = format!("{message}; add a pattern for it to a group's tests");
            return Err(self.error(&first.name, message));
        }
        if let Some(message) = strays(true) {
            self.warn(&first.name, format!("{message}, so failing it costs no points"));
        }
        if groups.iter().all(|group| group.points == 0.0) {
            self.warn(&first.name, "no group has points, so every score is 0");
        }
        Ok(Scoring::Groups(groups))
    }

    /// Without `tests`, a group takes the folder of its own name.
    fn assign_tests(&mut self, table: &GroupTable, group: usize, tests: &mut [Test]) -> Result<()> {
        // Until the cases are known, any file may have some for any group.
        if tests.iter().any(|test| matches!(test.source, TestSource::Unlisted { .. })) {
            tests.iter_mut().for_each(|test| test.groups.push(group));
            return Ok(());
        }
        let name = &table.name;
        let own_folder = [Spanned::new(name.span(), globset::escape(name.get_ref()) + "/*")];
        for pattern in table.tests.as_deref().unwrap_or(&own_folder) {
            let matcher =
                test_matcher(pattern.get_ref()).map_err(|why| self.error(pattern, why))?;
            let mut matched = false;
            for test in tests.iter_mut().filter(|test| matcher.is_match(&test.name)) {
                matched = true;
                if test.groups.last() != Some(&group) {
                    test.groups.push(group);
                }
            }
            if !matched {
                self.warn(pattern, format!("the pattern `{pattern}` matches no test"));
            }
        }
        if tests.iter().any(|test| test.groups.last() == Some(&group)) {
            return Ok(());
        }
        let example = tests.last().map_or("secret/1", |test| &test.name);
        let message =
            format!("the group `{name}` matches no test; patterns match names such as `{example}`");
        Err(self.error(name, message))
    }
}

fn earning_tests(tests: &[Test]) -> impl Iterator<Item = &Test> {
    let earns = earning(tests);
    tests.iter().filter(move |test| earns(test))
}

/// A pattern over test names, in which `*` also crosses folders.
#[derive(Clone)]
pub struct TestMatcher {
    pub written: String,
    glob: GlobMatcher,
}

impl TestMatcher {
    /// A name such as `test_top[1-2]` matches itself, though it reads as a pattern.
    pub fn is_match(&self, name: &str) -> bool {
        self.written == name || self.glob.is_match(name)
    }
}

pub fn test_matcher(pattern: &str) -> Result<TestMatcher, globset::Error> {
    let glob = Glob::new(pattern).or_else(|error| match error.kind() {
        globset::ErrorKind::InvalidRange(..) => Glob::new(&globset::escape(pattern)),
        _ => Err(error),
    });
    Ok(TestMatcher { written: pattern.into(), glob: glob?.compile_matcher() })
}
