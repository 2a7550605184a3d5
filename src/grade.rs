//! `judge grade`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use judge_class::{DECISIONS_FILE, Intake, ProblemPlace, Problems, Standing};
use judge_engine::{
    Graded, JudgeService, PrepareError, Submission, in_order, stated_summary, tally,
};
use judge_model::{
    Accounting, ContestantTotal, Diagnostic, Isolation, NotGraded, Partial, Policy, Report, Verdict,
};

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::intake::{self, Taken};
use crate::options::{EffortOptions, HostOptions, ProblemOptions};
use crate::report_files::ReportFiles;
use crate::session::Session;
use crate::signals;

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
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    arguments.intake.paths.iter().try_for_each(|path| arguments.reports.spare(path))?;
    arguments.reports.check()?;
    session.check_options(&arguments.overrides, arguments.intake.language.as_deref())?;
    signals::interrupt();
    let Taken { places, problems, intake } = &intake::take(
        &arguments.intake,
        &session,
        &arguments.overrides.overrides(),
        &arguments.reports,
        console,
    )?;
    let asides = intake.asides.iter().filter(|it| it.standing != Standing::Clutter);
    let not_graded = &Vec::from_iter(asides.map(|it| intake::not_graded(&session, it)));
    require_clear_owners(not_graded, console)?;
    if intake.submissions.is_empty() {
        console.report_all(not_graded.iter().map(NotGraded::warning));
        let message = "there is nothing to grade; submissions go in submissions/CONTESTANT/PROBLEM.EXT, \
                       and -p PROBLEM grades files whatever they are called";
        return Err(Diagnostic::error(message).into());
    }
    let session = &session;
    let grading = Grading { arguments, session, places, problems, intake, not_graded, console };

    #[cfg(feature = "queue")]
    if let Some(client) =
        arguments.queue.connect(session, &arguments.host, crate::notices::once_each(console))?
    {
        let graded = grading.through(&client)?;
        client.finish();
        return Ok(grading.publish(graded, (Isolation::None, Accounting::ProcessTree)));
    }
    let secrets = places.iter().map(|place| &place.folder).chain(&arguments.intake.paths);
    let judge = session.start_judge(&arguments.host, Policy::Required, secrets.cloned())?;
    let sandbox = &judge.builder().sandbox;
    Ok(grading.publish(grading.through(&judge)?, (sandbox.isolation(), sandbox.accounting())))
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
    places: &'a [ProblemPlace],
    problems: &'a Problems,
    intake: &'a Intake,
    not_graded: &'a [NotGraded],
    console: &'a Console,
}

impl Grading<'_> {
    /// Shows the results as they come, in the order of the submissions.
    fn through(&self, service: &impl JudgeService) -> Result<Vec<Graded>, Abort> {
        let Self { arguments, session, intake, console, .. } = self;
        let needed: BTreeSet<_> = intake.submissions.iter().map(|it| &it.problem).collect();
        let request = |place: &_| session.workspace.request(place, arguments.overrides.overrides());
        // Once each, so that the whole class is judged on the same tests.
        let prepare = |place: &ProblemPlace| match &self.problems[&place.id] {
            Ok(_) => service.prepare(&request(place), &mut Vec::new()),
            Err(error) => Err(PrepareError::Unusable(error.clone())),
        };
        let places = self.places.iter().filter(|place| needed.contains(&place.id));
        let prepared: BTreeMap<_, _> = places.map(|place| (&place.id, prepare(place))).collect();

        let options = arguments.effort.for_grading(&arguments.host);
        let label = |path: &Path| session.workspace.label(path);
        let labels = Vec::from_iter(intake.submissions.iter().map(|it| label(&it.shown)));
        let jobs = intake.submissions.iter().zip(&labels).map(|(found, name)| {
            let (contestant, language) =
                (Some(found.contestant.clone()), arguments.intake.language.clone());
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
    fn publish(&self, graded: Vec<Graded>, host: (Isolation, Accounting)) -> Exit {
        let Self { intake, console, .. } = self;
        let summary = |ProblemPlace { id, .. }: &ProblemPlace| {
            let mut summary = stated_summary(id, self.problems[id].as_ref().ok());
            let own = || graded.iter().filter(|it| it.result.problem == *id);
            summary.time_limit_ms = summary.time_limit_ms.or(own().find_map(|it| it.time_limit_ms));
            // Which unit tests there are is known only once they are listed.
            let judged = own().find(|it| it.result.verdict != Verdict::Je);
            summary.max_score = judged.map_or(summary.max_score, |it| it.result.max_score);
            summary
        };
        let problems = self.places.iter().map(summary).collect();
        // The report states what held for every result: the weakest of each, which sorts last.
        let hosts = || graded.iter().filter_map(|it| it.host);
        let isolation = hosts().map(|it| it.0).max().unwrap_or(host.0);
        let accounting = hosts().map(|it| it.1).max().unwrap_or(host.1);
        let (results, warnings): (Vec<_>, Vec<_>) =
            graded.into_iter().map(|it| (it.result, it.warnings)).unzip();
        self.not_graded.iter().for_each(|file| console.record(file.warning()));
        console.report_all(BTreeSet::from_iter(warnings.into_iter().flatten()));

        let enrolled = |name: &String| ContestantTotal { name: name.clone(), ..Default::default() };
        let mut report = Report {
            partial: intake.is_partial.then_some(Partial::SomeSubmissions).into_iter().collect(),
            problems,
            contestants: intake.contestants.iter().map(enrolled).collect(),
            results,
            not_graded: self.not_graded.to_vec(),
            diagnostics: console.diagnostics(),
            ..Report::new(isolation, accounting)
        };
        tally(&mut report);
        console.show(|renderer| renderer.scoreboard(&report) + &renderer.conditions(&report));
        let written = self.arguments.reports.write(&mut report, console);
        console.whole_document(&report);
        let has_judge_error = report.results.iter().any(|result| result.verdict == Verdict::Je);
        if has_judge_error { Exit::JudgeError } else { written }
    }
}
