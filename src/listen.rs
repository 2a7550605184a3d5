//! `judge listen`.

use std::collections::{HashMap, HashSet};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use judge_build::Languages;
use judge_class::PROBLEMS_FOLDER;
use judge_companion::{Arrival, Placed, Refusal, Server, StatusCode, Task, Template, place};
use judge_engine::Loader;
use judge_model::{Diagnostic, counted};
use judge_report::terminal::style::{BOLD, DIM, GOOD, paint};
use judge_report::terminal::{Renderer, escape};
use serde_json::{Value, json};

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::session::Session;
use crate::signals;

#[derive(clap::Args)]
pub struct Arguments {
    /// The port on loopback; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
    /// A source file to copy as each solution [default: template under [listen] in judge.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Exit after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

/// What has arrived so far, and where more is to go.
struct Inbox<'a> {
    console: &'a Console,
    languages: &'a Languages,
    parent: PathBuf,
    template: Option<Template>,
    /// By batch id, for the contests that are still arriving.
    arrived: HashMap<String, usize>,
    has_whole_batch: bool,
    /// Each is reported once, so that a web page cannot fill the terminal.
    refusals: HashSet<Refusal>,
    problems: Vec<Value>,
    exit: Exit,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let Session { workspace, loader: Loader { languages, .. }, .. } =
        Session::open_endless(console)?;
    let template = arguments.template.as_ref().or(workspace.config.template.as_ref());
    let mut inbox = Inbox {
        console,
        languages: &languages,
        parent: workspace.root.map(|root| root.join(PROBLEMS_FOLDER)).unwrap_or_default(),
        template: template.map(|path| Template::open(path, &languages)).transpose()?,
        arrived: HashMap::new(),
        has_whole_batch: false,
        refusals: HashSet::new(),
        problems: Vec::new(),
        exit: Exit::Success,
    };
    let interrupt = signals::interrupt();
    let mut server = bind(arguments.port)?;
    inbox.announce(server.port);
    while !(arguments.once && inbox.has_whole_batch) {
        if interrupt.is_cancelled() {
            console.tell(Renderer::after_ctrl_c);
            inbox.exit = Exit::Interrupted;
            break;
        }
        server.turn(|arrival| inbox.receive(arrival));
    }
    console.document(json!({ "problems": inbox.problems }));
    Ok(inbox.exit)
}

fn bind(port: u16) -> Result<Server, Diagnostic> {
    Server::bind(port).map_err(|error| {
        Diagnostic::error(match error.kind() {
            ErrorKind::AddrInUse => format!(
                "port {port} is in use, perhaps by another `judge listen`; stop that program, or choose \
                 another with --port and add it to the extension's custom ports"
            ),
            _ => format!("cannot listen on port {port}: {error}"),
        })
    })
}

impl Inbox<'_> {
    /// On stderr, so that the port is told under `--json` too.
    fn announce(&self, port: u16) {
        let place = match escape(&self.parent.to_string_lossy()) {
            folder if folder.is_empty() => "this folder".to_owned(),
            folder => folder + "/",
        };
        let mut text = format!(
            "Listening on port {port}. Problems go in {place}. Ctrl-C stops.\n\
             Open a problem or a contest in the browser, and click Competitive Companion's plus.\n"
        );
        if self.template.is_none() {
            text += "To start each with a solution, give --template FILE.\n";
        }
        let _ = anstream::stderr().write_all(text.as_bytes());
    }

    /// Gives the HTTP status of the answer.
    fn receive(&mut self, arrival: Arrival) -> StatusCode {
        let refuse = |why: &dyn std::fmt::Display| {
            self.console.report(Diagnostic::warning(format!("refused a request: {why}")));
        };
        match arrival {
            Arrival::Refused(refusal) => {
                if self.refusals.insert(refusal) {
                    refuse(&refusal);
                }
                refusal.status()
            }
            Arrival::Body(body) => match Task::parse(&body) {
                Ok(task) => self.take(&task),
                Err(why) => {
                    refuse(&format!("it cannot be read as a problem: {why}"));
                    StatusCode::BAD_REQUEST
                }
            },
        }
    }

    fn take(&mut self, task: &Task) -> StatusCode {
        let position = self.arrived.remove(&task.batch.id).unwrap_or(0) + 1;
        if position < task.batch.size {
            self.arrived.insert(task.batch.id.clone(), position);
        } else {
            self.has_whole_batch = true;
        }
        let placed = match place(task, &self.parent, self.template.as_ref(), self.languages) {
            Ok(placed) => placed,
            Err(error) => {
                let message = format!("{}; `{}` was not created", error.message, task.name);
                self.fail(Diagnostic { message, ..error });
                return StatusCode::INTERNAL_SERVER_ERROR;
            }
        };
        self.console.show(|_| announcement(task, &placed, position));
        for warning in &placed.warnings {
            self.console.report(Diagnostic::warning(warning).in_file(&placed.folder));
        }
        self.problems.push(json!({
            "id": placed.id,
            "title": task.name,
            "url": task.url,
            "path": placed.folder.to_string_lossy(),
            "solution": placed.solution.as_deref().map(Path::to_string_lossy),
            "status": if placed.is_new { "written" } else { "unchanged" },
        }));
        StatusCode::OK
    }

    fn fail(&mut self, error: Diagnostic) {
        self.console.report(error);
        self.exit = Exit::JudgeError;
    }
}

fn announcement(task: &Task, placed: &Placed, position: usize) -> String {
    let mut facts = counted(task.tests.len(), "sample");
    if task.batch.size > 1 {
        facts += &format!("; problem {position} of {}", task.batch.size);
    }
    let solution = placed.solution.clone();
    let solution = solution.unwrap_or_else(|| placed.folder.join(format!("{}.cpp", placed.id)));
    let solution = solution.to_string_lossy();
    let command = format!(
        "judge {} {}",
        if task.is_testable() { "test" } else { "run" },
        shlex::try_quote(&solution).unwrap_or_default()
    );
    format!(
        "\n{} {}: {} {}\n  {}{}\n",
        if placed.is_new { paint(GOOD, "created") } else { "already have".to_owned() },
        escape(&placed.folder.to_string_lossy()),
        escape(&task.name),
        paint(DIM, format!("({facts})")),
        if placed.solution.is_some() {
            ""
        } else {
            "write a solution there, in any language; then "
        },
        paint(BOLD, escape(&command)),
    )
}
