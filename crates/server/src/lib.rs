//! Judging over HTTP: judge's own API, Judge0's and SandboxFusion's, and a store that outlives the process.
//!
//! Each API turns a request into work for the engine, and the result into its own answer. All share one
//! queue of jobs. This crate reads no environment and handles no signal, and it knows problems only by id.

mod access;
mod app;
mod callback_url;
mod data_folder;
mod jobs;
mod judge0;
mod limits;
mod metrics;
mod native;
mod refusal;
mod routes;
mod run_code;
mod server;
mod store;
mod token;
mod work;

pub use access::Access;
pub use callback_url::CallbackHost;
pub use data_folder::DataFolder;
pub use jobs::{Backend, Signals};
pub use limits::Limits;
pub use server::{Server, Settings};
pub use work::Rules;
