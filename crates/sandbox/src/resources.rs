//! The resource limits of a program. They depend on its run, and never on what the judge inherited.

use std::fs;
use std::os::unix::fs::MetadataExt;

use judge_model::ByteSize;
use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};

use crate::RunSpec;
use crate::helper::NOBODY;
use crate::spec::TASK_LIMIT;
use crate::system::kernel_text;
use crate::wire::RunRequest;

const UNLIMITED: u64 = u64::MAX;
const OPEN_FILES: u64 = 1024;
const PENDING_SIGNALS: u64 = 1024;
/// The least that any distribution allows.
const LOCKED_MEMORY: u64 = 64 << 10;
/// Beyond the time at which the runner stops a run, in case it is no longer there to do so.
const SPARE_SECONDS: u64 = 3;

/// The limits that a program can meet, with what they limit and their flag in `ulimit`. The filter
/// refuses the calls that the others govern, or the kernel ignores them.
const KINDS: [(Resource, &str, char); 9] = [
    (Resource::Stack, "the stack", 's'),
    (Resource::As, "address space", 'v'),
    (Resource::Data, "data", 'd'),
    (Resource::Fsize, "the size of a file", 'f'),
    (Resource::Cpu, "CPU time", 't'),
    (Resource::Nofile, "open files", 'n'),
    (Resource::Nproc, "processes", 'u'),
    (Resource::Sigpending, "pending signals", 'i'),
    (Resource::Memlock, "locked memory", 'l'),
];

/// The hard limits that the judge could not raise.
pub struct Ceilings {
    hard: [u64; KINDS.len()],
    /// The limit on processes counts all of the user's.
    tasks_needed: u64,
}

impl Ceilings {
    /// Raises this process's limits as far as it may. Its helpers inherit them.
    pub fn lift() -> Self {
        let hard = KINDS.map(|(resource, ..)| {
            let inherited = getrlimit(resource);
            let wanted = match resource {
                Resource::Nofile => inherited.maximum.map(|most| most.max(OPEN_FILES)),
                _ => None,
            };
            let set = |maximum| {
                // Our own stack is laid out already.
                let current = if resource == Resource::Stack { inherited.current } else { maximum };
                setrlimit(resource, Rlimit { current, maximum })
            };
            let _ = set(wanted).or_else(|_| set(inherited.maximum));
            hard_limit(resource)
        });
        let mut tasks = u64::from(rustix::system::sysinfo().procs);
        if hard_limit(Resource::Nproc) < tasks + TASK_LIMIT as u64 {
            tasks = tasks_of_user();
        }
        Self { hard, tasks_needed: tasks + TASK_LIMIT as u64 }
    }

    /// Each limit that is too low for that run, in words.
    pub fn shortfalls(&self, spec: &RunSpec) -> impl Iterator<Item = String> {
        KINDS.into_iter().zip(self.hard).filter_map(move |((resource, what, flag), hard)| {
            let bytes = |count| ByteSize(count).to_string();
            let (needed, show): (_, fn(u64) -> String) = match resource {
                Resource::Fsize => (spec.scratch_size().max(spec.stdin.stored_len() * 2), bytes),
                Resource::Memlock => (LOCKED_MEMORY, bytes),
                Resource::Cpu => {
                    (spec.limits.cpu_cutoff().as_secs() + SPARE_SECONDS, |it| format!("{it} s"))
                }
                Resource::Nofile => (OPEN_FILES, |it| it.to_string()),
                Resource::Nproc => (self.tasks_needed, |it| it.to_string()),
                Resource::Sigpending => (PENDING_SIGNALS, |it| it.to_string()),
                _ => (UNLIMITED, bytes),
            };
            (hard < needed).then(|| {
                let needed = if needed == UNLIMITED { "no limit".into() } else { show(needed) };
                format!(
                    "judge was started with a hard limit of {} on {what} (`ulimit -H{flag}`), \
                     and programs need {needed}",
                    show(hard)
                )
            })
        })
    }
}

pub const FIX: &str =
    "start judge without that limit, or with only a soft one, as `ulimit -S` sets";

fn hard_limit(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(UNLIMITED)
}

fn tasks_of_user() -> u64 {
    let user = if geteuid().is_root() { NOBODY } else { geteuid().as_raw() };
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let lists = processes.filter_map(|entry| fs::metadata(entry.path().join("task")).ok());
    // A folder has two links of its own, and one for each folder in it.
    lists.filter(|list| list.uid() == user).map(|list| list.nlink().saturating_sub(2)).sum()
}

pub type ResourceLimits = [(Resource, Rlimit); 7];

/// What a runner learns once, to set each program's limits. Those that it leaves alone are unlimited
/// or ample, since [`Ceilings`] let the run through.
pub struct Allowance {
    /// The kernel refuses a thread's stack that is larger than the machine.
    largest_stack: u64,
    /// Address space counts as memory on this host.
    commits_strictly: bool,
    most_tasks: u64,
    largest_core: u64,
}

impl Allowance {
    pub fn of_host() -> Self {
        let host = rustix::system::sysinfo();
        Self {
            largest_stack: host.totalram * u64::from(host.mem_unit) / 4 * 3,
            commits_strictly: kernel_text("/proc/sys/vm/overcommit_memory").trim() == "2",
            most_tasks: hard_limit(Resource::Nproc),
            largest_core: hard_limit(Resource::Core),
        }
    }

    /// No lower than any run's, since a fork can only lower them. The stack's decides how far it can ever grow.
    pub fn for_warm_interpreter(&self) -> ResourceLimits {
        use Resource::*;
        [Stack, Fsize, Nofile, Memlock, Nproc, Cpu, Core].map(|resource| {
            let current = match resource {
                Stack => Some(self.largest_stack & !0xFFFF),
                Core => Some(self.largest_core.min(1)),
                _ => getrlimit(resource).current,
            };
            (resource, Rlimit { current, ..getrlimit(resource) })
        })
    }

    pub fn for_run(&self, request: &RunRequest, tasks: u64) -> ResourceLimits {
        // Only touched pages are memory, and a large frame may have just one. It cannot be unlimited,
        // for the C library then gives a thread 2 MiB rather than as much.
        let ample = match self.commits_strictly {
            true => request.memory + request.memory / 4,
            false => (request.memory * 32).max(8 << 30),
        };
        let stack = request.stack.unwrap_or(ample).min(self.largest_stack) & !0xFFFF;
        let fixed = |value| Rlimit { current: Some(value), maximum: Some(value) };
        [
            // Solutions commonly ask for an unlimited stack, which is harmless: its memory is measured.
            (Resource::Stack, Rlimit { current: Some(stack), maximum: None }),
            (Resource::Fsize, fixed(request.scratch)),
            (Resource::Nofile, fixed(OPEN_FILES)),
            (Resource::Memlock, fixed(LOCKED_MEMORY)),
            (Resource::Nproc, fixed(tasks.min(self.most_tasks))),
            (Resource::Cpu, fixed(request.cpu.as_secs() + SPARE_SECONDS)),
            // Unlike 0, this also keeps a crash from being piped to the host's crash reporter.
            (Resource::Core, fixed(self.largest_core.min(1))),
        ]
    }
}
