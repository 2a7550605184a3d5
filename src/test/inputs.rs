//! Notices when anything that a round of tests reads has changed.
//!
//! It asks the loaders what they read, so no other file can set a round off. It polls, which works
//! however a file is saved, and on shared folders that send no events.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use judge_build::{BuildRequest, BuildRules, Role, Source, gather};
use judge_class::Workspace;
use judge_class::config::CONFIG_FILE;
use judge_files::{Blob, Digest, Key, Stamp};
use judge_formats::PROBLEM_FILE;
use judge_model::{Cancel, Diagnostic, FileKind, JuryRole, NamedPath};

use super::arguments::Arguments;
use crate::console::Console;
use crate::local::LocalOptions;
use crate::session::Session;
use crate::signals;

const GLANCE_INTERVAL: Duration = Duration::from_millis(30);
/// A survey also finds new files.
const SURVEY_INTERVAL: Duration = Duration::from_millis(300);
/// Each kind of look takes at most one part in this many of a CPU.
const INTERVAL_PER_COST: u32 = 50;
/// A burst of changes is over once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(100);
/// How long an editor may take to put back a file that it has removed.
const LONGEST_ABSENCE: Duration = Duration::from_secs(1);
/// A file's time may be this far behind the clock.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
/// A source up to this size is also read at each survey.
const LARGEST_TEXT: u64 = 1 << 20;

#[derive(Default, PartialEq)]
struct Inputs {
    sources: BTreeMap<PathBuf, Option<Stamp>>,
    data: BTreeMap<PathBuf, Option<Stamp>>,
    /// Of the sources. Where times are kept in whole seconds, a save may leave the stamp as it was.
    texts: BTreeMap<PathBuf, Digest>,
    /// Of the settings as they were understood, and of any reason why they were not.
    settings: Option<Digest>,
}

pub struct Watcher<'a> {
    arguments: &'a Arguments,
    muted: &'a Console,
    session: Option<Session<'a>>,
    known: Inputs,
    began: SystemTime,
}

pub struct Change {
    pub file: Option<PathBuf>,
}

/// Spaces out a look by what it costs.
struct Pace {
    shortest: Duration,
    next: Instant,
}

impl Pace {
    fn every(shortest: Duration) -> Self {
        Self { shortest, next: Instant::now() + shortest }
    }

    fn when_due(&mut self, look: impl FnOnce() -> bool) -> bool {
        let started = Instant::now();
        if started < self.next {
            return false;
        }
        let found = look();
        self.next = started + self.shortest.max(started.elapsed() * INTERVAL_PER_COST);
        found
    }
}

impl<'a> Watcher<'a> {
    /// Make it before the round reads anything, so that no save can slip between the two.
    pub fn new(arguments: &'a Arguments, muted: &'a Console) -> Self {
        let (known, began) = (Inputs::default(), SystemTime::now());
        let mut watcher = Self { arguments, muted, session: None, known, began };
        watcher.known = watcher.survey();
        watcher
    }

    /// Cancels `superseded` at the first sign of a change, and returns when the burst is over.
    /// `None` after Ctrl-C, or if somebody else cancels.
    pub fn wait_for_change(mut self, superseded: &Cancel) -> Option<Change> {
        let (mut data, mut all) = (Pace::every(GLANCE_INTERVAL), Pace::every(SURVEY_INTERVAL));
        while !(any_changed(&self.known.sources)
            || data.when_due(|| any_changed(&self.known.data))
            || all.when_due(|| self.survey() != self.known))
        {
            sleep(GLANCE_INTERVAL);
            if superseded.is_cancelled() {
                return None;
            }
        }
        superseded.cancel();
        let noticed = Instant::now();
        let mut latest = self.survey();
        loop {
            sleep(QUIET);
            let earlier = std::mem::replace(&mut latest, self.survey());
            let is_incomplete =
                (self.known.files()).any(|(path, then)| then.is_some() && stamp(path).is_none());
            if signals::interrupt().is_cancelled() {
                return None;
            } else if earlier == latest && !(is_incomplete && noticed.elapsed() < LONGEST_ABSENCE) {
                break;
            }
        }
        let known: BTreeMap<_, _> = self.known.files().collect();
        let changed = known.iter().find(|(path, then)| stamp(path) != ***then).map(|it| *it.0);
        // After an error, all the files that it kept from being read are new to the survey too.
        let added = || {
            let unknown = latest.files().filter(|(path, _)| !known.contains_key(path));
            let newest =
                unknown.filter_map(|(path, now)| Some((now.as_ref()?.changed, path))).max();
            newest.filter(|(changed, _)| *changed + CLOCK_SLACK >= self.began).map(|(_, path)| path)
        };
        let was_edited = |path: &&PathBuf| latest.texts.get(*path) != self.known.texts.get(*path);
        let edited = || latest.texts.keys().find(was_edited);
        Some(Change { file: changed.or_else(added).or_else(edited).cloned() })
    }

    fn survey(&mut self) -> Inputs {
        let mut survey = Survey { inputs: Inputs::default(), settings: Key::new("watch") };
        survey.add_sources(self.arguments.solutions.clone());
        if let Err(fault) = self.explore(&mut survey) {
            survey.note(&fault);
            survey.add_sources(fault.file);
        }
        Inputs { settings: Some(survey.settings.finish()), ..survey.inputs }
    }

    fn explore(&mut self, survey: &mut Survey) -> Result<(), Diagnostic> {
        let workspace = Workspace::find()?;
        survey.add_sources(workspace.root.iter().map(|root| root.join(CONFIG_FILE)));
        let languages = &workspace.config.languages;
        let session = match self.session.take() {
            Some(kept) if kept.workspace.config.languages == *languages => kept,
            _ => Session::open(self.muted)?,
        };
        let session = self.session.insert(session);
        session.workspace = workspace;
        survey.add_sources(LocalOptions::settings_file(session));
        let (arguments, mut loaded) = (self.arguments, BTreeMap::new());
        for (path, place) in arguments.solutions.iter().zip(arguments.places(session)?) {
            let key = (place.folder.clone(), place.id.clone());
            if !loaded.contains_key(&key) {
                let request = session.workspace.request(&place, arguments.overrides.overrides());
                let mut problem = session.loader.load(&request, &mut Vec::new())?;
                arguments.adjust(session, &place, &mut problem)?;
                let rules = survey.add_problem(session, &mut problem);
                loaded.insert(key.clone(), (problem, rules));
            }
            let (problem, rules) = &loaded[&key];
            let language = arguments.language.as_deref();
            survey.add_program(session, &path.into(), (Role::Local, language), rules);
            if problem.task.is_output_only() && path.is_dir() {
                survey
                    .add_data(problem.tests.iter().map(|it| path.join(format!("{}.out", it.name))));
            }
        }
        Ok(())
    }
}

impl Inputs {
    fn files(&self) -> impl Iterator<Item = (&PathBuf, &Option<Stamp>)> {
        self.sources.iter().chain(&self.data)
    }
}

struct Survey {
    inputs: Inputs,
    settings: Key,
}

impl Survey {
    fn note(&mut self, setting: &impl std::fmt::Debug) {
        self.settings = self.settings.clone().with_debug(setting);
    }

    fn add_sources(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for (path, stamp) in paths.into_iter().map(stamped) {
            let text = Blob::open(&path).ok().filter(|it| it.stored_len() <= LARGEST_TEXT);
            let digest = text.and_then(|text| Digest::of(&text).ok());
            self.inputs.texts.extend(digest.map(|digest| (path.clone(), digest)));
            self.inputs.sources.insert(path, stamp);
        }
    }

    fn add_data(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.inputs.data.extend(paths.into_iter().map(stamped));
    }

    fn add_program(
        &mut self,
        session: &Session,
        file: &NamedPath,
        (role, language): (Role, Option<&str>),
        rules: &BuildRules,
    ) {
        self.add_sources([file.path.clone()]);
        let request = BuildRequest { source: &Source::Path(file.clone()), role, language, rules };
        match gather(&request, &session.loader.languages) {
            Ok(sources) => self.add_sources(sources.source_files(&file.path)),
            Err(fault) => self.note(&fault),
        }
    }

    fn add_problem(&mut self, session: &Session, problem: &mut judge_model::Problem) -> BuildRules {
        self.note(problem);
        self.add_sources([problem.folder.path.join(PROBLEM_FILE)]);
        let rules = BuildRules::read(problem);
        for (kind, file) in problem.files() {
            match kind {
                FileKind::Data => self.add_data([file.path.clone()]),
                FileKind::Grader => self.add_sources([file.path.clone()]),
                // A validator bears on no verdict.
                FileKind::Program(role)
                    if role != JuryRole::Validator
                        && !self.inputs.sources.contains_key(&file.path) =>
                {
                    self.add_program(session, file, (role.into(), None), &rules)
                }
                _ => {}
            }
        }
        rules
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    Stamp::of(path).filter(|stamp| stamp.is_file)
}

fn stamped(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = stamp(&path);
    (path, stamp)
}

fn any_changed(files: &BTreeMap<PathBuf, Option<Stamp>>) -> bool {
    files.iter().any(|(path, then)| stamp(path) != *then)
}
