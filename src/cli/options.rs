//! Options that several commands share, and how they change a problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use globset::GlobMatcher;

use crate::config::checked_jobs;
use crate::format::test_matcher;
use crate::model::comparison::{Comparison, Mode, checked_tolerance};
use crate::model::diagnostic::Diagnostic;
use crate::model::isolation::Policy;
use crate::model::limits::{ByteSize, StatedLimits, parse_time};
use crate::model::problem::{Check, Problem};
use crate::model::referee::{Points, Protocol, Referee};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct HostOptions {
    /// Programs running at once [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    pub jobs: Option<usize>,
    /// The isolation to run programs under
    #[arg(long, value_name = "POLICY")]
    pub sandbox: Option<Policy>,
    /// Run every test again; only `grade` and `verify` ever reuse a stored result
    #[arg(long)]
    pub fresh: bool,
}

#[derive(clap::Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// CPU time for each test, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
    /// Size of the output, such as 64MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<ByteSize>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct CompareOptions {
    /// How output is compared with the answer [default: tokens]
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "X", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Ignore letter case
    #[arg(long)]
    ignore_case: bool,
    /// Accept the lines in any order
    #[arg(long)]
    unordered: bool,
}

/// Everything that overrides problem.toml.
#[derive(clap::Args, Default)]
pub struct ProblemOptions {
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    comparison: CompareOptions,
    /// Judge output with this program
    #[arg(long, value_name = "FILE", conflicts_with = "CompareOptions", help_heading = "Judging")]
    checker: Option<PathBuf>,
    /// The protocol of --checker [default: testlib]
    #[arg(long, value_name = "PROTOCOL", requires = "checker", help_heading = "Judging")]
    checker_protocol: Option<Protocol>,
    /// Take expected outputs from this solver; repeat it to have several cross-check one another
    #[arg(long, value_name = "FILE", help_heading = "Judging")]
    pub reference: Vec<PathBuf>,
    /// Only the tests whose names match, such as 'sample/*'
    #[arg(long, value_name = "GLOB", value_parser = test_matcher, help_heading = "Judging")]
    pub only: Vec<GlobMatcher>,
}

impl CompareOptions {
    /// `None` if no option was given.
    pub fn over(
        &self,
        base: Comparison,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Comparison>, Diagnostic> {
        let changed = Comparison {
            mode: self.compare.unwrap_or(base.mode),
            abs_tolerance: self.tolerance.or(base.abs_tolerance),
            rel_tolerance: self.tolerance.or(base.rel_tolerance),
            ignore_case: self.ignore_case || base.ignore_case,
            unordered: self.unordered || base.unordered,
            ..base
        };
        changed.check().map_err(Diagnostic::error)?;
        warnings.extend(self.tolerance.and(changed.doubt()).map(Diagnostic::warning));
        Ok((self.compare.is_some()
            || self.tolerance.is_some()
            || self.ignore_case
            || self.unordered)
            .then_some(changed))
    }
}

impl From<LimitOptions> for ProblemOptions {
    fn from(limits: LimitOptions) -> Self {
        Self { limits, ..Self::default() }
    }
}

impl ProblemOptions {
    pub fn named_programs(&self) -> impl Iterator<Item = &Path> {
        self.reference.iter().chain(&self.checker).map(PathBuf::as_path)
    }

    pub fn apply(
        &self,
        problem: &mut Problem,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let LimitOptions { time_limit: cpu, memory_limit: memory, output_limit: output } =
            self.limits;
        problem.limits = StatedLimits { cpu, wall: None, memory, output }.or(problem.limits);
        problem.time_rule.take_if(|_| cpu.is_some());
        for test in
            problem.tests.iter_mut().filter(|test| test.setup.limits != StatedLimits::default())
        {
            let own = &mut Arc::make_mut(&mut test.setup).limits;
            own.cpu.take_if(|_| cpu.is_some());
            own.memory.take_if(|_| memory.is_some());
        }
        if !self.reference.is_empty() {
            problem.references.clone_from(&self.reference);
        }
        if let Some(check) = self.check(&problem.check, warnings)? {
            if problem
                .interactor
                .as_ref()
                .is_some_and(|interactor| interactor.protocol != Protocol::Testlib)
            {
                let message = format!(
                    "the interactor of `{}` leaves no output to compare or check",
                    problem.id
                );
                return Err(Diagnostic::error(message));
            }
            if problem.passes.is_some() && matches!(check, Check::Compare(_)) {
                return Err(Diagnostic::error(format!(
                    "`{}` has several passes, so its output cannot just be compared",
                    problem.id
                )));
            }
            if let (Check::Checker(own), Check::Compare(_)) = (&problem.check, &check) {
                let message = "is not used: the comparison options replace it";
                warnings.push(Diagnostic::warning(message).in_file(&own.program));
            }
            problem.check = check;
            for setup in problem
                .tests
                .iter_mut()
                .map(|test| &mut test.setup)
                .chain([&mut problem.fresh_setup])
            {
                let setup = Arc::make_mut(setup);
                (setup.check, setup.referee_arguments) = (None, Vec::new());
            }
        }
        if let Some(example) =
            problem.tests.first().map(|test| test.name.clone()).filter(|_| !self.only.is_empty())
        {
            problem
                .tests
                .retain(|test| self.only.iter().any(|pattern| pattern.is_match(&test.name)));
            if problem.tests.is_empty() {
                let message = format!(
                    "--only matches no test of `{}`, whose tests have names like `{example}`",
                    problem.id
                );
                return Err(Diagnostic::error(message));
            }
        }
        Ok(())
    }

    fn check(
        &self,
        own: &Check,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Check>, Diagnostic> {
        if let Some(program) = self.checker.clone() {
            return Ok(Some(Check::Checker(Referee {
                program,
                protocol: self.checker_protocol.unwrap_or_default(),
                points: Points::OutOf(1.0),
            })));
        }
        let base = if let Check::Compare(own) = own { *own } else { Comparison::default() };
        Ok(self.comparison.over(base, warnings)?.map(Check::Compare))
    }
}

fn parse_jobs(text: &str) -> Result<usize, String> {
    checked_jobs(text.parse().map_err(|_| "expected a whole number")?)
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    checked_tolerance(text.parse().map_err(|_| "expected a number, like 1e-6")?)
}
