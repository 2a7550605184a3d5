//! What is too much, too many or too slow.

use std::io::{Read, Write};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, prlimit, setrlimit};
use serde_json::json;

use super::server::{Served, job, sleeper};
use crate::support::{Folder, JUDGE, SUM, assert_has, eventually, signal};

#[test]
fn a_job_that_asks_for_too_much_is_refused_by_the_limits_name() {
    let folder = Folder::new();
    let server = Served::start(&folder, "--max-time 3 --max-memory 100");
    for (changes, words) in [
        (json!({ "time_limit": 3.5 }), "time limit is over this server's limit of 3 s"),
        (json!({ "memory_limit": 101 }), "limit of 100 MiB"),
        (json!({ "output_limit": "1GiB" }), "limit of 256 MiB"),
        (json!({ "tests": vec![json!({}); 1001] }), "limit of 1000 tests"),
    ] {
        assert_has(&server.post("/api/v1/jobs", &job(SUM, changes)).json(422)["error"], words);
    }
    let result = server.grade(&job(SUM, json!({ "time_limit": 3 })));
    assert_eq!(
        [&result["verdict"], &result["memory_limit_bytes"]],
        [&json!("AC"), &json!(100 << 20)]
    );
    let configuration = server.ask("GET /config_info").json(200);
    assert_eq!(
        [&configuration["cpu_time_limit"], &configuration["max_memory_limit"]],
        [&json!(3.0), &json!(102_400)]
    );
    server
        .post("/run_code", &json!({ "language": "python", "code": SUM, "run_timeout": 4 }))
        .json(422);
}

#[test]
fn a_body_that_is_too_long_is_refused_be_it_sent_announced_or_chunked() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let long = " ".repeat((16 << 20) + 1);
    assert_has(
        &server.connect().ask("POST /api/v1/jobs", &long).unwrap().json(413)["error"],
        "16 MiB",
    );
    for rest in [
        "Content-Length: 99999999999\r\n\r\n".to_owned(),
        format!("Transfer-Encoding: chunked\r\n\r\n1000001\r\n{long}"),
    ] {
        let mut connection = server.connect();
        write!(
            connection.stream.get_mut(),
            "POST /run_code HTTP/1.1\r\n{}\r\n{rest}",
            connection.headers.join("\r\n")
        )
        .unwrap();
        connection.receive().unwrap().json(413);
    }
    let input = "1 ".repeat(7 << 20);
    let result = server.grade(&job(
        "print(len(input()))",
        json!({ "tests": [{ "input": input, "output": (14 << 20).to_string() }] }),
    ));
    assert_eq!(result["verdict"], "AC");
}

#[test]
fn a_full_queue_refuses_its_client_and_no_other() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 1 --max-queue 2");
    let first = server.hand_in(&sleeper());
    let submission = json!({ "language_id": 71, "source_code": SUM });
    // None of a batch is taken unless all of it is.
    server
        .post("/submissions/batch", &json!({ "submissions": [submission, submission] }))
        .json(503);
    server.hand_in(&sleeper());
    let refused = server.post("/api/v1/jobs?wait=true", &sleeper());
    assert!(refused.json(503)["error"] == "queue is full" && refused.head.contains("retry-after"));
    server.post("/run_code", &json!({ "language": "python", "code": SUM })).json(504);

    let as_client = |number: usize| {
        let mut connection = server.connect();
        connection.headers.push(format!("X-Judge-Client: {number}"));
        connection.ask("POST /api/v1/jobs", sleeper().to_string()).unwrap().status
    };
    assert_eq!(Vec::from_iter((0..7).map(as_client)), [202, 202, 202, 202, 202, 202, 503]);
    server.ask(&format!("DELETE {first}")).json(200);
    server.hand_in(&sleeper());
}

#[test]
fn slow_clients_are_dropped() {
    let folder = Folder::new();
    let server = Served::start(&folder, "--client-timeout 2s");
    let [mut silent, mut stalled, mut deaf] = [(); 3].map(|()| server.connect());
    write!(silent.stream.get_mut(), "POST /api").unwrap();
    write!(
        stalled.stream.get_mut(),
        "POST /api/v1/jobs HTTP/1.1\r\n{}\r\nContent-Length: 9\r\n\r\n{{",
        stalled.headers.join("\r\n")
    )
    .unwrap();
    let loud = job("print('x' * (15 << 20))", json!({ "tests": [{}] }));
    deaf.send("POST /api/v1/jobs?wait=true", loud.to_string().as_bytes()).unwrap();
    assert_has(&stalled.receive().unwrap().json(408)["error"], "within 2 s");
    assert_eq!(silent.stream.read_to_end(&mut Vec::new()).unwrap(), 0);
    eventually("the one that does not read is dropped", || {
        deaf.stream.get_mut().write_all(b"\r\n").is_err()
    });
}

#[test]
fn idle_connections_make_room() {
    let folder = Folder::new();
    let mut command = folder.launcher("sh");
    command.args([
        "-c",
        "ulimit -n 1024 && exec \"$0\" serve -j 1 --fresh --listen 0 --data data --json",
        JUDGE,
    ]);
    let server = Served::of(command.env_remove("JUDGE_TOKEN"));
    let own = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: own.maximum, ..own }).unwrap();
    // So that they all come at once.
    signal(server.child.id(), Signal::STOP);
    let _idle = Vec::from_iter((0..1100).map(|_| server.connect()));
    signal(server.child.id(), Signal::CONT);
    let result = server.grade(&job(SUM, json!({})));
    assert_eq!(result["verdict"], "AC", "{result}");
}

#[test]
fn while_the_store_cannot_be_written_nothing_is_promised_and_no_result_is_lost() {
    let folder = Folder::new();
    let mut command = folder.launcher("sh");
    // A write past the limit below then fails as on a full disk.
    command.args([
        "-c",
        "trap '' XFSZ; exec \"$0\" serve -j 1 --max-running 1 --listen 0 --data data --json 2> log",
        JUDGE,
    ]);
    let server = Served::of(command.env_remove("JUDGE_TOKEN"));
    let blocker = server.set_running(&sleeper());
    let next = server.hand_in(&job(SUM, json!({})));
    let limit = |bytes| {
        prlimit(
            Some(Pid::from_child(&server.child)),
            Resource::Fsize,
            Rlimit { current: bytes, maximum: None },
        )
        .unwrap()
    };
    limit(Some(1));
    assert_has(
        &server.post("/api/v1/jobs", &job(SUM, json!({}))).json(503)["error"],
        "the store has failed",
    );
    let mut cancelling = server.connect();
    cancelling.send(&format!("DELETE {blocker}"), b"").unwrap();
    eventually("it is unhealthy", || server.ask("GET /healthz").status == 503);
    assert_eq!([server.state(&blocker), server.state(&next)], ["running", "queued"]);
    limit(None);
    assert_eq!(cancelling.receive().unwrap().json(200)["state"], "cancelled");
    assert_eq!(server.result(&next)["verdict"], "AC");
    server.ask("GET /healthz").json(200);
}

#[test]
fn large_bodies_that_stall_hold_up_no_small_one() {
    let folder = Folder::new();
    let server = Served::start(&folder, "--client-timeout 10min");
    let stall = |_| {
        let mut connection = server.connect();
        let head = format!("POST /api/v1/jobs HTTP/1.1\r\n{}", connection.headers.join("\r\n"));
        write!(connection.stream.get_mut(), "{head}\r\nContent-Length: {}\r\n\r\n", 16 << 20)
            .unwrap();
        connection
    };
    let _stalled = Vec::from_iter((0..40).map(stall));
    assert_eq!(server.grade(&job(SUM, json!({})))["verdict"], "AC");
}

#[test]
fn with_no_connection_to_spare_each_api_is_told_to_try_again() {
    let folder = Folder::new();
    let mut command = folder.launcher("sh");
    let script = "ulimit -n 200 && exec \"$0\" serve -j 1 --listen 0 --data data --json --client-timeout 10min";
    let server = Served::of(command.args(["-c", script, JUDGE]).env_remove("JUDGE_TOKEN"));
    let stall = |_| {
        let mut connection = server.connect();
        let head = format!("POST /api/v1/jobs HTTP/1.1\r\n{}", connection.headers.join("\r\n"));
        let request = format!("{head}\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n");
        connection.stream.get_mut().write_all(request.as_bytes()).unwrap();
        let mut reply = [0; 12];
        connection.stream.read_exact(&mut reply).unwrap();
        assert_eq!(&reply, b"HTTP/1.1 100");
        connection
    };
    let _stalled = Vec::from_iter((0..100).map(stall));
    server.ask("GET /healthz").json(503);
    server.post("/run_code", &json!({})).json(504);
}
