//! `judge worker` and `--queue`, each test against a nats-server of its own on loopback.
#![cfg(feature = "queue")]

mod access;
mod agreement;
mod cluster;
mod faults;
mod routing;
#[path = "../support/mod.rs"]
mod support;
mod unfit;
