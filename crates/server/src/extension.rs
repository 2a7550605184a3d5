//! What another crate needs to add routes of its own, which share the store and the judge.

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::Request;
use axum::http::Method;
use axum::response::Response;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::{Access, Grader, Metrics, Store};

pub struct Parts {
    pub runtime: Handle,
    pub store: Arc<Store>,
    pub store_file: PathBuf,
    pub grader: Arc<Grader>,
    pub access: Access,
    pub metrics: Arc<Metrics>,
    /// How many jobs the judge may have at once.
    pub window: usize,
    /// The server does not stop while this is held.
    pub hold: watch::Receiver<()>,
}

pub type Handler = Arc<dyn Fn(Request) -> BoxFuture<'static, Response> + Send + Sync>;

#[derive(Default)]
pub struct Extension {
    /// Each decides by itself who may use it.
    pub routes: Vec<(Method, &'static str, Handler)>,
    /// `paths`, and `components`, to add to the OpenAPI document.
    pub openapi: Value,
}
