//! Keeps a folder of contestants' pages up to date, and leaves everything else in it alone.
//!
//! A page ends in a seal of its file's name and contents. So one that was edited, renamed or copied
//! is the user's, and is neither replaced nor removed.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use judge_files::{Blob, FolderLock, Key, Replace, entries, write_file};
use judge_model::{Cancel, Diagnostic, counted};

/// Leaves room for a number and the extension in the 255 bytes of a name.
const LONGEST_STEM: usize = 200;

/// Returns errors for the pages that could not be written, and warnings.
pub fn write_all(folder: &Path, pages: impl Iterator<Item = (String, String)>) -> Vec<Diagnostic> {
    let listed = fs::create_dir_all(folder).map_err(|error| Diagnostic::unwritable(folder, error));
    let _turn = FolderLock::take(folder, &Cancel::default());
    let mut earlier: HashSet<PathBuf> = match listed.and_then(|()| entries(folder)) {
        Ok(paths) => paths.into_iter().filter(|path| is_page(path)).collect(),
        Err(error) => return vec![error],
    };
    let mut diagnostics = Vec::new();
    let mut taken = HashSet::new();
    for (contestant, page) in pages {
        let stem = file_stem(&contestant);
        let numbered = (2..).map(|number| format!("{stem}~{number}.html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(numbered).enumerate();
        // The disk is asked too, since it may hold still more spellings to be the same.
        let is_free = |(_, name): &(usize, String)| {
            let path = folder.join(name);
            taken.insert(name.to_uppercase().to_lowercase())
                && (earlier.remove(&path) || path.symlink_metadata().is_err())
        };
        let (passed_over, name) = names.find(is_free).expect("the names never end");
        let path = folder.join(&name);
        let sealed = format!("{page}{}", seal(&name, page.as_bytes()));
        let replace = if is_page(&path) { Replace::Own } else { Replace::Nothing };
        match write_file(&path, replace, sealed.as_bytes()) {
            Err(error) => diagnostics.push(error),
            Ok(()) if passed_over > 0 => {
                let message = format!(
                    "is the page of `{contestant}`, since {stem}.html is another's page or a file of yours"
                );
                diagnostics.push(Diagnostic::warning(message).in_file(path));
            }
            Ok(()) => {}
        }
    }
    diagnostics.extend(remove(earlier, folder));
    diagnostics
}

/// Left there, they would be handed out with the rest.
fn remove(stale: HashSet<PathBuf>, folder: &Path) -> Option<Diagnostic> {
    for path in &stale {
        if let Err(error) = fs::remove_file(path) {
            let message = format!("is from an earlier run, and cannot be removed: {error}");
            return Some(Diagnostic::error(message).in_file(path));
        }
    }
    let message = format!("removed {} left by an earlier run", counted(stale.len(), "page"));
    (!stale.is_empty()).then(|| Diagnostic::warning(message).in_file(folder))
}

/// Whether the file is just as [`write_all`] left it.
pub fn is_page(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_sealed = |bytes: Vec<u8>| {
        let (page, end) = bytes.split_at(bytes.len().saturating_sub(seal("", b"").len()));
        end == seal(&name, page).as_bytes()
    };
    name.ends_with(".html")
        && !path.is_symlink()
        && Blob::open(path).and_then(|blob| blob.head(64 << 20)).is_ok_and(is_sealed)
}

fn seal(name: &str, page: &[u8]) -> String {
    format!("\n<!-- judge {} -->\n", Key::new("page").with(name).with(page).finish())
}

/// A name that Linux, macOS and Windows all take as that of a plain, visible file.
pub(crate) fn file_stem(contestant: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control()
            || r#"/\:*?"<>|~"#.contains(character)
            || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let mut stem = contestant.replace(is_unsafe, "_");
    while stem.len() > LONGEST_STEM {
        stem.pop();
    }
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&first.as_str())
        || matches!(
            first.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
    if first.is_empty() || is_device || stem.starts_with(['-', ' ']) {
        stem.insert(0, '_');
    }
    stem
}

#[test]
fn any_name_makes_a_plain_file_name() {
    for (name, stem) in [
        ("Zoë 山田", "Zoë 山田"),
        ("../../x", "_.._.._x"),
        ("/etc/x", "_etc_x"),
        ("a\\b:c\n\x1B\u{202E}", "a_b_c___"),
        ("", "_"),
        ("Con", "_Con"),
        ("com1.x", "_com1.x"),
        ("-rf", "_-rf"),
        ("ada~2", "ada_2"),
    ] {
        assert_eq!(file_stem(name), stem);
    }
    assert_eq!(file_stem(&"山".repeat(100)), "山".repeat(66));
}
