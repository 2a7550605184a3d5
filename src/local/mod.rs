//! What only `test`, `run` and `stress` take: a contestant's options, and their personal settings.
//!
//! They are put into a problem that has been loaded. They are no part of a session, a request or its overrides,
//! which are all that grading, a server or a worker goes by.

mod personal;
mod task;

use std::path::PathBuf;

use judge_build::check_symbol;
use judge_model::{Diagnostic, Problem};

pub use self::personal::Document as PersonalDocument;
use self::personal::Personal;
use self::task::TaskOptions;
use crate::console::Console;
use crate::options::ParseError;
use crate::session::Session;

#[derive(clap::Args)]
pub struct LocalOptions {
    /// Define a symbol for the solution, such as LOCAL or N=10; repeatable
    #[arg(short = 'D', long = "define", value_name = "NAME", value_parser = parse_symbol)]
    #[arg(help_heading = "Building")]
    defines: Vec<String>,
    /// Also look for headers and Python modules in this folder; repeatable
    #[arg(short = 'I', long, value_name = "DIR", help_heading = "Building")]
    include: Vec<PathBuf>,
    #[command(flatten)]
    pub task: TaskOptions,
}

impl LocalOptions {
    /// Refuses a mistyped option before anything runs, and warns of one that would do nothing.
    pub fn check(
        &self,
        session: &Session,
        (solutions, language): (&[PathBuf], Option<&str>),
        console: &Console,
    ) -> Result<(), Diagnostic> {
        if let Some(missing) = self.include.iter().find(|folder| !folder.is_dir()) {
            return Err(
                Diagnostic::error("is not a folder, which --include needs").in_file(missing)
            );
        }
        let languages = &session.loader.languages;
        for (path, symbol) in
            solutions.iter().flat_map(|it| self.defines.iter().map(move |own| (it, own)))
        {
            if let Some(name) = languages.lacking_symbol(path, language, symbol) {
                let message = format!("-D {symbol} does nothing, since {name} has no such symbols");
                console.report(Diagnostic::warning(message).in_file(path));
            }
        }
        self.task.check()
    }

    /// `has_check` is whether the command line says how to judge an output.
    pub fn apply(
        &self,
        session: &Session,
        problem: &mut Problem,
        has_check: bool,
    ) -> Result<(), Diagnostic> {
        let Personal { include, mut defines, flags } = Personal::load(&session.loader.languages)?;
        defines.retain(|old| self.defines.iter().all(|new| name_of(new) != name_of(old)));
        defines.extend_from_slice(&self.defines);
        let building = &mut problem.building;
        building.library_folders =
            [&self.include[..], &building.library_folders, &include].concat();
        building.local.module_folders = [&self.include[..], &include].concat();
        (building.local.defines, building.local.flags) = (defines, flags);
        self.task.apply(problem, has_check)
    }

    /// Where the personal settings are, or would be.
    pub fn settings_file(session: &Session) -> Option<PathBuf> {
        personal::path(&session.loader.languages.environment)
    }
}

fn name_of(symbol: &str) -> &str {
    symbol.split_once('=').map_or(symbol, |(name, _)| name)
}

fn parse_symbol(text: &str) -> Result<String, ParseError> {
    let name = name_of(text);
    let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_name || text.contains(char::is_control) {
        return Err("expected a symbol such as LOCAL or N=10".into());
    }
    check_symbol(text)?;
    Ok(text.into())
}
