//! From submissions and outputs to verdicts and scores.

mod batch;
mod checkers;
mod commands;
mod comparing;
mod generated_classes;
mod intake;
mod interaction;
mod jobs;
mod prompts;
mod saved_files;
mod written_tests;
