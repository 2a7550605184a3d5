//! Shares a fixed number of slots between jobs, a step at a time. A step is a build or a test.

mod queue;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use judge_model::{Cancel, Cancelled};
use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

pub use self::queue::{ClientId, Priority};
use self::queue::{Queue, Rank};

/// Called with the slot once it is the step's turn. It must not block.
type Start = Box<dyn FnOnce(Slot) + Send>;

pub struct Scheduler {
    slots: usize,
    pool: ThreadPool,
    /// With the number of free slots.
    state: Mutex<(Queue<Start>, usize)>,
    idle: Condvar,
    jobs: AtomicU64,
}

/// One job's place with the scheduler.
#[derive(Clone)]
pub struct Ticket {
    scheduler: Arc<Scheduler>,
    client: ClientId,
    rank: Rank,
    pub cancel: Cancel,
}

/// The right to run one program, until it is dropped.
pub struct Slot {
    scheduler: Arc<Scheduler>,
    client: ClientId,
    taken: Instant,
}

impl Scheduler {
    pub fn new(slots: usize) -> Result<Arc<Self>, ThreadPoolBuildError> {
        // A step that panics costs its own job, and not the process.
        let pool = ThreadPoolBuilder::new().num_threads(slots).panic_handler(drop).build()?;
        let state = Mutex::new((Queue::default(), slots));
        Ok(Arc::new(Self { slots, pool, state, idle: Condvar::new(), jobs: AtomicU64::new(0) }))
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// For a job that comes after the client's earlier ones.
    pub fn ticket(
        self: &Arc<Self>,
        client: ClientId,
        priority: Priority,
        cancel: Cancel,
    ) -> Ticket {
        let job = self.jobs.fetch_add(1, Ordering::Relaxed);
        let rank = Rank { priority: Reverse(priority), is_speculative: false, turn: None, job };
        Ticket { scheduler: self.clone(), client, rank, cancel }
    }

    pub fn wait_until_idle(&self) {
        self.idle.wait_while(&mut self.state.lock(), |(queue, _)| !queue.is_idle());
    }

    fn fill_free_slots(self: &Arc<Self>) {
        let next = || {
            let (queue, free) = &mut *self.state.lock();
            let step = if *free > 0 { queue.pop() } else { None };
            *free -= usize::from(step.is_some());
            step
        };
        while let Some((client, start)) = next() {
            start(Slot { scheduler: self.clone(), client, taken: Instant::now() });
        }
        self.idle.notify_all();
    }
}

impl Ticket {
    pub fn job(&self) -> u64 {
        self.rank.job
    }

    /// Each of its steps then goes behind those that its client has waiting.
    pub fn taking_turns(self) -> Self {
        Self { rank: Rank { turn: Some(0), ..self.rank }, ..self }
    }

    /// Runs the step in a slot when its turn comes. If the job is cancelled first, the step is dropped.
    pub fn spawn(&self, step: impl FnOnce() + Send + 'static) {
        self.spawn_at(self.rank, step);
    }

    /// For a step that is to have only a slot which its client has no other use for.
    pub fn spawn_speculative(&self, step: impl FnOnce() + Send + 'static) {
        self.spawn_at(Rank { is_speculative: true, ..self.rank }, step);
    }

    /// Waits for a slot, for work that is done on the calling thread. That thread must not hold one already.
    pub fn take_slot(&self) -> Result<Slot, Cancelled> {
        let (grant, granted) = mpsc::sync_channel(1);
        self.push(self.rank, Box::new(move |slot| drop(grant.send(slot))));
        loop {
            self.cancel.check()?;
            if let Ok(slot) = granted.recv_timeout(Cancel::POLL) {
                return Ok(slot);
            }
        }
    }

    /// Stops the job's running steps, and drops those that wait.
    pub fn cancel(&self) {
        self.cancel.cancel();
        self.withdraw();
    }

    /// Drops the job's waiting steps.
    pub fn withdraw(&self) {
        let steps = self.scheduler.state.lock().0.withdraw(self.client, self.rank);
        drop(steps);
        self.scheduler.idle.notify_all();
    }

    fn spawn_at(&self, rank: Rank, step: impl FnOnce() + Send + 'static) {
        let cancel = self.cancel.clone();
        let start = move |slot: Slot| {
            slot.scheduler.clone().pool.spawn(move || {
                // The slot goes last, so an idle scheduler holds nothing of any job.
                let (_slot, step) = (slot, step);
                if !cancel.is_cancelled() {
                    step();
                }
            })
        };
        self.push(rank, Box::new(start));
    }

    fn push(&self, rank: Rank, start: Start) {
        let mut state = self.scheduler.state.lock();
        // Under the lock, so that no step slips in behind a withdrawal.
        if !self.cancel.is_cancelled() {
            state.0.push(self.client, rank, start);
        }
        drop(state);
        self.scheduler.fill_free_slots();
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut state = self.scheduler.state.lock();
        state.0.finish(self.client, self.taken.elapsed());
        state.1 += 1;
        drop(state);
        self.scheduler.fill_free_slots();
    }
}
