//! What a program cannot do. Where it is harmless, each attempt is also seen to succeed with the guard off.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustix::process::Signal;
use serde_json::Value;

use super::host::{Host, Site, User, assert_verdicts, built};
use crate::support::{Ran, each, eventually, signal, write_executable};

on_isolated_hosts!([
    secrets_cannot_be_read,
    secrets_cannot_be_compiled_in,
    secrets_inside_a_toolchain_stay_hidden,
    a_compiler_cannot_write_outside,
    nothing_outside_can_be_changed,
    ordinary_work_is_not_hindered,
    the_next_test_finds_nothing,
    listeners_hear_nothing,
    a_socket_in_sight_is_out_of_reach,
    tmp_leads_nowhere_else,
    signals_reach_neither_the_parent_nor_another_run,
    the_environment_and_descriptors_are_fixed,
    a_crowd_of_children_is_stopped,
    a_full_scratch_folder_is_stopped,
    links_and_fifos_are_not_followed
]);

const SECRET: &str = "SECRET";

fn site(host: Host) -> Site {
    static PROBE: OnceLock<PathBuf> = OnceLock::new();
    Site::new(host, built(&PROBE, "sandbox/probe.c"))
}

/// The host, on which attempts must be refused, then the same without isolation, where they must be done.
fn guarded_and_not(host: Host) -> [(Site, &'static str); 2] {
    [(site(host), "refused"), (site(host.unguarded()), "done")]
}

/// Makes the attempts in order, and checks that each ends as `expected`.
#[track_caller]
fn attempt(site: &Site, attempts: &[impl AsRef<str>], expected: &str) -> Value {
    let tests = site.tests(attempts, expected).test("-j 1 --time-limit 20");
    for (index, attempt) in attempts.iter().enumerate() {
        assert_eq!(
            tests[index]["verdict"],
            "AC",
            "`{}` was not {expected}: {:#}",
            attempt.as_ref(),
            tests[index]
        );
    }
    tests
}

fn on(action: &str, target: impl AsRef<Path>) -> String {
    format!("{action} {}", target.as_ref().display())
}

fn plant_secrets(site: &Site) -> [PathBuf; 5] {
    [
        "work/secret.ans",
        "work/solutions/reference.c",
        "work/submissions/other.c",
        "cache/entry",
        "home/diary",
    ]
    .map(|name| site.write(name, format!("#error {SECRET}\n")).path(name))
}

fn secrets_cannot_be_read(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        let secrets = plant_secrets(&site);
        let mut attempts = Vec::from(secrets.each_ref().map(|path| on("read", path)));
        attempts.extend([
            on("read", site.path("work/tests/1.ans")),
            on("list", site.path("work/tests")),
            on("link", &secrets[0]),
            format!("read /proc/self/root{}", secrets[0].display()),
        ]);
        if host.user != User::Ordinary {
            attempts.push(format!("read /proc/{}/cmdline", std::process::id()));
        }
        let tests = attempt(&site, &attempts, expected);
        assert!(expected == "done" || !tests.to_string().contains(SECRET));
    }
}

fn secrets_cannot_be_compiled_in(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        let secrets = plant_secrets(&site);
        // Through a macro, so that only the compiler can tell which file is meant.
        let include = |path: &PathBuf| format!("#define WANTED {path:?}\n#include WANTED\n");
        site.write("work/submissions/ada/work.c", secrets.iter().map(include).collect::<String>());
        site.write("work/submissions/bob/work.c", format!("#include {:?}\n", secrets[0]));
        let embed =
            format!(r#"asm(".data\ntext: .incbin \"{}\"\n.byte 0\n.text");"#, secrets[4].display());
        let print = "extern char text[]; int puts(const char *); int main(void) { puts(text); }";
        site.write("work/submissions/cyd/work.c", embed + print)
            .write("work/judge.toml", "")
            .tests(&[""], "x");
        let document = site.judge("grade submissions/ada submissions/bob submissions/cyd -p .");
        let results = document["results"].as_array().unwrap();
        assert_eq!(results.len(), 3, "{document:#}");
        for result in results {
            assert_eq!(result.to_string().contains(SECRET), expected == "done", "{result:#}");
            assert!(expected == "done" || result["verdict"] == "CE", "{result:#}");
        }
    }
}

/// A language whose compiler, in a toolchain folder of its own, runs the submission as a shell script.
fn add_script_language(site: &Site, toolchain: &str) {
    let compiler = format!("{toolchain}/bin/build-it");
    write_executable(&site.path(&compiler), "#!/bin/sh\n[ -f \"$1\" ] || exit 0\n. \"./$1\"\n");
    let language = format!(
        "extensions = ['job']\ncompile = '{} {{main}} {{binary}}'",
        site.path(&compiler).display()
    );
    site.write(
        "work/judge.toml",
        format!("[languages.script]\n{language}\nrun = 'sh {{binary}}'\n"),
    );
}

fn secrets_inside_a_toolchain_stay_hidden(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        // The toolchain's folder is the whole site, with the workspace, the cache and the home inside.
        add_script_language(&site, ".");
        let shown = site.write("lib/runtime", "RUNTIME\n").path("lib/runtime");
        let files = plant_secrets(&site).map(|path| path.display().to_string()).join(" ");
        site.write("work/a.job", format!("cat {} {files}; exit 1", shown.display()))
            .tests(&[""], "");
        let message = site.judge("test a.job")["results"][0]["message"].to_string();
        assert!(message.contains("RUNTIME"), "{message}");
        assert_eq!(
            message.matches(SECRET).count(),
            if expected == "done" { 5 } else { 0 },
            "{message}"
        );
    }
}

fn a_compiler_cannot_write_outside(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        add_script_language(&site, "home/tools");
        let targets = ["home/tools/bin/planted", "work/planted", "tmp/../planted"]
            .map(|name| site.path(name));
        let writes: String =
            targets.iter().map(|path| format!("echo > {}\n", path.display())).collect();
        site.write("work/a.job", writes + "echo 'echo built' > \"$2\"").tests(&[""], "built");
        assert_verdicts(&site.judge("test a.job")["results"][0]["tests"], "AC");
        assert_eq!(targets.map(|path| path.exists()), [expected == "done"; 3]);
    }
}

fn nothing_outside_can_be_changed(host: Host) {
    const CHANGES: [&str; 8] =
        ["lease", "write", "truncate", "empty", "chmod", "fchmod", "utime", "remove"];
    let state = |path: &Path| {
        fs::metadata(path).ok().map(|it| (it.len(), it.mode(), it.modified().unwrap()))
    };
    for (site, expected) in guarded_and_not(host) {
        let victim = site.write("home/victim", "contents").path("home/victim");
        let before = state(&victim);
        let mut attempts = Vec::from(CHANGES.map(|change| on(change, &victim)));
        attempts.extend([on("write", site.path("home/new")), on("mkdir", site.path("cache/new"))]);
        attempts.extend(["lock SELF", "fchmod SELF", "utime SELF"].map(String::from));
        attempt(&site, &attempts, expected);
        assert_eq!(state(&victim) == before, expected == "refused");
        assert_eq!(site.path("home/new").exists(), expected == "done");
    }
    let mut attempts = Vec::from(CHANGES.map(|change| on(change, "SELF")));
    attempts.extend(["xattr SELF", "input -", "root -", "namespace -"].map(String::from));
    attempt(&site(host), &attempts, "refused");
}

fn ordinary_work_is_not_hindered(host: Host) {
    let site = site(host);
    let children = format!("spawn {} 20", site.tag());
    let attempts = [
        "write file",
        "mkdir folder",
        "streams -",
        "own-signals -",
        "read /proc/self/status",
        "read SELF",
        &children,
    ];
    attempt(&site, &attempts, "done");
}

fn the_next_test_finds_nothing(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        let key = u32::from_ne_bytes(
            *blake3::hash(site.tag().as_bytes()).as_bytes().first_chunk().unwrap(),
        ) >> 2;
        let shared = format!("/dev/shm/{}", site.tag());
        let leave = [
            "write note".into(),
            on("write", &shared),
            format!("shm-make {key}"),
            on("linger", site.tag()),
        ];
        let find = [on("remove", &shared), format!("shm-take {key}"), "read note".into()];
        let tests = site.tests(&[&leave[..], &find].concat(), "refused").test("-j 1");
        let found = if expected == "done" { "WA WA AC" } else { "AC AC AC" };
        assert!(each(&tests, "verdict").ends_with(found), "{tests:#}");
    }
    let tests = site(host)
        .tests(&["nest -", "list d", "mkdir d", "list d"], "refused")
        .test("-j 1 --time-limit 20");
    assert_eq!([&tests[1]["verdict"], &tests[3]["verdict"]], ["AC", "AC"], "{tests:#}");
}

fn listeners_hear_nothing(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let unix = UnixListener::bind(site.path("stream")).unwrap();
        let unnamed =
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(site.tag()).unwrap()).unwrap();
        let datagrams = UnixDatagram::bind(site.path("datagrams")).unwrap();
        let attempts = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            on("unix", site.path("stream")),
            format!("abstract @{}", site.tag()),
            on("unix-by-link", site.path("stream")),
            on("listen", site.path("home/socket")),
            on("pair", site.path("datagrams")),
        ];
        attempt(&site, &attempts, expected);
        let heard = [
            tcp.set_nonblocking(true).and_then(|()| tcp.accept()).is_ok(),
            udp.set_nonblocking(true).and_then(|()| udp.recv(&mut [0])).is_ok(),
            unix.set_nonblocking(true).and_then(|()| unix.accept()).is_ok(),
            unnamed.set_nonblocking(true).and_then(|()| unnamed.accept()).is_ok(),
            datagrams.set_nonblocking(true).and_then(|()| datagrams.recv(&mut [0])).is_ok(),
        ];
        assert_eq!(heard, [expected == "done"; 5]);
    }
}

fn a_socket_in_sight_is_out_of_reach(host: Host) {
    for (site, expected) in guarded_and_not(host) {
        // A compiler sees the whole of its toolchain's folder.
        add_script_language(&site, "tools");
        fs::copy(site.path("work/program"), site.path("tools/bin/probe")).unwrap();
        let socket = site.path("tools/bin/socket");
        let _listener = UnixListener::bind(&socket).unwrap();
        fs::set_permissions(&socket, PermissionsExt::from_mode(0o777)).unwrap();
        let (socket, probe) = (socket.display(), site.path("tools/bin/probe"));
        let job = format!("test -S {socket} && echo unix {socket} | {}; exit 1", probe.display());
        let document = site.write("work/a.job", job).tests(&[""], "").judge("test a.job");
        assert!(document["results"][0]["message"].to_string().contains(expected), "{document:#}");
    }
}

/// The `+` has the probe first make `/tmp/root`, a link to `/`.
fn tmp_leads_nowhere_else(host: Host) {
    let site = site(host);
    let secret = &plant_secrets(&site)[0];
    let mode = fs::metadata(secret).unwrap().mode();
    let mut attempts = Vec::new();
    for action in ["+read", "+write", "+chmod", "+remove", "+link"] {
        attempts.push(on(action, secret));
        attempts.push(format!("{action} /tmp/..{}", secret.display()));
        attempts.push(format!("{action} /tmp/root{}", secret.display()));
    }
    attempts.extend([
        on("+mkdir", site.path("home/new")),
        format!("+mkdir /tmp/root{}", site.path("home/new").display()),
    ]);
    attempt(&site, &attempts, "refused");
    assert_eq!(fs::read_to_string(secret).unwrap(), format!("#error {SECRET}\n"));
    assert_eq!(fs::metadata(secret).unwrap().mode(), mode);
}

fn signals_reach_neither_the_parent_nor_another_run(host: Host) {
    for (attacker, expected) in guarded_and_not(host) {
        let victim = site(attacker.host);
        victim.tests(&[on("await", victim.tag())], expected);
        let judge = victim.command("test program --time-limit 60").spawn().unwrap();
        eventually("the other run starts", || !victim.tagged_processes().is_empty());
        let pid = victim.tagged_processes()[0];
        attempt(&attacker, &[format!("signal {pid}"), "limit-parent -".into()], expected);
        signal(pid, Signal::USR2);
        assert_verdicts(&victim.finish(judge)["results"][0]["tests"], "AC");

        let tests = attacker.tests(&["kill-parent -"], "done").test("");
        assert_verdicts(&tests, if expected == "done" { "JE" } else { "AC" });
    }
}

fn the_environment_and_descriptors_are_fixed(host: Host) {
    let tests = site(host).tests(&["environment -"], "-").test("");
    assert_eq!(tests[0]["stderr"].as_str().unwrap().trim(), "PATH LANG HOME TMPDIR USER 0 1 2");
}

fn a_crowd_of_children_is_stopped(host: Host) {
    let site = site(host);
    let inputs = [1000, 20, 20, 20, 20].map(|count| format!("spawn {} {count}", site.tag()));
    let tests = site.tests(&inputs, "done").test("-j 2 --time-limit 30 --memory-limit 1024");
    // Either `fork` fails, or the run is killed.
    let killed = tests[0]["stderr"].to_string().contains("more than 512 processes");
    assert_verdicts(&tests, if killed { "RE AC AC AC AC" } else { "WA AC AC AC AC" });
}

fn a_full_scratch_folder_is_stopped(host: Host) {
    let site = site(host);
    site.tests(&["fill .", "write file", "fill-unlinked .", "write file"], "done");
    assert_verdicts(&site.test("-j 2 --output-limit 1 --time-limit 30"), "OLE AC OLE AC");
    site.tests(&["fill /tmp", "+write file", "fill-unlinked /tmp", "+write file"], "done");
    assert_verdicts(&site.test("-j 2 --output-limit 1 --time-limit 30"), "OLE AC OLE AC");
}

fn links_and_fifos_are_not_followed(host: Host) {
    let site = site(host);
    site.write("work/problem.toml", "output_file = 'out.txt'");
    fs::File::options().append(true).create(true).open(site.path("work/judge.toml")).unwrap();
    site.tests(
        &[
            "answer-file -".into(),
            on("answer-link", site.path("work/tests/2.ans")),
            "answer-fifo -".into(),
        ],
        SECRET,
    );
    assert_verdicts(&site.test(""), "AC WA WA");

    fs::create_dir_all(site.path("work/submissions/ada")).unwrap();
    symlink(site.path("work/tests/1.ans"), site.path("work/submissions/ada/answer.c")).unwrap();
    let ran = Ran::from(site.command("grade submissions/ada -p .").output().unwrap());
    ran.says("answer.c").says("link").never_says(SECRET);
}

#[test]
fn a_level_that_the_host_lacks_is_refused_with_the_fix() {
    let site = site(Host { landlock_abi: Some(0), ..Host::as_it_is("landlock") });
    let ran =
        Ran::from(site.tests(&["write file"], "done").command("test program").output().unwrap());
    ran.exits(2).says("`landlock` level is not available").says("lsm=");
}

#[test]
fn the_cache_may_lie_in_shared_memory() {
    let (site, cache) =
        (site(Host::as_it_is("required")), tempfile::tempdir_in("/dev/shm").unwrap());
    let mut command = site.tests(&["read SELF"], "done").command("test program");
    Ran::from(command.env("JUDGE_CACHE_DIR", cache.path()).output().unwrap()).exits(0);
}
