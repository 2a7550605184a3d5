//! The problems of an archive or an FPS file that holds several. Each is asked for by its id.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use judge_files::{Blob, files_below, is_clutter, open_without_waiting};
use judge_model::Diagnostic;

use crate::archive::Listing;
use crate::{Result, archive, fps};

/// Each makes a problem of the folder that it lies in.
const MARKS: [&str; 9] = [
    "problem.toml",
    "problem.yaml",
    "domjudge-problem.ini",
    "problem.xml",
    "task.yaml",
    "task.yaml.orig",
    "init.yml",
    "config.yaml",
    "testdata",
];
const MOST_LISTED: usize = 20;

pub struct Member {
    pub id: String,
    /// Its folder, archive or FPS file, within the archive.
    pub inner: PathBuf,
    /// Its place in an FPS file, from 0.
    pub item: usize,
}

/// Empty unless the file holds several problems. Nothing is unpacked, so only a zip is looked into.
pub fn member_ids(file: &Path) -> Vec<String> {
    let members = if archive::is_zip(file) { of_zip(file) } else { of_xml(file) };
    members.into_iter().map(|member| member.id).collect()
}

/// `root` is `file` itself, or where it was unpacked. `None` if it holds one problem.
pub fn choose(file: &Path, root: &Path, id: &str) -> Result<Option<Member>> {
    let mut members = match root.is_dir() {
        _ if archive::is_zip(file) => of_zip(file),
        true => {
            let names = files_below(root, false, usize::MAX)?;
            among(file, &names, |index| items_in(open_without_waiting(&root.join(&names[index]))))
        }
        false => of_xml(file),
    };
    if let Some(index) = members.iter().position(|member| member.id == id) {
        return Ok(Some(members.swap_remove(index)));
    }
    let Some(first) = members.first() else { return Ok(None) };
    let mut ids: Vec<_> = members.iter().take(MOST_LISTED).map(|member| &*member.id).collect();
    ids.extend((members.len() > MOST_LISTED).then_some("and more"));
    let (count, example) = (members.len(), file.join(&first.id));
    let message = format!("holds {count} problems; name one, as in {}", example.display());
    Err(Diagnostic::error(message).in_file(file).quoting(ids.join(", ")))
}

fn of_xml(file: &Path) -> Vec<Member> {
    let count = if fps::recognizes(file) { items_in(open_without_waiting(file)) } else { 0 };
    let member =
        |item| Member { id: format!("{}-{}", stem(file), item + 1), inner: PathBuf::new(), item };
    (0..count).filter(|_| count > 1).map(member).collect()
}

/// What is wrong with a zip is said when it is unpacked.
fn of_zip(file: &Path) -> Vec<Member> {
    let Some(mut zip) = Listing::of(file) else { return Vec::new() };
    let names = std::mem::take(&mut zip.names);
    among(file, &names, |index| items_in(zip.entry(index)))
}

fn items_in(file: io::Result<impl Read>) -> usize {
    let mut bytes = Vec::new();
    let read = file.and_then(|file| file.take(fps::SIZE_LIMIT.0).read_to_end(&mut bytes));
    let text = read.and_then(|_| Blob::from(bytes).into_text().to_vec()).unwrap_or_default();
    if text.contains_str("<fps") { fps::count_items(&text) } else { 0 }
}

/// `count_items` is given the index of an XML file among `names`.
fn among(
    file: &Path,
    names: &[PathBuf],
    mut count_items: impl FnMut(usize) -> usize,
) -> Vec<Member> {
    // The last part may be `task.yaml.orig`.
    let is_seen = |name: &Path| {
        archive::inner_path(name).is_ok()
            && !name.iter().rev().skip(1).any(is_clutter)
            && !crate::is_hidden(name)
    };
    let seen = || names.iter().enumerate().filter(|(_, name)| is_seen(name));
    let marks = seen().flat_map(|(_, name)| name.ancestors());
    let marks = marks.filter(|path| MARKS.iter().any(|mark| path.ends_with(mark)));
    let folders: BTreeSet<&Path> = marks.filter_map(Path::parent).collect();
    let is_within = |path: &Path| path.ancestors().skip(1).any(|above| folders.contains(above));
    let outermost = folders.iter().filter(|folder| !is_within(folder));
    let mut found: Vec<_> = outermost.map(|folder| (*folder, None)).collect();
    for (index, name) in seen().filter(|(_, name)| !is_within(name)) {
        match name.extension().map(|it| it.to_ascii_lowercase().into_string()) {
            Some(Ok(ending)) if ending == "xml" => {
                let count = count_items(index);
                found.extend((0..count).map(|item| (&**name, (count > 1).then_some(item))));
            }
            Some(Ok(ending)) if ending == "zip" || ending == "kpp" => found.push((name, None)),
            // Then it is a plain folder of tests.
            Some(Ok(ending)) if ending == "in" && folders.is_empty() => return Vec::new(),
            _ => {}
        }
    }
    let member = |(inner, item): &(&Path, Option<usize>)| {
        let whole = || inner.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = if folders.contains(inner) { whole() } else { stem(inner) };
        let id = match item {
            Some(item) => format!("{name}-{}", item + 1),
            // Every export of Hydro's counts from 1.
            None if name.bytes().all(|it| it.is_ascii_digit()) => format!("{}-{name}", stem(file)),
            None => name,
        };
        Member { id, inner: inner.into(), item: item.unwrap_or(0) }
    };
    let mut members: Vec<_> = found.iter().filter(|_| found.len() > 1).map(member).collect();
    // DOMjudge's tools leave each problem's zip beside its folder, which was listed first.
    let mut places = BTreeSet::new();
    members.retain(|it| places.insert(it.inner.with_file_name(&it.id)));
    members
}

fn stem(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".tar").unwrap_or(&stem).to_owned()
}
