//! The `judge` command: arguments, the console and exit codes, with a thin adapter for each subcommand.

mod add;
mod batch;
mod cache;
mod choices;
mod console;
mod cores;
mod describe;
mod diff;
mod doctor;
mod environment;
mod exit;
mod export;
mod generate;
mod grade;
mod harden;
mod help;
mod intake;
mod listen;
mod local;
mod notices;
mod options;
mod progress;
#[cfg(feature = "queue")]
mod queue;
mod report;
mod report_files;
mod rules;
mod run;
mod scaffold;
mod serve;
mod session;
mod signals;
mod site;
mod stress;
mod test;
mod typed;
mod uploads;
mod verify;
#[cfg(feature = "queue")]
mod worker;

use std::ffi::OsStr;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use judge_model::Diagnostic;

use self::console::{Console, OutputOptions};
use self::exit::Exit;

/// Runs programs on a problem's tests, under limits, and explains each verdict
#[derive(Parser)]
#[command(name = "judge", version, max_term_width = 110, after_help = CLOSING)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: OutputOptions,
}

const CLOSING: &str = "\
`judge COMMAND --help` lists its options. The guides are in judge's repository.

Exit codes: 0 accepted or in order; 1 not accepted; 2 nothing could start;
3 a judge error; 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    /// Grade submissions and print a scoreboard
    Grade(grade::Arguments),
    /// Say who handed in what, and run nothing
    Intake(intake::Arguments),
    /// Check local solutions, test by test, with diffs
    Test(test::Arguments),
    /// Run a solution on an input that you type, under the limits
    Run(run::Arguments),
    /// Add a test from what you type or paste
    Add(add::Arguments),
    /// Receive problems from the browser, by Competitive Companion
    Listen(listen::Arguments),
    /// Render reports from saved --json results, without grading again
    Report(report::Arguments),
    /// Grade JSON Lines of jobs, and print JSON Lines of results
    Batch(batch::Arguments),
    /// Serve the pages of homework and contests, and the HTTP APIs
    Serve(serve::Arguments),
    /// Make logins for those on the roster who have none
    Accounts(site::AccountsArguments),
    /// Copy a server's data, also while it runs
    Backup(site::BackupArguments),
    /// Take jobs from a queue, and grade them
    #[cfg(feature = "queue")]
    Worker(worker::Arguments),
    /// Write generated inputs and their answers
    Gen(generate::Arguments),
    /// Check a problem's tests, solutions and time limit
    Verify(verify::Arguments),
    /// Find wrong programs that pass every test, and add tests for them
    Harden(harden::Arguments),
    /// Write a statement, with its limits and samples, as one page
    Statement(site::StatementArguments),
    /// Write problems as packages for Kattis, DOMjudge or CMS
    Export(export::Arguments),
    /// Find an input that breaks a solution, and shrink it
    Stress(stress::Arguments),
    /// Compare two files as a test would
    Diff(diff::Arguments),
    /// Start a workspace with an example problem and submissions
    Init(scaffold::InitArguments),
    /// Start a problem
    New(scaffold::NewArguments),
    /// Check isolation and languages here, with the fix for each gap
    Doctor(doctor::Arguments),
    /// Show or empty the cache of builds, answers and results
    Cache(cache::Arguments),
    /// Print a completion script for a shell
    Completions(describe::CompletionsArguments),
    /// Print the man page
    Man,
    /// Print the JSON Schema of a settings file, or of the results
    Schema(describe::SchemaArguments),
}

fn main() -> ExitCode {
    judge_sandbox::serve_if_helper();
    environment::allow_open_files();
    let exit = match refuse_stray_url().and_then(|()| parse()) {
        Ok(arguments) => run(arguments),
        Err(error) => refuse_usage(&error),
    };
    ExitCode::from(exit as u8)
}

fn parse() -> Result<Arguments, clap::Error> {
    Arguments::from_arg_matches(&help::grouped(Arguments::command()).try_get_matches()?)
}

/// Any other error would quote the URL, with its password.
fn refuse_stray_url() -> Result<(), clap::Error> {
    let words: Vec<_> = std::env::args_os().collect();
    let is_url = |word: &OsStr| {
        ["nats://", "tls://"]
            .iter()
            .any(|start| word.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    match words.windows(2).any(|pair| is_url(&pair[1]) && pair[0] != "--queue") {
        true => Err(clap::Error::raw(
            ErrorKind::UnknownArgument,
            "the URL of a queue goes after --queue\n",
        )),
        false => Ok(()),
    }
}

fn run(arguments: Arguments) -> Exit {
    environment::start_logging(match arguments.command {
        Command::Serve(_) if arguments.output.quiet => Some("judge_server=warn,judge_site=warn"),
        Command::Serve(_) if arguments.output.verbose => {
            Some("judge_server=debug,judge_site=debug")
        }
        Command::Serve(_) => Some("judge_server=info,judge_site=info"),
        _ => None,
    });
    let console = Console::new(&arguments.output);
    let outcome = match arguments.command {
        Command::Grade(arguments) => grade::run(&arguments, &console),
        Command::Intake(arguments) => intake::run(&arguments, &console),
        Command::Test(arguments) => test::run(&arguments, &console),
        Command::Run(arguments) => run::run(&arguments, &console),
        Command::Add(arguments) => add::run(&arguments, &console),
        Command::Listen(arguments) => listen::run(&arguments, &console),
        Command::Report(arguments) => report::run(&arguments, &console),
        Command::Batch(arguments) => batch::run(&arguments, &console),
        Command::Serve(arguments) => serve::run(&arguments, &console),
        Command::Accounts(arguments) => site::accounts(&arguments, &console),
        Command::Backup(arguments) => site::backup(&arguments, &console),
        Command::Statement(arguments) => site::statement(&arguments, &console),
        #[cfg(feature = "queue")]
        Command::Worker(arguments) => worker::run(&arguments, &console),
        Command::Gen(arguments) => generate::run(&arguments, &console),
        Command::Verify(arguments) => verify::run(&arguments, &console),
        Command::Harden(arguments) => harden::run(&arguments, &console),
        Command::Export(arguments) => export::run(&arguments, &console),
        Command::Stress(arguments) => stress::run(&arguments, &console),
        Command::Diff(arguments) => diff::run(&arguments, &console),
        Command::Init(arguments) => scaffold::init(&arguments, &console),
        Command::New(arguments) => scaffold::new(&arguments, &console),
        Command::Doctor(arguments) => doctor::run(&arguments, &console),
        Command::Cache(arguments) => cache::run(&arguments, &console),
        Command::Completions(arguments) => {
            describe::completions(&arguments, Arguments::command(), &console)
        }
        Command::Man => describe::man(Arguments::command(), &console),
        Command::Schema(arguments) => describe::schema(&arguments, &console),
    };
    let exit = outcome.unwrap_or_else(|abort| {
        let (exit, diagnostic) = abort.into_parts();
        console.report(diagnostic);
        console.document(());
        exit
    });
    exit.max(console.close())
}

fn refuse_usage(error: &clap::Error) -> Exit {
    let _ = error.print();
    if !error.use_stderr() {
        return Exit::Success;
    }
    let mut options = std::env::args_os().take_while(|argument| argument != "--");
    let console = Console::new(&OutputOptions {
        json: options.any(|argument| argument == "--json"),
        ..OutputOptions::default()
    });
    let text = error.render().to_string();
    let cause = text.split("\n\n").next().unwrap_or_default();
    console.record(Diagnostic::error(cause.trim_start_matches("error: ")));
    console.document(());
    Exit::CannotStart
}
