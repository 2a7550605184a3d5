//! Limits, measurements and clearing up, at every level.

use std::fs;
use std::process::Child;
use std::sync::OnceLock;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use super::host::{Host, Site, User, assert_verdicts, built, names_in};
use crate::support::{children, eventually, signal};

/// The rows after the semicolon hold for no Python program, and so are not run warm.
macro_rules! on_every_host {
    ([$($row:ident),*; $($cold:ident),*]) => {
        on_every_host!([$($row),*, $($cold),*]);
        warm!([$($row),*]);
    };
    ($rows:tt) => {
        cell!(here, Host::as_it_is("preferred"), $rows);
        matrix!(namespaces, "namespaces", "needs root, cgroups and user namespaces", $rows);
        matrix!(landlock, "landlock", "needs root, cgroups and Landlock", $rows);
        cell!(
            docker,
            Host::fixed("landlock", User::DockerRoot, false),
            "needs root and Landlock",
            $rows
        );
        matrix!(unguarded, "off", "needs root and cgroups", $rows);
    };
}

on_every_host!([
    cpu_time_is_that_of_the_whole_tree,
    an_idle_program_is_stopped_and_called_so,
    waiting_for_a_cpu_is_free,
    a_near_miss_in_a_crowd_runs_again,
    touching_too_much_memory_is_stopped,
    only_touched_memory_counts_and_only_once,
    input_and_output_are_not_memory,
    a_flood_of_output_is_stopped,
    exit_codes_and_signals_are_not_limits,
    children_do_not_outlive_their_run,
    nothing_outlives_the_judge,
    the_next_judge_clears_what_a_killed_one_left,
    a_killed_container_costs_a_retry_then_a_judge_error;
    a_small_program_is_measured_as_small
]);

fn site(host: Host) -> Site {
    static PROGRAM: OnceLock<std::path::PathBuf> = OnceLock::new();
    Site::new(host, built(&PROGRAM, "sandbox/program.c"))
}

fn mebibytes(test: &Value) -> f64 {
    test["memory_bytes"].as_f64().unwrap() / f64::from(1 << 20)
}

fn cpu_time_is_that_of_the_whole_tree(host: Host) {
    let site = site(host);
    let tests = site
        .tests(&["spin 20000", "threads 280", "unwaited 200", "spin 100"], "ok")
        .test("--time-limit 0.4");
    assert_verdicts(&tests, "TLE TLE TLE AC");
    assert!((480.0..1500.0).contains(&tests[0]["cpu_ms"].as_f64().unwrap()), "{tests:#}");
    assert!(tests[3]["cpu_ms"].as_f64().unwrap() >= 99.0, "{tests:#}");
}

fn an_idle_program_is_stopped_and_called_so(host: Host) {
    let site = site(host);
    site.write("work/problem.toml", "time_limit = 0.3\nwall_limit = 0.4");
    let tests = site.tests(&["sleep 30000", "starve 0"], "ok").test("");
    assert_verdicts(&tests, "TLE TLE");
    for test in tests.as_array().unwrap() {
        assert!(test["message"].as_str().unwrap().contains("idle"), "{test:#}");
        assert!((400.0..10_000.0).contains(&test["wall_ms"].as_f64().unwrap()), "{test:#}");
    }
}

fn waiting_for_a_cpu_is_free(host: Host) {
    let jobs = 4 * std::thread::available_parallelism().unwrap().get();
    let site = site(host);
    site.write("work/problem.toml", "time_limit = 0.3\nwall_limit = 0.5");
    let tests = site.tests(&vec!["spin 180"; jobs], "ok").test(&format!("-j {jobs}"));
    assert_verdicts(&tests, &vec!["AC"; jobs].join(" "));
}

fn a_near_miss_in_a_crowd_runs_again(host: Host) {
    let site = site(host);
    site.tests(&["spin 505", "sleep 700"], "ok");
    for (jobs, reruns) in [(2, 1), (1, 0)] {
        let document = site.judge(&format!("test program --time-limit 0.5 -j {jobs}"));
        let tests = &document["results"][0]["tests"];
        assert_verdicts(tests, "TLE AC");
        assert_eq!(tests[0]["reruns"].as_u64().unwrap_or(0), reruns, "{tests:#}");
    }
}

fn a_small_program_is_measured_as_small(host: Host) {
    let site = site(host);
    // The large output makes the judge's own process large before the last run.
    let inputs = ["nothing 0", "spin 60", "sleep 60", "blanks 30", "nothing 0"];
    let tests = site.tests(&inputs, "ok").test("-j 1 --memory-limit 4 --time-limit 20");
    assert_verdicts(&tests, "AC AC AC AC AC");
    assert!(tests.as_array().unwrap().iter().all(|test| mebibytes(test) > 0.0), "{tests:#}");
}

fn touching_too_much_memory_is_stopped(host: Host) {
    let site = site(host);
    let inputs = [
        "block 590",
        "loop 590",
        "global 590",
        "shared 590",
        "recurse 7000000",
        "headless 590",
        "block 33",
    ];
    let tests = site.tests(&inputs, "ok").test("--memory-limit 32 --time-limit 20");
    assert_verdicts(&tests, "MLE MLE MLE MLE MLE MLE MLE");
    assert!(tests.as_array().unwrap().iter().all(|test| mebibytes(test) < 500.0), "{tests:#}");
    assert_verdicts(
        &site.tests(&["twins 200"], "ok").test("--memory-limit 256 --time-limit 20"),
        "MLE",
    );
}

fn only_touched_memory_counts_and_only_once(host: Host) {
    let site = site(host);
    let tests = site
        .tests(&["global 100", "heirs 100", "recurse 1000000"], "ok")
        .test("--memory-limit 256 --time-limit 20");
    assert_verdicts(&tests, "AC AC AC");
    assert!(
        [0, 1].iter().all(|&index| (99.0..110.0).contains(&mebibytes(&tests[index]))),
        "{tests:#}"
    );
    assert!(mebibytes(&tests[2]) > 60.0, "{tests:#}");
}

fn input_and_output_are_not_memory(host: Host) {
    let site = site(host);
    let large = |action: &str| format!("{action} 0 large{}", "\n".repeat(100 << 20));
    let inputs =
        [large("stream"), large("map"), large("nothing"), "blanks 60".into(), "stderr 50".into()];
    let tests = site.tests(&inputs, "ok").test("--memory-limit 32 --time-limit 20");
    assert_verdicts(&tests, "AC AC AC AC AC");
}

mod unsampled {
    use super::*;
    on_isolated_hosts!([an_input_that_no_sample_sees_mapped_is_not_memory]);
}

fn an_input_that_no_sample_sees_mapped_is_not_memory(host: Host) {
    let site = site(host);
    for copies_descriptor in [0, 1] {
        let input =
            format!("map-later {copies_descriptor} {}{}", site.tag(), "\n".repeat(40 << 20));
        let mut command = site.tests(&[input], "ok").command("test program -j 1");
        let judge = command.args(["--memory-limit", "16", "--time-limit", "60"]).spawn().unwrap();
        eventually("the program starts", || site.tagged_processes().len() == 1);
        let (program, runner) = (site.tagged_processes()[0], runners(&judge)[0]);
        let tell = |pid: u32, file| fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap();
        signal(runner, Signal::STOP);
        eventually("the runner stops", || tell(runner, "stat").contains(") T "));
        signal(program, Signal::USR1);
        eventually("the program ends, or waits for the runner", || {
            site.tagged_processes().is_empty()
                || tell(program, "syscall").starts_with(&format!("{} ", libc::SYS_mmap))
        });
        signal(runner, Signal::CONT);
        assert_verdicts(&site.finish(judge)["results"][0]["tests"], "AC");
    }
}

fn a_flood_of_output_is_stopped(host: Host) {
    let site = site(host);
    let options = "--output-limit 1 --time-limit 20";
    assert_verdicts(
        &site.tests(&["stdout 2000", "blanks 1", "nothing 0"], "ok").test(options),
        "OLE OLE AC",
    );
    site.write("work/problem.toml", "output_file = 'out.txt'");
    assert_verdicts(&site.tests(&["file 200", "file 2"], "ok").test(options), "OLE OLE");
}

fn exit_codes_and_signals_are_not_limits(host: Host) {
    let tests = site(host)
        .tests(&["exit 124", "exit 137", "raise 9", "raise 24", "raise 6"], "ok")
        .test("");
    assert_verdicts(&tests, "RE RE RE RE RE");
}

fn children_do_not_outlive_their_run(host: Host) {
    let site = site(host);
    let inputs = [0, 50].map(|pause| format!("daemon {pause} {}", site.tag()));
    assert_verdicts(&site.tests(&inputs, "ok").test(""), "AC AC");
}

/// Starts a run of three sleeping processes, and waits until they all exist.
fn start_family(site: &Site, milliseconds: u32) -> Child {
    site.tests(&[format!("family {milliseconds} {}", site.tag())], "ok");
    let judge = site.command("test program --time-limit 60 -j 1").spawn().unwrap();
    eventually("the program starts", || site.tagged_processes().len() == 3);
    judge
}

fn nothing_outlives_the_judge(host: Host) {
    let site = site(host);
    for ending in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut judge = start_family(&site, 100_000);
        signal(judge.id(), ending);
        let status = judge.wait().unwrap();
        if ending == Signal::KILL {
            eventually("all is cleared away", || site.leftovers(judge.id()).is_empty());
        } else {
            assert_eq!((status.code(), site.leftovers(judge.id())), (Some(130), vec![]));
        }
    }
}

fn the_next_judge_clears_what_a_killed_one_left(host: Host) {
    let site = site(host);
    let mut living = start_family(&site, 100_000);
    let family = site.tagged_processes();
    site.tests(&["sleep 100000 doomed"], "ok");
    let mut killed = site.command("test program --time-limit 60 -j 1").spawn().unwrap();
    eventually("its program starts", || {
        runners(&killed).into_iter().flat_map(children).count() > 0
    });
    let keepers = children(killed.id());
    let all = [&[killed.id()][..], &keepers, &runners(&killed)].concat();
    // Stopped first, so that none clears up after another.
    all.iter().for_each(|pid| signal(*pid, Signal::STOP));
    all.iter().rev().for_each(|pid| signal(*pid, Signal::KILL));
    killed.wait().unwrap();
    let left_by = |id: u32| {
        let prefix = format!("judge-{id}-");
        site.leftovers(id).into_iter().filter(|name| name.contains(&prefix)).count()
    };
    let in_use = left_by(living.id());
    assert!(in_use > 0 && left_by(killed.id()) > 0);

    let next = site.tests(&["nothing 0"], "ok").command("test program").output().unwrap();
    assert!(next.status.success());
    assert_eq!((left_by(killed.id()), left_by(living.id())), (0, in_use));
    assert_eq!(site.tagged_processes(), family);
    signal(living.id(), Signal::TERM);
    living.wait().unwrap();
}

fn runners(judge: &Child) -> Vec<u32> {
    children(judge.id()).into_iter().flat_map(children).collect()
}

fn a_killed_container_costs_a_retry_then_a_judge_error(host: Host) {
    let site = site(host);
    for (kills, verdict) in [(1, "AC"), (2, "JE")] {
        let judge = start_family(&site, if kills == 1 { 2000 } else { 100_000 });
        for _ in 0..kills {
            eventually("the program starts", || site.tagged_processes().len() == 3);
            let first = site.tagged_processes();
            signal(runners(&judge)[0], Signal::KILL);
            eventually("the run ends", || {
                site.tagged_processes().iter().all(|pid| !first.contains(pid))
            });
        }
        assert_verdicts(&site.finish(judge)["results"][0]["tests"], verdict);
    }
}

cell!(
    long_namespaces,
    Host::fixed("namespaces", User::Root, true),
    "needs root, cgroups, user namespaces and a minute",
    [twenty_thousand_runs_leave_nothing]
);
cell!(
    long_landlock,
    Host::fixed("landlock", User::Ordinary, false),
    "needs root, Landlock and a minute",
    [twenty_thousand_runs_leave_nothing]
);

fn twenty_thousand_runs_leave_nothing(host: Host) {
    let site = site(host);
    let daemon = format!("daemon 0 {}", site.tag());
    let case = |index: usize| match (index % 1000, index % 10) {
        (1, _) => ("spin 5000", "TLE"),
        (2, _) => ("block 200", "MLE"),
        (3, _) => ("stdout 100", "OLE"),
        (_, 4) => ("wrong 0", "WA"),
        (_, 5) => ("raise 11", "RE"),
        (_, 6) => ("spaced 0", "PE"),
        (_, 7) => (daemon.as_str(), "AC"),
        (_, 8) => ("file 0", "AC"),
        _ => ("nothing 0", "AC"),
    };
    let (inputs, verdicts): (Vec<_>, Vec<_>) = (0..20_000).map(case).unzip();
    site.tests(&inputs, "ok").write("work/broken.c", "not C");
    let options = "-j 2 --compare lines --time-limit 0.3 --memory-limit 16 --output-limit 1";
    let judge = site.command(&format!("test program broken.c {options}")).spawn().unwrap();
    let id = judge.id();
    let host_mounts = fs::read_to_string("/proc/self/mounts").unwrap().lines().count();
    let document = std::thread::scope(|scope| {
        let finishing = scope.spawn(|| site.finish(judge));
        while !finishing.is_finished() {
            let keepers = children(id);
            assert!(keepers.len() <= 2, "{keepers:?}");
            for pid in keepers.into_iter().flat_map(children).chain([id]) {
                let descriptors = names_in(format!("/proc/{pid}/fd").into()).len();
                let mounts = fs::read_to_string(format!("/proc/{pid}/mounts"))
                    .unwrap_or_default()
                    .lines()
                    .count();
                assert!(
                    descriptors < 100 && mounts < host_mounts + 100,
                    "{descriptors} descriptors, {mounts} mounts"
                );
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        finishing.join().unwrap()
    });
    let tests = document["results"][0]["tests"].as_array().unwrap();
    assert_eq!(tests.len(), verdicts.len());
    tests
        .iter()
        .zip(verdicts)
        .for_each(|(test, verdict)| assert_eq!(test["verdict"], verdict, "{test:#}"));
    assert_eq!(document["results"][1]["verdict"], "CE");
}
