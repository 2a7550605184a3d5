//! One run in one container, as the judge sees it.

use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use judge_files::Blob;
use judge_model::{ByteSize, Cancel, Ending, Limit, Limits, Outcome, Usage};
use rustix::event::PollFd;

use crate::container::{Container, ContainerError};
use crate::spec::TASK_LIMIT;
use crate::system::{readable, wait_for};
use crate::transfer::{ErrorStream, SharedScratch, output_file, sealed_input};
use crate::wire::{ExitReport, Notice, Order, RunRequest, StartCost, Stop};
use crate::{Finished, RunSpec, SandboxError};

pub fn run(container: &Container, spec: &RunSpec) -> Result<Finished, ContainerError> {
    let (stdin, stdout) = (sealed_input(&spec.stdin)?, output_file()?);
    let mut run = ActiveRun::begin(container, spec, &[stdin.as_fd(), stdout.as_fd()], None)?;
    let report = loop {
        let [notice, stderr] = wait_for(run.sources(), Cancel::POLL)?;
        if let Some(Notice::Ended(report)) = run.attend(notice, stderr)? {
            break report;
        }
        if spec.cancel.is_cancelled() {
            run.stop()?;
        }
    };
    let written = stdout.metadata()?.len();
    if written > spec.limits.output.0 {
        stdout.set_len(spec.limits.output.0)?;
    }
    let stdout = Blob::from_file(stdout)?;
    if spec.merges_stderr {
        run.stderr.keep(&stdout.to_vec()?);
    }
    // The program's descriptor shares its position with ours.
    let left_input_unread = spec.stdin.stored_len() > 0 && (&stdin).stream_position()? == 0;
    Ok(Finished { stdout, left_input_unread, ..run.finish(report, written)? })
}

pub struct ActiveRun<'a> {
    pub container: &'a Container,
    spec: &'a RunSpec,
    pub stderr: ErrorStream,
    scratch: Option<SharedScratch>,
    files_left: Vec<String>,
    stopping: bool,
}

impl<'a> ActiveRun<'a> {
    /// `streams` are stdin, stdout and, if the caller reads it, stderr.
    /// One side of a conversation has `extra_wall`: wall time beyond its own limit.
    pub fn begin(
        container: &'a Container,
        spec: &'a RunSpec,
        streams: &[BorrowedFd],
        extra_wall: Option<Duration>,
    ) -> Result<Self, ContainerError> {
        let stderr = ErrorStream::new()?;
        let shares_scratch =
            !(spec.files.is_empty() && spec.folders.is_empty() && spec.collect.is_empty());
        let request = RunRequest {
            command: spec.command.clone(),
            environment: spec.environment.clone(),
            readable: spec.readable.iter().map(Into::into).collect(),
            cpu: spec.limits.cpu_cutoff(),
            wall: spec.limits.wall + extra_wall.unwrap_or_default(),
            memory: spec.limits.memory.0,
            stack: spec.stack.map(|size| size.0),
            output: spec.limits.output.0,
            scratch: spec.scratch_size(),
            is_solution: spec.is_solution,
            shares_scratch,
            lists_files: spec.lists_files,
            reports_progress: extra_wall.is_some(),
            is_attended: streams.len() > 2,
            is_warm: container.is_warm,
        };
        let usual = if spec.merges_stderr { streams[1] } else { stderr.writer.as_fd() };
        let errors = streams.get(2).copied().unwrap_or(usual);
        container.send(&Order::Run(request), &[streams[0], streams[1], errors])?;
        let mut scratch = None;
        if shares_scratch {
            let folder = container.receive()?.1.pop();
            let folder = folder.ok_or_else(|| io::Error::other("too many open files"))?;
            scratch.insert(SharedScratch(folder)).fill(spec)?;
            container.send(&Order::Go, &[])?;
        }
        Ok(Self { container, spec, stderr, scratch, files_left: Vec::new(), stopping: false })
    }

    pub fn sources(&self) -> [Option<PollFd<'_>>; 2] {
        [readable(&self.container.channel.0), readable(&self.stderr.reader)]
    }

    /// Serves those of [`Self::sources`] that are ready.
    pub fn attend(&mut self, notice: bool, stderr: bool) -> Result<Option<Notice>, ContainerError> {
        if stderr {
            self.stderr.drain();
        }
        if !notice {
            return Ok(None);
        }
        match self.container.receive()?.0 {
            Notice::NotStarted(errno) => Err(ContainerError::Final(SandboxError::Start {
                program: self.spec.command.first().cloned().unwrap_or_default().into(),
                cause: io::Error::from_raw_os_error(errno),
            })),
            Notice::NeedsStandIns => Err(ContainerError::NeedsStandIns),
            Notice::Files(names) => {
                self.files_left = names;
                Ok(None)
            }
            notice => Ok(Some(notice)),
        }
    }

    pub fn stop(&mut self) -> Result<(), ContainerError> {
        if std::mem::replace(&mut self.stopping, true) {
            return Ok(());
        }
        self.container.send(&Order::Stop, &[])
    }

    /// All but the standard output, of which there were `written` bytes.
    pub fn finish(self, report: ExitReport, written: u64) -> Result<Finished, ContainerError> {
        let collected = match (self.spec.limits.output.0.checked_sub(written), &self.scratch) {
            (None, _) => None,
            (Some(_), None) => Some(Vec::new()),
            (Some(room), Some(scratch)) => scratch.collect(&self.spec.collect, room)?,
        };
        if self.scratch.is_some() {
            drop(self.scratch);
            let keeps_files =
                collected.iter().flatten().any(|(_, it)| it.stored_len() > Blob::SMALL);
            self.container.send(&Order::Release { keeps_files }, &[])?;
        }
        let mut stderr = self.stderr.finish();
        // The runner does not hear a program list the host's `/tmp`, or read or remove what it finds there.
        let has_failed = self.spec.is_solution && report.stop.is_none() && report.status != 0;
        if has_failed && self.container.lacks_stand_ins() && tells_of_refusal(&stderr) {
            return Err(ContainerError::NeedsStandIns);
        }
        let stopped_at = match report.stop {
            Some(Stop::Memory) => Some(Limit::Memory),
            _ if collected.is_none() => Some(Limit::Output),
            Some(Stop::Output) => Some(Limit::Output),
            Some(Stop::Cpu) => Some(Limit::Cpu),
            Some(Stop::Wall) => Some(Limit::Wall),
            Some(Stop::Tasks) => {
                let note = format!("\n[stopped: more than {TASK_LIMIT} processes and threads]\n");
                stderr.extend(note.into_bytes());
                None
            }
            Some(Stop::Ordered) | None => None,
        };
        let ending = match libc::WIFEXITED(report.status) {
            true => Ending::Exited(libc::WEXITSTATUS(report.status)),
            false => Ending::Signalled(libc::WTERMSIG(report.status)),
        };
        if report.start_cost.is_some_and(|cost| is_too_close(&report, cost, &self.spec.limits)) {
            return Err(ContainerError::NeedsColdStart);
        }
        // So that its figures are like those of a cold run.
        let start = report.start_cost.map_or(Duration::ZERO, |it| it.start);
        let usage = Usage {
            cpu: report.cpu + start,
            wall: report.wall + start,
            memory: ByteSize(report.memory),
        };
        let outcome =
            Outcome { ending, stopped_at, usage, crowded: false, withheld: report.withheld };
        Ok(Finished {
            outcome,
            stdout: Blob::default(),
            stderr,
            collected: collected.unwrap_or_default(),
            files_left: self.files_left,
            left_input_unread: false,
            shortage: None,
            least_free_disk: report.least_free_disk,
        })
    }
}

/// A cold run may cost more or less, by up to what the warm interpreter took.
fn is_too_close(report: &ExitReport, cost: StartCost, limits: &Limits) -> bool {
    // Twice, since the same work can take that much longer on a busy host.
    let is_near = |used: Duration, limit| used + 2 * cost.all > limit && used < limit + cost.all;
    is_near(report.cpu, limits.cpu)
        || (is_near(report.wall, limits.wall) && report.stop != Some(Stop::Wall))
        || report.memory.abs_diff(limits.memory.0) < cost.memory
}

/// In the words that runtimes have for `EACCES`.
fn tells_of_refusal(stderr: &[u8]) -> bool {
    let text = String::from_utf8_lossy(stderr).to_ascii_lowercase();
    ["permission denied", "accessdeniedexception"].iter().any(|words| text.contains(words))
}
