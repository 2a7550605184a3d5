//! What goes into a run and what comes out.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::Blob;
use judge_model::{ByteSize, Cancel, Cancelled, DialogueLine, Limits, Outcome};
use serde::{Deserialize, Serialize};

/// The most processes and threads that one run may have at once.
pub const TASK_LIMIT: usize = 512;

/// The most files and folders that a run may have.
pub const ENTRY_LIMIT: usize = 20_000;

/// Room in the scratch folder beyond the run's files and its output limit.
const SPARE_SCRATCH: u64 = 16 << 20;

/// How the path of a scratch folder ends, at every level.
pub const SCRATCH_NAME: &str = "scratch";

/// One run. It starts in a fresh scratch folder, which is also its `HOME` and `TMPDIR`.
#[derive(Clone, Debug)]
pub struct RunSpec {
    /// The program is a path, absolute or relative to the scratch folder; `PATH` is not searched.
    pub command: Vec<OsString>,
    /// Set on top of the small fixed environment.
    pub environment: Vec<(OsString, OsString)>,
    /// Absolute paths that it may read and execute, under those same names, besides the system's folders.
    pub readable: Vec<PathBuf>,
    /// Put in the scratch folder first, by relative name.
    pub files: Vec<(PathBuf, Blob)>,
    /// Empty folders made in the scratch folder first.
    pub folders: Vec<PathBuf>,
    /// Files or folders to bring back from the scratch folder.
    pub collect: Vec<PathBuf>,
    /// Ask for [`Finished::files_left`].
    pub lists_files: bool,
    pub stdin: Blob,
    /// Its stderr goes into its stdout, and counts as that. [`Finished::stderr`] then tells of both.
    pub merges_stderr: bool,
    pub limits: Limits,
    /// `None` lets the stack grow past the memory limit.
    pub stack: Option<ByteSize>,
    /// It may be a contestant's, so nothing that it does may pass for a fault of the host.
    pub is_solution: bool,
    /// Wait until nothing else runs, and keep it so meanwhile.
    pub alone: bool,
    /// What could be forked for it, in place of starting `command`.
    pub interpreter: Option<Arc<Interpreter>>,
    pub cancel: Cancel,
}

/// A trusted program that stays started, and speaks the protocol of `helper/warm.rs`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Interpreter {
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// Changes with the files that it loads.
    pub version: String,
}

impl RunSpec {
    pub fn new(command: Vec<OsString>, limits: Limits, cancel: &Cancel) -> Self {
        Self {
            command,
            environment: Vec::new(),
            readable: Vec::new(),
            files: Vec::new(),
            folders: Vec::new(),
            collect: Vec::new(),
            lists_files: false,
            stdin: Blob::default(),
            merges_stderr: false,
            limits,
            stack: None,
            is_solution: false,
            alone: false,
            interpreter: None,
            cancel: cancel.clone(),
        }
    }

    /// How much its files may hold together.
    pub(crate) fn scratch_size(&self) -> u64 {
        // Text in UTF-16 can grow by half when it is cleaned, and each file fills whole pages.
        let given: u64 = self.files.iter().map(|(_, blob)| blob.stored_len() * 3 / 2 + 4096).sum();
        (self.limits.output.0 + given + SPARE_SCRATCH).next_multiple_of(1 << 20)
    }
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub outcome: Outcome,
    pub stdout: Blob,
    /// Bounded: of a long stream, the start and the end.
    pub stderr: Vec<u8>,
    /// The regular files at or below `RunSpec::collect`, by name relative to the scratch folder.
    /// Links are not followed. They count against the output limit.
    pub collected: Vec<(PathBuf, Blob)>,
    /// If that was asked for and it printed nothing: the first few regular files at the top of the scratch
    /// folder, of those whose names are plain text.
    pub files_left: Vec<String>,
    /// It was given an input, and read none of it from its standard input's descriptor.
    pub left_input_unread: bool,
    /// The host had less than the run was due. It ended well, but a wrong output may be the host's fault.
    pub shortage: Option<String>,
    pub(crate) least_free_disk: u64,
}

impl Finished {
    /// One of [`Self::collected`].
    pub fn file(&self, name: impl AsRef<Path>) -> Option<&Blob> {
        self.collected.iter().find(|(found, _)| found == name.as_ref()).map(|(_, blob)| blob)
    }
}

/// How much of a conversation to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// The two talk over direct pipes.
    Nothing,
    Tail,
    Everything,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub program: Finished,
    pub interactor: Finished,
    /// It ended without having been shown end of file, so its verdict does not depend on the program's death.
    pub interactor_ended_unprompted: bool,
    /// If the program was stopped at its wall limit while the interactor was still there.
    pub stall: Option<Stall>,
    /// The last lines, clipped. Empty with [`Recording::Nothing`].
    pub dialogue: Vec<DialogueLine>,
    /// With [`Recording::Everything`], each line after `> ` (the program) or `< ` (the interactor).
    pub transcript: Blob,
}

/// The state of a conversation's pipes.
#[derive(Clone, Copy, Debug)]
pub struct Stall {
    pub replies_are_full: bool,
    pub pipes_are_empty: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The kernel refused to execute the command.
    #[error("cannot start {}: {cause}", program.display())]
    Start { program: PathBuf, cause: io::Error },
    /// The host or the judge failed, not the program.
    #[error("{0}")]
    Host(String),
}
