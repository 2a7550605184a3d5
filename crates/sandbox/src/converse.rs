//! Runs a program against an interactor, so that who failed first never depends on scheduling.
//!
//! Neither side sees end of file until the other's end is on record. After a program has failed, the
//! interactor sees it only once it is waiting for more input: a verdict reached before then owes nothing
//! to the program's death.

use std::path::Path;
use std::time::Duration;

use judge_model::{Cancel, Speaker};

use crate::container::{Container, ContainerError};
use crate::dialogue::Recorder;
use crate::link::Link;
use crate::run::ActiveRun;
use crate::system::{Scheduled, wait_for};
use crate::wire::{ExitReport, Notice, Order, Stop};
use crate::{Conversation, Recording, RunSpec, Stall};

struct Side<'a> {
    run: ActiveRun<'a>,
    /// What this side says.
    link: Link,
    report: Option<ExitReport>,
}

pub fn converse(
    containers: &[Container],
    [program_spec, interactor_spec]: [&RunSpec; 2],
    sparing_exits: &[i32],
    record: Recording,
    temporary_folder: &Path,
) -> Result<Conversation, ContainerError> {
    let relayed = record != Recording::Nothing;
    let mut recorder = match record {
        Recording::Everything => {
            Recorder::with_transcript(temporary_folder, interactor_spec.limits.output.0)?
        }
        _ => Recorder::default(),
    };
    let queries = Link::new(Speaker::Program, relayed)?;
    let mut replies = Link::new(Speaker::Interactor, relayed)?;
    // The interactor starts first and outlasts the program, so that a stall is the program's.
    let streams = [queries.listener_input(), replies.speaker_output()?];
    let extra_wall = Some(program_spec.limits.wall);
    let interactor = ActiveRun::begin(&containers[1], interactor_spec, &streams, extra_wall)?;
    // Some close their output to say that no more is coming, and then read the answers. Whatever the
    // program does on that cannot race: the interactor is still heard out before it is shown the program's end.
    replies.let_speaker_close();
    let streams = [replies.listener_input(), queries.speaker_output()?];
    let program = ActiveRun::begin(&containers[0], program_spec, &streams, Some(Duration::ZERO))?;
    let side = |run, link| Side { run, link, report: None };
    let mut sides = [side(program, queries), side(interactor, replies)];

    let relay_began = own_busy_time();
    let mut awaits_blocked_read = false;
    let mut interactor_ended_unprompted = false;
    let mut stall = None;
    let [program_report, interactor_report] = loop {
        let notices = listen(&mut sides, &mut recorder)?;
        for (index, notice) in notices.into_iter().enumerate() {
            let [program, interactor] = &mut sides;
            let is_interactor = index == 1;
            let (side, other) =
                if is_interactor { (interactor, program) } else { (program, interactor) };
            match notice {
                Some(Notice::Busy(time)) => {
                    let relaying = own_busy_time().saturating_sub(relay_began);
                    other.run.container.send(&Order::Excuse(time + relaying), &[])?;
                }
                Some(Notice::BlockedOnRead) => other.link.show_end_of_file(),
                Some(Notice::Ended(report)) => {
                    if !is_interactor && other.report.is_none() && report.stop == Some(Stop::Wall) {
                        stall = Some(stall_of(&side.link, &other.link)?);
                    }
                    side.report = Some(report);
                    other.link.lose_listener()?;
                    if is_interactor {
                        interactor_ended_unprompted = other.link.is_open();
                    }
                }
                _ => {}
            }
        }

        let [program, interactor] = &mut sides;
        match (program.report, interactor.report) {
            (Some(program), Some(interactor)) => break [program, interactor],
            (Some(report), None) if !awaits_blocked_read && program.link.has_delivered()? => {
                if ended_well(&report, program_spec, &[0]) {
                    program.link.show_end_of_file();
                } else {
                    interactor.run.container.send(&Order::ReportBlockedRead, &[])?;
                    awaits_blocked_read = true;
                }
            }
            (None, Some(report)) if !ended_well(&report, interactor_spec, sparing_exits) => {
                program.run.stop()?;
            }

            _ => {}
        }
        if program_spec.cancel.is_cancelled() {
            program.run.stop()?;
            interactor.run.stop()?;
        }
    };

    for side in &mut sides {
        while !side.link.has_delivered()? {
            side.link.pump(&mut recorder)?;
        }
    }
    let (dialogue, transcript) = recorder.finish()?;
    let [program, interactor] = sides;
    Ok(Conversation {
        program: program.run.finish(program_report, 0)?,
        interactor: interactor.run.finish(interactor_report, 0)?,
        interactor_ended_unprompted,
        stall,
        dialogue,
        transcript,
    })
}

/// Waits for something to happen, moves what bytes there are, and returns each helper's notice.
fn listen(
    sides: &mut [Side; 2],
    recorder: &mut Recorder,
) -> Result<Vec<Option<Notice>>, ContainerError> {
    let [[notice_0, stderr_0], [notice_1, stderr_1]] =
        sides.each_ref().map(|side| side.run.sources());
    let [link_0, link_1] = sides.each_ref().map(|side| side.link.interest());
    let ready = wait_for([link_0, notice_0, stderr_0, link_1, notice_1, stderr_1], Cancel::POLL)?;
    let mut notices = Vec::new();
    for (side, &[link, notice, stderr]) in sides.iter_mut().zip(ready.as_chunks().0) {
        if link {
            side.link.pump(recorder)?;
        }
        notices.push(side.run.attend(notice, stderr)?);
    }
    Ok(notices)
}

fn stall_of(queries: &Link, replies: &Link) -> std::io::Result<Stall> {
    let ((queries, _), (replies, room)) = (queries.backlog()?, replies.backlog()?);
    // A write that does not fit in a page's rest starts a new one, so a full pipe may hold only half.
    Ok(Stall { replies_are_full: replies > room / 2, pipes_are_empty: queries + replies == 0 })
}

fn ended_well(report: &ExitReport, spec: &RunSpec, exits: &[i32]) -> bool {
    libc::WIFEXITED(report.status)
        && exits.contains(&libc::WEXITSTATUS(report.status))
        && report.stop.is_none()
        && report.cpu <= spec.limits.cpu
        && report.memory <= spec.limits.memory.0
}

fn own_busy_time() -> Duration {
    Scheduled::of("/proc/thread-self").map(|time| time.ran + time.waited).unwrap_or_default()
}
