//! One cgroup for each container, beneath the judge's own. No existing cgroup is changed.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_model::Accounting;
use rustix::fs::{Access, access};
use serde::{Deserialize, Serialize};

use crate::cookie::Cookie;
use crate::spec::TASK_LIMIT;
use crate::system::{Doing, kernel_text, keyed_number};

/// Where a cgroup lies. Version 1 has a folder for each controller.
#[derive(Clone, Serialize, Deserialize)]
pub struct Paths {
    unified: bool,
    cpu: OsString,
    /// `None` where memory cannot be capped.
    pub memory: Option<OsString>,
    /// `None` where the number of tasks cannot.
    pub pids: Option<OsString>,
}

impl Paths {
    /// The judge's own cgroup, if others may be made beneath it.
    pub fn own() -> io::Result<Self> {
        let (memberships, mounts) =
            (kernel_text("/proc/self/cgroup"), kernel_text("/proc/self/mountinfo"));
        let writable = |controller, procs| -> io::Result<OsString> {
            let folder = locate(&memberships, &mounts, controller)
                .ok_or_else(|| io::Error::other("no cgroup file system is mounted"))?;
            for path in [&folder, &folder.join(procs)] {
                access(path, Access::WRITE_OK).doing(folder.display())?;
            }
            Ok(folder.into())
        };
        let version_1 = |controller| writable(controller, "tasks");
        if let (Ok(cpu), Ok(memory)) = (version_1("cpuacct"), version_1("memory")) {
            let pids = version_1("pids").ok();
            return Ok(Self { unified: false, cpu, memory: Some(memory), pids });
        }
        let folder = writable("", "cgroup.procs")?;
        if kernel_text(Path::new(&folder).join("cgroup.type")).contains("threaded") {
            return Err(io::Error::other("the judge's cgroup is threaded"));
        }
        let offered = kernel_text(Path::new(&folder).join("cgroup.subtree_control"));
        let with = |name| offered.split_whitespace().any(|it| it == name).then(|| folder.clone());
        Ok(Self { unified: true, memory: with("memory"), pids: with("pids"), cpu: folder })
    }

    pub fn accounting(&self) -> Accounting {
        if self.unified { Accounting::CgroupV2 } else { Accounting::CgroupV1 }
    }

    pub fn child(&self, name: &OsStr) -> Self {
        let below = |folder: &OsString| Path::new(folder).join(name).into_os_string();
        let [memory, pids] = [&self.memory, &self.pids].map(|folder| folder.as_ref().map(below));
        Self { unified: self.unified, cpu: below(&self.cpu), memory, pids }
    }

    pub fn create(&self, cookie: Cookie) -> io::Result<()> {
        self.folders()
            .try_for_each(|folder| cookie.make_folder(folder, 0o755).doing(folder.display()))
    }

    pub fn remove(&self) {
        self.folders().for_each(|folder| remove(folder, || ()));
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let all = [&self.cpu].into_iter().chain(&self.memory).chain(&self.pids);
        BTreeSet::from_iter(all.map(Path::new)).into_iter()
    }
}

/// `meanwhile` is called each time that processes are in the way. A killed one takes a moment to leave.
fn remove(folder: &Path, meanwhile: impl Fn()) {
    for _ in 0..200 {
        match fs::remove_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => meanwhile(),
            _ => break,
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// For the cgroup of a judge that is gone, which can hold only programs that it started.
pub fn remove_with_processes(folder: &Path) {
    remove(folder, || {
        let members = kernel_text(folder.join("cgroup.procs"));
        // Those of another PID namespace read as 0.
        let pids = members.lines().filter_map(|line| line.parse().ok()).filter(|pid| *pid > 0);
        pids.for_each(|pid| Cookie::default().kill(pid));
    });
}

fn set(file: &Path, value: u64, cookie: Cookie) -> io::Result<()> {
    cookie.open(file, libc::O_WRONLY)?.write_all(value.to_string().as_bytes())
}

/// The folder of our cgroup for a version 1 controller, or with an empty name for version 2.
fn locate(memberships: &str, mounts: &str, controller: &str) -> Option<PathBuf> {
    let lists = |list: &str| list.split(',').any(|name| name == controller);
    let own = memberships.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        lists(controllers).then_some(Path::new(path))
    })?;
    mounts.lines().find_map(|line| {
        let (mount, file_system) = line.split_once(" - ")?;
        let matches = match file_system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => controller.is_empty(),
            ["cgroup", _, options] => lists(options),
            _ => false,
        };
        let mut fields = mount.split(' ').skip(3);
        let (root, point) = (fields.next()?, fields.next()?);
        let below = own.strip_prefix(root).ok().filter(|below| !below.starts_with(".."))?;
        matches.then(|| Path::new(point).join(below))
    })
}

/// A cgroup as its helper uses it. It serves run after run, so its counters are read as differences.
pub struct Cgroup {
    paths: Paths,
    /// A process joins by writing `0` to each.
    pub join_files: Vec<File>,
    /// For version 2, where a process can be born inside.
    pub folder: Option<File>,
    cpu: File,
    cpu_before: Duration,
    memory_cap: u64,
    kills_before: u64,
    capped_before: u64,
}

#[derive(Clone, Copy)]
pub enum OomCause {
    OwnCap,
    Host,
}

impl Cgroup {
    pub fn open(paths: Paths, cookie: Cookie) -> io::Result<Self> {
        // Moving one thread by `tasks` spares a lock on which `cgroup.procs` waits for milliseconds.
        let (join_file, cpu) =
            if paths.unified { ("cgroup.procs", "cpu.stat") } else { ("tasks", "cpuacct.usage") };
        let join_files =
            paths.folders().map(|folder| cookie.open(&folder.join(join_file), libc::O_WRONLY));
        if let Some(folder) = &paths.pids {
            set(&Path::new(folder).join("pids.max"), TASK_LIMIT as u64, cookie)?;
        }
        if let Some(folder) = &paths.memory {
            // Absent from a kernel without swap.
            let swap = if paths.unified { "memory.swap.max" } else { "memory.swappiness" };
            let _ = set(&Path::new(folder).join(swap), 0, cookie);
        }
        Ok(Self {
            join_files: join_files.collect::<io::Result<_>>()?,
            folder: paths.unified.then(|| File::open(&paths.cpu)).transpose()?,
            cpu: File::open(Path::new(&paths.cpu).join(cpu))?,
            cpu_before: Duration::ZERO,
            memory_cap: 0,
            kills_before: 0,
            capped_before: 0,
            paths,
        })
    }

    /// Starts afresh, so that pages which outlive a run take no room from the next.
    pub fn renew(&mut self, cookie: Cookie) -> io::Result<()> {
        if self.paths.memory.is_some() {
            self.paths.remove();
            self.paths.create(cookie)?;
            *self = Self::open(self.paths.clone(), cookie)?;
        }
        Ok(())
    }

    pub fn begin_run(&mut self, memory_cap: u64, cookie: Cookie) -> io::Result<()> {
        if self.memory_cap != memory_cap
            && let Some(file) = self.memory_file("memory.max", "memory.limit_in_bytes")
        {
            set(&file, memory_cap, cookie).doing("setting the cgroup's memory limit")?;
            self.memory_cap = memory_cap;
        }
        Ok(())
    }

    pub fn reset_cpu(&mut self) {
        self.cpu_before += self.cpu();
    }

    pub fn cpu(&self) -> Duration {
        let mut bytes = [0; 64];
        let length = self.cpu.read_at(&mut bytes, 0).unwrap_or(0);
        let text = String::from_utf8_lossy(&bytes[..length]);
        let total = if self.paths.unified {
            keyed_number(&text, "usage_usec").map(Duration::from_micros)
        } else {
            text.trim().parse().ok().map(Duration::from_nanos)
        };
        total.unwrap_or_default().saturating_sub(self.cpu_before)
    }

    /// What its processes have mapped now. The cgroup's own peak would include the page cache.
    pub fn resident(&self) -> Option<u64> {
        let text = kernel_text(self.memory_file("memory.stat", "memory.stat")?);
        let keys =
            if self.paths.unified { ["anon", "file_mapped"] } else { ["rss", "mapped_file"] };
        keys.into_iter().map(|key| keyed_number(&text, key)).sum()
    }

    pub fn has_memory(&self) -> bool {
        self.paths.memory.is_some()
    }

    /// Why the kernel killed a process for memory since the last call, if it did.
    pub fn memory_kill(&mut self) -> Option<OomCause> {
        let events = kernel_text(self.memory_file("memory.events", "memory.oom_control")?);
        let kills = keyed_number(&events, "oom_kill")?;
        if std::mem::replace(&mut self.kills_before, kills) == kills {
            return None;
        }
        // Kills by the host, or by a cgroup above, count too. Only reaching our own cap raises this.
        let capped = match self.paths.unified {
            true => keyed_number(&events, "max")?,
            false => kernel_text(self.memory_file("", "memory.failcnt")?).trim().parse().ok()?,
        };
        let is_own = std::mem::replace(&mut self.capped_before, capped) < capped;
        Some(if is_own { OomCause::OwnCap } else { OomCause::Host })
    }

    fn memory_file(&self, version_2: &str, version_1: &str) -> Option<PathBuf> {
        let name = if self.paths.unified { version_2 } else { version_1 };
        Some(Path::new(self.paths.memory.as_ref()?).join(name))
    }
}

#[test]
fn our_cgroup_is_found_under_the_mount_that_shows_it() {
    let memberships = "4:memory:/docker/a/b\n2:cpu,cpuacct:/\n0::/user.slice/app.scope\n";
    let mounts = "1 0 0:1 /docker/a /cg/memory rw - cgroup cgroup rw,memory\n\
                  2 0 0:2 / /cg/cpu rw shared:5 - cgroup cgroup rw,cpu,cpuacct\n\
                  3 0 0:3 / /cg/unified rw - cgroup2 cgroup2 rw\n";
    let found = |controller| locate(memberships, mounts, controller);
    assert_eq!(found("memory"), Some("/cg/memory/b".into()));
    assert_eq!(found("cpuacct"), Some("/cg/cpu".into()));
    assert_eq!(found(""), Some("/cg/unified/user.slice/app.scope".into()));
    assert_eq!(found("pids"), None);
    assert_eq!(locate("0::/../outside\n", mounts, ""), None);
}
