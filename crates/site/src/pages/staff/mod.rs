//! Staff's pages, and what they do there.

pub mod decisions;
pub mod overview;
pub mod people;
pub mod rejudging;

use axum::http::StatusCode;
use judge_server::{Refusal, Survives};
use rusqlite::Connection;

use crate::records::{Update, tables};
use crate::view::Audience;
use crate::visit::Visit;

/// The one way in which staff change a round, so that each act is recorded with its change. `write` is given the
/// round's key, and says how many rows it changed. `what` follows the name of whoever did it.
pub async fn act(
    visit: &Visit,
    audience: Audience,
    what: String,
    write: impl FnOnce(&Connection, &str) -> rusqlite::Result<usize> + Send + 'static,
) -> Result<(), Refusal> {
    let (round, id) = (visit.round()?, visit.person()?.id.clone());
    let done = visit.site.views.change(
        Survives::PowerCut,
        &round.setup.key,
        audience,
        move |connection, key| {
            if write(connection, key)? == 0 {
                return Ok((false, Update::Nothing));
            }
            tables::record_act(connection, Some(&id), Some(key), &what)?;
            Ok((true, Update::All(tables::round(connection, key)?)))
        },
    );
    if done.await? { Ok(()) } else { Err(outdated()) }
}

pub fn outdated() -> Refusal {
    Refusal::new(
        StatusCode::CONFLICT,
        "that has changed meanwhile, so nothing was done; load the page again",
    )
}
