//! `judge completions`, `judge man` and `judge schema`.

use super::console::Console;
use super::{Abort, Exit};
use crate::model::diagnostic::Diagnostic;

#[derive(clap::Args)]
pub struct CompletionsArguments {}

#[derive(clap::Args)]
pub struct SchemaArguments {}

pub fn completions(_arguments: &CompletionsArguments, _console: &Console) -> Result<Exit, Abort> {
    Err(Diagnostic::error("this command is not built yet").into())
}

pub fn man(_console: &Console) -> Result<Exit, Abort> {
    Err(Diagnostic::error("this command is not built yet").into())
}

pub fn schema(_arguments: &SchemaArguments, _console: &Console) -> Result<Exit, Abort> {
    Err(Diagnostic::error("this command is not built yet").into())
}
