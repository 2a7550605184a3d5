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
    /// Those of the numbers that are in the source.
    pub stated: BTreeSet<i128>,
}

impl Hints {
    /// `texts` are sources, and arguments.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let powers = (0..=18).map(|power| 10i128.pow(power));
        let round = powers.flat_map(|it| [1, 2, 3, 5].map(|factor| factor * it));
        let mut numbers = BTreeSet::from_iter(round.chain([0, i32::MAX.into(), i64::MAX.into()]));
        let (mut letters, mut stated) = (BTreeSet::new(), BTreeSet::new());
        for text in texts.filter(|text| text.len() <= LONGEST_SOURCE) {
            let plain = text.replace(['_', '\''], "");
            let words = plain.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
            stated.extend(words.filter_map(whole_number));
            let tokens = tokens(text, Family::Python);
            stated.extend((0..tokens.len()).filter_map(|at| worked_out(&tokens[at..])));
            for token in tokens.into_iter().filter(|it| it.len() <= 12) {
                let quoted =
                    token.strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']));
                let room = MOST_LETTERS.saturating_sub(letters.len());
                let plain = quoted.filter(|it| !it.contains(['\\', ' ']));
                letters.extend(plain.unwrap_or_default().chars().take(room));
            }
        }
        numbers.extend(&stated);
        Self { numbers, letters, stated }
    }
}

/// The value of what they start with, if that is such as `10**6`, `5 * 10**5` or `1 << 20`.
fn worked_out(tokens: &[&str]) -> Option<i128> {
    let power = |base: i128, exponent| base.checked_pow(whole_number(exponent)?.try_into().ok()?);
    let left = whole_number(tokens.first()?)?;
    let value = match tokens[1..] {
        ["*", "*", exponent, ..] => power(left, exponent),
        ["<", "<", exponent, ..] => left.checked_mul(power(2, exponent)?),
        ["*", base, "*", "*", exponent, ..] => {
            left.checked_mul(power(whole_number(base)?, exponent)?)
        }
        ["*", right, ..] => left.checked_mul(whole_number(right)?),
        _ => None,
    };
    value.filter(|value| *value <= u64::MAX.into())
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
