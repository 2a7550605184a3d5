//! Whether a URL is one that the operator lets callbacks go to.

use axum::http::Uri;

use crate::{CallbackHost, Rules};

#[derive(Debug, thiserror::Error)]
pub enum UrlError {
    #[error("setting callback is not allowed")]
    NoCallbacks,
    #[error("must be like http://HOST:PORT/PATH")]
    Unusable,
    #[error("its host and port are not among those that the server may call")]
    NotListed,
}

/// The connection goes to the host that is returned, which is the operator's own entry.
pub fn parse<'a>(url: &str, rules: &'a Rules) -> Result<(&'a CallbackHost, Uri), UrlError> {
    rules.callback_hosts.first().ok_or(UrlError::NoCallbacks)?;
    let url = url
        .parse()
        .ok()
        .filter(|it: &Uri| it.scheme_str() == Some("http"))
        .ok_or(UrlError::Unusable)?;
    let host: CallbackHost =
        url.authority().and_then(|it| it.as_str().parse().ok()).ok_or(UrlError::Unusable)?;
    Ok((rules.callback_hosts.iter().find(|it| **it == host).ok_or(UrlError::NotListed)?, url))
}
