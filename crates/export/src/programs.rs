//! A folder of the jury's programs with `build` and `run` scripts, which every target can be given.

use std::path::{Path, PathBuf};

use judge_build::{Portable, Program};
use judge_model::{JuryRole, NamedPath};

use crate::bundle::{Bundle, numbered};
use crate::plan::Export;
use crate::{Result, Target};

/// The first line of every `run`.
pub const HERE: &str = "here=$(cd \"$(dirname \"$0\")\" && pwd)\n";
/// Takes `$variant` from among the arguments.
pub const VARIANT: &str = "for word; do case $word in variant=*) variant=${word#*=};; esac; done\n";
/// What the package formats promise to have.
const PROMISED: [&str; 5] = ["c", "cpp", "python", "script", "executable"];

#[derive(Default)]
pub struct Programs {
    /// Under CMS these are built already, since it builds nothing.
    files: Bundle,
    build: String,
    added: Vec<(PathBuf, Launch)>,
}

/// How a program is started.
#[derive(Clone)]
pub struct Launch {
    /// Words for the shell.
    pub command: Vec<String>,
    /// A folder whose files it expects in its current folder.
    pub data: Option<String>,
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".into(), Into::into)
}

fn quoted_path(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

impl Programs {
    pub fn add(&mut self, export: Export, role: JuryRole, file: &NamedPath) -> Result<Launch> {
        if let Some((_, launch)) = self.added.iter().find(|(path, _)| *path == file.path) {
            return Ok(launch.clone());
        }
        let program = export.context.program(role, file)?;
        let sources = export.context.snapshot().sources(role, file)?.portable();
        let folder = numbered(self.added.len(), 1, &role.to_string());
        let launch = self.add_built(export, &folder, &sources, &program).ok_or_else(|| {
            export.refusal(format!(
                "{}, which is in {}",
                export.context.describe(role, file),
                sources.language
            ))
        })??;
        self.added.push((file.path.clone(), launch.clone()));
        Ok(launch)
    }

    /// `None` for a language that only judge.toml knows.
    pub fn add_built(
        &mut self,
        export: Export,
        folder: &str,
        sources: &Portable,
        program: &Program,
    ) -> Option<Result<Launch>> {
        let (mut build, command) = commands(sources, program, &format!("\"$here\"/{folder}"))?;
        let is_prebuilt = export.target == Target::Cms;
        let is_native = ["c", "cpp", "rust", "go", "pascal"].contains(&&*sources.family);
        let is_promised = PROMISED.contains(&&*sources.family) && sources.language != "python2";
        if !(is_promised || is_prebuilt && is_native) {
            export.warn(format!(
                "the machines that judge it need {} for its {}{}",
                sources.language,
                folder.trim_start_matches(|it: char| it.is_ascii_digit() || it == '-'),
                if is_native { ", or else to run a build that was made here" } else { "" }
            ));
        }
        let mut files = sources.files.clone();
        if is_prebuilt || is_native && !is_promised {
            let mut products = match program.products() {
                Ok(products) => products,
                Err(error) => return Some(Err(error.into())),
            };
            if is_prebuilt {
                files = products;
            } else if let Some(built) = products.remove(Path::new("program")) {
                // A target seldom has this compiler where it builds the jury's programs.
                files.insert("prebuilt".into(), built);
                build = format!("{{ {build} || cp prebuilt program; }}");
            }
        }
        for (name, blob) in files {
            match name == *"program" || name == *"run" || name == *"build" {
                true => self.files.add_executable(Path::new(folder).join(name), blob),
                false => self.files.add(Path::new(folder).join(name), &blob),
            }
        }
        let data = format!("{folder}-data");
        let needed = sources.data.iter().filter(|_| sources.family != "script");
        needed.clone().for_each(|(name, blob)| self.files.add(Path::new(&data).join(name), blob));
        if !build.is_empty() {
            self.build += &format!("(cd {folder} && {build})\n");
        }
        Some(Ok(Launch {
            command,
            data: (needed.count() > 0).then(|| format!("\"$here\"/{data}")),
        }))
    }

    /// `run` is the body of that script, after [`HERE`].
    pub fn finish(self, target: Target, run: &str) -> Bundle {
        let Self { mut files, mut build, .. } = self;
        if target != Target::Cms {
            // DOMjudge keeps only the last part of each name, and BAPCtools takes no folders.
            let mut restore = String::new();
            for (name, file) in std::mem::take(&mut files.0) {
                let flat = name.to_string_lossy().replace('/', "--");
                let (folder, place) = (quoted_path(&name.with_file_name("")), quoted_path(&name));
                restore += &format!(
                    "mkdir -p {folder} && cp {} {place} && chmod +x {place}\n",
                    quoted(&flat)
                );
                files.0.insert(flat.into(), file);
            }
            build.insert_str(0, &restore);
            files.add_script("build", &format!("set -e\ncd \"$(dirname \"$0\")\"\n{build}"));
        }
        files.add_script("run", &format!("{HERE}{run}"));
        files
    }
}

/// What builds it within its folder, and the words that start it. A build leaves what judge's own would.
fn commands(sources: &Portable, program: &Program, folder: &str) -> Option<(String, Vec<String>)> {
    let units =
        Vec::from_iter(sources.units.iter().map(|it| quoted_path(&Path::new(".").join(it))))
            .join(" ");
    let (entry, standard) = (quoted_path(&sources.entry), program.standard().unwrap_or_default());
    let (main, class) =
        (format!("{folder}/{entry}"), quoted(sources.main_class.as_deref().unwrap_or_default()));
    let native = |build: String| (build, vec![format!("{folder}/program")]);
    let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
    let flags = "-O2 -fsigned-char -pthread -DONLINE_JUDGE -o program";
    Some(match &*sources.family {
        _ if sources.language == "python2" => (String::new(), words(&["python2", "-B", &main])),
        "c" => native(format!("cc {standard} {flags} {units} -lm")),
        "cpp" => native(format!("c++ {standard} {flags} {units}")),
        "rust" => native(format!(
            "rustc -O --edition 2021 --crate-name main -A warnings -o program {entry}"
        )),
        "go" => native(format!("GOCACHE=\"$PWD/.cache\" go build -o program {units}")),
        "pascal" => native(format!("fpc -O2 -Sgic -FU. -FE. -oprogram {entry}")),
        "python" => {
            (String::new(), words(&["\"$(command -v python3 || command -v pypy3)\"", "-B", &main]))
        }
        "javascript" => (String::new(), words(&["node", &main])),
        interpreter @ ("ruby" | "php" | "bash") => (String::new(), words(&[interpreter, &main])),
        "java" => (
            format!("javac -encoding UTF-8 -sourcepath . -d . {units}"),
            words(&["java", "-Xss64m", "-cp", folder, &class]),
        ),
        "kotlin" => (
            format!("kotlinc -include-runtime -d program.jar {units}"),
            words(&["java", "-Xss64m", "-cp", &format!("{folder}/program.jar"), &class]),
        ),
        "script" => {
            let build =
                if sources.files.contains_key(Path::new("build")) { "./build && " } else { "" };
            (format!("{build}chmod +x run"), vec![format!("{folder}/run")])
        }
        "executable" => native("chmod +x program".into()),
        _ => return None,
    })
}

/// Whether one of the words is in the author's own part of the program.
pub fn mentions(export: Export, role: JuryRole, file: &NamedPath, words: &[&str]) -> Result<bool> {
    let sources = export.context.snapshot().sources(role, file)?;
    let texts = sources.texts();
    // A ready executable may hold anything.
    Ok(texts.is_empty() || texts.iter().any(|it| words.iter().any(|word| it.text.contains(word))))
}
