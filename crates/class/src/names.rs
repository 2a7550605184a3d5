//! What files and folders are called.

use std::path::Path;

use judge_model::decode;

pub fn name_of(path: &Path) -> String {
    decode(path.file_name().unwrap_or_default().as_encoded_bytes())
}

/// A folder's name, or a file's name less its extension.
pub fn bare_name(path: &Path) -> String {
    if path.is_dir() { name_of(path) } else { crate::tree::stem(&name_of(path)).into() }
}
