//! Results as people and other programs read them.

mod feedback_pages;
mod files;
mod graders;
mod overwriting;
mod partial;
mod terminal;
mod totals;
mod verified;

pub use feedback_pages::assert_page;
