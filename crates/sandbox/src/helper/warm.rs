//! An interpreter that stays started in the container, and forks a process for each run.
//!
//! It is started as a program is, but outside the cgroup and the Landlock rules, which differ from run to
//! run. It is told nothing of a run: its fork is, which puts itself under those before it answers. A fork
//! is the runner's child like any program.

use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};
use std::{io, iter};

use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::broker::Listener;
use super::spawn::{Child, Launch};
use super::tree::{self, Process};

use crate::system::{readable, wait_for};
use crate::wire::{Channel, StartCost};

/// With namespaces the interpreter has this id, and the filter keeps programs from naming it.
pub const WARM_PID: i32 = 30_000;
/// After this the run starts cold.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Warm {
    pub pid: i32,
    pub cost: StartCost,
    /// Its forks are then born there, which is far quicker than moving into a cgroup of version 2.
    is_in_cgroup: bool,
    channel: Channel,
}

impl Warm {
    /// `launch` starts it with the other end of `ours` for its streams, and says if that was in the cgroup.
    /// It may have left a process if this fails.
    pub fn start(
        launch: impl FnOnce() -> io::Result<(Child, bool)>,
        ours: UnixStream,
        listener: &Listener,
    ) -> io::Result<Self> {
        let (Child { pid, .. }, is_in_cgroup) = launch()?;
        // Anything else that it prints, a cold start would print in every run.
        let [start, all] = numbers(&ours, listener)?.map(Duration::from_micros);
        let process = Process { pid, parent: None, threads: vec![format!("/proc/{pid}")] };
        let cost = StartCost { start, all, memory: process.resident(0).own };
        Ok(Self { pid, cost, is_in_cgroup, channel: Channel(ours) })
    }

    /// No code of the program has run if this fails, but a process may be left.
    pub fn fork(&self, launch: &Launch, listener: &Listener) -> io::Result<Child> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_write_timeout(Some(PATIENCE))?;
        self.channel.send_bytes(b"+", &[theirs.as_fd()])?;
        drop(theirs);
        let join_files = launch.cgroup.iter().filter(|_| !self.is_in_cgroup);
        let descriptors: Vec<BorrowedFd> = (launch.streams.iter().map(AsFd::as_fd))
            .chain([launch.scratch])
            .chain(launch.ruleset.iter().map(AsFd::as_fd))
            .chain(join_files.flat_map(|it| &it.join_files).map(AsFd::as_fd))
            .collect();
        let mut channel = Channel(ours);
        channel.send_bytes(&request(launch)?, &descriptors)?;
        let [pid] = numbers(&channel.0, listener)?.map(|it| it as i32);
        let handle: OwnedFd =
            pidfd_open(Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData)?, PidfdFlags::empty())?;
        // SAFETY: the call takes no pointer.
        unsafe {
            launch.place.cookie.call(libc::SYS_setpgid, [pid as usize, pid as usize, 0, 0, 0])
        }?;
        channel.0.write_all(b"+")?;
        Ok(Child { pid, handle })
    }

    /// Whether it is the runner's only child, and so nothing is left of a run.
    pub fn is_alone(&self) -> bool {
        tree::own_children() == [self.pid]
    }
}

/// Eight digits for the length, and then with a NUL between them: whether there is a ruleset and each
/// limit's number and values; the number of words in the command; those; and the variables.
fn request(launch: &Launch) -> io::Result<Vec<u8>> {
    let mut header = u8::from(launch.ruleset.is_some()).to_string();
    for (resource, limit) in launch.limits {
        let [soft, hard] = [limit.current, limit.maximum].map(|it| it.map_or(-1, |it| it as i64));
        header += &format!(" {} {soft} {hard}", resource as u32);
    }
    let (command, variables) = (launch.command, launch.environment()?);
    if command.iter().any(|word| word.as_bytes().contains(&0)) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let count = command.len().to_string();
    let fields = (iter::once(header.as_bytes()).chain([count.as_bytes()]))
        .chain(command.iter().map(|it| it.as_bytes()))
        .chain(variables.iter().map(|it| it.as_bytes()));
    let body = Vec::from_iter(fields).join(&0);
    Ok([format!("{:08}", body.len()).into_bytes(), body].concat())
}

/// A line of them. The sender's calls to the runner are answered meanwhile.
fn numbers<const N: usize>(mut socket: &UnixStream, listener: &Listener) -> io::Result<[u64; N]> {
    let began = Instant::now();
    loop {
        let left = PATIENCE.checked_sub(began.elapsed()).ok_or(io::ErrorKind::TimedOut)?;
        match wait_for([readable(&socket), readable(&listener.descriptor)], left)? {
            [true, _] => break,
            [_, true] => listener.allow_only_mappings(),
            _ => {}
        }
    }
    let mut line = [0; 64];
    let length = socket.read(&mut line)?;
    let words = str::from_utf8(&line[..length]).unwrap_or_default().split_whitespace();
    let found = words.map(|it| it.parse().ok()).collect::<Option<Vec<u64>>>();
    found.and_then(|it| it.try_into().ok()).ok_or(io::ErrorKind::InvalidData.into())
}
