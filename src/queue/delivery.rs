//! A job in a worker's hands. While it is, the server hears that the work goes on.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use async_nats::jetstream::{AckKind, Message};
use tokio::task::JoinHandle;

use super::Connection;

const BEAT: Duration = Duration::from_millis(200);
/// Every wall limit leaves at least this much to spare.
const STANDSTILL: Duration = Duration::from_secs(1);

pub struct Delivery {
    pub job: String,
    pub lane: String,
    /// From 1.
    pub count: i64,
    message: Message,
    pulse: Arc<Mutex<Pulse>>,
    beating: JoinHandle<()>,
}

struct Pulse {
    last: Instant,
    has_stopped: bool,
}

impl Pulse {
    fn beat(pulse: &Mutex<Self>) -> bool {
        let mut pulse = pulse.lock().unwrap_or_else(PoisonError::into_inner);
        pulse.has_stopped |= pulse.last.elapsed() > STANDSTILL;
        pulse.last = Instant::now();
        pulse.has_stopped
    }
}

impl Delivery {
    pub fn new(connection: &Connection, lane: &str, ack_wait: Duration, message: Message) -> Self {
        let pulse = Arc::new(Mutex::new(Pulse { last: Instant::now(), has_stopped: false }));
        let (held, own_pulse) = (message.clone(), pulse.clone());
        let beating = connection.runtime.spawn(async move {
            let mut told = Instant::now();
            loop {
                tokio::time::sleep(BEAT).await;
                Pulse::beat(&own_pulse);
                if told.elapsed() > ack_wait / 4 {
                    // While the server is away this could wait, and pass for a standstill.
                    let _ = tokio::time::timeout(BEAT, held.ack_with(AckKind::Progress)).await;
                    told = Instant::now();
                }
            }
        });
        Self {
            job: message.subject.rsplit('.').next().unwrap_or_default().to_owned(),
            lane: lane.to_owned(),
            count: message.info().map_or(1, |info| info.delivered),
            message,
            pulse,
            beating,
        }
    }

    pub fn order(&self) -> &[u8] {
        &self.message.payload
    }

    /// Whether this process was paused meanwhile, perhaps with its programs and their clocks running.
    pub fn stood_still(&self) -> bool {
        Pulse::beat(&self.pulse)
    }

    /// If the server does not hear this, it hands the job out again, and the next worker finds its result.
    pub fn finish(self, connection: &Connection) {
        connection.attempt(self.message.ack());
    }

    /// The pause gives other workers the first chance.
    pub fn hand_back(self, connection: &Connection) {
        self.beating.abort();
        connection.attempt(self.message.ack_with(AckKind::Nak(Some(Duration::from_secs(1)))));
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.beating.abort();
    }
}
