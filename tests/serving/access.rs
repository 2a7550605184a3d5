//! Who may ask, and what programs and logs must not show.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::client::Connection;
use super::server::{Served, job};
use crate::support::{Folder, Ran, SUM, files_below};

const GUARDED: [&str; 24] = [
    "POST /api/v1/jobs",
    "GET /api/v1/jobs/x",
    "DELETE /api/v1/jobs/x",
    "GET /api/v1/jobs/x/events",
    "GET /metrics",
    "POST /run_code",
    "GET /v1/ping",
    "POST /submissions",
    "POST /submissions/",
    "GET /submissions",
    "POST /submissions/batch",
    "GET /submissions/batch",
    "GET /submissions/x",
    "DELETE /submissions/x",
    "GET /languages",
    "GET /languages/all",
    "GET /languages/71",
    "GET /statuses",
    "GET /about",
    "GET /version",
    "GET /config_info",
    "GET /workers",
    "POST /authenticate",
    "POST /authorize",
];

fn status(server: &Served, route: &str, headers: &[&str]) -> u16 {
    let mut connection = Connection::open(&server.address, None).unwrap();
    connection.headers = headers.iter().map(|it| it.to_string()).collect();
    let reply = connection.ask(route, "{}").unwrap();
    assert!(!reply.head.contains("access-control"), "{reply:?}");
    reply.status
}

#[test]
fn every_route_but_two_needs_the_token() {
    let folder = Folder::new();
    let server = Served::of(Served::command(&folder, "").env("JUDGE_TOKEN", "sesame\n"));
    for route in GUARDED {
        for header in [
            "Host: a",
            "X-Auth-Token: ",
            "X-Auth-Token: sesam",
            "Authorization: Bearer sesame2",
            "Authorization: sesame",
        ] {
            assert_eq!(status(&server, route, &[header]), 401, "{route} {header}");
        }
        for header in ["X-Auth-Token: sesame", "authorization: bearer sesame"] {
            assert!(
                ![401, 403, 405].contains(&status(&server, route, &[header])),
                "{route} {header}"
            );
        }
    }
    for (route, expected) in [
        ("/healthz", 200),
        ("/api/v1/openapi.json", 200),
        ("/about?X-Auth-Token=sesame", 200),
        ("/metrics?X-Auth-Token=sesame", 401),
    ] {
        assert_eq!(status(&server, &format!("GET {route}"), &["Host: a"]), expected, "{route}");
    }
    assert!(!folder.path("state/judge/token").exists());
}

#[test]
fn without_a_token_what_a_web_page_could_send_is_refused() {
    let folder = Folder::new();
    let server = Served::start(&folder, "--no-token --host-name Judge");
    let (host, json) = ("Host: localhost:1", "Content-Type: application/json");
    for route in GUARDED {
        for headers in [
            [host, json, "Origin: https://site.example"],
            [host, json, "Origin: null"],
            [host, json, "Sec-Fetch-Site: cross-site"],
            ["Host: site.example:1", json, "Accept: */*"],
            ["Host: 127.0.0.1.site.example", json, "Accept: */*"],
        ] {
            assert_eq!(status(&server, route, &headers), 403, "{route} {headers:?}");
        }
    }
    assert_eq!(
        status(&server, "POST /run_code", &[host, "Content-Type: text/plain; application/json"]),
        415
    );
    for host in [host, "Host: [::1]:1", "Host: 127.0.0.1", "Host: judge:2358"] {
        assert_eq!(status(&server, "POST /authenticate", &[host, json]), 200, "{host}");
    }
    for route in ["GET /submissions", "DELETE /submissions/x", "POST /authorize"] {
        server.ask(route).json(403);
    }
    assert_eq!(server.grade(&job(SUM, json!({})))["verdict"], "AC");
}

#[test]
fn the_token_is_made_once_and_no_other_user_can_read_the_data() {
    let folder = Folder::sum_workspace();
    let first = Served::start(&folder, "").token.clone().unwrap();
    assert_eq!((first.len(), folder.read(".judge/token").trim()), (64, &*first));
    let server = Served::start(&folder, "");
    assert_eq!(server.token, Some(first));
    server.hand_in(&job(SUM, json!({})));
    for path in files_below(&folder.path(".judge")).into_iter().chain([folder.path(".judge")]) {
        assert!(
            path.ends_with(".gitignore")
                || path.metadata().unwrap().permissions().mode() & 0o77 == 0,
            "{path:?}"
        );
    }
    drop(server);

    folder.write(".judge/token", "\u{FEFF}mine\r\n");
    assert_eq!(status(&Served::start(&folder, ""), "GET /about", &["X-Auth-Token: mine"]), 200);
    for (written, words) in [("\n", "the token is empty"), ("two words", "one word")] {
        folder
            .write(".judge/token", written)
            .judge("serve --listen 0")
            .exits(2)
            .says(words)
            .says(".judge/token");
    }
}

#[test]
fn a_program_sees_neither_the_store_nor_the_token_whatever_the_workspace_asks_for() {
    let (folder, elsewhere) = (Folder::sum_workspace(), Folder::new());
    folder.write("judge.toml", "sandbox = \"off\"\n");
    elsewhere.write("data/token", "sesame");
    fs::set_permissions(elsewhere.path(".."), fs::Permissions::from_mode(0o755)).unwrap();
    let data = elsewhere.path("data");
    let server = Served::of(
        Served::command(&folder, &format!("--data {}", data.display()))
            .env("JUDGE_TOKEN", "sesame"),
    );
    assert_ne!(server.ready["isolation"], "none");
    let source = "import os\nprint(dict(os.environ))\nfor path in open(0).read().split():\n    \
                  try: print('read', open(path, 'rb').read())\n    except OSError: print('hidden')";
    let paths =
        format!("{0}/token {0}/judge.sqlite /proc/{1}/environ", data.display(), server.child.id());
    let mut connection = Connection::open(&server.address, Some("sesame")).unwrap();
    let asked = job(source, json!({ "tests": [{ "input": paths }] })).to_string();
    let done = connection.ask("POST /api/v1/jobs?wait=true", asked).unwrap().json(200);
    let printed = done["result"]["tests"][0]["stdout"].as_str().unwrap();
    assert!(
        printed.ends_with("}\nhidden\nhidden\nhidden\n") && !printed.contains("sesame"),
        "{printed}"
    );
}

#[test]
fn logs_hold_no_source_test_or_token() {
    let folder = Folder::new();
    let mut server = Served::of(Served::command(&folder, "").env("JUDGE_LOG", "trace"));
    let token = server.token.clone().unwrap();
    let path = server.hand_in(&job(
        "print('private')",
        json!({ "id": "private", "tests": [{ "input": "private", "output": "private\u{A0}" }] }),
    ));
    assert_eq!(server.result(&path)["verdict"], "WA");
    server.post("/api/v1/jobs", &job("", json!({ "private": 1 }))).json(400);
    server
        .post(
            &format!("/submissions?wait=true&X-Auth-Token={token}"),
            &json!({ "language_id": 71, "source_code": "private(" }),
        )
        .json(201);
    server.ask("GET /private").json(404);
    server.stop(rustix::process::Signal::TERM);
    let log = server.log();
    assert!(
        log.contains("api=\"jobs\" verdict=\"WA\"")
            && log.contains("route=\"/api/v1/jobs\" status=400"),
        "{log}"
    );
    for secret in ["private", &token, &path[path.len() - 12..]] {
        assert!(!log.contains(secret), "{secret} is in:\n{log}");
    }
}

#[test]
fn a_busy_address_or_data_folder_is_refused_at_the_start() {
    let folder = Folder::sum_workspace();
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    folder
        .judge(&format!("serve --listen {}", busy.local_addr().unwrap()))
        .exits(2)
        .says("is in use")
        .says("--listen");
    let _first = Served::start(&folder, "");
    Ran::from(Served::command(&folder, "").output().unwrap())
        .exits(2)
        .says("another `judge serve`");
}
