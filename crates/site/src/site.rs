//! What all requests share, and the tasks that keep it up to date.

use std::path::PathBuf;
use std::sync::Arc;

use judge_build::Languages;
use judge_class::Workspace;
use judge_engine::Loader;
use judge_model::Diagnostic;
use judge_server::{Access, Extension, Grader, Metrics, Parts, Refusal, Store, connect};

use crate::judging::{self, Judging};
use crate::limits::Limits;
use crate::logins::Logins;
use crate::records::tables;
use crate::setup::{self, Watcher};
use crate::view::Views;
use crate::{api, routes};

pub struct Site {
    pub store: Arc<Store>,
    pub store_file: PathBuf,
    pub grader: Arc<Grader>,
    pub access: Access,
    pub metrics: Arc<Metrics>,
    pub views: Arc<Views>,
    pub logins: Logins,
    pub judging: Judging,
    pub limits: Limits,
}

/// Also gives what is wrong in the workspace, as far as the site can run in spite of it.
pub fn start(
    parts: Parts,
    workspace: Workspace,
    loader: Loader,
) -> Result<(Extension, Vec<Diagnostic>), Diagnostic> {
    let Parts { runtime, store, store_file, grader, access, metrics, window, hold } = parts;
    let unreadable = |error| Diagnostic::unreadable(&store_file, error);
    let records = tables::all_rounds(&connect(&store_file)?).map_err(unreadable)?;
    let (watcher, setup) = Watcher::start(workspace, loader)?;
    let faults = setup.faults();
    let site = Arc::new(Site {
        views: Views::new(store.clone(), setup, records),
        logins: Logins::default(),
        judging: Judging::new(window),
        limits: Limits::default(),
        store,
        store_file,
        grader,
        access,
        metrics,
    });
    runtime.spawn(site.views.clone().publish());
    runtime.spawn(watcher.watch(site.clone()));
    runtime.spawn(setup::complete_statements(site.clone()));
    runtime.spawn(Logins::notice_resets(site.clone()));
    let own = site.clone();
    runtime.spawn(async move {
        judging::dispatch(own).await;
        drop(hold);
    });
    Ok((Extension { routes: routes::all(&site), openapi: api::description() }, faults))
}

impl Site {
    pub fn languages(&self) -> &Languages {
        &self.grader.rules.languages
    }

    /// Under `--queue` any, since only the workers have toolchains.
    pub fn can_run(&self, language: &str) -> bool {
        self.grader.backend.local().is_none() || self.languages().is_installed(language)
    }
}

/// For work that would hold up the thread that serves HTTP.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Refusal::own_fault())
}
