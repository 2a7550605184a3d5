//! The rows of `hints.toml`, and whether one fits the evidence.

use std::sync::{LazyLock, PoisonError};

use judge_model::{Cause, Verdict};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::evidence::Values;
use crate::pattern::{SLOTS, in_code, in_text, value};
use crate::{Evidence, Fact, Token, place};

/// Read when a program first fails.
static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("hints.toml")).expect("the hints are valid"));

#[derive(Deserialize)]
struct Table {
    hint: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    name: String,
    languages: Vec<String>,
    verdicts: Vec<Verdict>,
    facts: Vec<Fact>,
    printed: Vec<String>,
    warning: Vec<String>,
    code: Vec<String>,
    without: Vec<String>,
    unless: Vec<String>,
    last_resort: bool,
    name_is_public: bool,
    says: String,
    #[serde(rename = "example")]
    _example: IgnoredAny,
}

/// In the order of the table.
pub fn causes(evidence: &Evidence) -> Vec<Cause> {
    let printed = evidence.printed.replace(['‘', '’'], "'");
    let evidence = Evidence { printed: &printed, ..*evidence };
    let mut found = Vec::<Cause>::new();
    for row in &TABLE.hint {
        let gives_way = |it: &Cause| row.last_resort || row.unless.contains(&it.name);
        if !found.iter().any(gives_way)
            && let Some(text) = row.text(&evidence)
        {
            found.push(Cause { name: row.name.clone(), text, from_source: row.is_from_source() });
        }
    }
    found
}

impl Row {
    fn is_from_source(&self) -> bool {
        let is_of_build = self.verdicts == [Verdict::Ce];
        is_of_build
            || (self.printed.is_empty()
                && !self.last_resort
                && !self.facts.iter().any(|fact| fact.is_of_run()))
    }

    fn text(&self, evidence: &Evidence) -> Option<String> {
        let is_for_language =
            self.languages.is_empty() || self.languages.iter().any(|it| it == evidence.family);
        if !is_for_language || !self.verdicts.contains(&evidence.verdict) {
            return None;
        }
        let mut known = Values::new();
        for fact in &self.facts {
            known.extend_from_slice(evidence.facts.values(*fact)?);
        }
        let printed = each(&self.printed, known, |it, known| in_text(it, evidence.printed, known));
        let warned = printed.into_iter().flat_map(|known| {
            each(&self.warning, known, |pattern, known| in_warnings(pattern, evidence, known))
        });
        let mut fitting = warned.filter_map(|known| self.in_code(evidence, known));
        fitting.find(|values| self.may_quote(evidence, values)).map(|it| filled(&self.says, &it))
    }

    fn in_code(&self, evidence: &Evidence, known: Values) -> Option<Values> {
        if self.code.is_empty() && self.without.is_empty() {
            return Some(known);
        }
        let code = evidence.code?;
        let mut searched = code.searched.lock().unwrap_or_else(PoisonError::into_inner);
        let found = searched.entry((self.name.clone(), known));
        found.or_insert_with_key(|(_, known)| self.search(&code.tokens, known.clone())).clone()
    }

    fn search(&self, code: &[Token], mut known: Values) -> Option<Values> {
        if !self.code.is_empty() {
            let (token, values) =
                self.code.iter().find_map(|it| in_code(it, code, &known, true))?;
            known = values;
            known.push(("place", place(&token.file, token.line)));
        }
        self.without.iter().all(|it| in_code(it, code, &known, false).is_none()).then_some(known)
    }

    /// Beside the jury's code, a hint has only the table's words and the contestant's own.
    fn may_quote(&self, evidence: &Evidence, values: &Values) -> bool {
        let is_own = |text: &str| {
            evidence.code.iter().flat_map(|it| &it.tokens).any(|token| token.text.contains(text))
        };
        let said = SLOTS.iter().filter(|slot| self.says.contains(&format!("{{{slot}}}")));
        !evidence.facts.has(Fact::WithGrader)
            || self.name_is_public
            || said.filter_map(|slot| value(values, slot)).all(is_own)
    }
}

/// The matches of any of `patterns`. With none, nothing is asked for.
fn each(
    patterns: &[String],
    known: Values,
    matches: impl Fn(&str, &Values) -> Vec<Values>,
) -> Vec<Values> {
    match patterns {
        [] => vec![known],
        _ => patterns.iter().flat_map(|pattern| matches(pattern, &known)).collect(),
    }
}

fn in_warnings(pattern: &str, evidence: &Evidence, known: &Values) -> Vec<Values> {
    let mut found = Vec::new();
    for warning in evidence.warnings {
        let function = warning.function.as_deref().unwrap_or_default();
        let text = format!("in {function}: {}", warning.message.replace(['‘', '’'], "'"));
        for mut values in in_text(pattern, &text, known) {
            values.push(("place", place(&warning.file, warning.line)));
            found.push(values);
        }
    }
    found
}

/// In one pass, so that braces in a value stay text.
fn filled(says: &str, values: &Values) -> String {
    let mut parts = says.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (slot, rest) in parts.filter_map(|part| part.split_once('}')) {
        text.extend([value(values, slot).unwrap_or_default(), rest]);
    }
    text
}

#[test]
fn a_row_gives_way_only_to_earlier_ones_that_tell_no_more_than_it_does() {
    for (at, row) in TABLE.hint.iter().enumerate() {
        let earlier = |name: &String| TABLE.hint[..at].iter().find(|it| it.name == *name);
        assert!(earlier(&row.name).is_none(), "{} is there twice", row.name);
        assert!(!row.verdicts.is_empty() && !row.says.is_empty(), "{}", row.name);
        let conditions = [&row.printed, &row.warning, &row.code].map(Vec::len);
        assert!(conditions != [0; 3] || !row.facts.is_empty(), "{} rests on nothing", row.name);
        for name in &row.unless {
            // Or the absence of a hint on a secret test would tell how the run went.
            let is_fit = |it: &Row| it.is_from_source() || !row.is_from_source();
            assert!(earlier(name).is_some_and(is_fit), "{} gives way to {name}", row.name);
        }
    }
}
