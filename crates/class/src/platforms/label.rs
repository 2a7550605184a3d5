//! What a platform says of one file or folder in its download.

use super::Platform;
use crate::receipt::Receipt;

#[derive(Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub platform: Platform,
    pub student: &'a str,
    pub id: &'a str,
    /// Differs between one student's attempts, even where their times cannot be read.
    pub attempt: &'a str,
    pub content: Content<'a>,
    pub receipt: Receipt,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<'a> {
    /// With the name that it was uploaded under. A folder of uploads has none.
    Upload(&'a str),
    /// Text or a link that was typed into the page.
    Typed,
    /// The platform's record of the attempt.
    Record,
}

/// How sure it is that no student chose the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Certain,
    Likely,
    /// As `lab_1_2_sum.py` or `sum_2026_12_25.py`.
    Doubtful,
}

impl<'a> Label<'a> {
    pub fn new(platform: Platform, student: &'a str, id: &'a str, content: Content<'a>) -> Self {
        let (receipt, mark) = (Receipt::default(), Mark::Certain);
        Self { platform, student, id, attempt: "", content, receipt, mark }
    }
}

/// As a database counts.
pub fn is_number(text: &str) -> bool {
    text.starts_with(|it| it != '0') && text.bytes().all(|byte| byte.is_ascii_digit())
}
