//! judge's own layout: an optional problem.toml, and pairs of inputs and answers.

mod data_files;
mod document;
pub mod example;
mod expectations;
mod generated;
mod groups;
mod invalid;
mod judging;
mod script;
mod settings;
mod unit_tests;
mod validators;
mod written;

use judge_files::{Time, TomlFile, stated_limits};
use judge_model::{Diagnostic, NamedPath, Problem, StatedLimits, Stress, UnitCase, Validator};
use toml::Spanned;

use self::settings::Settings;
use crate::bounds::MAX_TESTS;
use crate::pairs::PROBLEM_FILE;
use crate::{Result, pairs, plain, record};

pub use self::document::Document;
pub use self::generated::seed_of;
pub use self::groups::{TestMatcher, test_matcher};
pub use self::invalid::FOLDERS as INVALID_FOLDERS;
pub use self::written::settings_entry;

pub fn load(
    named: &NamedPath,
    prefix: Option<&str>,
    cases: Option<&[UnitCase]>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Problem> {
    let folder = &named.path;
    let mut problem =
        Problem { folder: folder.into(), record: record::read(folder)?, ..Problem::default() };
    if !folder.join(PROBLEM_FILE).exists() {
        problem.test_prefix = prefix.map(Into::into);
        plain::find(named, &mut problem, warnings)?;
        order_tests(&mut problem)?;
        invalid::read(&mut problem, &[], warnings)?;
        return Ok(problem);
    }
    let file = TomlFile::read(&folder.join(PROBLEM_FILE), TomlFile::CONFIG_LIMIT)?;
    let document: Document = file.parse()?;
    let mut settings = Settings { file, document: &document, folder: named, warnings };
    problem.limits = settings.limits()?;
    problem.binary = document.binary;
    settings.read_programs(&mut problem)?;
    problem.task = settings.task()?;
    problem.title = document.title.clone();
    match &document.unit_tests {
        Some(table) => settings.read_cases(table, &mut problem, cases)?,
        None => settings.read_tests(&mut problem)?,
    }
    order_tests(&mut problem)?;
    settings.warnings.extend(example::leave_out_what_does_not_fit(&mut problem));
    settings.read_fresh_setup(&mut problem);
    match &document.objective {
        Some(objective) => settings.read_objective(objective, &mut problem)?,
        None => problem.scoring = settings.read_scoring(&mut problem.tests)?,
    }
    let groups = settings.read_validations(&mut problem)?;
    problem.expectations = settings.expectations(&problem)?;
    invalid::read(&mut problem, &groups, settings.warnings)?;
    Ok(problem)
}

fn order_tests(problem: &mut Problem) -> Result<()> {
    if problem.tests.len() > MAX_TESTS {
        let message = format!("has more than the limit of {MAX_TESTS} tests");
        return Err(Diagnostic::error(message).in_file(problem.folder.path.join(".")));
    }
    // Cases keep the order that their files give them.
    if problem.task.unit_tests().is_none() {
        pairs::sort(&mut problem.tests);
    }
    Ok(())
}

impl Settings<'_> {
    fn limits(&self) -> Result<StatedLimits> {
        let Document { time_limit, wall_limit, memory_limit, output_limit, .. } = self.document;
        let is_enough = |wall: Time| time_limit.is_none_or(|cpu| wall.0 >= cpu.0);
        let wall = self.checked(wall_limit, is_enough, "wall_limit is shorter than time_limit")?;
        Ok(stated_limits(*time_limit, wall, *memory_limit, *output_limit))
    }

    fn read_programs(&self, problem: &mut Problem) -> Result<()> {
        let document = self.document;
        let all_existing = |names: &[Spanned<String>]| -> Result<Vec<NamedPath>> {
            names.iter().map(|name| self.existing(name)).collect()
        };
        problem.references = all_existing(&document.references)?;
        problem.validators =
            all_existing(document.validator.as_slice())?.into_iter().map(Validator::new).collect();
        for (language, files) in &document.graders {
            problem.building.graders.insert(language.clone(), all_existing(files)?);
        }
        if let Some(stress) = &document.stress {
            let max_size = stress.max_size.map(Into::into);
            problem.stress = Some(Stress { generator: self.call(&stress.generator)?, max_size });
        }
        Ok(())
    }
}
