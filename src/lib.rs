//! The `judge` command. The product is the command line, so this library exports only its entry point.

mod bulk;
mod cache;
mod checker;
mod cli;
mod compare;
mod config;
mod doctor;
mod files;
mod format;
mod generate;
mod grade;
mod listen;
mod loading;
mod model;
mod program;
#[cfg(feature = "queue")]
mod queue;
mod report;
#[allow(unsafe_code)]
mod sandbox;
mod score;
mod stress;
mod text;
mod verify;
mod workspace;

/// Runs `judge` with the arguments of this process. Call it first in `main`, before any thread starts.
pub fn main() -> std::process::ExitCode {
    sandbox::serve_if_helper();
    cli::main()
}
