//! `[unit_tests]`: its files, and the tests that their cases make.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_files::files_below;
use judge_model::{
    Problem, Setup, Task, Test, TestLanguage, TestSource, UnitCase, UnitFile, UnitTests, nearest,
};
use toml::Spanned;

use super::document::{Document, TestTable, UnitTestsTable};
use super::settings::Settings;
use crate::pairs::Place;
use crate::{Result, namings};

const MOST_FILES: usize = 1000;
/// pytest reads these unasked, in a test file's folder and those above it.
const FOUND_BY_PYTEST: [&str; 3] = ["conftest.py", "pytest.ini", "__init__.py"];

type Table = Spanned<UnitTestsTable>;

impl Settings<'_> {
    pub fn unit_tests(&self, table: &Table) -> Result<UnitTests> {
        self.refuse_other_judging(table)?;
        let UnitTestsTable { samples, files: secrets, module } = table.get_ref();
        let mut files: Vec<UnitFile> = Vec::new();
        for (entries, sample) in [(samples, true), (secrets, false)] {
            for entry in entries {
                for name in self.names_of(entry)? {
                    if files.iter().any(|it| it.name == name) {
                        let message = format!("{} is listed twice", name.display());
                        return Err(self.error(entry, message));
                    } else if files.len() == MOST_FILES {
                        return Err(
                            self.error(entry, format!("more than the limit of {MOST_FILES} files"))
                        );
                    }
                    files.push(UnitFile { file: self.folder.join(&name), name, sample });
                }
            }
        }
        let has = |extension: &str| {
            files.iter().any(|it| it.name.extension().is_some_and(|it| it == extension))
        };
        let language = match (has("py"), has("java"), module) {
            (true, false, _) => TestLanguage::Python { module: self.module(module)? },
            // Java's tests name the classes that they need.
            (false, true, _) => TestLanguage::Java,
            (true, true, _) => {
                return Err(self
                    .error(table, "a problem's unit tests are in Python or in Java, not in both"));
            }
            (false, false, _) => {
                return Err(self.error(
                    table,
                    "list at least one .py or .java file under `samples` or `files`",
                ));
            }
        };
        let Document { points, groups, tests: entries, .. } = self.document;
        let is_worth_its_cases = points.is_none()
            && groups.is_empty()
            && entries.iter().any(|it| it.get_ref().points.is_some());
        let mut tests = UnitTests { language, files, start_up: Duration::ZERO, is_worth_its_cases };
        self.add_what_pytest_finds(&mut tests);
        for reference in &self.document.references {
            let path = self.existing(reference)?.path;
            if tests.files.iter().any(|it| it.file.path.starts_with(&path)) {
                return Err(self.error(reference, "this solution is among the files of [unit_tests], where a submission could read it"));
            }
        }
        Ok(tests)
    }

    /// Without `cases`, each source stands for its own.
    pub fn read_cases(
        &self,
        table: &Table,
        problem: &mut Problem,
        cases: Option<&[UnitCase]>,
    ) -> Result<()> {
        let Task::UnitTests(tests) = &mut problem.task else { return Ok(()) };
        tests.start_up =
            cases.into_iter().flatten().map(|it| it.start_up).max().unwrap_or_default();
        let (pairs, _) = Place::usual(&self.folder.path, false, &Default::default())?
            .pairs(namings::own)
            .split()?;
        let is_left_out = |pair: &&Test| {
            pair.answer.is_some() && tests.files.iter().all(|it| it.file.path != pair.input.path)
        };
        if let Some(pair) = pairs.iter().find(is_left_out) {
            let name = self.folder.name_of(&pair.input.path);
            let message = format!(
                "{} would not be run beside unit tests; remove it, or list it here if they read it",
                name.display()
            );
            return Err(self.error(table, message));
        }
        let setups = [false, true].map(|sample| {
            let files = tests.files_for(sample).map(|it| (it.name.clone(), it.file.clone()));
            Arc::new(Setup { files: files.collect(), ..Setup::default() })
        });
        let mut taken = HashMap::new();
        let mut test = |file: &UnitFile, name: String, source| {
            // Overloaded methods have one name, and so do files in different folders.
            let count = taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let name = if *count == 1 { name } else { format!("{name}~{count}") };
            let setup = setups[usize::from(file.sample)].clone();
            Test {
                name,
                sample: file.sample,
                source,
                input: file.file.clone(),
                setup,
                ..Test::default()
            }
        };
        let mut made = Vec::new();
        for file in tests.files.iter().filter(|it| tests.is_source(it)) {
            let Some(cases) = cases else {
                let source =
                    TestSource::Unlisted { cause: "its cases have not been listed".into() };
                made.push(test(file, file.name.display().to_string(), source));
                continue;
            };
            for UnitCase { name, selector, .. } in cases.iter().filter(|it| it.file == file.name) {
                made.push(test(
                    file,
                    name.clone(),
                    TestSource::UnitCase { selector: selector.clone() },
                ));
            }
        }
        problem.tests = made;
        self.read_entries(&mut problem.tests, cases.is_some())
    }

    /// `[[tests]]`, each for a case, or for every case of a parameterized test.
    fn read_entries(&self, tests: &mut [Test], is_listed: bool) -> Result<()> {
        let mut taken = HashSet::new();
        for entry in &self.document.tests {
            let table @ TestTable { name, input, output, args, files, hint: _, points: _ } =
                entry.get_ref();
            let has_data =
                input.is_some() || output.is_some() || !args.is_empty() || !files.is_empty();
            let Some(name) = name.as_ref().filter(|_| !has_data) else {
                return Err(self.error(entry, "beside [unit_tests], an entry has the name of a case, and only its hint and points"));
            };
            let is_meant = |test: &Test| {
                test.name
                    .strip_prefix(name.get_ref())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
            };
            if is_listed && !tests.iter().any(is_meant) {
                let nearest =
                    nearest(name.get_ref(), tests.iter().map(|it| &*it.name)).unwrap_or_default();
                return Err(
                    self.error(name, format!("there is no case {name}; the nearest is {nearest}"))
                );
            }
            for test in tests.iter_mut().filter(|test| is_listed && is_meant(test)) {
                if !taken.insert(test.name.clone()) {
                    return Err(self.error(
                        name,
                        format!("an earlier entry is for the test {} too", test.name),
                    ));
                }
                self.read_hint_and_points(table, test)?;
            }
        }
        Ok(())
    }

    fn names_of(&self, entry: &Spanned<String>) -> Result<Vec<PathBuf>> {
        let path = self.existing(entry)?.path;
        let parts =
            || Path::new(entry.get_ref()).components().filter(|it| *it != Component::CurDir);
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        if parts().count() == 0
            || !parts().all(is_plain)
            || entry.get_ref().contains(char::is_control)
        {
            return Err(self.error(entry, "expected a file or folder inside the problem's, no part of whose name starts with a dot"));
        }
        let name = PathBuf::from_iter(parts());
        if !path.is_dir() {
            return Ok(vec![name]);
        }
        let mut inner = files_below(&path, true, MOST_FILES)?;
        // What running the tests by hand leaves behind.
        inner.retain(|it| it.extension().is_none_or(|it| it != "pyc" && it != "class"));
        Ok(inner.iter().map(|inner| name.join(inner)).collect())
    }

    fn module(&self, module: &Option<Spanned<String>>) -> Result<String> {
        let Some(module) = module else { return Ok("solution".into()) };
        let name = module.get_ref().strip_suffix(".py").unwrap_or(module.get_ref());
        let is_name = |part: &str| {
            part.starts_with(|c: char| !c.is_numeric())
                && part.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        match name.split('.').all(is_name) {
            true => Ok(name.into()),
            false => {
                Err(self
                    .error(module, "expected the name that follows `import`, such as \"stack\""))
            }
        }
    }

    fn add_what_pytest_finds(&self, tests: &mut UnitTests) {
        if tests.language == TestLanguage::Java {
            return;
        }
        let mut known: HashSet<_> = tests.files.iter().map(|it| it.name.clone()).collect();
        for UnitFile { name, sample, .. } in
            Vec::from_iter(tests.files.iter().filter(|it| tests.is_source(it)).cloned())
        {
            for name in name
                .ancestors()
                .skip(1)
                .flat_map(|folder| FOUND_BY_PYTEST.map(|it| folder.join(it)))
            {
                let file = self.folder.join(&name);
                // The problem's folder has another name in a run, so it is no package.
                if name != Path::new("__init__.py")
                    && file.path.is_file()
                    && known.insert(name.clone())
                {
                    tests.files.push(UnitFile { name, file, sample });
                }
            }
        }
        tests.files.sort_by_key(|it| !it.sample);
    }

    fn refuse_other_judging(&self, table: &Table) -> Result<()> {
        let Document {
            function,
            compare,
            checker,
            interactor,
            graders,
            generate,
            stress,
            validator,
            input_file,
            output_file,
            passes,
            output_only,
            ..
        } = self.document;
        let others = [
            ("[function]", function.is_some()),
            ("[compare]", compare.is_some()),
            ("[checker]", checker.is_some()),
            ("[interactor]", interactor.is_some()),
            ("[graders]", !graders.is_empty()),
            ("[[generate]]", !generate.is_empty()),
            ("[stress]", stress.is_some()),
            ("validator", validator.is_some()),
            ("input_file", input_file.is_some()),
            ("output_file", output_file.is_some()),
            ("passes", passes.is_some()),
            ("output_only", output_only.is_some()),
        ];
        others.iter().find(|(_, is_set)| *is_set).map_or(Ok(()), |(key, _)| {
            Err(self.error(table, format!("[unit_tests] call and judge the solution themselves, so there is no use for {key}")))
        })
    }
}
