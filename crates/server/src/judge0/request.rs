//! A submission as Judge0's clients send it, checked by Judge0's rules and refused in its words.

use std::collections::BTreeMap;

use judge_model::Base64;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::languages::{self, LAST_ARCHIVED};
use super::program;
use crate::work::from_base64;
use crate::{Limits, Rules, callback_url};

const LONGEST_OPTIONS: usize = 512;

/// By field.
pub type Errors = BTreeMap<&'static str, Vec<String>>;

/// As it is stored: with every default filled in.
#[derive(Default, Serialize, Deserialize)]
pub struct Submission {
    pub language_id: i64,
    pub source_code: Option<Base64>,
    pub stdin: Option<Base64>,
    pub expected_output: Option<Base64>,
    pub additional_files: Option<Base64>,
    pub compiler_options: Option<String>,
    pub command_line_arguments: Option<String>,
    pub callback_url: Option<String>,
    /// By the names of [`ranges`].
    pub numbers: BTreeMap<String, f64>,
    /// Those of [`FLAGS`] that are on.
    pub flags: Vec<String>,
    /// Without it, the stack may grow up to the memory limit.
    pub limits_stack: bool,
}

pub const FLAGS: [&str; 4] = [
    "enable_per_process_and_thread_time_limit",
    "enable_per_process_and_thread_memory_limit",
    "redirect_stderr_to_stdout",
    "enable_network",
];

pub struct Range {
    pub name: &'static str,
    pub least: f64,
    pub usual: f64,
    pub most: f64,
}

impl Range {
    pub fn is_time(&self) -> bool {
        self.name.contains("time")
    }
}

/// Judge0's own, unless the operator has set a limit. Times are in seconds, and sizes in KiB.
pub fn ranges(limits: &Limits) -> [Range; 8] {
    let time = limits.time.map(|it| it.as_secs_f64());
    let memory = limits.memory.map_or(512_000.0, |it| (it.0 >> 10) as f64);
    [
        ("cpu_time_limit", 0.0, 5.0, time.unwrap_or(15.0)),
        ("cpu_extra_time", 0.0, 1.0, 5.0),
        ("wall_time_limit", 1.0, 10.0, time.map_or(20.0, |it| (it * 2.0).max(20.0))),
        ("memory_limit", 2048.0, 128_000.0, memory),
        ("stack_limit", 0.0, 64_000.0, 128_000.0),
        ("max_processes_and_or_threads", 1.0, 60.0, 120.0),
        ("max_file_size", 0.0, 1024.0, 4096.0),
        ("number_of_runs", 1.0, 1.0, 20.0),
    ]
    .map(|(name, least, usual, most)| Range { name, least, usual: most.min(usual), most })
}

impl Submission {
    pub fn parse(sent: &RawValue, is_encoded: bool, rules: &Rules) -> Result<Self, Errors> {
        let mut form = Form { fields: members(sent), errors: Errors::new() };
        let language_id = form.number("language_id");
        let stack =
            form.fields.get("stack_limit").is_some_and(|it| !["null", "\"\""].contains(&it.get()));
        let submission = Self {
            language_id: language_id.unwrap_or_default() as i64,
            source_code: form.bytes("source_code", is_encoded),
            stdin: form.bytes("stdin", is_encoded),
            expected_output: form.bytes("expected_output", is_encoded),
            additional_files: form.bytes("additional_files", true).filter(|it| !it.0.is_empty()),
            compiler_options: form.options("compiler_options"),
            command_line_arguments: form.options("command_line_arguments"),
            callback_url: form.text("callback_url").filter(|it| !it.trim().is_empty()),
            numbers: ranges(&rules.limits)
                .iter()
                .map(|it| (it.name.into(), form.within(it)))
                .collect(),
            flags: FLAGS.into_iter().filter(|name| form.flag(name)).map(Into::into).collect(),
            limits_stack: stack,
        };
        match language_id {
            None if form.errors.contains_key("language_id") => {}
            None => form.refuse("language_id", "can't be blank"),
            Some(id) if id.fract() != 0.0 => form.refuse("language_id", "must be an integer"),
            Some(_) => submission.check_language(&mut form),
        }
        if submission.has("enable_network") {
            form.refuse("enable_network", "enabling network is not allowed");
        }
        if let Some(Err(cause)) = submission
            .callback_url
            .as_ref()
            .map(|it| callback_url::parse(it, &rules.callback_hosts))
        {
            form.refuse("callback_url", cause);
        }
        let is_blank =
            submission.source_code.as_ref().is_none_or(|it| it.0.trim_ascii().is_empty());
        match (submission.language_id == languages::MULTI_FILE, is_blank) {
            (false, true) if !form.errors.contains_key("source_code") => {
                form.refuse("source_code", "can't be blank")
            }
            (true, false) => form.refuse("source_code", "must be blank"),
            _ => {}
        }
        if form.errors.is_empty()
            && let Err((field, cause)) = program::plan(&submission, rules)
        {
            form.refuse(field, cause);
        }
        if form.errors.is_empty() { Ok(submission) } else { Err(form.errors) }
    }

    pub fn number(&self, name: &str) -> f64 {
        self.numbers.get(name).copied().unwrap_or_default()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|it| it == flag)
    }

    fn check_language(&self, form: &mut Form) {
        let (id, has_options) = (
            self.language_id,
            self.compiler_options.as_ref().is_some_and(|it| !it.trim().is_empty()),
        );
        match languages::with_id(id) {
            None if (1..=LAST_ARCHIVED).contains(&id) => {
                form.refuse(
                    "language_id",
                    format!("language with id {id} is archived and cannot be used anymore"),
                );
            }
            None => form.refuse("language_id", no_such_language(id)),
            Some(language) if has_options && !language.is_compiled => {
                form.refuse(
                    "compiler_options",
                    "setting compiler options is only allowed for compiled languages",
                );
            }
            Some(language) if has_options && language.name == "typescript" => {
                form.refuse(
                    "compiler_options",
                    "TypeScript takes none here, since its types are not checked",
                );
            }
            Some(_) => {}
        }
    }
}

/// Anything but an object has none.
pub fn members(object: &RawValue) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(object.get()).unwrap_or_default()
}

pub fn no_such_language(id: i64) -> String {
    format!("language with id {id} doesn't exist")
}

/// Takes values as loosely as Rails does: a number for a string, a string for a number, `null` for nothing.
struct Form<'a> {
    fields: BTreeMap<String, &'a RawValue>,
    errors: Errors,
}

impl Form<'_> {
    fn refuse(&mut self, field: &'static str, cause: impl ToString) {
        self.errors.entry(field).or_default().push(cause.to_string());
    }

    fn checked<T>(&mut self, field: &'static str, value: Option<T>, cause: &str) -> Option<T> {
        value.is_none().then(|| self.refuse(field, cause));
        value
    }

    fn text(&mut self, field: &'static str) -> Option<String> {
        let text = self.fields.remove(field)?.get();
        let scalar = (!text.starts_with(['[', '{'])).then(|| serde_json::from_str(text).ok());
        match self.checked(field, scalar.flatten(), "is invalid")? {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        }
    }

    fn bytes(&mut self, field: &'static str, is_encoded: bool) -> Option<Base64> {
        let text = self.text(field)?;
        let bytes = if is_encoded { from_base64(&text) } else { Some(text.into_bytes()) };
        self.checked(field, bytes.map(Base64), "is not in base64")
    }

    fn options(&mut self, field: &'static str) -> Option<String> {
        let text = Some(self.text(field)?).filter(|it| it.chars().count() <= LONGEST_OPTIONS);
        self.checked(field, text, &format!("is too long (maximum is {LONGEST_OPTIONS} characters)"))
    }

    fn number(&mut self, field: &'static str) -> Option<f64> {
        let text = self.text(field).filter(|it| !it.trim().is_empty())?;
        self.checked(
            field,
            text.trim().parse().ok().filter(|it: &f64| it.is_finite()),
            "is not a number",
        )
    }

    fn within(&mut self, range: &Range) -> f64 {
        let Some(value) = self.number(range.name) else { return range.usual };
        if value < range.least {
            self.refuse(range.name, format!("must be greater than or equal to {}", range.least));
        } else if value > range.most {
            let most =
                if range.is_time() { format!("{:?}", range.most) } else { range.most.to_string() };
            self.refuse(range.name, format!("must be less than or equal to {most}"));
        }
        if range.is_time() { value } else { value.trunc() }
    }

    fn flag(&mut self, field: &'static str) -> bool {
        let is_off =
            |text: String| ["", "0", "f", "false", "off"].contains(&text.to_lowercase().as_str());
        !self.text(field).is_none_or(is_off)
    }
}
