//! The ways in which numbers and words are drawn: at random, at the extremes, equal, sorted and so on.

use std::collections::HashSet;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Uniform,
    /// Within so much of the lower bound, the upper one, or zero.
    Low(i128),
    High(i128),
    Small(i128),
    /// The bounds, and zero.
    Ends,
    /// Each number of digits is as likely.
    AnyLength,
    /// At or beside a power or a square.
    Round,
    Negative,
    /// At or beside a number that the input has already.
    Echo,
}

impl Style {
    pub fn random(rng: &mut Rng) -> Self {
        let width = [1, 2, 3, 5, 10, 30, 100][rng.usize(..7)];
        match rng.u8(..20) {
            0..=3 => Self::Uniform,
            4..=9 => Self::Small(width),
            10 => Self::Low(0),
            11 => Self::Low(width),
            12 => Self::High(0),
            13 => Self::High(width),
            14 => Self::Ends,
            15 | 16 => Self::AnyLength,
            17 => Self::Round,
            18 => Self::Negative,
            _ => Self::Echo,
        }
    }

    /// The part of a range that it keeps to, which is at least `width` wide if the range is.
    fn window(self, (low, high): (i128, i128), width: i128) -> (i128, i128) {
        let zero = 0.clamp(low, high);
        match self {
            Self::Low(own) => (low, high.min(low + own.max(width))),
            Self::High(own) => (low.max(high - own.max(width)), high),
            Self::Small(own) => (low.max(zero - own.max(width)), high.min(zero + own.max(width))),
            Self::Negative if low < -1 - width => (low, high.min(-1)),
            _ => (low, high),
        }
    }

    pub fn draw(self, rng: &mut Rng, (low, high): (i128, i128), earlier: &[i128]) -> i128 {
        let zero = 0.clamp(low, high);
        let signed = |rng: &mut Rng, size: i128| {
            if low < 0 && (high <= 0 || rng.bool()) { -size } else { size }
        };
        let any_length = |rng: &mut Rng| {
            let most = low.abs().max(high.abs());
            let bits = rng.u32(..=128 - most.leading_zeros());
            rng.i128(0..=most.min(1 << bits))
        };
        let value = match self {
            Self::Ends => [low, high, low, high, zero][rng.usize(..5)],
            Self::AnyLength => {
                let size = any_length(rng);
                signed(rng, size)
            }
            Self::Round => {
                let size = any_length(rng).max(1);
                let round = [1 << size.ilog2(), 10i128.pow(size.ilog10()), size.isqrt().pow(2)];
                let near = round[rng.usize(..3)] + rng.i128(-1..=1);
                signed(rng, near)
            }
            Self::Echo if !earlier.is_empty() => {
                earlier[rng.usize(..earlier.len())] + [0, 0, -1, 1][rng.usize(..4)]
            }
            _ => {
                let (low, high) = self.window((low, high), 0);
                between(rng, low, high)
            }
        };
        value.clamp(low, high)
    }

    /// In no order. If the range is too narrow for that many, it is exceeded.
    pub fn distinct(self, rng: &mut Rng, range: (i128, i128), count: usize) -> Vec<i128> {
        let (low, high) = self.window(range, count as i128 - 1);
        if high - low < 4 * count as i128 {
            let mut all = Vec::from_iter(low..=high.max(low + count as i128 - 1));
            rng.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let mut taken = HashSet::new();
        let draws = std::iter::repeat_with(|| between(rng, low, high));
        draws.filter(|it| taken.insert(*it)).take(count).collect()
    }
}

/// Drawing 128 bits is slow, and seldom needed.
fn between(rng: &mut Rng, low: i128, high: i128) -> i128 {
    match u64::try_from(high - low) {
        Ok(width) => low + i128::from(rng.u64(..=width)),
        Err(_) => rng.i128(low..=high),
    }
}

/// Sometimes makes them equal, or puts them in some order.
pub fn arrange(rng: &mut Rng, values: &mut [i128], are_distinct: bool) {
    let count = values.len();
    match rng.u8(..16) {
        _ if count < 2 => {}
        0 | 1 => values.sort_unstable(),
        2 | 3 => values.sort_unstable_by(|a, b| b.cmp(a)),
        4 => {
            values.sort_unstable();
            values.swap(rng.usize(..count), rng.usize(..count));
        }
        _ if are_distinct => {}
        5 => values.fill(values[0]),
        6 => {
            let (usual, odd) = (values[0], values[1]);
            values.fill(usual);
            values[[0, count - 1, rng.usize(..count)][rng.usize(..3)]] = odd;
        }
        7 => {
            let few = values[..count.min(3)].to_vec();
            values.fill_with(|| few[rng.usize(..few.len())]);
        }
        _ => {}
    }
}

/// How the words of one series are spelled.
#[derive(Clone, Default)]
pub struct Spelling {
    /// One that is there twice is twice as likely.
    letters: Vec<char>,
    pattern: Pattern,
}

#[derive(Clone, Copy, Default)]
enum Pattern {
    #[default]
    Random,
    Periodic,
    Mirrored,
    Runs,
}

impl Spelling {
    pub fn even(letters: Vec<char>) -> Self {
        Self { letters, pattern: Pattern::Random }
    }

    pub fn random(rng: &mut Rng, mut letters: Vec<char>, usual: Option<char>) -> Self {
        if rng.bool() {
            rng.shuffle(&mut letters);
        } else if rng.u8(..3) == 0 {
            letters.reverse();
        }
        if rng.u8(..3) > 0 {
            letters.sort_by_key(|letter| Some(*letter) != usual);
        }
        letters.truncate([1, 2, 2, 3, 5, usize::MAX, usize::MAX, usize::MAX][rng.usize(..8)]);
        let favoured = letters.first().copied().into_iter().cycle();
        letters.extend(favoured.take(letters.len() * [0, 0, 0, 1, 1, 2, 4, 20][rng.usize(..8)]));
        let patterns = [Pattern::Periodic, Pattern::Mirrored, Pattern::Runs];
        Self { letters, pattern: patterns.get(rng.usize(..8)).copied().unwrap_or_default() }
    }

    pub fn word(&self, rng: &mut Rng, length: usize) -> Vec<char> {
        let (period, mut word) = (rng.usize(1..=4), Vec::with_capacity(length));
        for at in 0..length {
            let earlier = match self.pattern {
                Pattern::Periodic => at.checked_sub(period),
                Pattern::Mirrored => Some(length - 1 - at).filter(|mirror| *mirror < at),
                Pattern::Runs => at.checked_sub(1).filter(|_| rng.u8(..4) > 0),
                Pattern::Random => None,
            };
            let fresh = || rng.choice(&self.letters).copied().unwrap_or('a');
            word.push(earlier.map_or_else(fresh, |earlier| word[earlier]));
        }
        word
    }
}
