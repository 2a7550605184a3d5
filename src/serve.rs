//! `judge serve`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use judge_class::Workspace;
use judge_engine::{Loader, ProblemSource, StoredResults};
use judge_files::resolved;
use judge_model::{ByteSize, Diagnostic, Policy, counted, nearest, parse_time};
use judge_report::terminal::escape;
use judge_server::{
    Access, Backend, CallbackHost, DataFolder, Extension, Limits, Rules, Server, Settings, Signals,
};
use serde_json::json;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::{HostOptions, ParseError};
use crate::session::Session;
use crate::{environment, notices, signals};

const TOKEN: &str = "JUDGE_TOKEN";

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to listen: HOST:PORT, or a port on loopback; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:2358", value_parser = parse_address)]
    listen: SocketAddr,
    #[command(flatten)]
    data: DataOption,
    /// Serve any program that can connect, for clients that cannot send a token
    #[arg(long)]
    no_token: bool,
    /// With --no-token, a name by which clients may call this host; repeatable
    #[arg(long, value_name = "NAME", requires = "no_token")]
    host_name: Vec<String>,
    /// Let Judge0's callbacks go to this HOST or HOST:PORT; repeatable
    #[arg(long, value_name = "HOST")]
    callback_host: Vec<CallbackHost>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    host: HostOptions,
    #[cfg(feature = "queue")]
    #[command(flatten)]
    queue: crate::queue::QueueOptions,
}

#[derive(clap::Args)]
pub struct DataOption {
    /// The server's folder, for its store and its token [default: .judge in the workspace, else ~/.local/state/judge]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(id = "ServerLimits")]
#[command(next_help_heading = "Limits")]
struct LimitOptions {
    /// The highest time limit that a job may ask for [default: 60s, and 15s through Judge0's API]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    max_time: Option<Duration>,
    /// The highest memory limit that a job may ask for [default: 4GiB, and 500MiB through Judge0's API]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<ByteSize>,
    /// Unfinished jobs of one client; all clients together may have four times as many
    #[arg(long, value_name = "N", default_value = "10000")]
    max_queue: NonZeroU32,
    /// Jobs of one client that are being judged at once [default: 8 for each slot, or 256 with --queue]
    #[arg(long, value_name = "N")]
    max_running: Option<NonZeroU32>,
    /// How long a finished job is kept, such as 30min or 7d
    #[arg(long, value_name = "TIME", default_value = "1d", value_parser = parse_age)]
    keep: Duration,
    /// How long a client may take over a request's head, over its body, and before it reads on
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_time)]
    client_timeout: Duration,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let signals = Signals::new(signals::termination_apart(), signals::interrupt().clone());
    let mut session = Session::open_endless(console)?;
    // A workspace may ask for less for the sake of its owner's programs. These are strangers'.
    session.workspace.config.sandbox.take_if(|it| matches!(it, Policy::Preferred | Policy::Off));
    let folder = arguments.data.folder(&session.workspace)?;
    let data = DataFolder::open(&folder)?;
    let (access, token_file) = access(arguments, &session, &data)?;
    let warn = notices::once_each(console);
    let backend = backend(arguments, &session, &folder, &warn)?;
    let isolation = match &backend {
        Backend::Local(judge) => Some(judge.builder().sandbox.isolation()),
        Backend::Queue(_) => None,
    };

    let LimitOptions { max_time, max_memory, max_queue, max_running, keep, client_timeout } =
        arguments.limits;
    let limits = Limits {
        time: max_time,
        memory: max_memory,
        queue: max_queue.get() as usize,
        window: max_running.map(|it| it.get() as usize),
        keep,
        patience: client_timeout,
    };
    let Session { workspace, loader, .. } = session;
    let rules = Rules {
        languages: loader.languages.clone(),
        defaults: workspace.defaults(),
        find_problem: Box::new(move |id| find_problem(&workspace, id)),
        limits,
        callback_hosts: arguments.callback_host.clone(),
    };
    let (address, stored_results) =
        (arguments.listen, StoredResults::unless_fresh(arguments.host.fresh));
    let server = Server::start(Settings {
        address,
        data,
        access,
        rules,
        backend,
        signals,
        stored_results,
        warn,
    })?;

    let (site, rounds) = site(arguments, &server, loader, console)?;
    let url = format!("http://{}", server.address);
    if !server.address.ip().is_loopback() {
        console.report(Diagnostic::warning(match arguments.no_token {
            true => "whoever can reach this address can run programs here",
            false => "passwords, the token and programs travel unencrypted; beyond a network of your own, use a TLS proxy",
        }));
    }
    console.show(|_| {
        let token = match &token_file {
            Some(path) => format!("The token is in {}.", escape(&path.to_string_lossy())),
            None if arguments.no_token => "It asks for no token.".into(),
            None => format!("The token is ${TOKEN}."),
        };
        let site = match rounds {
            0 => String::new(),
            _ => format!(
                "Open it in a browser for {}; `judge accounts` makes the logins.\n",
                counted(rounds, "round")
            ),
        };
        format!("Serving on {url}\n{site}{token} Ctrl-C stops.\n")
    });
    let absolute = |path: &PathBuf| resolved(path).to_string_lossy().into_owned();
    let (data, token_file) = (absolute(&folder), token_file.as_ref().map(absolute));
    console.document(
        json!({ "url": url, "data": data, "token_file": token_file, "isolation": isolation }),
    );
    server.run(site);
    Ok(if signals::interrupt().is_cancelled() { Exit::Interrupted } else { Exit::Success })
}

impl DataOption {
    pub fn is_given(&self) -> bool {
        self.data.is_some()
    }

    pub fn folder(&self, workspace: &Workspace) -> Result<PathBuf, Diagnostic> {
        let in_workspace = workspace.root.as_ref().map(|root| root.join(".judge"));
        let of_user =
            || environment::user_folder(&environment::current(), "XDG_STATE_HOME", ".local/state");
        let folder = self.data.clone().or(in_workspace).or_else(of_user);
        folder
            .ok_or_else(|| Diagnostic::error("there is no home folder for the store; give --data"))
    }
}

/// Only in a workspace, and not where any contestant could ask the server for the secret tests.
fn site(
    arguments: &Arguments,
    server: &Server,
    loader: Loader,
    console: &Console,
) -> Result<(Extension, usize), Diagnostic> {
    let workspace = Workspace::find()?;
    let rounds = workspace.config.rounds.len();
    if arguments.no_token && rounds > 0 {
        let message =
            "with --no-token anyone can read the secret tests, so the rounds are not served";
        console.report(Diagnostic::warning(message));
    }
    if arguments.no_token || workspace.root.is_none() {
        return Ok(Default::default());
    }
    let (site, faults) = judge_site::start(server.parts(), workspace, loader)?;
    console.report_all(faults);
    Ok((site, rounds))
}

/// With the file that holds the token, if one does.
fn access(
    arguments: &Arguments,
    session: &Session,
    data: &DataFolder,
) -> Result<(Access, Option<PathBuf>), Diagnostic> {
    if arguments.no_token {
        return Ok((Access::Open { host_names: arguments.host_name.clone() }, None));
    }
    if let Some(token) = session.loader.languages.environment.variable(TOKEN) {
        let access = Access::by_token(&token.to_string_lossy());
        return Ok((
            access.map_err(|it| Diagnostic::error(format!("{TOKEN}: {}", it.message)))?,
            None,
        ));
    }
    let access = Access::by_token(&data.token()?).map_err(|it| it.in_file(data.token_file()))?;
    Ok((access, Some(data.token_file())))
}

#[cfg_attr(not(feature = "queue"), expect(unused_variables))]
fn backend(
    arguments: &Arguments,
    session: &Session,
    data: &std::path::Path,
    warn: &Arc<dyn Fn(Diagnostic) + Send + Sync>,
) -> Result<Backend, Abort> {
    #[cfg(feature = "queue")]
    if let Some(client) = arguments.queue.connect(session, &arguments.host, warn.clone())? {
        return Ok(Backend::Queue(Box::new(client)));
    }
    Ok(Backend::Local(session.start_judge(&arguments.host, Policy::Required, [data.to_owned()])?))
}

/// Never by a path.
fn find_problem(at_start: &Workspace, id: &str) -> Result<ProblemSource, Diagnostic> {
    if let Some(place) = at_start.problem_with_id(id) {
        return Ok(place.source());
    }
    // It may have been added since.
    let now = at_start.root.as_ref().and_then(|_| Workspace::find().ok());
    let workspace = now.as_ref().unwrap_or(at_start);
    workspace.problem_with_id(id).map(|place| place.source()).ok_or_else(|| {
        let id: String = id.chars().take(100).collect();
        let nearest = nearest(&id, workspace.problems.iter().map(|place| place.id.as_str()));
        let hint = nearest.map(|it| format!("; the nearest is `{it}`")).unwrap_or_default();
        Diagnostic::error(format!("the server's workspace has no problem with the id `{id}`{hint}"))
    })
}

fn parse_address(text: &str) -> Result<SocketAddr, ParseError> {
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it like 127.0.0.1:2358"))?;
    Ok(found.min_by_key(SocketAddr::is_ipv6).ok_or("it has no address")?)
}

fn parse_age(text: &str) -> Result<Duration, ParseError> {
    match text.strip_suffix('d').and_then(|days| days.parse::<u16>().ok()).filter(|days| *days > 0)
    {
        Some(days) => Ok(Duration::from_secs(u64::from(days) * 86_400)),
        None => Ok(parse_time(text).map_err(|error| format!("{error}; or write days, like 7d"))?),
    }
}
