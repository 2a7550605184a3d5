//! The cases and batches of `init.yml`, listed or found by their names.

use std::collections::BTreeMap;

use super::data::Data;
use crate::Result;
use crate::bounds::{Budget, MAX_TESTS};
use crate::node::Node;
use crate::package::{Package, unsupported};

use judge_files::files_below;

const KEYS: &str = "archive batched binary_data case_points checker custom_judge dependencies file_io \
    generator generator_args generator_in hints in interactive out output_limit_length \
    output_prefix_length points pretest_test_cases short_circuit signature_grader symlinks \
    test_cases unbuffered validator wall_time_factor";

/// A batch, or one case on its own. It has at least one case, and all are worth the same.
pub struct Item<'a> {
    pub cases: Vec<Case<'a>>,
    pub is_batch: bool,
    /// Counted from 1, among batches.
    pub dependencies: Vec<usize>,
}

/// By case number: the names of the input and the answer.
type Files<'a> = BTreeMap<u64, [Option<&'a String>; 2]>;

pub struct Case<'a> {
    /// The case, its batch and the top of the file: a key is taken from the first that has it.
    levels: Vec<Node<'a>>,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub points: f64,
    /// Counted from 1, and 0 outside a batch.
    pub batch: usize,
}

impl Item<'_> {
    pub fn points(&self) -> f64 {
        self.cases[0].points
    }
}

impl<'a> Case<'a> {
    pub fn new(levels: Vec<Node<'a>>) -> Result<Self> {
        let case = Self { levels, input: None, answer: None, points: 1.0, batch: 0 };
        Ok(Self {
            input: case.set("in").map(|name| name.text()).transpose()?,
            answer: case.set("out").map(|name| name.text()).transpose()?,
            points: case.get("points").map_or(Ok(case.points), |points| points.number())?,
            ..case
        })
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.levels.iter().find_map(|level| level.get(key))
    }

    pub fn set(&self, key: &str) -> Option<Node<'a>> {
        self.levels.iter().find(|level| level.get(key).is_some())?.set(key)
    }
}

/// Pretests come first, and are worth nothing unless they are in a batch.
pub fn read<'a>(top: &Node<'a>, data: &Data, package: &mut Package) -> Result<Vec<Item<'a>>> {
    let pretests = top.set("pretest_test_cases").map(|list| listed(top, &list, package));
    let mut entries = pretests.transpose()?.unwrap_or_default();
    for entry in entries.iter_mut().filter(|entry| !entry.is_batch) {
        entry.cases[0].points = 0.0;
    }
    entries.extend(match top.get("test_cases") {
        Some(list) if !list.is_map() => listed(top, &list, package)?,
        formats => found(top, formats, data)?,
    });
    for (number, entry) in (1..).zip(entries.iter_mut().filter(|entry| entry.is_batch)) {
        entry.cases.iter_mut().for_each(|case| case.batch = number);
    }
    match entries.iter().map(|entry| entry.cases.len()).sum() {
        0 => Err(top.error("has no test cases")),
        1..=MAX_TESTS => Ok(entries),
        _ => Err(top.error(format!("has more than the limit of {MAX_TESTS} tests"))),
    }
}

fn listed<'a>(top: &Node<'a>, list: &Node<'a>, package: &mut Package) -> Result<Vec<Item<'a>>> {
    let names = Budget::default();
    let case = |levels| {
        let case = Case::new(levels)?;
        let spent = names.spend([&case.input, &case.answer].into_iter().flatten().map(String::len));
        spent.map(|()| case).map_err(|error| top.error(error))
    };
    let mut check = |node: &Node| check_keys(node, package);
    let mut entries = Vec::new();
    for item in list.maps()? {
        check(&item)?;
        let Some(batched) = item.get("batched") else {
            let cases = vec![case(vec![item, top.clone()])?];
            entries.push(Item { cases, is_batch: false, dependencies: Vec::new() });
            continue;
        };
        let mut cases = Vec::new();
        for inner in batched.maps()? {
            check(&inner)?;
            if inner.get("batched").is_some() {
                return Err(inner.error("is a batch within a batch"));
            }
            cases.push(case(vec![inner, item.clone(), top.clone()])?);
        }
        let first = cases.first().ok_or_else(|| batched.error("is empty"))?;
        if cases.iter().any(|case| case.points != first.points) {
            return Err(batched.unsupported("a batch whose cases differ in points"));
        }
        let dependencies = first.set("dependencies").map_or(Ok(Vec::new()), |list| list.list())?;
        let dependencies = dependencies.iter().map(Node::count).collect::<Result<_>>()?;
        entries.push(Item { cases, is_batch: true, dependencies });
    }
    Ok(entries)
}

fn found<'a>(top: &Node<'a>, formats: Option<Node>, data: &Data) -> Result<Vec<Item<'a>>> {
    let pattern = "a regular expression for the names of tests";
    let mut points = None;
    if let Some(formats) = &formats {
        formats.refuse(&[("input_format", pattern), ("output_format", pattern)])?;
        points = formats.set("case_points").map(|list| list.list()).transpose()?;
    }
    let neither = || top.error("has neither a list of `test_cases` nor an `archive`");
    let paths = files_below(data.archive.as_ref().ok_or_else(neither)?, true, 4 * MAX_TESTS)?;
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();

    // By batch, or by case where there is none: whether it is a batch, and the files of each case.
    let mut numbered = BTreeMap::<u64, (bool, Files)>::new();
    for (side, mark) in ["in", "out"].into_iter().enumerate() {
        for name in &names {
            let Some((batch, case)) = position(name, mark) else { continue };
            let (is_batch, cases) = numbered.entry(batch.unwrap_or(case)).or_default();
            *is_batch |= batch.is_some();
            if let Some(other) = cases.entry(case).or_default()[side].replace(name) {
                let message = format!("leaves it open whether {other} or {name} is case {case}");
                return Err(top.error(message));
            }
        }
    }
    let entry = |(index, (is_batch, files)): (usize, (bool, Files))| {
        let short = || top.error("has fewer `case_points` than cases");
        let points = match &points {
            Some(points) => points.get(index).ok_or_else(short)?.number()?,
            None => Case::new(vec![top.clone()])?.points,
        };
        let case = |[input, answer]: [Option<&String>; 2]| Case {
            levels: vec![top.clone()],
            input: input.cloned(),
            answer: answer.cloned(),
            points,
            batch: 0,
        };
        let cases = files.into_values().map(case).collect();
        Ok(Item { cases, is_batch, dependencies: Vec::new() })
    };
    numbered.into_values().enumerate().map(entry).collect()
}

/// The last number in the name is the case. The one before is the batch, unless it is the end of a word.
fn position(name: &str, mark: &str) -> Option<(Option<u64>, u64)> {
    /// What comes before the last number, and that number, unless a blank comes after it.
    fn last_number(text: &str) -> Option<(&str, u64)> {
        let through = text.trim_end_matches(|c: char| !c.is_ascii_digit() && !c.is_whitespace());
        let before = through.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((before, through[before.len()..].parse().ok()?))
    }
    let name = name.to_lowercase();
    if !name.starts_with(mark) && !name.contains(&format!(".{mark}")) {
        return None;
    }
    let (before, case) = last_number(&name)?;
    let ends_word = |text: &str| text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let batch = last_number(before).filter(|(before, _)| !ends_word(before));
    Some((batch.map(|(_, batch)| batch), case))
}

#[test]
fn names_give_batch_and_case() {
    for (name, expected) in [
        ("sum.10.in", Some((None, 10))),
        ("sum.2.03.IN", Some((Some(2), 3))),
        ("2-3.in", Some((Some(2), 3))),
        ("sum2.3.in", Some((None, 3))),
        ("sum_2_3.in", Some((None, 3))),
        ("input7.txt", Some((None, 7))),
        ("sum.in.4a", Some((None, 4))),
        ("sum.1.out", None),
        ("sum.in", None),
        ("1 copy.in", None),
    ] {
        assert_eq!(position(name, "in"), expected, "{name}");
    }
}

pub fn check_keys(node: &Node, package: &mut Package) -> Result<()> {
    if let Some(key) = node.keys().find(|key| key.ends_with('+')) {
        return Err(unsupported(node.file, &format!("a key computed in Python (`{key}`)")));
    }
    node.refuse(&[("file_io", "file input and output")])?;
    node.warn_of_unknown(KEYS, package.warnings);
    Ok(())
}
