//! `--queue`, for `grade`, `batch` and `serve`.

use std::path::Path;
use std::time::Duration;

use judge_files::{Digest, Key, resolved};
use judge_model::{Cancel, Diagnostic, parse_time};
use judge_queue::{Address, Client, ClientSettings, CommandName, Connection, Warn};

use crate::options::{HostOptions, ParseError};
use crate::session::Session;
use crate::signals;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct QueueOptions {
    /// Have workers run the jobs, through this NATS server: nats://HOST:PORT
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// How long a worker may be silent before its job goes to another [default: as last set, at first 10s]
    #[arg(long, value_name = "TIME", requires = "queue", value_parser = parse_ack_wait)]
    ack_wait: Option<Duration>,
}

impl QueueOptions {
    /// `None` without `--queue`.
    pub fn connect(
        &self,
        session: &Session,
        host: &HostOptions,
        warn: Warn,
    ) -> Result<Option<Client>, Diagnostic> {
        let (Some(urls), loader) = (&self.queue, session.loader.clone()) else { return Ok(None) };
        let address = Address::parse(urls, &loader.languages.environment)?;
        let connection =
            Connection::open(address, warn.clone(), signals::interrupt(), Cancel::default())?;
        if host.jobs.is_some() || host.sandbox.is_some() {
            warn(Diagnostic::warning(
                "--jobs and --sandbox do nothing with --queue; give them to each worker",
            ));
        }
        let cache = loader.cache.root();
        let command = CommandName::open(cache, this_command(urls, connection.address()));
        let settings = ClientSettings {
            command: command.map_err(|error| Diagnostic::unwritable(cache, error))?,
            language_changes: &session.workspace.config.languages,

            ack_wait: self.ack_wait,
            observer: session.observer.clone(),
            loader,
        };
        Client::new(connection, settings).map(Some)
    }
}

/// Without the password, which is not to be on disk even as a hash.
fn this_command(urls: &str, address: &Address) -> Digest {
    let arguments =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().replace(urls, ""));
    Key::new("command")
        .with_path(&resolved(Path::new("")))
        .with(address.to_string())
        .with_each(arguments)
        .finish()
}

fn parse_ack_wait(text: &str) -> Result<Duration, ParseError> {
    Some(parse_time(text)?).filter(|wait| wait.as_secs() >= 1).ok_or("it must be 1s or more".into())
}
