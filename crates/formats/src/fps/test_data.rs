//! The tests of an item, which are written to the cache, and their points.

use std::collections::BTreeMap;

use judge_model::Verdict::{Mle, Ole, Pc, Pe, Re, Tle, Wa};
use judge_model::{Diagnostic, Ranking, Rule, Scoring, Test};
use roxmltree::Node;

use super::xml::{children, filled, text_of};
use crate::bounds::MAX_TESTS;
use crate::package::{Package, group};
use crate::{Result, pairs};

/// For a test whose name has no mark, where others have.
const USUAL_MARK: u32 = 10;
const RANKING: Ranking =
    Ranking { mildest_first: &[Pc, Pe, Wa, Tle, Mle, Ole, Re], stops_at_partial: false };

pub fn read(package: &mut Package, item: Node) -> Result<()> {
    let error = |message: String| Diagnostic::error(message).in_file(package.root);
    let all = |name| children(item, name).collect::<Vec<_>>();
    let (mut inputs, mut answers) = (all("test_input"), all("test_output"));
    // Such a program may need no answers.
    let has_referee = ["interactor", "tpj", "spj"].iter().any(|name| filled(item, name).is_some());
    if answers.is_empty() && !has_referee && inputs.len() % 2 == 0 {
        (inputs, answers) = inputs.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
    }
    let mut named = BTreeMap::<String, [Option<String>; 2]>::new();
    for (side, elements) in [inputs, answers].iter().enumerate() {
        for (index, element) in elements.iter().enumerate() {
            let name = element.attribute("name").filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("test{index}"), str::to_owned);
            if named.entry(name.clone()).or_default()[side].replace(text_of(*element)).is_some() {
                return Err(error(format!("has two tests named `{name}`")));
            }
        }
    }
    let samples = all("sample_input").into_iter().zip(all("sample_output"));
    for (number, (input, answer)) in (1..).zip(samples) {
        let [input, answer] = [input, answer].map(text_of);
        // Without an input HUSTOJ does not run it, which would leave some items with no test.
        if !input.is_empty() || (named.is_empty() && !answer.is_empty()) {
            let name = if number == 1 { "sample".into() } else { format!("sample{number}") };
            named.entry(name).or_insert([Some(input), Some(answer)]);
        }
    }
    if named.is_empty() || named.len() > MAX_TESTS {
        return Err(error(format!("has {} tests, and needs 1 to {MAX_TESTS}", named.len())));
    }

    let mut files = Vec::new();
    for (index, (name, [input, answer])) in named.iter_mut().enumerate() {
        let lacks = |what| error(format!("the test `{name}` has no {what}"));
        let input = input.take().ok_or_else(|| lacks("<test_input>"))?;
        let answer = answer.take().or(has_referee.then(String::new));
        let answer = answer.ok_or_else(|| lacks("<test_output>"))?;
        files.push((format!("{index}.in").into(), input.into_bytes()));
        files.push((format!("{index}.out").into(), answer.into_bytes()));
    }
    let folder = package.materialize(&files)?;
    let problem = &mut package.problem;
    for (name, pair) in named.into_keys().zip(files.chunks(2)) {
        let (input, answer) = (folder.join(&pair[0].0), folder.join(&pair[1].0));
        problem.tests.push(pairs::named(name, input, Some(answer)));
    }
    pairs::sort(&mut problem.tests);
    problem.scoring = scoring(&mut problem.tests);
    Ok(())
}

/// Tests share 100 points, unless names carry marks as in `big[30]`. Then those that agree up to the first
/// dot stand or fall together.
fn scoring(tests: &mut [Test]) -> Scoring {
    let mark = |test: &Test| test.name.split_once('[')?.1.split_once(']')?.0.parse::<u32>().ok();
    if tests.iter().all(|test| mark(test).is_none()) {
        tests.iter_mut().for_each(|test| test.groups.push(0));
        return Scoring::Ranked(vec![group("tests", 100.0, Rule::Sum)], RANKING);
    }
    let subtask = |test: &Test| test.name.split('.').next().unwrap_or_default().to_owned();
    let mut groups = Vec::new();
    for run in tests.chunk_by_mut(|left, right| subtask(left) == subtask(right)) {
        run.iter_mut().for_each(|test| test.groups.push(groups.len()));
        let points = run.iter().map(|test| f64::from(mark(test).unwrap_or(USUAL_MARK))).sum();
        groups.push(group(&subtask(&run[0]), points, Rule::All));
    }
    Scoring::Ranked(groups, RANKING)
}
