//! `[expect]`: what `verify` expects of the jury's solutions.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use globset::GlobBuilder;
use judge_files::files_below;
use judge_model::Verdict::{self, Ac, Je, Pc, Pe, Skip, Tle, Wa};
use judge_model::{Demand, Expectation, NamedPath, PROBLEM_FILE, Problem, Scope, Test, nearest};
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};
use toml::Spanned;

use super::document::{Expected, ExpectedPart, OneOrMany};
use super::groups::test_matcher;
use super::settings::Settings;
use crate::Result;
use crate::bounds::{MAX_TESTS, check_patterns};
use crate::languages::family_of;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// Scores are shown with two decimals.
const ROUNDING: f64 = 0.005;

type Key = Spanned<String>;

impl Settings<'_> {
    /// In the order of their lines. A solution's own entry wins over a pattern, and a later pattern over an earlier.
    pub fn expectations(&self, problem: &Problem) -> Result<Vec<Expectation>> {
        let is_pattern = |key: &Key| {
            key.get_ref().contains(WILDCARDS) && !self.folder.path.join(key.get_ref()).exists()
        };
        let mut entries = Vec::from_iter(&self.document.expect);
        entries.sort_by_key(|(key, _)| (!is_pattern(key), key.span().start));
        let (mut found, mut scopes) = (BTreeMap::new(), BTreeMap::new());
        for (key, expected) in entries {
            let expectation = self.expectation(key, expected, problem, &mut scopes)?;
            let solutions = match is_pattern(key) {
                true => self.matching(key, problem)?,
                false => vec![self.existing(key)?],
            };
            for solution in solutions {
                found
                    .insert(solution.path.clone(), Expectation { solution, ..expectation.clone() });
            }
        }
        let mut found = Vec::from_iter(found.into_values());
        found.sort_by_key(|expectation| expectation.line);
        Ok(found)
    }

    /// The sources that a pattern matches, other than the references.
    fn matching(&self, key: &Key, problem: &Problem) -> Result<Vec<NamedPath>> {
        let pattern = key.get_ref();
        let fixed = &pattern[..pattern.find(WILDCARDS).unwrap_or(0)];
        let (top, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
        let glob = GlobBuilder::new(rest).literal_separator(true).build();
        let glob = glob.map_err(|why| self.error(key, why))?.compile_matcher();
        let names_extension = Path::new(rest).extension().is_some_and(|it| it != "*");
        let top = self.folder.join(top);
        let is_there = top.path.join(".").is_dir();
        let mut names =
            if is_there { files_below(&top.path, false, 4 * MAX_TESTS)? } else { vec![] };
        names.retain(|name| glob.is_match(name) && (names_extension || family_of(name).is_some()));
        if names.is_empty() {
            return Err(self.error(key, format!("the pattern `{pattern}` matches no source")));
        }
        let is_other = |it: &NamedPath| problem.references.iter().all(|own| own.path != it.path);
        Ok(names.iter().map(|name| top.join(name)).filter(is_other).collect())
    }

    fn expectation(
        &self,
        key: &Key,
        expected: &Expected,
        problem: &Problem,
        scopes: &mut BTreeMap<String, Arc<Scope>>,
    ) -> Result<Expectation> {
        let (mut allowed, mut demands) = (Vec::new(), Vec::new());
        let parts = match expected {
            Expected::Overall(codes) => {
                allowed = self.verdicts(key, codes)?;
                &BTreeMap::new()
            }
            Expected::Parts(parts) if parts.is_empty() => {
                return Err(self.error(key, "the table is empty, so nothing would be checked"));
            }
            Expected::Parts(parts) => parts,
        };
        // All that is said of its failures.
        let mut named = allowed.clone();
        for (name, part) in parts {
            let is_group = self.document.groups.iter().any(|it| it.name.get_ref() == name);
            let (verdicts, score) = match part {
                ExpectedPart::Verdicts(codes) => (self.verdicts(key, codes)?, None),
                ExpectedPart::Score(score) => (Vec::new(), Some(self.scores(key, [*score; 2])?)),
                ExpectedPart::Scores(ends) => (Vec::new(), Some(self.scores(key, *ends)?)),
            };
            named.extend(&verdicts);
            match (&**name, score) {
                ("score", score @ Some(_)) => demands.push(Demand { score, ..Demand::default() }),
                ("score", None) if !is_group => {
                    return Err(self.error(key, "a score is a number, or [lowest, highest]"));
                }
                ("verdict", None) if !is_group => allowed = verdicts,
                (_, score) => {
                    let scope = self.scope(key, name, problem, scopes)?;
                    if score.is_some() && !is_group {
                        let message = format!("`{name}` is not a group, so it has no score");
                        return Err(self.error(key, message));
                    }
                    let (permitted, required) = match verdicts.contains(&Ac) {
                        true => (verdicts, Vec::new()),
                        false if is_only_slow(&verdicts) => (Demand::NEVER_WRONG.into(), verdicts),
                        false => (Vec::new(), verdicts),
                    };
                    let scope = Some(scope);
                    demands.push(Demand { scope, permitted, required, score, message: None });
                }
            }
        }
        if is_only_slow(&named) {
            demands
                .insert(0, Demand { permitted: Demand::NEVER_WRONG.into(), ..Demand::default() });
        }
        let (stated_in, line) = (self.folder.join(PROBLEM_FILE), Some(self.file.line(key.span())));
        Ok(Expectation { allowed, demands, stated_in, line, ..Expectation::default() })
    }

    /// A group, or else a pattern of tests.
    fn scope(
        &self,
        key: &Key,
        name: &str,
        problem: &Problem,
        known: &mut BTreeMap<String, Arc<Scope>>,
    ) -> Result<Arc<Scope>> {
        if let Some(scope) = known.get(name) {
            return Ok(scope.clone());
        }
        check_patterns(known.len() + 1, problem.tests.len()).map_err(|it| self.error(key, it))?;
        let mut groups = self.document.groups.iter().map(|it| it.name.get_ref().as_str());
        let nearest = nearest(name, groups.clone());
        let group = groups.position(|own| own == name);
        let matcher = test_matcher(name);
        let is_covered = |test: &&Test| match group {
            Some(group) => test.groups.contains(&group),
            None => matcher.as_ref().is_ok_and(|it| it.is_match(&test.name)),
        };
        let scope = Scope {
            pattern: name.to_owned(),
            tests: problem.tests.iter().filter(is_covered).map(|it| it.name.clone()).collect(),
            groups: group.map(|_| name.to_owned()).into_iter().collect(),
        };
        if scope.tests.is_empty() && !problem.is_unlisted() {
            let nearest = nearest.map(|it| format!("; the nearest group is `{it}`"));
            let message =
                format!("`{name}` is no group and matches no test{}", nearest.unwrap_or_default());
            return Err(self.error(key, message));
        }
        Ok(known.entry(name.to_owned()).or_insert(scope.into()).clone())
    }

    fn verdicts(&self, key: &Key, written: &OneOrMany) -> Result<Vec<Verdict>> {
        let codes = match written {
            OneOrMany::One(code) => std::slice::from_ref(code),
            OneOrMany::Many(codes) => codes,
        };
        let verdict = |code: &String| {
            Verdict::deserialize(StrDeserializer::<ValueError>::new(&code.to_uppercase()))
                .ok()
                .filter(|verdict| !matches!(verdict, Je | Skip))
        };
        let verdicts: Option<Vec<Verdict>> = codes.iter().map(verdict).collect();
        let message = "expected AC, PC, WA, PE, TLE, MLE, OLE, RE or CE, or a list of them";
        verdicts.filter(|it| !it.is_empty()).ok_or_else(|| self.error(key, message))
    }

    fn scores(&self, key: &Key, [low, high]: [f64; 2]) -> Result<RangeInclusive<f64>> {
        let slack = if low == high { ROUNDING } else { 1e-6 };
        match 0.0 <= low && low <= high && high.is_finite() {
            true => Ok(low - slack..=high + slack),
            false => Err(self.error(key, "a score is a number from 0 up, or [lowest, highest]")),
        }
    }
}

fn is_only_slow(verdicts: &[Verdict]) -> bool {
    verdicts.contains(&Tle) && !verdicts.iter().any(|it| matches!(it, Wa | Pe | Pc))
}
