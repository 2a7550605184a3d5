//! A checker that is a Python module. DMOJ loads it into itself; here a script calls it in the sandbox.

use std::path::PathBuf;

use bstr::ByteSlice;
use judge_model::{ANSWER, DmojKind, INPUT, OUTPUT, Points, Protocol, Referee};
use serde_json::{Map, json};

use super::cases::Case;
use crate::Result;
use crate::node::Node;
use crate::package::{Package, contents};

const SCRIPT: &str = "check.py";
const USAGE: [&str; 3] = ["execution_time", "wall_clock_time", "max_memory"];

pub struct Module {
    script: PathBuf,
    asks_for_usage: bool,
    asks_for_place: bool,
}

impl Module {
    pub fn read(package: &Package, name: &Node) -> Result<Self> {
        let text = contents(&package.existing(name.text()?)?)?;
        let asks_for_usage = USAGE.iter().any(|word| text.contains_str(word));
        let asks_for_place = ["case_position", "batch"].iter().any(|word| text.contains_str(word));
        let files = [(SCRIPT.into(), include_str!("check.py").into()), ("module.txt".into(), text)];
        let script = package.materialize(&files)?.join(SCRIPT);
        Ok(Self { script, asks_for_usage, asks_for_place })
    }

    pub fn referee(&self) -> Referee {
        let kind = DmojKind::Module { asks_for_usage: self.asks_for_usage };
        let protocol = Protocol::Dmoj { kind, unbuffers_solution: false };
        Referee { program: (&self.script).into(), protocol, points: Points::OutOf(1.0) }
    }

    /// For the test that is read next.
    pub fn arguments(&self, package: &Package, checker: &Node, case: &Case) -> Vec<String> {
        let mut keywords = Map::from_iter([
            ("point_value".into(), json!(case.points)),
            ("binary_data".into(), json!(package.problem.binary)),
        ]);
        // Otherwise tests are judged alike, which some judges need for an export.
        if self.asks_for_place {
            keywords.insert("case_position".into(), json!(package.problem.tests.len()));
            keywords.insert("batch".into(), json!(case.batch));
        }
        let own = checker.value.get("args").into_iter().flat_map(|it| it.entries());
        own.for_each(|(key, value)| _ = keywords.entry(key).or_insert(value.to_json()));
        [INPUT, OUTPUT, ANSWER, &json!(keywords).to_string()].map(Into::into).into()
    }
}
