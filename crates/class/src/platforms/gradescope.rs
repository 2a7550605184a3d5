//! Gradescope's export. Its source is closed, so this was checked against the keys that public
//! scripts read from real exports, and their tests.

use std::collections::BTreeMap;

use judge_files::Blob;
use judge_formats::yaml::{self, Value};
use judge_model::ByteSize;

use super::Platform;
use super::label::{Content, Label, is_number};
use crate::receipt::{Receipt, ReceiptTime};
use crate::tree::Node;

pub const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt.
const LARGEST: ByteSize = ByteSize::mib(256);

/// By the name of its folder.
pub type Submissions = BTreeMap<String, Submission>;

pub struct Submission {
    submitters: Vec<Submitter>,
    created_at: Option<String>,
}

struct Submitter {
    name: Option<String>,
    sid: Option<String>,
    email: Option<String>,
}

pub fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

/// Whether it is the folder that an export holds.
pub fn is_export(name: &str) -> bool {
    name.strip_prefix("assignment_")
        .and_then(|it| it.strip_suffix("_export"))
        .is_some_and(is_number)
}

pub fn read(metadata: &Node) -> Result<Submissions, String> {
    let blob = Blob::open(&metadata.path).map_err(|error| error.to_string())?;
    if blob.stored_len() > LARGEST.0 {
        return Err(format!("it is over the limit of {LARGEST}"));
    }
    let text = blob.into_text().to_vec().map_err(|error| error.to_string())?;
    // Real ones have been seen to end a document between two submissions.
    let documents = yaml::documents(&String::from_utf8_lossy(&text))
        .map_err(|error| format!("at line {}, it {error}", error.line))?;
    if documents.iter().any(|(_, it)| !it.is_map() && !it.is_null()) {
        return Err("it does not list submissions by their folders".into());
    }
    let text = |value: &Value, key| value.get(key).and_then(Value::text).map(String::from);
    let submitter = |it| Submitter {
        name: text(it, ":name"),
        sid: text(it, ":sid"),
        email: text(it, ":email"),
    };
    let mut submissions = Submissions::new();
    for (folder, entry) in documents.iter().flat_map(|(_, it)| it.entries()) {
        let listed = entry.get(":submitters").and_then(Value::items);
        let listed = listed.ok_or_else(|| format!("`{folder}` has no list of `:submitters`"))?;
        let submitters = listed.iter().map(submitter).collect();
        let created_at = text(entry, ":created_at");
        submissions.insert(folder.into(), Submission { submitters, created_at });
    }
    Ok(submissions)
}

impl Submission {
    /// One for each member of its group.
    pub fn labels<'a>(&'a self, folder: &'a str) -> Vec<Label<'a>> {
        let given =
            |it: &'a Option<String>| it.as_deref().map(str::trim).filter(|it| !it.is_empty());
        let receipt = Receipt { time: self.created_at.as_deref().and_then(time), is_late: false };
        let labels = self.submitters.iter().filter_map(|Submitter { name, sid, email }| {
            let id = given(sid).or(given(email));
            let (name, id) = (given(name).or(id)?, id.unwrap_or(folder));
            let label = Label::new(Platform::Gradescope, name, id, Content::Upload(""));
            Some(Label { attempt: folder, receipt, ..label })
        });
        labels.collect()
    }
}

/// As Ruby writes it: `2026-01-05 10:00:00.000000000 -08:00`, or with `Z`.
pub fn time(text: &str) -> Option<ReceiptTime> {
    let joined = text.replacen(' ', "T", 1).replace(' ', "");
    let exact = joined.parse().map(ReceiptTime::Exact);
    exact.or_else(|_| joined.parse().map(ReceiptTime::Local)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_keep_their_zone() {
        let exact = Some(ReceiptTime::Exact("2026-01-05T18:00:00.5Z".parse().unwrap()));
        assert_eq!(time("2026-01-05 10:00:00.500000000 -08:00"), exact);
        assert_eq!(time("2026-01-05 18:00:00.500000000 Z"), exact);
        assert_eq!(time("2026-01-05T18:00:00.5Z"), exact);
        let local = ReceiptTime::Local("2026-01-05T10:00".parse().unwrap());
        assert_eq!(time("2026-01-05 10:00:00"), Some(local));
        assert_eq!(time("Monday"), None);
    }
}
