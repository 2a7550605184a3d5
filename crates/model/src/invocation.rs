//! A program that is only to be run, as other judges' HTTP APIs ask for, and all that it left.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ByteSize;

/// Its input and its files reach it byte for byte, nothing judges its output, and no result is stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invocation {
    pub compiler_options: Vec<String>,
    /// For the interpreter or the virtual machine.
    pub runtime_options: Vec<String>,
    pub arguments: Vec<String>,
    /// The one file that is built and run. Without, its files are built by the one called `build`, and started by `run`.
    pub entry: Option<PathBuf>,
    pub merges_stderr: bool,
    pub stack: Option<ByteSize>,
    /// What to bring back from its folder.
    pub fetched: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Captured {
    pub stdout: Base64,
    /// Of a long stream, the start and the end.
    pub stderr: Base64,
    pub files: BTreeMap<String, Base64>,
}

/// Bytes, which JSON holds in base64.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Base64(pub Vec<u8>);

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(D::Error::custom)
    }
}
