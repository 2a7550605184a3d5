//! What a source declares: a main, a public class, a package.

use judge_files::Blob;

use crate::catalog::Family;
use crate::lexer::{dotted, is_name, tails, tokens, unquoted};
use crate::tree::text;

pub fn defines_main(source: &Blob, family: Option<Family>) -> bool {
    let Some(family) = family else { return false };
    let text = text(source);
    let tokens = tokens(&text, family);
    let has = |words: [&str; 3]| tokens.windows(3).any(|at| at == words);
    match family {
        Family::C | Family::Cpp => has_unconditional_main(&tokens),
        Family::Rust => has(["fn", "main", "("]),
        Family::Go => has(["func", "main", "("]),
        Family::Java => has(["void", "main", "("]),
        Family::Kotlin => has(["fun", "main", "("]),
        Family::Python => has(["def", "main", "("]) || has(["__name__", "=", "="]),
        Family::JavaScript | Family::TypeScript => {
            has(["function", "main", "("]) || has(["require", ".", "main"])
        }
        Family::CSharp => {
            starts_with_statement(&tokens)
                || ["void", "int", "Task", ">"].iter().any(|kind| has([kind, "Main", "("]))
        }
        Family::Haskell => {
            text.lines().any(|line| line.split([' ', '=', ':']).next() == Some("main"))
        }
        Family::Ruby => tokens.contains(&"__FILE__") && has(["=", "=", "$0"]),
        Family::Php | Family::Bash | Family::Sql => false,
        Family::Pascal => tokens.first().is_some_and(|word| !word.eq_ignore_ascii_case("unit")),
    }
}

/// In C#, statements that come before any type are the main.
fn starts_with_statement(tokens: &[&str]) -> bool {
    const DECLARING: &str = "[ # abstract class delegate enum file interface internal namespace partial public \
        readonly record sealed static struct";
    let is_directive = |it: &&[&str]| matches!(it, [] | ["using" | "global", ..]);
    let first = tokens.split(|it| *it == ";").find(|it| !is_directive(it));
    first.is_some_and(|it| !DECLARING.split(' ').any(|word| word == it[0]))
}

/// A main under `#if` is a module's own test.
fn has_unconditional_main(tokens: &[&str]) -> bool {
    let mut conditions = 0;
    tails(tokens).any(|at| {
        match at {
            ["#", "if" | "ifdef" | "ifndef", ..] => conditions += 1,
            ["#", "endif", ..] => conditions -= 1,
            [before, "main", "(", ..] => {
                return conditions == 0 && ![".", ">", ":"].contains(before);
            }
            _ => {}
        }
        false
    })
}

/// The functions that C or C++ code declares outside all braces, and does not define.
pub fn undefined_functions<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let (mut depth, mut declared, mut defined) = (0, Vec::new(), Vec::new());
    for at in tails(tokens) {
        match at {
            ["{", ..] => depth += 1,
            ["}", ..] => depth -= 1,
            [before, name, "(", first, ..] if depth == 0 && is_name(name) => {
                let after = at.iter().skip_while(|token| **token != ")").nth(1);
                let has_type = is_name(before) || ["*", "&", ">"].contains(before);
                match after {
                    Some(&";") if has_type && (is_name(first) || *first == ")") => {
                        declared.push(*name)
                    }
                    _ => defined.push(*name),
                }
            }
            _ => {}
        }
    }
    declared.retain(|name| !defined.contains(name));
    declared
}

/// The outline of a Java or Kotlin source.
#[derive(Debug, Default)]
pub struct Outline {
    pub package: Vec<String>,
    /// The top-level ones.
    pub types: Vec<String>,
    pub public_type: Option<String>,
    /// Kotlin's `@file:JvmName`.
    file_class: Option<String>,
    /// For each main, how it is unlike an entry point (the gravest first), and the types around it.
    mains: Vec<([bool; 4], Vec<String>)>,
}

impl Outline {
    pub fn of(text: &str, family: Family) -> Self {
        let tokens = tokens(text, family);
        let mut outline = Self::default();
        // The type that each open brace belongs to, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut opening, mut is_public, mut is_static) = (None, false, false);
        let mut parentheses = 0;
        for (index, at) in tails(&tokens).enumerate() {
            let is_member = index > 0 && [".", ":", "companion"].contains(&tokens[index - 1]);
            match at {
                ["package", rest @ ..] if scopes.is_empty() => {
                    outline.package = dotted(rest).0.into_iter().map(String::from).collect();
                }
                ["file", ":", "JvmName", "(", name, ..] => {
                    outline.file_class = unquoted(name).map(String::from);
                }
                ["public", ..] => is_public = true,
                ["static", ..] => is_static = true,
                ["class" | "interface" | "enum" | "record" | "object", name, ..]
                    if is_name(name) && *name != "class" && !is_member =>
                {
                    opening = Some(*name);
                    if scopes.is_empty() {
                        outline.types.push((*name).into());
                        outline.public_type =
                            outline.public_type.take().or(is_public.then(|| (*name).into()));
                    }
                }
                ["void" | "fun", "main", "(", rest @ ..] => {
                    let mut parameters = rest.iter().take_while(|token| **token != ")");
                    let takes_strings = parameters.any(|token| *token == "String");
                    let around: Vec<String> =
                        scopes.iter().flatten().map(|name| (*name).into()).collect();
                    let is_static = is_static || (family == Family::Kotlin && around.is_empty());
                    let is_foremost = around.first() == outline.public_type.as_ref();
                    let faults = [!is_static, !takes_strings, !is_foremost, around.len() > 1];
                    outline.mains.push((faults, around));
                    opening = None;
                }
                ["(", ..] => parentheses += 1,
                [")", ..] => parentheses -= 1,
                // A Kotlin class need not have a body.
                ["fun" | "val" | "var", ..] if parentheses == 0 => opening = None,
                [symbol @ ("{" | "}" | ";"), ..] => {
                    match *symbol {
                        "{" => scopes.push(opening.take()),
                        "}" => drop(scopes.pop()),
                        _ => opening = None,
                    }
                    (is_public, is_static) = (false, false);
                }
                _ => {}
            }
        }
        outline
    }

    /// The name that the JVM knows the class with the main by, for a source called `stem`.
    pub fn main_class(&self, stem: &str, family: Family) -> Option<String> {
        let (_, around) = self.mains.iter().min_by_key(|(faults, _)| *faults)?;
        let class = match (around.is_empty(), family) {
            (false, _) => around.join("$"),
            (true, Family::Kotlin) => self.file_class.clone().unwrap_or_else(|| {
                let mut letters = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' });
                let first = letters.next().unwrap_or('_').to_ascii_uppercase();
                format!("{first}{}Kt", String::from_iter(letters))
            }),
            (true, _) => stem.to_owned(),
        };
        Some(self.package.iter().fold(String::new(), |name, part| name + part + ".") + &class)
    }
}

#[test]
fn the_main_class_is_found_wherever_it_is() {
    use Family::{Java, Kotlin};
    let class = |family, text: &str| Outline::of(text, family).main_class("sum", family).unwrap();
    let main = "static void main(String[] a) {}";
    for (text, expected) in [
        ("package a.b; /* class X { */ class P { MAIN }", "a.b.P"),
        ("class A { void main(int x) {} } class B { static void main(String... a) {} }", "B"),
        ("class A { Object o = A.class; static class B { MAIN } }", "A$B"),
        ("class T { MAIN } public final class P { MAIN }", "P"),
        ("record R(int a) {} void main() {}", "sum"),
    ] {
        assert_eq!(class(Java, &text.replace("MAIN", main)), expected, "{text}");
    }
    let main = "@JvmStatic fun main(a: Array<String>) {}";
    for (text, expected) in [
        ("package p\ndata class P(val a: Int)\nfun f() {}\nfun main() {}", "p.SumKt"),
        ("@file:JvmName(\"X\")\nfun main() {}", "X"),
        ("class M(val a: Int) { companion object { MAIN } }", "M"),
    ] {
        assert_eq!(class(Kotlin, &text.replace("MAIN", main)), expected, "{text}");
    }
}
