//! Ready programs: ELF files, and scripts that start with `#!`.

use std::path::{Path, PathBuf};

use judge_files::Blob;

use crate::exposure::is_system;

const PROGRAM_FOLDERS: [&str; 3] = ["/bin", "/usr/bin", "/usr/local/bin"];

pub fn is_program(blob: &Blob) -> bool {
    let text = blob.clone().into_text();
    text.is_elf() || text.head(2).is_ok_and(|start| start == b"#!")
}

/// The interpreter that a script names, and its arguments.
///
/// The script may be a stranger's, and the interpreter may be asked for its version outside the sandbox.
/// So one that is not among the system's programs counts by name alone, and has to be on the user's `PATH`.
/// Lying under `/usr` is not enough: a workspace may be there.
pub fn interpreter(script: &Blob) -> Option<(PathBuf, Vec<String>)> {
    let start = script.head(256).ok()?;
    let line = start.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?;
    let line = String::from_utf8_lossy(line);
    let mut words = line.split_whitespace();
    let mut program = Path::new(words.next()?);
    if program.ends_with("env") {
        program = Path::new(words.find(|word| !word.starts_with('-') && !word.contains('='))?);
    }
    let is_installed =
        PROGRAM_FOLDERS.iter().any(|folder| program.parent() == Some(Path::new(folder)))
            && program.canonicalize().is_ok_and(|real| is_system(&real));
    let program = if is_installed { program } else { program.file_name()?.as_ref() };
    Some((program.to_owned(), words.map(String::from).collect()))
}

#[test]
fn only_the_systems_program_folders_are_taken_at_their_word() {
    let named = |line: &str| interpreter(&line.as_bytes().to_vec().into()).unwrap().0;
    assert_eq!(named("#!/bin/sh"), Path::new("/bin/sh"));
    assert!(Path::new("/usr/lib/os-release").exists());
    assert_eq!(named("#!/usr/lib/os-release"), Path::new("os-release"));
}
