//! `judge harden`.

mod class;
mod document;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use judge_authoring::harden::{Hardening, Obstacle, Options, grade, harden, passes_every_test};
use judge_authoring::stress::{Bounds, LARGEST_SEED, keep_in_cache, save_as_test};
use judge_class::ProblemPlace;
use judge_engine::{Context, Judge, StoredResults, Submission};
use judge_files::Blob;
use judge_model::{Diagnostic, Policy, Severity, SubmissionResult, parse_time};
use judge_report::terminal::Detail;
use judge_report::{hardened, stressed};

use self::document::Document;
use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::{HostOptions, ProblemOptions};
use crate::session::Session;
use crate::stress::{require_inputs, require_own_format};

const DEFAULT_BOUNDS: Bounds = Bounds { runs: Some(2000), time: Some(Duration::from_secs(60)) };

#[derive(clap::Args)]
pub struct Arguments {
    /// Ids, folders or archives [default: the problem that holds this folder, else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Also try the programs of a class, as `judge grade` finds them there; repeatable
    #[arg(long, value_name = "PATH")]
    submissions: Vec<PathBuf>,
    /// Add tests that close the gaps, and say whose grade would change
    #[arg(long)]
    save: bool,
    /// Take the reference's answer even where most accepted programs agree on another
    #[arg(long)]
    trust_reference: bool,
    /// Chooses the inputs and the order of the changes
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(LARGEST_SEED)))]
    seed: u32,
    /// Try this many new inputs [default, without --search-time: 2000, or 60 s]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// End after this long for each problem, such as 5min
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    search_time: Option<Duration>,
    /// Try at most this many changes to the references
    #[arg(long, value_name = "N", default_value_t = 300)]
    changes: usize,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    if !arguments.overrides.only.is_empty() {
        Err(Diagnostic::error(
            "--only leaves tests out, and a gap is a program that passes all of them",
        ))?;
    }
    let places = session.chosen_problems(&arguments.problems, &arguments.overrides)?;
    let class = class::submissions(arguments, &places, &session, console)?;
    // A class's programs are strangers', as under `judge grade`.
    let policy =
        if arguments.submissions.is_empty() { Policy::Preferred } else { Policy::Required };
    let secrets = places.iter().map(|place| &place.folder).chain(&arguments.submissions);
    let judge = session.start_judge(&arguments.host, policy, secrets.cloned())?;

    let (mut exit, mut document) =
        (Exit::Success, Document::new(judge.builder().sandbox.isolation()));
    for place in &places {
        let class = class.get(&place.id).map_or(&[][..], Vec::as_slice);
        let job = Job { arguments, session: &session, judge: &judge, place, class, console };
        let is_named = places.len() == 1 || !arguments.problems.is_empty();
        exit =
            exit.max(job.run(is_named, &mut document).or_else(|abort| console.pass_over(abort))?);
        if exit == Exit::Interrupted {
            console.report(Diagnostic::error("interrupted"));
            break;
        }
    }
    console.document(document);
    Ok(exit)
}

/// The work on one problem.
struct Job<'a> {
    arguments: &'a Arguments,
    session: &'a Session<'a>,
    judge: &'a Judge,
    place: &'a ProblemPlace,
    class: &'a [Submission],
    console: &'a Console,
}

impl Job<'_> {
    fn prepare(&self) -> Result<Context, Abort> {
        Ok(self.session.prepare_to_examine(
            self.judge,
            self.place,
            &self.arguments.overrides,
            &|_| Ok(()),
        )?)
    }

    fn options(&self) -> Options {
        let arguments = self.arguments;
        Options {
            seed: arguments.seed,
            bounds: match (arguments.runs, arguments.search_time) {
                (None, None) => DEFAULT_BOUNDS,
                (runs, time) => Bounds { runs, time },
            },
            most_changes: arguments.changes,
            trusts_reference: arguments.trust_reference,
            stored_results: StoredResults::unless_fresh(arguments.host.fresh),
        }
    }

    fn run(&self, is_named: bool, document: &mut Document) -> Result<Exit, Abort> {
        let Self { arguments, place, class, console, .. } = *self;
        let context = self.prepare()?;
        let problem = context.problem();
        match require_inputs(problem) {
            Err(refusal) if !is_named => {
                console.report(Diagnostic { severity: Severity::Warning, ..refusal });
                return Ok(Exit::Success);
            }
            required => required?,
        }
        if arguments.save {
            require_own_format(problem)?;
        }
        if console.detail != Detail::Quiet {
            console.show(|_| hardened::heading(&place.id, problem.tests.len()));
        }
        let before = grade(&context, class, self.options().stored_results)?;
        console.report_all(class::unjudged(&before));
        let accepted = class.iter().zip(&before).filter(|(_, result)| passes_every_test(result));
        let found =
            harden(&context, &Vec::from_iter(accepted.map(|it| it.0.clone())), self.options());
        console.report_all(context.prepared.warnings());
        let found = found.map_err(|obstacle| {
            let error = Diagnostic::error(&obstacle).in_file(problem.folder.name.join("."));
            match obstacle {
                Obstacle::Cancelled(_) => Abort::Interrupted,
                Obstacle::Fault(fault) => Abort::Failed(error.quoting(fault.details.stderr)),
                Obstacle::NoValidTest(fault) => error.quoting(fault.details.stderr).into(),
                _ => error.into(),
            }
        })?;

        self.report(&context, &found, document)?;
        let is_interrupted = context.cancel().is_cancelled();
        if let Some(cause) = found.futility().filter(|_| !is_interrupted) {
            Err(Diagnostic::error(cause).in_file(problem.folder.name.join(".")))?;
        }
        let saved =
            (arguments.save && !is_interrupted).then(|| self.save(&context, &found, document));
        if saved.is_none() {
            for test in &found.tests {
                let input =
                    keep_in_cache(&context.builder.cache, &test.input).map_err(Abort::Failed)?;
                if problem.is_imported && console.detail != Detail::Quiet {
                    console.show(|_| stressed::file("test", &input));
                }
                document.add_test(&place.id, &input, None);
            }
        }
        if saved > Some(0) && !arguments.submissions.is_empty() {
            self.regrade(before, document)?;
        }
        console.show(|renderer| {
            let gap = if console.detail == Detail::Quiet { "" } else { "\n" };
            format!(
                "{gap}{}",
                hardened::closing(renderer, &place.id, &found, saved, !problem.is_imported)
            )
        });
        Ok(match () {
            _ if is_interrupted => Exit::Interrupted,
            _ if saved.is_some_and(|saved| saved < found.tests.len()) => Exit::JudgeError,
            _ if found.gaps.is_empty() && found.doubts.is_empty() => Exit::Success,
            _ => Exit::NotAccepted,
        })
    }

    fn report(
        &self,
        context: &Context,
        found: &Hardening,
        document: &mut Document,
    ) -> Result<(), Abort> {
        let (console, id) = (self.console, &self.place.id);
        let keep =
            |input: &Blob| keep_in_cache(&context.builder.cache, input).map_err(Abort::Failed);
        let inputs = found
            .gaps
            .iter()
            .map(|gap| keep(&gap.failure.case.input))
            .collect::<Result<Vec<_>, _>>()?;
        let gaps = Vec::from_iter(found.gaps.iter().zip(inputs.iter().map(PathBuf::as_path)));
        document.add(id, found, &gaps);
        let is_shown = console.detail != Detail::Quiet;
        if is_shown {
            console.show(|renderer| {
                hardened::effort(renderer, found) + &hardened::gaps(renderer, console.detail, &gaps)
            });
        }
        for doubt in &found.doubts {
            let input = keep(&doubt.failure.case.input)?;
            if is_shown {
                console.show(|renderer| hardened::doubt(renderer, console.detail, doubt, &input));
            }
            let message = format!("the reference {} {}", doubt.reference, doubt.words());
            console.record(Diagnostic::warning(message).in_file(&input));
            document.add_doubt(id, doubt, &input);
        }
        if is_shown
            && !found.tests.is_empty()
            && (self.arguments.save || context.problem().is_imported)
        {
            console.show(|_| "\n".into());
        }
        Ok(())
    }

    /// Returns how many of the tests are there now.
    fn save(&self, context: &Context, found: &Hardening, document: &mut Document) -> usize {
        let problem = context.problem();
        let groups = BTreeSet::from_iter(problem.tests.iter().flat_map(|test| &test.groups));
        if groups.len() > 1
            && !found.tests.is_empty()
            && problem.tests.iter().all(|test| test.setup.group_validations.is_empty())
        {
            let message = "no validator knows the limits of its groups, so new tests go into the last one; check that they belong there";
            self.console
                .report(Diagnostic::warning(message).in_file(problem.folder.name.join(".")));
        }
        let saved = found.tests.iter().map(|test| save_as_test(context, test, "harden"));
        let saved =
            saved.filter_map(|saved| saved.map_err(|error| self.console.report(error)).ok());
        let show = |saved: &_| self.console.show(|_| stressed::saved(saved));
        saved
            .inspect(show)
            .map(|saved| document.add_test(&self.place.id, &saved.input, Some(&saved.groups)))
            .count()
    }

    fn regrade(&self, before: Vec<SubmissionResult>, document: &mut Document) -> Result<(), Abort> {
        let after = grade(&self.prepare()?, self.class, StoredResults::Reused)?;
        let pairs = before.into_iter().zip(after).map(<[_; 2]>::from);
        let changed = Vec::from_iter(
            pairs.filter(|[old, new]| (old.verdict, old.score) != (new.verdict, new.score)),
        );
        self.console.show(|renderer| hardened::regraded(renderer, &changed));
        document.add_grades(&self.place.id, &changed);
        Ok(())
    }
}
