//! The limits on unfinished jobs.

use std::sync::Arc;

use parking_lot::Mutex;

use super::turns::Counts;
use crate::limits::WAITING;
use crate::refusal::Refusal;

/// So that a client that has filled its own queue locks nobody out.
const FULL_QUEUES: usize = 4;

pub struct Room {
    /// For one client.
    most: usize,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    jobs: usize,
    bytes: u64,
    by_client: Counts<u64>,
}

/// One job's share, until it is dropped.
pub struct Reservation {
    room: Arc<Room>,
    client: u64,
    bytes: u64,
}

impl Room {
    pub fn new(most: usize) -> Arc<Self> {
        Arc::new(Self { most, taken: Mutex::default() })
    }

    pub fn jobs(&self) -> usize {
        self.taken.lock().jobs
    }

    pub fn reserve(self: &Arc<Self>, client: u64, bytes: u64) -> Result<Reservation, Refusal> {
        let mut taken = self.taken.lock();
        let is_full = taken.by_client.get(client) >= self.most
            || taken.jobs >= self.most * FULL_QUEUES
            || taken.bytes + bytes > WAITING.0;
        // Judge0's words.
        if is_full {
            Err(Refusal::unavailable("queue is full"))
        } else {
            Ok(self.add(&mut taken, client, bytes))
        }
    }

    /// For a job that was taken before, whatever the limits are now.
    pub fn restore(self: &Arc<Self>, client: u64, bytes: u64) -> Reservation {
        self.add(&mut self.taken.lock(), client, bytes)
    }

    fn add(self: &Arc<Self>, taken: &mut Taken, client: u64, bytes: u64) -> Reservation {
        (taken.jobs, taken.bytes) = (taken.jobs + 1, taken.bytes + bytes);
        taken.by_client.add(client);
        Reservation { room: self.clone(), client, bytes }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut taken = self.room.taken.lock();
        (taken.jobs, taken.bytes) = (taken.jobs - 1, taken.bytes - self.bytes);
        taken.by_client.remove(self.client);
    }
}
