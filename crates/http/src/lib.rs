//! Serves an axum router over HTTP/1.1, within limits on connections, sizes and slow clients.
//!
//! It knows no route, and prints nothing.

mod body;
mod connections;
mod socket;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::future::select_all;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tower_service::Service;

pub use self::body::{BodyError, read_body};
use self::connections::{Connections, Place};
use self::socket::Socket;

/// For the request line and the headers together.
pub const LONGEST_HEAD: usize = 32 << 10;
const BACKLOG: u32 = 4096;
const CLOSING: usize = 16;
/// After a failure to accept, as when the host is out of descriptors.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a connection that is to be refused may take to say what it wants.
const REQUEST_LINE: Duration = Duration::from_millis(500);
const FULL: &str = "Retry-After: 1\r\nConnection: close\r\n\
    Content-Type: application/json\r\nContent-Length: 41\r\n\r\n{\"error\":\"too many requests are waiting\"}";

#[derive(Clone)]
pub struct Settings {
    /// Past this, the one that has been idle longest makes room. If none is, the new one is refused.
    pub connections: usize,
    /// Given the first bytes of that one's request.
    pub status_when_full: fn(&[u8]) -> StatusCode,
    /// For a request's head to come, and for the client to take more of an answer.
    pub patience: Duration,
    /// Without it, a request is served even if its client has hung up.
    pub keep_alive: bool,
    pub on_bad_head: Arc<dyn Fn(BadHead) + Send + Sync>,
}

/// Why a request never reached the router.
#[derive(Clone, Copy, Debug)]
pub enum BadHead {
    Malformed,
    TooLong,
    Unfinished,
}

/// Among the extensions of each request.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub address: IpAddr,
    /// No two connections have the same.
    pub connection: u64,
}

/// Needs a runtime.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// A `Host` header without its port, which `ssh -L` or a container may have changed.
pub fn host_name(host: &str) -> &str {
    let split = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    split.map_or(host, |(name, _)| name)
}

/// Accepts until `stop` holds true, and returns once the requests that had come are answered.
pub async fn serve(
    listeners: Vec<TcpListener>,
    router: Router,
    settings: Settings,
    mut stop: watch::Receiver<bool>,
) {
    let connections = Connections::new(settings.connections);
    // One that is evicted or refused takes a moment to close, and a burst must not use up the descriptors meanwhile.
    let most_open = settings.connections + CLOSING;
    let sockets = Arc::new(Semaphore::new(most_open));
    while let Ok(open) = sockets.clone().acquire_owned().await {
        let accepted = select_all(listeners.iter().map(|it| Box::pin(it.accept())));
        let (stream, from) = tokio::select! {
            (accepted, ..) = accepted => match accepted {
                Ok(accepted) => accepted,
                Err(_) => {
                    tokio::time::sleep(PAUSE).await;
                    continue;
                }
            },
            () = stopped(&mut stop) => break,
        };
        let Some(place) = connections.admit() else {
            tokio::spawn(refuse(stream, settings.status_when_full, open));
            continue;
        };
        let (router, settings, stop) = (router.clone(), settings.clone(), stop.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = converse(stream, from, &place, router, settings, stop) => {}
                () = place.evicted() => {}
            }
            drop(open);
        });
    }
    drop(listeners);
    let _ = sockets.acquire_many(most_open as u32).await;
}

async fn stopped(stop: &mut watch::Receiver<bool>) {
    let _ = stop.wait_for(|stop| *stop).await;
}

async fn refuse(
    mut stream: TcpStream,
    status: fn(&[u8]) -> StatusCode,
    _open: OwnedSemaphorePermit,
) {
    let mut start = [0; 64];
    let _ = tokio::time::timeout(REQUEST_LINE, stream.read(&mut start)).await;
    let _ = stream.write_all(format!("HTTP/1.1 {}\r\n{FULL}", status(&start)).as_bytes()).await;
    socket::close(stream, PAUSE).await;
}

async fn converse(
    stream: TcpStream,
    from: SocketAddr,
    place: &Arc<Place>,
    router: Router,
    settings: Settings,
    mut stop: watch::Receiver<bool>,
) {
    let _ = stream.set_nodelay(true);
    let peer = Peer { address: from.ip(), connection: place.number };
    let service = service_fn(|mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        let (busy, answer) = (place.busy(), router.clone().call(request));
        async move { answer.await.map(|it: Response| it.map(|body| busy.until_sent(body))) }
    });
    let mut socket = Socket::new(stream, settings.patience);
    let ended = {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(settings.patience)
                .max_buf_size(LONGEST_HEAD)
                .keep_alive(settings.keep_alive)
                .half_close(!settings.keep_alive)
                .serve_connection(TokioIo::new(&mut socket), service)
        );
        tokio::select! {
            ended = connection.as_mut() => ended,
            () = stopped(&mut stop) => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    // Browsers open connections ahead of need, and may never use them.
    let was_cut_short = socket.has_read && !place.has_served();
    match ended {
        Err(error) if error.is_parse_too_large() => (settings.on_bad_head)(BadHead::TooLong),
        Err(error) if error.is_parse() => (settings.on_bad_head)(BadHead::Malformed),
        Err(_) if was_cut_short => (settings.on_bad_head)(BadHead::Unfinished),
        _ => {}
    }
    tokio::select! {
        () = socket::close(socket.stream, settings.patience) => {}
        () = stopped(&mut stop) => {}
    }
}
