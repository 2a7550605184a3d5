//! Runs `judge` at a chosen level, as a chosen user, with or without a cgroup.

use std::fs;
use std::os::unix::fs::lchown;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use rustix::process::geteuid;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{JUDGE, REPOSITORY, Ran, each, within, write_executable};

/// Owns nothing on the host.
const ORDINARY_ID: u32 = 54_321;
const DOCKER_CAPABILITIES: &str = "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,\
    +setpcap,+net_bind_service,+net_raw,+sys_chroot,+mknod,+audit_write,+setfcap";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum User {
    Current,
    Root,
    /// With the capabilities that Docker leaves it by default.
    DockerRoot,
    Ordinary,
}

#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub policy: &'static str,
    pub user: User,
    /// `None` takes what the host offers.
    pub cgroup: Option<bool>,
    pub landlock_abi: Option<u32>,
    /// `program` is started by a Python script that is a fork of a warm interpreter.
    pub is_warm: bool,
}

impl Host {
    pub const fn as_it_is(policy: &'static str) -> Self {
        Self { policy, user: User::Current, cgroup: None, landlock_abi: None, is_warm: false }
    }

    pub const fn fixed(policy: &'static str, user: User, cgroup: bool) -> Self {
        Self { policy, user, cgroup: Some(cgroup), landlock_abi: None, is_warm: false }
    }

    pub const fn warm(self) -> Self {
        Self { is_warm: true, ..self }
    }

    pub fn unguarded(self) -> Self {
        Self { policy: "off", ..self }
    }
}

/// Makes a module of tests, one for each row, on one host.
macro_rules! cell {
    ($name:ident, $host:expr, [$($row:ident),*]) => {
        mod $name {
            $(#[test] fn $row() { use super::*; super::$row($host) })*
        }
    };
    ($name:ident, $host:expr, $needs:literal, [$($row:ident),*]) => {
        mod $name {
            $(#[test] #[ignore = $needs] fn $row() { use super::*; super::$row($host) })*
        }
    };
}

/// One level as root and as an ordinary user, with and without a cgroup.
macro_rules! matrix {
    ($name:ident, $policy:literal, $needs:literal, $rows:tt) => {
        mod $name {
            use super::*;
            cell!(root_cgroup, Host::fixed($policy, User::Root, true), $needs, $rows);
            cell!(root_watched, Host::fixed($policy, User::Root, false), $needs, $rows);
            cell!(user_cgroup, Host::fixed($policy, User::Ordinary, true), $needs, $rows);
            cell!(user_watched, Host::fixed($policy, User::Ordinary, false), $needs, $rows);
        }
    };
}

/// Both levels, by way of a warm interpreter. With namespaces, an ordinary user's is the less apart from programs.
macro_rules! warm {
    ($rows:tt) => {
        mod warm {
            use super::*;
            const NAMESPACES: Host = Host::fixed("namespaces", User::Ordinary, false).warm();
            const LANDLOCK: Host = Host::fixed("landlock", User::Root, true).warm();
            cell!(namespaces, NAMESPACES, "needs root and user namespaces", $rows);
            cell!(landlock, LANDLOCK, "needs root, cgroups and Landlock", $rows);
        }
    };
}

/// Both levels, and the lesser hosts on which `landlock` is usual.
macro_rules! on_isolated_hosts {
    ($rows:tt) => {
        cell!(here, Host::as_it_is("required"), $rows);
        warm!($rows);
        matrix!(namespaces, "namespaces", "needs root, cgroups and user namespaces", $rows);
        matrix!(landlock, "landlock", "needs root, cgroups and Landlock", $rows);
        cell!(
            docker,
            Host::fixed("landlock", User::DockerRoot, false),
            "needs root and Landlock",
            $rows
        );
        cell!(
            first_landlock_abi,
            Host { landlock_abi: Some(1), ..Host::fixed("landlock", User::Ordinary, false) },
            "needs root and Landlock",
            $rows
        );
    };
}

/// A folder with a home, a cache, a temporary folder, and a problem in `work` that holds `program`.
pub struct Site {
    pub host: Host,
    /// Shell words that go before the judge's.
    pub launcher: String,
    root: TempDir,
    /// Cgroups made beneath the test's own, in which the judge starts.
    delegated: Vec<PathBuf>,
}

impl Site {
    pub fn new(host: Host, program: &Path) -> Self {
        assert!(host.user == User::Current || geteuid().is_root(), "this test needs root");
        let (launcher, delegated) = Default::default();
        let mut site = Self { host, launcher, root: TempDir::new().unwrap(), delegated };
        for folder in ["home", "cache", "tmp", "work/tests"] {
            fs::create_dir_all(site.path(folder)).unwrap();
        }
        write_executable(&site.path("work/program"), fs::read(program).unwrap());
        if host.is_warm {
            site.add_starter(program);
        }
        if host.user == User::Ordinary && host.cgroup == Some(true) {
            site.delegate_cgroups();
        }
        site
    }

    /// It undoes only what Python does to any process, warm or cold.
    fn add_starter(&self, program: &Path) {
        let copy = self.path("bin/program");
        write_executable(&copy, fs::read(program).unwrap());
        self.write("work/judge.toml", format!("languages.python.readable = [{copy:?}]"));
        let starter = format!(
            "import os, signal\n\
             for it in (signal.SIGPIPE, signal.SIGXFSZ): signal.signal(it, signal.SIG_DFL)\n\
             own = {{name: it for name, it in os.environ.items() if not name.startswith('PY')}}\n\
             os.execve({copy:?}, ['program'], own)\n"
        );
        self.write("work/starter.py", starter);
    }

    fn delegate_cgroups(&mut self) {
        for own in own_cgroups() {
            let group =
                own.join(format!("test{}", self.root.path().file_name().unwrap().display()));
            fs::create_dir(&group).unwrap();
            self.delegated.push(group.clone());
            for name in
                ["", "cgroup.procs", "tasks"].into_iter().filter(|name| group.join(name).exists())
            {
                lchown(group.join(name), Some(ORDINARY_ID), Some(ORDINARY_ID)).unwrap();
            }
        }
    }

    /// Puts the judge and all that it starts in a new cgroup, with that much memory.
    pub fn cap_memory(&mut self, bytes: u64) {
        let has_memory = |own: &PathBuf| own.join("memory.stat").exists();
        let group = own_cgroups().into_iter().find(has_memory).unwrap().join(self.tag());
        fs::create_dir(&group).unwrap();
        self.delegated.push(group.clone());
        let version_2 = [("memory.max", bytes), ("memory.swap.max", 0)];
        let version_1 = [("memory.limit_in_bytes", bytes), ("memory.swappiness", 0)];
        for (name, value) in version_2.into_iter().chain(version_1) {
            if group.join(name).exists() {
                fs::write(group.join(name), value.to_string()).unwrap();
            }
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// A name for processes that no other test uses.
    pub fn tag(&self) -> String {
        self.root.path().file_name().unwrap().to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// Replaces the tests with one for each input, all with the same answer.
    pub fn tests(&self, inputs: &[impl AsRef<str>], answer: &str) -> &Self {
        fs::remove_dir_all(self.path("work/tests")).unwrap();
        for (index, input) in inputs.iter().enumerate() {
            self.write(&format!("work/tests/{}.in", index + 1), format!("{}\n", input.as_ref()));
            self.write(&format!("work/tests/{}.ans", index + 1), format!("{answer}\n"));
        }
        self
    }

    pub fn hand_over(&self) {
        if self.host.user == User::Ordinary {
            for entry in walkdir::WalkDir::new(self.root.path()) {
                lchown(entry.unwrap().path(), Some(ORDINARY_ID), Some(ORDINARY_ID)).unwrap();
            }
        }
    }

    /// `judge` runs as the command's own process. It inherits descriptor 7, as from a careless parent.
    pub fn command(&self, arguments: &str) -> Command {
        self.hand_over();
        let join = |group: &PathBuf| format!("echo $$ > '{}/cgroup.procs'\n", group.display());
        let mut script: String = self.delegated.iter().map(join).collect();
        // By descriptor, because the ordinary user may have no way to the build folder.
        script += "judge=$1; shift; exec 7< \"$judge\" ";
        script += &format!("{} ", self.launcher);
        script += &match self.host.user {
            User::DockerRoot => format!("setpriv --bounding-set {DOCKER_CAPABILITIES} \"$judge\""),
            User::Ordinary => format!(
                "setpriv --reuid {ORDINARY_ID} --regid {ORDINARY_ID} --clear-groups /proc/self/fd/7"
            ),
            _ => "\"$judge\"".into(),
        };
        let mut command = Command::new("sh");
        command.args(["-ec", &format!("{script} \"$@\""), "sh", JUDGE]);
        let started = if self.host.is_warm { "starter.py" } else { "program" };
        let words = shlex::split(arguments).unwrap().into_iter();
        command.envs(self.host.is_warm.then_some(("JUDGE_WARM", "always")));
        command.args(words.map(|it| if it == "program" { started.into() } else { it })).args([
            "--json",
            "--sandbox",
            self.host.policy,
        ]);
        command
            .current_dir(self.path("work"))
            .env("JUDGE_SETTINGS", "off")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for (variable, folder) in
            [("HOME", "home"), ("JUDGE_CACHE_DIR", "cache"), ("TMPDIR", "tmp")]
        {
            command.env(variable, self.path(folder));
        }
        if self.host.user == User::Ordinary {
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command.envs(self.host.landlock_abi.map(|abi| ("JUDGE_LANDLOCK_ABI", abi.to_string())));
        command.envs(self.host.cgroup.map(|used| ("JUDGE_CGROUP", if used { "" } else { "off" })));
        command
    }

    /// The JSON document, once it is seen that the host was as asked and nothing is left behind.
    #[track_caller]
    pub fn finish(&self, judge: Child) -> Value {
        let id = judge.id();
        let document = Ran::from(judge.wait_with_output().unwrap()).json();
        match self.host.policy {
            "off" => assert_eq!(document["isolation"], "none", "{document}"),
            "required" | "preferred" => assert!(document["isolation"].is_string(), "{document}"),
            level => assert_eq!(document["isolation"], level, "{document}"),
        }
        if let Some(cgroup) = self.host.cgroup {
            assert_eq!(document["accounting"].as_str().unwrap().starts_with("cgroup"), cgroup);
        }
        assert_eq!(self.leftovers(id), [""; 0]);
        document
    }

    #[track_caller]
    pub fn judge(&self, arguments: &str) -> Value {
        self.finish(self.command(arguments).spawn().unwrap())
    }

    /// The results of `program`, test by test.
    #[track_caller]
    pub fn test(&self, options: &str) -> Value {
        self.judge(&format!("test program {options}"))["results"][0]["tests"].take()
    }

    /// Temporary files, mounts and cgroups of the judge with that id, and processes named by [`Self::tag`].
    pub fn leftovers(&self, judge: u32) -> Vec<String> {
        let prefix = format!("judge-{judge}-");
        let cgroups = own_cgroups().into_iter().chain(self.delegated.clone()).flat_map(names_in);
        let mounts = fs::read_to_string("/proc/self/mounts").unwrap();
        let named =
            cgroups.chain(mounts.lines().map(Into::into)).filter(|name| name.contains(&prefix));
        let processes = self.tagged_processes().into_iter().map(|pid| format!("process {pid}"));
        named.chain(names_in(self.path("tmp"))).chain(processes).collect()
    }

    pub fn tagged_processes(&self) -> Vec<u32> {
        let all = names_in("/proc".into()).into_iter().filter_map(|name| name.parse().ok());
        let living = format!("({}) ", self.tag());
        all.filter(|pid| {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            stat.split_once(&living).is_some_and(|(_, state)| !state.starts_with('Z'))
        })
        .collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        for group in &self.delegated {
            within(Duration::from_secs(5), || fs::remove_dir(group).ok());
        }
    }
}

pub fn names_in(folder: PathBuf) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

fn own_cgroups() -> Vec<PathBuf> {
    let unified = Path::new("/sys/fs/cgroup/cgroup.controllers").exists();
    let folder = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let used = controllers.split(',').any(|name| ["memory", "cpuacct", "pids"].contains(&name));
        (used || unified).then(|| format!("/sys/fs/cgroup/{controllers}{path}").into())
    };
    fs::read_to_string("/proc/self/cgroup").unwrap().lines().filter_map(folder).collect()
}

/// Builds a C fixture, given by its path below `tests`, unless that is done.
pub fn built(once: &'static OnceLock<PathBuf>, name: &str) -> &'static Path {
    once.get_or_init(|| {
        let source = Path::new(REPOSITORY).join("tests").join(name);
        let digest = blake3::hash(&fs::read(&source).unwrap()).to_hex();
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fixture-{digest}"));
        if !program.exists() {
            let staged = program.with_extension(std::process::id().to_string());
            let compiler = Command::new("cc")
                .args(["-O1", "-w", "-pthread", "-o"])
                .args([&staged, &source])
                .status();
            assert!(compiler.unwrap().success());
            fs::rename(staged, &program).unwrap();
        }
        program
    })
}

#[track_caller]
pub fn assert_verdicts(tests: &Value, expected: &str) {
    assert_eq!(each(tests, "verdict"), expected, "{tests:#}");
}
