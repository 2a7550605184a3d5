//! Reads and writes the store's tables of submissions, results and staff's acts.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use judge_model::SubmissionResult;
use rusqlite::types::Type;
use rusqlite::{Connection, Error, OptionalExtension, Result, Row, params};
use serde::de::DeserializeOwned;

use super::{Decision, Files, Freeze, Message, Outcome, Records, Rejudging, Submission};

/// In place of a rejudging's id.
pub const STANDING: i64 = 0;
const SUBMISSIONS: &str =
    "SELECT id, problem, person, language, received_at, outcome FROM submissions
                           LEFT JOIN results ON submission = id AND rejudging = 0";

pub struct Act {
    pub done_at: Timestamp,
    pub person: Option<String>,
    pub what: String,
}

pub fn all_rounds(connection: &Connection) -> Result<HashMap<String, Arc<Records>>> {
    let sql = "SELECT round FROM submissions UNION SELECT round FROM adjustments
               UNION SELECT round FROM messages UNION SELECT round FROM freezes";
    let keys: Vec<String> =
        connection.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    keys.into_iter().map(|key| round(connection, &key).map(|it| (key, Arc::new(it)))).collect()
}

pub fn round(connection: &Connection, key: &str) -> Result<Records> {
    let mut submissions = connection.prepare(&format!("{SUBMISSIONS} WHERE round = ?"))?;
    let submissions =
        submissions.query_map([key], |row| submission_in(row).map(|it| (it.id, Arc::new(it))))?;
    let decision = |row: &Row| {
        let problem = Some(row.get::<_, String>(1)?).filter(|it| !it.is_empty());
        Ok(Decision {
            person: row.get(0)?,
            problem,
            score: row.get(2)?,
            due: time(row, 3)?,
            reason: row.get(4)?,
        })
    };
    let mut decisions = connection
        .prepare("SELECT person, problem, score, due, reason FROM adjustments WHERE round = ?")?;
    let freeze = |row: &Row| Ok(Freeze { frozen_at: time(row, 0)?, thawed_at: time(row, 1)? });
    let freeze = connection.query_row(
        "SELECT frozen_at, thawed_at FROM freezes WHERE round = ?",
        [key],
        freeze,
    );
    Ok(Records {
        submissions: submissions.collect::<Result<_>>()?,
        decisions: Arc::new(decisions.query_map([key], decision)?.collect::<Result<_>>()?),
        messages: Arc::new(messages(connection, key)?),
        freeze: freeze.optional()?.unwrap_or_default(),
        rejudging: rejudging(connection, key)?,
    })
}

pub fn messages(connection: &Connection, key: &str) -> Result<Vec<Message>> {
    let sql = "SELECT id, problem, person, question, answer, is_for_all, written_at FROM messages
               WHERE round = ? ORDER BY written_at DESC, id DESC";
    let message = |row: &Row| {
        Ok(Message {
            id: row.get(0)?,
            problem: row.get(1)?,
            person: row.get(2)?,
            question: row.get(3)?,
            answer: row.get(4)?,
            is_for_all: row.get(5)?,
            written_at: time(row, 6)?.unwrap_or_default(),
        })
    };
    connection.prepare(sql)?.query_map([key], message)?.collect()
}

fn rejudging(connection: &Connection, key: &str) -> Result<Option<Rejudging>> {
    let open = |row: &Row| {
        let id = row.get(0)?;
        let mut outcomes =
            connection.prepare("SELECT submission, outcome FROM results WHERE rejudging = ?")?;
        let outcomes = outcomes
            .query_map([id], |row| Ok((row.get(0)?, json(row, 1)?)))?
            .collect::<Result<_>>()?;
        Ok(Rejudging { id, scope: row.get(1)?, outcomes })
    };
    connection.query_row("SELECT id, scope FROM rejudgings WHERE round = ?", [key], open).optional()
}

pub fn submission(connection: &Connection, id: i64) -> Result<Submission> {
    connection
        .prepare_cached(&format!("{SUBMISSIONS} WHERE id = ?"))?
        .query_row([id], submission_in)
}

/// Gives it its id.
pub fn add_submission(
    connection: &Connection,
    key: &str,
    new: Submission,
    files: &Files,
) -> Result<Submission> {
    let Submission { problem, person, language, received_at, .. } = &new;
    // No two of a person's have one time, so that their order is known from an export too.
    let sql = "INSERT INTO submissions (round, problem, person, language, received_at) VALUES (?1, ?2, ?3, ?4,
               max(?5, coalesce((SELECT received_at + 1 FROM submissions WHERE round = ?1 AND person = ?3 ORDER BY id DESC LIMIT 1), 0)))";
    let id = connection.prepare_cached(sql)?.insert(params![
        key,
        problem,
        person,
        language,
        received_at.as_millisecond()
    ])?;
    for (name, contents) in files {
        connection
            .prepare_cached("INSERT INTO submission_files VALUES (?, ?, ?)")?
            .execute(params![id, name, contents])?;
    }
    submission(connection, id)
}

/// Unless it has been thawed meanwhile.
pub fn keep_freeze(connection: &Connection, key: &str, start: Timestamp) -> Result<()> {
    let sql = "INSERT INTO freezes VALUES (?1, ?2, NULL)
               ON CONFLICT DO UPDATE SET frozen_at = ?2 WHERE ?2 > coalesce(thawed_at, 0)";
    connection.execute(sql, params![key, start.as_millisecond()]).map(drop)
}

pub fn files(connection: &Connection, id: i64) -> Result<Files> {
    let mut files = connection
        .prepare_cached("SELECT name, contents FROM submission_files WHERE submission = ?")?;
    files.query_map([id], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
}

pub fn result(
    connection: &Connection,
    id: i64,
    rejudging: i64,
) -> Result<Option<SubmissionResult>> {
    let mut result = connection
        .prepare_cached("SELECT result FROM results WHERE submission = ? AND rejudging = ?")?;
    Ok(result.query_row([id, rejudging], |row| json(row, 0)).optional()?.flatten())
}

/// A result that stands is replaced only if it is JE, and a rejudging that has ended takes none. Says whether it was stored.
pub fn set_result(
    connection: &Connection,
    id: i64,
    rejudging: i64,
    outcome: &Outcome,
    result: &[u8],
) -> Result<bool> {
    let sql = match rejudging {
        STANDING => {
            "INSERT INTO results VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET outcome = ?3, result = ?4 WHERE outcome ->> 'verdict' = 'JE'"
        }
        _ => {
            "UPDATE results SET outcome = ?3, result = ?4 WHERE submission = ?1 AND rejudging = ?2"
        }
    };
    let outcome = serde_json::to_string(outcome).expect("its keys are text");
    Ok(connection.prepare_cached(sql)?.execute(params![id, rejudging, outcome, result])? > 0)
}

pub fn record_act(
    connection: &Connection,
    person: Option<&str>,
    key: Option<&str>,
    what: &str,
) -> Result<()> {
    let sql = "INSERT INTO acts (done_at, person, round, what) VALUES (?, ?, ?, ?)";
    connection.execute(sql, params![Timestamp::now().as_millisecond(), person, key, what]).map(drop)
}

/// With those that are of no round. The latest first.
pub fn acts(connection: &Connection, key: &str) -> Result<Vec<Act>> {
    let sql =
        "SELECT done_at, person, what FROM acts WHERE round = ? OR round IS NULL ORDER BY id DESC";
    let act = |row: &Row| {
        Ok(Act {
            done_at: time(row, 0)?.unwrap_or_default(),
            person: row.get(1)?,
            what: row.get(2)?,
        })
    };
    connection.prepare(sql)?.query_map([key], act)?.collect()
}

fn submission_in(row: &Row) -> Result<Submission> {
    Ok(Submission {
        id: row.get(0)?,
        problem: row.get(1)?,
        person: row.get(2)?,
        language: row.get(3)?,
        received_at: time(row, 4)?.unwrap_or_default(),
        outcome: json(row, 5)?,
    })
}

fn time(row: &Row, column: usize) -> Result<Option<Timestamp>> {
    Ok(row.get::<_, Option<i64>>(column)?.and_then(|it| Timestamp::from_millisecond(it).ok()))
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<Option<T>> {
    let read = row.get_ref(column)?.as_bytes_or_null()?.map(serde_json::from_slice).transpose();
    read.map_err(|error| Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
