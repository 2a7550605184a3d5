//! Judge0's language ids, and the languages of judge that stand for them.

use judge_build::Installed;

pub struct Language {
    /// Those above 89 are from the hosted service.
    pub ids: &'static [i64],
    /// Judge's name for it.
    pub name: &'static str,
    title: &'static str,
    /// What goes before the version.
    maker: &'static str,
    pub source_file: &'static str,
    /// Judge0 has a compile step for it.
    pub is_compiled: bool,
}

pub const MULTI_FILE: i64 = 89;
pub const LAST_ARCHIVED: i64 = 42;

const fn compiled(
    ids: &'static [i64],
    name: &'static str,
    title: &'static str,
    maker: &'static str,
    source_file: &'static str,
) -> Language {
    Language { ids, name, title, maker, source_file, is_compiled: true }
}

const fn script(
    ids: &'static [i64],
    name: &'static str,
    title: &'static str,
    maker: &'static str,
    source_file: &'static str,
) -> Language {
    Language { ids, name, title, maker, source_file, is_compiled: false }
}

pub static LANGUAGES: [Language; 19] = [
    script(&[46], "bash", "Bash", "", "script.sh"),
    compiled(&[48, 49, 50, 103], "c", "C", "GCC ", "main.c"),
    // Each has the standard that its version of GCC takes by default.
    compiled(&[52, 53, 54], "cpp14", "C++", "GCC ", "main.cpp"),
    compiled(&[105], "cpp17", "C++", "GCC ", "main.cpp"),
    compiled(&[51], "csharp", "C#", "", "Main.cs"),
    compiled(&[60, 95, 107], "go", "Go", "", "main.go"),
    compiled(&[61], "haskell", "Haskell", "GHC ", "main.hs"),
    compiled(&[62, 91], "java", "Java", "OpenJDK ", "Main.java"),
    script(&[63, 102], "javascript", "JavaScript", "Node.js ", "script.js"),
    compiled(&[78, 111], "kotlin", "Kotlin", "", "Main.kt"),
    // It needs only a shell.
    script(&[MULTI_FILE], "executable", "Multi-file program", "", ""),
    compiled(&[67], "pascal", "Pascal", "FPC ", "main.pas"),
    script(&[68, 98], "php", "PHP", "", "script.php"),
    script(&[70], "python2", "Python", "", "script.py"),
    script(&[71, 92, 100, 109, 113], "python", "Python", "", "script.py"),
    script(&[72], "ruby", "Ruby", "", "script.rb"),
    compiled(&[73, 108], "rust", "Rust", "", "main.rs"),
    script(&[82], "sql", "SQL", "SQLite ", "script.sql"),
    compiled(&[74, 101], "typescript", "TypeScript", "", "script.ts"),
];

pub fn with_id(id: i64) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.ids.contains(&id))
}

impl Language {
    pub fn is_multi_file(&self) -> bool {
        self.ids == [MULTI_FILE]
    }

    /// Like Judge0's, with the version that is installed here.
    pub fn shown(&self, installed: Option<&Installed>) -> String {
        let is_version =
            |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
        let said = installed.and_then(|it| it.version.as_deref()).unwrap_or_default();
        // A vendor's own version comes in brackets, before the true one.
        let said =
            said.split_once(") ").filter(|_| self.maker == "GCC ").map_or(said, |(_, rest)| rest);
        match said.split(|c: char| !c.is_ascii_digit() && c != '.').find(is_version) {
            Some(version) => {
                format!("{} ({}{})", self.title, self.maker, version.trim_end_matches('.'))
            }
            None if self.is_multi_file() => self.title.into(),
            None => format!("{} ({})", self.title, self.name),
        }
    }
}

#[test]
fn names_have_the_installed_version() {
    for (id, said, shown) in [
        (54, Some("g++ (Ubuntu 13.2.0-23ubuntu4) 13.3.0"), "C++ (GCC 13.3.0)"),
        (60, Some("go version go1.19.8 linux/amd64"), "Go (1.19.8)"),
        (63, Some("v20.19.2"), "JavaScript (Node.js 20.19.2)"),
        (70, None, "Python (python2)"),
    ] {
        let installed = Installed { version: said.map(Into::into), ..Installed::default() };
        assert_eq!(with_id(id).unwrap().shown(Some(&installed)), shown);
    }
}
