//! Which waiting job goes to the judge next: clients take turns, and so do the connections of each.
//!
//! The judge shares its slots among the jobs that it has. It is given few, so that a newcomer is soon among them.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// The judge has at most this many clients' full windows.
const FULL_WINDOWS: usize = 8;
/// Or this many, for the sake of clients of whom it has no job yet.
const WINDOWS_WITH_NEWCOMERS: usize = 32;

/// A client, and one of its connections.
type Sender = (u64, u64);

pub struct Turns {
    /// How many jobs of one client may be out. One connection may have half of them.
    window: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: Rotation<Rotation<VecDeque<oneshot::Sender<Turn>>>>,
    out: usize,
    by_client: Counts<u64>,
    by_connection: Counts<Sender>,
}

/// The right to be with the judge, until it is dropped.
pub struct Turn {
    turns: Arc<Turns>,
    sender: Sender,
}

impl Turns {
    pub fn new(window: usize) -> Arc<Self> {
        Arc::new(Self { window, state: Mutex::default() })
    }

    pub fn out(&self) -> usize {
        self.state.lock().out
    }

    /// The place in line is taken at once, and given up when this is dropped.
    pub fn wait(self: &Arc<Self>, client: u64, connection: u64) -> oneshot::Receiver<Turn> {
        let (grant, granted) = oneshot::channel();
        self.state.lock().waiting.entry(client).entry(connection).push_back(grant);
        self.hand_out();
        granted
    }

    fn hand_out(self: &Arc<Self>) {
        while let Some((sender, grant)) = self.next() {
            // Without the lock, since a turn that nobody takes is dropped here.
            let _ = grant.send(Turn { turns: self.clone(), sender });
        }
    }

    fn next(&self) -> Option<(Sender, oneshot::Sender<Turn>)> {
        let State { waiting, out, by_client, by_connection } = &mut *self.state.lock();
        while *out < self.window * WINDOWS_WITH_NEWCOMERS {
            let most = if *out < self.window * FULL_WINDOWS { self.window } else { 1 };
            let (sender, grant) = waiting.take(Rotation::is_empty, |client, connections| {
                (by_client.get(client) < most).then_some(())?;
                connections.take(VecDeque::is_empty, |connection, jobs| {
                    let sender = (client, connection);
                    (by_connection.get(sender) < self.window.div_ceil(2)).then_some(())?;
                    Some((sender, jobs.pop_front()?))
                })
            })?;
            if !grant.is_closed() {
                *out += 1;
                by_client.add(sender.0);
                by_connection.add(sender);
                return Some((sender, grant));
            }
        }
        None
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.turns.state.lock();
        state.out -= 1;
        state.by_client.remove(self.sender.0);
        state.by_connection.remove(self.sender);
        drop(state);
        self.turns.hand_out();
    }
}

/// Holds no key whose count is 0.
#[derive(Default)]
struct Counts<Key>(HashMap<Key, usize>);

impl<Key: Copy + Eq + Hash> Counts<Key> {
    fn get(&self, key: Key) -> usize {
        self.0.get(&key).copied().unwrap_or(0)
    }

    fn add(&mut self, key: Key) {
        *self.0.entry(key).or_default() += 1;
    }

    fn remove(&mut self, key: Key) {
        match self.get(key) {
            ..=1 => self.0.remove(&key),
            count => self.0.insert(key, count - 1),
        };
    }
}

/// Whoever was served last, or came last, is at the back.
#[derive(Default)]
struct Rotation<Line> {
    order: VecDeque<u64>,
    lines: HashMap<u64, Line>,
}

impl<Line: Default> Rotation<Line> {
    fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    fn entry(&mut self, key: u64) -> &mut Line {
        self.lines.entry(key).or_insert_with(|| {
            self.order.push_back(key);
            Line::default()
        })
    }

    /// From the first line that gives something.
    fn take<T>(
        &mut self,
        is_empty: fn(&Line) -> bool,
        mut from: impl FnMut(u64, &mut Line) -> Option<T>,
    ) -> Option<T> {
        let mut keys = self.order.iter().copied().enumerate();
        let (at, key, taken) =
            keys.find_map(|(at, key)| Some((at, key, from(key, self.lines.get_mut(&key)?)?)))?;
        self.order.remove(at);
        match is_empty(&self.lines[&key]) {
            true => drop(self.lines.remove(&key)),
            false => self.order.push_back(key),
        }
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn granted(waiting: &mut Vec<oneshot::Receiver<Turn>>) -> Vec<Turn> {
        let turns = waiting.iter_mut().filter_map(|it| it.try_recv().ok()).collect();
        waiting.retain(|it| !it.is_terminated());
        turns
    }

    #[test]
    fn a_backlog_holds_up_neither_another_client_nor_another_connection() {
        let turns = Turns::new(4);
        let mut backlog = Vec::from_iter((0..1000).map(|_| turns.wait(1, 1)));
        let first = granted(&mut backlog);
        assert_eq!(first.len(), 2);
        assert!(turns.wait(1, 2).try_recv().is_ok());

        backlog.extend((2..1000).map(|connection| turns.wait(1, connection)));
        let second = granted(&mut backlog);
        assert_eq!(second.len(), 2);
        assert!(turns.wait(2, 1).try_recv().is_ok());
    }

    #[test]
    fn a_newcomer_passes_those_who_fill_the_judge() {
        let turns = Turns::new(2);
        let mut waiting = Vec::from_iter((0..100).map(|it| turns.wait(it / 2 % 8, it)));
        let holding = granted(&mut waiting);
        assert_eq!(holding.len(), 16);
        let mut own = vec![turns.wait(9, 0), turns.wait(9, 1)];
        assert_eq!(granted(&mut own).len(), 1);
    }

    #[test]
    fn clients_alternate_once_the_judge_is_full() {
        let turns = Turns::new(1);
        let mut holding = granted(&mut (100..132).map(|client| turns.wait(client, 0)).collect());
        let mut waiting = Vec::from([1, 1, 1, 2, 2, 3].map(|client| turns.wait(client, 0)));
        assert!(granted(&mut waiting).is_empty());
        holding.pop();
        let order = std::iter::from_fn(|| Some(granted(&mut waiting).pop()?.sender.0));
        assert_eq!(Vec::from_iter(order), [1, 2, 3, 1, 2, 1]);
    }

    #[test]
    fn those_who_gave_up_leave_nothing_behind() {
        let turns = Turns::new(1);
        let first = turns.wait(1, 1);
        (0..100_000).for_each(|connection| drop(turns.wait(1, connection)));
        drop(first);
        let state = turns.state.lock();
        assert!(state.out == 0 && state.waiting.lines.is_empty() && state.by_client.0.is_empty());
    }
}
