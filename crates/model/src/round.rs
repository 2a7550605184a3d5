//! A teacher's rules, and the grades that follow from them, as results hold them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Moment, keyword, keyword_schema};

/// A homework or a contest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    pub name: String,
    /// Their ids.
    pub problems: Vec<String>,
    /// What each is worth, where the round says.
    pub points: BTreeMap<String, f64>,
    pub rules: Rules,
    pub opens: Option<Moment>,
    pub due: Option<Moment>,
    /// Without it, late work earns nothing.
    pub late: Option<LateRule>,
    pub counts: Counts,
    pub reveal: Reveal,
    /// From when the scoreboard hides others' verdicts.
    pub freezes: Option<Moment>,
    /// Of times that have no offset: a name such as `Europe/Berlin`, or an offset.
    pub time_zone: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", remote = "Self")]
#[schemars(!remote, transform = keyword_schema)]
pub enum Rules {
    /// Points, less what lateness costs.
    #[default]
    Homework,
    /// Problems solved, then penalty time.
    Icpc,
    /// The best score on each subtask.
    Ioi,
}

/// Which of a contestant's attempts at a problem counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", remote = "Self")]
#[schemars(!remote, transform = keyword_schema)]
pub enum Counts {
    #[default]
    Best,
    Last,
}

/// Which tests feedback explains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", remote = "Self")]
#[schemars(!remote, transform = keyword_schema)]
pub enum Reveal {
    /// Of the others, only verdicts, and hints that tell nothing of them.
    #[default]
    Samples,
    /// All, once nobody can earn credit any more.
    AfterDue,
    /// Secret tests too.
    All,
}

keyword!(Rules, Serialize);
keyword!(Counts, Serialize);
keyword!(Reveal, Serialize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LateRule {
    /// The share of the score that is lost for each started day.
    #[schemars(range(min = 0, max = 1))]
    pub per_day: f64,
    /// After this many days, work earns nothing.
    pub days: Option<u16>,
}

/// What a platform says of when a submission was handed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Arrival {
    pub time: Option<Moment>,
    /// By the platform's own due time, if it says.
    pub late: Option<bool>,
}

/// One row of the teacher's adjustments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    /// A name in `contestants`. `None` for everyone.
    pub contestant: Option<String>,
    /// `None` for the whole round.
    pub problem: Option<String>,
    /// In place of what the tests and the rules give.
    pub score: Option<f64>,
    /// An extension.
    pub due: Option<Moment>,
    /// In place of what the platform says.
    pub submitted: Option<Arrival>,
    pub comment: Option<String>,
    /// Staff made it on the site, and it came with the site's submissions. It wins over the sheet's.
    #[serde(default)]
    pub from_site: bool,
}

/// What a contestant gets for a problem, after the round's rules and the adjustments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grade {
    pub problem: String,
    /// Out of the problem's `max_score`. `None` where no submission has a score.
    pub score: Option<f64>,
    /// The teacher gave the score.
    pub adjusted: bool,
    /// Started days after the contestant's due time.
    pub days_late: u32,
    /// It depends on a time that is not known, and nothing is taken off yet.
    pub pending: bool,
    /// Under ICPC rules: the minute of the first accepted submission.
    pub solved_at: Option<u64>,
    /// Under ICPC rules: the submissions that were rejected before that, less those that did not compile.
    pub rejected: Option<u64>,
    /// Why it differs from what the tests gave, and the teacher's comments. The contestant may read them.
    pub notes: Vec<String>,
}
