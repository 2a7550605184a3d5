//! Tells by their stamps whether files of the host have changed.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use judge_cache::MemoryCache;
use judge_files::{Digest, Key};
use judge_model::{Cancel, Cancelled};
use parking_lot::Mutex;
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::Languages;
use crate::catalog::Family;
use crate::unchanged::LastWalk;
use crate::watched::standard_headers;

/// Beyond this, nothing is taken to be unchanged.
const MOST_ENTRIES: usize = 500_000;
/// Two changes within one tick of the file system's clock may leave the same stamp.
const TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);
const SHARE: f64 = 1.0 / 256.0;

/// How much is looked at below a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Nothing,
    /// What lies directly in it.
    Top,
    /// That, and the whole of the folders that hold the standard headers of C and C++.
    StandardHeaders,
    Whole,
}

pub type Watched = Vec<(PathBuf, Depth)>;

/// Some of the host's files, as they were at one time.
#[derive(Clone, Debug)]
pub struct Survey {
    watched: Arc<Watched>,
    pub(crate) digest: Digest,
}

/// Jobs share a survey that began after they were handed in. So each sees every change from before
/// then, and many that wait together cost one walk.
#[derive(Clone)]
pub struct Surveyor {
    known: Arc<MemoryCache<(Instant, Digest)>>,
    headers: Arc<Mutex<LastWalk>>,
    /// judge's own cache, which changes all the time.
    skipped: Arc<Path>,
    since: Instant,
    /// No job is handed in after `since`.
    is_closed: bool,
}

impl Surveyor {
    pub fn new(skipped: &Path) -> Self {
        let known = Arc::new(MemoryCache::new(|_| SHARE));
        Self {
            known,
            headers: Arc::default(),
            skipped: skipped.into(),
            since: Instant::now(),
            is_closed: false,
        }
    }

    /// For a command that has all its jobs now, and these solutions among them. The standard headers
    /// are the longest walk, so it is made while the sandbox starts.
    pub fn for_solutions(skipped: &Path, languages: &Languages, solutions: &[PathBuf]) -> Self {
        let surveyor = Self { is_closed: true, ..Self::new(skipped) };
        let mut families = solutions.iter().filter_map(|it| languages.of_file(it)?.family);
        if families.any(|it| matches!(it, Family::C | Family::Cpp)) {
            let ahead = surveyor.clone();
            let busy = sched_getcpu();
            // Without the thread, the first build makes the walk.
            _ = std::thread::Builder::new().spawn(move || {
                // The kernel would leave so short a thread on its parent's CPU, and hold that one up.
                if let Ok(mut others) = sched_getaffinity(None) {
                    others.unset(busy);
                    _ = sched_setaffinity(None, &others);
                }
                ahead.survey(standard_headers())
            });
        }
        surveyor
    }

    pub(crate) fn as_of(&self, handed_in: Instant) -> Self {
        Self { since: if self.is_closed { self.since } else { handed_in }, ..self.clone() }
    }

    /// Whether a look at the host that began then will do.
    pub(crate) fn accepts(&self, began: Instant) -> bool {
        began >= self.since
    }

    pub(crate) fn survey(&self, watched: Watched) -> Survey {
        Survey { digest: self.digest(&watched), watched: Arc::new(watched) }
    }

    pub fn is_current(&self, survey: &Survey) -> bool {
        self.digest(&survey.watched) == survey.digest
    }

    /// The standard headers are a part of their own, which many toolchains share.
    fn digest(&self, watched: &Watched) -> Digest {
        let (headers, rest) = watched.iter().partition(|(_, it)| *it == Depth::StandardHeaders);
        Key::new("survey").with(self.part(rest)).with(self.part(headers)).finish()
    }

    fn part(&self, watched: Vec<&(PathBuf, Depth)>) -> Digest {
        let add =
            |key: Key, (path, depth): &&(PathBuf, Depth)| key.with_path(path).with([*depth as u8]);
        let name = watched.iter().fold(Key::new("watched"), add).finish();
        let is_recent = |(began, _): &(Instant, _)| self.accepts(*began);
        let look = || match watched.first() {
            Some((_, Depth::StandardHeaders)) => {
                self.headers.lock().or_else(name, |last| walk(&watched, &self.skipped, last))
            }
            _ => walk(&watched, &self.skipped, &mut LastWalk::default()),
        };
        let make = || Ok::<_, Cancelled>((Instant::now(), look()));
        self.known.get(name, &Cancel::default(), is_recent, make).expect("nothing cancels it").1
    }
}

impl std::fmt::Debug for Surveyor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Surveyor").finish_non_exhaustive()
    }
}

/// Folders are stamped too, so a file that came and went does not bring an earlier digest back.
fn walk(watched: &[&(PathBuf, Depth)], skipped: &Path, last: &mut LastWalk) -> Digest {
    let mut stamps = Stamps::default();
    let mut pending = Vec::new();
    for (path, depth) in watched {
        last.will_stamp(path);
        let found = path.metadata().ok();
        stamps.add(path.as_os_str(), found.as_ref());
        pending.extend(found.filter(Metadata::is_dir).map(|it| (path.clone(), it, *depth)));
    }
    let mut entered = HashSet::new();
    while let Some((folder, found, depth)) = pending.pop() {
        let is_new = entered.insert((found.dev(), found.ino(), depth as u8));
        if depth == Depth::Nothing || !is_new || folder == skipped {
            continue;
        }
        last.will_list(&folder);
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            // Python writes there whenever someone imports a module, and checks it against the source.
            if name == "__pycache__" {
                continue;
            }
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let mut found = if is_link { None } else { entry.metadata().ok() };
            // Either kind of link is also reached from some other folder.
            if found.as_ref().is_none_or(|it| it.is_file() && it.nlink() > 1) {
                last.will_stamp(&entry.path());
                found = entry.path().metadata().ok();
            }
            stamps.add(&name, found.as_ref());
            let enters = depth == Depth::Whole
                || (depth == Depth::StandardHeaders && holds_standard_headers(&name));
            let inner = found.filter(|it| enters && it.is_dir());
            pending.extend(inner.map(|it| (entry.path(), it, Depth::Whole)));
        }
        if stamps.count > MOST_ENTRIES {
            return Key::new("unknown")
                .with_debug(&(std::process::id(), SystemTime::now()))
                .finish();
        }
    }
    // Whatever is read after this cannot change again without changing a stamp.
    std::thread::sleep(stamps.wait);
    Key::new("survey").with(stamps.bytes).finish()
}

pub fn holds_standard_headers(folder: &OsStr) -> bool {
    let name = folder.to_string_lossy();
    ["c++", "bits", "sys", "gnu"].contains(&&*name) || name.contains("-linux-")
}

#[derive(Default)]
struct Stamps {
    bytes: Vec<u8>,
    count: usize,
    /// Until the youngest is a tick old.
    wait: Duration,
}

impl Stamps {
    fn add(&mut self, name: &OsStr, found: Option<&Metadata>) {
        self.count += 1;
        self.bytes.extend_from_slice(name.as_encoded_bytes());
        self.bytes.extend_from_slice(&[0, u8::from(found.is_some())]);
        let Some(found) = found else { return };
        let (seconds, nanoseconds) = (found.ctime().max(0) as u64, found.ctime_nsec() as u64);
        for number in [found.ino(), found.len(), seconds, nanoseconds] {
            self.bytes.extend_from_slice(&number.to_le_bytes());
        }
        let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds as u32);
        let tick = if nanoseconds == 0 { COARSE_TICK } else { TICK };
        self.wait = self.wait.max(tick.saturating_sub(changed.elapsed().unwrap_or(tick)));
    }
}

#[test]
fn each_change_to_the_standard_headers_shows_at_once() {
    let top = tempfile::tempdir().unwrap();
    let path = |name: &str| top.path().join(name);
    std::fs::create_dir_all(path("include/bits/deep")).unwrap();
    ["include/bits/deep/a.h", "soft", "hard"]
        .iter()
        .for_each(|it| std::fs::write(path(it), "").unwrap());
    std::os::unix::fs::symlink(path("soft"), path("include/soft.h")).unwrap();
    std::fs::hard_link(path("hard"), path("include/hard.h")).unwrap();
    let (surveyor, watched) =
        (Surveyor::new(&path("cache")), vec![(path("include"), Depth::StandardHeaders)]);
    let now = || surveyor.as_of(Instant::now()).digest(&watched);
    for changed in [
        "include/bits/deep/a.h",
        "include/bits/deep/new.h",
        "soft",
        "hard",
        "include/bits/deep/a.h",
    ] {
        let before = [now(), now(), now()];
        assert_eq!(before, [before[0]; 3]);
        std::fs::write(path(changed), "changed").unwrap();
        assert_ne!(now(), before[0], "{changed}");
    }
}
