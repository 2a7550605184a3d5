//! The shape of Judge0's API: fields, encodings, batches, errors and callbacks.

use std::io::{BufReader, Write};
use std::net::TcpListener;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::client::Connection;
use super::server::{SLEEPER, Served, with};
use crate::support::{Folder, SUM, assert_has, eventually};

pub fn python(source: &str, changes: Value) -> Value {
    with(json!({ "language_id": 71, "source_code": source }), changes)
}

pub fn encoded(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}

fn keys(object: &Value) -> String {
    let mut keys = Vec::from_iter(object.as_object().unwrap().keys().map(String::as_str));
    keys.sort();
    keys.join(" ")
}

fn token(of: &Value) -> &str {
    of["token"].as_str().unwrap()
}

#[test]
fn a_submission_has_the_fields_that_were_asked_for() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let sent = python(
        SUM,
        json!({ "language_id": "71", "stdin": "1 2", "expected_output": 3, "cpu_time_limit": "1.5", "memory_limit": null, "unknown": 1 }),
    );
    let done = server.post("/submissions/?wait=true", &sent).json(201);
    assert_eq!(keys(&done), "compile_output memory message status stderr stdout time token");
    assert_eq!(done["status"], json!({ "id": 3, "description": "Accepted" }));
    assert!(
        done["stdout"] == "3\n"
            && done["stderr"].is_null()
            && done["time"].is_string()
            && done["memory"].is_u64(),
        "{done}"
    );

    let route = format!("GET /submissions/{}", token(&done));
    assert_eq!(server.ask(&route).json(200), done);
    assert_eq!(
        server.ask(&format!("{route}?fields=stdin,status_id")).json(200),
        json!({ "stdin": "1 2", "status_id": 3 })
    );
    let all = server.ask(&format!("{route}?fields=*")).json(200);
    assert_eq!(all.as_object().unwrap().len(), 35);
    assert_eq!(
        [&all["cpu_time_limit"], &all["wall_time_limit"], &all["source_code"]],
        ["1.5", "10.0", SUM]
    );
    assert_eq!([&all["memory_limit"], &all["exit_code"], &all["language"]["id"]], [128_000, 0, 71]);
    assert_eq!(all["finished_at"].as_str().unwrap().len(), "2027-01-01T00:00:00.000Z".len());
    assert_eq!(
        server.ask(&format!("{route}?fields=stdout,a,b")).json(400),
        json!({ "error": "invalid fields: [a, b]" })
    );
    server.ask(&format!("GET /api/v1/jobs/{}", token(&done))).json(404);
    assert_eq!(keys(&server.post("/submissions?wait=1", &sent).json(201)), "token");
}

#[test]
fn bytes_go_in_and_out_unchanged_in_base64() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let bytes = [&b"\xEF\xBB\xBF\r\n\xFF\0"[..], &[b'x'; 50]].concat();
    let echo = "import os\ndata = os.read(0, 99)\nos.write(1, data)\nos.write(2, data[:6])";
    let lines = format!("{}\n{}\n", encoded(&bytes[..45]), encoded(&bytes[45..]));
    let done = server
        .post(
            "/submissions?wait=true&base64_encoded=true",
            &python(&encoded(echo), json!({ "stdin": lines })),
        )
        .json(201);
    assert_eq!(
        [&done["stdout"], &done["stderr"]],
        [&json!(lines), &json!(encoded(&bytes[..6]) + "\n")]
    );
    assert_has(
        &server.ask(&format!("GET /submissions/{}", token(&done))).json(400)["error"],
        "this submission cannot be converted to UTF-8",
    );
    assert_has(
        &server.ask(&format!("GET /submissions/batch?tokens={}", token(&done))).json(400)["error"],
        "one or more submissions",
    );
    let waited = server
        .post("/submissions?wait=true", &python("import os\nos.write(1, b'\\xff')", json!({})))
        .json(201);
    assert_eq!(keys(&waited), "error token");
    assert_eq!(
        server.post("/submissions?base64_encoded=true", &python("print(1)", json!({}))).json(422),
        json!({ "source_code": ["is not in base64"] })
    );
}

#[test]
fn a_submission_is_refused_field_by_field_in_judge0s_words() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    assert_eq!(
        server.post("/submissions", &json!({})).json(422),
        json!({ "source_code": ["can't be blank"], "language_id": ["can't be blank"] })
    );
    for (field, value, words) in [
        ("language_id", json!(150), "language with id 150 doesn't exist"),
        ("language_id", json!(4), "language with id 4 is archived and cannot be used anymore"),
        ("language_id", json!("python"), "is not a number"),
        ("source_code", json!(" \n"), "can't be blank"),
        ("stdin", json!(["1"]), "is invalid"),
        ("enable_network", json!(true), "enabling network is not allowed"),
        ("enable_network", json!("true"), "enabling network is not allowed"),
        ("callback_url", json!("http://127.0.0.1/"), "setting callback is not allowed"),
        (
            "compiler_options",
            json!("-O2"),
            "setting compiler options is only allowed for compiled languages",
        ),
        (
            "command_line_arguments",
            json!("x".repeat(513)),
            "is too long (maximum is 512 characters)",
        ),
        ("command_line_arguments", json!("'a"), "has a quote that is never closed"),
        ("cpu_time_limit", json!(16), "must be less than or equal to 15.0"),
        ("cpu_time_limit", json!("NaN"), "is not a number"),
        ("memory_limit", json!(1), "must be greater than or equal to 2048"),
        ("number_of_runs", json!(21), "must be less than or equal to 20"),
    ] {
        assert_eq!(
            server.post("/submissions", &python(SUM, json!({ field: value }))).json(422),
            json!({ field: [words] })
        );
    }
    server.connect().ask("POST /submissions", "{").unwrap().json(400);
    server.ask("GET /submissions/none").json(404);
}

#[test]
fn batches_keep_their_order_and_the_operator_can_list_and_delete() {
    let folder = Folder::new();
    let server = Served::start(&folder, "-j 2");
    let batch = |submissions: Value| {
        server.post("/submissions/batch", &json!({ "submissions": submissions }))
    };
    let sent = batch(json!([python(SLEEPER, json!({ "wall_time_limit": 20 })), { "language_id": 71 }, python("print(2)", json!({}))])).json(201);
    assert_eq!(sent[1], json!({ "source_code": ["can't be blank"] }));
    let (slow, quick) = (token(&sent[0]), token(&sent[2]));
    let route =
        format!("GET /submissions/batch?tokens={quick},none,{slow}&fields=stdout,status_id");
    let expected = json!({ "submissions": [{ "stdout": "2\n", "status_id": 3 }, null, { "stdout": null, "status_id": 2 }] });
    eventually("one has ended", || server.ask(&route).json(200) == expected);
    assert_has(
        &server.ask(&format!("DELETE /submissions/{slow}")).json(400)["error"],
        "because its status is 2 (Processing)",
    );
    batch(json!([{}])).json(422);
    assert_has(&batch(json!([])).json(400)["error"], "at least one submission");
    assert_has(&batch(json!(vec![json!({}); 21])).json(400)["error"], "less than or equal to 20");

    let meta = json!({ "current_page": 1, "next_page": 2, "prev_page": null, "total_pages": 2, "total_count": 2 });
    assert_eq!(
        server.ask("GET /submissions?per_page=1&fields=token").json(200),
        json!({ "submissions": [{ "token": quick }], "meta": meta })
    );
    assert_eq!(server.ask("GET /submissions?page=0").json(400)["error"], "invalid page: 0");
    assert_eq!(server.ask(&format!("DELETE /submissions/{quick}")).json(200)["stdout"], "Mgo=\n");
    server.ask(&format!("GET /submissions/{quick}")).json(404);
}

#[test]
fn only_installed_languages_are_listed_or_taken() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("/usr/bin/gcc", folder.path("gcc")).unwrap();
    let server = Served::of(Served::command(&folder, "").env("PATH", folder.path("")));
    let name = || server.ask("GET /languages/50").json(200)["name"].take();
    eventually("it knows the version", || name().as_str().unwrap().starts_with("C (GCC "));
    let listed = server.ask("GET /languages").json(200);
    assert_eq!(
        Vec::from_iter(listed.as_array().unwrap().iter().map(|it| &it["id"])),
        [48, 49, 50, 103, 89]
    );
    let c = server.ask("GET /languages/50").json(200);
    assert_eq!(keys(&c), "compile_cmd id is_archived name run_cmd source_file");
    server.ask("GET /languages/71").json(404);
    assert_has(
        &server.post("/submissions", &python(SUM, json!({}))).json(422)["language_id"][0],
        "doesn't exist",
    );
    assert_eq!(server.ask("GET /config_info").json(200).as_object().unwrap().len(), 39);
    assert_eq!(
        server.ask("GET /statuses").json(200)[13],
        json!({ "id": 14, "description": "Exec Format Error" })
    );
}

/// The head and the body of the next request, which is left unanswered.
fn next_call(listener: &TcpListener) -> (Connection, String, Value) {
    let mut call =
        Connection { stream: BufReader::new(listener.accept().unwrap().0), headers: Vec::new() };
    let head = call.head().unwrap();
    let body = serde_json::Deserializer::from_reader(&mut call.stream)
        .into_iter()
        .next()
        .unwrap()
        .unwrap();
    (call, head, body)
}

#[test]
fn a_callback_goes_only_to_a_listed_host_and_survives_a_kill() {
    let folder = Folder::new();
    let [listed, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [host, elsewhere] = [&listed, &other].map(|it| it.local_addr().unwrap());
    let options = format!("--callback-host {host}");
    let mut server = Served::start(&folder, &options);
    for url in [
        format!("http://{elsewhere}/"),
        format!("http://{host}@{elsewhere}/"),
        format!("http://{elsewhere}#@{host}/"),
        format!("ftp://{host}/"),
        host.to_string(),
    ] {
        assert_eq!(
            keys(
                &server
                    .post("/submissions", &python(SUM, json!({ "callback_url": url })))
                    .json(422)
            ),
            "callback_url"
        );
    }
    let sent = server
        .post(
            "/submissions",
            &python("print(2)", json!({ "callback_url": format!("http://{host}/done?n=1") })),
        )
        .json(201);
    let (unanswered, head, body) = next_call(&listed);
    assert!(head.starts_with("put /done?n=1 http/1.1\r\n"), "{head}");
    assert_eq!([&body["token"], &body["stdout"]], [token(&sent), "Mgo=\n"]);
    server.stop(Signal::KILL);
    drop(unanswered);

    let server = Served::start(&folder, &options);
    // Hanging up has it try again.
    assert_eq!(next_call(&listed).2, body);
    let (mut call, ..) = next_call(&listed);
    write!(
        call.stream.get_mut(),
        "HTTP/1.1 307 Moved\r\nLocation: http://{elsewhere}/\r\nContent-Length: 0\r\n\r\n"
    )
    .unwrap();
    server.wait_for_metric("judge_callbacks_total{outcome=\"failed\"} 1");
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}

#[test]
fn a_compiler_that_is_slow_to_tell_its_version_holds_up_no_list() {
    let folder = Folder::new().with_own_cache();
    folder.write_executable("bin/gcc", "#!/bin/sh\nexec /bin/sleep 50");
    let server = Served::of(Served::command(&folder, "").env("PATH", folder.path("bin")));
    assert_eq!(server.ask("GET /languages").json(200)[0], json!({ "id": 48, "name": "C (c)" }));
}
