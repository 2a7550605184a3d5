//! Keeps the open connections below a limit, at the cost of those that ask for nothing.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::Instant;

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};
use parking_lot::Mutex;
use tokio::sync::Notify;

pub struct Connections {
    limit: usize,
    open: Mutex<HashMap<u64, Arc<Usage>>>,
    admitted: AtomicU64,
}

struct Usage {
    /// `None` while a request is being served.
    idle_since: Mutex<Option<Instant>>,
    requests: AtomicU64,
    evicted: Notify,
}

/// One connection's, until it is dropped.
pub struct Place {
    pub number: u64,
    usage: Arc<Usage>,
    connections: Weak<Connections>,
}

/// Keeps its connection from being evicted.
pub struct Busy(Arc<Usage>);

pub struct Answer {
    body: Body,
    _busy: Busy,
}

impl Connections {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, open: Mutex::default(), admitted: AtomicU64::new(0) })
    }

    /// `None` if all the room is taken by requests.
    pub fn admit(self: &Arc<Self>) -> Option<Arc<Place>> {
        let mut open = self.open.lock();
        if open.len() >= self.limit {
            let idle =
                open.iter().filter_map(|(number, it)| Some(((*it.idle_since.lock())?, *number)));
            let (_, longest) = idle.min()?;
            open.remove(&longest)?.evicted.notify_one();
        }
        let (number, idle_since) =
            (self.admitted.fetch_add(1, Ordering::Relaxed), Some(Instant::now()).into());
        let usage = Arc::new(Usage { idle_since, requests: 0.into(), evicted: Notify::new() });
        open.insert(number, usage.clone());
        Some(Arc::new(Place { number, usage, connections: Arc::downgrade(self) }))
    }
}

impl Place {
    pub async fn evicted(&self) {
        self.usage.evicted.notified().await;
    }

    pub fn busy(&self) -> Busy {
        *self.usage.idle_since.lock() = None;
        self.usage.requests.fetch_add(1, Ordering::Relaxed);
        Busy(self.usage.clone())
    }

    pub fn has_served(&self) -> bool {
        self.usage.requests.load(Ordering::Relaxed) > 0
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.connections.upgrade().inspect(|it| _ = it.open.lock().remove(&self.number));
    }
}

impl Busy {
    pub fn until_sent(self, body: Body) -> Answer {
        Answer { body, _busy: self }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *self.0.idle_since.lock() = Some(Instant::now());
    }
}

impl HttpBody for Answer {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

#[test]
fn the_longest_idle_makes_room_and_a_busy_one_never() {
    let connections = Connections::new(3);
    let [first, second, third] = [(); 3].map(|()| connections.admit().unwrap());
    let _serving = first.busy();
    let fourth = connections.admit().unwrap();
    assert!(!connections.open.lock().contains_key(&second.number));
    let _serving = [third.busy(), fourth.busy()];
    assert!(connections.admit().is_none());
    drop(fourth);
    assert!(connections.admit().is_some());
}
