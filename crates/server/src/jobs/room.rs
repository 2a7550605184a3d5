//! The limits on unfinished jobs.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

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
    /// The jobs and the bytes of each.
    by_client: HashMap<u64, (usize, u64)>,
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
        let (own_jobs, own_bytes) = taken.by_client.get(&client).copied().unwrap_or_default();
        let is_full = own_jobs >= self.most
            || own_bytes + bytes > WAITING.0 / FULL_QUEUES as u64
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
        let own = taken.by_client.entry(client).or_default();
        *own = (own.0 + 1, own.1 + bytes);
        Reservation { room: self.clone(), client, bytes }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut taken = self.room.taken.lock();
        (taken.jobs, taken.bytes) = (taken.jobs - 1, taken.bytes - self.bytes);
        if let Some((jobs @ 2.., bytes)) = taken.by_client.remove(&self.client) {
            taken.by_client.insert(self.client, (jobs - 1, bytes - self.bytes));
        }
    }
}

#[test]
fn a_client_with_large_requests_leaves_room_for_others() {
    let (room, share) = (Room::new(10), WAITING.0 / 4);
    let held = [room.reserve(1, share - 1).unwrap(), room.reserve(1, 1).unwrap()];
    assert!(room.reserve(1, 1).is_err() && room.reserve(2, share).is_ok());
    drop(held);
    assert!(room.taken.lock().by_client.is_empty());
}
