//! A line of `judge batch`, in and out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_build::{Languages, Source, UnknownLanguage};
use judge_files::{Blob, Size, Time, stated_limits};
use judge_formats::MAX_TESTS;
use judge_model::{
    ByteSize, Diagnostic, Mode, Prompts, SubmissionResult, ValueError, Verdict, WrittenTime,
    checked_tolerance,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::files::{self, FilesError};
use super::object::Object;
use crate::{ComparisonChange, Overrides, ProblemSource, Submission};

/// Any JSON value, which is given back as it was written.
pub type Id = Box<RawValue>;

/// A program, and what to judge it on: one of `problem`, `tests` and `asserts`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "NewJob")]
pub struct Document {
    /// Any value. It comes back as it was written.
    #[serde(default, deserialize_with = "even_null")]
    #[schemars(with = "Value")]
    id: Option<Id>,
    language: String,
    source: String,
    /// Name to text: further sources, or data in the program's folder.
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// The id of a problem in the workspace.
    problem: Option<PathBuf>,
    #[schemars(length(min = 1))]
    tests: Option<Vec<InlineTest>>,
    /// A signature, or just a name. Each input then holds its arguments, and each output its result.
    function: Option<String>,
    /// Python code that uses the solution, and must run to its end.
    asserts: Option<String>,
    #[schemars(with = "Option<WrittenTime>")]
    time_limit: Option<Value>,
    #[schemars(with = "Option<ByteSize>")]
    memory_limit: Option<Value>,
    #[schemars(with = "Option<ByteSize>")]
    output_limit: Option<Value>,
    #[schemars(with = "Option<Compare>")]
    compare: Option<Object<Compare>>,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Id>, D::Error> {
    Id::deserialize(deserializer).map(Some)
}

fn limit<T: DeserializeOwned>(
    key: &'static str,
    value: Option<Value>,
) -> Result<Option<T>, LineError> {
    value.map(T::deserialize).transpose().map_err(|cause| LineError::Limit(key, cause))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `input` and `output`")]
struct InlineTest {
    #[serde(default)]
    input: String,
    /// Without it the program is run, and what it prints is reported.
    output: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Compare {
    mode: Option<Mode>,
    tolerance: Option<f64>,
    abs_tolerance: Option<f64>,
    rel_tolerance: Option<f64>,
    ignore_case: bool,
    unordered: bool,
    prompts: Option<Prompts>,
}

pub struct Job {
    pub id: Option<Id>,
    pub submission: Submission,
    pub problem: ProblemSource,
    pub overrides: Overrides,
}

/// Why a line is no job.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("the input cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is over the limit of {0} for one job")]
    TooLong(judge_model::ByteSize),
    #[error("a job is a JSON object, on one line")]
    NotAnObject,
    #[error("{}", .0.to_string().replace(" at line 1 column ", " at column "))]
    Json(#[from] serde_json::Error),
    #[error("missing field `id`")]
    NoId,
    #[error("`{0}`: {1}")]
    Limit(&'static str, serde_json::Error),
    #[error("a job needs either `problem` or `tests`, or else `asserts`")]
    NoProblem,
    #[error("`asserts` takes the place of `problem`, `tests` and `function`")]
    BesideAsserts,
    #[error("`asserts` is empty")]
    NoAsserts,
    #[error("`tests` is empty")]
    NoTests,
    #[error("it has more than the limit of {MAX_TESTS} tests")]
    TooManyTests,
    #[error(transparent)]
    Problem(#[from] Diagnostic),
    #[error(transparent)]
    Language(#[from] UnknownLanguage),
    #[error("`files`: {0}")]
    Files(#[from] FilesError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Signature(#[from] judge_model::function::SignatureError),
}

/// Finds a problem by its id or path.
pub type FindProblem<'a> = &'a (dyn Fn(&Path) -> Result<ProblemSource, Diagnostic> + Sync);

/// A line of the output.
#[derive(Serialize)]
pub struct Answer {
    id: Option<Id>,
    #[serde(flatten)]
    result: Value,
    #[serde(skip)]
    pub is_judge_error: bool,
}

impl Job {
    pub fn parse(text: &[u8], find: FindProblem, languages: &Languages) -> Result<Self, LineError> {
        // serde would read a list as the fields in their order.
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(LineError::NotAnObject);
        }
        let document: Document = serde_json::from_slice(text.trim_ascii_end())?;
        let blob = |text: String| Blob::from(text.into_bytes());
        let asserts = document.asserts.is_some();
        let tests = match document.asserts {
            Some(_)
                if document.tests.is_some()
                    || document.problem.is_some()
                    || document.function.is_some() =>
            {
                return Err(LineError::BesideAsserts);
            }
            Some(code) if code.trim().is_empty() => return Err(LineError::NoAsserts),
            Some(input) => Some(vec![InlineTest { input, output: Some(String::new()) }]),
            None => document.tests,
        };
        let each = tests.iter().flatten().enumerate();
        let unanswered =
            each.filter(|(_, test)| test.output.is_none()).map(|(index, _)| index).collect();
        let problem = match (document.problem, tests) {
            (Some(name), None) => find(&name)?,
            (None, Some(tests)) if tests.is_empty() => return Err(LineError::NoTests),
            (None, Some(tests)) if tests.len() > MAX_TESTS => return Err(LineError::TooManyTests),
            (None, Some(tests)) => ProblemSource::Tests(
                tests
                    .into_iter()
                    .map(|it| [it.input, it.output.unwrap_or_default()].map(blob))
                    .collect(),
            ),
            _ => return Err(LineError::NoProblem),
        };
        let Document {
            id, language, source, time_limit, memory_limit, output_limit, compare, ..
        } = document;
        let language = languages.canonical_name(&language)?.to_owned();
        let others = document.files.into_iter().map(|(name, text)| (name, text.into_bytes()));
        let main = languages.file_name_for(&language)?;
        let source = Source::Files(files::file_tree(main, source.into_bytes(), others)?);
        let written = id.as_deref().map_or("", RawValue::get);
        let label = serde_json::from_str(written).unwrap_or_else(|_| written.to_owned());
        let overrides = Overrides {
            limits: stated_limits(
                limit::<Time>("time_limit", time_limit)?,
                None,
                limit::<Size>("memory_limit", memory_limit)?,
                limit::<Size>("output_limit", output_limit)?,
            ),
            asserts,
            unanswered,
            function: document.function.map(|it| it.parse()).transpose()?,
            comparison: compare.map(|Object(it)| it.change()).transpose()?.unwrap_or_default(),
            ..Overrides::default()
        };
        let submission = Submission { source, label, contestant: None, language: Some(language) };
        Ok(Self { id, submission, problem, overrides })
    }
}

/// Of a line that is no job.
pub fn id_of(text: &[u8]) -> Option<Id> {
    #[derive(Deserialize)]
    struct Named {
        id: Id,
    }
    let named =
        serde_json::from_slice(text).ok().filter(|_| text.trim_ascii_start().starts_with(b"{"));
    named.map(|Named { id }| id)
}

impl Compare {
    fn change(self) -> Result<ComparisonChange, ValueError> {
        let checked = |own: Option<f64>| own.or(self.tolerance).map(checked_tolerance).transpose();
        Ok(ComparisonChange {
            from_scratch: true,
            mode: self.mode,
            abs_tolerance: checked(self.abs_tolerance)?,
            rel_tolerance: checked(self.rel_tolerance)?,
            ignore_case: self.ignore_case,
            unordered: self.unordered,
            prompts: self.prompts,
        })
    }
}

impl Answer {
    pub fn new(id: Option<Id>, result: SubmissionResult) -> Self {
        let is_judge_error = result.verdict == Verdict::Je;
        // Whoever sent the job has its source.
        let result = SubmissionResult { sources: Vec::new(), ..result };
        let mut result = serde_json::to_value(result).unwrap_or_default();
        for field in ["problem", "submission"] {
            if result[field] == "" {
                result[field] = Value::Null;
            }
        }
        Self { id, result, is_judge_error }
    }
}
