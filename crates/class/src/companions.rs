//! What a program gets besides the sources that it is seen to use.

use std::collections::BTreeSet;

use judge_build::Form;

use crate::asides::unknown_language;
use crate::programs::{DOCUMENTS, Picking, is_main};
use crate::tree::{Kind, has_extension};

/// What a build takes of one file.
const LARGEST_DATA: u64 = 8 << 20;

impl Picking<'_, '_> {
    /// A program may load files by ways that no reading of it shows. So in a folder or a hand-in
    /// that is for its problem, whose files are `group`, it gets all that can do it no harm.
    pub fn add_companions(&self, entry: usize, code: &mut BTreeSet<usize>, group: &[usize]) {
        let (files, own) = (&self.heap.files, &self.heap.files[entry]);
        let home = if own.scope.is_some() || self.problem.is_some() { group } else { &[] };
        let problem = self.problem_of(entry);
        // Then the entry takes a module's name, which another script may have.
        let is_called = problem.is_some_and(|it| self.search.calls_solution(it));
        let mut sources = Vec::from_iter(home.iter().copied().filter(|at| {
            let family = |at: usize| files[at].profile.map(|it| &it.family);
            family(*at) == family(entry) && !self.is_trial(*at) && !self.is_graders(*at)
        }));
        sources.sort_by_key(|at| files[*at].place.as_os_str().len());
        for at in sources {
            let file = &files[at];
            let belongs = match file.form() {
                Some(Form::Script) => !is_called && !is_main(file) && file.named != problem,
                Some(Form::Compiled) => !file.has_main() && !file.imports.is_disjoint(code),
                _ => false,
            };
            if belongs {
                self.heap.extend(code, at);
            }
        }

        let strings = code.iter().filter_map(|at| files[*at].profile).flat_map(|it| &it.strings);
        let named: BTreeSet<_> = strings.flat_map(|it| it.split(['/', '\\'])).collect();
        let is_matched = |name: &str| {
            let ending = name.rfind('.').map_or("", |at| &name[at..]);
            named.contains(ending) || named.contains(&*format!("*{ending}"))
        };
        let is_at_home = |at: usize| {
            let name = files[at].name();
            home.binary_search(&at).is_ok()
                && files[at].item.path.metadata().is_ok_and(|it| it.len() <= LARGEST_DATA)
                && (!has_extension(name, DOCUMENTS) || is_matched(name))
                && unknown_language(name).is_none()
        };
        let data = Vec::from_iter((0..files.len()).filter(|at| {
            let file = &files[*at];
            let is_manifest = ["go.mod", "package.json"].contains(&file.name())
                && own.place.starts_with(file.folder());
            file.profile.is_none_or(|it| it.is_auxiliary)
                && file.obstacle.is_none()
                && file.item.kind != Kind::Archive
                && (is_manifest || named.contains(file.name()) || is_at_home(*at))
        }));
        code.extend(data);
    }
}
