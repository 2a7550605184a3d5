//! A built program, and how to run it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use judge_cache::Folder;
use judge_files::{Blob, Digest, Key};
use judge_hints::{Fact, Facts, Token};
use judge_model::{
    ByteSize, Cancel, Cause, CompilerWarning, Diagnostic, Limits, RunFailure, Verdict, decode,
    run_failure, show_time,
};
use judge_sandbox::{Finished, Interpreter, RunSpec};

use crate::catalog::{Catalog, Family, Traits};
use crate::clues::Clues;
use crate::crash::{self, Crash, Listing};
use crate::languages::{EXECUTABLE, Language};
use crate::layout::BINARY;
use crate::signs::{exception_name, from_line, has_line, matches};
use crate::survey::{Survey, Surveyor, Watched};
use crate::template::{Template, fill_word, size};
use crate::warnings::WARNINGS_FILE;
use crate::{FileTree, Sources, data, prompts, tree};

/// What `--debug` does to the limits.
const SLOWDOWN: f64 = 10.0;
const GROWTH: u64 = 4;
/// For the sanitizer's own tables, and the freed memory that it holds back.
const OVERHEAD: ByteSize = ByteSize::mib(256);
/// AddressSanitizer does not know a larger stack for one.
const LARGEST_STACK: ByteSize = ByteSize::mib(1024);

const LOST_THREAD: &str = "lost a thread to an uncaught exception or a panic";

/// What the placeholders of a command stand for.
#[derive(Clone, Debug)]
pub struct Places {
    pub dir: PathBuf,
    pub main: PathBuf,
    pub main_class: String,
    pub sources: Vec<OsString>,
}

impl Places {
    pub fn fill(&self, command: &Template, traits: &Traits, limits: Limits) -> Vec<OsString> {
        command.fill(&self.sources, |name| match name {
            "dir" => Some(self.dir.clone().into()),
            "binary" => Some(self.dir.join(BINARY).into()),
            "main" => Some(self.main.clone().into()),
            "main_class" => Some(self.main_class.clone().into()),
            "syntax_check" => Some(traits.syntax_check.clone().into()),
            _ => size(name, limits.memory.0 >> 20, traits.runtime_mib),
        })
    }
}

#[derive(Debug)]
pub struct Program {
    /// Of all but what it reads of the host when it runs.
    pub(crate) key: Digest,
    pub(crate) built_among: Survey,
    pub(crate) watched: Watched,
    pub(crate) surveyor: Surveyor,
    /// Of `watched`, with the whole key. Only those who keep what it prints need them.
    pub(crate) surveyed: OnceLock<(Survey, Digest)>,
    pub(crate) language: Arc<Language>,
    pub(crate) places: Places,
    /// What stands in for the first word of the run command.
    pub(crate) tool: Option<PathBuf>,
    /// A script's interpreter and its arguments, which go before the run command.
    pub(crate) launcher: Vec<OsString>,
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) interpreter: Option<Arc<Interpreter>>,
    pub(crate) catalog: Arc<Catalog>,
    /// The author's files, if it was built for debugging.
    pub(crate) debugged: Option<Listing>,
    pub(crate) sources: Digest,
    /// Of the sources that were compiled.
    pub(crate) texts: Vec<Blob>,
    pub(crate) data: FileTree,
    pub(crate) clues: Clues,
    /// Each file that was given another name, and the name that its author knows it by.
    pub(crate) renamed: Vec<(PathBuf, PathBuf)>,
    /// Read when it first fails.
    pub(crate) warnings: OnceLock<Vec<CompilerWarning>>,
    pub(crate) class_data: crate::class_data::Fitness,
    /// Keeps its files in the cache.
    pub(crate) folder: Folder,
}

impl Program {
    pub fn spec(&self, arguments: &[String], limits: Limits, cancel: &Cancel) -> RunSpec {
        self.spec_at(&self.places, arguments, limits, cancel)
    }

    /// Its language's run command, for another start than its own.
    pub(crate) fn spec_at(
        &self,
        places: &Places,
        arguments: &[String],
        limits: Limits,
        cancel: &Cancel,
    ) -> RunSpec {
        let traits = &self.language.traits;
        let mut command = places.fill(&self.language.run, traits, limits);
        if let Some(tool) = &self.tool {
            command[0] = tool.into();
        }
        let words =
            self.launcher.iter().cloned().chain(command).chain(arguments.iter().map(Into::into));
        let mut spec = RunSpec::new(words.collect(), limits, cancel);
        let value = |name: &str| size(name, limits.memory.0 >> 20, traits.runtime_mib);
        let variables = traits.run_environment.iter();
        spec.environment =
            variables.map(|(name, text)| (name.into(), fill_word(text, value))).collect();
        spec.readable.clone_from(&self.readable);
        spec.interpreter.clone_from(&self.interpreter);
        if self.debugged.is_some() {
            let variables = self.catalog.debug_environment.iter();
            spec.environment.extend(variables.map(|(name, value)| (name.into(), value.into())));
            // Small enough that endless recursion overflows it, and is reported, before the memory limit ends the run.
            spec.stack = Some(ByteSize(limits.memory.0 / 2).min(LARGEST_STACK));
        } else if self
            .language
            .compile
            .iter()
            .flat_map(|it| it.words())
            .any(|it| it.starts_with("-fsanitize="))
        {
            // The search for leaks needs ptrace.
            spec.environment.push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
        }
        spec
    }

    /// Puts its data files in the run's folder. Call it last, since they give way to all else that the
    /// run is given or is to leave there.
    pub fn with_data(&self, mut spec: RunSpec) -> RunSpec {
        let given =
            spec.files.iter().map(|(name, _)| name).chain(&spec.folders).chain(&spec.collect);
        let is_free = |name: &Path| !given.clone().any(|other| data::clash(name, other));
        let mut data = self.data.clone();
        data.retain(|name, _| is_free(name));
        spec.files.extend(data);
        spec
    }

    /// `limits`, with room for the checks that `--debug` added, if any.
    pub fn relax(&self, limits: Limits) -> Limits {
        let memory = ByteSize(limits.memory.0 * GROWTH + OVERHEAD.0);
        let relaxed = |_| Limits { memory, ..limits.with_time_scaled(SLOWDOWN) };
        self.debugged.as_ref().map_or(limits, relaxed)
    }

    /// What `--debug` has done to it.
    pub fn debugging_notice(&self, relaxed: Limits) -> Diagnostic {
        Diagnostic::warning(match self.debugged {
            Some(_) => format!(
                "--debug relaxed the limits to {} and {}, so only a run without it shows whether the real ones are kept",
                show_time(relaxed.cpu),
                relaxed.memory
            ),
            None => format!(
                "--debug changes nothing for {}: it is for C, C++ and Rust, built by gcc, clang or rustc",
                self.language.name
            ),
        })
    }

    /// `None` unless it was built for debugging and a check has stopped it.
    pub fn crash(&self, stderr: &[u8]) -> Option<Crash> {
        crash::read(stderr, self.debugged.as_ref()?)
    }

    /// As [`run_failure`], and knowing how its runtime says that memory ran out.
    pub fn failure(&self, run: &Finished, limits: &Limits) -> Option<RunFailure> {
        let failure = run_failure(&run.outcome, limits)?;
        // Its runtime may give up for want of memory before the limit is seen to be passed.
        let gave_up = |runtime: &Arc<Traits>| has_line(&run.stderr, &runtime.out_of_memory);
        if failure.verdict == Verdict::Re && self.runtimes().any(gave_up) {
            let message = format!("ran out of memory under the limit of {}", limits.memory);
            return Some(RunFailure { verdict: Verdict::Mle, message, ..failure });
        }
        Some(failure)
    }

    /// Whether `other` is another solution that is built with the same grader.
    pub fn is_peer_of(&self, other: &Sources) -> bool {
        self.language.is_of_one_family_with(&other.draft.language) && self.sources != other.digest()
    }

    /// What its sources print right before they read: fixed parts, between which a number may stand.
    pub fn prompts(&self) -> Vec<Vec<String>> {
        let Some(family @ (Family::C | Family::Cpp | Family::Java | Family::Python | Family::Rust)) =
            self.language.family
        else {
            return Vec::new();
        };
        self.texts.iter().flat_map(|blob| prompts::prompts(&tree::text(blob), family)).collect()
    }

    /// The other runtimes need no terminal for that, and some print differently to one.
    pub fn prompts_only_on_a_terminal(&self) -> bool {
        matches!(
            self.language.family,
            None | Some(Family::C | Family::Cpp | Family::Pascal | Family::Haskell | Family::Ruby)
        )
    }

    /// Whether its runs can be forks of a warm interpreter, and its calls share a process.
    pub fn can_start_warm(&self) -> bool {
        self.interpreter.is_some()
    }

    pub fn language(&self) -> &str {
        &self.language.name
    }

    pub fn time_multiplier(&self) -> f64 {
        self.language.time_multiplier
    }

    /// Covers everything that decides its behaviour. Ask for it before the run.
    pub fn key(&self) -> Digest {
        let (_, key) = self.surveyed.get_or_init(|| {
            let survey = self.surveyor.survey(self.watched.clone());
            let key = Key::new("run").with(self.key).with(survey.digest).finish();
            (survey, key)
        });
        *key
    }

    /// What its [key](Self::key) says of the host, if that was asked for.
    pub fn surveys(&self) -> impl Iterator<Item = Survey> {
        self.surveyed.get().into_iter().flat_map(|(run, _)| [run.clone(), self.built_among.clone()])
    }

    /// Its stderr with its files named as their author knows them, where a traceback has their place in the cache.
    pub fn without_cache_paths(&self, stderr: &[u8]) -> Vec<u8> {
        stderr.replace(self.places.dir.join("").as_os_str().as_encoded_bytes(), "")
    }

    /// Whether an uncaught exception or a panic chose its exit code. `is_own` is asked about a line that
    /// says so, where another program's text could pass for one.
    pub fn died_of_exception(&self, stderr: &[u8], is_own: impl Fn(&[u8]) -> bool) -> bool {
        // No other program knows where this one lies.
        let names_itself = stderr.contains_str(self.places.dir.as_os_str().as_encoded_bytes());
        let must_name_itself = self.language.family == Some(Family::Python);
        let is_report = |line| self.runtimes().any(|runtime| matches(line, &runtime.exception));
        let mut reports = stderr.lines().filter(|line| is_report(line));
        reports.any(|line| names_itself || (!must_name_itself && is_own(line)))
    }

    /// Completes "it ...", if an exception ended one of its threads. The exit code does not show that.
    pub fn thread_death(&self, stderr: &[u8]) -> Option<String> {
        self.runtimes().find_map(|runtime| {
            let trace = from_line(stderr, &runtime.thread_death)?;
            Some(match exception_name(trace) {
                _ if has_line(trace, &runtime.out_of_memory) => {
                    "ran out of memory in a thread".into()
                }
                Some(name) => format!("lost a thread to an uncaught {name}"),
                None => LOST_THREAD.into(),
            })
        })
    }

    pub fn note_thread_death(&self, stderr: &[u8], facts: &mut Facts) {
        if let Some(death) = self.thread_death(stderr) {
            // The exception's name may be the grader's.
            let death = if self.clues.has_grader() { LOST_THREAD.into() } else { death };
            facts.add_with(Fact::ThreadDied, [("death", death)]);
        }
    }

    /// The hints on a run of it that failed.
    pub fn causes(&self, verdict: Verdict, facts: Facts, stderr: &[u8]) -> Vec<Cause> {
        self.clues.causes(verdict, facts, self.warnings(), &decode(stderr))
    }

    /// Its author's. Empty if there is too much of it.
    pub fn code(&self) -> &[Token] {
        self.clues.code()
    }

    /// The compiler's, on its author's own lines.
    pub fn warnings(&self) -> &[CompilerWarning] {
        self.warnings.get_or_init(|| {
            let stored = std::fs::read(self.folder.path.join(WARNINGS_FILE)).unwrap_or_default();
            let mut all: Vec<CompilerWarning> = serde_json::from_slice(&stored).unwrap_or_default();
            for warning in &mut all {
                if let Some((_, own)) =
                    self.renamed.iter().find(|(given, _)| *given == *warning.file)
                {
                    warning.file = own.to_string_lossy().into();
                }
            }
            all
        })
    }

    /// Those that it may be using: its own, or for a ready executable any.
    fn runtimes(&self) -> impl Iterator<Item = &Arc<Traits>> {
        let any = self.catalog.families.values().filter(|_| self.language.name == EXECUTABLE);
        any.chain([&self.language.traits])
    }
}

/// Tools that start other tools find them through this `PATH`.
pub fn search_path<'a>(tools: impl Iterator<Item = &'a Path>) -> OsString {
    const USUAL: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
    let usual = USUAL.map(Path::new);
    let own = tools.filter_map(Path::parent).filter(|folder| !usual.contains(folder));
    std::env::join_paths(own.chain(usual)).unwrap_or_else(|_| USUAL.join(":").into())
}
