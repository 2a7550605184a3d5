//! Starts javac and Java solutions from class-data archives, which hold the JDK's classes ready parsed.
//!
//! An archive must never decide a verdict. Where it might have, the plain command is run after all.

mod archives;

use std::fs;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bstr::ByteSlice;
use judge_model::{ByteSize, Ending, Limit, Limits, Outcome, Usage};
use judge_sandbox::{Finished, RunSpec, SandboxError};

use self::archives::Purpose;
use crate::builder::Toolchain;
use crate::catalog::Traits;
use crate::compiler_output::compiler_text;
use crate::languages::Language;
use crate::signs::has_line;

use crate::tree::extension;
use crate::{Builder, Program};

const JAVA: &str = "java";
/// The heap of a larger limit may need wide pointers, and the archive has compressed ones.
const LARGEST_MEMORY: ByteSize = ByteSize::mib(30 << 10);
/// An archive changes the hash codes that objects get by default, and with them the order of a hash
/// table. A class that makes such a table or asks for a code has one of these, in some letter case.
const SIGNS_OF_HASHING: [&str; 6] =
    ["hash", "toset", "tomap", "toconcurrentmap", "groupingby", "java/util/properties"];

/// Whether a program's runs may use the archive.
#[derive(Debug, Default)]
pub struct Fitness {
    is_indifferent: OnceLock<bool>,
    /// Its other runs are likely to be as close to a limit.
    was_repeated: AtomicBool,
}

impl Builder {
    /// As [`judge_sandbox::Sandbox::run`], but sooner if it is in Java.
    pub fn run_program(&self, program: &Program, spec: &RunSpec) -> Result<Finished, SandboxError> {
        let Fitness { is_indifferent, was_repeated } = &program.class_data;
        if self.allows_archives(&program.language, &spec.limits)
            && !spec.alone
            && !was_repeated.load(Ordering::Relaxed)
            && *is_indifferent.get_or_init(|| !may_hash(program))
            && let Some(archive) = self.archive(Purpose::Running)
        {
            let run = self.sandbox.run(&archive.added_to(spec))?;
            if stands(&run, &[0], &spec.limits, &program.language.traits) {
                return Ok(run);
            }
            was_repeated.store(true, Ordering::Relaxed);
        }
        self.sandbox.run(spec)
    }

    /// A user's command is run as written.
    fn allows_archives(&self, language: &Language, limits: &Limits) -> bool {
        language.name == JAVA
            && language.stock_compile
            && !language.has_added_flags
            && language.stock_run
            && limits.memory <= LARGEST_MEMORY
            && self.sandbox.starts_warm()
    }
}

impl Toolchain<'_> {
    /// `None` leaves it to the plain command.
    pub fn compile_from_archive(&self, spec: &RunSpec) -> Result<Option<Finished>, SandboxError> {
        /// The second is for errors in the source.
        const USUAL_EXITS: [i32; 2] = [0, 1];
        let (builder, traits) = (self.builder, &self.language.traits);
        let is_allowed = builder.allows_archives(&self.language, &spec.limits);
        let Some(archive) = is_allowed.then(|| builder.archive(Purpose::Compiling)).flatten()
        else {
            return Ok(None);
        };
        let run = builder.sandbox.run(&archive.added_to(spec))?;
        let has_started = !has_line(compiler_text(&run).as_bytes(), &traits.cannot_start);
        Ok((has_started && stands(&run, &USUAL_EXITS, &spec.limits, traits)).then_some(run))
    }
}

fn may_hash(program: &Program) -> bool {
    let mut classes = program.folder.names.iter().filter(|name| extension(name) == Some("class"));
    classes.any(|name| {
        let Ok(mut class) = fs::read(program.folder.path.join(name)) else { return true };
        class.make_ascii_lowercase();
        SIGNS_OF_HASHING.iter().any(|sign| class.contains_str(sign))
    })
}

/// Whether the plain command would have ended in the same way.
fn stands(run: &Finished, exits: &[i32], limits: &Limits, traits: &Traits) -> bool {
    is_clear_of_limits(&run.outcome, exits, limits) && !has_line(&run.stderr, &traits.out_of_memory)
}

fn is_clear_of_limits(outcome: &Outcome, exits: &[i32], limits: &Limits) -> bool {
    let Usage { cpu, wall, memory } = outcome.usage;
    // Far more than loading all of the archive's classes takes, even on a busy host.
    let saved = (cpu * 2).min(Duration::from_secs(1));
    let is_time_clear = match (outcome.stopped_at, outcome.ending) {
        // The plain command is no faster.
        (Some(Limit::Cpu | Limit::Wall), _) => true,
        (None, Ending::Exited(code)) if exits.contains(&code) => {
            cpu + saved <= limits.cpu && wall + saved <= limits.wall
        }
        _ => false,
    };
    // The heap is full well before the limit is reached.
    is_time_clear && memory.0 <= limits.memory.0 / 2
}

#[test]
fn a_java_run_stands_only_if_it_is_far_from_each_limit() {
    let time = Duration::from_millis;
    let (memory, output) = (ByteSize::mib(256), ByteSize::mib(1));
    let limits = Limits { cpu: time(3000), wall: time(7000), memory, output };
    for (cpu, wall, mib, stopped_at, ending, stands) in [
        (2000, 6000, 128, None, Ending::Exited(0), true),
        (2001, 2001, 40, None, Ending::Exited(0), false),
        (3100, 3100, 40, None, Ending::Exited(0), false),
        (100, 6801, 40, None, Ending::Exited(0), false),
        (100, 100, 129, None, Ending::Exited(0), false),
        (100, 100, 40, None, Ending::Exited(1), false),
        (100, 100, 40, None, Ending::Signalled(6), false),
        (100, 100, 40, Some(Limit::Output), Ending::Exited(0), false),
        (3600, 3600, 40, Some(Limit::Cpu), Ending::Signalled(9), true),
        (3600, 3600, 250, Some(Limit::Cpu), Ending::Signalled(9), false),
    ] {
        let usage = Usage { cpu: time(cpu), wall: time(wall), memory: ByteSize::mib(mib) };
        let outcome = Outcome { ending, stopped_at, usage, crowded: false, withheld: None };
        assert_eq!(is_clear_of_limits(&outcome, &[0], &limits), stands, "{outcome:?}");
    }
}
