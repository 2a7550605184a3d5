//! What the workspace says: who takes part, in which rounds, and on which problems.

mod people;
mod problem;
mod watcher;

use std::collections::BTreeSet;
use std::sync::Arc;

use judge_model::{
    Accounting, Adjustment, ContestantTotal, Diagnostic, Isolation, ProblemSummary, Report, Round,
    Rules,
};

pub use self::people::{People, Person};
pub use self::problem::{Entry, complete_statements};
pub use self::watcher::Watcher;

/// Where a file cannot be read, it holds what that said before.
pub struct Setup {
    pub people: Arc<People>,
    pub rounds: Vec<Arc<RoundSetup>>,
    faults: Vec<Diagnostic>,
}

pub struct RoundSetup {
    /// What the store knows it by.
    pub key: String,
    pub rules: Round,
    pub people: Arc<People>,
    /// Both are in the order of the round's problems.
    pub problems: Vec<Arc<Entry>>,
    pub summaries: Vec<ProblemSummary>,
    /// Those of the teacher's sheet.
    pub adjustments: Vec<Adjustment>,
    /// While there is one, its grades may be wrong.
    pub fault: Option<Diagnostic>,
}

impl Setup {
    pub fn faults(&self) -> Vec<Diagnostic> {
        let of_rounds = self.rounds.iter().flat_map(|it| it.fault.clone());
        let of_problems = self.rounds.iter().flat_map(|it| &it.problems).flat_map(|it| it.faults());
        Vec::from_iter(BTreeSet::from_iter(
            self.faults.iter().cloned().chain(of_rounds).chain(of_problems),
        ))
    }
}

impl RoundSetup {
    pub fn is_contest(&self) -> bool {
        self.rules.rules != Rules::Homework
    }

    pub fn problem(&self, id: &str) -> Option<(&Arc<Entry>, &ProblemSummary)> {
        let all = || self.problems.iter().zip(&self.summaries);
        let folded = || all().find(|(it, _)| it.id.to_lowercase() == id.to_lowercase());
        all().find(|(it, _)| it.id == id).or_else(folded)
    }

    /// With its letter, in a contest.
    pub fn title(&self, id: &str) -> String {
        let Some(at) = self.summaries.iter().position(|it| it.id == id) else { return id.into() };
        let title = self.summaries[at].title.as_deref().unwrap_or(id);
        self.letter(at).map_or(title.into(), |letter| format!("{letter}. {title}"))
    }

    pub fn letter(&self, at: usize) -> Option<char> {
        ('A'..='Z').nth(at).filter(|_| self.is_contest() && self.problems.len() <= 26)
    }

    /// As `judge grade --round` has it, before any result.
    pub fn outline(&self) -> Report {
        let enrolled = |it: &Person| ContestantTotal {
            name: it.name.clone(),
            id: Some(it.id.clone()),
            on_roster: Some(true),
            ..ContestantTotal::default()
        };
        Report {
            roster: self.people.roster_name.clone(),
            round: Some(self.rules.clone()),
            problems: self.summaries.clone(),
            contestants: self.people.students().map(enrolled).collect(),
            ..Report::new(Isolation::None, Accounting::ProcessTree)
        }
    }
}
