//! Keeps the cache within its limit.
//!
//! A ledger holds its size, so the entries are listed only when it is over the limit or in doubt.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use crate::Pin;
use crate::cache::{Cache, PACKAGES, STAGING};
use crate::disk::remove;
use crate::inventory::{Amount, entries_of};

const LEDGER: &str = "size";
const BLOCK: u64 = 4096;

#[derive(Default)]
pub struct Trimmed {
    pub removed: Amount,
    pub kept: Amount,
}

impl Cache {
    /// Removes every entry that is not in use.
    pub fn clean(&self) -> io::Result<Trimmed> {
        self.trim(&self.ledger()?, None)
    }

    /// Runs `read` under [`Self::pin_unpacked`], and then removes what that kept from being removed.
    pub fn while_unpacked<T>(&self, read: impl FnOnce() -> T) -> T {
        let (pins, made) = (self.pin_unpacked(), read());
        drop(pins);
        if self.is_over.load(Ordering::Relaxed) {
            let _ = self.settle();
        }
        made
    }

    /// Called after the writing, so that a listing meanwhile can only count a file twice.
    pub(crate) fn count_stored(&self, lengths: impl IntoIterator<Item = u64>) {
        self.marker.get_or_init(|| self.scratch().ok());
        // A record's checksum may start another block.
        let bytes = lengths.into_iter().map(|length| (length + 64).next_multiple_of(BLOCK)).sum();
        // A long run makes room as it goes.
        if self.unrecorded.fetch_add(bytes, Ordering::Relaxed) + bytes > self.limit.0 / 8 {
            let _ = self.settle();
        }
    }

    fn settle(&self) -> io::Result<()> {
        let added = self.unrecorded.swap(0, Ordering::Relaxed);
        self.is_over.store(false, Ordering::Relaxed);
        let ledger = self.ledger()?;
        let recorded = read(&ledger).filter(|_| !self.was_a_judge_killed());
        let size = recorded.map(|size| size.saturating_add(added));
        // Should the trimming fail, a size over the limit has the next judge try again.
        // On a full disk the trimming matters more than the ledger.
        let _ = write(&ledger, size.unwrap_or(u64::MAX));
        if size.is_none_or(|size| size > self.limit.0) {
            self.trim(&ledger, Some(self.limit.0))?;
        }
        Ok(())
    }

    fn was_a_judge_killed(&self) -> bool {
        let staging = self.root.join(STAGING);
        let Some(_nobody_writes) = Pin::exclusive(&staging) else { return false };
        entries_of(STAGING, &staging)
            .is_ok_and(|left| left.iter().any(|entry| claim(entry.paths.iter()).is_some()))
    }

    /// Without a limit, all that can go does.
    fn trim(&self, ledger: &File, limit: Option<u64>) -> io::Result<Trimmed> {
        let mut entries = self.inventory()?;
        entries.sort_by_key(|entry| (entry.kind != STAGING, entry.used));
        let mut size: u64 = entries.iter().map(|entry| entry.bytes).sum();
        tracing::debug!(size, limit, "trimming the cache");
        // Well under the limit, so that the next few judges need not do this again.
        let goal = limit.map(|limit| if size > limit { limit - limit / 5 } else { limit });
        // What is in use goes once it is free, so nothing newer need go in its place.
        let mut excess = goal.map_or(u64::MAX, |goal| size.saturating_sub(goal));
        let (mut trimmed, mut outcome) = (Trimmed::default(), Ok(()));
        for entry in &entries {
            let is_surplus = entry.kind == STAGING || excess > 0;
            excess = excess.saturating_sub(entry.bytes);
            // These kinds can also be pinned as a whole.
            let is_pinnable = [STAGING, PACKAGES].contains(&entry.kind.as_str());
            let kind = is_pinnable.then(|| self.root.join(&entry.kind));
            if is_surplus && let Some(_pins) = claim(kind.iter().chain(&entry.paths)) {
                match entry.paths.iter().try_for_each(|path| remove(path)) {
                    Ok(()) => {
                        size -= entry.bytes;
                        trimmed.removed.add(entry);
                        continue;
                    }
                    failure => outcome = failure,
                }
            }
            trimmed.kept.add(entry);
        }
        self.is_over.store(size > self.limit.0, Ordering::Relaxed);
        // An empty ledger is one in doubt.
        write(ledger, size).or_else(|_| ledger.set_len(0))?;
        outcome.map(|()| trimmed)
    }

    fn ledger(&self) -> io::Result<File> {
        let path = self.root.join(LEDGER);
        // For reading and writing, as locks on a network file system need.
        let ledger =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        ledger.lock()?;
        Ok(ledger)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // What was pinned during the last trimming may be free now. A failure only wastes space.
        if let Some(marker) = self.marker.take() {
            drop(marker);
            let _ = self.settle();
        }
    }
}

/// `None` while any folder among them is pinned.
fn claim<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Option<Vec<Pin>> {
    let folders = paths.filter(|path| path.symlink_metadata().is_ok_and(|it| it.is_dir()));
    folders.map(|folder| Pin::exclusive(folder)).collect()
}

fn read(ledger: &File) -> Option<u64> {
    let mut bytes = [0; 8];
    ledger.read_exact_at(&mut bytes, 0).ok()?;
    Some(u64::from_le_bytes(bytes))
}

fn write(ledger: &File, size: u64) -> io::Result<()> {
    ledger.write_all_at(&size.to_le_bytes(), 0)
}
