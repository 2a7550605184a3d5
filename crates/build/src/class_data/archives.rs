//! Makes the archives, from our own sample alone, and keeps them in the cache.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_cache::Folder;
use judge_files::{Blob, Digest};
use judge_model::{ByteSize, Ending};
use judge_sandbox::{Finished, RunSpec};

use super::JAVA;
use crate::builder::Toolchain;
use crate::exposure::prefix;
use crate::survey::Depth;
use crate::tree::text;
use crate::{Builder, Sources};

const ARCHIVES: &str = "class-data";
const NOTES: &str = "class-data-notes";
const ARCHIVE: &str = "classes.jsa";
const LIST: &str = "classes.list";
const SAMPLE: &str = include_str!("Main.java");
const USUAL_SIZE: ByteSize = ByteSize::mib(32);
/// So many commands that would make it go by before an attempt that failed is made again.
const PAUSE: u32 = 30;
/// An archive fits only the build of these that made it.
const JDK_FILES: [&str; 2] = ["lib/modules", "lib/server/libjvm.so"];
/// Before JDK 22 only G1 can store objects too. From JDK 19 on the serial collector can load them.
const DUMP_FLAGS: [&str; 5] =
    ["-Xshare:dump", "-XX:+UseG1GC", "-Xmx256m", "-XX:-UsePerfData", "-Xlog:disable"];
/// With the first, a JVM that rejects the archive fails, where it would go on slowly without any.
const USE_FLAGS: [&str; 3] = ["-Xshare:on", "-Xlog:cds*=off:stdout", "-Xlog:cds*=off:stderr"];

#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Compiling,
    Running,
}

impl Purpose {
    /// The use, within one command, at which it is made. A smaller command never pays for it.
    fn due_at(self) -> usize {
        match self {
            Self::Compiling => 6,
            Self::Running => 16,
        }
    }

    fn with_flags(self, spec: &RunSpec, flags: impl IntoIterator<Item = OsString>) -> RunSpec {
        let (at, lead) = match self {
            Self::Compiling => (Some(1), "-J"),
            // After the command's own `-Xlog`, which would undo ours.
            Self::Running => (spec.command.iter().position(|word| word == "-cp"), ""),
        };
        let at = at.expect("the built-in command has a class path");
        let mut spec = spec.clone();
        spec.command.splice(at..at, flags.into_iter().map(|flag| joined(lead, flag)));
        spec
    }

    fn with_archive(self, spec: &RunSpec, archive: &Path) -> RunSpec {
        let flags = USE_FLAGS.map(OsString::from).into_iter();
        self.with_flags(spec, flags.chain([joined("-XX:SharedArchiveFile=", archive)]))
    }
}

/// It stays in the cache until this is dropped.
pub struct Archive {
    purpose: Purpose,
    folder: Folder,
}

impl Archive {
    pub fn added_to(&self, spec: &RunSpec) -> RunSpec {
        let mut spec = self.purpose.with_archive(spec, &self.folder.path.join(ARCHIVE));
        spec.readable.push(self.folder.path.clone());
        spec
    }
}

impl Builder {
    /// It is made first, if it is time to.
    pub(super) fn archive(&self, purpose: Purpose) -> Option<Archive> {
        let Self { cache, cancel, shared, .. } = self;
        let toolchain = self.toolchain(self.languages.named(JAVA).ok()?).ok()?;
        let key = toolchain.archive_key(purpose)?;
        let insists = self.sandbox.warm_starts() == judge_sandbox::WarmStarts::Always;
        let _making = insists.then(|| shared.making.lock(key, cancel)).transpose().ok()?;
        if let Some(folder) = cache.folder(ARCHIVES, key) {
            return Some(Archive { purpose, folder });
        }
        // One caller alone gets the number that is due. The others go on without it.
        let missed =
            *shared.missed_archives.lock().entry(key).and_modify(|it| *it += 1).or_insert(1);
        if missed != if insists { 1 } else { purpose.due_at() } || !cache.can_spare(USUAL_SIZE) {
            return None;
        }
        if let Some(pause @ 1..) = cache.json::<u32>(NOTES, key).filter(|_| !insists) {
            cache.offer_json(NOTES, key, &(pause - 1));
            return None;
        }
        let made = toolchain.dump(purpose).map(|archive| [(ARCHIVE.into(), archive)]);
        let folder = made.and_then(|files| cache.store_folder(ARCHIVES, key, &files).ok());
        tracing::debug!(?purpose, is_made = folder.is_some(), "class-data archive");
        if folder.is_some() || cancel.is_cancelled() {
            shared.missed_archives.lock().remove(&key);
        } else {
            cache.offer_json(NOTES, key, &PAUSE);
        }
        Some(Archive { purpose, folder: folder? })
    }
}

impl Toolchain<'_> {
    fn archive_key(&self, purpose: Purpose) -> Option<Digest> {
        let home = prefix(&self.runner.as_ref()?.path)?;
        let files = JDK_FILES.map(|name| (home.join(name), Depth::Nothing));
        let key = self.key("class data").with_debug(&purpose).with(SAMPLE).with_each(DUMP_FLAGS);
        let stamps = self.builder.surveyor.survey(files.into()).digest;
        Some(key.with_each(self.language.run.words()).with(stamps).finish())
    }

    /// Why it failed does not matter: the plain command is still there.
    fn dump(&self, purpose: Purpose) -> Option<Blob> {
        let sources = Sources::of_text(&self.language, SAMPLE).ok()?;
        let program;
        let sample = match purpose {
            Purpose::Compiling => self.compiler_spec(self.language.compile.as_ref()?, &sources),
            Purpose::Running => {
                program = self.build(&sources).ok()?;
                program.spec(&[], self.builder.limits, &self.builder.cancel)
            }
        };
        let listing = purpose.with_flags(&sample, [joined("-XX:DumpLoadedClassList=", LIST)]);
        let list = text(&self.product(listing, LIST)?);
        // With none of the sample's own classes, it suits any class path.
        let is_own = |word: &str| word.split('$').next() == Some("Main");
        let list = list.split_inclusive('\n').filter(|line| !line.split_whitespace().any(is_own));

        let mut command = vec![self.runner.as_ref()?.path.clone().into()];
        command.extend(DUMP_FLAGS.map(OsString::from));
        command.push(joined("-XX:SharedClassListFile=", LIST));
        command.push(joined("-XX:SharedArchiveFile=", ARCHIVE));
        let files = vec![(LIST.into(), String::from_iter(list).into_bytes().into())];
        let archive = self.product(RunSpec { command, files, ..sample.clone() }, ARCHIVE)?;

        let mut trial = purpose.with_archive(&sample, ARCHIVE.as_ref());
        trial.files.push((ARCHIVE.into(), archive.clone()));
        self.succeeded(&trial)?.stderr.is_empty().then_some(archive)
    }

    fn product(&self, spec: RunSpec, name: &str) -> Option<Blob> {
        let run = self.succeeded(&RunSpec { collect: vec![PathBuf::from(name)], ..spec })?;
        run.collected.into_iter().next().map(|(_, blob)| blob)
    }

    fn succeeded(&self, spec: &RunSpec) -> Option<Finished> {
        self.builder.sandbox.run(spec).ok().filter(|run| {
            run.outcome.ending == Ending::Exited(0)
                && run.outcome.exceeded(&spec.limits).is_none()
                && run.shortage.is_none()
        })
    }
}

fn joined(lead: &str, rest: impl AsRef<std::ffi::OsStr>) -> OsString {
    OsString::from_iter([lead.as_ref(), rest.as_ref()])
}
