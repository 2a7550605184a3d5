//! From submissions and outputs to verdicts and scores.

mod archives;
mod batch;
mod checkers;
mod commands;
mod comparing;
mod downloads;
mod generated_classes;
mod intake;
mod interaction;
mod jobs;
mod name_encodings;
mod prompts;
mod saved_files;
mod written_tests;
