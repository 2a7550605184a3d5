//! Signals, and what the next server finds.

use std::fs;

use rustix::process::Signal;
use serde_json::json;

use super::server::{Served, job, sleeper};
use crate::support::{Folder, SUM, assert_has, children, eventually, signal};

#[test]
fn a_job_with_a_token_is_judged_after_a_kill_or_ctrl_c_and_an_end_stays() {
    for (how, code) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        let folder = Folder::sum_workspace();
        folder.write("problems/sum/tests/1.in", "300 -297\n");
        let mut server = Served::start(&folder, "-j 1 --max-running 1");
        let waited = server.post("/api/v1/jobs?wait=true", &job(SUM, json!({}))).json(200);
        let source = "import time\na, b = map(int, input().split())\ntime.sleep(a)\nprint(a + b)";
        let running = server.set_running(&job(
            source,
            json!({ "tests": null, "problem": "sum", "time_limit": 60 }),
        ));
        let [queued, cancelled, too_long] = [
            job("print(4)", json!({ "id": 7 })),
            sleeper(),
            job(SUM, json!({ "id": 9, "time_limit": 60, "memory_limit": 999 })),
        ]
        .map(|it| server.hand_in(&it));
        server.ask(&format!("DELETE {cancelled}")).json(200);
        let submission = server
            .post("/submissions", &json!({ "language_id": 71, "source_code": "print(5)" }))
            .json(201);
        assert_eq!(server.stop(how), code);

        folder.write("problems/sum/tests/1.in", "0 3\n");
        let server = Served::start(&folder, "--max-memory 500");
        assert_eq!(
            server
                .ask(&format!("GET /api/v1/jobs/{}", waited["token"].as_str().unwrap()))
                .json(200),
            waited
        );
        assert_eq!(server.result(&running)["verdict"], "AC");
        assert_eq!(
            [&server.result(&queued)["id"], &server.result(&queued)["verdict"]],
            [&json!(7), &json!("WA")]
        );
        assert_eq!(server.state(&cancelled), "cancelled");
        let refused = server.result(&too_long);
        assert_eq!([&refused["id"], &refused["verdict"]], [&json!(9), &json!("JE")]);
        assert_has(&refused["message"], "limit of 500 MiB");
        let route = format!("GET /submissions/{}", submission["token"].as_str().unwrap());
        eventually("the submission is run", || server.ask(&route).json(200)["stdout"] == "5\n");
    }
}

/// Names its process, and takes long enough to be caught running.
const NAPPER: &str =
    "import ctypes, time\nctypes.CDLL(None).prctl(15, b'napper')\ntime.sleep(3)\nprint(3)";

/// The process of [`NAPPER`], among the server's own.
fn napper(server: &Served) -> u32 {
    fn below(pid: u32) -> Option<u32> {
        let is_it =
            fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name == "napper\n");
        is_it.then_some(pid).or_else(|| children(pid).into_iter().find_map(below))
    }
    crate::support::within(std::time::Duration::from_secs(60), || below(server.child.id())).unwrap()
}

#[test]
fn sigterm_finishes_what_is_running_and_leaves_the_rest() {
    let folder = Folder::new();
    let mut server = Served::start(&folder, "-j 1 --fresh");
    let mut waiting = server.connect();
    waiting
        .send(
            "POST /api/v1/jobs?wait=true",
            job(NAPPER, json!({ "time_limit": 60 })).to_string().as_bytes(),
        )
        .unwrap();
    // Held still, so that it is sure to be running when the signal comes.
    let program = napper(&server);
    signal(program, Signal::STOP);
    let left = server.hand_in(&job(SUM, json!({})));
    let mut refused = server.connect();
    refused.send("POST /api/v1/jobs?wait=true", sleeper().to_string().as_bytes()).unwrap();
    server.wait_for_metric("judge_jobs_running 3");
    signal(server.child.id(), Signal::TERM);
    assert_has(&refused.receive().unwrap().json(503)["error"], "stopping");
    signal(program, Signal::CONT);
    assert_eq!(waiting.receive().unwrap().json(200)["result"]["verdict"], "AC");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));

    let server = Served::start(&folder, "");
    assert!(server.log().contains("resumed=1"), "{}", server.log());
    assert_eq!(server.result(&left)["verdict"], "AC");
}

#[test]
fn a_program_that_the_stop_killed_is_not_blamed() {
    let folder = Folder::new();
    let mut server = Served::start(&folder, "--fresh");
    let path = server.hand_in(&job(NAPPER, json!({ "time_limit": 60 })));
    let program = napper(&server);
    signal(program, Signal::STOP);
    signal(server.child.id(), Signal::TERM);
    eventually("it is stopping", || server.log().contains("stopping"));
    signal(program, Signal::KILL);
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    assert_eq!(Served::start(&folder, "").result(&path)["verdict"], "AC");
}

#[test]
fn a_pause_of_the_whole_server_is_no_timeout() {
    let folder = Folder::new();
    let server = Served::start(&folder, "--fresh");
    let path = server.hand_in(&job(NAPPER, json!({ "time_limit": 3 })));
    let program = napper(&server);
    [server.child.id(), program].into_iter().for_each(|pid| signal(pid, Signal::STOP));
    eventually("it is killed at its wall limit", || {
        !fs::exists(format!("/proc/{program}")).unwrap()
    });
    signal(server.child.id(), Signal::CONT);
    let events = server.ask(&format!("GET {path}/events")).body;
    assert!(events.contains("\"verdict\":\"AC\"") && !events.contains("TLE"), "{events}");
}

#[test]
fn a_store_that_is_damaged_or_from_a_newer_judge_is_left_alone() {
    let folder = Folder::sum_workspace();
    drop(Served::start(&folder, ""));
    let mut newer = fs::read(folder.path(".judge/judge.sqlite")).unwrap();
    // SQLite's header has `user_version` here.
    newer[60..64].copy_from_slice(&99_u32.to_be_bytes());
    for (bytes, words) in
        [(newer, "is from a newer judge"), (b"notes\n".repeat(100), "cannot be used as the store")]
    {
        folder.write(".judge/judge.sqlite", &bytes).judge("serve --listen 0").exits(2).says(words);
        assert!(fs::read(folder.path(".judge/judge.sqlite")).unwrap() == bytes);
    }
}
