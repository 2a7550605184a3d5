//! Renders results for people and for programs: terminal text, web pages, a gradebook and JUnit XML.
//!
//! It does not know how results came about. It reads no environment and prints nothing.

pub mod compared;
pub mod csv;
mod entrants;
pub mod generated;
pub mod handed_in;
pub mod hardened;
pub mod html;
pub mod junit;
pub mod moodle;
pub mod pages;
mod remarks;
pub mod stressed;
pub mod terminal;
pub mod verified;

pub use html::gradescope;
