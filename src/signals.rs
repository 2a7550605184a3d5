//! Turns Ctrl-C and its kin into a cancellation. A second one ends the process at once.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use judge_model::Cancel;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

/// Handlers belong to the process, however many judges it starts.
static INTERRUPT: OnceLock<Cancel> = OnceLock::new();

/// The signals are caught from the first call on.
pub fn interrupt() -> &'static Cancel {
    INTERRUPT.get_or_init(|| cancelled_by(&[SIGINT, SIGHUP, SIGTERM]))
}

/// In place of the first call of [`interrupt`]: SIGTERM cancels only what this returns.
pub fn termination_apart() -> Cancel {
    INTERRUPT.get_or_init(|| cancelled_by(&[SIGINT, SIGHUP]));
    cancelled_by(&[SIGTERM])
}

fn cancelled_by(signals: &[i32]) -> Cancel {
    let any = Arc::new(AtomicBool::new(false));
    for &signal in signals.iter().filter(|signal| **signal != SIGHUP || !is_under_nohup()) {
        let own = Arc::new(AtomicBool::new(false));
        // In this order, so that the first of a kind only arms the default action.
        flag::register_conditional_default(signal, own.clone())
            .and_then(|_| flag::register(signal, own))
            .and_then(|_| flag::register(signal, any.clone()))
            .expect("these signals can be caught");
    }
    any.into()
}

fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
}
