//! Reads tars, which are streams with no list of their entries.

use std::cell::Cell;
use std::io::{self, Read};

use tar::{Archive, EntryType};

use super::entry::{Count, Entry, Fault, Kind, Visit};

/// For long names, attributes and padding, which the tar crate holds in memory or skips unasked.
const SLACK: u64 = 1 << 20;
const SLACK_PER_ENTRY: u64 = 8 << 10;

/// Gives no more than the entries have stated, and notes when the stream ends.
struct Metered<'a> {
    stream: Box<dyn Read>,
    allowed: &'a Cell<u64>,
    has_ended: &'a Cell<bool>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer);
        self.has_ended.set(match &read {
            Ok(count) => *count == 0 && !buffer.is_empty(),
            Err(error) => error.kind() == io::ErrorKind::UnexpectedEof,
        });
        let count = read?;
        let left = self.allowed.get().checked_sub(count as u64);
        self.allowed.set(left.ok_or_else(|| io::Error::other("it holds more than its entries"))?);
        Ok(count)
    }
}

pub fn sizes(stream: Box<dyn Read>, count: Count) {
    // A fault is met again, and told, when it is unpacked.
    _ = read(stream, &mut |it| count(it.size).then_some(()).ok_or(Fault::damaged("")));
}

pub fn read(stream: Box<dyn Read>, visit: Visit) -> Result<(), Fault> {
    let (allowed, has_ended) = (&Cell::new(SLACK), &Cell::new(false));
    let mut archive = Archive::new(Metered { stream, allowed, has_ended });
    let read = entries(&mut archive, allowed, visit);
    // The tar crate takes a stream that ends between two entries for whole.
    if has_ended.get() {
        return Err(Fault::cut_short());
    }
    read?;
    // gzip's checksum comes last.
    match io::copy(&mut archive.into_inner(), &mut io::sink()) {
        Ok(_) => Ok(()),
        // Padding after the gzip stream, as BSD tar writes to a pipe.
        Err(error) if error.to_string() == "invalid gzip header" => Ok(()),
        Err(_) if has_ended.get() => Err(Fault::cut_short()),
        Err(error) => Err(Fault::damaged(error)),
    }
}

fn entries(archive: &mut Archive<Metered>, allowed: &Cell<u64>, visit: Visit) -> Result<(), Fault> {
    for entry in archive.entries().map_err(Fault::damaged)? {
        let mut entry = entry.map_err(Fault::damaged)?;
        let (name, size) = (&entry.path_bytes().into_owned(), entry.size());
        let target = entry.link_name_bytes().unwrap_or_default().into_owned();
        let mode = entry.header().mode().unwrap_or(0);
        let (kind, data): (_, &mut dyn Read) = match entry.header().entry_type() {
            EntryType::Directory => (Kind::Folder, &mut io::empty()),
            EntryType::Symlink => (Kind::Link, &mut &target[..]),
            EntryType::Link => (Kind::HardLink(&target), &mut io::empty()),
            EntryType::Regular if name.ends_with(b"/") => (Kind::Folder, &mut io::empty()),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                (Kind::File { mode }, &mut entry)
            }
            // Devices, pipes and notes on the archive hold nobody's work.
            _ => continue,
        };
        allowed.set(allowed.get().saturating_add(size).saturating_add(SLACK_PER_ENTRY));
        visit(Entry { name, kind, size, data })?;
    }
    Ok(())
}
