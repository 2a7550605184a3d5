//! `judge verify`: audits a problem's tests, jury programs, solutions and time limit. It writes nothing.

mod audit;
mod bounds;
mod characters;
mod checker;
mod coverage;
mod data;
mod expectation;
mod finding;
mod generators;
mod skipping;
mod solutions;
mod statement;

mod timing;
mod validator_tests;
mod wrong_answers;

use judge_engine::Context;
use judge_model::{Cancelled, Diagnostic};

pub use self::audit::{Audit, Margin, Options, Slowest, Tried};
pub(crate) use self::coverage::sources_under_solutions;
pub(crate) use self::expectation::{expectations, is_never_wrong, must_fail};
pub use self::finding::{Finding, Kind};

pub fn verify(context: &Context, options: Options) -> Result<Audit, Cancelled> {
    let mut audit = Audit::default();

    let unknown = |doubt| Finding::new(Kind::TimeLimitUnknown, &context.problem().folder, doubt);
    audit.findings.extend(context.prepared.time_limit_doubt().map(unknown));
    let usable = data::examine(context, options, &mut audit)?;
    // A test that is already known to be bad would only add judge errors that say the same again.
    let whole_problem = options.whole_problem && usable.len() == context.problem().tests.len();
    let sound = context.with(|problem| {
        problem.tests_left_out += problem.tests.len() - usable.len();
        problem.tests = usable;
    });
    let first_runs = generators::first_runs(&sound, &mut audit)?;

    if !sound.problem().tests.is_empty() {
        checker::probe(&sound, &mut audit)?;
        solutions::try_all(&sound, Options { whole_problem, ..options }, &mut audit)?;
        timing::measure(&sound, options, &mut audit)?;
        if whole_problem {
            bounds::check(&sound, &mut audit)?;
            audit.findings.extend(coverage::narrowly_caught(&sound, &audit.solutions));
        }
        audit.findings.extend(coverage::unlisted_solutions(&sound, &audit.solutions));
    }
    if options.whole_problem {
        validator_tests::try_all(&sound, &mut audit)?;
    }
    audit.findings.extend(first_runs.repeat(&sound)?);
    audit.findings.extend(statement::still_a_template(context.problem(), options.templates));

    for finding in &mut audit.findings {
        (finding.file, finding.line) = context.problem().place_of(&finding.file, finding.line);
    }
    audit.findings.sort_by_key(|finding| (finding.kind.severity(), finding.kind));
    let is_repeated = |warning: &Diagnostic| {
        audit.findings.iter().any(|finding| {
            matches!(finding.kind, Kind::StaleFile | Kind::StrayCharacter | Kind::NotUtf8)
                && warning.file.as_ref() == Some(&finding.file)
        })
    };
    audit.warnings = sound.prepared.warnings().into_iter().filter(|it| !is_repeated(it)).collect();
    Ok(audit)
}
