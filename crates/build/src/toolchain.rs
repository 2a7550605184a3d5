//! Finds the real compilers and interpreters behind links and version managers' shims.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use judge_files::{Blob, Key};
use judge_model::decode;
use rustix::fs::{MemfdFlags, memfd_create};
use serde::{Deserialize, Serialize};

use crate::builder::{Builder, Tool, Toolchain};
use crate::catalog::Recipe;
use crate::languages::{EXECUTABLE, Language};
use crate::{BuildError, Environment, exposure};

const KIND: &str = "tools";
const TIMEOUT: Duration = Duration::from_secs(60);
/// The starts of the names of the variables by which version managers choose a toolchain.
const SELECTING_VARIABLES: [&str; 8] =
    ["RUSTUP_", "PYENV_", "ASDF_", "MISE_", "NODENV_", "JENV_", "GOENV_", "GOROOT"];
/// The files in a home folder in which they keep their default.
const SELECTING_FILES: [&str; 5] = [
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
    ".volta/tools/user/platform.json",
    ".config/go/env",
];
/// A tool is asked without these, which would change what it prints.
const NOISY_VARIABLES: [&str; 5] =
    ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "NODE_OPTIONS", "PYENV_DIR"];

/// What a program said about itself.
#[derive(Debug, Serialize, Deserialize)]
struct Probe {
    path: PathBuf,
    prefixes: Vec<PathBuf>,
    packages: Option<Vec<PathBuf>>,
    version: Option<String>,
    /// Of `path`, when it was asked.
    stamp: String,
}

impl Probe {
    fn about(path: PathBuf, prefixes: Vec<PathBuf>, version: Option<String>) -> Self {
        Self { stamp: stamp(&path), path, prefixes, packages: None, version }
    }
}

impl Builder {
    pub(crate) fn toolchain(&self, language: &Arc<Language>) -> Result<Toolchain<'_>, BuildError> {
        let tool = |program: &str| self.tool(program.as_ref(), &language.name);
        let compiler = language.compile.as_ref().and_then(|it| it.tool()).map(tool).transpose()?;
        let runner = match (&compiler, language.run.tool()) {
            // The `java` on PATH may be too old for what this javac makes.
            (Some(javac), Some("java")) if javac.path.ends_with("javac") => {
                Some(self.tool(&javac.path.with_file_name("java"), &language.name)?)
            }
            (_, runner) => runner.map(tool).transpose()?,
        };
        let helpers = language.needs.iter().map(|name| tool(name)).collect::<Result<_, _>>()?;
        let (mut language, flags, traits) = (language.clone(), Vec::new(), &language.traits);
        if let Some(newer) = traits.newer_compilers.as_ref().filter(|_| language.stock_compile)
            && compiler.as_ref().and_then(|it| it.major_version()) >= Some(newer.from)
            && let Some(command) = &mut Arc::make_mut(&mut language).compile
        {
            command.append(&newer.flags);
        }
        Ok(Toolchain { builder: self, language, compiler, helpers, runner, flags, debugs: false })
    }

    /// Only the interpreter of a known language brings its whole installation with it.
    pub(crate) fn interpreter(&self, program: &Path) -> Result<Arc<Tool>, BuildError> {
        let tool = self.tool(program, EXECUTABLE)?;
        if self.languages.catalog.recipe(program).is_some() {
            return Ok(tool);
        }
        let readable = exposure::bare_readable(&tool.path);
        Ok(Arc::new(Tool { version: None, readable, ..Tool::clone(&tool) }))
    }

    /// A version manager also has shims for the programs of versions that are not chosen.
    pub fn is_installed(&self, program: &Path) -> bool {
        self.languages.environment.find(program).is_some_and(|found| {
            let can_be_asked = self.languages.catalog.recipe(&found).is_some();
            !(is_shim(&found) && can_be_asked && self.tool(program, EXECUTABLE).is_err())
        })
    }

    fn tool(&self, program: &Path, language: &str) -> Result<Arc<Tool>, BuildError> {
        let key = Key::new("tool name").with_path(program).finish();
        let is_recent = |(began, _): &(Instant, _)| self.surveyor.accepts(*began);
        let look = || Ok::<_, BuildError>((Instant::now(), self.look_up(program, language)?));
        Ok(self.shared.found_tools.get(key, &self.cancel, is_recent, look)?.1)
    }

    fn look_up(&self, program: &Path, language: &str) -> Result<Arc<Tool>, BuildError> {
        let found = self.languages.environment.find(program).ok_or_else(|| {
            let needer = if language == EXECUTABLE { "the script's #! line" } else { language };
            let program = program.display();
            BuildError::Unusable(format!("`{program}` is not installed, and {needer} needs it"))
        })?;
        let key = selection(&found, &self.languages.environment);
        let is_current = |tool: &Arc<Tool>| tool.stamp == stamp(&tool.path);
        self.shared.tools.get(key.finish(), &self.cancel, is_current, || self.resolve(&found, key))
    }

    fn resolve(&self, found: &Path, key: Key) -> Result<Arc<Tool>, BuildError> {
        let Probe { path, prefixes, packages, version, stamp } =
            match self.languages.catalog.recipe(found) {
                Some(recipe) => self.remembered(found, recipe, key)?,
                None => Probe::about(behind_links(found), Vec::new(), None),
            };
        if is_shim(&path) {
            return Err(BuildError::Unusable(format!(
                "{} is a version manager's shim, which cannot run in the sandbox; name the real \
                 program under [languages] in judge.toml",
                found.display()
            )));
        }
        let identity = Key::new("tool").with_path(&path).with_each(&version).with(&stamp).finish();
        let home = self.languages.environment.home.as_deref();
        let readable = exposure::readable(&path, &prefixes, home, self.cache.root());
        Ok(Arc::new(Tool { path, version, readable, packages, identity, stamp }))
    }

    fn remembered(&self, found: &Path, recipe: &Recipe, key: Key) -> Result<Probe, BuildError> {
        let key = key.with_debug(recipe).finish();
        let stored = self.cache.json::<Probe>(KIND, key);
        if let Some(probe) = stored.filter(|probe| probe.stamp == stamp(&probe.path)) {
            return Ok(probe);
        }
        let probe = self.ask_tool(found, recipe);
        // Ctrl-C also reaches the tool.
        self.cancel.check()?;
        let broken = |cause| format!("{} does not work: {cause}", found.display());
        let probe = probe.map_err(broken).map_err(BuildError::Unusable)?;
        self.cache.offer_json(KIND, key, &probe);
        Ok(probe)
    }

    fn ask_tool(&self, found: &Path, recipe: &Recipe) -> io::Result<Probe> {
        let ask = |program: &Path, arguments: &[String]| -> io::Result<Vec<String>> {
            let text = self.output(program, arguments)?;
            let marker = recipe.marker.as_deref().unwrap_or_default();
            let marked = text.lines().filter_map(|line| Some(line.split_once(marker)?.1));
            let marked: Vec<_> = marked.map(String::from).collect();
            Ok(if marked.is_empty() { text.lines().map(String::from).collect() } else { marked })
        };
        let located = recipe.locate.as_ref().map(|arguments| ask(found, arguments)).transpose()?;
        let mut named = located.iter().flatten().map(PathBuf::from).filter(|it| it.is_absolute());
        let real = named.next().map(|first| match &recipe.within {
            Some(within) => first.join(within).join(&recipe.names[0]),
            None => first,
        });
        let path = behind_links(real.as_deref().filter(|real| real.is_file()).unwrap_or(found));
        let version = ask(&path, &recipe.version)?.into_iter().next();
        let listed = recipe.packages.as_ref().map(|arguments| ask(&path, arguments)).transpose()?;
        let packages =
            listed.into_iter().flatten().map(PathBuf::from).filter(|it| it.is_absolute());
        let prefixes =
            named.chain(recipe.beside.iter().map(|it| path.with_file_name(it))).collect();
        Ok(Probe { packages: Some(packages.collect()), ..Probe::about(path, prefixes, version) })
    }

    /// Runs outside the sandbox, as shims must, and from `/`, where no stranger's `rust-toolchain.toml`
    /// or `.python-version` lies.
    fn output(&self, program: &Path, arguments: &[String]) -> io::Result<String> {
        let log = fs::File::from(memfd_create("judge-probe", MemfdFlags::CLOEXEC)?);
        let variables = self.languages.environment.variables.iter();
        let kept = variables.filter(|(name, _)| NOISY_VARIABLES.iter().all(|noisy| name != noisy));
        let mut command = Command::new(program);
        command.args(arguments).current_dir("/");
        command.env_clear().envs(kept).env("RUSTUP_AUTO_INSTALL", "0");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let mut child = command.spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() > TIMEOUT || self.cancel.is_cancelled() {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        let text = decode(&Blob::from_file(log)?.head(Blob::SMALL)?);
        if !status.success() {
            return Err(io::Error::other(format!("{status}\n{}", text.trim_end())));
        }
        Ok(text)
    }
}

/// Everything that decides which program `found` stands for.
fn selection(found: &Path, environment: &Environment) -> Key {
    let selects = |name: &OsString| {
        let name = name.to_string_lossy();
        name == "PATH" || SELECTING_VARIABLES.iter().any(|start| name.starts_with(start))
    };
    let variables: Vec<_> =
        environment.variables.iter().filter(|(name, _)| selects(name)).collect();
    let home = environment.home.clone().unwrap_or_default();
    let files = SELECTING_FILES.iter().map(|name| home.join(name));
    let rustup =
        environment.variable("RUSTUP_HOME").map(|top| Path::new(&top).join("settings.toml"));
    // pyenv and its kin keep their default beside their shims.
    let beside_shims = found.with_file_name("../version");
    let own = [beside_shims, found.with_file_name("../pyvenv.cfg"), found.to_owned()];
    let files = files.chain(rustup).chain(own).chain([behind_links(found)]);
    Key::new("tool look-up")
        .with_debug(&variables)
        .with_each(files.map(|path| format!("{path:?} {}", stamp(&path))))
}

fn is_shim(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("shims"))
}

/// Changes when the file is replaced or rewritten.
fn stamp(path: &Path) -> String {
    let Ok(data) = path.metadata() else { return String::new() };
    format!("{} {}.{} {}", data.len(), data.mtime(), data.mtime_nsec(), data.ino())
}

/// Follows links as far as the folder that the program is really in. Links within that folder stay,
/// since `clang++` and others act on the name that they are called by.
fn behind_links(program: &Path) -> PathBuf {
    let in_real_folder =
        |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let step = |path: &PathBuf| in_real_folder(&path.with_file_name(path.read_link().ok()?));
    let chain: Vec<_> = std::iter::successors(in_real_folder(program), step).take(40).collect();
    // Python knows a virtual environment by the link that it was started through.
    let is_virtual =
        |path: &&PathBuf| exposure::prefix(path).is_some_and(|top| top.join("pyvenv.cfg").exists());
    let last_folder = chain.last().and_then(|last| last.parent());
    let arrived = chain.iter().rev().take_while(|path| path.parent() == last_folder).last();
    chain.iter().find(is_virtual).or(arrived).map_or(program, PathBuf::as_path).to_owned()
}
