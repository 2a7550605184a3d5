//! What every route is given, and how it reads a request.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::Uri;
use axum::http::request::Parts;
use judge_build::{BuildError, Installed};
use judge_files::Blob;
use judge_http::{Peer, read_body};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::jobs::{Jobs, SMALL, Sender};
use crate::limits::{BODIES, BODY};
use crate::refusal::Refusal;
use crate::token::Token;
use crate::{Access, Rules};

pub const CLIENT_HEADER: &str = "x-judge-client";
/// A language that was installed or removed is noticed after this long.
const LANGUAGES_HOLD: Duration = Duration::from_secs(30);
/// A compiler may take longer to tell its version than a client waits. Until then it is listed without one.
const LANGUAGES_WAIT: Duration = Duration::from_secs(2);

pub struct App {
    pub access: Access,
    pub jobs: Arc<Jobs>,
    /// A permit for each byte.
    bodies: Semaphore,
    languages: Mutex<HashMap<&'static str, (Instant, Option<Installed>)>>,
}

impl App {
    pub fn new(access: Access, jobs: Arc<Jobs>) -> Arc<Self> {
        let (bodies, languages) = (Semaphore::new(BODIES.0 as usize), Mutex::default());
        Arc::new(Self { access, jobs, bodies, languages })
    }

    pub fn rules(&self) -> &Rules {
        &self.jobs.grader.rules
    }

    /// What `parse` makes of the body, which is without a byte order mark and in UTF-8.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        request: Request,
        parse: impl FnOnce(&Rules, Bytes) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (body, patience) = (request.into_body(), self.rules().limits.patience);
        let most = match body.size_hint().upper() {
            // A small one never waits behind the large, and one that is too long is refused unread.
            Some(stated) if stated <= SMALL as u64 || stated > BODY.0 => 0,
            stated => stated.unwrap_or(BODY.0),
        };
        let room = tokio::time::timeout(patience, self.bodies.acquire_many(most as u32)).await;
        let _room =
            room.map_err(|_| Refusal::unavailable("too many large requests are being read"))?;
        let body = read_body(body, BODY, patience).await?;
        let (own, is_small) = (self.clone(), body.len() <= SMALL);
        let parse = move || match body.first() {
            Some(0xEF | 0xFE | 0xFF) => {
                let text = Blob::from(Vec::from(body)).into_text().to_vec();
                parse(own.rules(), text.map_err(Refusal::malformed)?.into())
            }
            _ => parse(own.rules(), body),
        };
        match is_small {
            true => parse(),
            false => tokio::task::spawn_blocking(parse).await.map_err(|_| Refusal::own_fault())?,
        }
    }

    /// Under `--queue` any that judge knows, since only the workers have toolchains.
    pub async fn installed(self: &Arc<Self>, language: &'static str) -> Option<Installed> {
        let known = self.languages.lock().get(language).cloned();
        if let Some((_, known)) = known.filter(|(at, _)| at.elapsed() < LANGUAGES_HOLD) {
            return known;
        }
        let own = self.clone();
        let look = move || {
            let Some(judge) = own.jobs.grader.backend.local() else { return };
            let found = match judge.builder().find_language(language) {
                Ok(found) => Some(found),
                Err(BuildError::Unusable(_)) => None,
                // A passing fault will show in the job, and is not remembered.
                Err(_) => return,
            };
            own.languages.lock().insert(language, (Instant::now(), found));
        };
        let _ = tokio::time::timeout(LANGUAGES_WAIT, tokio::task::spawn_blocking(look)).await;
        self.languages.lock().get(language).map_or(Some(Installed::default()), |(_, it)| it.clone())
    }
}

impl<State: Sync> FromRequestParts<State> for Sender {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &State) -> Result<Self, Refusal> {
        let peer: &Peer = parts.extensions.get().ok_or_else(Refusal::own_fault)?;
        let mut client = DefaultHasher::new();
        match parts.headers.get(CLIENT_HEADER) {
            Some(name) => name.hash(&mut client),
            None => peer.address.hash(&mut client),
        }
        Ok(Self { client: client.finish(), connection: peer.connection })
    }
}

impl<State: Send + Sync> FromRequestParts<State> for Token {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &State) -> Result<Self, Refusal> {
        let path = Path::<String>::from_request_parts(parts, state).await;
        path.map(|Path(token)| Self(token)).map_err(|_| no_such_job())
    }
}

pub fn no_such_job() -> Refusal {
    Refusal::not_found("no job has this token; it may have expired")
}

/// The last value of a key in the query.
pub fn parameter(uri: &Uri, key: &str) -> Option<String> {
    let pairs = form_urlencoded::parse(uri.query()?.as_bytes());
    pairs.filter(|(found, _)| found == key).last().map(|(_, value)| value.into_owned())
}
