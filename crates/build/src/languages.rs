//! The built-in languages, as judge.toml changes them and adds to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::{Blob, is_clutter};
use judge_model::{Building, Diagnostic, LanguageEntry, nearest};

use crate::added_flags::FlagError;
use crate::catalog::{BuiltIn, Catalog, Family, Traits};
use crate::environment::is_executable;
use crate::template::{Template, TemplateError};
use crate::tree::extension;
use crate::{BuildError, Environment, executable};

/// The language of a ready program.
pub const EXECUTABLE: &str = "executable";

#[derive(Debug, thiserror::Error)]
#[error("language `{language}`: {cause}")]
pub struct LanguageError {
    pub language: String,
    cause: EntryError,
}

/// What is wrong with a `[languages.NAME]` table.
#[derive(Debug, thiserror::Error)]
enum EntryError {
    #[error("`{0}` {1}")]
    Command(&'static str, TemplateError),
    #[error("a new language needs `compile` or `run`; the nearest built-in one is `{nearest}`")]
    NoCommand { nearest: String },
    #[error("needs a `compile` that makes {{binary}}, or a `run` without it")]
    NoBinary,
    #[error("`{0}` is not an extension; write it like `cpp`")]
    NotAnExtension(String),
    #[error("`{other}` has the extension `{extension}` too")]
    SharedExtension { other: String, extension: String },
    #[error("is the same language as `{0}`, since the case of a name does not matter")]
    Twice(String),
    #[error("`readable` needs absolute paths, not `{}`", .0.display())]
    RelativePath(PathBuf),
    #[error("`time_multiplier` must be between 0.01 and 100")]
    Multiplier,
    #[error(transparent)]
    Flags(#[from] FlagError),
}

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not a language; the nearest is `{nearest}`")]
pub struct UnknownLanguage {
    name: String,
    nearest: String,
}

impl From<UnknownLanguage> for BuildError {
    fn from(error: UnknownLanguage) -> Self {
        Self::Unusable(error.to_string())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub family: Option<Family>,
    pub traits: Arc<Traits>,
    /// Those that choose this language.
    pub extensions: Vec<String>,
    /// As in [`Traits`], unless judge.toml claims its extensions.
    pub is_auxiliary: bool,
    pub compile: Option<Template>,
    /// Whether `compile` is ours. A user's command is run exactly as written.
    pub stock_compile: bool,
    /// A user has added flags to `compile`.
    pub has_added_flags: bool,
    pub needs: Vec<String>,
    pub run: Template,
    /// Whether `run` has the words of ours.
    pub stock_run: bool,
    /// As in [`BuiltIn`], unless `run` is a user's.
    pub forks: bool,
    pub readable: Vec<PathBuf>,
    pub time_multiplier: f64,
}

impl Language {
    fn blank(name: &str) -> Self {
        Self { name: name.to_owned(), time_multiplier: 1.0, ..Self::default() }
    }

    fn built_in(name: &str, data: &BuiltIn, catalog: &Catalog) -> Self {
        let traits = catalog.families[&data.family].clone();
        let is_default = name == data.family.name();
        Self {
            family: Some(data.family),
            extensions: if is_default {
                traits.extensions.clone()
            } else {
                data.extensions.clone()
            },
            is_auxiliary: traits.is_auxiliary,
            traits,
            compile: data.compile.as_deref().map(Template::built_in),
            stock_compile: true,
            stock_run: true,
            forks: data.forks,
            needs: data.needs.clone(),
            readable: data.readable.clone(),
            run: data.run.as_deref().map(Template::built_in).unwrap_or_default(),
            ..Self::blank(name)
        }
    }

    /// The extensions of its sources, the usual one first.
    pub fn source_extensions(&self) -> impl Iterator<Item = &str> {
        self.traits.extensions.iter().chain(&self.extensions).map(String::as_str)
    }

    /// The programs that its commands name, or start.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let commands = self.compile.iter().chain([&self.run]);
        commands.filter_map(Template::tool).chain(self.needs.iter().map(String::as_str))
    }

    pub fn is_allowed_by(&self, building: &Building) -> bool {
        let family = self.family.map(Family::name);
        let is_own = |name: &String| {
            family.iter().chain([&self.name]).any(|own| own.eq_ignore_ascii_case(name))
        };
        building.allowed_languages.as_ref().is_none_or(|allowed| allowed.iter().any(is_own))
    }

    pub fn is_of_one_family_with(&self, other: &Self) -> bool {
        self.name == other.name || (self.family.is_some() && self.family == other.family)
    }

    pub fn is_source(&self, name: &Path) -> bool {
        let found = extension(name).unwrap_or_default();
        // C++ compilers take C files too.
        self.source_extensions().any(|known| known == found || *known == found.to_lowercase())
            || (self.family == Some(Family::Cpp) && found == "c")
    }

    fn change(&mut self, entry: &LanguageEntry, catalog: &Catalog) -> Result<(), EntryError> {
        let parse =
            |key, text| Template::parse(text).map_err(|fault| EntryError::Command(key, fault));
        if let Some(run) = &entry.run {
            let run = parse("run", run)?;
            // A syntax check must come from the interpreter that will run the program.
            if let Some(check) = self.compile.take_if(|check| check.tool() == self.run.tool()) {
                let names =
                    |command: &Template| Some(&catalog.recipe(command.tool()?.as_ref())?.names);
                let tool = run.tool().filter(|_| names(&run) == names(&check));
                self.compile = tool.map(|tool| check.with_tool(tool));
            }
            self.stock_run &= run.words() == self.run.words();
            (self.run, self.forks) = (run, false);
        }
        if let Some(compile) = &entry.compile {
            let wanted = !compile.trim().is_empty();
            self.compile = wanted.then(|| parse("compile", compile)).transpose()?;
            (self.stock_compile, self.needs) = (false, Vec::new());
        }
        if self.compile.is_none() && self.run.mentions("binary") && self.name != EXECUTABLE {
            return Err(EntryError::NoBinary);
        }
        if let Some(extensions) = &entry.extensions {
            self.is_auxiliary = false;
            self.extensions = extensions.iter().map(|e| e.trim_start_matches('.').into()).collect();
            let is_bad = |it: &&String| it.is_empty() || it.contains(['.', '/', '*']);
            if let Some(bad) = self.extensions.iter().find(is_bad) {
                return Err(EntryError::NotAnExtension(bad.clone()));
            }
        }
        self.readable.extend(entry.readable.iter().flatten().cloned());
        if let Some(path) = self.readable.iter().find(|path| !path.is_absolute()) {
            return Err(EntryError::RelativePath(path.clone()));
        }
        self.time_multiplier = entry.time_multiplier.unwrap_or(self.time_multiplier);
        if !(0.01..=100.0).contains(&self.time_multiplier) {
            return Err(EntryError::Multiplier);
        }
        if self.family.is_none() {
            let shared = |traits: &Traits| {
                !traits.is_auxiliary
                    && self.extensions.iter().any(|e| traits.extensions.contains(e))
            };
            if let Some((family, traits)) = catalog.families.iter().find(|(_, t)| shared(t)) {
                (self.family, self.traits) = (Some(*family), traits.clone());
            }
        }
        self.check_flags(&entry.flags.0)?;
        self.add_flags(&entry.flags.0);
        Ok(())
    }
}

pub struct Languages {
    pub environment: Environment,
    pub(crate) catalog: Arc<Catalog>,
    /// By its name in lower case.
    by_name: BTreeMap<String, Arc<Language>>,
    /// The name of the language for each extension.
    by_extension: BTreeMap<String, String>,
}

impl Languages {
    pub fn new(
        entries: &BTreeMap<String, LanguageEntry>,
        environment: Environment,
    ) -> Result<Self, LanguageError> {
        let catalog = Arc::new(Catalog::load());
        let built_in =
            catalog.languages.iter().map(|(name, data)| Language::built_in(name, data, &catalog));
        let mut by_name: BTreeMap<_, _> =
            built_in.chain([Language::blank(EXECUTABLE)]).map(|l| (l.name.clone(), l)).collect();

        let (mut claimed, mut spellings) = (BTreeMap::new(), BTreeMap::new());
        for (name, entry) in entries {
            let error = |cause| LanguageError { language: name.clone(), cause };
            let key = name.to_lowercase();
            if let Some(other) = spellings.insert(key.clone(), name.clone()) {
                return Err(error(EntryError::Twice(other)));
            }
            if !by_name.contains_key(&key) && entry.compile.is_none() && entry.run.is_none() {
                let nearest = nearest(&key, by_name.keys().map(String::as_str)).unwrap_or_default();
                return Err(error(EntryError::NoCommand { nearest: nearest.into() }));
            }
            let language = by_name.entry(key).or_insert_with(|| Language::blank(name));
            language.change(entry, &catalog).map_err(error)?;
            for extension in language.extensions.iter().filter(|_| entry.extensions.is_some()) {
                let other = claimed.insert(extension.clone(), name.clone());
                if let Some(other) = other.filter(|other| other != name) {
                    let extension = extension.clone();
                    return Err(error(EntryError::SharedExtension { other, extension }));
                }
            }
        }
        // What judge.toml claims wins over what is built in.
        let own =
            by_name.values().flat_map(|l| l.extensions.iter().map(|e| (e.clone(), l.name.clone())));
        let by_extension = own.chain(claimed).collect();
        let by_name = by_name.into_iter().map(|(name, l)| (name, Arc::new(l))).collect();
        Ok(Self { catalog, environment, by_name, by_extension })
    }

    pub fn check_name(&self, name: &str) -> Result<(), UnknownLanguage> {
        self.named(name).map(drop)
    }

    pub fn is_installed(&self, name: &str) -> bool {
        self.named(name).is_ok_and(|it| it.tools().all(|tool| self.environment.has(tool)))
    }

    /// How results spell it.
    pub fn canonical_name(&self, name: &str) -> Result<&str, UnknownLanguage> {
        Ok(&self.named(name)?.name)
    }

    /// Whether this is a source, a ready executable, or a folder that holds a source.
    pub fn recognizes(&self, path: &Path) -> bool {
        if !path.is_dir() {
            let is_program = || Blob::open(path).is_ok_and(|blob| executable::is_program(&blob));
            return self.of_file(path).is_some() || (is_executable(path) && is_program());
        }
        let walk = walkdir::WalkDir::new(path).min_depth(1).into_iter();
        walk.filter_entry(|entry| !is_clutter(entry.file_name()))
            .flatten()
            .any(|entry| !entry.file_type().is_dir() && self.of_file(entry.path()).is_some())
    }

    /// Refuses a solution that is not [recognized](Self::recognizes), unless its language was named.
    pub fn check_known(&self, path: &Path, named: Option<&str>) -> Result<(), Diagnostic> {
        if named.is_some() || self.recognizes(path) {
            return Ok(());
        }
        let message = "is in no known language and is not an executable; name one with --language";
        Err(Diagnostic::error(message).in_file(path))
    }

    /// What to call a source of this language that came without a name.
    pub fn file_name_for(&self, name: &str) -> Result<PathBuf, UnknownLanguage> {
        let extension = self.named(name)?.source_extensions().next().unwrap_or_default();
        Ok(Path::new("main").with_extension(extension))
    }

    /// The languages that have sources.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.values().map(|it| it.name.as_str()).filter(|name| *name != EXECUTABLE)
    }

    pub(crate) fn named(&self, name: &str) -> Result<&Arc<Language>, UnknownLanguage> {
        let lower = name.to_lowercase();
        if let Some(language) = self.by_name.get(&lower) {
            return Ok(language);
        }
        let spelled = lower.replace("++", "pp").replace(' ', "");
        let by_alias = self.catalog.languages.iter().find(|(_, it)| it.aliases.contains(&spelled));
        let meant =
            [Some(&spelled), by_alias.map(|(name, _)| name), self.by_extension.get(&spelled)];
        meant
            .into_iter()
            .flatten()
            .find_map(|name| self.by_name.get(&name.to_lowercase()))
            .ok_or_else(|| {
                let nearest = nearest(&spelled, self.names());
                UnknownLanguage { name: name.into(), nearest: nearest.unwrap_or_default().into() }
            })
    }

    pub fn is_source(&self, name: &Path) -> bool {
        self.of_file(name).is_some()
    }

    pub(crate) fn of_file(&self, name: &Path) -> Option<&Arc<Language>> {
        let found = extension(name)?;
        let exact = self.by_extension.get(found);
        self.named(exact.or_else(|| self.by_extension.get(&found.to_lowercase()))?).ok()
    }
}
