//! References with one small change each, from their build to the input that shows them wrong.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use judge_build::{BuildError, Family, OwnSource};
use judge_engine::{Case, Context};
use judge_model::{Cancelled, Diagnostic, TestResult, Verdict, milliseconds};

use super::accepted::{Accepted, run};
use super::changes::{Edit, edits, is_supported};
use super::deadline::each;
use super::inputs::rng_for;
use super::vote::Input;
use super::{Change, Options};
use crate::stress::{Subject, TIME_MARGIN};

/// Of [`Planned::cost`], for each round.
const BATCH: usize = 96;
/// From this size on, one run costs as much as dozens on small inputs.
pub const LARGE: u64 = 40 << 10;
/// A mutant that takes this many times as long as its parent, and the margin, is likely never to end.
const SLOWDOWN: f64 = 8.0;
const MARGIN_MS: f64 = 100.0;
const MOST_STALLS: usize = 2;

pub struct Planned {
    parent: usize,
    source: Arc<OwnSource>,
    edit: Edit,
    names_file: bool,
}

impl Planned {
    /// Roughly, of building it. A measured time would make the result depend on the load.
    fn cost(&self) -> usize {
        match self.source.family {
            Family::Python => 2,
            Family::C => 3,
            Family::Rust => 6,
            _ => 10,
        }
    }
}

/// It passes the small tests.
#[derive(Clone)]
pub struct Mutant {
    /// Among the accepted programs.
    pub parent: usize,
    pub change: Change,
    pub subject: Subject,
    /// How many more large inputs it is given.
    large_left: usize,
    starts_slowly: bool,
    /// It has seen no new input yet.
    pub is_new: bool,
    /// The inputs on which it was cut off long before the time limit.
    pub stalls: Vec<Arc<Input>>,
}

#[derive(Default)]
pub struct Batch {
    /// Those that compile.
    pub built: usize,
    /// Those that pass the small tests.
    pub mutants: Vec<(Mutant, Fate)>,
}

pub enum Fate {
    Survives,
    /// A test stops it.
    Caught,
    Exposed(Arc<Input>, Box<TestResult>),
}

/// Each reference gets about as much time as another.
pub fn planned(context: &Context, programs: &[Accepted], options: Options) -> VecDeque<Planned> {
    let (mut all, mut texts) = (Vec::new(), HashSet::new());
    for (parent, program) in programs.iter().enumerate().filter(|(_, it)| it.is_reference) {
        let sources = program.sources.editable();
        if !sources.iter().any(|it| is_supported(it.family)) && options.most_changes > 0 {
            let message = format!(
                "{} is not changed: that takes a source in C, C++, Python, Java or Rust",
                program.name
            );
            context.prepared.warn(Diagnostic::warning(message));
        }
        let names_file = sources.len() > 1;
        for source in sources.into_iter().filter(|it| texts.insert(it.text.clone())).map(Arc::new) {
            let edits = edits(&source, &mut rng_for(options.seed, "changes", all.len() as u64));
            let own = edits.into_iter().map(|edit| Planned {
                parent,
                source: source.clone(),
                edit,
                names_file,
            });
            all.extend((1..).zip(own).map(|(turn, planned)| (turn * planned.cost(), planned)));
        }
    }
    all.sort_by_key(|(spent, _)| *spent);
    all.into_iter().map(|(_, planned)| planned).take(options.most_changes).collect()
}

/// Builds the next few. Each is run on the inputs at once, so that no build is in vain when the time ends.
pub fn next_batch(
    context: &Context,
    programs: &[Accepted],
    tests: &[Case],
    inputs: &[Arc<Input>],
    waiting: &mut VecDeque<Planned>,
) -> Batch {
    let mut spent = 0;
    let count = waiting.iter().take_while(|planned| {
        spent += planned.cost();
        spent <= BATCH
    });
    let attempt = |Planned { parent, source, edit, names_file }: &Planned| {
        let sources = programs[*parent].sources.edited(source, &edit.applied_to(&source.text));
        let program = match sources.and_then(|it| context.builder.build(&it, false)) {
            Ok(program) => program,
            Err(BuildError::Cancelled) => return Err(Cancelled),
            Err(BuildError::Rejected { .. }) => return Ok(Batch::default()),
            Err(error) => {
                let message = format!("a change to a reference is left out: {error}");
                context.prepared.warn(Diagnostic::warning(message));
                return Ok(Batch::default());
            }
        };
        let mut mutant = Mutant {
            parent: *parent,
            change: edit.described(source, *names_file),
            starts_slowly: source.family == Family::Java || program.language() == "pypy",
            is_new: true,
            subject: Subject::of(context.clone(), program),
            large_left: if edit.kind.is_of_size() { 6 } else { 1 },
            stalls: Vec::new(),
        };
        if !mutant.passes(context, programs, tests, false)? {
            return Ok(Batch { built: 1, mutants: Vec::new() });
        }
        let fate = mutant.hunt(context, programs, tests, inputs)?;
        Ok(Batch { built: 1, mutants: vec![(mutant, fate)] })
    };
    let due = waiting.iter().take(count.count()).enumerate().collect();
    let done = each(context, due, |(place, planned)| attempt(planned).map(|it| (place, it)));
    let mut batch = Batch::default();
    // One that was cancelled keeps its turn.
    for (gone, (place, one)) in done.into_iter().flatten().enumerate() {
        waiting.remove(place - gone);
        batch.built += one.built;
        batch.mutants.extend(one.mutants);
    }
    batch
}

impl Mutant {
    /// With less than the whole time limit, since many never end.
    pub fn run_briefly(
        &self,
        context: &Context,
        case: &Case,
        parent_ms: f64,
    ) -> Result<TestResult, Cancelled> {
        let share =
            (parent_ms * SLOWDOWN + MARGIN_MS) / milliseconds(self.subject.options.limits.cpu);
        run(context, &self.subject, case, share.min(1.0))
    }

    /// The small tests or the large ones. Most mutants are harmless, and need never be run on the large.
    fn passes(
        &self,
        context: &Context,
        programs: &[Accepted],
        tests: &[Case],
        are_large: bool,
    ) -> Result<bool, Cancelled> {
        let mut tests = Vec::from_iter(tests.iter().zip(&programs[self.parent].test_times_ms));
        tests.sort_by_key(|(test, _)| test.input.stored_len());
        for (test, time) in
            tests.into_iter().filter(|(it, _)| (it.input.stored_len() >= LARGE) == are_large)
        {
            if self.run_briefly(context, test, *time)?.verdict != Verdict::Ac {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_stalled(&self) -> bool {
        self.stalls.len() >= MOST_STALLS
    }

    /// Runs it on the inputs until it fails on one.
    pub fn hunt(
        &mut self,
        context: &Context,
        programs: &[Accepted],
        tests: &[Case],
        inputs: &[Arc<Input>],
    ) -> Result<Fate, Cancelled> {
        // A run that must start a virtual machine costs as much as dozens of others.
        let (stride, telling) = match self.starts_slowly {
            true => (
                inputs.len().div_ceil(if self.is_new { 12 } else { 4 }).max(1),
                if self.is_new { 4 } else { 0 },
            ),
            false => (1, 0),
        };
        self.is_new &= inputs.is_empty();
        let is_chosen = |(place, input): &(usize, &Arc<Input>)| {
            *place < telling || (place + 1) % stride == 0 || input.size() >= LARGE
        };
        for (_, input) in inputs.iter().enumerate().filter(is_chosen) {
            let is_large = input.size() >= LARGE;
            let Some(time) =
                input.times_ms[self.parent].filter(|_| !is_large || self.large_left > 0)
            else {
                continue;
            };
            self.large_left -= usize::from(is_large);
            let result = self.run_briefly(context, &input.case, time)?;
            match result.verdict {
                Verdict::Ac | Verdict::Je | Verdict::Skip => {}
                Verdict::Tle => self.stalls.push(input.clone()),
                _ => return self.exposed(context, programs, tests, input, result),
            }
            if self.is_stalled() {
                break;
            }
        }
        Ok(Fate::Survives)
    }

    /// Gives it the time to show whether it really is too slow on one of these.
    pub fn wait_for(
        &self,
        context: &Context,
        programs: &[Accepted],
        tests: &[Case],
        inputs: &[Arc<Input>],
    ) -> Result<Fate, Cancelled> {
        for input in inputs.iter().filter(|it| it.times_ms[self.parent].is_some()) {
            let result = run(context, &self.subject, &input.case, TIME_MARGIN)?;
            if !matches!(result.verdict, Verdict::Ac | Verdict::Je | Verdict::Skip) {
                return self.exposed(context, programs, tests, input, result);
            }
        }
        Ok(Fate::Survives)
    }

    fn exposed(
        &self,
        context: &Context,
        programs: &[Accepted],
        tests: &[Case],
        input: &Arc<Input>,
        result: TestResult,
    ) -> Result<Fate, Cancelled> {
        // One that reads memory which it does not own may fail only now and then.
        let is_steady = result.verdict == Verdict::Tle
            || run(context, &self.subject, &input.case, 1.0)?.verdict == result.verdict;
        Ok(match is_steady && self.passes(context, programs, tests, true)? {
            true => Fate::Exposed(input.clone(), Box::new(result)),
            false => Fate::Caught,
        })
    }
}
