//! The facts of one run, before anyone judges them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ByteSize, Limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

/// What the whole process tree used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub ending: Ending,
    /// The limit at which the sandbox stopped the run. `Output` is set whenever that limit was passed,
    /// even if the program ended first.
    pub stopped_at: Option<Limit>,
    pub usage: Usage,
    /// Other runs overlapped this one, so its time may be inflated.
    pub crowded: bool,
    /// The last thing that it asked for and that the level of isolation cannot give.
    pub withheld: Option<Withheld>,
}

/// What an ordinary host allows, and the `landlock` level cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Withheld {
    Sessions,
    AbstractSockets,
    Temporary,
}

impl Withheld {
    /// Completes "it tried to ...".
    pub fn action(self) -> &'static str {
        match self {
            Self::Sessions => "start a session or a process group",
            Self::AbstractSockets => "listen on an abstract Unix socket",
            Self::Temporary => "use chdir, exec, mkfifo, truncate or an absolute link under /tmp",
        }
    }
}

impl Outcome {
    /// The limit that the run broke; of several, the one that decides the verdict.
    pub fn exceeded(&self, limits: &Limits) -> Option<Limit> {
        [
            (Limit::Memory, self.usage.memory > limits.memory),
            (Limit::Output, false),
            (Limit::Cpu, self.usage.cpu > limits.cpu),
            (Limit::Wall, false),
        ]
        .into_iter()
        .find(|&(limit, measured_over)| measured_over || self.stopped_at == Some(limit))
        .map(|(limit, _)| limit)
    }
}
