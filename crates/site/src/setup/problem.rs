//! One problem, as far as its files tell without a program being run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use judge_build::{BuildRequest, BuildRules, Source, gather};
use judge_engine::{Judge, JudgeService, Loader, PrepareError, ProblemCopy, ProblemRequest};
use judge_files::{Blob, Digest, Key, files_below};
use judge_model::{Diagnostic, FileKind, JuryRole, Problem};
use parking_lot::Mutex;

use crate::site::{Site, blocking};
use crate::statement::Statement;

const MOST_FILES: usize = 500_000;
const BETWEEN_TRIES: Duration = Duration::from_secs(30);

pub struct Entry {
    pub id: String,
    /// `None` if the workspace lacks it.
    pub request: Option<ProblemRequest>,
    /// As it was when it could last be read.
    pub read: Option<Arc<Read>>,
    pub fault: Option<Diagnostic>,
    pub changed_at: Instant,
}

pub struct Read {
    pub problem: Problem,
    /// Changes with whatever can change a verdict or a score.
    pub version: String,
    paths: Vec<PathBuf>,
    warnings: Vec<Diagnostic>,
    completion: Mutex<Completion>,
}

/// The jury's programs may have to give the samples' answers, or the time limit.
struct Completion {
    statement: Arc<Statement>,
    last_try: Option<(Instant, Result<(), Diagnostic>)>,
}

impl Entry {
    pub fn problem(&self) -> Option<&Problem> {
        Some(&self.read.as_ref()?.problem)
    }

    pub fn version(&self) -> &str {
        self.read.as_ref().map_or("", |it| &it.version)
    }

    pub fn statement(&self) -> Option<Arc<Statement>> {
        Some(self.read.as_ref()?.completion.lock().statement.clone())
    }

    pub fn faults(&self) -> Vec<Diagnostic> {
        let of_statement = self.read.iter().flat_map(|it| {
            let Completion { statement, last_try } = &*it.completion.lock();
            let failure = last_try.as_ref().and_then(|(_, tried)| tried.clone().err());
            Vec::from_iter(it.warnings.iter().chain(&statement.warnings).cloned().chain(failure))
        });
        self.fault.iter().cloned().chain(of_statement).collect()
    }
}

impl Read {
    pub fn of(request: &ProblemRequest, loader: &Loader) -> Result<Self, PrepareError> {
        let mut warnings = Vec::new();
        let mut problem = loader.load(request, &mut warnings)?;
        request.make_gradable(&mut problem)?;
        let folder = &problem.folder.path;
        let below = files_below(folder, false, MOST_FILES).map_err(Diagnostic::from)?;
        let mut paths = Vec::from_iter(below.into_iter().map(|name| folder.join(name)));
        let version = version(problem.clone(), loader, &mut paths).to_string();
        let statement =
            Arc::new(Statement::from_files(&problem, loader.languages.environment.home.as_deref()));
        Ok(Self {
            problem,
            version,
            paths,
            warnings,
            completion: Mutex::new(Completion { statement, last_try: None }),
        })
    }

    fn is_due(&self, is_in_use: bool) -> bool {
        match &*self.completion.lock() {
            Completion { last_try: Some((at, tried)), .. } => {
                tried.is_err() && at.elapsed() > BETWEEN_TRIES
            }
            Completion { statement, .. } => is_in_use || !statement.is_complete,
        }
    }

    fn complete(&self, judge: &Judge, request: &ProblemRequest) {
        let prepared = judge.prepare(request, &mut Vec::new());
        let prepared =
            prepared.map_err(|error| Diagnostic::error(error).in_file(&self.problem.folder.name));
        let made = prepared.map(|it| Statement::of(&judge.context(&it)));
        let mut completion = self.completion.lock();
        let tried = made.and_then(|statement| {
            completion.statement = Arc::new(statement);
            let lacking = Diagnostic::error("its statement lacks a sample")
                .in_file(&self.problem.folder.name);
            if completion.statement.is_complete { Ok(()) } else { Err(lacking) }
        });
        completion.last_try = Some((Instant::now(), tried));
    }
}

/// Adds what it read to `paths`.
fn version(mut problem: Problem, loader: &Loader, paths: &mut Vec<PathBuf>) -> Digest {
    let rules = BuildRules::read(&problem);
    let Problem { task, limits, time_rule, tests, scoring, building, references, .. } = &problem;
    let settings = (task, limits, time_rule, tests, scoring, building, references);
    let (mut key, mut seen) =
        (Key::new("version").with_debug(&settings).with(rules.digest()), HashSet::new());
    for (kind, file) in problem.files().into_iter().filter(|(_, it)| seen.insert(it.path.clone())) {
        let digest = match kind {
            FileKind::Data => Blob::open(&file.path).and_then(|it| Digest::of(&it)).ok(),
            FileKind::Program(role) if role != JuryRole::Validator => {
                let source = &Source::Path(file.clone());
                let request =
                    BuildRequest { source, role: role.into(), language: None, rules: &rules };
                let sources = gather(&request, &loader.languages).ok();
                sources.inspect(|it| paths.extend_from_slice(&it.paths_read)).map(|it| it.digest())
            }
            _ => continue,
        };
        paths.push(file.path.clone());
        key = key.with_each(digest);
    }
    paths.extend(rules.paths_read);
    paths.sort();
    paths.dedup();
    key.finish()
}

impl ProblemCopy for Read {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn paths_read(&self) -> Vec<&Path> {
        self.paths.iter().map(PathBuf::as_path).collect()
    }

    fn paths_missed(&self) -> Vec<&Path> {
        Vec::new()
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn share(&self) -> f64 {
        0.0
    }
}

/// Ahead of need, so that no contestant waits for it and staff hear of a fault before the round opens.
pub async fn complete_statements(site: Arc<Site>) {
    while site.grader.backend.local().is_some() {
        let view = site.views.current();
        for round in &view.setup.rounds {
            let is_in_use = round.rules.due.is_none_or(|due| due.at > Timestamp::now());
            for entry in round.problems.iter().filter(|it| it.fault.is_none()) {
                let Some((read, request)) = entry.read.as_ref().zip(entry.request.as_ref()) else {
                    continue;
                };
                if read.is_due(is_in_use) {
                    let (own, read, request) = (site.clone(), read.clone(), request.clone());
                    let _ = blocking(move || {
                        own.grader.backend.local().map(|it| read.complete(it, &request))
                    })
                    .await;
                    site.views.tell_staff();
                }
            }
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}
