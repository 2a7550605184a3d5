//! The system calls that programs may not make, and those that the [runner](super::broker) answers.
//!
//! A refused call fails with an error, so that runtimes which probe go on. The first rule to match holds.

use judge_model::Isolation;
use libc::*;

use super::landlock::{ABI_SIGNALS, ABI_TRUNCATE};
use super::warm::WARM_PID;

/// Calls from this number on came after the list was drawn up, and seem not to exist. So do x32's.
pub const FIRST_UNKNOWN: u32 = 463;

/// Has this number on every architecture, but not a name.
const FCHMODAT2: c_long = 452;
#[cfg(target_arch = "x86_64")]
const RENAMEAT: c_long = SYS_renameat;
#[cfg(target_arch = "aarch64")]
pub const RENAMEAT: c_long = 38;

pub const SIGNAL_CALLS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// Those that change modes, owners or times.
#[rustfmt::skip]
pub const METADATA_CALLS: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_utime,
    #[cfg(target_arch = "x86_64")] SYS_utimes,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
];

/// How much the runner does for programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    /// It cannot hear their calls.
    None,
    /// It answers only calls that most programs never make.
    Usual,
    /// It also hears every call on a path.
    StandIns,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// Zero pretends success.
    Errno(i32),
    AskRunner,
}

pub const ABSENT: Answer = Answer::Errno(ENOSYS);
const REFUSED: Answer = Answer::Errno(EPERM);
const UNSUPPORTED: Answer = Answer::Errno(EOPNOTSUPP);
const IGNORED: Answer = Answer::Errno(0);

pub struct Rule {
    pub call: c_long,
    /// All must hold.
    pub conditions: Vec<Condition>,
    pub answer: Answer,
}

/// The number of an argument, and a mask for its low half.
type Masked = (u32, i32);

/// Holds if the argument is among the values; or, if not `among`, is not.
pub struct Condition {
    pub argument: Masked,
    pub among: bool,
    pub values: Vec<i32>,
}

#[derive(Default)]
struct Rules(Vec<Rule>);

impl Rules {
    fn always(&mut self, answer: Answer, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| Rule { call, conditions: Vec::new(), answer }));
    }

    fn when(&mut self, answer: Answer, call: c_long, argument: Masked, values: &[i32]) {
        self.0.push(Rule { call, conditions: vec![among(argument, values)], answer });
    }

    fn unless(&mut self, answer: Answer, call: c_long, argument: Masked, values: &[i32]) {
        self.0.push(Rule { call, conditions: vec![outside(argument, values)], answer });
    }
}

fn among(argument: Masked, values: &[i32]) -> Condition {
    Condition { argument, among: true, values: values.into() }
}

fn outside(argument: Masked, values: &[i32]) -> Condition {
    Condition { among: false, ..among(argument, values) }
}

pub fn rules(level: Isolation, landlock_abi: u32, service: Service) -> Vec<Rule> {
    let mut rules = Rules::default();
    let guarded = if service == Service::None { REFUSED } else { Answer::AskRunner };
    at_every_level(&mut rules, guarded);
    if level == Isolation::Landlock {
        beside_landlock(&mut rules, landlock_abi, guarded);
    }
    // Last, because the runner may let these proceed.
    if service != Service::None {
        served(&mut rules, level, service);
    }
    rules.0
}

/// With namespaces, programs have the user of the warm interpreter. To them its id is nobody's.
pub fn around_warm_interpreter() -> Vec<Rule> {
    let mut rules = Rules::default();
    for call in SIGNAL_CALLS.into_iter().chain([SYS_pidfd_open, SYS_getpgid, SYS_getsid]) {
        rules.when(Answer::Errno(ESRCH), call, (0, !0), &[WARM_PID, -WARM_PID]);
    }
    rules.when(REFUSED, SYS_kill, (0, !0), &[-1]);
    rules.when(REFUSED, SYS_setpgid, (1, !0), &[WARM_PID]);
    rules.0
}

#[rustfmt::skip]
fn served(rules: &mut Rules, level: Isolation, service: Service) {
    const ASK: Answer = Answer::AskRunner;
    // What may be the input: descriptor 0, or a mebibyte of any file that the loader is not mapping.
    for likely in [among((4, !0), &[0]), outside((1, !0xF_FFFF), &[0])] {
        let conditions = vec![among((3, MAP_ANONYMOUS | MAP_DENYWRITE), &[0]), likely];
        rules.0.push(Rule { call: SYS_mmap, conditions, answer: ASK });
    }
    // What may be the output, or the first file in /tmp.
    rules.unless(ASK, SYS_openat, (2, O_ACCMODE | O_CREAT), &[O_RDONLY]);
    #[cfg(target_arch = "x86_64")]
    rules.unless(ASK, SYS_open, (1, O_ACCMODE | O_CREAT), &[O_RDONLY]);
    #[cfg(target_arch = "x86_64")]
    rules.always(ASK, &[SYS_creat]);
    if level == Isolation::Landlock {
        rules.always(ASK, &[SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_linkat, RENAMEAT, SYS_renameat2]);
        #[cfg(target_arch = "x86_64")]
        rules.always(ASK, &[SYS_mkdir, SYS_mknod, SYS_symlink, SYS_link, SYS_rename]);
    }
    if service == Service::StandIns {
        rules.always(ASK, &[
            SYS_openat, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_unlinkat, SYS_chdir, SYS_execve,
            SYS_truncate, SYS_statfs,
        ]);
        // With a descriptor, these are `fstat`.
        rules.when(ASK, SYS_newfstatat, (0, !0), &[AT_FDCWD]);
        rules.when(ASK, SYS_statx, (0, !0), &[AT_FDCWD]);
        #[cfg(target_arch = "x86_64")]
        rules.always(ASK, &[SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rmdir]);
    }
}

#[rustfmt::skip]
fn at_every_level(rules: &mut Rules, guarded: Answer) {
    // The network. A datagram socket could send to any named one, without connecting.
    rules.unless(REFUSED, SYS_socket, (0, !0), &[AF_UNIX]);
    rules.unless(REFUSED, SYS_socket, (1, 0xF), &[SOCK_STREAM]);
    rules.unless(REFUSED, SYS_socketpair, (0, !0), &[AF_UNIX]);
    rules.unless(REFUSED, SYS_socketpair, (1, 0xF), &[SOCK_STREAM, SOCK_SEQPACKET]);
    // Even a read-only mount lets a program connect to a socket in it.
    rules.always(guarded, &[SYS_connect]);

    // State that outlives a run or is shared with others, and memory that no process would show.
    rules.always(ABSENT, &[
        SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
        SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
        SYS_add_key, SYS_request_key, SYS_keyctl, SYS_memfd_create, SYS_memfd_secret,
        SYS_inotify_add_watch, SYS_fanotify_init,
    ]);
    // As on a file system without them, so that `cp -p` and the like go on.
    rules.always(UNSUPPORTED, &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr]);
    // Go's build cache insists on locking, so locks succeed and do nothing.
    rules.always(IGNORED, &[SYS_flock, SYS_sync, SYS_syncfs]);
    rules.when(IGNORED, SYS_fcntl, (1, !0), &[F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW]);
    const F_SETOWN_EX: i32 = 15;
    const F_SET_RW_HINT: i32 = 1036;
    rules.when(REFUSED, SYS_fcntl, (1, !0), &[F_SETLEASE, F_NOTIFY, F_SETOWN, F_SETOWN_EX, F_SET_RW_HINT]);
    // Node aborts if it cannot put back the settings of a terminal.
    let settings = [TCSETS, TCSETSW, TCSETSF, TCSETS2, TCSETSW2, TCSETSF2];
    rules.when(IGNORED, SYS_ioctl, (1, !0), &settings.map(|request| request as i32));
    let harmless = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    rules.unless(Answer::Errno(ENOTTY), SYS_ioctl, (1, !0), &harmless.map(|request| request as i32));

    // Other processes. Runtimes ask for the usual policy for each thread, and Mono complains on stdout of a refusal.
    rules.when(IGNORED, SYS_sched_setscheduler, (1, !0), &[SCHED_OTHER]);
    rules.always(REFUSED, &[
        SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_kcmp,
        SYS_pidfd_getfd, SYS_migrate_pages, SYS_move_pages, SYS_setpriority, SYS_ioprio_set,
        SYS_sched_setparam, SYS_sched_setscheduler, SYS_sched_setattr,
    ]);
    rules.unless(REFUSED, SYS_prlimit64, (0, !0), &[0]);
    rules.unless(REFUSED, SYS_sched_setaffinity, (0, !0), &[0]);

    // Ways to new privileges or round this filter. `clone3` hides its flags behind a pointer.
    rules.always(REFUSED, &[SYS_unshare, SYS_setns]);
    rules.when(REFUSED, SYS_clone, (0, CLONE_NEWUSER), &[CLONE_NEWUSER]);
    rules.always(ABSENT, &[
        SYS_clone3, SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog,
        SYS_open_by_handle_at, SYS_seccomp,
    ]);
}

#[rustfmt::skip]
fn beside_landlock(rules: &mut Rules, abi: u32, guarded: Answer) {
    // No ABI governs metadata, and a filter cannot tell the scratch folder from the rest.
    rules.always(guarded, METADATA_CALLS);
    rules.always(ABSENT, &[FCHMODAT2]);
    rules.always(UNSUPPORTED, &[
        SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_getxattr, SYS_lgetxattr, SYS_listxattr,
        SYS_llistxattr,
    ]);
    // It can take disk space beyond the limit on a file's size.
    rules.always(UNSUPPORTED, &[SYS_fallocate]);
    // One process group holds the whole run, so that one signal ends it.
    rules.always(guarded, &[SYS_setsid, SYS_setpgid]);
    // Abstract names are the whole host's.
    rules.always(guarded, &[SYS_bind]);

    if abi < ABI_TRUNCATE {
        rules.always(REFUSED, &[SYS_truncate]);
        rules.always(ABSENT, &[SYS_openat2]);
        // Opening with `O_TRUNC` empties a file even where no right to write is asked for.
        let (mask, without_writing) = (O_TRUNC | O_ACCMODE, [O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE]);
        rules.when(REFUSED, SYS_openat, (2, mask), &without_writing);
        #[cfg(target_arch = "x86_64")]
        rules.when(REFUSED, SYS_open, (1, mask), &without_writing);
    }
    if abi < ABI_SIGNALS {
        rules.always(ABSENT, &[SYS_pidfd_send_signal]);
        rules.always(Answer::AskRunner, &SIGNAL_CALLS);
    }
}
