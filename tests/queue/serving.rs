//! `judge serve --queue`.

use rustix::process::Signal;
use serde_json::json;

use super::cluster::{SUM, Server};
use crate::serving::{Served, job};
use crate::support::{Folder, assert_has, zipped};

#[test]
#[ignore = "needs nats-server"]
fn workers_run_the_jobs_of_every_api_and_a_restart_sends_none_twice() {
    let (nats, folder) = (Server::start(), Folder::sum_workspace().with_own_cache());
    let options = format!("--queue {}", nats.url());
    let start = || Served::of(Served::command(&folder, &options).env("PATH", "/nowhere"));
    let mut server = start();
    let early =
        server.set_running(&job(SUM, json!({ "id": "early", "tests": null, "problem": "sum" })));
    server.stop(Signal::KILL);
    let server = start();
    let mut worker = nats.worker("--name far");
    let result = server.result(&early);
    assert_eq!(
        [&result["verdict"], &result["worker"], &result["submission"]],
        ["AC", "far", "early"]
    );
    assert_eq!(nats.messages_in("JUDGE_V1_RESULTS"), 1);
    assert_has(&server.ask(&format!("GET {early}/events")).body.into(), "event: test");

    let run =
        |submission| server.post("/submissions?wait=true", &submission).json(201)["stdout"].take();
    let source = "#include <stdio.h>\nint main(int count, char **words) { fprintf(stderr, \"%d %s %d\", N, words[1], getchar()); }";
    let in_c = json!({
        "language_id": 50, "source_code": source, "stdin": "\r\n", "compiler_options": "-DN=7",
        "command_line_arguments": "word", "redirect_stderr_to_stdout": true,
    });
    assert_eq!(run(in_c), "7 word 13");
    let files = judge_model::Base64(zipped(&[("run", "echo scripted")]));
    assert_eq!(run(json!({ "language_id": 89, "additional_files": files })), "scripted\n");
    let dice =
        json!({ "language_id": 71, "source_code": "import os\nprint(os.urandom(16).hex())" });
    assert_ne!(run(dice.clone()), run(dice));

    let asked =
        json!({ "language": "python", "code": "open('a', 'w').write('a')", "fetch_files": ["a"] });
    let answer = server.post("/run_code", &asked).json(200);
    assert_eq!([&answer["files"]["a"], &answer["executor_pod_name"]], ["YQ==", "far"]);
    worker.process.wait_for_lines(6);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_no_worker_can_take_does_not_hold_up_its_client() {
    let (nats, folder) = (Server::start(), Folder::new().with_own_cache());
    folder.write("judge.toml", "[languages.rare]\nrun = 'absent {main}'");
    let options = format!("--queue {} --max-running 1 --client-timeout 2s", nats.url());
    let (server, _worker) = (Served::start(&folder, &options), nats.worker(""));
    let stuck = server.set_running(&job("", json!({ "language": "rare" })));
    assert_eq!(server.result(&server.hand_in(&job(SUM, json!({}))))["verdict"], "AC");
    assert_eq!(server.state(&stuck), "running");
}

#[test]
#[ignore = "needs nats-server"]
fn workers_judge_the_submissions_and_runs_of_a_round() {
    let nats = Server::start();
    let (site, _worker) =
        (crate::site::Site::start("", &format!("--queue {}", nats.url())), nats.worker(""));
    assert_eq!(site.graded("ann", SUM)["score"], 100.0);
    let run = |form: &str| {
        site.ask("ann", "POST /rounds/r/problems/sum/run", &format!("language=python&{form}")).body
    };
    assert!(run("source=print(3)").contains("Accepted"));
    assert!(run("source=print(input()[::-1])&on=input&input=abc").contains("\ncba\n"));
}
