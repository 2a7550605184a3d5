//! A contestant's run before they hand in, which reaches no secret test.

use std::sync::Arc;

use judge_model::{Diagnostic, Problem, Scoring, Setup, Task, Test, Written, WrittenText};
use serde::{Deserialize, Serialize};

const REPORTED_OUTPUT: u64 = 64 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trial {
    Samples,
    /// Its output is reported. No reference answers it, or they would solve any input for whoever asks.
    Input(String),
}

impl Trial {
    pub fn has_samples(problem: &Problem) -> bool {
        !problem.task.is_output_only() && problem.tests.iter().any(|it| it.sample)
    }

    /// Not where the jury's code is built with a solution, which could print it.
    pub fn takes_input(problem: &Problem) -> bool {
        let building = &problem.building;
        matches!(problem.task, Task::Batch { .. } | Task::Function { .. })
            && building.graders.is_empty()
            && building.overlays.is_empty()
            && building.surroundings.is_empty()
    }

    pub(crate) fn apply(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        match self {
            // It is read again once its cases are listed.
            Self::Samples if problem.is_unlisted() => {}
            Self::Samples if Self::has_samples(problem) => problem.tests.retain(|it| it.sample),
            Self::Samples => return Err(Diagnostic::error("it has no samples")),
            Self::Input(text) if Self::takes_input(problem) => {
                problem.tests = vec![own_test(text, problem)];
                (problem.scoring, problem.objective) = (Scoring::default(), None);
            }
            Self::Input(_) => return Err(Diagnostic::error("it takes no input of one's own")),
        }
        Ok(())
    }
}

/// With the arguments and files of the first sample.
fn own_test(input: &str, problem: &Problem) -> Test {
    let sample = problem.tests.iter().find(|it| it.sample);
    let like = sample.map(|it| Setup::clone(&it.setup)).unwrap_or_default();
    let written = |text: &str| Some(WrittenText { text: text.into(), lines: [1, 1] });
    Test {
        name: "your input".into(),
        sample: true,
        input: problem.folder.join("your input"),
        answer: Some(problem.folder.join("no answer")),
        written: Written { input: written(input), answer: written("") },
        setup: Arc::new(Setup { reported_output: Some(REPORTED_OUTPUT), ..like }),
        ..Test::default()
    }
}
