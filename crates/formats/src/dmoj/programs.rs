//! Checkers, interactors, generators and signature graders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use judge_model::{
    ANSWER, Check, DmojKind, FloatError, Foreign, INPUT, OUTPUT, PYTHON_2, Points, Protocol,
    Referee, Setup, Task,
};

use super::cases::Case;
use super::data::Data;
use super::module::Module;
use crate::Result;
use crate::languages::{SOURCE_EXTENSIONS, family_of};
use crate::node::Node;
use crate::package::{Package, contents};

/// DMOJ preloads a library for this, which a static program would not load.
const UNBUFFER: &str = "\n#include <stdio.h>\n\
    __attribute__((constructor)) static void judge_unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

#[derive(Default)]
pub struct Programs {
    /// By the place in `init.yml` that describes them, since many cases share one.
    prepared: HashMap<String, PathBuf>,
    modules: HashMap<String, Module>,
    interactor_arguments: Vec<String>,
    pub counts_lines: bool,
}

impl Programs {
    /// Gives the problem the programs that all its cases share.
    pub fn new(package: &mut Package, top: &Node, data: &Data) -> Result<Self> {
        let mut programs = Self::default();
        if let Some(grader) = top.get("signature_grader") {
            signature_grader(package, &grader, data)?;
        } else if let Some(settings) = top.get("interactive") {
            let unbuffers_solution = top.set("unbuffered").is_some();
            if unbuffers_solution {
                for (family, name) in [("c", "judge-unbuffer.c"), ("cpp", "judge-unbuffer.cpp")] {
                    let folder = package.materialize(&[(name.into(), UNBUFFER.into())])?;
                    package.problem.building.overlays.insert(family.into(), folder.into());
                }
            }
            let kind = kind(&settings)?;
            if kind == DmojKind::Peg {
                return Err(settings.error("has the type `peg`, which is only for checkers"));
            }
            let unbuffered =
                settings.get("unbuffered").is_none() || settings.set("unbuffered").is_some();
            let files = settings.required("files")?;
            let program = programs.prepare(package, &settings, &files, unbuffered)?.into();
            let (protocol, points) =
                (Protocol::Dmoj { kind, unbuffers_solution }, Points::OutOf(1.0));
            package.problem.task = Task::judged_by(Referee { program, protocol, points });

            programs.interactor_arguments = arguments(&settings)?;
        }
        Ok(programs)
    }

    pub fn generator(&mut self, package: &mut Package, node: &Node) -> Result<PathBuf> {
        self.prepare(package, node, &node.itself_or("source")?, false)
    }

    /// How one case is judged.
    pub fn setup(&mut self, package: &mut Package, case: &Case) -> Result<Setup> {
        let with =
            |check, referee_arguments| Setup { check, referee_arguments, ..Setup::default() };
        if let Some(interactor) = package.problem.task.interactor() {
            // Only this kind counts in the points of a case.
            let counts =
                matches!(interactor.protocol, Protocol::Dmoj { kind: DmojKind::Testlib, .. });
            let full_points = counts.then_some(case.points);
            return Ok(Setup { full_points, ..with(None, self.interactor_arguments.clone()) });
        }
        let Some(checker) = case.set("checker") else {
            return Ok(with(Some(Check::Compare(Foreign::DmojStandard.into())), Vec::new()));
        };
        let name = checker.itself_or("name")?;
        if name.text()?.contains('.') {
            if !self.modules.contains_key(&name.place) {
                self.modules.insert(name.place.clone(), Module::read(package, &name)?);
            }
            let module = &self.modules[&name.place];
            let arguments = module.arguments(package, &checker, case);
            return Ok(with(Some(Check::Checker(module.referee())), arguments));
        }
        if name.text()? != "bridged" {
            let rule = built_in(&name, checker.get("args"))?;
            self.counts_lines |= rule == Foreign::DmojLineCount;
            return Ok(with(Some(Check::Compare(rule.into())), Vec::new()));
        }
        let settings = checker.required("args")?;
        let protocol = Protocol::Dmoj { kind: kind(&settings)?, unbuffers_solution: false };
        let program = self.prepare(package, &settings, &settings.required("files")?, false)?.into();
        let referee = Referee { program, protocol, points: Points::OutOf(case.points) };
        Ok(with(Some(Check::Checker(referee)), arguments(&settings)?))
    }

    fn prepare(
        &mut self,
        package: &mut Package,
        settings: &Node,
        files: &Node,
        unbuffered: bool,
    ) -> Result<PathBuf> {
        if let Some(path) = self.prepared.get(&files.place) {
            return Ok(path.clone());
        }
        let paths = files.texts()?.into_iter().map(|name| package.existing(name));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        let is_c = |path: &Path| matches!(family_of(path), Some("c" | "cpp"));
        let opening = definitions(settings)?;
        let program = match &paths[..] {
            [] => return Err(files.error("is empty")),
            [only] if !is_c(only) || (opening.is_empty() && !unbuffered) => only.clone(),
            _ => {
                let ending = if unbuffered { UNBUFFER } else { "" };
                let copy = |path: &PathBuf| {
                    let mut text = contents(path)?;
                    if is_c(path) {
                        let source = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
                        text = [opening.as_bytes(), source, ending.as_bytes()].concat();
                    }
                    Ok((path.file_name().unwrap_or_default().into(), text))
                };
                let copies = paths.iter().map(copy).collect::<Result<Vec<_>>>()?;
                let folder = package.materialize(&copies)?;
                match &copies.iter().filter(|(name, _)| is_c(name)).collect::<Vec<_>>()[..] {
                    [(only, _)] => folder.join(only),
                    _ => folder,
                }
            }
        };
        if let Some(name) = settings.set("lang").or(settings.set("language")) {
            package.problem.building.languages.insert(program.clone(), language(&name)?.into());
        }
        self.prepared.insert(files.place.clone(), program.clone());
        Ok(program)
    }
}

fn built_in(name: &Node, settings: Option<Node>) -> Result<Foreign> {
    let setting = |key| settings.as_ref().and_then(|settings| settings.get(key));
    let choice = |key, usual: &str| setting(key).map_or(Ok(usual.to_owned()), |node| node.text());
    let floats = |error| {
        let places = setting("precision").map_or(Ok(6.0), |places| places.number())?;
        Ok(Foreign::DmojFloats { places: places as i16, error })
    };
    match name.text()?.as_str() {
        "standard" => Ok(Foreign::DmojStandard),
        "identical" => Ok(Foreign::DmojIdentical),
        "easy" => Ok(Foreign::DmojEasy),
        "linecount" => Ok(Foreign::DmojLineCount),
        "unordered" => Ok(Foreign::DmojSortedTokens),
        "floatsabs" => floats(FloatError::Absolute),
        "floatsrel" => floats(FloatError::Relative),
        "rstripped" => {
            let filter = settings.as_ref().and_then(|settings| settings.set("filter_new_line"));
            Ok(Foreign::DmojRstripped { skips_empty_lines: filter.is_some() })
        }
        "sorted" => match choice("split_on", "lines")?.as_str() {
            "lines" => Ok(Foreign::DmojSortedLines),
            "whitespace" => Ok(Foreign::DmojSortedTokens),
            _ => Err(name.error("needs `split_on` to be lines or whitespace")),
        },
        "floats" => match choice("error_mode", "default")?.as_str() {
            "default" => floats(FloatError::Either),
            "absolute" => floats(FloatError::Absolute),
            "relative" => floats(FloatError::Relative),
            _ => Err(name.error("needs `error_mode` to be default, absolute or relative")),
        },
        other => Err(name.unsupported(&format!("the checker `{other}`"))),
    }
}

fn kind(settings: &Node) -> Result<DmojKind> {
    let Some(kind) = settings.get("type") else { return Ok(DmojKind::Default) };
    match kind.text()?.as_str() {
        "default" => Ok(DmojKind::Default),
        "testlib" => Ok(DmojKind::Testlib),
        "coci" => Ok(DmojKind::Coci),
        "peg" => Ok(DmojKind::Peg),
        other => Err(kind.unsupported(&format!("the protocol `{other}`"))),
    }
}

fn arguments(settings: &Node) -> Result<Vec<String>> {
    let Some(format) = settings.set("args_format_string") else { return Ok(Vec::new()) };
    let files = [("{input_file}", INPUT), ("{output_file}", OUTPUT), ("{answer_file}", ANSWER)];
    let filled = files.iter().fold(format.text()?, |text, (mark, name)| text.replace(mark, name));
    if filled.contains(['{', '}']) {
        return Err(format.unsupported("braces round anything but the name of a file"));
    }
    shlex::split(&filled).ok_or_else(|| format.error("has an unclosed quote"))
}

/// The `-D` flags as lines of C. Warnings and optimization do not change what a program does.
fn definitions(settings: &Node) -> Result<String> {
    let Some(flags) = settings.set("flags") else { return Ok(String::new()) };
    let mut lines = String::new();
    for flag in flags.texts()? {
        if let Some(definition) = flag.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            lines += &format!("#define {name} {value}\n#line 1\n");
        } else if !flag.starts_with("-O") && !["-Wall", "-Wextra", "-w", "-lm"].contains(&&*flag) {
            return Err(flags.unsupported(&format!("the compiler flag `{flag}`")));
        }
    }
    Ok(lines)
}

fn language(name: &Node) -> Result<&'static str> {
    Ok(match name.text()?.to_uppercase().as_str() {
        "C" | "C11" | "CLANG" => "c",
        "CPP03" | "CPP11" | "CPP14" => "cpp14",
        "CPP17" | "CLANGX" => "cpp17",
        "CPP20" => "cpp20",
        "CPP23" => "cpp23",
        "PY2" | "PYPY" => PYTHON_2,
        "PY3" | "PYPY3" => "python",
        "JAVA" | "JAVA8" | "JAVA11" | "JAVA17" => "java",
        "KOTLIN" => "kotlin",
        "RUST" => "rust",
        "GO" => "go",
        "PAS" => "pascal",
        other => return Err(name.unsupported(&format!("a jury program in {other}"))),
    })
}

/// The entry is compiled in the submission's language. The submission sees the header, and loses its `main`.
fn signature_grader(package: &mut Package, settings: &Node, data: &Data) -> Result<()> {
    const MARK: &str = "#define SIGNATURE_GRADER 1\n";
    settings
        .refuse(&[("allow_main", "a signature grader that leaves `main` to the submission")])?;
    let header = settings.required("header")?.text()?;
    if header.contains('/') {
        return Err(settings.unsupported("a header in a folder"));
    }
    let header_text = contents(&data.find(package, &header)?)?;
    let entry = contents(&data.find(package, &settings.required("entry")?.text()?)?)?;
    for family in ["c", "cpp"] {
        let mut wrapper = format!("{MARK}#include \"{header}\"\n#define main main_of_submission\n");
        for (extension, _) in SOURCE_EXTENSIONS.iter().filter(|(_, owner)| *owner == family) {
            let name = format!("\"solution.{extension}\"");
            wrapper += &format!("#if __has_include({name})\n#include {name}\n#endif\n");
        }
        let files = [
            (format!("grader.{family}").into(), [MARK.as_bytes(), b"#line 1\n", &entry].concat()),
            (format!("judge-submission.{family}").into(), wrapper.into_bytes()),
            (PathBuf::from(&header), header_text.clone()),
        ];
        let folder = package.materialize(&files)?;
        let paths = files.iter().map(|(name, _)| folder.join(name).into());
        package.problem.building.graders.insert(family.into(), paths.collect());
    }
    Ok(())
}
