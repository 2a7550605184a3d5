//! Loads a folder or an archive into a `Problem`. Nothing above this crate asks which format it was.
//!
//! It runs no program, and writes only `generated.lock` and what it unpacks into the cache.

pub mod alike;
pub mod archive;
mod bounds;
mod cms;
mod dmoj;
mod fps;
mod hydro;
mod kattis;
mod languages;
mod load;
mod members;
mod namings;
mod native;
mod node;
mod package;
mod pairs;
mod plain;
mod polygon;
mod python_2;
pub mod record;
mod result;
pub mod shared_folder;
pub mod statement;
mod unnamed;
mod unused;
mod xml;
pub mod yaml;

pub use bounds::MAX_TESTS;
pub use dmoj::with_lines_ended;
pub use load::{
    Terms, is_declared_problem, is_hidden, is_package_file, load, load_on, places_searched,
};
pub use members::member_ids;
pub use native::{Document, TestMatcher, example, seed_of, settings_entry, test_matcher};
pub use pairs::{KEPT_LIST, PROBLEM_FILE, TEST_FOLDERS};
use result::Result;
