//! Languages, and turning a file or a folder into a program that can be run.
//!
//! [`gather`] reads the sources, and [`Builder::build`] compiles them in the sandbox, once.
//! It knows nothing of tests or verdicts on output.

mod added_flags;
mod blame;
mod builder;
mod building;
mod catalog;
mod choosing;
mod class_data;
mod clues;
mod compile;
mod compiler_output;
mod crash;
mod data;
mod declarations;
mod editing;
mod environment;
mod error;
mod executable;
mod exposure;
mod flags;
mod graders;
mod harness;
mod health;
mod imports;
mod includes;
mod languages;
mod layout;
mod lexer;
mod live_code;
mod options;
mod overlay;
mod packages;
mod portable;
mod precompiled;
mod profile;
mod prompts;
mod request;
mod rules;
mod runnable;
mod scripted;
mod signs;
mod sources;
mod standards;
mod survey;
mod symbols;
mod template;
mod toolchain;
mod tree;
mod unchanged;
mod unit_tests;
mod warm;
mod warnings;
mod watched;

pub use added_flags::check_symbol;
pub use blame::{GraderBuild, REACHED};
pub use builder::Builder;
pub use catalog::Family;
pub use editing::OwnSource;
pub use environment::Environment;
pub use error::BuildError;
pub use harness::{
    ASSERTS_ARGUMENT, ASSERTS_FILE, PRINTED_FILE, RESULT_FILE, RESULT_VARIABLE, SHARED_VARIABLE,
};
pub use health::{Condition, Installed};
pub use languages::{Languages, UnknownLanguage};
pub use lexer::{is_name, tokens};
pub use portable::Portable;
pub use profile::{Form, Profile};
pub use request::{BuildRequest, BuildRules, Selection, Source};
pub use runnable::Program;
pub use sources::{Sources, gather};
pub use survey::{Survey, Surveyor};
pub use tree::{FileTree, Role};
pub use unit_tests::{Record, RecordKind, Suite};
