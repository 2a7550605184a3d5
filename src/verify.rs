//! `judge verify`.

use std::path::PathBuf;

use judge_authoring::verify::{Finding, Kind, Options, Tried, verify};
use judge_engine::{StoredResults, problem_summary, stated_summary, tally};
use judge_model::Severity;
use judge_report::verified;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::{HostOptions, ProblemOptions};
use crate::report_files::ReportFiles;
use crate::session::{Session, final_report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Ids, folders or archives [default: the problem that holds this folder, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Run solutions that may time out on every test, not just until the second timeout
    #[arg(long)]
    all_tests: bool,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
    #[command(flatten)]
    reports: ReportFiles,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    arguments.reports.check()?;
    let (places, judge) =
        session.start_on_problems(&arguments.problems, &arguments.overrides, &arguments.host)?;

    let options = Options {
        all_tests: arguments.all_tests,
        whole_problem: arguments.overrides.only.is_empty(),
        stored_results: StoredResults::unless_fresh(arguments.host.fresh),
        templates: &crate::scaffold::STATEMENTS,
    };
    let mut exit = Exit::Success;
    let (mut summaries, mut audits, mut findings) = (Vec::new(), Vec::new(), Vec::new());
    let (mut results, mut not_graded) = (Vec::new(), Vec::new());
    for place in &places {
        let prepared =
            session.prepare_to_examine(&judge, place, &arguments.overrides, &|problem| {
                problem.time_rule.iter_mut().for_each(|rule| rule.is_optional = true);
                Ok(())
            });
        let context = match prepared {
            Ok(context) => context,
            Err(error) => {
                exit = exit.max(console.pass_over(error.into())?);
                summaries.push(stated_summary(&place.id, None));
                continue;
            }
        };
        let audit = verify(&context, options)?;
        console.report_all(audit.warnings.clone());
        console
            .show(|renderer| verified::render(renderer, console.detail, context.problem(), &audit));
        audit.findings.iter().for_each(|finding| console.record(finding.diagnostic()));
        exit = audit.findings.iter().map(exit_for).fold(exit, Exit::max);
        summaries.push(problem_summary(&context.prepared));
        audits.push(verified::summary(context.problem(), &audit));
        findings.extend(audit.findings.iter().map(|it| verified::finding(context.problem(), it)));
        results.extend(audit.solutions.into_iter().map(Tried::into_result));
        not_graded.extend(audit.not_graded);
    }

    let has_audits = !audits.is_empty();
    let mut report = final_report(&judge, console, summaries, results, not_graded);
    (report.findings, report.audits) = (Some(findings), Some(audits));
    tally(&mut report);
    if has_audits {
        console.show(|renderer| renderer.conditions(&report));
    }
    exit = exit.max(arguments.reports.write(&mut report, console));
    console.whole_document(&report);
    Ok(exit)
}

fn exit_for(finding: &Finding) -> Exit {
    match (finding.kind, finding.kind.severity()) {
        (Kind::JudgeError, _) => Exit::JudgeError,
        (_, Severity::Error) => Exit::NotAccepted,
        (_, Severity::Warning) => Exit::Success,
    }
}
