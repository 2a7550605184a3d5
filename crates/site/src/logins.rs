//! Who a request is from, by a session's cookie or by a password.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use judge_files::Key;
use judge_server::{Refusal, Survives, random_hex};
use parking_lot::Mutex;
use rusqlite::{OptionalExtension, params};
use tokio::sync::Semaphore;

use crate::accounts::{Password, is_right};
use crate::site::{Site, blocking};

const SESSION: SignedDuration = SignedDuration::from_hours(14 * 24);
const SESSIONS_EACH: u32 = 20;
/// Each takes 19 MiB, and a core for a moment.
const CHECKS_AT_ONCE: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MOST_KNOWN: usize = 100_000;

pub struct Logins {
    known: Mutex<Known>,
    checks: Semaphore,
    /// Without it, what is known of a password could be tried quickly.
    secret: String,
}

/// What need not be looked up or checked again.
#[derive(Default)]
struct Known {
    /// Grows when they are forgotten, so that a check that began before then is not remembered.
    generation: u64,
    by_key: HashMap<String, Login>,
}

#[derive(Clone)]
pub struct Login {
    pub person: String,
    /// That of the password which was checked.
    hash: String,
    expires_at: Timestamp,
}

impl Default for Logins {
    fn default() -> Self {
        Self {
            known: Mutex::default(),
            checks: Semaphore::new(CHECKS_AT_ONCE),
            secret: random_hex::<32>(),
        }
    }
}

impl Logins {
    /// After a password or a session has left the store.
    pub fn forget(&self) {
        let mut known = self.known.lock();
        *known = Known { generation: known.generation + 1, by_key: HashMap::new() };
    }

    /// `judge accounts` may have reset a password.
    pub async fn notice_resets(site: Arc<Site>) {
        let mut last = None;
        loop {
            let read = site
                .store
                .read(|it| it.query_row("PRAGMA data_version", [], |row| row.get::<_, i64>(0)));
            let version = read.await.ok();
            if std::mem::replace(&mut last, version) != version {
                site.logins.forget();
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    /// Else the generation to remember it in.
    fn get(&self, key: &str) -> Result<Login, u64> {
        let known = self.known.lock();
        known
            .by_key
            .get(key)
            .filter(|it| it.expires_at > Timestamp::now())
            .cloned()
            .ok_or(known.generation)
    }

    fn remember(&self, generation: u64, key: String, login: &Login) {
        let mut known = self.known.lock();
        if known.by_key.len() == MOST_KNOWN {
            known.by_key.clear();
        }
        if known.generation == generation {
            known.by_key.insert(key, login.clone());
        }
    }
}

impl Site {
    /// `person` is `None` for an id that nobody has, which takes as long and is refused alike.
    pub async fn check_password(
        &self,
        person: Option<&str>,
        typed_id: &str,
        password: &str,
        from: IpAddr,
    ) -> Result<Login, Refusal> {
        static NOBODYS: LazyLock<String> = LazyLock::new(|| Password::random().hash);
        let id = person.map_or_else(|| typed_id.trim().to_lowercase(), Into::into);
        let (address, limits) = (from.to_string(), &self.limits);
        let attempt =
            Key::new("attempt").with(&address).with(id.to_lowercase()).finish().to_string();
        let key = Key::new("password")
            .with(&self.logins.secret)
            .with(&id)
            .with(password.trim().to_lowercase());
        let key = key.finish().to_string();
        let check_limits =
            || limits.wrong_passwords.check(&attempt).and(limits.wrong_logins.check(&address));
        check_limits()?;
        if let Ok(login) = self.logins.get(&key) {
            return Ok(login);
        }
        let turn = tokio::time::timeout(LONGEST_WAIT, self.logins.checks.acquire()).await;
        let _turn = turn.map_err(|_| Refusal::unavailable("too many are logging in; try again"))?;
        check_limits()?;
        let generation = match self.logins.get(&key) {
            Ok(login) => return Ok(login),
            Err(generation) => generation,
        };
        let (wanted, password) = (person.map(str::to_owned), password.to_owned());
        let sql = "SELECT password FROM accounts WHERE person = ?";
        let hash: Option<String> = self
            .store
            .read(move |it| it.query_row(sql, [wanted], |row| row.get(0)).optional())
            .await?;
        let checked = blocking(move || {
            is_right(&password, hash.as_ref().unwrap_or(&NOBODYS)).then_some(hash)?
        });
        let Some(hash) = checked.await? else {
            let _ = (limits.wrong_passwords.take(&attempt), limits.wrong_logins.take(&address));
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "the id or the password is wrong"));
        };
        let login = Login { person: id, hash, expires_at: Timestamp::now() + SESSION };
        self.logins.remember(generation, key, &login);
        Ok(login)
    }

    /// Gives the cookie's value. It opens nothing if the password has been reset since it was checked.
    pub async fn open_session(&self, Login { person, hash, .. }: Login) -> Result<String, Refusal> {
        let (cookie, now) = (random_hex::<32>(), Timestamp::now());
        let key = session_key(&cookie);
        let write = self.store.write(Survives::Kill, move |connection| {
            let sql = "INSERT INTO sessions SELECT ?, person, ? FROM accounts WHERE person = ? AND password = ?";
            connection.execute(sql, params![key, (now + SESSION).as_millisecond(), person, hash])?;
            let sql = "DELETE FROM sessions WHERE key IN
                       (SELECT key FROM sessions WHERE person = ? ORDER BY expires_at DESC LIMIT -1 OFFSET ?)";
            connection.execute(sql, params![person, SESSIONS_EACH])
        });
        write.await?;
        Ok(cookie)
    }

    pub async fn close_session(&self, cookie: &str) -> Result<(), Refusal> {
        let key = session_key(cookie);
        let closed = self
            .store
            .write(Survives::PowerCut, |it| it.execute("DELETE FROM sessions WHERE key = ?", [key]))
            .await;
        let mut known = self.logins.known.lock();
        known.generation += 1;
        known.by_key.remove(&session_key(cookie));
        Ok(closed.map(drop)?)
    }

    pub async fn session(&self, cookie: &str) -> Result<Option<Login>, Refusal> {
        let key = session_key(cookie);
        let generation = match self.logins.get(&key) {
            Ok(login) => return Ok(Some(login)),
            Err(generation) => generation,
        };
        let (wanted, now) = (key.clone(), Timestamp::now().as_millisecond());
        let read = self.store.read(move |connection| {
            let sql = "SELECT person, expires_at FROM sessions WHERE key = ? AND expires_at > ?";
            let login = |row: &rusqlite::Row| {
                let expires_at = Timestamp::from_millisecond(row.get(1)?).unwrap_or_default();
                Ok(Login { person: row.get(0)?, hash: String::new(), expires_at })
            };
            connection.query_row(sql, params![wanted, now], login).optional()
        });
        Ok(read.await?.inspect(|login| self.logins.remember(generation, key, login)))
    }
}

fn session_key(cookie: &str) -> String {
    Key::new("session").with(cookie).finish().to_string()
}
