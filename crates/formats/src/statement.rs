//! Finds a problem's statement, and what else is handed to contestants. Judging needs none of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_files::{Blob, Reach, entries, files_below};
use judge_model::{Diagnostic, Problem};

use crate::package::contents;
use crate::{Result, yaml};

const MAX_FILES: usize = 1000;
/// As Polygon and task-maker name them, and their codes.
const LANGUAGES: &str = "english:en russian:ru italian:it chinese:zh french:fr german:de spanish:es \
    portuguese:pt polish:pl ukrainian:uk romanian:ro hungarian:hu japanese:ja korean:ko \
    vietnamese:vi persian:fa arabic:ar turkish:tr";
const POLYGON_SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];
const CREDIT_KEYS: [&str; 7] =
    ["uuid", "author", "credits", "source", "source_url", "license", "rights_owner"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Markdown,
    Latex,
    Html,
    Pdf,
}

pub struct Statement {
    /// By language code. One that names no language is taken to be in English.
    pub texts: BTreeMap<(String, Form), Blob>,
    /// Pictures and the like, by the names that the texts know them by.
    pub figures: BTreeMap<PathBuf, Blob>,
    pub attachments: BTreeMap<PathBuf, Blob>,
    /// Whose it is, under the keys of problem.yaml.
    pub credits: BTreeMap<&'static str, serde_json::Value>,
    folder: PathBuf,
    reach: Option<Reach>,
}

impl Statement {
    pub fn of(problem: &Problem, home: Option<&Path>) -> Result<Self> {
        let folder = problem.folder.path.clone();
        let reach = problem.building.package.as_ref().map(|top| Reach::around(top, home));
        let (texts, figures, attachments, credits) = Default::default();
        let mut found =
            Self { texts, figures, attachments, credits, folder: folder.clone(), reach };
        if let Some(text) = problem.inline_statement.as_ref().filter(|text| !text.is_empty()) {
            found.texts.insert(("en".into(), Form::Markdown), text.as_bytes().to_vec().into());
        }
        for name in ["statement", "problem_statement", "testo"] {
            for (name, path) in files_in(&folder.join(name))? {
                if !found.add_text(&name, &path, None)? {
                    found.figures.insert(name, found.open(&path)?);
                }
            }
        }
        for path in listed(&folder)?.iter().filter(|path| path.is_file()) {
            found.add_text(path.file_name().unwrap_or_default().as_ref(), path, None)?;
        }
        found.add_of_polygon()?;
        for (name, path) in
            [files_in(&folder.join("attachments"))?, files_in(&folder.join("att"))?].concat()
        {
            found.attachments.insert(name, found.open(&path)?);
        }
        if let Some(about) = found.beside("problem.yaml".as_ref())? {
            let about = yaml::parse(&text_of(&about)).unwrap_or_default();
            found.credits.extend(
                CREDIT_KEYS.iter().filter_map(|key| Some((*key, about.get(key)?.to_json()))),
            );
        }
        Ok(found)
    }

    /// A file in the problem's folder, such as a picture that the text names.
    pub fn beside(&self, name: &Path) -> Result<Option<Blob>> {
        let path = crate::archive::inner_path(name).ok().map(|name| self.folder.join(name));
        path.filter(|path| path.is_file()).map(|path| self.open(&path)).transpose()
    }

    fn open(&self, path: &Path) -> Result<Blob> {
        self.reach.iter().try_for_each(|reach| reach.admit(path))?;
        contents(path).map(Into::into)
    }

    /// Tells whether the name is that of a text.
    fn add_text(&mut self, name: &Path, path: &Path, language: Option<&str>) -> Result<bool> {
        let name = name.to_string_lossy().to_lowercase();
        let (stem, form) = match name.rsplit_once('.') {
            Some((stem, "md")) => (stem, Form::Markdown),
            Some((stem, "tex")) => (stem, Form::Latex),
            Some((stem, "html")) => (stem, Form::Html),
            Some((stem, "pdf")) => (stem, Form::Pdf),
            _ => return Ok(false),
        };
        let is_code =
            |code: &str| (2..=3).contains(&code.split(['-', '_']).next().unwrap_or(code).len());
        let language = match stem.split_once(['.', '_']).unwrap_or((stem, "")) {
            ("problem" | "statement", "") => language.unwrap_or("en"),
            ("problem" | "statement", code) if is_code(code) => code,
            ("testo", "") => "it",
            _ => match code_of(stem) {
                Some(code) => code,
                None => return Ok(false),
            },
        };
        let blob = self.open(path)?;
        let blob = if form == Form::Pdf { blob } else { text_of(&blob).into_bytes().into() };
        self.texts.entry((language.replace('_', "-"), form)).or_insert(blob);
        Ok(true)
    }

    fn add_of_polygon(&mut self) -> Result<()> {
        let language = |folder: &Path| code_of(folder.file_name()?.to_str()?);
        for folder in listed(&self.folder.join("statements/.pdf"))? {
            if folder.join("problem.pdf").is_file() && language(&folder).is_some() {
                self.add_text(
                    "problem.pdf".as_ref(),
                    &folder.join("problem.pdf"),
                    language(&folder),
                )?;
            }
        }
        for folder in [
            listed(&self.folder.join("statements"))?,
            listed(&self.folder.join("statement-sections"))?,
        ]
        .concat()
        {
            let Some(code) = language(&folder) else { continue };
            let read = |name: String| {
                let path = Some(folder.join(name)).filter(|path| path.is_file());
                path.map(|path| self.open(&path).map(|blob| text_of(&blob))).transpose()
            };
            let properties = read("problem-properties.json".into())?.unwrap_or_default();
            let properties: serde_json::Value =
                serde_json::from_str(&properties).unwrap_or_default();
            let mut text = String::new();
            for (name, heading) in POLYGON_SECTIONS {
                let part = read(format!("{name}.tex"))?
                    .or(properties[name].as_str().map(|it| it.replace('\r', "")));
                if let Some(part) = part.filter(|part| !part.trim().is_empty()) {
                    let heading = if heading.is_empty() {
                        String::new()
                    } else {
                        format!("\\section*{{{heading}}}\n\n")
                    };
                    text += &format!("{heading}{}\n\n", part.trim());
                }
            }
            for (name, path) in files_in(&folder)? {
                if name.extension().is_some_and(|it| {
                    ["png", "jpg", "jpeg", "eps", "pdf"].iter().any(|known| it == *known)
                }) {
                    self.figures.insert(name, self.open(&path)?);
                }
            }
            if !text.is_empty() {
                // Polygon's own style defines `\t`.
                let text = text.replace("\\t{", "\\texttt{").replace("$$$", "$");
                self.texts.insert((code.into(), Form::Latex), text.into_bytes().into());
            }
        }
        Ok(())
    }
}

fn code_of(language: &str) -> Option<&'static str> {
    LANGUAGES.split_whitespace().find_map(|pair| pair.strip_prefix(language)?.strip_prefix(':'))
}

fn text_of(blob: &Blob) -> String {
    String::from_utf8_lossy(&blob.clone().into_text().to_vec().unwrap_or_default()).into_owned()
}

fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.join(".").is_dir() { entries(folder) } else { Ok(Vec::new()) }
}

/// Each by its name there, and its path.
fn files_in(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Diagnostic> {
    let names = if folder.is_dir() { files_below(folder, false, MAX_FILES)? } else { Vec::new() };
    Ok(names
        .into_iter()
        .map(|name| (name.clone(), folder.join(name)))
        .filter(|(_, path)| path.is_file())
        .collect())
}
