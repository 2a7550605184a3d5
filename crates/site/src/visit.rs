//! One request: who sent it, and what of the site they may reach.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use base64::prelude::*;
use jiff::Timestamp;
use judge_http::{Peer, read_body};
use judge_model::{ByteSize, ProblemSummary};
use judge_server::Refusal;
use parking_lot::Mutex;

use crate::form::Form;
use crate::limits::FORM;
use crate::records::Submission;
use crate::setup::{Entry, Person};
use crate::site::Site;
use crate::standings::RoundView;
use crate::view::View;

pub const COOKIE: &str = "judge_session";

pub struct Visit {
    pub site: Arc<Site>,
    pub view: Arc<View>,
    pub now: Timestamp,
    pub caller: Option<Arc<Person>>,
    pub head: Parts,
    pub query: Form,
    parameters: HashMap<String, String>,
    body: Mutex<Body>,
}

pub fn forbidden(cause: impl ToString) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, cause)
}

impl Visit {
    /// From nobody, until [`Self::identify`].
    pub async fn new(site: Arc<Site>, request: Request) -> Self {
        let (mut head, body) = request.into_parts();
        let parameters = RawPathParams::from_request_parts(&mut head, &()).await;
        let parameters = parameters
            .iter()
            .flatten()
            .map(|(name, it)| (name.to_owned(), it.to_owned()))
            .collect();
        let query = Form::of_query(head.uri.query().unwrap_or_default().as_bytes());
        let (view, now) = (site.views.current(), Timestamp::now());
        Self { site, view, now, caller: None, head, query, parameters, body: Mutex::new(body) }
    }

    pub async fn identify(&mut self) -> Result<(), Refusal> {
        let (people, basic) = (&self.view.setup.people, self.basic());
        if self.head.method == Method::POST {
            self.check_origin(basic.is_none() && self.cookie().is_some())?;
        }
        let login = match (basic, self.cookie()) {
            (Some((id, password)), _) => Some(self.check_password(&id, &password).await?),
            (None, Some(cookie)) => self.site.session(cookie).await?,
            (None, None) => None,
        };
        self.caller = login.and_then(|it| people.get(&it.person).cloned());
        Ok(())
    }

    pub async fn check_password(
        &self,
        id: &str,
        password: &str,
    ) -> Result<crate::logins::Login, Refusal> {
        let person = self.view.setup.people.get(id).map(|it| &*it.key);
        self.site.check_password(person, id, password, self.address()).await
    }

    /// A browser says where each POST comes from. Only a program says nothing, and it has no use for a cookie.
    fn check_origin(&self, has_session: bool) -> Result<(), Refusal> {
        let is_own = match (self.header("sec-fetch-site"), self.header("origin")) {
            ("", "") => !has_session,
            ("", origin) => origin
                .split_once("://")
                .is_some_and(|(_, it)| it.eq_ignore_ascii_case(self.header("host"))),
            (site, _) => site == "same-origin",
        };
        if is_own {
            Ok(())
        } else {
            Err(forbidden("this was not sent from one of the site's own pages"))
        }
    }

    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.head.headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default()
    }

    pub fn cookie(&self) -> Option<&str> {
        let pairs = self.header("cookie").split(';').filter_map(|it| it.trim().split_once('='));
        pairs.filter(|(name, _)| *name == COOKIE).map(|(_, value)| value).next()
    }

    fn basic(&self) -> Option<(String, String)> {
        let (scheme, sent) = self.header("authorization").split_once(' ')?;
        let sent = BASE64_STANDARD
            .decode(sent.trim())
            .ok()
            .filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
        // An id may hold a colon, and no password does.
        String::from_utf8_lossy(&sent)
            .rsplit_once(':')
            .map(|(id, password)| (id.into(), password.into()))
    }

    /// A proxy on this host is believed. One party has a whole /64.
    fn address(&self) -> IpAddr {
        let peer = self
            .head
            .extensions
            .get::<Peer>()
            .map_or(Ipv6Addr::UNSPECIFIED.into(), |it| it.address.to_canonical());
        let forwarded = self
            .header("x-forwarded-for")
            .rsplit(',')
            .next()
            .and_then(|it| it.trim().parse::<IpAddr>().ok());
        match forwarded.filter(|_| peer.is_loopback()).unwrap_or(peer).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }

    pub fn person(&self) -> Result<&Arc<Person>, Refusal> {
        self.caller
            .as_ref()
            .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "you are not logged in"))
    }

    pub fn is_staff(&self) -> bool {
        self.caller.as_ref().is_some_and(|it| it.is_staff)
    }

    /// The page's script asks, for the parts that it keeps up to date.
    pub fn is_refresh(&self) -> bool {
        !self.header("x-refresh").is_empty()
    }

    /// From the path.
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    /// Open or not, so nothing of its problems may be shown without [`Self::sees_problems`].
    pub fn round(&self) -> Result<&Arc<RoundView>, Refusal> {
        self.view
            .round(self.parameter("round"))
            .ok_or_else(|| Refusal::not_found("there is no such round"))
    }

    pub fn sees_problems(&self, round: &RoundView) -> bool {
        self.is_staff() || round.has_opened(self.now)
    }

    pub fn require_open<'a>(
        &self,
        round: &'a Arc<RoundView>,
    ) -> Result<&'a Arc<RoundView>, Refusal> {
        if self.sees_problems(round) {
            Ok(round)
        } else {
            Err(forbidden("the round has not opened yet"))
        }
    }

    pub fn open_round(&self) -> Result<&Arc<RoundView>, Refusal> {
        self.require_open(self.round()?)
    }

    pub fn problem(&self) -> Result<(&Arc<RoundView>, &Arc<Entry>, &ProblemSummary), Refusal> {
        let round = self.open_round()?;
        let (entry, summary) =
            round.setup.problem(self.parameter("problem")).ok_or_else(no_such_problem)?;
        Ok((round, entry, summary))
    }

    /// Another's is as if it were not there, but for staff.
    pub fn submission(&self) -> Result<(&Arc<RoundView>, &Submission), Refusal> {
        let (person, id) = (self.person()?, self.parameter("id").parse().unwrap_or(0));
        let is_named = |it: &&Arc<RoundView>| {
            !self.parameters.contains_key("round")
                || self.round().is_ok_and(|own| Arc::ptr_eq(own, it))
        };
        let mut all = self
            .view
            .rounds
            .iter()
            .filter(is_named)
            .filter_map(|it| Some((it, &**it.records.submissions.get(&id)?)));
        all.find(|(round, it)| {
            self.sees_problems(round) && (person.is_staff || it.person == person.key)
        })
        .ok_or_else(|| Refusal::not_found("you have no such submission"))
    }

    pub async fn body(&self, most: ByteSize) -> Result<Bytes, Refusal> {
        let body = std::mem::take(&mut *self.body.lock());
        Ok(read_body(body, most, self.site.grader.rules.limits.patience).await?)
    }

    pub async fn form(&self) -> Result<Form, Refusal> {
        self.form_within(FORM).await
    }

    pub async fn form_within(&self, most: ByteSize) -> Result<Form, Refusal> {
        Form::read(self.header("content-type"), self.body(most).await?).await
    }
}

pub fn no_such_problem() -> Refusal {
    Refusal::not_found("the round has no such problem")
}
