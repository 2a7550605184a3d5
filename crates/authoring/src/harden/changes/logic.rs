//! Mistakes of reasoning: bounds, comparisons, forgotten cases and statements, operators.

use std::ops::Range;

use super::Edits;
use super::Kind::{Comparison, Constant, DroppedCase, DroppedStatement, OffByOne, Operator};

/// Either may be written for the other.
const CONFUSED: [[&str; 2]; 12] = [
    ["min", "max"],
    ["&&", "||"],
    ["and", "or"],
    ["lower_bound", "upper_bound"],
    ["bisect_left", "bisect_right"],
    ["floor", "ceil"],
    ["any", "all"],
    ["break", "continue"],
    ["push_back", "push_front"],
    ["pop_front", "pop_back"],
    ["popleft", "pop"],
    ["pollFirst", "pollLast"],
];
/// The two sides of a board, which samples often have equal.
const SIDES: [[&str; 2]; 5] =
    [["n", "m"], ["h", "w"], ["r", "c"], ["rows", "cols"], ["rows", "columns"]];
/// Without these no test is passed.
const INPUT_AND_OUTPUT: [&str; 16] = [
    "scanf",
    "printf",
    "puts",
    "cin",
    "cout",
    "print",
    "println",
    "writeln",
    "write",
    "input",
    "read",
    "readline",
    "stdin",
    "sync_with_stdio",
    "main",
    "flush",
];

impl Edits<'_> {
    pub(super) fn at_logic(&mut self, at: usize) {
        let code = self.code;
        let (token, one) = (code.token(at), at..at + 1);
        let is_binary = at > 0 && code.ends_operand(at - 1);
        match token {
            "<" | ">" if code.partner(at).is_some() || !is_binary => {}
            "<" | ">" => {
                self.replace(Comparison, one.clone(), format!("{token}="));
                self.wrap(OffByOne, one, if token == "<" { "+ 1 $" } else { "$ 1 +" });
            }
            "<=" | ">=" => {
                self.replace(Comparison, one.clone(), &token[..1]);
                self.replace(Comparison, one, "==");
            }
            "==" => ["<=", ">="].iter().for_each(|new| self.replace(Comparison, one.clone(), *new)),
            "!=" => ["<", ">"].iter().for_each(|new| self.replace(Comparison, one.clone(), *new)),
            "+" | "-" if is_binary => {
                if code.token(at + 1) == "1"
                    && !["*", "/", "<<", "//"].contains(&code.token(at + 2))
                {
                    self.remove(OffByOne, at..at + 2);
                } else {
                    self.replace(Operator, one, if token == "+" { "-" } else { "+" });
                }
            }
            "+=" => self.replace(Operator, one, "="),
            "..=" => self.replace(OffByOne, one, ".."),
            ".." if code.is_rust() && !["]", ")"].contains(&code.token(at + 1)) => {
                self.replace(OffByOne, one, "..=");
                self.wrap(OffByOne, at + 1..code.end_of_operand(at + 1), "$ - 1");
            }
            "range" if code.is_python() && code.token(at + 1) == "(" => self.shorten_range(at + 1),
            "if" | "elif" => self.drop_case(at),
            "while" => {
                self.replace(DroppedCase, one, "if");
                code.condition(at).into_iter().for_each(|it| self.drop_parts(it));
            }
            "abs" | "llabs" | "fabs" | "labs" => self.drop_call(at),
            "sorted" if code.is_python() => self.replace(DroppedStatement, one, "list"),
            "set" if code.is_python() && code.token(at + 2) != ")" => {
                self.replace(DroppedCase, one, "list")
            }
            _ => self.change_number(at),
        }
        if ["min", "max"].contains(&token) {
            self.drop_call(at);
        }
        let other = |[a, b]: &[&'static str; 2]| {
            [(a, b), (b, a)].into_iter().find(|it| *it.0 == token).map(|it| *it.1)
        };
        let is_compared = ["<", "<=", ">=", "==", "..", "-"].contains(&code.before(at))
            || code.before(at.wrapping_sub(1)) == "range";
        let sides = SIDES.iter().filter_map(other).filter(|it| is_compared && code.has(it));
        for new in CONFUSED.iter().filter_map(other).chain(sides) {
            self.replace(Operator, at..at + 1, new);
        }
    }

    fn change_number(&mut self, at: usize) {
        let code = self.code;
        let Ok(value @ 0..100) = code.token(at).parse::<i32>() else { return };
        let (before, after) = (code.before(at), code.token(at + 1));
        let starts_loop = after.starts_with("..")
            || (before == "=" && (3..=4).any(|back| code.before(at.wrapping_sub(back)) == "for"));
        let is_idle = (before == "return" && value == 0)
            || before == "."
            || (value == 1 && ["+", "-"].contains(&before));
        if !is_idle {
            let kind = if starts_loop { OffByOne } else { Constant };
            let others = [value + 1, value - 1].into_iter().filter(|it| *it >= 0);
            others.for_each(|new| self.replace(kind, at..at + 1, new.to_string()));
        }
    }

    /// `open` is the bracket of Python's `range`.
    fn shorten_range(&mut self, open: usize) {
        let code = self.code;
        let Some(close) = code.partner(open).filter(|close| *close > open + 1) else { return };
        match Vec::from_iter(code.outermost(open + 1..close).filter(|it| code.token(*it) == ","))[..]
        {
            [] => {
                ["1, $", "$ - 1"].iter().for_each(|form| self.wrap(OffByOne, open + 1..close, form))
            }
            [comma] => {
                self.wrap(OffByOne, open + 1..comma, "$ + 1");
                self.wrap(OffByOne, comma + 1..close, "$ - 1");
            }
            [first, second, ..] => self.wrap(OffByOne, first + 1..second, "$ + 1"),
        }
    }

    fn drop_case(&mut self, at: usize) {
        let Some(condition) = self.code.condition(at) else { return };
        let constants = match self.code.family {
            judge_build::Family::Python => ["False", "True"],
            judge_build::Family::C => ["0", "1"],
            _ => ["false", "true"],
        };
        constants.iter().for_each(|new| self.replace(DroppedCase, condition.clone(), *new));
        self.drop_parts(condition);
    }

    /// Each of the parts that `and` and `or` join.
    fn drop_parts(&mut self, condition: Range<usize>) {
        let code = self.code;
        let is_joint = |at: &usize| ["&&", "||", "and", "or"].contains(&code.token(*at));
        let joints = Vec::from_iter(code.outermost(condition.clone()).filter(is_joint));
        for (joint, next) in joints.iter().zip(joints.iter().skip(1).chain([&condition.end])) {
            self.remove(DroppedCase, *joint..*next);
        }
        if let Some(first) = joints.first() {
            self.replace(DroppedCase, condition.clone(), code.text_of(first + 1..condition.end));
        }
    }

    /// `abs(a)` becomes `(a)`, `max(a, b)` either of the two, and `a.max(b)` just `a`.
    fn drop_call(&mut self, at: usize) {
        let code = self.code;
        let Some(close) = code.partner(at + 1).filter(|_| code.token(at + 1) == "(") else {
            return;
        };
        let is_qualified = ["Math", "std", "math"].contains(&code.before(at.wrapping_sub(1)));
        if code.before(at) == "." && !is_qualified {
            return self.remove(DroppedCase, at - 1..close + 1);
        }
        let call = if is_qualified { at - 2 } else { at }..close + 1;
        let commas = code.outermost(at + 2..close).filter(|it| code.token(*it) == ",");
        let mut start = at + 2;
        for end in commas.chain([close]) {
            self.replace(DroppedCase, call.clone(), format!("({})", code.text_of(start..end)));
            start = end + 1;
        }
    }

    pub(super) fn drop_statement(&mut self, statement: Range<usize>) {
        let code = self.code;
        let (first, second) = (code.token(statement.start), code.token(statement.start + 1));
        let declares =
            (code.is_variable(statement.start + 1) && statement.len() > 1) || second == "<";
        let is_idle = statement.clone().any(|at| INPUT_AND_OUTPUT.contains(&code.token(at)));
        // Python's first assignment to a name declares it.
        let is_new_name = code.is_python()
            && second == "="
            && (0..statement.start).all(|at| code.token(at) != first);
        if (code.is_variable(statement.start) || ["++", "--", "*"].contains(&first))
            && !declares
            && !is_idle
            && !is_new_name
        {
            self.replace(DroppedStatement, statement, if code.is_python() { "pass" } else { "" });
        }
    }
}
