//! Starts the parts, and stops them in order.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use judge_engine::{JudgeService, StoredResults};
use judge_model::{Cancel, Diagnostic};
use rustix::process::{Resource, getrlimit};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::app::App;
use crate::jobs::{Grader, Jobs};
use crate::store::Store;
use crate::{
    Access, Backend, DataFolder, Extension, Parts, Rules, Signals, judge0, limits, native, routes,
};

/// A client's window, unless the operator sets it.
const JOBS_PER_SLOT: usize = 8;
const JOBS_FOR_WORKERS: usize = 256;
/// One thread can serve HTTP for about this many that judge.
const SLOTS_PER_THREAD: usize = 8;

pub struct Settings {
    pub address: SocketAddr,
    pub data: DataFolder,
    pub access: Access,
    pub rules: Rules,
    pub backend: Backend,
    pub signals: Signals,
    pub stored_results: StoredResults,
    /// About the workspace's problems.
    pub warn: Arc<dyn Fn(Diagnostic) + Send + Sync>,
}

/// The fields are dropped in this order: the judge cannot be dropped by a task, nor the lock before the store.
pub struct Server {
    listener: Option<TcpListener>,
    runtime: Runtime,
    app: Arc<App>,
    _data: DataFolder,
    store_file: PathBuf,
    window: usize,
    stopping: watch::Sender<bool>,
    pub address: SocketAddr,
}

impl Server {
    /// From now on connections wait for [`Self::run`].
    pub fn start(settings: Settings) -> Result<Self, Diagnostic> {
        let Settings { address, data, access, rules, backend, signals, stored_results, warn } =
            settings;
        let slots = backend.local().map(JudgeService::slots);
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(slots.map_or(2, |slots| slots.div_ceil(SLOTS_PER_THREAD)))
            .enable_all()
            .build()
            .map_err(|error| Diagnostic::error(format!("cannot start its threads: {error}")))?;
        let bound = runtime.block_on(async { judge_http::bind(address) });
        let (address, listener) =
            bound.and_then(|it| Ok((it.local_addr()?, it))).map_err(|error| {
                Diagnostic::error(match error.kind() {
                    ErrorKind::AddrInUse => {
                        format!("{address} is in use; choose another address with --listen")
                    }
                    _ => format!("cannot listen on {address}: {error}"),
                })
            })?;
        let store_file = data.store_file()?;
        let store = Arc::new(Store::open(&store_file)?);
        let window =
            rules.limits.window.unwrap_or(slots.map_or(JOBS_FOR_WORKERS, |it| it * JOBS_PER_SLOT));
        let ((stop, stopping), signals) = (watch::channel(false), Arc::new(signals));
        let grader = Arc::new(Grader { backend, rules, signals, stored_results, warn, stopping });
        let app = App::new(access, Jobs::new(grader, store, Arc::default(), window));
        let server = Self {
            listener: Some(listener),
            runtime,
            app,
            _data: data,
            store_file,
            window,
            stopping: stop,
            address,
        };
        let resumed =
            server.runtime.block_on(server.app.jobs.resume(&[&native::API, &judge0::API]));
        tracing::info!(%address, resumed = resumed.map_err(Diagnostic::error)?, "started");
        Ok(server)
    }

    pub fn parts(&self) -> Parts {
        let jobs = &self.app.jobs;
        Parts {
            runtime: self.runtime.handle().clone(),
            store: jobs.store.clone(),
            store_file: self.store_file.clone(),
            grader: jobs.grader.clone(),
            access: self.app.access.clone(),
            metrics: jobs.metrics.clone(),
            window: self.window,
            hold: jobs.hold(),
        }
    }

    /// Until a signal says to stop, and what was running has ended.
    pub fn run(mut self, extension: Extension) {
        let (app, listeners) = (&self.app, Vec::from_iter(self.listener.take()));
        // The other half is for the judge.
        let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2;
        let settings = judge_http::Settings {
            connections: descriptors.min(limits::CONNECTIONS as u64) as usize,
            patience: app.rules().limits.patience,
            keep_alive: true,
            status_when_full: crate::run_code::status_when_full,
            on_bad_head: Arc::new(|head| tracing::info!(?head, "refused")),
        };
        let serving = self.runtime.spawn(judge_http::serve(
            listeners,
            routes::router(app, extension),
            settings,
            self.stopping.subscribe(),
        ));
        self.runtime.spawn(app.jobs.clone().sweep());
        self.runtime.spawn(judge0::call_back(app.jobs.clone()));
        let ended = {
            let jobs = app.jobs.clone();
            self.runtime.spawn(async move {
                let _ = serving.await;
                jobs.all_ended().await;
            })
        };
        let signals = &app.jobs.grader.signals;
        while !ended.is_finished() {
            std::thread::sleep(Cancel::POLL);
            signals.disturbances();
            if signals.say_stop() && !*self.stopping.borrow() {
                self.stopping.send_replace(true);
                tracing::info!(running = app.jobs.counts().1, "stopping");
            }
        }
        // A problem may still be being prepared for a job that has been left.
        app.jobs.grader.backend.local().inspect(|judge| judge.builder().cancel.cancel());
        tracing::info!("stopped");
    }
}
