//! Judging over HTTP: judge's own API, Judge0's and SandboxFusion's, and a store that outlives the process.
//!
//! Each API turns a request into work for the engine, and the result into its own answer. All share one
//! queue of jobs. This crate reads no environment and handles no signal, and it knows problems only by id.

mod access;
mod app;
mod callback_url;
mod data_folder;
mod extension;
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
pub use extension::{Extension, Handler, Parts};
pub use jobs::{Backend, Concluded, Grader, Job, Request, Signals};
pub use limits::Limits;
pub use metrics::Metrics;
pub use native::schemas_of;
pub use refusal::{Refusal, encoded, json, to_json};
pub use server::{Server, Settings};
pub use store::{Store, StoreError, Survives, connect};
pub use token::random_hex;
pub use work::{Rules, Work};
