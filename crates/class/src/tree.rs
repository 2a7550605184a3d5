//! Files, folders and archives, each read at most once.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use judge_build::{Form, Languages, Profile, Selection, Source};
use judge_cache::Cache;
use judge_engine::Outputs;
use judge_files::{is_clutter, resolved};
use judge_formats::archive::{NameEncoding, unpack, unpacked_size};
use judge_model::{ByteSize, Diagnostic, decode, natural_order};

use crate::platforms;

/// Of one hand-in's archives together.
const MOST_UNPACKED: ByteSize = ByteSize::mib(256);
/// An archive that may be a whole class's can hold more, up to this many times its own size.
const MOST_GROWTH: u64 = 20;
const DEEPEST_ARCHIVE: usize = 3;

pub type Item = Rc<Node>;

#[derive(Debug)]
pub struct Node {
    pub name: String,
    pub kind: Kind,
    /// In the cache, for what was unpacked.
    pub path: PathBuf,
    /// As in `class.zip/ada/sum.py`.
    pub shown: PathBuf,
    /// How many archives it lies in.
    pub depth: usize,
    entries: OnceCell<Result<Vec<Item>, String>>,
    profile: OnceCell<Option<Profile>>,
    unpacked_size: OnceCell<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Archive,
    Link,
    /// Nobody's work, for this reason.
    Clutter(&'static str),
}

impl Node {
    /// A folder's name, or a file's less its extension.
    pub fn stem(&self) -> &str {
        if self.kind == Kind::Folder { &self.name } else { stem(&self.name) }
    }

    pub fn is_container(&self) -> bool {
        matches!(self.kind, Kind::Folder | Kind::Archive)
    }

    /// Its entries, if they have been read.
    pub fn listed(&self) -> &[Item] {
        self.entries.get().and_then(|it| it.as_deref().ok()).unwrap_or_default()
    }

    /// If it were a class's.
    fn most_unpacked(&self) -> u64 {
        let stored = self.path.metadata().map_or(0, |file| file.len());
        MOST_UNPACKED.0.max(stored.saturating_mul(MOST_GROWTH))
    }

    fn unpacked_size(&self) -> u64 {
        *self.unpacked_size.get_or_init(|| unpacked_size(&self.path, self.most_unpacked()))
    }
}

pub fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.rsplit_once('.').filter(|(_, it)| it.eq_ignore_ascii_case("tar")).map_or(stem, |it| it.0)
}

pub fn is_archive(name: &str) -> bool {
    has_extension(name, "zip 7z bz2 gz rar tar tgz xz zst")
}

/// Whether an output-only problem would take a file of this name for an answer.
pub fn is_output(name: &str) -> bool {
    let files = [(name.into(), PathBuf::new())].into();
    Outputs::is_candidate(&Source::Selection(Selection { files, entry: name.into() }))
}

/// `list` is in lower case, and separated by spaces.
pub fn has_extension(name: &str, list: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, found)| list.split(' ').any(|it| found.eq_ignore_ascii_case(it)))
}

/// What one hand-in may still unpack.
pub struct Room(Cell<u64>);

impl Default for Room {
    fn default() -> Self {
        Self(MOST_UNPACKED.0.into())
    }
}

pub struct Tree<'a> {
    pub cache: &'a Cache,
    pub languages: &'a Languages,
    /// Of names that are not UTF-8.
    pub encoding: Option<NameEncoding>,
    /// Whether judge itself writes this file or folder.
    pub is_report: &'a dyn Fn(&Path) -> bool,
    pub is_problem_id: &'a dyn Fn(&str) -> bool,
    /// Of the cache, and so nobody's fault among those who handed in.
    pub fault: RefCell<Option<Diagnostic>>,
}

impl Tree<'_> {
    /// What the user named, which is never clutter and may be reached through a link.
    pub fn root(&self, path: &Path) -> Item {
        let name = self.name_of(&if path.is_dir() { resolved(path) } else { path.to_owned() });
        let kind = if path.is_dir() { Kind::Folder } else { kind_of(path, &name) };
        node(name, kind, path.to_owned(), path.to_owned(), 0)
    }

    /// Of a folder, or of an archive that may be a class's. The error is a reason for not grading it.
    pub fn entries<'n>(&self, item: &'n Node) -> Result<&'n [Item], String> {
        item.entries.get_or_init(|| self.list(item)).as_deref().map_err(Clone::clone)
    }

    /// As [`Self::entries`], within one hand-in.
    pub fn entries_within<'n>(
        &self,
        item: &'n Node,
        Room(room): &Room,
    ) -> Result<&'n [Item], String> {
        if item.kind == Kind::Archive {
            room.set(room.get().checked_sub(item.unpacked_size()).ok_or_else(too_large)?);
        }
        self.entries(item)
    }

    /// `name` is the one that its author gave it.
    pub fn profile<'n>(&self, item: &'n Node, name: &str) -> Option<&'n Profile> {
        let read = || self.languages.profile(name.as_ref(), &item.path);
        let is_for_a_problem = || {
            let folder = item.shown.parent().and_then(Path::file_name).unwrap_or_default();
            (self.is_problem_id)(stem(name)) || (self.is_problem_id)(&folder.to_string_lossy())
        };
        matches!(item.kind, Kind::File | Kind::Link)
            .then(|| item.profile.get_or_init(read).as_ref())?
            .filter(|it| !it.is_auxiliary || is_for_a_problem())
    }

    pub fn is_source(&self, item: &Node) -> bool {
        let name = platforms::upload_name(&item.name);
        item.kind == Kind::File
            && self.profile(item, name).is_some_and(|it| it.form != Form::Header)
    }

    /// `None` unless it is in UTF-8 or the stated encoding.
    pub fn decoded(&self, name: &[u8]) -> Option<String> {
        str::from_utf8(name).ok().map(Into::into).or_else(|| self.encoding?.decode(name))
    }

    /// Bytes that cannot be decoded are spelt out, so that different names stay different.
    pub fn name_of(&self, path: &Path) -> String {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        self.decoded(name).unwrap_or_else(|| decode(name))
    }

    fn list(&self, item: &Node) -> Result<Vec<Item>, String> {
        let (folder, depth) = match item.kind {
            Kind::Folder => (item.path.clone(), item.depth),
            Kind::Archive => (self.unpacked(item)?, item.depth + 1),
            _ => return Ok(Vec::new()),
        };
        let unreadable = |error| format!("it cannot be read: {error}");
        let mut entries = Vec::new();
        for entry in folder.join(".").read_dir().map_err(unreadable)? {
            let own = entry.map_err(unreadable)?.file_name();
            let (path, name) = (folder.join(&own), self.name_of(own.as_ref()));
            let kind = match why_clutter(&path, &name) {
                Some(reason) => Kind::Clutter(reason),
                None if depth == 0 && (self.is_report)(&path) => Kind::Clutter("judge writes it"),
                None => kind_of(&path, &name),
            };
            // A path on disk is shown as it can be typed.
            let decoded = self.decoded(own.as_encoded_bytes()).filter(|_| depth > 0);
            entries.push(node(
                name,
                kind,
                path,
                item.shown.join(decoded.map_or(own, Into::into)),
                depth,
            ));
        }
        entries.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(entries)
    }

    fn unpacked(&self, archive: &Node) -> Result<PathBuf, String> {
        if archive.depth >= DEEPEST_ARCHIVE {
            return Err(format!("archives are nested deeper than the limit of {DEEPEST_ARCHIVE}"));
        }
        if archive.unpacked_size() > archive.most_unpacked() {
            return Err(too_large());
        }
        unpack(&archive.path, self.cache, self.encoding).map_err(|error| {
            match error.file.as_ref().and_then(|file| file.strip_prefix(&archive.path).ok()) {
                Some(inner) if inner.as_os_str().is_empty() => format!("it {}", error.message),
                Some(inner) => format!("its {} {}", inner.display(), error.message),
                None => self.fault.borrow_mut().get_or_insert(error.clone()).message.clone(),
            }
        })
    }
}

fn node(name: String, kind: Kind, path: PathBuf, shown: PathBuf, depth: usize) -> Item {
    Rc::new(Node {
        name,
        kind,
        path,
        shown,
        depth,
        entries: OnceCell::new(),
        profile: OnceCell::new(),
        unpacked_size: OnceCell::new(),
    })
}

fn kind_of(path: &Path, name: &str) -> Kind {
    match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => Kind::Link,
        Ok(found) if found.is_dir() => Kind::Folder,
        Ok(found) if !found.is_file() => Kind::Clutter("it is not a regular file"),
        _ if is_archive(name) => Kind::Archive,
        _ => Kind::File,
    }
}

fn why_clutter(path: &Path, name: &str) -> Option<&'static str> {
    // Some people have one name, and platforms write a dot for the other.
    let is_person =
        name.starts_with(". ") || (!name.starts_with("._") && platforms::is_label(name));
    if is_clutter(name.as_ref()) && !is_person {
        return Some("it is hidden, or an editor or a system left it");
    }
    let has_beside = |name| path.with_file_name(name).exists();
    let is_tooling = match name {
        "CMakeFiles" | "node_modules" => true,
        // Not the whole of Python's virtual environment, which may be the project's own folder.
        "bin" | "lib" | "lib64" | "Lib" | "Scripts" => has_beside("pyvenv.cfg"),
        "target" => has_beside("Cargo.toml"),
        _ => false,
    };
    (is_tooling && path.is_dir()).then_some("a build tool put it there")
}

fn too_large() -> String {
    format!("unpacking it would pass the limit of {MOST_UNPACKED}")
}
