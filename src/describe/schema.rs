//! JSON Schemas in draft 7, which editors and validators read most widely.

use judge_class::config;
use judge_model::Report;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Subject {
    /// judge.toml
    Judge,
    /// problem.toml
    Problem,
    /// Your personal settings.toml
    Settings,
    /// What grade, test and verify print with --json
    Results,
}

impl Subject {
    pub fn schema(self) -> Schema {
        match self {
            Self::Judge => of_toml::<config::Document>(),
            Self::Problem => of_toml::<judge_formats::Document>(),
            Self::Settings => of_toml::<crate::local::PersonalDocument>(),
            Self::Results => of_results(),
        }
    }
}

fn settings() -> SchemaSettings {
    SchemaSettings::draft07()
        .with_transform(RestrictFormats::default())
        .with_transform(RecursiveTransform(reword))
}

/// Without references, a key's own description is the one that an editor shows.
fn of_toml<T: JsonSchema>() -> Schema {
    let settings = settings().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    RecursiveTransform(drop_null).transform(&mut schema);
    schema
}

/// A command that could not start, or was interrupted, prints only `schema` and `diagnostics`.
fn of_results() -> Schema {
    let mut schema = settings().into_generator().into_root_schema_for::<Report>();
    let whole = schema.insert("required".into(), json!(["schema", "diagnostics"]));
    schema.insert("anyOf".into(), json!([{ "required": whole }, { "maxProperties": 2 }]));
    schema
}

/// Descriptions are the types' comments, which speak Rust.
fn reword(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace("`None`", "`null`").replace('\n', " ");
    }
}

/// TOML has no null, so an editor must not offer one.
fn drop_null(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|_, value| !value.is_null());
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            keywords["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(choices)) = keywords.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = &choices[..] {
            let only = only.clone();
            keywords.remove("anyOf");
            only.into_iter().for_each(|(key, value)| _ = keywords.entry(key).or_insert(value));
        }
    }
}
