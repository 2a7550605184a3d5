//! Accounts, sessions, and requests from other sites.

use super::*;

fn with(site: &Site, headers: &[&str], route: &str, body: &str) -> Reply {
    let mut connection = site.connect("nobody");
    connection.headers.extend(headers.iter().map(|it| it.replace("HERE", &site.served.address)));
    connection.ask(route, body).unwrap()
}

/// Gives the header that holds the session.
fn log_in(site: &Site, id: &str, password: &str) -> String {
    let reply =
        with(site, &[], "POST /login", &format!("id={id}&password={password}&then=//example.org"));
    assert!(
        reply.head.contains("location: /\r") && reply.head.contains("; httponly; samesite=lax\r"),
        "{reply:?}"
    );
    format!(
        "Cookie: {}",
        reply.head.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap()
    )
}

#[test]
fn accounts_are_made_once_and_only_hashes_are_kept() {
    let site = Site::start("", "");
    assert_eq!(site.folder.json("accounts", 0)["accounts"], json!([]));
    site.folder.judge("accounts --reset an").exits(2).says("the nearest is `ann`");
    let cookie = log_in(&site, "+ANN", &(site.passwords["ann"].to_uppercase() + "+"));
    let stored = Vec::from_iter(
        crate::support::files_below(&site.folder.path(".judge"))
            .iter()
            .flat_map(|it| std::fs::read(it).unwrap()),
    );
    let has = |text: &str| memchr::memmem::find(&stored, text.as_bytes()).is_some();
    assert!(
        has("$argon2id$")
            && !has(&site.passwords["ann"])
            && !has(cookie.rsplit('=').next().unwrap())
    );

    site.folder.write("roster.csv", site.folder.read("roster.csv") + "dee,Student D,\n");
    site.folder
        .write("judge.toml", "staff = [\"aide\"]\n".to_owned() + &site.folder.read("judge.toml"));
    let made = site.folder.json("accounts", 0)["accounts"].take();
    assert_eq!(crate::support::each(&made, "id"), "dee aide");
    site.wait_for_page("sam", "/rounds/r/people", "aide");
    let aide = log_in(&site, "aide", made[1]["password"].as_str().unwrap());
    assert_eq!(with(&site, &[&aide], "GET /rounds/r/staff", "").status, 200);
    site.folder.write("judge.toml", site.folder.read("judge.toml").replace("aide", "Bob"));
    site.folder.judge("accounts").exits(2).says("who is a student on the roster");
}

#[test]
fn a_session_ends_with_a_logout_a_reset_or_the_roster() {
    let mut site = Site::start("", "");
    let [first, second, bobs, cys] =
        ["ann", "ann", "bob", "cy"].map(|id| log_in(&site, id, &site.passwords[id]));
    site.restart("");
    let is_in = |cookie: &str| with(&site, &[cookie], "GET /rounds/r", "").status == 200;
    assert!([&first, &second, &bobs, &cys].iter().all(|it| is_in(it)));
    with(&site, &[&first, "Origin: http://HERE"], "POST /logout", "");
    assert!(!is_in(&first) && is_in(&second));

    site.page("ann", "/");
    let reset = site.ask("sam", "POST /rounds/r/people/ann/password", "").body;
    assert!(!is_in(&second) && site.ask("ann", "GET /", "").status == 401);
    assert!(is_in(&log_in(&site, "ann", &reset.split_once("\"password\">").unwrap().1[..14])));

    site.folder.json("accounts --reset bob", 0);
    eventually("the command's reset holds", || !is_in(&bobs));
    assert_eq!(site.page("sam", "/rounds/r/acts").matches("reset the password of").count(), 2);
    site.folder.write("roster.csv", site.folder.read("roster.csv").replace("cy,Student C,\n", ""));
    eventually("whoever left the roster is out", || !is_in(&cys));
}

#[test]
fn wrong_passwords_lock_out_only_that_id_at_that_address() {
    let site = Site::start("", "");
    let attempt = |id: &str, password: &str, from: &str| {
        with(
            &site,
            &[&format!("X-Forwarded-For: 203.0.113.9, {from}")],
            "POST /login",
            &format!("id={id}&password={password}"),
        )
        .status
    };
    assert_eq!(
        [(); 6].map(|()| attempt("ann", "guess", "192.0.2.1")),
        [401, 401, 401, 401, 401, 429]
    );
    assert_eq!(attempt("Ann", &site.passwords["ann"], "192.0.2.1"), 429);
    assert_eq!(attempt("ann", &site.passwords["ann"], "192.0.2.2"), 303);
    assert_eq!(attempt("bob", &site.passwords["bob"], "192.0.2.1"), 303);
}

#[test]
fn another_site_cannot_send_a_form() {
    let site = Site::start("", "");
    let cookie = log_in(&site, "sam", &site.passwords["sam"]);
    for (headers, status) in [
        (&["Origin: http://HERE"][..], 303),
        (&["Origin: https://judge.example.org", "Sec-Fetch-Site: same-origin"], 303),
        (&[], 403),
        (&["Origin: null"], 403),
        (&["Origin: http://127.0.0.1:1"], 403),
        (&["Origin: http://HERE", "Sec-Fetch-Site: same-site"], 403),
    ] {
        let reply = with(
            &site,
            &[headers, &[&cookie]].concat(),
            "POST /rounds/r/announcements",
            "announcement=Hello",
        );
        assert_eq!(reply.status, status, "{headers:?}");
        assert!(
            reply.head.contains("content-security-policy: default-src 'none'; script-src 'self'"),
            "{}",
            reply.head
        );
    }
    let form = format!("id=ann&password={}", site.passwords["ann"]);
    assert_eq!(with(&site, &["Origin: https://example.org"], "POST /login", &form).status, 403);
    assert!(with(&site, &["Origin: https://HERE"], "POST /login", &form).head.contains("; secure"));
}
