//! Gradescope's export. Its source is closed, so this was checked against the keys that public
//! scripts read from real exports, and their tests.

use std::collections::BTreeMap;

use judge_files::Blob;
use judge_model::ByteSize;
use serde::Deserialize;

use super::Platform;
use super::label::{Content, Label, is_number};
use crate::receipt::{Receipt, ReceiptTime};
use crate::tree::Node;

pub const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt.
const LARGEST: ByteSize = ByteSize::mib(256);

/// By the name of its folder.
pub type Submissions = BTreeMap<String, Submission>;

#[derive(Deserialize)]
pub struct Submission {
    #[serde(rename = ":submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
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
    let most = text.len();
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_events: most.max(1_000_000),
            max_nodes: most.max(250_000),
            max_total_scalar_bytes: most.max(64 << 20),
            max_documents: most,
        },
    };
    // Real ones have been seen to end a document between two submissions.
    let documents: Vec<Submissions> =
        serde_saphyr::from_str_multiple_with_options(&String::from_utf8_lossy(&text), options)
            .map_err(|error| error.to_string())?;
    Ok(documents.into_iter().flatten().collect())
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
