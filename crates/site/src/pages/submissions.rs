//! One's own submissions, or for staff everyone's.

use std::sync::Arc;

use askama::Template;
use judge_files::Blob;
use judge_model::{Verdict, decode};
use judge_report::html::parts::{self, Details};
use judge_report::terminal::figures::points;
use judge_server::Refusal;

use super::{Page, Status, download, links};
use crate::records::tables::{self, STANDING};
use crate::records::{Outcome, Submission};
use crate::routes::Answer;
use crate::site::blocking;
use crate::standings::RoundView;
use crate::visit::Visit;

const ON_A_PAGE: usize = 100;
const FILTERS: [&str; 5] = ["person", "problem", "verdict", "language", "test"];

#[derive(Template)]
#[template(path = "submission_table.html")]
pub struct Table<'a> {
    pub round: &'a RoundView,
    pub rows: Vec<Listed<'a>>,
    pub names_people: bool,
    pub names_problems: bool,
}

pub struct Listed<'a> {
    submission: &'a Submission,
    url: String,
    time: String,
    status: Status,
    score: String,
}

/// A value, its words, and whether it is chosen.
type Choice = (String, String, bool);

#[derive(Template)]
#[template(path = "submissions.html")]
struct List<'a> {
    round: &'a RoundView,
    /// Each has its name, its label, and its choices.
    filters: Vec<(&'static str, &'static str, Vec<Choice>)>,
    failed_test: &'a str,
    count: usize,
    table: Table<'a>,
    older_url: Option<String>,
}

#[derive(Template)]
#[template(path = "submission.html")]
struct One<'a> {
    round: &'a RoundView,
    listed: Listed<'a>,
    is_for_staff: bool,
    /// It shows a rejudging's result, which does not stand.
    is_proposed: bool,
    is_pending: bool,
    is_stale: bool,
    notes: Vec<String>,
    terms: String,
    details: String,
    /// Each has its name, its URL and, unless it is an output, its text as HTML.
    files: Vec<(String, String, String)>,
}

impl<'a> Table<'a> {
    pub fn of(
        visit: &Visit,
        round: &'a RoundView,
        submissions: impl Iterator<Item = &'a Submission>,
    ) -> Self {
        let rows = submissions.map(|it| Listed::of(round, it, visit.is_staff())).collect();
        Self { round, rows, names_people: visit.is_staff(), names_problems: true }
    }
}

impl<'a> Listed<'a> {
    fn of(round: &RoundView, submission: &'a Submission, is_for_staff: bool) -> Self {
        Self {
            submission,
            url: round.submission_url(submission.id),
            time: round.zone.to_datetime(submission.received_at).strftime("%b %-d %T").to_string(),
            status: Status::of(submission.outcome.as_deref(), is_for_staff),
            score: score(round, submission),
        }
    }
}

/// Empty where there is none, or the rules have no use for one.
pub fn score(round: &RoundView, submission: &Submission) -> String {
    let most = round.setup.problem(&submission.problem).and_then(|(_, it)| it.max_score);
    let earned = round
        .earned(submission, submission.brief_result())
        .and_then(|it| it.score)
        .filter(|_| !round.is_icpc());
    let out_of = most.map(|it| format!(" / {}", points(it, None))).unwrap_or_default();
    earned.map(|it| points(it, most) + &out_of).unwrap_or_default()
}

pub async fn list(visit: Arc<Visit>) -> Answer {
    let (round, caller) = (visit.round()?, visit.person()?);
    let [person, problem, verdict, language, failed_test] = FILTERS
        .map(|name| if caller.is_staff || name == "problem" { visit.query.get(name) } else { "" });
    let person = &*person.to_lowercase();
    let is_own = |it: &&Submission| {
        caller.is_staff || (it.person == caller.key && visit.sees_problems(round))
    };
    let all =
        Vec::from_iter(round.records.submissions.values().rev().map(|it| &**it).filter(is_own));
    let code = |it: &Submission| it.outcome.as_ref().map_or("queued", |it| it.verdict.code());
    let fits = |it: &&Submission| {
        let pairs = [
            (person, &*it.person),
            (problem, &it.problem),
            (verdict, code(it)),
            (language, it.shown_language().unwrap_or_default()),
        ];
        pairs.iter().all(|(wanted, own)| wanted.is_empty() || wanted == own)
            && (failed_test.is_empty()
                || it.outcome.iter().flat_map(|it| &it.failed).any(|it| it == failed_test))
    };
    let fitting = Vec::from_iter(all.iter().copied().filter(fits));
    let before = visit.query.get("before").parse().unwrap_or(i64::MAX);
    let older = &fitting[fitting.partition_point(|it| it.id >= before)..];
    let older_url = older.get(ON_A_PAGE).map(|next| {
        let kept = FILTERS.map(|name| format!("{name}={}", links::encoded(visit.query.get(name))));
        format!("?{}&before={}", kept.join("&"), next.id + 1)
    });
    let choices =
        |chosen: &str, value: &dyn Fn(&Submission) -> String, words: &dyn Fn(&str) -> String| {
            let values =
                all.iter().map(|it| value(it)).chain([chosen.into()]).filter(|it| !it.is_empty());
            let values = std::collections::BTreeSet::from_iter(values);
            let mut choices =
                Vec::from_iter(values.into_iter().map(|it| (it.clone(), words(&it), it == chosen)));
            choices.sort_by(|a, b| judge_model::natural_order(&a.1, &b.1));
            choices
        };
    let title =
        |id: &str| if visit.sees_problems(round) { round.setup.title(id) } else { id.into() };
    let mut filters =
        vec![("problem", "Problem", choices(problem, &|it| it.problem.clone(), &title))];
    if caller.is_staff {
        filters.extend([
            (
                "person",
                "Person",
                choices(person, &|it| it.person.clone(), &|id| {
                    round.setup.people.name_of(id).into()
                }),
            ),
            ("verdict", "Verdict", choices(verdict, &|it| code(it).into(), &|it| it.into())),
            (
                "language",
                "Language",
                choices(language, &|it| it.shown_language().unwrap_or_default().into(), &|it| {
                    it.into()
                }),
            ),
        ]);
    }
    let table = Table::of(&visit, round, older.iter().copied().take(ON_A_PAGE));
    let body = List { round, filters, failed_test, count: fitting.len(), table, older_url };
    Ok(Page::new("Submissions", "/submissions", &body).send(&visit))
}

pub async fn one(visit: Arc<Visit>) -> Answer {
    let (round, submission) = visit.submission()?;
    let (id, is_judged) = (submission.id, submission.outcome.is_some());
    let open = round
        .records
        .rejudging
        .as_ref()
        .filter(|_| visit.is_staff() && !visit.query.get("rejudged").is_empty());
    let rejudging = open.map_or(STANDING, |it| it.id);
    let read = visit
        .site
        .store
        .read(move |it| Ok((tables::files(it, id)?, tables::result(it, id, rejudging)?)));
    let (files, result) = read.await?;
    let show = move || {
        let ((round, known), is_for_staff) = (visit.submission()?, visit.is_staff());
        let result = result.filter(|_| is_judged);
        // The store may be ahead of the view, and the page is to agree with itself.
        let outcome = result.as_ref().map(|it| Arc::new(Outcome::of(it, String::new())));
        let submission = &Submission { outcome, ..known.clone() };
        let (entry, problem) = round.setup.problem(&submission.problem).unzip();
        let details =
            result.as_ref().zip(problem).and_then(|(result, problem)| match result.verdict {
                _ if is_for_staff => Some(Details::for_staff(result, problem)),
                Verdict::Je => None,
                _ => {
                    Some(Details::for_contestant(result, problem, round.reveals_secrets(visit.now)))
                }
            });
        let file = |(name, contents): (String, Vec<u8>)| {
            let text = decode(&Blob::from(contents).into_text().to_vec().unwrap_or_default());
            let is_shown = !visit.is_refresh() && entry.is_none_or(|it| !it.takes_outputs());
            let html = if is_shown { parts::source(&name, &text) } else { String::new() };
            (
                name.clone(),
                format!("{}/files/{}", round.submission_url(id), links::encoded(&name)),
                html,
            )
        };
        let body = One {
            round,
            listed: Listed::of(round, submission, is_for_staff),
            is_for_staff,
            is_proposed: rejudging != STANDING,
            is_pending: submission.has_judge_error(),
            is_stale: is_for_staff && rejudging == STANDING && round.is_stale(known),
            notes: round
                .earned(submission, submission.brief_result())
                .map(|it| it.notes)
                .unwrap_or_default(),
            terms: details
                .as_ref()
                .map_or(submission.shown_language().unwrap_or_default(), Details::terms)
                .into(),
            details: details.as_ref().map(Details::html).unwrap_or_default(),
            files: files.into_iter().map(file).collect(),
        };
        Ok(Page::new(&format!("Submission {id}"), "/submissions", &body).send(&visit))
    };
    blocking(show).await?
}

pub async fn file(visit: Arc<Visit>) -> Answer {
    let (id, name) = (visit.submission()?.1.id, visit.parameter("name"));
    let contents = visit.site.store.read(move |it| tables::files(it, id)).await?.remove(name);
    Ok(download(
        name,
        contents.ok_or_else(|| Refusal::not_found("the submission has no such file"))?.into(),
    ))
}
