//! Saves a judge that runs for long from walking the standard headers for each job, by asking inotify.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use judge_files::{Digest, Stamp};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

/// inotify tells of no mount, and of no change that another machine makes.
const TRUSTED: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct LastWalk {
    /// Made for the second walk, since closing it would hold up a short command.
    inotify: Option<OwnedFd>,
    /// What was walked, when, and its digest.
    known: Option<(Digest, Instant, Digest)>,
    /// `None` if some folder is not watched.
    stamps: Option<Vec<(PathBuf, Option<Stamp>)>>,
}

impl LastWalk {
    /// The digest that `walk` would give now. It is to announce each path before it reads that.
    pub fn or_else(&mut self, name: Digest, walk: impl FnOnce(&mut Self) -> Digest) -> Digest {
        // The kernel queues an event before the call that caused it returns.
        let is_quiet = self.drain();
        let holds = |(path, then): &(PathBuf, _)| Stamp::of(path) == *then;
        if let Some((walked, began, digest)) = self.known {
            let is_recent = walked == name && began.elapsed() < TRUSTED;
            if is_recent && is_quiet && self.stamps.as_ref().is_some_and(|it| it.iter().all(holds))
            {
                return digest;
            }
            let create = || inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok();
            self.inotify = self.inotify.take().or_else(create);
        }
        self.stamps = self.inotify.as_ref().map(|_| Vec::new());
        let (began, digest) = (Instant::now(), walk(self));
        self.known = Some((name, began, digest));
        digest
    }

    pub fn will_list(&mut self, folder: &Path) {
        let changes = WatchFlags::ALL_EVENTS
            - WatchFlags::ACCESS
            - WatchFlags::OPEN
            - WatchFlags::CLOSE_NOWRITE;
        if self.inotify.as_ref().is_some_and(|it| inotify::add_watch(it, folder, changes).is_err())
        {
            self.stamps = None;
        }
    }

    /// For a path that can change without an event in a folder that is listed.
    pub fn will_stamp(&mut self, path: &Path) {
        self.stamps.iter_mut().for_each(|it| it.push((path.to_owned(), Stamp::of(path))));
    }

    /// Says whether there was no event.
    fn drain(&self) -> bool {
        let Some(inotify) = &self.inotify else { return false };
        let read = || rustix::io::read(inotify, &mut [0; 4096]);
        let first = read();
        while first.is_ok() && read().is_ok() {}
        first == Err(rustix::io::Errno::AGAIN)
    }
}
