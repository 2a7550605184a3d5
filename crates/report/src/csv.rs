//! The gradebook: contestants by problems, for a spreadsheet.

use judge_model::{Report, Verdict};

use crate::compared::{ScoreComparison, SolutionTotals, TestScores, compare, percent, raw_score};
use crate::entrants::{Entrant, contest_columns, entrants};
use crate::remarks::why_partial;
use crate::terminal::escape;
use crate::terminal::figures::points;
use crate::verified::outcome::Standing;

/// Without the byte order mark, Excel reads the file in the system's code page.
pub const START: &str = "\u{FEFF}contestant,";

/// The columns for a scored problem, before one for each of its tests.
const COMPARED: [&str; 6] = ["relative", "wins", "losses", "ties", "failed", "differs most"];
const MOST_DIFFERENT: usize = 5;

/// A teacher's adjustments may start in the same way.
pub fn is_gradebook(head: &[u8]) -> bool {
    let header = head.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let is_cut_off = header.len() == head.len() && header.len() as u64 >= judge_files::Blob::SMALL;
    header.starts_with(START.as_bytes())
        && (is_cut_off || header.ends_with(b",total,incomplete,notes"))
}

pub fn gradebook(report: &Report) -> Vec<u8> {
    let ids = report.problems.iter().map(|problem| text_cell(&problem.id));
    let ids = report.roster.iter().map(|_| "id".to_owned()).chain(ids);
    let ids = ids.chain(contest_columns(report).iter().map(|(name, _)| (*name).into()));
    let comparisons = compare(report);
    let ids =
        ids.chain(comparisons.iter().flat_map(|it| compared_heads(it, comparisons.len() > 1)));
    let closing = ["total", "incomplete", "notes"].map(String::from);
    let rows = entrants(report).into_iter().map(|entrant| row(&entrant, report, &comparisons));
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(Vec::from(START));
    for row in [ids.chain(closing).collect()].into_iter().chain(rows) {
        writer.write_record(row).expect("memory can be written");
    }
    writer.into_inner().expect("memory can be written")
}

fn compared_heads(comparison: &ScoreComparison, names_problem: bool) -> Vec<String> {
    let lead = if names_problem { format!("{}: ", comparison.problem) } else { String::new() };
    let tests = comparison.tests.iter().map(|test| &*test.name);
    COMPARED.into_iter().chain(tests).map(|head| text_cell(&format!("{lead}{head}"))).collect()
}

fn place_in(comparison: &ScoreComparison, entrant: &Entrant, report: &Report) -> Option<usize> {
    let own = *entrant.results.first()?;
    comparison.solutions.iter().position(|it| std::ptr::eq(own, &report.results[it.index]))
}

/// Of a solution that is compared, its total if it has one.
fn compared_total(
    entrant: &Entrant,
    report: &Report,
    comparisons: &[ScoreComparison],
) -> Option<Option<f64>> {
    comparisons.iter().find_map(|it| Some(it.solutions[place_in(it, entrant, report)?].total))
}

/// Empty for a solution to another problem.
fn compared_cells(comparison: &ScoreComparison, entrant: &Entrant, report: &Report) -> Vec<String> {
    let Some(own) = place_in(comparison, entrant, report) else {
        return vec![String::new(); COMPARED.len() + comparison.tests.len()];
    };
    let SolutionTotals { relative, wins, losses, ties, failed, .. } = comparison.solutions[own];
    let counts = [wins, losses, ties, Some(failed)]
        .map(|count| count.map(|it| it.to_string()).unwrap_or_default());
    let gap = |test: &TestScores| (test.relative[own] - test.relative[0]).abs();
    let mut tests = comparison.most_different();
    tests.retain(|test| test.scores[own] != test.scores[0]);
    tests.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
    let names = Vec::from_iter(tests.iter().take(MOST_DIFFERENT).map(|test| &*test.name));
    let scores = comparison.tests.iter().map(|test| test.shown(own));
    [percent(relative)]
        .into_iter()
        .chain(counts)
        .chain([text_cell(&names.join(" | "))])
        .chain(scores)
        .collect()
}

fn row(entrant: &Entrant, report: &Report, comparisons: &[ScoreComparison]) -> Vec<String> {
    let scores = report.problems.iter().map(|problem| {
        match (entrant.score(problem), entrant.best(problem)) {
            (Some(_), Some((best, _)))
                if compared_total(entrant, report, comparisons) == Some(None) =>
            {
                best.verdict.to_string()
            }
            (Some((score, most)), _) => points(score, most),
            (_, Some((best, _))) if best.score.is_none() => Verdict::Je.to_string(),
            (_, best) => best.map(|(best, _)| best.verdict.to_string()).unwrap_or_default(),
        }
    });
    let id =
        entrant.contestant.filter(|it| it.on_roster == Some(true)).and_then(|it| it.id.as_deref());
    let id = report.roster.iter().map(|_| text_cell(id.unwrap_or_default()));
    let standing = contest_columns(report).iter().map(|(_, of)| {
        entrant.contestant.and_then(of).map(|it| it.to_string()).unwrap_or_default()
    });
    let closing = [
        match compared_total(entrant, report, comparisons) {
            Some(total) => total.map(raw_score).unwrap_or_default(),
            None => entrant.shown_total(&report.problems).unwrap_or_default(),
        },
        if entrant.incomplete { "yes" } else { "" }.to_owned(),
        text_cell(&notes(entrant, report).join(" | ")),
    ];
    [text_cell(entrant.name)]
        .into_iter()
        .chain(id)
        .chain(scores)
        .chain(standing)
        .chain(comparisons.iter().flat_map(|it| compared_cells(it, entrant, report)))
        .chain(closing)
        .collect()
}

fn notes(entrant: &Entrant, report: &Report) -> Vec<String> {
    let unscored = entrant.results.iter().filter(|result| result.score.is_none());
    let mut notes =
        Vec::from_iter(why_partial(&entrant.partial).map(|why| format!("partial: {why}")));
    notes.extend(unscored.map(|result| format!("judge error: {}", result.submission)));
    let noted = |(problem, note): (Option<&str>, String)| {
        problem.map_or(note.clone(), |id| format!("{id}: {note}"))
    };
    notes.extend(entrant.notes().into_iter().map(noted));
    for result in &entrant.results {
        let Some(standing) = Standing::of(result, &report.diagnostics) else { continue };
        notes.push(format!("{}: {}", standing.words(), result.verdict));
    }
    let own = report.not_graded.iter().filter(|it| it.contestant.as_deref() == Some(entrant.name));
    notes.extend(own.map(|it| format!("not graded: {} ({})", it.file, it.reason)));
    let missing = report.problems.iter().filter(|problem| entrant.best(problem).is_none());
    let missing: Vec<&str> = missing.map(|problem| problem.id.as_str()).collect();
    if !missing.is_empty() && entrant.results.iter().all(|result| result.contestant.is_some()) {
        notes.push(format!("{} for {}", entrant.gap(), missing.join(", ")));
    }
    for (best, count) in report.problems.iter().filter_map(|problem| entrant.best(problem)) {
        notes.extend(
            (count > 1).then(|| format!("{} of {count}: {}", entrant.choice, best.submission)),
        );
    }
    let lowest = report.problems.iter().filter(|problem| problem.lower_is_better);
    notes.extend(lowest.map(|problem| format!("lower is better for {}", problem.id)));
    notes
}

/// An apostrophe goes before whatever a spreadsheet would compute or convert.
fn text_cell(text: &str) -> String {
    let mut cell = String::from(if stays_as_typed(text) { "" } else { "'" });
    let mut may_start_cell = false;
    for character in text.chars() {
        if may_start_cell && "=+-@＝＋－＠".contains(character) {
            cell.push('\'');
        }
        // Where the decimal mark is a comma, Excel splits lines at semicolons, even quoted ones.
        may_start_cell = character == ';' || (may_start_cell && " \"".contains(character));
        match character.is_control() {
            true => cell += &escape(&character.to_string()),
            false => cell.push(character),
        }
    }
    cell
}

fn stays_as_typed(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    // Excel shows longer numbers with an exponent.
    const MOST_DIGITS: usize = 11;
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() <= MOST_DIGITS && (text == "0" || !text.starts_with('0'));
    }
    let text = text.to_lowercase();
    let word = text.trim_end_matches(|it: char| it.is_ascii_digit() || " -/.,".contains(it));
    let is_date = (3..text.len()).contains(&word.len())
        && MONTHS.split(' ').any(|month| month.starts_with(word));
    text.starts_with(char::is_alphabetic) && !is_date && text != "true" && text != "false"
}

#[test]
fn only_what_a_spreadsheet_would_change_is_marked_as_text() {
    for plain in ["", "ada", "Zoë O'Neil", "山田　太郎", "20231234", "0", "May", "mark2", "a-1"]
    {
        assert_eq!(text_cell(plain), plain);
    }
    let changed =
        "=1+1|+1|-1|@SUM(A1)| =1|＝1|007|1-2|1e5|1.10|123456789012|TRUE|sept2|Mar-1|'a|#N/A";
    for text in changed.split('|') {
        assert_eq!(text_cell(text), format!("'{text}"));
    }
    assert_eq!(text_cell("\t=1\r\n\x1B[2J"), r"'\t=1\r\n\x1B[2J");
    assert_eq!(text_cell("a;=1; \"@b;c-d"), "a;'=1; \"'@b;c-d");
}
