//! Polygon packages, full and standard, which problem.xml describes.

mod element;
mod programs;
mod scoring;
mod solutions;
mod test_set;

use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;
use judge_files::Blob;
use judge_model::{ByteSize, IoFiles, StatedLimits, parse_time};

use self::element::Element;
use self::test_set::MAIN_SET;
use crate::Result;
use crate::package::{Package, head};

const SETTINGS: &str = "problem.xml";

/// The name is common enough that more is asked for. But a package whose problem.xml is damaged must
/// not pass for a plain folder of tests, which would be judged without its checker.
pub fn recognizes(folder: &Path) -> bool {
    let Ok(start) = head(&folder.join(SETTINGS), Blob::SMALL) else { return false };
    start.contains_str("<judging")
        || folder.join("tests/01").is_file()
        || folder.join("files/testlib.h").is_file()
}

pub fn load(package: &mut Package) -> Result<()> {
    let (file, text) = (package.root.join(SETTINGS), package.text(SETTINGS)?);
    let document = crate::xml::parse(&text, &file)?;
    let root = Element { node: document.root_element(), file: &file };
    let judging = root.child("judging")?;
    refuse_other_kinds(root, judging)?;
    refuse_long_lists(root)?;
    let set = main_set(judging, package)?;
    (package.problem.title, package.problem.limits) = (title(root), limits(set)?);
    let input = file_name(judging, "input-file", "stdin")?;
    let output = file_name(judging, "output-file", "stdout")?;
    programs::read_jury(package, root, IoFiles { input, output })?;
    programs::read_resources(package, root)?;
    let elements = test_set::read(package, set)?;
    scoring::read(&mut package.problem, set, &elements)?;
    solutions::read(package, root)
}

fn refuse_other_kinds(root: Element, judging: Element) -> Result<()> {
    if let Some(count) = judging.get("run-count").filter(|count| !["1", "2"].contains(count)) {
        let feature = format!("more than two runs on each test (run-count=\"{count}\")");
        return Err(judging.unsupported(&feature));
    }
    for (path, feature) in
        [("assets/scorer", "a scorer program"), ("assets/strategy", "a judging strategy")]
    {
        if let Some(element) = root.first(path) {
            return Err(element.unsupported(feature));
        }
    }
    Ok(())
}

/// The work on each test grows with these.
fn refuse_long_lists(root: Element) -> Result<()> {
    for (path, what, limit) in [
        ("files/executables/executable", "executables", 1000),
        ("files/resources/file", "resources", 1000),
        ("assets/solutions/solution", "solutions", 1000),
        ("assets/validators/validator", "validators", 16),
    ] {
        if let Some(excess) = root.all(path).get(limit) {
            return Err(excess.error(format!("has more than the limit of {limit} {what}")));
        }
    }
    Ok(())
}

fn main_set<'a>(judging: Element<'a>, package: &mut Package) -> Result<Element<'a>> {
    let sets = judging.all("testset");
    if let [only] = sets[..] {
        return Ok(only);
    }
    let (main, others): (Vec<_>, Vec<_>) =
        sets.into_iter().partition(|set| set.get("name") == Some(MAIN_SET));
    let [main] = main[..] else {
        return Err(judging.error(format!("<judging> needs one <testset> named `{MAIN_SET}`")));
    };
    for set in others.iter().filter(|set| set.first("tests/test").is_some()) {
        let name = set.get("name").unwrap_or_default();
        let message = format!("the test set `{name}` is left out; only `{MAIN_SET}` is judged");
        package.warnings.push(set.warning(message));
    }
    Ok(main)
}

fn title(root: Element) -> Option<String> {
    let names = root.all("names/name");
    let english = names.iter().find(|name| name.get("language") == Some("english"));
    english.or(names.first())?.get("value").map(Into::into)
}

fn limits(set: Element) -> Result<StatedLimits> {
    let (time, memory) = (set.child("time-limit")?, set.child("memory-limit")?);
    let cpu =
        parse_time(&format!("{}ms", time.whole_number::<u64>()?)).map_err(|why| time.error(why))?;
    let bytes = format!("{}B", memory.whole_number::<u64>()?);
    let bytes = bytes.parse::<ByteSize>().map_err(|why| memory.error(why))?;
    Ok(StatedLimits { cpu: Some(cpu), memory: Some(bytes), ..StatedLimits::default() })
}

fn file_name(judging: Element, attribute: &str, stream: &str) -> Result<Option<PathBuf>> {
    let Some(name) = judging.get(attribute).filter(|name| *name != stream) else { return Ok(None) };
    match Path::new(name).components().collect::<Vec<_>>()[..] {
        [Component::Normal(name)] => Ok(Some(name.into())),
        _ => Err(judging.error(format!("{attribute} is `{name}`, not a plain file name"))),
    }
}
