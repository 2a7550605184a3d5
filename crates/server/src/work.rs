//! What an API makes of a request, and what it may go by.

use std::sync::Arc;

use judge_build::{FileTree, Languages, Source};
use judge_engine::{Defaults, Effort, Overrides, ProblemRequest, ProblemSource, Submission};
use judge_files::Blob;
use judge_model::{Diagnostic, Invocation, StatedLimits, SubmissionResult};

use crate::refusal::Refusal;
use crate::{CallbackHost, Limits};

pub type FindProblem = Box<dyn Fn(&str) -> Result<ProblemSource, Diagnostic> + Send + Sync>;

pub struct Rules {
    pub languages: Arc<Languages>,
    /// By id alone.
    pub find_problem: FindProblem,
    pub defaults: Defaults,
    pub limits: Limits,
    pub callback_hosts: Vec<CallbackHost>,
}

/// A way of asking for jobs. One that waits is kept as its request, and read again when its turn comes.
pub struct Api {
    /// As the store, the logs and the metrics have it.
    pub name: &'static str,
    pub read: fn(&Rules, &[u8]) -> Result<Work, Refusal>,
    /// The result of a request that was taken once, and cannot be read under today's rules.
    pub failure: fn(&[u8], SubmissionResult) -> Vec<u8>,
    /// Its answers quote the request.
    pub keeps_requests: bool,
    pub streams_tests: bool,
}

pub struct Work {
    pub problem: ProblemRequest,
    pub submission: Submission,
    pub effort: Effort,
    /// Makes the result that is stored.
    pub conclude: Box<dyn FnOnce(SubmissionResult) -> Vec<u8> + Send>,
}

/// A program that is only to be run.
pub struct PlainRun {
    /// `None` for one with scripts of its own.
    pub language: Option<String>,
    pub files: FileTree,
    pub stdin: Vec<u8>,
    pub times: usize,
    pub limits: StatedLimits,
    pub invocation: Invocation,
}

impl PlainRun {
    pub fn into_work(
        self,
        rules: &Rules,
        conclude: impl FnOnce(SubmissionResult) -> Vec<u8> + Send + 'static,
    ) -> Work {
        let Self { language, files, stdin, times, limits, invocation } = self;
        let source = ProblemSource::Tests(vec![[stdin.into(), Blob::default()]; times]);
        let overrides =
            vec![Overrides { limits, invocation: Some(invocation), ..Overrides::default() }];
        let (label, contestant) = Default::default();
        Work {
            problem: ProblemRequest { source, defaults: rules.defaults.clone(), overrides },
            submission: Submission { source: Source::Files(files), label, contestant, language },
            effort: Effort::UntilFailure,
            conclude: Box::new(conclude),
        }
    }
}

/// As both Ruby and Python write it: with line breaks or without, padded or not.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    use base64::Engine;
    let mut digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    while digits.pop_if(|last| *last == b'=').is_some() {}
    base64::prelude::BASE64_STANDARD_NO_PAD.decode(digits).ok()
}
