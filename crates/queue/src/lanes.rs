//! What a job needs of a worker: its languages. Jobs that need the same ones share a lane.

use std::collections::{BTreeMap, BTreeSet};

use judge_build::Languages;
use judge_files::Key;
use judge_model::LanguageEntry;

/// The lane of jobs that need no language, such as files of outputs.
const ANY: &str = "any";

/// By language, a name that holds what judge.toml changed in it.
///
/// A worker never takes a command from a job, since it would run outside the sandbox for its version.
/// Instead a job waits for a worker that defines its languages in the same way.
#[derive(Clone)]
pub struct Tags(BTreeMap<String, String>);

impl Tags {
    pub fn new(languages: &Languages, changes: &BTreeMap<String, LanguageEntry>) -> Self {
        let tag = |name: &str| {
            let is_of_it = |key: &String| languages.canonical_name(key).is_ok_and(|it| it == name);
            let Some((_, entry)) = changes.iter().find(|(key, _)| is_of_it(key)) else {
                return name.to_owned();
            };
            // Where a toolchain's files lie may differ from host to host.
            let LanguageEntry { extensions, compile, flags, run, time_multiplier, readable: _ } =
                entry;
            let definition =
                serde_json::json!([name, extensions, compile, flags.0, run, time_multiplier]);
            let hash = Key::new("language").with(definition.to_string()).finish().to_string();
            let plain: String = name.chars().filter(char::is_ascii_alphanumeric).take(20).collect();
            format!("{plain}-{}", &hash[..8])
        };
        Self(languages.names().map(|name| (name.to_owned(), tag(name))).collect())
    }

    /// A ready executable has no tag, as it needs no toolchain.
    pub fn lane<'a>(&self, languages: impl Iterator<Item = &'a str>) -> String {
        let tags: BTreeSet<&str> =
            languages.filter_map(|name| Some(self.0.get(name)?.as_str())).collect();
        if tags.is_empty() { ANY.to_owned() } else { Vec::from_iter(tags).join("+") }
    }

    /// Whether a job in the lane has all that it needs for this language.
    pub fn covers(&self, lane: &str, language: &str) -> bool {
        self.0.get(language).is_none_or(|tag| lane.split('+').any(|known| known == tag))
    }

    /// Each language's name and tag, or `None` if one is not defined so here.
    pub fn languages_of(&self, lane: &str) -> Option<Vec<(&str, &str)>> {
        let language = |tag| self.0.iter().find(|(_, known)| *known == tag);
        let tags = lane.split('+').filter(|_| lane != ANY);
        tags.map(|tag| language(tag).map(|(name, tag)| (&**name, &**tag))).collect()
    }
}

pub fn describe_lane(lane: &str) -> String {
    let describe = |tag: &str| match tag.split_once('-') {
        Some((name, _)) => format!("{name} as this judge.toml defines it"),
        None if tag == ANY => "no language".to_owned(),
        None => tag.to_owned(),
    };
    lane.split('+').map(describe).collect::<Vec<_>>().join(" and ")
}
