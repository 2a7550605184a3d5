//! `judge export`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_engine::FaultKind;
use judge_export::{ExportError, Options, Target, export};
use judge_model::Diagnostic;
use serde_json::json;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::{HostOptions, ProblemOptions};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    /// Ids, folders or archives [default: the problem that holds this folder, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// The judge that is to read it
    #[arg(long, value_enum, ignore_case = true)]
    format: Format,
    /// Write DIR/ID/ for each problem, and for DOMjudge also DIR/ID.zip
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Leave the scores out: a solution passes every test or fails, as under ICPC rules
    #[arg(long)]
    pass_fail: bool,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The problem package format, version 2025-09
    Kattis,
    /// The legacy package format, as DOMjudge imports it
    Domjudge,
    /// The italy_yaml layout
    Cms,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    let (places, judge) =
        session.start_on_problems(&arguments.problems, &arguments.overrides, &arguments.host)?;
    let mut ids = BTreeSet::new();
    if let Some(second) = places.iter().find(|place| !ids.insert(&place.id)) {
        Err(Diagnostic::error(format!("two of the problems are called `{}`", second.id)))?;
    }
    let target = match arguments.format {
        Format::Kattis => Target::Kattis,
        Format::Domjudge => Target::Domjudge,
        Format::Cms => Target::Cms,
    };
    let sources: Vec<_> = places.iter().map(|place| &*place.folder).collect();
    let options =
        Options { target, out: &arguments.out, pass_fail: arguments.pass_fail, sources: &sources };
    let export_one = |place| {
        let context =
            session.prepare_to_examine(&judge, place, &arguments.overrides, &|_| Ok(()))?;
        let written = export(&context, options);
        console.report_all(context.prepared.warnings());
        written.map_err(abort_for)
    };
    let (mut exit, mut files) = (Exit::Success, Vec::new());
    for place in &places {
        match export_one(place) {
            Ok(written) => files.extend(written),
            Err(abort) => exit = exit.max(console.pass_over(abort)?),
        }
    }
    let files: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    console.show(|_| files.iter().map(|path| format!("wrote {}\n", path.escape_debug())).collect());
    console.document(json!({ "files": files }));
    Ok(exit)
}

fn abort_for(error: ExportError) -> Abort {
    match error {
        ExportError::Refused(cause) => Abort::CannotStart(cause),
        ExportError::Failed(fault) if fault.kind == FaultKind::Cancelled => Abort::Interrupted,
        ExportError::Failed(fault) => {
            Abort::Failed(Diagnostic::error(fault.message).quoting(fault.details.stderr))
        }
    }
}
