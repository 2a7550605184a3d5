//! What needs staff's attention in a round, and the record of what they did.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use askama::Template;
use judge_model::{Moment, counted, natural_order};

use super::act;
use crate::export::DOWNLOADS;
use crate::pages::rounds::Faults;
use crate::pages::{Page, go_to, links};
use crate::records::Submission;
use crate::records::tables::{self, Act};
use crate::routes::Answer;
use crate::standings::RoundView;
use crate::view::Audience;
use crate::visit::Visit;

const MOST_ERRORS: usize = 20;
const MOST_TESTS: usize = 5;

#[derive(Template)]
#[template(path = "staff/overview.html")]
struct Overview<'a> {
    round: &'a RoundView,
    faults: Faults,
    /// Each with its cause.
    errors: Vec<(i64, &'a Submission, &'a str)>,
    unjudged: usize,
    /// Of those that count: how many have no verdict, or one from before their problem changed.
    pending: usize,

    problems: Vec<Statistics<'a>>,
    frozen_from: Option<Moment>,
    is_frozen: bool,
    downloads: [(&'static str, &'static str); 4],
}

struct Statistics<'a> {
    id: &'a str,
    judged: usize,
    accepted: usize,
    /// Those that were judged before the problem last changed.
    stale: usize,
    /// Those that fail most.
    tests: Vec<Failing<'a>>,
}

struct Failing<'a> {
    name: &'a str,
    url: String,
    submissions: usize,
    people: String,
}

#[derive(Template)]
#[template(path = "staff/acts.html")]
struct Acts<'a> {
    round: &'a RoundView,
    acts: Vec<Act>,
}

pub async fn page(visit: Arc<Visit>) -> Answer {
    let round = visit.round()?;
    let all = || round.records.submissions.values().map(|it| &**it);
    let errors = all()
        .filter(|it| it.has_judge_error())
        .filter_map(|it| Some((it.id, it, &*it.outcome.as_ref()?.cause)));

    let body = Overview {
        round,
        faults: Faults::of(&visit),
        errors: errors.take(MOST_ERRORS).collect(),
        unjudged: all().filter(|it| it.outcome.is_none()).count(),
        pending: round.counted().filter(|it| it.settled().is_none() || round.is_stale(it)).count(),

        problems: round.rules().problems.iter().map(|id| Statistics::of(round, id)).collect(),
        frozen_from: round.freeze().map(|it| round.moment(it)),
        is_frozen: round.freeze().is_some_and(|it| it <= visit.now),
        downloads: DOWNLOADS,
    };
    Ok(Page::new("Staff", "/staff", &body).send(&visit))
}

pub async fn acts(visit: Arc<Visit>) -> Answer {
    let round = visit.round()?;
    let key = round.setup.key.clone();
    let acts = visit.site.store.read(move |it| tables::acts(it, &key)).await?;
    Ok(Page::new("What staff have done", "/staff", &Acts { round, acts }).send(&visit))
}

pub async fn retry(visit: Arc<Visit>) -> Answer {
    act(&visit, Audience::Staff, "had the judge errors tried again".into(), |_, _| Ok(1)).await?;
    visit.site.judging.retry_now();
    Ok(go_to(&format!("{}/staff", visit.round()?.url())))
}

impl<'a> Statistics<'a> {
    fn of(round: &'a RoundView, id: &'a str) -> Self {
        let own = || round.counted().filter(move |it| it.problem == id);
        let judged = || own().filter_map(|it| Some((&it.person, it.settled()?)));
        let mut failures = HashMap::<_, Vec<_>>::new();
        for (person, outcome) in judged() {
            outcome
                .failed
                .iter()
                .for_each(|test| failures.entry(test.as_str()).or_default().push(person));
        }
        let mut failures = Vec::from_iter(failures);
        failures.sort_by(|a, b| b.1.len().cmp(&a.1.len()).then_with(|| natural_order(a.0, b.0)));
        let failing = |(name, people): (&'a str, Vec<_>)| Failing {
            name,
            url: format!("{}&test={}", round.submissions_url("", id), links::encoded(name)),
            submissions: people.len(),
            people: counted(HashSet::<_>::from_iter(people).len(), "contestant"),
        };
        Self {
            id,
            judged: judged().count(),
            accepted: judged().filter(|(_, it)| !it.verdict.is_failure()).count(),
            stale: own().filter(|it| round.is_stale(it)).count(),
            tests: failures.into_iter().take(MOST_TESTS).map(failing).collect(),
        }
    }
}
