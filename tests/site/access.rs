//! Every route against every role.

use std::collections::BTreeSet;
use std::io::BufRead;

use super::*;

const ROLES: [&str; 5] = ["nobody", "operator", "bob", "ann", "sam"];
/// Those that only the operator's token opens, each also with a final slash if it is Judge0's.
const OPERATORS: &str = "POST /api/v1/jobs, GET /api/v1/jobs/{token}, DELETE /api/v1/jobs/{token}, \
    GET /api/v1/jobs/{token}/events, GET /metrics, POST /run_code, GET /v1/ping";
const JUDGE0: &str = "POST /submissions, GET /submissions, POST /submissions/batch, GET /submissions/batch, \
    GET /submissions/{token}, DELETE /submissions/{token}, GET /languages, GET /languages/all, GET /languages/{id}, \
    GET /statuses, GET /about, GET /version, GET /config_info, GET /workers, POST /authenticate, POST /authorize";
const PROGRAM: &str = "language=python&source=print(3)";

const ANYONE: [u16; 5] = [200; 5];
const PAGE: [u16; 5] = [303, 401, 200, 200, 200];
const OWN_PAGE: [u16; 5] = [303, 401, 404, 200, 200];
const FORM: [u16; 5] = [401, 401, 303, 303, 303];
const STAFF_PAGE: [u16; 5] = [303, 401, 403, 403, 200];
const STAFF_FORM: [u16; 5] = [401, 401, 403, 403, 303];

/// A route, what is sent to it, and the status for each role. The submission and the question are `ann`'s.
const TABLE: [(&str, &str, [u16; 5]); 42] = [
    ("GET /healthz", "", ANYONE),
    ("GET /api/v1/openapi.json", "", ANYONE),
    ("GET /assets/site.css", "", ANYONE),
    ("GET /assets/site.js", "", ANYONE),
    ("GET /", "", [303, 303, 200, 200, 200]),
    ("GET /login", "", [200, 200, 303, 303, 303]),
    ("POST /login", "id=nobody&password=none", [401; 5]),
    ("POST /logout", "", [303; 5]),
    ("GET /events", "", PAGE),
    ("GET /rounds/{round}/projector", "", ANYONE),
    ("GET /rounds/{round}/scoreboard", "", ANYONE),
    ("GET /api/v1/rounds/{round}/scoreboard", "", ANYONE),
    ("GET /api/v1/submissions/{id}", "", [401, 401, 404, 200, 200]),
    ("GET /rounds/{round}", "", PAGE),
    ("GET /rounds/{round}/problems/{problem}", "", PAGE),
    ("GET /rounds/{round}/problems/{problem}/files/{name}", "", PAGE),
    ("GET /rounds/{round}/submissions", "", PAGE),
    ("GET /rounds/{round}/submissions/{id}", "", OWN_PAGE),
    ("GET /rounds/{round}/submissions/{id}/files/{name}", "", OWN_PAGE),
    ("GET /rounds/{round}/messages", "", PAGE),
    ("GET /rounds/{round}/staff", "", STAFF_PAGE),
    ("GET /rounds/{round}/acts", "", STAFF_PAGE),
    ("GET /rounds/{round}/people", "", STAFF_PAGE),
    ("GET /rounds/{round}/people/{person}", "", STAFF_PAGE),
    ("GET /rounds/{round}/rejudging", "", STAFF_PAGE),
    ("GET /rounds/{round}/export/{name}", "", STAFF_PAGE),
    (
        "POST /api/v1/submissions",
        r#"{"round": "{round}", "problem": "{problem}", "language": "python", "source": "1"}"#,
        [401, 401, 202, 202, 202],
    ),
    ("POST /rounds/{round}/problems/{problem}/submit", PROGRAM, FORM),
    ("POST /rounds/{round}/problems/{problem}/run", PROGRAM, [401, 401, 200, 200, 200]),
    ("POST /rounds/{round}/questions", "question=Why", FORM),
    ("POST /rounds/{round}/answers", "id=1&answer=Because", STAFF_FORM),
    ("POST /rounds/{round}/announcements", "announcement=Hello", STAFF_FORM),
    ("POST /rounds/{round}/retry", "", STAFF_FORM),
    (
        "POST /rounds/{round}/people/{person}/score",
        "problem={problem}&score=1&reason=Test",
        STAFF_FORM,
    ),
    ("POST /rounds/{round}/people/{person}/extension", "due=2300-01-01&reason=Test", STAFF_FORM),
    ("POST /rounds/{round}/people/{person}/password", "", [401, 401, 403, 403, 200]),
    ("POST /rounds/{round}/rejudging", "submission=1", STAFF_FORM),
    ("POST /rounds/{round}/rejudging/apply", "id=99", [401, 401, 403, 403, 409]),
    ("POST /rounds/{round}/rejudging/discard", "id=1", STAFF_FORM),
    // The roster is no platform's.
    ("POST /rounds/{round}/sheet", "", [401, 401, 403, 403, 422]),
    ("POST /rounds/{round}/thaw", "", STAFF_FORM),
    ("POST /rounds/{round}/freeze", "", STAFF_FORM),
];

fn filled(text: &str, round: &str, problem: &str, id: &str) -> String {
    let name = match text {
        _ if text.contains("export") => "results.json",
        _ if text.contains("problems") => "sample-1.in",
        _ => "main.py",
    };
    let parts = [
        ("{round}", round),
        ("{problem}", problem),
        ("{id}", id),
        ("{name}", name),
        ("{person}", "cy"),
        ("{token}", "1"),
    ];
    parts.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
}

/// Of a stream, what has come by its first event.
fn send(site: &Site, role: &str, route: &str, body: &str) -> Reply {
    let mut connection =
        if role == "operator" { site.served.connect() } else { site.connect(role) };
    if route != "GET /events" || !site.passwords.contains_key(role) {
        return connection.ask(route, body).unwrap();
    }
    connection.send(route, b"").unwrap();
    let head = connection.head().unwrap();
    let first = connection.stream.lines().map(Result::unwrap).find(|it| it.starts_with("data"));
    assert_eq!(first.as_deref(), Some("data: changed"));
    Reply { status: head[9..12].parse().unwrap(), head, body: String::new() }
}

#[test]
fn every_route_gives_each_role_only_what_is_theirs() {
    let later = format!(
        "[[rounds]]\nname = \"later\"\nrules = \"ioi\"\nproblems = [\"unseen\"]\nopens = {}\ndue = {}",
        at(90),
        at(99)
    );
    let folder = workspace(&format!(
        "rules = \"ioi\"\nopens = {}\ndue = {}\nfreeze = \"2h\"\n{later}",
        at(-30),
        at(60)
    ));
    folder.write("problems/sum/problem.toml", "points = 7351");
    folder.write("problems/unseen/statement.md", "# Embargoed\n\nEmbargoed words.");
    folder
        .write("problems/unseen/tests/sample/1.in", "Embargoed\n")
        .write("problems/unseen/tests/sample/1.ans", "3\n");
    let site = Site::in_folder(folder, "-v");
    // Half of the points, so a figure that nothing else on a page has.
    let frozen = site.graded("ann", &format!("{SMALL} # by ann"))["score"]
        .as_f64()
        .unwrap()
        .floor()
        .to_string();
    assert!(frozen.len() == 4 && frozen != "7351", "{frozen}");
    assert_eq!(site.ask("ann", "POST /rounds/r/questions", "question=Private+words").status, 303);
    assert_eq!(site.ask("sam", "POST /rounds/later/problems/unseen/submit", PROGRAM).status, 303);
    assert_eq!(
        site.ask(
            "sam",
            "POST /rounds/later/announcements",
            "problem=unseen&announcement=Embargoed"
        )
        .status,
        303
    );

    let with_slashes = JUDGE0.split(", ").flat_map(|it| [it.to_owned(), format!("{it}/")]);
    let operators =
        BTreeSet::from_iter(OPERATORS.split(", ").map(String::from).chain(with_slashes));
    let log = site.served.log();
    let served = log.lines().filter_map(|it| {
        Some(it.split_once(" route method=")?.1.replace("path=", "").replace('"', ""))
    });
    let listed = TABLE.iter().map(|it| it.0.to_owned()).chain(operators.clone());
    assert_eq!(
        BTreeSet::from_iter(served),
        BTreeSet::from_iter(listed),
        "each route needs its row here"
    );

    for (route, role) in operators.iter().flat_map(|route| ROLES.map(|role| (route, role))) {
        let status = send(&site, role, &filled(route, "", "", "1"), "").status;
        assert_eq!(status == 401, role != "operator", "{route} for {role}: {status}");
    }
    let assert_lacks = |reply: &Reply, secrets: &[&str], asked: &str| {
        // A page has the time in figures, and the scripts' version.
        let text = reply.body.split_once("<body").map_or(&*reply.body, |it| it.1);
        let words = BTreeSet::from_iter(text.split(|it: char| !it.is_alphanumeric()));
        secrets
            .iter()
            .for_each(|it| assert!(!words.contains(it), "{asked} has `{it}`: {}", reply.body));
    };
    for (route, body, statuses) in TABLE {
        for (role, status) in ROLES.into_iter().zip(statuses) {
            let asked = format!("{route} for {role}");
            let reply =
                send(&site, role, &filled(route, "r", "sum", "1"), &filled(body, "r", "sum", "1"));
            assert_eq!(reply.status, status, "{asked}: {}", reply.body);
            let is_jurys =
                role == "sam" || (role == "operator" && route.starts_with("GET /api/v1/rounds"));
            if is_jurys && !route.contains("projector")
                || route.contains("openapi")
                || route.contains("assets")
            {
                continue;
            }
            assert_lacks(&reply, &["271828", "585987", "digits", "Embargoed", "unseen"], &asked);
            if role != "ann" || route.contains("projector") || route.contains("scoreboard") {
                assert_lacks(
                    &reply,
                    &[&frozen, "Private", "min"][..if route.contains("{id}")
                        || route.ends_with("submissions")
                    {
                        3
                    } else {
                        2
                    }],
                    &asked,
                );
            }
            if !is_jurys
                && (route.contains("{round}") || route.contains("{id}") || body.contains("{round}"))
            {
                let reply = send(
                    &site,
                    role,
                    &filled(route, "later", "unseen", "2"),
                    &filled(body, "later", "unseen", "2"),
                );
                let is_of_problem = route.contains("{problem}")
                    || route.contains("{id}")
                    || route.contains("/api/");
                assert!(
                    reply.status >= 300 || !is_of_problem,
                    "{asked}, before it opens: {}",
                    reply.body
                );
                assert_lacks(&reply, &["Embargoed", "unseen"], &asked);
            }
        }
    }
}

#[test]
fn homework_has_no_scoreboard_but_ones_own_row() {
    let site = Site::start("", "");
    site.graded("ann", SUM);
    assert_eq!(site.board("bob", &["id", "score", "rank"]), json!([["bob", 0.0, null]]));
    assert_eq!(site.board("sam", &["id", "rank"]), json!([["ann", 1], ["bob", 2], ["cy", 2]]));
    assert_eq!(site.ask("nobody", "GET /api/v1/rounds/r/scoreboard", "").status, 401);
    for (role, page) in [("bob", "scoreboard"), ("nobody", "scoreboard"), ("sam", "projector")] {
        assert_eq!(site.ask(role, &format!("GET /rounds/r/{page}"), "").status, 403);
    }
}

#[test]
fn without_a_token_no_round_is_served() {
    let site = Site::start("", "--no-token");
    assert_eq!(site.ask("ann", "GET /rounds/r", "").status, 404);
    assert!(site.served.log().contains("the rounds are not served"), "{}", site.served.log());
}
