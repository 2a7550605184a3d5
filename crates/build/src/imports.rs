//! The local files that a source may be asking for. Naming too many is harmless, as those that
//! do not exist are passed over.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::catalog::Family;
use crate::declarations::Outline;
use crate::lexer::{dotted, is_name, tails, tokens, unquoted};

/// Where a name is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    BesideFile,
    BesideEntry,
    IncludeFolders,
    BesideFileOrIncludeFolders,
}

pub fn imports(file: &Path, text: &str, family: Family) -> BTreeSet<(Place, PathBuf)> {
    let beside =
        |names: Vec<PathBuf>| names.into_iter().map(|name| (Place::BesideFile, name)).collect();
    match family {
        Family::C | Family::Cpp => text.lines().filter_map(include).collect(),
        Family::Python => python(&tokens(text, family)),
        Family::Rust => beside(rust(file, &tokens(text, family))),
        Family::JavaScript => beside(javascript(&tokens(text, family), "js")),
        Family::TypeScript => beside(javascript(&tokens(text, family), "ts")),
        Family::Ruby => beside(loaded(&tokens(text, family), "rb")),
        Family::Php => beside(loaded(&tokens(text, family), "php")),
        Family::Bash => beside(bash(text)),
        Family::Haskell => haskell(&tokens(text, family)),
        Family::Java => beside(java(text)),
        Family::Pascal => beside(pascal(&tokens(text, family))),
        Family::Kotlin | Family::Go | Family::CSharp | Family::Sql => BTreeSet::new(),
    }
}

/// Such a file, like a generator called `random.py`, means the library's module and is none itself.
pub fn imports_own_name(name: &Path, text: &str) -> bool {
    let own = (Place::BesideEntry, PathBuf::from(name.file_name().unwrap_or_default()));
    imports(name, text, Family::Python).contains(&own)
}

pub fn include(line: &str) -> Option<(Place, PathBuf)> {
    let target =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let (place, close) = match target.chars().next()? {
        '"' => (Place::BesideFileOrIncludeFolders, '"'),
        '<' => (Place::IncludeFolders, '>'),
        _ => return None,
    };
    Some((place, target[1..].split_once(close)?.0.into()))
}

fn python(tokens: &[&str]) -> BTreeSet<(Place, PathBuf)> {
    let mut found = BTreeSet::new();
    let mut add = |dots: usize, parts: &[&str]| {
        let place = if dots == 0 { Place::BesideEntry } else { Place::BesideFile };
        let mut path = PathBuf::from("../".repeat(dots.saturating_sub(1)));
        for part in parts {
            path.push(part);
            found.extend([(place, path.with_extension("py")), (place, path.join("__init__.py"))]);
        }
    };
    let mut rest = tokens;
    while let [keyword, after @ ..] = rest {
        rest = after;
        let (mut dots, mut package) = (0, Vec::new());
        if *keyword == "from" {
            dots = rest.iter().take_while(|token| **token == ".").count();
            rest = &rest[dots..];
            if rest.first() != Some(&"import") {
                (package, rest) = dotted(rest);
            }
            let ["import", names @ ..] = rest else { continue };
            rest = names.strip_prefix(&["("]).unwrap_or(names);
        } else if *keyword != "import" {
            continue;
        }
        loop {
            let (module, after) = dotted(rest);
            add(dots, &[&package[..], &module].concat());
            match after {
                ["as", _, ",", more @ ..] | [",", more @ ..] => rest = more,
                _ => break,
            }
        }
    }
    found
}

fn rust(file: &Path, tokens: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    // The inline module that each open brace belongs to, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut opening = None;
    for at in tails(tokens) {
        let inside = || scopes.iter().flatten().collect::<PathBuf>();
        match at {
            ["mod", name, ";", ..] => {
                for top in [Path::new(""), file.file_stem().unwrap_or_default().as_ref()] {
                    let module = top.join(inside()).join(name);
                    found.extend([module.with_extension("rs"), module.join("mod.rs")]);
                }
            }
            ["[", "path", "=", name, ..] => {
                found.extend(unquoted(name).map(|name| inside().join(name)))
            }
            ["include", "!", _, name, ..] => found.extend(unquoted(name).map(PathBuf::from)),
            ["mod", name, "{", ..] => opening = Some(*name),
            ["{", ..] => scopes.push(opening.take()),
            ["}", ..] => drop(scopes.pop()),
            _ => {}
        }
    }
    found
}

fn javascript(tokens: &[&str], extension: &str) -> Vec<PathBuf> {
    let named = tails(tokens).filter_map(|at| match at {
        ["require" | "import", "(", name, ..] | ["from" | "import", name, ..] => unquoted(name),
        _ => None,
    });
    let candidates = |name: &str| {
        // TypeScript may name a module by the file that it will become.
        let stem = name.strip_suffix(".js").unwrap_or(name);
        [
            name.into(),
            format!("{stem}.{extension}").into(),
            format!("{name}/index.{extension}").into(),
        ]
    };
    named.filter(|name| name.starts_with('.')).flat_map(candidates).collect()
}

/// Ruby's `require_relative "a"`, and PHP's `require __DIR__ . "/a.php"`.
fn loaded(tokens: &[&str], extension: &str) -> Vec<PathBuf> {
    const LOADERS: [&str; 5] =
        ["require_relative", "require", "require_once", "include", "include_once"];
    let calls = tails(tokens).filter(|at| LOADERS.contains(&at[0]));
    let names = calls.filter_map(|at| {
        let name = unquoted(at[1..].iter().find(|it| !["(", "__DIR__", "."].contains(it))?)?;
        // Ruby looks for any other among its libraries alone.
        (extension != "rb" || at[0] == "require_relative" || name.starts_with('.')).then_some(name)
    });
    names
        .map(|name| {
            Path::new(name.trim_start_matches('/').trim_start_matches("./"))
                .with_extension(extension)
        })
        .collect()
}

/// `source ./a.sh`, also from a folder that is worked out.
fn bash(text: &str) -> Vec<PathBuf> {
    let lines =
        text.lines().map(str::trim).filter(|it| it.starts_with("source ") || it.starts_with(". "));
    let names = lines
        .filter_map(|line| line.split(['/', ' ', '"', '\'', ';']).find(|it| it.ends_with(".sh")));
    names.map(PathBuf::from).collect()
}

fn haskell(tokens: &[&str]) -> BTreeSet<(Place, PathBuf)> {
    let modules = tails(tokens).filter_map(|at| match at {
        ["import", "qualified", name @ ..] | ["import", name @ ..] => Some(dotted(name).0),
        _ => None,
    });
    let files = modules.map(|parts| PathBuf::from_iter(parts).with_extension("hs"));
    // The second is where Stack and Cabal keep them.
    files
        .flat_map(|it| [Path::new("../src").join(&it), it].map(|it| (Place::BesideEntry, it)))
        .collect()
}

/// javac compiles only those that turn out to be used as classes.
fn java(text: &str) -> Vec<PathBuf> {
    let declared = Outline::of(text, Family::Java).types;
    let names: BTreeSet<_> = tokens(text, Family::Java).into_iter().collect();
    let is_class = |name: &&str| {
        name.starts_with(char::is_uppercase) && !declared.iter().any(|own| own == name)
    };
    names.into_iter().filter(is_class).map(|name| format!("{name}.java").into()).collect()
}

fn pascal(tokens: &[&str]) -> Vec<PathBuf> {
    let lists = tails(tokens).filter(|at| at[0].eq_ignore_ascii_case("uses"));
    let units = lists.flat_map(|at| at[1..].iter().take(200).take_while(|token| **token != ";"));
    let units = units.filter(|it| is_name(it)).flat_map(|it| [it.to_string(), it.to_lowercase()]);
    units.flat_map(|unit| ["pas", "pp"].map(|ending| format!("{unit}.{ending}").into())).collect()
}
