//! A job of judge's own API, in and out.

use judge_engine::batch::{Answer, Job, LineError, id_of};
use judge_engine::{Effort, ProblemRequest, ProblemSource};
use judge_model::SubmissionResult;
use schemars::JsonSchema;
use serde::Serialize;

use crate::limits::TESTS;
use crate::refusal::{Refusal, to_json};
use crate::store::jobs::Record;
use crate::token::Token;
use crate::work::{Api, Rules, Work};

pub static API: Api = Api {
    name: "jobs",
    read,
    failure: |request, result| to_json(&Answer::new(id_of(request), result)),
    keeps_requests: false,
    streams_tests: true,
};

#[derive(Serialize, JsonSchema)]
pub struct Accepted {
    pub token: Token,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Queued,
    Running,
    Done,
    Cancelled,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub struct Status<'a> {
    token: &'a Token,
    state: State,
    /// Once it is done.
    #[schemars(with = "Option<SubmissionResult>")]
    result: (),
}

fn read(rules: &Rules, request: &[u8]) -> Result<Work, Refusal> {
    let parsed =
        Job::parse(request, &|id| (rules.find_problem)(&id.to_string_lossy()), &rules.languages);
    let Job { id, submission, problem: source, overrides } =
        parsed.map_err(|error| match error {
            LineError::NotAnObject => Refusal::malformed("a job is a JSON object"),
            LineError::Json(error) => Refusal::malformed(error),
            LineError::TooManyTests => too_many_tests(),
            error => Refusal::invalid(error),
        })?;
    if matches!(&source, ProblemSource::Tests(tests) if tests.len() > TESTS) {
        return Err(too_many_tests());
    }
    rules.limits.check(overrides.limits)?;
    let label = submission.label.clone();
    let conclude =
        |result| to_json(&Answer::new(id, SubmissionResult { submission: label, ..result }));
    let mut defaults = rules.defaults.clone();
    if matches!(source, ProblemSource::Tests(_)) {
        defaults.limits = rules.limits.lowered(defaults.limits);
    }
    let problem = ProblemRequest { source, defaults, overrides: vec![overrides] };
    Ok(Work { problem, submission, effort: Effort::Decisive, conclude: Box::new(conclude) })
}

fn too_many_tests() -> Refusal {
    Refusal::invalid(format!("it has more than the limit of {TESTS} tests"))
}

pub fn state(record: &Record, has_started: bool) -> State {
    match (record.finished_at, &record.result) {
        (None, _) if has_started => State::Running,
        (None, _) => State::Queued,
        (Some(_), Some(_)) => State::Done,
        (Some(_), None) => State::Cancelled,
    }
}

/// A [`Status`], with the stored result put in as it is.
pub fn status(record: &Record, has_started: bool) -> Vec<u8> {
    let mut json =
        to_json(&Status { token: &record.token, state: state(record, has_started), result: () });
    if let Some(result) = &record.result {
        json.truncate(json.len() - "null}".len());
        json.extend_from_slice(result);
        json.push(b'}');
    }
    json
}
