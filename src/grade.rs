//! `judge grade`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_class::rules::{apply_rules, arrivals};
use judge_class::{DECISIONS_FILE, Enrolment, ProblemPlace, Standing};
use judge_engine::{Graded, JudgeService, PrepareError, Submission, in_order, stated_summary};
use judge_model::{
    Accounting, ContestantTotal, Diagnostic, Isolation, Moment, NotGraded, Partial, Policy,
    ProblemSummary, Report, Round, Verdict,
};

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::intake::{self, Taken};
use crate::options::{EffortOptions, HostOptions, ProblemOptions};
use crate::report_files::ReportFiles;
use crate::session::Session;
use crate::uploads::Uploads;
use crate::{rules, signals};

/// All results are kept for the report anyway, so this many may wait for a slower one.
const LEAST_WINDOW: usize = 4096;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    intake: intake::Arguments,
    #[command(flatten)]
    effort: EffortOptions,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
    #[cfg(feature = "queue")]
    #[command(flatten)]
    queue: crate::queue::QueueOptions,
    #[command(flatten)]
    reports: ReportFiles,
    #[command(flatten)]
    uploads: Uploads,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    let reports = &arguments.reports.with(arguments.uploads.files());
    arguments.intake.paths.iter().try_for_each(|path| reports.spare(path))?;
    rules::spare_own_files(reports, &session.workspace)?;
    reports.check()?;
    session.check_options(&arguments.overrides, arguments.intake.language.as_deref())?;
    signals::interrupt();
    let taken @ Taken { places, intake, .. } = &intake::take(
        &arguments.intake,
        &session,
        &arguments.overrides.overrides(),
        reports,
        console,
    )?;
    let asides = intake.asides.iter().filter(|it| it.standing != Standing::Clutter);
    let not_graded = &Vec::from_iter(asides.map(|it| intake::not_graded(&session, it)));
    require_clear_owners(not_graded, console)?;
    let graded = intake.submissions.iter().map(|it| &it.contestant);
    let mut owners = Vec::from_iter(graded.chain(not_graded.iter().flat_map(|it| &it.contestant)));
    if owners.is_empty() {
        owners.extend(&intake.contestants);
    }
    // A student of Gradescope's is to be told why nothing was graded.
    let is_told = arguments.uploads.sole_contestant(owners.into_iter())?.is_some();
    if intake.submissions.is_empty() && !is_told {
        console.report_all(not_graded.iter().map(NotGraded::warning));
        let message = "there is nothing to grade; submissions go in submissions/CONTESTANT/PROBLEM.EXT, \
                       and -p PROBLEM grades files whatever they are called";
        return Err(Diagnostic::error(message).into());
    }
    let session = &session;
    let grading = Grading { arguments, session, taken, not_graded, console };
    let outline = grading.outline()?;

    #[cfg(feature = "queue")]
    if let Some(client) =
        arguments.queue.connect(session, &arguments.host, crate::notices::once_each(console))?
    {
        let graded = grading.through(&client)?;
        client.finish();
        return grading.publish(outline, graded, (Isolation::None, Accounting::ProcessTree));
    }
    let secrets = places.iter().map(|place| &place.folder).chain(&arguments.intake.paths);
    let judge = session.start_judge(&arguments.host, Policy::Required, secrets.cloned())?;
    let sandbox = &judge.builder().sandbox;
    grading.publish(outline, grading.through(&judge)?, (sandbox.isolation(), sandbox.accounting()))
}

/// Anyone's grade may depend on work whose owner is unclear.
fn require_clear_owners(not_graded: &[NotGraded], console: &Console) -> Result<(), Diagnostic> {
    let unowned =
        Vec::from_iter(not_graded.iter().filter(|it| it.unclear && it.contestant.is_none()));
    for NotGraded { file, reason, settled_by, .. } in &unowned {
        let error =
            Diagnostic::error(format!("{reason}. Add the line that is true to {DECISIONS_FILE}"));
        console.report(error.in_file(file).quoting(settled_by.join("\n")));
    }
    if unowned.is_empty() {
        Ok(())
    } else {
        Err(Diagnostic::error("nothing was graded, since it is unclear whose work that is"))
    }
}

struct Grading<'a> {
    arguments: &'a Arguments,
    session: &'a Session<'a>,
    taken: &'a Taken,
    not_graded: &'a [NotGraded],
    console: &'a Console,
}

impl Grading<'_> {
    /// The report less its results, so that the teacher's rules are checked before anything is graded.
    fn outline(&self) -> Result<Report, Diagnostic> {
        let Self {
            arguments, session, taken: Taken { intake, roster, round, .. }, console, ..
        } = self;
        let workspace = &session.workspace;
        let rounds =
            Vec::from_iter(workspace.config.rounds.iter().map(|it| it.round.name.as_str()));
        if round.is_none() && !rounds.is_empty() {
            let message = format!(
                "without --round, no due time or points of a round apply; judge.toml has {}",
                rounds.join(", ")
            );
            let has_terms = |it: &Round| it.due.is_some() || !it.points.is_empty();
            if arguments.uploads.files().next().is_some() {
                return Err(Diagnostic::error(message));
            } else if workspace.config.rounds.iter().any(|it| has_terms(&it.round)) {
                console.report(Diagnostic::warning(message));
            }
        }
        let enrolled = |name: &String| {
            let Enrolment { id, on_roster, missing, .. } =
                intake.enrolments.get(name).cloned().unwrap_or_default();
            ContestantTotal { name: name.clone(), id, on_roster, missing, ..Default::default() }
        };
        let mut report = Report {
            partial: intake.is_partial.then_some(Partial::SomeSubmissions).into_iter().collect(),
            roster: roster.as_ref().map(|it| rules::saved_path(workspace, it.path())),
            round: round.clone(),
            graded_at: round.as_ref().map(|_| Moment::new(Timestamp::now(), &TimeZone::UTC)),
            problems: self.summaries(&[]),
            contestants: intake.contestants.iter().map(enrolled).collect(),
            not_graded: self.not_graded.to_vec(),
            adjustments: intake.adjustments.clone(),
            ..Report::new(Isolation::None, Accounting::ProcessTree)
        };
        console.report_all(rules::adjust(&mut report, workspace, roster.as_ref())?);
        arguments.uploads.check(roster.as_ref(), &report)?;
        Ok(report)
    }

    fn summaries(&self, graded: &[Graded]) -> Vec<ProblemSummary> {
        let Taken { places, problems, round, .. } = self.taken;
        let summary = |ProblemPlace { id, .. }: &ProblemPlace| {
            let mut summary = stated_summary(id, problems[id].as_ref().ok());
            let own = || graded.iter().filter(|it| it.result.problem == *id);
            summary.time_limit_ms = summary.time_limit_ms.or(own().find_map(|it| it.time_limit_ms));
            // Which unit tests there are is known only once they are listed.
            let judged = own().find(|it| it.result.verdict != Verdict::Je);
            let worth = round.as_ref().and_then(|it| it.points.get(id).copied());
            summary.max_score =
                worth.or(judged.map_or(summary.max_score, |it| it.result.max_score));
            summary
        };
        places.iter().map(summary).collect()
    }

    /// Shows the results as they come, in the order of the submissions.
    fn through(&self, service: &impl JudgeService) -> Result<Vec<Graded>, Abort> {
        let Self {
            arguments, session, taken: Taken { places, problems, intake, .. }, console, ..
        } = self;
        let needed: BTreeSet<_> = intake.submissions.iter().map(|it| &it.problem).collect();
        let request = |place: &_| session.workspace.request(place, arguments.overrides.overrides());
        // Once each, so that the whole class is judged on the same tests.
        let prepare = |place: &ProblemPlace| match &problems[&place.id] {
            Ok(_) => service.prepare(&request(place), &mut Vec::new()),
            Err(error) => Err(PrepareError::Unusable(error.clone())),
        };
        let places = places.iter().filter(|place| needed.contains(&place.id));
        let prepared: BTreeMap<_, _> = places.map(|place| (&place.id, prepare(place))).collect();

        let options = arguments.effort.for_grading(&arguments.host);
        let label = |path: &Path| session.workspace.label(path);
        let labels = Vec::from_iter(intake.submissions.iter().map(|it| label(&it.shown)));
        let jobs = intake.submissions.iter().zip(&labels).map(|(found, name)| {
            let (contestant, language) = (
                Some(found.contestant.clone()),
                arguments.intake.language.clone().or(found.language.clone()),
            );
            let submission = Submission {
                source: found.source.clone(),
                label: name.clone(),
                contestant,
                language,
            };
            (
                found.entry.as_deref().map(label),
                service.submit_or_refuse(
                    &found.problem,
                    &prepared[&found.problem],
                    submission,
                    options,
                ),
            )
        });
        let aligned = console.aligned_to(labels.iter().map(String::as_str));
        let show = |(entry, mut graded): (_, Graded)| {
            graded.result.entry = entry;
            console.show(|_| aligned.graded(&graded.result));
            graded
        };
        Ok(in_order(jobs, service.window().max(LEAST_WINDOW), |all| {
            all.map(|it| it.map(show)).collect::<Result<_, _>>()
        })?)
    }

    /// `host` stands if no submission reached a judge.
    fn publish(
        &self,
        outline: Report,
        graded: Vec<Graded>,
        host: (Isolation, Accounting),
    ) -> Result<Exit, Abort> {
        let Self { arguments, session, taken: Taken { intake, roster, .. }, console, .. } = self;
        let problems = self.summaries(&graded);
        // The report states what held for every result: the weakest of each, which sorts last.
        let hosts = || graded.iter().filter_map(|it| it.host);
        let isolation = hosts().map(|it| it.0).max().unwrap_or(host.0);
        let accounting = hosts().map(|it| it.1).max().unwrap_or(host.1);
        let (mut results, warnings): (Vec<_>, Vec<_>) =
            graded.into_iter().map(|it| (it.result, it.warnings)).unzip();
        self.not_graded.iter().for_each(|file| console.record(file.warning()));
        console.report_all(BTreeSet::from_iter(warnings.into_iter().flatten()));

        if let Some((round, start)) = outline.round.as_ref().zip(outline.graded_at) {
            let (arrivals, warnings) = arrivals(round, intake, roster.as_ref(), start.at);
            results.iter_mut().zip(arrivals).for_each(|(result, it)| result.arrival = it);
            console.report_all(warnings);
        }

        let was_worth_known =
            outline.problems.iter().zip(&problems).all(|(a, b)| a.max_score == b.max_score);
        let diagnostics = console.diagnostics();
        let mut report =
            Report { isolation, accounting, problems, results, diagnostics, ..outline };
        if !was_worth_known {
            rules::adjust(&mut report, &session.workspace, roster.as_ref())?;
        }
        apply_rules(&mut report, Timestamp::now());
        console.show(|renderer| renderer.scoreboard(&report) + &renderer.conditions(&report));
        let written = arguments.reports.write(&mut report, console);
        let written = written.max(arguments.uploads.write(roster.as_ref(), &mut report, console));
        console.whole_document(&report);
        let has_judge_error = report.results.iter().any(|result| result.verdict == Verdict::Je);
        Ok(if has_judge_error { Exit::JudgeError } else { written })
    }
}
