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
    vietnamese:vi persian:fa arabic:ar turkish:tr albanian:sq armenian:hy azerbaijani:az \
    belarusian:be bengali:bn bosnian:bs bulgarian:bg catalan:ca croatian:hr czech:cs danish:da \
    dutch:nl estonian:et finnish:fi georgian:ka greek:el hebrew:he hindi:hi icelandic:is \
    indonesian:id kazakh:kk kyrgyz:ky latvian:lv lithuanian:lt macedonian:mk malay:ms mongolian:mn \
    norwegian:no serbian:sr slovak:sk slovenian:sl swedish:sv tajik:tg thai:th turkmen:tk uzbek:uz";
/// What the package format shows in place of a sample's own files.
const SHOWN_ENDINGS: [&str; 5] =
    ["interaction", "in.statement", "ans.statement", "in.download", "ans.download"];
/// The parts of a package that nothing here reads.
const UNREAD: &str = "answer_validators input_visualizer output_visualizer solution";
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

#[derive(Default)]
pub struct Statement {
    /// By language code. One that names no language is taken to be in English.
    pub texts: BTreeMap<(String, Form), Blob>,
    /// Pictures and the like, by the names that the texts know them by.
    pub figures: BTreeMap<PathBuf, Blob>,
    pub attachments: BTreeMap<PathBuf, Blob>,
    /// By language code, where they are stated so.
    pub titles: BTreeMap<String, String>,
    /// By the sample's name and the file's ending.
    pub shown_samples: BTreeMap<(String, &'static str), Blob>,
    /// Folders that are passed over.
    pub unread: Vec<String>,
    /// Whose it is, under the keys of problem.yaml.
    pub credits: BTreeMap<&'static str, serde_json::Value>,
    folder: PathBuf,
    reach: Option<Reach>,
}

impl Statement {
    pub fn of(problem: &Problem, home: Option<&Path>) -> Result<Self> {
        let folder = problem.folder.path.clone();
        let package = problem.building.confinement.folder.as_ref();
        let reach = package.map(|top| Reach::around(top, home));
        let mut found = Self { folder: folder.clone(), reach, ..Self::default() };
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
        for (name, path) in files_in(&folder.join("data/sample"))? {
            let name = name.file_name().unwrap_or_default().to_string_lossy();
            for ending in SHOWN_ENDINGS {
                if let Some(stem) = name.strip_suffix(ending).and_then(|it| it.strip_suffix('.')) {
                    let blob = found.open(&path)?.into_text();
                    found.shown_samples.insert((stem.into(), ending), blob);
                }
            }
        }
        for name in UNREAD.split(' ').filter(|_| folder.join("problem.yaml").is_file()) {
            found
                .unread
                .extend((!listed(&folder.join(name))?.is_empty()).then(|| format!("{name}/")));
        }
        if let Some(about) = found.beside("problem.yaml".as_ref())? {
            let about = yaml::parse(&text_of(&about)).unwrap_or_default();
            let names = about.get("name").into_iter().flat_map(|names| names.entries());
            found
                .titles
                .extend(names.filter_map(|(code, it)| Some((code.into(), it.text()?.into()))));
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
        let language = language.replace('_', "-");
        if form == Form::Latex {
            self.titles
                .extend(plain_title(&text_of(&blob)).map(|it| (language.clone(), it.into())));
        }
        self.texts.entry((language, form)).or_insert(blob);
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
            let Some(code) = language(&folder) else {
                let name = folder.file_name().unwrap_or_default().display();
                self.unread.extend(folder.is_dir().then(|| format!("the statement in `{name}`")));
                continue;
            };
            let read = |name: String| {
                let path = Some(folder.join(name)).filter(|path| path.is_file());
                path.map(|path| self.open(&path).map(|blob| text_of(&blob))).transpose()
            };
            let properties = read("problem-properties.json".into())?.unwrap_or_default();
            let properties: serde_json::Value =
                serde_json::from_str(&properties).unwrap_or_default();
            let title = read("name.tex".into())?.or(properties["name"].as_str().map(Into::into));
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
            self.titles.extend(title.map(|title| (code.into(), title.trim().into())));
            for (name, path) in files_in(&folder)? {
                if name.extension().is_some_and(|it| {
                    ["png", "jpg", "jpeg", "eps", "pdf"].iter().any(|known| it == *known)
                }) {
                    self.figures.insert(name, self.open(&path)?);
                }
            }
            if !text.is_empty() {
                let text = without_polygon_style(&text);
                self.texts.insert((code.into(), Form::Latex), text.into_bytes().into());
            }
        }
        Ok(())
    }
}

/// So that it needs neither Polygon's style nor its older engine.
fn without_polygon_style(text: &str) -> String {
    const COMMANDS: [(&str, &str); 2] = [
        ("\\epigraph", "[2]{\\begin{flushright}#1\\par #2\\end{flushright}}"),
        ("\\multirow", "[3]{#3}"),
    ];
    const PICTURE: &str = "\\includegraphics[";
    let used = COMMANDS.iter().filter(|(name, _)| text.contains(name));
    let mut plain: String =
        used.map(|(name, body)| format!("\\providecommand{{{name}}}{body}\n")).collect();
    let text = text.replace("\\t{", "\\texttt{").replace("$$$", "$");
    let mut pieces = text.split(PICTURE);
    plain.extend(pieces.next());
    for piece in pieces {
        let (options, rest) = piece.split_once(']').unwrap_or((piece, ""));
        // A picture's own size, which newer engines read from it and refuse to be told.
        let is_size = |option: &&str| ["nat", "bb"].iter().any(|it| option.trim().starts_with(it));
        let options: Vec<_> = options.split(',').filter(|option| !is_size(option)).collect();
        plain += &format!("{PICTURE}{}]{rest}", options.join(","));
    }
    plain
}

/// The argument of `\problemname`, if it has no markup.
fn plain_title(latex: &str) -> Option<&str> {
    let title = latex.lines().find_map(|line| line.trim().strip_prefix("\\problemname{"))?;
    let title = title.split_once('}')?.0.trim();
    (!title.is_empty() && !title.contains(['\\', '$', '{', '~'])).then_some(title)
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

#[test]
fn a_polygon_statement_loses_what_only_polygon_can_typeset() {
    let text = r"\t{a} $$$n$$$ \includegraphics[width=8cm, natwidth=3,bb=0 0 1 1]{a.png} [b]";
    assert_eq!(
        without_polygon_style(text),
        r"\texttt{a} $n$ \includegraphics[width=8cm]{a.png} [b]"
    );
    assert!(
        without_polygon_style(r"\epigraph{a}{b}").starts_with(r"\providecommand{\epigraph}[2]")
    );
}
