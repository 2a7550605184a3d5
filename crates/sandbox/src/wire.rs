//! What the judge and a helper say to each other, and the socket that carries it.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use judge_model::{Isolation, Withheld};
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Interpreter, cgroup};

/// The name of the memory file that is a program's standard input.
pub const INPUT_NAME: &str = "judge-input";

/// The first message to a helper.
#[derive(Clone, Serialize, Deserialize)]
pub struct HelperSetup {
    pub level: Isolation,
    pub landlock_abi: u32,
    pub hidden: Vec<OsString>,
    /// Both to be made by the helper, which is there to remove them even if the judge is not.
    pub folder: OsString,
    pub cgroup: Option<cgroup::Paths>,
    /// At the `landlock` level, the runner stands in for `/tmp`, `/dev/shm` and the user's entry. That
    /// slows every call on a path, so such a container is only for a run that needs it, and only one.
    pub has_stand_ins: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with the three standard streams.
    Run(RunRequest),
    /// For the runs that follow.
    Interpreter(Interpreter),
    /// The scratch folder is filled.
    Go,
    Stop,
    /// This much time, in all, does not count against the wall limit.
    Excuse(Duration),
    /// Stop the wall clock, or let it run. The latter lapses unless it is repeated.
    Pause(bool),
    /// Send [`Notice::BlockedOnRead`] once the program waits for input.
    ReportBlockedRead,
    /// Likewise, but only where the kernel shows it.
    ReportWaiting,
    /// The judge is done with the scratch folder. It may keep files of it open.
    Release {
        keeps_files: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct RunRequest {
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<OsString>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub stack: Option<u64>,
    pub output: u64,
    pub scratch: u64,
    pub is_solution: bool,
    /// Send [`Notice::Scratch`], wait for [`Order::Go`], and keep the folder until [`Order::Release`].
    pub shares_scratch: bool,
    /// Send [`Notice::Files`] before the end, if the program printed nothing and left any.
    pub lists_files: bool,
    /// Send [`Notice::Busy`] as the run goes on.
    pub reports_progress: bool,
    /// Its streams may be pseudo-terminals.
    pub is_attended: bool,
    /// The program is to be a fork of the last [`Order::Interpreter`], if that can be done.
    pub is_warm: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Notice {
    /// With whether the runner can answer a program's calls.
    Ready(bool),
    /// The helper gives up.
    Failed(String),
    /// It gives up, because the kernel lacks a call.
    Unsupported(String),
    /// It gives up, and would do without a cgroup.
    NoCgroup(String),
    /// Comes with the folder.
    Scratch,
    /// The time so far spent on a CPU or waiting for one.
    Busy(Duration),
    BlockedOnRead,
    /// At the top of the scratch folder.
    Files(Vec<String>),
    /// With the errno of `exec`.
    NotStarted(i32),
    /// No process of the run is left.
    Ended(ExitReport),
    /// Likewise, but it is to be repeated in a container with stand-ins.
    NeedsStandIns,
}

impl From<io::Error> for Notice {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::Unsupported => Self::Unsupported(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ExitReport {
    /// As `wait` gives it.
    pub status: i32,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub withheld: Option<Withheld>,
    /// The least that was seen free on the scratch folder's disk.
    pub least_free_disk: u64,
    /// If it was a fork of a warm interpreter.
    pub start_cost: Option<StartCost>,
}

/// What a warm interpreter took.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StartCost {
    /// The CPU time until a cold one would have begun its program.
    pub start: Duration,
    /// With all that it loaded.
    pub all: Duration,
    pub memory: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Ordered,
}

/// Each message is a length, its bytes in postcard's format, and a few descriptors.
pub struct Channel(pub UnixStream);

const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(8));

impl Channel {
    /// The message `()`, for a sender that may not allocate.
    pub const EMPTY: &[u8] = &[0; 4];

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(1024);
        bytes.extend([0; 4]);
        postcard::to_io(message, &mut bytes).map_err(io::Error::other)?;
        let length = (bytes.len() - 4) as u32;
        bytes[..4].copy_from_slice(&length.to_ne_bytes());
        self.send_bytes(&bytes, descriptors)
    }

    pub fn send_bytes(&self, mut rest: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        while !rest.is_empty() {
            let part = [IoSlice::new(rest)];
            let sent =
                retry_on_intr(|| sendmsg(&self.0, &part, &mut control, SendFlags::NOSIGNAL))?;
            rest = &rest[sent..];
            control.clear();
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let part = &mut [IoSliceMut::new(&mut length)];
            recvmsg(&self.0, part, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        (&self.0).read_exact(&mut length[received.bytes..])?;
        let mut bytes = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut bytes)?;
        Ok((postcard::from_bytes(&bytes).map_err(io::Error::other)?, descriptors))
    }
}
