//! The progress bar. Other threads only count; one thread draws.

use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressDrawTarget, ProgressStyle};
use judge_model::{Observer, Progress};
use judge_report::terminal::escape;
use parking_lot::Mutex;

/// Work that is over sooner never shows a bar.
const DELAY: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);

pub struct ProgressBar {
    /// `None` unless it is wanted, and stderr is a terminal.
    shared: Option<Arc<Shared>>,
    /// Started by the first event, since a long build sends no second one to draw on.
    painter: OnceLock<Option<(Sender<()>, JoinHandle<()>)>>,
}

struct Shared {
    bar: indicatif::ProgressBar,
    planned: AtomicU64,
    done: AtomicU64,
    work: Mutex<String>,
}

impl ProgressBar {
    pub fn new(is_wanted: bool) -> Self {
        let shared = (is_wanted && io::stderr().is_terminal()).then(|| Shared {
            bar: indicatif::ProgressBar::hidden(),
            planned: AtomicU64::new(0),
            done: AtomicU64::new(0),
            work: Mutex::default(),
        });
        Self { shared: shared.map(Arc::new), painter: OnceLock::new() }
    }

    /// `None` where no bar would be drawn.
    pub fn observer(self: &Arc<Self>) -> Option<Observer> {
        let own = self.shared.is_some().then(|| self.clone())?;
        Some(Arc::new(move |progress| own.observe(progress)))
    }

    fn observe(&self, event: Progress<'_>) {
        let Some(shared) = &self.shared else { return };
        match event {
            Progress::Planned(steps) => _ = shared.planned.fetch_add(steps as u64, Relaxed),
            Progress::Advanced(steps) => _ = shared.done.fetch_add(steps as u64, Relaxed),
            Progress::Working(words) => words.clone_into(&mut shared.work.lock()),
        }
        self.painter.get_or_init(|| {
            let (stop, stopped) = mpsc::channel();
            let shared = Arc::clone(shared);
            Some((stop, thread::Builder::new().spawn(move || shared.paint(&stopped)).ok()?))
        });
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: &dyn Fn()) {
        match &self.shared {
            Some(shared) => shared.bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take().flatten() {
            drop(stop);
            let _ = painter.join();
        }
    }
}

impl Shared {
    fn paint(&self, stopped: &Receiver<()>) {
        let lasts = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        if !lasts(DELAY) {
            return;
        }
        self.update();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        self.bar.tick();
        while lasts(FRAME) {
            self.update();
        }
        self.bar.finish_and_clear();
    }

    fn update(&self) {
        let planned = self.planned.load(Relaxed);
        let work = escape(&self.work.lock());
        if self.bar.length() != Some(planned) {
            self.bar.set_style(style(planned));
        }
        self.bar.update(|state| {
            state.set_len(planned);
            state.set_pos(self.done.load(Relaxed).min(planned));
        });
        self.bar.set_message(work);
    }
}

fn style(planned: u64) -> ProgressStyle {
    let template = match (planned, AutoStream::choice(&io::stderr())) {
        (0, _) => "{elapsed:>3}  {wide_msg}",
        (_, ColorChoice::Never) => "{elapsed:>3}  [{bar:24}] {pos}/{len}  {wide_msg}",
        _ => "{elapsed:>3}  [{bar:24.cyan}] {pos}/{len}  {wide_msg:.dim}",
    };
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}
