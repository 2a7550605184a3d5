//! What staff take away from a round.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::sync::Arc;

use askama::Template;
use jiff::Timestamp;
use judge_class::rules::apply_rules;
use judge_class::{Filled, Roster, SiteList, SiteSubmission};
use judge_model::{Diagnostic, Report, SubmissionResult};
use judge_report::{csv, html};
use judge_server::{Refusal, connect, to_json};
use rusqlite::Connection;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::limits::UPLOAD;
use crate::pages::{self, Page, links};
use crate::records::Submission;
use crate::records::tables::{self, STANDING};
use crate::routes::Answer;
use crate::site::blocking;
use crate::standings::RoundView;
use crate::visit::Visit;

/// Each by its name, with what it holds.
pub const DOWNLOADS: [(&str, &str); 4] = [
    ("gradebook.csv", "A row for each contestant"),
    (
        "submissions.zip",
        "Every submission with its time, and the scores and extensions that were given here",
    ),
    ("report.html", "One page with every result, secret tests included"),
    ("results.json", "The same for scripts, and for judge report"),
];

#[derive(Template)]
#[template(path = "staff/sheet.html")]
struct Sheet {
    name: String,
    url: String,
    warnings: Vec<String>,
}

pub async fn download(visit: Arc<Visit>) -> Answer {
    let (round, name) = (visit.round()?, visit.parameter("name"));
    let own = visit.clone();
    let make = move || {
        let (round, failed) =
            (own.round()?, |error: &dyn ToString| Refusal::unavailable(error.to_string()));
        let mut connection = connect(&own.site.store_file).map_err(|it| failed(&it))?;
        // All of it is from one moment.
        let reading = connection.transaction().map_err(|it| failed(&it))?;
        let records = tables::round(&reading, &round.setup.key).map_err(|it| failed(&it))?;
        let round = &RoundView::new(round.setup.clone(), Arc::new(records));
        let whole = || {
            require_sound(round)
                .and_then(|()| whole_report(&own, round, &reading).map_err(|it| failed(&it)))
        };
        Ok(match own.parameter("name") {
            "gradebook.csv" => csv::gradebook(&whole()?),
            "report.html" => html::page(&whole()?).into(),
            "results.json" => to_json(&whole()?),
            "submissions.zip" => submissions(round, &reading).map_err(|it| failed(&it))?,
            _ => return Err(Refusal::not_found("there is no such download")),
        })
    };
    Ok(pages::download(&format!("{}-{name}", round.rules().name), blocking(make).await??.into()))
}

/// The sheet that was uploaded, or else the roster.
pub async fn fill_sheet(visit: Arc<Visit>) -> Answer {
    let (round, form) = (visit.round()?.clone(), visit.form_within(UPLOAD).await?);
    require_sound(&round)?;
    let name = format!("{}-grades.csv", round.rules().name);
    let uncounted = round.left_out();
    let fill = move || {
        let mut report = round.report(None, Submission::brief_result);
        let Some((_, sheet)) = form.files.first() else {
            mark_doubts(&round, &mut report);
            let roster = round.setup.people.roster.as_ref();
            return roster.ok_or(Diagnostic::error("there is no roster"))?.filled(&report);
        };
        let mut file =
            tempfile::Builder::new().suffix(".csv").tempfile().map_err(Diagnostic::error)?;
        file.write_all(sheet).map_err(Diagnostic::error)?;
        let roster = Roster::read(file.path())?;
        let warnings = roster.enrol(&mut report)?;
        apply_rules(&mut report, Timestamp::now());
        mark_doubts(&round, &mut report);
        let mut filled = roster.filled(&report)?;
        filled.left_out.extend(warnings.into_iter().map(|it| format!("the sheet {}", it.message)));
        Ok(filled)
    };
    let refusal = |Diagnostic { message, line, .. }| {
        Refusal::invalid(format!(
            "the sheet{}: {message}",
            line.map(|it| format!(", line {it}")).unwrap_or_default()
        ))
    };
    let Filled { contents, left_out } = blocking(fill).await?.map_err(refusal)?;
    let sheet = Sheet {
        name,
        url: links::data("text/csv", &contents),
        warnings: uncounted.into_iter().chain(left_out).collect(),
    };
    Ok(Page::answer("The platform's sheet", &sheet).send(&visit))
}

fn require_sound(round: &RoundView) -> Result<(), Refusal> {
    let refusal =
        |fault| Refusal::invalid(format!("the grades may be wrong until this is mended: {fault}"));
    round.setup.fault.as_ref().map(refusal).map_or(Ok(()), Err)
}

fn whole_report(
    visit: &Visit,
    round: &RoundView,
    connection: &Connection,
) -> rusqlite::Result<Report> {
    let mut failure = None;
    let mut report = round.report(None, |it| {
        let stored =
            tables::result(connection, it.id, STANDING).map_err(|error| failure = Some(error));
        let unjudged =
            || SubmissionResult::judge_error("", "", None, "it has not been judged yet".into());
        stored.ok().flatten().unwrap_or_else(unjudged)
    });
    if let Some(judge) = visit.site.grader.backend.local() {
        let sandbox = &judge.builder().sandbox;
        (report.isolation, report.accounting) = (sandbox.isolation(), sandbox.accounting());
    }
    mark_doubts(round, &mut report);
    report.round = Some(round.rules().clone());
    failure.map_or(Ok(report), Err)
}

/// No total is final that rests on a verdict from before its problem changed.
fn mark_doubts(round: &RoundView, report: &mut Report) {
    const NOTE: &str = "judged before the problem last changed";
    let stale = HashSet::<_>::from_iter(
        round.counted().filter(|it| round.is_stale(it)).map(Submission::label),
    );
    let doubtful = report.results.iter().filter(|it| stale.contains(&it.submission));
    let doubtful =
        HashSet::<_>::from_iter(doubtful.map(|it| (it.contestant.as_ref(), &it.problem)));
    for own in &mut report.contestants {
        for grade in own
            .grades
            .iter_mut()
            .filter(|it| !it.adjusted && doubtful.contains(&(Some(&own.name), &it.problem)))
        {
            grade.notes.push(NOTE.into());
            own.incomplete = true;
        }
    }
    let stale =
        (!stale.is_empty()).then(|| format!("{} of the submissions were {NOTE}", stale.len()));
    report.diagnostics.extend(round.left_out().into_iter().chain(stale).map(Diagnostic::warning));
}

fn submissions(
    round: &RoundView,
    connection: &Connection,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    // `judge grade` would refuse a zip that unpacks to many times its size, as outputs do.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let plain = |text: &str| {
        String::from_iter(
            text.chars().take(40).map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }),
        )
    };
    let listed = |it: &Submission| SiteSubmission {
        folder: format!("{:06}-{}-{}", it.id, plain(&it.problem), plain(&it.person)),
        contestant: round.setup.people.id_of(&it.person).into(),
        problem: it.problem.clone(),
        language: it.language.clone(),
        received_at: round.moment(it.received_at),
    };
    let list = SiteList {
        version: SiteList::VERSION,
        round: round.rules().name.clone(),
        people: round.setup.people.students().map(|it| (it.id.clone(), it.name.clone())).collect(),
        submissions: round.counted().map(listed).collect(),
        adjustments: round.decisions().collect(),
    };
    zip.start_file(SiteList::FILE, options)?;
    serde_json::to_writer_pretty(&mut zip, &list)?;
    for (submission, SiteSubmission { folder, .. }) in round.counted().zip(&list.submissions) {
        for (name, contents) in tables::files(connection, submission.id)? {
            zip.start_file(format!("{folder}/{name}"), options)?;
            zip.write_all(&contents)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
