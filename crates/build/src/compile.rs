//! One run of a compiler in the sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_files::Blob;
use judge_model::{CompilerWarning, Ending, Limit};
use judge_sandbox::{Finished, RunSpec};

use crate::builder::Toolchain;
use crate::runnable::{Places, search_path};
use crate::sources::Sources;
use crate::template::Template;
use crate::{BuildError, compiler_output, options, warnings};

/// Where the compiler writes. No source is there, since names with a leading dot are never gathered.
pub const OUTPUT_FOLDER: &str = ".build";

/// With one of these in a compiler's text, the same build may succeed another time.
const TRANSIENT_ERRORS: [&str; 10] = [
    "No space left on device",
    "Resource temporarily unavailable",
    "Cannot allocate memory",
    "out of memory",
    "OutOfMemoryError",
    "memory exhausted",
    "signal terminated program",
    "File too large",
    // The header may be installed by tomorrow.
    "No such file or directory",
    "file not found",
];

/// How the message starts when a compiler was stopped.
pub const OVER_LIMIT: &str = "the compiler went over its";

/// How GCC and Clang say that the assembler or the linker wrote too large a file.
const TOO_LARGE: [&str; 3] = [
    "internal compiler error: File size limit exceeded signal terminated program",
    "fatal error: ld terminated with signal 25",
    "error: unable to execute command: File size limit exceeded",
];

pub type Files = Vec<(PathBuf, Blob)>;

pub enum Compiled {
    Products(Files, Vec<CompilerWarning>),
    Refused { text: String, is_certain: bool },
}

impl Toolchain<'_> {
    pub fn compiler_spec(&self, command: &Template, sources: &Sources) -> RunSpec {
        let (draft, traits, limits) = (&sources.draft, &self.language.traits, self.builder.limits);
        let places = Places {
            dir: OUTPUT_FOLDER.into(),
            main: as_operand(&draft.entry).into(),
            main_class: sources.main_class().unwrap_or_default(),
            sources: draft.units.iter().map(|name| as_operand(name)).collect(),
        };
        let mut words = places.fill(command, traits, limits);
        if let Some(compiler) = &self.compiler {
            words[0] = compiler.path.clone().into();
        }
        words.extend(self.flags.iter().map(OsString::from));
        options::add_options(&mut words, draft);
        if self.language.stock_compile && !has_warning_options(&words) {
            words.splice(1..1, traits.warning_flags.iter().map(OsString::from));
        }
        let variables =
            traits.compile_environment.iter().map(|(name, it)| (name.into(), it.into()));
        let path = search_path(self.tools().map(|tool| tool.path.as_path()));
        let own_files = traits.compile_files.iter();
        let own_files =
            own_files.map(|(name, text)| (name.clone(), text.clone().into_bytes().into()));
        RunSpec {
            environment: variables.chain([("PATH".into(), path)]).collect(),
            readable: Vec::from_iter(self.readable(self.tools())),
            files: own_files.chain(draft.files.clone()).collect(),
            folders: vec![OUTPUT_FOLDER.into()],
            interpreter: self.interpreter().filter(|_| self.language.stock_compile),
            collect: vec![OUTPUT_FOLDER.into()],
            ..RunSpec::new(words, limits, &self.builder.cancel)
        }
    }

    /// `None` if it has none of ours.
    pub fn without_warning_flags(&self, mut spec: RunSpec) -> Option<RunSpec> {
        let flags = Vec::from_iter(self.language.traits.warning_flags.iter().map(OsString::from));
        if !self.language.stock_compile
            || flags.is_empty()
            || !spec.command[1..].starts_with(&flags)
        {
            return None;
        }
        spec.command.drain(1..=flags.len());
        Some(spec)
    }

    pub fn run_compiler(&self, spec: &RunSpec) -> Result<Compiled, BuildError> {
        Compiled::of(spec, self.builder.sandbox.run(spec)?)
    }
}

impl Compiled {
    /// The products are named from the one folder that `spec` collects.
    pub fn of(spec: &RunSpec, finished: Finished) -> Result<Self, BuildError> {
        let text = compiler_output::compiler_text(&finished);
        let over =
            |limit| format!("{OVER_LIMIT} {}", compiler_output::name_limit(limit, &spec.limits));
        if let Some(limit) = finished.outcome.exceeded(&spec.limits) {
            return Err(BuildError::rejected(format!("{}\n{text}", over(limit)).trim_end()));
        }
        let is_too_large = |line: &str| {
            line.split_once(": ")
                .is_some_and(|(_, rest)| TOO_LARGE.iter().any(|it| rest.starts_with(it)))
        };
        let compiler = spec.command[0].display();
        let uncertain = |text| Ok(Self::Refused { text, is_certain: false });
        match finished.outcome.ending {
            Ending::Exited(0) => {
                let warnings = warnings::read(&finished);
                let inside = finished.collected.into_iter().filter_map(|(name, blob)| {
                    Some((name.strip_prefix(&spec.collect[0]).ok()?.into(), blob))
                });
                Ok(Self::Products(inside.collect(), warnings))
            }
            // What a shell or the dynamic loader gives when it cannot start a program.
            Ending::Exited(126 | 127) => {
                Err(BuildError::Unusable(format!("{compiler} cannot run in the sandbox:\n{text}")))
            }
            Ending::Signalled(libc::SIGKILL) => {
                Err(BuildError::Host(format!("{compiler} was killed from outside the judge")))
            }
            Ending::Signalled(signal) => {
                uncertain(format!("the compiler died of signal {signal}\n{text}"))
            }
            Ending::Exited(code) if text.is_empty() => {
                uncertain(format!("the compiler exited with code {code}"))
            }
            // Its own text asks for a report of a bug in the compiler.
            _ if text.lines().any(is_too_large) => uncertain(over(Limit::Output)),
            _ if TRANSIENT_ERRORS.iter().any(|trouble| text.contains(trouble)) => uncertain(text),
            _ => Ok(Self::Refused { text, is_certain: true }),
        }
    }

    pub fn products(self) -> Result<Files, BuildError> {
        match self {
            Self::Products(files, _) => Ok(files),
            Self::Refused { text, .. } => Err(BuildError::rejected(text)),
        }
    }
}

/// Whoever has chosen warnings gets no others, which `-Werror` would make errors.
fn has_warning_options(words: &[OsString]) -> bool {
    let starts = [&b"-W"[..], b"-pedantic", b"--pedantic", b"@"];
    let mut words = words.iter().map(|word| word.as_encoded_bytes());
    words.any(|word| !word.starts_with(b"-Wl,") && starts.iter().any(|it| word.starts_with(it)))
}

/// A name that no compiler takes for an option or a file of options.
fn as_operand(name: &Path) -> OsString {
    let is_plain =
        name.as_os_str().as_encoded_bytes().first().is_some_and(u8::is_ascii_alphanumeric);
    if is_plain { name.into() } else { Path::new(".").join(name).into() }
}
