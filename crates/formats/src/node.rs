//! A place in a YAML file whose keys take values of several shapes.

use std::fmt::Display;
use std::path::Path;

use judge_model::{Diagnostic, ValueError};

use crate::Result;
use crate::package::unsupported;
use crate::yaml::Value;

#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    pub file: &'a Path,
    /// Such as `subtasks[2].score`, counting from 1.
    pub place: String,
}

impl<'a> Node<'a> {
    pub fn top(value: &'a Value, file: &'a Path) -> Self {
        Self { value, file, place: String::new() }
    }

    /// A key with no value counts as absent.
    pub fn get(&self, key: &str) -> Option<Self> {
        let value = self.value.get(key)?;
        let place = format!("{}.{key}", self.place).trim_start_matches('.').to_owned();
        Some(Self { value, file: self.file, place })
    }

    /// As [`Self::get`], but false, zero and anything empty count as absent too.
    pub fn set(&self, key: &str) -> Option<Self> {
        self.get(key).filter(|node| node.value.is_set())
    }

    pub fn required(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("has no `{key}`")))
    }

    /// For a value that may also be written as a map, which then has it under `key`.
    pub fn itself_or(&self, key: &str) -> Result<Self> {
        if self.is_map() { self.required(key) } else { Ok(self.clone()) }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value.entries().map(|(key, _)| key)
    }

    pub fn is_map(&self) -> bool {
        self.value.is_map()
    }

    pub fn list(&self) -> Result<Vec<Self>> {
        let items = self.value.items().ok_or_else(|| self.error("must be a list"))?;
        let place = |number| format!("{}[{number}]", self.place);
        let item = |(number, value)| Self { value, file: self.file, place: place(number) };
        Ok((1..).zip(items).map(item).collect())
    }

    pub fn maps(&self) -> Result<Vec<Self>> {
        let items = self.list()?;
        match items.iter().find(|item| !item.is_map()) {
            Some(item) => Err(item.error("must hold keys with values")),
            None => Ok(items),
        }
    }

    pub fn text(&self) -> Result<String> {
        self.value.text().map(Into::into).ok_or_else(|| self.error("must be text"))
    }

    /// One text, or a list of them.
    pub fn texts(&self) -> Result<Vec<String>> {
        let items = self.list().unwrap_or_else(|_| vec![self.clone()]);
        items.iter().map(Self::text).collect()
    }

    pub fn number(&self) -> Result<f64> {
        self.value
            .number()
            .filter(|number| (0.0..=1e12).contains(number))
            .ok_or_else(|| self.error("must be a number from 0 to 1e12"))
    }

    pub fn count(&self) -> Result<usize> {
        let number = self.number().ok().filter(|number| number.fract() == 0.0);
        number.map(|number| number as usize).ok_or_else(|| self.error("must be a whole number"))
    }

    /// Reads the text with `unit` after it, if it is a bare number.
    pub fn measure<T>(
        &self,
        unit: &str,
        parse: impl Fn(&str) -> Result<T, ValueError>,
    ) -> Result<T> {
        let text = self.text()?;
        let unit = if text.ends_with(|c: char| c.is_ascii_alphabetic()) { "" } else { unit };
        parse(&format!("{text}{unit}")).map_err(|why| self.error(format!("is wrong: {why}")))
    }

    /// `what` follows the name of this place.
    pub fn error(&self, what: impl Display) -> Diagnostic {
        let place =
            if self.place.is_empty() { String::new() } else { format!("`{}` ", self.place) };
        Diagnostic::error(format!("{place}{what}")).in_file(self.file)
    }

    pub fn unsupported(&self, feature: &str) -> Diagnostic {
        unsupported(self.file, &format!("{feature} (`{}`)", self.place))
    }

    /// Each key comes with the feature that it stands for.
    pub fn refuse(&self, keys: &[(&str, &str)]) -> Result<()> {
        let refusal = |(key, feature): &(&str, &str)| Some(self.set(key)?.unsupported(feature));
        keys.iter().find_map(refusal).map_or(Ok(()), Err)
    }

    /// `known` holds the keys, separated by blanks.
    pub fn warn_of_unknown(&self, known: &str, warnings: &mut Vec<Diagnostic>) {
        for key in self.keys().filter(|key| known.split_whitespace().all(|known| known != *key)) {
            let message = format!("the key `{key}` is not known, and is ignored");
            let warning = Diagnostic::warning(message).in_file(self.file);
            // Many cases may have the same one.
            if !warnings.iter().take(100).any(|earlier| *earlier == warning) {
                warnings.push(warning);
            }
        }
    }
}
