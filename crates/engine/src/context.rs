//! What one job works with: its problem, its place with the scheduler, and the jury's programs.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use judge_build::{BuildError, BuildRequest, Builder, Program, Role, Source, Sources, gather};
use judge_files::{Blob, Digest, Key};
use judge_model::{
    Call, Cancel, Cancelled, Diagnostic, JuryRole, NamedPath, Observer, Problem, Progress,
    run_failure,
};
use judge_sandbox::{Finished, RunSpec};
use parking_lot::Mutex;

use crate::scheduler::{Scheduler, Slot, Ticket};
use crate::snapshot::{Derived, Made};
use crate::{Fault, FaultKind, Loader, PreparedProblem, Snapshot};

/// What all the jobs of one judge share.
pub(crate) struct Resources {
    pub builder: Builder,
    pub scheduler: Arc<Scheduler>,
    pub observer: Option<Observer>,
    /// Of all about the machine that bears on a result.
    pub host: Digest,
    /// Tells this judge's stored results from others'.
    pub name: String,
    pub problems_prepared: AtomicU64,
}

impl Resources {
    pub fn loader(&self) -> Loader {
        Loader { languages: self.builder.languages.clone(), cache: self.builder.cache.clone() }
    }
}

#[derive(Clone)]
pub struct Context {
    pub prepared: Arc<PreparedProblem>,
    /// With the problem's limits for tools, and the job's cancellation.
    pub builder: Builder,
    pub(crate) resources: Arc<Resources>,
    pub(crate) ticket: Ticket,
    /// They stay pinned in the cache for as long as the job lasts.
    programs: Arc<Mutex<HashMap<Digest, Arc<Program>>>>,
}

impl Context {
    pub(crate) fn new(
        resources: Arc<Resources>,
        prepared: Arc<PreparedProblem>,
        ticket: Ticket,
        handed_in: Instant,
    ) -> Self {
        let builder = resources.builder.for_job(
            handed_in,
            prepared.problem().for_tools(),
            ticket.cancel.clone(),
        );
        Self { prepared, builder, resources, ticket, programs: Arc::default() }
    }

    pub fn problem(&self) -> &Problem {
        self.prepared.problem()
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.prepared.snapshot
    }

    pub fn cancel(&self) -> &Cancel {
        &self.builder.cancel
    }

    /// For a part of the job that can be cancelled by itself.
    pub fn part(&self) -> Self {
        let builder = self.builder.with(self.builder.limits, self.cancel().child());
        Self { builder, ..self.clone() }
    }

    /// The same problem with fewer tests or other references, and the time limit that was found for it.
    pub fn with(&self, change: impl FnOnce(&mut Problem)) -> Self {
        let (old, mut problem) = (&self.prepared, self.problem().clone());
        change(&mut problem);

        let snapshot = Arc::new(old.snapshot.with(problem, &self.resources.loader()));
        // A new snapshot may start without the old one's warnings.
        old.warnings().into_iter().for_each(|warning| old.warn(warning));
        let (time_limit, warnings) = (old.time_limit.clone(), old.warnings.clone());
        let blank = PreparedProblem::new(snapshot, old.number);
        let prepared = PreparedProblem { time_limit, warnings, ..blank };
        Self { prepared: Arc::new(prepared), ..self.clone() }
    }

    /// For programs that the calling thread runs by itself. It must not hold a slot already.
    pub fn take_slot(&self) -> Result<Slot, Cancelled> {
        self.ticket.take_slot()
    }

    pub fn observe(&self, progress: Progress) {
        self.resources.observer.iter().for_each(|observer| observer(progress));
    }

    /// The sources of a solution. Those of a reference are as they were when the problem was read.
    pub fn gather(
        &self,
        source: &Source,
        role: Role,
        language: Option<&str>,
    ) -> Result<Arc<Sources>, BuildError> {
        let snapshot = self.snapshot();
        let request = BuildRequest { source, role, language, rules: &snapshot.rules };
        match (source, role, language) {
            (Source::Path(file), Role::Jury, None) if snapshot.has_reference(file) => {
                snapshot.sources(JuryRole::Reference, file)
            }
            _ => gather(&request, &self.builder.languages).map(Arc::new),
        }
    }

    /// The same on every machine, and needs no compiler.
    pub fn source_digest(&self, role: JuryRole, file: &NamedPath) -> Result<Digest, Fault> {
        let sources = self.snapshot().sources(role, file);
        Ok(sources.map_err(|error| self.unbuilt(role, file, error))?.digest())
    }

    /// Built when it is first needed.
    pub fn program(&self, role: JuryRole, file: &NamedPath) -> Result<Arc<Program>, Fault> {
        let key = Key::new("jury program").with_debug(&(role, &file.path)).finish();
        let build = || {
            let sources = self.snapshot().sources(role, file);
            let built = sources.and_then(|sources| self.builder.build(&sources, false));
            let program = Arc::new(built.map_err(|error| self.unbuilt(role, file, error))?);
            self.programs.lock().insert(key, program.clone());
            Ok(program)
        };
        self.once(key, || self.programs.lock().get(&key).cloned(), build)
    }

    pub(crate) fn derived<T>(&self, value: T) -> Derived<T> {
        Derived {
            value,
            surveys: self.programs.lock().values().flat_map(|it| it.surveys()).collect(),
        }
    }

    /// `None` if a package or a header has changed since it was made.
    pub(crate) fn if_current<T>(&self, known: Option<Derived<T>>) -> Option<T> {
        let Derived { value, surveys } = known?;
        surveys.iter().all(|survey| self.builder.surveyor.is_current(survey)).then_some(value)
    }

    /// What is `known`, or else what one thread at a time makes and puts there. A fault that would only
    /// recur is not met again on a problem that was prepared before it.
    pub(crate) fn once<T>(
        &self,
        key: Digest,
        known: impl Fn() -> Option<T>,
        make: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if let Some(value) = known() {
            return Ok(value);
        }
        let Made { making, faults, .. } = &*self.snapshot().made;
        let _making = making.lock(key, self.cancel())?;
        if let Some((fault, _)) =
            faults.lock().get(&key).filter(|(_, then)| self.prepared.number < *then)
        {
            return Err(fault.clone());
        }
        known().map_or_else(make, Ok).inspect_err(|fault| {
            if !matches!(fault.kind, FaultKind::Host | FaultKind::Cancelled) {
                let now = self.resources.problems_prepared.load(Ordering::Relaxed);
                faults.lock().insert(key, (fault.clone(), now));
            }
        })
    }

    /// The cached blob, made first if need be.
    pub(crate) fn cached(
        &self,
        kind: &str,
        key: Digest,
        make: impl FnOnce() -> Result<Blob, Fault>,
    ) -> Result<Blob, Fault> {
        let known = self.builder.cache.blob(kind, key);
        known.map_or_else(|| make().inspect(|blob| self.store(kind, key, blob)), Ok)
    }

    /// A cache that cannot be written costs time, not results.
    pub(crate) fn store(&self, kind: &str, key: Digest, blob: &Blob) {
        let cache = &self.builder.cache;
        if self.snapshot().check_unchanged().is_ok()
            && let Err(error) = cache.store_blob(kind, key, blob)
        {
            let message = format!("the cache cannot be written: {error}");
            self.prepared.warn(Diagnostic::warning(message).in_file(cache.root()));
        }
    }

    pub(crate) fn tool_spec(
        &self,
        role: JuryRole,
        call: &Call,
        stdin: Blob,
    ) -> Result<RunSpec, Fault> {
        let program = self.program(role, &call.program)?;
        let spec = program.spec(&call.arguments, self.builder.limits, self.cancel());
        Ok(program.with_data(RunSpec { stdin, ..spec }))
    }

    /// Any ending but exit code 0 within the limits is its fault.
    pub(crate) fn run_tool(
        &self,
        role: JuryRole,
        file: &NamedPath,
        spec: &RunSpec,
    ) -> Result<Finished, Fault> {
        let run = self.builder.sandbox.run(spec)?;
        match run_failure(&run.outcome, &spec.limits) {
            None => Ok(run),
            Some(failure) => Err(self.blame(role, file, failure.message).with_stderr(&run.stderr)),
        }
    }

    /// `what` completes the sentence "the checker checker.cpp ...".
    pub(crate) fn blame(&self, role: JuryRole, file: &NamedPath, what: impl Display) -> Fault {
        Fault::jury(format!("{} {what}", self.describe(role, file)))
    }

    pub fn describe(&self, role: JuryRole, file: &NamedPath) -> String {
        format!("the {role} {}", self.problem().short_name(file))
    }

    fn unbuilt(&self, role: JuryRole, file: &NamedPath, error: BuildError) -> Fault {
        let unbuilt = self.blame(role, file, format_args!("cannot be built: {error}"));
        match error {
            BuildError::Rejected { message, hint } => {
                let mut fault = self.blame(role, file, "does not compile").with_hint(hint);
                // A compiler's first words matter most, so this is not cut down to its end.
                fault.details.stderr = message;
                fault
            }
            BuildError::Unusable(_) => unbuilt,
            BuildError::Host(_) => Fault { kind: FaultKind::Host, ..unbuilt },
            BuildError::Cancelled => Cancelled.into(),
        }
    }
}
