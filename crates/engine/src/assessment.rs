//! Holds an output against the answer, by comparison or through the checker.

use judge_compare::{Difference, compare};
use judge_files::Blob;
use judge_hints::{Fact, Facts};
use judge_model::{Cause, Check, Evidence, JuryRole, Mismatch, Protocol, RunFailure, Verdict};
use judge_sandbox::Finished;

use crate::checker::{self, CheckerInput, Ruling};
use crate::evidence::start_of;
use crate::{Context, Fault, function};

/// The verdict on one pass, with its reasons.
#[derive(Default)]
pub struct Assessment {
    pub verdict: Verdict,
    pub credit: f64,
    pub points: Option<f64>,
    pub message: String,
    /// On how the output differs.
    pub hint: Option<String>,
    /// For the table of hints, and then what that made of them.
    pub facts: Facts,
    pub causes: Vec<Cause>,
    pub mismatch: Option<Mismatch>,
    pub evidence: Evidence,
    pub next_pass: Option<CheckerInput>,
}

impl Assessment {
    pub fn new(verdict: Verdict, message: impl Into<String>, hint: Option<&str>) -> Self {
        let (credit, message) = (f64::from(verdict == Verdict::Ac), message.into());
        Self { verdict, credit, message, hint: hint.map(Into::into), ..Self::default() }
    }

    pub fn with_fact(mut self, fact: Fact) -> Self {
        self.facts.add(fact);
        self
    }

    pub fn ruled(
        ruling: Ruling,
        (by, protocol): (JuryRole, Protocol),
        run: &Finished,
        shown: &CheckerInput,
    ) -> Self {
        let message = match ruling.verdict {
            Verdict::Pc if ruling.message.is_empty() => format!("the {by} gave part of the credit"),
            Verdict::Wa | Verdict::Pe if ruling.message.is_empty() => {
                format!("the {by} rejected it and gave no reason")
            }
            _ => ruling.message,
        };
        let next_pass =
            checker::next_pass(protocol, by, run, shown).filter(|_| ruling.verdict == Verdict::Ac);
        let Ruling { verdict, credit, points, .. } = ruling;
        Self { verdict, credit, points, message, next_pass, ..Self::default() }
    }
}

impl From<RunFailure> for Assessment {
    fn from(failure: RunFailure) -> Self {
        let mut assessment = Self::new(failure.verdict, failure.message, None);
        assessment.facts.add_if(failure.idle, Fact::Idle);
        assessment
    }
}

impl From<Difference> for Assessment {
    fn from(found: Difference) -> Self {
        let Difference { verdict, credit, message, hint, mismatch, diff } = found;
        let (mismatch, evidence) = (Some(mismatch), Evidence { diff, ..Evidence::default() });
        Self { verdict, credit, message, hint, mismatch, evidence, ..Self::default() }
    }
}

pub fn assess(context: &Context, shown: &CheckerInput, output: &Blob) -> Result<Assessment, Fault> {
    let accepted = || Assessment::new(Verdict::Ac, "", None);
    match context.problem().check_for(&shown.setup) {
        None => Ok(accepted()),
        Some(Check::Compare(settings)) => {
            if let Some(signature) = context.problem().task.signature() {
                return function::compare(
                    signature,
                    &settings,
                    [&shown.input, &shown.answer, output],
                );
            }
            Ok(compare(&settings, &shown.answer, output)?.map_or_else(accepted, Into::into))
        }
        Some(Check::Checker(referee)) => {
            let (file, builder) = (&referee.program, &context.builder);
            let program = context.program(JuryRole::Checker, file)?;
            let spec = checker::checker_spec(&referee, &program, shown, output, builder);
            let run = builder.sandbox.run(&spec)?;
            let on_answer =
                || checker::checker_spec(&referee, &program, shown, &shown.answer, builder);
            let ruling =
                match checker::own_error(referee.protocol, &run, &builder.sandbox, on_answer)? {
                    Some(error) => Err(error),
                    None => {
                        checker::read_ruling(&referee, &program, &run, &spec.limits, Some(output))
                    }
                };
            let ruling = ruling.map_err(|what| {
                context.blame(JuryRole::Checker, file, what).with_stderr(&run.stderr)
            })?;
            let evidence = Evidence { output: start_of(output), ..Evidence::default() };
            let ruled = Assessment {
                evidence,
                ..Assessment::ruled(ruling, (JuryRole::Checker, referee.protocol), &run, shown)
            };
            match context.problem().task.signature() {
                Some(signature) => function::with_call(signature, &shown.input, output, ruled),
                None => Ok(ruled),
            }
        }
    }
}
