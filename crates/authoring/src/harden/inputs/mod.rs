//! New inputs: from the problem's generators, drawn in the format that its tests have, and edited from valid ones.

mod arguments;
mod edits;
mod facts;
mod graphs;
mod guess;
mod hints;
mod learn;
mod plan;
mod reader;
mod shape;
mod styles;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use judge_engine::{Case, Context, Fault, FaultKind, run_generator, validate};
use judge_files::{Blob, Key};
use judge_model::{Call, Diagnostic, JuryRole, Problem, Setup};

use self::arguments::Arguments;
use self::hints::Hints;
pub use self::hints::whole_number;
use self::learn::{Format, learn};
use self::plan::{MOST_VOLUME, Plan};
use self::styles::Style;
use crate::stress::{Generator, LARGEST_SEED, generate};

const MOST_EXAMPLES: usize = 12;
const LARGEST_EXAMPLE: u64 = 16 << 10;
/// What the counts of drawn inputs stay under, in turn. Most mistakes show on small ones.
const SCALES: [i128; 20] =
    [1, 2, 3, 5, 8, 30, 3, 4, 6, i128::MAX, 10, 2, 5, 100, 4, 7, 12, 20, 50, 1500];
/// Of the largest inputs, in turn.
const LARGE_STYLES: [Option<Style>; 6] = [
    Some(Style::Uniform),
    Some(Style::High(0)),
    None,
    Some(Style::Low(0)),
    Some(Style::High(100)),
    None,
];

pub struct Supply {
    pub setup: Arc<Setup>,
    seed: u32,
    stress: Option<Generator>,
    /// Those of `[[generate]]` that take a seed.
    commands: Vec<Call>,
    is_validated: bool,
    format: Option<Format>,
    arguments: Option<Arguments>,
    bounds: Vec<i128>,
    /// What edits start from, besides the inputs that have been found.
    examples: Vec<Blob>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Stress,
    Command,
    Format,
    Edit,
}

/// The same for the same seed, purpose and number, whichever thread asks and when.
pub fn rng_for(seed: u32, purpose: &str, number: u64) -> Rng {
    let key = Key::new(purpose).with(seed.to_le_bytes()).with(number.to_le_bytes()).finish();
    Rng::with_seed(u64::from_str_radix(&key.to_string()[..16], 16).unwrap_or(number))
}

impl Supply {
    /// `None` if there is neither a generator nor a validator.
    pub fn new(problem: &Problem, seed: u32) -> Option<Self> {
        let stress = Generator::of(problem).filter(|it| it.call.mentions("{seed}"));
        let stress = stress.map(|generator| Generator { first_seed: seed, ..generator });
        let mut commands = Vec::new();
        for test in problem.tests.iter().filter(|_| !problem.is_imported) {
            let own_seed = judge_formats::seed_of(&test.name).to_string();
            let call = test.own_generator().map(|call| call.filling(&own_seed, "{seed}"));
            commands.extend(call.filter(|it| it.mentions("{seed}") && !commands.contains(it)));
        }
        let setup = setup_for_new_inputs(problem);
        let is_validated = problem.is_validated(&setup) && problem.unusable_validators.is_empty();
        let (format, arguments, bounds, examples) = Default::default();
        (is_validated || stress.is_some() || !commands.is_empty()).then_some(Self {
            setup,
            seed,
            stress,
            commands,
            is_validated,
            format,
            arguments,
            bounds,
            examples,
        })
    }

    pub fn is_validated(&self) -> bool {
        self.is_validated
    }

    pub fn knows_the_format(&self) -> bool {
        self.format.is_some()
    }

    pub fn lacks_a_bound(&self) -> bool {
        self.format.as_ref().is_some_and(|it| !it.unbounded.is_empty())
    }

    pub fn generator(&self) -> Option<&Generator> {
        self.stress.as_ref()
    }

    /// Learns what it can from the tests, until the context is cancelled.
    pub fn study(&mut self, context: &Context, tests: &[Case]) -> Result<(), Fault> {
        if !self.is_validated {
            return Ok(());
        }
        let is_valid = |input: &Blob| self.is_valid(context, input);
        let small =
            tests.iter().map(|it| it.input.clone()).filter(|it| it.stored_len() <= LARGEST_EXAMPLE);
        let mut inputs = Vec::from_iter(small);
        inputs.sort_by_key(Blob::stored_len);
        inputs.truncate(MOST_EXAMPLES);
        let _slot = context.take_slot()?;
        // A generator that fails is reported when the search needs it.
        let draws = self.stress.iter().flat_map(|it| (0..3).map(|index| it.draw(index, Some(8))));
        inputs.extend(draws.filter_map(|draw| generate(context, &draw).ok()));
        let mut examples = Vec::new();
        for input in inputs.into_iter().filter(|it| it.stored_len() <= LARGEST_EXAMPLE) {
            examples.extend(is_valid(&input)?.then_some(input));
        }
        let texts = examples.iter().filter_map(|it| String::from_utf8(it.to_vec().ok()?).ok());
        let mut texts = Vec::from_iter(texts);
        let mut arguments = None;
        if let Some(signature) = context.problem().task.signature() {
            let written =
                Arguments::of(signature, &Vec::from_iter(texts.iter().map(String::as_str)));
            (arguments, texts) =
                written.map_or((None, Vec::new()), |(it, texts)| (Some(it), texts));
        }
        let ask = |text: &str| match as_input(arguments.as_ref(), text.to_owned()) {
            Some(input) => is_valid(&input).ok(),
            None => Some(false),
        };
        let (hints, rng) = (self.hints(context), rng_for(self.seed, "learning", 0));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let format = if texts.is_empty() {
            None
        } else {
            learn(&texts, &hints, rng, &ask, context.cancel())
        };
        self.bounds = match &format {
            Some(format) => {
                format.facts.0.iter().flat_map(|it| it.range).flat_map(<[_; 2]>::from).collect()
            }
            None => hints.numbers.iter().flat_map(|it| [*it, -it]).collect(),
        };
        (self.format, self.arguments, self.examples) = (format, arguments, examples);
        Ok(())
    }

    fn hints(&self, context: &Context) -> Hints {
        let mut texts = Vec::new();
        for validator in context.problem().validations(&self.setup).into_iter().flatten() {
            let sources = context.snapshot().sources(JuryRole::Validator, &validator.call.program);
            texts.extend(sources.iter().flat_map(|it| it.texts()).map(|it| it.text));
            texts.extend(validator.call.arguments);
        }
        Hints::of(texts.iter().map(String::as_str))
    }

    fn is_valid(&self, context: &Context, input: &Blob) -> Result<bool, Fault> {
        match validate(context, input, &self.setup) {
            Err(fault) if fault.kind == FaultKind::Invalid => Ok(false),
            // Few validators are written with every malformed input in mind.
            Err(fault) if fault.kind == FaultKind::Jury => {
                context.prepared.warn(Diagnostic::warning(format!(
                    "{} on a new input, which is left out",
                    fault.message
                )));
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    /// The valid input of the run with this number, if it has one. Edits may start from those `found`.
    pub fn input(
        &self,
        context: &Context,
        run: u64,
        found: &[Blob],
    ) -> Result<Option<Blob>, Fault> {
        let (origin, turn) = self.origin(run);
        let mut rng = rng_for(self.seed, "input", run);
        let printed = |call: Call| -> Result<_, Fault> {
            let input = match run_generator(context, &call) {
                Err(fault) if fault.kind == FaultKind::Jury => {
                    context.prepared.warn(Diagnostic::warning(format!(
                        "{}, so some of its inputs are missing",
                        fault.message
                    )));
                    return Ok(None);
                }
                printed => context.snapshot().as_test_data(printed?),
            };
            let is_valid = self.is_valid(context, &input)?;
            if !is_valid {
                let message = "printed an input that the validator refuses, which is left out";
                context.prepared.warn(Diagnostic::warning(message).in_file(&call.program.name));
            }
            Ok(is_valid.then_some(input))
        };
        match (origin, &self.stress) {
            // Its sizes rise within the first rounds.
            (Origin::Stress, Some(generator)) => {
                return printed(generator.draw(turn, Some(60)).call);
            }
            (Origin::Command, _) => {
                let call = &self.commands[turn as usize % self.commands.len()];
                return printed(call.filling("{seed}", rng.u32(1..=LARGEST_SEED)));
            }
            _ => {}
        }
        // Where edits are all that there is, few of them may be valid.
        for attempt in 0..if self.format.is_some() { 3 } else { 8 } {
            let input = match origin {
                Origin::Format => self.drawn(turn as usize, attempt, &mut rng),
                _ => self.edited(found, &mut rng),
            };
            if let Some(input) = input
                && self.is_valid(context, &input)?
            {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// Whether that run draws an input that is as large as the validator allows.
    pub fn aims_at_the_largest(&self, run: u64) -> bool {
        let (origin, turn) = self.origin(run);
        origin == Origin::Format && scale_in(turn as usize) == i128::MAX
    }

    /// With how many earlier runs had it.
    fn origin(&self, run: u64) -> (Origin, u64) {
        use Origin::*;
        let mut cycle = [Format, Stress, Format, Edit].repeat(4);
        cycle.push(Command);
        cycle.retain(|origin| match origin {
            Stress => self.stress.is_some(),
            Command => !self.commands.is_empty(),
            Format => self.format.is_some(),
            Edit => self.is_validated,
        });
        let (laps, place) = (run / cycle.len() as u64, run as usize % cycle.len());
        let count = |part: &[Origin]| part.iter().filter(|it| **it == cycle[place]).count() as u64;
        (cycle[place], laps * count(&cycle) + count(&cycle[..place]))
    }

    fn drawn(&self, turn: usize, attempt: usize, rng: &mut Rng) -> Option<Blob> {
        let Format { shape, facts, volume, .. } = self.format.as_ref()?;
        let (lap, scale) = (turn / SCALES.len(), scale_in(turn));
        let mut plan = Plan::varied(rng, scale);
        if scale == i128::MAX {
            plan.style = LARGE_STYLES.get(lap).copied().flatten();
            plan.is_plain = lap == 0;
            // A limit may be on a sum or a product of counts.
            plan.volume = [MOST_VOLUME, volume + 9.0, volume / 2.0][attempt];
        } else if scale > 10 {
            plan.volume = 40.0 * scale as f64;
        }
        let (text, _) = (0..4).find_map(|_| writer::write(shape, facts, &plan, rng))?;
        as_input(self.arguments.as_ref(), text)
    }

    fn edited(&self, found: &[Blob], rng: &mut Rng) -> Option<Blob> {
        let from = if found.is_empty() || (rng.u8(..3) == 0 && !self.examples.is_empty()) {
            &self.examples
        } else {
            found
        };
        let text = String::from_utf8(rng.choice(from)?.to_vec().ok()?).ok()?;
        // A validator may overlook a count that no longer holds.
        let shape = self.format.as_ref().filter(|_| self.arguments.is_none()).map(|it| &it.shape);
        let fits =
            |text: &String| shape.is_none_or(|shape| reader::fits(shape, &shape::lines_of(text)));
        let keeps_shape = fits(&text);
        let mut tries = (0..4).map(|_| edits::edited(&text, &self.bounds, rng));
        let edited = tries.find(|edited| *edited != text && (!keeps_shape || fits(edited)))?;
        Some(edited.into_bytes().into())
    }
}

fn scale_in(turn: usize) -> i128 {
    match (turn / SCALES.len(), SCALES[turn % SCALES.len()]) {
        // The largest cost as much as hundreds of others, and later ones show less that is new.
        (lap, i128::MAX) if lap >= LARGE_STYLES.len() && lap % 3 > 0 => 300,
        (_, scale) => scale,
    }
}

fn as_input(arguments: Option<&Arguments>, text: String) -> Option<Blob> {
    let text = if let Some(arguments) = arguments { arguments.to_json(&text)? } else { text };
    Some(text.into_bytes().into())
}

/// An input is of use only if it could be a test, so some group must take it.
fn setup_for_new_inputs(problem: &Problem) -> Arc<Setup> {
    let mut setup = Setup::clone(&problem.fresh_setup);
    let mut tests = Vec::from_iter(problem.tests.iter().filter(|test| !test.sample));
    tests.sort_by_key(|test| test.groups.first().copied());
    let mut names = HashSet::new();
    let groups = tests.iter().flat_map(|test| &test.setup.group_validations);
    let groups = Vec::from_iter(groups.filter(|it| names.insert(&it.group)).cloned());
    if !groups.is_empty() {
        (setup.group_validations, setup.fits_any_group) = (groups, true);
    } else if let Some(last) = tests.last().filter(|_| problem.is_imported) {
        // The last group tends to allow the most.
        setup.validator_arguments.clone_from(&last.setup.validator_arguments);
        setup.only_validator.clone_from(&last.setup.only_validator);
    }
    Arc::new(setup)
}
