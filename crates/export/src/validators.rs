//! The input validators as one program, which gives each the arguments that it gets here.

use std::path::Path;

use judge_files::Blob;
use judge_model::{Diagnostic, JuryRole, OnlyValidator, Problem, Setup, ValidatorCall};

use crate::bundle::Bundle;
use crate::plan::{Export, Plan};
use crate::programs::{Programs, VARIANT, mentions, quoted};
use crate::{Result, Target};

/// Each validator reads a copy of the input, in a folder of its own.
const START: &str = r#"scratch=$(mktemp -d 2>/dev/null || mktemp -d "$PWD/scratch.XXXXXX") || exit 1
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" && cat > FILE || exit 1
"#;

/// Older versions of testlib read a token only up to such a byte, which BAPCtools reports.
const NO_NUL: &str =
    "tr -d '\\000' < FILE | cmp -s - FILE || { echo 'there is a NUL byte' >&2; exit INVALID; }\n";
const NUMBER: &str = "TM_TESTCASE";

/// Tests that are validated alike share a variant.
pub struct Validation<'a> {
    export: Export<'a>,
    programs: Programs,
    /// The shell's command for each.
    variants: Vec<String>,
    pub variant_of: Vec<usize>,
    asks_for_number: bool,
    forbids_nul: bool,
}

impl<'a> Validation<'a> {
    pub fn of(plan: &Plan<'a>) -> Result<Self> {
        let export = plan.export;
        let mut found = Self {
            export,
            programs: Programs::default(),
            variants: Vec::new(),
            variant_of: Vec::new(),
            asks_for_number: false,
            forbids_nul: !export.problem.binary,
        };
        for validator in &export.problem.validators {
            let (role, file) = (JuryRole::Validator, &validator.program);
            found.asks_for_number |= mentions(export, role, file, &[NUMBER])?;
        }
        for case in &plan.cases {
            found.forbids_nul = found.forbids_nul && !case.input.to_vec()?.contains(&0);
        }
        for test in &export.problem.tests {
            let variant = found.variant_for(&test.setup)?;
            found.variant_of.push(variant);
        }
        Ok(found)
    }

    pub fn varies(&self) -> bool {
        self.variants.len() > 1
    }

    /// Its number among the variants, which is added if it is new.
    pub fn variant_for(&mut self, setup: &Setup) -> Result<usize> {
        let lists = self.export.problem.validations(setup);
        let commands = lists.iter().map(|calls| self.command_for(calls, setup));
        let command = match &commands.collect::<Result<Vec<_>>>()?[..] {
            [only] => only.clone(),
            several => format!("{{ {{ {}; }}; }}", several.join("; } ||\n    { ")),
        };
        Ok(self.variants.iter().position(|known| *known == command).unwrap_or_else(|| {
            self.variants.push(command);
            self.variants.len() - 1
        }))
    }

    fn command_for(&mut self, calls: &[ValidatorCall], setup: &Setup) -> Result<String> {
        let mut steps = vec!["true".to_owned()];
        for ValidatorCall { call, valid_exits, .. } in calls {
            let launch = self.programs.add(self.export, JuryRole::Validator, &call.program)?;
            let variables = setup.only_validator.iter().flat_map(|only| &only.environment);
            // The test's number makes a variant of each test.
            let variables = variables.filter(|(name, _)| *name != NUMBER || self.asks_for_number);
            let variables = variables.map(|(name, value)| format!("{name}={}", quoted(value)));
            let arguments = call.arguments.iter().map(|it| quoted(it));
            let command =
                Vec::from_iter(variables.chain(launch.command).chain(arguments)).join(" ");
            let codes = Vec::from_iter(valid_exits.iter().map(i32::to_string)).join("|");
            steps.extend(launch.data.map(|folder| format!("cp -R {folder}/. .")));
            let input = OnlyValidator::FILE;
            steps.push(format!(
                "{{ {command} < {input}; case $? in {codes}) ;; *) false;; esac; }}"
            ));
        }
        Ok(steps[usize::from(steps.len() > 1)..].join(" &&\n    "))
    }

    /// `None` if there is no validator. Where it is not told the variant, an input must pass one of them.
    pub fn program(self) -> Option<Bundle> {
        let Self { export, programs, variants, variant_of, forbids_nul, .. } = self;
        let mut run = format!("variant=\n{VARIANT}");
        let (mut start, mut valid, mut invalid) =
            (START.replace("FILE", OnlyValidator::FILE), 42, 43);
        if export.target == Target::Cms {
            let each = Vec::from_iter(variant_of.iter().map(usize::to_string)).join(" ");
            run = format!(
                "exec < \"$1\"\nset -- {each}\neval \"variant=\\${{$((${{TM_TESTCASE:-$#}} + 1))}}\"\n"
            );
            (valid, invalid) = (0, 1);
        }
        if forbids_nul {
            start += &NO_NUL
                .replace("FILE", OnlyValidator::FILE)
                .replace("INVALID", &invalid.to_string());
        }
        for (index, command) in variants.iter().enumerate() {
            start += &format!(
                "[ \"${{variant:-{index}}}\" = {index} ] &&\n    {command} && exit {valid}\n"
            );
        }
        let Problem { validators, tests, .. } = export.problem;
        let has_any =
            !validators.is_empty() || tests.iter().any(|it| export.problem.is_validated(&it.setup));
        has_any.then(|| programs.finish(export.target, &format!("{run}{start}exit {invalid}\n")))
    }

    /// Into `input_validators/`, with those that judge cannot run as they are.
    pub fn add_to_package(self, bundle: &mut Bundle) -> Result<()> {
        let export = self.export;
        let others = &export.problem.unusable_validators;
        for file in others {
            if file.path.is_dir() || self.varies() {
                export.warn(format!(
                    "{file} cannot be run here, so its arguments are not known and it is left out"
                ));
                continue;
            }
            let blob = Blob::open(&file.path)
                .map_err(|error| Diagnostic::unreadable(&file.name, error))?;
            bundle.add(
                Path::new("input_validators").join(file.path.file_name().unwrap_or_default()),
                &blob,
            );
        }
        match self.program() {
            Some(program) => bundle.add_below("input_validators/validators", program),
            None if others.is_empty() => {
                export.warn("it has no input validator, which problemtools and BAPCtools ask for")
            }
            None => {}
        }
        Ok(())
    }
}
