//! The personal settings file, which holds for every folder. Only its parent module can read it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use judge_build::{Environment, Languages};
use judge_files::TomlFile;
use judge_model::{Diagnostic, Flags};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::environment::user_folder;

const VARIABLE: &str = "JUDGE_SETTINGS";

/// Your own settings for `judge test`, `run` and `stress`. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "settings.toml")]
pub struct Document {
    /// Folders searched for headers and Python modules. A path starts from this file's folder, or from `~`.
    #[schemars(with = "Vec<PathBuf>")]
    include: Vec<Spanned<PathBuf>>,
    /// Symbols for the solution, as with -D: `["LOCAL"]`.
    #[schemars(with = "Vec<String>")]
    define: Vec<Spanned<String>>,
    /// Each `[languages.NAME]` adds to that language.
    #[schemars(with = "BTreeMap<String, LanguageTable>")]
    languages: BTreeMap<Spanned<String>, LanguageTable>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct LanguageTable {
    /// Added to the command that compiles the solution: `["-Wall", "-std=c++17"]`.
    flags: Flags,
}

#[derive(Default)]
pub(super) struct Personal {
    pub include: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub flags: BTreeMap<String, Vec<String>>,
}

pub(super) fn path(environment: &Environment) -> Option<PathBuf> {
    match environment.variable(VARIABLE) {
        Some(stated) if stated == "off" => None,
        Some(stated) => Some(stated.into()),
        None => Some(user_folder(environment, "XDG_CONFIG_HOME", ".config")?.join("settings.toml")),
    }
}

impl Personal {
    pub fn load(languages: &Languages) -> Result<Self, Diagnostic> {
        let environment = &languages.environment;
        // A home folder that cannot be entered, as a service's may be, has no settings.
        let is_wanted = |path: &PathBuf| {
            let lack = path.symlink_metadata().err().map(|error| error.kind());
            environment.variable(VARIABLE).is_some()
                || !matches!(
                    lack,
                    Some(
                        ErrorKind::NotFound
                            | ErrorKind::NotADirectory
                            | ErrorKind::PermissionDenied
                    )
                )
        };
        let Some(path) = path(environment).filter(is_wanted) else { return Ok(Self::default()) };
        let file = TomlFile::read(&path, TomlFile::CONFIG_LIMIT)?;
        let Document { include, define, languages: tables } = file.parse()?;
        let mut own = Self::default();
        for written in include {
            let folder = match (written.get_ref().strip_prefix("~"), &environment.home) {
                (Ok(inner), Some(home)) => home.join(inner),
                _ => path.parent().unwrap_or(Path::new("")).join(written.get_ref()),
            };
            if !Path::new(".").join(&folder).is_dir() {
                return Err(
                    file.error(written.span(), format!("there is no folder {}", folder.display()))
                );
            }
            own.include.push(folder);
        }
        for symbol in define {
            let parsed = super::parse_symbol(symbol.get_ref());
            own.defines.push(parsed.map_err(|cause| file.error(symbol.span(), cause))?);
        }
        for (name, LanguageTable { flags }) in tables {
            let checked = languages.check_flags(name.get_ref(), &flags.0);
            let language = checked.map_err(|cause| file.error(name.span(), cause))?;
            own.flags.entry(language.into()).or_default().extend(flags.0);
        }
        Ok(own)
    }
}
