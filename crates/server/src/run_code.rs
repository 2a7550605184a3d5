//! SandboxFusion's `/run_code`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::Method;
use axum::http::StatusCode;
use axum::response::Response;
use judge_engine::batch::{check_name, file_tree};
use judge_model::{
    Base64, ByteSize, Captured, Invocation, StatedLimits, SubmissionResult, TestResult, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::jobs::Sender;
use crate::refusal::{Refusal, encoded, json, to_json};
use crate::routes::Routes;
use crate::work::{Api, PlainRun, Rules, Work, from_base64};

const OUTPUT: ByteSize = ByteSize::mib(16);
const MOST_FETCHED: usize = 1000;
/// Its callers try again after this, and count any other error as a failed test.
const FULL: StatusCode = StatusCode::GATEWAY_TIMEOUT;

/// Its name, judge's, and whether its answers tell of a compiler.
const LANGUAGES: [(&str, &str, bool); 13] = [
    ("bash", "bash", false),
    ("cpp", "cpp17", true),
    ("csharp", "csharp", true),
    ("go", "go", true),
    ("java", "java", true),
    ("nodejs", "javascript", false),
    ("php", "php", false),
    ("python", "python", false),
    ("python2", "python2", false),
    ("ruby", "ruby", false),
    ("rust", "rust", true),
    ("sql", "sql", false),
    ("typescript", "typescript", false),
];

static API: Api = Api {
    name: "run_code",
    read,
    failure: |_, result| to_json(&answer(result, false)),
    keeps_requests: false,
    streams_tests: false,
};

#[derive(Deserialize)]
struct Asked {
    code: String,
    language: String,
    stdin: Option<String>,
    run_timeout: Option<f64>,
    #[serde(rename = "memory_limit_MB")]
    memory_limit: Option<f64>,
    files: Option<BTreeMap<String, Option<String>>>,
    fetch_files: Option<Vec<String>>,
}

#[derive(Default, Serialize)]
struct Answer {
    status: &'static str,
    message: String,
    compile_result: Option<Stage>,
    run_result: Option<Stage>,
    executor_pod_name: Option<String>,
    files: BTreeMap<String, Base64>,
}

#[derive(Default, Serialize)]
struct Stage {
    status: &'static str,
    execution_time: Option<f64>,
    cpu_time: Option<f64>,
    return_code: Option<i32>,
    stdout: String,
    stderr: String,
}

/// For a request that starts so, and for which there is no connection to spare.
pub fn status_when_full(start: &[u8]) -> StatusCode {
    if start.starts_with(b"POST /run_code") { FULL } else { StatusCode::SERVICE_UNAVAILABLE }
}

pub fn routes() -> Routes {
    let ping = async || json(StatusCode::OK, &"pong");
    Routes::default().on(Method::POST, "/run_code", run).on(Method::GET, "/v1/ping", ping)
}

async fn run(
    State(app): State<Arc<App>>,
    sender: Sender,
    request: Request,
) -> Result<Response, Refusal> {
    let ran = async {
        let request = app.read(request, |rules, body| read(rules, &body).map(|_| body)).await?;
        app.jobs.run(&API, sender, request).await
    };

    ran.await.map(|answer| encoded(StatusCode::OK, answer)).map_err(|refusal| {
        match refusal.status {
            StatusCode::SERVICE_UNAVAILABLE => Refusal { status: FULL, ..refusal },
            _ => refusal,
        }
    })
}

fn read(rules: &Rules, request: &[u8]) -> Result<Work, Refusal> {
    let asked: Asked = serde_json::from_slice(request).map_err(Refusal::invalid)?;
    let mut known = LANGUAGES.iter().filter(|(_, own, _)| rules.languages.check_name(own).is_ok());
    let names = known.clone().map(|(name, ..)| *name);
    let Some(&(_, language, is_compiled)) = known.find(|(name, ..)| *name == asked.language) else {
        return Err(Refusal::invalid(format!(
            "`language` is not one of {}",
            Vec::from_iter(names).join(", ")
        )));
    };
    let usual = rules.limits.most_time().min(Duration::from_secs(10));
    let time = asked.run_timeout.map_or(Some(usual), |it| Duration::try_from_secs_f64(it).ok());
    let time = time
        .filter(|it| it.as_millis() > 0)
        .ok_or_else(|| Refusal::invalid("`run_timeout` must be at least 0.001"))?;
    let memory = asked
        .memory_limit
        .filter(|it| *it > 0.0)
        .map(|it| ByteSize((it * f64::from(1 << 20)) as u64));
    let memory = memory.or(Some(rules.limits.most_memory()));
    let limits = StatedLimits { cpu: Some(time), wall: Some(time), memory, output: Some(OUTPUT) };
    rules.limits.check(limits)?;

    let mut others = Vec::new();
    for (name, contents) in asked.files.into_iter().flatten() {
        let unreadable = || Refusal::invalid(format!("`files`: {name:?} is not in base64"));
        let contents = contents.map(|it| from_base64(&it).ok_or_else(unreadable)).transpose()?;
        others.extend(contents.map(|it| (plain(&name).to_owned(), it)));
    }
    let usual = rules.languages.file_name_for(language).map_err(Refusal::invalid)?;
    // Its callers do not know the name, and may send a `main` of their own.
    let main = Path::new("sent_code").with_extension(usual.extension().unwrap_or_default());
    let files = file_tree(main.clone(), asked.code.into_bytes(), others)
        .map_err(|it| Refusal::invalid(format!("`files`: {it}")))?;
    let wanted = asked.fetch_files.unwrap_or_default();
    if wanted.len() > MOST_FETCHED {
        return Err(Refusal::invalid(format!(
            "`fetch_files` is over the limit of {MOST_FETCHED} names"
        )));
    }
    wanted
        .iter()
        .try_for_each(|name| check_name(plain(name)))
        .map_err(|it| Refusal::invalid(format!("`fetch_files`: {it}")))?;
    let invocation = Invocation {
        // Its Java tests are `assert` statements, which would otherwise all pass.
        runtime_options: Vec::from_iter((language == "java").then(|| "-ea".into())),
        fetched: wanted.iter().map(|name| plain(name).into()).collect(),
        entry: Some(main),
        ..Invocation::default()
    };
    let (language, stdin) = (Some(language.into()), asked.stdin.unwrap_or_default().into_bytes());
    Ok(PlainRun { language, files, stdin, times: 1, limits, invocation }.into_work(
        rules,
        move |result| {
            let mut answer = answer(result, is_compiled);
            let as_asked =
                |name: String| Some((name.clone(), answer.files.get(plain(&name))?.clone()));
            answer.files = wanted.into_iter().filter_map(as_asked).collect();
            to_json(&answer)
        },
    ))
}

fn plain(name: &str) -> &str {
    name.strip_prefix("./").unwrap_or(name)
}

fn answer(mut result: SubmissionResult, is_compiled: bool) -> Answer {
    let ended = |code, stderr| {
        Some(Stage { status: "Finished", return_code: Some(code), stderr, ..Stage::default() })
    };
    let blank = Answer { status: "Failed", executor_pod_name: result.worker, ..Answer::default() };
    let test = match (result.verdict, result.tests.pop()) {
        (Verdict::Ce, _) if is_compiled => {
            return Answer { compile_result: ended(1, result.message), ..blank };
        }
        // Its interpreter would have said the same.
        (Verdict::Ce, _) => return Answer { run_result: ended(1, result.message), ..blank },
        (Verdict::Je, test) | (_, test @ None) => {
            let message = test.map_or(result.message, |it| it.message);
            return Answer { status: "SandboxError", message, ..blank };
        }
        (_, Some(test)) => test,
    };
    let TestResult { verdict, cpu_ms, wall_ms, exit_code, signal, message, captured, .. } = test;
    let Captured { stdout, stderr, files } = *captured.unwrap_or_default();
    let return_code = match (verdict, exit_code) {
        (Verdict::Tle, _) => None,
        // Callers go by the code, and it may have ended well beyond a limit.
        (Verdict::Mle | Verdict::Ole, Some(0)) => Some(-9),
        _ => exit_code.or(signal.map(|number| -number)),
    };
    let run = Stage {
        status: if verdict == Verdict::Tle { "TimeLimitExceeded" } else { "Finished" },
        execution_time: wall_ms.map(|it| it / 1000.0),
        cpu_time: cpu_ms.map(|it| it / 1000.0),
        return_code,
        stdout: String::from_utf8_lossy(&stdout.0).into_owned(),
        stderr: String::from_utf8_lossy(&stderr.0).into_owned(),
    };
    Answer {
        status: if verdict == Verdict::Ac { "Success" } else { "Failed" },
        message: if matches!(verdict, Verdict::Mle | Verdict::Ole) {
            message
        } else {
            String::new()
        },
        compile_result: ended(0, String::new()).filter(|_| is_compiled),
        run_result: Some(run),
        files,
        ..blank
    }
}
