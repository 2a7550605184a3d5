//! One man page for every command.

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const DESCRIPTION: [&str; 3] = [
    "judge builds programs, runs them on a problem's tests under limits on time, memory and output, and gives the \
     reason for each failure. It isolates them without root.",
    "A SOLUTION is a source file, a folder of sources or an executable. A PROBLEM is the id of one in the \
     workspace, or the path of a folder or an archive: in judge's own layout, or a Kattis, Polygon, CMS, DMOJ, \
     Hydro or FPS package.",
    "A TIME is a number of seconds, or has a unit: 500ms, 2s. A SIZE is a number of MiB, or has a unit: 256MiB, 1GiB.",
];

type Terms = &'static [(&'static str, &'static str)];

const VERDICTS: Terms = &[
    ("AC", "Accepted."),
    ("PC", "Partial credit."),
    ("WA, PE", "Wrong answer; or right but for its whitespace."),
    ("TLE, MLE, OLE", "Over the limit on time, memory or output."),
    ("RE", "Crashed, or exited with a code other than 0."),
    ("CE", "Did not compile."),
    ("JE", "A fault of the problem, the host or judge; never the contestant's."),
    ("SKIP", "Not run."),
];

const EXIT_STATUS: Terms = &[
    (
        "0",
        "Accepted, or in order. For grade and batch: everything was graded, whatever the verdicts.",
    ),
    (
        "1",
        "Not accepted; the program of run failed; or intake, gen, verify, harden, stress or doctor found a fault.",
    ),
    (
        "2",
        "Nothing could start: wrong usage, an unreadable workspace or problem, or nothing to grade.",
    ),
    ("3", "Some result is JE, or judge itself failed. The other results are still reported."),
    ("130", "Interrupted."),
];

const ENVIRONMENT: Terms = &[
    (
        "JUDGE_CACHE_DIR",
        "Where the cache is. The default is $XDG_CACHE_HOME/judge, else ~/.cache/judge.",
    ),
    ("JUDGE_CACHE_SIZE", "The size to which the cache is trimmed. The default is 4GiB."),
    (
        "JUDGE_SETTINGS",
        "The personal settings file, in place of ~/.config/judge/settings.toml; or off.",
    ),
    ("JUDGE_CGROUP", "If off, no cgroup is used."),
    (
        "JUDGE_WARM",
        "If off, Python and Java always start cold, and no calls share a process. If always, even the first run is warm.",
    ),
    ("JUDGE_LANDLOCK_ABI", "Use no more of Landlock than this ABI has; 0 means none."),
    ("JUDGE_LOG", "Logs to stderr at this level: info, debug or trace."),
    ("JUDGE_TOKEN", "The token that serve asks for, in place of the one in its data folder."),
    ("NATS_USER, NATS_PASSWORD, NATS_TOKEN", "The login at --queue, if its URL holds none."),
    ("NATS_CREDS, NATS_NKEY", "A credentials file, or a file with an NKey seed, for --queue."),
    (
        "NATS_CA, NATS_CERT, NATS_KEY",
        "For TLS at --queue: the authority's certificate, and your own with its key.",
    ),
    ("NO_COLOR", "Turns colour off, unless --color always is given."),
    ("COLUMNS", "The width of the output where it does not go to a terminal."),
    ("PATH", "Where compilers and interpreters are looked for."),
];

const FILES: Terms = &[
    (
        "judge.toml",
        "Marks the workspace, which is the nearest folder with one from the current folder upward. \
         judge schema judge describes its keys.",
    ),
    ("problems/ID/problem.toml", "A problem's settings. judge schema problem describes its keys."),
    ("problems/ID/tests/NAME.in, NAME.ans", "A test's input and answer."),
    ("problems/ID/generated.lock", "The record of what judge gen wrote."),
    ("submissions/CONTESTANT/ID.cpp", "A submission; submissions/ID/CONTESTANT.cpp works too."),
    (
        "~/.config/judge/settings.toml",
        "Your library folders and flags, for test, run and stress alone.",
    ),
    ("~/.cache/judge", "Builds, answers and results. It is safe to delete."),
];

const EXAMPLES: Terms = &[
    ("judge test a.cpp", "Run a solution on the .in and .ans files in this folder or in tests/."),
    ("judge init demo && cd demo && judge grade", "Start a workspace and grade its example."),
    ("judge verify", "Audit the workspace's problems."),
];

pub fn page(program: Command) -> String {
    let program = program.disable_help_subcommand(true);
    let man = Man::new(program.clone());
    let mut page = rendered(|to| man.render_title(to).and(man.render_name_section(to)));

    let mut roff = Roff::new();
    roff.control("nh", []).control("ad", ["l"]);
    roff.control("SH", ["SYNOPSIS"]).text([bold("judge"), roman(" [OPTIONS] COMMAND [ARGUMENTS]")]);
    roff.control("SH", ["DESCRIPTION"]);
    for paragraph in DESCRIPTION {
        roff.control("PP", []).text([roman(paragraph)]);
    }
    roff.control("SH", ["COMMANDS"]);
    for command in visible_below(&program) {
        let about = command.get_about().unwrap_or_default().to_string();
        roff.control("TP", ["14"]).text([bold(command.get_name())]).text([roman(about)]);
    }
    roff.control("SH", ["OPTIONS"]).text([roman("All but --version go with any command.")]);
    page += &(roff.render() + &options(&man));

    for command in visible_below(&program) {
        describe(command, program.get_name(), &mut page);
    }
    for (heading, terms) in [
        ("VERDICTS", VERDICTS),
        ("EXIT STATUS", EXIT_STATUS),
        ("ENVIRONMENT", ENVIRONMENT),
        ("FILES", FILES),
        ("EXAMPLES", EXAMPLES),
    ] {
        let mut roff = Roff::new();
        roff.control("SH", [heading]);
        for (term, meaning) in terms {
            roff.control("TP", []).text([bold(*term)]).text([roman(*meaning)]);
        }
        page += &roff.render();
    }
    page
}

fn visible_below(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|command| !command.is_hide_set())
}

/// Taken out of its parent, a command does not repeat the options that all of them share.
fn describe(command: &Command, parent: &str, page: &mut String) {
    let name = format!("{parent} {}", command.get_name());
    let mut alone = command.clone().bin_name(&name).disable_help_flag(true);
    let usage = alone.render_usage().to_string();
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default();
    let mut roff = Roff::new();
    roff.control("SH", [name.to_uppercase().as_str()]);
    roff.text([bold(usage.trim_start_matches("Usage: "))]);
    roff.control("PP", []).text([roman(about.to_string())]);
    *page += &(roff.render() + &options(&Man::new(alone)));
    visible_below(command).for_each(|inner| describe(inner, &name, page));
}

/// The options, with their headings made into subsections.
fn options(man: &Man) -> String {
    let section = rendered(|to| man.render_options_section(to));
    section.replace("\n.SH OPTIONS\n", "\n").replace("\n.SH ", "\n.SS ")
}

fn rendered(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}
