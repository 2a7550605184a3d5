//! Grades an endless stream of independent jobs, in bounded memory.

mod grader;
mod job;
mod lines;
mod ordered;
mod shelf;

pub use grader::{Grader, Setting, Work};
pub use job::{Answer, Job, Refusal, Tests};
pub use lines::{Line, Lines};
pub use ordered::in_order;
#[cfg(feature = "queue")]
pub use {
    grader::{JOBS_IN_A_ROUND, LONGEST_ROUND, Panel, Round},
    job::Id,
    shelf::Shelf,
};
