//! What a C or C++ source offers to the linker, and asks of it.

use std::collections::BTreeSet;

use crate::catalog::Family;
use crate::lexer::{is_name, tails, tokens};

/// Words that may end a parameter which has no name.
const TYPES: [&str; 8] = ["int", "long", "short", "char", "double", "float", "unsigned", "const"];

#[derive(Debug, Default)]
pub struct Symbols {
    /// Functions, variables, and the classes of members. All operators are `operator`.
    pub defined: BTreeSet<String>,
    /// What it calls or declares, and does not define.
    pub wanted: BTreeSet<String>,
    /// Of the functions that no other source may define too. Not `main`, which a module may have under `#if`.
    pub signatures: BTreeSet<String>,
}

impl Symbols {
    pub fn of(text: &str, family: Family) -> Self {
        let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let code = Vec::from_iter(code).join("\n");
        let words = tokens(&code, family);
        let mut symbols = Self::default();
        let (mut depth, mut start) = (0usize, 0);
        for (at, word) in words.iter().enumerate().filter(|(_, it)| ["{", "}", ";"].contains(it)) {
            let statement = &words[std::mem::replace(&mut start, at + 1)..at];
            match (*word, statement) {
                ("}", _) => depth = depth.saturating_sub(1),
                ("{", ["namespace", _, ..] | ["extern", _]) if depth == 0 => {}
                _ => {
                    if depth == 0 {
                        symbols.add(statement, *word == "{", family);
                    }
                    depth += usize::from(*word == "{");
                }
            }
        }
        let own: BTreeSet<_> = symbols.defined.iter().map(String::as_str).collect();
        let wanted = tails(&words).filter_map(|at| match at {
            ["operator", ..] => Some("operator"),
            ["class" | "struct", name, "{" | ":" | "final", ..] => Some(name),
            [name, "(", ..] if is_name(name) && !own.contains(name) => Some(name),
            _ => None,
        });
        symbols.wanted.extend(Vec::from_iter(wanted.map(String::from)));
        symbols
    }

    /// A statement outside all braces, up to its `;` or its body.
    fn add(&mut self, statement: &[&str], has_body: bool, family: Family) {
        let has = |list: &[&str]| statement.iter().any(|it| list.contains(it));
        let is_operator = has(&["operator"]);
        let value = statement.iter().position(|it| *it == "=").filter(|_| !is_operator);
        let head = &statement[..value.unwrap_or(statement.len())];
        let open = head.iter().position(|it| *it == "(");
        let is_type = open.is_none() && value.is_none() && has_body;
        if is_type || has(&["typedef", "using"]) || (open.is_some() && !has_body && value.is_none())
        {
            return;
        }
        let names = tails(head).filter_map(|at| match at {
            ["operator", ..] => Some("operator"),
            ["std", ..] => None,
            [name, "(", ..] | [name, ":", ":", ..] if is_name(name) => Some(name),
            [name] | [name, "[" | ",", ..] if is_name(name) && open.is_none() => Some(name),
            _ => None,
        });
        let is_declaration = has(&["extern"]) && !has_body && value.is_none();
        let list = if is_declaration { &mut self.wanted } else { &mut self.defined };
        list.extend(names.filter(|it| !TYPES.contains(it)).map(String::from));
        if let Some(open) = open.filter(|_| {
            has_body
                && value.is_none()
                && !has(&["static", "inline", "template", "constexpr", "main"])
        }) {
            self.signatures.insert(match family {
                Family::C => head[open.saturating_sub(1)].into(),
                _ => without_parameter_names(head, open),
            });
        }
    }
}

fn without_parameter_names(head: &[&str], open: usize) -> String {
    let is_parameter_name = |at: usize| {
        at > open + 1
            && is_name(head[at])
            && !TYPES.contains(&head[at])
            && ![",", ":", "const"].contains(&head[at - 1])
            && head.get(at + 1).is_some_and(|next| [",", ")", "["].contains(next))
    };
    Vec::from_iter((0..head.len()).filter(|at| !is_parameter_name(*at)).map(|at| head[at]))
        .join(" ")
}

#[test]
fn definitions_are_told_from_declarations() {
    let text = "#include <x>\nextern int table[], n; int later(int); using namespace std;
        namespace a { int A::count = 0; A::A() {} static int twice(int x) { return later(x); } }
        struct B { int inner() { return 0; } }; int data[] = {1}; double add(double a, B) { return a; }
        bool operator==(B, B) { return 1; }";
    let Symbols { defined, wanted, signatures } = Symbols::of(text, Family::Cpp);
    assert_eq!(Vec::from_iter(defined), ["A", "add", "count", "data", "operator", "twice"]);
    assert_eq!(Vec::from_iter(wanted), ["B", "inner", "later", "n", "operator", "table"]);
    assert_eq!(
        Vec::from_iter(signatures),
        ["A : : A ( )", "bool operator = = ( B , B )", "double add ( double , B )"]
    );
}
