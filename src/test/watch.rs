//! `judge test --watch`: a round of tests after every save.

use std::thread;

use judge_model::Cancel;
use judge_report::terminal::Renderer;

use super::arguments::Arguments;
use super::inputs::Watcher;
use super::once::{self, LastFailures};
use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::session::must_exist;
use crate::signals;

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    arguments.solutions.iter().try_for_each(|solution| must_exist(solution))?;
    arguments.reports.check()?;
    let interrupt = signals::interrupt();
    let muted = console.muted();
    let mut last_failures = LastFailures::new();
    let mut exit = Exit::Success;
    console.clear_screen();
    while exit == Exit::Success && !interrupt.is_cancelled() {
        let watcher = Watcher::new(arguments, &muted);
        let superseded = interrupt.child();
        let changed = thread::scope(|scope| {
            let watching = scope.spawn(|| watcher.wait_for_change(&superseded));
            let console = console.fresh();
            test_once(arguments, &console, &superseded, &mut last_failures);
            let is_unread = console.has_lost_its_reader();
            exit = console.close();
            if is_unread || exit != Exit::Success {
                superseded.cancel();
            }
            watching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        let Some(changed) = changed else { break };
        let gap = if console.clear_screen() { "" } else { "\n" };
        console.tell(|renderer| gap.to_owned() + &renderer.next_round(changed.file.as_deref()));
    }
    if interrupt.is_cancelled() {
        console.tell(Renderer::after_ctrl_c);
        exit = Exit::Interrupted;
    }
    Ok(exit)
}

fn test_once(
    arguments: &Arguments,
    console: &Console,
    superseded: &Cancel,
    last_failures: &mut LastFailures,
) {
    match once::run(arguments, console, Some(superseded), last_failures) {
        Ok(_) => {}
        Err(Abort::CannotStart(cause) | Abort::Failed(cause)) => {
            console.report(cause);
            console.document(());
        }
        Err(Abort::Interrupted) => return,
    }
    if !superseded.is_cancelled() {
        console.tell(|renderer| renderer.aside("watching for changes; Ctrl-C ends"));
    }
}
