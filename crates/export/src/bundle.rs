//! The files of a package, before any of them is on disk. Archives of them hold no times and no owners.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use judge_files::Blob;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

const PLAIN: u32 = 0o644;
const EXECUTABLE: u32 = 0o755;

/// Each with its mode.
#[derive(Clone, Default)]
pub struct Bundle(pub BTreeMap<PathBuf, (Blob, u32)>);

/// What is written for one problem.
pub struct Package {
    pub folder: Bundle,
    pub zip: Option<Bundle>,
}

impl From<Bundle> for Package {
    fn from(folder: Bundle) -> Self {
        Self { folder, zip: None }
    }
}

impl Bundle {
    pub fn add(&mut self, name: impl AsRef<Path>, blob: &Blob) {
        self.0.insert(name.as_ref().into(), (blob.clone(), PLAIN));
    }

    pub fn add_text(&mut self, name: impl AsRef<Path>, text: impl Into<String>) {
        self.add(name, &text.into().into_bytes().into());
    }

    pub fn add_executable(&mut self, name: impl AsRef<Path>, blob: impl Into<Blob>) {
        self.0.insert(name.as_ref().into(), (blob.into(), EXECUTABLE));
    }

    pub fn add_script(&mut self, name: impl AsRef<Path>, body: &str) {
        self.add_executable(name, format!("#!/bin/sh\n{body}").into_bytes());
    }

    pub fn add_below(&mut self, folder: impl AsRef<Path>, other: Self) {
        self.0.extend(other.0.into_iter().map(|(name, file)| (folder.as_ref().join(name), file)));
    }

    pub fn zip_into(&self, file: File) -> io::Result<File> {
        let mut zip = ZipWriter::new(file);
        let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
        // DOMjudge finds a submission of several files by the entry of its folder.
        let folders = BTreeSet::from_iter(self.0.keys().flat_map(|name| name.ancestors().skip(1)));
        for folder in folders.into_iter().filter(|folder| !folder.as_os_str().is_empty()) {
            zip.add_directory(folder.to_string_lossy(), options.unix_permissions(EXECUTABLE))?;
        }
        for (name, (blob, mode)) in &self.0 {
            let options = options.unix_permissions(*mode).large_file(blob.stored_len() >> 30 > 0);
            zip.start_file(name.to_string_lossy(), options)?;
            io::copy(&mut blob.reader(), &mut zip)?;
        }
        Ok(zip.finish()?)
    }

    /// One executable that unpacks them all and starts their `run`, for a judge that takes a single file.
    pub fn as_executable(&self) -> io::Result<Vec<u8>> {
        const START: &str = r#"#!/bin/sh
# A tar.gz follows these lines.
folder=$(mktemp -d 2>/dev/null || mktemp -d ./unpacked.XXXXXX) || exit 1
tail -n +9 "$0" | tar xzmof - -C "$folder" || exit 1
"$folder/run" "$@"
code=$?
rm -rf "$folder"
exit $code
"#;
        let mut tar =
            tar::Builder::new(GzEncoder::new(START.as_bytes().to_vec(), Compression::default()));
        for (name, (blob, mode)) in &self.0 {
            let (mut header, bytes) = (tar::Header::new_gnu(), blob.to_vec()?);
            header.set_size(bytes.len() as u64);
            header.set_mode(*mode);
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(0);
            tar.append_data(&mut header, name, &bytes[..])?;
        }
        tar.into_inner()?.finish()
    }
}

pub fn text_of(blob: &Blob) -> String {
    String::from_utf8_lossy(&blob.to_vec().unwrap_or_default()).into_owned()
}

/// A name that every target takes for a file, and that needs no quotes.
pub fn plain_name(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
    let name: String = name.chars().map(plain).take(60).collect();
    Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("x").to_owned()
}

/// So that they sort as they are numbered. `index` counts from 0.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    let width = count.to_string().len();
    format!("{:0width$}-{}", index + 1, plain_name(name))
}
