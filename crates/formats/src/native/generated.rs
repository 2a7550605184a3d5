//! Expands `[[generate]]` entries into tests, and merges them with the stored ones.

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_model::{Call, Diagnostic, Problem, Test, TestSource};

use super::document::GenerateTable;
use super::settings::Settings;
use crate::bounds::{Budget, MAX_TESTS};
use crate::pairs::{self, Place};
use crate::shared_folder::Share;
use crate::{Result, namings, record, unused};

pub const NO_SIZE: &str = "{size} is filled only in [stress]; give a number here";

/// Stored tests depend on this function: it can never change.
pub fn seed_of(test_name: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(test_name.as_bytes()).as_bytes();
    u32::from_be_bytes([a, b, c, d]) % (i32::MAX as u32) + 1
}

impl Settings<'_> {
    pub fn read_tests(&mut self, problem: &mut Problem) -> Result<()> {
        let (folder, entries) = (&self.folder.path, &self.document.generate);
        let whole = Share::default();
        let place = Place::usual(folder, !entries.is_empty(), &whole)?;
        let mut stored = place.pairs(namings::own);
        let is_unrecorded =
            |path: &&PathBuf| problem.record.of(&problem.short_name(&path.into())).is_empty();
        let mut tests = Vec::new();
        let (mut taken, budget) = (BTreeSet::new(), Budget::default());
        for entry in entries {
            for (name, call) in self.commands(entry, MAX_TESTS - tests.len(), &budget)? {
                if !taken.insert(name.clone()) {
                    let message = format!("an earlier entry makes the test {name} too");
                    return Err(self.error(&entry.name, message));
                }
                let files = stored.by_name.remove(&name).unwrap_or_default();
                if let Some(unrecorded) =
                    files.input.as_ref().or(files.answer()).filter(is_unrecorded)
                {
                    let message = format!(
                        "has the name of the generated test {name}, but `judge gen` did not write it; it is used as it is"
                    );
                    self.warnings.push(Diagnostic::warning(message).in_file(unrecorded));
                }
                let (is_stored, answer) = (files.input.is_some(), files.answer().cloned());
                let input = files.input.unwrap_or_else(|| folder.join(format!("tests/{name}.in")));
                let generator = call.filling("{seed}", seed_of(&name));
                let source = TestSource::Generated { generator, is_stored };
                let test = Test { source, ..pairs::named(name, input, answer) };

                tests.push(test);
            }
        }
        let (typed, mut lone_answers) = stored.split()?;
        for test in typed {
            if !record::is_generated(problem, &test.input)? {
                tests.push(test);
            } else {
                let message = "was made by a [[generate]] entry that is gone, so it is no longer a test; `judge gen` removes it";
                self.warnings.push(Diagnostic::warning(message).in_file(test.input.path));
            }
        }
        problem.tests = tests;
        self.read_written_tests(problem, &place, &mut lone_answers)?;
        unused::find(self.folder, (&place, &whole), lone_answers, problem, self.warnings);
        Ok(())
    }

    /// Each test's name, with its command.
    fn commands(
        &self,
        entry: &GenerateTable,
        room: usize,
        budget: &Budget,
    ) -> Result<Vec<(String, Call)>> {
        let command = match (&entry.command, &entry.script, &entry.count) {
            (Some(command), None, _) => command,
            (None, Some(script), None) => {
                return self.script(self.test_name(&entry.name)?, script, room, budget);
            }
            (None, Some(_), Some(count)) => {
                let message =
                    "a script takes no count; repeat its lines with <#list 1..5 as i> and </#list>";
                return Err(self.error(count, message));
            }
            _ => return Err(self.error(&entry.name, "an entry needs either `command` or `script`")),
        };
        let call = self.call(command)?;
        if call.mentions("{size}") {
            return Err(self.error(command, NO_SIZE));
        }
        let with_call = |name: String| {
            let spent = budget.spend_on_command(&name, &call);
            spent.map(|()| (name, call.clone())).map_err(|error| self.error(command, error))
        };
        self.test_names(entry, room)?.map(with_call).collect()
    }

    fn test_names<'a>(
        &self,
        entry: &'a GenerateTable,
        room: usize,
    ) -> Result<impl Iterator<Item = String> + use<'a>> {
        let name = self.test_name(&entry.name)?;
        let count = self.checked(&entry.count, |count| count > 0, "count must be at least 1")?;
        if count.unwrap_or(1) > room {
            let span = entry.count.as_ref().map_or(entry.name.span(), toml::Spanned::span);
            let message = format!("this makes more than the limit of {MAX_TESTS} tests");
            return Err(self.file.error(span, message));
        }
        let named =
            move |index| if count.is_some() { format!("{name}-{index}") } else { name.to_owned() };
        Ok((1..=count.unwrap_or(1)).map(named))
    }
}

#[test]
fn seeds_follow_the_documented_function() {
    // The BLAKE3 test vectors give af1349b9... for the empty input.
    assert_eq!(seed_of(""), 0xaf13_49b9 % 0x7fff_ffff + 1);
    assert_ne!(seed_of("secret/random-1"), seed_of("secret/random-2"));
}
