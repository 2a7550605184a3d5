//! A setter's commands: `gen`, `harden`, `stress` and `verify`.

mod generating;
mod hardening;
mod promises;
mod stress;
mod verifying;
