//! The files that `grade` and `report` write for a learning platform to take back.

use std::path::{Path, PathBuf};

use judge_class::Roster;
use judge_files::{OutputKind, Replace, write_file};
use judge_model::{Diagnostic, Report};
use judge_report::moodle;

use crate::console::Console;
use crate::exit::Exit;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Uploads {
    /// Write the roster, which is Moodle's worksheet or Canvas's export, with the grades filled in
    #[arg(long, value_name = "FILE")]
    lms_csv: Option<PathBuf>,
    /// Write the feedback pages as the zip that Moodle takes back; the roster is its worksheet
    #[arg(long, value_name = "FILE")]
    feedback_zip: Option<PathBuf>,
}

const SHEET: OutputKind = OutputKind {
    option: "--lms-csv",
    noun: "grade-sheet",
    extension: "csv",
    is_one: |path, _| Roster::read(path).is_ok(),
};
const ZIP: OutputKind = OutputKind {
    option: "--feedback-zip",
    noun: "feedback-archive",
    extension: "zip",
    is_one: |_, head| moodle::is_feedback_zip(head),
};

impl Uploads {
    pub fn files(&self) -> impl Iterator<Item = (OutputKind, &Path)> {
        let all = [(SHEET, &self.lms_csv), (ZIP, &self.feedback_zip)];
        all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?)))
    }

    /// Refuses what could not be written. The report need not have its results yet.
    pub fn check(&self, roster: Option<&Roster>, report: &Report) -> Result<(), Diagnostic> {
        if let Some(path) = &self.lms_csv {
            let roster = roster.ok_or(Diagnostic::error(
                "--lms-csv names the file to write; give Moodle's worksheet or Canvas's export with --roster",
            ))?;
            roster.filled(report)?;
            if path.metadata().is_ok_and(|it| it.len() > 0) && !roster.may_have_filled(path, report)
            {
                let cause = "it is a sheet of yours, and --lms-csv would replace it; give a name such as upload.csv";
                return Err(Diagnostic::unwritable(path, cause));
            }
        }
        if self.feedback_zip.is_some() && !roster.is_some_and(Roster::is_worksheet) {
            return Err(Diagnostic::error(
                "--feedback-zip needs the participants' numbers; give Moodle's grading worksheet with --roster",
            ));
        }
        Ok(())
    }

    /// A file that cannot be written is added to the report's diagnostics.
    pub fn write(&self, roster: Option<&Roster>, report: &mut Report, console: &Console) -> Exit {
        let mut errors = Vec::new();
        if let Some((path, roster)) = self.lms_csv.as_ref().zip(roster) {
            let written = roster.filled(report).and_then(|filled| {
                console.report_all(
                    filled.left_out.iter().map(|it| Diagnostic::warning(it).in_file(path)),
                );
                write_file(path, Replace::Output(SHEET), &filled.contents[..])
            });
            errors.extend(written.err());
        }
        if let Some(path) = &self.feedback_zip {
            errors.extend(
                write_file(path, Replace::Output(ZIP), &moodle::feedback_zip(report)[..]).err(),
            );
        }
        console.report_all(errors.clone());
        let exit = if errors.is_empty() { Exit::Success } else { Exit::JudgeError };
        report.diagnostics.extend(errors);
        exit
    }
}
