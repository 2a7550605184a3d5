//! Finds, examines and ends the processes below this one. As a subreaper it keeps even the orphans.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use crate::cookie::Cookie;
use crate::system::{kernel_text, keyed_number};
use crate::wire::INPUT_NAME;

pub const OWN_CHILDREN: &str = "/proc/thread-self/children";

pub struct Process {
    pub pid: i32,
    pub parent: Option<i32>,
    /// Each one's folder under `/proc`.
    pub threads: Vec<String>,
}

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Resident {
    /// Without the input.
    pub own: u64,
    /// The part of the standard input that is mapped and resident, and all that is mapped.
    pub input: u64,
    pub input_span: u64,
}

fn children(list: &str) -> Vec<i32> {
    kernel_text(list).split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

pub fn own_children() -> Vec<i32> {
    children(OWN_CHILDREN)
}

/// Parents before their children, or `None` if they have more than `most_threads` in all.
/// `spared` is a child that is no part of the run.
pub fn descendants(most_threads: usize, spared: Option<i32>) -> Option<Vec<Process>> {
    let own = own_children().into_iter().filter(|pid| Some(*pid) != spared);
    let mut pending: Vec<_> = own.map(|pid| (pid, None)).collect();
    let (mut found, mut count) = (Vec::<Process>::new(), 0);
    while let Some((pid, parent)) = pending.pop() {
        // A child whose parent thread ends in mid-walk is listed twice.
        if found.iter().any(|process| process.pid == pid) {
            continue;
        }
        let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let threads: Vec<_> =
            entries.map(|entry| entry.path().to_string_lossy().into_owned()).collect();
        count += threads.len();
        if count + pending.len() > most_threads {
            return None;
        }
        let children = threads.iter().flat_map(|thread| children(&format!("{thread}/children")));
        pending.extend(children.map(|child| (child, Some(pid))));
        found.push(Process { pid, parent, threads });
    }
    Some(found)
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
fn stat_fields(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit_once(')').map_or("", |(_, rest)| rest).split_whitespace()
}

impl Process {
    /// Its own and that of the children it has waited for, in whole ticks.
    pub fn cpu(&self) -> Duration {
        let text = kernel_text(format!("/proc/{}/stat", self.pid));
        let ticks: u64 =
            stat_fields(&text).skip(11).take(4).filter_map(|word| word.parse::<u64>().ok()).sum();
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }

    /// A thread that has ended shows no memory, even the first.
    fn memory_file(&self, name: &str, key: &str) -> Option<String> {
        let mut texts = self.threads.iter().map(|thread| kernel_text(format!("{thread}/{name}")));
        texts.find(|text| text.contains(key))
    }

    /// `known_span` is how much of the input the run has had mapped so far. It stands in when the mapping
    /// goes between the two readings, which would otherwise charge the input to the program.
    pub fn resident(&self, known_span: u64) -> Resident {
        let Some(status) = self.memory_file("status", "VmRSS:") else { return Resident::default() };
        let shared = kibibytes(&status, "RssShmem:");
        let input_span = if shared > 0 { self.input_span().max(known_span) } else { 0 };
        if shared > input_span && self.memory_file("status", "VmRSS:").is_none() {
            return Resident::default();
        }
        let input = shared.min(input_span);
        let total = kibibytes(&status, "VmRSS:") + kibibytes(&status, "VmSwap:");
        Resident { own: total.saturating_sub(input), input, input_span }
    }

    /// The bytes of the input that lie behind its mappings of it.
    fn input_span(&self) -> u64 {
        let name = format!(" /memfd:{INPUT_NAME} (deleted)");
        let length = |line: &str| {
            let (start, end) = line.split_once(' ')?.0.split_once('-')?;
            Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
        };
        let maps = self.memory_file("maps", &name).unwrap_or_default();
        maps.lines().filter(|line| line.ends_with(&name)).filter_map(length).sum()
    }

    /// As between `vfork` and `exec`.
    pub fn has_memory_of(&self, parent: &Self, cookie: Cookie) -> bool {
        const KCMP_VM: usize = 1;
        let arguments = [self.pid as usize, parent.pid as usize, KCMP_VM, 0, 0];
        // SAFETY: the call takes no pointer.
        if let Ok(order) = unsafe { cookie.call(libc::SYS_kcmp, arguments) } {
            return order == 0;
        }
        // Docker refuses that call. A process that passed for such a child would leave the real one to
        // be counted, and be no larger than it.
        let awaits_it = |thread: &String| {
            let youngest = children(&format!("{thread}/children")).pop();
            youngest == Some(self.pid) && waits_in_vfork(thread) == Some(true)
        };
        parent.threads.iter().any(awaits_it) && self.resident(0).own <= parent.resident(0).own
    }

    /// Its memory with each page divided among those who share it. Slow: the kernel walks every page.
    pub fn share(&self, resident: Resident) -> u64 {
        match self.memory_file("smaps_rollup", "Pss:") {
            Some(text) => {
                let input = resident.input.min(kibibytes(&text, "Pss_Shmem:"));
                (kibibytes(&text, "Pss:") + kibibytes(&text, "SwapPss:")).saturating_sub(input)
            }
            // It is ending, or refuses to be examined.
            None => self.resident(resident.input_span).own,
        }
    }
}

/// The system call that a thread is blocked in, with its first argument.
fn blocking_call(thread: &str) -> Option<(libc::c_long, u64)> {
    let text = kernel_text(format!("{thread}/syscall"));
    let mut words = text.split(' ');
    let call = words.next()?.parse().ok()?;
    Some((call, u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?))
}

fn waits_in_vfork(thread: &str) -> Option<bool> {
    const FLAGS: u64 = (libc::CLONE_VM | libc::CLONE_VFORK) as u64;
    Some(match blocking_call(thread)? {
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_vfork, _) => true,
        (call, flags) => call == libc::SYS_clone && flags & FLAGS == FLAGS,
    })
}

fn kibibytes(text: &str, key: &str) -> u64 {
    keyed_number(text, key).unwrap_or(0) << 10
}

/// The bytes in open files on `device` that have no name.
pub fn unlinked_bytes(processes: &[Process], device: u64) -> u64 {
    let tables = processes.iter().flat_map(|it| fs::read_dir(format!("/proc/{}/fd", it.pid)));
    let files = tables.flatten().flatten().filter_map(|entry| fs::metadata(entry.path()).ok());
    let unlinked = files.filter(|file| file.nlink() == 0 && file.dev() == device);
    unlinked.map(|file| (file.ino(), file.blocks() * 512)).collect::<HashMap<_, _>>().values().sum()
}

#[derive(PartialEq, Eq)]
pub enum Activity {
    Working,
    /// No thread runs, and one is blocked reading the standard input.
    Reading,
    Asleep,
}

/// `input` is the inode of the pipe that is their standard input.
pub fn activity(processes: &[Process], input: u64) -> Activity {
    let reads_input = |thread: &String| {
        let (call, descriptor) = blocking_call(thread)?;
        let file = fs::metadata(format!("{thread}/fd/{descriptor}")).ok()?;
        Some([libc::SYS_read, libc::SYS_readv].contains(&call) && file.ino() == input)
    };
    let is_working = |thread: &String| {
        matches!(stat_fields(&kernel_text(format!("{thread}/stat"))).next(), Some("R" | "D"))
    };
    let threads = || processes.iter().flat_map(|process| &process.threads);
    // In this order: a reader that is blocked stays so, and then hands no more work to the others.
    let reading = threads().any(|thread| reads_input(thread) == Some(true));
    match (threads().any(is_working), reading) {
        (true, _) => Activity::Working,
        (false, true) => Activity::Reading,
        (false, false) => Activity::Asleep,
    }
}

pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub cpu: Duration,
    /// The peak resident size of the largest among it and the children it waited for.
    pub peak: Peak,
}

pub enum Peak {
    Reported(u64),
    /// From its page faults, which may count a page many times.
    Estimated(u64),
}

/// `Ok(None)` if the child has not ended; an error if there is no such child.
pub fn reap(pid: i32, flags: i32) -> std::io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut used: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    let pid = unsafe { libc::wait4(pid, &mut status, flags | libc::__WALL, &mut used) };
    crate::system::checked(pid)?;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(used.ru_utime) + time(used.ru_stime);
    Ok((pid != 0).then(|| Reaped { pid, status, cpu, peak: peak(&used) }))
}

/// The kernel starts a child's peak at the size of its parent, so a peak no higher than ours is not the child's.
fn peak(child: &libc::rusage) -> Peak {
    /// The kernel counts pages in batches.
    const MARGIN_KIB: libc::c_long = 1024;
    // SAFETY: all zeros is a valid `rusage`.
    let mut own: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut own) };
    let reported = (child.ru_maxrss as u64) << 10;
    if child.ru_maxrss > own.ru_maxrss + MARGIN_KIB {
        Peak::Reported(reported)
    } else {
        let faults = (child.ru_minflt + child.ru_majflt) as u64;
        Peak::Estimated(reported.min(faults * rustix::param::page_size() as u64))
    }
}

/// Kills and reaps until no descendant is left.
pub fn end_all(cookie: Cookie, mut note: impl FnMut(Reaped)) {
    loop {
        match reap(-1, libc::WNOHANG) {
            Ok(Some(reaped)) => note(reaped),
            Ok(None) => {
                if std::process::id() == 1 {
                    // Reaches this PID namespace only.
                    cookie.kill(-1);
                } else {
                    // The id of our own child, or of a group that it leads, cannot have been reused.
                    // Its children become ours for the next round.
                    for child in own_children() {
                        cookie.kill(-child);
                        cookie.kill(child);
                    }
                }
                std::thread::sleep(Duration::from_micros(200));
            }
            Err(_) => return,
        }
    }
}
