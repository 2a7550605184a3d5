//! How large a problem may be.

use std::cell::Cell;

use judge_model::{Call, Test, TestSource};

/// Far above any real problem, and low enough to refuse a wrong folder quickly.
pub const MAX_TESTS: usize = 100_000;

/// Each group lists all that it depends on, which takes the square of this.
pub const MAX_GROUPS: usize = 1000;

/// Each pattern is tried on each test.
const MAX_MATCHES: usize = 10_000_000;
const MAX_DESCRIPTION_MIB: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum TooMuch {
    #[error(
        "gives its tests more than the limit of {MAX_DESCRIPTION_MIB} MiB of names and arguments in all"
    )]
    Description,
    #[error(
        "has {0} patterns for {1} tests, more than the limit of {MAX_MATCHES} pairs of the two"
    )]
    Matches(usize, usize),
}

pub fn check_patterns(patterns: usize, tests: usize) -> Result<(), TooMuch> {
    if patterns * tests > MAX_MATCHES { Err(TooMuch::Matches(patterns, tests)) } else { Ok(()) }
}

/// Counts what describes the tests, since a setting that is written once may be copied for each of them.
#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn spend(&self, lengths: impl IntoIterator<Item = usize>) -> Result<(), TooMuch> {
        let bytes: usize = lengths.into_iter().map(|length| length + size_of::<String>()).sum();
        self.0.set(self.0.get() + bytes);
        if self.0.get() > MAX_DESCRIPTION_MIB << 20 { Err(TooMuch::Description) } else { Ok(()) }
    }

    pub fn spend_on_command(&self, test: &str, call: &Call) -> Result<(), TooMuch> {
        // The name is in the paths of its input and its answer too.
        self.spend(call.arguments.iter().map(String::len).chain([test.len(); 3]))
    }

    pub fn spend_on(&self, test: &Test) -> Result<(), TooMuch> {
        let generated = match &test.source {
            TestSource::Stored | TestSource::UnitCase { .. } | TestSource::Unlisted { .. } => {
                &[][..]
            }
            TestSource::Generated { generator, .. }
            | TestSource::OneOfMany { generator, .. }
            | TestSource::WithAnswer { generator, .. } => &generator.arguments,
        };
        let setup = &test.setup;
        let lists = [generated, &setup.arguments, &setup.referee_arguments].into_iter();
        let lists = lists.chain(setup.validator_arguments.iter().map(Vec::as_slice));
        let files =
            setup.files.iter().map(|(_, file)| file).chain([&test.input]).chain(&test.answer);
        self.spend(lists.flat_map(|list| list.iter().map(String::len).chain([0])))?;
        self.spend(files.map(|file| file.path.as_os_str().len()))
    }
}
