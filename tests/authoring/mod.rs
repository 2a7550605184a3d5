//! A setter's commands: `gen`, `stress` and `verify`.

mod generating;
mod promises;
mod stress;
mod verifying;
