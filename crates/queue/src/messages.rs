//! What clients and workers say to each other, as JSON.

use std::path::PathBuf;
use std::sync::Arc;

use judge_engine::{Effort, Graded, Overrides};
use judge_model::{Limits, StatedLimits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// A job. An unknown field is refused, since ignoring it could change the verdict.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub problem: Arc<ProblemOrder>,
    /// The archive, and the file or folder in it.
    #[serde(rename = "parcel")]
    pub archive: String,
    pub path: PathBuf,
    /// The folder stands for files that a job listed.
    pub is_listed: bool,
    /// The file in that folder that runs, if it has been chosen.
    pub entry: Option<PathBuf>,
    pub label: String,
    pub language: Option<String>,
    pub effort: Effort,
}

/// Its paths are in the archive.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemOrder {
    pub id: String,
    #[serde(rename = "parcel")]
    pub archive: String,
    pub path: PathBuf,
    /// `path` as the client's user knows it.
    pub shown_as: String,
    pub overrides: Vec<Overrides>,
    pub include_folders: Vec<PathBuf>,
    pub default_limits: StatedLimits,
    pub tool_limits: Limits,
    pub fresh: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply<Body = Box<Graded>> {
    Outcome(Body),
    /// The name of a blob with the result, which is too large for a message.
    Blob(String),
}

#[derive(Serialize, Deserialize)]
struct Envelope<Body> {
    version: u32,
    body: Body,
}

pub fn encode(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Envelope { version: VERSION, body }).expect("its paths are UTF-8")
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("judge {release} cannot read the message: {0}", release = env!("CARGO_PKG_VERSION"))]
    Json(#[from] serde_json::Error),
    #[error("judge {release} cannot read the message: its version is {0}, not {VERSION}", release = env!("CARGO_PKG_VERSION"))]
    Version(u32),
}

pub fn decode<Body: DeserializeOwned>(message: &[u8]) -> Result<Body, DecodeError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice(message)? {
        Versioned { version: VERSION } => {
            Ok(serde_json::from_slice::<Envelope<Body>>(message)?.body)
        }
        Versioned { version } => Err(DecodeError::Version(version)),
    }
}

#[test]
fn another_version_is_refused_by_name() {
    assert_eq!(decode::<u8>(&encode(&7)).unwrap(), 7);
    let refusal = decode::<u8>(br#"{"version": 2, "payload": []}"#).unwrap_err().to_string();
    assert!(refusal.ends_with("its version is 2, not 1"), "{refusal}");
}
