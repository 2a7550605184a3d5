//! Kattis and ICPC packages: the legacy format, 2025-09 and its drafts, and what DOMjudge adds.

mod config;
mod data;
pub mod labels;
mod languages;
mod paths;
mod programs;
mod rules;
mod scoring;
mod setup;
mod submissions;
mod validator_tests;
mod yaml;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_model::{Problem, Scoring, TimeRule};

use self::config::Config;
use self::setup::Setups;
use crate::Result;
use crate::package::Package;

pub fn recognizes(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    // Hydro's exports have a problem.yaml too, beside `testdata`.
    let lacks_only_data =
        !has("testdata") && ["submissions", "problem_statement", "statement"].into_iter().any(has);
    (has(config::PROBLEM_FILE) || has(config::DOMJUDGE_FILE)) && (has("data") || lacks_only_data)
}

pub fn load(package: &mut Package) -> Result<()> {
    let config = Config::read(package)?;
    let data = data::read(package)?;
    let referee = programs::read(package, &config)?;
    if data.cases.iter().any(|case| case.input.with_extension("files").is_dir()) {
        // They expect the test's files in their folder.
        let Problem { validators, unusable_validators, .. } = &mut package.problem;
        unusable_validators.extend(validators.drain(..).map(|validator| validator.program));
    }
    let validator_tests = validator_tests::find(package)?;
    let setups = Setups { package, config: &config, referee: referee.as_ref(), data: &data };
    let (task, fresh_setup) = (setups.task()?, Arc::new(setups.for_new_inputs()?));
    let mut tests = setups.tests()?;
    let validator_tests = validator_tests.into_iter().map(|found| setups.validator_test(found));
    package.problem.validator_tests = validator_tests.collect::<Result<_>>()?;
    (package.problem.task, package.problem.fresh_setup) = (task, fresh_setup);

    let is_legacy = scoring::is_legacy(&config, &data)?;
    let submissions = submissions::read(package, &config, &data, is_legacy)?;
    package.problem.scoring = Scoring::Tree(if !is_legacy {
        scoring::current(&data, &mut tests)?
    } else if config.is_scoring
        && (submissions.has_score_tags || scoring::is_for_domjudge(package, &data))
    {
        scoring::of_domjudge(package, &config, &data, referee.is_some())?
    } else {
        scoring::legacy(package, &config, &data, referee.is_some())?
    });
    package.problem.time_rule = package.problem.limits.cpu.is_none().then(|| TimeRule {
        solutions: submissions.timed.into_iter().collect(),
        tests: tests.clone(),
        factor: config.time_factor,
        resolution: Duration::from_secs_f64(config.time_resolution),
        is_optional: false,
    });
    package.problem.tests = tests;
    Ok(())
}

#[cfg(test)]
mod tests;
