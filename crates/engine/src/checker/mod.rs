//! Calls a checker or an interactor in its protocol's way, and reads its ruling.

mod calling;
mod cms;
mod dmoj;
mod doubts;
mod hustoj;
mod hydro;
mod kattis;
mod ruling;
mod testlib;

use std::path::Path;

use judge_build::Program;
use judge_files::Blob;
use judge_model::{
    Ending, JuryRole, Limits, OUTPUT, Points, Protocol, Referee, Verdict, decode, run_failure,
};
use judge_sandbox::Finished;

pub use calling::{CheckerInput, checker_spec, connect_solution, interactor_spec, through_shell};
use calling::{FEEDBACK, NEXT_PASS, full};
pub use doubts::own_error;
use ruling::clipped;
pub use ruling::{ProtocolError, Ruling};

const MESSAGE_LIMIT: usize = 2000;

/// Whose word counts when a solution fails in a dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// That of the side which ended first.
    FirstToEnd,
    /// A fault of the interactor, then the solution's failure, then the ruling.
    FaultThenSolution,
    /// The solution's failure, unless it ran on after being rejected, where a broken pipe would have ended it.
    Solution,
}

pub fn precedence(protocol: Protocol) -> Precedence {
    match protocol {
        Protocol::CmsManager(_) | Protocol::Dmoj { .. } => Precedence::FaultThenSolution,
        Protocol::Hydro(_) => Precedence::Solution,
        _ => Precedence::FirstToEnd,
    }
}

/// The exit codes of an interactor after which the solution is left to end by itself.
pub fn sparing_exits(protocol: Protocol) -> &'static [i32] {
    match protocol {
        Protocol::Testlib | Protocol::TestlibTwice { .. } => &[testlib::OK, testlib::POINTS],
        Protocol::Kattis => &[kattis::ACCEPTED],
        Protocol::Cms | Protocol::CmsManager(_) | Protocol::Hustoj => &[0],
        Protocol::Dmoj { .. } => &dmoj::RULING_EXITS,
        Protocol::Hydro(_) => &hydro::ANY_EXIT,
    }
}

/// `output` is what a checker was shown of the contestant's.
pub fn read_ruling(
    referee: &Referee,
    program: &Program,
    run: &Finished,
    limits: &Limits,
    output: Option<&Blob>,
) -> Result<Ruling, ProtocolError> {
    let outcome = &run.outcome;
    let code = match (outcome.exceeded(limits), outcome.ending, run_failure(outcome, limits)) {
        (None, Ending::Exited(code), _) => code,
        (.., Some(failure)) => return Err(ProtocolError::Run(failure)),
        (.., None) => unreachable!("a signal or a broken limit is a failure"),
    };
    let stderr = decode(&run.stderr);
    let text_of = |blob: &Blob| {
        blob.head(4 * MESSAGE_LIMIT as u64).map(|bytes| decode(&bytes)).unwrap_or_default()
    };
    let feedback = |name: &str| run.file(Path::new(FEEDBACK).join(name)).map(text_of);
    let stdout = || text_of(&run.stdout);
    let is_own = |line: &[u8]| output.is_none_or(|output| !doubts::is_quoted(line, output));
    let died = || program.died_of_exception(&run.stderr, is_own);
    let ruling = match referee.protocol {
        Protocol::Testlib | Protocol::TestlibTwice { .. } => {
            testlib::read(code, &stderr, died(), referee.points)
        }
        Protocol::Kattis => kattis::read(code, &stderr, feedback, referee.points),
        Protocol::Cms => cms::read(code, &stdout(), &stderr),
        Protocol::CmsManager(_) => {
            cms::read(code, &feedback(cms::OUTCOME).unwrap_or_default(), &stderr)
        }
        // In these, exit code 1 is a rejection, and also how most runtimes end after an exception.
        _ if code != 0 && testlib::died(&stderr, died()) => Err(ProtocolError::Exception),
        Protocol::Dmoj { kind, .. } => dmoj::read(kind, code, &stdout(), &stderr, full(referee)),
        Protocol::Hydro(kind) => {
            hydro::read(kind, code, [&stdout(), &stderr], feedback, full(referee))
        }
        Protocol::Hustoj => Ok(hustoj::read(code, stdout() + &stderr)),
    }?;
    // Its exit code is 0 though the thread that was to judge never did.
    let accepts_by_code = ruling.verdict == Verdict::Ac && code == 0 && !stderr.starts_with("ok ");
    if accepts_by_code && program.thread_death(&run.stderr).is_some() {
        return Err(ProtocolError::Exception);
    }
    let needs_score = referee.points == (Points::Absolute { required: true })
        && referee.protocol == Protocol::Testlib
        && run.file(NEXT_PASS).is_none();
    if needs_score && ruling.points.is_none() && matches!(ruling.verdict, Verdict::Ac | Verdict::Pc)
    {
        return Err(ProtocolError::Rule(
            "accepted the output and gave no score; print `points X` on stderr, and exit with 7",
        ));
    }
    if ruling.verdict != Verdict::Ac && run.file(NEXT_PASS).is_some() {
        return Err(ProtocolError::Rule("asked for another pass without accepting this one"));
    }
    Ok(Ruling { message: clipped(ruling.message.trim(), MESSAGE_LIMIT), ..ruling })
}

/// What the referee is shown in the next pass, if the run asked for one.
pub fn next_pass(
    protocol: Protocol,
    role: JuryRole,
    run: &Finished,
    shown: &CheckerInput,
) -> Option<CheckerInput> {
    if let Protocol::TestlibTwice { .. } = protocol {
        let input =
            if role == JuryRole::Checker { run.stdout.clone() } else { interactor_output(run) };
        let first_input = Some(shown.input.clone());
        return shown.first_input.is_none().then(|| CheckerInput {
            input,
            first_input,
            ..shown.clone()
        });
    }
    let input = run.file(NEXT_PASS)?.clone();
    let is_kept = |name: &Path| name.starts_with(FEEDBACK) && name != Path::new(NEXT_PASS);
    let kept = run.collected.iter().filter(|(name, _)| is_kept(name));
    Some(CheckerInput { input, feedback: kept.cloned().collect(), ..shown.clone() })
}

/// What a testlib interactor wrote for the checker.
pub fn interactor_output(run: &Finished) -> Blob {
    run.file(OUTPUT).cloned().unwrap_or_default()
}
