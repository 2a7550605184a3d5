//! Whether a URL is one that the operator lets callbacks go to.

use std::str::FromStr;

use axum::http::Uri;
use axum::http::uri::Authority;

#[derive(Clone, Debug)]
pub struct CallbackHost {
    /// In lower case, and an IPv6 address without its brackets.
    name: String,
    /// `None` is the scheme's own.
    port: Option<u16>,
}

/// A connection goes to `host` and `port`, which are what was checked.
pub struct Destination {
    pub host: String,
    pub port: u16,
    pub url: Uri,
}

#[derive(Debug, thiserror::Error)]
#[error("write it as HOST or HOST:PORT")]
pub struct NotAHost;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UrlError {
    #[error("setting callback is not allowed")]
    NoCallbacks,
    #[error("must be like http://HOST:PORT/PATH, with no user")]
    Unusable,
    #[error("this judge was built without HTTPS")]
    NoHttps,
    #[error("its host and port are not among those that the server may call")]
    NotListed,
}

impl FromStr for CallbackHost {
    type Err = NotAHost;

    fn from_str(text: &str) -> Result<Self, NotAHost> {
        let authority: Authority = text.parse().map_err(|_| NotAHost)?;
        let name = authority.host().trim_matches(['[', ']']).to_lowercase();
        match text.strip_prefix(authority.host()) {
            _ if name.is_empty() || text.contains('@') => Err(NotAHost),
            Some("") => Ok(Self { name, port: None }),
            _ => Ok(Self { name, port: Some(authority.port_u16().ok_or(NotAHost)?) }),
        }
    }
}

pub fn parse(url: &str, listed: &[CallbackHost]) -> Result<Destination, UrlError> {
    listed.first().ok_or(UrlError::NoCallbacks)?;
    let url: Uri = url.parse().map_err(|_| UrlError::Unusable)?;
    let usual = match url.scheme_str() {
        Some("http") => 80,
        Some("https") if cfg!(feature = "https") => 443,
        Some("https") => return Err(UrlError::NoHttps),
        _ => return Err(UrlError::Unusable),
    };
    let asked = url.authority().and_then(|it| it.as_str().parse().ok());
    let CallbackHost { name: host, port } = asked.ok_or(UrlError::Unusable)?;
    let port = port.unwrap_or(usual);
    match listed.iter().any(|it| it.name == host && it.port.unwrap_or(usual) == port) {
        true => Ok(Destination { host, port, url }),
        false => Err(UrlError::NotListed),
    }
}

#[test]
fn a_host_without_a_port_has_only_that_of_the_scheme() {
    let listed = ["Site.example", "[::1]:8000"].map(|it| it.parse().unwrap());
    for (url, expected) in [
        ("http://SITE.example/a", Ok(80)),
        ("http://site.example:80", Ok(80)),
        ("http://[::1]:8000/", Ok(8000)),
        ("http://site.example:22/", Err(UrlError::NotListed)),
        ("http://site.example.other.example/", Err(UrlError::NotListed)),
        ("http://[::1]/", Err(UrlError::NotListed)),
        ("http://site.example:99999/", Err(UrlError::Unusable)),
        ("http://user@site.example/", Err(UrlError::Unusable)),
    ] {
        assert_eq!(parse(url, &listed).map(|it| it.port), expected, "{url}");
    }
}
