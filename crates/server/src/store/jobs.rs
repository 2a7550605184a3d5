//! The store's tables of jobs.

use axum::body::Bytes;
use jiff::Timestamp;
use judge_model::ByteSize;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::token::Token;

/// So that no sweep holds up the other writes for long.
pub const EXPIRED_AT_ONCE: u32 = 200;

#[derive(Clone)]
pub struct NewJob {
    pub token: Token,
    pub api: &'static str,
    pub client: u64,
    pub received_at: Timestamp,
    pub callback: Option<String>,
}

pub struct Unfinished {
    pub token: Token,
    pub api: String,
    pub client: u64,
    pub received_at: Timestamp,
    pub callback: Option<String>,
    pub request_bytes: u64,
}

pub struct Record {
    pub token: Token,
    pub received_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    /// `None` in a finished job if it was cancelled.
    pub result: Option<Vec<u8>>,
    /// If it was asked for, and is still kept.
    pub request: Option<Vec<u8>>,
}

pub fn insert(
    connection: &Connection,
    job: &NewJob,
    request: Option<&Bytes>,
    end: Option<(Timestamp, &[u8])>,
) -> Result<()> {
    let NewJob { token, api, client, received_at, callback } = job;
    let (finished_at, result) = end.map(|(at, result)| (at.as_millisecond(), result)).unzip();
    let (client, received_at) = (client.cast_signed(), received_at.as_millisecond());
    let sql = "INSERT INTO jobs (token, api, client, received_at, finished_at, callback, result) VALUES (?, ?, ?, ?, ?, ?, ?)";
    let id = connection.prepare_cached(sql)?.insert(params![
        token.0,
        api,
        client,
        received_at,
        finished_at,
        callback,
        result
    ])?;
    if let Some(body) = request {
        connection
            .prepare_cached("INSERT INTO requests VALUES (?, ?)")?
            .execute(params![id, &body[..]])?;
    }
    Ok(())
}

/// A job's first result is its only one.
pub fn finish(
    connection: &Connection,
    token: &Token,
    result: Option<&[u8]>,
    keeps_request: bool,
) -> Result<()> {
    let sql = "UPDATE jobs SET finished_at = ?, result = ? WHERE token = ? AND finished_at IS NULL";
    connection.prepare_cached(sql)?.execute(params![
        Timestamp::now().as_millisecond(),
        result,
        token.0
    ])?;
    if !keeps_request {
        let sql = "DELETE FROM requests WHERE job = (SELECT id FROM jobs WHERE token = ?)";
        connection.prepare_cached(sql)?.execute([&token.0])?;
    }
    Ok(())
}

pub fn find(
    connection: &Connection,
    api: &str,
    token: &Token,
    with_request: bool,
) -> Result<Option<Record>> {
    let sql = "SELECT token, received_at, finished_at, result, (SELECT body FROM requests WHERE ? AND job = id)
               FROM jobs WHERE token = ? AND api = ?";
    let record = |row: &Row| {
        Ok(Record {
            token: Token(row.get(0)?),
            received_at: moment(row.get(1)?),
            finished_at: row.get::<_, Option<i64>>(2)?.map(moment),
            result: row.get(3)?,
            request: row.get(4)?,
        })
    };
    connection
        .prepare_cached(sql)?
        .query_row(params![with_request, token.0, api], record)
        .optional()
}

/// The oldest first.
pub fn unfinished(connection: &Connection) -> Result<Vec<Unfinished>> {
    let sql = "SELECT token, api, client, received_at, callback, length(body) FROM jobs JOIN requests ON job = id
               WHERE finished_at IS NULL ORDER BY id";
    let job = |row: &Row| {
        Ok(Unfinished {
            token: Token(row.get(0)?),
            api: row.get(1)?,
            client: row.get::<_, i64>(2)?.cast_unsigned(),
            received_at: moment(row.get(3)?),
            callback: row.get(4)?,
            request_bytes: row.get::<_, u32>(5)?.into(),
        })
    };
    connection.prepare(sql)?.query_map([], job)?.collect()
}

/// Some of an API's jobs, the newest first, and how many there are in all.
pub fn page(
    connection: &Connection,
    api: &str,
    skipped: i64,
    count: i64,
) -> Result<(Vec<Token>, i64)> {
    let mut page = connection
        .prepare("SELECT token FROM jobs WHERE api = ? ORDER BY id DESC LIMIT ? OFFSET ?")?;
    let tokens = page.query_map(params![api, count, skipped], |row| row.get(0).map(Token))?;
    let total =
        connection.query_row("SELECT count(*) FROM jobs WHERE api = ?", [api], |row| row.get(0))?;
    Ok((tokens.collect::<Result<_>>()?, total))
}

pub fn delete(connection: &Connection, token: &Token) -> Result<()> {
    connection.execute("DELETE FROM jobs WHERE token = ?", [&token.0]).map(drop)
}

/// Finished jobs, each with its URL.
pub fn callbacks_due(connection: &Connection, most: u32) -> Result<Vec<(Token, String)>> {
    let sql = "SELECT token, callback FROM jobs INDEXED BY jobs_to_call_back
               WHERE callback IS NOT NULL AND finished_at IS NOT NULL ORDER BY finished_at LIMIT ?";
    connection
        .prepare_cached(sql)?
        .query_map([most], |row| Ok((Token(row.get(0)?), row.get(1)?)))?
        .collect()
}

pub fn end_callback(connection: &Connection, token: &Token) -> Result<()> {
    connection
        .prepare_cached("UPDATE jobs SET callback = NULL WHERE token = ?")?
        .execute([&token.0])
        .map(drop)
}

/// Removes some that finished before then, or the oldest if the store is over its size. Says how many.
pub fn expire(connection: &Connection, before: Timestamp, size: ByteSize) -> Result<usize> {
    let sql = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    let used: i64 = connection.query_row(sql, [], |row| row.get(0))?;
    let before = if used.cast_unsigned() > size.0 { i64::MAX } else { before.as_millisecond() };
    let sql = "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE finished_at < ? ORDER BY finished_at LIMIT ?)";
    connection.prepare_cached(sql)?.execute(params![before, EXPIRED_AT_ONCE])
}

fn moment(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}

#[test]
fn only_finished_jobs_expire_by_age_or_for_room() {
    let mut connection = Connection::open_in_memory().unwrap();
    super::migrate(&mut connection, &super::MIGRATIONS).unwrap();
    for (name, finished_at) in [("old", Some(10)), ("new", Some(30)), ("waiting", None)] {
        let job = NewJob {
            token: Token(name.into()),
            api: "own",
            client: 0,
            received_at: moment(0),
            callback: None,
        };
        insert(
            &connection,
            &job,
            Some(&"{}".into()),
            finished_at.map(|at| (moment(at), &b"1"[..])),
        )
        .unwrap();
    }
    let left = |size| {
        expire(&connection, moment(20), size).unwrap();
        let requests: i64 =
            connection.query_row("SELECT count(*) FROM requests", [], |row| row.get(0)).unwrap();
        let (tokens, total) = page(&connection, "own", 0, 9).unwrap();
        assert_eq!(requests, total);
        Vec::from_iter(tokens.into_iter().map(|it| it.0))
    };
    assert_eq!(left(ByteSize::mib(1)), ["waiting", "new"]);
    assert_eq!(left(ByteSize(1)), ["waiting"]);
}
