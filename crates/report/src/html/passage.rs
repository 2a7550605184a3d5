//! Quoted text as HTML, with what cannot be seen in it spelled out: sources, inputs, diffs, dialogues.

use askama::Template;
use judge_model::{
    CompilerWarning, DialogueLine, DiffLine, Excerpt, SourceText, Speaker, TestResult, Verdict,
};

use crate::terminal::escape;

/// Of the lines of an input or an output.
const MOST_UNNUMBERED: usize = 12;

#[derive(Template)]
#[template(path = "passage.html")]
pub struct Passage {
    /// In the style sheet: `reason`, `hint`, `code`, which keeps its columns and its tabs, or `data`, where
    /// every character matters, so that tabs and spaces at the end of a line are shown.
    class: &'static str,
    label: String,
    /// Explains the signs in the margin.
    legend: String,
    lines: Vec<Line>,
}

#[derive(Default)]
struct Line {
    /// The element that sets the whole line apart.
    element: Option<&'static str>,
    margin: String,
    pieces: Vec<Piece>,
}

struct Piece {
    text: String,
    /// Our words or signs, not the file's.
    stand_in: bool,
    marked: bool,
}

impl Passage {
    pub fn code(label: &str, text: &str) -> Option<Self> {
        let lines = text.trim_end().lines().map(Line::of_code).collect();
        Some(Self::new("code", label, lines)).filter(|passage| !passage.lines.is_empty())
    }

    pub fn source(source: &SourceText) -> Self {
        let text = source.text.strip_prefix('\u{FEFF}').unwrap_or(&source.text);
        let width = text.lines().count().to_string().len();
        let numbered =
            |(number, text)| Line { margin: format!("{number:>width$} "), ..Line::of_code(text) };
        Self::new("code", &source.name, (1usize..).zip(text.lines()).map(numbered).collect())
    }

    pub fn reason(text: &str) -> Option<Self> {
        Self::code("", text).map(|passage| Self { class: "reason", ..passage })
    }

    pub fn hint(text: Option<&str>) -> Option<Self> {
        Self::code("Hint", text?).map(|passage| Self { class: "hint", ..passage })
    }

    /// `words` gives what may be shown of each one's message.
    pub fn warnings(
        all: &[CompilerWarning],
        words: impl Fn(&CompilerWarning) -> String,
    ) -> Option<Self> {
        let each = all
            .iter()
            .map(|it| format!("{}:{}: {}\n    {}\n", it.file, it.line, words(it), it.code));
        Self::code("Compiler's warnings", &String::from_iter(each))
    }

    /// All that is known of a test beyond its verdict and measurements.
    pub fn of_test(test: &TestResult) -> Vec<Self> {
        let (sides, errors) = match test.verdict {
            Verdict::Je => ("- answer  + reference", "The jury's stderr"),
            _ => ("- expected  + output", "Stderr"),
        };
        let evidence = test.evidence.iter().flat_map(|evidence| {
            [
                evidence.arguments.as_ref().map(|typed| Self::excerpt("Arguments", typed)),
                Self::code("Files", &evidence.files.join("\n")),
                evidence.input.as_ref().map(|input| Self::excerpt("Input", input)),
                Self::diff(&evidence.diff, sides),
                evidence.output.as_ref().map(|output| Self::excerpt("Output", output)),
                Self::dialogue(&evidence.dialogue),
            ]
        });
        let words = [Self::reason(&test.message), Self::hint(test.hint.as_deref())];
        words
            .into_iter()
            .chain(evidence)
            .chain([test.stdout.as_deref().and_then(|text| Self::code("Stdout", text))])
            .chain([test.returned.as_deref().and_then(|text| Self::code("Returned", text))])
            .chain([Self::code(errors, &test.stderr)])
            .flatten()
            .collect()
    }

    /// Without markup.
    pub fn text(&self) -> String {
        let legend = Some(&self.legend).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
        let head = Some(&self.label).filter(|it| !it.is_empty());
        let head = head.map(|label| format!("\n{label}{}:", legend.unwrap_or_default()));
        let line = |it: &Line| it.pieces.iter().fold(it.margin.clone(), |all, it| all + &it.text);
        let empty = self.lines.is_empty().then(|| "(empty)".into());
        Vec::from_iter(head.into_iter().chain(self.lines.iter().map(line)).chain(empty)).join("\n")
    }

    fn new(class: &'static str, label: &str, lines: Vec<Line>) -> Self {
        Self { class, label: escape(label), legend: String::new(), lines }
    }

    fn excerpt(label: &str, excerpt: &Excerpt) -> Self {
        let mut lines: Vec<_> = excerpt.text.split_terminator('\n').map(Line::of_data).collect();
        if lines.len() > MOST_UNNUMBERED {
            let width = lines.len().to_string().len();
            (1..).zip(&mut lines).for_each(|(at, line)| line.margin = format!("{at:>width$}  "));
        }
        if excerpt.clipped {
            if excerpt.text.ends_with('\n') {
                lines.push(Line::default());
            }
            if let Some(last) = lines.last_mut() {
                last.push("…", true, false);
            }
        }
        Self::new("data", label, lines)
    }

    fn diff(diff: &[DiffLine], legend: &str) -> Option<Self> {
        let numbers = diff.iter().flat_map(|line| [line.expected_line, line.actual_line]);
        let width = numbers.flatten().max()?.to_string().len();
        let lines = diff.iter().map(|line| Line::of_diff(line, width)).collect();
        Some(Self { legend: legend.into(), ..Self::new("data", "Difference", lines) })
    }

    fn dialogue(dialogue: &[DialogueLine]) -> Option<Self> {
        let turn = |line: &DialogueLine| {
            let (element, margin) = match line.from {
                Speaker::Program => (Some("samp"), "> "),
                Speaker::Interactor => (None, "< "),
            };
            Line { element, margin: margin.into(), ..Line::of_data(&line.text) }
        };
        let lines = dialogue.iter().map(turn).collect();
        let passage = Self::new("data", "End of the dialogue", lines);
        (!dialogue.is_empty()).then(|| Self { legend: "> program  < interactor".into(), ..passage })
    }
}

impl Line {
    fn of_code(text: &str) -> Self {
        let mut line = Self::default();
        for character in text.chars() {
            match character {
                '\t' => line.push("\t", false, false),
                _ => line.spell(character, false),
            }
        }
        line
    }

    fn of_data(text: &str) -> Self {
        let mut line = Self::default();
        line.extend(text, solid_length(text), false);
        line
    }

    fn of_diff(diff: &DiffLine, width: usize) -> Self {
        let (element, sign) = match (diff.expected_line, diff.actual_line) {
            (Some(_), None) => (Some("del"), '-'),
            (None, Some(_)) => (Some("ins"), '+'),
            _ => (None, ' '),
        };
        let number = diff.actual_line.or(diff.expected_line).unwrap_or_default();
        let margin = format!("{number:>width$} {sign} ");
        let mut line = Self { element, margin, pieces: Vec::new() };
        let whole: String = diff.spans.iter().map(|span| span.text.as_str()).collect();
        let mut solid = if diff.clipped_end { whole.len() } else { solid_length(&whole) };
        if diff.clipped_start {
            line.push("…", true, false);
        }
        for span in &diff.spans {
            line.extend(&span.text, if span.marked { 0 } else { solid }, span.marked);
            solid = solid.saturating_sub(span.text.len());
        }
        let notes = [
            diff.clipped_end.then_some("…"),
            (whole.is_empty() && element.is_some()).then_some("(empty line)"),
            diff.unterminated.then_some(" (no newline at the end)"),
        ];
        notes.into_iter().flatten().for_each(|note| line.push(note, true, false));
        line
    }

    /// Spaces from the offset `solid` on become dots.
    fn extend(&mut self, text: &str, solid: usize, marked: bool) {
        for (offset, character) in text.char_indices() {
            match character {
                ' ' if offset >= solid => self.push("·", true, marked),
                _ => self.spell(character, marked),
            }
        }
    }

    fn spell(&mut self, character: char, marked: bool) {
        let mut buffer = [0; 4];
        let plain: &str = character.encode_utf8(&mut buffer);
        if matches!(character, ' '..='~') {
            return self.push(plain, false, marked);
        }
        let shown = escape(plain);
        self.push(&shown, shown != plain, marked);
    }

    fn push(&mut self, text: &str, stand_in: bool, marked: bool) {
        match self.pieces.last_mut() {
            Some(last) if (last.stand_in, last.marked) == (stand_in, marked) => last.text += text,
            _ => self.pieces.push(Piece { text: text.into(), stand_in, marked }),
        }
    }
}

fn solid_length(line: &str) -> usize {
    line.trim_end_matches([' ', '\t', '\r']).len()
}
