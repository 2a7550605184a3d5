//! Free Problem Set XML, as HUSTOJ exports it.

mod test_data;
mod xml;

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use judge_files::read_text;
use judge_model::{
    ByteSize, Check, Diagnostic, Expectation, Foreign, Points, Protocol, Referee, Task, ValueError,
    Verdict, parse_time,
};
use roxmltree::Node;

use self::xml::{children, filled, has_text, text_of};
use crate::Result;
use crate::languages::family_of;
use crate::package::{Package, head, unsupported};

/// The tests are in the file, and all of it is held in memory.
pub const SIZE_LIMIT: ByteSize = ByteSize::mib(512);

const ELEMENTS: &str = "append description hint img input interactor memory_limit output prepend \
    remote_id remote_oj sample_input sample_output solution source spj template test_input \
    test_output time_limit title tpj url";

pub fn recognizes(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"))
        && head(path, 4096).is_ok_and(|start| start.contains_str("<fps"))
}

pub fn load(package: &mut Package) -> Result<()> {
    let file = package.root;
    let text = read_text(file, SIZE_LIMIT)?;
    let document = crate::xml::parse(&text, file)?;
    let items: Vec<_> = children(document.root_element(), "item").collect();
    let item = items
        .get(package.item)
        .ok_or_else(|| Diagnostic::error("holds no <item>").in_file(file))?;
    load_item(package, *item)
}

/// How many problems it holds, without parsing it: a workspace asks this at every command.
pub fn count_items(text: &[u8]) -> usize {
    let (mut count, mut rest) = (0, text);
    while let Some(start) = rest.find_byte(b'<') {
        rest = &rest[start + 1..];
        let end = [("![CDATA[", "]]>"), ("!--", "-->")]
            .into_iter()
            .find(|(opening, _)| rest.starts_with_str(opening));
        match (end, rest.strip_prefix(b"item").and_then(<[u8]>::first)) {
            (Some((_, closing)), _) => rest = &rest[rest.find(closing).unwrap_or(rest.len())..],
            (_, Some(next)) if *next == b'>' || next.is_ascii_whitespace() => count += 1,
            _ => {}
        }
    }
    count
}

fn load_item(package: &mut Package, item: Node) -> Result<()> {
    let file = package.root;
    if filled(item, "remote_oj").is_some() {
        return Err(unsupported(file, "a remote judge (<remote_oj>)"));
    }
    let names = item.children().filter(Node::is_element).map(|child| child.tag_name().name());
    let unknown = names.filter(|name| ELEMENTS.split_whitespace().all(|known| known != *name));
    for name in unknown.collect::<std::collections::BTreeSet<_>>() {
        let message = format!("the element <{name}> is not known, and is ignored");
        package.warn(file, message);
    }

    let problem = &mut package.problem;
    problem.title = filled(item, "title").map(|title| text_of(title).trim().to_owned());
    let parts = [
        ("description", ""),
        ("input", "## Input\n\n"),
        ("output", "## Output\n\n"),
        ("hint", "## Hint\n\n"),
    ];
    let part =
        |(name, heading)| Some(format!("{heading}{}\n\n", text_of(filled(item, name)?).trim()));
    problem.inline_statement = Some(String::from_iter(parts.into_iter().filter_map(part)).into());
    problem.limits.cpu = limit(file, item, "time_limit", "s", parse_time)?;
    problem.limits.memory = limit(file, item, "memory_limit", "mb", str::parse)?;
    test_data::read(package, item)?;
    let jury = ["interactor", "tpj", "spj"].into_iter().find_map(|name| filled(item, name));
    package.problem.task = match jury {
        Some(source) if source.has_tag_name("interactor") => {
            Task::judged_by(referee(package, source)?)
        }
        Some(source) => Check::Checker(referee(package, source)?).into(),
        None => Check::Compare(Foreign::Hustoj.into()).into(),
    };

    let surroundings = &mut package.problem.building.surroundings;
    for (side, name) in ["prepend", "append"].into_iter().enumerate() {
        for code in children(item, name).filter(has_text) {
            let Some(extension) = extension(code) else { continue };
            surroundings.entry(extension.into()).or_default()[side] = text_of(code);
        }
    }
    let mut sources = Vec::new();
    for (number, source) in (1..).zip(children(item, "solution").filter(has_text)) {
        let (extension, text) = (extension(source).unwrap_or("txt"), text_of(source));
        // HUSTOJ exports a solution as it was compiled, with that code around it.
        let own = surroundings.get(extension).map_or(&*text, |[before, after]| {
            let rest = text
                .trim_start()
                .strip_prefix(before.trim())
                .filter(|_| !before.is_empty())
                .unwrap_or(&text);
            rest.trim_end().strip_suffix(after.trim()).unwrap_or(rest)
        });
        sources.push((PathBuf::from(format!("solution{number}.{extension}")), own.into()));
    }
    let folder = package.materialize(&sources)?;
    package.problem.expectations.extend(sources.iter().map(|(name, _)| Expectation {
        solution: folder.join(name).into(),
        allowed: vec![Verdict::Ac],
        stated_in: file.into(),
        ..Expectation::default()
    }));
    let reference = sources.iter().find(|(name, _)| matches!(family_of(name), Some("c" | "cpp")));
    package.problem.references.extend(reference.map(|(name, _)| folder.join(name).into()));
    Ok(())
}

fn limit<T>(
    file: &Path,
    item: Node,
    name: &str,
    usual_unit: &str,
    parse: impl Fn(&str) -> Result<T, ValueError>,
) -> Result<Option<T>> {
    let Some(limit) = filled(item, name) else { return Ok(None) };
    let unit = limit.attribute("unit").unwrap_or(usual_unit);
    let limit = parse(&format!("{}{unit}", text_of(limit).trim()));
    limit.map(Some).map_err(|why| Diagnostic::error(format!("<{name}>: {why}")).in_file(file))
}

fn referee(package: &Package, source: Node) -> Result<Referee> {
    let role = source.tag_name().name();
    let (protocol, usual_extension) =
        if role == "spj" { (Protocol::Hustoj, "c") } else { (Protocol::Testlib, "cpp") };
    let extension = match source.attribute("language") {
        None | Some("") => usual_extension,
        Some(language) => extension(source)
            .ok_or_else(|| unsupported(package.root, &format!("an <{role}> in `{language}`")))?,
    };
    let name = Path::new(role).with_extension(extension);
    let folder = package.materialize(&[(name.clone(), text_of(source).into_bytes())])?;
    Ok(Referee { program: folder.join(name).into(), protocol, points: Points::OutOf(1.0) })
}

fn extension(source: Node) -> Option<&'static str> {
    Some(match source.attribute("language")?.to_lowercase().as_str() {
        "c" | "clang" => "c",
        "c++" | "clang++" | "cpp" => "cpp",
        "python" | "python3" => "py",
        "java" => "java",
        "pascal" => "pas",
        "javascript" => "js",
        "go" => "go",
        "rust" => "rs",
        "kotlin" => "kt",
        // These run only if judge.toml defines them.
        "php" => "php",
        "ruby" => "rb",
        "c#" => "cs",
        "fortran" => "f95",
        _ => return None,
    })
}
