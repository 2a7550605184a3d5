//! What happens to the process from outside, and may have reached the programs that it was judging.

use std::time::{Duration, Instant};

use judge_model::{Cancel, Verdict};
use parking_lot::Mutex;

/// A longer gap between two looks means that the process was stopped, or the machine asleep.
const PAUSE: Duration = Duration::from_secs(1);

pub struct Signals {
    /// Finish what is running, and stop.
    pub finish: Cancel,
    /// Stop now. It must also cancel the judge.
    pub interrupt: Cancel,
    /// The last look, and the pauses until then.
    pauses: Mutex<(Instant, u64)>,
}

impl Signals {
    pub fn new(finish: Cancel, interrupt: Cancel) -> Self {
        Self { finish, interrupt, pauses: Mutex::new((Instant::now(), 0)) }
    }

    pub(crate) fn say_stop(&self) -> bool {
        self.finish.is_cancelled() || self.interrupt.is_cancelled()
    }

    /// Grows with each pause and each signal. It must be asked several times a second.
    pub(crate) fn disturbances(&self) -> u64 {
        let (looked, pauses) = &mut *self.pauses.lock();
        *pauses += u64::from(std::mem::replace(looked, Instant::now()).elapsed() > PAUSE);
        *pauses + u64::from(self.finish.is_cancelled()) + u64::from(self.interrupt.is_cancelled())
    }

    /// Whether a verdict may be the work of a disturbance, of which there were `before` when the job began.
    pub(crate) fn put_in_doubt(&self, verdict: Verdict, before: u64) -> bool {
        verdict.is_failure() && self.disturbances() != before
    }
}
