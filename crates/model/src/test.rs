//! A test, and where its data comes from.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Call, Check, GroupValidation, NamedPath, StatedLimits, Written};

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub sample: bool,
    pub source: TestSource,
    /// Where the input is stored, or would be.
    pub input: NamedPath,
    /// With none, the references give the answer.
    pub answer: Option<NamedPath>,
    /// What stands in for those two files.
    pub written: Written,
    /// The author's words for whoever fails it.
    pub hint: Option<String>,
    /// Indices into the groups of the problem's scoring.
    pub groups: Vec<usize>,
    /// Its share of a group under `Rule::Sum`; `None` is 1.
    pub weight: Option<f64>,
    /// The name of an earlier test with the same data and setup, whose result serves for this one too.
    pub same_as: Option<String>,
    pub setup: Arc<Setup>,
}

#[derive(Clone, Debug, Default)]
pub enum TestSource {
    #[default]
    Stored,
    /// A generator prints the input, which `gen` may have stored.
    Generated { generator: Call, is_stored: bool },
    /// One run of a generator writes the inputs of several tests. This one is `file`, perhaps after one or two zeros.
    OneOfMany { generator: Call, file: String },
    /// A generator prints the input on stdout, and on stderr an answer, which a stored one may replace.
    WithAnswer { generator: Call, stdin: Option<NamedPath>, is_answer_stored: bool },
    /// A case of the unit test file that stands as its input.
    UnitCase { selector: String },
    /// Stands for all the cases of such a file, which are not known.
    Unlisted { cause: String },
}

impl Test {
    pub fn is_input_stored(&self) -> bool {
        self.written.input.is_none()
            && matches!(
                self.source,
                TestSource::Stored | TestSource::Generated { is_stored: true, .. }
            )
    }

    pub fn is_answer_stored(&self) -> bool {
        self.answer.is_some()
            && self.written.answer.is_none()
            && !matches!(self.source, TestSource::WithAnswer { is_answer_stored: false, .. })
    }

    /// The command that prints this input and nothing else.
    pub fn own_generator(&self) -> Option<&Call> {
        let TestSource::Generated { generator, .. } = &self.source else { return None };
        Some(generator)
    }

    /// Where the answer is stored, or would be.
    pub fn answer_file(&self) -> NamedPath {
        let is_txt = self.input.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        let input = if is_txt { &self.input.with_extension("") } else { &self.input };
        self.answer.clone().unwrap_or_else(|| input.with_extension("ans"))
    }
}

/// What is set test by test.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// In place of the problem's time, memory and output limits.
    pub limits: StatedLimits,
    /// In place of the problem's.
    pub check: Option<Check>,
    /// Nothing judges the output. This many bytes of it are kept in the result.
    pub reported_output: Option<u64>,
    /// The points that mean full credit, from the checker or from an interactor whose word is final.
    pub full_points: Option<f64>,
    /// For the solution.
    pub arguments: Vec<String>,
    /// Put in the solution's folder: the name there, and the file.
    pub files: Vec<(PathBuf, NamedPath)>,
    /// The same files as problem.toml lists them.
    pub listed_files: Vec<String>,
    /// After those of the checker's or interactor's protocol.
    pub referee_arguments: Vec<String>,
    /// For each of the problem's validators.
    pub validator_arguments: Vec<Vec<String>>,
    /// In place of all the validators.
    pub only_validator: Option<OnlyValidator>,
    /// If there are any, the input is validated for each of these groups.
    pub group_validations: Vec<GroupValidation>,
    /// It is in none of them, and valid if it would be in one.
    pub fits_any_group: bool,
}

/// The one validator of a subtask, which finds the input in [`Self::FILE`] too.
#[derive(Clone, Debug)]
pub struct OnlyValidator {
    /// Among the problem's. `None` where the subtask has none.
    pub index: Option<usize>,
    pub environment: Vec<(&'static str, String)>,
}

impl OnlyValidator {
    pub const FILE: &str = "tm_validation_file";
}

/// Data that tests the jury's validators and checker. No solution is judged on it.
#[derive(Clone, Debug)]
pub struct ValidatorTest {
    pub input: NamedPath,
    pub claim: Claim,
    pub setup: Arc<Setup>,
}

#[derive(Clone, Debug)]
pub enum Claim {
    InvalidInput,
    /// An answer validator refuses it, and judge runs none.
    InvalidAnswer,
    Output {
        answer: NamedPath,
        output: NamedPath,
        is_right: bool,
    },
    /// An output that must be refused, and has no answer of its own.
    WrongOutput {
        output: NamedPath,
        /// The test that it is for. Without one, the references answer the input.
        test: Option<String>,
    },
}
