//! Reading, hashing, listing and writing files the same way everywhere.
//!
//! It knows nothing of what problems or programs hold.

mod blob;
mod clean;
mod destination;
mod digest;
mod folder_lock;
mod listing;
mod paths;
mod reach;
mod spool;
mod stamp;
mod toml_file;
mod writing;

pub use blob::{Blob, open_without_waiting};
pub use clean::cleaned;
pub use destination::{OutputKind, Replace, destination};
pub use digest::{Digest, Key};
pub use folder_lock::FolderLock;
pub use listing::{ListError, entries, files_below, is_clutter};
pub use paths::resolved;
pub use reach::Reach;
pub use spool::{Spool, SpoolSize};
pub use stamp::Stamp;
pub use toml_file::{Size, Time, TomlFile, read_text, stated_limits};
pub use writing::{check_writable, staging_path, write_file};
