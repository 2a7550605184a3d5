//! Tests of the `judge` binary. They are one program, so that it is linked once and no core idles
//! at the end of each file.

mod authoring;
mod building;
mod cache;
mod class;
mod engine;
mod exporting;
mod formats;
mod functions;
mod grading;
mod hints;
mod local;
#[cfg(feature = "queue")]
mod queue;
mod releases;
mod reports;
mod sandbox;
mod serving;
mod shipped;
mod site;
mod support;
mod unit_tests;
