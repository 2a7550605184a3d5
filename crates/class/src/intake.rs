//! Who handed in what. Every file is part of a submission, or is set aside with a reason.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge_engine::Loader;
use judge_files::resolved;
use judge_model::{Adjustment, Counts, Diagnostic, counted, natural_order};

use crate::asides::{Aside, Standing};
use crate::decisions::Decisions;
use crate::encodings::require_legible;
use crate::enrolment::{Enrolling, Enrolment, Seat};
use crate::identity::{KnownBy, Rows};
use crate::owners::{HandIn, Owners};
use crate::platforms::autograder;
use crate::round_scope::{implied_problem, within_round};
use crate::search::{IntakeOptions, Problems, Search};
use crate::sorting::{Found, Sorted, sort};
use crate::tree::Tree;
use crate::{Result, SUBMISSIONS_FOLDER, Workspace};

/// What was unpacked for it lasts while the cache's `pin_unpacked` holds.
#[derive(Default)]
pub struct Intake {
    /// By contestant, and then by problem.
    pub submissions: Vec<Found>,
    pub asides: Vec<Aside>,
    /// With those who have only an empty folder, or only a row on the roster.
    pub contestants: BTreeSet<String>,
    /// By name.
    pub enrolments: BTreeMap<String, Enrolment>,
    /// More may have been handed in than the paths hold.
    pub is_partial: bool,
    /// Those that came with the submissions of judge's own site.
    pub adjustments: Vec<Adjustment>,
    pub warnings: Vec<Diagnostic>,
}

impl Intake {
    pub fn gather(
        workspace: &Workspace,
        loader: &Loader,
        problems: &Problems,
        options: &IntakeOptions,
    ) -> Result<Self> {
        let root = workspace.root.as_deref().unwrap_or(Path::new(""));
        let search = Search {
            workspace,
            problems,
            options,
            roster: options.roster,
            tree: Tree {
                cache: &loader.cache,
                languages: &loader.languages,
                encoding: options.name_encoding.or(workspace.config.name_encoding),
                is_report: options.is_report,
                is_problem_id: &|id| options.problem_with_id(workspace, id).is_some(),
                fault: None.into(),
            },
            exports: Default::default(),
            decisions: Decisions::load(root, |id| options.problem_with_id(workspace, id))?,
        };
        let home = workspace
            .root
            .as_ref()
            .map(|root| root.join(SUBMISSIONS_FOLDER))
            .filter(|home| home.is_dir());
        let mut wanted: Vec<PathBuf> =
            home.iter().filter(|_| options.paths.is_empty()).cloned().collect();
        let (mut outside, mut seen) = (Vec::new(), HashSet::new());
        for path in options.paths {
            path.symlink_metadata().map_err(|error| Diagnostic::unreadable(path, error))?;
            match home.as_ref().and_then(|home| within(home, path)) {
                Some(inner) => wanted.push(inner),
                None => outside.extend(seen.insert(resolved(path)).then_some(&**path)),
            }
        }
        // All of submissions/ is read even for a part, since what lies beside a folder bears on whose it is.
        let mut owners = Owners::new(&search);
        home.iter()
            .filter(|_| !wanted.is_empty())
            .try_for_each(|home| owners.in_submissions(home))?;
        let autograded = autograder::hand_in(&search, &outside)?;
        let is_autograded = autograded.is_some();
        match autograded {
            Some(hand_in) => owners.hand_ins.push(hand_in),
            None => owners.in_paths(&outside)?,
        }
        let sorted = Vec::from_iter(owners.hand_ins.iter().map(|it| sort(&search, it)));
        search.tree.fault.take().map_or(Ok(()), Err)?;
        // submissions/ may hold other rounds' work, but what was named for this round does not.
        if let only_problem @ Some(_) =
            implied_problem(&search, &sorted).filter(|_| wanted.is_empty())
        {
            return Self::gather(
                workspace,
                loader,
                problems,
                &IntakeOptions { only_problem, ..*options },
            );
        }

        let is_outside = |path: &Path| home.as_ref().is_none_or(|home| !path.starts_with(home));
        let is_wanted =
            |path: &Path| is_outside(path) || wanted.iter().any(|it| path.starts_with(it));
        let is_asked_for = |it: &&HandIn| {
            it.uploads.iter().any(|(_, it)| {
                is_wanted(&it.shown) || wanted.iter().any(|path| path.starts_with(&it.shown))
            })
        };
        let illegible = require_legible(&search, owners.hand_ins.iter().filter(is_asked_for))?;
        // The site's list leaves no submission of its round out.
        let is_sites =
            !owners.hand_ins.is_empty() && owners.hand_ins.iter().all(|it| it.stated.is_some());
        let mut intake = Self::settled(&search, owners, sorted, &is_wanted);
        intake.warnings.extend(illegible);
        let has_submission = |id: &String| intake.submissions.iter().any(|it| it.problem == *id);
        let has_none_for_round = || {
            let all = Self::gather(
                workspace,
                loader,
                problems,
                &IntakeOptions { paths: &[], only_problem: None, ..*options },
            );
            all.is_ok_and(|it| {
                it.submissions.is_empty()
                    && it.asides.iter().all(|it| it.standing != Standing::Unclear)
            })
        };
        let is_home_missed = wanted.is_empty()
            && home.iter().any(|home| search.holds_work(&search.tree.root(home)))
            && !(options.round.is_some() && !outside.is_empty() && has_none_for_round());
        // Nothing says how far a class reaches that lies elsewhere, so this goes by what is missing.
        intake.is_partial |= is_home_missed
            || (!outside.is_empty() && !is_sites && !problems.keys().all(has_submission))
            || has_other_sources_beside(&search, &outside);
        // An autograder is given all that its student handed in.
        intake.is_partial &= !is_autograded;
        if options.paths.is_empty() {
            intake.warnings.extend(search.decisions.unused().cloned());
        }
        if options.round.is_some() && !is_autograded && !is_sites && !intake.is_partial {
            let unanswered =
                problems.keys().filter(|id| intake.submissions.iter().all(|it| it.problem != **id));
            let warning = |id| {
                Diagnostic::warning(format!(
                    "nobody has a submission to `{id}`, which counts in the round; its download may be missing"
                ))
            };
            intake.warnings.extend(Vec::from_iter(unanswered.map(warning)));
        }
        intake.warn_of_misdirected(options.only_problem.is_some());
        Ok(intake)
    }

    fn settled(
        search: &Search,
        owners: Owners,
        sorted: Vec<Sorted>,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Self {
        let Owners { ref hand_ins, asides: mut unowned, adjustments, .. } = owners;
        let own_problems = |it: &'_ Sorted| {
            Vec::from_iter(
                it.submissions.iter().filter(|it| !it.is_misdirected).map(|it| it.problem.clone()),
            )
        };
        let problems = Vec::from_iter(sorted.iter().map(own_problems));
        let authors = hand_ins
            .iter()
            .zip(&problems)
            .map(|(it, ids)| (&it.author, ids.iter().map(String::as_str).collect()));
        let rows = Rows::new(&Vec::from_iter(authors));
        let sorted = within_round(search, hand_ins, sorted, &mut unowned);
        let mut enrolling = Enrolling::new(search, &rows, hand_ins);
        let (mut intake, mut left, mut with_own) =
            (Self { asides: unowned, ..Self::default() }, Vec::new(), HashSet::new());
        for ((hand_in, sorted), problems) in hand_ins.iter().zip(sorted).zip(problems) {
            let Some(sorted) = sorted else { continue };
            let seats = enrolling.seats(hand_in).unwrap_or_else(|asides| {
                intake.asides.extend(asides);
                Vec::new()
            });
            let is_shared =
                seats.len() > 1 || sorted.submissions.iter().any(|it| it.platform.is_some());
            for Seat { name, id, is_on_worksheet } in seats {
                with_own.extend(problems.iter().map(|id| (name.clone(), id.clone())));
                intake.submissions.extend(sorted.submissions.iter().cloned().map(|it| Found {
                    contestant: name.clone(),
                    id: id.clone().or(it.id),
                    is_on_worksheet,
                    is_shared,
                    ..it
                }));
                left.extend(sorted.asides.iter().cloned().map(|(it, problem)| {
                    let aside =
                        Aside { contestant: Some(name.clone()), receipt: hand_in.receipt, ..it };
                    (aside, problem, sorted.submissions.is_empty())
                }));
                intake.contestants.extend(
                    hand_in.uploads.iter().any(|(_, it)| is_wanted(&it.shown)).then_some(name),
                );
            }
        }
        intake.set_aside_misdirected(&with_own);
        for (author, adjustment) in adjustments {
            let is_asked_for =
                matches!(&author.known_by, KnownBy::Label { download, .. } if is_wanted(download));
            let seats = is_asked_for.then(|| enrolling.seats(&HandIn::by(author)));
            for Seat { name, .. } in seats.into_iter().flatten().flatten() {
                let contestant = Some(name.clone());
                intake.adjustments.push(Adjustment {
                    contestant,
                    from_site: true,
                    ..adjustment.clone()
                });
                intake.contestants.insert(name);
            }
        }

        let mut latest = HashMap::new();
        for it in &intake.submissions {
            let time = latest.entry((&it.contestant, &it.problem)).or_insert(it.receipt.time);
            *time = it.receipt.time.max(*time);
        }
        let counts_last = search.options.round.is_some_and(|it| it.counts == Counts::Last);
        for (mut aside, problem, is_whole_attempt) in left {
            let lacks = |id: &String| {
                // Another attempt than those that are graded may be the last, or the best.
                let is_superseded = |time: &Option<_>| {
                    *time < aside.receipt.time
                        || (is_whole_attempt && !counts_last && aside.receipt.time.is_some())
                };
                aside
                    .contestant
                    .as_ref()
                    .is_some_and(|name| latest.get(&(name, id)).is_none_or(is_superseded))
            };
            if aside.standing == Standing::Unclear
                && !problem.as_ref().map_or_else(|| search.problems.keys().any(lacks), lacks)
            {
                aside.standing = Standing::Ignored;
            }
            intake.asides.push(aside);
        }

        let count = |it: &Self| {
            it.submissions.len()
                + it.asides.iter().filter(|it| it.standing != Standing::Clutter).count()
        };
        let (before, mut seen) = (count(&intake), HashSet::new());
        intake.submissions.retain(|it| it.files.iter().any(|file| is_wanted(file)));
        intake.asides.retain(|it| is_wanted(&it.shown));
        intake.is_partial = count(&intake) < before;
        // One path may lie within another.
        intake.submissions.retain(|it| {
            let member = it.is_shared.then(|| it.contestant.clone());
            seen.insert((
                resolved(it.entry.as_ref().unwrap_or(&it.shown)),
                it.problem.clone(),
                member,
            ))
        });
        intake.submissions.sort_by(|a, b| {
            natural_order(&a.contestant, &b.contestant)
                .then_with(|| natural_order(&a.problem, &b.problem))
        });
        intake.asides.sort_by(|a, b| a.shown.cmp(&b.shown));
        let names = intake
            .submissions
            .iter()
            .map(|it| &it.contestant)
            .chain(intake.asides.iter().flat_map(|it| &it.contestant));
        intake.contestants.extend(names.cloned());
        let warning = |name| {
            Diagnostic::warning(format!(
                "several students are called `{name}`, so each has the download's id after the name"
            ))
        };
        let shared = rows.shared_names.iter().filter(|_| search.roster.is_none());
        intake.warnings.extend(shared.map(warning));
        enrolling.finish(&mut intake);
        intake
    }

    /// A program for another problem must not outscore the one that its author meant for this one.
    fn set_aside_misdirected(&mut self, with_own: &HashSet<(String, String)>) {
        const REASON: &str =
            "it is named after another problem, and its author has a submission to this one";
        let is_displaced = |it: &mut Found| {
            it.is_misdirected && with_own.contains(&(it.contestant.clone(), it.problem.clone()))
        };
        let displaced = Vec::from_iter(self.submissions.extract_if(.., is_displaced));
        let mut placed: HashSet<_> = self.submissions.iter().flat_map(|it| &it.files).collect();
        for Found { contestant, files, receipt, .. } in &displaced {
            self.asides.extend(files.iter().filter(|it| placed.insert(it)).map(|shown| Aside {
                shown: shown.clone(),
                reason: REASON.into(),
                standing: Standing::Ignored,
                contestant: Some(contestant.clone()),
                receipt: *receipt,
                lines: Vec::new(),
            }));
        }
    }

    fn warn_of_misdirected(&mut self, has_only_problem: bool) {
        let misdirected = Vec::from_iter(self.submissions.iter().filter(|it| it.is_misdirected));
        if !has_only_problem {
            for Found { problem, shown, .. } in misdirected {
                let message = format!(
                    "is named after another problem, but was handed in for `{problem}`, and is graded against that"
                );
                self.warnings.push(Diagnostic::warning(message).in_file(shown));
            }
        } else if let Some(first) = misdirected.first() {
            let message = format!(
                "-p grades everything against `{}`, also {} named after another problem, such as this; give paths to grade fewer",
                first.problem,
                counted(misdirected.len(), "submission")
            );
            self.warnings.push(Diagnostic::warning(message).in_file(&first.shown));
        }
    }
}

/// The part of `home` that `path` covers.
fn within(home: &Path, path: &Path) -> Option<PathBuf> {
    let real_home = resolved(home);
    // The last name is left as it is, so that a link is met as a link.
    let real = match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if real_home != resolved(path) => resolved(parent).join(name),
        _ => resolved(path),
    };
    match real_home.starts_with(&real) {
        true => Some(home.to_owned()),
        false => real.strip_prefix(&real_home).ok().map(|below| home.join(below)),
    }
}

fn has_other_sources_beside(search: &Search, paths: &[&Path]) -> bool {
    let tree = &search.tree;
    let given: BTreeSet<_> =
        paths.iter().filter(|it| tree.is_source(&tree.root(it))).map(|it| resolved(it)).collect();
    let folders: BTreeSet<_> = given.iter().filter_map(|path| path.parent()).collect();
    folders.into_iter().any(|folder| {
        tree.entries(&tree.root(folder))
            .unwrap_or_default()
            .iter()
            .any(|it| tree.is_source(it) && !given.contains(&it.path))
    })
}
