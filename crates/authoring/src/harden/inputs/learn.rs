//! Learns a problem's input format from its tests, by asking the validator about inputs that differ from them.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use judge_model::Cancel;

use super::facts::{Facts, Known, Order, Other, Rule};
use super::guess::shapes;
use super::hints::Hints;
use super::plan::{MOST_VOLUME, Plan, Probe};
use super::reader::learn_from;
use super::shape::{Kind, Shape, Size, Slot};
use super::styles::Style;
use super::writer::{counts, write};

/// So many shapes are studied, of those that the validator does not refuse outright.
const MOST_STUDIED: usize = 3;
const TRIALS: usize = 12;
/// A refusal may have another cause than the probe.
const TRIES: usize = 3;
/// Only inputs up to this size are read again, or remembered.
const SMALL: usize = 4096;
const LARGEST_NUMBER: i128 = u64::MAX as i128;
/// A count that no validator refused is taken to have no bound, if it got this far and the source has none up to that.
const UNBOUNDED_COUNTS: [i128; 2] = [100_000, 20_000_000];
/// What has no bound stays within this, or within what the tests have.
const MODERATE: i128 = 100;

pub struct Format {
    pub shape: Shape,
    pub facts: Facts,
    /// The most numbers and letters that a valid input is known to have.
    pub volume: f64,
    /// The slots whose bound the validator leaves out, each with 1 for the upper one and -1 for the lower.
    pub unbounded: BTreeSet<(Slot, i128)>,
}

/// `None` once there is no time left to ask.
pub type IsValid<'a> = &'a dyn Fn(&str) -> Option<bool>;

struct Learner<'a> {
    is_valid: IsValid<'a>,
    hints: &'a Hints,
    rng: Rng,
    answers: HashMap<String, bool>,
    /// The small inputs that are valid. The right shape fits them all.
    valid: Vec<String>,
    refusals: usize,
    is_spent: bool,
}

/// `None` if no shape gives a new valid input.
pub fn learn(
    examples: &[&str],
    hints: &Hints,
    rng: Rng,
    is_valid: IsValid,
    cancel: &Cancel,
) -> Option<Format> {
    let valid = Vec::from_iter(examples.iter().map(|it| it.to_string()));
    let mut learner = Learner {
        is_valid,
        hints,
        rng,
        answers: HashMap::new(),
        valid,
        refusals: 0,
        is_spent: false,
    };
    let mut studied: Vec<(usize, u32, Format)> = Vec::new();
    for (cost, shape) in shapes(examples, cancel) {
        let is_outdone =
            |(passed, best, _): &(usize, u32, Format)| *passed + 2 >= TRIALS && cost > best + 4;
        if learner.is_spent || studied.len() == MOST_STUDIED || studied.iter().any(is_outdone) {
            break;
        }
        let mut format = Format {
            facts: Facts::new(shape.kinds.len()),
            shape,
            volume: 0.0,
            unbounded: BTreeSet::new(),
        };
        if learner.fits_all(&mut format) && learner.passes(&mut format, Learner::daring) > 0 {
            learner.drop_rules(&mut format);
            learner.widen_values(&mut format);
            let passed = learner.passes(&mut format, |own| Plan::varied(&mut own.rng, 6));
            studied.push((passed, cost, format));
        }
    }
    // Passing a few trials more may be luck.
    let mut rank = |(passed, cost, format): &mut (usize, u32, Format)| {
        // A lax validator accepts inputs with wrong counts too, and those must not speak against the right shape.
        (!has_free_counts(format) && !learner.fits_all(format), (TRIALS - *passed) / 4, *cost)
    };
    let best = studied.iter_mut().map(&mut rank).zip(0..).min()?.1;
    let mut format = studied.swap_remove(best).2;
    learner.widen_counts(&mut format);
    let before = format.facts.clone();
    // With wider ranges, a rule can be broken that could not before.
    learner.drop_rules(&mut format);
    learner.widen_values(&mut format);
    if before.0.iter().zip(&format.facts.0).any(|(old, new)| old.rules != new.rules) {
        learner.widen_counts(&mut format);
    }
    moderate(&mut format, examples);
    tracing::debug!(probes = learner.answers.len(), shape = ?format.shape, facts = ?format.facts, "learnt the format");
    Some(format)
}

/// The statement has the bound that the validator lacks. Far past it the reference overflows, and right programs time out.
fn moderate(Format { shape, facts, unbounded, .. }: &mut Format, examples: &[&str]) {
    let mut seen = Facts::new(facts.0.len());
    examples.iter().for_each(|text| _ = learn_from(shape, &mut seen, text));
    for (slot, known) in facts.0.iter_mut().enumerate() {
        let (Some((low, high)), Some((least, most))) = (&mut known.range, seen.0[slot].range)
        else {
            continue;
        };
        let places = if let Kind::Number { places } = shape.kinds[slot] { places } else { 0 };
        let furthest = least.abs().max(most.abs()).max(MODERATE * 10i128.pow(places));
        unbounded.extend((*high >= LARGEST_NUMBER).then_some((slot, 1)));
        unbounded.extend((*low <= -LARGEST_NUMBER).then_some((slot, -1)));
        if unbounded.contains(&(slot, 1)) {
            *high = furthest.min(*high);
        }
        if unbounded.contains(&(slot, -1)) {
            *low = (-furthest).max(*low);
        }
    }
}

impl Learner<'_> {
    fn fits_all(&self, Format { shape, facts, .. }: &mut Format) -> bool {
        self.valid.iter().all(|text| learn_from(shape, facts, text))
    }

    fn daring(&mut self) -> Plan {
        Plan { is_daring: true, ..Plan::MODEST }
    }

    /// How many of some new inputs are valid.
    fn passes(&mut self, format: &mut Format, plan: fn(&mut Self) -> Plan) -> usize {
        let mut passed = 0;
        for trial in 0..TRIALS {
            let plan = plan(self);
            passed += usize::from(self.accepts(format, &plan) == Some(true));
            if passed == 0 && trial == TRIALS / 2 {
                break;
            }
        }
        passed
    }

    /// Writes such an input, and learns from it if it is valid. `None` if there is none to ask about.
    fn accepts(&mut self, format: &mut Format, plan: &Plan) -> Option<bool> {
        (!self.is_spent).then_some(())?;

        let (text, volume) =
            (0..TRIES).find_map(|_| write(&format.shape, &format.facts, plan, &mut self.rng))?;
        let (is_small, mut facts) = (text.len() <= SMALL, format.facts.clone());
        if is_small {
            learn_from(&format.shape, &mut facts, &text);
        }
        if let Some(Probe::Breaking(slot, rule)) = plan.probe {
            facts.0[slot].rules.retain(|own| *own != Rule::Listed || rule != Rule::Listed);
            let is_new_word =
                rule != Rule::Listed || facts.0[slot].words != format.facts.0[slot].words;
            (is_new_word && !facts.0[slot].has(rule)).then_some(())?;
        }
        let known = self.answers.get(&text).copied();
        let answer = known.or_else(|| (self.is_valid)(&text));
        self.is_spent = answer.is_none();
        self.refusals += usize::from(answer == Some(false));
        if answer? {
            (format.facts, format.volume) = (facts, format.volume.max(volume));
        }
        if is_small && known.is_none() {
            self.valid.extend(answer?.then(|| text.clone()));
            self.answers.insert(text, answer?);
        }
        answer
    }

    fn drop_rules(&mut self, format: &mut Format) {
        // One rule may keep another from being broken.
        for _ in 0..2 {
            let before = format.facts.clone();
            for slot in 0..format.facts.0.len() {
                for rule in format.facts.0[slot].rules.clone() {
                    self.try_breaking(format, slot, rule);
                }
            }
            if before.0.iter().zip(&format.facts.0).all(|(old, new)| old.rules == new.rules) {
                break;
            }
        }
    }

    fn try_breaking(&mut self, format: &mut Format, slot: Slot, rule: Rule) {
        let known = &format.facts.0[slot];
        let is_implied = match rule {
            Rule::Is(Order::AtMost, other) => known.has(Rule::Is(Order::Below, other)),
            Rule::Is(Order::AtLeast, other) => known.has(Rule::Is(Order::Above, other)),
            Rule::Is(Order::Unequal, other) => {
                [Order::Below, Order::Above].iter().any(|it| known.has(Rule::Is(*it, other)))
            }
            Rule::Distinct | Rule::Rising | Rule::Falling => !known.is_series,
            _ => false,
        };
        if is_implied || !known.has(rule) {
            return;
        }
        let plan = |attempt: usize| Plan {
            scale: [6, 4, 8][attempt % 3],
            style: Some([Style::Small(9), Style::Small(3), Style::Uniform][attempt % 3]),
            probe: Some(Probe::Breaking(slot, rule)),
            ..Plan::MODEST
        };
        let answers = (0..5 * TRIES).filter_map(|attempt| self.accepts(format, &plan(attempt)));
        answers.take(TRIES).any(|is_valid| is_valid);
    }

    fn widen_values(&mut self, format: &mut Format) {
        let is_count = counts(&format.shape, &format.facts);
        for (slot, is_count) in is_count.into_iter().enumerate() {
            match format.shape.kinds[slot] {
                Kind::Word { .. } => self.widen_alphabet(format, slot),
                _ if is_unused_length(format, slot) => {}
                _ => {
                    self.widen(format, slot, -1);
                    if !is_count && format.facts.0[slot].ceilings().next().is_none() {
                        self.widen(format, slot, 1);
                    }
                }
            }
        }
    }

    /// And what they bound. This takes large inputs.
    fn widen_counts(&mut self, format: &mut Format) {
        let is_count = counts(&format.shape, &format.facts);
        for (slot, is_count) in is_count.into_iter().enumerate() {
            let is_bounded = format.facts.0[slot].ceilings().next().is_some();
            if (is_count || is_bounded)
                && !is_vertex(format, slot)
                && !is_unused_length(format, slot)
            {
                let (refusals, [least, most]) = (self.refusals, UNBOUNDED_COUNTS);
                self.widen(format, slot, 1);
                let reached = format.facts.0[slot].range.map_or(0, |it| it.1);
                let may_be_stated =
                    self.hints.stated.range(reached.min(most)..=most).next().is_some();
                if self.refusals == refusals && !is_bounded && reached > least && !may_be_stated {
                    format.unbounded.insert((slot, 1));
                }
            }
        }
    }

    /// Finds the slot's upper bound; with `sign` -1, its lower one. Bounds are mostly round, or in the validator's source.
    fn widen(&mut self, format: &mut Format, slot: Slot, sign: i128) {
        let is_count = counts(&format.shape, &format.facts)[slot];
        let Some((low, high)) = format.facts.0[slot].range else { return };
        let places =
            if let Kind::Number { places } = format.shape.kinds[slot] { places } else { 0 };
        let ceilings = format.facts.0[slot].ceilings().filter(|_| sign > 0);
        let ceiling =
            ceilings.filter_map(|(other, gap)| Some(format.facts.0[other].range?.1 - gap)).min();
        // From here on the values are multiplied by the sign, so that greater is further out.
        let furthest = match (is_count, sign > 0) {
            (true, true) => MOST_VOLUME as i128,
            (true, false) => 0,
            (false, _) => LARGEST_NUMBER,
        };
        let (mut reached, furthest) =
            (if sign > 0 { high } else { -low }, furthest.min(ceiling.unwrap_or(furthest)));
        let mut reaches = |value: i128| self.reaches(format, slot, sign * value);
        if reached >= furthest
            || (ceiling.is_some() && reaches(furthest))
            || !(reaches(reached + 1) || reaches(reached + 2))
        {
            return;
        }
        reached += 1;
        let unit = 10i128.pow(places);
        let likely = self
            .hints
            .numbers
            .iter()
            .flat_map(|it| [it.saturating_mul(unit), it.saturating_mul(-unit)]);
        let likely = BTreeSet::from_iter(
            likely.chain([furthest, 1, -1]).filter(|it| (reached + 1..=furthest).contains(it)),
        );
        // Outwards, and never far past a refusal: a validator whose own numbers overflow accepts some that are huge.
        let (mut refused, stride) = (None, if is_count { 10 } else { 100 });
        for is_striding in [true, false] {
            for value in likely.iter().copied() {
                let is_next = !is_striding || value >= reached.max(1) * stride || value == furthest;
                if value > reached && is_next && refused.is_none_or(|refused| value < refused) {
                    match self.reaches(format, slot, sign * value) {
                        true => reached = value,
                        false => refused = Some(value),
                    }
                }
            }
        }
        let Some(mut refused) = refused else { return };
        // A bound is often just below a round number. Each probe of a large count costs much.
        for step in 0..if is_count && reached > 2000 { 4 } else { 70 } {
            let value =
                [reached + 1, refused - 1].get(step).copied().unwrap_or(reached.midpoint(refused));
            if refused - reached > 1 {
                *(if self.reaches(format, slot, sign * value) {
                    &mut reached
                } else {
                    &mut refused
                }) = value;
            }
        }
    }

    /// Whether some input with that value is valid.
    fn reaches(&mut self, format: &mut Format, slot: Slot, value: i128) -> bool {
        let mut values = vec![(slot, value)];
        let mut next = 0;
        while let Some((own, value)) = values.get(next).copied() {
            for (other, gap) in format.facts.0[own].ceilings() {
                let is_needed = format.facts.0[other].range.is_some_and(|it| it.0 < value + gap);
                match values.iter_mut().find(|it| it.0 == other) {
                    Some(known) => known.1 = known.1.max(value + gap),
                    None => values.extend(is_needed.then_some((other, value + gap))),
                }
            }
            next += 1;
        }
        let least = Plan { scale: 1, probe: Some(Probe::Reaching(values.clone())), ..Plan::MODEST };
        let is_count = counts(&format.shape, &format.facts);
        let largest = values.iter().filter(|it| is_count[it.0]).map(|it| it.1).max().unwrap_or(0);
        let is_large = largest > 1000;
        // Many edges need many vertices, and distinct words need length.
        let roomy = Plan {
            scale: if is_large { i128::MAX } else { largest.max(2) * 3 },
            style: Some(Style::High(0)),
            ..least.clone()
        };
        let plans = [least.clone(), Plan { scale: 4, ..least }, roomy];
        let answers = plans.iter().filter_map(|plan| self.accepts(format, plan));
        let is_valid = answers.take(if is_large { 1 } else { TRIES }).any(|is_valid| is_valid);
        if is_valid {
            values.into_iter().for_each(|(slot, value)| format.facts.widen(slot, value));
        }
        is_valid
    }

    fn widen_alphabet(&mut self, format: &mut Format, slot: Slot) {
        if format.facts.0[slot].has(Rule::Listed) {
            return;
        }
        let hints = self.hints;
        let mut has = |format: &mut Format, letter: char| {
            let plan = Plan { probe: Some(Probe::Spelling(slot, letter)), ..Plan::MODEST };
            format.facts.0[slot].alphabet.contains(&letter)
                || (0..TRIES).find_map(|_| self.accepts(format, &plan)) == Some(true)
        };
        for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
            if [*class.start(), *class.end()]
                .into_iter()
                .chain(class.clone().nth(7))
                .all(|it| has(format, it))
            {
                format.facts.0[slot].alphabet.extend(class);
            } else {
                class.take_while(|letter| has(format, *letter)).count();
            }
        }
        hints.letters.iter().for_each(|letter| _ = has(format, *letter));
    }
}

/// Words from a list have the lengths that they have.
fn is_unused_length(Format { shape, facts, .. }: &Format, slot: Slot) -> bool {
    let word = shape.kinds.iter().position(|it| *it == Kind::Word { length: Size::Free(slot) });
    word.is_some_and(|word| facts.0[word].has(Rule::Listed))
}

/// Of a connected graph, whose size says which there are.
fn is_vertex(Format { facts, .. }: &Format, slot: Slot) -> bool {
    let columns = facts.0[slot.saturating_sub(1)..=slot].iter();
    columns.flat_map(|known| &known.rules).any(|rule| matches!(rule, Rule::Connects(_)))
}

/// Whether each count has been seen to vary, and not just together with another number.
fn has_free_counts(Format { shape, facts, .. }: &Format) -> bool {
    let is_count = shape.counts();
    let is_tied = |known: &Known| {
        known.ceilings().any(|(other, _)| known.has(Rule::Is(Order::AtLeast, Other::Slot(other))))
    };
    let varies = |known: &Known| known.range.is_some_and(|(low, high)| low < high);
    let mut counts = facts.0.iter().zip(&is_count).filter(|(_, is_count)| **is_count);
    is_count.contains(&true)
        && counts.all(|(known, _)| varies(known))
        && !facts.0.iter().any(is_tied)
}
