//! Work that is stopped at a time, programs that are running included.

use std::sync::{OnceLock, mpsc};
use std::time::Instant;

use judge_engine::{Context, find_first};

/// `work` gets a part of the context that is cancelled at the deadline.
pub fn until<Done>(
    context: &Context,
    deadline: Option<Instant>,
    work: impl FnOnce(&Context) -> Done,
) -> Done {
    let (part, (working, ended)) = (&context.part(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        if let Some(deadline) = deadline {
            scope.spawn(move || {
                let left = deadline.saturating_duration_since(Instant::now());
                if ended.recv_timeout(left) == Err(mpsc::RecvTimeoutError::Timeout) {
                    part.cancel().cancel();
                }
            });
        }
        let _working = working;
        work(part)
    })
}

/// Does a step for each item, each in a slot, and gives the results of those that were done before any cancellation.
pub fn each<Item: Send, Done: Send + Sync>(
    context: &Context,
    items: Vec<Item>,
    step: impl Fn(Item) -> Done + Sync,
) -> Vec<Done> {
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    let in_time = items.into_iter().take_while(|_| !context.cancel().is_cancelled());
    find_first(context, in_time, |_, index, item| {
        let _ = results[index].set(step(item));
        None::<()>
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
