//! The judge: it prepares problems, and schedules, runs and scores submissions to them.
//!
//! [`Judge`] and the queue's client both offer the calls of [`JudgeService`]. Other work on a problem goes
//! through a [`Context`]. This crate reads no environment, prints nothing and installs no signal handler,
//! and it knows nothing of workspaces or reports.

mod answers;
mod asserts;
mod assessment;
pub mod batch;
mod causes;
mod checker;
mod context;
pub mod doctor;
mod edits;
mod evidence;
mod execute;
mod fault;
mod function;
mod generators;
mod grader_faults;
mod handle;
mod invocation;
mod job;
mod judge;
mod loading;
mod outputs;
mod overrides;
mod parallel;
mod prepared;
mod prompts;
mod provenance;
mod scheduler;
mod score;
mod service;
mod shared_calls;
mod snapshot;
mod stored;
mod submission_run;
mod tally;
mod test_data;
mod test_run;
mod time_limit;
mod totals;
mod trial;
pub mod unanswered;
mod unit_tests;
mod validators;

pub use answers::{reference_answer, require_agreement, run_references};
pub use causes::hint_on_run;
pub use context::Context;
pub use edits::{ProblemCache, ProblemCopy, is_lasting};
pub use execute::{RunOptions, attend};
pub use fault::{Fault, FaultKind};
pub use generators::{generated_input, run_generator};
pub use handle::{Event, Graded, Handle, JobError, Reporter};
pub use job::{LocalOptions, build_solution, submit};
pub use judge::{Adjust, Judge, Settings, StartError};
pub use loading::{
    Defaults, Loader, PrepareError, ProblemRequest, ProblemSource, require_answered_tests,
    what_was_found,
};
pub use outputs::Outputs;
pub use overrides::{ComparisonChange, Overrides};
pub use parallel::{build_programs, find_first, for_each};
pub use prepared::PreparedProblem;
pub use provenance::{
    Origin, answer_origin, generator_stamp, input_origin, input_stamp, records_of, references_stamp,
};
pub use scheduler::{ClientId, Priority, Scheduler, Ticket};
pub use score::{Effort, Scheme, ScoreSkipping, SkipPolicy, rounded};
pub use service::{JudgeService, StoredResults, Submission, SubmitOptions, as_ready, in_order};
pub use snapshot::Snapshot;
pub use tally::tally;
pub use test_data::{
    Case, case, case_of_output, first_not_utf8, first_pasted_blank, given_data, stored_data,
};
pub use test_run::{Solution, limits_for, run_case};
pub use totals::{blank_result, problem_summary, stated_summary, unbuilt};
pub use trial::Trial;
pub use validators::{validate, validator_overview};
