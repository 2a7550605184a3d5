//! URLs, in which a name from the workspace stays one part.

use base64::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::standings::RoundView;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn login(then: &str) -> String {
    format!("/login?then={}", encoded(then))
}

pub fn data(kind: &str, contents: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(contents))
}

impl RoundView {
    pub fn url(&self) -> String {
        format!("/rounds/{}", encoded(&self.rules().name))
    }

    pub fn problem_url(&self, id: &str) -> String {
        format!("{}/problems/{}", self.url(), encoded(id))
    }

    pub fn person_url(&self, id: &str) -> String {
        format!("{}/people/{}", self.url(), encoded(id))
    }

    pub fn submission_url(&self, id: i64) -> String {
        format!("{}/submissions/{id}", self.url())
    }

    /// Either may be empty, for any.
    pub fn submissions_url(&self, person: &str, problem: &str) -> String {
        format!(
            "{}/submissions?person={}&problem={}",
            self.url(),
            encoded(person),
            encoded(problem)
        )
    }
}
