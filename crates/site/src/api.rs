//! The site's routes for programs.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::response::IntoResponse;
use jiff::Timestamp;
use judge_files::Blob;
use judge_model::{ByteSize, Moment, Verdict};
use judge_report::html::parts::{Details, ToldTest};
use judge_server::{Refusal, json, schemas_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::hand_in::Program;
use crate::limits::SOURCE;
use crate::records::tables::{self, STANDING};
use crate::routes::Answer;
use crate::standings::{Row, Scoreboard};
use crate::visit::{Visit, no_such_problem};

/// JSON may spell a byte in six.
const BODY: ByteSize = ByteSize(8 * SOURCE.0);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSubmission {
    round: String,
    /// Its id.
    problem: String,
    language: String,
    source: String,
}

#[derive(Serialize, JsonSchema)]
struct Receipt {
    id: i64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "SubmissionState")]
enum State {
    Queued,
    Running,
    /// The judge has failed on it, and will try again.
    Pending,
    Done,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Submission")]
struct Told<'a> {
    id: i64,
    round: &'a str,
    problem: &'a str,
    language: Option<&'a str>,
    received_at: Moment,
    state: State,
    /// Once it is done.
    verdict: Option<Verdict>,
    /// What it earns in the round, less what lateness costs.
    score: Option<f64>,
    max_score: Option<f64>,
    /// The compiler's text or warnings, and the hints for secret tests.
    message: String,
    tests: Vec<ToldTest>,
}

pub async fn hand_in(visit: Arc<Visit>) -> Answer {
    let (person, site) = (visit.person()?, &visit.site);
    site.limits.submissions.take(&person.key)?;
    let (body, received_at) = (visit.body(BODY).await?, Timestamp::now());
    let body = Blob::from(Vec::from(body)).into_text().to_vec().map_err(Refusal::malformed)?;
    let NewSubmission { round, problem, language, source } =
        serde_json::from_slice(&body).map_err(Refusal::malformed)?;
    let round = visit.require_open(
        visit.view.round(&round).ok_or_else(|| Refusal::not_found("there is no such round"))?,
    )?;
    let (entry, _) = round.setup.problem(&problem).ok_or_else(no_such_problem)?;
    let program = Program::new(site, entry, &language, &source, &[])?;
    let id = site.hand_in(round, entry, person, program, received_at).await?;
    Ok((
        [(LOCATION, format!("/api/v1/submissions/{id}"))],
        json(StatusCode::ACCEPTED, &Receipt { id }),
    )
        .into_response())
}

pub async fn submission(visit: Arc<Visit>) -> Answer {
    let (round, submission) = visit.submission()?;
    let (id, problem) = (submission.id, round.setup.problem(&submission.problem).map(|(_, it)| it));
    // The store may be ahead of the view, whose scoreboard is to have every verdict that was told.
    let result = match submission.settled() {
        Some(_) => visit.site.store.read(move |it| tables::result(it, id, STANDING)).await?,
        None => None,
    };
    let result = result.filter(|it| it.verdict != Verdict::Je);
    let reveals = visit.is_staff() || round.reveals_secrets(visit.now);
    let details = result
        .as_ref()
        .zip(problem)
        .map(|(it, problem)| Details::for_contestant(it, problem, reveals));
    let told = Told {
        id,
        round: &round.rules().name,
        problem: &submission.problem,
        language: submission.shown_language(),
        received_at: round.moment(submission.received_at),
        state: match (&result, &submission.outcome) {
            (Some(_), _) => State::Done,
            (None, Some(_)) => State::Pending,
            (None, None) if visit.site.judging.is_running(id) => State::Running,
            (None, None) => State::Queued,
        },
        verdict: result.as_ref().map(|it| it.verdict),
        score: result.and_then(|it| round.earned(submission, it)?.score),
        max_score: problem.and_then(|it| it.max_score),
        message: details.as_ref().map(Details::message).unwrap_or_default(),
        tests: details.as_ref().map(Details::tests).unwrap_or_default(),
    };
    Ok(json(StatusCode::OK, &told))
}

pub async fn scoreboard(visit: Arc<Visit>) -> Answer {
    let board = match visit.is_staff() || visit.site.access.is_operators(&visit.head.headers) {
        true => Some(&visit.round()?.for_staff),
        false => visit.open_round()?.public.as_ref(),
    };
    if let Some(board) = board {
        return Ok(([(CONTENT_TYPE, "application/json")], board.json.clone()).into_response());
    }
    // Others' grades for homework are nobody's business.
    let (person, round) = (visit.person()?, visit.open_round()?);
    let own = round.for_staff.row(&person.id).map(|it| Row { rank: None, ..it.clone() });
    Ok(json(StatusCode::OK, &Scoreboard::of(round, own.as_slice())))
}

/// For the server's OpenAPI document.
pub fn description() -> Value {
    let schemas = schemas_of(
        |it| _ = it.subschema_for::<NewSubmission>(),
        |it| {
            _ = (
                it.subschema_for::<Receipt>(),
                it.subschema_for::<Told>(),
                it.subschema_for::<Scoreboard>(),
            )
        },
    );
    let content = |name: &str| json!({ "application/json": { "schema": { "$ref": format!("#/components/schemas/{name}") } } });
    let refusal = json!({ "description": "The cause says why not.", "content": content("Error") });
    let responses = |status: &str, description: &str, name: &str| json!({ status: { "description": description, "content": content(name) }, "4XX": refusal, "503": refusal });
    let in_path = |name: &str, kind: &str| json!([{ "name": name, "in": "path", "required": true, "schema": { "type": kind } }]);
    let mut new = content("NewSubmission");
    new["application/json"]["example"] =
        json!({ "round": "cup", "problem": "sum", "language": "python", "source": "print(3)" });
    let mut taken = responses("202", "It is on disk, with its time of receipt.", "Receipt");
    taken["202"]["links"] = json!({ "show": { "operationId": "getSubmission", "parameters": { "id": "$response.body#/id" } } });
    json!({
        "components": { "schemas": schemas, "securitySchemes": { "account": { "type": "http", "scheme": "basic" } } },
        "paths": {
            "/api/v1/submissions": { "post": {
                "operationId": "createSubmission",
                "summary": "Hand in a program to a round",
                "security": [{ "account": [] }],
                "requestBody": { "required": true, "content": new },
                "responses": taken,
            } },
            "/api/v1/submissions/{id}": { "get": {
                "operationId": "getSubmission",
                "summary": "Get one's own submission, with what the round reveals",
                "security": [{ "account": [] }],
                "parameters": in_path("id", "integer"),
                "responses": responses("200", "The submission.", "Submission"),
            } },
            "/api/v1/rounds/{round}/scoreboard": { "get": {
                "operationId": "getScoreboard",
                "summary": "Get a round's scoreboard, as the caller may see it",
                "security": [{}, { "account": [] }, { "bearer": [] }],
                "parameters": in_path("round", "string"),
                "responses": responses("200", "The scoreboard.", "Scoreboard"),
            } },
        },
    })
}
