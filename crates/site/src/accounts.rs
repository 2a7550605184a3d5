//! Passwords. judge makes every one, so none is weak, and keeps only their hashes.

use std::collections::HashSet;
use std::path::Path;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use judge_class::Workspace;
use judge_model::{Diagnostic, nearest};
use judge_server::connect;
use rayon::prelude::*;
use rusqlite::{Connection, TransactionBehavior};
use serde::Serialize;

use crate::records::tables;
use crate::setup::People;

/// Without i, l, o and 1, which are misread. Twelve of these are 60 bits.
const LETTERS: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz023456789";

#[derive(Serialize)]
pub struct Account {
    pub id: String,
    pub name: String,
    pub is_staff: bool,
    pub password: String,
}

pub struct Made {
    pub accounts: Vec<Account>,
    /// How many of the people can log in now.
    pub in_all: usize,
    pub has_staff: bool,
}

/// For those who have none; or, with `resets`, new passwords for just these ids.
pub fn make(store: &Path, workspace: &Workspace, resets: &[String]) -> Result<Made, Diagnostic> {
    let people = People::read(workspace)?;
    if people.all.is_empty() {
        return Err(Diagnostic::error(
            "nobody is listed; name a roster in judge.toml, as in roster = \"roster.csv\"",
        ));
    }
    let named = |typed: &String| {
        people.get(typed).map(|it| &it.key).ok_or_else(|| {
            let nearest = nearest(typed, people.all.iter().map(|it| &*it.id)).unwrap_or_default();
            Diagnostic::error(format!("nobody has the id `{typed}`; the nearest is `{nearest}`"))
        })
    };
    let resets: HashSet<_> = resets.iter().map(named).collect::<Result<_, _>>()?;
    let (mut connection, failed) = (connect(store)?, |error| Diagnostic::unwritable(store, error));
    let known = ids(&connection).map_err(failed)?;
    let is_due =
        |id: &String| if resets.is_empty() { !known.contains(id) } else { resets.contains(id) };
    let due = Vec::from_iter(people.all.iter().filter(|it| is_due(&it.key)));
    // Before the store is locked, since a server may be waiting for it.
    let passwords: Vec<_> = due.par_iter().map(|_| Password::random()).collect();
    let store_all = || {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (known, mut accounts) = (ids(&transaction)?, Vec::new());
        for (person, Password { plain, hash }) in due.into_iter().zip(passwords) {
            if known.contains(&person.key) && resets.is_empty() {
                continue;
            } else if known.contains(&person.key) {
                tables::record_act(
                    &transaction,
                    None,
                    None,
                    &format!("reset the password of {person}"),
                )?;
            }
            set_password(&transaction, &person.key, &hash)?;
            let (id, name) = (person.id.clone(), person.name.clone());
            accounts.push(Account { id, name, is_staff: person.is_staff, password: plain });
        }
        let known = ids(&transaction)?;
        transaction.commit()?;
        let in_all = people.all.iter().filter(|it| known.contains(&it.key)).count();
        Ok(Made { accounts, in_all, has_staff: people.all.iter().any(|it| it.is_staff) })
    };
    store_all().map_err(failed)
}

pub(crate) struct Password {
    pub plain: String,
    pub hash: String,
}

impl Password {
    pub fn random() -> Self {
        let mut groups = [[0u8; 4]; 3];
        getrandom::fill(groups.as_flattened_mut()).expect("the kernel has random numbers");
        let letter = |byte: u8| char::from(LETTERS[usize::from(byte) % LETTERS.len()]);
        let plain = groups.map(|group| String::from_iter(group.map(letter))).join("-");
        let hash =
            Argon2::default().hash_password(plain.as_bytes()).expect("the defaults are sound");
        Self { hash: hash.to_string(), plain }
    }
}

/// A phone may have added a capital or a space.
pub(crate) fn is_right(typed: &str, hash: &str) -> bool {
    let typed = typed.trim().to_lowercase();
    PasswordHash::new(hash)
        .is_ok_and(|it| Argon2::default().verify_password(typed.as_bytes(), &it).is_ok())
}

/// Ends the person's sessions.
pub(crate) fn set_password(
    connection: &Connection,
    person: &str,
    hash: &str,
) -> rusqlite::Result<()> {
    connection.execute("DELETE FROM accounts WHERE person = ?", [person])?;
    connection.execute("INSERT INTO accounts VALUES (?, ?)", [person, hash]).map(drop)
}

pub(crate) fn ids(connection: &Connection) -> rusqlite::Result<HashSet<String>> {
    connection.prepare("SELECT person FROM accounts")?.query_map([], |row| row.get(0))?.collect()
}
