//! A statement that nobody has written yet.

use judge_files::Blob;
use judge_model::Problem;

use super::{Finding, Kind};

/// A new heading or other line ends do not make it the problem's own.
pub fn still_a_template(problem: &Problem, templates: &[&str]) -> Option<Finding> {
    let file = problem.folder.join("statement.md");
    let text = Blob::open(&file.path).and_then(|it| it.into_text().head(Blob::SMALL)).ok()?;
    let body = |text: &str| -> String {
        text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
    };
    let own = body(&String::from_utf8_lossy(&text));
    let message = "is still the example that `judge new` wrote; write this problem's statement";
    let is_template = templates.iter().any(|template| body(template) == own);
    is_template.then(|| Finding::new(Kind::TemplateStatement, &file, message))
}
