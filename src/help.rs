//! The first page of `--help`: the commands by job, each job with its guide.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

/// The heading, the page of the manual, and the commands. clap has only one heading for all commands.
const JOBS: [(&str, &str, &[&str]); 6] = [
    (
        "Solve a problem",
        "guides/contestant.md",
        &["test", "run", "add", "stress", "diff", "listen"],
    ),
    ("Grade a class", "guides/teacher.md", &["init", "intake", "grade", "report"]),
    (
        "Set a problem",
        "guides/setter.md",
        &["new", "gen", "verify", "harden", "statement", "export"],
    ),
    ("Run homework or a contest", "guides/contest.md", &["accounts", "serve", "backup"]),
    ("Grade for a site or in bulk", "guides/bulk.md", &["batch", "serve", "worker"]),
    ("Set up this machine", "editors.md", &["doctor", "cache", "completions", "man", "schema"]),
];

pub fn grouped(program: Command) -> Command {
    let styles = program.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut page = StyledStr::from("{about}\n\n{usage-heading} {usage}\n");
    for (heading, guide, names) in JOBS {
        let _ = writeln!(page, "\n{header}{heading}{header:#} (docs/{guide})");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            let _ = writeln!(page, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    let _ = write!(page, "\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(page)
}
