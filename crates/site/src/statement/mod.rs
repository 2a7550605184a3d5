//! A problem as contestants read it: its text, limits, samples and attachments.

mod latex;
mod markup;

use std::collections::BTreeSet;
use std::path::Path;

use askama::Template;
use axum::body::Bytes;
use judge_engine::{Context, case};
use judge_files::Blob;
use judge_formats::statement::{self as found, Form};
use judge_model::{
    ByteSize, Diagnostic, Limits, NamedPath, Problem, Task, Test, TestLanguage, decode, show_time,
};

use crate::assets::STYLE;
use crate::pages::{links, render};

/// Of a problem's downloads together, which are kept in memory.
const DOWNLOADS: ByteSize = ByteSize::mib(256);
/// Of one sample's input or output. The rest is in its download.
const SHOWN: usize = 16 << 10;
/// How a file that [`Statement::page`] wrote starts.
pub const START: &str = "<!doctype html>\n<!-- judge statement -->";

/// `None` for one that only the jury's programs can make.
type Data<'a> = &'a dyn Fn(&Test) -> Option<[Blob; 2]>;

#[derive(Default)]
pub struct Statement {
    pub title: String,
    /// The limits, and what is to be handed in.
    facts: Vec<String>,
    /// `None` if it has yet to be measured.
    pub(crate) time_limit: Option<std::time::Duration>,
    /// English first. Each is the code of its language, and safe HTML.
    texts: Vec<(String, String)>,
    samples: Vec<Sample>,
    files: Vec<Download>,
    pub warnings: Vec<Diagnostic>,
    /// No sample or limit is missing for want of the jury's programs.
    pub is_complete: bool,
}

struct Sample {
    title: String,
    parts: Vec<Part>,
}

struct Part {
    label: String,
    text: String,
    is_whole: bool,
    /// Among the statement's.
    file: Option<usize>,
}

pub struct Download {
    pub name: String,
    pub contents: Bytes,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The statement itself.
    Pdf,
    Attachment,
    Sample,
}

#[derive(Template)]
#[template(path = "statement.html")]
struct Article<'a> {
    statement: &'a Statement,
    heading: &'a str,
    /// One for each file.
    urls: Vec<String>,
}

#[derive(Template)]
#[template(path = "statement_page.html")]
struct Alone<'a> {
    title: &'a str,
    style: &'a str,
    article: String,
}

impl Statement {
    /// With the samples and limits that judging uses.
    pub fn of(context: &Context) -> Self {
        let (problem, failures) = (context.problem(), std::cell::RefCell::new(Vec::new()));
        let data = |test: &Test| {
            let _slot = context.take_slot().ok()?;
            let made = case(context, test).map_err(|it| failures.borrow_mut().push(it.message));
            made.ok().map(|it| [it.input, it.answer])
        };
        let home = context.builder.languages.environment.home.as_deref();
        let mut statement = Self::new(problem, home, Some(context.prepared.limits()), &data);
        let failures = failures
            .take()
            .into_iter()
            .map(|it| Diagnostic::error(it).in_file(&problem.folder.name));
        statement.warnings.extend(failures);
        statement
    }

    /// It runs no program.
    pub(crate) fn from_files(problem: &Problem, home: Option<&Path>) -> Self {
        let data = |test: &Test| {
            let stored = |file: &NamedPath, is_stored: bool| {
                let written = test.written_files().find(|(own, _)| *own == file);
                let written = written.map(|(_, it)| Blob::from(it.text.as_bytes().to_vec()));
                let blob = written.or_else(|| Blob::open(&file.path).ok().filter(|_| is_stored))?;
                Some(if problem.binary { blob } else { blob.into_text() })
            };
            let answer = match test.sample {
                true => stored(test.answer.as_ref()?, test.is_answer_stored())?,
                false => Blob::default(),
            };
            Some([stored(&test.input, test.is_input_stored())?, answer])
        };
        Self::new(
            problem,
            home,
            problem.time_rule.is_none().then(|| problem.limits.for_solutions()),
            &data,
        )
    }

    fn new(problem: &Problem, home: Option<&Path>, limits: Option<Limits>, data: Data) -> Self {
        let mut statement = Self {
            facts: facts(problem, limits),
            is_complete: limits.is_some(),
            time_limit: limits.map(|it| it.cpu),
            ..Self::default()
        };
        let mut heading = None;
        match found::Statement::of(problem, home) {
            Ok(found) => heading = statement.add_texts(problem, &found),
            Err(error) => statement.warnings.push(error),
        }
        statement.title = problem.title.clone().or(heading).unwrap_or_else(|| problem.id.clone());
        statement.add_samples(problem, data);
        for warning in statement.warnings.iter_mut().filter(|it| it.file.is_none()) {
            warning.file = Some(problem.folder.name.clone());
        }
        statement
    }

    /// Gives the heading that the text starts with.
    fn add_texts(&mut self, problem: &Problem, found: &found::Statement) -> Option<String> {
        let languages =
            BTreeSet::from_iter(found.texts.keys().map(|(code, _)| (code != "en", code)));
        let mut heading = None;
        for (_, code) in languages {
            let text = |form| Some((form, found.texts.get(&(code.clone(), form))?));
            let pdf = text(Form::Pdf)
                .and_then(|(_, it)| self.add_file(&format!("statement.{code}.pdf"), it, Kind::Pdf));
            // Only part of LaTeX is understood here, so its PDF is better.
            let latex = || text(Form::Latex).filter(|_| pdf.is_none());
            if let Some((form, blob)) = text(Form::Markdown).or(text(Form::Html)).or_else(latex) {
                let written = blob.to_vec().unwrap_or_default();
                let filled = problem.building.constants.fill(&written).unwrap_or(written);
                let rendered = markup::render(&decode(&filled), form, found, &mut self.warnings);
                heading = heading.or(rendered.heading);
                self.texts.push((code.clone(), rendered.html));
            }
        }
        for (name, blob) in &found.attachments {
            self.add_file(&name.to_string_lossy(), blob, Kind::Attachment);
        }
        heading
    }

    fn add_samples(&mut self, problem: &Problem, data: Data) {
        let labels = match &problem.task {
            Task::Batch { .. } | Task::OutputOnly { .. } => ["Input", "Output"],
            Task::Function { .. } => ["Arguments", "Result"],
            Task::UnitTests(tests) => {
                for file in tests.files_for(true) {
                    let (name, blob) = (file.name.to_string_lossy(), Blob::open(&file.file.path));
                    let parts =
                        Vec::from_iter(blob.ok().and_then(|it| self.part(&name, &name, &it)));
                    self.samples.push(Sample { title: "Sample tests".into(), parts });
                }
                return self.samples.iter_mut().skip(1).for_each(|it| it.title.clear());
            }
            // Their data is the interactor's or the checker's, and not what a program reads.
            Task::Interactive { .. } | Task::MultiPass { .. } | Task::Asserts => return,
        };
        for test in problem.tests.iter().filter(|it| it.sample || problem.task.is_output_only()) {
            let Some([input, answer]) = data(test) else {
                self.is_complete = false;
                continue;
            };
            if problem.task.is_output_only() {
                self.add_file(&format!("{}.in", test.name), &input, Kind::Attachment);
            }
            if test.sample {
                let (number, arguments) = (self.samples.len() + 1, test.setup.arguments.join(" "));
                let command_line = Part {
                    label: "Command line".into(),
                    text: arguments,
                    is_whole: true,
                    file: None,
                };
                let mut parts = Vec::from_iter(Some(command_line).filter(|it| !it.text.is_empty()));
                parts.extend(self.part(labels[0], &format!("sample-{number}.in"), &input));
                if test.answer.is_some() || problem.needs_answers() {
                    parts.extend(self.part(labels[1], &format!("sample-{number}.out"), &answer));
                }
                for (name, file) in &test.setup.files {
                    let (name, blob) = (name.to_string_lossy(), Blob::open(&file.path).ok());
                    parts.extend(
                        blob.and_then(|it| {
                            self.part(&name, &format!("sample-{number}/{name}"), &it)
                        }),
                    );
                }
                self.samples.push(Sample { title: format!("Sample {number}"), parts });
            }
        }
    }

    fn part(&mut self, label: &str, name: &str, blob: &Blob) -> Option<Part> {
        let file = self.add_file(name, blob, Kind::Sample)?;
        let contents = &self.files[file].contents;
        let text = decode(&contents[..contents.len().min(SHOWN)]);
        Some(Part {
            label: label.into(),
            text,
            is_whole: contents.len() <= SHOWN,
            file: Some(file),
        })
    }

    fn add_file(&mut self, name: &str, blob: &Blob, kind: Kind) -> Option<usize> {
        let size =
            self.files.iter().map(|it| it.contents.len() as u64).sum::<u64>() + blob.stored_len();
        let read = match size > DOWNLOADS.0 {
            true => Err(format!("a problem's downloads have a limit of {DOWNLOADS}")),
            false => blob.to_vec().map_err(|it| it.to_string()),
        };
        let left_out =
            |cause| self.warnings.push(Diagnostic::warning(format!("{name} is left out: {cause}")));
        let contents = read.map_err(left_out).ok()?.into();
        self.files.push(Download { name: name.into(), contents, kind });
        Some(self.files.len() - 1)
    }

    pub fn has_text(&self) -> bool {
        !self.texts.is_empty() || self.files.iter().any(|it| it.kind == Kind::Pdf)
    }

    pub(crate) fn file(&self, name: &str) -> Option<&Download> {
        self.files.iter().find(|it| it.name == name)
    }

    pub(crate) fn article(&self, heading: &str, url: impl Fn(&Download) -> String) -> String {
        render(&Article { statement: self, heading, urls: self.files.iter().map(url).collect() })
    }

    /// One file that needs no other.
    pub fn page(&self) -> String {
        let article =
            self.article(&self.title, |it| links::data("application/octet-stream", &it.contents));
        render(&Alone { title: &self.title, style: &STYLE, article })
    }
}

impl Article<'_> {
    fn files(&self, kind: Kind) -> Vec<(&str, &str)> {
        let all = self.statement.files.iter().zip(&self.urls).filter(|(it, _)| it.kind == kind);
        all.map(|(it, url)| (it.name.as_str(), url.as_str())).collect()
    }

    fn link(&self, part: &Part) -> Option<(&str, &str)> {
        part.file.map(|at| (self.statement.files[at].name.as_str(), self.urls[at].as_str()))
    }
}

fn facts(problem: &Problem, limits: Option<Limits>) -> Vec<String> {
    let (files, memory) = (problem.task.files(), problem.limits.for_solutions().memory);
    let task = match &problem.task {
        Task::OutputOnly { .. } => return vec!["Hand in NAME.out for each NAME.in".into()],
        Task::Interactive { .. } => Some("Interactive".into()),
        Task::Function { signature, .. } => Some(format!("Write {signature}")),
        Task::UnitTests(tests) => Some(match &tests.language {
            TestLanguage::Python { module } => format!("The tests import your Python as {module}"),
            TestLanguage::Java => "The tests are in JUnit".into(),
        }),
        Task::Batch { .. } | Task::MultiPass { .. } | Task::Asserts => None,
    };
    let all = [
        limits.map(|it| format!("Time limit {}", show_time(it.cpu))),
        Some(format!("Memory limit {memory}")),
        files.input.as_ref().map(|it| format!("Read {}", it.display())),
        files.output.as_ref().map(|it| format!("Write {}", it.display())),
        task,
    ];
    all.into_iter().flatten().collect()
}
