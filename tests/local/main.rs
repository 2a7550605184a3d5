//! A contestant's loop: `judge run`, and `judge test` with `--watch` and `--debug`.

mod debugging;
mod running;
mod session;
#[path = "../support/mod.rs"]
mod support;
mod watching;
