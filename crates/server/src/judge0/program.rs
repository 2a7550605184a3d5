//! Turns a submission into a run.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::batch::file_tree;
use judge_model::{Base64, ByteSize, Invocation, StatedLimits};

use super::languages::{self, Language};
use super::request::{Submission, no_such_language, ranges};
use crate::Rules;
use crate::work::PlainRun;

/// Of all the files in the zip, and of one.
pub const UNPACKED: ByteSize = ByteSize::mib(10);
const LARGEST_FILE: ByteSize = ByteSize::mib(8);
const MOST_FILES: usize = 990;
/// What zipping a folder brings along, and no program reads.
const CLUTTER: [&str; 7] =
    ["__MACOSX", ".DS_Store", ".git", ".gitignore", ".gitattributes", ".idea", ".vscode"];

/// A multi-file program lies in a folder, so that none of its names is that of the two scripts that judge needs.
const FOLDER: &str = "files";
const BUILD: &str = "#!/bin/sh\ncd files && if [ -f compile ]; then exec bash compile; fi\n";
/// Links, since a copy of a large file would go over the run's limit on files.
const RUN: &str =
    "#!/bin/sh\nmkdir .box && cd .box && cp -Rs \"${0%/*}/files/.\" . && exec bash run \"$@\"\n";

type Files = Vec<(String, Vec<u8>)>;

/// The error names the field that is at fault.
pub fn plan(submission: &Submission, rules: &Rules) -> Result<PlainRun, (&'static str, String)> {
    let id = submission.language_id;
    let unknown = || ("language_id", no_such_language(id));
    let language = languages::with_id(id).ok_or_else(unknown)?;
    let main = PathBuf::from(language.source_file);
    let in_files = |cause: String| ("additional_files", cause);
    let others = submission.additional_files.as_ref().map(unpack).transpose().map_err(in_files)?;
    let files = match (language.is_multi_file(), others) {
        (true, None) => return Err(in_files("can't be blank".into())),
        (true, Some(others)) if !others.iter().any(|(name, _)| name == "run") => {
            return Err(in_files("has no script called run at its top".into()));
        }
        (true, Some(others)) => {
            let others = others.into_iter().map(|(name, it)| (format!("{FOLDER}/{name}"), it));
            file_tree("run".into(), RUN.into(), others.chain([("build".into(), BUILD.into())]))
        }
        (false, others) => {
            let others =
                others.into_iter().flatten().filter(|(name, _)| name != language.source_file);
            file_tree(main.clone(), submission.source_code.clone().unwrap_or_default().0, others)
        }
    };
    let stack = submission.number("stack_limit") as u64;
    let invocation = Invocation {
        compiler_options: words("compiler_options", &submission.compiler_options)?,
        arguments: words("command_line_arguments", &submission.command_line_arguments)?,
        entry: Some(main).filter(|_| !language.is_multi_file()),
        merges_stderr: submission.has("redirect_stderr_to_stdout"),
        // The sandbox counts a stack in steps of 64 KiB.
        stack: (submission.limits_stack && stack > 0)
            .then(|| ByteSize(stack.next_multiple_of(64) << 10)),
        ..Invocation::default()
    };
    Ok(PlainRun {
        language: Some(language).filter(|it| !Language::is_multi_file(it)).map(|it| it.name.into()),
        files: files.map_err(|error| in_files(error.to_string()))?,
        stdin: submission.stdin.clone().unwrap_or_default().0,
        times: submission.number("number_of_runs") as usize,
        limits: limits(submission, rules),
        invocation,
    })
}

/// A limit of 0 is none, so the highest that the server allows.
fn limits(submission: &Submission, rules: &Rules) -> StatedLimits {
    let ranges = ranges(&rules.limits);
    let stated = |name| match submission.number(name) {
        0.0 => ranges.iter().find(|it| it.name == name).map(|it| it.most),
        value => Some(value),
    };
    let time = |name| stated(name).map(|seconds| Duration::from_secs_f64(seconds.max(0.001)));
    let size = |name| stated(name).map(|kib| ByteSize((kib as u64) << 10));
    StatedLimits {
        cpu: time("cpu_time_limit"),
        wall: time("wall_time_limit"),
        memory: size("memory_limit"),
        output: size("max_file_size"),
    }
}

/// Split as a shell would, but no shell sees them.
fn words(
    field: &'static str,
    text: &Option<String>,
) -> Result<Vec<String>, (&'static str, String)> {
    match text.as_deref().unwrap_or_default() {
        text if text.contains('\0') => Err((field, "has a NUL character".into())),
        text => shlex::split(text).ok_or((field, "has a quote that is never closed".into())),
    }
}

fn unpack(zip: &Base64) -> Result<Files, String> {
    let unreadable =
        |error: &dyn std::fmt::Display| format!("is not a zip that can be read: {error}");
    let mut archive = zip::ZipArchive::new(Cursor::new(&zip.0)).map_err(|it| unreadable(&it))?;
    let (mut files, mut room) = (Files::new(), UNPACKED.0);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|it| unreadable(&it))?;
        // Windows writes backslashes.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = name.strip_prefix("./").unwrap_or(&name).to_owned();
        if name.is_empty()
            || name.ends_with('/')
            || Path::new(&name).iter().any(|part| CLUTTER.iter().any(|it| part == *it))
        {
            continue;
        }
        if entry.is_symlink() {
            return Err(format!("{name:?} is a link"));
        }
        if files.len() == MOST_FILES {
            return Err(format!("has more than the limit of {MOST_FILES} files"));
        }
        let (most, mut contents) = (room.min(LARGEST_FILE.0), Vec::new());
        let size =
            (&mut entry).take(most + 1).read_to_end(&mut contents).map_err(|it| unreadable(&it))?
                as u64;
        if size > most {
            return Err(format!(
                "unpacks to more than the limit of {UNPACKED}, or of {LARGEST_FILE} for one file"
            ));
        }
        room -= size;
        files.push((name, contents));
    }
    Ok(files)
}
