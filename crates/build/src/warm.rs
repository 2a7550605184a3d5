//! The interpreter that the sandbox may keep started for a language.

use std::sync::Arc;

use judge_files::Key;
use judge_sandbox::Interpreter;

use crate::builder::Toolchain;
use crate::harness::python_scripts;
use crate::layout::Draft;
use crate::lexer::is_word_part;
use crate::{BuildError, Builder, Program, Sources};

const SERVER: &str = include_str!("harness/warm.py");

impl Toolchain<'_> {
    pub fn interpreter(&self) -> Option<Arc<Interpreter>> {
        let tool = self.runner.as_ref().filter(|_| self.language.forks)?;
        // The rest mean nothing to it when it starts, and may differ from run to run.
        let variables = self.language.traits.run_environment.iter();
        let variables = variables.filter(|(name, _)| name.starts_with("PYTHON"));
        let watched =
            [self.watched_by_build(true), self.watched_by_run(std::slice::from_ref(tool), true)];
        let scripts = python_scripts().flat_map(|(name, text)| [name.into(), text.into()]);
        let stamps = watched.map(|it| self.builder.surveyor.survey(it).digest);
        Some(Arc::new(Interpreter {
            command: [tool.path.clone().into(), "-c".into(), SERVER.into()]
                .into_iter()
                .chain(scripts)
                .collect(),
            environment: variables.map(|(name, value)| (name.into(), value.into())).collect(),
            version: Key::new("warm").with(tool.identity).with_each(stamps).finish().to_string(),
        }))
    }
}

impl Builder {
    /// Without its syntax check, if a run that ends well would show that it passes that.
    pub fn build_unchecked(&self, sources: &Sources) -> Option<Result<Program, BuildError>> {
        let draft = &sources.draft;
        // The check and a run may decode any other file in different ways.
        let is_plain = |text: &str| {
            !text.contains(['\0', char::REPLACEMENT_CHARACTER]) && !text.contains("coding")
        };
        let is_fit = self.sandbox.starts_warm()
            && draft.language.forks
            && draft.language.stock_compile
            && draft.language.compile.is_some()
            && draft.units == [&*draft.entry]
            && draft.jury_files.is_empty()
            && draft.compiler_options.is_empty()
            && !draft.is_unit_tested
            && is_plain(&draft.text(&draft.entry));
        is_fit.then(|| {
            self.toolchain(&draft.language)?.build_by(sources, Toolchain::stored_unchecked)
        })
    }
}

/// A collection that the program asks for takes next to no time in a fork, which keeps its inheritance out of it.
pub fn could_tell(draft: &Draft) -> bool {
    let mut sources = draft.files.keys().filter(|name| draft.language.is_source(name));
    sources.any(|name| draft.text(name).split(|it| !is_word_part(it)).any(|word| word == "gc"))
}
