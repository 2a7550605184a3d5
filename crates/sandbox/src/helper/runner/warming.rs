//! Starts and replaces the runner's warm interpreter.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use super::Runner;
use crate::Interpreter;
use crate::helper::scratch::Scratch;
use crate::helper::spawn::Launch;
use crate::helper::tree;
use crate::helper::warm::{WARM_PID, Warm};
use crate::wire::RunRequest;

const MOST_FAILED_FORKS: u32 = 3;

impl Runner<'_> {
    /// Whether the run's interpreter, if it has one, is now started.
    pub(super) fn warm_up(&mut self, request: &RunRequest, scratch: &Scratch) -> bool {
        if let (true, None, Some(interpreter)) = (request.is_warm, &self.warm, &self.interpreter)
            && self.failed_forks < MOST_FAILED_FORKS
        {
            self.warm = self.start_warm(interpreter, scratch).ok();
            if self.warm.is_none() {
                self.set_interpreter(None);
            }
        }
        request.is_warm && self.warm.is_some()
    }

    fn start_warm(&self, interpreter: &Interpreter, scratch: &Scratch) -> io::Result<Warm> {
        let (ours, theirs) = UnixStream::pair()?;
        let launch = || {
            let theirs = File::from(OwnedFd::from(theirs));
            let (root, home) = self.confinement.root_and_home(&self.place, WARM_PID);
            // One that counts memory is made anew now and then, and must be empty for that.
            let cgroup = self.cgroup.as_ref().filter(|it| !it.has_memory());
            let launch = Launch {
                command: &interpreter.command,
                environment: &interpreter.environment,
                streams: &[theirs.try_clone()?, theirs.try_clone()?, theirs],
                scratch: scratch.folder.as_fd(),
                home,
                root,
                ruleset: None,
                cgroup,
                place: &self.place,
                limits: self.allowance.for_warm_interpreter(),
                filter: None,
            };
            let child = launch.spawn()?.ok().filter(|it| root.is_none() || it.pid == WARM_PID);
            Ok((child.ok_or(io::ErrorKind::NotFound)?, cgroup.is_some()))
        };
        Warm::start(launch, ours, self.listener.as_ref().ok_or(io::ErrorKind::NotFound)?)
    }

    pub(super) fn set_interpreter(&mut self, interpreter: Option<Interpreter>) {
        (self.warm, self.interpreter) = (None, interpreter.filter(|_| self.can_be_warm));
        tree::end_all(self.place.cookie, |_| ());
    }
}
