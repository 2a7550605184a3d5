//! Mistakes of size: numbers with too few bits, arrays and infinities that are too small, a forgotten modulus.

use std::ops::Range;

use judge_build::Family;

use super::Kind::{DroppedModulus, NarrowerNumber, NarrowerProgram, SmallerArray, SmallerInfinity};
use super::{Edit, Edits};
use crate::harden::inputs::whole_number;

const NARROWER: [[&str; 2]; 12] = [
    ["long", "int"],
    ["int64_t", "int32_t"],
    ["uint64_t", "uint32_t"],
    ["__int128", "long long"],
    ["__int128_t", "long long"],
    ["i64", "i32"],
    ["u64", "u32"],
    ["i128", "i64"],
    ["u128", "u64"],
    ["double", "float"],
    ["f64", "f32"],
    ["Long", "Integer"],
];
/// These go with the types, where the whole program is narrowed.
const COMPANIONS: [[&str; 2]; 5] = [
    ["parseLong", "parseInt"],
    ["nextLong", "nextInt"],
    ["LLONG_MAX", "INT_MAX"],
    ["LLONG_MIN", "INT_MIN"],
    ["llabs", "abs"],
];
const INFINITIES: [&str; 9] = [
    "INT_MAX",
    "LLONG_MAX",
    "LONG_MAX",
    "INT64_MAX",
    "MAX_VALUE",
    "MAX",
    "maxsize",
    "inf",
    "INFINITY",
];
const NEGATIVE_INFINITIES: [&str; 6] =
    ["INT_MIN", "LLONG_MIN", "LONG_MIN", "INT64_MIN", "MIN_VALUE", "MIN"];
const MODULI: [i128; 3] = [1_000_000_007, 1_000_000_009, 998_244_353];
/// What an array is cut to that has the size which the input asks for.
const CAPACITIES: [usize; 2] = [100, 10_000];
const PYTHON_32_BITS: &str = "(lambda v: (v + 2**31) % 2**32 - 2**31 if type(v) is int else v)($)";

impl Edits<'_> {
    pub(super) fn at_sizes(&mut self, at: usize) {
        let code = self.code;
        let (token, next) = (code.token(at), code.token(at + 1));
        if let Some((tokens, new)) = self.narrower(at) {
            self.replace(NarrowerNumber, tokens, new);
        }
        self.shrink_constant(at);
        self.cap_array(at);
        let is_integer = at > 0 && code.ends_operand(at - 1);
        match token {
            "*" if code.is_python()
                && code.is_variable(at.wrapping_sub(1))
                && !["*", ".", "/", "//", "%", "**"].contains(&code.before(at - 1)) =>
            {
                self.wrap(NarrowerNumber, at - 1..code.end_of_operand(at + 1), PYTHON_32_BITS)
            }
            "%" if is_integer => self.remove(DroppedModulus, at..code.end_of_operand(at + 1)),
            "%=" => self.replace(DroppedModulus, at..code.end_of_operand(at + 1), "+= 0"),
            // Of `(a - b + MOD) % MOD`, which Python does not need.
            "+" if [")", "%", next] == [2, 3, 4].map(|ahead| code.token(at + ahead)) => {
                self.remove(DroppedModulus, at..at + 2)
            }
            "//" if code.is_variable(at.wrapping_sub(1))
                && !["*", ".", "%", "//"].contains(&code.before(at.wrapping_sub(1))) =>
            {
                let (left, end) = (code.before(at), code.end_of_operand(at + 1));
                self.replace(
                    NarrowerNumber,
                    at - 1..end,
                    format!("int({left} / {})", code.text_of(at + 1..end)),
                );
            }
            _ => {}
        }
    }

    /// The type or the literal at this token, with half the bits.
    fn narrower(&self, at: usize) -> Option<(Range<usize>, String)> {
        let code = self.code;
        let (token, next) = (code.token(at), code.token(at + 1));
        let is_alias = |name: usize| {
            let defines =
                |from: usize| code.token(from) == "long" && code.token(from + 1) == "long";
            code.token(name) == token
                && name < at
                && (defines(name + 1)
                    || defines(name + 2) && code.token(name + 1) == "="
                    || (name >= 3 && code.token(name - 3) == "typedef" && defines(name - 2)))
        };
        match token {
            _ if code.is_python() || code.before(at) == "long" => None,
            "long" if next == "double" => Some((at..at + 2, "float".into())),
            "long" => {
                let words =
                    (at..).take_while(|it| ["long", "int"].contains(&code.token(*it))).count();
                Some((at..at + words, "int".into()))
            }
            _ if token.starts_with(|it: char| it.is_ascii_digit()) => {
                let short = token.strip_suffix("i64").map(|it| format!("{it}i32"));
                let short = short.unwrap_or_else(|| token.trim_end_matches(['l', 'L']).into());
                (short != token && whole_number(token)? <= i32::MAX.into())
                    .then_some((at..at + 1, short))
            }
            "ll" | "LL" | "lint" | "int64" if (0..at).any(is_alias) => {
                Some((at..at + 1, "int".into()))
            }
            _ => NARROWER
                .iter()
                .find(|[wide, _]| *wide == token)
                .map(|[_, it]| (at..at + 1, it.to_string())),
        }
    }

    /// Every 64-bit integer at once, which is how the mistake is mostly made.
    pub(super) fn narrow_program(&mut self) {
        let code = self.code;
        let is_integer = |at: &usize| {
            !["double", "f64"].iter().any(|it| [code.token(*at), code.token(at + 1)].contains(it))
        };
        let mut replacements = Vec::<(Range<usize>, String)>::new();
        let mut has_type = false;
        for at in (0..code.len()).filter(is_integer) {
            let (token, one) = (code.token(at), at..at + 1);
            let narrower = self.narrower(at).inspect(|_| has_type = true);
            let companion =
                COMPANIONS.iter().find(|[wide, _]| *wide == token).map(|it| it[1].to_owned());
            let format =
                token.starts_with('"').then(|| token.replace("%ll", "%").replace("%ld", "%d"));
            let infinity =
                whole_number(token).filter(|it| *it > i32::MAX.into()).map(|_| "1000000000".into());
            let other =
                companion.or(format.filter(|it| it != token)).or(infinity).map(|new| (one, new));
            let next = narrower.or(other).map(|(tokens, new)| (code.span(tokens), new));
            replacements.extend(
                next.filter(|it| replacements.last().is_none_or(|last| last.0.end <= it.0.start)),
            );
        }
        if has_type {
            self.all.push(Edit { kind: NarrowerProgram, replacements });
        }
    }

    /// The result of a sum or a product is kept in 32 bits.
    pub(super) fn narrow_statement(&mut self, statement: Range<usize>) {
        let code = self.code;
        let form = match code.family {
            Family::Python => PYTHON_32_BITS,
            Family::Rust if code.has("i64") => "($) as i32 as i64",
            Family::Rust if code.has("u64") => "($) as u32 as u64",
            _ if code.has("long") || code.has("int64_t") => "(int) ($)",
            _ => return,
        };
        let (first, end) = (code.token(statement.start), statement.end);
        let assigns = |at: &usize| ["=", "+=", "-=", "*="].contains(&code.token(*at));
        let assignment = code.outermost(statement.clone()).find(assigns);
        let value = match assignment {
            Some(at) => at + 1..end,
            None if first == "return" => statement.start + 1..end,
            None if first == "print" => statement.start + 2..end - 1,
            None => return,
        };
        if value.is_empty()
            || code.outermost(value.clone()).any(|at| [",", "="].contains(&code.token(at)))
        {
            return;
        }
        let grows = value.clone().any(|at| {
            ["*", "+", "sum", "**"].contains(&code.token(at)) && code.token(at + 1) != "1"
        });
        match assignment.filter(|at| code.token(*at) != "=" && code.text_of(value.clone()) != "1") {
            Some(at) => {
                let (target, operator) = (code.text_of(statement.start..at), &code.token(at)[..1]);
                let whole = format!("{target} {operator} ({})", code.text_of(value));
                self.replace(
                    NarrowerNumber,
                    at..end,
                    format!("= {}", form.replacen('$', &whole, 1)),
                );
            }
            None if (grows || first == "print")
                && !["[", "vec", "new"].contains(&code.token(value.start)) =>
            {
                self.wrap(NarrowerNumber, value, form)
            }
            None => {}
        }
    }

    fn shrink_constant(&mut self, at: usize) {
        let code = self.code;
        let (token, next) = (code.token(at), code.token(at + 1));
        let is_member = [".", "::"].contains(&code.before(at));
        let start = if is_member { at.saturating_sub(2) } else { at };
        let is_own = ["MAX", "MIN", "inf"].contains(&token) && !is_member;
        let exponent = whole_number(code.token(at + 2)).and_then(|it| u32::try_from(it).ok());
        let (tokens, value) = match (whole_number(token), next, exponent) {
            _ if INFINITIES.contains(&token) && !is_own => (start..at + 1, i64::MAX.into()),
            _ if NEGATIVE_INFINITIES.contains(&token) && !is_own => {
                return ["0", "-1000000"]
                    .iter()
                    .for_each(|new| self.replace(SmallerInfinity, start..at + 1, *new));
            }
            _ if token == "float"
                && code.token(at + 2).contains("inf")
                && code.token(at + 3) == ")" =>
            {
                if code.token(at + 2).contains('-') {
                    return self.replace(SmallerInfinity, at..at + 4, "0");
                }
                (at..at + 4, i64::MAX.into())
            }
            (Some(base), "**", Some(exponent)) => (at..at + 3, base.saturating_pow(exponent)),
            (Some(1), "<<", Some(exponent @ ..100)) => (at..at + 3, 1 << exponent),
            (Some(value), ..) => (at..at + 1, value),
            _ => return,
        };
        let (kind, smaller) = match value {
            _ if MODULI.contains(&value) => (DroppedModulus, vec![value + 2]),
            2_000_000_000.. => (SmallerInfinity, vec![1_000_000_000, 1_000_000]),
            50_000_000.. => (SmallerInfinity, vec![1_000_000, 1000]),
            100.. => {
                // Without its spare room, and then one short.
                let unit = 10i128.pow(value.ilog10());
                let round = value / unit * unit;
                (SmallerArray, vec![value / 10, round, round - 1])
            }
            _ => return,
        };
        let is_negative =
            code.before(tokens.start) == "-" && !code.ends_operand(tokens.start.wrapping_sub(2));
        let kind = if is_negative { SmallerInfinity } else { kind };
        for new in smaller.into_iter().chain(is_negative.then_some(0)).filter(|it| *it != value) {
            self.replace(kind, tokens.clone(), new.to_string());
        }
    }

    /// One whose size comes from the input gets a fixed one.
    fn cap_array(&mut self, at: usize) {
        let code = self.code;
        let inside =
            |open: usize| Some(open + 1..code.partner(open).filter(|close| *close > open + 1)?);
        let find =
            |tokens: Range<usize>, what| code.outermost(tokens).find(|it| code.token(*it) == what);
        let (token, next) = (code.token(at), code.token(at + 1));
        let found = || match code.family {
            Family::Python if token == "]" && next == "*" => {
                Some((at + 2..code.end_of_operand(at + 2), "min($, #)"))
            }
            Family::Python if token == "range" => inside(at + 1)
                .filter(|it| find(it.clone(), ",").is_none())
                .map(|it| (it, "min($, #)")),
            Family::Python if token == "split" && code.token(at + 2) == ")" => {
                Some((at..at + 3, "$[:#]"))
            }
            Family::Python
                if ["strip", "input"].contains(&token)
                    && code.token(at + 2) == ")"
                    && code.starts_line(at + 3) =>
            {
                Some((at..at + 3, "$[:#]"))
            }
            Family::Rust if token == "vec" && next == "!" => {
                let all = inside(at + 2)?;
                Some((find(all.clone(), ";")? + 1..all.end, "($).min(#)"))
            }
            Family::Rust if token == "0" && next == ".." => {
                Some((at + 2..code.end_of_operand(at + 2), "($ as usize).min(#) as _"))
                    .filter(|_| code.before(at) == "(")
            }
            Family::Java if token == "new" && code.token(at + 2) == "[" => {
                Some((inside(at + 2)?, "Math.min($, #)"))
            }
            Family::Cpp if token == "vector" && next == "<" => {
                let all =
                    inside(code.next(at + 1) + 1).filter(|it| code.before(it.start) == "(")?;
                Some((
                    all.start..find(all.clone(), ",").unwrap_or(all.end),
                    "std::min<long long>($, #)",
                ))
            }
            _ => None,
        };
        if let Some((size, form)) = found().filter(|(size, _)| {
            !size.is_empty() && whole_number(code.text_of(size.clone())).is_none()
        }) {
            CAPACITIES.iter().for_each(|most| {
                self.wrap(SmallerArray, size.clone(), &form.replace('#', &most.to_string()))
            });
        }
    }
}
