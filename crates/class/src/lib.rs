//! The workspace, who handed in what, and the teacher's rules. It runs no program.

mod asides;
mod companions;
pub mod config;
mod decisions;
mod encodings;
mod enrolment;
mod headcount;
mod heap;
mod identity;
mod intake;
mod links;
mod names;
mod neighbours;
mod owners;
mod platforms;
mod programs;
mod readings;
mod receipt;
mod result;
mod roster;
mod round_scope;
pub mod rules;
mod search;
mod sheet;
mod sorting;
pub mod standings;
mod tree;
mod workspace;

pub use asides::{Aside, Standing};
pub use decisions::DECISIONS_FILE;
pub use enrolment::Enrolment;
pub use intake::Intake;
pub use platforms::Platform;
pub use platforms::site::{SiteList, SiteSubmission};
pub use receipt::{Receipt, ReceiptTime};
use result::Result;
pub use roster::{Filled, Person, Roster};
pub use search::{IntakeOptions, Problems};
pub use sorting::Found;
pub use workspace::{
    PROBLEMS_FOLDER, ProblemPlace, SUBMISSIONS_FOLDER, Workspace, is_among_submissions,
};
