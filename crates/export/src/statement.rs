//! The statement, in the forms that each target takes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_files::{Blob, Key};
use judge_formats::statement::{Form, Statement};
use pulldown_cmark::{Event, Tag, html};

use crate::bundle::{Bundle, plain_name, text_of};
use crate::latex::{self, parsed};
use crate::plan::{Export, Plan};
use crate::{Result, Target};

pub struct Texts<'a> {
    export: Export<'a>,
    pub found: Statement,
}

impl<'a> Texts<'a> {
    pub fn of(export: Export<'a>) -> Result<Self> {
        let home = export.context.builder.languages.environment.home.as_deref();
        let mut found = Statement::of(export.problem, home)?;
        for what in &found.unread {
            export.warn(format!("{what} is not read, and so not exported"));
        }
        if found.texts.is_empty() {
            export.warn("it has no statement, so the export has only its title");
            found.texts.insert(("en".into(), Form::Markdown), Blob::default());
        }
        let mut pictures = Vec::new();
        for ((_, form), blob) in found.texts.iter_mut().filter(|((_, form), _)| *form != Form::Pdf)
        {
            let text =
                export.problem.building.constants.fill(&blob.to_vec()?).unwrap_or(blob.to_vec()?);
            let mut text = String::from_utf8_lossy(&text).trim().to_owned();
            if *form == Form::Markdown {
                // The target prints the title itself.
                if text.starts_with("# ") {
                    text = text.split_once('\n').unwrap_or_default().1.trim().to_owned();
                }
                pictures.extend(parsed(&text).filter_map(|event| match event {
                    Event::Start(Tag::Image { dest_url, .. }) => {
                        Some(dest_url.trim_start_matches("./").to_owned())
                    }
                    _ => None,
                }));
            }
            *blob = format!("{text}\n").into_bytes().into();
        }
        for name in pictures.iter().map(Path::new) {
            if let Some(blob) = found.beside(name)?.filter(|_| !found.figures.contains_key(name)) {
                found.figures.insert(name.into(), blob);
            }
        }
        Ok(Self { export, found })
    }

    /// English first.
    pub fn languages(&self) -> Vec<&str> {
        let all = BTreeSet::from_iter(
            self.found.texts.keys().map(|(code, _)| (code != "en", code.as_str())),
        );
        all.into_iter().map(|(_, code)| code).collect()
    }

    pub fn title(&self, language: &str) -> &str {
        self.found.titles.get(language).map_or(self.export.title(), String::as_str)
    }

    /// Beside the samples that they stand in for.
    pub fn add_shown_samples(&self, plan: &Plan, bundle: &mut Bundle) {
        let target = self.export.target;
        for ((stem, ending), blob) in &self.found.shown_samples {
            let is_it = |test: &usize| plan.cases[*test].name.rsplit('/').next() == Some(stem);
            let test = plan.samples().into_iter().find(is_it);
            let name = test.map_or(plain_name(stem), |test| plan.test_name(test));
            if target == Target::Kattis || (target == Target::Domjudge && *ending == "interaction")
            {
                bundle.add(format!("data/sample/{name}.{ending}"), blob);
            } else {
                let target = target.name();
                self.export.warn(format!(
                    "a package for {target} has no place for samples in `.{ending}` files"
                ));
            }
        }
    }

    fn get(&self, language: &str, form: Form) -> Option<&Blob> {
        self.found.texts.get(&(language.to_owned(), form))
    }

    /// As the package formats want it: a body that starts with the title.
    fn latex(&self, language: &str) -> Option<String> {
        let written = self.get(language, Form::Latex).map(text_of);
        let markup = self.get(language, Form::Markdown).or(self.get(language, Form::Html));
        let body = written.or_else(|| Some(latex::from_markdown(&text_of(markup?))))?;
        let title = format!("\\problemname{{{}}}\n\n", latex::escaped(self.title(language)));
        Some(if body.contains("\\problemname") { body } else { title + &body })
    }

    pub fn add_to(&self, bundle: &mut Bundle) {
        let (folder, attachments) = match self.export.target {
            Target::Kattis => ("statement", "attachments"),
            Target::Domjudge => ("problem_statement", "attachments"),
            Target::Cms => ("statement", "att"),
        };
        let mut add_all = |folder: &str, files: &BTreeMap<_, _>| {
            files.iter().for_each(|(name, blob): (&PathBuf, _)| {
                bundle.add(Path::new(folder).join(name), blob)
            });
        };
        add_all(folder, &self.found.figures);
        add_all(attachments, &self.found.attachments);
        match self.export.target {
            Target::Kattis => self.add_for_kattis(bundle),
            Target::Domjudge => self.add_for_domjudge(bundle),
            Target::Cms => self.add_for_cms(bundle),
        }
    }

    fn add_for_kattis(&self, bundle: &mut Bundle) {
        for language in self.languages() {
            // It takes one file for each language, and BAPCtools only LaTeX.
            let name = |stem, ending| format!("statement/{stem}.{language}.{ending}");
            let pdf = self.get(language, Form::Pdf);
            match self.latex(language) {
                Some(text) => bundle.add_text(name("problem", "tex"), text),
                None => pdf.into_iter().for_each(|it| bundle.add(name("problem", "pdf"), it)),
            }
            for (form, ending) in [(Form::Markdown, "md"), (Form::Html, "html")] {
                let original = self.get(language, form).into_iter();
                original.for_each(|it| bundle.add(name("original", ending), it));
            }
        }
    }

    fn add_for_domjudge(&self, bundle: &mut Bundle) {
        let languages = self.languages();
        for language in &languages {
            let text = self.latex(language);
            text.into_iter().for_each(|it| {
                bundle.add_text(format!("problem_statement/problem.{language}.tex"), it)
            });
        }
        let first = |form| languages.iter().find_map(|language| self.get(language, form));
        match [Form::Pdf, Form::Html, Form::Markdown].map(first) {
            [Some(pdf), ..] => bundle.add("problem.pdf", pdf),
            [_, Some(page), _] => bundle.add("problem.html", page),
            [_, _, Some(markdown)] => {
                let mut page = "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n".to_owned();
                let title = [
                    Event::Html("<h1>".into()),
                    Event::Text(self.export.title().into()),
                    Event::Html("</h1>\n".into()),
                ];
                html::push_html(&mut page, title.into_iter().chain(parsed(&text_of(markdown))));
                bundle.add_text("problem.html", page);
                if !self.found.figures.is_empty() {
                    self.export.warn("DOMjudge shows problem.html without its pictures; make problem.pdf with problem2pdf");
                }
            }
            _ => self.export.warn(
                "DOMjudge shows no LaTeX; make problem.pdf with problem2pdf, and upload that too",
            ),
        }
    }

    fn add_for_cms(&self, bundle: &mut Bundle) {
        for ((language, form), blob) in &self.found.texts {
            let ending = match form {
                Form::Markdown => "md",
                Form::Latex => "tex",
                Form::Html => "html",
                Form::Pdf if Some(language.as_str()) == self.pdf_language() => {
                    bundle.add("statement/statement.pdf", blob);
                    continue;
                }
                Form::Pdf => "pdf",
            };
            bundle.add(format!("statement/statement.{language}.{ending}"), blob);
        }
        if self.pdf_language().is_none() {
            self.export.warn("CMS shows only a PDF; add statement/statement.pdf, or import it with --no-statement");
        }
    }

    pub fn pdf_language(&self) -> Option<&str> {
        self.languages().into_iter().find(|language| self.get(language, Form::Pdf).is_some())
    }

    /// Lines of problem.yaml. `people` is the key that names the authors in this version.
    pub fn credits(&self, people: &str) -> String {
        let credits = &self.found.credits;
        let hash = Key::new("uuid")
            .with(&self.export.problem.id)
            .with(self.export.title())
            .finish()
            .to_string();
        let derived = format!(
            "{}-{}-8{}-8{}-{}",
            &hash[..8],
            &hash[8..12],
            &hash[12..15],
            &hash[15..18],
            &hash[18..30]
        );
        let mut lines =
            format!("uuid: {}\n", credits.get("uuid").cloned().unwrap_or(derived.into()));
        let is_legacy = people == "author";
        let authors = credits.get("credits").or(credits.get("author"));
        let text = |value: &serde_json::Value| {
            if is_legacy && !value.is_string() { value.to_string().into() } else { value.clone() }
        };
        let source = match (credits.get("source"), credits.get("source_url")) {
            (Some(name), Some(url)) if !is_legacy => {
                Some(serde_json::json!({"name": name, "url": url}))
            }
            (name, _) => name.cloned(),
        };
        let url = credits.get("source_url").filter(|_| is_legacy);
        for (key, value) in [
            (people, authors),
            ("source", source.as_ref()),
            ("source_url", url),
            ("license", credits.get("license")),
            ("rights_owner", credits.get("rights_owner")),
        ] {
            lines.extend(value.map(|value| format!("{key}: {}\n", text(value))));
        }
        lines
    }
}
