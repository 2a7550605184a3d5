//! Decides a program's entry point, which files the compiler is given, and under what names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::BuildError;
use crate::catalog::Family;
use crate::declarations::{Outline, defines_main};
use crate::imports::{imports, imports_own_name};
use crate::languages::Language;
use crate::lexer::is_name;
use crate::tree::{FileTree, extension, text};

/// The name of a ready executable, and of what a compiler makes.
pub const BINARY: &str = "program";
/// About what a file system allows.
pub const LONGEST_NAME: usize = 250;

/// A program while it is being put together.
#[derive(Clone, Debug)]
pub struct Draft {
    pub language: Arc<Language>,
    pub files: FileTree,
    pub entry: PathBuf,
    /// A script of judge's own that is run in place of `entry`, which the compiler still checks.
    pub launcher: Option<PathBuf>,
    /// Unit tests import it, so it needs no main, and its runs use packages that it does not name.
    pub is_unit_tested: bool,
    /// The program's own folder, where files from above it have been added.
    pub top: PathBuf,
    /// What `{sources}` stands for.
    pub units: Vec<PathBuf>,
    /// Each file that was given another name, and the name that its author knows it by.
    pub renamed: Vec<(PathBuf, PathBuf)>,
    /// Of a local or jury program: the paths of its sources and headers, from the current folder.
    pub origins: BTreeMap<PathBuf, PathBuf>,
    /// What a grader or an overlay added to `files`.
    pub jury_files: BTreeSet<PathBuf>,
    /// If the problem has put text of its own around the entry's: how many lines come before that.
    pub lines_before: Option<usize>,
    /// What was added to `files` because a tool names it.
    pub named_data: BTreeSet<PathBuf>,
    /// A job's own.
    pub compiler_options: Vec<String>,
}

impl Draft {
    pub fn new(language: Arc<Language>, files: FileTree, entry: PathBuf) -> Self {
        let others = files.keys().filter(|name| **name != entry && language.is_source(name));
        let units = [&entry].into_iter().chain(others).cloned().collect();
        let (top, renamed, origins, jury_files, named_data) = Default::default();
        Self {
            language,
            files,
            entry,
            launcher: None,
            is_unit_tested: false,
            top,
            units,
            renamed,
            origins,
            jury_files,
            lines_before: None,
            named_data,
            compiler_options: Vec::new(),
        }
    }

    pub fn text(&self, name: &Path) -> String {
        self.files.get(name).map(text).unwrap_or_default()
    }

    /// What its author calls one of `files`.
    pub fn own_name<'a>(&'a self, name: &'a Path) -> &'a Path {
        self.renamed.iter().find(|(given, _)| given == name).map_or(name, |(_, own)| own)
    }

    /// How many of the problem's lines come before the author's in the file that they call `own`.
    pub fn lines_before(&self, own: &Path) -> Option<usize> {
        self.lines_before.filter(|_| self.own_name(&self.entry) == own)
    }

    /// The entry is among the files that each run is given.
    pub fn starts_in_its_folder(&self) -> bool {
        self.named_data.contains(&self.entry)
    }

    /// Does nothing if the new name is taken.
    pub fn rename(&mut self, old: &Path, new: PathBuf) {
        if self.files.contains_key(&new) {
            return;
        }
        let Some(blob) = self.files.remove(old) else { return };
        self.files.insert(new.clone(), blob);
        if let Some(origin) = self.origins.remove(old) {
            self.origins.insert(new.clone(), origin);
        }
        if self.jury_files.remove(old) {
            self.jury_files.insert(new.clone());
        }
        for name in self.units.iter_mut().chain([&mut self.entry]).filter(|name| *name == old) {
            name.clone_from(&new);
        }
        match self.renamed.iter_mut().find(|(name, _)| name == old) {
            Some((name, _)) => *name = new,
            None => self.renamed.push((new, old.to_owned())),
        }
    }

    /// Leaves out the sources that are programs of their own.
    pub fn drop_other_programs(&mut self) {
        if let family @ Some(Family::C | Family::Cpp | Family::Go) = self.language.family {
            self.units.retain(|it| *it == self.entry || !defines_main(&self.files[it], family));
        }
    }

    /// A script that lies beside the program, and that it may never load, must not fail the syntax check.
    pub fn drop_unimported_scripts(&mut self) {
        if self.language.family != Some(Family::Python) {
            return;
        }
        let mut others = self.units.split_off(1);
        let mut read = 0;
        while let Some(name) = self.units.get(read) {
            let wanted = imports(name, &self.text(name), Family::Python);
            let is_wanted = |it: &mut PathBuf| {
                wanted.iter().any(|(_, path)| {
                    [name, &self.entry].iter().any(|from| from.with_file_name(path) == *it)
                })
            };
            let imported = Vec::from_iter(others.extract_if(.., is_wanted));
            self.units.extend(imported);
            read += 1;
        }
    }

    /// Leaves out the sources that the compiler reaches by itself.
    pub fn drop_reached_units(&mut self) {
        match self.language.family {
            Some(family @ (Family::C | Family::Cpp)) if self.units.len() > 1 => {
                let mut included = BTreeSet::new();
                let is_unused =
                    |name: &PathBuf| self.language.is_source(name) && !self.units.contains(name);
                for (name, blob) in self.files.iter().filter(|(name, _)| !is_unused(name)) {
                    for (_, wanted) in imports(name, &text(blob), family) {
                        included.extend(wanted.file_name().map(PathBuf::from));
                    }
                }
                let is_included = |name: &Path| included.iter().any(|other| name.ends_with(other));
                self.units.retain(|name| *name == self.entry || !is_included(name));
            }
            Some(Family::Go) => self.units.retain(|name| {
                *name == self.entry
                    || (name.parent() == self.entry.parent() && !stem(name).ends_with("_test"))
            }),
            // What `dotnet build` has left.
            Some(Family::CSharp) => {
                self.units.retain(|name| *name == self.entry || !name.iter().any(|it| it == "obj"))
            }
            _ => {}
        }
    }

    /// Gives the entry a name that no compiler takes for an option, a test or another language.
    pub fn clean_entry_name(&mut self) {
        let family = self.language.family;
        let is_go = family == Some(Family::Go);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || (c == '_' && !is_go);
        let mut name: String =
            stem(&self.entry).chars().map(|c| if is_plain(c) { c } else { '-' }).collect();
        let is_usable = match family {
            Some(Family::Java | Family::Kotlin) => is_name(&name),
            _ => name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'),
        };
        if !is_usable {
            name = format!("Main_{}", name.replace('-', ""));
        }
        if is_go {
            name = name.replace('_', "-");
        }
        if family == Some(Family::Python) && self.would_shadow_a_module(&name) {
            name.push_str(".main");
        }
        self.rename_entry(&name);
    }

    pub fn rename_entry(&mut self, stem: &str) {
        // Python imports no `.py2` or `.py3`.
        let found =
            extension(&self.entry).filter(|it| !["py2", "py3"].contains(it)).unwrap_or_default();
        let known = || self.language.source_extensions();
        let ending = known().find(|known| *known == found).or(known().next()).unwrap_or(found);
        let name = self.entry.with_file_name(format!("{stem}.{ending}").trim_end_matches('.'));
        self.rename(&self.entry.clone(), name);
    }

    /// The rest of Python's library would import the program in that module's place.
    fn would_shadow_a_module(&self, name: &str) -> bool {
        self.language.traits.standard.split_whitespace().any(|module| module == name)
            || imports_own_name(format!("{name}.py").as_ref(), &self.text(&self.entry))
    }

    pub fn replace_literals(&mut self) {
        let language = &self.language;
        for (old, new) in &language.traits.literals {
            for (_, blob) in self.files.iter_mut().filter(|(name, _)| language.is_source(name)) {
                let Ok(source) = blob.to_vec() else { continue };
                let replace = |source: Vec<u8>, quote| {
                    source.replace(format!("{quote}{old}{quote}"), format!("{quote}{new}{quote}"))
                };
                *blob = ['"', '\''].into_iter().fold(source, replace).into();
            }
        }
    }

    /// javac wants UTF-8, each public class in a file of its name, and classes that it finds by
    /// itself in the folder of their package.
    pub fn arrange_java(&mut self) {
        if self.language.family != Some(Family::Java) {
            return;
        }
        let names: Vec<_> =
            self.files.keys().filter(|name| self.language.is_source(name)).cloned().collect();
        for name in names {
            let source = self.text(&name);
            let outline = Outline::of(&source, Family::Java);
            self.files.insert(name.clone(), source.into_bytes().into());
            let class = outline.public_type.unwrap_or_else(|| stem(&name));
            let file = format!("{class}.java");
            let new = match self.units.contains(&name) {
                true => name.with_file_name(file),
                false => PathBuf::from_iter(&outline.package).join(file),
            };
            // A longer name than a file can have is left for javac to refuse.
            if new.as_os_str().len() < LONGEST_NAME {
                self.rename(&name, new);
            }
        }
    }
}

pub fn stem(name: &Path) -> String {
    name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_named(source: &Path, wanted: &str) -> bool {
    stem(source).trim_matches('_').eq_ignore_ascii_case(wanted)
}

/// The only source of that name, if it is a script that no other imports. It is a program even without a main.
pub fn script_named<'a>(
    files: &FileTree,
    sources: &[(&'a PathBuf, Option<Family>)],
    wanted: &str,
) -> Option<&'a PathBuf> {
    let named = Vec::from_iter(sources.iter().filter(|(name, _)| is_named(name, wanted)));
    let [&(script, Some(family))] = named[..] else { return None };
    let imports_it = |name: &PathBuf| {
        let found = imports(name, &text(&files[name]), family);
        found.iter().any(|(_, path)| path.file_name() == script.file_name())
    };
    let mut others = sources.iter().filter(|it| it.0 != script && it.1 == Some(family));
    (family.is_script() && !others.any(|(name, _)| imports_it(name))).then_some(script)
}

/// Of several sources: the only one, else the one named `wanted`, else the only one with a main.
pub fn entry_point<'a>(
    files: &FileTree,
    sources: &[(&'a PathBuf, Option<Family>)],
    wanted: &str,
) -> Result<&'a PathBuf, BuildError> {
    if sources.is_empty() {
        return Err(BuildError::rejected("the folder holds no source file"));
    }
    let is_named = |name: &Path| is_named(name, wanted);
    let depth = |name: &Path| name.components().count();
    let highest =
        sources.iter().filter(|(name, _)| is_named(name)).map(|(name, _)| depth(name)).min();
    let mut candidates = sources.to_vec();
    if let Some(highest) = highest {
        candidates.retain(|(name, _)| is_named(name) && depth(name) == highest);
    }
    if candidates.len() > 1 {
        candidates.retain(|(name, family)| defines_main(&files[*name], *family));
    }
    let list = |names: &[(&PathBuf, _)]| {
        let shown: Vec<_> = names.iter().take(10).map(|(name, _)| name.to_string_lossy()).collect();
        shown.join(", ") + if names.len() > 10 { " and more" } else { "" }
    };
    let message = match candidates[..] {
        [(only, _)] => return Ok(only),
        [] => format!("no entry point: none of {} defines a main", list(sources)),
        _ => format!("no single entry point: {} each define a main", list(&candidates)),
    };
    Err(BuildError::hinted(message, format!("name one source, and only one, `{wanted}`")))
}
