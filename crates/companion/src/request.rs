//! Decides from a request's head whether it may have come from the extension.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use judge_http::{BadHead, BodyError, LONGEST_HEAD, host_name, read_body};
use judge_model::ByteSize;

/// For a head, and again for its body.
pub const PATIENCE: Duration = Duration::from_secs(5);
const MAX_BODY: ByteSize = ByteSize::mib(16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Refusal {
    #[error("it is not HTTP")]
    Malformed,
    #[error("its headers are over the limit of {} KiB", LONGEST_HEAD >> 10)]
    LongHead,
    #[error("it comes from a web page, and not from a browser extension")]
    WebOrigin,
    #[error("it is addressed to a host other than localhost")]
    ForeignHost,
    #[error("it is not a POST to /")]
    NotPost,
    #[error("its Content-Type is not application/json")]
    NotJson,
    #[error("it has no Content-Length")]
    NoLength,
    #[error("it is over the limit of {MAX_BODY}")]
    LongBody,
    #[error("it stopped before its end")]
    Unfinished,
}

impl Refusal {
    pub fn status(self) -> StatusCode {
        match self {
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::WebOrigin | Self::ForeignHost | Self::NotPost => StatusCode::FORBIDDEN,
            Self::Unfinished => StatusCode::REQUEST_TIMEOUT,
            Self::NoLength => StatusCode::LENGTH_REQUIRED,
            Self::LongBody => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::LongHead => StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
        }
    }
}

impl From<BadHead> for Refusal {
    fn from(head: BadHead) -> Self {
        match head {
            BadHead::Malformed => Self::Malformed,
            BadHead::TooLong => Self::LongHead,
            BadHead::Unfinished => Self::Unfinished,
        }
    }
}

/// A request is refused as soon as its head allows.
pub async fn body(request: Request) -> Result<Bytes, Refusal> {
    check_head(&request)?;
    read_body(request.into_body(), MAX_BODY, PATIENCE).await.map_err(|error| match error {
        BodyError::TooLong(_) => Refusal::LongBody,
        BodyError::TooSlow(_) | BodyError::Broken => Refusal::Unfinished,
    })
}

/// A browser puts an Origin on every POST, and sends JSON to another
/// origin only after a preflight, which is never granted. A page that has pointed its own name at
/// loopback needs no preflight, but that name is in Host.
fn check_head(request: &Request) -> Result<(), Refusal> {
    let header = |name: &str| {
        let mut found = request.headers().get_all(name).iter();
        match (found.next(), found.next()) {
            (only, None) => {
                Ok(only.map(|it| String::from_utf8_lossy(it.as_bytes()).to_lowercase()))
            }
            _ => Err(Refusal::Malformed),
        }
    };
    let is_extension = |origin: &str| {
        ["chrome-extension://", "moz-extension://"].iter().any(|scheme| origin.starts_with(scheme))
    };
    let is_json = |kind: &str| kind.split(';').next().map(str::trim) == Some("application/json");
    if header("origin")?.is_some_and(|origin| !is_extension(&origin)) {
        return Err(Refusal::WebOrigin);
    }
    if !header("host")?.is_some_and(|host| is_loopback(&host)) {
        return Err(Refusal::ForeignHost);
    }
    if request.method() != Method::POST || request.uri() != "/" {
        return Err(Refusal::NotPost);
    }
    if !header("content-type")?.is_some_and(|kind| is_json(&kind)) {
        return Err(Refusal::NotJson);
    }
    header("content-length")?.map(drop).ok_or(Refusal::NoLength)
}

fn is_loopback(host: &str) -> bool {
    ["localhost", "127.0.0.1", "[::1]"].contains(&host_name(host))
}
