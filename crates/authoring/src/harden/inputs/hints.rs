//! The numbers and characters in a validator's source, among which its bounds are likely to be.

use std::collections::BTreeSet;

use judge_build::{Family, tokens};

const MOST_LETTERS: usize = 24;
/// Larger sources are mostly a library.
const LONGEST_SOURCE: usize = 32 << 10;

pub struct Hints {
    /// None is negative.
    pub numbers: BTreeSet<i128>,
    pub letters: BTreeSet<char>,
}

impl Hints {
    /// `texts` are sources, and arguments.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let powers = (0..=18).map(|power| 10i128.pow(power));
        let round = powers.flat_map(|it| [1, 2, 3, 5].map(|factor| factor * it));
        let mut numbers = BTreeSet::from_iter(round.chain([0, i32::MAX.into(), i64::MAX.into()]));
        let mut letters = BTreeSet::new();
        for text in texts.filter(|text| text.len() <= LONGEST_SOURCE) {
            let plain = text.replace(['_', '\''], "");
            let words = plain.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
            numbers.extend(words.filter_map(whole_number));
            for token in tokens(text, Family::Python).into_iter().filter(|it| it.len() <= 12) {
                let quoted =
                    token.strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']));
                let room = MOST_LETTERS.saturating_sub(letters.len());
                let plain = quoted.filter(|it| !it.contains(['\\', ' ']));
                letters.extend(plain.unwrap_or_default().chars().take(room));
            }
        }
        Self { numbers, letters }
    }
}

/// The value of a literal such as `200000`, `2e5`, `0x3f` or `10LL`.
pub fn whole_number(literal: &str) -> Option<i128> {
    let digits = literal.replace(['_', '\''], "").to_lowercase();
    digits.starts_with(|it: char| it.is_ascii_digit()).then_some(())?;
    let digits = digits.split(['u', 'l', 'i']).next()?;
    let value = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok().or_else(|| {
            digits.parse::<f64>().ok().filter(|it| it.fract() == 0.0).map(|it| it as i128)
        }),
    };
    value.filter(|value| *value <= u64::MAX.into())
}
