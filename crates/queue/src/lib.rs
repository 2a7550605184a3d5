//! Grading on other machines, through NATS JetStream.
//!
//! A client puts problems and sources into the object store, and a job into a work queue. A worker takes
//! the job, and writes its result to a subject that accepts one message. JetStream hands a job out again
//! until it is acknowledged, so every step may be repeated.
//! It judges nothing itself: a worker hands each job to the engine.

mod address;
mod archive;
mod blobs;
mod client;
mod collecting;
mod connection;
mod delivery;
mod error;
mod health;
mod lanes;
mod messages;
mod packing;
mod pause_detector;
mod pulling;
mod resuming;
mod sending;
mod streams;
mod unpacking;
mod waiting;
mod worker;

pub use address::Address;
pub use client::{Client, ClientSettings};
pub use connection::{Connection, Warn};
pub use error::QueueError;
pub use resuming::CommandName;
pub use worker::Worker;
