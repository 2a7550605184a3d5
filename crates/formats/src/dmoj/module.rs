//! A checker that is a Python module. DMOJ loads it into itself; here a script calls it in the sandbox.

use std::path::PathBuf;

use judge_model::{ANSWER, INPUT, OUTPUT};
use serde_json::{Map, json};

use super::cases::Case;
use crate::Result;
use crate::node::Node;
use crate::package::{Package, contents};

const SCRIPT: &str = "check.py";

pub fn program(package: &Package, name: &Node) -> Result<PathBuf> {
    let module = contents(&package.existing(name.text()?)?)?;
    let files = [(SCRIPT.into(), include_str!("check.py").into()), ("module.txt".into(), module)];
    Ok(package.materialize(&files)?.join(SCRIPT))
}

/// For the test that is read next.
pub fn arguments(package: &Package, checker: &Node, case: &Case) -> Vec<String> {
    let mut keywords = Map::from_iter([
        ("point_value".into(), json!(case.points)),
        ("case_position".into(), json!(package.problem.tests.len())),
        ("batch".into(), json!(case.batch)),
        ("binary_data".into(), json!(package.problem.binary)),
    ]);
    let own = checker.value.get("args").into_iter().flat_map(|it| it.entries());
    own.for_each(|(key, value)| _ = keywords.entry(key).or_insert(value.to_json()));
    [INPUT, OUTPUT, ANSWER, &json!(keywords).to_string()].map(Into::into).into()
}
