//! A server that a test starts, and that ends with it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::client::{Connection, Reply};
use crate::support::{Folder, eventually, signal};

/// Runs for longer than any test waits.
pub const SLEEPER: &str = "import time\ntime.sleep(300)";

pub struct Served {
    pub child: Child,
    /// What it printed once it was ready.
    pub ready: Value,
    pub address: String,
    pub token: Option<String>,
    log: NamedTempFile,
}

/// Of Python, with one test whose input is `1 2` and whose answer is `3`.
pub fn job(source: &str, changes: Value) -> Value {
    with(
        json!({ "language": "python", "source": source, "tests": [{ "input": "1 2", "output": "3" }] }),
        changes,
    )
}

pub fn sleeper() -> Value {
    job(SLEEPER, json!({ "time_limit": 60 }))
}

pub fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

impl Served {
    pub fn command(folder: &Folder, options: &str) -> Command {
        let mut command = folder.command(&format!("serve --listen 127.0.0.1:0 --json {options}"));
        command
            .env("XDG_STATE_HOME", folder.path("state"))
            .env_remove("JUDGE_TOKEN")
            .env_remove("JUDGE_LOG");
        command
    }

    pub fn start(folder: &Folder, options: &str) -> Self {
        Self::of(&mut Self::command(folder, options))
    }

    pub fn of(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        let address = ready["url"]
            .as_str()
            .and_then(|it| it.strip_prefix("http://"))
            .expect(&line)
            .to_owned();
        let token =
            ready["token_file"].as_str().map(|it| fs::read_to_string(it).unwrap().trim().into());
        Self { child, ready, address, token, log }
    }

    /// Without `--json`. `ready` is then the first lines that it printed.
    pub fn in_words(command: &mut Command, lines: usize) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let printed = BufReader::new(child.stdout.as_mut().unwrap()).lines().take(lines);
        let printed = Vec::from_iter(printed.map(Result::unwrap));
        let address = printed[0].split_once("http://").unwrap().1.to_owned();
        Self { child, ready: printed.join("\n").into(), address, token: None, log }
    }

    pub fn connect(&self) -> Connection {
        Connection::open(&self.address, self.token.as_deref()).unwrap()
    }

    pub fn ask(&self, route: &str) -> Reply {
        self.connect().ask(route, "").unwrap()
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.connect().ask(&format!("POST {path}"), body.to_string()).unwrap()
    }

    /// Gives the job's path.
    #[track_caller]
    pub fn hand_in(&self, job: &Value) -> String {
        format!(
            "/api/v1/jobs/{}",
            self.post("/api/v1/jobs", job).json(202)["token"].as_str().unwrap()
        )
    }

    #[track_caller]
    pub fn grade(&self, job: &Value) -> Value {
        self.post("/api/v1/jobs?wait=true", job).json(200)["result"].take()
    }

    #[track_caller]
    pub fn state(&self, path: &str) -> Value {
        self.ask(&format!("GET {path}")).json(200)["state"].take()
    }

    #[track_caller]
    pub fn result(&self, path: &str) -> Value {
        self.ask(&format!("GET {path}?wait=true")).json(200)["result"].take()
    }

    /// Hands it in, and waits until it runs.
    #[track_caller]
    pub fn set_running(&self, job: &Value) -> String {
        let path = self.hand_in(job);
        eventually("it runs", || self.state(&path) != "queued");
        path
    }

    #[track_caller]
    pub fn wait_for_metric(&self, line: &str) {
        eventually(line, || self.ask("GET /metrics").body.lines().any(|it| it == line));
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Gives its exit code.
    pub fn stop(&mut self, with: Signal) -> Option<i32> {
        signal(self.child.id(), with);
        eventually("it ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // So that it clears its sandbox away.
        if self.child.try_wait().unwrap().is_none() {
            signal(self.child.id(), Signal::CONT);
            signal(self.child.id(), Signal::INT);
            crate::support::within(std::time::Duration::from_secs(20), || {
                self.child.try_wait().unwrap()
            });
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
