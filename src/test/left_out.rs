//! Names the tests in a round's folder that a solution does not get, so that a wrong guess about them shows.

use std::path::Path;

use judge_class::ProblemPlace;
use judge_files::resolved;
use judge_formats::shared_folder::{SharedFolder, inputs_for};
use judge_model::{Diagnostic, counted};

use crate::console::Console;

/// Those that were taken for another problem's.
pub fn tell_of_others(place: &ProblemPlace, console: &Console) {
    let Some(prefix) = &place.prefix else { return };
    let folder = SharedFolder::read(&place.folder);
    let others = folder.share(prefix).others;
    let message = format!("the tests named for {} are not run", others.join(", "));
    if others.iter().any(|it| folder.has_source(it)) {
        console.show(|renderer| renderer.aside(&message));
    } else if !others.is_empty() {
        // They may be one problem's subtasks.
        let all = if place.is_stand_in() { Path::new(".") } else { &place.folder };
        let fix = format!("if they are this problem's too, add -p {}", all.display());
        console.report(Diagnostic::warning(format!("{message}; {fix}")));
    }
}

/// Those that it would get, if it had no folder of its own.
pub fn tell_of_strays(place: &ProblemPlace, solution: &Path, console: &Console) {
    if place.is_stand_in() {
        return;
    }
    let stem = solution.file_stem().unwrap_or_default().to_string_lossy();
    let folders = [solution.parent().unwrap_or(Path::new("")), Path::new("")];
    let others = folders.into_iter().filter(|it| resolved(it) != resolved(&place.folder));
    let Some(strays) = others.map(|it| inputs_for(it, &stem)).find(|it| !it.is_empty()) else {
        return;
    };
    let more = match strays.len() - 1 {
        0 => String::new(),
        count => format!(", like {}", counted(count, "other file")),
    };
    let own = place.folder.join("");
    let message =
        format!("is not run{more}: the tests of {} are in {}", solution.display(), own.display());
    console.report(Diagnostic::warning(message).in_file(&strays[0]));
}
