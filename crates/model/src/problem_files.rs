//! The one list of a problem's files, and which of its programs grading needs.

use std::fmt;
use std::sync::Arc;

use crate::{
    Check, Claim, Grading, NamedPath, Problem, Scoring, Setup, Task, Test, TestSource, UnitTests,
};

/// What a file or folder is to its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A stored input or answer, or a file that a test gives to a program.
    Data,
    /// The name of an input or answer that is made when it is needed, or is written in problem.toml.
    Absent,
    Program(JuryRole),
    /// Built together with a solution.
    Grader,
    /// A folder that is copied over a solution.
    Overlay,
    IncludeFolder,
    /// Only `verify` looks at it.
    Audited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JuryRole {
    Checker,
    Interactor,
    /// Works out a group's score. Kattis calls it a grader.
    #[serde(rename = "grader")]
    Scorer,
    Generator,
    Validator,
    Reference,
}

impl fmt::Display for JuryRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A file is listed each time that the problem names it.
type List<'a> = Vec<(FileKind, &'a mut NamedPath)>;

impl Problem {
    /// No pattern here has `..`, so a new field cannot be forgotten.
    pub fn files(&mut self) -> List<'_> {
        use {FileKind::*, JuryRole::*};
        let Self {
            id: _,
            title: _,
            inline_statement: _,
            test_prefix: _,
            tests_left_out: _,
            invocation: _,
            passed_over: _,
            lower_is_better: _,
            objective: _,
            folder: _,
            is_imported: _,
            limits: _,
            tool_limits: _,
            binary: _,
            record: _,
            task,
            time_rule,
            tests,
            scoring,
            building,
            references,
            validators,
            unusable_validators,
            validator_tests,
            fresh_setup,
            stress,
            expectations,
        } = self;
        let mut list = List::new();
        match task {
            Task::Batch { check, files: _ }
            | Task::Function { check, signature: _ }
            | Task::OutputOnly { check, files: _ } => add_check(Some(check), &mut list),
            Task::Asserts => {}
            Task::MultiPass { checker, files: _, passes: _ } => {
                list.push((Program(Checker), &mut checker.program))
            }
            Task::UnitTests(UnitTests {
                files,
                language: _,
                start_up: _,
                is_worth_its_cases: _,
            }) => list.extend(files.iter_mut().map(|it| (Data, &mut it.file))),
            Task::Interactive { interactor, check, passes: _ } => {
                list.push((Program(Interactor), &mut interactor.program));
                add_check(check.as_mut(), &mut list);
            }
        }
        tests.iter_mut().for_each(|test| add_test(test, &mut list));
        add_setup(fresh_setup, &mut list);
        if let Some(rule) = time_rule {
            rule.tests.iter_mut().for_each(|test| add_test(test, &mut list));
            list.extend(rule.solutions.iter_mut().map(|(file, _)| (Program(Reference), file)));
        }
        if let Scoring::Tree(tree) = scoring {
            for node in &mut tree.nodes {
                if let Grading::Program(call) = &mut node.grading {
                    list.push((Program(Scorer), &mut call.program));
                }
            }
        }
        list.extend(references.iter_mut().map(|file| (Program(Reference), file)));
        list.extend(validators.iter_mut().map(|it| (Program(Validator), &mut it.program)));
        list.extend(stress.iter_mut().map(|it| (Program(Generator), &mut it.generator.program)));
        list.extend(building.graders.values_mut().flatten().map(|file| (Grader, file)));
        list.extend(building.overlays.values_mut().map(|folder| (Overlay, folder)));
        list.extend(building.include_folders.iter_mut().map(|folder| (IncludeFolder, folder)));
        list.extend(unusable_validators.iter_mut().map(|file| (Audited, file)));
        for expected in expectations {
            list.extend([(Audited, &mut expected.solution), (Audited, &mut expected.stated_in)]);
        }
        for test in validator_tests {
            match &mut test.claim {
                Claim::InvalidInput | Claim::InvalidAnswer => {}
                Claim::Output { answer, output, is_right: _ } => {
                    list.extend([(Audited, answer), (Audited, output)])
                }
                Claim::WrongOutput { output, test: _ } => list.push((Audited, output)),
            }
            list.push((Audited, &mut test.input));
        }
        list
    }

    /// Each program that judging these tests is sure to run, once.
    pub fn programs_for<'a>(
        &'a self,
        tests: impl Iterator<Item = &'a Test>,
    ) -> Vec<(JuryRole, &'a NamedPath)> {
        use JuryRole::*;
        let mut programs =
            Vec::from_iter(self.task.interactor().map(|it| (Interactor, &it.program)));
        for test in tests {
            match &test.setup.check {
                Some(Check::Checker(own)) => programs.push((Checker, &own.program)),
                Some(Check::Compare(_)) => {}
                None => programs.extend(self.task.checker().map(|it| (Checker, &it.program))),
            }
            match &test.source {
                TestSource::Stored | TestSource::Generated { is_stored: true, .. } => {}
                TestSource::UnitCase { .. } | TestSource::Unlisted { .. } => {
                    programs.extend(self.references.first().map(|file| (Reference, file)))
                }
                TestSource::Generated { generator, .. } => {
                    programs.push((Generator, &generator.program));
                    programs.extend(self.validators_for(&test.setup));
                }
                TestSource::OneOfMany { generator, .. }
                | TestSource::WithAnswer { generator, .. } => {
                    programs.push((Generator, &generator.program))
                }
            }
            if test.answer.is_none() && self.task.takes_answers() {
                programs.extend(self.references.iter().map(|file| (Reference, file)));
            }
        }
        if let Scoring::Tree(tree) = &self.scoring {
            for node in &tree.nodes {
                if let Grading::Program(call) = &node.grading {
                    programs.push((Scorer, &call.program));
                }
            }
        }
        programs.sort();
        programs.dedup();
        programs
    }
}

fn add_test<'a>(test: &'a mut Test, list: &mut List<'a>) {
    let kind = |is_stored| if is_stored { FileKind::Data } else { FileKind::Absent };
    let (of_input, of_answer) = (kind(test.is_input_stored()), kind(test.is_answer_stored()));
    let Test {
        name: _,
        sample: _,
        groups: _,
        weight: _,
        same_as: _,
        written: _,
        hint: _,
        source,
        input,
        answer,
        setup,
    } = test;
    list.push((of_input, input));
    list.extend(answer.iter_mut().map(|answer| (of_answer, answer)));
    add_setup(setup, list);
    let generator = match source {
        TestSource::Stored
        | TestSource::UnitCase { selector: _ }
        | TestSource::Unlisted { cause: _ } => return,
        TestSource::Generated { generator, is_stored: _ }
        | TestSource::OneOfMany { generator, file: _ } => generator,
        TestSource::WithAnswer { generator, stdin, is_answer_stored: _ } => {
            list.extend(stdin.iter_mut().map(|stdin| (FileKind::Data, stdin)));
            generator
        }
    };
    list.push((FileKind::Program(JuryRole::Generator), &mut generator.program));
}

fn add_setup<'a>(setup: &'a mut Arc<Setup>, list: &mut List<'a>) {
    let Setup {
        limits: _,
        reported_output: _,
        full_points: _,
        arguments: _,
        listed_files: _,
        referee_arguments: _,
        validator_arguments: _,
        only_validator: _,
        fits_any_group: _,
        group_validations,
        check,
        files,
    } = Arc::make_mut(setup);
    add_check(check.as_mut(), list);
    let validators = group_validations.iter_mut().flat_map(|it| &mut it.own);
    list.extend(validators.map(|it| (FileKind::Program(JuryRole::Validator), &mut it.program)));
    list.extend(files.iter_mut().map(|(_, file)| (FileKind::Data, file)));
}

fn add_check<'a>(check: Option<&'a mut Check>, list: &mut List<'a>) {
    if let Some(Check::Checker(checker)) = check {
        list.push((FileKind::Program(JuryRole::Checker), &mut checker.program));
    }
}
