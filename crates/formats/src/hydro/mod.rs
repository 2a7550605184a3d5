//! Hydro: an exported problem, or its `testdata` folder alone.

mod discovery;
mod judging;
mod subtasks;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_files::read_text;
use judge_model::{ByteSize, PYTHON_2, Task};

use crate::Result;
use crate::archive::inner_path;
use crate::node::Node;
use crate::package::{Package, unsupported};

const DATA: &str = "testdata";
const ABOUT: &str = "problem.yaml";
const CONFIGS: [&str; 2] = ["config.yaml", "config.yml"];
const LUOGU_KEYS: [&str; 3] = ["timeLimit:", "memoryLimit:", "subtaskId:"];

const KEYS: &str = "type subType target score time memory filename checker_type checker interactor \
    manager validator num_processes user_extra_files judge_extra_files detail answers redirect \
    cases subtasks langs multi_pass time_limit_rate memory_limit_rate key";

pub fn recognizes(folder: &Path) -> bool {
    let data = folder.join(DATA);
    let is_export = data.is_dir() && folder.join(ABOUT).is_file() && !folder.join("data").is_dir();
    is_export || has_config(folder) || has_config(&data)
}

/// Much else is called `config.yaml`, so this also looks at its keys.
fn has_config(folder: &Path) -> bool {
    let read = |name: &&str| read_text(&folder.join(name), ByteSize::mib(16)).ok();
    let Some(text) = CONFIGS.iter().find_map(read) else { return false };
    let has_any =
        |keys: &[&str]| text.lines().any(|line| keys.iter().any(|key| line.starts_with(key)));
    let settings = ["type:", "time:", "memory:", "checker", "interactor:", "filename:", "cases:"];
    has_any(&["subtasks:", "checker_type:"])
        || (has_any(&["cases:"]) && text.contains("input:"))
        || ((has_any(&settings) || is_luogu(&text))
            && discovery::find(folder).is_ok_and(|found| !found.is_empty()))
}

fn is_luogu(config: &str) -> bool {
    LUOGU_KEYS.iter().any(|key| config.contains(key))
}

pub fn load(package: &mut Package) -> Result<()> {
    let data = PathBuf::from(if has_config(package.root) { "" } else { DATA });
    let config = CONFIGS.iter().map(|name| data.join(name)).find(|name| package.has(name));
    if config.is_none() && package.has(data.join("config.ini")) {
        return Err(package.unsupported(data.join("config.ini"), "the older INI form"));
    }
    let file = package.root.join(config.as_ref().unwrap_or(&data));
    let mut document = Default::default();
    if let Some(config) = &config {
        if is_luogu(&package.text(config)?) {
            return Err(unsupported(file, "Luogu's settings for each test"));
        }
        document = package.yaml(config)?;
    }
    let top = Node::top(&document, &file);
    top.warn_of_unknown(KEYS, package.warnings);
    refuse_unsupported(&top)?;

    if package.has(ABOUT) {
        let (about, file) = (package.yaml(ABOUT.as_ref())?, package.root.join(ABOUT));
        let title = Node::top(&about, &file).get("title");
        package.problem.title = title.map(|title| title.text()).transpose()?;
    }
    if let Some(codes) = top.set("langs") {
        let names = codes.texts()?.into_iter().map(|code| language(&code).to_owned());
        package.problem.building.allowed_languages =
            Some(BTreeSet::from_iter(names).into_iter().collect());
    }
    judging::read(package, &data, &top)?;
    if let Some(stem) = top.set("filename")
        && let Task::Batch { files, .. } = &mut package.problem.task
    {
        let name = |end| {
            inner_path(format!("{}.{end}", stem.text()?).as_ref()).map_err(|why| stem.error(why))
        };
        (files.input, files.output) = (Some(name("in")?), Some(name("out")?));
    }
    subtasks::read(package, &data, &top)
}

/// A code such as `cc.cc17o2` allows its whole family, since a file's name does not tell the standard.
fn language(code: &str) -> &str {
    match code.split('.').next().unwrap_or(code) {
        _ if code == "py.py2" => PYTHON_2,
        "cc" => "cpp",
        "py" => "python",
        "pas" => "pascal",
        "kt" => "kotlin",
        "rs" => "rust",
        "js" => "javascript",
        "rb" => "ruby",
        "hs" => "haskell",
        "cs" => "csharp",
        same => same,
    }
}

fn refuse_unsupported(top: &Node) -> Result<()> {
    top.refuse(&[
        ("multi_pass", "several passes"),
        ("user_extra_files", "files that are added to a submission"),
        ("redirect", "the data of another problem"),
    ])?;
    for rates in ["time_limit_rate", "memory_limit_rate"].iter().filter_map(|key| top.set(key)) {
        for rate in rates.keys().filter_map(|language| rates.set(language)) {
            if rate.number()? != 1.0 {
                return Err(rate.unsupported("limits that depend on the language"));
            }
        }
    }
    Ok(())
}
