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
    pub name: String,
    pub is_staff: bool,
}

#[derive(Default)]
pub struct People {
    pub all: Vec<Arc<Person>>,
    pub roster: Option<Roster>,
    /// Its path from the workspace's root.
    pub roster_name: Option<String>,
    /// By id in lower case, in which no two are the same.
    by_id: HashMap<String, Arc<Person>>,
}

impl People {
    pub fn read(workspace: &Workspace) -> Result<Self, Diagnostic> {
        let path = workspace.config.roster.as_deref();
        let roster = path.map(Roster::read).transpose()?;
        let listed = roster.iter().flat_map(|it| &it.people);
        let listed = listed.map(|it| Person {
            id: it.id.clone(),
            name: it.name.clone(),
            is_staff: it.is_staff,
        });
        let named = workspace.config.staff.iter().map(|id| id.trim()).filter(|id| !id.is_empty());
        let named = named.map(|id| Person { id: id.into(), name: id.into(), is_staff: true });
        let mut people =
            Self { roster_name: path.map(|it| workspace.label(it)), ..Self::default() };
        for person in listed.chain(named).map(Arc::new) {
            match people.typed(&person.id) {
                Some(known) if known.is_staff => {}
                Some(known) => {
                    let message =
                        format!("`staff` has the id of {known}, who is a student on the roster");
                    let file = workspace.root.clone().unwrap_or_default().join(CONFIG_FILE);
                    return Err(Diagnostic::error(message).in_file(file));
                }
                None => {
                    people.by_id.insert(person.id.to_lowercase(), person.clone());
                    people.all.push(person);
                }
            }
        }
        Ok(Self { roster, ..people })
    }

    /// In any letter case.
    pub fn typed(&self, id: &str) -> Option<&Arc<Person>> {
        self.by_id.get(&id.trim().to_lowercase())
    }

    /// As the store has it.
    pub fn get(&self, id: &str) -> Option<&Arc<Person>> {
        self.typed(id).filter(|it| it.id == id)
    }

    pub fn student(&self, id: &str) -> Option<&Arc<Person>> {
        self.get(id).filter(|it| !it.is_staff)
    }

    pub fn students(&self) -> impl Iterator<Item = &Person> {
        self.all.iter().filter(|it| !it.is_staff).map(|it| &**it)
    }

    /// Their id, if they have left the roster.
    pub fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.get(id).map_or(id, |it| &it.name)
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
