//! Which validators an input must pass, and with which arguments.

use crate::{Call, JuryRole, NamedPath, Problem, Setup};

#[derive(Clone, Debug)]
pub struct Validator {
    pub program: NamedPath,
    /// The exit codes that mean valid.
    pub valid_exits: &'static [i32],
}

impl Validator {
    /// The convention of testlib and that of Kattis.
    const USUAL_EXITS: &[i32] = &[0, 42];

    pub fn new(program: NamedPath) -> Self {
        Self { program, valid_exits: Self::USUAL_EXITS }
    }
}

/// How the inputs of one group are validated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupValidation {
    pub group: String,
    /// For the problem's validators, in place of the setup's.
    pub arguments: Vec<String>,
    /// Run besides those.
    pub own: Option<Call>,
}

/// One run of a validator.
#[derive(Clone, Debug)]
pub struct ValidatorCall {
    pub call: Call,
    pub valid_exits: &'static [i32],
    /// The group whose limits it checks.
    pub group: Option<String>,
}

impl Problem {
    /// An input is valid if it passes all the calls of one of these lists. There is at least one list.
    pub fn validations(&self, setup: &Setup) -> Vec<Vec<ValidatorCall>> {
        let of_problem = |group: Option<&GroupValidation>| {
            let is_used =
                |index| setup.only_validator.as_ref().is_none_or(|only| only.index == Some(index));
            let used = self.validators.iter().enumerate().filter(|(index, _)| is_used(*index));
            Vec::from_iter(used.map(|(index, validator)| {
                let arguments = group.map(|it| &it.arguments);
                let arguments = arguments.or(setup.validator_arguments.get(index));
                let arguments = arguments.cloned().unwrap_or_default();
                ValidatorCall {
                    call: Call { program: validator.program.clone(), arguments },
                    valid_exits: validator.valid_exits,
                    group: group.map(|it| it.group.clone()),
                }
            }))
        };
        let of_group = |group: &GroupValidation| {
            let own = group.own.clone().map(|call| ValidatorCall {
                call,
                valid_exits: Validator::USUAL_EXITS,
                group: Some(group.group.clone()),
            });
            Vec::from_iter(of_problem(Some(group)).into_iter().chain(own))
        };
        match &setup.group_validations[..] {
            [] => vec![of_problem(None)],
            // The last group tends to allow the most.
            groups if setup.fits_any_group => groups.iter().rev().map(of_group).collect(),
            groups => {
                let mut calls = Vec::<ValidatorCall>::new();
                for next in groups.iter().flat_map(of_group) {
                    if calls.iter().all(|known| known.call != next.call) {
                        calls.push(next);
                    }
                }
                vec![calls]
            }
        }
    }

    /// Whether some validator has a say on such an input.
    pub fn is_validated(&self, setup: &Setup) -> bool {
        self.validations(setup).iter().all(|calls| !calls.is_empty())
    }

    /// The programs that validating such an input may run.
    pub fn validators_for<'a>(
        &'a self,
        setup: &'a Setup,
    ) -> impl Iterator<Item = (JuryRole, &'a NamedPath)> {
        let own = setup.group_validations.iter().flat_map(|it| &it.own).map(|it| &it.program);
        let all = self.validators.iter().map(|it| &it.program).chain(own);
        all.map(|program| (JuryRole::Validator, program))
    }
}
