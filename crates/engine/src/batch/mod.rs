//! Grades an endless stream of independent jobs, in bounded memory.

mod files;
mod line;
mod object;
mod reader;

use std::collections::VecDeque;
use std::io::Read;

use judge_build::Languages;
use judge_model::{Cancel, Diagnostic, SubmissionResult};

pub use self::files::{FilesError, check_name, file_tree};
pub use self::line::{Answer, Document, Job, LineError, id_of};
use self::line::{FindProblem, Id};
use self::reader::{Line, Lines};
use crate::{
    Defaults, Graded, Handle, JobError, JudgeService, Overrides, ProblemRequest, ProblemSource,
    SubmitOptions, as_ready, in_order,
};

pub struct Batch<'a> {
    pub find_problem: FindProblem<'a>,
    pub languages: &'a Languages,
    pub defaults: Defaults,
    /// Over those of each job.
    pub overrides: Overrides,
    pub options: SubmitOptions,
    pub warn: &'a (dyn Fn(Diagnostic) + Sync),
    pub cancel: &'a Cancel,
}

/// What is kept of a line while its job is out.
struct Note {
    id: Option<Id>,
    has_own_tests: bool,
}

impl Batch<'_> {
    /// Gives `answer` the result of each line, in order unless the options say otherwise, until that returns false.
    pub fn grade(
        &self,
        service: &impl JudgeService,
        input: impl Read + Send + 'static,
        mut answer: impl FnMut(Answer) -> bool,
    ) -> Result<(), JobError> {
        let reading = self.cancel.child();
        let mut lines = Lines::new(input, reading.clone());
        let mut unstarted = VecDeque::new();
        let jobs = std::iter::from_fn(|| {
            // A line may be large, and should see its problem as it is when its turn comes. So few wait.
            if unstarted.len() > service.slots() {
                unstarted.pop_front().and_then(|mut events| Iterator::next(&mut events));
            }
            let (note, handle) = self.submit(service, lines.next()?);
            unstarted.push_back(handle.events());
            Some((note, handle))
        });
        let consume = |results: &mut dyn Iterator<Item = Result<(Note, Graded), JobError>>| {
            let mut answer_all = || {
                for result in &mut *results {
                    let (Note { id, has_own_tests }, graded) = result?;
                    for warning in graded.warnings {
                        let own = format!("a test of the job {}", graded.result.submission);
                        (self.warn)(if has_own_tests { warning.in_file(own) } else { warning });
                    }
                    if !answer(Answer::new(id, graded.result)) {
                        break;
                    }
                }
                Ok(self.cancel.check()?)
            };
            let answered = answer_all();
            reading.cancel();
            answered
        };
        match self.options.out_of_turn {
            true => as_ready(jobs, service.window(), consume),
            false => in_order(jobs, service.window(), consume),
        }
    }

    fn submit(
        &self,
        service: &impl JudgeService,
        Line { number, text, read_at }: Line,
    ) -> (Note, Handle) {
        let refusal = |id, error: LineError| {
            let result =
                SubmissionResult::judge_error("", "", None, format!("line {number}: {error}"));
            (Note { id, has_own_tests: false }, Handle::finished(Ok(result)))
        };
        let parsed = text.map(|text| {
            Job::parse(&text, self.find_problem, self.languages)
                .and_then(|job| if job.id.is_some() { Ok(job) } else { Err(LineError::NoId) })
                .map_err(|error| (id_of(&text), error))
        });
        let Job { id, submission, problem, overrides } = match parsed {
            Ok(Ok(job)) => job,
            Ok(Err((id, error))) => return refusal(id, error),
            Err(error) => return refusal(None, error),
        };
        let note = Note { id, has_own_tests: matches!(problem, ProblemSource::Tests(_)) };
        let overrides = vec![overrides, self.overrides.clone()];
        let request =
            ProblemRequest { source: problem, defaults: self.defaults.clone(), overrides };
        let mut warnings = Vec::new();
        let prepared = service.prepare(&request, &mut warnings);
        warnings.into_iter().for_each(self.warn);
        let options = SubmitOptions { handed_in: Some(read_at), ..self.options };
        (note, service.submit_or_refuse(request.id(), &prepared, submission, options))
    }
}
