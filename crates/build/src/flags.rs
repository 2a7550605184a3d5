//! Builds a program with the extra flags that work on this host: for static linking, or for debugging.

use std::sync::Arc;

use judge_hints::Facts;
use judge_model::StatedLimits;

use crate::builder::Toolchain;
use crate::catalog::Debugging;
use crate::clues::explained;
use crate::languages::Language;
use crate::{BuildError, Builder, Program, Sources};

const PROBES: &str = "probes";

impl Builder {
    /// With `debug`, it gets sanitizers if its compiler has them.
    pub fn build(&self, sources: &Sources, debug: bool) -> Result<Program, BuildError> {
        let mut facts = Facts::default();
        self.build_as_stated(sources, debug)
            .or_else(|error| self.try_older_standards(sources, debug, error, &mut facts))
            .map_err(|error| explained(error, sources, facts))
    }

    pub(crate) fn build_as_stated(
        &self,
        sources: &Sources,
        debug: bool,
    ) -> Result<Program, BuildError> {
        let plain = self.toolchain(&sources.draft.language)?;
        match self.debugging(&sources.draft.language).filter(|_| debug) {
            Some(debugging) => plain.with_debugging(debugging)?.build(sources),
            // They may ask for what cannot be linked statically, such as a sanitizer.
            None if !sources.draft.compiler_options.is_empty() => plain.build(sources),
            None => plain.linking_statically()?.build(sources),
        }
    }

    /// `None` for a compiler that may not know the flags.
    fn debugging<'a>(&self, language: &'a Language) -> Option<&'a Debugging> {
        let debugging = language.traits.debugging.as_ref()?;
        let recipe = self.languages.catalog.recipe(language.compile.as_ref()?.tool()?.as_ref())?;
        recipe.names.contains(&debugging.compiler).then_some(debugging)
    }
}

impl Toolchain<'_> {
    /// Adds the flags for static linking if they work here. A static program starts in half the time.
    pub fn linking_statically(self) -> Result<Self, BuildError> {
        let link = self.language.traits.static_link.as_ref();
        let Some(link) = link.filter(|_| self.language.stock_compile) else { return Ok(self) };
        let Builder { cache, cancel, shared, .. } = self.builder;
        let linking = Self { flags: link.flags.clone(), ..self.clone() };
        let key = linking.key("static link").with(&link.test).finish();
        let works = || {
            if let Some(answer) = cache.blob(PROBES, key) {
                return Ok(answer.stored_len() == 0);
            }
            let refusal = match linking.probe(&link.test) {
                Ok(()) => String::new(),
                Err(BuildError::Rejected { message, .. }) => message,
                // No program links so, as with a sanitizer among a user's flags. The plain build tells if that fails too.
                Err(BuildError::Unusable(_)) => return Ok(false),
                Err(other) => return Err(other),
            };
            // Without the entry, the next judge merely tries again.
            let _ = cache.store_blob(PROBES, key, &refusal.clone().into_bytes().into());
            Ok(refusal.is_empty())
        };
        Ok(if shared.static_links.get(key, cancel, |_| true, works)? { linking } else { self })
    }

    /// Under the default limits, so that what it finds does not depend on how tight the user's are.
    fn probe(&self, source: &str) -> Result<(), BuildError> {
        let limits = StatedLimits::default().for_tools();
        let builder = &Builder { limits, ..self.builder.clone() };
        Toolchain { builder, ..self.clone() }.try_out(source, limits)
    }

    /// Takes the first set of flags with which a correct program runs. It is tried every time, since
    /// a runtime may be installed or removed at any moment.
    fn with_debugging(mut self, debugging: &Debugging) -> Result<Self, BuildError> {
        if let Some(command) = &mut Arc::make_mut(&mut self.language).compile {
            command.remove(&debugging.without);
        }
        self.debugs = true;
        let mut cause = String::new();
        for extra in debugging.optional_flags.iter().map(Vec::as_slice).chain([&[][..]]) {
            self.flags = [&debugging.flags, extra].concat();
            match self.probe(&self.language.traits.self_test) {
                Ok(()) => return Ok(self),
                Err(error @ (BuildError::Cancelled | BuildError::Host(_))) => return Err(error),
                Err(error) => cause = error.to_string(),
            }
        }
        Err(BuildError::Unusable(format!(
            "--debug does not work for {} on this host; are the sanitizers' runtimes installed \
             (libasan and libubsan, or clang's compiler-rt)?\n{cause}",
            self.language.name
        )))
    }
}
