//! A loopback HTTP server, which hands each request to the thread that owns it.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::StatusCode;
use judge_http::{Settings, bind, serve};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::request::{self, PATIENCE, Refusal};

const MAX_CONNECTIONS: usize = 32;
const TURN: Duration = Duration::from_millis(200);

pub struct Server {
    runtime: Runtime,
    arrivals: mpsc::Receiver<(Arrival, oneshot::Sender<StatusCode>)>,
    stop: watch::Sender<bool>,
    serving: JoinHandle<()>,
    pub port: u16,
}

pub enum Arrival {
    Body(Bytes),
    Refused(Refusal),
}

impl Server {
    pub fn bind(wanted: u16) -> io::Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listeners = runtime.block_on(async { on_loopback(wanted) })?;
        let port = listeners[0].local_addr()?.port();
        let (hand_on, arrivals) = mpsc::channel(MAX_CONNECTIONS);
        let report = hand_on.clone();
        let settings = Settings {
            connections: MAX_CONNECTIONS,
            patience: PATIENCE,
            keep_alive: false,
            status_when_full: |_| axum::http::StatusCode::SERVICE_UNAVAILABLE,
            on_bad_head: Arc::new(move |head| {
                let _ = report.try_send((Arrival::Refused(head.into()), oneshot::channel().0));
            }),
        };
        let router = Router::new().fallback(async move |request: Request| {
            let arrival = request::body(request).await.map_or_else(Arrival::Refused, Arrival::Body);
            let (answer, status) = oneshot::channel();
            let _ = hand_on.send((arrival, answer)).await;
            status.await.unwrap_or(StatusCode::SERVICE_UNAVAILABLE)
        });
        let (stop, stopped) = watch::channel(false);
        let serving = runtime.spawn(serve(listeners, router, settings, stopped));
        Ok(Self { runtime, arrivals, stop, serving, port })
    }

    /// Waits a moment for a request. `handle` gives the status of its answer.
    pub fn turn(&mut self, handle: impl FnOnce(Arrival) -> StatusCode) {
        let next = self.runtime.block_on(async { timeout(TURN, self.arrivals.recv()).await });
        if let Ok(Some((arrival, answer))) = next {
            let _ = answer.send(handle(arrival));
        }
    }
}

impl Drop for Server {
    /// The last answer may still be on its way.
    fn drop(&mut self) {
        self.stop.send_replace(true);
        self.arrivals.close();
        while self.arrivals.try_recv().is_ok() {}
        let _ = self.runtime.block_on(async { timeout(PATIENCE, &mut self.serving).await });
    }
}

/// A browser may take `localhost` for either address, so both are bound where the host has both.
fn on_loopback(wanted: u16) -> io::Result<Vec<TcpListener>> {
    let mut retries = if wanted == 0 { 10 } else { 0 };
    loop {
        let first = bind((Ipv4Addr::LOCALHOST, wanted).into())?;
        match bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port()).into()) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => match retries {
                0 => return Err(error),
                _ => retries -= 1,
            },
            second => return Ok([first].into_iter().chain(second).collect()),
        }
    }
}
