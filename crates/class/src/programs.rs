//! Picks the programs out of one hand-in.

use std::collections::{BTreeMap, BTreeSet};

use judge_build::Form;
use judge_model::{Problem, Task, TestLanguage, UnitTests};

use crate::ProblemPlace;
use crate::heap::{File, Heap};
use crate::search::Search;
use crate::tree::{Kind, has_extension, is_output};

/// No program reads these, and they can be large.
pub const DOCUMENTS: &str = "pdf doc docx odt rtf pages ppt pptx odp key xls xlsx ods png jpg jpeg gif heic mov mp4 \
    class jar o obj a so exe dll pdb iml";

pub struct Program<'a> {
    pub problem: &'a ProblemPlace,
    /// Its name or its folder's says another problem than the one that it was handed in for.
    pub is_misdirected: bool,
    /// Files are known by their index in the heap. Outputs have no entry.
    pub entry: Option<usize>,
    pub files: BTreeSet<usize>,
}

pub struct Picking<'a, 'h> {
    pub search: &'h Search<'a>,
    pub heap: &'h Heap<'a>,
    /// What it was all handed in for.
    pub problem: Option<&'a ProblemPlace>,
}

impl<'a> Picking<'a, '_> {
    pub fn programs(&self) -> Vec<Program<'a>> {
        let mut groups = BTreeMap::<_, (_, Vec<_>)>::new();
        for at in 0..self.heap.files.len() {
            if let Some(problem) = self.problem_of(at) {
                let other = self
                    .said_by(at)
                    .filter(|it| *it != problem && self.heap.files[at].assigned.is_none());
                let folder = self.heap.files[at].scope.as_ref().map(|it| &it.place);
                groups
                    .entry((&problem.id, other.map(|it| &it.id), folder.is_none(), folder))
                    .or_insert((problem, Vec::new()))
                    .1
                    .push(at);
            }
        }
        let mut programs = Vec::new();
        for ((_, other, ..), (problem, group)) in groups {
            let program =
                |entry, files| Program { problem, is_misdirected: other.is_some(), entry, files };
            if self.search.takes_outputs(problem) {
                programs.extend(self.outputs(&group).map(|files| program(None, files)));
                continue;
            }
            for (entry, mut files) in self.entries(problem, &group) {
                self.add_companions(entry, &mut files, &group);
                programs.push(program(Some(entry), files));
            }
        }
        programs
    }

    /// What it would be graded against.
    pub fn problem_of(&self, at: usize) -> Option<&'a ProblemPlace> {
        let assigned = self.heap.files[at].assigned;
        self.search.options.only_problem.or(assigned).or(self.problem).or_else(|| self.said_by(at))
    }

    /// By names alone. A `main.cpp` that includes `sum.h` is for `sum`, but `sum/add.py` is not for `add`.
    fn said_by(&self, at: usize) -> Option<&'a ProblemPlace> {
        let file = &self.heap.files[at];
        let by_helpers = || {
            let mut named =
                self.heap.reach([at]).into_iter().filter_map(|it| self.heap.files[it].named);
            named.next().filter(|first| named.all(|it| it == *first))
        };
        let is_program = || {
            let is_module = |it: &File| {
                it.named.is_some_and(|problem| {
                    !it.reads_input() && !self.search.calls_solution(problem)
                })
            };
            match file.form() {
                _ if is_main(file) => true,
                Some(Form::Script) => {
                    file.reads_input()
                        && file.uses.iter().any(|it| is_module(&self.heap.files[*it]))
                }
                _ => file.has_main(),
            }
        };
        file.assigned
            .or(file.scope.as_ref().map(|it| it.problem))
            .or(file.named)
            .or_else(|| (self.problem.is_none() && is_program()).then(by_helpers)?)
    }

    /// It is a copy of a file that the problem's grader brings.
    pub fn is_graders(&self, at: usize) -> bool {
        let settings = self.problem_of(at).and_then(|it| self.search.settings(it));
        let mut own = settings.iter().flat_map(|it| it.building.graders.values().flatten());
        own.any(|it| it.path.ends_with(self.heap.files[at].name()))
    }

    /// It tries out another file of the hand-in.
    pub fn is_trial(&self, at: usize) -> bool {
        const WORDS: [&str; 8] =
            ["test", "tests", "tester", "conftest", "spec", "demo", "example", "examples"];
        let file = &self.heap.files[at];
        let says_so = |name: &str| {
            name.split(|c: char| !c.is_alphabetic()).any(|word| {
                WORDS.iter().any(|it| word.eq_ignore_ascii_case(it))
                    || word.starts_with("Test")
                    || word.ends_with("Test")
                    || word.ends_with("Demo")
            })
        };
        // Not by the folders that the two share, such as `com/example`.
        let tries = |other: &usize| {
            let mut shared = self.heap.files[*other].folder().iter();
            let own = file.place.iter().skip_while(|it| shared.next() == Some(it));
            own.filter_map(|it| it.to_str()).any(says_so)
        };
        let is_suite = file.profile.is_some_and(|it| it.uses_test_framework && !it.reads_input);
        file.assigned.is_none()
            && file.named.is_none()
            && file.uses.iter().any(|other| is_suite || tries(other))
    }

    /// It could be a whole program for a problem with input.
    fn is_runnable(&self, at: usize) -> bool {
        match self.heap.files[at].form() {
            Some(Form::Script) => {
                self.heap.reach([at]).iter().any(|it| self.heap.files[*it].reads_input())
            }
            _ => self.heap.files[at].has_main(),
        }
    }

    /// Of these files, the sources from which something could be run and that no other uses.
    pub fn roots(&self, group: &[usize], is_called: bool) -> Vec<usize> {
        let starts = self.starts(group, is_called);
        let used: BTreeSet<_> = starts
            .iter()
            .flat_map(|at| {
                self.heap
                    .reach(self.heap.files[*at].uses.clone())
                    .into_iter()
                    .filter(move |it| it != at)
            })
            .collect();
        let stands_alone = |at: &usize| {
            let file = &self.heap.files[*at];
            !used.contains(at)
                || (file.form() == Some(Form::Script) && file.has_main() && file.reads_input())
        };
        or_all(starts, stands_alone)
    }

    fn starts(&self, group: &[usize], is_called: bool) -> Vec<usize> {
        let files = &self.heap.files;
        let is_stated = |file: &File| {
            self.search.options.language.is_some()
                && file.item.kind == Kind::File
                && !has_extension(file.name(), DOCUMENTS)
        };
        let could_run =
            |at: &usize| files[*at].form().map_or(is_stated(&files[*at]), |it| it != Form::Header);
        let (trials, mut starts): (Vec<_>, Vec<_>) =
            group.iter().copied().filter(could_run).partition(|at| self.is_trial(*at));
        // What is called a demo may be the only program there is.
        if !is_called && !trials.is_empty() && !starts.iter().any(|at| self.is_runnable(*at)) {
            starts.extend(trials.into_iter().filter(|at| self.is_runnable(*at)));
        }
        // An executable beside a source was built from it.
        let starts = or_all(starts, |at| files[*at].form().is_some_and(|it| it != Form::Opaque));
        let starts = or_all(starts, |at| !files[*at].is_auxiliary());
        let starts = or_all(starts, |at| !self.is_graders(*at));
        // A source is not used merely because its own header needs it.
        let users = group.iter().filter(|it| files[**it].form() != Some(Form::Header));
        let used = self.heap.reach(users.flat_map(|it| {
            files[*it].uses.iter().copied().filter(|used| {
                !files[*used].uses.contains(it) || files[*used].form() != Some(Form::Header)
            })
        }));
        // Without a main it is CE, which its author should see.
        let is_meant = |at: &usize| files[*at].named.is_some() && !used.contains(at);
        let mut starts = or_all(starts, |at| {
            is_called
                || files[*at].form() == Some(Form::Script)
                || files[*at].has_main()
                || is_meant(at)
        });
        starts.sort_by_key(|at| !is_main(&files[*at]));
        starts
    }

    /// Each entry with its code. The file that is named for the problem wins; otherwise any may be the one.
    fn entries(&self, problem: &ProblemPlace, group: &[usize]) -> Vec<(usize, BTreeSet<usize>)> {
        let (files, settings) = (&self.heap.files, self.search.settings(problem));
        let is_called = settings.is_some_and(calls_solution);
        let starts = self.starts(group, is_called);
        let those = |is_meant: &dyn Fn(&File) -> bool| {
            Some(Vec::from_iter(starts.iter().copied().filter(|at| is_meant(&files[*at]))))
                .filter(|it| !it.is_empty())
        };
        let module = settings.filter(|_| is_called).map(module_name);
        let meant = those(&|it| it.assigned.is_some()).or_else(|| {
            those(&|it| {
                it.named == Some(problem)
                    || module.is_some_and(|name| it.stem().eq_ignore_ascii_case(name))
            })
        });
        let is_script = |at: &usize| files[*at].form() == Some(Form::Script);
        let entries = match meant {
            Some(meant) if is_called => meant,
            Some(meant) => {
                // Unlike a leftover, it may be the program that the named file is a module of.
                let drives = |at: &usize| {
                    !meant.contains(at)
                        && meant.iter().any(|it| self.heap.reach([*at]).contains(it))
                };
                let mut drivers = self.roots(group, false);
                drivers.retain(drives);
                let is_driven = drivers.iter().any(|at| self.is_runnable(*at));
                let stands =
                    |at: &usize| !is_driven || files[*at].has_main() || self.is_runnable(*at);
                meant.iter().copied().filter(stands).chain(drivers).collect()
            }
            // What imports a script may be a try at it as well as the solution.
            None if is_called && starts.iter().all(is_script) => starts.clone(),
            None if is_called => {
                self.roots(&or_all(starts.clone(), |at| !files[*at].has_main()), true)
            }
            None => or_all(self.roots(group, false), |at| !is_script(at) || self.is_runnable(*at)),
        };

        let is_whole = settings.is_some_and(takes_all_sources);
        let (mut found, mut taken) = (Vec::new(), BTreeSet::new());
        for entry in entries.into_iter().filter(|at| files[*at].obstacle.is_none()) {
            let is_part = |at: &usize| {
                let (it, own) = (&files[*at], &files[entry]);
                is_whole
                    && !is_script(at)
                    && !it.has_main()
                    && it.folder().starts_with(own.folder())
                    && it.profile.map(|it| &it.family) == own.profile.map(|it| &it.family)
            };
            if !taken.contains(&entry) {
                let parts = Vec::from_iter(starts.iter().copied().filter(is_part));
                let mut code = BTreeSet::new();
                [entry].iter().chain(&parts).for_each(|at| self.heap.extend(&mut code, *at));
                found.push((entry, code));
                taken.extend(parts);
            }
        }
        found
    }

    /// Each zip of outputs, and then all the loose ones.
    fn outputs(&self, group: &[usize]) -> impl Iterator<Item = BTreeSet<usize>> {
        let files = &self.heap.files;
        let readable = || group.iter().copied().filter(|at| files[*at].obstacle.is_none());
        let zips =
            readable().filter(|at| files[*at].item.kind == Kind::Archive).map(|at| [at].into());
        let loose: BTreeSet<_> = readable().filter(|at| is_output(files[*at].name())).collect();
        Vec::from_iter(zips.chain(Some(loose).filter(|it| !it.is_empty()))).into_iter()
    }
}

pub fn is_main(file: &File) -> bool {
    file.stem().trim_matches('_').eq_ignore_ascii_case("main")
}

/// Whether the problem's own code has the entry point.
pub fn calls_solution(problem: &Problem) -> bool {
    problem.task.harness().is_some()
        || !problem.building.graders.is_empty()
        || !problem.building.overlays.is_empty()
}

/// A grader or a test can call into any source, so those beside each other that are compiled make one program.
pub fn takes_all_sources(problem: &Problem) -> bool {
    calls_solution(problem) && problem.task.signature().is_none()
}

/// What the problem's code knows a solution as.
fn module_name(problem: &Problem) -> &str {
    match &problem.task {
        Task::Function { signature, .. } => &signature.name,
        Task::UnitTests(UnitTests { language: TestLanguage::Python { module }, .. }) => {
            module.rsplit('.').next().unwrap_or(module)
        }
        _ => "solution",
    }
}

/// Those that pass, unless none does.
fn or_all(mut all: Vec<usize>, passes: impl Fn(&usize) -> bool) -> Vec<usize> {
    if all.iter().any(&passes) {
        all.retain(passes);
    }
    all
}
