//! task-maker's `gen/cases.gen`: named generators and validators, constraints, subtasks and tests.

use std::collections::HashMap;

use judge_model::{Call, OnlyValidator};

use super::listing::{Listing, Source, Subtask};
use crate::Result;
use crate::package::Package;

pub const CASES: &str = "gen/cases.gen";
/// Each is tried on each test.
const MAX_CONSTRAINTS: usize = 100;

/// Generators or validators. The arguments of each are the names of its variables.
#[derive(Default)]
struct Programs {
    named: HashMap<String, Call>,
    /// The one called `default`, else the first.
    usual: Option<Call>,
}

/// Such as `1 <= $N <= 100`.
struct Constraint {
    text: String,
    operands: Vec<String>,
    operators: Vec<String>,
}

#[derive(Default)]
struct Reader {
    listing: Listing,
    generators: Programs,
    validators: Programs,
    generator: Option<Call>,
    /// Those of the whole task, and then those of the current subtask.
    constraints: Vec<Constraint>,
    global_constraints: usize,
}

pub fn read(package: &Package) -> Result<Listing> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(package.text(CASES)?.lines()) {
        let read = reader.line(package, number, line.split('#').next().unwrap_or_default().trim());
        read.map_err(|why| package.error(CASES, why).at_line(number))?;
    }
    Ok(Listing { file: CASES, ..reader.listing })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

fn words(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| "a quote is never closed".into())
}

impl Reader {
    fn line(&mut self, package: &Package, number: u64, line: &str) -> Result<(), String> {
        let Some(command) = line.strip_prefix(':') else {
            if line.is_empty() {
                return Ok(());
            }
            self.listing.current()?;
            return self.run(self.generator.clone().ok_or("no generator has been declared")?, line);
        };
        let (keyword, rest) = first_word(command);
        match (keyword, first_word(rest)) {
            ("GEN", (name, "")) => self.generator = Some(self.generators.get(name)?),
            ("GEN", (name, call)) => self.generators.declare(package, name, call)?,
            ("VAL", (name, "")) => self.validate_with(self.validators.get(name)?)?,
            ("VAL", (name, call)) => self.validators.declare(package, name, call)?,
            ("CONSTRAINT", _) if self.constraints.len() == MAX_CONSTRAINTS => {
                return Err(format!(
                    "there are more than the limit of {MAX_CONSTRAINTS} constraints"
                ));
            }
            ("CONSTRAINT", _) => {
                self.constraints.push(Constraint::parse(rest)?);
                self.global_constraints += usize::from(self.listing.subtasks.is_empty());
            }
            ("SUBTASK", (points, name)) => self.open_subtask(points, name)?,
            ("STDEP", _) => self.listing.depend_on(rest, number)?,
            ("COPY", _) => self.listing.add_test(Source::Copy(rest.into()))?,
            ("RUN", (name, arguments)) => self.run(self.generators.get(name)?, arguments)?,
            _ => return Err(format!("`{keyword}` is not a command of cases.gen")),
        }
        Ok(())
    }

    fn open_subtask(&mut self, points: &str, name: &str) -> Result<(), String> {
        let points = points.parse().ok().filter(|points| (0.0..=1e9).contains(points));
        let points = Some(points.ok_or("the points must be a number")?);
        self.listing.add_subtask(Subtask { points, ..Subtask::default() })?;
        if !name.is_empty() {
            self.listing.name_current(name.replace([' ', '\t'], ""))?;
        }
        self.generator.clone_from(&self.generators.usual);
        self.constraints.truncate(self.global_constraints);
        self.validators.usual.clone().map_or(Ok(()), |call| self.validate_with(call))
    }

    /// Those that every subtask has.
    fn variable(&self, name: &str) -> Option<String> {
        match name {
            "INPUT" => Some(OnlyValidator::FILE.into()),
            "ST_NUM" => Some(self.listing.subtasks.len().checked_sub(1)?.to_string()),
            "ST_NAME" => self.listing.subtasks.last()?.name.clone(),
            _ => None,
        }
    }

    fn validate_with(&mut self, Call { program, mut arguments }: Call) -> Result<(), String> {
        self.listing.current()?;
        if arguments.is_empty() {
            arguments = vec!["INPUT".into(), "ST_NUM".into()];
        }
        for word in &mut arguments {
            let value = self.variable(word.trim_start_matches('$'));
            *word =
                value.ok_or_else(|| format!("the validator's variable `{word}` has no value"))?;
        }
        self.listing.current()?.validator = Some(Call { program, arguments });
        Ok(())
    }

    fn run(&mut self, generator: Call, line: &str) -> Result<(), String> {
        let arguments = words(line)?;
        let value = |name: &str| {
            let own = generator.arguments.iter().zip(&arguments).find(|(known, _)| *known == name);
            own.map(|(_, value)| value.clone()).or_else(|| self.variable(name))
        };
        if let Some(broken) = self.constraints.iter().find(|it| it.holds(value) == Some(false)) {
            return Err(format!("this test breaks the constraint `{}`", broken.text));
        }
        self.listing.add_test(Source::Generated(Call { program: generator.program, arguments }))
    }
}

impl Programs {
    fn declare(&mut self, package: &Package, name: &str, call: &str) -> Result<(), String> {
        let (path, variables) = first_word(call);
        let program =
            package.existing(path).map_err(|error| format!("{path} {}", error.message))?;
        let call = Call { program: program.into(), arguments: words(variables)? };
        if self.usual.is_none() || name == "default" {
            self.usual = Some(call.clone());
        }
        let earlier = self.named.insert(name.into(), call);
        earlier.map_or(Ok(()), |_| Err(format!("`{name}` is declared twice")))
    }

    fn get(&self, name: &str) -> Result<Call, String> {
        self.named.get(name).cloned().ok_or_else(|| format!("`{name}` has not been declared"))
    }
}

impl Constraint {
    fn parse(text: &str) -> Result<Self, String> {
        let is_operator = |c: char| "<=>".contains(c);
        let pieces = |is_gap: &dyn Fn(char) -> bool| -> Vec<String> {
            text.split(is_gap).map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect()
        };
        let (operands, operators) = (pieces(&is_operator), pieces(&|c| !is_operator(c)));
        let is_sound = operands.len() == operators.len() + 1
            && operands.len() > 1
            && operands.iter().all(|it| it.starts_with('$') || it.parse::<i64>().is_ok())
            && operators.iter().all(|it| ["<", "<=", "=", ">=", ">"].contains(&it.as_str()));
        match is_sound {
            true => Ok(Self { text: text.into(), operands, operators }),
            false => Err("a constraint is written like `1 <= $N <= 100`".into()),
        }
    }

    /// `None` if it comes to a variable that is no whole number for this test.
    fn holds(&self, value: impl Fn(&str) -> Option<String>) -> Option<bool> {
        let number = |operand: &str| -> Option<i64> {
            operand.strip_prefix('$').map_or(Some(operand.into()), &value)?.parse().ok()
        };
        for (pair, operator) in self.operands.windows(2).zip(&self.operators) {
            let sign = match number(&pair[0])?.cmp(&number(&pair[1])?) {
                std::cmp::Ordering::Less => '<',
                std::cmp::Ordering::Equal => '=',
                std::cmp::Ordering::Greater => '>',
            };
            if !operator.contains(sign) {
                return Some(false);
            }
        }
        Some(true)
    }
}
