//! Runs the `judge` binary in a throw-away folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{Ran, files_below, search_path, write_executable};

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder {
    root: TempDir,
    cache: PathBuf,
}

impl Folder {
    /// An empty folder. Tests share one cache, so that a program is compiled once for all of them.
    pub fn new() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let folder = Self { root: TempDir::new().unwrap(), cache };
        fs::create_dir(folder.path("")).unwrap();
        folder
    }

    pub fn with_own_cache(self) -> Self {
        Self { cache: self.root.path().join("cache"), ..self }
    }

    /// A workspace with the problem `sum`: its one test has the input `1 2` and the answer `3`.
    pub fn sum_workspace() -> Self {
        let folder = Self::new();
        folder.write("judge.toml", "sandbox = \"preferred\"\n");
        folder.write("problems/sum/problem.toml", "");
        folder.write("problems/sum/tests/1.in", "1 2\n");
        folder.write("problems/sum/tests/1.ans", "3\n");
        folder
    }

    /// The bundled problems and submissions: a copy, so that nothing is written into the repository.
    pub fn bundled() -> Self {
        let folder = Self::new();
        for part in ["judge.toml", "roster.csv", "problems", "submissions"] {
            folder.copy_in(Path::new(REPOSITORY), part);
        }
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        write_executable(&self.path(name), contents);
        self
    }

    /// Copies the file or folder `part` of `root` to the same place in here.
    pub fn copy_in(&self, root: &Path, part: &str) -> &Self {
        for path in files_below(&root.join(part)) {
            self.write(path.strip_prefix(root).unwrap(), fs::read(&path).unwrap());
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A program that starts `judge` in its turn, here and with this cache.
    pub fn launcher(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("JUDGE_CACHE_DIR", &self.cache)
            .env("JUDGE_SETTINGS", "off")
            .env("PATH", search_path())
            .env_remove("CLICOLOR_FORCE")
            .env_remove("COLUMNS");
        command
    }

    /// `arguments` is split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.launcher(JUDGE);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs with `--json`, checks the exit code and returns the document.
    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        self.judge(&format!("{arguments} --json")).exits(code).json()
    }
}
