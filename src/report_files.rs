//! The report files that `grade`, `test`, `verify` and `report` write on request.

use std::path::{Path, PathBuf};

use judge_class::rules::is_adjustments;
use judge_class::{Roster, is_among_submissions};
use judge_files::{
    OutputKind, Replace, check_writable, destination, entries, resolved, write_file,
};
use judge_formats::is_declared_problem;
use judge_model::{Diagnostic, Report, Severity};
use judge_report::{csv, html, junit, pages};

use crate::console::Console;
use crate::exit::Exit;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportFiles {
    /// Write one self-contained page with the scoreboard and every detail, secret tests included
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a gradebook with a row for each contestant
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page for each contestant that is safe to hand out
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// What the command writes itself. It is held to the same checks.
    #[arg(skip)]
    further: Vec<(OutputKind, PathBuf)>,
}

/// A report that is one file.
struct Format {
    kind: OutputKind,
    render: fn(&Report) -> Vec<u8>,
}

const HTML: Format = Format {
    kind: report("--html", "html", |path, head| is_report(path, head, "html", "<!doctype html>")),
    render: |report| html::page(report).into(),
};
const CSV: Format = Format {
    kind: report("--csv", "csv", |path, head| {
        csv::is_gradebook(head) || (is_report(path, head, "csv", csv::START) && !is_teachers(path))
    }),
    render: csv::gradebook,
};
const JUNIT: Format = Format {
    kind: report("--junit", "xml", |path, head| is_report(path, head, "xml", junit::START)),
    render: |report| junit::document(report).into(),
};

const fn report(
    option: &'static str,
    extension: &'static str,
    is_one: fn(&Path, &[u8]) -> bool,
) -> OutputKind {
    OutputKind { option, noun: "report", extension, is_one }
}

/// By how it starts, or by its extension unless it is a problem or may be one's, as problem.xml is.
fn is_report(path: &Path, head: &[u8], extension: &str, start: &str) -> bool {
    head.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
        || (path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            && !path.ancestors().any(is_declared_problem))
}

fn is_teachers(path: &Path) -> bool {
    Roster::is_one(path) || is_adjustments(path)
}

impl ReportFiles {
    pub fn with<'a>(&self, further: impl Iterator<Item = (OutputKind, &'a Path)>) -> Self {
        Self {
            further: further.map(|(kind, path)| (kind, path.to_owned())).collect(),
            ..self.clone()
        }
    }

    /// Refuses, before anything is graded, a path that cannot be written.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let mut earlier: Vec<(&str, PathBuf)> = Vec::new();
        for (option, path) in self.paths() {
            let real = destination(path);
            // Only the folder, which comes last, may hold another report.
            let clashes = |(_, other): &&(&str, PathBuf)| {
                real.starts_with(other)
                    || (other.starts_with(&real) && self.feedback.as_deref() != Some(path))
            };
            if let Some((other, _)) = earlier.iter().find(clashes) {
                return Err(clash(other, option, path));
            }
            if is_among_submissions(&real) {
                let cause = "in the submissions folder it would be taken for something handed in";
                return Err(Diagnostic::unwritable(path, cause));
            }
            earlier.push((option, real));
        }
        self.outputs().try_for_each(|(kind, path)| check_writable(path, Replace::Output(kind)))?;
        self.feedback.as_deref().map_or(Ok(()), check_folder)
    }

    /// Refuses a report that would replace what the command reads.
    pub fn spare(&self, input: &Path) -> Result<(), Diagnostic> {
        match self.paths().find(|(_, path)| destination(path) == resolved(input)) {
            Some((option, path)) => {
                Err(Diagnostic::error(format!("is being read, so {option} cannot write there"))
                    .in_file(path))
            }
            None => Ok(()),
        }
    }

    /// Refuses a report at the path that another option writes.
    pub fn keep_apart(&self, other: &str, path: &Path) -> Result<(), Diagnostic> {
        let same = self.paths().find(|(_, own)| destination(own) == destination(path));
        same.map_or(Ok(()), |(option, _)| Err(clash(other, option, path)))
    }

    pub fn has(&self, kind: OutputKind) -> bool {
        self.outputs().any(|(own, _)| own.option == kind.option)
    }

    /// Whether this is one of these reports, or what `--feedback` wrote on any run.
    pub fn owns(&self, path: &Path) -> bool {
        let holds_only_pages = |inner: Vec<PathBuf>| {
            !inner.is_empty() && inner.iter().all(|path| pages::is_page(path))
        };
        self.outputs().any(|(_, own)| destination(own) == resolved(path))
            || pages::is_page(path)
            || entries(path).is_ok_and(holds_only_pages)
    }

    /// A file that cannot be written is added to the report's diagnostics, and the others are still written.
    pub fn write(&self, report: &mut Report, console: &Console) -> Exit {
        let mut diagnostics = Vec::new();
        for (format, path) in self.files() {
            let contents = (format.render)(report);
            diagnostics.extend(write_file(path, Replace::Output(format.kind), &contents[..]).err());
        }
        if let Some(folder) = &self.feedback {
            diagnostics.extend(pages::write_all(folder, html::feedback(report)));
        }
        diagnostics.iter().for_each(|diagnostic| console.report(diagnostic.clone()));
        // Warnings stay out, so that the saved document renders to the very same files.
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        let exit = if diagnostics.is_empty() { Exit::Success } else { Exit::JudgeError };
        report.diagnostics.extend(diagnostics);
        exit
    }

    fn files(&self) -> impl Iterator<Item = (Format, &Path)> {
        let all = [(HTML, &self.html), (CSV, &self.csv), (JUNIT, &self.junit)];
        all.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    fn outputs(&self) -> impl Iterator<Item = (OutputKind, &Path)> {
        let further = self.further.iter().map(|(kind, path)| (*kind, path.as_path()));
        self.files().map(|(format, path)| (format.kind, path)).chain(further)
    }

    fn paths(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = self.outputs().map(|(kind, path)| (kind.option, path));
        files.chain(self.feedback.as_deref().map(|folder| ("--feedback", folder)))
    }
}

fn check_folder(folder: &Path) -> Result<(), Diagnostic> {
    if folder.symlink_metadata().is_ok() && !folder.is_dir() {
        return Err(Diagnostic::unwritable(folder, "it is not a folder"));
    }
    check_writable(&destination(folder).join(".judge"), Replace::Own)
        .map_err(|it| it.in_file(folder))
}

fn clash(one: &str, other: &str, path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{one} and {other} cannot both be written here")).in_file(path)
}
