//! What `grade` and `report` share of the teacher's roster, rounds and adjustments.

use std::path::{Path, PathBuf};

use judge_class::rules::read_adjustments;
use judge_class::{Roster, Workspace};
use judge_files::resolved;
use judge_model::{Diagnostic, Report};

use crate::report_files::ReportFiles;

/// Refuses a report in the place of a file that the workspace names, whether or not this command reads it.
pub fn spare_own_files(reports: &ReportFiles, workspace: &Workspace) -> Result<(), Diagnostic> {
    let config = &workspace.config;
    config.roster.iter().chain(&config.adjustments).try_for_each(|path| reports.spare(path))
}

/// Replaces the report's adjustments with the workspace's, if it has any. Those from the site stay. Returns warnings.
pub fn adjust(
    report: &mut Report,
    workspace: &Workspace,
    roster: Option<&Roster>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let Some(path) = &workspace.config.adjustments else { return Ok(Vec::new()) };
    let (adjustments, warnings) = read_adjustments(path, workspace, roster, report)?;
    report.adjustments.retain(|it| it.from_site);
    report.adjustments.extend(adjustments);
    Ok(warnings)
}

/// How results name their roster: from the workspace's root, so that it is found from any folder.
pub fn saved_path(workspace: &Workspace, path: &Path) -> String {
    let (root, path) = (resolved(&saved_place(workspace, "")), resolved(path));
    path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned()
}

pub fn saved_place(workspace: &Workspace, saved: &str) -> PathBuf {
    workspace.root.clone().unwrap_or_default().join(saved)
}
