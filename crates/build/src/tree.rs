//! A program's files in memory, and reading them within the limits.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use judge_files::{Blob, ListError, Reach, files_below};
use judge_model::{Building, ByteSize, Confinement, JuryRole, NamedPath};

use crate::BuildError;

const MOST_FILES: usize = 1000;
const LARGEST_FILE: ByteSize = ByteSize::mib(8);
const LARGEST_TOTAL: ByteSize = ByteSize::mib(64);
const LARGEST_EXECUTABLE: ByteSize = ByteSize::mib(512);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Sees its own file or folder and nothing beside it.
    #[default]
    Submission,
    /// Also sees the headers and modules that it includes.
    Local,
    /// One of the jury's solutions. As `Local`, with the problem's include folders.
    Jury,
    /// A checker, a generator or the like. As `Jury`, without what the problem adds to solutions.
    Tool,
}

impl From<JuryRole> for Role {
    fn from(role: JuryRole) -> Self {
        if role == JuryRole::Reference { Self::Jury } else { Self::Tool }
    }
}

/// By relative name.
pub type FileTree = BTreeMap<PathBuf, Blob>;

pub fn extension(name: &Path) -> Option<&str> {
    name.extension()?.to_str()
}

pub fn text(blob: &Blob) -> String {
    String::from_utf8_lossy(&blob.to_vec().unwrap_or_default()).into_owned()
}

pub fn is_binary(bytes: &[u8]) -> bool {
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    !is_utf16 && bytes.contains(&0)
}

/// `list` is in lower case, and separated by spaces.
fn has_extension(name: &Path, list: &str) -> bool {
    let found = extension(name).unwrap_or_default().to_lowercase();
    list.split(' ').any(|known| known == found)
}

/// Reads the files of one program, and counts them.
pub struct SourceReader<'a> {
    program: &'a NamedPath,
    files: usize,
    bytes: u64,
    /// Of every file and folder that was read.
    pub paths: Vec<PathBuf>,
    /// Where a header or module was looked for in vain.
    pub missed: Vec<PathBuf>,
    /// For a program of another judge's package: each file must be within one of these.
    reaches: Vec<Reach>,
}

impl<'a> SourceReader<'a> {
    pub fn new(program: &'a NamedPath) -> Self {
        Self {
            program,
            files: 0,
            bytes: 0,
            paths: Vec::new(),
            missed: Vec::new(),
            reaches: Vec::new(),
        }
    }

    pub fn confine(&mut self, building: &Building, home: Option<&Path>) {
        let Confinement { folder, unpacked, .. } = &building.confinement;
        let closed = unpacked.iter().chain(&building.library_folders).map(|it| Reach::within(it));
        self.reaches = folder.iter().map(|it| Reach::around(it, home)).chain(closed).collect();
    }

    pub fn file(&mut self, path: &Path) -> Result<Blob, BuildError> {
        let blob = self.open(path)?;
        self.take(path, blob)
    }

    /// An ELF file may be large, so it is not held in memory.
    pub fn executable(&mut self, path: &Path, blob: Blob) -> Result<Blob, BuildError> {
        check_size(path, &blob, LARGEST_EXECUTABLE)?;
        if blob.is_elf() { Ok(blob) } else { self.take(path, blob) }
    }

    /// A text file comes back without a byte order mark or CRLF.
    pub fn take(&mut self, path: &Path, blob: Blob) -> Result<Blob, BuildError> {
        check_size(path, &blob, LARGEST_FILE)?;
        self.files += 1;
        self.bytes += blob.stored_len();
        if self.files > MOST_FILES || self.bytes > LARGEST_TOTAL.0 {
            return Err(too_much());
        }
        let read = |blob: Blob| blob.to_vec().map_err(|error| self.unreadable(path, error));
        let saved = read(blob)?;
        Ok(if is_binary(&saved) { saved } else { read(Blob::from(saved).into_text())? }.into())
    }

    pub fn open(&mut self, path: &Path) -> Result<Blob, BuildError> {
        self.paths.push(path.to_owned());
        if let [first, others @ ..] = &self.reaches[..]
            && let Err(error) = first.admit(path)
            && others.iter().all(|reach| reach.admit(path).is_err())
        {
            let name = self.program.name_of(path);
            return Err(BuildError::Unusable(format!("{} {}", name.display(), error.message)));
        }
        if path.metadata().is_ok_and(|data| !data.is_file()) {
            let name = path.file_name().unwrap_or_default().display();
            return Err(BuildError::rejected(format!("{name} is not a regular file")));
        }
        Blob::open(path).map_err(|error| self.unreadable(path, error))
    }

    pub fn unreadable(&self, path: &Path, cause: impl Display) -> BuildError {
        let name = self.program.name_of(path);
        BuildError::Host(format!("{} cannot be read: {cause}", name.display()))
    }

    pub fn folder(&mut self, folder: &Path, role: Role) -> Result<FileTree, BuildError> {
        // Tests beside a local program do not count towards its limit.
        let limit = if role == Role::Submission { MOST_FILES } else { 100 * MOST_FILES };
        let names = files_below(folder, false, limit).map_err(|error| match error {
            ListError::TooMany(..) => too_much(),
            ListError::Unreadable(path, cause) => self.unreadable(&path, cause),
        })?;
        self.paths.push(folder.to_owned());
        let top = folder.canonicalize().map_err(|error| self.unreadable(folder, error))?;
        let mut tree = FileTree::new();
        for name in names {
            let path = folder.join(&name);
            let real = path.canonicalize().unwrap_or_default();
            let is_inside = real.starts_with(&top);
            let may_read = match role {
                Role::Submission if !is_inside => return Err(link_out(&name)),
                Role::Submission => true,
                _ => {
                    !is_test_data(&real)
                        && (is_inside || is_code(&real) || !self.reaches.is_empty())
                }
            };
            if may_read && real.is_file() {
                tree.insert(name, self.file(&path)?);
            }
        }
        Ok(tree)
    }
}

/// Only headers and modules are fetched from outside a program, since it may be a stranger's and
/// a compiler quotes what it reads.
pub fn is_code(name: &Path) -> bool {
    const EXTENSIONS: &str = "h hh hpp hxx h++ inc inl ipp tcc tpp c cc cpp cxx c++ rs py js mjs cjs java kt go pas pp \
        cs ts rb php hs";
    has_extension(name, EXTENSIONS)
}

pub fn is_test_data(name: &Path) -> bool {
    has_extension(name, "in ans out")
}

pub fn link_out(name: &Path) -> BuildError {
    let message = format!("{} is a link that leads out of the submission", name.display());
    BuildError::hinted(message, "hand in the file itself")
}

fn too_much() -> BuildError {
    BuildError::rejected(format!(
        "the program is over the limit of {MOST_FILES} files and {LARGEST_TOTAL}"
    ))
}

fn check_size(path: &Path, blob: &Blob, limit: ByteSize) -> Result<(), BuildError> {
    let name = path.file_name().unwrap_or_default().display();
    if blob.stored_len() <= limit.0 {
        return Ok(());
    }
    Err(BuildError::rejected(format!("{name} is over the limit of {limit} for one file")))
}
