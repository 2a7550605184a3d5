//! The workspace and the store at one moment, with the standings that follow from them.
//!
//! A request reads one view and computes no standings, so it takes as long under load as when idle. A verdict and
//! its scoreboard appear together.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use judge_server::{Store, StoreError, Survives};
use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::{Notify, watch};

use crate::records::{Records, Update};
use crate::setup::{Person, Setup};
use crate::site::blocking;
use crate::standings::RoundView;

/// Making views takes at most one part of a core in so many.
const SHARE: u32 = 4;

/// Whose pages a change bears on. Staff hear of all.
#[derive(Clone)]
pub enum Audience {
    Staff,
    Person(String),
    Everyone,
}

#[derive(Clone)]
struct State {
    /// Grows with each change, and from one start to the next.
    number: u64,
    setup: Arc<Setup>,
    /// By the key of their round.
    records: HashMap<String, Arc<Records>>,
    /// The number of the last change for everyone, and for each.
    for_everyone: u64,
    by_person: Arc<HashMap<String, u64>>,
}

pub struct View {
    pub setup: Arc<Setup>,
    pub rounds: Vec<Arc<RoundView>>,
    state: State,
}

pub struct Views {
    store: Arc<Store>,
    state: Mutex<State>,
    has_changed: Notify,
    current: watch::Sender<Arc<View>>,
}

impl View {
    fn of(state: State, earlier: &[Arc<RoundView>]) -> Self {
        let round = |setup: &Arc<_>| {
            let setup: &Arc<crate::setup::RoundSetup> = setup;
            let records = state.records.get(&setup.key);
            let is_current = |it: &&Arc<RoundView>| {
                Arc::ptr_eq(&it.setup, setup)
                    && records.is_none_or(|own| Arc::ptr_eq(&it.records, own))
            };
            let make =
                || Arc::new(RoundView::new(setup.clone(), records.cloned().unwrap_or_default()));
            earlier.iter().find(is_current).cloned().unwrap_or_else(make)
        };
        Self {
            setup: state.setup.clone(),
            rounds: state.setup.rounds.iter().map(round).collect(),
            state,
        }
    }

    pub fn round(&self, name: &str) -> Option<&Arc<RoundView>> {
        self.rounds.iter().find(|it| it.setup.key == name.to_lowercase())
    }

    pub fn last_change_for(&self, person: &Person) -> u64 {
        let State { number, for_everyone, by_person, .. } = &self.state;
        match person.is_staff {
            true => *number,
            false => by_person.get(&person.key).copied().unwrap_or(0).max(*for_everyone),
        }
    }

    /// The keys of those that judge.toml no longer has, each with how many submissions.
    pub fn lost_rounds(&self) -> impl Iterator<Item = (&str, usize)> {
        let counts =
            self.state.records.iter().map(|(key, it)| (key.as_str(), it.submissions.len()));
        counts.filter(|(key, count)| *count > 0 && self.round(key).is_none())
    }
}

impl Views {
    pub fn new(
        store: Arc<Store>,
        setup: Arc<Setup>,
        records: HashMap<String, Arc<Records>>,
    ) -> Arc<Self> {
        let number = Timestamp::now().as_microsecond().unsigned_abs();
        let state =
            State { number, setup, records, for_everyone: number, by_person: Arc::default() };
        let current = watch::Sender::new(Arc::new(View::of(state.clone(), &[])));
        Arc::new(Self { store, state: Mutex::new(state), has_changed: Notify::new(), current })
    }

    pub fn current(&self) -> Arc<View> {
        self.current.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Arc<View>> {
        self.current.subscribe()
    }

    /// Makes a new view after each change, or several, for ever.
    pub async fn publish(self: Arc<Self>) {
        loop {
            self.has_changed.notified().await;
            let (began, state, earlier) =
                (Instant::now(), self.state.lock().clone(), self.current());
            let own = self.clone();
            // The last holder of a view frees it, which is to be no request.
            let made = blocking(move || {
                _ = own.current.send_replace(Arc::new(View::of(state, &earlier.rounds)))
            });
            if made.await.is_err() {
                tracing::error!("the standings could not be worked out; please report it");
            }
            tokio::time::sleep(began.elapsed() * (SHARE - 1)).await;
        }
    }

    pub fn replace_setup(&self, setup: Arc<Setup>) {
        self.note(Audience::Everyone, |state| state.setup = setup);
    }

    /// Of something that is in no view.
    pub fn tell_staff(&self) {
        self.note(Audience::Staff, |_| {});
    }

    /// Writes to the store, and returns once the current view has what was written.
    pub async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        survives: Survives,
        key: &str,
        audience: Audience,
        write: impl FnOnce(&Connection, &str) -> rusqlite::Result<(T, Update)> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (own, key) = (Arc::downgrade(self), key.to_owned());
        let write =
            move |connection: &Connection| write(connection, &key).map(|written| (key, written));
        let then = move |(key, (value, update))| {
            let apply = |state: &mut State| {
                Arc::make_mut(state.records.entry(key).or_default()).apply(update)
            };
            (value, own.upgrade().map_or(0, |it| it.note(audience, apply)))
        };
        let (value, number) = self.store.write_then(survives, write, then).await?;
        let _ = self.subscribe().wait_for(|it| it.state.number >= number).await;
        Ok(value)
    }

    fn note(&self, audience: Audience, change: impl FnOnce(&mut State)) -> u64 {
        let state = &mut *self.state.lock();
        change(state);
        state.number += 1;
        match audience {
            Audience::Staff => {}
            Audience::Person(id) => {
                _ = Arc::make_mut(&mut state.by_person).insert(id, state.number)
            }
            Audience::Everyone => state.for_everyone = state.number,
        }
        self.has_changed.notify_one();
        state.number
    }
}
