//! A task's tests and the subtasks that own them: from `gen/cases.gen`, `gen/GEN` or the stored inputs.

use std::path::PathBuf;

use judge_model::{Call, OnlyValidator};

use super::cases::{self, CASES};
use super::programs::find;
use crate::Result;
use crate::bounds::{MAX_GROUPS, MAX_TESTS};
use crate::node::Node;
use crate::package::Package;

pub const GEN: &str = "gen/GEN";

#[derive(Clone)]
pub enum Source {
    Stored,
    Copy(String),
    Generated(Call),
}

/// Each test belongs to one subtask, in order.
#[derive(Default)]
pub struct Listing {
    pub sources: Vec<Source>,
    pub subtasks: Vec<Subtask>,
    /// Empty where the tests are only counted.
    pub file: &'static str,
}

#[derive(Default)]
pub struct Subtask {
    /// `None` for the one that holds the tests of a task without subtasks.
    pub points: Option<f64>,
    pub name: Option<String>,
    pub count: usize,
    /// The names of the subtasks whose tests it has too, each with its line.
    pub dependencies: Vec<(String, u64)>,
    pub validator: Option<Call>,
}

impl Listing {
    pub fn add_test(&mut self, source: Source) -> Result<(), String> {
        if self.sources.len() == MAX_TESTS {
            return Err(format!("there are more than the limit of {MAX_TESTS} tests"));
        }
        self.subtasks.last_mut().ok_or("there is a test before the first subtask")?.count += 1;
        self.sources.push(source);
        Ok(())
    }

    pub fn add_subtask(&mut self, subtask: Subtask) -> Result<(), String> {
        if self.subtasks.len() == MAX_GROUPS {
            return Err(format!("there are more than the limit of {MAX_GROUPS} subtasks"));
        }
        self.subtasks.push(subtask);
        Ok(())
    }

    pub fn current(&mut self) -> Result<&mut Subtask, String> {
        self.subtasks.last_mut().ok_or_else(|| "this must follow the start of a subtask".into())
    }

    pub fn name_current(&mut self, name: String) -> Result<(), String> {
        if self.subtasks.iter().any(|subtask| subtask.name.as_ref() == Some(&name)) {
            return Err(format!("there are two subtasks named `{name}`"));
        }
        self.current()?.name = Some(name);
        Ok(())
    }

    pub fn depend_on(&mut self, names: &str, line: u64) -> Result<(), String> {
        let names = names.split_whitespace().map(|name| (name.to_owned(), line));
        self.current().map(|subtask| subtask.dependencies.extend(names))
    }
}

pub fn read(package: &Package, top: &Node) -> Result<Listing> {
    let stated = top.get("n_input").map(|count| count.count()).transpose()?;
    let listing = match (package.has(CASES), package.has(GEN)) {
        (true, _) => cases::read(package)?,
        (_, true) => of_gen(package)?,
        _ => return stored(package, top, stated),
    };
    let (file, listed) = (listing.file, listing.sources.len());
    match stated.filter(|count| *count != listed) {
        // Then CMS does not open GEN.
        Some(_) if top.get("score_type").and(top.get("score_type_parameters")).is_some() => {
            stored(package, top, stated)
        }
        Some(count) => Err(top.error(format!("has `n_input: {count}`, but {file} lists {listed}"))),
        None if listed == 0 => Err(package.error(file, "lists no tests")),
        None => Ok(listing),
    }
}

fn stored(package: &Package, top: &Node, stated: Option<usize>) -> Result<Listing> {
    let is_stored = |number: &usize| package.has(format!("input/input{number}.txt"));
    let count = stated.unwrap_or_else(|| (0..=MAX_TESTS).take_while(is_stored).count());
    if !(1..=MAX_TESTS).contains(&count) {
        return Err(top.error(match stated {
            Some(_) => format!("needs `n_input` to be from 1 to {MAX_TESTS}"),
            None => format!("has no `n_input`, and there is no {GEN} and no input/input0.txt"),
        }));
    }
    let validator = usual_validator(package)?.map(|program| validating(program, 1));
    let subtasks = vec![Subtask { count, validator, ..Subtask::default() }];
    Ok(Listing { sources: vec![Source::Stored; count], subtasks, file: "" })
}

fn usual_validator(package: &Package) -> Result<Option<PathBuf>> {
    find(package, &["gen/validator", "gen/valida"])
}

/// `subtask` counts from 1.
fn validating(program: PathBuf, subtask: usize) -> Call {
    Call {
        program: program.into(),
        arguments: vec![OnlyValidator::FILE.into(), subtask.to_string()],
    }
}

fn of_gen(package: &Package) -> Result<Listing> {
    let generator = find(package, &["gen/generator", "gen/generatore"])?;
    let validator = usual_validator(package)?;
    let mut listing = Listing { file: GEN, ..Listing::default() };
    let open = |listing: &mut Listing, points| {
        let validator = validator.clone().map(|it| validating(it, listing.subtasks.len() + 1));
        listing.add_subtask(Subtask { points, validator, ..Subtask::default() })
    };
    let mut read_line = |number: u64, line: &str| {
        let (words, comment) = line.split_once('#').unwrap_or((line, ""));
        let arguments: Vec<_> = words.split_whitespace().map(str::to_owned).collect();
        let command = comment.split('#').next().and_then(|it| it.trim().split_once(':'));
        let source = match command.map(|(name, rest)| (name, rest.trim())) {
            Some(("ST" | "COPY", _)) if !arguments.is_empty() => {
                return Err("a test and a command cannot share a line".into());
            }
            _ if !arguments.is_empty() => generator.as_ref().map_or(Source::Stored, |program| {
                Source::Generated(Call { program: program.into(), arguments })
            }),
            Some(("COPY", path)) => Source::Copy(path.to_owned()),
            Some(("ST", _)) if listing.subtasks.first().is_some_and(|it| it.points.is_none()) => {
                return Err("there are tests before the first subtask".into());
            }
            Some(("ST", points)) => {
                let points: u32 =
                    points.parse().map_err(|_| "the points must be a whole number")?;
                return open(&mut listing, Some(points.into()));
            }
            Some(("STNAME", name)) => return listing.name_current(name.into()),
            Some(("STDEP", names)) => return listing.depend_on(names, number),
            _ => return Ok(()),
        };
        if listing.subtasks.is_empty() {
            open(&mut listing, None)?;
        }
        listing.add_test(source)
    };
    for (number, line) in (1..).zip(package.text(GEN)?.lines()) {
        read_line(number, line).map_err(|why| package.error(GEN, why).at_line(number))?;
    }
    Ok(listing)
}
