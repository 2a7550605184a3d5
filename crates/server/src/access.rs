//! Who may use the routes that run or reveal anything.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, Method, StatusCode};
use judge_http::host_name;
use judge_model::Diagnostic;
use subtle::ConstantTimeEq;

use crate::refusal::Refusal;

#[derive(Clone)]
pub enum Access {
    Token(String),
    /// Any program that can connect, and no web page. It may call the server by an address, `localhost` or one of these.
    Open {
        host_names: Vec<String>,
    },
}

impl Access {
    /// Blanks around it, as a file has, are no part of it.
    pub fn by_token(written: &str) -> Result<Self, Diagnostic> {
        match written.trim() {
            "" => Err(Diagnostic::error("the token is empty")),
            token if token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Self::Token(token.into()))
            }
            _ => Err(Diagnostic::error(
                "the token must be one word of printable ASCII, to fit in a header",
            )),
        }
    }

    pub(crate) fn has_token(&self) -> bool {
        matches!(self, Self::Token(_))
    }

    /// Whether the request has the operator's token.
    pub fn is_operators(&self, headers: &HeaderMap) -> bool {
        matches!(self, Self::Token(token) if check_token(token, headers, None).is_ok())
    }

    /// `in_query` is a token from the URL, where the route takes one.
    pub(crate) fn check(&self, request: &Request, in_query: Option<&str>) -> Result<(), Refusal> {
        match self {
            Self::Token(token) => check_token(token, request.headers(), in_query),
            Self::Open { host_names } => check_no_page(request, host_names),
        }
    }
}

fn check_token(token: &str, headers: &HeaderMap, in_query: Option<&str>) -> Result<(), Refusal> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let authorization = header(AUTHORIZATION.as_str()).and_then(|it| it.split_once(' '));
    let bearer = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let sent = [bearer.map(|(_, it)| it), header("x-auth-token"), in_query];
    if sent.iter().flatten().any(|it| it.trim().as_bytes().ct_eq(token.as_bytes()).into()) {
        return Ok(());
    }
    let cause = match sent {
        [None, None, None] => {
            "send the server's token as `Authorization: Bearer TOKEN` or `X-Auth-Token: TOKEN`"
        }
        _ => "the token is wrong",
    };
    Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
}

/// A browser puts an Origin on all but a plain GET, and sends JSON to another origin only after a preflight,
/// which is never granted. A page that has pointed its own name at this host needs neither, but that name is in Host.
fn check_no_page(request: &Request, host_names: &[String]) -> Result<(), Refusal> {
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let forbidden = |cause| Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    if headers.contains_key(ORIGIN) || headers.get("sec-fetch-site").is_some_and(|it| it != "none")
    {
        return forbidden("a server without a token takes no request from a web page");
    }
    let name = host_name(text(HOST));
    let mut known = host_names.iter().map(String::as_str).chain(["localhost"]);
    if name.trim_matches(['[', ']']).parse::<IpAddr>().is_err()
        && !known.any(|it| it.eq_ignore_ascii_case(name))
    {
        return forbidden(
            "a server without a token answers only to an address, `localhost`, or a name given with --host-name",
        );
    }
    let kind = text(CONTENT_TYPE).split(';').next().unwrap_or_default().trim();
    if request.method() == Method::POST && !kind.eq_ignore_ascii_case("application/json") {
        let cause = "a server without a token needs `Content-Type: application/json`";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause));
    }
    Ok(())
}
