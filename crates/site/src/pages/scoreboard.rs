//! The scoreboard, for those who take part and for a projector.

use std::sync::Arc;

use askama::Template;
use judge_model::Moment;

use super::{Page, links};
use crate::routes::Answer;
use crate::standings::{Board, RoundView};
use crate::visit::{Visit, forbidden};

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct Body<'a> {
    round: &'a RoundView,
    /// `None` until the round opens.
    table: Option<String>,
    frozen_from: Option<Moment>,
    is_for_staff: bool,
    is_projected: bool,
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let round = visit.round()?;
    let board = if visit.is_staff() { &round.for_staff } else { public(round)? };
    let own = visit.caller.as_ref().map(|it| format!("<tr data-id=\"{}\"", links::encoded(&it.id)));
    let marked = || {
        own.as_ref()
            .map_or(board.table.clone(), |row| board.table.replacen(row, "<tr class=\"own\"", 1))
    };
    let body = Body {
        is_for_staff: visit.is_staff(),
        ..Body::of(&visit, round, visit.sees_problems(round).then(marked))
    };
    Ok(Page { is_polled: true, ..Page::new("Scoreboard", "/scoreboard", &body) }.send(&visit))
}

/// The same for all, since staff may be logged in on the projector's computer.
pub async fn for_projector(visit: Arc<Visit>) -> Answer {
    let round = visit.round()?;
    let table = Some(public(round)?.table.clone()).filter(|_| round.has_opened(visit.now));
    let body = Body { is_projected: true, ..Body::of(&visit, round, table) };
    Ok(Page { is_polled: true, is_public: true, ..Page::new("Scoreboard", "none", &body) }
        .send(&visit))
}

fn public(round: &RoundView) -> Result<&Board, judge_server::Refusal> {
    round.public.as_ref().ok_or_else(|| forbidden("homework has no public scoreboard"))
}

impl<'a> Body<'a> {
    fn of(visit: &Visit, round: &'a RoundView, table: Option<String>) -> Self {
        let frozen_from = round.freeze().filter(|it| *it <= visit.now).map(|it| round.moment(it));
        Self { round, table, frozen_from, is_for_staff: false, is_projected: false }
    }
}
