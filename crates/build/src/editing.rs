//! A program with a change to one of its author's files.

use std::path::PathBuf;

use crate::catalog::Family;
use crate::tree::{is_code, text};
use crate::{BuildError, Sources};

#[derive(Clone, Debug)]
pub struct OwnSource {
    /// Within the program.
    pub name: PathBuf,
    pub family: Family,
    pub text: String,
}

impl Sources {
    /// Those of the author's sources and headers that are built as they were written.
    pub fn editable(&self) -> Vec<OwnSource> {
        let Some(family) = self.draft.language.family else { return Vec::new() };
        let code = self
            .own
            .iter()
            .filter(|(name, _)| self.draft.language.is_source(name) || is_code(name));
        let all =
            code.map(|(name, blob)| OwnSource { name: name.clone(), family, text: text(blob) });
        all.filter(|source| self.holder(source).is_some()).collect()
    }

    pub fn edited(&self, source: &OwnSource, new_text: &str) -> Result<Self, BuildError> {
        let mut draft = self.draft.clone();
        if let Some(name) = self.holder(source) {
            let edited = draft.text(name).replacen(&source.text, new_text, 1);
            draft.files.insert(name.clone(), edited.into_bytes().into());
        }
        let mut edited = Self::seal(draft, self.own.clone())?;
        edited.is_jurys = self.is_jurys;
        Ok(edited)
    }

    /// The file of the build that has its text, which may have been renamed or added to.
    fn holder(&self, source: &OwnSource) -> Option<&PathBuf> {
        let same = self.draft.files.get_key_value(&source.name);
        let mut files = same.into_iter().chain(&self.draft.files);
        files.find(|(_, blob)| text(blob).contains(&source.text)).map(|(name, _)| name)
    }
}
