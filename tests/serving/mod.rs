//! `judge serve`, each test with a server of its own on loopback. `.ci/serve` has other people's clients.

mod access;
pub mod client;
mod jobs;
mod judge0;
mod judge0_programs;
mod languages;
mod limits;
mod restarts;
mod run_code;
mod server;

pub use server::Served;
#[cfg(feature = "queue")]
pub use server::job;
