//! The files that `grade` and `report` write for a learning platform to take back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_class::Roster;
use judge_files::{OutputKind, Replace, write_file};
use judge_model::{Diagnostic, Report};
use judge_report::{gradescope, moodle};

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
    /// Write one contestant's results.json for a Gradescope autograder, with secret tests hidden
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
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
pub const GRADESCOPE: OutputKind = OutputKind {
    option: "--gradescope",
    noun: "results-file",
    extension: "json",
    is_one: |_, head| head.starts_with(gradescope::START.as_bytes()),
};

impl Uploads {
    /// Refuses `--gradescope` unless one contestant handed in all the work. Without that option, `None`.
    pub fn sole_contestant<'a>(
        &self,
        owners: impl Iterator<Item = &'a String>,
    ) -> Result<Option<&'a String>, Diagnostic> {
        let found = match Vec::from_iter(BTreeSet::from_iter(owners))[..] {
            _ if self.gradescope.is_none() => return Ok(None),
            [only] => return Ok(Some(only)),
            [] => "there is none".into(),
            [one, other] => format!("there are `{one}` and `{other}`"),
            [one, other, ref more @ ..] => {
                format!("there are `{one}`, `{other}` and {} more", more.len())
            }
        };
        Err(Diagnostic::error(format!(
            "--gradescope writes one contestant's results, and {found}; grade one's work, such as /autograder/submission"
        )))
    }

    /// Of saved results. With a roster they have rows for those who handed in nothing.
    pub fn sole_contestant_in<'a>(
        &self,
        report: &'a Report,
    ) -> Result<Option<&'a String>, Diagnostic> {
        let graded = report.results.iter().map(|it| &it.contestant);
        let owners = graded.chain(report.not_graded.iter().map(|it| &it.contestant)).flatten();
        let is_empty = owners.clone().next().is_none();
        self.sole_contestant(
            owners.chain(report.contestants.iter().map(|it| &it.name).filter(|_| is_empty)),
        )
    }

    pub fn files(&self) -> impl Iterator<Item = (OutputKind, &Path)> {
        let all =
            [(SHEET, &self.lms_csv), (ZIP, &self.feedback_zip), (GRADESCOPE, &self.gradescope)];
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
                let cause = "it differs from the roster in more than the grades, so it may be a sheet of yours; remove it, or give --lms-csv another name";
                return Err(Diagnostic::unwritable(path, cause));
            }
        }
        if self.gradescope.is_some() && report.problems.iter().any(|it| it.lower_is_better) {
            return Err(Diagnostic::error("--gradescope needs scores of which higher is better"));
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
        if let Some(path) = &self.gradescope {
            let written = self.sole_contestant_in(report).and_then(|name| {
                let contents = name.and_then(|it| gradescope::results(report, it));
                write_file(path, Replace::Output(GRADESCOPE), &contents.unwrap_or_default()[..])
            });
            errors.extend(written.err());
        }
        console.report_all(errors.clone());
        let exit = if errors.is_empty() { Exit::Success } else { Exit::JudgeError };
        report.diagnostics.extend(errors);
        exit
    }
}
