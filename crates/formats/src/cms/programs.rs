//! A task's checker or manager, and its graders or stubs.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use judge_files::entries;
use judge_model::{Check, Foreign, IoFiles, Pipes, Points, Protocol, Referee, Task};

use crate::Result;
use crate::languages::SOURCE_EXTENSIONS;
use crate::node::Node;
use crate::package::{Package, contents};

/// Each with the family of its language.
type Sources = Vec<(PathBuf, &'static str)>;

pub fn read(
    package: &mut Package,
    top: &Node,
    task: Option<&str>,
    is_original: bool,
) -> Result<()> {
    let is_output_only = top.set("output_only").is_some();
    let points = Points::OutOf(1.0);
    let referee = |path: PathBuf, protocol| Referee { program: path.into(), protocol, points };
    let manager = find(package, &["check/manager", "cor/manager"])?;
    if let Some(manager) = manager.filter(|_| !is_output_only) {
        if let Some(count) = top.get("num_processes")
            && count.count()? != 1
        {
            return Err(count.unsupported("several processes of one solution"));
        }
        let stubs = sources(package, "sol/stub")?;
        let pipes = pipes(top, &manager, &stubs, is_original)?;
        package.problem.task = Task::judged_by(referee(manager, Protocol::CmsManager(pipes)));
        add_graders(package, stubs, task)?;
    } else {
        let check = match find(package, &["check/checker", "cor/correttore"])? {
            Some(checker) => Check::Checker(referee(checker, Protocol::Cms)),
            None => Check::Compare(Foreign::Cms.into()),
        };
        let files = IoFiles::default();
        package.problem.task = if is_output_only {
            Task::OutputOnly { files, check }
        } else {
            Task::Batch { files, check }
        };
        add_graders(package, sources(package, "sol/grader")?, task)?;
    }
    Ok(())
}

/// The program of one of these names. Its source is preferred, since its binary was built for another machine.
pub fn find(package: &Package, stems: &[&str]) -> Result<Option<PathBuf>> {
    for stem in stems {
        if let Some((source, _)) = sources(package, stem)?.into_iter().next() {
            return Ok(Some(source));
        }
        let ready = [stem.to_string(), format!("{stem}.sh")].into_iter().find(|it| package.has(it));
        if let Some(name) = ready {
            return package.existing(name).map(Some);
        }
    }
    Ok(None)
}

fn sources(package: &Package, stem: &str) -> Result<Sources> {
    let names =
        SOURCE_EXTENSIONS.iter().map(|(ending, family)| (format!("{stem}.{ending}"), *family));
    let present = names.filter(|(name, _)| package.has(name));
    present.map(|(name, family)| Ok((package.existing(name)?, family))).collect()
}

fn pipes(
    top: &Node,
    manager: &Path,
    stubs: &[(PathBuf, &str)],
    is_original: bool,
) -> Result<Pipes> {
    let usual = if stubs.is_empty() || is_original { "std_io" } else { "fifo_io" };
    match top.get("user_io").map_or(Ok(usual.to_owned()), |name| name.text())?.as_str() {
        "std_io" => return Ok(Pipes::StandardStreams),
        "fifo_io" => {}
        _ => return Err(top.error("needs `user_io` to be std_io or fifo_io")),
    }
    // CMS's FIFOs work either way round, and older tasks use them the other way. Ours have a direction.
    const WRITING_FIRST: [&str; 6] = [
        "argv[1],\"w",
        "argv[1],'w",
        "argv[1],O_WRONLY",
        "argv[2],\"r",
        "argv[2],'r",
        "argv[2],O_RDONLY",
    ];
    for path in stubs.iter().map(|(path, _)| path.as_path()).chain([manager]) {
        let text = contents(path)?.replace(" ", "");
        if WRITING_FIRST.iter().any(|sign| text.contains_str(sign)) {
            return Ok(Pipes::WriteFirst);
        }
    }
    Ok(Pipes::ReadFirst)
}

fn add_graders(package: &mut Package, graders: Sources, task: Option<&str>) -> Result<()> {
    for (grader, family) in graders.into_iter().rev() {
        let header_endings: &[&str] = match family {
            "c" | "cpp" => &[".h", ".hpp"],
            "pascal" => &["lib.pas"],
            _ => &[],
        };
        let mut files = entries(&package.existing("sol")?)?;
        files.retain(|path| header_endings.iter().any(|end| path.to_string_lossy().ends_with(end)));
        let adapters = adapters(family, task, grader.ends_with("stub.py"));
        if !adapters.is_empty() {
            let folder = package.materialize(&adapters)?;
            files.extend(adapters.iter().map(|(name, _)| folder.join(name)));
        }
        files.push(grader);
        let files = files.into_iter().map(Into::into).collect();
        package.problem.building.graders.insert(family.into(), files);
    }
    Ok(())
}

/// CMS names a submission after the task, and graders import it by that name. Here it is `solution`.
fn adapters(family: &str, task: Option<&str>, is_python_stub: bool) -> Vec<(PathBuf, Vec<u8>)> {
    let alias = match family {
        "python" => Some(("py", "import sys, solution\nsys.modules[__name__] = solution\n")),
        "pascal" => Some(("pas", "{$I solution.pas}\n")),
        "rust" => Some(("rs", "include!(\"solution.rs\");\n")),
        _ => None,
    };
    let alias = task.filter(|task| *task != "solution").zip(alias);
    let alias = alias.map(|(task, (extension, text))| (format!("{task}.{extension}"), text));
    let entry =
        ("grader.py".into(), "import runpy\nrunpy.run_module('stub', run_name='__main__')\n");
    let files = alias.into_iter().chain(is_python_stub.then_some(entry));
    files.map(|(name, text)| (name.into(), text.into())).collect()
}
