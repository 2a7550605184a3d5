//! Cuts a failing input down, knowing nothing but its bytes and what an oracle says of other bytes.
//!
//! It guesses at the input's structure from its numbers, and leaves it to the oracle to refuse the wrong guesses.

mod axis;
pub(super) mod cases;
mod characters;
mod counts;
mod cuts;
mod labels;
pub(super) mod layout;
mod numbers;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{HashMap, HashSet};

pub use values::shrink_arguments;

/// Working on an input takes some twenty times its size in memory.
pub const LARGEST_INPUT: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Invalid,
    /// Valid, but it does not show the failure.
    Passes,
    Fails,
}

pub type Candidates<'a> = Box<dyn Iterator<Item = Vec<u8>> + Send + 'a>;

pub trait Oracle {
    /// Answers in order, up to the first candidate that fails. It may give up sooner once it is spent.
    fn examine(&mut self, candidates: Candidates) -> Vec<Answer>;

    fn is_spent(&self) -> bool;
}

/// The last candidate that the oracle says fails is the smallest. Each is shorter than the one before,
/// or as long and earlier in byte order, so this ends.
pub fn shrink(failing: Vec<u8>, oracle: &mut dyn Oracle) {
    let mut shrinker = Shrinker { best: failing, oracle, answers: HashMap::new() };
    for effort in [Effort::Glance, Effort::Broad, Effort::Close, Effort::Full] {
        while !shrinker.oracle.is_spent() {
            let before = shrinker.best.clone();
            shrinker.cut(effort);
            // Values matter only in what cannot be cut.
            if effort > Effort::Glance && shrinker.best == before {
                shrinker.lower_numbers(effort);
                shrinker.simplify_characters(effort);
            }
            if shrinker.best == before {
                break;
            }
        }
    }
}

/// Coarse steps along every axis come before fine steps along any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    Glance = 4,
    Broad = 16,
    Close = 128,
    Full = 1 << 20,
}

impl Effort {
    /// The most pieces into which anything is divided.
    fn pieces(self) -> usize {
        self as usize
    }
}

struct Shrinker<'a> {
    best: Vec<u8>,
    oracle: &'a mut dyn Oracle,
    answers: HashMap<blake3::Hash, Answer>,
}

enum Tried<Step> {
    Kept(Step),
    /// None failed, though one was valid.
    Passed,
    Refused,
}

impl Shrinker<'_> {
    /// Takes the first step that makes the input simpler and keeps it failing.
    fn try_each<Step: Send>(
        &mut self,
        steps: impl Iterator<Item = Step> + Send,
        take: impl Fn(&Step) -> Vec<u8> + Sync,
    ) -> Tried<Step> {
        if self.oracle.is_spent() {
            return Tried::Refused;
        }
        let (best, known) = (&self.best, &self.answers);
        let (mut asked, mut hashes, mut any_valid) = (Vec::new(), HashSet::new(), false);
        let candidates = steps.filter_map(|step| {
            let text = Some(take(&step)).filter(|text| (text.len(), text) < (best.len(), best))?;
            let hash = blake3::hash(&text);
            any_valid |= known.get(&hash) == Some(&Answer::Passes);
            (!known.contains_key(&hash) && hashes.insert(hash)).then(|| {
                asked.push((step, hash));
                text
            })
        });
        let answers = self.oracle.examine(Box::new(candidates));
        for ((step, hash), answer) in asked.into_iter().zip(answers) {
            self.answers.insert(hash, answer);
            any_valid |= answer == Answer::Passes;
            if answer == Answer::Fails {
                self.best = take(&step);
                return Tried::Kept(step);
            }
        }
        if any_valid { Tried::Passed } else { Tried::Refused }
    }
}
