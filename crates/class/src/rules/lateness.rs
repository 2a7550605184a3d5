//! Whether work is late, and what that costs.

use jiff::Timestamp;
use judge_model::{Adjustment, Arrival, LateRule, Moment, Reveal, Round};

/// In seconds. Gradescope states fractions of one, which make nobody late.
const DAY: u64 = 24 * 60 * 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    OnTime,
    /// `share` of the score is kept.
    Late {
        days: u32,
        share: f64,
    },
    /// Before the round opened: a date is wrong, or the work is for something else.
    Early,
    Unknown,
}

impl Lateness {
    /// `arrival` is `None` for work that the teacher collected. All of it was there by `graded_at`.
    pub fn of(
        round: &Round,
        extension: Option<Moment>,
        arrival: Option<Arrival>,
        graded_at: Timestamp,
    ) -> Self {
        let time = arrival.and_then(|it| it.time);
        if time.zip(round.opens).is_some_and(|(time, opens)| time.at < opens.at) {
            return Self::Early;
        }
        let (Some(due), Some(Arrival { late, .. })) = (extension.or(round.due), arrival) else {
            return Self::OnTime;
        };
        match (time, late) {
            (Some(time), _) if time.at.as_second() > due.at.as_second() => {
                let days = time.at.as_second().abs_diff(due.at.as_second()).div_ceil(DAY) as u32;
                Self::Late { days, share: round.late.map_or(0.0, |rule| kept(rule, days)) }
            }
            (Some(_), _) | (_, Some(false)) => Self::OnTime,
            // Where the platform and the round disagree, one of them has the wrong due time.
            _ if graded_at <= due.at && (late.is_none() || extension.is_some()) => Self::OnTime,
            _ => Self::Unknown,
        }
    }

    pub fn share(self) -> f64 {
        if let Self::Late { share, .. } = self { share } else { 1.0 }
    }
}

/// Among the adjustments that apply, the latest holds.
pub fn extension<'a>(
    round: &Round,
    adjustments: impl Iterator<Item = &'a Adjustment>,
) -> Option<Moment> {
    round.due.and(adjustments.filter_map(|it| it.due).max_by_key(|it| it.at))
}

fn kept(rule: LateRule, days: u32) -> f64 {
    let is_in_time = rule.days.is_none_or(|most| days <= most.into());
    let share = 1.0 - rule.per_day * f64::from(days);
    if is_in_time && share > 1e-9 { share } else { 0.0 }
}

/// Whether feedback explains secret tests. One who may still hand in could be shown a classmate's page.
pub fn reveals_secrets(round: &Round, adjustments: &[Adjustment], now: Timestamp) -> bool {
    let is_over = |due| {
        let arrival = Arrival { time: Some(Moment { at: now, ..due }), late: None };
        Lateness::of(round, Some(due), Some(arrival), now).share() == 0.0
    };
    match round.reveal {
        Reveal::Samples => false,
        Reveal::AfterDue => {
            round.due.is_some_and(is_over)
                && adjustments.iter().filter_map(|it| it.due).all(is_over)
        }
        Reveal::All => true,
    }
}
