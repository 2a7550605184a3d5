//! What a contestant is told of a submission that was built together with the jury's files.
//!
//! A compiler or a program that has seen those files may print any part of them, in any shape. So its text
//! is never passed on. It is searched for what is known to be harmless, and the page is written from that:
//! lines of the contestant's own sources, the sample's data, and words from fixed lists. What the search
//! misses is lost, not leaked.

mod compiler;
mod failure;
mod output;
mod own_files;

pub use compiler::{compiler_passage, warning_words};
pub use failure::sample_passages;
pub use own_files::OwnFiles;

fn is_of_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_of_word(character)).filter(|word| !word.is_empty())
}
