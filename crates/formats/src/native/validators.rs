//! `validator_args`, and the validators of groups.

use std::sync::Arc;

use bstr::ByteSlice;
use judge_files::files_below;
use judge_model::{Call, GroupValidation, NamedPath, Problem};
use toml::Spanned;

use super::document::Text;
use super::settings::Settings;
use crate::Result;
use crate::bounds::Budget;
use crate::package::head;

/// Other validators may take an argument that they do not expect for the name of a file.
const SIGNS_OF_GROUPS: [&str; 3] = ["registerValidation", "testlib.h", "--group"];
const MOST_FILES: usize = 100;

impl Settings<'_> {
    /// Tells each test how it is validated. Returns that for each group, or nothing if all are alike.
    pub fn read_validations(&self, problem: &mut Problem) -> Result<Vec<GroupValidation>> {
        let document = self.document;
        let usual = self.arguments(&document.validator_args, document.validator.is_some())?;
        let is_told = problem.validators.iter().any(|it| takes_group(&it.program));
        let mut groups = Vec::new();
        for table in &document.groups {
            let group = table.name.get_ref().clone();
            let told = |mut arguments: Vec<String>, is_told: bool| {
                if is_told && !arguments.iter().any(|word| word.starts_with("--group")) {
                    arguments.extend(["--group".into(), group.clone()]);
                }
                arguments
            };
            let has_validator = table.validator.is_some() || document.validator.is_some();
            let mut stated = self.arguments(&table.validator_args, has_validator)?;
            let own = table.validator.as_ref().map(|it| self.existing(it)).transpose()?;
            let own = own.map(|program| Call {
                arguments: told(stated.take().unwrap_or_default(), takes_group(&program)),
                program,
            });
            let arguments = told(stated.or(usual.clone()).unwrap_or_default(), is_told);
            groups.push(GroupValidation { group, arguments, own });
        }
        let is_plain = |it: &GroupValidation| {
            it.own.is_none() && it.arguments == usual.as_deref().unwrap_or_default()
        };
        if groups.iter().all(is_plain) {
            groups.clear();
        }
        if groups.is_empty() && usual.is_none() {
            return Ok(groups);
        }

        // Unless the problem says how to run it for no group, its validator may not work without one.
        let has_group_arguments = document.groups.iter().any(|it| it.validator_args.is_some());
        let needs_group = document.validator.is_none() || (usual.is_none() && has_group_arguments);
        let tests = problem.tests.iter_mut().map(|test| (&mut test.setup, &test.groups[..]));
        let budget = Budget::default();
        for (setup, own) in tests.chain([(&mut problem.fresh_setup, &[][..])]) {
            let setup = Arc::make_mut(setup);
            setup.validator_arguments = Vec::from_iter(usual.clone());
            setup.fits_any_group = own.is_empty() && needs_group;
            setup.group_validations = match setup.fits_any_group {
                true => groups.clone(),
                false => own.iter().filter_map(|index| groups.get(*index).cloned()).collect(),
            };
            let words = setup.group_validations.iter().flat_map(|it| {
                let own = it.own.iter().flat_map(|own| &own.arguments);
                it.arguments.iter().chain(own).chain([&it.group])
            });
            let words = words.chain(usual.iter().flatten()).map(String::len);
            budget.spend(words).map_err(|error| self.file.error(0..0, error))?;
        }
        Ok(groups)
    }

    fn arguments(
        &self,
        written: &Option<Vec<Spanned<Text>>>,
        has_validator: bool,
    ) -> Result<Option<Vec<String>>> {
        let word = |word: &Spanned<Text>| match self.text(word) {
            _ if !has_validator => Err(self.error(word, "there is no `validator` to take this")),
            text if text.contains('\0') => {
                Err(self.error(word, "an argument cannot hold a NUL character"))
            }
            text => Ok(text.to_owned()),
        };
        written.as_ref().map(|words| words.iter().map(word).collect()).transpose()
    }
}

fn takes_group(NamedPath { path, .. }: &NamedPath) -> bool {
    let inner = path.is_dir().then(|| files_below(path, false, MOST_FILES).unwrap_or_default());
    let files =
        inner.map_or(vec![path.clone()], |all| all.iter().map(|it| path.join(it)).collect());
    let mut sources = files.iter().filter_map(|file| head(file, 1 << 20).ok());
    sources.any(|source| SIGNS_OF_GROUPS.iter().any(|sign| source.contains_str(sign)))
}
