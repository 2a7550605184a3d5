//! What the environment says. The crates read none of it, so it is passed to them from here.

use std::path::PathBuf;

use judge_build::Environment;
use judge_cache::Cache;
use judge_model::{Diagnostic, Policy};
use judge_sandbox::{SandboxSettings, WarmStarts};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const CACHE_FOLDER: &str = "JUDGE_CACHE_DIR";
const CACHE_SIZE: &str = "JUDGE_CACHE_SIZE";

pub fn current() -> Environment {
    Environment { variables: std::env::vars_os().collect(), home: std::env::home_dir() }
}

pub fn open_cache(environment: &Environment) -> Result<Cache, Diagnostic> {
    let limit = (environment.variable(CACHE_SIZE))
        .map_or(Ok(Cache::USUAL_LIMIT), |text| text.to_string_lossy().parse())
        .map_err(|cause| Diagnostic::error(format!("{CACHE_SIZE}: {cause}")))?;
    let folder = environment.variable(CACHE_FOLDER).map(PathBuf::from);
    let folder = folder.or_else(|| user_folder(environment, "XDG_CACHE_HOME", ".cache"));
    let folder = folder.ok_or_else(|| {
        Diagnostic::error(format!("there is no home folder for the cache; set {CACHE_FOLDER}"))
    })?;
    Cache::open(&folder, limit).map_err(|error| {
        Diagnostic::error(format!(
            "cannot hold the cache: {error}; set {CACHE_FOLDER} to a folder that can"
        ))
        .in_file(folder)
    })
}

/// Judge's, in the base folder that an XDG variable names.
pub fn user_folder(environment: &Environment, variable: &str, in_home: &str) -> Option<PathBuf> {
    let stated = environment.variable(variable).map(PathBuf::from);
    let usual = || Some(environment.home.as_ref()?.join(in_home));
    Some(stated.filter(|path| path.is_absolute()).or_else(usual)?.join("judge"))
}

pub fn sandbox_settings(policy: Policy, slots: usize, hidden: Vec<PathBuf>) -> SandboxSettings {
    SandboxSettings {
        // This very file, even after an upgrade has replaced it.
        helper: "/proc/self/exe".into(),
        policy,
        slots,
        hidden,
        temporary_folder: std::env::temp_dir(),
        may_use_cgroup: std::env::var_os("JUDGE_CGROUP").is_none_or(|value| value != "off"),
        warm_starts: match std::env::var("JUDGE_WARM").as_deref() {
            Ok("off") => WarmStarts::Never,
            Ok("always") => WarmStarts::Always,
            _ => WarmStarts::WhenBusy,
        },
        highest_landlock_abi: std::env::var("JUDGE_LANDLOCK_ABI")
            .ok()
            .and_then(|text| text.parse().ok()),
    }
}

/// Each large problem in use holds a descriptor. Programs get a limit of their own from the sandbox.
pub fn allow_open_files() {
    let limit = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
}

/// Logs go to stderr, and only if they are asked for or the command has `usual` ones.
pub fn start_logging(usual: Option<&str>) {
    let Some(wanted) = std::env::var("JUDGE_LOG").ok().or(usual.map(Into::into)) else { return };
    match wanted.parse::<Targets>() {
        // The NATS library would log what it sends, credentials included.
        Ok(targets) => {
            let own =
                tracing_subscriber::filter::filter_fn(|event| event.target().starts_with("judge"));
            let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            // It would report on stderr that stderr cannot be written, and panic.
            let lines = lines.log_internal_errors(false);
            tracing_subscriber::registry().with(lines).with(targets).with(own).init();
        }
        Err(error) => eprintln!("warning: JUDGE_LOG: {error}; write it like `debug`"),
    }
}
