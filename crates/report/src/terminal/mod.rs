//! Results as text for a terminal.
//!
//! Everything returned carries ANSI styles and ends in a newline unless it is empty. It must read as
//! well with the styles stripped. Users' text enters only through `visible`.

mod compared;
mod diagnostic;
mod diff;
mod evidence;
pub mod figures;
pub mod layout;
mod listing;
mod local;
mod quote;
mod renderer;
mod scoreboard;
pub mod style;
mod submission;
pub mod table;
#[cfg(test)]
mod tests;
mod visible;

pub use renderer::{Detail, Renderer};
pub use visible::{Harmless, escape};
