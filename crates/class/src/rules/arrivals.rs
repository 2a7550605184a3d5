//! When each submission was handed in, on the round's clock.

use jiff::Timestamp;

use judge_model::{Arrival, Diagnostic, Moment, Round, counted};

use super::times::{END_OF_DAY, in_zone, moment, zone_of};
use crate::platforms::Platform;
use crate::receipt::ReceiptTime;
use crate::{Found, Intake, Roster};

/// One for each of the intake's submissions, and warnings.
pub fn arrivals(
    round: &Round,
    intake: &Intake,
    roster: Option<&Roster>,
    now: Timestamp,
) -> (Vec<Option<Arrival>>, Vec<Diagnostic>) {
    let zone = zone_of(round);
    let mut unreadable = None;
    let mut in_worksheet = |found: &Found| {
        let (roster, row) = (roster?, intake.enrolments.get(&found.contestant)?.row?);
        let row = &roster.sheet.rows[row];
        let cell = roster.submitted(row).filter(|_| found.is_on_worksheet)?;
        let time = moment(cell, &zone, END_OF_DAY).map_err(|cause| {
            let message = format!("{cause}, or download the worksheet in English");
            unreadable.get_or_insert(
                Diagnostic::warning(message).in_file(roster.path()).at_line(row.line),
            );
        });
        Some(time.ok())
    };
    let arrival = |found: &Found| {
        let time = match found.receipt.time {
            Some(ReceiptTime::Exact(at)) => Some(Some(Moment::new(at, &zone))),
            Some(ReceiptTime::Local(local)) => Some(in_zone(local, &zone)),
            None => in_worksheet(found),
        };
        let is_marking = found.receipt.is_late || found.platform == Some(Platform::Canvas);
        (time.is_some() || found.platform.is_some()).then(|| Arrival {
            time: time.flatten(),
            late: is_marking.then_some(found.receipt.is_late),
        })
    };
    let arrivals = Vec::from_iter(intake.submissions.iter().map(arrival));
    let collected = arrivals.iter().filter(|it| it.is_none()).count();
    let is_past = round.due.is_some_and(|due| due.at < now);
    let collected = (collected > 0 && is_past).then(|| {
        Diagnostic::warning(format!(
            "no platform says when {} came; such work is on time unless an adjustment's `submitted` says otherwise",
            counted(collected, "submission")
        ))
    });
    (arrivals, unreadable.into_iter().chain(collected).collect())
}
