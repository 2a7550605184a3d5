//! Input that is read whole, from a terminal, a pipe or a file.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::thread;
use std::time::Duration;

use judge_model::{ByteSize, Cancelled};

use crate::signals;

const MOST_INPUT: ByteSize = ByteSize::mib(1024);

/// Unbuffered, so that a terminal can be read again after Ctrl-D.
pub fn stdin() -> io::Result<File> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

/// On a thread, since Ctrl-C ends neither a read nor the opening of a named pipe.
pub fn read_whole(
    open: impl FnOnce() -> io::Result<File> + Send + 'static,
) -> Result<io::Result<Vec<u8>>, Cancelled> {
    let reading = thread::spawn(move || {
        let mut bytes = Vec::new();
        if open()?.take(MOST_INPUT.0 + 1).read_to_end(&mut bytes)? as u64 > MOST_INPUT.0 {
            return Err(io::Error::other(format!("it is over the limit of {MOST_INPUT}")));
        }
        Ok(bytes)
    });
    while !reading.is_finished() {
        signals::interrupt().check()?;
        thread::sleep(Duration::from_millis(5));
    }
    signals::interrupt().check()?;
    Ok(reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
