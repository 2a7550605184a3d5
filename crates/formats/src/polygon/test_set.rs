//! The tests of a test set: their files, and the commands that make those that are missing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use judge_files::Blob;
use judge_model::{Call, Diagnostic, Problem, Setup, Test, TestSource};

use super::element::Element;
use super::programs::generator;
use crate::Result;
use crate::archive::inner_path;
use crate::bounds::MAX_TESTS;
use crate::package::Package;

/// The test set that decides the verdict.
pub const MAIN_SET: &str = "tests";

/// Returns the element of each test.
pub fn read<'a>(package: &mut Package, set: Element<'a>) -> Result<Vec<Element<'a>>> {
    let elements = elements(set)?;
    let (inputs, answers) = (set.child("input-path-pattern")?, set.child("answer-path-pattern")?);
    let set_name = set.get("name").unwrap_or(MAIN_SET);
    let tells_checker = checker_asks_for_group(&package.problem, set.root())?;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for command in elements.iter().filter_map(|element| element.get("cmd")) {
        *uses.entry(command).or_default() += 1;
    }

    for (number, &element) in (1..).zip(&elements) {
        let (input, answer) = (filled(inputs, number)?, filled(answers, number)?);
        let setup = Arc::new(setup(&package.problem, element, set_name, tells_checker)?);
        let source = match element.get("cmd") {
            _ if package.has(&input) => TestSource::Stored,
            None => {
                let input = input.display();
                let message = format!("test {number} needs the file {input}, which is missing");
                return Err(element.error(message));
            }
            // Polygon allows no two tests the same command, unless it writes them all.
            Some(command) if element.get("from-file").is_some() || uses[command] > 1 => {
                let file = element.get("from-file").map_or(number.to_string(), Into::into);
                TestSource::OneOfMany { generator: call(package, command, element)?, file }
            }
            Some(command) => {
                let generator = call(package, command, element)?;
                TestSource::Generated { generator, is_stored: false }
            }
        };
        let test = package.admit(Test {
            name: format!("{number:02}"),
            sample: element.is("sample"),
            source,
            input: package.root.join(&input).into(),
            answer: package.has(&answer).then(|| package.root.join(answer).into()),
            setup,
            ..Test::default()
        })?;
        package.problem.tests.push(test);
    }
    Ok(elements)
}

fn call(package: &mut Package, command: &str, test: Element) -> Result<Call> {
    // No shell reads it, so `#` starts no comment. XML cannot hold the character that stands in for it.
    let call = Call::parse(&command.replace('#', "\u{1}"), Path::new(""));
    let call = call.map_err(|why| test.error(why))?.filling("\u{1}", '#');
    Ok(Call { program: generator(package, &call.program.path.to_string_lossy(), test)?, ..call })
}

fn setup(problem: &Problem, test: Element, set_name: &str, tells_checker: bool) -> Result<Setup> {
    let group = test.get("group").into_iter().flat_map(|group| ["--group", group]);
    let place: Vec<_> = ["--testset", set_name].into_iter().chain(group).map(Into::into).collect();
    Ok(Setup {
        full_points: test.points()?.filter(|points| *points > 0.0 && !test.points_are_percent()),
        validator_arguments: vec![place.clone(); problem.validators.len()],
        referee_arguments: if tells_checker { place } else { Vec::new() },
        ..Setup::clone(&problem.fresh_setup)
    })
}

/// Only such a checker is told, since older versions of testlib fail on arguments that they do not know.
fn checker_asks_for_group(problem: &Problem, root: Element) -> Result<bool> {
    let Some(checker) = problem.task.checker() else { return Ok(false) };
    let program = &checker.program.path;
    let source = Blob::open(program).and_then(|blob| blob.head(1 << 20));
    let source = source.map_err(|error| Diagnostic::unreadable(program, error))?;
    let asks = ["checker.group(", "checker.testset("].iter().any(|call| source.contains_str(call));
    let Some(interactor) = root.first("assets/interactor").filter(|_| asks) else {
        return Ok(asks);
    };
    Err(interactor.unsupported("an interactor with a checker that asks for the test's group"))
}

fn elements(set: Element<'_>) -> Result<Vec<Element<'_>>> {
    let listed = set.all("tests/test");
    let count = set.first("test-count").map_or(Ok(listed.len()), Element::whole_number)?;
    if count > MAX_TESTS {
        return Err(set.error(format!("has more than the limit of {MAX_TESTS} tests")));
    }
    match listed.len() {
        // Older packages only count their tests. The set stands in, as it has none of a test's attributes.
        0 => Ok(vec![set; count]),
        length if length == count => Ok(listed),
        length => Err(set.error(format!("<test-count> is {count}, and {length} are listed"))),
    }
}

/// Fills a pattern such as `tests/%02d.a`.
fn filled(pattern: Element, number: usize) -> Result<PathBuf> {
    let text = pattern.text();
    let name = text.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{before}{number:0width$}{after}"))
    });
    let name = name.ok_or_else(|| {
        pattern.error(format!("the pattern `{text}` has no place for a number, such as %02d"))
    })?;
    inner_path(name.as_ref()).map_err(|why| pattern.error(format!("`{text}` {why}")))
}
