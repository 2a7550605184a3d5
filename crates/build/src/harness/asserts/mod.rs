//! The code that runs Python asserts in one process, and the solution in another.

use std::path::Path;

use crate::BuildError;
use crate::catalog::Family;
use crate::layout::Draft;

/// With this argument the program runs the asserts in [`ASSERTS_FILE`]. Without, it serves the solution.
pub const ASSERTS_ARGUMENT: &str = "asserts";
pub const ASSERTS_FILE: &str = "asserts.py";
/// Takes what the solution prints.
pub const PRINTED_FILE: &str = ".stdout";

pub const FOLDER: &str = ".asserts";
pub const SCRIPTS: [(&str, &str); 7] = [
    ("main.py", include_str!("main.py")),
    ("judge_asserts.py", include_str!("judge_asserts.py")),
    ("judge_handles.py", include_str!("judge_handles.py")),
    ("judge_link.py", include_str!("judge_link.py")),
    ("judge_names.py", include_str!("judge_names.py")),
    ("judge_solution.py", include_str!("judge_solution.py")),
    ("judge_values.py", include_str!("judge_values.py")),
];

pub fn join(draft: &mut Draft) -> Result<(), BuildError> {
    if draft.language.family != Some(Family::Python) {
        let language = &draft.language.name;
        return Err(BuildError::Unusable(format!(
            "`asserts` are for Python, and this is {language}"
        )));
    }
    let (folder, entry) = (Path::new(FOLDER), draft.entry.to_string_lossy().into_owned());
    draft.files.retain(|name, _| !name.starts_with(folder));
    draft.units.retain(|name| !name.starts_with(folder));
    for (name, text) in SCRIPTS.into_iter().chain([("entry", &*entry)]) {
        draft.files.insert(folder.join(name), text.as_bytes().to_vec().into());
    }
    draft.launcher = Some(folder.join("main.py"));
    Ok(())
}
