//! A fork of a warm interpreter is to its program what a cold start is.

use serde_json::{Value, json};

use super::host::{Host, Site, User};
use super::ordinary::site;
use crate::support::{Ran, each};

on_isolated_hosts!([
    a_program_cannot_tell,
    its_own_modules_win,
    nothing_passes_to_the_next_run,
    the_interpreter_is_out_of_reach,
    a_cold_run_decides_near_a_limit,
    a_users_own_command_starts_cold
]);

/// Defines `warm`. Only its command line gives a fork away.
const KNOWS: &str = "warm = b'-c' in open('/proc/self/cmdline', 'rb').read().split(b'\\0')\n";

const PROGRAMS: [&str; 19] = [
    "import os, sys
print(sorted(globals()), __name__, os.path.basename(__file__), type(__loader__).__name__, __spec__)
print(sys.argv[1:], sys.path[0] == os.path.dirname(__file__), sys.path[1:], sys._getframe().f_back, sys.exc_info())
print(sys.flags, hash('a'), sorted(sys.modules), sorted(os.environ), os.listdir('/proc/self/fd'), os.listdir())
print(sys.stdin, sys.stdout, sys.stderr, sys.stdin.seekable(), sys.stderr.line_buffering, sys.stdout.errors)",
    "import os, resource, signal
print([resource.getrlimit(it) for it in (0, 1, 3, 4, 7, 8)], [signal.getsignal(it) for it in range(1, 32)])
print(os.getpgid(0) == os.getpid(), [it for it in open('/proc/self/status') if it[:3] in 'Cap Uid Gid NoN Sec'])",
    "def down(n):\n try: return down(n + 1)\n except RecursionError: return n\nprint(down(0))",
    "import collections, sys
print(hasattr(collections, 'abc'), sorted(sys.modules))
import json, random, re, typing
print(sorted(sys.modules), re.__spec__.origin, type(re.__loader__), json.decoder.__name__, collections.abc.Sized)
import ctypes, dataclasses, importlib, pickle, socket
print(pickle.loads(pickle.dumps(re.compile('a'))), importlib.reload(json).dumps([1]))",
    "def fail(): 1 / 0\nprint('before')\nfail()",
    "import atexit, sys\natexit.register(print, 'last')\nsys.exit(3)",
    "raise SystemExit('words')",
    "class Last:\n def __del__(self): print('gone')\nit = Last()\nleft = open(1, 'w', closefd=False)\nleft.write('unflushed')",
    "class Last:\n def __del__(self): print('gone')\nit = Last()\nexit()",
    "import functools, signal, sys, threading
sys.setrecursionlimit(10**6)
@functools.lru_cache(None)
def deep(n): return n and deep(n - 1) + 1
def late(): signal.pthread_kill(threading.main_thread().ident, 0); print(deep(800))
threading.Timer(0.05, late).start()",
    "import multiprocessing\nif __name__ == '__main__': print(multiprocessing.Pool(2).map(abs, [-1, -2]))",
    "import typing\nclass Kept:\n def get(self): pass\ntyping.List[Kept]\nleft = open(1, 'w', closefd=False)\nleft.write('unflushed')",
    "from typing import List\nclass Last:\n def __del__(self): print('gone')\nall: List[Last] = [Last()]",
    "from typing import List\nclass Last:\n def __del__(self): print('gone')\nall: List[Last] = [Last()]\nexit()",
    "import gc\nprint(gc.get_freeze_count())",
    "import sys\nprint('closed')\nsys.stdout.close()",
    "import sys\nsys.stdout = 0",
    "import os\nos.abort()",
    "def (",
];

fn job(source: &str, tests: usize) -> Value {
    json!({"id": 1, "language": "python", "source": source, "tests": vec![json!({"input": "1"}); tests]})
}

fn batch(site: &Site, warm: &str, jobs: &[Value]) -> Vec<Value> {
    site.write("work/jobs", String::from_iter(jobs.iter().map(|it| format!("{it}\n"))));
    let mut command = site.command("batch jobs --fresh -j 1");
    let ran = Ran::from(command.env("JUDGE_WARM", warm).output().unwrap()).exits(0);
    ran.json_lines().as_array().unwrap().clone()
}

fn printed(site: &Site, job: Value) -> String {
    each(&batch(site, "always", &[job])[0]["tests"], "stdout").replace('\n', "")
}

fn a_program_cannot_tell(host: Host) {
    let (site, jobs) = (site(host), PROGRAMS.map(|source| job(source, 1)));
    assert_eq!(printed(&site, job(&format!("{KNOWS}print(warm)"), 2)), "True True");
    let [cold, warm] = ["off", "always"].map(|mode| {
        std::fs::remove_dir_all(site.path("cache")).unwrap();
        std::fs::create_dir(site.path("cache")).unwrap();
        batch(&site, mode, &jobs)
    });
    for ((cold, warm), source) in cold.iter().zip(&warm).zip(PROGRAMS) {
        let fields = ["verdict", "message", "stdout", "stderr", "exit_code", "signal"];
        let seen =
            |it: &Value| (it["message"].clone(), fields.map(|name| it["tests"][0][name].clone()));
        assert_eq!(seen(warm), seen(cold), "{source}");
    }
    assert_eq!(
        each(&warm.into(), "verdict"),
        "AC AC AC AC RE RE RE AC AC AC AC AC AC AC AC AC RE RE CE"
    );
}

fn its_own_modules_win(host: Host) {
    let site = site(host);
    let with = |source: &str, name: &str| {
        let mut job = job(source, 1);
        job["files"] = json!({name: "own = 'mine'"});
        printed(&site, job)
    };
    assert_eq!(with("import json; print(json.own)", "json.py"), "mine");
    let source = "import sys; sys.path.insert(0, sys.path[0] + '/x')\nimport dis; print(dis.own)";
    assert_eq!(with(source, "x/dis.py"), "mine");
}

fn nothing_passes_to_the_next_run(host: Host) {
    let source = "import builtins, json, os, random, sys
places = [vars(builtins), vars(json), vars(sys), os.environ]
print(any('mark' in it for it in places), random.getrandbits(60))
for it in places: it['mark'] = 'left'";
    let all = printed(&site(host), job(source, 4));
    let words = Vec::from_iter(all.split(' '));
    assert!(words.iter().step_by(2).all(|it| *it == "False"), "{all}");
    assert_eq!(std::collections::BTreeSet::from_iter(words).len(), 5, "{all}");
}

/// It only asks whether a signal could be sent.
fn the_interpreter_is_out_of_reach(host: Host) {
    let source = format!(
        "{KNOWS}import os
def can(act, pid):
    try: act(pid); return True
    except OSError: return False
acts = [lambda it: os.kill(it, 0), lambda it: os.killpg(it, 0), lambda it: os.setpgid(0, it)]
acts += [lambda it, name=name: open(f'/proc/{{it}}/{{name}}', 'rb') for name in ('mem', 'fd/0', 'oom_score_adj')]
near = [30000] if os.getppid() == 1 else range(os.getppid() + 1, os.getpid())
own = [it for it in near if can(os.getsid, it) and os.getsid(it) == os.getsid(0)] or near
print(warm, any(can(act, it) for act in acts for it in own), can(acts[0], -1) and os.getppid() == 1)"
    );
    assert_eq!(printed(&site(host), job(&source, 2)), "True False False True False False");
}

fn a_cold_run_decides_near_a_limit(host: Host) {
    let site = site(host);
    let resident = "int(open('/proc/self/statm').read().split()[1]) * 4096";
    let mut job =
        job(&format!("{KNOWS}all = b'x' * ((int(input()) << 20) - {resident})\nprint(warm)"), 0);
    (job["memory_limit"], job["tests"]) = (128.into(), json!([{"input": "64"}, {"input": "125"}]));
    assert_eq!(printed(&site, job.clone()), "True False");
    let source =
        "import time\nend = float(input())\nwhile time.process_time() < end: pass\nprint(warm)";
    job["source"] = format!("{KNOWS}{source}").into();
    (job["time_limit"], job["tests"]) = (2.into(), json!([{"input": "0"}, {"input": "1.97"}]));
    assert_eq!(printed(&site, job), "True False");
}

fn a_users_own_command_starts_cold(host: Host) {
    let site = site(host);
    site.write("work/judge.toml", "languages.python.run = 'python3 -O {main}'");
    assert_eq!(printed(&site, job(&format!("{KNOWS}print(warm, __debug__)"), 1)), "False False");
}
