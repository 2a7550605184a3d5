//! Reads the workspace, and reads again what changes in it.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_class::config::CONFIG_FILE;
use judge_class::rules::read_adjustments;
use judge_class::{PROBLEMS_FOLDER, Workspace};
use judge_engine::{Loader, Overrides, PrepareError, ProblemCache, stated_summary};
use judge_files::Stamp;
use judge_model::{Cancel, Diagnostic, ProblemSummary, Round};

use super::problem::Read;
use super::{Entry, People, RoundSetup, Setup};
use crate::site::{Site, blocking};
use crate::view::View;

const TICK: Duration = Duration::from_millis(200);
/// Where times are kept in whole seconds, a file must hold still for longer.
const COARSE_TICKS: usize = 11;
/// Problems have many files, so they are looked at this seldom.
const TICKS_FOR_PROBLEMS: usize = 5;

type Stamps = Vec<(PathBuf, Option<Stamp>)>;

pub struct Watcher {
    loader: Loader,
    root: PathBuf,
    workspace: Workspace,
    people: Arc<People>,
    faults: Vec<Diagnostic>,
    /// The judge keeps those that it started with.
    languages_at_start: String,
    /// Of judge.toml and the files that it names: when they were read, and at the last look.
    read: Stamps,
    seen: Stamps,
    ticks_unchanged: usize,
    problems: BTreeMap<String, (ProblemCache<Read>, Arc<Entry>)>,
    /// What unit tests are worth is known only from a result.
    worths: HashMap<String, f64>,
    rounds: Vec<Arc<RoundSetup>>,
}

impl Watcher {
    pub fn start(workspace: Workspace, loader: Loader) -> Result<(Self, Arc<Setup>), Diagnostic> {
        let mut watcher = Self {
            loader,
            root: workspace.root.clone().unwrap_or_default(),
            people: Arc::default(),
            faults: Vec::new(),
            languages_at_start: format!("{:?}", workspace.config.languages),
            workspace,
            read: Vec::new(),
            seen: Vec::new(),
            ticks_unchanged: 0,
            problems: BTreeMap::new(),
            worths: HashMap::new(),
            rounds: Vec::new(),
        };
        // With no stamps yet, all is read once more, which catches an edit since `workspace` was read.
        match People::read(&watcher.workspace) {
            Ok(people) => watcher.people = Arc::new(people),
            Err(_) if watcher.workspace.config.rounds.is_empty() => {}
            Err(error) => return Err(error),
        }
        watcher.read_problems();
        let setup = watcher.setup();
        Ok((watcher, setup))
    }

    pub async fn watch(mut self, site: Arc<Site>) {
        loop {
            tokio::time::sleep(TICK).await;
            let view = site.views.current();
            let Ok((watcher, setup)) = blocking(move || {
                let setup = self.look(&view);
                (self, setup)
            })
            .await
            else {
                return tracing::error!(
                    "edits to the workspace are no longer noticed; please report it"
                );
            };
            self = watcher;
            if let Some(setup) = setup {
                let known = site.views.current().setup.faults();
                for fault in setup.faults().iter().filter(|it| !known.contains(it)) {
                    tracing::warn!(fault = fault.to_string(), "in the workspace");
                }
                site.views.replace_setup(setup);
            }
        }
    }

    /// `None` if nothing has changed.
    fn look(&mut self, view: &View) -> Option<Arc<Setup>> {
        let stamps = self.stamps();
        self.ticks_unchanged = if stamps == self.seen { self.ticks_unchanged + 1 } else { 0 };
        let is_coarse = stamps.iter().any(|(_, it)| it.is_some_and(|it| it.is_coarse));
        self.seen = stamps;
        // Half of a judge.toml may be a round without its `opens`.
        if self.ticks_unchanged < if is_coarse { COARSE_TICKS } else { 1 } {
            return None;
        }
        let has_new_settings = self.seen != self.read;
        if has_new_settings {
            self.read_settings()?;
        } else if !self.ticks_unchanged.is_multiple_of(TICKS_FOR_PROBLEMS) {
            return None;
        }
        let (has_new_problem, worths) = (self.read_problems(), self.worths_in(view));
        let has_new_worth = std::mem::replace(&mut self.worths, worths) != self.worths;
        (has_new_settings || has_new_problem || has_new_worth).then(|| self.setup())
    }

    fn stamps(&self) -> Stamps {
        let config = &self.workspace.config;
        let own = [CONFIG_FILE, PROBLEMS_FOLDER].map(|name| self.root.join(name));
        let all = own.iter().chain(&config.roster).chain(&config.adjustments);
        all.map(|path| (path.clone(), Stamp::of(path))).collect()
    }

    /// `None` if they changed meanwhile.
    fn read_settings(&mut self) -> Option<()> {
        let file = self.root.join(CONFIG_FILE);
        let found = Workspace::find().and_then(|it| match it.root == self.workspace.root {
            true => Ok(it),
            false => Err(Diagnostic::error("is gone").in_file(&file)),
        });
        let people = People::read(found.as_ref().unwrap_or(&self.workspace));
        (self.stamps() == self.seen).then_some(())?;
        self.read.clone_from(&self.seen);
        let outcomes =
            [found.map(|it| self.workspace = it), people.map(|it| self.people = Arc::new(it))];
        self.faults = outcomes.into_iter().filter_map(Result::err).map(as_before).collect();
        if format!("{:?}", self.workspace.config.languages) != self.languages_at_start {
            let message = "its [languages] have changed, which takes a restart of the server";
            self.faults.push(Diagnostic::warning(message).in_file(file));
        }
        Some(())
    }

    /// Says whether any has changed.
    fn read_problems(&mut self) -> bool {
        let (mut earlier, mut has_changed) = (std::mem::take(&mut self.problems), false);
        for id in self.rules().into_iter().flat_map(|it| it.problems) {
            if self.problems.contains_key(&id) {
                continue;
            }
            let (copies, old) = earlier.remove(&id).unzip();
            let copies = copies.unwrap_or_default();
            let entry = self.entry(id.clone(), &copies, old.as_deref());
            let is_same = |old: &Arc<Entry>| {
                old.fault == entry.fault
                    && old.read.as_ref().map(Arc::as_ptr) == entry.read.as_ref().map(Arc::as_ptr)
            };
            let kept = old.filter(is_same);
            has_changed |= kept.is_none();
            self.problems.insert(id, (copies, kept.unwrap_or_else(|| Arc::new(entry))));
        }
        has_changed
    }

    fn entry(&self, id: String, copies: &ProblemCache<Read>, old: Option<&Entry>) -> Entry {
        let place = self.workspace.problem_with_id(&id);
        let request = place.map(|it| self.workspace.request(it, Overrides::default()));
        let read = request.as_ref().map(|request| {
            let read = |_: &mut _| Read::of(request, &self.loader);
            copies.get(
                request.key(),
                request,
                (&self.loader.cache, &Cancel::default()),
                &mut Vec::new(),
                &read,
            )
        });
        let (read, fault) = match read {
            Some(Ok(read)) => (Some(read), None),
            Some(Err(PrepareError::Unusable(fault))) => (None, Some(fault)),
            Some(Err(error)) => (None, Some(Diagnostic::error(error))),
            // Its round says so.
            None => (None, None),
        };
        Entry {
            id,
            request,
            read: read.or_else(|| old?.read.clone()),
            fault,
            changed_at: Instant::now(),
        }
    }

    /// Even those that name a problem which is not there.
    fn rules(&self) -> Vec<Round> {
        let spelled =
            |id: &String| self.workspace.problem_with_id(id).map_or(id, |it| &it.id).clone();
        let stated = self.workspace.config.rounds.iter().map(|it| &it.round);
        let each = stated.map(|it| {
            let mut problems = Vec::from_iter(it.problems.iter().map(spelled));
            let mut seen = std::collections::HashSet::new();
            problems.retain(|id| seen.insert(id.clone()));
            let points = it.points.iter().map(|(id, worth)| (spelled(id), *worth)).collect();
            Round { problems, points, ..it.clone() }
        });
        each.collect()
    }

    fn worths_in(&self, view: &View) -> HashMap<String, f64> {
        let has_units =
            |(_, entry): &&(_, Arc<Entry>)| entry.problem().is_some_and(|it| it.is_unlisted());
        let worth = |(_, entry): &(_, Arc<Entry>)| {
            let all = view.rounds.iter().flat_map(|it| it.records.submissions.values());
            let judged = all.filter(|it| it.problem == entry.id).filter_map(|it| it.settled());
            Some((entry.id.clone(), judged.max_by_key(|it| it.judged_at.at)?.max_score?))
        };
        self.problems.values().filter(has_units).filter_map(worth).collect()
    }

    fn setup(&mut self) -> Arc<Setup> {
        self.rounds = self.rules().into_iter().map(|it| Arc::new(self.round(it))).collect();
        Arc::new(Setup {
            people: self.people.clone(),
            rounds: self.rounds.clone(),
            faults: self.faults.clone(),
        })
    }

    fn round(&self, rules: Round) -> RoundSetup {
        let (workspace, key) = (&self.workspace, rules.name.to_lowercase());
        let problems = Vec::from_iter(rules.problems.iter().map(|id| self.problems[id].1.clone()));
        let summary = |entry: &Arc<Entry>| {
            let stated = stated_summary(&entry.id, entry.problem());
            let worth = rules.points.get(&entry.id).copied().or(stated.max_score);
            let title = entry.statement().map(|it| it.title.clone());
            ProblemSummary {
                title,
                max_score: worth.or(self.worths.get(&entry.id).copied()),
                ..stated
            }
        };
        let summaries = problems.iter().map(summary).collect();
        let mut scaled =
            problems.iter().filter_map(|it| it.problem()).filter(|it| !it.is_unlisted());
        let scalable = scaled
            .try_for_each(|it| workspace.check_scalable(&rules, &stated_summary(&it.id, Some(it))));
        let fault = workspace.round_named(&rules.name).err().or(scalable.err());
        let (people, adjustments) = (self.people.clone(), Vec::new());
        let mut round = RoundSetup { key, rules, people, problems, summaries, adjustments, fault };
        let read = |path: &PathBuf| {
            read_adjustments(path, workspace, self.people.roster.as_ref(), &round.outline())
        };
        match workspace.config.adjustments.as_ref().map(read) {
            None => {}
            Some(Ok((adjustments, _))) => round.adjustments = adjustments,
            Some(Err(fault)) => {
                let old = self.rounds.iter().find(|it| it.key == round.key);
                round.adjustments = old.map(|it| it.adjustments.clone()).unwrap_or_default();
                round.fault = Some(fault);
            }
        }
        round.fault = round.fault.or(self
            .faults
            .iter()
            .find(|it| it.severity == judge_model::Severity::Error)
            .cloned());
        round
    }
}

fn as_before(fault: Diagnostic) -> Diagnostic {
    Diagnostic {
        message: format!("{}. The site goes by what it said before", fault.message),
        ..fault
    }
}
