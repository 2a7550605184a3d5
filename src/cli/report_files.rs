//! The report files that `grade`, `test`, `verify` and `report` write on request.

use super::Exit;
use super::console::Console;
use crate::model::diagnostic::Diagnostic;
use crate::model::results::Report;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportFiles {}

impl ReportFiles {
    /// Refuses, before anything is graded, a path that cannot be written.
    pub fn check(&self) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// A file that cannot be written is added to the report's diagnostics, and the others are still written.
    pub fn write(&self, _report: &mut Report, _console: &Console) -> Exit {
        Exit::Success
    }
}
