//! What setters do with a problem: generate its tests, audit it, harden its tests, and stress-test solutions.
//!
//! Every program runs through the engine. Nothing here renders or prints.

pub mod generate;
pub mod harden;
pub mod stress;
pub mod verify;
