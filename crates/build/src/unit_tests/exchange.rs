//! The two files by which judge and its script beside a framework talk. Their fields are separated by NUL.
//!
//! The order starts with a token, and the script removes it before any code of the solution's runs. The report is
//! that token and five fields for each [`Record`]. So a solution cannot write a report unless it digs the token out
//! of the script's memory.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use judge_model::decode;
use judge_sandbox::{Finished, RunSpec};
use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::BuildError;

const ORDER: &str = ".order";
const REPORT: &str = ".report";
const LONGEST_REPORT: u64 = 64 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub kind: RecordKind,
    /// Empty if it is not known.
    pub file: String,
    /// 0 if it is not known.
    pub line: u64,
    /// A case's name, or one line on what went wrong.
    pub text: String,
    /// A case's selector, or the trace of what went wrong.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordKind {
    Case,
    /// A case that is marked to be skipped, or to fail.
    #[serde(rename = "left out")]
    LeftOut,
    Passed,
    /// An assertion did not hold.
    Failed,
    /// Any other exception.
    Error,
    Exited,
    /// It read from stdin, which is empty.
    Input,
    Skipped,
    Memory,
    /// The framework's own limit.
    Timeout,
    /// With this solution the file does not have the case.
    Absent,
    Uncompiled,
    /// The framework is not installed for the interpreter in `detail`.
    Missing,
}

impl Record {
    /// Of a case: about twice the CPU time that its framework takes to start. A selector begins with the framework.
    pub fn start_up(&self) -> Duration {
        Duration::from_secs(match self.detail.lines().next() {
            Some("unittest") => 0,
            Some("pytest") => 1,
            _ => 2,
        })
    }
}

pub struct Exchange {
    token: String,
}

impl Exchange {
    pub fn new() -> Self {
        // Its keys are random.
        Self { token: format!("{:016x}", RandomState::new().hash_one(())) }
    }

    pub fn order(&self, mut spec: RunSpec, fields: &[&str]) -> RunSpec {
        let order = format!("{}\0{}", self.token, fields.join("\0"));
        spec.files.push((ORDER.into(), order.into_bytes().into()));
        spec.collect.push(REPORT.into());
        spec
    }

    /// `None` if the script left no report. A framework that is missing is an error.
    pub fn records(&self, run: &Finished) -> Result<Option<Vec<Record>>, BuildError> {
        let report = run.file(REPORT);
        let bytes = report.map_or(Ok(Vec::new()), |blob| blob.head(LONGEST_REPORT));
        let bytes = bytes.map_err(|error| {
            BuildError::Host(format!("the tests' report cannot be read: {error}"))
        })?;
        let mut fields = bytes.split(|byte| *byte == 0).map(decode);
        if fields.next().as_ref() != Some(&self.token) {
            return Ok(None);
        }
        let record = |fields: &[String]| {
            let [kind, file, line, text, detail] = <&[String; 5]>::try_from(fields).ok()?.clone();
            let kind = RecordKind::deserialize(StrDeserializer::<ValueError>::new(&kind)).ok()?;
            Some(Record { kind, file, line: line.parse().ok()?, text, detail })
        };
        let records: Option<Vec<_>> = Vec::from_iter(fields).chunks(5).map(record).collect();
        match records.iter().flatten().find(|it| it.kind == RecordKind::Missing) {
            Some(Record { text: package, detail: python, .. }) => {
                Err(BuildError::Unusable(format!(
                    "the tests need {package}, which is not installed for {python}; \
                 run `{python} -m pip install {package}`, without --user, or install the system's python3-{package}"
                )))
            }
            None => Ok(records),
        }
    }
}
