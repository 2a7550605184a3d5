//! A checker or an interactor, and how it is spoken to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::NamedPath;

#[derive(Clone, Debug)]
pub struct Referee {
    pub program: NamedPath,
    pub protocol: Protocol,
    pub points: Points,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase", remote = "Self")]
#[schemars(!remote, transform = crate::keyword_schema)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// As testlib, and what it writes in the first run is the input of a second: a checker's stdout,
    /// or an interactor's output file.
    #[serde(skip)]
    TestlibTwice {
        talks_twice: bool,
    },
    /// The manager of a CMS communication task.
    #[serde(skip)]
    CmsManager(Pipes),
    /// A test's referee arguments stand in place of the usual ones.
    #[serde(skip)]
    Dmoj {
        kind: DmojKind,
        unbuffers_solution: bool,
    },
    #[serde(skip)]
    Hydro(HydroKind),
    #[serde(skip)]
    Hustoj,
}

crate::keyword!(Protocol, Serialize);

/// What a referee's files are called in its folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";

/// How a solution reaches a CMS manager, which is always given two paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipes {
    StandardStreams,
    /// Each side reads from its first argument and writes to its second.
    ReadFirst,
    WriteFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmojKind {
    Default,
    Testlib,
    Coci,
    Peg,
    /// judge's own script, which calls a Python module. That may ask for the solution's time and memory.
    Module {
        asks_for_usage: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HydroKind {
    Testlib,
    Kattis,
    Hustoj,
    Qduoj,
    Lemon,
    Syzoj,
}

/// What the points that a referee gives stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    /// This many mean full credit, and fewer are PC.
    OutOf(f64),
    /// They are the test's score as they are, and the test is AC however few they are.
    Absolute { required: bool },
    /// Giving any is the referee's fault.
    Forbidden,
}
