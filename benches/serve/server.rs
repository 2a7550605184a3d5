//! A server that ends with the benchmark, and what it has used so far.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::client::Connection;

const TOKEN: &str = "benchmark";

pub struct Served {
    child: Child,
    pub address: String,
}

pub fn connect(address: &str) -> io::Result<Connection> {
    Connection::open(address, Some(TOKEN))
}

impl Served {
    /// With its usual logs, which go to a file.
    pub fn start(folder: &Path, cache_size: &str) -> Self {
        let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
        command.args("serve -j 2 --listen 0 --data data --json".split(' ')).current_dir(folder);
        command.env("JUDGE_TOKEN", TOKEN).env_remove("LD_LIBRARY_PATH");
        command.env("JUDGE_CACHE_DIR", folder.join("cache")).env("JUDGE_CACHE_SIZE", cache_size);
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        Self { child, address: ready["url"].as_str().expect(&line).replace("http://", "") }
    }

    /// With that of the sandbox and the programs.
    pub fn cpu(&self) -> Duration {
        self.processes().into_iter().map(cpu_of).sum()
    }

    /// The server, and all below it.
    pub fn processes(&self) -> Vec<u32> {
        let mut all = vec![self.child.id()];
        for index in 0.. {
            let Some(pid) = all.get(index) else { break };
            for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten()
            {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                all.extend(children.split_whitespace().map(|it| it.parse::<u32>().unwrap()));
            }
        }
        all
    }

    pub fn gauge(&self, name: &str) -> f64 {
        let text = connect(&self.address).unwrap().ask("GET /metrics", "").unwrap().body;
        text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap()
    }

    pub fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process(Pid::from_child(&self.child), Signal::INT);
            let _ = self.child.wait();
        }
    }
}

/// Of the process and the children that it has waited for, in user and kernel mode.
pub fn cpu_of(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let fields = stat.rsplit_once(") ").unwrap_or_default().1.split(' ');
    let ticks: u64 = fields.skip(11).take(4).map(|field| field.parse::<u64>().unwrap()).sum();
    Duration::from_secs_f64(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
}
