//! A YAML map whose values are read leniently: real packages write `1e-6`, `"1e-6"` and `[1e-6]` alike.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use judge_model::Diagnostic;

use crate::Result;
use crate::package::{Package, unsupported};
use crate::yaml::Value;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub file: PathBuf,
    /// The keys that lead here, each with a dot after it.
    prefix: String,
    values: Value,
}

impl Table {
    /// A file that is absent is empty.
    pub fn read(package: &Package, relative: impl AsRef<Path>) -> Result<Self> {
        let relative = relative.as_ref();
        let values = if package.has(relative) { package.yaml(relative)? } else { Value::Empty };
        Ok(Self { file: package.root.join(relative), prefix: String::new(), values })
    }

    /// Constants go in before parsing, since a bare `{{n}}` is a map to YAML.
    pub fn read_filled(package: &Package, relative: &Path) -> Result<Self> {
        let constants = &package.problem.building.constants;
        if constants.values.is_empty() || !package.has(relative) {
            return Self::read(package, relative);
        }
        let text = constants.fill(package.text(relative)?.as_bytes());
        let text = text.map_err(|error| package.error(relative, error))?;
        let values = package.parse_yaml(relative, &String::from_utf8_lossy(&text))?;
        Ok(Self { file: package.root.join(relative), prefix: String::new(), values })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.entries().map(|(key, _)| key)
    }

    /// A key without a value is as good as absent.
    fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn is_table(&self, key: &str) -> bool {
        self.get(key).is_some_and(Value::is_map)
    }

    pub fn table(&self, key: &str) -> Result<Self> {
        let values = self.converted(key, "a map", |value| value.is_map().then(|| value.clone()))?;
        let prefix = format!("{}{key}.", self.prefix);
        Ok(Self { file: self.file.clone(), prefix, values: values.unwrap_or_default() })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.converted(key, "a single value", scalar)
    }

    /// A list, or a string that is split at blanks.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.converted(key, "a list of words", |value| match value {
            Value::List(items) => items.iter().map(scalar).collect(),
            _ => Some(scalar(value)?.split_whitespace().map(String::from).collect()),
        })
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.converted(key, &wanted, |value| value.number().filter(|number| range.contains(number)))
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.converted(key, &names.join(" or "), |value| {
            let word = value.truth().map(|truth| truth.to_string()).or_else(|| scalar(value))?;
            choices
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&word))
                .map(|(_, meaning)| *meaning)
        })
    }

    /// `what` completes the sentence "`key` ...".
    pub fn error(&self, key: &str, what: &str) -> Diagnostic {
        Diagnostic::error(format!("`{}{key}` {what}", self.prefix)).in_file(&self.file)
    }

    pub fn unsupported(&self, key: &str, value: &str) -> Diagnostic {
        unsupported(&self.file, &format!("`{value}` in `{}{key}`", self.prefix))
    }

    /// `known` is separated by blanks.
    pub fn warn_of_unknown_keys(&self, known: &str, warnings: &mut Vec<Diagnostic>) {
        let is_unknown = |key: &&str| !known.split_whitespace().any(|known| known == *key);
        for key in self.keys().filter(is_unknown) {
            let message = format!("`{}{key}` is not a known key, and is ignored", self.prefix);
            self.warn_once(message, warnings);
        }
    }

    /// Generated settings repeat their mistakes in every group.
    pub fn warn_once(&self, message: String, warnings: &mut Vec<Diagnostic>) {
        if warnings.iter().rev().take(100).all(|warning| warning.message != message) {
            warnings.push(Diagnostic::warning(message).in_file(&self.file));
        }
    }

    fn converted<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let refusal = || self.error(key, &format!("must be {wanted}"));
        self.get(key).map(|value| convert(value).ok_or_else(refusal)).transpose()
    }
}

/// The first table that has one of the keys, and that key.
pub fn stating<'a>(tables: &[&'a Table], keys: &[&'a str]) -> Option<(&'a Table, &'a str)> {
    tables.iter().find_map(|table| Some((*table, *keys.iter().find(|key| table.has(key))?)))
}

fn scalar(value: &Value) -> Option<String> {
    value.text().map(Into::into)
}
