//! `judge accounts`, `judge backup` and `judge statement`.

use std::path::PathBuf;

use judge_class::Workspace;
use judge_files::{OutputKind, Replace, check_writable, write_file};
use judge_model::{Diagnostic, Severity, counted};
use judge_report::terminal::escape;
use judge_report::terminal::table::{Align, Table};
use judge_server::DataFolder;
use judge_site::accounts::{self, Account, Made};
use judge_site::statement::{START, Statement};
use serde_json::json;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::{HostOptions, ProblemOptions};
use crate::serve::DataOption;
use crate::session::Session;

const PAGE: OutputKind = OutputKind {
    option: "--html",
    noun: "statement-page",
    extension: "html",
    // Not by its extension, which a package's own statement has too.
    is_one: |_, head| head.starts_with(START.as_bytes()),
};

#[derive(clap::Args)]
pub struct AccountsArguments {
    /// Make a new password for this id, and no other; repeatable
    #[arg(long, value_name = "ID")]
    reset: Vec<String>,
    #[command(flatten)]
    data: DataOption,
}

#[derive(clap::Args)]
pub struct BackupArguments {
    /// A new folder. `judge serve --data DIR` starts from it
    #[arg(value_name = "DIR")]
    to: PathBuf,
    #[command(flatten)]
    data: DataOption,
}

#[derive(clap::Args)]
pub struct StatementArguments {
    /// An id, a folder or an archive [default: the problem that holds this folder]
    #[arg(value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Write one self-contained page
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
    #[command(flatten)]
    host: HostOptions,
}

pub fn accounts(arguments: &AccountsArguments, console: &Console) -> Result<Exit, Abort> {
    let workspace = Workspace::find()?;
    if workspace.config.roster.is_none() {
        Err(Diagnostic::error(
            "there is no roster; name one in the workspace's judge.toml, as in roster = \"roster.csv\"",
        ))?;
    }
    let store = DataFolder::share(&arguments.data.folder(&workspace)?)?.store_file()?;
    let Made { accounts, in_all, has_staff } =
        accounts::make(&store, &workspace, &arguments.reset)?;
    if !has_staff {
        let message = "nobody is staff; give someone that `role` on the roster, or add staff = [\"ID\"] to judge.toml";
        console.report(Diagnostic::warning(message));
    }
    console.show(|_| {
        if accounts.is_empty() {
            return format!(
                "Nothing to do: there are {} already. --reset ID makes a new password.\n",
                counted(in_all, "account")
            );
        }
        let mut table = Table::new([Align::Left; 3]);
        table.row(["id", "password", "name"].map(String::from));
        for Account { id, name, is_staff, password } in &accounts {
            table.row([
                escape(id),
                password.clone(),
                escape(name) + if *is_staff { " (staff)" } else { "" },
            ]);
        }
        table.render(0, usize::MAX)
            + "\nOnly their hashes are kept, so hand these passwords out now.\n"
    });
    console.document(json!({ "accounts": accounts }));
    Ok(Exit::Success)
}

pub fn backup(arguments: &BackupArguments, console: &Console) -> Result<Exit, Abort> {
    // A judge.toml that is being mended is no reason to go without a backup.
    let workspace =
        if arguments.data.is_given() { Workspace::default() } else { Workspace::find()? };
    DataFolder::back_up(&arguments.data.folder(&workspace)?, &arguments.to)?;
    wrote(&arguments.to, console);
    Ok(Exit::Success)
}

pub fn statement(arguments: &StatementArguments, console: &Console) -> Result<Exit, Abort> {
    let (session, overrides) = (Session::open(console)?, &ProblemOptions::default());
    check_writable(&arguments.html, Replace::Output(PAGE))?;
    let (places, judge) =
        session.start_on_problems(arguments.problem.as_slice(), overrides, &arguments.host)?;
    let [place] = &places[..] else {
        return Err(Diagnostic::error("a page is of one problem; name that").into());
    };
    let statement =
        Statement::of(&session.prepare_to_examine(&judge, place, overrides, &|_| Ok(()))?);
    crate::signals::interrupt().check()?;
    console.report_all(statement.warnings.clone());
    if statement.warnings.iter().any(|it| it.severity == Severity::Error) {
        return Err(Abort::Failed(Diagnostic::error(
            "no page was written, since it would not be whole",
        )));
    } else if !statement.has_text() {
        let message =
            "has no statement.md or other statement, so the page has only its limits and samples";
        console.report(Diagnostic::warning(message).in_file(place.folder.join(".")));
    }
    write_file(&arguments.html, Replace::Output(PAGE), statement.page().as_bytes())?;
    wrote(&arguments.html, console);
    Ok(Exit::Success)
}

fn wrote(path: &std::path::Path, console: &Console) {
    let path = path.to_string_lossy();
    console.show(|_| format!("wrote {}\n", escape(&path)));
    console.document(json!({ "files": [path] }));
}
