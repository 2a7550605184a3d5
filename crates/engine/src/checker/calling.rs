//! The arguments, files and streams that each protocol gives a referee.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use judge_build::{Builder, Program};
use judge_files::Blob;
use judge_model::{
    ANSWER, DmojKind, HydroKind, INPUT, OUTPUT, Pipes, Points, Protocol, Referee, Setup, Usage,
};
use judge_sandbox::RunSpec;

use super::cms;

pub const FEEDBACK: &str = "feedback";
pub const NEXT_PASS: &str = "feedback/nextpass.in";
const KATTIS: [&str; 3] = [INPUT, ANSWER, "feedback/"];
const CMS_INPUT: &str = "input.txt";
const SYZOJ_OUTPUT: &str = "user_out";
/// The paths of a dialogue's pipes, once they are moved off the standard streams.
const READING: &str = "/proc/self/fd/3";
const WRITING: &str = "/proc/self/fd/4";
const REPLIES: &str = "replies.fifo";

/// What the jury's program is shown.
#[derive(Clone, Debug)]
pub struct CheckerInput {
    pub input: Blob,
    pub answer: Blob,
    /// What it left in its feedback folder in earlier passes.
    pub feedback: Vec<(PathBuf, Blob)>,
    pub setup: Arc<Setup>,
    /// In the second of two runs, the input of the first.
    pub first_input: Option<Blob>,
    /// Of the run that gave the output, if one did.
    pub usage: Usage,
}

impl CheckerInput {
    pub fn new(input: &Blob, answer: &Blob, setup: &Arc<Setup>) -> Self {
        let (input, answer) = (input.clone(), answer.clone());
        let (feedback, first_input, usage) = Default::default();
        Self { input, answer, feedback, setup: setup.clone(), first_input, usage }
    }
}

/// The points that the test is worth, for the protocols that count in them.
pub fn full(referee: &Referee) -> f64 {
    match referee.points {
        Points::OutOf(full) => full,
        Points::Absolute { .. } | Points::Forbidden => 1.0,
    }
}

pub fn checker_spec(
    referee: &Referee,
    program: &Program,
    shown: &CheckerInput,
    output: &Blob,
    builder: &Builder,
) -> RunSpec {
    use {HydroKind::*, Protocol::Hydro};
    let points = full(referee).to_string();
    let arguments: &[&str] = match referee.protocol {
        Protocol::Dmoj { kind: DmojKind::Peg, .. } => &[ANSWER, OUTPUT, INPUT],
        Protocol::Testlib
        | Protocol::TestlibTwice { .. }
        | Protocol::Dmoj { .. }
        | Hydro(Testlib) => &[INPUT, OUTPUT, ANSWER],
        Protocol::Cms | Protocol::CmsManager(_) | Protocol::Hustoj | Hydro(Hustoj) => {
            &[INPUT, ANSWER, OUTPUT]
        }
        Protocol::Kattis | Hydro(Kattis) => &KATTIS,
        Hydro(Qduoj) => &[INPUT, OUTPUT],
        Hydro(Lemon) => &[INPUT, OUTPUT, ANSWER, &points, "feedback/score", "feedback/message"],
        Hydro(Syzoj) => &[],
    };
    // After an interactor's two runs, the checker sees the test's own input.
    let own_input = shown.first_input.clone().filter(|_| referee.protocol == Protocol::Testlib);
    let as_at_first = own_input.map(|input| CheckerInput { input, ..shown.clone() });
    let shown = as_at_first.as_ref().unwrap_or(shown);
    let mut spec = spec_with(referee, program, arguments, shown, builder);
    if let Protocol::Dmoj { kind: DmojKind::Module { asks_for_usage: true }, .. } = referee.protocol
    {
        let Usage { cpu, wall, memory } = shown.usage;
        let usage = format!("{} {} {}", cpu.as_secs_f64(), wall.as_secs_f64(), memory.0 >> 10);
        spec.environment.push(("JUDGE_USAGE".into(), usage.into()));
    }
    match referee.protocol {
        Protocol::Kattis | Hydro(Kattis) => spec.stdin = output.clone(),
        Hydro(Syzoj) => spec.files.push((SYZOJ_OUTPUT.into(), output.clone())),
        _ => spec.files.push((OUTPUT.into(), output.clone())),
    }
    program.with_data(spec)
}

pub fn interactor_spec(
    referee: &Referee,
    program: &Program,
    shown: &CheckerInput,
    builder: &Builder,
) -> RunSpec {
    let arguments: &[&str] = match referee.protocol {
        Protocol::Kattis => &KATTIS,
        Protocol::CmsManager(Pipes::WriteFirst) => &[REPLIES, READING],
        Protocol::CmsManager(_) => &[READING, REPLIES],
        Protocol::Dmoj { kind: DmojKind::Default | DmojKind::Coci, .. } => &[INPUT, ANSWER],
        _ => &[INPUT, OUTPUT, ANSWER],
    };
    let mut spec = spec_with(referee, program, arguments, shown, builder);
    match referee.protocol {
        Protocol::Kattis => {}
        Protocol::CmsManager(_) => {
            spec.files.push((CMS_INPUT.into(), shown.input.clone()));
            through_shell(&mut spec, &manager_script());
        }
        Protocol::Dmoj { .. } => unbuffer_python(&mut spec),
        _ => spec.collect.push(OUTPUT.into()),
    }
    program.with_data(spec)
}

/// Readies a solution's spec for a dialogue with this interactor.
pub fn connect_solution(referee: &Referee, spec: &mut RunSpec) {
    let paths = match referee.protocol {
        Protocol::CmsManager(Pipes::ReadFirst) => [READING, WRITING],
        Protocol::CmsManager(Pipes::WriteFirst) => [WRITING, READING],
        Protocol::Dmoj { unbuffers_solution: true, .. } => return unbuffer_python(spec),
        _ => return,
    };
    spec.command.extend(paths.map(OsString::from));
    through_shell(spec, r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#);
}

/// A manager writes through a FIFO: were it to inherit the pipe, closing what it opened would not
/// show the solution the end of its input. The last, idle writer ends `cat` if the manager never opened it.
fn manager_script() -> String {
    format!(
        r#"mkfifo {REPLIES} || exit
        cat {REPLIES} & relay=$!
        exec 3<&0 <{CMS_INPUT} >{FEEDBACK}/{}
        "$@"
        code=$?
        : >{REPLIES} &
        wait $relay
        exit $code"#,
        cms::OUTCOME
    )
}

/// The script gets the spec's command as its arguments.
pub fn through_shell(spec: &mut RunSpec, script: &str) {
    spec.command.splice(0..0, ["/bin/sh", "-c", script, "sh"].map(OsString::from));
}

fn unbuffer_python(spec: &mut RunSpec) {
    spec.environment.push(("PYTHONUNBUFFERED".into(), "1".into()));
}

fn spec_with(
    referee: &Referee,
    program: &Program,
    usual: &[&str],
    shown: &CheckerInput,
    builder: &Builder,
) -> RunSpec {
    let own = &shown.setup.referee_arguments;
    let is_replaced = matches!(referee.protocol, Protocol::Dmoj { .. }) && !own.is_empty();
    let usual = usual.iter().filter(|_| !is_replaced).map(|word| word.to_string());
    let arguments: Vec<_> = usual.chain(own.iter().cloned()).collect();
    let mut spec = program.spec(&arguments, builder.limits, &builder.cancel);
    spec.files.extend([(INPUT.into(), shown.input.clone()), (ANSWER.into(), shown.answer.clone())]);
    spec.files.extend(shown.feedback.iter().cloned());
    spec.folders.push(FEEDBACK.into());
    spec.collect.push(FEEDBACK.into());
    spec
}
