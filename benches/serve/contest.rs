//! An ICPC contest of 300 contestants and 3,000 submissions, in the middle of which the server is killed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use base64::prelude::*;
use jiff::{SignedDuration, Timestamp};
use judge_class::standings::{Judged, icpc};
use judge_model::Verdict;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::client::{Connection, Reply};
use crate::server::Served;
use crate::support::write_sum_tests;
use crate::verdict;

const CONTESTANTS: usize = 300;
const SUBMISSIONS: usize = 3000;
const PROBLEMS: [&str; 5] = ["a", "b", "c", "d", "e"];
const TESTS: usize = 10;
const CLIENTS: usize = 10;
const MOST_SLOWING: f64 = 3.0;
const SCOREBOARDS: [&str; 2] = ["/rounds/contest/scoreboard", "/api/v1/rounds/contest/scoreboard"];

struct Contest {
    address: Mutex<String>,
    /// Each with the header that logs them in.
    people: Vec<(String, String)>,
}

/// The contestant, the problem, and a program of its own with its verdict.
fn submission(number: usize) -> (usize, &'static str, String, Verdict) {
    let mixed = number.wrapping_mul(0x9E37_79B9) >> 7;
    let (code, verdict) = match mixed % 10 {
        0..4 => ("print(a + b)", Verdict::Ac),
        4..8 => ("print(a + b if a < 7 else 0)", Verdict::Wa),
        8 => ("print(a // 0)", Verdict::Re),
        _ => ("print(", Verdict::Ce),
    };
    let source = format!("a, b = map(int, input().split())  # {number}\n{code}\n");
    (number % CONTESTANTS, PROBLEMS[mixed / 10 % PROBLEMS.len()], source, verdict)
}

impl Contest {
    fn connect(&self, person: Option<usize>) -> std::io::Result<Connection> {
        let mut connection = Connection::open(&self.address.lock(), None)?;
        connection.headers.extend(person.map(|it| self.people[it].1.clone()));
        Ok(connection)
    }

    /// Again and again, until a server answers.
    fn ask(&self, person: Option<usize>, route: &str, body: &str) -> Reply {
        let tries = (0..2000).map(|_| self.connect(person).and_then(|mut it| it.ask(route, body)));
        let mut replies = tries.filter_map(|it| {
            it.inspect_err(|_| std::thread::sleep(Duration::from_millis(20))).ok()
        });
        replies.next().expect("a server answers")
    }

    fn staff(&self) -> Option<usize> {
        Some(CONTESTANTS)
    }

    /// Once the contestant has its verdict, as in a contest.
    fn play(&self, number: usize) -> (u64, usize) {
        let (person, problem, source, _) = submission(number);
        let sent = json!({ "round": "contest", "problem": problem, "language": "python", "source": source });
        let id =
            self.ask(Some(person), "POST /api/v1/submissions", &sent.to_string()).json(202)["id"]
                .as_u64()
                .unwrap();
        while self.ask(Some(person), &format!("GET /api/v1/submissions/{id}"), "").json(200)["state"]
            != "done"
        {
            std::thread::sleep(Duration::from_millis(100));
        }
        (id, number)
    }

    /// Of each scoreboard, asked for in turn until `is_done`, which is given how often they have been.
    fn waits(&self, is_done: impl Fn(usize) -> bool) -> [Vec<Duration>; 2] {
        let (mut connection, mut waits) =
            (self.connect(Some(0)).unwrap(), [Vec::new(), Vec::new()]);
        while !is_done(waits[0].len()) {
            for (path, waits) in SCOREBOARDS.iter().zip(&mut waits) {
                std::thread::sleep(Duration::from_millis(10));
                let began = Instant::now();
                assert_eq!(connection.ask(&format!("GET {path}"), "").unwrap().status, 200);
                waits.push(began.elapsed());
            }
        }
        waits
    }

    /// Each contestant has a page open, which listens for changes.
    fn open_pages(&self) -> Vec<Connection> {
        let open = |person| {
            let mut connection = self.connect(Some(person)).unwrap();
            connection.send("GET /events", b"").unwrap();
            assert!(connection.head().unwrap().contains("200 ok"));
            connection
        };
        (0..CONTESTANTS).map(open).collect()
    }
}

fn set_up(folder: &Path, opens: Timestamp) -> Vec<(String, String)> {
    let round =
        format!("name = \"contest\"\nrules = \"icpc\"\nproblems = {PROBLEMS:?}\nopens = {opens}\n");
    fs::write(
        folder.join("judge.toml"),
        format!("roster = \"roster.csv\"\nstaff = [\"jury\"]\n[[rounds]]\n{round}"),
    )
    .unwrap();
    let rows = (0..CONTESTANTS).map(|it| format!("team{it},Team {it}\n"));
    fs::write(folder.join("roster.csv"), "id,name\n".to_owned() + &String::from_iter(rows))
        .unwrap();
    PROBLEMS
        .iter()
        .for_each(|id| _ = write_sum_tests(&folder.join("problems").join(id).join("tests"), TESTS));
    let made = Command::new(env!("CARGO_BIN_EXE_judge"))
        .args(["accounts", "--data", "data", "--json"])
        .current_dir(folder)
        .output();
    let made: Value = serde_json::from_slice(&made.unwrap().stdout).unwrap();
    let login = |it: &Value| {
        let [id, password] = ["id", "password"].map(|key| it[key].as_str().unwrap());
        (
            id.to_owned(),
            format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("{id}:{password}"))),
        )
    };
    made["accounts"].as_array().unwrap().iter().map(login).collect()
}

pub fn run(folder: &Path) -> bool {
    let opens =
        Timestamp::from_second((Timestamp::now() - SignedDuration::from_mins(30)).as_second())
            .unwrap();
    let people = set_up(folder, opens);
    let mut server = Served::start(folder, "1GiB");
    let contest = &Contest { address: Mutex::new(server.address.clone()), people };
    let (next, has_ended, mut pages) =
        (&AtomicUsize::new(0), &AtomicBool::new(false), contest.open_pages());
    let (acknowledged, busy, cores) = std::thread::scope(|scope| {
        let play = move || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let played = Vec::from_iter(
                numbers.take_while(|it| *it < SUBMISSIONS).map(|it| contest.play(it)),
            );
            has_ended.store(true, Ordering::Relaxed);
            played
        };
        let clients = Vec::from_iter((0..CLIENTS).map(|_| scope.spawn(play)));
        let wait_for = |count| {
            while next.load(Ordering::Relaxed) < count && !clients.iter().any(|it| it.is_finished())
            {
                std::thread::sleep(Duration::from_millis(20));
            }
        };
        wait_for(SUBMISSIONS / 2);
        server.kill();
        server = Served::start(folder, "1GiB");
        contest.address.lock().clone_from(&server.address);
        pages = contest.open_pages();
        // By then the board is nearly as full as at the end, when it is timed idle.
        wait_for(SUBMISSIONS * 3 / 4);
        let (began, cpu) = (Instant::now(), server.cpu());
        let busy = contest.waits(|_| has_ended.load(Ordering::Relaxed));
        let cores = server.cpu().saturating_sub(cpu).div_duration_f64(began.elapsed());
        (
            HashMap::<_, _>::from_iter(clients.into_iter().flat_map(|it| it.join().unwrap())),
            busy,
            cores,
        )
    });
    let stored = check_standings(contest, opens, &acknowledged);
    println!(
        "All {} acknowledged submissions, of {stored} stored, have their source and verdict, and the standings are those of the pure function",
        acknowledged.len()
    );

    let idle = contest.waits(|count| count == 500);
    let met = SCOREBOARDS.into_iter().zip(idle.into_iter().zip(busy)).map(|(path, (idle, busy))| {
        let [[idle, idle_slow], [busy, busy_slow]] = [idle, busy].map(|mut waits| {
            waits.sort();
            [50, 99].map(|share| waits[waits.len() * share / 100].as_secs_f64() * 1000.0)
        });
        let (ratio, is_met) = (busy / idle, busy / idle <= MOST_SLOWING);
        println!(
            "{path}: median {busy:.2} ms with {cores:.1} cores in use and {idle:.2} ms idle, ratio {ratio:.2}, target {MOST_SLOWING}{}; \
             99th percentile {busy_slow:.1} and {idle_slow:.1} ms",
            verdict(is_met)
        );
        is_met
    });
    met.filter(|is_met| !is_met).count() == 0
}

/// Gives how many are stored: one whose acknowledgement was lost to the kill was sent again.
fn check_standings(
    contest: &Contest,
    opens: Timestamp,
    acknowledged: &HashMap<u64, usize>,
) -> usize {
    assert_eq!(acknowledged.len(), SUBMISSIONS);
    let mut judged = Vec::new();
    for id in 1.. {
        let source = contest.ask(
            contest.staff(),
            &format!("GET /rounds/contest/submissions/{id}/files/main.py"),
            "",
        );
        let Some((_, after)) = source.body.split_once("  # ").filter(|_| source.status == 200)
        else {
            break;
        };
        let number = after.lines().next().unwrap().parse().unwrap();
        let (person, problem, sent, expected) = submission(number);
        let told =
            contest.ask(Some(person), &format!("GET /api/v1/submissions/{id}"), "").json(200);
        assert!(
            acknowledged.get(&id).is_none_or(|it| *it == number) && source.body == sent,
            "{id}"
        );
        assert!(told["verdict"] == expected.code() && told["problem"] == problem, "{told}");
        let received: Timestamp = told["received_at"].as_str().unwrap().parse().unwrap();
        let (contestant, time) =
            (&*contest.people[person].0, received.duration_since(opens).unsigned_abs());
        judged.push(Judged {
            contestant,
            problem,
            time,
            verdict: Some(expected),
            ..Judged::default()
        });
    }
    assert!(acknowledged.keys().all(|id| *id as usize <= judged.len()));
    let rows = icpc::standings(&[], &judged, None);
    let expected =
        rows.iter().map(|it| (it.contestant, json!([it.rank, it.total.solved, it.total.penalty])));
    let board = contest.ask(None, &format!("GET {}", SCOREBOARDS[1]), "").json(200);
    let served = board["rows"].as_array().unwrap().iter();
    let served = served
        .map(|it| (it["id"].as_str().unwrap(), json!([it["rank"], it["solved"], it["penalty"]])));
    assert_eq!(BTreeMap::from_iter(served), BTreeMap::from_iter(expected));
    judged.len()
}
