//! How much a request may ask for.

use std::time::Duration;

use judge_model::{ByteSize, StatedLimits, show_time};

use crate::refusal::Refusal;

pub const BODY: ByteSize = ByteSize::mib(16);
/// Of all the bodies that are being read.
pub const BODIES: ByteSize = ByteSize::mib(512);
/// Of the requests of all unfinished jobs.
pub const WAITING: ByteSize = ByteSize::mib(2048);
/// Past this, the oldest finished jobs expire early.
pub const STORE: ByteSize = ByteSize::mib(8192);
pub const TESTS: usize = 1000;
pub const OUTPUT: ByteSize = ByteSize::mib(256);
pub const CONNECTIONS: usize = 4096;

/// Those that the operator sets.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of one test. Without these two, each API has its own.
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
    /// The unfinished jobs of one client.
    pub queue: usize,
    /// How many of those the judge has at once.
    pub window: Option<usize>,
    /// For a finished job.
    pub keep: Duration,
    /// For a request's head, for its body, and for the client to take more of an answer.
    pub patience: Duration,
}

impl Limits {
    pub fn most_time(&self) -> Duration {
        self.time.unwrap_or(Duration::from_secs(60))
    }

    pub fn most_memory(&self) -> ByteSize {
        self.memory.unwrap_or(ByteSize::mib(4096))
    }

    /// So that a job gets no more by default than it could ask for.
    pub(crate) fn lowered(&self, defaults: StatedLimits) -> StatedLimits {
        let usual = defaults.for_solutions();
        let cpu = self.time.filter(|most| usual.cpu > *most).or(defaults.cpu);
        let memory = self.memory.filter(|most| usual.memory > *most).or(defaults.memory);
        StatedLimits { cpu, memory, ..defaults }
    }

    pub(crate) fn check(&self, asked: StatedLimits) -> Result<(), Refusal> {
        let (what, limit) = match asked {
            _ if asked.cpu > Some(self.most_time()) => ("time", show_time(self.most_time())),
            _ if asked.memory > Some(self.most_memory()) => {
                ("memory", self.most_memory().to_string())
            }
            _ if asked.output > Some(OUTPUT) => ("output", OUTPUT.to_string()),
            _ => return Ok(()),
        };
        Err(Refusal::invalid(format!("the {what} limit is over this server's limit of {limit}")))
    }
}
