//! What Gradescope hands an autograder. Checked against its `docs/specs.md` and `docs/submission_metadata.md`.

use std::path::Path;

use judge_files::{Blob, resolved};
use judge_model::Diagnostic;
use serde::Deserialize;

use super::{Platform, gradescope};
use crate::Result;
use crate::identity::{Author, KnownBy};
use crate::owners::HandIn;
use crate::receipt::Receipt;
use crate::search::Search;

const FOLDER: &str = "submission";
const METADATA: &str = "submission_metadata.json";
/// It holds the results of every earlier attempt.
const MOST_READ: u64 = 256 << 20;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    created_at: Option<String>,
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    name: Option<String>,
    sid: Option<String>,
    email: Option<String>,
}

/// If the one path is such a folder. All in it is one hand-in, whatever its files are called.
pub fn hand_in<'a>(search: &Search<'a>, paths: &[&Path]) -> Result<Option<HandIn<'a>>> {
    let [path] = paths else { return Ok(None) };
    let (folder, file) = (search.tree.root(path), resolved(path).with_file_name(METADATA));
    if folder.name != FOLDER || !path.is_dir() {
        return Ok(None);
    }
    let Metadata { created_at, users } = if file.exists() {
        let text = Blob::open(&file).and_then(|it| it.into_text().head(MOST_READ));
        let text = text.map_err(|error| Diagnostic::unreadable(&file, error))?;
        serde_json::from_slice(&text).map_err(|error| Diagnostic::unreadable(&file, error))?
    } else if search.options.is_for_gradescope {
        Metadata::default()
    } else {
        return Ok(None);
    };
    // Gradescope itself gives a group's result to each member.
    let names = Vec::from_iter(users.iter().filter_map(|it| it.name.as_deref())).join(", ");
    let id = match &users[..] {
        [user] => [&user.sid, &user.email].into_iter().flatten().find(|it| !it.is_empty()).cloned(),
        _ => None,
    };
    let (platform, id) = (Platform::Gradescope, id.unwrap_or_default());
    let author = Author {
        name: if names.is_empty() { FOLDER.into() } else { names },
        known_by: KnownBy::Label { platform, id, download: path.to_path_buf() },
    };
    Ok(Some(HandIn {
        uploads: vec![(String::new(), folder)],
        receipt: Receipt { time: created_at.as_deref().and_then(gradescope::time), is_late: false },
        ..HandIn::by(author)
    }))
}
