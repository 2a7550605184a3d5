//! The solutions in `sol/`, and what their `@check` comments say of them.

use std::path::Path;
use std::sync::Arc;

use globset::Glob;
use judge_files::entries;
use judge_model::Verdict::{self, *};
use judge_model::{Demand, Diagnostic, Expectation, Group, Scope};

use super::plan::{Subtasks, test_name};
use crate::Result;
use crate::kattis::labels::Tags;
use crate::languages::family_of;
use crate::package::{Package, head};

const FOLDER: &str = "sol";
const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
const READ_BYTES: u64 = 1 << 20;
/// In one solution.
const MAX_CHECKS: usize = 1000;

pub fn read(package: &mut Package, subtasks: &Subtasks) -> Result<()> {
    let scope = |(group, tests): &(Group, Vec<usize>)| {
        let tests = tests.iter().map(|number| test_name(*number)).collect();
        Arc::new(Scope { pattern: group.name.clone(), tests, groups: [group.name.clone()].into() })
    };
    let scopes: Vec<_> = subtasks.iter().map(scope).collect();
    let mut paths =
        if package.has(FOLDER) { entries(&package.existing(FOLDER)?)? } else { Vec::new() };
    let is_named =
        |path: &Path, names: &[&str]| names.iter().any(|it| path.file_stem() == Some(it.as_ref()));
    let graders = &package.problem.building.graders;
    paths.retain(|path| {
        let is_script = path.extension().is_some_and(|it| it == "sh");
        let is_jurys = graders.values().flatten().any(|file| file.path == *path);
        let can_be_built = match family_of(path) {
            Some(family) => graders.is_empty() || graders.contains_key(family),
            None => is_script && graders.is_empty(),
        };
        can_be_built && !is_jurys && !is_named(path, &["grader", "stub"])
    });
    paths.sort_by_key(|path| {
        (!is_named(path, &OFFICIAL), !matches!(family_of(path), Some("cpp" | "c")))
    });
    for path in paths {
        package.reach.admit(&path)?;
        let is_official = is_named(&path, &OFFICIAL);
        if is_official && package.problem.references.is_empty() {
            package.problem.references.push((&path).into());
        }
        let source = String::from_utf8_lossy(&head(&path, READ_BYTES)?).into_owned();
        let mut demands = demands(package, &path, &source, &scopes)?;
        // No check can speak of the whole task, so `judge export` writes DOMjudge's tags.
        let mut tags = Tags::default();
        tags.read(&source);
        let usual = Vec::from_iter((is_official && demands.is_empty()).then_some(Ac));
        let allowed = tags.verdicts.unwrap_or(usual);
        demands.extend(tags.score.map(|score| Demand { score: Some(score), ..Demand::default() }));
        if !package.problem.task.is_output_only() {
            let (solution, stated_in) = ((&path).into(), (&path).into());
            let expectation =
                Expectation { solution, stated_in, allowed, demands, ..Default::default() };
            package.problem.expectations.push(expectation);
        }
    }
    Ok(())
}

fn demands(
    package: &mut Package,
    path: &Path,
    source: &str,
    scopes: &[Arc<Scope>],
) -> Result<Vec<Demand>> {
    let mut demands = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let Some((_, check)) = line.split_once("@check-") else { continue };
        let mut warn = |message: String| {
            let warning = Diagnostic::warning(message);
            package.warnings.push(warning.in_file(path).at_line(number));
        };
        let (kind, patterns) = check.split_once(':').unwrap_or((check, ""));
        let Some([permitted, required]) = verdicts(kind).filter(|_| check.contains(':')) else {
            warn(format!("`@check-{kind}` is not a known check, and is ignored"));
            continue;
        };
        for pattern in
            patterns.trim_end().trim_end_matches("*/").split_whitespace().take(MAX_CHECKS)
        {
            let matcher = Glob::new(pattern).map(|glob| glob.compile_matcher());
            let is_meant = |scope: &&Arc<Scope>| {
                matcher.as_ref().is_ok_and(|it| it.is_match(scope.pattern.replace(' ', "")))
            };
            let before = demands.len();
            demands.extend(scopes.iter().filter(is_meant).map(|scope| Demand {
                scope: Some(scope.clone()),
                permitted: permitted.into(),
                required: required.into(),
                ..Demand::default()
            }));
            if demands.len() == before {
                warn(format!("`{pattern}` names no subtask, so its check is ignored"));
            }
        }
        if demands.len() > MAX_CHECKS {
            let message = format!("has more than the limit of {MAX_CHECKS} checks");
            return Err(Diagnostic::error(message).in_file(path));
        }
    }
    Ok(demands)
}

/// What is permitted on every test of the subtask, and what is required on one.
fn verdicts(kind: &str) -> Option<[&'static [Verdict]; 2]> {
    Some(match kind {
        "accepted" => [&[Ac], &[]],
        "partial-score" => [&[Ac, Pc], &[Pc]],
        "wrong-answer" => [&[], &[Wa]],
        "time-limit-exceeded" | "wall-time-limit-exceeded" => [&[], &[Tle]],
        "memory-limit-exceeded" => [&[], &[Mle]],
        "runtime-error" => [&[], &[Re]],
        "zero" => [&[], &[Wa, Tle, Mle, Ole, Re]],
        _ => return None,
    })
}
