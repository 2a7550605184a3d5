//! A program as files that another judge can build.

use std::io;
use std::path::{Path, PathBuf};

use judge_files::Blob;

use crate::catalog::Family;
use crate::imports::include;
use crate::includes::INCLUDE_FOLDER;
use crate::tree::{FileTree, text};
use crate::{Program, Sources};

const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub struct Portable {
    /// The name of its family, or else of its language.
    pub family: String,
    pub language: String,
    pub files: FileTree,
    pub entry: PathBuf,
    /// What the compiler is given.
    pub units: Vec<PathBuf>,
    pub main_class: Option<String>,
    /// The files that it finds in its current folder, by their names there.
    pub data: FileTree,
}

impl Sources {
    /// In C, C++ and Rust, each source has its headers or modules written into it.
    pub fn portable(&self) -> Portable {
        let draft = &self.draft;
        let mut files = draft.files.clone();
        let mut units = draft.units.clone();
        if let Some(family @ (Family::C | Family::Cpp | Family::Rust)) = draft.language.family {
            units.truncate(if family == Family::Rust { 1 } else { usize::MAX });
            let whole = |name: &PathBuf| {
                let mut joiner = Joiner { files: &draft.files, open: Vec::new(), once: Vec::new() };
                let joined = if family == Family::Rust {
                    joiner.modules(name)
                } else {
                    joiner.headers(name)
                };
                let is_changed = joined != draft.text(name);
                (
                    name.clone(),
                    if is_changed { joined.into_bytes().into() } else { draft.files[name].clone() },
                )
            };
            files = units.iter().map(whole).collect();
        }
        Portable {
            family: draft.language.family.map_or(draft.language.name.clone(), Family::name),
            language: draft.language.name.clone(),
            files,
            entry: draft.entry.clone(),
            units,
            main_class: self.main_class(),
            data: crate::data::in_folder(draft),
        }
    }
}

impl Program {
    /// The flag that chose its standard of C or C++.
    pub fn standard(&self) -> Option<&str> {
        let words = self.language.compile.as_ref()?.words();
        words.iter().rfind(|word| word.starts_with("-std=")).map(String::as_str)
    }

    /// What its build left: the compiler's products, and the sources of a script.
    pub fn products(&self) -> io::Result<FileTree> {
        let open = |name: &PathBuf| Ok((name.clone(), Blob::open(&self.folder.path.join(name))?));
        self.folder.names.iter().map(open).collect()
    }
}

struct Joiner<'a> {
    files: &'a FileTree,
    /// Those that are being written out.
    open: Vec<PathBuf>,
    /// Headers with a guard or `#pragma once`, which have been written out.
    once: Vec<PathBuf>,
}

impl Joiner<'_> {
    fn headers(&mut self, name: &Path) -> String {
        let source = text(&self.files[name]);
        let mut directives = source.lines().map(str::trim).filter(|line| line.starts_with('#'));
        let is_guarded = directives.next().is_some_and(|it| it.starts_with("#ifndef"))
            && directives.next().is_some_and(|it| it.starts_with("#define"));
        if is_guarded || source.contains("#pragma once") {
            self.once.push(name.into());
        }
        self.open.push(name.into());
        let mut joined = String::new();
        for line in source.split_inclusive('\n') {
            let places = |wanted: PathBuf| {
                [name.with_file_name(&wanted), Path::new(INCLUDE_FOLDER).join(wanted)]
            };
            match include(line).and_then(|(_, wanted)| self.find(places(wanted))) {
                Some(header) if self.once.contains(&header) || self.open.contains(&header) => {}
                Some(header) => joined += &(self.headers(&header) + "\n"),
                None if line.trim() == "#pragma once" => {}
                None => joined += line,
            }
        }
        self.open.pop();
        joined
    }

    fn modules(&mut self, name: &Path) -> String {
        let is_root = self.open.is_empty() || name.ends_with("mod.rs");
        let folder = if is_root { name.with_file_name("") } else { name.with_extension("") };
        self.open.push(name.into());
        let (mut joined, mut stated) = (String::new(), None);
        for line in text(&self.files[name]).split_inclusive('\n') {
            let code = line.split("//").next().unwrap_or_default().trim();
            if code.starts_with("#[path")
                && let Some(path) = code.split('"').nth(1)
            {
                stated = Some(name.with_file_name(path));
            }
            let declared =
                code.strip_suffix(';').and_then(|it| it.rsplit_once("mod ")).map(|it| it.1.trim());
            let found = declared.and_then(|module| {
                let usual =
                    [folder.join(module).with_extension("rs"), folder.join(module).join("mod.rs")];
                self.find(stated.take().into_iter().chain(usual))
                    .filter(|it| !self.open.contains(it))
            });
            match found {
                Some(module) => {
                    joined += &format!(
                        "{} {{\n{}\n}}\n",
                        code.trim_end_matches(';'),
                        self.modules(&module)
                    )
                }
                None => joined += line,
            }
        }
        self.open.pop();
        joined
    }

    fn find(&self, places: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        let plain = |place: PathBuf| {
            let mut plain = PathBuf::new();
            for part in place.iter().filter(|part| *part != ".") {
                if part == ".." { _ = plain.pop() } else { plain.push(part) }
            }
            plain
        };
        places
            .into_iter()
            .map(plain)
            .find(|it| self.open.len() < MAX_DEPTH && self.files.contains_key(it))
    }
}
