//! Chooses the level of isolation, and gives each run a container.

use std::sync::atomic::{AtomicUsize, Ordering};

use judge_model::{Accounting, Isolation, Policy};
use parking_lot::Mutex;

use crate::container::{
    Container, ContainerError, ContainerSettings, SandboxSettings, StartError, WarmStarts,
};
use crate::disk::Room;
use crate::gate::Gate;
use crate::leftovers::Claim;
use crate::pacing::{self, Pacing, Waits};
use crate::pool::Pool;
use crate::resources::{self, Ceilings};
use crate::{
    Conversation, Finished, Gap, Recording, RunSpec, SandboxError, UserStreams, cgroup, converse,
    gaps, helper, live, run,
};

pub struct Sandbox {
    settings: ContainerSettings,
    /// Why each better level is not in force.
    refusals: Vec<Gap>,
    ceilings: Ceilings,
    answers_calls: bool,
    gate: Gate,
    idle: Mutex<Pool>,
    /// How many runs have had an interpreter.
    interpreted: AtomicUsize,
}

impl Sandbox {
    /// Starts the first container, which proves the level. The others start when they are needed.
    /// It also lifts this process's resource limits, and clears what a killed judge has left.
    pub fn start(options: SandboxSettings) -> Result<Self, SandboxError> {
        let levels: &[Isolation] = match options.policy {
            Policy::Required => &[Isolation::Namespaces, Isolation::Landlock],
            Policy::Preferred => &[Isolation::Namespaces, Isolation::Landlock, Isolation::None],
            Policy::Off => &[Isolation::None],
            Policy::Namespaces => &[Isolation::Namespaces],
            Policy::Landlock => &[Isolation::Landlock],
        };
        let landlock_abi =
            helper::landlock_abi().min(options.highest_landlock_abi.unwrap_or(u32::MAX));
        let cgroup = match options.may_use_cgroup {
            true => cgroup::Paths::own(),
            false => Err(std::io::Error::other("JUDGE_CGROUP is off")),
        };
        let ceilings = Ceilings::lift();
        let claim = Claim::take(&options.temporary_folder, cgroup.as_ref().ok());
        let level = levels[0];
        let mut settings = ContainerSettings { options, level, landlock_abi, cgroup, claim };
        let mut refusals = Vec::new();
        for &level in levels {
            settings.level = level;
            match first_container(&mut settings) {
                Ok(container) => {
                    let (answers_calls, gate) = (container.answers_calls, Gate::default());
                    let idle = Mutex::new(Pool::new(container, settings.options.slots));
                    return Ok(Self {
                        settings,
                        refusals,
                        ceilings,
                        answers_calls,
                        gate,
                        idle,
                        interpreted: 0.into(),
                    });
                }
                Err(cause) => refusals.push(gaps::refused(level, &cause)),
            }
        }
        // A fault that also stops plain runs has nothing to do with isolation.
        settings.level = Isolation::None;
        Err(SandboxError::Host(match first_container(&mut settings) {
            Err(cause) => format!("cannot run programs: {cause}"),
            Ok(_) => {
                let line = |gap: &Gap| format!("\n  {}\n    fix: {}", gap.what, gap.fix);
                let reasons: String = refusals.iter().map(line).collect();
                format!(
                    "cannot isolate programs as asked{reasons}\n  \
                     for code that you trust, `--sandbox preferred` takes what this host has"
                )
            }
        }))
    }

    pub fn isolation(&self) -> Isolation {
        self.settings.level
    }

    pub fn warm_starts(&self) -> WarmStarts {
        self.settings.options.warm_starts
    }

    /// Whether the means of sparing a start are allowed.
    pub fn starts_warm(&self) -> bool {
        self.warm_starts() != WarmStarts::Never
    }

    pub fn accounting(&self) -> Accounting {
        self.settings.cgroup.as_ref().map_or(Accounting::ProcessTree, cgroup::Paths::accounting)
    }

    /// Why no better level is in force, then what this one leaves open.
    pub fn gaps(&self) -> Vec<Gap> {
        let remaining = gaps::remaining(&self.settings, &self.ceilings, self.answers_calls);
        self.refusals.iter().cloned().chain(remaining).collect()
    }

    pub fn run(&self, spec: &RunSpec) -> Result<Finished, SandboxError> {
        self.in_turn(&[spec], |containers| run::run(&containers[0], spec), |run| vec![run])
    }

    /// Runs it on its input a word at a time, and only as far as it prints what it did before.
    pub fn find_waits(&self, spec: &RunSpec, pacing: Pacing) -> Result<Waits, SandboxError> {
        let find = |containers: &[Container]| pacing::find_waits(&containers[0], spec, pacing);
        let _turn = self.gate.enter(false, &spec.cancel)?;
        self.in_containers(&[spec], Supply::IdleCold, find)
    }

    /// As [`Self::run`], but the output goes to the user and is not in the result.
    pub fn attend(&self, spec: &RunSpec, user: &UserStreams) -> Result<Finished, SandboxError> {
        let _turn = self.gate.enter(spec.alone, &spec.cancel)?;
        let room = self.room(&[spec]);
        // Its input is gone once it has started, so it cannot be tried again.
        let needs_stand_ins = self.settings.level == Isolation::Landlock && self.answers_calls;
        let first = if needs_stand_ins { Supply::WithStandIns } else { Supply::IdleCold };
        let attend = |containers: &[Container]| match live::attend(&containers[0], spec, user) {
            Err(ContainerError::Lost(cause)) => {
                Err(SandboxError::Host(format!("the sandbox failed: {cause}")).into())
            }
            result => result,
        };
        let mut run = self.in_containers(&[spec], first, attend)?;
        room.map_or(Ok(()), |room| room.vouch_for(&mut run))?;
        Ok(run)
    }

    /// Counts as one run. `program.alone` and `program.cancel` hold for both; `stdin` is ignored.
    /// The program is stopped when the interactor ends, unless that is with one of `sparing_exits`.
    pub fn converse(
        &self,
        program: &RunSpec,
        interactor: &RunSpec,
        sparing_exits: &[i32],
        record: Recording,
    ) -> Result<Conversation, SandboxError> {
        let (specs, folder) = ([program, interactor], &self.settings.options.temporary_folder);
        self.in_turn(
            &specs,
            |containers| converse::converse(containers, specs, sparing_exits, record, folder),
            |conversation| vec![&mut conversation.program, &mut conversation.interactor],
        )
    }

    /// Beside other runs, unless it must be alone or the disk has too little room for that.
    /// `runs` finds those of `specs` in the result.
    fn in_turn<T>(
        &self,
        specs: &[&RunSpec],
        work: impl Fn(&[Container]) -> Result<T, ContainerError>,
        runs: impl Fn(&mut T) -> Vec<&mut Finished>,
    ) -> Result<T, SandboxError> {
        let ran_low = |room: &Option<Room>, result: &mut T| {
            room.as_ref().is_some_and(|room| runs(result).iter().any(|run| room.ran_low_in(run)))
        };
        let room = self.room(specs);
        if room.as_ref().is_none_or(|room| room.can_be_shared(self.settings.options.slots)) {
            let turn = self.gate.enter(specs[0].alone, &specs[0].cancel)?;
            let mut result = self.in_containers(specs, Supply::Idle, &work)?;
            if !ran_low(&room, &mut result) {
                let crowded = turn.was_crowded();
                runs(&mut result).into_iter().for_each(|run| run.outcome.crowded = crowded);
                return Ok(result);
            }
        }
        let _turn = self.gate.enter(true, &specs[0].cancel)?;
        let room = self.settled_room(specs);
        let mut result = self.in_containers(specs, Supply::Idle, &work)?;
        let has_run_low = ran_low(&room, &mut result);
        let Some(room) = room else { return Ok(result) };
        room.vouch_for(runs(&mut result)[0])?;
        // If the room is back now that its files are gone, it was the solution that took it.
        let is_own_doing = || {
            specs[0].is_solution
                && self.settled_room(specs).is_some_and(|after| after.shortage().is_none())
        };
        if has_run_low && !is_own_doing() { Err(room.filled_up()) } else { Ok(result) }
    }

    /// `None` where scratch folders are not on a disk.
    fn room(&self, specs: &[&RunSpec]) -> Option<Room<'_>> {
        let folder = &self.settings.options.temporary_folder;
        (self.settings.level != Isolation::Namespaces).then(|| Room::measure(folder, specs))
    }

    /// Idle containers may still be clearing their last run's files, so a shortage waits for them.
    fn settled_room(&self, specs: &[&RunSpec]) -> Option<Room<'_>> {
        self.room(specs).filter(|room| room.shortage().is_none()).or_else(|| {
            self.idle.lock().clear();
            self.room(specs)
        })
    }

    /// Tries once more, in new containers, if one is lost.
    fn in_containers<T>(
        &self,
        specs: &[&RunSpec],
        mut supply: Supply,
        work: impl Fn(&[Container]) -> Result<T, ContainerError>,
    ) -> Result<T, SandboxError> {
        if let Some(low) = specs.iter().find_map(|spec| self.ceilings.shortfalls(spec).next()) {
            return Err(SandboxError::Host(format!("{low}; {}", resources::FIX)));
        }
        let mut has_lost_one = false;
        loop {
            specs[0].cancel.check()?;
            let result = self.attempt(specs, supply, &work);
            specs[0].cancel.check()?;
            supply = match result {
                Ok(result) => return Ok(result),
                Err(ContainerError::Final(error)) => return Err(error),
                Err(ContainerError::NeedsStandIns) => Supply::WithStandIns,
                Err(ContainerError::NeedsColdStart) => Supply::IdleCold,
                Err(lost) if std::mem::replace(&mut has_lost_one, true) => {
                    return Err(SandboxError::Host(format!("the sandbox failed twice: {lost}")));
                }
                Err(_) => supply.max(Supply::New),
            };
        }
    }

    /// Only containers that served without fault are kept.
    fn attempt<T>(
        &self,
        specs: &[&RunSpec],
        supply: Supply,
        work: impl Fn(&[Container]) -> Result<T, ContainerError>,
    ) -> Result<T, ContainerError> {
        let mut containers = Vec::new();
        for spec in specs {
            let idle = if supply < Supply::New { self.idle.lock().take(spec) } else { None };
            let start = || Container::start(&self.settings, supply == Supply::WithStandIns);
            let container = idle.map_or_else(start, Ok);
            let mut container = container.map_err(|it| ContainerError::Lost(it.to_string()))?;
            container.use_interpreter(
                spec.interpreter
                    .as_ref()
                    .filter(|_| supply == Supply::Idle && self.is_warm_start_due()),
            )?;
            containers.push(container);
        }
        let result = work(&containers);
        // In a conversation, the other side may not have been seen off.
        let is_sound = result.is_ok()
            || (specs.len() == 1 && matches!(result, Err(ContainerError::NeedsColdStart)));
        if is_sound && supply != Supply::WithStandIns {
            for (spec, container) in specs.iter().zip(containers) {
                self.idle.lock().put_back(spec, container);
            }
        }
        result
    }

    /// That many runs with an interpreter are likely to follow, unless a test fails.
    pub fn expect_interpreted(&self, runs: usize) {
        self.interpreted.fetch_add(runs / 2, Ordering::Relaxed);
    }

    fn is_warm_start_due(&self) -> bool {
        /// For each slot. Starting a warm interpreter costs about as much as that many cold runs.
        const COLD_RUNS: usize = 3;
        let SandboxSettings { warm_starts, slots, .. } = self.settings.options;
        match warm_starts {
            WarmStarts::WhenBusy => {
                self.interpreted.fetch_add(1, Ordering::Relaxed) >= COLD_RUNS * slots
            }
            other => other == WarmStarts::Always,
        }
    }
}

/// Where the containers for an attempt come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Supply {
    Idle,
    /// Nor may the program be a fork of a warm interpreter.
    IdleCold,
    New,
    WithStandIns,
}

/// Gives up the cgroup if that is what stands in the way.
fn first_container(settings: &mut ContainerSettings) -> Result<Container, StartError> {
    match Container::start(settings, false) {
        Err(StartError::NoCgroup(cause)) => {
            settings.cgroup = Err(std::io::Error::other(cause));
            Container::start(settings, false)
        }
        result => result,
    }
}
