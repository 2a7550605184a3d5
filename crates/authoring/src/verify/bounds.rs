//! The bounds and features that no test reaches, from a testlib validator's own record.

use std::collections::{BTreeMap, BTreeSet};

use judge_engine::{Context, Fault, FaultKind, case, for_each, validator_overview};
use judge_model::{Cancelled, JuryRole, NamedPath, Test, ValidatorCall};

use super::audit::Audit;
use super::{Finding, Kind};

const SIGNS_OF_TESTLIB: [&str; 3] = ["registerValidation", "testlib.h", "testOverviewLogFileName"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Lower,
    Upper,
    Feature,
}

#[derive(Default)]
struct Seen {
    is_reached: bool,
    /// As each test's record gives it. `None` where it varies within the test.
    values: BTreeSet<Option<String>>,
}

pub fn check(context: &Context, audit: &mut Audit) -> Result<(), Cancelled> {
    let problem = context.problem();
    let all = problem.tests.iter().flat_map(|test| problem.validators_for(&test.setup));
    let mut programs = BTreeSet::from_iter(all.map(|(_, program)| program));
    programs.retain(|program| keeps_a_record(context, program));
    if programs.is_empty() {
        return Ok(());
    }
    let records = for_each(context, &problem.tests, |test| Ok(records(context, test, &programs)))?;
    let mut by_group = BTreeMap::<_, Seen>::new();
    for (test, records) in problem.tests.iter().zip(records) {
        match records {
            Err(fault) => audit.add(Finding::of_fault(&test.input, &test.name, fault)?),
            Ok(records) => {
                for (ValidatorCall { call, group, .. }, record) in records {
                    for ((name, side), (is_reached, value)) in read(&record) {
                        let key = (call.program.clone(), name.to_owned(), side);
                        let seen = by_group.entry((key, call.arguments.clone(), group.clone()));
                        let seen = seen.or_default();
                        seen.is_reached |= is_reached;
                        seen.values.insert(value.map(str::to_owned));
                    }
                }
            }
        }
    }
    for program in programs.iter().filter(|it| by_group.keys().all(|(key, ..)| key.0 != ***it)) {
        audit.not_checked.push(format!(
            "that the tests reach the bounds, as {} records none; name its variables, and give registerValidation the arguments",
            problem.short_name(program)
        ));
    }

    // A bound that several groups share need be reached in only one of them.
    let mut bounds = BTreeMap::<_, (bool, Vec<String>)>::new();
    let mut reached = BTreeSet::new();
    for ((key, _, group), Seen { is_reached, mut values }) in by_group {
        reached.extend(is_reached.then(|| key.clone()));
        let value = values.pop_first().flatten().filter(|_| values.is_empty());
        let bound = bounds.entry((key, value)).or_default();
        bound.0 |= is_reached;
        bound.1.extend(group);
    }
    for ((key, value), (is_reached, groups)) in bounds {
        if is_reached || (value.is_none() && reached.contains(&key)) {
            continue;
        }
        let place = match &groups[..] {
            [only] => format!(" of the group {only}"),
            _ => String::new(),
        };
        let ((program, name, side), value) = (key, value.map(|it| format!(", {it}")));
        let value = value.unwrap_or_default();
        let message = match side {
            Side::Lower => format!("no test{place} reaches the lower bound of `{name}`{value}"),
            Side::Upper => format!("no test{place} reaches the upper bound of `{name}`{value}"),
            Side::Feature => format!("no test{place} has the feature `{name}`"),
        };
        audit.add(Finding::new(Kind::BoundNotReached, &program, message));
    }
    Ok(())
}

fn keeps_a_record(context: &Context, program: &NamedPath) -> bool {
    let sources = context.snapshot().sources(JuryRole::Validator, program);
    let texts = sources.map(|it| it.texts()).unwrap_or_default();
    texts.iter().any(|source| SIGNS_OF_TESTLIB.iter().any(|sign| source.text.contains(sign)))
}

fn records(
    context: &Context,
    test: &Test,
    programs: &BTreeSet<&NamedPath>,
) -> Result<Vec<(ValidatorCall, String)>, Fault> {
    let (input, mut records) = (case(context, test)?.input, Vec::new());
    let calls = context.problem().validations(&test.setup).into_iter().flatten();
    for validator in calls.filter(|it| programs.contains(&it.call.program)) {
        match validator_overview(context, &validator, &input, &test.setup) {
            Ok(Some(record)) => {
                records.push((validator, String::from_utf8_lossy(&record.head(1 << 20)?).into()))
            }
            // It does not know the option, or the test is not of this group.
            Ok(None) | Err(Fault { kind: FaultKind::Invalid, .. }) => {}
            Err(fault) => return Err(fault),
        }
    }
    Ok(records)
}

/// Whether each bound was reached, and its value. Older versions of testlib give no values.
fn read(record: &str) -> BTreeMap<(&str, Side), (bool, Option<&str>)> {
    let mut found = BTreeMap::<_, (bool, Option<&str>)>::new();
    for line in record.lines() {
        let Some((kind, rest)) = line.split_once('"') else { continue };
        let Some((name, facts)) = rest.rsplit_once("\":") else { continue };
        let facts = Vec::from_iter(facts.split_whitespace());
        let mut note =
            |side, word| found.entry((name, side)).or_default().0 = facts.contains(&word);
        match kind.trim() {
            "" => {
                note(Side::Lower, "min-value-hit");
                note(Side::Upper, "max-value-hit");
            }
            "feature" => note(Side::Feature, "hit"),
            "constant-bounds" => {
                for (side, value) in [Side::Lower, Side::Upper].into_iter().zip(facts) {
                    found
                        .entry((name, side))
                        .and_modify(|it| it.1 = (value != "?").then_some(value));
                }
            }
            _ => {}
        }
    }
    found
}
