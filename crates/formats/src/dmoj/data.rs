//! The files of tests, which lie loose or in the problem's zip.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use bstr::ByteSlice;
use judge_files::Blob;
use judge_model::Diagnostic;

use crate::Result;
use crate::archive::{NameEncoding, inner_path, unpack};
use crate::node::Node;
use crate::package::{Package, contents};
use crate::unnamed::empty_file;

pub struct Data {
    /// Where the zip was unpacked.
    pub archive: Option<PathBuf>,
    /// Stands for an input or answer that a case leaves out.
    pub empty: PathBuf,
    /// By name, since many cases may share one large file.
    normalized: RefCell<HashMap<String, PathBuf>>,
}

impl Data {
    pub fn open(package: &Package, top: &Node) -> Result<Self> {
        let encoding = Some(NameEncoding::ZIP_STANDARD);
        let archive = top
            .set("archive")
            .map(|name| unpack(&package.existing(name.text()?)?, package.cache, encoding));
        Ok(Self {
            archive: archive.transpose()?,
            empty: empty_file(package)?,
            normalized: RefCell::default(),
        })
    }

    /// A loose file wins over one in the zip.
    pub fn find(&self, package: &Package, name: &str) -> Result<PathBuf> {
        let archived = self.archive.as_ref().zip(inner_path(name.as_ref()).ok());
        match archived.map(|(folder, name)| folder.join(name)) {
            Some(path) if !package.has(name) && path.is_file() => Ok(path),
            _ => package.existing(name),
        }
    }

    pub fn normalized(&self, package: &Package, name: &str) -> Result<PathBuf> {
        let mut known = self.normalized.borrow_mut();
        if !known.contains_key(name) {
            known.insert(name.to_owned(), self.normalize(package, name)?);
        }
        Ok(known[name].clone())
    }

    /// A copy is made only if need be: CRLF is undone as any file is read.
    fn normalize(&self, package: &Package, name: &str) -> Result<PathBuf> {
        let path = self.find(package, name)?;
        if package.problem.binary {
            return Ok(path);
        }
        let bytes = contents(&path)?;
        let has_lone_return = bytes.find_iter("\r").any(|at| bytes.get(at + 1) != Some(&b'\n'));
        if !has_lone_return && bytes.last().is_none_or(|last| *last == b'\n') {
            return Ok(path);
        }
        let text =
            with_lines_ended(bytes.into()).map_err(|error| Diagnostic::unreadable(&path, error))?;
        let name = PathBuf::from(path.file_name().unwrap_or_default());
        Ok(package.materialize(&[(name.clone(), text)])?.join(name))
    }
}

/// DMOJ ends the last line, and takes a lone CR for a line break.
pub fn with_lines_ended(text: Blob) -> io::Result<Vec<u8>> {
    let mut text = text.into_text().to_vec()?.replace("\r", "\n");
    text.extend(text.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    Ok(text)
}
