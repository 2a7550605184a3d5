//! Homework and contests on `judge serve`, over plain HTTP. `tests/browser` plays them in browsers.

mod access;
mod editing;
mod handing_in;
mod logins;
mod standings;
mod statements;
mod storing;

use std::collections::HashMap;

use base64::prelude::*;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::serving::Served;
use crate::serving::client::{Connection, Reply};
use crate::support::{Folder, SUM, eventually};

/// Right on the sample and on the group `small`.
const SMALL: &str = "print(min(sum(map(int, input().split())), 99))";
const WRONG: &str = "print(0)";
const SECRET_INPUT: &str = "271828 314159";

/// The name and the contents of each part.
type Form<'a> = &'a [(&'a str, &'a [u8])];

pub struct Site {
    served: Served,
    pub folder: Folder,
    options: String,
    passwords: HashMap<String, String>,
}

/// So many minutes from now, as judge.toml takes it.
fn at(minutes: i64) -> String {
    (Timestamp::now() + SignedDuration::from_mins(minutes)).strftime("%FT%TZ").to_string()
}

/// With the students `ann`, `bob` and `cy`, the staff `sam`, and the problem `sum`: `small` is worth 40 and `large` 60.
fn workspace(rounds: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "roster.csv",
        "id,name,role\nann,Student A,\nbob,Student B,\ncy,Student C,\nsam,Teacher,staff\n",
    );
    folder.write("problems/sum/statement.md", "# Sum\n\nPrint $a + b$.\n");
    let group = |name, points| {
        format!(
            "[[groups]]\nname = \"{name}\"\ntests = [\"sample/*\", \"{name}/*\"]\nscoring = \"all\"\npoints = {points}\n"
        )
    };
    folder.write("problems/sum/problem.toml", group("small", 40) + &group("large", 60));
    for (name, input, answer) in [
        ("sample/1", "1 2", "3"),
        ("small/few", "20 22", "42"),
        ("large/digits", SECRET_INPUT, "585987"),
    ] {
        folder.write(format!("problems/sum/tests/{name}.in"), format!("{input}\n"));
        folder.write(format!("problems/sum/tests/{name}.ans"), format!("{answer}\n"));
    }
    write_rounds(&folder, rounds);
    folder
}

/// What comes first is about the round `r`, which has `sum` unless it says otherwise.
fn write_rounds(folder: &Folder, rounds: &str) {
    let problems = if rounds.starts_with("problems") { "" } else { "problems = [\"sum\"]\n" };
    let adjustments = if folder.path("adjustments.csv").exists() {
        "adjustments = \"adjustments.csv\"\n"
    } else {
        ""
    };
    folder.write(
        "judge.toml",
        format!(
            "roster = \"roster.csv\"\n{adjustments}[[rounds]]\nname = \"r\"\n{problems}{rounds}\n"
        ),
    );
}

#[track_caller]
fn assert_fields(object: &Value, expected: Value) {
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, it)| assert_eq!(&object[key], it, "{key} of {object}"));
}

impl Site {
    pub fn start(rounds: &str, options: &str) -> Self {
        Self::in_folder(workspace(rounds), options)
    }

    fn in_folder(folder: Folder, options: &str) -> Self {
        let accounts = folder.json("accounts", 0)["accounts"].take();
        let text = |it: &Value| it.as_str().unwrap().to_owned();
        let passwords = accounts
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (text(&it["id"]), text(&it["password"])))
            .collect();
        let options = options.to_owned();
        Self { served: Served::start(&folder, &options), folder, options, passwords }
    }

    fn restart(&mut self, more: &str) {
        self.served.stop(rustix::process::Signal::KILL);
        self.served = Served::start(&self.folder, &format!("{} {more}", self.options));
    }

    /// By HTTP Basic. Whoever has no password sends none.
    fn connect(&self, id: &str) -> Connection {
        let mut connection = Connection::open(&self.served.address, None).unwrap();
        let basic = |password| {
            format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{id}:{password}")))
        };
        connection.headers.extend(self.passwords.get(id).map(basic));
        connection
    }

    pub fn ask(&self, id: &str, route: &str, body: &str) -> Reply {
        self.connect(id).ask(route, body).unwrap()
    }

    #[track_caller]
    fn page(&self, id: &str, path: &str) -> String {
        let reply = self.ask(id, &format!("GET {path}"), "");
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        reply.body
    }

    /// Sends one of staff's forms about the round `r`.
    #[track_caller]
    fn act(&self, path: &str, form: &str) {
        let reply = self.ask("sam", &format!("POST /rounds/r/{path}"), form);
        assert_eq!(reply.status, 303, "{path}: {}", reply.body);
    }

    /// As a browser sends the form of a problem. A name with a dot is a file's.
    fn upload(&self, id: &str, path: &str, parts: Form) -> Reply {
        let mut connection = self.connect(id);
        connection.headers[1] = "Content-Type: multipart/form-data; boundary=EDGE".into();
        let part = |(name, contents): &(&str, &[u8])| {
            let names = if name.contains('.') {
                format!("files\"; filename=\"{name}")
            } else {
                (*name).into()
            };
            [
                format!("--EDGE\r\nContent-Disposition: form-data; name=\"{names}\"\r\n\r\n")
                    .as_bytes(),
                contents,
                b"\r\n",
            ]
            .concat()
        };
        let body = Vec::from_iter(parts.iter().flat_map(part).chain(*b"--EDGE--\r\n"));
        connection.ask(&format!("POST /rounds/r/{path}"), body).unwrap()
    }

    fn try_to_hand_in(&self, id: &str, source: &str) -> Reply {
        let sent =
            json!({ "round": "r", "problem": "sum", "language": "python", "source": source });
        self.ask(id, "POST /api/v1/submissions", &sent.to_string())
    }

    #[track_caller]
    fn hand_in(&self, id: &str, source: &str) -> u64 {
        self.try_to_hand_in(id, source).json(202)["id"].as_u64().unwrap()
    }

    /// The submission, once it is in that state.
    #[track_caller]
    fn when(&self, id: &str, number: u64, state: &str) -> Value {
        let get = || self.ask(id, &format!("GET /api/v1/submissions/{number}"), "").json(200);
        eventually(&format!("{number} is {state}"), || get()["state"] == state);
        get()
    }

    #[track_caller]
    pub fn graded(&self, id: &str, source: &str) -> Value {
        self.when(id, self.hand_in(id, source), "done")
    }

    /// These fields of each row, as that person sees the round `r`.
    #[track_caller]
    fn board(&self, id: &str, fields: &[&str]) -> Value {
        let rows = self.ask(id, "GET /api/v1/rounds/r/scoreboard", "").json(200)["rows"].take();
        rows.as_array()
            .unwrap()
            .iter()
            .map(|row| Value::from_iter(fields.iter().map(|it| row[it].clone())))
            .collect()
    }

    #[track_caller]
    fn wait_for_page(&self, id: &str, path: &str, words: &str) {
        eventually(words, || self.ask(id, &format!("GET {path}"), "").body.contains(words));
    }

    /// `judge grade` gives the site's submissions the standings and the gradebook that the site has.
    #[track_caller]
    fn assert_export_agrees(&self) {
        let mut connection = self.connect("sam");
        connection.send("GET /rounds/r/export/submissions.zip", b"").unwrap();
        let head = connection.head().unwrap();
        let length =
            head.split_once("content-length: ").unwrap().1.lines().next().unwrap().parse().unwrap();
        let mut zip = vec![0; length];
        std::io::Read::read_exact(&mut connection.stream, &mut zip).unwrap();
        self.folder.write("r.zip", zip);
        let graded = self.folder.json("grade --round r r.zip --csv grades.csv", 0);
        assert_eq!((&graded["partial"], &graded["diagnostics"]), (&json!([]), &json!([])));
        let own: Value =
            serde_json::from_str(&self.page("sam", "/rounds/r/export/results.json")).unwrap();
        assert_eq!(graded["contestants"], own["contestants"]);
        for row in self.board("sam", &["id", "score", "solved", "penalty"]).as_array().unwrap() {
            let it = own["contestants"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["id"] == row[0])
                .unwrap();
            assert_eq!(row, &json!([it["id"], it["score"], it["solved"], it["penalty"]]));
        }
        let less_notes = |sheet: String| {
            Vec::from_iter(sheet.lines().map(|it| it.splitn(5, ',').take(4).collect::<String>()))
        };
        assert_eq!(
            less_notes(self.folder.read("grades.csv")),
            less_notes(self.page("sam", "/rounds/r/export/gradebook.csv"))
        );
        self.folder.write("saved.json", graded.to_string());
        assert_eq!(self.folder.json("report saved.json", 0)["contestants"], own["contestants"]);
    }
}

#[test]
fn the_bundled_workspace_has_a_round_to_practise_in() {
    let site = Site::in_folder(Folder::bundled(), "");
    let source = site.folder.read("submissions/heron/lights-out.py");
    let sent = json!({ "round": "practice", "problem": "lights-out", "language": "python", "source": source });
    let id = site.ask("wren", "POST /api/v1/submissions", &sent.to_string()).json(202)["id"]
        .as_u64()
        .unwrap();
    assert_eq!(site.when("wren", id, "done")["verdict"], "WA");
    assert!(site.page("wren", "/rounds/practice/problems/merge-ranges").contains("Arguments"));
    assert!(!site.page("owl", "/rounds/practice/staff").contains("In the workspace"));
}
