//! Measures one run: by samples while it lasts, and by the kernel's own totals at its end.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::tree::{Peak, Process, Reaped, Resident};
use crate::cgroup::Cgroup;
use crate::cookie::Cookie;
use crate::system::Scheduled;
use crate::wire::{RunRequest, Stop};

/// However busy the host, a run ends after this many times its wall limit.
const MOST_STRETCH: u32 = 20;
/// A process with less CPU time may have lived between two samples.
const BRIEF: Duration = Duration::from_millis(20);
/// The first may have found the program still loading.
const ENOUGH_SAMPLES: u32 = 2;

pub struct Meter {
    started: Instant,
    threads: HashMap<String, Scheduled>,
    /// The CPU time of every thread ever sampled, which holds also for children that nobody waits for.
    seen_cpu: Duration,
    reaped_cpu: Duration,
    tree_cpu: Duration,
    /// Spent waiting for a CPU.
    waited: Duration,
    /// Spent waiting for the other side of a conversation, or for the user.
    pub excused: Duration,
    paused_since: Option<Instant>,
    sampled_peak: u64,
    /// How many samples found any memory.
    memory_samples: u32,
    reaped_peak: u64,
    /// Stands in for samples that a starved runner never took.
    estimated_peak: u64,
    /// How much of `reaped_peak` may be mapped input.
    input_span: u64,
    input_length: u64,
}

impl Meter {
    pub fn start(input_length: u64) -> Self {
        Self {
            started: Instant::now(),
            threads: HashMap::new(),
            seen_cpu: Duration::ZERO,
            reaped_cpu: Duration::ZERO,
            tree_cpu: Duration::ZERO,
            waited: Duration::ZERO,
            excused: Duration::ZERO,
            paused_since: None,
            sampled_peak: 0,
            memory_samples: 0,
            reaped_peak: 0,
            estimated_peak: 0,
            input_span: 0,
            input_length,
        }
    }

    pub fn pause(&mut self, is_paused: bool) {
        self.excused = self.all_excused();
        self.paused_since = is_paused.then(Instant::now);
    }

    fn all_excused(&self) -> Duration {
        self.excused + self.paused_since.map(|since| since.elapsed()).unwrap_or_default()
    }

    /// The run has asked to map that much of its input, in all.
    pub fn note_mapped_input(&mut self, bytes: u64) {
        let page = rustix::param::page_size() as u64;
        self.input_span = self.input_span.max(bytes.min(self.input_length).next_multiple_of(page));
    }

    /// The runner waited that long for a CPU, while the run may have been waiting for the runner.
    pub fn note_delay(&mut self, delay: Duration) {
        self.waited += delay;
    }

    pub fn add(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        match reaped.peak {
            Peak::Estimated(peak) if reaped.cpu >= BRIEF => {
                self.estimated_peak = self.estimated_peak.max(peak);
            }
            Peak::Estimated(peak) | Peak::Reported(peak) => {
                self.reaped_peak = self.reaped_peak.max(peak);
            }
        }
    }

    pub fn sample_time(&mut self, processes: &[Process]) {
        let before = std::mem::take(&mut self.threads);
        let mut longest_wait = Duration::ZERO;
        for thread in processes.iter().flat_map(|process| &process.threads) {
            let Some(now) = Scheduled::of(thread) else { continue };
            let then = before.get(thread).copied().unwrap_or_default();
            self.seen_cpu += now.ran.saturating_sub(then.ran);
            longest_wait = longest_wait.max(now.waited.saturating_sub(then.waited));
            self.threads.insert(thread.clone(), now);
        }
        self.waited = (self.waited + longest_wait).min(self.started.elapsed());
        let living: Duration = processes.iter().map(Process::cpu).sum();
        self.tree_cpu = self.tree_cpu.max(self.reaped_cpu + living);
    }

    pub fn sample_memory(
        &mut self,
        processes: &[Process],
        cgroup: Option<&Cgroup>,
        limit: u64,
        cookie: Cookie,
    ) {
        let mut residents: Vec<_> =
            processes.iter().map(|process| process.resident(self.input_span)).collect();
        self.memory_samples += u32::from(residents.iter().any(|it| it.own > 0));
        for resident in &mut residents {
            // Mapping the input twice, or past its end, earns no more allowance.
            let length = self.input_length.next_multiple_of(rustix::param::page_size() as u64);
            let excess = resident.input.saturating_sub(length);
            (resident.own, resident.input) = (resident.own + excess, resident.input - excess);
            self.input_span = self.input_span.max(resident.input_span.min(length));
            self.sampled_peak = self.sampled_peak.max(resident.own);
        }
        if residents.iter().map(|resident| resident.own).sum::<u64>() <= self.sampled_peak {
            return;
        }
        let share = |(process, resident): (&Process, &Resident)| {
            let parent = processes.iter().find(|other| Some(other.pid) == process.parent);
            let is_borrowed = parent.is_some_and(|parent| process.has_memory_of(parent, cookie));
            if is_borrowed { 0 } else { process.share(*resident) }
        };
        let shares = || processes.iter().zip(&residents).map(share).sum::<u64>();
        let together = cgroup.and_then(Cgroup::resident).unwrap_or_else(|| match shares() {
            // Shares shift when a process ends in mid-count, so a verdict takes two counts.
            first if first > limit => first.min(shares()),
            first => first,
        });
        self.sampled_peak = self.sampled_peak.max(together);
    }

    /// Each source can miss some time, and none counts any twice.
    pub fn cpu(&self, cgroup: Option<&Cgroup>) -> Duration {
        let counted = cgroup.map(Cgroup::cpu).unwrap_or_default();
        counted.max(self.seen_cpu).max(self.reaped_cpu).max(self.tree_cpu)
    }

    pub fn busy(&self, cgroup: Option<&Cgroup>) -> Duration {
        self.cpu(cgroup) + self.waited
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Threads can wait while others of the run compute, and that time does count.
    pub fn wall(&self, elapsed: Duration, cpu: Duration) -> Duration {
        elapsed.saturating_sub(self.waited + self.all_excused()).max(cpu.min(elapsed))
    }

    pub fn memory(&self) -> u64 {
        let estimated = if self.memory_samples < ENOUGH_SAMPLES { self.estimated_peak } else { 0 };
        self.sampled_peak.max(self.reaped_peak.max(estimated).saturating_sub(self.input_span))
    }

    pub fn overrun(&self, request: &RunRequest, cgroup: Option<&Cgroup>) -> Option<Stop> {
        let (elapsed, cpu) = (self.elapsed(), self.cpu(cgroup));
        if self.memory() > request.memory {
            Some(Stop::Memory)
        } else if cpu > request.cpu {
            Some(Stop::Cpu)
        } else if self.wall(elapsed, cpu) > request.wall
            || elapsed > request.wall * MOST_STRETCH + self.all_excused()
        {
            Some(Stop::Wall)
        } else {
            None
        }
    }
}

#[test]
fn page_faults_stand_in_until_there_are_samples() {
    let mut meter = Meter::start(0);
    meter.add(&Reaped { pid: 2, status: 0, cpu: 2 * BRIEF, peak: Peak::Estimated(900 << 10) });
    assert_eq!(meter.memory(), 900 << 10);
    (meter.memory_samples, meter.sampled_peak) = (1, 4 << 10);
    assert_eq!(meter.memory(), 900 << 10);
    (meter.memory_samples, meter.sampled_peak) = (ENOUGH_SAMPLES, 500 << 10);
    assert_eq!(meter.memory(), 500 << 10);
}
