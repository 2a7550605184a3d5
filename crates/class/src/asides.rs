//! What is not graded, and why.

use std::path::PathBuf;

use judge_build::Form;
use judge_model::nearest;

use crate::decisions::line;
use crate::programs::{DOCUMENTS, Picking, Program};
use crate::receipt::Receipt;
use crate::tree::{Node, has_extension};

#[derive(Clone, Debug)]
pub struct Aside {
    /// A file, or a folder or an archive with all that it holds.
    pub shown: PathBuf,
    pub reason: String,
    pub standing: Standing,
    pub contestant: Option<String>,
    /// Of the hand-in that it came in.
    pub receipt: Receipt,
    /// Any one of these in intake.toml would settle it.
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Not worth a word beside the grades.
    Clutter,
    Ignored,
    /// It may be work that would change a grade.
    Unclear,
}

impl Aside {
    pub(crate) fn new(item: &Node, reason: impl Into<String>, standing: Standing) -> Self {
        Self {
            shown: item.shown.clone(),
            reason: reason.into(),
            standing,
            contestant: None,
            receipt: Receipt::default(),
            lines: Vec::new(),
        }
    }
}

/// By extension, the languages that students use and judge has no commands for.
pub fn unknown_language(name: &str) -> Option<&'static str> {
    const KNOWN: [(&str, &str); 12] = [
        ("fs", "F#"),
        ("vb", "Visual Basic"),
        ("swift", "Swift"),
        ("scala", "Scala"),
        ("ml", "OCaml"),
        ("r", "R"),
        ("jl", "Julia"),
        ("lua", "Lua"),
        ("pl", "Perl or Prolog"),
        ("dart", "Dart"),
        ("rkt scm lisp", "Lisp"),
        ("ipynb", "a notebook's format"),
    ];
    KNOWN
        .iter()
        .find(|(extensions, _)| has_extension(name, extensions))
        .map(|(_, language)| *language)
}

impl Picking<'_, '_> {
    /// For a file that is in none of `programs`. What may be work is unclear until its author is seen to lack nothing.
    pub fn aside(&self, at: usize, programs: &[Program], contestant: &str) -> Aside {
        let (file, problem) = (&self.heap.files[at], self.problem_of(at));
        let rival = programs.iter().find(|it| Some(it.problem) == problem).and_then(|it| it.entry);
        let is_all = self.heap.files.len() == 1 && !has_extension(file.name(), DOCUMENTS);
        let looks_like_work = is_all
            || file.named.is_some()
            || self.search.problem_with_id(crate::tree::stem(file.stem())).is_some();
        let (reason, standing) = match (&file.obstacle, file.form(), unknown_language(file.name()))
        {
            (Some(obstacle), ..) => (obstacle.clone(), Standing::Unclear),
            _ if problem.is_some_and(|it| self.search.takes_outputs(it)) => {
                let standing =
                    if file.profile.is_some() { Standing::Unclear } else { Standing::Ignored };
                (
                    "the problem is output-only: it takes a folder or a zip of NAME.out files"
                        .into(),
                    standing,
                )
            }
            (_, None, Some(language)) => (
                format!("it is in {language}, which can be added under [languages] in judge.toml"),
                Standing::Unclear,
            ),
            (_, None, _) => (
                match self.search.tree.languages.is_source(file.name().as_ref()) {
                    true => {
                        "such a file is a program only by itself under its problem's name, or with --language"
                    }
                    false => "its extension names no known language",
                }
                .into(),
                if looks_like_work { Standing::Unclear } else { Standing::Ignored },
            ),
            _ if self.is_graders(at) => {
                ("the problem has a file of that name, which replaces it".into(), Standing::Ignored)
            }
            _ if self.is_trial(at) => {
                ("it is a test or a demo of another file".into(), Standing::Ignored)
            }
            (_, Some(Form::Header), _) => ("no program includes it".into(), Standing::Ignored),
            _ => match rival {
                Some(entry) => (
                    format!("{} is graded, and does not use it", self.heap.files[entry].name()),
                    Standing::Ignored,
                ),
                None => return self.unmatched(at, contestant),
            },
        };
        // From the hand-in's own name down, which another download has too.
        let parts = Vec::from_iter(&file.item.shown);
        let own = PathBuf::from_iter(
            &parts[parts.len().saturating_sub(file.place.components().count() + 1)..],
        );
        let lines = (standing == Standing::Unclear)
            .then(|| line("ignore", &[&own.to_string_lossy()], true));
        Aside { lines: Vec::from_iter(lines), ..Aside::new(file.item, reason, standing) }
    }

    fn unmatched(&self, at: usize, contestant: &str) -> Aside {
        let file = &self.heap.files[at];
        let names =
            file.place.iter().rev().skip(1).filter_map(|it| it.to_str()).chain([contestant]);
        let likely =
            [file.stem()].into_iter().chain(names).find_map(|name| self.likely_problem(name));
        let reason = match likely {
            Some(id) => format!(
                "neither its name nor its folder's matches a problem; the nearest is `{id}`"
            ),
            None => "its name matches no problem".to_owned(),
        };
        let lines = vec![line(
            "problem",
            &[contestant, &file.place.to_string_lossy()],
            likely.unwrap_or("PROBLEM"),
        )];
        Aside { lines, ..Aside::new(file.item, reason, Standing::Unclear) }
    }

    /// The id that a name is a slip for, or starts with, as `sum (1)` and `sum.py` do.
    fn likely_problem(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let ids = self.search.workspace.problems.iter().map(|place| place.id.as_str());
        nearest(&name, ids).filter(|id| {
            let id = id.to_lowercase();
            name.starts_with(&id) || strsim::jaro_winkler(&name, &id) > 0.8
        })
    }
}
