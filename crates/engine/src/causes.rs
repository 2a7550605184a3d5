//! Gathers the facts of a failed run, for the table of hints. None of it is done for a run that passes.

use judge_build::Program;
use judge_compare::compare;
use judge_files::Blob;
use judge_hints::{Fact, Facts, without_prompts};
use judge_model::{Cause, Check, Ending, Outcome, Prompts, RunFailure, Task, Verdict};
use judge_sandbox::{Conversation, Finished, RunSpec};
use rustix::process::Signal;

use crate::Context;
use crate::assessment::Assessment;
use crate::checker::CheckerInput;

/// Of an answer, and of an output in which prompts are looked for.
const MOST_PROMPTED: u64 = 16 << 10;

/// What a run showed, apart from its outcome and its stderr.
#[derive(Default)]
pub struct Observed {
    pub facts: Facts,
    /// The output that is judged, as far as it got.
    pub output: Option<Blob>,
    /// Those that it made, if it printed nothing.
    files: Vec<String>,
}

impl Observed {
    /// Of a program that ran by itself.
    pub fn alone(task: &Task, spec: &RunSpec, run: &Finished) -> Self {
        if task.signature().is_some() {
            return Self::default();
        }
        let (mut facts, files, has_printed) =
            (Facts::default(), task.files(), run.stdout.stored_len() > 0);
        facts.add_if(has_printed, Fact::Printed);
        facts.add_if(!has_printed && files.output.is_none(), Fact::NoOutput);
        facts.add_if(spec.files.is_empty(), Fact::NoFiles);
        facts.add_if(run.left_input_unread, Fact::InputUnread);
        if let Some(name) = &files.input {
            facts.add_with(Fact::InputInFile, [("input_file", name.to_string_lossy().into())]);
        }
        let output = files.output.as_ref().map_or(Some(&run.stdout), |name| run.file(name));
        if let (Some(name), None) = (&files.output, output) {
            facts.add_with(Fact::NoOutputFile, [("output_file", name.to_string_lossy().into())]);
        }
        let is_made = |name: &&String| {
            !spec.files.iter().map(|(given, _)| given).chain(&spec.collect).any(|it| it == *name)
        };
        let files = run.files_left.iter().filter(is_made).cloned().collect();
        Self { facts, output: output.cloned(), files }
    }

    pub fn in_dialogue(talk: &Conversation) -> Self {
        let mut facts = Facts::default();
        if let Some(stall) = talk.stall {
            facts.add_if(stall.replies_are_full, Fact::RepliesUnread);
            facts.add_if(stall.pipes_are_empty, Fact::PipesEmpty);
        }
        Self { facts, ..Self::default() }
    }
}

/// `stderr` is whole, with a sanitizer's report if there is one.
pub fn of_test(
    context: &Context,
    program: &Program,
    shown: &CheckerInput,
    (outcome, stderr, observed): (&Outcome, &[u8], Observed),
    assessment: &Assessment,
) -> Vec<Cause> {
    let Observed { mut facts, output, mut files } = observed;
    facts.extend(&assessment.facts);
    facts.add_if(shown.setup.arguments.is_empty(), Fact::NoArguments);
    files.sort();
    let is_in_code = |word: &str| program.code().iter().any(|it| it.text.contains(word));
    // A runtime may leave files of its own.
    let is_own = |name: &String| name.split('.').any(|it| it.len() > 1 && is_in_code(it));
    if let Some(name) = files.into_iter().find(is_own) {
        facts.add_with(Fact::WroteFile, [("file", name)]);
    }
    let has_answer = shown.answer.stored_len() > 0;
    if let (Some(output), Some(Check::Compare(settings)), true) =
        (output, context.problem().check_for(&shown.setup), has_answer)
    {
        let is_accepted =
            |output: &Blob| matches!(compare(&settings, &shown.answer, output), Ok(None));
        if matches!(assessment.verdict, Verdict::Re | Verdict::Tle) {
            facts.add_if(output.stored_len() > 0 && is_accepted(&output), Fact::RightOutput);
        } else if let Some(mismatch) = &assessment.mismatch {
            facts.add_if(mismatch.expected.is_none() && !settings.unordered, Fact::ExtraOutput);
            if settings.prompts != Prompts::Ignore
                && let Some((answer, output)) = short_text(&shown.answer).zip(short_text(&output))
                && let Some((rest, prompt)) = without_prompts(program.code(), &answer, &output)
                && is_accepted(&rest.into_bytes().into())
            {
                facts.add_with(Fact::RightButForPrompts, [("prompt", prompt)]);
            }
        }
    }
    of_ending(program, assessment.verdict, outcome, stderr, facts)
}

/// Of a run whose output nothing judges.
pub fn hint_on_run(program: &Program, run: &Finished, failure: &RunFailure) -> Option<String> {
    let facts = Assessment::from(failure.clone()).facts;
    let stderr = program.without_cache_paths(&run.stderr);
    Cause::as_hint(&of_ending(program, failure.verdict, &run.outcome, &stderr, facts), None)
}

fn of_ending(
    program: &Program,
    verdict: Verdict,
    outcome: &Outcome,
    stderr: &[u8],
    mut facts: Facts,
) -> Vec<Cause> {
    // A sanitizer has chosen the ending, and named the cause.
    if verdict == Verdict::Re && program.crash(stderr).is_none() {
        let died_of = |signal: Signal| outcome.ending == Ending::Signalled(signal.as_raw());
        facts.add_if(matches!(outcome.ending, Ending::Exited(1..)), Fact::Exited);
        facts.add_if(died_of(Signal::SEGV) || died_of(Signal::BUS), Fact::InvalidAccess);
        facts.add_if(died_of(Signal::FPE), Fact::ArithmeticSignal);
    }
    if outcome.ending == Ending::Exited(0) || outcome.stopped_at.is_some() {
        program.note_thread_death(stderr, &mut facts);
    }
    if let Some(what) = outcome.withheld {
        facts.add_with(Fact::Withheld, [("action", what.action().into())]);
    }
    program.causes(verdict, facts, stderr)
}

fn short_text(blob: &Blob) -> Option<String> {
    String::from_utf8(Some(blob).filter(|it| it.stored_len() <= MOST_PROMPTED)?.to_vec().ok()?).ok()
}
