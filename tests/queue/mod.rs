//! `judge worker` and `--queue`, each test against a nats-server of its own on loopback.

mod access;
mod agreement;
mod cluster;
mod faults;
mod replicas;
mod routing;
mod serving;
mod unfit;
