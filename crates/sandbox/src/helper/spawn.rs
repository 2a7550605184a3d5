//! Starts a program in the manner of `vfork`, and confines it on the way to `exec`.

use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::{Signal, chroot, fchdir, set_parent_process_death_signal, setrlimit};

use super::identity::USER_NAME;
use super::landlock::Ruleset;
use super::scratch::Place;
use super::seccomp::Filter;
use super::tree;
use crate::cgroup::Cgroup;
use crate::resources::ResourceLimits;
use crate::system::{Doing, checked};
use crate::wire::Channel;

const STACK: usize = 64 << 10;

pub struct Launch<'a> {
    pub command: &'a [OsString],
    /// Set on top of the small fixed environment.
    pub environment: &'a [(OsString, OsString)],
    pub streams: &'a [File; 3],
    pub scratch: BorrowedFd<'a>,
    /// The scratch folder as the program names it.
    pub home: &'a Path,
    pub root: Option<BorrowedFd<'a>>,
    pub ruleset: Option<Ruleset>,
    pub cgroup: Option<&'a Cgroup>,
    pub place: &'a Place,
    pub limits: ResourceLimits,
    /// Where the runner has none for it to inherit: its filter, and where to send the listener.
    pub filter: Option<(&'a Filter, &'a Channel)>,
}

pub struct Child {
    /// Also its process group.
    pub pid: i32,
    /// Readable once it has ended.
    pub handle: OwnedFd,
}

/// Shared with the child, which may not allocate.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    born_in_cgroup: bool,
    reached_exec: bool,
    errno: Option<i32>,
}

impl Launch<'_> {
    /// The inner error is the errno with which the kernel refused the command.
    pub fn spawn(&self) -> io::Result<Result<Child, i32>> {
        let arguments = self.command.iter().map(|word| CString::new(word.as_bytes()));
        let (Ok(arguments), Ok(environment)) =
            (arguments.collect::<Result<Vec<_>, _>>(), self.environment())
        else {
            return Ok(Err(libc::EINVAL));
        };
        let pointers = |strings: &[CString]| {
            strings.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect()
        };
        let mut shared = Shared {
            launch: self,
            arguments: pointers(&arguments),
            environment: pointers(&environment),
            born_in_cgroup: false,
            reached_exec: false,
            errno: None,
        };
        let child = start(&mut shared).doing("starting a process")?;
        let Some(errno) = shared.errno else { return Ok(Ok(child)) };
        tree::reap(child.pid, 0)?;
        if shared.reached_exec {
            return Ok(Err(errno));
        }
        Err(io::Error::from_raw_os_error(errno)).doing("confining a process")
    }

    pub fn environment(&self) -> Result<Vec<CString>, std::ffi::NulError> {
        let home = self.home.as_os_str().as_bytes();
        let mut variables: Vec<(&[u8], &[u8])> = vec![
            (b"PATH", b"/usr/local/bin:/usr/bin:/bin"),
            (b"LANG", b"C.UTF-8"),
            (b"HOME", home),
            (b"TMPDIR", home),
            (b"USER", USER_NAME.as_bytes()),
        ];
        for (name, value) in self.environment {
            variables.retain(|(earlier, _)| *earlier != name.as_bytes());
            variables.push((name.as_bytes(), value.as_bytes()));
        }
        variables.iter().map(|&(name, value)| CString::new([name, b"=", value].concat())).collect()
    }
}

fn start(shared: &mut Shared) -> io::Result<Child> {
    #[repr(align(16))]
    struct Stack([std::mem::MaybeUninit<u8>; STACK]);
    let mut stack = Stack([std::mem::MaybeUninit::uninit(); STACK]);
    let stack = stack.0.as_mut_ptr_range();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD;
    let mut handle: c_int = -1;
    let mut pid = -1;

    #[cfg(target_arch = "x86_64")]
    if let Some(folder) = shared.launch.cgroup.and_then(|cgroup| cgroup.folder.as_ref()) {
        // Moving into a version 2 cgroup waits milliseconds for a lock; being born there does not.
        const CLONE_INTO_CGROUP: u64 = 1 << 33;
        // SAFETY: all zeros is a valid `clone_args`.
        let mut arguments: libc::clone_args = unsafe { std::mem::zeroed() };
        arguments.flags = flags as u64 | CLONE_INTO_CGROUP;
        arguments.pidfd = &raw mut handle as u64;
        arguments.exit_signal = libc::SIGCHLD as u64;
        (arguments.stack, arguments.stack_size) = (stack.start as u64, STACK as u64);
        arguments.cgroup = std::os::fd::AsRawFd::as_raw_fd(folder) as u64;
        shared.born_in_cgroup = true;
        // SAFETY: as for `clone` below, which the C library wraps in the same few instructions. The child
        // starts on its own stack, and never comes back from the call.
        unsafe {
            std::arch::asm!(
                "syscall", "test rax, rax", "jnz 2f", "mov rdi, r12", "call r13", "ud2", "2:",
                inout("rax") libc::SYS_clone3 => pid,
                in("rdi") &raw const arguments,
                in("rsi") size_of_val(&arguments),
                in("r9") shared.launch.place.cookie.0,
                in("r12") &raw mut *shared,
                in("r13") become_program as extern "C" fn(*mut c_void) -> c_int,
                out("rcx") _,
                out("r11") _,
            );
        }
        shared.born_in_cgroup = pid > 0;
    }
    if pid < 0 {
        let (flags, shared) = (flags | libc::SIGCHLD, (&raw mut *shared).cast());
        // SAFETY: this process has one thread and no signal handler, and is suspended until the child
        // has called `exec` or ended. So the child has the stack and `shared` to itself.
        pid = checked(unsafe {
            libc::clone(become_program, stack.end.cast(), flags, shared, &raw mut handle)
        })?;
    }
    // SAFETY: `CLONE_PIDFD` has stored a new descriptor there.
    Ok(Child { pid: pid as i32, handle: unsafe { OwnedFd::from_raw_fd(handle) } })
}

extern "C" fn become_program(shared: *mut c_void) -> c_int {
    // SAFETY: `start` passes its exclusive reference, and sleeps while we use it.
    let shared = unsafe { &mut *shared.cast::<Shared>() };
    let Err(error) = confine_and_execute(shared);
    shared.errno = error.raw_os_error();
    // SAFETY: ends the child without touching the memory that it shares.
    unsafe { libc::_exit(127) }
}

fn confine_and_execute(shared: &mut Shared) -> io::Result<Infallible> {
    let launch = shared.launch;
    let to_join = launch.cgroup.filter(|_| !shared.born_in_cgroup);
    for join_file in to_join.iter().flat_map(|cgroup| &cgroup.join_files) {
        rustix::io::write(join_file, b"0")?;
    }
    // SAFETY: the call takes no pointer.
    unsafe { launch.place.cookie.call(libc::SYS_setpgid, [0; 5]) }?;
    rustix::stdio::dup2_stdin(&launch.streams[0])?;
    rustix::stdio::dup2_stdout(&launch.streams[1])?;
    rustix::stdio::dup2_stderr(&launch.streams[2])?;
    if let Some(root) = launch.root {
        fchdir(root)?;
        chroot(c".")?;
    }
    fchdir(launch.scratch)?;
    if let Some(ruleset) = &launch.ruleset {
        ruleset.enforce()?;
    }
    launch.place.identity.assume()?;
    if let Some((filter, runner)) = launch.filter
        && let Some(listener) = filter.install()?
    {
        runner.send_bytes(Channel::EMPTY, &[listener.as_fd()])?;
    }
    for (resource, limit) in launch.limits {
        setrlimit(resource, limit)?;
    }
    set_parent_process_death_signal(Some(Signal::KILL))?;
    shared.reached_exec = true;
    let [arguments, environment] = [&shared.arguments, &shared.environment].map(|it| it.as_ptr());
    let words = [shared.arguments[0] as usize, arguments as usize, environment as usize, 0, 0];
    // SAFETY: both lists hold strings that outlive the call, and end with a null pointer.
    let refused = unsafe { launch.place.cookie.call(libc::SYS_execve, words) }.err();
    Err(refused.unwrap_or_else(io::Error::last_os_error))
}
