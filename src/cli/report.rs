//! `judge report`.

use super::console::Console;
use super::{Abort, Exit};
use crate::model::diagnostic::Diagnostic;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_arguments: &Arguments, _console: &Console) -> Result<Exit, Abort> {
    Err(Diagnostic::error("this command is not built yet").into())
}
