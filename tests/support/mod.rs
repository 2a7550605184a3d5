//! What tests of several subjects need.

mod archives;
mod documents;
mod files;
mod folder;
mod processes;
mod ran;
mod search_path;
mod waiting;

pub use archives::{gzipped, seven_zipped, stored_zip, tarred};
pub use documents::{assert_has, each, verdicts_and_score};
pub use files::{files_below, write_executable, zipped};
pub use folder::{Folder, JUDGE, REPOSITORY};
pub use processes::{children, signal};
pub use ran::Ran;
pub use search_path::{path_with, search_path};
pub use waiting::{eventually, within};

/// Solves the problem of [`Folder::sum_workspace`].
pub const SUM: &str = "print(sum(map(int, input().split())))\n";
