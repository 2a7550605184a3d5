//! One direction of a conversation: a plain pipe, or two with the judge relaying between them.
//!
//! The judge holds both ends of each pipe, so nobody meets end of file or `SIGPIPE` until it says so,
//! or [leaves that to the speaker](Link::let_speaker_close).

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use judge_model::Speaker;
use rustix::event::{PollFd, PollFlags};

use crate::dialogue::Recorder;
use crate::transfer::{never_block, pipe};

pub struct Link {
    from: Speaker,
    /// The other end of the speaker's output.
    source: File,
    relay: Option<Relay>,
    /// The other end of the listener's input; dropped to show end of file.
    sink: Option<File>,
    buffer: Vec<u8>,
    listener_ended: bool,
    speaker_closed: bool,
}

struct Relay {
    speaker_output: Option<File>,
    listener_input: File,
    undelivered: std::ops::Range<usize>,
}

impl Link {
    pub fn new(from: Speaker, relayed: bool) -> io::Result<Self> {
        let (source, mut sink) = pipe()?;
        let mut relay = None;
        if relayed {
            let (listener_input, onward) = pipe()?;
            never_block(&source)?;
            never_block(&onward)?;
            let speaker_output = Some(std::mem::replace(&mut sink, onward));
            relay = Some(Relay { speaker_output, listener_input, undelivered: 0..0 });
        }
        let (sink, buffer) = (Some(sink), vec![0; 64 << 10]);
        Ok(Self { from, source, relay, sink, buffer, listener_ended: false, speaker_closed: false })
    }

    pub fn speaker_output(&self) -> io::Result<BorrowedFd<'_>> {
        let end = self.relay.as_ref().map_or(&self.sink, |relay| &relay.speaker_output).as_ref();
        Ok(end.ok_or(ErrorKind::BrokenPipe)?.as_fd())
    }

    pub fn listener_input(&self) -> BorrowedFd<'_> {
        self.relay.as_ref().map_or(&self.source, |relay| &relay.listener_input).as_fd()
    }

    /// From now on, what the speaker says is thrown away, so that it never blocks.
    pub fn lose_listener(&mut self) -> io::Result<()> {
        self.listener_ended = true;
        if let Some(relay) = &mut self.relay {
            relay.undelivered = 0..0;
        }
        never_block(&self.source)
    }

    /// From now on the listener meets end of file as soon as the speaker closes its output.
    pub fn let_speaker_close(&mut self) {
        *self.relay.as_mut().map_or(&mut self.sink, |relay| &mut relay.speaker_output) = None;
    }

    pub fn show_end_of_file(&mut self) {
        self.sink = None;
    }

    pub fn is_open(&self) -> bool {
        self.sink.is_some()
    }

    /// Whether all that was said lies in the listener's own pipe.
    pub fn has_delivered(&self) -> io::Result<bool> {
        let Some(relay) = &self.relay else { return Ok(true) };
        Ok(relay.undelivered.is_empty() && rustix::io::ioctl_fionread(&self.source)? == 0)
    }

    /// How many bytes wait for the listener, and how many its pipe can hold.
    pub fn backlog(&self) -> io::Result<(u64, u64)> {
        let input = self.listener_input();
        let on_the_way = u64::from(!self.has_delivered()?);
        let waiting = rustix::io::ioctl_fionread(input)? + on_the_way;
        Ok((waiting, rustix::pipe::fcntl_getpipe_size(input)? as u64))
    }

    /// What must be ready before [`Self::pump`] has work.
    pub fn interest(&self) -> Option<PollFd<'_>> {
        match &self.relay {
            Some(relay) if !relay.undelivered.is_empty() => {
                Some(PollFd::new(self.sink.as_ref()?, PollFlags::OUT))
            }
            _ if self.speaker_closed => None,
            None if !self.listener_ended => None,
            _ => Some(PollFd::new(&self.source, PollFlags::IN)),
        }
    }

    /// Moves one buffer's worth.
    pub fn pump(&mut self, recorder: &mut Recorder) -> io::Result<()> {
        if self.relay.as_ref().is_none_or(|relay| relay.undelivered.is_empty()) {
            let read = self.source.read(&mut self.buffer);
            if matches!(read, Ok(0)) {
                self.speaker_closed = true;
                self.show_end_of_file();
            }
            let count = or_nothing(read)?;
            let Some(relay) = &mut self.relay else { return Ok(()) };
            recorder.hear(self.from, &self.buffer[..count])?;
            relay.undelivered = 0..if self.listener_ended { 0 } else { count };
        }
        if let (Some(relay), Some(sink)) = (&mut self.relay, &mut self.sink) {
            relay.undelivered.start +=
                or_nothing(sink.write(&self.buffer[relay.undelivered.clone()]))?;
        }
        Ok(())
    }
}

fn or_nothing(moved: io::Result<usize>) -> io::Result<usize> {
    match moved {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
        moved => moved,
    }
}
