//! What is around every page: the tabs, the clock, and what is new.

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use jiff::SignedDuration;
use judge_model::{Severity, counted};

use super::clock::Clock;
use super::render;
use crate::assets::VERSION;
use crate::setup::Person;
use crate::standings::RoundView;
use crate::visit::Visit;

const MOST_NEWS: usize = 3;
const NEWS_LAST: SignedDuration = SignedDuration::from_hours(7 * 24);

pub struct Page {
    pub title: String,
    pub body: String,
    /// The end of the URL of the round's tab that it is under.
    pub tab: &'static str,
    /// It shows nothing of whoever is logged in.
    pub is_public: bool,
    /// It changes with what others do, so its script asks for it again and again.
    pub is_polled: bool,
}

#[derive(Template)]
#[template(path = "frame.html")]
struct Frame<'a> {
    page: Page,
    version: &'a str,
    now: i64,
    /// What its stream of events goes on from.
    last_change: u64,
    person: Option<&'a Person>,
    round: Option<&'a RoundView>,
    tabs: Vec<(&'static str, &'static str)>,
    clock: Option<Clock>,
    /// For staff. Each has its link.
    alerts: Vec<(String, String)>,
    news: Vec<News<'a>>,
}

struct News<'a> {
    url: String,
    label: String,
    question: Option<&'a str>,
    text: &'a str,
    written_at: i64,
}

#[derive(Template)]
#[template(
    source = r#"<h1>{{ title }}</h1><div id="answer">{{ answer|safe }}</div>"#,
    ext = "html"
)]
struct Answered<'a> {
    title: &'a str,
    answer: String,
}

impl Page {
    pub fn new(title: &str, tab: &'static str, body: &impl Template) -> Self {
        Self { title: title.into(), body: render(body), tab, is_public: false, is_polled: false }
    }

    /// To a form. The script shows it beneath that.
    pub fn answer(title: &str, answer: &impl Template) -> Self {
        Self::new(title, "none", &Answered { title, answer: render(answer) })
    }

    pub fn send(self, visit: &Visit) -> Response {
        let person = visit.caller.as_deref().filter(|_| !self.is_public);
        let round =
            visit.round().ok().map(|it| &**it).filter(|it| person.is_some() || it.public.is_some());
        let is_staff = person.is_some_and(|it| it.is_staff);
        let tabs = [
            ("Problems", "", true),
            ("Submissions", "/submissions", true),
            ("Scoreboard", "/scoreboard", is_staff || round.is_some_and(|it| it.public.is_some())),
            ("Messages", "/messages", true),
            ("People", "/people", is_staff),
            ("Staff", "/staff", is_staff),
        ];
        let problem = visit.problem().ok().map(|(_, entry, _)| entry.id.as_str());
        let frame = Frame {
            version: &VERSION,
            now: jiff::Timestamp::now().as_millisecond(),
            last_change: person.map_or(0, |it| visit.view.last_change_for(it)),
            tabs: tabs
                .into_iter()
                .filter(|it| it.2 && person.is_some())
                .map(|it| (it.0, it.1))
                .collect(),
            clock: round.map(|it| Clock::of(it, person, problem, visit.now)),
            alerts: if is_staff { alerts(visit) } else { Vec::new() },
            news: person.filter(|_| !is_staff).map(|it| news(visit, it)).unwrap_or_default(),
            page: self,
            person,
            round,
        };
        Html(render(&frame)).into_response()
    }
}

fn alerts(visit: &Visit) -> Vec<(String, String)> {
    let mut alerts = Vec::new();
    for round in &visit.view.rounds {
        let (name, records) = (&round.rules().name, &round.records);
        let failed = records.submissions.values().filter(|it| it.has_judge_error()).count();
        let stale = round.counted().filter(|it| round.is_stale(it)).count();
        let unanswered = records.messages.iter().filter(|it| it.answer.is_none()).count();
        for (count, noun, end, page) in [
            (failed, "judge error", "", "staff"),
            (stale, "verdict", " from before a problem changed", "staff"),
            (unanswered, "question", " to answer", "messages"),
        ] {
            alerts.extend((count > 0).then(|| {
                (
                    format!("{name}: {}{end}", counted(count, noun)),
                    format!("{}/{page}", round.url()),
                )
            }));
        }
    }
    let faults =
        visit.view.setup.faults().iter().filter(|it| it.severity == Severity::Error).count();
    alerts.extend(
        (faults > 0)
            .then(|| (format!("{} in the workspace", counted(faults, "fault")), "/".into())),
    );
    alerts
}

fn news<'a>(visit: &'a Visit, person: &Person) -> Vec<News<'a>> {
    let mut all = Vec::new();
    for round in &visit.view.rounds {
        let recent =
            round.records.messages.iter().take_while(|it| it.written_at > visit.now - NEWS_LAST);
        for message in recent.filter(|it| it.is_shown_to(person, visit.sees_problems(round))) {
            all.extend(message.answer.as_deref().map(|text| News {
                url: format!("{}/messages", round.url()),
                label: format!(
                    "{} in {}",
                    if message.question.is_some() { "Answer" } else { "Announcement" },
                    round.rules().name
                ),
                question: message.question.as_deref(),
                text,
                written_at: message.written_at.as_millisecond(),
            }));
        }
    }
    all.sort_by_key(|it| -it.written_at);
    all.truncate(MOST_NEWS);
    all
}
