//! Python asserts, which run in a sandbox of their own and reach the solution through pipes.

use judge_build::{ASSERTS_ARGUMENT, ASSERTS_FILE, PRINTED_FILE, Program};
use judge_files::Blob;
use judge_hints::Fact;
use judge_model::{Verdict, decode};
use judge_sandbox::{Conversation, Recording, RunSpec};

use crate::assessment::Assessment;
use crate::execute::{Execution, fairly, own_failure};
use crate::{Context, Fault, function};

const LONGEST_REPORT: u64 = 4096;

pub fn execute(
    context: &Context,
    program: &Program,
    mut spec: RunSpec,
    asserts: &Blob,
) -> Result<Execution, Fault> {
    let limits = spec.limits;
    let mut jury = program.spec(&[ASSERTS_ARGUMENT.into()], limits, context.cancel());
    function::ask_for_result(&mut jury);
    // Its home holds the job's data files, and Python would run a .pth file among them.
    jury.environment.push(("PYTHONNOUSERSITE".into(), "1".into()));
    jury.files.push((ASSERTS_FILE.into(), asserts.clone()));
    let jury = program.with_data(jury);
    spec.stdin = Blob::default();
    spec.collect.push(PRINTED_FILE.into());

    let converse =
        |spec: &RunSpec| context.builder.sandbox.converse(spec, &jury, &[0], Recording::Nothing);
    let Conversation { program: run, interactor: jury_run, .. } =
        fairly(&mut spec, converse, |talk| &talk.program.outcome)?;
    let report = decode(&function::result_file(&jury_run).head(LONGEST_REPORT)?);
    // `~` says only that the solution has had a part in what the asserts do.
    let (mark, text) = report.split_at_checked(1).unwrap_or_default();
    let assessment = if let Some(failure) = program.failure(&jury_run, &limits) {
        let message = format!("the asserts failed by themselves: {}", failure.message);
        if mark.is_empty() {
            return Err(Fault::jury(message).with_stderr(&jury_run.stderr));
        }
        let hint =
            "the asserts have the solution's limits; what it gave them may have made them pass one";
        Assessment::new(failure.verdict, format!("the asserts: {}", failure.message), Some(hint))
    } else {
        let failure = own_failure(context, program, &run, limits)?;
        let has_cause = mark == "E" || run.outcome.exceeded(&limits).is_some();
        match (mark, failure.filter(|_| has_cause)) {
            ("J", _) => return Err(Fault::jury(text)),
            ("E", Some(failure)) => {
                Assessment { message: format!("{text} {}", failure.message), ..failure.into() }
            }
            (_, Some(failure)) => failure.into(),
            ("=", None) => Assessment::new(Verdict::Ac, "", None),
            ("?", None) => Assessment::new(Verdict::Wa, text, None),
            ("!", None) => Assessment::new(Verdict::Re, text, None),
            ("M", None) => Assessment::new(Verdict::Mle, text, None),
            ("E", None) => Assessment::new(Verdict::Re, format!("{text} ended the program"), None)
                .with_fact(Fact::ExitedInCall),
            _ => Assessment::new(Verdict::Wa, "the asserts did not run to their end", None),
        }
    };
    Ok(Execution {
        captured: None,
        observed: Default::default(),
        stdout: Some(run.file(PRINTED_FILE).cloned().unwrap_or_default()),
        stderr: program.without_cache_paths(&[run.stderr, jury_run.stderr].concat()),
        outcome: run.outcome,
        reran_alone: spec.alone,
        shortage: run.shortage,
        dialogue: Vec::new(),
        transcript: Blob::default(),
        end: assessment.into(),
    })
}
