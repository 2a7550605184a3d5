//! Writes the fields of a submission that a client asks for.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use judge_model::Base64;
use serde_json::{Map, Value, json};

use super::outcome::{IN_QUEUE, Outcome, PROCESSING, STATUSES};
use super::request::{FLAGS, Submission};
use crate::jobs::Found;
use crate::refusal::Refusal;

const USUAL: [&str; 8] =
    ["stdout", "time", "memory", "stderr", "token", "compile_output", "message", "status"];
const MORE_OF_RESULT: [&str; 6] =
    ["status_id", "exit_code", "exit_signal", "wall_time", "created_at", "finished_at"];
const TIME_LIMITS: [&str; 3] = ["cpu_time_limit", "cpu_extra_time", "wall_time_limit"];
const MORE_OF_REQUEST: [&str; 14] = [
    "source_code",
    "language_id",
    "language",
    "stdin",
    "expected_output",
    "compiler_options",
    "command_line_arguments",
    "callback_url",
    "additional_files",
    "memory_limit",
    "stack_limit",
    "max_processes_and_or_threads",
    "max_file_size",
    "number_of_runs",
];

pub struct Fields {
    names: Vec<&'static str>,
    pub is_encoded: bool,
}

pub struct NotUtf8;

/// A stored submission, decoded.
pub struct Entry {
    found: Found,
    outcome: Outcome,
    pub request: Submission,
}

impl Entry {
    pub fn new(mut found: Found) -> Result<Self, Refusal> {
        let status = if found.has_started { PROCESSING } else { IN_QUEUE };
        let outcome = found.record.result.take().map(|it| serde_json::from_slice(&it)).transpose();
        let request = found.record.request.take().map(|it| serde_json::from_slice(&it)).transpose();
        let (outcome, request) = outcome.ok().zip(request.ok()).ok_or_else(Refusal::own_fault)?;
        Ok(Self {
            found,
            outcome: outcome.unwrap_or(Outcome { status, ..Outcome::default() }),
            request: request.unwrap_or_default(),
        })
    }

    pub fn status(&self) -> (usize, &'static str) {
        (self.outcome.status, STATUSES[self.outcome.status - 1])
    }
}

impl Fields {
    /// `listed` has commas between the names, or is `*`.
    pub fn parse(listed: &str, is_encoded: bool) -> Result<Self, Refusal> {
        let all = || {
            USUAL
                .into_iter()
                .chain(MORE_OF_RESULT)
                .chain(MORE_OF_REQUEST)
                .chain(TIME_LIMITS)
                .chain(FLAGS)
        };
        let asked = Vec::from_iter(listed.split(',').map(str::trim).filter(|it| !it.is_empty()));
        let unknown = Vec::from_iter(
            asked.iter().copied().filter(|it| *it != "*" && !all().any(|known| known == *it)),
        );
        if !unknown.is_empty() {
            return Err(Refusal::malformed(format!("invalid fields: [{}]", unknown.join(", "))));
        }
        let is_asked = |name: &&str| asked.contains(name) || asked.contains(&"*");
        Ok(Self {
            names: if asked.is_empty() { USUAL.into() } else { all().filter(is_asked).collect() },
            is_encoded,
        })
    }

    pub fn of_callback() -> Self {
        Self { names: USUAL.into(), is_encoded: true }
    }

    pub fn need_request(&self) -> bool {
        self.names.iter().any(|it| !USUAL.contains(it) && !MORE_OF_RESULT.contains(it))
    }

    pub fn write(&self, entry: &Entry, language: &str) -> Result<Map<String, Value>, NotUtf8> {
        self.names
            .iter()
            .map(|name| Ok((name.to_string(), self.value(name, entry, language)?)))
            .collect()
    }

    fn value(&self, name: &str, entry: &Entry, language: &str) -> Result<Value, NotUtf8> {
        let (Entry { found: Found { record, .. }, outcome, request }, (id, description)) =
            (entry, entry.status());
        let sent =
            |bytes: &Option<Base64>| bytes.as_ref().map_or(Ok(Value::Null), |it| self.text(&it.0));
        let printed =
            |bytes: &[u8]| if bytes.is_empty() { Ok(Value::Null) } else { self.text(bytes) };
        let seconds = |time: Option<f64>| json!(time.map(|ms| format!("{:.3}", ms / 1000.0)));
        let moment = |at: Timestamp| format!("{at:.3}");
        Ok(match name {
            "stdout" => printed(&outcome.stdout.0)?,
            "stderr" => printed(&outcome.stderr.0)?,
            "compile_output" => printed(outcome.compile_output.as_bytes())?,
            "message" => printed(outcome.message.as_bytes())?,
            "time" => seconds(outcome.cpu_ms),
            "wall_time" => seconds(outcome.wall_ms),
            "memory" => json!(outcome.memory_bytes.map(|it| it as u64 >> 10)),
            "token" => json!(record.token),
            "status" => json!({ "id": id, "description": description }),
            "status_id" => json!(id),
            "exit_code" => json!(outcome.exit_code),
            "exit_signal" => json!(outcome.exit_signal),
            "created_at" => json!(moment(record.received_at)),
            "finished_at" => json!(record.finished_at.map(moment)),
            "source_code" => sent(&request.source_code)?,
            "stdin" => sent(&request.stdin)?,
            "expected_output" => sent(&request.expected_output)?,
            "additional_files" => json!(request.additional_files),
            "language_id" => json!(request.language_id),
            "language" => json!({ "id": request.language_id, "name": language }),
            "compiler_options" => json!(request.compiler_options),
            "command_line_arguments" => json!(request.command_line_arguments),
            "callback_url" => json!(request.callback_url),
            _ if FLAGS.contains(&name) => json!(request.has(name)),
            _ if TIME_LIMITS.contains(&name) => json!(format!("{:?}", request.number(name))),
            _ => json!(request.number(name) as u64),
        })
    }

    fn text(&self, bytes: &[u8]) -> Result<Value, NotUtf8> {
        match self.is_encoded {
            // Ruby breaks its lines after 60 digits, and ends the last.
            true => Ok(bytes
                .chunks(45)
                .map(|it| BASE64_STANDARD.encode(it) + "\n")
                .collect::<String>()
                .into()),
            false => str::from_utf8(bytes).map(Into::into).map_err(|_| NotUtf8),
        }
    }
}
