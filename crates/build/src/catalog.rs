//! The built-in data of `languages.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

/// A syntax and a runtime. Its name is also that of its default language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
    Go,
    JavaScript,
    Pascal,
    CSharp,
    TypeScript,
    Ruby,
    Php,
    Haskell,
    Bash,
    Sql,
}

impl Family {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Its programs run from their first line.
    pub fn is_script(self) -> bool {
        use Family::*;
        matches!(self, Python | JavaScript | TypeScript | Ruby | Php | Bash | Sql)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    pub languages: BTreeMap<String, BuiltIn>,
    pub families: BTreeMap<Family, Arc<Traits>>,
    pub debug_environment: BTreeMap<String, String>,
    pub tools: Vec<Recipe>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuiltIn {
    pub family: Family,
    /// What else people call it, besides its extensions. In lower case, with `pp` for `++`.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Those that choose it, if it is not its family's default.
    #[serde(default)]
    pub extensions: Vec<String>,
    pub compile: Option<String>,
    pub run: Option<String>,
    /// Its interpreter can be kept started, and forked for each run.
    #[serde(default)]
    pub forks: bool,
    /// Programs that the compiler starts.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub readable: Vec<PathBuf>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Traits {
    pub extensions: Vec<String>,
    /// Its files mostly lie beside a program in another language, as `run.sh` and `schema.sql` do.
    pub is_auxiliary: bool,
    /// A program may load its other sources by paths from there.
    pub loads_from_current_folder: bool,
    /// String literals that are replaced in its sources.
    pub literals: BTreeMap<String, String>,
    /// The commoner modules or headers of its own library, separated by spaces.
    pub standard: String,
    pub compile_environment: BTreeMap<String, String>,
    /// Put beside the sources, under hidden names.
    pub compile_files: BTreeMap<PathBuf, String>,
    /// Its compiler takes no option after a source.
    pub options_first: bool,
    /// Flags with a value that its compiler refuses twice, so that a job's replaces ours.
    pub single_flags: Vec<String>,
    /// Added to a built-in command, where they cannot change what builds.
    pub warning_flags: Vec<String>,
    pub newer_compilers: Option<NewerCompilers>,
    pub run_environment: BTreeMap<String, String>,
    /// What the runtime holds besides its heap.
    pub runtime_mib: u64,
    pub exception: Vec<String>,
    /// An exception that ends one thread, and not the program.
    pub thread_death: Vec<String>,
    pub out_of_memory: Vec<String>,
    /// How the runtime says that the host does not give it what it needs.
    pub cannot_start: Vec<String>,
    pub self_test: String,
    /// In place of a line with 1 and 2.
    pub self_test_input: Option<String>,
    /// The least that compiles as a submission to a grader.
    pub empty_source: String,
    /// A compiler's errors that no declaration in another file can cure.
    pub sure_errors: Vec<String>,
    pub syntax_check: String,
    pub static_link: Option<StaticLink>,
    pub warm_up: Option<WarmUp>,
    pub debugging: Option<Debugging>,
}

/// Added to a built-in command from a major version of the compiler on.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewerCompilers {
    pub from: u32,
    pub flags: Vec<String>,
}

/// What `--debug` changes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Debugging {
    /// The flags are for the compilers that share this one's [`Recipe`].
    pub compiler: String,
    pub flags: Vec<String>,
    /// Added to `flags` if they work here.
    pub optional_flags: Option<Vec<String>>,
    /// Words of a user's command that would undo `flags`.
    #[serde(default)]
    pub without: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StaticLink {
    pub flags: Vec<String>,
    /// Prints 3 if the flags work.
    pub test: String,
}

/// A compiler's own cache, filled once by building `source` and then copied into every build.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WarmUp {
    pub folder: PathBuf,
    pub source: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub names: Vec<String>,
    pub version: Vec<String>,
    pub locate: Option<Vec<String>>,
    pub packages: Option<Vec<String>>,
    pub marker: Option<String>,
    pub within: Option<PathBuf>,
    #[serde(default)]
    pub beside: Vec<PathBuf>,
}

impl Catalog {
    pub fn load() -> Self {
        toml::from_str(include_str!("languages.toml")).expect("the built-in languages are valid")
    }

    pub fn recipe(&self, program: &Path) -> Option<&Recipe> {
        let name = program.file_name()?.to_str()?;
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'));
        self.tools.iter().find(|recipe| recipe.names.iter().any(|known| known == name))
    }
}
