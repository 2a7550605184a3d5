//! Small changes to an input, which need no knowledge of its format and keep most of what makes it valid.

use std::cmp::Reverse;
use std::ops::Range;

use fastrand::Rng;

/// `bounds` are values that some number in an input can just reach.
pub fn edited(text: &str, bounds: &[i128], rng: &mut Rng) -> String {
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    for _ in 0..[1, 1, 1, 2, 3, 6][rng.usize(..6)] {
        edit(&mut lines, bounds, rng);
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn edit(lines: &mut Vec<String>, bounds: &[i128], rng: &mut Rng) -> Option<()> {
    // Longer lines are likelier, since short ones tend to hold the counts.
    let [a, b] = [rng.choice(0..lines.len())?, rng.choice(0..lines.len())?];
    let (at, other) = if lines[a].len() >= lines[b].len() { (a, b) } else { (b, a) };
    let (spans, others) = (numbers(&lines[at]), numbers(&lines[other]));
    match rng.u8(..19) {
        // Keeps their sum, which may be fixed.
        16.. => {
            let ((from, had), (to, has)) =
                (rng.choice(&spans)?.clone(), rng.choice(&others)?.clone());
            let amount =
                [1, had - 1, had / 2, (had - has) / 2, rng.i128(0..=had.abs())][rng.usize(..5)];
            let mut moves = [(at, from, had - amount), (other, to, has + amount)];
            moves.sort_by_key(|(_, span, _)| Reverse(span.start));
            ((moves[0].0, &moves[0].1) != (moves[1].0, &moves[1].1)).then_some(())?;
            moves.into_iter().for_each(|(line, span, value)| {
                lines[line].replace_range(span, &value.to_string())
            });
        }
        0 => lines.swap(at, other),
        1 => lines[other] = lines[at].clone(),
        2 if rng.bool() => lines.insert(other, lines[at].clone()),
        2 => drop(lines.remove(at)),
        kind if spans.is_empty() || kind == 3 => {
            let alphabet =
                Vec::from_iter(lines[other].chars().chain(lines[at].chars()).filter(is_letter));
            lines[at] = respelled(&lines[at], &alphabet, rng)?;
        }
        kind => {
            let mut values = Vec::from_iter(spans.iter().map(|(_, value)| *value));
            let [one, two] = [0; 2].map(|_| rng.usize(..values.len()));
            let value = match rng.u8(..8) {
                0 => rng.i128(-1..=2),
                1 | 2 => rng.choice(bounds).copied()?,
                3 => rng.choice(&others).map_or(0, |(_, value)| *value),
                4 => values[two],
                5 => [-values[one], values[one] * 2, values[one] / 2][rng.usize(..3)],
                _ => values[one] + [-1, 1][rng.usize(..2)],
            };
            match kind {
                4 => values.sort_unstable(),
                5 => values.reverse(),
                6 => values.swap(one, two),
                7 => values.fill(value),
                // The same column of all the lines that are like this one.
                8 => {
                    for line in lines.iter_mut().skip(1) {
                        let own = numbers(line);
                        if own.len() == spans.len() {
                            line.replace_range(own[one].0.clone(), &value.to_string());
                        }
                    }
                    return Some(());
                }
                _ => values[one] = value,
            }
            let (mut line, mut from) = (String::new(), 0);
            for ((span, _), value) in spans.into_iter().zip(values) {
                line.extend([&lines[at][from..span.start], &value.to_string()]);
                from = span.end;
            }
            lines[at] = line + &lines[at][from..];
        }
    }
    Some(())
}

/// Not what separates the tokens of a line, or the values of JSON.
fn is_letter(character: &char) -> bool {
    !" ,\"".contains(*character)
}

fn respelled(line: &str, alphabet: &[char], rng: &mut Rng) -> Option<String> {
    let mut line = Vec::from_iter(line.chars());
    let places = Vec::from_iter((0..line.len()).filter(|at| is_letter(&line[*at])));
    let (one, two, letter) = (*rng.choice(&places)?, *rng.choice(&places)?, *rng.choice(alphabet)?);
    match rng.u8(..8) {
        0 => places.iter().for_each(|at| line[*at] = letter),
        1 => line.insert(one, letter),
        2 => drop(line.remove(one)),
        3 | 4 => line.swap(one, two),
        _ => line[one] = letter,
    }
    Some(line.into_iter().collect())
}

/// The whole numbers, each with its place.
fn numbers(line: &str) -> Vec<(Range<usize>, i128)> {
    let mut start = 0;
    let tokens = line.split([' ', ',', '[', ']']).filter_map(|token| {
        let span = start..start + token.len();
        start = span.end + 1;
        Some((span, super::shape::number(token, 0)?))
    });
    tokens.collect()
}
