//! From files to programs: folders, includes, graders, toolchains and the cache.

mod caching;
mod class_data;
mod compilers;
mod data;
mod doctor;
mod folders;
mod grader_faults;
mod graders;
mod host_files;
mod includes;
mod languages;
mod other_languages;
mod precompiled;
mod runtimes;
mod toolchains;

use std::fs::{self};

use serde_json::Value;

use crate::support::{Folder, Ran};

const THREE_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

/// The workspace of the problem `sum`, with these files added.
fn workspace(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::sum_workspace();
    for (name, contents) in files {
        folder.write(name, contents);
    }
    folder
}

/// Checks the verdict of the first result, and returns that result.
#[track_caller]
fn with_verdict(ran: Ran, verdict: &str) -> Value {
    let result = ran.json()["results"][0].take();
    assert_eq!(result["verdict"], verdict, "\n{}", ran.text());
    result
}

#[track_caller]
fn tested(folder: &Folder, arguments: &str, verdict: &str) -> Value {
    with_verdict(folder.judge(&format!("test -p sum --json {arguments}")), verdict)
}

#[track_caller]
fn graded(folder: &Folder, verdict: &str) -> Value {
    with_verdict(folder.judge("grade --json"), verdict)
}
