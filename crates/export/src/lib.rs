//! Writes a prepared problem as a package for another judge, whatever format it came in.
//!
//! A `Plan` holds what every target needs. A writer turns it into a `Bundle` of files, or refuses by name
//! what its judge would grade otherwise. Only then is anything put on disk.

mod bundle;
mod cms;
mod destination;
mod domjudge;
mod graders;
mod kattis;
mod labels;
mod latex;
mod macros;
mod plan;
mod programs;
mod referees;
mod scores;
mod solutions;
mod statement;
mod validators;

use std::io;
use std::path::{Path, PathBuf};

use judge_build::BuildError;
use judge_engine::{Context, Fault};
use judge_model::{Cancelled, Diagnostic};

use self::destination::Destination;
use self::plan::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Kattis,
    Domjudge,
    Cms,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub target: Target,
    pub out: &'a Path,
    /// Scores are left out on purpose.
    pub pass_fail: bool,
    /// Of all the problems that are being exported. Nothing is written in or over them.
    pub sources: &'a [&'a Path],
}

pub enum ExportError {
    /// The target cannot express something, or the destination is not an earlier export.
    Refused(Diagnostic),
    Failed(Fault),
}

type Result<T, E = ExportError> = std::result::Result<T, E>;

/// Gives the folder, and the zip if there is one. Warnings go to the context's problem.
pub fn export(context: &Context, options: Options) -> Result<Vec<PathBuf>> {
    let destination = Destination::new(&context.problem().id, options)?;
    let plan = Plan::of(context, options)?;
    let package = match options.target {
        Target::Kattis => kattis::write(&plan)?.into(),
        Target::Domjudge => domjudge::write(&plan)?,
        Target::Cms => cms::write(&plan)?.into(),
    };
    destination.write(package, context.cancel())
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Kattis => "Kattis",
            Self::Domjudge => "DOMjudge",
            Self::Cms => "CMS",
        }
    }
}

impl From<Diagnostic> for ExportError {
    fn from(cause: Diagnostic) -> Self {
        Self::Refused(cause)
    }
}

macro_rules! failure_from {
    ($($cause:ty),*) => {$(
        impl From<$cause> for ExportError {
            fn from(cause: $cause) -> Self {
                Self::Failed(cause.into())
            }
        }
    )*};
}

failure_from!(Fault, BuildError, Cancelled, io::Error);
