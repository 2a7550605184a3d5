//! Turns what the Competitive Companion browser extension sends into problems.
//!
//! It listens on loopback and writes a problem's folder. It knows nothing of workspaces or grading, and
//! prints nothing.

mod create;
mod naming;
mod request;
mod server;
mod task;

pub use axum::http::StatusCode;
pub use create::{Placed, Template, place};
pub use request::Refusal;
pub use server::{Arrival, Server};
pub use task::{Task, TaskError};
