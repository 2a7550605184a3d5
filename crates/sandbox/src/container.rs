//! The judge's handle on one helper, which runs one program at a time.

use std::io;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use judge_model::{Isolation, Policy};

use crate::cookie::Cookie;
use crate::leftovers::Claim;
use crate::system::Doing;
use crate::wire::{Channel, HelperSetup, Notice, Order};
use crate::{Interpreter, SandboxError, cgroup, helper};

/// Why an attempt at a run gave no result.
#[derive(Debug, thiserror::Error)]
pub enum ContainerError {
    /// The container died or gave up; another may do better.
    #[error("{0}")]
    Lost(String),
    #[error("the program needs a /tmp")]
    NeedsStandIns,
    #[error("a cold start could change the verdict")]
    NeedsColdStart,
    #[error(transparent)]
    Final(#[from] SandboxError),
}

impl From<io::Error> for ContainerError {
    fn from(error: io::Error) -> Self {
        Self::Final(SandboxError::Host(format!("cannot run a program: {error}")))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("making a cgroup: {0}")]
    NoCgroup(String),
    #[error(transparent)]
    Other(#[from] io::Error),
}

pub struct SandboxSettings {
    /// A program that calls [`serve_if_helper`](crate::serve_if_helper) first, built with this very crate.
    pub helper: PathBuf,
    pub policy: Policy,
    /// How many runs there will be at once.
    pub slots: usize,
    /// Absolute paths that stay unreadable even inside a system or toolchain folder.
    /// A [`RunSpec::readable`] path inside one of them is still readable.
    pub hidden: Vec<PathBuf>,
    /// Where each container gets a folder.
    pub temporary_folder: PathBuf,
    pub may_use_cgroup: bool,
    /// To test what older kernels get.
    pub highest_landlock_abi: Option<u32>,
    pub warm_starts: WarmStarts,
}

/// When a run is a fork of its [`Interpreter`](crate::Interpreter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WarmStarts {
    Never,
    /// Once a few runs have suggested that starting one will pay.
    #[default]
    WhenBusy,
    Always,
}

/// What all containers of one sandbox have in common.
pub struct ContainerSettings {
    pub options: SandboxSettings,
    pub level: Isolation,
    pub landlock_abi: u32,
    /// The judge's own, or why it cannot be used.
    pub cgroup: io::Result<cgroup::Paths>,
    pub claim: Claim,
}

pub struct Container {
    pub channel: Channel,
    /// Its runner can answer a program's calls. The kernel allows one such process above each program.
    pub answers_calls: bool,
    /// For the run at hand.
    pub is_warm: bool,
    /// The one that it was last told of.
    interpreter: Option<Arc<Interpreter>>,
    keeper: Child,
    setup: HelperSetup,
}

impl Container {
    pub fn start(settings: &ContainerSettings, has_stand_ins: bool) -> Result<Self, StartError> {
        let temporary = &settings.options.temporary_folder;
        let parent = (temporary.canonicalize())
            .doing(format_args!("making a folder in {} (TMPDIR)", temporary.display()))?;
        let name = settings.claim.new_name();
        let (ours, theirs) = UnixStream::pair()?;
        // A fresh image, since a program's peak memory starts at that of the process that spawns it.
        let keeper = Command::new(&settings.options.helper)
            .arg0(helper::NAME)
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .doing("starting a helper process")?;
        let setup = HelperSetup {
            level: settings.level,
            landlock_abi: settings.landlock_abi,
            hidden: settings.options.hidden.iter().map(Into::into).collect(),
            cgroup: settings.cgroup.as_ref().ok().map(|own| own.child(name.as_ref())),
            folder: parent.join(name).into(),
            has_stand_ins,
        };
        let mut container = Self {
            channel: Channel(ours),
            answers_calls: false,
            is_warm: false,
            interpreter: None,
            keeper,
            setup,
        };
        container.channel.send(&container.setup, &[]).doing("reaching a helper process")?;
        match container.channel.receive().doing("hearing from a helper process")?.0 {
            Notice::NoCgroup(cause) => Err(StartError::NoCgroup(cause)),
            Notice::Failed(cause) => Err(io::Error::other(cause).into()),
            Notice::Unsupported(cause) => {
                Err(io::Error::new(io::ErrorKind::Unsupported, cause).into())
            }
            notice => {
                container.answers_calls = matches!(notice, Notice::Ready(true));
                Ok(container)
            }
        }
    }

    /// Has the next run be a fork of that, if any.
    pub fn use_interpreter(
        &mut self,
        wanted: Option<&Arc<Interpreter>>,
    ) -> Result<(), ContainerError> {
        self.is_warm = wanted.is_some();
        if let Some(wanted) = wanted.filter(|it| self.interpreter.as_ref() != Some(it)) {
            self.send(&Order::Interpreter(Interpreter::clone(wanted)), &[])?;
            self.interpreter = Some(wanted.clone());
        }
        Ok(())
    }

    pub fn send(&self, order: &Order, descriptors: &[BorrowedFd]) -> Result<(), ContainerError> {
        self.channel.send(order, descriptors).map_err(died)
    }

    pub fn receive(&self) -> Result<(Notice, Vec<OwnedFd>), ContainerError> {
        match self.channel.receive().map_err(died)? {
            (Notice::Failed(cause) | Notice::Unsupported(cause), _) => {
                Err(ContainerError::Lost(cause))
            }
            received => Ok(received),
        }
    }

    /// Its programs find the host's `/tmp`, closed to them, and another container could give them their own.
    pub fn lacks_stand_ins(&self) -> bool {
        self.setup.level == Isolation::Landlock && self.answers_calls && !self.setup.has_stand_ins
    }

    /// Tells the helper to end its run, if any, and to leave.
    pub fn shut_down(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Write);
    }
}

fn died(_: io::Error) -> ContainerError {
    ContainerError::Lost("its helper process died".into())
}

impl Drop for Container {
    fn drop(&mut self) {
        self.shut_down();
        let _ = io::copy(&mut &self.channel.0, &mut io::sink());
        if !self.keeper.wait().is_ok_and(|status| status.success()) {
            helper::clean_up(&self.setup, Cookie::default());
        }
    }
}
