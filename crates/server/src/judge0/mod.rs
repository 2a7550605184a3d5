//! The API of Judge0 1.13.1.

mod callbacks;
mod fields;
mod languages;
mod outcome;
mod program;
mod request;
mod submissions;
#[cfg(feature = "https")]
mod tls;

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::Method;
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::future::join_all;
use judge_engine::JudgeService;
use serde_json::{Value, json};

pub use self::callbacks::call_back;
use self::languages::LANGUAGES;
pub use self::outcome::API;
use self::outcome::STATUSES;
use self::request::{FLAGS, ranges};
use self::submissions::{create, create_batch, delete, list, require_operator, show, show_batch};
use crate::app::App;
use crate::refusal::{Refusal, json};
use crate::routes::Routes;

/// Its client looks language ids up by this.
const VERSION: &str = "1.13.1";

type Shared = State<Arc<App>>;

pub fn routes() -> Routes {
    // Rails ignores a final slash, and clients send one.
    ["", "/"].into_iter().fold(Routes::default(), |routes, end| {
        let path = |start: &str| format!("{start}{end}");
        let languages = async |State(app): Shared| list_languages(&app, false).await;
        let all_languages = async |State(app): Shared| list_languages(&app, true).await;
        routes
            .on(Method::POST, &path("/submissions"), create)
            .on(Method::GET, &path("/submissions"), list)
            .on(Method::POST, &path("/submissions/batch"), create_batch)
            .on(Method::GET, &path("/submissions/batch"), show_batch)
            .on(Method::GET, &path("/submissions/{token}"), show)
            .on(Method::DELETE, &path("/submissions/{token}"), delete)
            .on(Method::GET, &path("/languages"), languages)
            .on(Method::GET, &path("/languages/all"), all_languages)
            .on(Method::GET, &path("/languages/{id}"), show_language)
            .on(Method::GET, &path("/statuses"), statuses)
            .on(Method::GET, &path("/about"), about)
            .on(Method::GET, &path("/version"), async || VERSION)
            .on(Method::GET, &path("/config_info"), configuration)
            .on(Method::GET, &path("/workers"), workers)
            .on(Method::POST, &path("/authenticate"), async || ())
            .on(Method::POST, &path("/authorize"), async |State(app): Shared| {
                require_operator(&app)
            })
    })
}

fn ok(value: Value) -> Response {
    json(StatusCode::OK, &value)
}

async fn list_languages(app: &Arc<App>, tells_if_archived: bool) -> Response {
    let found = join_all(LANGUAGES.iter().map(|it| app.installed(it.name))).await;
    let installed = LANGUAGES.iter().zip(&found).filter(|(_, found)| found.is_some());
    let each_id = installed.flat_map(|(language, found)| {
        language.ids.iter().map(|id| (id, language.shown(found.as_ref())))
    });
    ok(each_id
        .map(|(id, name)| match tells_if_archived {
            true => json!({ "id": id, "name": name, "is_archived": false }),
            false => json!({ "id": id, "name": name }),
        })
        .collect())
}

async fn show_language(State(app): Shared, Path(id): Path<String>) -> Result<Response, Refusal> {
    let unknown = || Refusal::not_found("no installed language has this id");
    let id = id.parse().map_err(|_| unknown())?;
    let language = languages::with_id(id).ok_or_else(unknown)?;
    let installed = app.installed(language.name).await.ok_or_else(unknown)?;
    let given =
        |text: &str| (!text.is_empty() && !language.is_multi_file()).then(|| text.to_owned());
    Ok(ok(json!({
        "id": id,
        "name": language.shown(Some(&installed)),
        "is_archived": false,
        "source_file": given(language.source_file),
        "compile_cmd": installed.compile.filter(|_| language.is_compiled),
        "run_cmd": given(&installed.run),
    })))
}

async fn statuses() -> Response {
    ok((1..)
        .zip(STATUSES)
        .map(|(id, words): (u8, _)| json!({ "id": id, "description": words }))
        .collect())
}

async fn about() -> Response {
    let maintainer = format!(
        "judge {}, which speaks the API of Judge0 and is not Judge0",
        env!("CARGO_PKG_VERSION")
    );
    ok(json!({ "version": VERSION, "homepage": "", "source_code": "", "maintainer": maintainer }))
}

async fn configuration(State(app): Shared) -> Response {
    let rules = app.rules();
    let mut all = json!({
        "maintenance_mode": false,
        "use_docs_as_homepage": false,
        "enable_wait_result": true,
        "enable_compiler_options": true,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": true,
        "enable_submission_delete": app.access.has_token(),
        "enable_callbacks": !rules.callback_hosts.is_empty(),
        "callbacks_max_tries": callbacks::TRIES,
        "callbacks_timeout": callbacks::PATIENCE.as_secs_f64(),
        "enable_additional_files": true,
        "max_extract_size": program::UNPACKED.0 >> 10,
        "enable_batched_submissions": true,
        "max_submission_batch_size": submissions::BATCH,
        "max_queue_size": rules.limits.queue,
        "submission_cache_duration": 0.0,
        "allow_enable_network": false,
        "allow_enable_per_process_and_thread_time_limit": true,
        "allow_enable_per_process_and_thread_memory_limit": true,
    });
    FLAGS.iter().for_each(|flag| all[flag] = false.into());
    for range in ranges(&rules.limits) {
        let number = |value: f64| if range.is_time() { json!(value) } else { json!(value as u64) };
        all[range.name] = number(range.usual);
        all[format!("max_{}", range.name)] = number(range.most);
    }
    ok(all)
}

async fn workers(State(app): Shared) -> Response {
    let (waiting, out) = app.jobs.counts();
    // How many take jobs from a queue is not known here.
    let slots = app.jobs.grader.backend.local().map_or(out, JudgeService::slots);
    let working = out.min(slots);
    ok(json!([{
        "queue": VERSION,
        "size": waiting + out - working,
        "available": slots,
        "idle": slots - working,
        "working": working,
        "paused": 0,
        "failed": 0,
    }]))
}
