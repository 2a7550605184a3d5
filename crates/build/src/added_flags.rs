//! Flags and symbols that a user adds to a language, which keeps its own.

use std::path::Path;
use std::sync::Arc;

use judge_model::LocalBuilding;

use crate::catalog::Family;
use crate::exposure::is_system;
use crate::languages::{Language, Languages, UnknownLanguage};
use crate::layout::Draft;
use crate::template::has_placeholder;

#[derive(Debug, thiserror::Error)]
pub enum FlagError {
    #[error(
        "{0} has no compiler that `flags` could be given to; state its `run` command in judge.toml instead"
    )]
    NoCompiler(String),
    #[error(
        "the compiler runs in a sandbox, and cannot read `{0}`; name that folder under `include` instead of with -I"
    )]
    HiddenFolder(String),
    #[error("`{0}` has a name in braces, which reads as a placeholder; put a space inside them")]
    Placeholder(String),
    #[error(transparent)]
    Language(#[from] UnknownLanguage),
}

impl Language {
    pub(crate) fn check_flags(&self, flags: &[String]) -> Result<(), FlagError> {
        // A script's `compile` is only a check of its syntax.
        let is_script = self.stock_compile && self.family.is_some_and(Family::is_script);
        if !flags.is_empty() && (self.compile.is_none() || is_script) {
            return Err(FlagError::NoCompiler(self.name.clone()));
        }
        for (index, flag) in flags.iter().enumerate() {
            let folder = match flag.strip_prefix("-I") {
                Some("") => flags.get(index + 1).map(String::as_str),
                joined => joined,
            };
            let is_readable = |folder: &Path| {
                is_system(folder) || self.readable.iter().any(|it| folder.starts_with(it))
            };
            // A relative one may lie within a program's own folder.
            if let Some(folder) =
                folder.filter(|it| it.starts_with(['/', '~']) && !is_readable(it.as_ref()))
            {
                return Err(FlagError::HiddenFolder(folder.into()));
            }
            if has_placeholder(flag) {
                return Err(FlagError::Placeholder(flag.clone()));
            }
        }
        Ok(())
    }

    /// Puts them where they win over the command's own.
    pub(crate) fn add_flags(&mut self, flags: &[String]) {
        let Some(command) = self.compile.as_mut().filter(|_| !flags.is_empty()) else { return };
        for single in &self.traits.single_flags {
            if flags.iter().any(|flag| flag.split('=').next() == Some(single)) {
                command.remove_with_value(single);
            }
        }
        command.insert(flags, self.traits.options_first);
        self.has_added_flags = true;
    }

    /// Tells whether the language has such symbols.
    fn define(&mut self, symbol: &str) -> bool {
        let (name, value) = symbol.split_once('=').map_or((symbol, None), |(a, b)| (a, Some(b)));
        let flag = match (self.family, value) {
            (Some(Family::C | Family::Cpp), _) => format!("-D{symbol}"),
            (Some(Family::Pascal), None) => format!("-d{name}"),
            (Some(Family::CSharp), None) => format!("-define:{name}"),
            (Some(Family::Rust), None) => format!("--cfg={name}"),
            (Some(Family::Rust), Some(value)) => format!("--cfg={name}={value:?}"),
            (Some(Family::Java | Family::Kotlin), _) => {
                self.run.prepend(format!("-D{name}={}", value.unwrap_or("true")));
                self.stock_run = false;
                return true;
            }
            _ => return false,
        };
        self.add_flags(&[flag]);
        true
    }
}

impl Languages {
    /// Gives the name under which [`LocalBuilding::flags`] is to hold them.
    pub fn check_flags(&self, language: &str, flags: &[String]) -> Result<&str, FlagError> {
        let language = self.named(language)?;
        language.check_flags(flags).map(|()| &*language.name)
    }

    /// The name of a source's language, if the symbol cannot be defined in it.
    pub fn lacking_symbol(&self, source: &Path, named: Option<&str>, symbol: &str) -> Option<&str> {
        let language = named.map_or_else(|| self.of_file(source), |name| self.named(name).ok())?;
        (!Language::clone(language).define(symbol)).then_some(&language.name)
    }
}

pub fn check_symbol(symbol: &str) -> Result<(), FlagError> {
    if has_placeholder(symbol) { Err(FlagError::Placeholder(symbol.into())) } else { Ok(()) }
}

pub fn add_local(draft: &mut Draft, local: &LocalBuilding) {
    if let Some(flags) = local.flags.get(&draft.language.name) {
        Arc::make_mut(&mut draft.language).add_flags(flags);
    }
    for symbol in &local.defines {
        Arc::make_mut(&mut draft.language).define(symbol);
    }
}
