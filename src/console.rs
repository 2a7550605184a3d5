//! Everything that is printed goes through here: results to stdout, progress and diagnostics to stderr.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Arc, OnceLock};

use judge_model::{Diagnostic, SCHEMA};
use judge_report::terminal::{Detail, Renderer};
use parking_lot::Mutex;
use serde::Serialize;

use crate::exit::{Abort, Exit};
use crate::progress::ProgressBar;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Print JSON, and nothing else, on stdout
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Show every test and the details of every failure
    #[arg(short, long, global = true, conflicts_with = "quiet", display_order = 101)]
    pub verbose: bool,
    /// Show verdicts without details
    #[arg(short, long, global = true, display_order = 102)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 103)]
    #[arg(ignore_case = true)]
    pub color: clap::ColorChoice,
}

pub struct Console {
    renderer: Renderer,
    pub progress: Arc<ProgressBar>,
    pub detail: Detail,
    json: bool,
    diagnostics: Mutex<Vec<Diagnostic>>,
    write_error: OnceLock<io::Error>,
    is_muted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Error,
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Out => io::stdout().is_terminal(),
            Self::Error => io::stderr().is_terminal(),
        }
    }
}

/// The columns that text on stdout may fill.
fn width() -> usize {
    let of_terminal = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
    let of_variable = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|width| *width > 0);
    of_terminal.or_else(of_variable).map_or(100, usize::from)
}

impl Console {
    pub fn new(options: &OutputOptions) -> Self {
        match options.color {
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        let detail = match (options.quiet, options.verbose) {
            (true, _) => Detail::Quiet,
            (_, true) => Detail::Verbose,
            _ => Detail::Normal,
        };
        Self::with(detail, options.json)
    }

    /// One with the same settings, which remembers nothing of what this one has shown.
    pub fn fresh(&self) -> Self {
        Self::with(self.detail, self.json)
    }

    /// One that can be handed to other threads, and prints around the same progress bar.
    pub fn sibling(&self) -> Self {
        Self { progress: self.progress.clone(), ..self.fresh() }
    }

    /// For lines of results whose columns fit all these names.
    pub fn aligned_to<'a>(&self, names: impl Iterator<Item = &'a str>) -> Renderer {
        let mut renderer = Renderer::new(self.detail, width());
        renderer.align_to(names);
        renderer
    }

    /// One that drops diagnostics.
    pub fn muted(&self) -> Self {
        Self { is_muted: true, ..self.fresh() }
    }

    fn with(detail: Detail, json: bool) -> Self {
        Self {
            renderer: Renderer::new(detail, width()),
            progress: Arc::new(ProgressBar::new(detail != Detail::Quiet)),
            detail,
            json,
            diagnostics: Mutex::default(),
            write_error: OnceLock::new(),
            is_muted: false,
        }
    }

    /// Prints for people; under `--json` the text is not even made.
    pub fn show(&self, text: impl FnOnce(&Renderer) -> String) {
        if !self.json {
            let text = text(&self.renderer);
            self.progress.suspend(&|| self.note(anstream::stdout().write_all(text.as_bytes())));
        }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Prints for people on stderr, so also under `--json`.
    pub fn tell(&self, text: impl FnOnce(&Renderer) -> String) {
        let text = text(&self.renderer);
        self.progress.suspend(&|| drop(anstream::stderr().write_all(text.as_bytes())));
    }

    /// Tells whether there is one. What the terminal keeps to scroll back to stays.
    pub fn clear_screen(&self) -> bool {
        let is_screen = !self.json
            && [Stream::Out, Stream::Error].into_iter().all(Stream::is_terminal)
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        if is_screen {
            self.pass_on(Stream::Out, b"\x1b[H\x1b[2J");
        }
        is_screen
    }

    /// Prints a program's own bytes, at once.
    pub fn pass_on(&self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Out => {
                self.note(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
            }
            Stream::Error => drop(io::stderr().write_all(bytes)),
        }
    }

    /// Prints a diagnostic, and keeps it for the JSON document.
    pub fn report(&self, diagnostic: Diagnostic) {
        if !self.is_muted {
            self.tell(|renderer| renderer.diagnostic(&diagnostic));
            self.record(diagnostic);
        }
    }

    pub fn report_all(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
    }

    /// Reports why one problem of several was given up, and gives the exit code for that.
    pub fn pass_over(&self, abort: Abort) -> Result<Exit, Abort> {
        let (exit, cause) = abort.into_parts();
        if exit == Exit::Interrupted {
            return Err(Abort::Interrupted);
        }
        self.report(cause);
        Ok(exit)
    }

    /// Keeps, for the JSON document, a diagnostic that people are shown in another form.
    pub fn record(&self, diagnostic: Diagnostic) {
        self.diagnostics.lock().push(diagnostic);
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.lock().clone()
    }

    /// Under `--json`, prints the command's own fields between `schema` and `diagnostics`.
    pub fn document(&self, fields: impl Serialize) {
        #[derive(Serialize)]
        struct Document<Fields> {
            schema: u32,
            #[serde(flatten)]
            fields: Fields,
            diagnostics: Vec<Diagnostic>,
        }
        self.whole_document(&Document { schema: SCHEMA, fields, diagnostics: self.diagnostics() });
    }

    pub fn whole_document(&self, document: &impl Serialize) {
        if self.json {
            self.progress.suspend(&|| {
                let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                let written = serde_json::to_writer(&mut stdout, document).map_err(io::Error::from);
                self.note(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()));
            });
        }
    }

    /// Results that could not be printed, as on a full disk, must not pass for success.
    pub fn close(self) -> Exit {
        let Some(error) = self.write_error.get().filter(|_| !self.has_lost_its_reader()) else {
            return Exit::Success;
        };
        self.report(Diagnostic::error(format!("the results cannot be written: {error}")));
        Exit::JudgeError
    }

    /// A reader that has seen enough, such as `head`, is no error.
    pub fn cannot_write(&self) -> bool {
        self.write_error.get().is_some()
    }

    pub fn has_lost_its_reader(&self) -> bool {
        self.write_error.get().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn note(&self, written: io::Result<()>) {
        if let Err(error) = written {
            self.write_error.get_or_init(|| error);
        }
    }
}
