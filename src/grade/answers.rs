//! Makes test data: generated inputs that pass the validator, and answers on which the references agree.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::engine::Computed;
use super::evidence::start_of;
use super::fault::{Fault, FaultKind};
use super::jury::{Jury, Part};
use super::play::{End, Terms};
use crate::checker::{Papers, through_shell};
use crate::files::{Blob, Digest, Key};
use crate::format::with_lines_ended;
use crate::model::outcome::Ending;
use crate::model::problem::{Batch, Call, Check, PrintedTest, Setup, Validator};
use crate::model::referee::Referee;
use crate::model::results::Evidence;
use crate::model::verdict::{Verdict, run_failure};
use crate::program::Program;

const INPUTS: &str = "inputs";
const ANSWERS: &str = "answers";

impl Jury<'_> {
    /// Printed or saved bytes as a program is to read them.
    pub fn as_test_data(&self, blob: Blob) -> Blob {
        if self.problem.binary { blob } else { blob.into_text() }
    }

    pub fn generated_input(&self, call: &Call, setup: &Setup) -> Result<Computed, Fault> {
        let validators = self
            .problem
            .validators
            .iter()
            .map(|validator| Ok(self.program(Part::Validator, &validator.program)?.key()));
        let key = Key::new("input")
            .with(self.program(Part::Generator, &call.program)?.key())
            .with_each(&call.arguments)
            .with_each(validators.collect::<Result<Vec<_>, Fault>>()?)
            .with(format!("{:?}", setup.validator_arguments))
            .with([u8::from(self.problem.binary)]);
        self.engine.cached(INPUTS, key.finish(), || {
            let input = self.run_generator(call)?;
            self.validate(&self.as_test_data(input.clone()), setup)?;
            Ok(input)
        })
    }

    /// What stands for an absent file, if a generator makes it along with others.
    pub(super) fn made_with_others(&self, path: &Path) -> Result<Option<Computed>, Fault> {
        let mut printed = self.problem.printed_tests.iter();
        match printed.find(|test| test.input == path || test.answer == path) {
            Some(test) => self.printed_file(test, path).map(Some),
            None => self.batched_input(path),
        }
    }

    /// Whoever comes second waits for the first one's files, rather than run the generator too.
    fn take_turn(&self) -> io::Result<File> {
        let lock = File::create(self.engine.cache.root().join("batch.lock"))?;
        lock.lock().map(|()| lock)
    }

    /// The answer is kept under the input's digest, so a generator that varies cannot mismatch the two.
    fn printed_file(&self, test: &PrintedTest, path: &Path) -> Result<Computed, Fault> {
        let call = &test.generator;
        let program = self.program(Part::Generator, &call.program)?;
        let stdin = test.stdin.as_deref().map(Blob::open).transpose()?.unwrap_or_default();
        let key = Key::new("printed")
            .with(program.key())
            .with_each(&call.arguments)
            .with(Digest::of(&stdin)?)
            .with([u8::from(self.problem.binary)])
            .finish();
        let answer_key = |input: &Blob| {
            Ok::<_, Fault>(Key::new("printed answer").with(key).with(Digest::of(input)?).finish())
        };
        let _turn = self.take_turn();
        let input = self.engine.cached(INPUTS, key, || {
            let [input, answer] = self.run_printer(call, &program, &stdin)?;
            self.engine.cached(ANSWERS, answer_key(&input)?, || Ok::<_, Fault>(answer))?;
            Ok::<_, Fault>(input)
        })?;
        if path == test.input {
            return Ok(input);
        }
        let wanted = answer_key(&input.blob)?;
        self.engine.cached(ANSWERS, wanted, || match self.run_printer(call, &program, &stdin)? {
            [again, answer] if answer_key(&again)? == wanted => Ok(answer),
            _ => Err(self
                .blame(Part::Generator, &call.program, "printed another input when run again")
                .with_hint(Some("run `judge cache clean`"))),
        })
    }

    /// The input, and the answer with its lines ended as DMOJ ends them.
    fn run_printer(
        &self,
        call: &Call,
        program: &Program,
        stdin: &Blob,
    ) -> Result<[Blob; 2], Fault> {
        let arguments: Vec<_> = call.arguments.iter().map(Into::into).collect();
        let mut job = program.job(&arguments, self.engine.tool_limits);
        // Of stderr itself, only the two ends are kept.
        through_shell(&mut job, r#"exec "$@" 2>stderr.saved"#);
        job.collect.push("stderr.saved".into());
        job.stdin = stdin.clone();
        let mut run = self.engine.sandbox.run(&job)?;
        let answer = run.collected.pop().map(|(_, answer)| answer).unwrap_or_default();
        if let Some(failure) = run_failure(&run.outcome, &job.limits) {
            let fault = self.blame(Part::Generator, &call.program, &failure.message);
            return Err(fault.with_stderr(&answer.head(Blob::SMALL)?));
        }
        Ok([
            run.stdout,
            if self.problem.binary { answer } else { with_lines_ended(answer)?.into() },
        ])
    }

    fn batched_input(&self, path: &Path) -> Result<Option<Computed>, Fault> {
        let mut batches = self.problem.batches.iter();
        let Some((batch, wanted)) =
            batches.find_map(|batch| Some((batch, batch.inputs.get(path)?)))
        else {
            return Ok(None);
        };
        let call = &batch.generator;
        let program = self.program(Part::Generator, &call.program)?;
        let key = |name: &str| {
            Key::new("batch").with(program.key()).with_each(&call.arguments).with(name).finish()
        };
        let _turn = self.take_turn();
        let make = || {
            let mut files = self.run_batch(batch, &program)?;
            let input = files.remove(wanted.as_str()).ok_or_else(|| {
                self.blame(Part::Generator, &call.program, &format!("wrote no file named {wanted}"))
            });
            for (name, blob) in files {
                self.engine.cached(INPUTS, key(name), || Ok::<_, Fault>(blob))?;
            }
            input
        };
        self.engine.cached(INPUTS, key(wanted), make).map(Some)
    }

    fn run_batch<'b>(
        &self,
        batch: &'b Batch,
        program: &Program,
    ) -> Result<HashMap<&'b str, Blob>, Fault> {
        let call = &batch.generator;
        let spellings =
            |name: &str| ["", "0", "00"].map(|zeros| PathBuf::from(format!("{zeros}{name}")));
        let arguments: Vec<_> = call.arguments.iter().map(Into::into).collect();
        let mut job = program.job(&arguments, self.engine.tool_limits);
        job.collect.extend(batch.inputs.values().flat_map(|name| spellings(name)));
        let run = self.engine.sandbox.run(&job)?;
        if let Some(failure) = run_failure(&run.outcome, &job.limits) {
            return Err(self
                .blame(Part::Generator, &call.program, &failure.message)
                .with_stderr(&run.stderr));
        }
        let written: HashMap<PathBuf, Blob> = run.collected.into_iter().collect();
        let found = |name: &'b String| {
            Some((
                name.as_str(),
                spellings(name).iter().find_map(|path| written.get(path))?.clone(),
            ))
        };
        Ok(batch.inputs.values().filter_map(found).collect())
    }

    /// Passes if there is no validator.
    pub fn validate(&self, input: &Blob, setup: &Setup) -> Result<(), Fault> {
        self.problem.validators.iter().enumerate().try_for_each(|(index, validator)| {
            self.run_validator(
                validator,
                setup.validator_arguments.get(index).cloned().unwrap_or_default(),
                input,
            )
        })
    }

    fn run_validator(
        &self,
        validator: &Validator,
        arguments: Vec<String>,
        input: &Blob,
    ) -> Result<(), Fault> {
        let path = &validator.program;
        let call = Call { program: path.clone(), arguments };
        let run = self.run_tool(Part::Validator, &call, input.clone())?;
        let limits = &self.engine.tool_limits;
        // Validators commonly refuse by a failed assertion, so a crash is a refusal too.
        let mut fault = match (run.outcome.exceeded(limits), run.outcome.ending) {
            (None, Ending::Exited(code)) if validator.valid_exits.contains(&code) => return Ok(()),
            (None, _) => Fault::new(
                FaultKind::Invalid,
                format!("{} refused the input", self.describe(Part::Validator, path)),
            ),
            (Some(_), _) => {
                let failure = run_failure(&run.outcome, limits).map(|failure| failure.message);
                self.blame(Part::Validator, path, &failure.unwrap_or_default())
            }
        };
        fault.details.evidence =
            Some(Box::new(Evidence { input: start_of(input), ..Evidence::default() }));
        let words = if run.stderr.is_empty() { run.stdout.head(2000)? } else { run.stderr };
        Err(fault.with_stderr(&words))
    }

    /// As [`Self::run_references`], once for each input.
    pub fn reference_answer(&self, input: &Blob, setup: &Arc<Setup>) -> Result<Computed, Fault> {
        let problem = &self.problem;
        let mut key = Key::new("answer").with(Digest::of(input)?);
        for path in &problem.references {
            key = key.with(self.program(Part::Reference, path)?.key());
        }
        if let Some(interactor) = &problem.interactor {
            key = key.with(self.program(Part::Interactor, &interactor.program)?.key());
        }
        // The entry also says that the references agree, which depends on how they were compared.
        let check = problem.check_for(setup);
        key = match check {
            // Not its path, which differs each time that a worker unpacks the problem.
            Check::Checker(Referee { program, protocol, points }) => key
                .with(self.program(Part::Checker, program)?.key())
                .with(format!("{:?}", (protocol, points))),
            built_in => key.with(format!("{built_in:?}")),
        };
        for (name, path) in &setup.files {
            key =
                key.with(name.as_os_str().as_encoded_bytes()).with(Digest::of(&Blob::open(path)?)?);
        }
        key = key.with_each(&setup.arguments).with_each(&setup.referee_arguments);
        key =
            key.with(format!("{:?}", (&problem.input_file, &problem.output_file, problem.binary)));
        self.engine.cached(ANSWERS, key.finish(), || self.run_references(input, setup))
    }

    /// The first reference's output, if every other is accepted on it.
    pub fn run_references(&self, input: &Blob, setup: &Arc<Setup>) -> Result<Blob, Fault> {
        let Some((first, others)) = self.problem.references.split_first() else {
            return Err(Fault::broken("there is no reference to give the answer"));
        };
        let printed = self.run_reference(first, input, setup)?;
        let answer = self.as_test_data(printed.clone());
        for other in others {
            // Cleaned like the first, or two references that both print CRLF would differ.
            let output = self.as_test_data(self.run_reference(other, input, setup)?);
            let sides = format!(
                "{} disagrees with {}",
                self.describe(Part::Reference, other),
                self.describe(Part::Reference, first)
            );
            let advice = "if both answers are valid, the problem needs a checker";
            self.require_agreement(input, setup, &answer, &output, &sides).map_err(
                |fault| match (fault.kind, &self.problem.check) {
                    (FaultKind::Disagreement, Check::Compare(_)) => fault.adding_hint(advice),
                    _ => fault,
                },
            )?;
        }
        Ok(printed)
    }

    /// Fails with a disagreement that opens with `sides` unless `output` is accepted on `answer`.
    pub fn require_agreement(
        &self,
        input: &Blob,
        setup: &Arc<Setup>,
        answer: &Blob,
        output: &Blob,
        sides: &str,
    ) -> Result<(), Fault> {
        let papers = Papers::new(input, answer, setup);
        let finding = self.assess(&papers, output, None)?;
        if finding.verdict == Verdict::Ac {
            return Ok(());
        }
        let mut fault =
            Fault::new(FaultKind::Disagreement, format!("{sides}: {}", finding.message));
        fault.details.evidence =
            Some(Box::new(Evidence { input: start_of(input), ..finding.evidence }));
        fault.details.mismatch = finding.mismatch;
        Err(fault.with_hint(finding.hint))
    }

    fn run_reference(&self, path: &Path, input: &Blob, setup: &Arc<Setup>) -> Result<Blob, Fault> {
        let program = self.program(Part::Reference, path)?;
        let papers = Papers::new(input, &Blob::default(), setup);
        let played = self.play(&program, &papers, &Terms::new(self.engine.tool_limits))?;
        match played.end {
            End::Output(output) => Ok(output),
            End::Decided(finding) => {
                let what = format!("gave no answer ({}): {}", finding.verdict, finding.message);
                let mut fault =
                    self.blame(Part::Reference, path, &what).with_stderr(&played.stderr);
                fault.details.evidence =
                    Some(Box::new(Evidence { input: start_of(input), ..Evidence::default() }));
                Err(fault)
            }
        }
    }
}
