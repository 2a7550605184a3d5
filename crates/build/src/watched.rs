//! Which of the host's files a build and a run depend on, besides the tools themselves.
//!
//! Installed libraries can be tens of thousands of files. They are looked at whole unless the program
//! plainly keeps to its language's own library.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::builder::{Tool, Toolchain};
use crate::catalog::Family;
use crate::exposure::{is_system, prefix};
use crate::imports::{Place, imports, include};
use crate::layout::Draft;
use crate::lexer::{tails, tokens, unquoted};
use crate::survey::{Depth, Watched, holds_standard_headers};
use crate::template::Template;
use crate::tree::{is_code, text};

/// One of these changes with anything that is installed for the whole system.
const SYSTEM: [&str; 10] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/Packages",
    "/var/lib/rpm/rpmdb.sqlite",
    "/usr/lib/sysimage/rpm/Packages.db",
    "/usr/lib/sysimage/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/etc/ld.so.cache",
    "/etc/alternatives",
    "/usr/local/bin",
];
const HEADERS: [&str; 2] = ["/usr/include", "/usr/local/include"];
const LOCAL_LIBRARIES: &str = "/usr/local/lib";
const LOCAL_DATA: &str = "/usr/local/share";

impl Toolchain<'_> {
    pub fn watched_by_build(&self, is_standard: bool) -> Watched {
        let language = &self.language;
        let mut watched = Vec::from(SYSTEM.map(|path| (path.into(), Depth::Nothing)));
        watched.push((LOCAL_LIBRARIES.into(), Depth::Top));
        let prefixes = || self.tools().filter_map(|tool| prefix(&tool.path));
        watched.extend(prefixes().map(|top| (top.join("conda-meta"), Depth::Nothing)));
        let Some(command) = &language.compile else { return watched };

        watched.extend(self.named_by(command));
        if matches!(language.family, Some(Family::C | Family::Cpp)) {
            let depth = if is_standard { Depth::StandardHeaders } else { Depth::Whole };
            let own = prefixes().map(|top| top.join("include"));
            let folders = BTreeSet::from_iter(HEADERS.map(PathBuf::from).into_iter().chain(own));
            watched.extend(folders.into_iter().map(|it| (it, depth)));
        }
        if !language.stock_compile {
            watched.extend(self.compiler.iter().flat_map(|tool| packages(tool, is_standard)));
        }
        watched
    }

    /// Besides what its build watches.
    pub fn watched_by_run(&self, tools: &[Arc<Tool>], is_standard: bool) -> Watched {
        let packages = tools.iter().flat_map(|tool| packages(tool, is_standard));
        self.named_by(&self.language.run).chain(packages).collect()
    }

    /// The language's `readable`, and the system's paths in words such as `-I/usr/share/acl`.
    fn named_by(&self, command: &Template) -> impl Iterator<Item = (PathBuf, Depth)> {
        let parts = command.words()[1..].iter().flat_map(|word| word.split([':', ',', ' ']));
        let paths = parts.filter_map(|part| Some(Path::new(&part[part.find('/')?..])));
        let paths = paths
            .map(|path| if path.ends_with("*") { path.with_file_name("") } else { path.into() });
        let paths = paths.filter(|path| is_system(path) && path.components().count() > 3);
        paths.chain(self.language.readable.clone()).map(|path| (path, Depth::Whole))
    }
}

/// As a compiler of the system's watches them.
pub fn standard_headers() -> Watched {
    HEADERS.map(|it| (it.into(), Depth::StandardHeaders)).into()
}

fn packages(tool: &Tool, is_standard: bool) -> Watched {
    match &tool.packages {
        Some(folders) => {
            let depth = if is_standard { Depth::Top } else { Depth::Whole };
            folders.iter().map(|folder| (folder.clone(), depth)).collect()
        }
        None => {
            let local = [LOCAL_LIBRARIES, LOCAL_DATA].map(PathBuf::from);
            tool.readable.iter().cloned().chain(local).map(|path| (path, Depth::Whole)).collect()
        }
    }
}

/// Whether it plainly asks for nothing but its own files and the commoner parts of its language's library.
pub fn keeps_to_standard_library(draft: &Draft) -> bool {
    let language = &draft.language;
    let is_listed = |name: &str| language.traits.standard.split_whitespace().any(|it| it == name);
    let is_own = |name: &Path| draft.files.keys().any(|own| own.ends_with(name));
    let is_standard_header = |name: &Path| match Vec::from_iter(name)[..] {
        [only] if name.extension().is_none() => {
            !HEADERS.iter().any(|folder| Path::new(folder).join(only).is_file())
        }
        [only] => only.to_str().is_some_and(is_listed),
        [folder, ..] => holds_standard_headers(folder) || folder == "ext",
        [] => false,
    };
    let keeps = |name: &Path, text: &str| match language.family {
        Some(Family::C | Family::Cpp) => {
            let directives =
                text.lines().filter_map(|line| Some((line, line.trim_start().strip_prefix('#')?)));
            let mut includes = directives.filter(|(_, it)| it.trim_start().starts_with("include"));
            includes.all(|(line, _)| {
                include(line).is_some_and(|(_, name)| is_standard_header(&name) || is_own(&name))
            })
        }
        Some(family @ Family::Python) => {
            let is_known = |(place, path): &(Place, PathBuf)| {
                let module = Path::new(path.iter().next().unwrap_or_default()).with_extension("");
                *place == Place::BesideFile
                    || module.to_str().is_some_and(is_listed)
                    || is_own(&module.with_extension("py"))
            };
            !["__import__", "exec("].iter().any(|word| text.contains(word))
                && imports(name, text, family).iter().all(is_known)
        }
        Some(family @ (Family::JavaScript | Family::TypeScript)) => tails(&tokens(text, family))
            .all(|at| {
                let is_known = |name: &str| {
                    name.starts_with('.') || name.starts_with("node:") || is_listed(name)
                };
                match at {
                    ["require" | "import", "(", name, ..] => unquoted(name).is_some_and(is_known),
                    ["from" | "import", name, ..] => unquoted(name).is_none_or(is_known),
                    ["require", ".", "main", ..] => true,
                    ["require" | "createRequire", ..] => false,
                    _ => true,
                }
            }),
        _ => false,
    };
    let is_read = |name: &Path| *name == draft.entry || is_code(name) || name.extension().is_none();
    !language.traits.standard.is_empty()
        && !draft.is_unit_tested
        && draft.files.iter().all(|(name, blob)| match draft.launcher.as_ref() {
            // Ours imports a package only for a solution that uses it.
            Some(launcher) if name == launcher => !crate::harness::offers_packages(draft),
            _ => !is_read(name) || keeps(name, &text(blob)),
        })
}
