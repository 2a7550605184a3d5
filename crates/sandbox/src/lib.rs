//! Runs a command under limits and reports facts. All of the project's unsafe code is here.
//!
//! It knows nothing of problems or verdicts, and leaves signals to its caller. Each run goes to a
//! container: a long-lived helper process that has done the costly set-up once.

#![allow(unsafe_code)]

mod cgroup;
mod container;
mod converse;
mod cookie;
mod dialogue;
mod disk;
mod gaps;
mod gate;
mod helper;
mod leftovers;
mod link;
mod live;
mod pacing;
mod pool;
mod removal;
mod resources;
mod run;
mod sandbox;
mod spec;
mod system;
mod terminal;
mod transfer;
mod wire;

pub use container::{SandboxSettings, WarmStarts};
pub use gaps::Gap;
pub use helper::serve_if_helper;
pub use live::{Screen, UserStreams};
pub use pacing::{PacedEnd, Pacing, Waits};
pub use sandbox::Sandbox;
pub use spec::{
    Conversation, Finished, Interpreter, Recording, RunSpec, SCRATCH_NAME, SandboxError, Stall,
};
