//! The close of `judge grade`: contestants by problems.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use judge_model::{NotGraded, ProblemSummary, Report, Rules, SubmissionResult, Verdict, counted};

use super::figures::{points, tally};
use super::layout::{abridge, left, paragraph, right, width};
use super::renderer::{Detail, Renderer};
use super::style::{self, BOLD, DIM, WARNING, paint};
use super::table::{Align, GAP, Table};
use super::visible::escape;
use crate::entrants::{
    ContestColumn, Entrant, contest_columns, entrants, is_higher_better, max_total,
};
use crate::remarks::{ON_PENDING, on_round, on_score, why_partial, why_skipped};

const NOTHING: &str = "-";
const SEVERAL: &str = "*";
const INCOMPLETE: &str = "+";
const PENDING: &str = "?";
const MOST_NOT_GRADED: usize = 20;

impl Renderer {
    pub fn scoreboard(&self, report: &Report) -> String {
        let mut entrants = entrants(report);
        entrants.sort_by_key(|it| it.contestant.map(|it| (Reverse(it.solved), it.rank)).ok_or(()));
        let parts = [
            self.not_graded(&entrants, report),
            report
                .round
                .iter()
                .map(|it| paragraph("", &paint(BOLD, on_round(it)), self.width))
                .collect(),
            self.tables(&entrants, report) + &self.footnotes(&entrants, report),
            self.notes(&entrants),
            self.summary(report),
        ];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n{part}")).collect()
    }

    pub fn conditions(&self, report: &Report) -> String {
        let (isolation, accounting) = (report.isolation, report.accounting);
        let tests = || report.results.iter().flat_map(|result| &result.tests);
        let runs = tests().filter(|test| test.cpu_ms.is_some()).count();
        let reused = tests().filter(|test| test.cached).count();
        let reuse =
            format!("= {reused} of {} reused; --fresh runs them again", counted(runs, "run"));
        let conditions = format!("isolation: {isolation} · accounting: {accounting}");
        let lines = [(reused > 0).then_some(reuse), Some(conditions)];
        let lead = paint(WARNING, "Partial results:") + " ";
        let partial = why_partial(&report.partial).map(|why| paragraph(&lead, &why, self.width));
        let lines = lines.into_iter().flatten().map(|text| paint(DIM, text) + "\n");
        partial.into_iter().chain(lines).collect()
    }

    /// A long list is cut to the files that may be why someone has no result.
    fn not_graded(&self, entrants: &[Entrant], report: &Report) -> String {
        let files = &report.not_graded;
        if files.is_empty() {
            return String::new();
        }
        let has_gap =
            |entrant: &&Entrant| report.problems.iter().any(|it| entrant.best(it).is_none());
        let with_gaps: HashSet<&str> = entrants.iter().filter(has_gap).map(|it| it.name).collect();
        let is_shown = |(index, file): &(usize, &NotGraded)| {
            self.verbose()
                || *index < MOST_NOT_GRADED
                || file.unclear
                || file.contestant.as_deref().is_some_and(|name| with_gaps.contains(name))
        };
        let shown: Vec<_> = files.iter().enumerate().filter(is_shown).collect();
        let mut text = format!("{}\n", paint(WARNING, "Not graded"));
        for (_, file) in &shown {
            text += &self.set_aside(file);
        }
        if shown.len() < files.len() {
            let rest = counted(files.len() - shown.len(), "more file");
            text += &format!("  {}\n", paint(DIM, format!("-v lists {rest}")));
        }
        text
    }

    fn notes(&self, entrants: &[Entrant]) -> String {
        let mut text = String::new();
        for entrant in entrants {
            for (problem, note) in entrant.notes() {
                let subject =
                    problem.map_or(entrant.name.into(), |id| format!("{}, {id}", entrant.name));
                text += &self.located(
                    "  ",
                    Some(paint(BOLD, escape(&subject))),
                    &escape(&note.replace('\n', " ")),
                    4,
                );
            }
        }
        if text.is_empty() { text } else { format!("{}\n{text}", paint(BOLD, "Notes")) }
    }

    /// The lines are not wrapped, so that they can be copied.
    pub fn set_aside(&self, file: &NotGraded) -> String {
        let mut text =
            self.located("  ", Some(paint(BOLD, escape(&file.file))), &escape(&file.reason), 4);
        for (index, line) in file.settled_by.iter().enumerate().filter(|_| file.unclear) {
            text += &format!(
                "    {} {}\n",
                paint(DIM, if index == 0 { "add to intake.toml:" } else { "                or:" }),
                escape(line)
            );
        }
        text
    }

    /// Problems that do not fit side by side go on in further tables. The last has the totals.
    fn tables(&self, entrants: &[Entrant], report: &Report) -> String {
        let problems = &report.problems;
        if entrants.is_empty() {
            return String::new();
        }
        let longest = self.width * 2 / 5;
        let names = entrants.iter().map(|entrant| abridge(&escape(entrant.name), longest));
        let names = column(String::new(), names, paint(DIM, "out of"));
        let mut columns: Vec<_> =
            problems.iter().map(|problem| problem_column(problem, entrants, longest)).collect();
        columns.push(total_column(problems, entrants));
        columns.extend(contest_columns(report).iter().map(|it| contest_column(it, entrants)));

        let widest =
            |column: &Vec<String>| column.iter().map(|cell| width(cell)).max().unwrap_or(0);
        let widths: Vec<usize> = columns.iter().map(|column| widest(column) + GAP.len()).collect();
        let tables = bands(&widths, self.width - widest(&names)).into_iter().map(|band| {
            let mut table =
                Table::new([Align::Left].into_iter().chain(band.clone().map(|_| Align::Right)));
            // Where no score has a bound, the last row would have only its label.
            let has_foot = columns.iter().any(|it| it.last().is_some_and(|foot| !foot.is_empty()));
            for row in 0..names.len() - usize::from(!has_foot) {
                let cells = [&names].into_iter().chain(&columns[band.clone()]);
                table.row(cells.map(|column| column[row].clone()));
            }
            table.render(0, self.width)
        });
        tables.collect::<Vec<_>>().join("\n")
    }

    fn footnotes(&self, entrants: &[Entrant], report: &Report) -> String {
        let problems = &report.problems;
        let note =
            |sign: &str, text: &str| paragraph(&format!("{sign} "), &paint(DIM, text), self.width);
        let cells = entrants.iter().flat_map(|entrant| problems.iter().map(|it| entrant.best(it)));
        let mut text = String::new();
        let with_gaps =
            entrants.iter().filter(|one| problems.iter().any(|it| one.best(it).is_none()));
        if let Some(least_known) = with_gaps.min_by_key(|entrant| entrant.is_all_graded) {
            text += &note(&paint(DIM, NOTHING), least_known.gap());
        }
        let mut said = HashSet::new();
        for (best, _) in cells.clone().flatten() {
            if let Some(remark) = on_score(best).filter(|remark| said.insert(*remark)) {
                let score = best.score.map(|score| points(score, best.max_score));
                let cell =
                    format!("{} {}", style::verdict(best.verdict), score.unwrap_or_default());
                text += &note(&(cell + ":"), remark);
            }
        }
        for problem in problems.iter().filter(|problem| problem.lower_is_better) {
            let meaning = "lower is better, and only an accepted submission has a score";
            text += &note(&(abridge(&escape(&problem.id), self.width * 2 / 5) + ":"), meaning);
        }
        if !report.contestants.is_empty() && !ProblemSummary::have_total(problems, |_| true) {
            text += &note("total:", "there is none, since higher is better for other problems");
        }
        for (best, count) in cells.flatten().filter(|(_, count)| *count > 1) {
            let is_ioi = report.round.as_ref().is_some_and(|it| it.rules == Rules::Ioi);
            let counts = format!(
                "{} {} the {} of {count}",
                escape(&best.submission),
                if is_ioi { "is" } else { "counts, as" },
                entrants[0].choice
            );
            text += &note(SEVERAL, &counts);
        }
        if entrants.iter().any(Entrant::is_pending) {
            text += &note(&paint(WARNING, PENDING), &format!("incomplete: {ON_PENDING}"));
        }
        if entrants.iter().any(|entrant| entrant.incomplete && !entrant.is_pending()) {
            let sign = paint(style::of_verdict(Verdict::Je), INCOMPLETE);
            let may = if is_higher_better(problems) { "be higher" } else { "change" };
            let is_unclear = report.not_graded.iter().any(|it| it.unclear)
                || report.contestants.iter().any(|it| it.missing.is_some());
            let what = if is_unclear {
                "unclear work or a judge error (JE)"
            } else {
                "a judge error (JE)"
            };
            let meaning = format!("incomplete: {what} has no score, so it may {may}");
            text += &note(&sign, &meaning);
        }
        if text.is_empty() { text } else { format!("\n{text}") }
    }

    fn summary(&self, report: &Report) -> String {
        if report.results.is_empty() {
            return String::new();
        }
        let graded = paint(BOLD, counted(report.results.len(), "submission"));
        let verdicts = tally(report.results.iter().map(|result| result.verdict));
        let mut text = paragraph("", &format!("{graded}: {verdicts}"), self.width);
        let failures = |result: &SubmissionResult| {
            result.tests.iter().filter(|test| test.verdict.is_failure()).count()
        };
        let has_skips =
            |it: &&SubmissionResult| it.tests.iter().any(|it| it.verdict == Verdict::Skip);
        let skipping =
            report.results.iter().filter(has_skips).filter(|_| self.detail != Detail::Quiet);
        for why in BTreeSet::from_iter(skipping.map(why_skipped)) {
            let lead = style::verdict(Verdict::Skip) + " ";
            text += &paragraph(&lead, &paint(DIM, format!("not run: {why}")), self.width);
        }
        if self.detail == Detail::Normal && report.results.iter().any(|it| failures(it) > 1) {
            let note = "-v lists every test and explains every failure";
            text += &paragraph("", &paint(DIM, note), self.width);
        }
        text
    }
}

fn column(head: String, cells: impl Iterator<Item = String>, foot: String) -> Vec<String> {
    [head].into_iter().chain(cells).chain([foot]).collect()
}

fn problem_column(problem: &ProblemSummary, entrants: &[Entrant], longest: usize) -> Vec<String> {
    let cells: Vec<_> = entrants.iter().map(|entrant| entrant.best(problem)).collect();
    let score =
        |it: &Entrant| it.score(problem).map_or(String::new(), |(own, most)| points(own, most));
    let max = problem.max_score.map(|max| points(max, None)).unwrap_or_default();
    let digits = entrants.iter().map(|it| score(it).len()).fold(max.len(), usize::max);
    let verdict = |result: &SubmissionResult, count| {
        style::verdict(result.verdict) + if count > 1 { SEVERAL } else { "" }
    };
    let letters = cells.iter().flatten().map(|(result, count)| width(&verdict(result, *count)));
    let letters = letters.max().unwrap_or(0);
    let cells = cells.iter().zip(entrants).map(|(cell, entrant)| {
        let verdict = cell.map_or(paint(DIM, NOTHING), |(result, count)| verdict(result, count));
        format!(" {} {}", left(&verdict, letters.max(1)), right(&score(entrant), digits))
    });
    column(paint(BOLD, abridge(&escape(&problem.id), longest)), cells, paint(DIM, max))
}

fn total_column(problems: &[ProblemSummary], entrants: &[Entrant]) -> Vec<String> {
    let max = max_total(problems);
    let after = if entrants.iter().any(|entrant| entrant.incomplete) { " " } else { "" };
    let incomplete = paint(style::of_verdict(Verdict::Je), INCOMPLETE);
    let pending = paint(WARNING, PENDING);
    let cells = entrants.iter().map(|entrant| {
        let sign = if entrant.is_pending() { &pending } else { &incomplete };
        let total = entrant.shown_total(problems).map(|it| paint(BOLD, it)).unwrap_or_default();
        total + if entrant.incomplete { sign } else { after }
    });
    let foot = max.map(|max| paint(DIM, points(max, None)) + after).unwrap_or_default();
    column(format!(" {}{after}", paint(BOLD, "total")), cells, foot)
}

fn contest_column((name, of): &ContestColumn, entrants: &[Entrant]) -> Vec<String> {
    let cell = |it: &Entrant| {
        it.contestant.and_then(of).map_or(paint(WARNING, "unknown"), |it| it.to_string())
    };
    column(paint(BOLD, name), entrants.iter().map(cell), String::new())
}

/// Splits columns into the fewest runs that each fit, as even as they can be.
fn bands(widths: &[usize], room: usize) -> Vec<Range<usize>> {
    let pack = |room: usize| {
        let mut bands: Vec<Range<usize>> = Vec::new();
        for end in 1..=widths.len() {
            let fits = |start: usize| widths[start..end].iter().sum::<usize>() <= room;
            match bands.last_mut() {
                Some(band) if fits(band.start) => band.end = end,
                _ => bands.push(end - 1..end),
            }
        }
        bands
    };
    let fewest = pack(room);
    (0..room).map(pack).find(|bands| bands.len() == fewest.len()).unwrap_or(fewest)
}
