//! Feedback pages as the zip that Moodle takes under "Upload multiple feedback files in a zip".

use std::io::{Cursor, Write};

use judge_model::Report;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::html::feedback;
use crate::pages::file_stem;

const END: &str = "_assignsubmission_file_feedback.html";

/// The contestants' ids are their numbers as participants.
pub fn feedback_zip(report: &Report) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for (contestant, (name, page)) in report.contestants.iter().zip(feedback(report)) {
        let Some(id) = contestant.id.as_ref().filter(|_| contestant.on_roster == Some(true)) else {
            continue;
        };
        // Moodle finds the number after the first underscore, and passes over hidden files.
        let name = file_stem(&name).replace('_', " ");
        let entry = format!("{}_{id}{END}", name.trim_start_matches([' ', '.']));
        zip.start_file(entry, options).expect("ids differ, and memory can be written");
        zip.write_all(page.as_bytes()).expect("memory can be written");
    }
    zip.finish().expect("memory can be written").into_inner()
}

/// By the first entry's name and date, since a download has names of that form too.
pub fn is_feedback_zip(head: &[u8]) -> bool {
    const FIRST_OF_1980: [u8; 4] = [0, 0, 0x21, 0];
    let Some((header, rest)) = head.split_first_chunk::<30>() else {
        return head.starts_with(b"PK\x05\x06");
    };
    let name = rest.get(..u16::from_le_bytes([header[26], header[27]]).into()).unwrap_or_default();
    header.starts_with(b"PK\x03\x04")
        && header[10..14] == FIRST_OF_1980
        && name.ends_with(END.as_bytes())
}
