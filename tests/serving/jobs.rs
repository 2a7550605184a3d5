//! Judge's own API.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::server::{Served, job, sleeper};
use crate::support::{Folder, Ran, SUM, assert_has, each, eventually};

fn without_measurements(mut result: Value) -> Value {
    for test in result["tests"].as_array_mut().unwrap() {
        test.as_object_mut()
            .unwrap()
            .retain(|key, _| !["cpu_ms", "wall_ms", "memory_bytes"].contains(&&**key));
    }
    result
}

#[test]
fn a_result_is_the_line_that_batch_prints_be_it_waited_for_or_polled() {
    let folder = Folder::sum_workspace();
    let server = Served::start(&folder, "--fresh");
    let jobs = [
        job(SUM, json!({ "id": [1, "a"], "tests": null, "problem": "SUM" })),
        job("print(4)", json!({ "id": "wrong" })),
        job("def (", json!({ "id": 3 })),
        job(
            "print(open('a.txt').read())",
            json!({ "id": null, "files": { "a.txt": "é" }, "tests": [{}] }),
        ),
        job("def f(): return 1", json!({ "id": 5, "tests": null, "asserts": "assert f() == 2" })),
    ];
    let batch = folder
        .command("batch --fresh")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    jobs.iter().for_each(|job| writeln!(batch.stdin.as_ref().unwrap(), "{job}").unwrap());
    let lines = Ran::from(batch.wait_with_output().unwrap()).json_lines();
    assert_eq!(each(&lines, "verdict"), "AC WA CE AC WA");
    for (job, line) in jobs.iter().zip(lines.as_array().unwrap()) {
        let waited = server.post("/api/v1/jobs?wait=true", job).json(200);
        assert_eq!(
            server
                .ask(&format!("GET /api/v1/jobs/{}", waited["token"].as_str().unwrap()))
                .json(200),
            waited
        );
        assert_eq!(waited["state"], "done");
        for result in [waited["result"].clone(), server.result(&server.hand_in(job))] {
            assert_eq!(without_measurements(result), without_measurements(line.clone()));
        }
    }
}

#[test]
fn what_is_no_job_is_refused_with_its_cause() {
    let folder = Folder::sum_workspace();
    let server = Served::start(&folder, "");
    let changed = |changes| job(SUM, changes).to_string();
    let of_problem = |name: &str| changed(json!({ "tests": null, "problem": name }));
    for (body, status, words) in [
        (String::new(), 400, "JSON object"),
        ("{\n\"source\": ".into(), 400, "line 2"),
        (changed(json!({ "time_limt": 1 })), 400, "time_limt"),
        (changed(json!({ "compare": ["exact"] })), 400, "an object such as"),
        (changed(json!({ "time_limit": "soon" })), 422, "`time_limit`"),
        (changed(json!({ "language": "pyton" })), 422, "the nearest is `python`"),
        (changed(json!({ "files": { "../a": "" } })), 422, "relative name"),
        (of_problem("summ"), 422, "the nearest is `sum`"),
        (of_problem("problems/sum"), 422, "no problem with the id"),
        (of_problem("../problems/sum"), 422, "no problem with the id"),
        (of_problem(folder.path("problems/sum").to_str().unwrap()), 422, "no problem with the id"),
        (of_problem(""), 422, "no problem with the id"),
    ] {
        assert_has(
            &server.connect().ask("POST /api/v1/jobs", body).unwrap().json(status)["error"],
            words,
        );
    }
    assert_has(
        &server.post("/api/v1/jobs?wait=yes", &job(SUM, json!({}))).json(400)["error"],
        "`wait`",
    );
    for route in
        ["GET /api/v1/jobs/x", "DELETE /api/v1/jobs/%FF", "GET /api/v1/jobs/x/events", "GET /x"]
    {
        server.ask(route).json(404);
    }
    assert!(server.ask("PUT /api/v1/jobs").head.contains("allow: post"));
}

#[test]
fn a_job_is_read_however_its_file_was_saved() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let text = format!("\u{FEFF}{:#}\n", job(SUM, json!({ "id": "é" }))).replace('\n', "\r\n");
    for body in
        [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let result =
            &server.connect().ask("POST /api/v1/jobs?wait=true", body).unwrap().json(200)["result"];
        assert_eq!([&result["id"], &result["verdict"]], ["é", "AC"]);
    }
}

#[test]
fn problems_are_seen_as_they_are_now() {
    let folder = Folder::sum_workspace();
    let server = Served::start(&folder, "");
    let verdict =
        |id| server.grade(&job(SUM, json!({ "tests": null, "problem": id })))["verdict"].take();
    assert_eq!(verdict("sum"), "AC");
    folder.write("problems/sum/tests/1.ans", "4\n");
    folder.write("problems/new/1.in", "2 2\n").write("problems/new/1.ans", "4\n");
    assert_eq!([verdict("sum"), verdict("new")], ["WA", "AC"]);
}

#[test]
fn cancelling_ends_a_job_that_runs_or_waits_and_spares_a_result() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 1 --max-running 1");
    let running = server.set_running(&sleeper());
    let [waiting, last] = [sleeper(), job(SUM, json!({}))].map(|it| server.hand_in(&it));
    assert_eq!([server.state(&running), server.state(&waiting)], ["running", "queued"]);
    for path in [&waiting, &running, &running] {
        let cancelled = server.ask(&format!("DELETE {path}")).json(200);
        assert_eq!(
            [&cancelled["state"], &cancelled["result"]],
            [&json!("cancelled"), &Value::Null]
        );
    }
    assert_eq!(server.result(&last)["verdict"], "AC");
    assert_eq!(server.ask(&format!("DELETE {last}")).json(200)["result"]["verdict"], "AC");
}

#[test]
fn hanging_up_cancels_a_job_that_is_waited_for() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 1");
    let mut waiting = server.connect();
    waiting.send("POST /api/v1/jobs?wait=true", sleeper().to_string().as_bytes()).unwrap();
    server.wait_for_metric("judge_jobs_running 1");
    drop(waiting);
    server.wait_for_metric("judge_jobs_running 0");
    assert_eq!(server.grade(&job(SUM, json!({})))["verdict"], "AC");
}

fn events(text: &str) -> Vec<(&str, Value)> {
    let parts = text
        .split_terminator("\n\n")
        .filter(|it| *it != ":")
        .map(|it| it.split_once("\ndata: ").unwrap());
    parts
        .map(|(name, data)| {
            (name.strip_prefix("event: ").unwrap(), serde_json::from_str(data).unwrap())
        })
        .collect()
}

#[test]
fn each_test_is_streamed_while_the_job_runs_and_again_afterwards() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let source = "import time\ntime.sleep(int(input()))\nprint(1)";
    let tests = json!([{ "input": "0", "output": "1" }, { "input": "300", "output": "1" }]);
    let path = server.hand_in(&job(source, json!({ "tests": tests, "time_limit": 60 })));
    let mut stream = server.connect();
    stream.send(&format!("GET {path}/events"), b"").unwrap();
    assert!(stream.head().unwrap().contains("content-type: text/event-stream"));
    let mut chunks = std::iter::from_fn(|| stream.chunk().unwrap()).filter(|it| it != ":\n\n");
    let first = chunks.next().unwrap();
    assert!(matches!(&events(&first)[..], [("test", test)] if test["verdict"] == "AC"), "{first}");
    let cancelled = server.ask(&format!("DELETE {path}")).json(200);
    assert_eq!(events(&chunks.collect::<String>()), [("end", cancelled)]);

    let tests = json!([{ "input": "1 2", "output": "3" }, { "input": "1 2", "output": "4" }]);
    let body = format!("{:#}", job(SUM, json!({ "tests": tests, "id": [1, 2] })));
    let accepted = server.connect().ask("POST /api/v1/jobs", body).unwrap().json(202);
    let path = format!("/api/v1/jobs/{}", accepted["token"].as_str().unwrap());
    let [during, after] = [(); 2].map(|()| server.ask(&format!("GET {path}/events")).body);
    let done = server.ask(&format!("GET {path}")).json(200);
    let tests = done["result"]["tests"].as_array().unwrap().iter().map(|it| ("test", it.clone()));
    let expected = Vec::from_iter(tests.chain([("end", done.clone())]));
    assert!(
        expected.len() == 3 && events(&during) == expected && events(&after) == expected,
        "{during}{after}"
    );
}

#[test]
fn a_short_job_passes_a_long_one_and_a_client_passes_anothers_backlog() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 1 --fresh");
    let slow = "import time\ntime.sleep(0.2)\nprint(3)";
    let long =
        server.set_running(&job(slow, json!({ "tests": vec![json!({ "output": "3" }); 1000] })));
    assert_eq!(server.result(&server.hand_in(&job(SUM, json!({}))))["verdict"], "AC");
    assert_eq!(server.ask(&format!("DELETE {long}")).json(200)["state"], "cancelled");

    let mut backlog = server.connect();
    let batch =
        json!({ "submissions": vec![json!({ "language_id": 71, "source_code": slow }); 20] });
    let mut tokens = (0..50)
        .map(|_| backlog.ask("POST /submissions/batch", batch.to_string()).unwrap().json(201));
    let middle =
        format!("GET /submissions/{}", tokens.nth(25).unwrap()[0]["token"].as_str().unwrap());
    assert_eq!(tokens.count(), 24);
    let mut named = server.connect();
    named.headers.push("X-Judge-Client: another".into());
    let accepted =
        named.ask("POST /api/v1/jobs", job(SUM, json!({})).to_string()).unwrap().json(202);
    let by_name = format!("/api/v1/jobs/{}", accepted["token"].as_str().unwrap());
    let by_connection = server.hand_in(&job(SUM, json!({})));
    for result in
        [server.result(&by_name), server.result(&by_connection), server.grade(&job(SUM, json!({})))]
    {
        assert_eq!(result["verdict"], "AC");
    }
    assert_eq!(server.ask(&middle).json(200)["status"]["id"], 1);
}

#[test]
fn many_at_once_each_get_their_own_result() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    std::thread::scope(|scope| {
        for number in 0..100 {
            let server = &server;
            scope.spawn(move || {
                let result = server.grade(&job(
                    SUM,
                    json!({ "id": number, "tests": [{ "input": format!("{number} 1") }] }),
                ));
                assert_eq!(
                    [&result["id"], &result["tests"][0]["stdout"]],
                    [&json!(number), &json!(format!("{}\n", number + 1))]
                );
            });
        }
    });
    server.wait_for_metric("judge_jobs_total{api=\"jobs\",verdict=\"AC\"} 100");
    server.wait_for_metric("judge_job_duration_seconds_bucket{le=\"+Inf\"} 100");
    server.wait_for_metric("judge_http_requests_total{route=\"/api/v1/jobs\",status=\"200\"} 100");
}

#[test]
fn finished_jobs_expire_and_unfinished_ones_do_not() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 2 --keep 100ms");
    let running = server.set_running(&sleeper());
    let short = server.hand_in(&job(SUM, json!({})));
    eventually("it expires", || server.ask(&format!("GET {short}")).status == 404);
    assert_eq!(server.state(&running), "running");
}
