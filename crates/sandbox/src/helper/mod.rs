//! The two processes behind a container.
//!
//! The keeper stays outside, and clears up however the runner ends. The runner, its child, spawns and
//! watches the programs; with namespaces it is their PID 1. Both leave when the judge's socket closes.

mod broker;
mod confinement;
mod host_kills;
mod identity;
mod landlock;
mod meter;
mod mounts;
mod policy;
mod runner;
mod scratch;
mod seccomp;
mod spawn;
mod temporary;
mod tree;
mod view;
mod waiting;
mod warm;
mod watch;

use std::fs::DirBuilder;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::path::Path;

use judge_model::Isolation;
use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, setsid, waitpid};

use crate::cgroup::Cgroup;
use crate::cookie::Cookie;
use crate::system::{Doing, checked};
use crate::wire::{Channel, HelperSetup, Notice};
use identity::Identity;
pub use identity::NOBODY;
pub use landlock::abi as landlock_abi;
pub use runner::clean_up;

/// A helper's `argv[0]`. Without the word "judge", so that killing the judge by name spares those who
/// clear up after it.
pub const NAME: &str = "sandbox-helper";

/// Call it first in `main`, before any thread starts. It does not return in a helper process.
pub fn serve_if_helper() {
    if std::env::args_os().next().is_none_or(|name| name != NAME) {
        return;
    }
    // SAFETY: the judge passes the socket as standard input, which nothing else here uses.
    let channel = Channel(unsafe { UnixStream::from_raw_fd(0) });
    let Ok((setup, _)) = channel.receive::<HelperSetup>() else { std::process::exit(1) };
    let folder = Path::new(&setup.folder);
    let parent = folder.parent().unwrap_or(folder).display();
    let made = (DirBuilder::new().mode(0o700).create(folder))
        .doing(format_args!("making a folder in {parent} (TMPDIR)"));
    let is_made = made.is_ok();
    if let Err(error) = made.and_then(|()| keep(&channel, &setup)) {
        let _ = channel.send(&Notice::from(error), &[]);
    }
    if is_made {
        clean_up(&setup, Cookie::default());
    }
    std::process::exit(0)
}

fn keep(channel: &Channel, setup: &HelperSetup) -> io::Result<()> {
    drop_inherited_state()?;
    rustix::thread::set_name(c"sandbox-keeper")?;
    set_child_subreaper(Some(getpid()))?;
    std::fs::metadata(tree::OWN_CHILDREN).doing("listing processes needs CONFIG_PROC_CHILDREN")?;
    let unfiltered = Cookie::default();
    let cgroup = (setup.cgroup.clone())
        .map(|paths| paths.create(unfiltered).and_then(|()| Cgroup::open(paths, unfiltered)));
    let cgroup = match cgroup.transpose() {
        Ok(cgroup) => cgroup,
        Err(error) => return channel.send(&Notice::NoCgroup(error.to_string()), &[]),
    };
    let identity = Identity::choose(setup.level)?;

    let (mut wait_for_maps, mut maps_written) = io::pipe()?;
    let Some(runner) = fork(setup.level)? else {
        drop(maps_written);
        if wait_for_maps.read_exact(&mut [0]).is_ok()
            && let Err(error) = runner::serve(channel, setup, identity, cgroup)
        {
            let _ = channel.send(&Notice::from(error), &[]);
        }
        // SAFETY: ends this process, without running the exit handlers that are the keeper's.
        unsafe { libc::_exit(0) }
    };
    let mapped = match setup.level {
        Isolation::Namespaces => identity.write_maps(runner),
        _ => Ok(()),
    };
    let mapped = mapped.doing("mapping users into a namespace");
    let released = mapped.and_then(|()| maps_written.write_all(&[0]));
    drop(maps_written);
    let _ = rustix::io::retry_on_intr(|| waitpid(Some(runner), WaitOptions::empty()));
    tree::end_all(unfiltered, |_| ());
    released
}

/// Programs inherit from the helper, so it keeps nothing of whoever started the judge.
fn drop_inherited_state() -> io::Result<()> {
    // Out of reach of the terminal, and of signals to the judge's process group.
    setsid()?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // Where the host hands out huge pages unasked, touching one byte would take 2 MiB.
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    let open = std::fs::read_dir("/proc/self/fd")?.flatten();
    let open: Vec<i32> =
        open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: nothing in this process owns a descriptor above 2 yet, or relies on a signal handler.
    unsafe {
        for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let nothing: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &nothing, std::ptr::null_mut());
    }
    Ok(())
}

/// `None` in the child.
fn fork(level: Isolation) -> io::Result<Option<Pid>> {
    const NAMESPACES: i32 = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWUTS;
    let (flags, step) = match level {
        Isolation::Namespaces => (NAMESPACES, "creating namespaces"),
        _ => (0, "starting a process"),
    };
    let flags = (flags | libc::SIGCHLD) as usize;
    // SAFETY: with no new stack this is `fork`, and the process has one thread.
    let pid = unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) };
    Ok(Pid::from_raw(checked(pid).doing(step)? as i32))
}
