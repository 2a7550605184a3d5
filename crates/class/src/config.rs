//! judge.toml.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_files::{Size, Time, TomlFile, stated_limits};
use judge_formats::archive::NameEncoding;
use judge_model::{ByteSize, LanguageEntry, Policy, StatedLimits, ValueError, WrittenTime};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::Result;
use crate::rules::settings::{self, RoundEntry, StatedRound};

pub const CONFIG_FILE: &str = "judge.toml";
pub const MAX_JOBS: usize = 1024;

#[derive(Debug, Default)]
pub struct Config {
    pub jobs: Option<usize>,
    pub sandbox: Option<Policy>,
    pub layout: Option<Layout>,
    pub name_encoding: Option<NameEncoding>,
    pub roster: Option<PathBuf>,
    pub staff: Vec<String>,
    pub adjustments: Option<PathBuf>,
    pub rounds: Vec<StatedRound>,
    pub tool_limits: StatedLimits,
    pub default_limits: StatedLimits,
    /// Searched for the headers of the jury's programs.
    pub include_folders: Vec<PathBuf>,
    pub languages: BTreeMap<String, LanguageEntry>,
    /// The line of each `[languages.NAME]` table.
    pub language_lines: BTreeMap<String, u64>,
    /// What `judge listen` copies as each new solution.
    pub template: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", remote = "Self")]
#[schemars(!remote, transform = judge_model::keyword_schema)]
pub enum Layout {
    /// submissions/CONTESTANT/PROBLEM.cpp
    ByContestant,
    /// submissions/PROBLEM/CONTESTANT.cpp
    ByProblem,
}

judge_model::keyword!(Layout);

/// The settings of a workspace. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "judge.toml")]
pub struct Document {
    /// Programs running at once. The default is the number of physical cores.
    #[schemars(with = "Option<usize>", range(min = 1, max = MAX_JOBS))]
    jobs: Option<Spanned<i64>>,
    /// The isolation to ask for. The default is `required` for `grade`, else `preferred`.
    sandbox: Option<Policy>,
    /// How submissions/ is arranged. Needed only where a path reads both ways.
    layout: Option<Layout>,
    /// What the names of files that are handed in are in, where they are not UTF-8: `"gbk"`, `"shift_jis"`, `"cp850"`.
    #[schemars(with = "Option<String>")]
    name_encoding: Option<Spanned<String>>,
    /// A CSV file with the columns `id` and `name`, Moodle's grading worksheet or Canvas's gradebook export.
    roster: Option<PathBuf>,
    /// Logins for staff on the site, beside those whom the roster gives that role.
    staff: Vec<String>,
    /// A CSV file with the columns `contestant` and `problem`, and any of `score`, `due`, `submitted` and `comment`.
    adjustments: Option<PathBuf>,
    /// Of times that have no offset, such as `"Europe/Berlin"`. The default is the offset of a round's `due`, else this machine's zone.
    #[schemars(with = "Option<String>")]
    time_zone: Option<Spanned<String>>,
    /// Each `[[rounds]]` is a homework or a contest, for `judge grade --round`.
    rounds: Vec<RoundEntry>,
    /// For compilers, references, generators, validators, checkers and interactors.
    tools: Tools,
    /// Limits for problems that do not state them. The built-in ones are 2 s, 256 MiB and 64 MiB of output.
    defaults: Defaults,
    /// Each `[languages.NAME]` changes a built-in language, or adds one.
    #[schemars(with = "BTreeMap<String, LanguageEntry>")]
    languages: BTreeMap<Spanned<String>, LanguageEntry>,
    /// For `judge listen`.
    listen: Listen,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Listen {
    /// A source file to copy as the solution of each new problem. The path starts from the workspace.
    template: Option<PathBuf>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Tools {
    /// CPU time of one run. The default is `"60s"`.
    #[schemars(with = "Option<WrittenTime>")]
    time_limit: Option<Time>,
    /// Resident memory. The default is `"2GiB"`.
    #[schemars(with = "Option<ByteSize>")]
    memory_limit: Option<Size>,
    /// Size of the output. The default is `"1GiB"`.
    #[schemars(with = "Option<ByteSize>")]
    output_limit: Option<Size>,
    /// Folders searched for the headers of the jury's programs, such as testlib.h.
    #[schemars(with = "Vec<PathBuf>")]
    include: Vec<Spanned<PathBuf>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Defaults {
    /// CPU time of all threads and processes together: `"2s"`, `"500ms"` or a number of seconds.
    #[schemars(with = "Option<WrittenTime>")]
    time_limit: Option<Time>,
    /// Elapsed time, less waiting for a CPU. The default is twice the time limit plus 1 s.
    #[schemars(with = "Option<WrittenTime>")]
    wall_limit: Option<Time>,
    /// Resident memory, all of which the stack may use: `"256MiB"`, `"1GiB"` or a number of MiB.
    #[schemars(with = "Option<ByteSize>")]
    memory_limit: Option<Size>,
    /// Size of the output: `"64MiB"` or a number of MiB.
    #[schemars(with = "Option<ByteSize>")]
    output_limit: Option<Size>,
}

pub fn checked_jobs(jobs: i64) -> Result<usize, ValueError> {
    let jobs = usize::try_from(jobs).ok().filter(|jobs| (1..=MAX_JOBS).contains(jobs));
    jobs.ok_or(ValueError::Jobs { most: MAX_JOBS })
}

impl Config {
    pub fn load(workspace: &Path) -> Result<Self> {
        let file = TomlFile::read(&workspace.join(CONFIG_FILE), TomlFile::CONFIG_LIMIT)?;
        let Document {
            jobs,
            sandbox,
            layout,
            name_encoding,
            roster,
            staff,
            adjustments,
            time_zone,
            rounds,
            tools,
            defaults,
            languages,
            listen,
        } = file.parse()?;
        let jobs =
            jobs.map(|jobs| checked_jobs(*jobs.get_ref()).map_err(|e| file.error(jobs.span(), e)));
        let include_folders = tools.include.iter().map(|name| {
            let folder = workspace.join(name.get_ref());
            let missing = format!("there is no folder {}", folder.display());
            if folder.is_dir() { Ok(folder) } else { Err(file.error(name.span(), missing)) }
        });
        let Tools { time_limit, memory_limit, output_limit, .. } = tools;
        let tool_limits = stated_limits(time_limit, None, memory_limit, output_limit);
        let Defaults { time_limit, wall_limit, memory_limit, output_limit } = defaults;
        let lines = languages.keys().map(|name| (name.to_string(), file.line(name.span())));
        Ok(Self {
            jobs: jobs.transpose()?,
            sandbox,
            layout,
            name_encoding: name_encoding
                .map(|it| it.get_ref().parse().map_err(|e| file.error(it.span(), e)))
                .transpose()?,
            roster: roster.map(|path| workspace.join(path)),
            staff,
            adjustments: adjustments.map(|path| workspace.join(path)),
            rounds: settings::read(&file, rounds, time_zone)?,
            template: listen.template.map(|path| workspace.join(path)),
            tool_limits,
            default_limits: stated_limits(time_limit, wall_limit, memory_limit, output_limit),
            include_folders: include_folders.collect::<Result<_>>()?,
            language_lines: lines.collect(),
            languages: languages.into_iter().map(|(name, it)| (name.into_inner(), it)).collect(),
        })
    }
}
