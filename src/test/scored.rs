//! The options of `judge test` for comparing solutions over many inputs.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use judge_authoring::stress::DEFAULT_MAX_SIZE;
use judge_files::entries;
use judge_formats::MAX_TESTS;
use judge_model::{Diagnostic, Objective, Problem, Scoring, Test, TestSource};

use crate::options::ParseError;
use crate::stress::{choose_generator, require_inputs};

#[derive(clap::Args)]
#[command(next_help_heading = "Scored problems")]
pub struct ScoredOptions {
    /// The points of the checker or interactor are raw scores, and the highest or the lowest is best
    #[arg(long, value_name = "BEST", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["max", "min"]).map(objective_named))]
    objective: Option<Objective>,
    /// In place of the tests, generate inputs from the seeds 1 to N, or from a range such as 0..99
    #[arg(long, value_name = "N", value_parser = parse_seeds, conflicts_with_all = ["only", "inputs"])]
    seeds: Option<RangeInclusive<u64>>,
    /// For --seeds, a program that prints one input, such as "gen.py {seed}" [default: that of [stress]]
    #[arg(long, value_name = "CMD", requires = "seeds")]
    generator: Option<String>,
    /// In place of the tests, take each file in this folder as an input
    #[arg(long, value_name = "DIR", conflicts_with = "only")]
    inputs: Option<PathBuf>,
    /// Write each test's input and output under DIR/SOLUTION/, for a visualiser
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
}

impl ScoredOptions {
    pub fn replaces_tests(&self) -> bool {
        self.seeds.is_some() || self.inputs.is_some()
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        let tests = match (&self.seeds, &self.inputs) {
            (Some(seeds), _) => Some(self.generated(seeds.clone(), problem)?),
            (_, Some(folder)) => Some(listed(folder, problem)?),
            (None, None) => None,
        };
        if let Some(tests) = tests {
            require_inputs(problem)?;
            // Groups are of the tests that are replaced.
            (problem.tests, problem.scoring) = (tests, Scoring::default());
            problem.passed_over.clear();
        }
        if let Some(objective) = self.objective.or(problem.objective) {
            problem.score_by(objective).map_err(Diagnostic::error)?;
            problem.allow_negative_scores();
        }
        Ok(())
    }

    fn generated(
        &self,
        seeds: RangeInclusive<u64>,
        problem: &Problem,
    ) -> Result<Vec<Test>, Diagnostic> {
        let stress = choose_generator(self.generator.as_deref(), None, problem)?;
        let call = stress.generator.filling("{size}", stress.max_size.unwrap_or(DEFAULT_MAX_SIZE));
        let test = |seed| {
            let name = format!("seed-{seed}");
            Test {
                source: TestSource::Generated {
                    generator: call.filling("{seed}", seed),
                    is_stored: false,
                },
                input: problem.folder.join(&name),
                setup: problem.fresh_setup.clone(),
                name,
                ..Test::default()
            }
        };
        Ok(seeds.map(test).collect())
    }
}

fn listed(folder: &Path, problem: &Problem) -> Result<Vec<Test>, Diagnostic> {
    let is_answer = |path: &Path| path.extension().is_some_and(|it| it == "ans" || it == "out");
    let mut files = entries(folder)?;
    files.retain(|path| path.is_file() && !is_answer(path));
    if !(1..=MAX_TESTS).contains(&files.len()) {
        let message =
            format!("has {} inputs, and --inputs takes from 1 to {MAX_TESTS}", files.len());
        return Err(Diagnostic::error(message).in_file(folder));
    }
    let stems: std::collections::HashSet<_> = files.iter().map(|path| path.file_stem()).collect();
    let test = |path: &PathBuf| {
        let name = if stems.len() == files.len() { path.file_stem() } else { path.file_name() };
        let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
        Test {
            name: name.unwrap_or_default().to_string_lossy().into(),
            input: path.into(),
            answer: answers.iter().find(|it| it.is_file()).map(Into::into),
            setup: problem.fresh_setup.clone(),
            ..Test::default()
        }
    };
    Ok(files.iter().map(test).collect())
}

fn objective_named(word: String) -> Objective {
    if word.eq_ignore_ascii_case("min") { Objective::Min } else { Objective::Max }
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, ParseError> {
    let number = |text: &str| {
        text.trim()
            .parse::<u64>()
            .map_err(|_| "expected a count such as 100, or a range such as 0..99")
    };
    let (first, last) = match text.split_once("..").or(text.split_once('-')) {
        Some((first, last)) => (number(first)?, number(last)?),
        None => (1, number(text)?),
    };
    match last.checked_sub(first).is_some_and(|span| span < MAX_TESTS as u64) {
        true => Ok(first..=last),
        false => Err(format!("there must be from 1 to {MAX_TESTS} seeds").into()),
    }
}
