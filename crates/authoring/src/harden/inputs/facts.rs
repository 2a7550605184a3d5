//! What has held in every valid input so far. Much of it is chance at first, and goes as more are seen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::graphs;
use super::shape::{Kind, Size, Slot, number};

/// A value is compared with so many of the numbers before it.
const MOST_OTHERS: usize = 6;
const MOST_WORDS: usize = 64;
/// More characters than these are each there once only by chance.
const MOST_MARKS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Facts(pub Vec<Known>);

/// Of one slot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Known {
    /// The least and the greatest value.
    pub range: Option<(i128, i128)>,
    pub rules: Vec<Rule>,
    pub alphabet: BTreeSet<char>,
    /// The commonest letter of the first test, such as the floor of a maze.
    pub usual_letter: Option<char>,
    pub words: BTreeSet<String>,
    /// It is the slot of a list's items or of a column, and has had several values at once.
    pub is_series: bool,
    /// Whether the rules on single values, on series and on pairs have been proposed.
    has_proposed: [bool; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Is(Order, Other),
    Distinct,
    Rising,
    Falling,
    /// It is one of the words that were seen.
    Listed,
    /// The character is in the word or the grid exactly once.
    Once(char),
    /// The rest are of the pairs in this column and the next.
    DistinctPairs,
    /// In either direction.
    DistinctEdges,
    Forest,
    /// As directed edges.
    Acyclic,
    /// They join all of as many vertices as that slot says.
    Connects(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Below,
    Above,
    AtMost,
    AtLeast,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Other {
    Slot(Slot),
    /// Its own place in its series, from 1.
    Place,
}

impl Order {
    /// The stricter ones come first.
    const ALL: [Self; 5] = [Self::Below, Self::Above, Self::AtMost, Self::AtLeast, Self::Unequal];

    pub fn holds(self, value: i128, other: i128) -> bool {
        match self {
            Self::Below => value < other,
            Self::Above => value > other,
            Self::AtMost => value <= other,
            Self::AtLeast => value >= other,
            Self::Unequal => value != other,
        }
    }

    /// The nearest value for which it does not hold.
    pub fn breach(self, other: i128) -> i128 {
        other + i128::from(self == Self::AtMost) - i128::from(self == Self::AtLeast)
    }
}

impl Other {
    pub fn value(self, values: &[Option<i128>], place: Option<usize>) -> Option<i128> {
        match self {
            Self::Slot(slot) => values[slot],
            Self::Place => place.map(|place| place as i128),
        }
    }
}

impl Known {
    pub fn has(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    /// The slots that it never exceeds, each with how far it stays below.
    pub fn ceilings(&self) -> impl Iterator<Item = (Slot, i128)> {
        self.rules.iter().filter_map(|rule| match rule {
            Rule::Is(Order::AtMost, other @ Other::Slot(slot)) => {
                Some((*slot, i128::from(self.has(Rule::Is(Order::Below, *other)))))
            }
            _ => None,
        })
    }

    fn propose(&mut self, kind: usize, rules: impl FnOnce() -> Vec<Rule>) {
        if !std::mem::replace(&mut self.has_proposed[kind], true) {
            self.rules.extend(rules());
        }
    }
}

fn latest(values: &[Option<i128>]) -> impl Iterator<Item = Slot> {
    (0..values.len()).rev().filter(|slot| values[*slot].is_some()).take(MOST_OTHERS)
}

impl Facts {
    pub fn new(slots: usize) -> Self {
        Self(vec![Known::default(); slots])
    }

    pub fn widen(&mut self, slot: Slot, value: i128) {
        let (low, high) = self.0[slot].range.get_or_insert((value, value));
        (*low, *high) = (value.min(*low), value.max(*high));
    }

    pub fn compare(
        &mut self,
        slot: Slot,
        value: i128,
        values: &[Option<i128>],
        place: Option<usize>,
    ) {
        let known = &mut self.0[slot];
        known.propose(0, || {
            let others = latest(values).map(Other::Slot).chain(place.map(|_| Other::Place));
            others.flat_map(|other| Order::ALL.map(|order| Rule::Is(order, other))).collect()
        });
        known.rules.retain(|rule| match rule {
            Rule::Is(order, other) => {
                other.value(values, place).is_none_or(|it| order.holds(value, it))
            }
            _ => true,
        });
    }

    pub fn see_series(&mut self, slot: Slot, kind: Kind, tokens: &[&str]) {
        if tokens.is_empty() {
            return;
        }
        let known = &mut self.0[slot];
        known.is_series |= tokens.len() > 1;
        let (mut numbers, mut letters) = (Vec::new(), BTreeMap::<char, usize>::new());
        if let Kind::Number { places } = kind {
            known.propose(1, || vec![Rule::Distinct, Rule::Rising, Rule::Falling]);
            numbers.extend(tokens.iter().filter_map(|token| number(token, places)));
        } else {
            tokens
                .iter()
                .flat_map(|it| it.chars())
                .for_each(|it| *letters.entry(it).or_default() += 1);
            known.alphabet.extend(letters.keys());
            known.usual_letter =
                known.usual_letter.or(letters.iter().max_by_key(|it| it.1).map(|it| *it.0));
            let room = MOST_WORDS.saturating_sub(known.words.len());
            known.words.extend(tokens.iter().take(room).map(|it| it.to_string()));
            let once = letters.iter().filter(|(_, count)| **count == 1);
            let mut rules = Vec::from_iter(once.map(|(letter, _)| Rule::Once(*letter)));
            rules.truncate(if rules.len() > MOST_MARKS { 0 } else { MOST_MARKS });
            rules.extend(
                matches!(kind, Kind::Word { length: Size::Free(_) }).then_some(Rule::Listed),
            );
            known.propose(1, || [vec![Rule::Distinct], rules].concat());
        }
        known.rules.retain(|rule| match rule {
            Rule::Distinct => HashSet::<_>::from_iter(tokens).len() == tokens.len(),
            Rule::Rising => numbers.is_sorted(),
            Rule::Falling => numbers.iter().rev().is_sorted(),
            Rule::Once(letter) => letters.get(letter) == Some(&1),
            _ => true,
        });
    }

    pub fn see_pairs(&mut self, slot: Slot, pairs: &[(i128, i128)], values: &[Option<i128>]) {
        let known = &mut self.0[slot];
        known.propose(2, || {
            let rules = [Rule::Forest, Rule::Acyclic, Rule::DistinctEdges, Rule::DistinctPairs];
            rules.into_iter().chain(latest(values).map(Rule::Connects)).collect()
        });
        let (joins, vertices) = graphs::spanning_forest(pairs);
        let are_distinct = |key: fn(&(i128, i128)) -> (i128, i128)| {
            HashSet::<_>::from_iter(pairs.iter().map(key)).len() == pairs.len()
        };
        known.rules.retain(|rule| match rule {
            Rule::DistinctPairs => are_distinct(|pair| *pair),
            Rule::DistinctEdges => are_distinct(|(a, b)| (*a.min(b), *a.max(b))),
            Rule::Forest => joins == pairs.len(),
            Rule::Acyclic => graphs::is_acyclic(pairs),
            Rule::Connects(count) => {
                joins + 1 == vertices.max(1) && values[*count] == Some(joins as i128 + 1)
            }
            _ => true,
        });
    }
}
