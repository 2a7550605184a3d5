//! The name of a job.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// A random UUID. Under `--no-token`, whoever knows it can read its job.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(extend("format" = "uuid"), description = "The name of a job.")]
pub struct Token(pub String);

pub fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the kernel has random numbers");
    let digits = bytes.into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

impl Token {
    pub fn random() -> Self {
        let hex = random_hex::<16>();
        let variant =
            ["8", "9", "a", "b"][usize::from_str_radix(&hex[16..17], 16).unwrap_or(0) % 4];
        let (time, version) = ((&hex[..8], &hex[8..12]), &hex[13..16]);
        Self(format!("{}-{}-4{version}-{variant}{}-{}", time.0, time.1, &hex[17..20], &hex[20..]))
    }

    /// The first half, for logs and workers. It tells jobs apart, and does not give the token away.
    pub fn label(&self) -> &str {
        self.0.get(..18).unwrap_or_default()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
