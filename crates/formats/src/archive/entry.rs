//! What the readers of all formats give.

use std::fmt::Display;
use std::io::Read;

use judge_model::Diagnostic;

pub struct Entry<'a> {
    /// With `/` between folders.
    pub name: &'a [u8],
    pub kind: Kind<'a>,
    /// As stated. No reader gives more.
    pub size: u64,
    pub data: &'a mut dyn Read,
}

pub enum Kind<'a> {
    Folder,
    File {
        mode: u32,
    },
    /// Its data is its target.
    Link,
    /// Another name for this earlier entry.
    HardLink(&'a [u8]),
}

pub type Visit<'a> = &'a mut dyn FnMut(Entry) -> Result<(), Fault>;

/// Is given each entry's stated size, and says whether to go on.
pub type Count<'a> = &'a mut dyn FnMut(u64) -> bool;

#[derive(Debug)]
pub enum Fault {
    Damaged(String),
    Encrypted,
    /// The name of a method of compression.
    Method(String),
    Duplicate,
    Refused(Box<Diagnostic>),
}

impl Fault {
    pub fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub fn cut_short() -> Self {
        Self::damaged("its end is missing, as when a download is cut short")
    }
}

impl From<Diagnostic> for Fault {
    fn from(refusal: Diagnostic) -> Self {
        Self::Refused(refusal.into())
    }
}
