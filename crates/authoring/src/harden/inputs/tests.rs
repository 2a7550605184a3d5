//! Formats are learnt from one or two samples and a validator that says only yes or no.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fastrand::Rng;
use judge_model::Cancel;

use super::arguments::Arguments;
use super::edits::edited;
use super::graphs::spanning_forest;
use super::hints::Hints;
use super::learn::learn;
use super::plan::Plan;
use super::writer::write;

/// Reads as a strict validator does.
struct Lines<'a>(std::str::Lines<'a>);

impl Lines<'_> {
    fn numbers(&mut self, count: i128, range: RangeInclusive<i128>) -> Option<Vec<i128>> {
        let tokens = self.0.next()?.split_terminator(' ');
        let all: Vec<i128> = tokens.map(|it| it.parse().ok()).collect::<Option<_>>()?;
        (all.len() as i128 == count && all.iter().all(|it| range.contains(it))).then_some(all)
    }

    fn number(&mut self, range: RangeInclusive<i128>) -> Option<i128> {
        Some(self.numbers(1, range)?[0])
    }

    fn edges(&mut self, count: i128, vertices: i128) -> Option<Vec<(i128, i128)>> {
        (0..count).map(|_| self.numbers(2, 1..=vertices).map(|it| (it[0], it[1]))).collect()
    }
}

fn holds(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The valid ones of 100 new inputs, which must be most of them.
#[track_caller]
fn drawn(samples: &[&str], validator: fn(&mut Lines) -> Option<()>) -> Vec<String> {
    let is_valid = |text: &str| {
        let mut lines = Lines(text.lines());
        validator(&mut lines).is_some() && lines.0.next().is_none()
    };
    let hints = Hints::of(std::iter::empty());
    let format =
        learn(samples, &hints, Rng::with_seed(1), &|text| Some(is_valid(text)), &Cancel::default())
            .unwrap();
    let rng = &mut Rng::with_seed(2);
    let plans = (0..100).filter_map(|turn| {
        let plan = Plan::varied(rng, [2, 5, 12, i128::MAX][turn % 4]);
        write(&format.shape, &format.facts, &plan, rng)
    });
    let valid = Vec::from_iter(plans.map(|it| it.0).filter(|text| is_valid(text)));
    assert!(valid.len() >= 75, "{} are valid: {:?}\n{:?}", valid.len(), format.shape, format.facts);
    valid
}

#[track_caller]
fn some_start_with(inputs: &[String], starts: &[&str]) {
    for start in starts {
        assert!(inputs.iter().any(|it| it.starts_with(start)), "none starts with {start:?}");
    }
}

#[test]
fn a_list_gets_every_length_and_its_bounds_even_if_they_are_not_round() {
    let inputs = drawn(&["3\n3 1 2\n"], |lines| {
        let count = lines.number(1..=137)?;
        lines.numbers(count, -12_345..=999_999_999).map(drop)
    });
    some_start_with(&inputs, &["1\n", "137\n"]);
    assert!(["-12345", "999999999"].iter().all(|bound| inputs.iter().any(|it| it.contains(bound))));
}

#[test]
fn what_the_validator_leaves_unbounded_stays_small() {
    let inputs = drawn(&["3\n3 1 2000\n"], |lines| {
        let count = lines.number(1..=50)?;
        lines.numbers(count, i128::MIN..=i128::MAX).map(drop)
    });
    let numbers = inputs.iter().flat_map(|it| it.split_whitespace());
    assert_eq!(numbers.map(|it| it.parse::<i128>().unwrap().abs()).max(), Some(2000));

    let is_valid = |text: &str| Some(text.trim_end().bytes().all(|it| b"HT".contains(&it)));
    let longest = |source: &str| {
        let (hints, rng) = (Hints::of([source].into_iter()), Rng::with_seed(1));
        let format = learn(&["HTTH\n", "THH\n"], &hints, rng, &is_valid, &Cancel::default());
        format.unwrap().facts.0.iter().filter_map(|it| Some(it.range?.1)).max().unwrap()
    };
    assert_eq!(longest(""), 100);
    assert!(longest("assert len(s) <= 5 * 10**6") > 1_000_000);
}

#[test]
fn a_permutation_stays_one_and_a_sorted_list_sorted() {
    let inputs = drawn(&["3\n2 3 1\n1 5 9\n"], |lines| {
        let count = lines.number(1..=200)?;
        holds(HashSet::<_>::from_iter(lines.numbers(count, 1..=count)?).len() as i128 == count)?;
        holds(lines.numbers(count, 0..=1000)?.is_sorted())
    });
    some_start_with(&inputs, &["200\n"]);
}

#[test]
fn a_tree_stays_one() {
    let inputs = drawn(&["4\n1 2\n1 3\n3 4\n"], |lines| {
        let count = lines.number(2..=300)?;
        holds(spanning_forest(&lines.edges(count - 1, count)?).0 as i128 == count - 1)
    });
    some_start_with(&inputs, &["2\n", "300\n"]);
}

#[test]
fn counts_that_are_equal_in_the_sample_are_told_apart() {
    let inputs = drawn(&["3 3\n1 2\n2 3\n1 3\n"], |lines| {
        let [vertices, count] = lines.numbers(2, 0..=200)?[..] else { return None };
        let edges = lines.edges(count, vertices)?;
        let distinct = HashSet::<_>::from_iter(edges.iter().map(|(a, b)| (a.min(b), a.max(b))));
        holds(
            vertices <= 50 && distinct.len() == edges.len() && edges.iter().all(|(a, b)| a != b),
        )?;
        holds(spanning_forest(&edges).0 as i128 == vertices - 1)
    });
    some_start_with(&inputs, &["50 200\n", "2 1\n"]);
}

#[test]
fn a_grid_keeps_its_one_start() {
    let inputs = drawn(&["2 3\nS.#\n...\n"], |lines| {
        let [rows, columns] = lines.numbers(2, 1..=30)?[..] else { return None };
        let row = |_| lines.0.next().filter(|it| it.len() as i128 == columns);
        let cells: String = (0..rows).map(row).collect::<Option<_>>()?;
        holds(cells.replace(['.', '#'], "") == "S")
    });
    some_start_with(&inputs, &["30 30\n"]);
    assert!(inputs.iter().any(|it| it.matches('#').count() > 9));
}

#[test]
fn commands_keep_the_operands_of_their_kind() {
    let inputs = drawn(&["3\nadd 5\nsum 1 2\nadd 7\n"], |lines| {
        (0..lines.number(1..=100)?).try_for_each(|_| {
            let (command, rest) = lines.0.next()?.split_once(' ')?;
            let mut operands = Lines(rest.lines());
            match command {
                "add" => operands.number(-1000..=1000).map(drop),
                _ => holds(command == "sum" && operands.numbers(2, 1..=20)?.is_sorted()),
            }
        })
    });
    assert!(
        ["add -1000\n", "sum 20 20\n"].iter().all(|line| inputs.iter().any(|it| it.contains(line)))
    );
}

#[test]
fn cases_end_at_their_count_or_their_terminator() {
    let counted = drawn(&["2\n3\nabc\n2\nzz\n"], |lines| {
        (0..lines.number(1..=20)?).try_for_each(|_| {
            let (length, word) = (lines.number(1..=50)?, lines.0.next()?);
            holds(word.len() as i128 == length && word.bytes().all(|it| it.is_ascii_lowercase()))
        })
    });
    some_start_with(&counted, &["1\n", "20\n"]);
    assert!(counted.iter().any(|it| it.contains('q')));
    let ended = drawn(&["2\n4 5\n3\n1 1 7\n0\n"], |lines| {
        for _ in 0..=10 {
            let count @ 1.. = lines.number(0..=9)? else { return Some(()) };
            lines.numbers(count, 1..=9)?;
        }
        None
    });
    assert!(ended.iter().any(|it| it.lines().count() == 21));
}

#[test]
fn counts_hold_even_if_the_validator_overlooks_them() {
    let inputs = drawn(&["3\n3 1 2\n"], |lines| {
        lines.number(1..=50)?;
        holds(lines.0.next()?.split(' ').all(|it| it.parse::<u8>().is_ok()))
    });
    some_start_with(&inputs, &["50\n"]);
    let agrees = |text: &String| {
        text.split_once('\n')
            .is_some_and(|(count, rest)| count.parse() == Ok(rest.split(' ').count()))
    };
    assert!(inputs.iter().all(agrees));
}

#[test]
fn decimals_keep_their_places() {
    let inputs = drawn(&["0.50\n"], |lines| {
        let token = lines.0.next()?;
        holds(token.split_once('.')?.1.len() == 2 && token.parse::<f64>().ok()?.abs() <= 10.0)
    });
    some_start_with(&inputs, &["-10.00\n", "-0.0", "10.00\n"]);
}

#[test]
fn no_text_makes_learning_or_editing_fail() {
    let (hints, rng) = (Hints::of(std::iter::empty()), &mut Rng::with_seed(3));
    let pieces =
        ["0", "1", "2", "3", "-1", "1.5", "é", "ab", "\n", "\n", "99999999999999999999999"];
    for _ in 0..60 {
        let text = Vec::from_iter((0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]))
            .join(" ");
        // It accepts anything short, and is asked only so often.
        let asked = std::cell::Cell::new(0);
        let is_valid =
            |text: &str| (asked.replace(asked.get() + 1) < 60).then_some(text.len() < 40);
        if let Some(format) = learn(&[&text], &hints, rng.fork(), &is_valid, &Cancel::default()) {
            let written = write(&format.shape, &format.facts, &Plan::varied(rng, 4), rng);
            assert!(written.is_none_or(|(text, _)| text.is_empty() || text.ends_with('\n')));
        }
        let changed = edited(&text, &[7], rng);
        assert!(changed.is_empty() || changed.ends_with('\n'));
    }
}

#[test]
fn arguments_come_back_from_their_lines() {
    let signature = "f".parse().unwrap();
    let call = "5\n\"ab\"\n[1, -2]\n[[1, 2], [3, 4]]\n[\"x\"]\n";
    let (arguments, lines) = Arguments::of(&signature, &["1\n\"c\"\n[]\n[]\n[]\n", call]).unwrap();
    assert_eq!(lines[1], "5\nab\n2\n1 -2\n2\n1 2\n3 4\n1\nx\n");
    assert_eq!(arguments.to_json(&lines[1]).unwrap(), call);
}
