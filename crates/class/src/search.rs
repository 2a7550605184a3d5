//! What all the steps of an intake share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_formats::archive::NameEncoding;
use judge_model::{Problem, Round};

use crate::asides::unknown_language;
use crate::config::Layout;
use crate::decisions::Decisions;
use crate::platforms::Exports;
use crate::programs::{DOCUMENTS, calls_solution};
use crate::tree::{Kind, Node, Tree, has_extension, is_output, stem};
use crate::{ProblemPlace, Result, Roster, Workspace};

/// Among the contestants' files, these are the teacher's.
pub const SHEETS: &str = "csv html json log md ods toml xls xlsx xml yaml yml";

/// By id.
pub type Problems = BTreeMap<String, Result<Problem>>;

#[derive(Clone, Copy)]
pub struct IntakeOptions<'a> {
    /// With none, all of the workspace's submissions.
    pub paths: &'a [PathBuf],
    /// Everything found is for this problem, whatever it is called.
    pub only_problem: Option<&'a ProblemPlace>,
    pub language: Option<&'a str>,
    /// In place of the workspace's.
    pub name_encoding: Option<NameEncoding>,
    pub roster: Option<&'a Roster>,
    /// The problems are then this round's, and not all that the workspace has.
    pub round: Option<&'a Round>,
    /// A folder called `submission` is then one hand-in, even without Gradescope's metadata beside it.
    pub is_for_gradescope: bool,
    /// Whether judge itself writes this file or folder.
    pub is_report: &'a dyn Fn(&Path) -> bool,
}

pub struct Search<'a> {
    pub workspace: &'a Workspace,
    pub problems: &'a Problems,
    pub options: &'a IntakeOptions<'a>,
    pub roster: Option<&'a Roster>,
    pub tree: Tree<'a>,
    pub exports: Exports,
    pub decisions: Decisions<'a>,
}

impl<'a> IntakeOptions<'a> {
    pub(crate) fn problem_with_id(
        &self,
        workspace: &'a Workspace,
        id: &str,
    ) -> Option<&'a ProblemPlace> {
        let is_named = |place: &&ProblemPlace| place.id.to_lowercase() == id.to_lowercase();
        self.only_problem.filter(is_named).or_else(|| workspace.problem_with_id(id))
    }
}

impl<'a> Search<'a> {
    pub fn problem_with_id(&self, id: &str) -> Option<&'a ProblemPlace> {
        self.options.problem_with_id(self.workspace, id)
    }

    /// The problem whose submissions a folder or an archive of this name holds.
    pub fn folder_problem(&self, name: &str) -> Option<&'a ProblemPlace> {
        self.problem_with_id(name)
            .filter(|_| self.workspace.config.layout != Some(Layout::ByContestant))
    }

    /// The problem that a contestant's file or folder of this name is for.
    pub fn named_problem(&self, stem: &str) -> Option<&'a ProblemPlace> {
        self.problem_with_id(stem)
            .filter(|_| self.workspace.config.layout != Some(Layout::ByProblem))
    }

    /// `None` if it could not be read.
    pub fn settings(&self, problem: &ProblemPlace) -> Option<&'a Problem> {
        self.problems.get(&problem.id)?.as_ref().ok()
    }

    /// Whether the problem's own code has the entry point.
    pub fn calls_solution(&self, problem: &ProblemPlace) -> bool {
        self.settings(problem).is_some_and(calls_solution)
    }

    pub fn takes_outputs(&self, problem: &ProblemPlace) -> bool {
        self.settings(problem).is_some_and(|it| it.task.is_output_only())
    }

    /// Of a file that is no source: a student may have taken it for one.
    pub fn looks_like_work(&self, name: &str) -> bool {
        let is_teachers =
            [SHEETS, DOCUMENTS, "in out ans"].iter().any(|it| has_extension(name, it));
        let is_named =
            [stem(name), stem(stem(name))].iter().any(|it| self.problem_with_id(it).is_some());
        unknown_language(name).is_some() || (is_named && !is_teachers)
    }

    /// Whether the roster has someone of this name or id. A small number is as likely to number a part.
    pub fn is_on_roster(&self, name: &str) -> bool {
        !name.parse::<u8>().is_ok_and(|it| it < 100)
            && self.problem_with_id(name).is_none()
            && self.roster.is_some_and(|it| it.knows(name))
    }

    /// Whether there may be something to grade in it.
    pub fn holds_work(&self, item: &Node) -> bool {
        let takes_outputs = || self.problems.values().flatten().any(|it| it.task.is_output_only());
        !self.decisions.ignores(&item.shown)
            && match item.kind {
                Kind::File => {
                    self.tree.is_source(item)
                        || self.looks_like_work(&item.name)
                        || (is_output(&item.name) && takes_outputs())
                }
                Kind::Folder => {
                    self.tree.entries(item).unwrap_or_default().iter().any(|it| self.holds_work(it))
                }
                Kind::Archive => true,
                Kind::Link | Kind::Clutter(_) => false,
            }
    }
}
