//! What a source says about its place in a program, for whoever must pick the programs out of a heap of files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_files::Blob;

use crate::Languages;
use crate::catalog::Family;
use crate::declarations::{Outline, defines_main};
use crate::imports::imports;
use crate::layout::stem;
use crate::lexer::{is_name, tokens, unquoted};
use crate::symbols::Symbols;
use crate::tree::{extension, is_code, text};

const MOST_TEXT: u64 = 1 << 20;
const TEST_FRAMEWORKS: [&str; 8] =
    ["junit", "testng", "unittest", "pytest", "gtest", "catch2", "doctest", "jest"];
const READERS: [&str; 8] =
    ["input", "stdin", "fileinput", "raw_input", "gets", "STDIN", "$stdin", "ARGF"];

#[derive(Debug, Default)]
pub struct Profile {
    /// The same for sources that can be built together.
    pub family: String,
    pub form: Form,
    /// As `run.sh` and `schema.sql`, it is likelier to serve a program than to be one.
    pub is_auxiliary: bool,
    pub has_main: bool,
    pub reads_input: bool,
    pub uses_test_framework: bool,
    /// Files that it may mean, from its own folder or one above.
    pub imports: Vec<PathBuf>,
    /// What other sources can use without naming its file, and what it uses so.
    pub provides: BTreeSet<String>,
    pub needs: BTreeSet<String>,
    /// Two sources that share one of these cannot be built together.
    pub exclusive: BTreeSet<String>,
    /// Its string literals, which may name data files.
    pub strings: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// It runs from its first line.
    Script,
    /// It needs a main.
    Compiled,
    /// As `Compiled`, and it is built with the sources around it that have no main.
    InPackage,
    Header,
    /// An executable, or a source that only `--language` can name.
    #[default]
    Opaque,
}

impl Languages {
    /// `None` unless `name` is that of a source or a header, or the file at `path` is an executable.
    pub fn profile(&self, name: &Path, path: &Path) -> Option<Profile> {
        let language = self.of_file(name);
        if language.is_none() && !is_code(name) {
            return self.recognizes(path).then(|| Profile { has_main: true, ..Profile::default() });
        }
        // A file that cannot be read is for its build to refuse.
        let source: Blob = Blob::open(path)
            .and_then(|it| it.into_text().head(MOST_TEXT))
            .unwrap_or_default()
            .into();
        let Some(family) = language.map_or(Some(Family::Cpp), |it| it.family) else {
            let family = extension(name).unwrap_or_default().to_lowercase();
            return Some(Profile {
                family,
                form: Form::InPackage,
                has_main: stem(name).eq_ignore_ascii_case("main"),
                ..Profile::default()
            });
        };
        let text = text(&source);
        let words = tokens(&text, family);
        let is_auxiliary = language.is_some_and(|it| it.is_auxiliary);
        let form = match family {
            _ if language.is_none() || name.to_string_lossy().ends_with(".d.ts") => Form::Header,
            _ if family.is_script() => Form::Script,
            Family::Go | Family::Kotlin | Family::CSharp => Form::InPackage,
            _ => Form::Compiled,
        };
        let has_main = defines_main(&source, Some(family));
        let names = || words.iter().filter(|it| is_name(it)).map(|it| it.to_string());
        // A header is not built without the source of its name.
        let own_header = format!("#{}", stem(name).to_lowercase());
        let (provides, needs, exclusive) = match family {
            Family::Java => {
                let Outline { package, types, .. } = Outline::of(&text, family);
                let is_class =
                    |it: &String| it.starts_with(char::is_uppercase) && !types.contains(it);
                let exclusive =
                    types.iter().map(|it| format!("{}.{it}", package.join("."))).collect();
                (types.iter().cloned().collect(), names().filter(is_class).collect(), exclusive)
            }
            Family::C | Family::Cpp => {
                let Symbols { mut defined, mut wanted, signatures } = Symbols::of(&text, family);
                (if form == Form::Header { &mut wanted } else { &mut defined }).insert(own_header);
                match form {
                    Form::Header => (BTreeSet::new(), wanted, BTreeSet::new()),
                    _ if has_main => (BTreeSet::new(), wanted, signatures),
                    _ => (defined, wanted, signatures),
                }
            }
            _ => Default::default(),
        };
        let is_import = |line: &&str| {
            let line = line.trim_start();
            ["import ", "from ", "#include"].iter().any(|it| line.starts_with(it))
                || line.contains("require(")
        };
        let mut imported = text
            .lines()
            .filter(is_import)
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
        Some(Profile {
            family: if family == Family::C { Family::Cpp } else { family }.name(),
            form,
            is_auxiliary,
            has_main,
            reads_input: words.iter().any(|it| READERS.contains(it))
                || words.windows(3).any(|it| {
                    matches!(
                        it,
                        [
                            "open" | "fdopen" | "read" | "readFileSync",
                            "(",
                            "0" | "\"/dev/stdin\"" | "'/dev/stdin'"
                        ]
                    )
                }),
            uses_test_framework: imported.any(|word| TEST_FRAMEWORKS.contains(&word)),
            imports: if family == Family::Java {
                Vec::new()
            } else {
                imports(name, &text, family).into_iter().map(|(_, it)| it).collect()
            },
            provides,
            needs,
            exclusive,
            strings: words
                .iter()
                .filter_map(|it| unquoted(it))
                .filter(|it| it.len() < 256)
                .map(Into::into)
                .collect(),
        })
    }
}
