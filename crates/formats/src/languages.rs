//! The built-in families of languages, as far as a loader must know them.

use std::path::Path;

use crate::package::Package;

/// Each with its family. Where a package has a program in several, the first is taken.
pub const SOURCE_EXTENSIONS: [(&str, &str); 18] = [
    ("cpp", "cpp"),
    ("cc", "cpp"),
    ("cxx", "cpp"),
    ("c++", "cpp"),
    ("C", "cpp"),
    ("c", "c"),
    ("py", "python"),
    ("rs", "rust"),
    ("java", "java"),
    ("pas", "pascal"),
    ("go", "go"),
    ("kt", "kotlin"),
    ("js", "javascript"),
    ("cs", "csharp"),
    ("ts", "typescript"),
    ("rb", "ruby"),
    ("php", "php"),
    ("hs", "haskell"),
];

pub fn family_of(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    SOURCE_EXTENSIONS.iter().find(|(known, _)| extension == *known).map(|(_, family)| *family)
}

/// Refuses submissions in the families on which an unsupported feature bears, and says so.
pub fn refuse_languages(package: &mut Package, closed: &[&str], feature: &str, file: &Path) {
    let mut open: Vec<_> = SOURCE_EXTENSIONS.iter().map(|(_, family)| family.to_string()).collect();
    open.dedup();
    open.extend(["bash", "sql"].map(String::from));
    open.retain(|family| !closed.contains(&family.as_str()));
    package.problem.building.allowed_languages = Some(open);
    let closed = closed.join(" and ");
    let message = format!(
        "uses {feature}, which judge does not support, so it refuses submissions in {closed}"
    );
    package.warn(file, message);
}
