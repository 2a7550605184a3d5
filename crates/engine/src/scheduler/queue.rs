//! Which waiting step is next. It has no threads and no clock.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

/// A step waits for as long as any of a higher priority does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Low,
    #[default]
    Normal,
    High,
}

/// Whoever hands jobs in. At one priority, clients share the slots equally, however many jobs each has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(pub u64);

/// A client's steps are taken in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: Reverse<Priority>,
    /// It runs ahead of its turn, and may prove not to be needed.
    pub is_speculative: bool,
    /// Of a job that takes turns: when the step was pushed, so that it counts for more than the job's age.
    pub turn: Option<u64>,
    pub job: u64,
}

pub struct Queue<Step> {
    /// Only those with a step that waits or runs.
    clients: BTreeMap<ClientId, Client<Step>>,
    pushed: u64,
}

struct Client<Step> {
    waiting: BTreeMap<(Rank, u64), Step>,
    running: usize,
    /// Of the slots' time.
    used: Duration,
}

impl<Step> Default for Queue<Step> {
    fn default() -> Self {
        Self { clients: BTreeMap::new(), pushed: 0 }
    }
}

impl<Step> Queue<Step> {
    pub fn push(&mut self, client: ClientId, rank: Rank, step: Step) {
        // A newcomer starts level with the others, or it would have the slots to itself until it caught up.
        let used = self.clients.values().map(|client| client.used).min().unwrap_or_default();
        let newcomer = Client { waiting: BTreeMap::new(), running: 0, used };
        let client = self.clients.entry(client).or_insert(newcomer);
        self.pushed += 1;
        let rank = Rank { turn: rank.turn.and(Some(self.pushed)), ..rank };
        client.waiting.insert((rank, self.pushed), step);
    }

    /// The step counts as running until it is [finished](Self::finish).
    pub fn pop(&mut self) -> Option<(ClientId, Step)> {
        let claims = self.clients.iter_mut().filter_map(|(id, client)| {
            let (rank, pushed) = *client.waiting.keys().next()?;
            Some(((rank.priority, client.running, client.used, pushed), *id, client))
        });
        let (_, id, client) = claims.min_by_key(|(claim, ..)| *claim)?;
        client.running += 1;
        client.waiting.pop_first().map(|(_, step)| (id, step))
    }

    pub fn finish(&mut self, id: ClientId, took: Duration) {
        if let Some(client) = self.clients.get_mut(&id) {
            client.running -= 1;
            client.used += took;
        }
        self.forget_if_idle(id);
    }

    /// Takes out the waiting steps of the job that has this rank.
    pub fn withdraw(&mut self, id: ClientId, rank: Rank) -> Vec<Step> {
        let Some(Client { waiting, .. }) = self.clients.get_mut(&id) else { return Vec::new() };
        let ranks = [false, true].map(|is_speculative| Rank { is_speculative, ..rank });
        let own = ranks.into_iter().flat_map(|rank| {
            let bound = |at| (Rank { turn: rank.turn.and(Some(at)), ..rank }, at);
            waiting.range(bound(0)..=bound(u64::MAX))
        });
        let places = own.map(|(place, _)| *place).filter(|(found, _)| found.job == rank.job);
        let places: Vec<_> = places.collect();
        let steps = places.iter().filter_map(|place| waiting.remove(place)).collect();
        self.forget_if_idle(id);
        steps
    }

    pub fn is_idle(&self) -> bool {
        self.clients.is_empty()
    }

    fn forget_if_idle(&mut self, id: ClientId) {
        if self.clients.get(&id).is_some_and(|it| it.running == 0 && it.waiting.is_empty()) {
            self.clients.remove(&id);
        }
    }
}
