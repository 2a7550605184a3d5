//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_class::config::checked_jobs;
use judge_engine::{ComparisonChange, Effort, Overrides, StoredResults, SubmitOptions};
use judge_formats::{TestMatcher, test_matcher};
use judge_model::{ByteSize, Mode, Policy, Protocol, StatedLimits, checked_tolerance, parse_time};

use crate::choices;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct HostOptions {
    /// Programs running at once [default: the physical cores]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    pub jobs: Option<usize>,
    /// The isolation to run programs under [default: required for grade, batch, serve, worker and harden --submissions, else preferred]
    #[arg(long, value_name = "POLICY", value_parser = choices::policy(), ignore_case = true)]
    pub sandbox: Option<Policy>,
    /// Run every test again; only grade, batch, serve, worker, verify and harden ever reuse a stored result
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
    /// How output is compared with the answer [default: the problem's own, else tokens]
    #[arg(long, value_name = "MODE", value_parser = choices::mode(), ignore_case = true)]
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

#[derive(clap::Args)]
pub struct EffortOptions {
    /// Stop each submission at its first failing test, even if later ones could earn points
    #[arg(long, overrides_with = "all_tests")]
    fail_fast: bool,
    /// Also run the tests that can change neither verdict nor score
    #[arg(long)]
    all_tests: bool,
}

impl EffortOptions {
    pub fn for_grading(&self, host: &HostOptions) -> SubmitOptions {
        let effort = match (self.fail_fast, self.all_tests) {
            (true, _) => Effort::UntilFailure,
            (_, true) => Effort::AllTests,
            _ => Effort::Decisive,
        };
        let stored_results = StoredResults::unless_fresh(host.fresh);
        SubmitOptions { effort, stored_results, ..SubmitOptions::default() }
    }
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
    #[arg(value_parser = choices::protocol(), ignore_case = true)]
    checker_protocol: Option<Protocol>,
    /// Take the answers from this solver; repeat it to have several cross-check one another
    #[arg(long, value_name = "FILE", help_heading = "Judging")]
    pub reference: Vec<PathBuf>,
    /// Only the tests whose names match, such as 'sample/*'; repeatable
    #[arg(long, value_name = "GLOB", value_parser = test_matcher, help_heading = "Judging")]
    pub only: Vec<TestMatcher>,
}

impl LimitOptions {
    pub fn stated(&self) -> StatedLimits {
        let Self { time_limit: cpu, memory_limit: memory, output_limit: output } = *self;
        StatedLimits { cpu, wall: None, memory, output }
    }
}

impl CompareOptions {
    pub fn change(&self) -> ComparisonChange {
        ComparisonChange {
            from_scratch: false,
            mode: self.compare,
            abs_tolerance: self.tolerance,
            rel_tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            unordered: self.unordered,
            prompts: None,
        }
    }
}

impl ProblemOptions {
    pub fn named_programs(&self) -> impl Iterator<Item = &Path> {
        self.reference.iter().chain(&self.checker).map(PathBuf::as_path)
    }

    /// Whether they say how to judge an output.
    pub fn has_check(&self) -> bool {
        self.checker.is_some() || self.comparison.change() != ComparisonChange::default()
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            limits: self.limits.stated(),
            comparison: self.comparison.change(),
            checker: self.checker.as_ref().map(Into::into),
            checker_protocol: self.checker_protocol.unwrap_or_default(),
            references: self.reference.iter().map(Into::into).collect(),
            function: None,
            asserts: false,
            unanswered: Vec::new(),
            only: self.only.iter().map(|pattern| pattern.written.clone()).collect(),
            invocation: None,
            trial: None,
        }
    }
}

pub type ParseError = Box<dyn std::error::Error + Send + Sync>;

fn parse_jobs(text: &str) -> Result<usize, ParseError> {
    Ok(checked_jobs(text.parse().map_err(|_| "expected a whole number")?)?)
}

fn parse_tolerance(text: &str) -> Result<f64, ParseError> {
    Ok(checked_tolerance(text.parse().map_err(|_| "expected a number, like 1e-6")?)?)
}
