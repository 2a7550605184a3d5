//! Adds to a local or jury program the headers and modules that it includes.

use std::path::{Component, Path, PathBuf};

use judge_files::resolved;

use crate::BuildError;
use crate::catalog::Family;
use crate::imports::{Place, imports, imports_own_name};
use crate::layout::Draft;
use crate::tree::{FileTree, SourceReader, is_code, text};

/// Where headers from the include folders go. `CPATH` points there.
pub const INCLUDE_FOLDER: &str = ".include";

/// A file of the program. Its name is absolute, or below [`INCLUDE_FOLDER`].
struct Found {
    name: PathBuf,
    /// With links and `..` as the compiler would meet them.
    path: PathBuf,
}

/// `folder` is where the draft's files were read. Names that climb out of it move its top upwards.
/// Notes in the draft where each source and header came from.
pub fn add_included(
    draft: &mut Draft,
    folder: &Path,
    (include_folders, module_folders): (&[&PathBuf], &[PathBuf]),
    reader: &mut SourceReader,
) -> Result<(), BuildError> {
    let Some(family) = draft.language.family else { return Ok(()) };
    let folder =
        folder.join(".").canonicalize().map_err(|error| reader.unreadable(folder, error))?;
    let own = |name: &PathBuf| Found { name: folder.join(name), path: folder.join(name) };
    let entry = own(&draft.entry);
    let scanned = draft.files.keys().filter(|name| is_code(name) || **name == draft.entry);
    let mut pending: Vec<_> = scanned.map(own).collect();
    let mut files: FileTree =
        draft.files.iter().map(|(name, blob)| (folder.join(name), blob.clone())).collect();
    let mut top = folder.clone();
    let mut origins = Vec::new();
    while let Some(file) = pending.pop() {
        for (place, wanted) in imports(&file.name, &text(&files[&file.name]), family) {
            let in_include_folder =
                |path| Found { name: Path::new(INCLUDE_FOLDER).join(&wanted), path };
            let beside = |other: &Found| Found {
                name: other.name.with_file_name(&wanted),
                path: other.path.with_file_name(&wanted),
            };
            let nearby = match place {
                Place::BesideFile | Place::BesideFileOrIncludeFolders => Some(beside(&file)),
                Place::BesideEntry => Some(beside(&entry)),
                // Jury programs written for an installed testlib also find the one beside them.
                Place::IncludeFolders => (wanted == Path::new("testlib.h"))
                    .then(|| in_include_folder(beside(&entry).path)),
            };
            let searches =
                matches!(place, Place::IncludeFolders | Place::BesideFileOrIncludeFolders);
            let folders = include_folders.iter().filter(|_| searches);
            let further = folders.map(|folder| in_include_folder(folder.join(&wanted)));
            // A module is put beside the entry, where Python looks.
            let is_module = family == Family::Python && place == Place::BesideEntry;
            let modules = module_folders.iter().filter(|_| is_module);
            let modules =
                modules.map(|folder| Found { path: folder.join(&wanted), ..beside(&entry) });
            let further = further.chain(modules);
            let usable = |found: &Found| wanted.is_relative() && may_include(found, family);
            let mut candidates = nearby.into_iter().chain(further).peekable();
            while let Some(missed) = candidates.next_if(|found| !usable(found)) {
                reader.missed.push(missed.path);
            }
            let Some(found) = candidates.next() else { continue };
            let Some(name) = without_dots(&found.name, &mut top) else { continue };
            if !files.contains_key(&name) {
                let blob = reader.file(&found.path)?;
                let is_top_module =
                    family == Family::Python && name.parent() == entry.name.parent();
                if is_top_module && imports_own_name(&name, &text(&blob)) {
                    continue;
                }
                files.insert(name.clone(), blob);
                pending.push(Found { name, path: found.path });
            }
        }
        origins.push(file);
    }

    let relative = |name: &Path| name.strip_prefix(&top).unwrap_or(name).to_owned();
    draft.files = files.into_iter().map(|(name, blob)| (relative(&name), blob)).collect();
    draft.top = relative(&folder);
    let here = resolved(Path::new(""));
    let shown = |path: PathBuf| {
        let path = without_dots(&here.join(&path), &mut PathBuf::new())
            .filter(|plain| plain.canonicalize().ok() == path.canonicalize().ok())
            .unwrap_or(path);
        path.strip_prefix(&here).unwrap_or(&path).to_owned()
    };
    draft.origins =
        origins.into_iter().map(|file| (relative(&file.name), shown(file.path))).collect();
    for name in draft.units.iter_mut().chain([&mut draft.entry]) {
        *name = relative(&folder.join(&name));
    }
    Ok(())
}

/// A project's own build finds `include/api.h` as `"api.h"`. Here a header of one line leads to it,
/// since a folder on the search path could also hide the system's headers.
pub fn forward_headers(draft: &mut Draft) {
    let Some(family @ (Family::C | Family::Cpp)) = draft.language.family else { return };
    let mut forwards = FileTree::new();
    for (name, blob) in draft.files.iter().filter(|(name, _)| is_code(name)) {
        for (place, wanted) in imports(name, &text(blob), family) {
            let beside = name.with_file_name(&wanted);
            if place != Place::BesideFileOrIncludeFolders || draft.files.contains_key(&beside) {
                continue;
            }
            let is_header = |it: &&PathBuf| it.ends_with(&wanted) && !draft.language.is_source(it);
            if let Some(real) = draft.files.keys().find(is_header) {
                let up = "../".repeat(beside.components().count() - 1);
                forwards.insert(
                    beside,
                    format!("#include \"{up}{}\"\n", real.display()).into_bytes().into(),
                );
            }
        }
    }
    draft.files.append(&mut forwards);
}

fn may_include(found: &Found, family: Family) -> bool {
    let Ok(real) = found.path.canonicalize() else { return false };
    // Libraries such as AtCoder's have headers without an extension.
    let is_bare_header =
        family == Family::Cpp && found.name.is_relative() && real.extension().is_none();
    let is_script = family == Family::Bash && real.extension().is_some_and(|it| it == "sh");
    real.is_file() && (is_code(&real) || is_bare_header || is_script)
}

/// Resolves `..`, and raises `top` to the highest folder passed on the way, since the compiler will
/// pass it too. `None` for a name that leaves the include folders.
fn without_dots(name: &Path, top: &mut PathBuf) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in name.components() {
        if part != Component::ParentDir {
            plain.push(part);
        } else if !plain.pop() || plain.as_os_str().is_empty() {
            return None;
        } else if top.starts_with(&plain) {
            top.clone_from(&plain);
        }
    }
    Some(plain)
}
