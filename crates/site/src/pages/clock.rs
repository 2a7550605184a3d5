//! How long a round has to go, for one person.

use askama::Template;
use jiff::{SignedDuration, Timestamp};
use judge_class::rules::Lateness;

use crate::setup::Person;
use crate::standings::RoundView;

/// The page's script counts down, and asks again at the end.
#[derive(Template)]
#[template(
    source = r#"{{ words }}{% if let Some(end) = until %} <time data-until="{{ end.as_millisecond() }}" datetime="{{ end }}">{{ self.left(end) }}</time>{% endif %}"#,
    ext = "html"
)]
pub struct Clock {
    words: String,
    until: Option<Timestamp>,
    now: Timestamp,
}

impl Clock {
    pub fn of(
        round: &RoundView,
        person: Option<&Person>,
        problem: Option<&str>,
        now: Timestamp,
    ) -> Self {
        let (rules, extension) =
            (round.rules(), person.and_then(|it| round.extension(it, problem)));
        let (words, until) = match (round.lateness(extension, now), extension.or(rules.due)) {
            (Lateness::Early, _) => ("Opens in".into(), rules.opens.map(|it| it.at)),
            (Lateness::Late { days, share }, Some(due)) if share > 0.0 => {
                let end = due.at.checked_add(SignedDuration::from_hours(24 * i64::from(days))).ok();
                (format!("Late, {}% off, for", (100.0 - share * 100.0).round()), end)
            }
            (Lateness::Late { .. }, _) => ("Over".into(), None),
            (_, Some(due)) => {
                (if round.setup.is_contest() { "Ends in" } else { "Due in" }.into(), Some(due.at))
            }
            (_, None) => ("Open".into(), None),
        };
        Self { words, until, now }
    }

    fn left(&self, end: &Timestamp) -> String {
        let seconds = end.duration_since(self.now).as_secs().max(0);
        let days =
            if seconds >= 86_400 { format!("{} d ", seconds / 86_400) } else { String::new() };
        format!("{days}{}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
    }
}
