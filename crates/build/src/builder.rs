//! What builds share, and the tools that one of them uses.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use judge_cache::{Cache, KeyLocks, MemoryCache};
use judge_files::{Digest, Key};
use judge_model::{Cancel, Limits, StatedLimits};
use judge_sandbox::Sandbox;
use parking_lot::Mutex;

use crate::languages::{Language, Languages};
use crate::{BuildError, Surveyor};

/// Of what is remembered about toolchains, each fact takes this share of the room.
const SHARE: f64 = 1.0 / 256.0;

/// Clones share what they have learnt. Programs are remembered on disk alone, and no fault anywhere.
#[derive(Clone)]
pub struct Builder {
    pub sandbox: Arc<Sandbox>,
    pub cache: Arc<Cache>,
    pub languages: Arc<Languages>,
    /// For compilers.
    pub limits: Limits,
    pub cancel: Cancel,
    pub surveyor: Surveyor,
    pub(crate) shared: Arc<Shared>,
}

pub(crate) struct Shared {
    /// By the name in a command, with when that was looked up.
    pub found_tools: MemoryCache<(Instant, Arc<Tool>)>,
    pub tools: MemoryCache<Arc<Tool>>,
    /// Held while a cache entry is made.
    pub making: KeyLocks,
    pub static_links: MemoryCache<bool>,
    pub passed_self_tests: MemoryCache<()>,
    /// By toolchain, for those that lack a precompiled header.
    pub headers: Mutex<HashMap<Digest, HeaderState>>,
    /// How many builds or runs have gone without each class-data archive.
    pub missed_archives: Mutex<HashMap<Digest, usize>>,
}

pub(crate) enum HeaderState {
    /// One build has gone without it. A second suggests a batch.
    Missed,
    /// Nobody waits for it.
    BeingMade,
}

impl Builder {
    pub fn new(
        sandbox: Arc<Sandbox>,
        cache: Arc<Cache>,
        languages: Arc<Languages>,
        surveyor: Surveyor,
        cancel: Cancel,
    ) -> Self {
        let shared = Arc::new(Shared {
            found_tools: MemoryCache::new(|_| SHARE),
            tools: MemoryCache::new(|_| SHARE),
            making: KeyLocks::default(),
            static_links: MemoryCache::new(|_| SHARE),
            passed_self_tests: MemoryCache::new(|_| SHARE),
            headers: Mutex::default(),
            missed_archives: Mutex::default(),
        });
        let limits = StatedLimits::default().for_tools();

        Self { sandbox, cache, languages, limits, cancel, surveyor, shared }
    }

    /// For a new job, which must see all that has changed on the host until it was handed in.
    pub fn for_job(&self, handed_in: Instant, limits: Limits, cancel: Cancel) -> Self {
        Self { surveyor: self.surveyor.as_of(handed_in), ..self.with(limits, cancel) }
    }

    pub fn with(&self, limits: Limits, cancel: Cancel) -> Self {
        Self { limits, cancel, ..self.clone() }
    }

    pub(crate) fn cache_fault(&self, error: io::Error) -> BuildError {
        BuildError::Host(format!("the cache in {} failed: {error}", self.cache.root().display()))
    }
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// `None` for a program that we know no safe way to ask.
    pub version: Option<String>,
    pub readable: Vec<PathBuf>,
    /// Where it finds what programs import. `None` for a program that we know nothing of.
    pub packages: Option<Vec<PathBuf>>,
    /// Changes when the program does.
    pub identity: Digest,
    /// Of `path`, when it was asked.
    pub stamp: String,
}

impl Tool {
    /// Of a program that words its version as GCC does: `gcc (Vendor) 14.2.0`.
    pub fn major_version(&self) -> Option<u32> {
        self.version.as_ref()?.split_once(") ")?.1.split('.').next()?.parse().ok()
    }
}

/// A language with the programs that its commands name on this host.
#[derive(Clone)]
pub(crate) struct Toolchain<'a> {
    pub builder: &'a Builder,
    pub language: Arc<Language>,
    pub compiler: Option<Arc<Tool>>,
    /// Programs that the compiler starts.
    pub helpers: Vec<Arc<Tool>>,
    pub runner: Option<Arc<Tool>>,
    /// Added to the compile command.
    pub flags: Vec<String>,
    /// The flags are those of `--debug`.
    pub debugs: bool,
}

impl Toolchain<'_> {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.compiler.iter().chain(&self.helpers).chain(&self.runner).map(Arc::as_ref)
    }

    /// The one whose version is the language's.
    pub fn main_tool(&self) -> Option<&Tool> {
        self.tools().find(|it| it.version.is_some()).or(self.tools().next())
    }

    /// Everything but the sources that decides what a build makes. The isolation is part of it, since
    /// it decides which files a source can include.
    pub fn key(&self, purpose: &str) -> Key {
        let language = &self.language;
        Key::new(purpose)
            .with(self.builder.sandbox.isolation().to_string())
            .with_each(language.compile.iter().flat_map(|command| command.words()))
            .with_each(&self.flags)
            .with_each(&language.traits.warning_flags)
            .with_debug(&(&language.traits.compile_environment, &language.readable))
            .with_debug(&language.traits.compile_files)
            .with(&language.traits.syntax_check)
            .with_each(self.tools().map(|tool| tool.identity))
    }

    /// What a run that uses `tools` must see of the host.
    pub fn readable<'a>(&self, tools: impl Iterator<Item = &'a Tool>) -> BTreeSet<PathBuf> {
        tools.flat_map(|tool| tool.readable.clone()).chain(self.language.readable.clone()).collect()
    }

    pub fn broken(&self, cause: &str) -> BuildError {
        let name = &self.language.name;
        let flags =
            if self.language.has_added_flags { ", with the flags added to it," } else { "" };
        BuildError::Unusable(format!(
            "the toolchain of {name}{flags} fails on a correct program:\n{cause}"
        ))
    }
}
