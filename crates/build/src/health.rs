//! Whether a language works on this host.

use std::path::PathBuf;

use judge_model::{Cancelled, Limits, StatedLimits};
use judge_sandbox::Finished;

use crate::compiler_output::compiler_text;
use crate::signs::has_line;
use crate::{BuildError, Builder, Program, Sources};

/// How a language fares on this host.
#[derive(Debug, Default)]
pub struct LanguageHealth {
    /// The compiler, or else the interpreter.
    pub tool: Option<PathBuf>,
    pub version: Option<String>,
    pub condition: Condition,
}

#[derive(Debug, Default)]
pub enum Condition {
    Works,
    /// A user's language, for which we have no program.
    #[default]
    Untested,
    /// The name of a program that is not installed.
    Missing(String),
    Broken(String),
}

/// A language whose programs are on this host.
#[derive(Clone, Debug, Default)]
pub struct Installed {
    /// What its compiler, or else its interpreter, says of itself.
    pub version: Option<String>,
    pub compile: Option<String>,
    pub run: String,
}

impl Builder {
    /// Asks its programs for their versions, and builds nothing.
    pub fn find_language(&self, name: &str) -> Result<Installed, BuildError> {
        let toolchain = self.toolchain(self.languages.named(name)?)?;
        let version = toolchain.main_tool().and_then(|tool| tool.version.clone());
        let compile = toolchain.language.compile.as_ref().map(|it| it.words().join(" "));
        Ok(Installed { version, compile, run: toolchain.language.run.words().join(" ") })
    }

    /// Builds and runs the language's self-test, under the default memory limit.
    pub fn check_language(&self, name: &str) -> Result<LanguageHealth, Cancelled> {
        let mut health = LanguageHealth::default();
        health.condition = match self.examine(name, &mut health) {
            Ok(condition) => condition,
            Err(BuildError::Cancelled) => return Err(Cancelled),
            Err(error) => Condition::Broken(error.to_string()),
        };
        Ok(health)
    }

    /// Fails if `run` ended as its runtime does when the host is at fault, and a correct program fares
    /// no better under the same limits. Any program can print those words, so they alone prove nothing.
    pub fn check_runtime(
        &self,
        program: &Program,
        run: &Finished,
        limits: Limits,
    ) -> Result<(), BuildError> {
        let (language, traits) = (&program.language, &program.language.traits);
        let complains = |text: &[u8]| has_line(text, &traits.cannot_start);
        if traits.cannot_start.is_empty()
            || !(complains(&run.stderr) || complains(&run.stdout.head(4096).unwrap_or_default()))
        {
            return Ok(());
        }
        let sources = Sources::of_text(language, &traits.self_test)?;
        let correct = match self.toolchain(language)?.build(&sources) {
            // A user's command may be strict on purpose.
            Err(BuildError::Rejected { .. }) => return Ok(()),
            built => built?,
        };
        let mut spec = correct.spec(&[], limits, &self.cancel);
        spec.stdin = b"1 2\n".to_vec().into();
        let control = self.sandbox.run(&spec)?;
        if control.outcome.ending != run.outcome.ending {
            return Ok(());
        }
        Err(BuildError::Host(format!(
            "the runtime of {} cannot start on this host under a memory limit of {}:\n{}",
            language.name,
            limits.memory,
            compiler_text(&control)
        )))
    }

    fn examine(&self, name: &str, health: &mut LanguageHealth) -> Result<Condition, BuildError> {
        let language = self.languages.named(name)?;
        if let Some(missing) = language.tools().find(|it| !self.is_installed(it.as_ref())) {
            return Ok(Condition::Missing(missing.to_owned()));
        }
        let toolchain = self.toolchain(language)?;
        if let Some(tool) = toolchain.main_tool() {
            (health.tool, health.version) = (Some(tool.path.clone()), tool.version.clone());
        }
        if language.traits.self_test.is_empty() {
            return Ok(Condition::Untested);
        }
        let limits =
            StatedLimits { cpu: Some(self.limits.cpu), ..Default::default() }.for_solutions();
        toolchain.linking_statically()?.try_out(&language.traits.self_test, limits)?;
        Ok(Condition::Works)
    }
}
