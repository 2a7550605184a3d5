//! Follows a running program until it ends or must be stopped.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::broker::{Broker, Findings};
use super::host_kills::HostKills;
use super::meter::Meter;
use super::scratch::{Place, Scratch, Used};
use super::spawn::Child;
use super::temporary::Temporary;
use super::tree::{self, Activity, Process};
use super::waiting::waits_for_input;
use super::warm::Warm;
use crate::cgroup::{Cgroup, OomCause};
use crate::spec::TASK_LIMIT;
use crate::system::{Scheduled, readable, wait_for};
use crate::wire::{Channel, ExitReport, Notice, Order, RunRequest, StartCost, Stop};

/// A run that is shorter than this is never sampled.
const FIRST_SAMPLE: Duration = Duration::from_millis(4);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);
/// Between those bounds, sampling takes one part in this many of a CPU.
const INTERVAL_PER_COST: u32 = 25;
const FIRST_LOOK: Duration = Duration::from_micros(50);
const BLOCKED_INTERVAL: Duration = Duration::from_millis(1);
/// A program that waits in `poll` or the like counts as blocked after sleeping this long.
const LONG_SLEEP: Duration = Duration::from_secs(1);
/// A judge that attends a run and is silent for this long has been suspended, and relays nothing.
const LONG_SILENCE: Duration = Duration::from_millis(250);

pub struct Watch<'a> {
    pub channel: &'a Channel,
    pub request: &'a RunRequest,
    pub child: Child,
    pub meter: Meter,
    pub input: &'a Metadata,
    pub output: Option<&'a File>,
    pub scratch: &'a Scratch,
    pub place: &'a Place,
    pub cgroup: Option<&'a mut Cgroup>,
    pub temporary: Option<&'a Temporary>,
    pub broker: Option<Broker<'a>>,
    pub host_kills: &'a mut HostKills,
    pub notes: Notes,
    /// It is ended with the run if that leaves any process behind.
    pub warm: &'a mut Option<Warm>,
    /// If the program is a fork of that.
    pub start_cost: Option<StartCost>,
}

#[derive(Default)]
pub struct Notes {
    least_free_disk: Option<u64>,
    /// From the run's first call to the runner on: the count of calls, and how long the runner had
    /// waited for a CPU, at the last sample.
    served: Option<(u64, Duration)>,
}

impl Watch<'_> {
    pub fn until_the_end(mut self) -> io::Result<Notice> {
        let followed = self.follow();
        let elapsed = self.meter.elapsed();
        // Until it is reaped, the first process keeps the group's id from being reused.
        self.place.cookie.kill(-self.child.pid);
        if !matches!(followed, Ok(None)) {
            self.place.cookie.kill(self.child.pid);
        } else if elapsed > FIRST_SAMPLE {
            self.meter
                .sample_time(&tree::descendants(TASK_LIMIT, self.spared()).unwrap_or_default());
        }
        let first = tree::reap(self.child.pid, 0)?.ok_or(io::ErrorKind::NotFound)?;
        self.meter.add(&first);
        if !self.warm.as_ref().is_some_and(Warm::is_alone) {
            let spared = self.warm.take().map(|it| it.pid);
            tree::end_all(self.place.cookie, |reaped| {
                if Some(reaped.pid) != spared {
                    self.meter.add(&reaped);
                }
            });
        }

        let mut stop = followed?;
        let findings = self.findings();
        let has_failed = stop.is_none() && first.status != 0;
        // Many runtimes ask for the user and do without. One that then failed may have needed it.
        if findings.needs_stand_ins
            || findings.missed_user && has_failed && self.request.is_solution
        {
            return Ok(Notice::NeedsStandIns);
        }
        let died_of =
            |signal| libc::WIFSIGNALED(first.status) && libc::WTERMSIG(first.status) == signal;
        let is_within_limit = self.meter.memory() <= self.request.memory;
        // Reaching the cgroup's cap takes longer than the first sample.
        let kill = match self.cgroup.as_mut().filter(|cgroup| cgroup.has_memory()) {
            Some(cgroup) => (elapsed > FIRST_SAMPLE).then(|| cgroup.memory_kill()).flatten(),
            None if has_failed && died_of(libc::SIGKILL) => {
                self.host_kills.has_risen().then_some(OomCause::Host)
            }
            None => None,
        };
        match kill {
            Some(OomCause::OwnCap) => stop = Some(Stop::Memory),
            Some(OomCause::Host) if stop.is_none() && is_within_limit => {
                return Err(io::Error::other("the host ran out of memory and killed the program"));
            }
            _ => {}
        }
        if stop != Some(Stop::Memory) && (died_of(libc::SIGXFSZ) || self.has_too_many_files(&[])?) {
            stop = Some(Stop::Output);
        }
        let cpu = self.meter.cpu(self.cgroup.as_deref());
        let (wall, memory) = (self.meter.wall(elapsed, cpu), self.meter.memory());
        let (status, withheld) = (first.status, findings.withheld);
        let least_free_disk = self.notes.least_free_disk.unwrap_or(u64::MAX);
        Ok(Notice::Ended(ExitReport {
            status,
            stop,
            cpu,
            wall,
            memory,
            withheld,
            least_free_disk,
            start_cost: self.start_cost,
        }))
    }

    fn spared(&self) -> Option<i32> {
        self.warm.as_ref().map(|it| it.pid)
    }

    fn findings(&self) -> Findings {
        self.broker.as_ref().map(|broker| broker.findings).unwrap_or_default()
    }

    /// `None` if the first process ended by itself.
    fn follow(&mut self) -> io::Result<Option<Stop>> {
        let mut next_sample = FIRST_SAMPLE;
        // While watching for a blocked read: when the program was last seen at work.
        let mut last_worked = None;
        let mut clock_lapses = None;
        // While watching for a wait: how long until the next look.
        let mut next_look: Option<Duration> = None;
        loop {
            let calls = self.broker.as_ref().and_then(|it| readable(&it.scope.listener.descriptor));
            let sources = [readable(&self.child.handle), readable(&self.channel.0), calls];
            let mut timeout = next_sample.saturating_sub(self.meter.elapsed());
            if self.broker.as_ref().is_some_and(Broker::has_waiting) {
                timeout = timeout.min(BLOCKED_INTERVAL);
            }
            let [ended, ordered, is_asked] =
                wait_for(sources, next_look.map_or(timeout, |it| it.min(timeout)))?;
            if ended {
                return Ok(None);
            }
            if let Some(broker) = &mut self.broker {
                broker.serve(is_asked);
                self.meter.note_mapped_input(broker.findings.input_mapped);
                if broker.findings.needs_stand_ins {
                    return Ok(Some(Stop::Ordered));
                }
            }
            if ordered {
                match self.channel.receive().map(|(order, _)| order) {
                    Ok(Order::Excuse(time)) => self.meter.excused = time,
                    Ok(Order::Pause(is_paused)) => {
                        self.meter.pause(is_paused);
                        clock_lapses = Some(self.meter.elapsed() + LONG_SILENCE);
                    }
                    Ok(Order::ReportBlockedRead) => {
                        next_sample = self.meter.elapsed();
                        last_worked = Some(next_sample);
                    }
                    Ok(Order::ReportWaiting) => next_look = Some(FIRST_LOOK),
                    // Or the judge is gone.
                    _ => return Ok(Some(Stop::Ordered)),
                }
            }
            if let Some(pause) = next_look {
                next_look = (!self.report_waiting()?).then_some(SHORTEST_INTERVAL.min(pause * 2));
            }
            if clock_lapses.take_if(|time| *time < self.meter.elapsed()).is_some() {
                self.meter.pause(true);
            }
            if self.meter.elapsed() < next_sample {
                continue;
            }

            let cost_before = own_cpu();
            self.reap_orphans();
            let Some(processes) = tree::descendants(TASK_LIMIT, self.spared()) else {
                return Ok(Some(Stop::Tasks));
            };
            let identity = self.place.identity;
            if let Some(stop) = identity.as_program(|| self.sample(&processes))? {
                return Ok(Some(stop));
            }
            let now = self.meter.elapsed();
            if let Some(worked) = last_worked {
                last_worked =
                    match identity.as_program(|| tree::activity(&processes, self.input.ino())) {
                        Activity::Working => Some(now),
                        Activity::Asleep if now - worked < LONG_SLEEP => Some(worked),
                        _ => self.channel.send(&Notice::BlockedOnRead, &[]).map(|()| None)?,
                    };
            }
            let shortest = match last_worked {
                Some(_) => BLOCKED_INTERVAL,
                None if self.request.is_solution || self.request.reports_progress => {
                    SHORTEST_INTERVAL
                }
                // A compiler or a jury's program is far from its limits, and nobody reads its figures.
                None => LONGEST_INTERVAL,
            };
            next_sample = now
                + ((own_cpu() - cost_before) * INTERVAL_PER_COST).clamp(shortest, LONGEST_INTERVAL);
        }
    }

    /// Tells the judge if the program waits for input.
    fn report_waiting(&self) -> io::Result<bool> {
        let processes = tree::descendants(TASK_LIMIT, self.spared()).unwrap_or_default();
        let is_waiting =
            self.place.identity.as_program(|| waits_for_input(&processes, self.input.ino()));
        if is_waiting {
            self.channel.send(&Notice::BlockedOnRead, &[])?;
        }
        Ok(is_waiting)
    }

    fn reap_orphans(&mut self) {
        let others = [Some(self.child.pid), self.spared()];
        for orphan in tree::own_children().into_iter().filter(|pid| !others.contains(&Some(*pid))) {
            if let Ok(Some(reaped)) = tree::reap(orphan, libc::WNOHANG) {
                self.meter.add(&reaped);
            }
        }
    }

    fn sample(&mut self, processes: &[Process]) -> io::Result<Option<Stop>> {
        self.excuse_slow_answers();
        let has_too_many_files = self.has_too_many_files(processes)?;
        let cgroup = self.cgroup.as_deref();
        self.meter.sample_time(processes);
        self.meter.sample_memory(processes, cgroup, self.request.memory, self.place.cookie);
        if self.request.reports_progress {
            self.channel.send(&Notice::Busy(self.meter.busy(cgroup)), &[])?;
        }
        let output = self.output.map(File::metadata).transpose()?;
        let flooded = has_too_many_files || output.is_some_and(|it| it.len() > self.request.output);
        Ok(match self.meter.overrun(self.request, cgroup) {
            Some(Stop::Memory) => Some(Stop::Memory),
            _ if flooded => Some(Stop::Output),
            stop => stop,
        })
    }

    /// On a busy host, a program that calls on the runner also waits for the runner's turn on a CPU.
    fn excuse_slow_answers(&mut self) {
        let calls @ 1.. = self.findings().calls else { return };
        let waited = Scheduled::of("/proc/thread-self").unwrap_or_default().waited;
        if let Some((earlier, before)) = self.notes.served.replace((calls, waited))
            && earlier < calls
        {
            self.meter.note_delay(waited.saturating_sub(before));
        }
    }

    /// Also notes the room on their disk.
    fn has_too_many_files(&mut self, processes: &[Process]) -> io::Result<bool> {
        let free = self.scratch.free_disk(self.place);
        self.notes.least_free_disk = free.into_iter().chain(self.notes.least_free_disk).min();
        let mut elsewhere = self.temporary.map(Temporary::used).unwrap_or_default();
        if !self.place.is_mount && !processes.is_empty() {
            let bytes = tree::unlinked_bytes(processes, self.scratch.folder.metadata()?.dev());
            elsewhere = Used { bytes, entries: 0 };
        }
        Ok(self.scratch.is_full(self.place, elsewhere))
    }
}

fn own_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
