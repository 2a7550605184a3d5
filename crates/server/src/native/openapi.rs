//! The OpenAPI document. Its schemas come from the types that read and write the JSON.

use judge_engine::batch::Document;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::job::{Accepted, Status};
use crate::app::App;
use crate::limits::{BODY, TESTS};
use crate::refusal::Refusal;

pub fn document(app: &App, added: &Value) -> Value {
    let mut schemas = schemas();
    let names = Vec::from_iter(app.rules().languages.names());
    schemas["NewJob"]["properties"]["language"] = json!({
        "description": "One of these, or a name that plainly means one, such as `c++`.",
        "anyOf": [{ "enum": names }, { "type": "string" }],
    });
    let security = if app.access.has_token() {
        json!([{ "bearer": [] }, { "header": [] }])
    } else {
        json!([])
    };
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "judge",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Builds programs, runs them on tests under limits, and explains each verdict. Fields may be added to answers.",
        },
        "security": security,
        "paths": paths(),
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer" },
                "header": { "type": "apiKey", "in": "header", "name": "X-Auth-Token" },
            },
        },
    });
    for place in ["/paths", "/components/schemas", "/components/securitySchemes"] {
        if let (Some(Value::Object(own)), Some(Value::Object(more))) =
            (document.pointer_mut(place), added.pointer(place))
        {
            own.extend(more.clone());
        }
    }
    document
}

/// Of the types that `read` and `written` ask their generators for.
pub fn schemas_of(read: fn(&mut SchemaGenerator), written: fn(&mut SchemaGenerator)) -> Value {
    let definitions = |(settings, ask): (SchemaSettings, fn(&mut SchemaGenerator))| {
        let mut generator: SchemaGenerator = settings
            .with(|it| it.definitions_path = "/components/schemas".into())
            .with_transform(RestrictFormats::default())
            .with_transform(RecursiveTransform(reword))
            .into();
        ask(&mut generator);
        generator.take_definitions(true)
    };
    let settings = SchemaSettings::draft2020_12;
    [(settings(), read), (settings().for_serialize(), written)]
        .into_iter()
        .flat_map(definitions)
        .collect()
}

fn schemas() -> Value {
    let mut schemas = schemas_of(
        |it| _ = it.subschema_for::<Document>(),
        |it| {
            _ = (
                it.subschema_for::<Accepted>(),
                it.subschema_for::<Status>(),
                it.subschema_for::<Refusal>(),
            )
        },
    );

    let job = &mut schemas["NewJob"];
    job["properties"]["tests"]["maxItems"] = TESTS.into();
    let has = |(key, kind): (&str, &str)| json!({ "required": [key], "properties": { key: { "type": kind } } });
    job["oneOf"] =
        [("problem", "string"), ("tests", "array"), ("asserts", "string")].map(has).into();

    let parts = json!([{ "type": "string" }, { "type": ["string", "null"] }]);
    let pair = json!({ "type": "array", "prefixItems": parts, "minItems": 2, "maxItems": 2 });
    schemas["InlineTest"] = json!({ "anyOf": [schemas["InlineTest"].take(), pair] });

    // What a line of `batch` changes in a result.
    let result = &mut schemas["SubmissionResult"]["properties"];
    result["id"] = json!({ "description": "The job's, as it was written." });
    result["problem"] = json!({ "type": ["string", "null"], "description": "`null` for a job with its own tests." });
    result["submission"] =
        json!({ "type": ["string", "null"], "description": "The `id` as text." });
    schemas
}

/// Descriptions are the types' comments, which speak Rust.
fn reword(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace("`None`", "`null`").replace('\n', " ");
    }
}

fn paths() -> Value {
    let token =
        json!({ "name": "token", "in": "path", "required": true, "schema": reference("Token") });
    let wait = json!({
        "name": "wait", "in": "query", "schema": { "type": "boolean", "default": false },
        "description": "Answer only when the job has ended.",
    });
    let client = json!({
        "name": "X-Judge-Client", "in": "header", "schema": { "type": "string" },
        "description": "Any name. Clients share the judge equally. Without it, the client is the sender's address.",
    });
    let link = |operation: &str| json!({ "operationId": operation, "parameters": { "token": "$response.body#/token" } });
    let mut accepted =
        answer("The job is stored, and will be judged even if the server is killed.", "Accepted");
    accepted["links"] = json!({ "show": link("getJob"), "cancel": link("cancelJob"), "events": link("getJobEvents") });
    let example = json!({ "language": "python", "source": "print(3)", "tests": [{ "input": "1 2", "output": "3" }] });
    let unknown = answer("No job has this token, or it has expired.", "Error");
    let malformed = answer("The request does not fit its schema.", "Error");
    json!({
        "/api/v1/jobs": { "post": {
            "operationId": "createJob",
            "summary": "Hand in a job",
            "parameters": [wait, client],
            "requestBody": { "required": true, "content": { "application/json": { "schema": reference("NewJob"), "example": example } } },
            "responses": guarded(json!({
                "200": answer("With `wait`, the job that has ended. Hanging up before then cancels it.", "Job"),
                "202": accepted,
                "400": malformed,
                "408": answer("The body came too slowly.", "Error"),
                "413": answer(&format!("The body is over {BODY}."), "Error"),
                "415": answer("The server has no token, and the body is not marked as JSON.", "Error"),
                "422": answer("It cannot be judged as written: an unknown language or problem, a limit above the server's, an unusable signature or file name.", "Error"),
            })),
        } },
        "/api/v1/jobs/{token}": {
            "get": {
                "operationId": "getJob",
                "summary": "Get a job's state and result",
                "parameters": [token, wait],
                "responses": guarded(json!({ "200": answer("The job.", "Job"), "400": malformed, "404": unknown })),
            },
            "delete": {
                "operationId": "cancelJob",
                "summary": "Cancel a job",
                "parameters": [token],
                "responses": guarded(json!({
                    "200": answer("The job: cancelled, or done if it had its result. It can be read until it expires.", "Job"),
                    "404": unknown,
                })),
            },
        },
        "/api/v1/jobs/{token}/events": { "get": {
            "operationId": "getJobEvents",
            "summary": "Stream each test's result",
            "parameters": [token],
            "responses": guarded(json!({
                "200": {
                    "description": "A `test` event with a TestResult for each test, from the first, and then an `end` event with the Job.",
                    "content": { "text/event-stream": {} },
                },
                "404": unknown,
            })),
        } },
        "/healthz": { "get": {
            "operationId": "getHealth",
            "summary": "Ask whether it can take jobs",
            "security": [],
            "responses": {
                "200": { "description": "It can.", "content": { "application/json": { "schema": { "type": "object" } } } },
                "503": answer("The store cannot be written.", "Error"),
            },
        } },
        "/metrics": { "get": {
            "operationId": "getMetrics",
            "summary": "Get counts for Prometheus",
            "responses": guarded(json!({ "200": { "description": "In the text format.", "content": { "text/plain": {} } } })),
        } },
    })
}

fn guarded(mut responses: Value) -> Value {
    responses["401"] = answer("The token is missing or wrong.", "Error");
    responses["403"] =
        answer("The server has no token, and a web page could have sent this.", "Error");
    responses["503"] = answer(
        "The queue is full, the store has failed, or the server is stopping. Try again later.",
        "Error",
    );
    responses
}

fn answer(description: &str, schema: &str) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": reference(schema) } } })
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}
