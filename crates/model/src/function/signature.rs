//! A function's name and types, written as in Python.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Value;
use super::value::is_integer;

const MAX_LENGTH: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    /// `None` if only the name is given.
    pub parameters: Option<Vec<Parameter>>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
}

/// The calling code for Python and JavaScript reads it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Any,
    None,
    Bool,
    Int,
    Float,
    Str,
    Char,
    ListNode,
    TreeNode,
    Optional(Box<Self>),
    List(Box<Self>),
    Set(Box<Self>),
    Tuple(Vec<Self>),
    /// `tuple[T, ...]`
    VariadicTuple(Box<Self>),
    Dict(Box<Self>, Box<Self>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SignatureError {
    #[error("the signature is over the limit of {MAX_LENGTH} characters")]
    TooLong,
    #[error(
        "expected {wanted} in the signature, found {found}; write it like `twoSum(nums: list[int], target: int) -> list[int]`"
    )]
    Syntax { wanted: &'static str, found: String },
    #[error(
        "`{0}` is not a type that judge knows: int, float, bool, str, char, list[T], set[T], tuple[T, U], dict[K, V], Optional[T], ListNode, TreeNode, None or Any"
    )]
    UnknownType(String),
    #[error("the keys of a dict are str, char or int")]
    Key,
    #[error(
        "a function with `-> None` is judged by what it leaves in its first argument, and this has none that it can change; state what it returns, since what it prints does not count"
    )]
    NoResult,
}

impl Signature {
    /// A function that returns nothing is judged by what it leaves in its first argument.
    pub fn changes_in_place(&self) -> bool {
        self.returns == Type::None && self.parameters.as_ref().is_some_and(|it| !it.is_empty())
    }

    pub(super) fn result_type(&self) -> &Type {
        let first = self.parameters.iter().flatten().next().filter(|_| self.changes_in_place());
        first.map_or(&self.returns, |first| &first.kind)
    }
}

impl Type {
    fn union(self, other: Self) -> Self {
        match (self, other) {
            (kind, Self::None) | (Self::None, kind) => Self::Optional(kind.into()),
            _ => Self::Any,
        }
    }

    /// The error follows the name of what has this type.
    pub(super) fn check(&self, value: &Value) -> Result<(), String> {
        let Some((kind, part)) = self.misfit(value) else { return Ok(()) };
        let part = part.clipped(40);
        Err(match kind == self {
            true => format!("must be {self}, and is {part}"),
            false => format!("must be {self}, and holds {part}, which is no {kind}"),
        })
    }

    fn misfit<'a, 'b>(&'a self, value: &'a Value<'b>) -> Option<(&'a Self, &'a Value<'b>)> {
        let fits = match (self, value) {
            (Self::Any, _)
            | (Self::None | Self::Optional(_) | Self::ListNode | Self::TreeNode, Value::Null)
            | (Self::Bool, Value::Bool(_))
            | (Self::Float, Value::Number(_))
            | (Self::Str, Value::Text(_))
            | (Self::ListNode, Value::List(_)) => true,
            (Self::TreeNode, Value::List(nodes)) => has_no_orphan(nodes),
            (Self::Int, _) => value.is_integer(),
            (Self::Char, Value::Text(text)) => text.chars().count() == 1,
            (Self::Optional(inner), _) => return inner.misfit(value),
            (
                Self::List(inner) | Self::Set(inner) | Self::VariadicTuple(inner),
                Value::List(items),
            ) => {
                return items.iter().find_map(|item| inner.misfit(item));
            }
            (Self::Tuple(kinds), Value::List(items)) if kinds.len() == items.len() => {
                return kinds.iter().zip(items).find_map(|(kind, item)| kind.misfit(item));
            }
            (Self::Dict(keys, inner), Value::Map(entries))
                if **keys != Self::Int || entries.iter().all(|(key, _)| is_integer(key)) =>
            {
                return entries.iter().find_map(|(_, item)| inner.misfit(item));
            }
            _ => false,
        };
        (!fits).then_some((self, value))
    }

    /// Sorts sets, and writes each list and tree of nodes in one way.
    pub(super) fn normalized<'a>(&self, value: Value<'a>) -> Value<'a> {
        let each = |inner: &Self, items: Vec<_>| {
            Vec::from_iter(items.into_iter().map(|it| inner.normalized(it)))
        };
        match (self, value) {
            (Self::Optional(inner), value) => inner.normalized(value),
            (Self::ListNode | Self::TreeNode, Value::Null) => Value::List(Vec::new()),
            (Self::TreeNode, Value::List(mut nodes)) => {
                while nodes.pop_if(|node| *node == Value::Null).is_some() {}
                Value::List(nodes)
            }
            (Self::List(inner) | Self::VariadicTuple(inner), Value::List(items)) => {
                Value::List(each(inner, items))
            }
            (Self::Set(inner), Value::List(items)) => {
                let mut items = each(inner, items);
                items.sort_by(Value::set_order);
                Value::List(items)
            }
            (Self::Tuple(kinds), Value::List(items)) if kinds.len() == items.len() => {
                Value::List(kinds.iter().zip(items).map(|(kind, it)| kind.normalized(it)).collect())
            }
            (Self::Dict(_, inner), Value::Map(entries)) => Value::Map(
                entries.into_iter().map(|(key, it)| (key, inner.normalized(it))).collect(),
            ),
            (_, value) => value,
        }
    }
}

/// In a tree that is listed level by level, each node makes room for two more.
fn has_no_orphan(nodes: &[Value]) -> bool {
    let mut room = 1;
    (0..).zip(nodes).filter(|(_, node)| **node != Value::Null).all(|(place, _)| {
        room += 2;
        place < room - 2
    })
}

impl Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let typed = |before: &str, kind: &Type| match kind {
            Type::Any => String::new(),
            kind => format!("{before}{kind}"),
        };
        let Some(parameters) = &self.parameters else { return f.write_str(&self.name) };
        let each = parameters.iter().map(|it| it.name.clone() + &typed(": ", &it.kind));
        write!(
            f,
            "{}({}){}",
            self.name,
            Vec::from_iter(each).join(", "),
            typed(" -> ", &self.returns)
        )
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Optional(inner) => write!(f, "Optional[{inner}]"),
            Self::List(inner) => write!(f, "list[{inner}]"),
            Self::Set(inner) => write!(f, "set[{inner}]"),
            Self::VariadicTuple(inner) => write!(f, "tuple[{inner}, ...]"),
            Self::Tuple(kinds) => {
                write!(f, "tuple[{}]", Vec::from_iter(kinds.iter().map(Self::to_string)).join(", "))
            }
            Self::Dict(keys, inner) => write!(f, "dict[{keys}, {inner}]"),
            Self::Any | Self::None | Self::ListNode | Self::TreeNode => write!(f, "{self:?}"),
            _ => f.write_str(&format!("{self:?}").to_lowercase()),
        }
    }
}

impl FromStr for Signature {
    type Err = SignatureError;

    /// Takes a line of Python as it is pasted, with `def`, `self`, defaults, a colon and a comment.
    fn from_str(text: &str) -> Result<Self, SignatureError> {
        if text.len() > MAX_LENGTH {
            return Err(SignatureError::TooLong);
        }
        let mut words = Words(text.trim_start().strip_prefix("def ").unwrap_or(text));
        let name = words.name("the function's name")?.to_owned();
        let mut parameters =
            words.takes("(").then(|| words.list(")", Words::parameter)).transpose()?;
        if let Some(all) =
            parameters.as_mut().filter(|all| all.first().is_some_and(|it| it.name == "self"))
        {
            all.remove(0);
        }
        let returns = if words.takes("->") { words.kind()? } else { Type::Any };
        words.takes(":");
        if !words.takes("#") && !words.0.is_empty() {
            return Err(words.expected("the end"));
        }
        // Its result would be the argument as it was given, whatever the solution does.
        let is_fixed = |all: &Vec<Parameter>| {
            use Type::{Bool, Char, Float, Int, Str};
            all.first().is_none_or(|it| matches!(it.kind, Bool | Int | Float | Str | Char))
        };
        if returns == Type::None && parameters.as_ref().is_some_and(is_fixed) {
            return Err(SignatureError::NoResult);
        }
        Ok(Self { name, parameters, returns })
    }
}

struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn parameter(&mut self) -> Result<Parameter, SignatureError> {
        let name = self.name("a parameter's name")?.to_owned();
        let kind = if self.takes(":") { self.kind()? } else { Type::Any };
        if self.takes("=") {
            self.skip_default();
        }
        Ok(Parameter { name, kind })
    }

    /// A test gives every argument, so the value plays no part.
    fn skip_default(&mut self) {
        let (mut depth, mut quote) = (0, None);
        let end = self.0.find(|c: char| {
            match (quote, c) {
                (Some(open), _) => quote = (c != open).then_some(open),
                (None, '"' | '\'') => quote = Some(c),
                (None, ',' | ')') if depth == 0 => return true,
                (None, '(' | '[' | '{') => depth += 1,
                (None, ')' | ']' | '}') => depth -= 1,
                _ => {}
            }
            false
        });
        self.0 = &self.0[end.unwrap_or(self.0.len())..];
    }

    /// `None` for `...`.
    fn type_argument(&mut self) -> Result<Option<Type>, SignatureError> {
        (!self.takes("...")).then(|| self.kind()).transpose()
    }

    fn kind(&mut self) -> Result<Type, SignatureError> {
        let quote = ["'", "\""].into_iter().find(|quote| self.takes(quote));
        self.takes("typing.");
        let name = self.name("a type")?;
        let written = self.takes("[").then(|| self.list("]", Self::type_argument));
        let written = written.transpose()?.unwrap_or_default();
        let is_variadic = matches!(written[..], [] | [Some(_), None]);
        let inner = Vec::from_iter(written.into_iter().flatten());
        let boxed = |index: usize| Box::new(inner.get(index).cloned().unwrap_or(Type::Any));
        let kind = match (&*name.to_lowercase(), inner.len()) {
            ("any" | "object", 0) => Type::Any,
            ("none" | "void", 0) => Type::None,
            ("bool" | "boolean", 0) => Type::Bool,
            ("int" | "long", 0) => Type::Int,
            ("float" | "double", 0) => Type::Float,
            ("str" | "string", 0) => Type::Str,
            ("char", 0) => Type::Char,
            ("listnode", 0) => Type::ListNode,
            ("treenode", 0) => Type::TreeNode,
            ("optional", 1) => Type::Optional(boxed(0)),
            ("union", 1..) => inner.into_iter().reduce(Type::union).unwrap_or(Type::Any),
            ("list" | "sequence" | "iterable", 0 | 1) => Type::List(boxed(0)),
            ("set", 0 | 1) => Type::Set(boxed(0)),
            ("tuple", _) if is_variadic => Type::VariadicTuple(boxed(0)),
            ("tuple", _) => Type::Tuple(inner),
            ("dict" | "map" | "mapping", 0 | 2) => match *boxed(0) {
                Type::Any | Type::Str | Type::Char | Type::Int => Type::Dict(boxed(0), boxed(1)),
                _ => return Err(SignatureError::Key),
            },
            (_, count) => {
                let parts = if count == 0 {
                    String::new()
                } else {
                    format!("[{}]", vec!["…"; count].join(", "))
                };
                return Err(SignatureError::UnknownType(format!("{name}{parts}")));
            }
        };
        quote.inspect(|quote| _ = self.takes(quote));
        if !self.takes("|") {
            return Ok(kind);
        }
        Ok(kind.union(self.kind()?))
    }

    fn list<T>(
        &mut self,
        end: &'static str,
        item: fn(&mut Self) -> Result<T, SignatureError>,
    ) -> Result<Vec<T>, SignatureError> {
        let mut items = Vec::new();
        while !self.takes(end) {
            items.push(item(self)?);
            if !self.takes(",") && !self.0.starts_with(end) {
                return Err(self.expected(if end == ")" { "`,` or `)`" } else { "`,` or `]`" }));
            }
        }
        Ok(items)
    }

    /// ASCII, since it goes into the calling code of every language.
    fn name(&mut self, wanted: &'static str) -> Result<&'a str, SignatureError> {
        self.0 = self.0.trim_start();
        let end = self.0.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        if name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.expected(wanted));
        }
        self.0 = rest;
        Ok(name)
    }

    fn takes(&mut self, symbol: &str) -> bool {
        self.0 = self.0.trim_start();
        self.0.strip_prefix(symbol).map(|rest| self.0 = rest).is_some()
    }

    fn expected(&self, wanted: &'static str) -> SignatureError {
        let found = match self.0.trim() {
            "" => "the end".into(),
            rest => format!("`{}`", String::from_iter(rest.chars().take(20))),
        };
        SignatureError::Syntax { wanted, found }
    }
}
