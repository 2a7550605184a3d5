//! Results as JUnit XML, by the schema of Jenkins' xUnit plugin (junit-10.xsd).

use judge_authoring::verify::Kind;
use judge_model::{Diagnostic, Mismatch, Report, Severity, SubmissionResult, TestResult, Verdict};

use crate::entrants::entrants;
use crate::remarks::{why_partial, why_skipped};
use crate::terminal::escape;
use crate::verified::outcome::{Standing, finding_name};

pub const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\"";

struct Suite {
    name: String,
    cases: Vec<Case>,
}

#[derive(Default)]
struct Case {
    name: String,
    seconds: f64,
    status: Status,
    /// A verdict, or the name of a finding.
    kind: String,
    message: String,
    details: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Passed,
    Skipped,
    Failure,
    Error,
}

pub fn document(report: &Report) -> String {
    let mut suites: Vec<Suite> =
        report.results.iter().filter(|result| result.as_expected.is_none()).map(tested).collect();
    for problem in &report.problems {
        let own = report.results.iter().filter(|result| result.problem == problem.id);
        let cases = own.filter_map(|result| {
            Some(verified_solution(result, Standing::of(result, &report.diagnostics)?))
        });
        suites.push(Suite { name: problem.id.clone(), cases: cases.collect() });
    }
    suites.push(Suite { name: "grades".into(), cases: noted_grades(report) });
    let partial = why_partial(&report.partial).map(|why| skipped("partial results", why));
    let cases = partial.into_iter().chain(report.diagnostics.iter().map(diagnosed)).collect();
    suites.push(Suite { name: "diagnostics".into(), cases });
    suites.retain(|suite| !suite.cases.is_empty());
    if suites.is_empty() {
        // CI systems take a report without tests for a broken build.
        let case = Case { name: "nothing to report".into(), ..Case::default() };
        suites.push(Suite { name: "diagnostics".into(), cases: vec![case] });
    }
    let all = suites.iter().flat_map(|suite| &suite.cases);
    let body: String = suites.iter().map(Suite::xml).collect();
    format!("{START} {}>\n{body}</testsuites>\n", totals(all))
}

/// What the teacher's rules changed or left open. None of it fails a build.
fn noted_grades(report: &Report) -> Vec<Case> {
    let mut cases = Vec::new();
    for entrant in entrants(report) {
        cases.extend(entrant.notes().into_iter().map(|(problem, message)| Case {
            name: problem.map_or(entrant.name.into(), |id| format!("{}: {id}", entrant.name)),
            status: if entrant.incomplete { Status::Skipped } else { Status::Passed },
            kind: "note".into(),
            message,
            ..Case::default()
        }));
    }
    cases
}

fn status_of(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Ac => Status::Passed,
        Verdict::Skip => Status::Skipped,
        Verdict::Je => Status::Error,
        _ => Status::Failure,
    }
}

fn tested(result: &SubmissionResult) -> Suite {
    let overall = status_of(result.verdict);
    let mut cases: Vec<Case> = result.tests.iter().map(test_case).collect();
    for (case, test) in
        cases.iter_mut().zip(&result.tests).filter(|(it, _)| it.status == Status::Skipped)
    {
        let why = if test.unanswered { &test.message } else { why_skipped(result) };
        case.message = headline(Verdict::Skip, why);
    }
    // Some formats accept a submission that fails a test, such as a sample.
    for case in
        cases.iter_mut().filter(|case| case.status == Status::Failure && overall == Status::Passed)
    {
        case.status = Status::Passed;
    }
    if cases.iter().all(|case| case.status != overall) {
        let name = if cases.is_empty() { "build" } else { "verdict" };
        cases.push(Case { name: name.into(), ..whole(result) });
    }
    Suite { name: result.submission.clone(), cases }
}

fn skipped(name: &str, message: String) -> Case {
    Case { name: name.into(), status: Status::Skipped, message, ..Case::default() }
}

fn test_case(test: &TestResult) -> Case {
    let place = |at: &Mismatch| format!("at line {}, column {} of the output", at.line, at.column);
    let mismatch = test.mismatch.as_ref().map(place);
    let stderr = test.verdict.is_failure().then_some(&test.stderr).filter(|text| !text.is_empty());
    let details = [mismatch, test.hint.clone(), stderr.map(|text| format!("stderr:\n{text}"))];
    Case {
        name: test.name.clone(),
        seconds: test.cpu_ms.unwrap_or(0.0) / 1000.0,
        status: status_of(test.verdict),
        kind: test.verdict.to_string(),
        message: headline(test.verdict, &test.message),
        details: lines([Some(test.message.clone())].into_iter().chain(details)),
    }
}

/// One case for all of a submission's tests.
fn whole(result: &SubmissionResult) -> Case {
    let deciding =
        result.tests.iter().find(|it| it.verdict == result.verdict && it.verdict.is_failure());
    let (message, details) = match deciding.map(test_case) {
        Some(test) => (format!("{} (test {})", test.message, test.name), test.details),
        None => (
            headline(result.verdict, &result.message),
            lines([Some(result.message.clone()), result.hint.clone()]),
        ),
    };
    Case {
        name: result.submission.clone(),
        seconds: 0.0,
        status: status_of(result.verdict),
        kind: result.verdict.to_string(),
        message,
        details,
    }
}

fn verified_solution(result: &SubmissionResult, standing: Standing) -> Case {
    let case = whole(result);
    let status = match standing {
        Standing::Unjudged => Status::Error,
        Standing::Met => Status::Passed,
        Standing::Undecided => Status::Skipped,
        Standing::Missed => Status::Failure,
    };
    let seconds = result.tests.iter().filter_map(|test| test.cpu_ms).sum::<f64>() / 1000.0;
    Case { status, seconds, message: format!("{}: {}", standing.words(), case.message), ..case }
}

/// A warning never fails a command, so it must not fail a build.
fn diagnosed(diagnostic: &Diagnostic) -> Case {
    let finding = finding_name(diagnostic);
    let status = match (diagnostic.severity, finding) {
        (Severity::Warning, _) => Status::Skipped,
        (_, Some(name)) if name != Kind::JudgeError.to_string() => Status::Failure,
        _ => Status::Error,
    };
    Case {
        name: diagnostic.to_string(),
        seconds: 0.0,
        status,
        kind: finding.unwrap_or("error").into(),
        message: diagnostic.message.clone(),
        details: diagnostic.quote.clone().unwrap_or_default(),
    }
}

fn headline(verdict: Verdict, message: &str) -> String {
    message.lines().next().map_or(verdict.to_string(), |line| format!("{verdict}: {line}"))
}

fn lines(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

impl Suite {
    fn xml(&self) -> String {
        let name = attribute(&self.name);
        let skipped = self.cases.iter().filter(|case| case.status == Status::Skipped).count();
        let cases: String = self.cases.iter().map(|case| case.xml(&name)).collect();
        let totals = totals(self.cases.iter());
        format!(
            "  <testsuite name=\"{name}\" {totals} skipped=\"{skipped}\">\n{cases}  </testsuite>\n"
        )
    }
}

impl Case {
    fn xml(&self, suite: &str) -> String {
        let (kind, message, details) =
            (attribute(&self.kind), attribute(&self.message), text(&self.details));
        let fault = |tag| format!("<{tag} type=\"{kind}\" message=\"{message}\">{details}</{tag}>");
        let is_plain = self.kind.is_empty() || self.kind == Verdict::Ac.code();
        let inner = match self.status {
            Status::Passed if is_plain => String::new(),
            Status::Passed => format!("<system-out>{message}</system-out>"),
            Status::Skipped => format!("<skipped message=\"{message}\"/>"),
            Status::Failure => fault("failure"),
            Status::Error => fault("error"),
        };
        let (name, seconds) = (attribute(&self.name), self.seconds + 0.0);
        format!(
            "    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{seconds:.3}\">{inner}</testcase>\n"
        )
    }
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let count = |status| cases.clone().filter(|case| case.status == status).count();
    let (failures, errors) = (count(Status::Failure), count(Status::Error));
    let seconds = cases.clone().fold(0.0, |sum, case| sum + case.seconds);
    let tests = cases.count();
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" time=\"{seconds:.3}\"")
}

fn attribute(value: &str) -> String {
    text(value).replace('\n', "&#10;").replace('\t', "&#9;")
}

/// XML 1.0 has no way to write most control characters, so they are spelled out.
fn text(value: &str) -> String {
    let mut xml = String::with_capacity(value.len());
    for character in value.chars() {
        match character {
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '&' => xml += "&amp;",
            '"' => xml += "&quot;",
            '\n' | '\t' => xml.push(character),
            '\u{FFFE}' | '\u{FFFF}' => xml.push(char::REPLACEMENT_CHARACTER),
            _ if character.is_control() => xml += &text(&escape(&character.to_string())),
            _ => xml.push(character),
        }
    }
    xml
}
