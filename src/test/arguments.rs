//! The arguments of `judge test`.

use std::path::PathBuf;

use judge_class::ProblemPlace;
use judge_engine::unanswered;
use judge_model::{Diagnostic, Problem};

use super::scored::ScoredOptions;
use crate::local::LocalOptions;
use crate::options::{HostOptions, ProblemOptions};
use crate::report_files::ReportFiles;
use crate::session::{Session, must_exist};
use crate::stress::{ShrinkOptions, require_inputs};

#[derive(clap::Args)]
#[command(mut_group("ShrinkOptions", |group| group.requires("shrink")))]
pub struct Arguments {
    /// A source file, a folder of sources, or an executable
    #[arg(required = true, value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// An id, a folder or an archive [default: the problem that the solution is named after or lies in, else the tests in this folder]
    #[arg(short, long)]
    pub problem: Option<PathBuf>,
    /// The solutions' language, whatever their extension
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Stop at the first test that fails
    #[arg(long, overrides_with = "all_tests")]
    pub fail_fast: bool,
    /// Run every test, which is the default
    #[arg(long)]
    pub all_tests: bool,
    /// Run again whenever the solution, what it includes or the problem is saved
    #[arg(long, conflicts_with = "save")]
    pub watch: bool,
    /// Build with sanitizers, relax the limits, and show the line of a crash (C, C++ and Rust)
    #[arg(long)]
    pub debug: bool,
    /// Save all that the solution and the interactor say to each other
    #[arg(long, value_name = "FILE")]
    pub transcript: Option<PathBuf>,
    /// Cut the first failing test down to a small input that fails in the same way
    #[arg(long, help_heading = "Shrinking")]
    pub shrink: bool,
    #[command(flatten)]
    pub shrinking: ShrinkOptions,
    #[command(flatten)]
    pub scored: ScoredOptions,
    #[command(flatten)]
    pub local: LocalOptions,
    #[command(flatten)]
    pub overrides: ProblemOptions,
    #[command(flatten)]
    pub host: HostOptions,
    #[command(flatten)]
    pub reports: ReportFiles,
}

impl Arguments {
    /// The problem of each solution.
    pub fn places(&self, session: &Session) -> Result<Vec<ProblemPlace>, Diagnostic> {
        let place = |solution| {
            let place = session.workspace.chosen_problem(self.problem.as_deref(), solution)?;
            must_exist(solution).map(|()| place)
        };
        let places = self.solutions.iter().map(|solution| place(solution));
        let mut places = places.collect::<Result<Vec<_>, _>>()?;
        // On the same inputs, a.cpp and b.cpp are two solutions to one problem.
        if self.scored.replaces_tests() && places.iter().all(|it| session.workspace.is_plain(it)) {
            places = vec![places[0].clone(); places.len()];
        }
        Ok(places)
    }

    /// Applies what the overrides do not.
    pub fn adjust(
        &self,
        session: &Session,
        place: &ProblemPlace,
        problem: &mut Problem,
    ) -> Result<(), Diagnostic> {
        self.local.apply(session, problem, self.overrides.has_check())?;
        self.scored.apply(problem)?;
        session.require_tests(place, problem)?;
        unanswered::run_anyway(problem);
        session.workspace.request(place, self.overrides.overrides()).make_gradable(problem)?;
        if self.shrink {
            require_inputs(problem)?;
        }
        self.shrinking.apply(problem)
    }
}
