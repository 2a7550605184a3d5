//! `judge report`.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use judge_class::rules::apply_rules;
use judge_class::{Roster, Workspace};
use judge_files::Blob;
use judge_model::{ByteSize, ContestantTotal, Diagnostic, Report, SCHEMA, Severity};
use judge_report::terminal::Detail;
use judge_report::{compared, verified};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::report_files::ReportFiles;
use crate::rules;
use crate::uploads::Uploads;

const LARGEST: ByteSize = ByteSize::mib(2 << 10);

#[derive(clap::Args)]
pub struct Arguments {
    /// What grade, test or verify printed under --json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    /// Who is in the class [default: the roster that the results were graded with]
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportFiles,
    #[command(flatten)]
    uploads: Uploads,
}

/// What is enough to tell one kind of document from another.
#[derive(Deserialize)]
struct Outline {
    schema: Option<u64>,
    results: Option<IgnoredAny>,
    #[serde(default)]
    diagnostics: serde_json::Value,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let path = &arguments.results;
    let reports = &arguments.reports.with(arguments.uploads.files());
    arguments.roster.iter().chain([path]).try_for_each(|path| reports.spare(path))?;
    reports.check()?;
    let text = read(path).map_err(|error| Diagnostic::unreadable(path, error))?;
    let mut report = parse(&text).map_err(|error| error.in_file(path))?;
    drop(text);
    derive_totals(&mut report, path, console);
    let roster = bring_up_to_date(&mut report, arguments, reports, console)?;
    arguments.uploads.check(roster.as_ref(), &report)?;
    arguments.uploads.sole_contestant_in(&report)?;
    if console.detail == Detail::Verbose {
        let aligned = console.aligned_to(report.results.iter().map(|it| &*it.submission));
        report.results.iter().for_each(|result| console.show(|_| aligned.graded(result)));
    }
    let errors = report.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    errors.for_each(|error| console.show(|renderer| renderer.diagnostic(error)));
    let comparisons = compared::compare(&report);
    console.show(|renderer| match report.audits {
        Some(_) => verified::outcomes(renderer, &report),
        None if !comparisons.is_empty() && comparisons.len() == report.problems.len() => {
            String::new()
        }
        None => renderer.scoreboard(&report),
    });
    comparisons.iter().for_each(|it| console.show(|renderer| renderer.compared(it)));
    console.show(|renderer| renderer.conditions(&report));
    let exit = reports.write(&mut report, console);
    let exit = exit.max(arguments.uploads.write(roster.as_ref(), &mut report, console));
    console.whole_document(&report);
    Ok(exit)
}

/// Applies a roster that is asked for, and the workspace's adjustments as they are now. The round stays as it was graded.
fn bring_up_to_date(
    report: &mut Report,
    arguments: &Arguments,
    reports: &ReportFiles,
    console: &Console,
) -> Result<Option<Roster>, Diagnostic> {
    let needs_roster = arguments.roster.is_some() || arguments.uploads.files().next().is_some();
    if report.contestants.is_empty() {
        let refusal = Diagnostic::error("has no contestants; only the results of grade do")
            .in_file(&arguments.results);
        return if needs_roster { Err(refusal) } else { Ok(None) };
    }
    let has_rules = report.round.is_some() || !report.adjustments.is_empty();
    let workspace = &match Workspace::find() {
        Err(error) if !needs_roster && !has_rules => {
            console.report(Diagnostic { severity: Severity::Warning, ..error });
            return Ok(None);
        }
        found => found?,
    };
    rules::spare_own_files(reports, workspace)?;
    let saved = report.roster.as_ref().map(|it| rules::saved_place(workspace, it));
    let path = arguments.roster.clone().or(saved).or(workspace.config.roster.clone());
    path.iter().try_for_each(|path| reports.spare(path))?;
    let path =
        path.filter(|it| needs_roster || (workspace.config.adjustments.is_some() && it.exists()));
    let roster = path.as_deref().map(Roster::read).transpose()?;
    if let Some(roster) = roster.as_ref().filter(|_| needs_roster) {
        console.report_all(roster.enrol(report)?);
        report.roster = Some(rules::saved_path(workspace, roster.path()));
    }
    console.report_all(rules::adjust(report, workspace, roster.as_ref())?);
    if let Some(round) = &report.round
        && workspace.round_named(&round.name).is_ok_and(|now| now != *round)
    {
        let message = format!(
            "was graded before the round `{}` was changed in judge.toml; grade again to apply that",
            round.name
        );
        console.report(Diagnostic::warning(message).in_file(&arguments.results));
    }
    apply_rules(report, Timestamp::now());
    Ok(roster)
}

/// A teacher may have changed scores in the file.
fn derive_totals(report: &mut Report, path: &Path, console: &Console) {
    let stored: HashMap<_, _> =
        report.contestants.iter().map(|total| (total.name.clone(), total.score)).collect();
    apply_rules(report, Timestamp::now());
    for ContestantTotal { name, score, .. } in &report.contestants {
        if let Some(stored) = stored.get(name).filter(|stored| (*stored - score).abs() > 1e-6) {
            let message = format!(
                "gives {name} a total of {stored}; the scores add up to {score}, which is used"
            );
            console.report(Diagnostic::warning(message).in_file(path));
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let blob = Blob::open(path)?;
    if blob.stored_len() > LARGEST.0 {
        return Err(io::Error::other(format!("it is over the limit of {LARGEST}")));
    }
    let mut text = Vec::with_capacity(blob.stored_len() as usize);
    blob.into_text().reader().read_to_end(&mut text)?;
    Ok(text)
}

fn parse(text: &[u8]) -> Result<Report, Diagnostic> {
    const WANTED: &str = "what grade, test or verify prints under --json";
    let fault = match serde_json::from_slice::<Report>(text) {
        Ok(report) if report.schema == SCHEMA => return Ok(report),
        parsed => parsed.err().map(|error| error.to_string()).unwrap_or_default(),
    };
    Err(Diagnostic::error(match serde_json::from_slice::<Outline>(text) {
        Err(error) if error.is_eof() => format!("is empty or cut short; it should be {WANTED}"),
        Err(error) => format!("is not {WANTED}: {error}"),
        Ok(Outline { schema: Some(schema), .. }) if schema > SCHEMA.into() => {
            format!("has schema {schema}, and this judge reads schema {SCHEMA}; use a newer judge")
        }
        Ok(Outline { results: None, diagnostics, .. }) => {
            let last = diagnostics.as_array().and_then(|all| all.last());
            match last.filter(|it| it["severity"] == "error").and_then(|it| it["message"].as_str())
            {
                Some(cause) => format!("holds no results, but an error: {cause}"),
                None => format!("holds no results; it should be {WANTED}"),
            }
        }
        Ok(_) if fault.is_empty() => format!("is not {WANTED}"),
        Ok(_) => format!("is not {WANTED}: {fault}"),
    }))
}
