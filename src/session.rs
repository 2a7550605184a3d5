//! What every command that runs programs does first: read the settings, and start a judge.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_build::Languages;
use judge_cache::Pin;
use judge_class::config::CONFIG_FILE;
use judge_class::{ProblemPlace, Workspace};
use judge_engine::{
    Adjust, Context, Judge, Loader, PrepareError, ProblemRequest, Settings, StartError,
    require_answered_tests, tally, what_was_found,
};
use judge_formats::shared_folder::SharedFolder;
use judge_model::{
    Cancel, Diagnostic, Isolation, NotGraded, Observer, Policy, Problem, ProblemSummary, Report,
    SubmissionResult,
};

use crate::console::Console;
use crate::cores::physical_cores;
use crate::exit::Abort;
use crate::options::{HostOptions, ProblemOptions};
use crate::{environment, signals};

pub struct Session<'a> {
    pub workspace: Workspace,
    /// Before the loader, so that the cache is trimmed without them.
    unpacked: Vec<Pin>,
    pub loader: Loader,
    /// In place of Ctrl-C alone.
    pub cancel: Option<Cancel>,
    pub observer: Option<Observer>,
    /// As in [`Settings`].
    pub solutions: Vec<PathBuf>,
    console: &'a Console,
}

impl<'a> Session<'a> {
    pub fn open(console: &'a Console) -> Result<Self, Diagnostic> {
        let workspace = Workspace::find()?;
        let languages = Languages::new(&workspace.config.languages, environment::current())
            .map_err(|error| {
                let file = workspace.root.clone().unwrap_or_default().join(CONFIG_FILE);
                let line = workspace.config.language_lines.get(&error.language).copied();
                Diagnostic { line, ..Diagnostic::error(error).in_file(file) }
            })?;
        let cache = environment::open_cache(&languages.environment)?;
        let (unpacked, observer) = (cache.pin_unpacked(), console.progress.observer());
        let loader = Loader { languages: Arc::new(languages), cache: Arc::new(cache) };
        Ok(Self {
            workspace,
            unpacked,
            loader,
            cancel: None,
            observer,
            solutions: Vec::new(),
            console,
        })
    }

    /// For a command that has no end to show progress towards, and keeps nothing unpacked.
    pub fn open_endless(console: &'a Console) -> Result<Self, Diagnostic> {
        let mut session = Self::open(console)?;
        session.unpacked.clear();
        Ok(Self { observer: None, ..session })
    }

    /// Refuses a mistyped `--language`, `--reference` or `--checker` before anything runs.
    pub fn check_options(
        &self,
        options: &ProblemOptions,
        language: Option<&str>,
    ) -> Result<(), Diagnostic> {
        language
            .map_or(Ok(()), |name| self.loader.languages.check_name(name))
            .map_err(Diagnostic::error)?;
        options.named_programs().try_for_each(must_exist)
    }

    /// The problem as `adjust` leaves it, with the warnings of reading it shown.
    pub fn prepare(
        &self,
        judge: &Judge,
        request: &ProblemRequest,
        adjust: Adjust,
    ) -> Result<Context, PrepareError> {
        let mut warnings = Vec::new();
        let prepared = judge.prepare_with(request, &mut warnings, adjust);
        self.console.report_all(warnings);
        Ok(judge.context(&prepared?))
    }

    /// For a setter's commands, which examine stored answers rather than replace them.
    pub fn prepare_to_examine(
        &self,
        judge: &Judge,
        place: &ProblemPlace,
        options: &ProblemOptions,
        adjust: Adjust,
    ) -> Result<Context, PrepareError> {
        self.prepare(judge, &self.workspace.request(place, options.overrides()), &|problem| {
            self.require_tests(place, problem)?;
            require_answered_tests(problem)?;
            adjust(problem)
        })
    }

    /// How a setter's command starts: with its problems, and a judge that hides them.
    pub fn start_on_problems(
        &self,
        names: &[PathBuf],
        overrides: &ProblemOptions,
        host: &HostOptions,
    ) -> Result<(Vec<ProblemPlace>, Judge), Abort> {
        let places = self.chosen_problems(names, overrides)?;
        let secrets = places.iter().map(|place| place.folder.clone());
        let judge = self.start_judge(host, Policy::Preferred, secrets)?;
        Ok((places, judge))
    }

    pub fn chosen_problems(
        &self,
        names: &[PathBuf],
        overrides: &ProblemOptions,
    ) -> Result<Vec<ProblemPlace>, Diagnostic> {
        self.check_options(overrides, None)?;
        let places = self.workspace.chosen_problems(names)?;
        if places.len() > 1 && !overrides.reference.is_empty() {
            return Err(Diagnostic::error("--reference answers one problem; name that problem"));
        }
        Ok(places)
    }

    /// `secrets` are hidden from programs, as the workspace and the cache always are.
    pub fn start_judge(
        &self,
        options: &HostOptions,
        default_policy: Policy,
        secrets: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Judge, Abort> {
        let config = &self.workspace.config;
        let slots = options.jobs.or(config.jobs).unwrap_or_else(physical_cores);
        let policy = options.sandbox.or(config.sandbox).unwrap_or(default_policy);
        let hidden = secrets.into_iter().chain(self.workspace.root.clone()).collect();
        let settings = Settings {
            loader: self.loader.clone(),
            sandbox: environment::sandbox_settings(policy, slots, hidden),
            cancel: self.cancel.as_ref().unwrap_or(signals::interrupt()).clone(),
            observer: self.observer.clone(),
            solutions: self.solutions.clone(),
        };
        let judge = Judge::start(settings).map_err(|error| match error {
            StartError::Sandbox(_) => Abort::CannotStart(Diagnostic::error(error)),
            StartError::Threads(_) => Abort::Failed(Diagnostic::error(error)),
        })?;
        if policy == Policy::Preferred && judge.builder().sandbox.isolation() == Isolation::None {
            let message = "this host offers no isolation, so programs run with your rights; `judge doctor` says why";
            self.console.report(Diagnostic::warning(message));
        }
        Ok(judge)
    }

    /// Where the current folder only stands in for a problem, says how to choose one.
    pub fn require_tests(&self, place: &ProblemPlace, problem: &Problem) -> Result<(), Diagnostic> {
        if let Some(prefix) = place.prefix.as_ref().filter(|_| problem.tests.is_empty()) {
            let others = SharedFolder::read(&place.folder).share(prefix).others;
            let choice = match others.is_empty() {
                true => String::new(),
                false => format!("; or choose a problem with -p ({})", others.join(", ")),
            };
            return Err(Diagnostic::error(format!(
                "there are no tests for {prefix}: name them like {prefix}1.in, or paste one into `judge add`{choice}"
            )));
        }
        if !problem.tests.is_empty() || !place.is_stand_in() {
            return Ok(());
        }
        let ids: Vec<&str> =
            self.workspace.problems.iter().take(10).map(|place| place.id.as_str()).collect();
        let choices = if ids.is_empty() { String::new() } else { format!(" ({})", ids.join(", ")) };
        Err(Diagnostic::error(format!(
            "there are no tests: no NAME.in files here or in tests/, test/ or data/; or choose a problem with -p{choices}{}",
            what_was_found(problem)
        )))
    }
}

pub fn must_exist(path: &Path) -> Result<(), Diagnostic> {
    path.metadata().map(drop).map_err(|error| Diagnostic::unreadable(path, error))
}

/// The document of `test` and `verify`.
pub fn final_report(
    judge: &Judge,
    console: &Console,
    problems: Vec<ProblemSummary>,
    results: Vec<SubmissionResult>,
    not_graded: Vec<NotGraded>,
) -> Report {
    let sandbox = &judge.builder().sandbox;
    let blank = Report::new(sandbox.isolation(), sandbox.accounting());
    let mut report =
        Report { problems, results, not_graded, diagnostics: console.diagnostics(), ..blank };
    tally(&mut report);
    report
}
