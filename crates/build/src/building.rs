//! Builds each distinct program once, and keeps it in the cache.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use judge_cache::Folder;
use judge_files::{Digest, Key};
use judge_model::{Ending, Limit, Limits};
use judge_sandbox::RunSpec;

use crate::builder::Toolchain;
use crate::catalog::WarmUp;
use crate::clues::Clues;
use crate::compile::{Compiled, Files};
use crate::compiler_output::{compiler_text, name_limit, rejection};
use crate::layout::BINARY;
use crate::runnable::{Places, Program};
use crate::template::{SOURCES, Template};
use crate::tree::text;
use crate::warnings::WARNINGS_FILE;
use crate::{BuildError, Builder, Sources, data, precompiled, warm, warnings};

pub const BUILDS: &str = "builds";
const REJECTIONS: &str = "rejections";
const WARM_UPS: &str = "warm-ups";

impl Toolchain<'_> {
    pub fn build(&self, sources: &Sources) -> Result<Program, BuildError> {
        self.build_by(sources, Self::stored_or_compiled)
    }

    /// `files` is given the build's key.
    pub fn build_by(
        &self,
        sources: &Sources,
        files: fn(&Self, Digest, &Sources) -> Result<Folder, BuildError>,
    ) -> Result<Program, BuildError> {
        let (draft, language) = (&sources.draft, &self.language);
        let surveyor = &self.builder.surveyor;
        let built_among = surveyor.survey(self.watched_by_build(sources.is_standard));
        let key = self
            .key("build")
            .with(WARNINGS_FILE)
            .with(built_among.digest)
            .with(sources.digest())
            .with_each(draft.units.iter().map(|name| name.as_os_str().as_encoded_bytes()))
            .with([u8::from(self.runs_sources())])
            .finish();
        let mut folder = files(self, key, sources)?;
        let has_warnings = folder.names.extract_if(.., |name| name == WARNINGS_FILE).count() > 0;
        let main_class = sources.main_class();
        if main_class.is_none() && language.run.mentions("main_class") {
            return Err(rejection("the program has no main method", sources));
        }
        let lacks_binary =
            language.run.words()[0] == "{binary}" && !folder.names.contains(&BINARY.into());
        if lacks_binary || folder.names.is_empty() {
            return Err(match language.stock_compile {
                true => BuildError::rejected("the source compiled, but it is not a program"),
                false => BuildError::Unusable(format!(
                    "the compile command of {} left nothing to run; it must write to {{binary}} or into {{dir}}",
                    language.name
                )),
            });
        }

        let mut launcher = Vec::new();
        let mut tools = Vec::from_iter(self.runner.clone());
        if let Some((program, arguments)) = sources.interpreter() {
            let interpreter = self.builder.interpreter(&program)?;
            launcher.push(OsString::from(&interpreter.path));
            launcher.extend(arguments.into_iter().map(OsString::from));
            tools.push(interpreter);
        }
        // What a compiler under a home folder makes may load that compiler's shared libraries.
        let libraries = self.compiler.iter().filter(|_| self.flags.is_empty() || self.debugs);
        let mut readable = self.readable(tools.iter().chain(libraries).map(Arc::as_ref));
        readable.insert(folder.path.clone());
        Ok(Program {
            built_among,
            texts: draft.units.iter().filter_map(|name| draft.files.get(name).cloned()).collect(),
            watched: self.watched_by_run(&tools, sources.is_standard),
            surveyor: surveyor.clone(),
            surveyed: OnceLock::new(),
            key: Key::new("program")
                .with(key)
                .with_each(language.run.words())
                // Hints name the files as their author does.
                .with_debug(&draft.renamed)
                .with_path(&draft.top)
                .with_debug(&(&language.traits.run_environment, language.traits.runtime_mib))
                .with(language.time_multiplier.to_le_bytes())
                .with_each(tools.iter().map(|tool| tool.identity))
                .finish(),
            language: language.clone(),
            places: Places {
                dir: folder.path.clone(),
                main: match draft.starts_in_its_folder() {
                    true => draft.entry.clone(),
                    false => folder.path.join(draft.launcher.as_ref().unwrap_or(&draft.entry)),
                },
                main_class: main_class.unwrap_or_default(),
                sources: draft.units.iter().map(|name| folder.path.join(name).into()).collect(),
            },
            tool: self.runner.as_ref().map(|tool| tool.path.clone()),
            interpreter: self
                .interpreter()
                .filter(|_| launcher.is_empty() && !warm::could_tell(draft)),
            launcher,
            readable: Vec::from_iter(readable),
            catalog: self.builder.languages.catalog.clone(),
            debugged: self.debugs.then(|| sources.listing()),
            data: data::in_folder(draft),
            clues: Clues::of(sources),
            renamed: draft.renamed.clone(),
            warnings: if has_warnings { OnceLock::new() } else { Vec::new().into() },
            sources: sources.digest(),
            class_data: Default::default(),
            folder,
        })
    }

    /// Builds and runs a program that should print the sum of 1 and 2.
    pub fn try_out(&self, source: &str, limits: Limits) -> Result<(), BuildError> {
        let program = self.build(&Sources::of_text(&self.language, source)?)?;
        let mut spec = program.spec(&[], limits, &self.builder.cancel);
        let input = self.language.traits.self_test_input.as_deref().unwrap_or("1 2\n");
        spec.stdin = input.as_bytes().to_vec().into();
        let finished = self.builder.sandbox.run(&spec)?;
        let is_right = finished.stdout.head(16).is_ok_and(|output| output == b"3\n");
        let what = match (finished.outcome.exceeded(&limits), finished.outcome.ending) {
            (None, Ending::Exited(0)) if is_right => return Ok(()),
            (None, Ending::Exited(0)) => "printed something other than 3".into(),
            (None, Ending::Exited(code)) => format!("exited with code {code}"),
            (None, Ending::Signalled(signal)) => format!("died of signal {signal}"),
            (Some(limit), _) => format!("went over its {}", name_limit(limit, &limits)),
        };
        let text = compiler_text(&finished);
        Err(BuildError::rejected(format!("a program that adds 1 and 2 {what}\n{text}").trim_end()))
    }

    fn runs_sources(&self) -> bool {
        let run = &self.language.run;
        self.language.compile.is_none() || run.mentions("main") || run.mentions(SOURCES)
    }

    /// Apart from those that have passed their check.
    pub fn stored_unchecked(&self, key: Digest, sources: &Sources) -> Result<Folder, BuildError> {
        let (cache, key) = (&self.builder.cache, Key::new("unchecked").with(key).finish());
        let store =
            || cache.store_folder(BUILDS, key, &Vec::from_iter(sources.draft.files.clone()));
        cache.folder(BUILDS, key).map_or_else(store, Ok).map_err(|it| self.builder.cache_fault(it))
    }

    fn stored_or_compiled(&self, key: Digest, sources: &Sources) -> Result<Folder, BuildError> {
        let Builder { cache, cancel, shared, .. } = self.builder;
        let _making = shared.making.lock(key, cancel)?;
        if let Some(folder) = cache.folder(BUILDS, key) {
            return Ok(folder);
        }
        if let Some(blob) = cache.blob(REJECTIONS, key) {
            return Err(rejection(&text(&blob), sources));
        }
        tracing::debug!(language = self.language.name, %key, "compiling");
        match self.compile(sources)? {
            Compiled::Products(mut files, warnings) => {
                let warnings =
                    Some(warnings::of_author(warnings, sources)).filter(|it| !it.is_empty());
                let stored = warnings.and_then(|it| serde_json::to_vec(&it).ok());
                files.extend(stored.map(|it| (WARNINGS_FILE.into(), it.into())));
                if self.runs_sources() {
                    files.splice(0..0, sources.draft.files.clone());
                }
                cache.store_folder(BUILDS, key, &files).map_err(|it| self.builder.cache_fault(it))
            }
            Compiled::Refused { text, is_certain } => {
                self.check_compiler(&text, is_certain)?;
                // A refusal of one of our own programs, which has no author's files, is the host's fault.
                if is_certain && !sources.own.is_empty() {
                    // Without the entry, the next judge merely compiles it again.
                    let _ = cache.store_blob(REJECTIONS, key, &text.clone().into_bytes().into());
                }
                Err(rejection(&text, sources))
            }
        }
    }

    /// Fails if the compiler would have refused a correct program too: that is JE, not CE.
    fn check_compiler(&self, refusal: &str, is_certain: bool) -> Result<(), BuildError> {
        let source = &self.language.traits.self_test;
        if source.is_empty() {
            return Ok(());
        }
        let key = self.key("self-test").with(source).finish();
        let test =
            || self.compile(&Sources::of_text(&self.language, source)?)?.products().map(drop);
        let Builder { cancel, shared, .. } = self.builder;
        // Where the refusal hints at trouble with the host, an earlier pass says nothing.
        match shared.passed_self_tests.get(key, cancel, |()| is_certain, test) {
            Err(BuildError::Rejected { message, .. }) => {
                // A user's command may be strict on purpose, so it is only at fault if the source makes no difference.
                let is_ours = self.language.stock_compile && !self.language.has_added_flags;
                let is_broken = is_ours || message == refusal;
                if is_broken { Err(self.broken(&message)) } else { Ok(()) }
            }
            tested => tested,
        }
    }

    fn compile(&self, sources: &Sources) -> Result<Compiled, BuildError> {
        let language = &self.language;
        let Some(command) = &language.compile else {
            return Ok(Compiled::Products(Vec::new(), Vec::new()));
        };
        let mut spec = self.compiler_spec(command, sources);
        if let Some(warm_up) = &language.traits.warm_up {
            spec.files.extend(self.warmed_up(warm_up, command)?);
        }
        let compiled = self.compile_quickly(&spec, command, sources)?;
        // A pragma can make an error of a warning that only we asked for.
        if matches!(&compiled, Compiled::Refused { text, .. } if text.contains("[-Werror"))
            && let Some(plain) = self.without_warning_flags(spec)
        {
            return self.run_compiler(&plain);
        }
        Ok(compiled)
    }

    fn compile_quickly(
        &self,
        spec: &RunSpec,
        command: &Template,
        sources: &Sources,
    ) -> Result<Compiled, BuildError> {
        let limits = &self.builder.limits;
        // The short cuts below were made without them.
        if !sources.draft.compiler_options.is_empty() {
            return self.run_compiler(spec);
        }
        if let Some(header) = self.precompiled_header(command, &sources.draft)
            && let Some(quick) = precompiled::with_header(spec.clone(), &header)
        {
            let finished = self.builder.sandbox.run(&quick)?;
            // Any other failure is left to the plain command, so that the messages are its own. So is a
            // success that the time saved by the header may have brought about.
            let is_final = match (finished.outcome.exceeded(limits), finished.outcome.ending) {
                (None, Ending::Exited(0)) => finished.outcome.usage.cpu <= limits.cpu / 2,
                (limit, _) => matches!(limit, Some(Limit::Cpu | Limit::Wall)),
            };
            if is_final {
                return Compiled::of(&quick, finished);
            }
        }
        if let Some(finished) = self.compile_from_archive(spec)? {
            return Compiled::of(spec, finished);
        }
        self.run_compiler(spec)
    }

    /// The compiler's own cache as it is after building our program. Each build gets a copy, so that
    /// none can change what another sees.
    fn warmed_up(&self, warm_up: &WarmUp, command: &Template) -> Result<Files, BuildError> {
        let Builder { cache, cancel, shared, .. } = self.builder;
        let fault = |error| self.builder.cache_fault(error);
        let key = self.key("warm-up").with(&warm_up.source).finish();
        let making = shared.making.lock(key, cancel)?;
        let make = || {
            let sources = Sources::of_text(&self.language, &warm_up.source)?;
            let mut spec = self.compiler_spec(command, &sources);
            spec.collect = vec![warm_up.folder.clone()];
            match self.run_compiler(&spec).and_then(Compiled::products) {
                Err(BuildError::Rejected { message, .. }) => Err(self.broken(&message)),
                files => cache.store_folder(WARM_UPS, key, &files?).map_err(fault),
            }
        };
        let folder = cache.folder(WARM_UPS, key).map_or_else(make, Ok)?;
        drop(making);
        // In memory, as there are more of them than a process may have descriptors.
        let read = |name| Ok((warm_up.folder.join(name), fs::read(folder.path.join(name))?.into()));
        folder.names.iter().map(read).collect::<io::Result<_>>().map_err(fault)
    }
}
