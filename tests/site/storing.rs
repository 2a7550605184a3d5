//! What was acknowledged outlives the server, and its disk.

use rustix::process::Signal;

use super::*;

#[test]
fn a_submission_keeps_its_time_through_a_kill_and_a_stop() {
    let mut site = Site::start("", "");
    let slow = format!("import time\ntime.sleep(0.2)\n{SUM}");
    let received = |site: &Site, number| {
        site.ask("ann", &format!("GET /api/v1/submissions/{number}"), "").json(200)["received_at"]
            .take()
    };
    let numbers = [0, 1, 2].map(|it| site.hand_in("ann", &format!("{slow}# {it}")));
    let times = numbers.map(|it| received(&site, it));
    site.restart("");
    assert_eq!(site.served.stop(Signal::TERM), Some(0));
    site.served = Served::start(&site.folder, "");
    assert_eq!(numbers.map(|it| site.when("ann", it, "done")["verdict"].take()), ["AC"; 3]);
    assert_eq!(numbers.map(|it| received(&site, it)), times);
}

#[test]
fn a_backup_of_a_busy_server_is_restored_whole() {
    let mut site = Site::start("rules = \"ioi\"", "");
    site.graded("ann", SMALL);
    site.act("people/cy/score", "problem=sum&score=7&reason=Oral");
    site.act("announcements", "announcement=Welcome");
    let acknowledged = site.hand_in("bob", SUM);
    std::thread::scope(|scope| {
        scope.spawn(|| (0..20).for_each(|it| _ = site.hand_in("bob", &format!("{WRONG} # {it}"))));
        assert_eq!(site.folder.json("backup copies/monday", 0)["files"], json!(["copies/monday"]));
    });
    site.folder.judge("backup copies/monday").exits(2).says("it exists already");
    site.folder.judge("backup copies/tuesday --data nowhere").exits(2).says("holds no store");
    assert_eq!(site.folder.path("copies").read_dir().unwrap().count(), 1);

    let token = site.served.token.clone();
    site.served.stop(Signal::KILL);
    std::fs::remove_dir_all(site.folder.path(".judge")).unwrap();
    site.served = Served::start(&site.folder, "--data copies/monday");
    assert_eq!(site.served.token, token);
    assert_eq!(site.when("bob", acknowledged, "done")["verdict"], "AC");
    site.wait_for_page("sam", "/rounds/r/staff", ">0 being judged");
    assert_eq!(
        site.board("nobody", &["id", "score"]),
        json!([["bob", 100.0], ["ann", 40.0], ["cy", 7.0]])
    );
    assert!(
        site.page("ann", "/rounds/r/messages").contains("Welcome")
            && site.page("sam", "/rounds/r/acts").contains("Oral")
    );
    site.assert_export_agrees();
}
