//! Results as web pages: one report for the jury, and a page of feedback for each contestant.
//!
//! Users' text reaches a page only through a template, which escapes it, or as data for the script,
//! which sets it as text.

mod audit;
mod compared;
mod data;
mod feedback;
pub mod gradescope;
mod handout;
mod own_text;
mod page;
pub mod parts;
mod passage;
mod template;
mod verdicts;

pub use feedback::feedback;
pub use page::page;
