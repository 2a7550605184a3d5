//! intake.toml, where a teacher settles what judge will not guess. It goes by names, so it outlasts a download.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use globset::{Glob, GlobMatcher};
use judge_files::TomlFile;
use judge_model::Diagnostic;
use serde::Deserialize;
use toml::Spanned;

use crate::{ProblemPlace, Result};

pub const DECISIONS_FILE: &str = "intake.toml";

/// In a line that is offered, for the teacher to fill in.
pub const PLACEHOLDER: &str = "NAME";

type Table<T> = BTreeMap<String, Spanned<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    class: Table<bool>,
    owner: Table<String>,
    person: Table<People>,
    ignore: Table<bool>,
    /// By contestant, and then by file.
    problem: BTreeMap<String, Table<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write an id or a name in quotes, or a list of them")]
enum People {
    One(String),
    Group(Vec<String>),
}

struct Rule<T> {
    pattern: String,
    /// `None` if the pattern has no `*`.
    matcher: Option<GlobMatcher>,
    value: T,
    /// Said if it matches nothing.
    unused: Diagnostic,
    is_used: Cell<bool>,
}

#[derive(Default)]
pub struct Decisions<'a> {
    class: Vec<Rule<bool>>,
    owner: Vec<Rule<String>>,
    person: Vec<Rule<Vec<String>>>,
    ignore: Vec<Rule<bool>>,
    problem: BTreeMap<String, Vec<Rule<&'a ProblemPlace>>>,
}

impl<'a> Decisions<'a> {
    pub fn load(
        folder: &Path,
        problem_named: impl Fn(&str) -> Option<&'a ProblemPlace>,
    ) -> Result<Self> {
        let path = folder.join(DECISIONS_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let file = TomlFile::read(&path, TomlFile::CONFIG_LIMIT)?;
        let Document { class, owner, person, ignore, problem } = file.parse()?;
        let mut by_contestant = BTreeMap::<_, Vec<_>>::new();
        for (contestant, table) in problem {
            let known =
                |id: String| problem_named(&id).ok_or(format!("there is no problem `{id}`"));
            by_contestant
                .entry(contestant.to_lowercase())
                .or_default()
                .extend(rules(&file, table, known)?);
        }
        let named = |name: String| match name.trim() {
            "" => Err("the name is empty".into()),
            PLACEHOLDER => Err(format!("write the contestant's name in place of {PLACEHOLDER}")),
            _ => Ok(name),
        };
        let people = |people| match people {
            People::One(name) => Ok(vec![named(name)?]),
            People::Group(names) if names.is_empty() => Err("the list is empty".into()),
            People::Group(names) => names.into_iter().map(named).collect(),
        };
        Ok(Self {
            class: rules(&file, class, Ok)?,
            owner: rules(&file, owner, named)?,
            person: rules(&file, person, people)?,
            ignore: rules(&file, ignore, Ok)?,
            problem: by_contestant,
        })
    }

    /// Whether a folder or an archive holds several people's work.
    pub fn is_class(&self, path: &Path) -> Option<bool> {
        find(&self.class, path).copied()
    }

    pub fn owner(&self, path: &Path) -> Option<&str> {
        find(&self.owner, path).map(String::as_str)
    }

    /// The ids or names of those who handed in under this one.
    pub fn person(&self, name: &str) -> Option<&[String]> {
        find(&self.person, Path::new(name)).map(Vec::as_slice)
    }

    pub fn ignores(&self, path: &Path) -> bool {
        find(&self.ignore, path) == Some(&true)
    }

    /// `place` is within the hand-in, and the contestant is known by any of `names`.
    pub fn problem(&self, names: &[&str], place: &Path) -> Option<&'a ProblemPlace> {
        let of = |name: &&str| find(self.problem.get(&name.to_lowercase())?, place).copied();
        names.iter().chain(&["*"]).find_map(of)
    }

    pub fn unused(&self) -> impl Iterator<Item = &Diagnostic> {
        fn unused<T>(rules: &[Rule<T>]) -> impl Iterator<Item = &Diagnostic> {
            rules.iter().filter(|it| !it.is_used.get()).map(|it| &it.unused)
        }
        let problems = self.problem.values().flat_map(|it| unused(it));
        unused(&self.class)
            .chain(unused(&self.owner))
            .chain(unused(&self.person))
            .chain(unused(&self.ignore))
            .chain(problems)
    }
}

/// A line of the file, such as `class."a.zip" = true`.
pub fn line(table: &str, keys: &[&str], value: impl Into<toml::Value>) -> String {
    // Not toml's own quoting, which has forms of several lines that a key cannot take.
    let keys = keys.iter().map(|key| format!(".{}", serde_json::Value::from(*key)));
    format!("{table}{} = {}", String::from_iter(keys), value.into())
}

fn rules<T, U>(
    file: &TomlFile,
    table: Table<T>,
    check: impl Fn(T) -> Result<U, String>,
) -> Result<Vec<Rule<U>>> {
    let rule = |(pattern, value): (String, Spanned<T>)| {
        let (span, pattern) = (value.span(), pattern.trim_end_matches('/').to_lowercase());
        let glob =
            format!("**/{}", Vec::from_iter(pattern.split('*').map(globset::escape)).join("*"));
        let glob = pattern.contains('*').then(|| {
            globset::GlobBuilder::new(&glob).literal_separator(true).backslash_escape(false).build()
        });
        Ok(Rule {
            matcher: glob
                .transpose()
                .map_err(|error| file.error(span.clone(), error))?
                .as_ref()
                .map(Glob::compile_matcher),
            value: check(value.into_inner())
                .map_err(|message| file.error(span.clone(), message))?,
            unused: file.locate(
                span,
                Diagnostic::warning("this line applies to nothing that was handed in"),
            ),
            is_used: Cell::new(false),
            pattern,
        })
    };
    table.into_iter().map(rule).collect()
}

/// A pattern matches the end of a path, in any letter case. One without `*` wins, and then the longest.
fn find<'r, T>(rules: &'r [Rule<T>], path: &Path) -> Option<&'r T> {
    rules.first()?;
    let path = judge_model::decode(path.as_os_str().as_encoded_bytes()).to_lowercase();
    let matches = |rule: &&Rule<T>| match &rule.matcher {
        Some(matcher) => matcher.is_match(&path),
        None => Path::new(&path).ends_with(&rule.pattern),
    };
    let rule =
        rules.iter().filter(matches).max_by_key(|it| (it.matcher.is_none(), it.pattern.len()))?;
    rule.is_used.set(true);
    Some(&rule.value)
}
