//! Those on the roster, and the staff that judge.toml names.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use judge_class::config::CONFIG_FILE;
use judge_class::{Roster, Workspace};
use judge_model::Diagnostic;

#[derive(Debug)]
pub struct Person {
    pub id: String,
    /// What the store knows them by: the id in lower case, in which no two are the same.
    pub key: String,
    pub name: String,
    pub is_staff: bool,
}

#[derive(Default)]
pub struct People {
    pub all: Vec<Arc<Person>>,
    pub roster: Option<Roster>,
    /// Its path from the workspace's root.
    pub roster_name: Option<String>,
    by_key: HashMap<String, Arc<Person>>,
}

impl People {
    pub fn read(workspace: &Workspace) -> Result<Self, Diagnostic> {
        let path = workspace.config.roster.as_deref();
        let roster = path.map(Roster::read).transpose()?;
        let listed = roster.iter().flat_map(|it| &it.people);
        let listed = listed.map(|it| Person::new(&it.id, &it.name, it.is_staff));
        let named = workspace.config.staff.iter().map(|id| id.trim()).filter(|id| !id.is_empty());
        let named = named.map(|id| Person::new(id, id, true));
        let mut people =
            Self { roster_name: path.map(|it| workspace.label(it)), ..Self::default() };
        for person in listed.chain(named).map(Arc::new) {
            match people.get(&person.id) {
                Some(known) if known.is_staff => {}
                Some(known) => {
                    let message =
                        format!("`staff` has the id of {known}, who is a student on the roster");
                    let file = workspace.root.clone().unwrap_or_default().join(CONFIG_FILE);
                    return Err(Diagnostic::error(message).in_file(file));
                }
                None => {
                    people.by_key.insert(person.key.clone(), person.clone());
                    people.all.push(person);
                }
            }
        }
        Ok(Self { roster, ..people })
    }

    /// In any letter case.
    pub fn get(&self, id: &str) -> Option<&Arc<Person>> {
        self.by_key.get(id).or_else(|| self.by_key.get(&id.trim().to_lowercase()))
    }

    pub fn student(&self, id: &str) -> Option<&Arc<Person>> {
        self.get(id).filter(|it| !it.is_staff)
    }

    pub fn students(&self) -> impl Iterator<Item = &Person> {
        self.all.iter().filter(|it| !it.is_staff).map(|it| &**it)
    }

    /// As the roster spells it.
    pub fn id_of<'a>(&'a self, key: &'a str) -> &'a str {
        self.get(key).map_or(key, |it| &it.id)
    }

    /// Their id, if they have left the roster.
    pub fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.get(id).map_or(id, |it| &it.name)
    }
}

impl Person {
    fn new(id: &str, name: &str, is_staff: bool) -> Self {
        Self { id: id.into(), key: id.to_lowercase(), name: name.into(), is_staff }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name.contains(&self.id) {
            true => f.write_str(&self.name),
            false => write!(f, "{} ({})", self.name, self.id),
        }
    }
}
