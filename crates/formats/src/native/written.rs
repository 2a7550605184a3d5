//! `[[tests]]`: tests that are written in problem.toml, and settings for those that are not.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_model::function::Unreadable;
use judge_model::{
    Diagnostic, NamedPath, PROBLEM_FILE, Problem, Setup, Task, Test, WrittenText, nearest,
};
use toml::Spanned;

use super::document::{TestTable, Text};
use super::groups::MAX_POINTS;
use super::settings::Settings;
use crate::bounds::Budget;
use crate::pairs::{self, Place};
use crate::{Result, namings};

/// Linux takes 128 KiB for one argument.
const MOST_ARGUMENT_BYTES: usize = 100 << 10;
const LONGEST_HINT: usize = 2000;

impl Settings<'_> {
    /// `lone_answers` are those in `place` that have no input. One that gets an input here is taken out.
    pub fn read_written_tests(
        &self,
        problem: &mut Problem,
        place: &Place,
        lone_answers: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let entries = &self.document.tests;
        if entries.is_empty() {
            return Ok(());
        }
        let named = |path: &PathBuf| {
            let (name, _) = namings::read(namings::own, path.strip_prefix(&place.path).ok()?)?;
            Some((name, path.clone()))
        };
        let mut answers: HashMap<_, _> = lone_answers.iter().filter_map(named).collect();
        let stored: HashMap<_, _> =
            problem.tests.iter().map(|it| it.name.clone()).zip(0..).collect();
        let (mut taken, budget) = (HashSet::new(), Budget::default());
        for (number, entry) in (1..).zip(entries) {
            let table = entry.get_ref();
            let name = match &table.name {
                Some(name) => self.test_name(name)?.to_owned(),
                None if stored.contains_key(&number.to_string()) => {
                    let message = format!("this test needs a name, since `{number}` is another's");
                    return Err(self.error(entry, message));
                }
                None => number.to_string(),
            };
            let at = table.name.as_ref().map_or(entry.span(), Spanned::span);
            if !taken.insert(name.clone()) {
                return Err(self
                    .file
                    .error(at, format!("an earlier entry is for the test {name} too")));
            }
            let index = match stored.get(&name) {
                Some(index) => *index,
                None if table.input.is_none() && table.output.is_none() => {
                    let nearest = nearest(&name, stored.keys().map(String::as_str));
                    let nearest =
                        nearest.map(|it| format!("; the nearest is {it}")).unwrap_or_default();
                    let message = format!(
                        "there is no test {name}{nearest}. A new test needs an input, be it only input = \"\""
                    );
                    return Err(self.file.error(at, message));
                }
                None => {
                    let (input, answer) =
                        (place.path.join(format!("{name}.in")), answers.remove(&name));
                    let mut test = pairs::named(name, input, answer);
                    let nothing =
                        WrittenText { text: "".into(), lines: [self.file.line(at.clone()); 2] };
                    test.written.input = Some(nothing);
                    problem.tests.push(test);
                    problem.tests.len() - 1
                }
            };
            let (test, task) = (&mut problem.tests[index], &problem.task);
            self.write_data(table, test)?;
            self.check_values(task, test)?;
            test.setup = Arc::new(self.setup(table, task, &test.setup)?);
            self.read_hint_and_points(table, test)?;
            budget.spend_on(test).map_err(|error| self.file.error(at, error))?;
        }
        let left: HashSet<_> = answers.into_values().collect();
        lone_answers.retain(|path| left.contains(path));

        // A data file may be named like an input.
        let data = problem.tests.iter().flat_map(|test| &test.setup.files);
        let data: HashSet<_> = data.map(|(_, file)| file.path.clone()).collect();
        problem.tests.retain(|test| {
            test.answer.is_some() || taken.contains(&test.name) || !data.contains(&test.input.path)
        });
        Ok(())
    }

    fn write_data(&self, table: &TestTable, test: &mut Test) -> Result<()> {
        let twice = |text, what: &str, file: &NamedPath| {
            let file = file.path.strip_prefix(&self.folder.path).unwrap_or(&file.path).display();
            self.error(
                text,
                format!("the test {} has its {what} in {file} too; keep one", test.name),
            )
        };
        if let Some(input) = &table.input {
            if test.own_generator().is_some() {
                let message = format!("[[generate]] makes the input of the test {}", test.name);
                return Err(self.error(input, message));
            } else if test.written.input.is_none() {
                return Err(twice(input, "input", &test.input));
            }
        }
        if let Some((output, file)) = table.output.as_ref().zip(test.answer.as_ref()) {
            return Err(twice(output, "answer", file));
        }
        if let Some(input) = &table.input {
            test.written.input = Some(self.written(input));
        }
        if let Some(output) = &table.output {
            (test.answer, test.written.answer) =
                (Some(test.answer_file()), Some(self.written(output)));
        }
        Ok(())
    }

    /// Its last line is ended, as that of a file would be.
    fn written(&self, value: &Spanned<Text>) -> WrittenText {
        let mut text = self.text(value).to_owned();
        if !(self.document.binary || text.is_empty() || text.ends_with('\n')) {
            text.push('\n');
        }
        let (span, typed) = (value.span(), self.file.text(value.span()));
        // TOML drops a line break that follows the opening quotes.
        let skipped = u64::from(typed.starts_with("\"\"\"\n") || typed.starts_with("'''\n"));
        let lines = [self.file.line(span.clone()) + skipped, self.file.line(span.end..span.end)];
        WrittenText { text: text.into(), lines }
    }

    /// A number keeps its digits: `2.50` is not `2.5`.
    pub fn text<'a>(&'a self, value: &'a Spanned<Text>) -> &'a str {
        match value.get_ref() {
            Text::Quoted(text) => text,
            Text::Bare => self.file.text(value.span()),
        }
    }

    /// A function's arguments and result are read now, so that a mistake costs nobody a run.
    fn check_values(&self, task: &Task, test: &Test) -> Result<()> {
        let Some(signature) = task.signature() else { return Ok(()) };
        let refusal = |what: &str, written: &WrittenText, error: Unreadable| {
            let message = format!("the {what} of the test {}: {}", test.name, error.message);
            Diagnostic::error(message)
                .in_file(self.folder.path.join(PROBLEM_FILE))
                .at_line(written.line_of(error.line))
        };
        if let Some(input) = &test.written.input {
            signature
                .arguments(input.text.as_bytes())
                .map_err(|error| refusal("input", input, error))?;
        }
        // A checker may keep anything in an answer.
        if let Some(answer) = test.written.answer.as_ref().filter(|_| task.checker().is_none()) {
            signature
                .answer(answer.text.as_bytes())
                .map_err(|error| refusal("output", answer, error))?;
        }
        Ok(())
    }

    fn setup(&self, table: &TestTable, task: &Task, own: &Setup) -> Result<Setup> {
        let (mut setup, mut bytes) = (own.clone(), 0);
        for argument in &table.args {
            let text = self.text(argument);
            bytes += text.len() + 1;
            if text.contains('\0') {
                return Err(self.error(argument, "an argument cannot hold a NUL character"));
            } else if bytes > MOST_ARGUMENT_BYTES {
                return Err(self.error(argument, "the arguments are over the limit of 100 KiB"));
            }
            setup.arguments.push(text.to_owned());
        }
        self.give_files(&table.files.iter().collect::<Vec<_>>(), task, &mut setup)?;
        Ok(setup)
    }

    pub fn read_hint_and_points(&self, table: &TestTable, test: &mut Test) -> Result<()> {
        let in_range = |points| (0.0..=MAX_POINTS).contains(&points);
        let points = self.checked(&table.points, in_range, "points must be between 0 and 1e9")?;
        (test.hint, test.weight) = (self.hint(table)?, points);
        Ok(())
    }

    fn hint(&self, table: &TestTable) -> Result<Option<String>> {
        let Some(hint) = &table.hint else { return Ok(None) };
        if hint.get_ref().chars().count() > LONGEST_HINT {
            return Err(self
                .error(hint, format!("the hint is over the limit of {LONGEST_HINT} characters")));
        }
        Ok(Some(hint.get_ref().trim().to_owned()).filter(|hint| !hint.is_empty()))
    }

    /// An input that is no test gets the arguments that all tests have, and the files that any has.
    /// Of files with one name, it gets the first; and if they are too many, those of the first test.
    pub fn read_fresh_setup(&self, problem: &mut Problem) {
        let mut names = HashSet::new();
        let all = self.document.tests.iter().flat_map(|entry| &entry.get_ref().files);
        let files: Vec<_> =
            all.filter(|it| names.insert(Path::new(it.get_ref()).file_name())).collect();
        let setup = Arc::make_mut(&mut problem.fresh_setup);
        if self.give_files(&files, &problem.task, setup).is_err() {
            let first = problem.tests.iter().find(|test| !test.setup.files.is_empty());
            *setup = first.map(|test| Setup::clone(&test.setup)).unwrap_or_default();
        }
        let mut lists = problem.tests.iter().map(|test| &test.setup.arguments);
        let shared = lists.next().filter(|first| lists.all(|other| other == *first));
        setup.arguments = shared.cloned().unwrap_or_default();
    }
}

/// What to add to problem.toml so that a stored test has these arguments and files, if there are any.
pub fn settings_entry(name: &str, setup: &Setup) -> Option<String> {
    let lists = [("args", &setup.arguments), ("files", &setup.listed_files)].into_iter();
    let lines = lists.filter(|(_, list)| !list.is_empty());
    let lines: String =
        lines.map(|(key, list)| format!("{key} = {}\n", toml::Value::from(list.clone()))).collect();
    (!lines.is_empty()).then(|| format!("\n[[tests]]\nname = {}\n{lines}", toml::Value::from(name)))
}
