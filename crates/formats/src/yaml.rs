//! The one YAML reader. A scalar stays as it was written, and whoever asks for it says what it is.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle};

const MAX_DEPTH: usize = 64;
/// What aliases may stand for in all. A value counts as its text and `VALUE_BYTES`.
const MAX_ALIASED_MIB: usize = 64;
const VALUE_BYTES: usize = 16;
const MERGE: &str = "<<";

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Empty,
    /// Only one that is plain, with no quotes, can mean a number, a truth value or nothing.
    Scalar {
        text: Arc<str>,
        is_plain: bool,
    },
    List(Arc<[Value]>),
    Map(Arc<BTreeMap<Arc<str>, Value>>),
}

#[derive(Debug, thiserror::Error)]
#[error("{what}")]
pub struct Error {
    pub line: u64,
    what: String,
}

impl Value {
    /// A key with no value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(map) = self else { return None };
        map.get(key).filter(|value| !value.is_null())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let map = if let Self::Map(map) = self { Some(map) } else { None };
        map.into_iter().flat_map(|map| map.iter().map(|(key, value)| (&**key, value)))
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Scalar { text, .. } = self { Some(text) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Empty) || matches!(self.plain(), Some("~" | "null" | "Null" | "NULL"))
    }

    pub fn truth(&self) -> Option<bool> {
        match self.plain()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// Real packages put numbers in quotes too.
    pub fn number(&self) -> Option<f64> {
        self.text()?.trim().replace('_', "").parse().ok().filter(|it: &f64| it.is_finite())
    }

    /// Not false, zero or empty.
    pub fn is_set(&self) -> bool {
        match self {
            Self::Scalar { text, is_plain: false } => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Map(map) => !map.is_empty(),
            _ => !self.is_null() && self.truth() != Some(false) && self.number() != Some(0.0),
        }
    }

    /// With the types that Python would give it.
    pub fn to_json(&self) -> serde_json::Value {
        match (self, self.plain()) {
            (Self::List(items), _) => items.iter().map(Self::to_json).collect(),
            (Self::Map(_), _) => self.entries().map(|(key, it)| (key, it.to_json())).collect(),
            _ if self.is_null() => serde_json::Value::Null,
            (_, None) => self.text().into(),
            (_, Some(text)) => (self.truth().map(Into::into))
                .or_else(|| text.parse::<i64>().ok().map(Into::into))
                .or_else(|| self.number().map(Into::into))
                .unwrap_or_else(|| text.into()),
        }
    }

    fn plain(&self) -> Option<&str> {
        if let Self::Scalar { text, is_plain: true } = self { Some(text) } else { None }
    }
}

/// The one document of a file. An empty file gives [`Value::Empty`].
pub fn parse(text: &str) -> Result<Value, Error> {
    let mut filled = documents(text)?.into_iter().filter(|(_, value)| !value.is_null());
    let first = filled.next().unwrap_or_default().1;
    let second = |(line, _)| Err(Error { line, what: "holds a second YAML document".into() });
    filled.next().map_or(Ok(first), second)
}

/// Each with the line where it starts. Of two equal keys, the last holds.
pub fn documents(text: &str) -> Result<Vec<(u64, Value)>, Error> {
    let (mut reader, mut start) = (Reader::default(), 1);
    let mut documents = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| Error {
            line: error.marker().line() as u64,
            what: format!("is not valid YAML: {}", cause(error.kind())),
        })?;
        let line = span.start.line() as u64;
        if matches!(event, Event::DocumentStart { .. }) {
            start = line;
        }
        let whole = reader.take(event).map_err(|what| Error { line, what })?;
        documents.extend(whole.map(|value| (start, value)));
    }
    Ok(documents)
}

#[derive(Default)]
struct Reader {
    open: Vec<Open>,
    anchors: HashMap<usize, (Value, Extent)>,
    aliased: usize,
}

/// Of a value with its aliases written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: usize,
    depth: usize,
}

/// A list, or a map with its keys and values in turn.
struct Open {
    anchor: usize,
    items: Vec<Value>,
    extent: Extent,
}

impl Reader {
    /// Gives the document that this event completes.
    fn take(&mut self, event: Event) -> Result<Option<Value>, String> {
        let (anchor, value, extent) = match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let extent = Extent { bytes: VALUE_BYTES, depth: 1 };
                self.open.push(Open { anchor: anchor_id, items: Vec::new(), extent });
                return Ok(None);
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { anchor, items, extent }) = self.open.pop() else { return Ok(None) };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                (anchor, if is_list { Value::List(items.into()) } else { map(&items)? }, extent)
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. })
                    && !tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let extent = Extent { bytes: VALUE_BYTES + value.len(), depth: 0 };
                match matches!(style, ScalarStyle::Plain { implicit: true, .. }) {
                    true => (anchor_id, Value::Empty, extent),
                    false => (anchor_id, Value::Scalar { text: value.into(), is_plain }, extent),
                }
            }
            Event::Alias { anchor_id, .. } => {
                let (value, extent) =
                    self.anchors.get(&anchor_id).ok_or("has an alias within what it stands for")?;
                self.aliased += extent.bytes;
                (0, value.clone(), *extent)
            }
            _ => return Ok(None),
        };
        if self.aliased > MAX_ALIASED_MIB << 20 {
            return Err(format!(
                "has aliases that stand for more than the limit of {MAX_ALIASED_MIB} MiB"
            ));
        }
        if extent.depth > MAX_DEPTH {
            return Err(format!("is nested deeper than the limit of {MAX_DEPTH} levels"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), extent));
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(value)) };
        parent.extent.bytes += extent.bytes;
        parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
        parent.items.push(value);
        Ok(None)
    }
}

fn map(items: &[Value]) -> Result<Value, String> {
    let (mut own, mut merged) = (BTreeMap::new(), BTreeMap::new());
    for pair in items.chunks_exact(2) {
        match (&pair[0], &pair[1]) {
            (key, value) if key.plain() == Some(MERGE) => {
                for other in value.items().unwrap_or(std::slice::from_ref(value)).iter().rev() {
                    let Value::Map(other) = other else {
                        return Err(format!("has something other than a map after `{MERGE}`"));
                    };
                    merged.extend(other.iter().map(|(key, value)| (key.clone(), value.clone())));
                }
            }
            (Value::Scalar { text, .. }, value) => _ = own.insert(text.clone(), value.clone()),
            _ => return Err("has a key that is not text; put a value with braces in quotes".into()),
        }
    }
    merged.append(&mut own);
    Ok(Value::Map(merged.into()))
}

fn cause(kind: &ErrorKind) -> &'static str {
    use ErrorKind::*;
    match kind {
        TabNotAllowed
        | TabInBlockIndentation
        | TabInIndentation
        | TabInPlainScalar
        | TabAtBlockScalarStart
        | InvalidMappingValueWhitespace => "a tab stands where blanks must",
        UnclosedQuotedScalar | InvalidQuotedScalarIndent | DocumentIndicatorInQuotedScalar => {
            "a quote is never closed"
        }
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => {
            "text follows a closing quote"
        }
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape | InvalidUnicodeEscape => {
            "a backslash in double quotes starts no escape; use single quotes"
        }
        UnclosedFlowCollection { .. }
        | MismatchedFlowCollectionEnd { .. }
        | MisplacedFlowCollectionEnd
        | UnexpectedEofFlowSequence
        | UnexpectedEofFlowMapping
        | ExpectedFlowMappingSeparator
        | ExpectedFlowSequenceSeparator => "a bracket or a comma is missing",
        MappingValueNotAllowed | InvalidColonPlacement => {
            "a colon stands within a value; put the value in quotes, or mend the indentation"
        }
        SimpleKeyExpected | InvalidSimpleKey => "a key lacks the colon and the blank after it",
        UnknownAnchor => "`*` names no anchor; put a value that starts with it in quotes",
        RecursionLimitExceeded => "it is nested too deeply",
        _ => "the indentation or the punctuation is wrong here",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_stay_as_they_were_written() {
        let list = parse("[y, N, 1e9, 007, 1.50, 0x1F, null, True, '', 1_000]").unwrap();
        let texts: Vec<_> = list.items().unwrap().iter().map(|it| it.text().unwrap()).collect();
        assert_eq!(texts, ["y", "N", "1e9", "007", "1.50", "0x1F", "null", "True", "", "1_000"]);
    }

    #[test]
    fn the_last_key_holds_and_own_keys_go_before_merged_ones() {
        let text = "a: &a {x: 1, y: 1}\nb: &b {x: 2, z: '2'}\nc: 0\nc: {y: no, <<: [*a, *b], w: }";
        let found = parse(text).unwrap().get("c").unwrap().to_json();
        assert_eq!(found, json!({"x": 1, "y": false, "z": "2", "w": null}));
    }

    #[test]
    fn mistakes_and_excesses_are_named_with_their_line() {
        let doubled: String =
            (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
        let chain: String = (1..99).map(|n| format!("k{n}: &k{n} [*k{}]\n", n - 1)).collect();
        for (text, line, words) in [
            ("a: 1\nname: A: B\n", 2, "a colon stands within a value"),
            ("a: 'b\n", 1, "a quote is never closed"),
            ("a: *.py\n", 1, "names no anchor"),
            ("a: &a [*a]\n", 1, "within what it stands for"),
            ("a: 1\n---\nb: 2\n", 2, "a second YAML document"),
            (&format!("k0: &k0 x\n{doubled}"), 21, "the limit of 64 MiB"),
            (&format!("k0: &k0 x\n{chain}"), 66, "the limit of 64 levels"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.what.contains(words) && error.line == line, "{error:?}");
        }
    }
}
