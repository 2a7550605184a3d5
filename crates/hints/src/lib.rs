//! Names the cause of a program's failure, by the table in `hints.toml`.
//!
//! [`causes`] is pure: others gather the [`Evidence`]. Nothing here can change a verdict.

mod evidence;
mod pattern;
mod prompts;
mod table;

pub use evidence::{Code, Evidence, Fact, Facts, Token, place};
pub use prompts::without_prompts;
pub use table::causes;
