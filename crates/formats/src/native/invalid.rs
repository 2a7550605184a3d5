//! `invalid_inputs/` and `invalid_outputs/`: what the validator and the checker must refuse.

use std::path::PathBuf;
use std::sync::Arc;

use judge_files::files_below;
use judge_model::{Claim, Diagnostic, GroupValidation, NamedPath, Problem, Setup, ValidatorTest};

use crate::Result;
use crate::bounds::MAX_TESTS;

pub const FOLDERS: [&str; 2] = ["invalid_inputs", "invalid_outputs"];

pub fn read(
    problem: &mut Problem,
    groups: &[GroupValidation],
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let [inputs, outputs] = FOLDERS.map(|name| problem.folder.join(name));
    let for_group = |group: &GroupValidation| {
        let (group_validations, fresh) = (vec![group.clone()], Setup::clone(&problem.fresh_setup));
        Arc::new(Setup { group_validations, fits_any_group: false, ..fresh })
    };
    let setups = Vec::from_iter(groups.iter().map(|it| (&it.group, for_group(it))));
    for name in files_in(&inputs)? {
        let own =
            setups.iter().find(|(group, _)| name.parent().is_some_and(|it| it.starts_with(group)));
        let setup = own.map_or(&problem.fresh_setup, |(_, setup)| setup).clone();
        let (input, claim) = (inputs.join(name), Claim::InvalidInput);
        problem.validator_tests.push(ValidatorTest { input, claim, setup });
    }
    for name in files_in(&outputs)? {
        let file = outputs.join(&name);
        let beside = |ending| Some(file.with_extension(ending)).filter(|it| it.path.is_file());
        if name.extension().is_some_and(|it| it == "in" || it == "ans") && beside("out").is_some() {
            continue;
        }
        let is_output = name.extension().is_some_and(|it| it == "out");
        // `sample/1.out` and `sample/1.too-long.out` are both for the test sample/1.
        let stems = [name.with_extension(""), name.with_extension("").with_extension("")];
        let test = stems.iter().find_map(|stem| problem.tests.iter().find(|it| *stem == *it.name));
        let (output, fresh) = (file.clone(), problem.fresh_setup.clone());
        let (input, claim, setup) = match (is_output, beside("in"), beside("ans"), test) {
            (true, Some(input), Some(answer), _) => {
                (input, Claim::Output { answer, output, is_right: false }, fresh)
            }
            (true, Some(input), None, _) => {
                (input, Claim::WrongOutput { output, test: None }, fresh)
            }
            (true, None, None, Some(test)) => {
                let claim = Claim::WrongOutput { output, test: Some(test.name.clone()) };
                (file, claim, test.setup.clone())
            }
            _ => {
                let message = "is not checked: an invalid output is NAME.out, with NAME.in beside it or with a test called NAME";
                warnings.push(Diagnostic::warning(message).in_file(file.path));
                continue;
            }
        };
        problem.validator_tests.push(ValidatorTest { input, claim, setup });
    }
    Ok(())
}

/// Without notes for people.
fn files_in(folder: &NamedPath) -> Result<Vec<PathBuf>> {
    if !folder.path.is_dir() {
        return Ok(Vec::new());
    }
    let mut names = files_below(&folder.path, true, MAX_TESTS)?;
    names.retain(|name| !name.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("readme")));
    Ok(names)
}
