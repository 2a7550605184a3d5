//! Verdicts, and the one function that turns the facts of a run into a failure.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ending, Limit, Limits, Outcome, show_time};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Pc,
    Wa,
    Pe,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    // Until something is known.
    #[default]
    Je,
    Skip,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Pc => "PC",
            Self::Wa => "WA",
            Self::Pe => "PE",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Skip => "SKIP",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    /// JE if any is, else the first failure, else AC.
    pub fn overall(in_test_order: impl IntoIterator<Item = Self>) -> Self {
        let failures = in_test_order.into_iter().filter(|verdict| verdict.is_failure());
        failures.min_by_key(|verdict| *verdict != Self::Je).unwrap_or(Self::Ac)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// Why a run failed before its output could matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFailure {
    pub verdict: Verdict,
    /// Reads as a clause after the program's name, and on its own.
    pub message: String,
    /// Stopped at the wall limit having barely used the CPU.
    pub idle: bool,
}

/// `None` means that the program exited with 0 inside its limits.
pub fn run_failure(outcome: &Outcome, limits: &Limits) -> Option<RunFailure> {
    let exceeded = outcome.exceeded(limits);
    let idle = exceeded == Some(Limit::Wall) && outcome.usage.cpu < limits.wall / 2;
    let over = |what, limit: String| format!("went over the {what} limit of {limit}");
    let at_wall =
        |state| format!("was {state} at the wall time limit of {}", show_time(limits.wall));
    let (verdict, message) = match (exceeded, outcome.ending) {
        (Some(Limit::Memory), _) => (Verdict::Mle, over("memory", limits.memory.to_string())),
        (Some(Limit::Output), _) => (Verdict::Ole, over("output", limits.output.to_string())),
        (Some(Limit::Cpu), _) => (Verdict::Tle, over("CPU time", show_time(limits.cpu))),
        (Some(Limit::Wall), _) if idle => (Verdict::Tle, at_wall("idle")),
        (Some(Limit::Wall), _) => (Verdict::Tle, at_wall("still running")),
        (None, Ending::Exited(0)) => return None,
        (None, Ending::Exited(code)) => (Verdict::Re, format!("exited with code {code}")),
        (None, Ending::Signalled(signal)) => {
            let name = signal_name(signal).map(|name| format!(" ({name})")).unwrap_or_default();
            (Verdict::Re, format!("was killed by signal {signal}{name}"))
        }
    };
    Some(RunFailure { verdict, message, idle })
}

fn signal_name(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "SIGSEGV, invalid memory access",
        libc::SIGABRT => "SIGABRT, aborted",
        libc::SIGFPE => "SIGFPE, arithmetic error",
        libc::SIGILL => "SIGILL, illegal instruction",
        libc::SIGTRAP => "SIGTRAP, trap",
        libc::SIGBUS => "SIGBUS, invalid memory access",
        libc::SIGPIPE => "SIGPIPE, wrote to a closed pipe",
        libc::SIGSYS => "SIGSYS, forbidden system call",
        libc::SIGXFSZ => "SIGXFSZ, wrote too large a file",
        libc::SIGALRM => "SIGALRM, its own timer rang",
        libc::SIGKILL => "SIGKILL, not sent for any limit",
        libc::SIGTERM => "SIGTERM, told to stop",
        libc::SIGINT => "SIGINT, interrupted",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{ByteSize, StatedLimits, Usage};

    #[test]
    fn verdicts_come_from_measurements_in_a_fixed_order() {
        use Ending::{Exited, Signalled};
        use Verdict::*;
        let limits = StatedLimits::default().for_solutions();
        for (ending, stopped_at, cpu_ms, mib, expected) in [
            (Exited(0), None, 2000, 256, None),
            (Exited(0), None, 2001, 1, Some((Tle, "CPU time limit"))),
            (Exited(0), None, 1, 257, Some((Mle, "memory limit of 256 MiB"))),
            (Exited(0), Some(Limit::Output), 1, 1, Some((Ole, "output limit"))),
            (Exited(124), None, 1, 1, Some((Re, "code 124"))),
            (Exited(137), None, 1, 1, Some((Re, "code 137"))),
            (Signalled(9), None, 1, 1, Some((Re, "SIGKILL"))),
            (Signalled(11), None, 1, 1, Some((Re, "SIGSEGV"))),
            (Signalled(11), None, 1, 300, Some((Mle, "memory"))),
            (Signalled(11), None, 2100, 1, Some((Tle, "CPU"))),
            (Signalled(9), Some(Limit::Memory), 2400, 255, Some((Mle, "memory"))),
            (Signalled(9), Some(Limit::Output), 2400, 300, Some((Mle, "memory"))),
            (Signalled(9), Some(Limit::Output), 2400, 1, Some((Ole, "output"))),
            (Signalled(9), Some(Limit::Wall), 3, 1, Some((Tle, "idle"))),
        ] {
            let cpu = Duration::from_millis(cpu_ms);
            let usage = Usage { cpu, wall: cpu, memory: ByteSize::mib(mib) };
            let outcome = Outcome { ending, stopped_at, usage, crowded: false, withheld: None };
            let failure = run_failure(&outcome, &limits);
            assert_eq!(failure.as_ref().map(|f| f.verdict), expected.map(|e| e.0), "{outcome:?}");
            if let Some((failure, (_, words))) = failure.zip(expected) {
                assert!(failure.message.contains(words), "{failure:?}");
            }
        }
    }

    #[test]
    fn the_overall_verdict_is_je_or_the_first_failure() {
        use Verdict::*;
        assert_eq!(Verdict::overall([Ac, Skip]), Ac);
        assert_eq!(Verdict::overall([Ac, Tle, Wa]), Tle);
        assert_eq!(Verdict::overall([Wa, Je, Tle]), Je);
    }
}
