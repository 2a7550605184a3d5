//! What is costly to make, kept on disk under a key of everything that it depends on.
//!
//! Every entry is stored with a checksum and is checked each time it is looked up. So one that a
//! crash, a full disk or a stray hand has damaged reads as absent, and no write needs a sync.
//! It knows nothing of what the entries mean.

mod blobs;
mod cache;
mod disk;
mod folders;
mod inventory;
mod memory;
mod packages;
mod pin;
mod seal;
#[cfg(test)]
mod tests;
mod trim;

pub use cache::{Cache, Scratch};
pub use folders::Folder;
pub use inventory::Amount;
pub use memory::{KeyLocks, MemoryCache};
pub use pin::Pin;
