//! Reads the lines of jobs, in a way that can be given up while the input is silent.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use judge_files::cleaned;
use judge_model::{ByteSize, Cancel};

use super::line::LineError;

const LONGEST_LINE: ByteSize = ByteSize::mib(64);
const READ_AHEAD: usize = 64 << 10;

pub struct Line {
    /// From 1.
    pub number: u64,
    /// Or why it cannot be read.
    pub text: Result<Vec<u8>, LineError>,
    /// All of it had come by then.
    pub read_at: Instant,
}

/// Leaves out blank lines.
pub struct Lines {
    read: Receiver<Line>,
    stop: Cancel,
}

impl Lines {
    pub fn new(input: impl Read + Send + 'static, stop: Cancel) -> Self {
        let (sender, read) = mpsc::sync_channel(0);
        // Nobody waits for this thread, since a read from a pipe cannot be called off.
        std::thread::spawn(move || {
            let input = Timed { input: cleaned(input), read_at: Instant::now() };
            let mut input = BufReader::with_capacity(READ_AHEAD, input);
            for number in 1.. {
                let (text, is_last) = match next_line(&mut input) {
                    Ok(None) => break,
                    Ok(Some(Ok(text))) if text.trim_ascii().is_empty() => continue,
                    Ok(Some(text)) => (text, false),
                    Err(error) => (Err(error.into()), true),
                };
                if sender.send(Line { number, text, read_at: input.get_ref().read_at }).is_err()
                    || is_last
                {
                    break;
                }
            }
        });
        Self { read, stop }
    }
}

struct Timed<R> {
    input: R,
    read_at: Instant,
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|_| self.read_at = Instant::now())
    }
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>, LineError>>> {
    let mut text = Vec::new();
    let length = input.take(LONGEST_LINE.0 + 1).read_until(b'\n', &mut text)?;
    if length as u64 > LONGEST_LINE.0 && !text.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(LineError::TooLong(LONGEST_LINE))));
    }
    Ok((length > 0).then_some(Ok(text)))
}

impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        while !self.stop.is_cancelled() {
            match self.read.recv_timeout(Cancel::POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
        None
    }
}
