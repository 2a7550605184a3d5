//! A function's arguments as plain lines and back, so that they are learnt and drawn as any input is.

use judge_model::function::{Signature, Value};

/// Of one argument.
#[derive(Clone, Copy, Default)]
struct Form {
    /// How many lists deep its values are: 0, 1 or 2.
    depth: usize,
    is_text: bool,
}

pub struct Arguments(Vec<Form>);

impl Arguments {
    /// With those of the examples that can be written as lines.
    pub fn of(signature: &Signature, examples: &[&str]) -> Option<(Self, Vec<String>)> {
        let calls = Vec::from_iter(
            examples.iter().filter_map(|it| signature.arguments(it.as_bytes()).ok()),
        );
        let mut forms = vec![Form::default(); calls.first()?.len()];
        for (form, mut value) in calls.iter().flat_map(|call| call.iter().enumerate()) {
            let (form, mut depth) = (forms.get_mut(form)?, 0);
            while let Value::List(items) = value {
                depth += 1;
                value = items.first().unwrap_or(&Value::Null);
            }
            form.depth = form.depth.max(depth);
            form.is_text |= matches!(value, Value::Text(_));
        }
        let as_lines = |call: &Vec<Value>| -> Option<String> {
            forms.iter().zip(call).map(|(form, value)| lines(value, form.depth)).collect()
        };
        let examples = calls.iter().filter_map(as_lines).collect();
        Some((Self(forms), examples))
    }

    pub fn to_json(&self, text: &str) -> Option<String> {
        let mut lines = text.lines();
        let mut json = String::new();
        for Form { depth, is_text } in &self.0 {
            let value = |token: &str| match is_text {
                true => Value::Text(token.to_owned().into()),
                false => Value::Number(token.to_owned().into()),
            };
            let list = |line: &str| Value::List(line.split_whitespace().map(value).collect());
            let first = lines.next()?;
            let argument = match depth {
                0 if !first.contains(' ') => value(first),
                1 => list(lines.next()?),
                _ => Value::List(lines.by_ref().take(first.parse().ok()?).map(list).collect()),
            };
            if let Value::List(items) = &argument {
                (*depth > 0 && first.parse() == Ok(items.len())).then_some(())?;
            }
            json += &format!("{argument}\n");
        }
        lines.next().is_none().then_some(json)
    }
}

/// A list has its length in a line before it.
fn lines(value: &Value, depth: usize) -> Option<String> {
    let line = |items: &[Value]| {
        Some(items.iter().map(token).collect::<Option<Vec<_>>>()?.join(" ") + "\n")
    };
    let row = |row: &Value| if let Value::List(items) = row { line(items) } else { None };
    match (value, depth) {
        (_, 0) => line(std::slice::from_ref(value)),
        (Value::List(items), 1) => Some(format!("{}\n{}", items.len(), line(items)?)),
        (Value::List(rows), 2) => {
            Some(format!("{}\n{}", rows.len(), rows.iter().map(row).collect::<Option<String>>()?))
        }
        _ => None,
    }
}

fn token(value: &Value) -> Option<String> {
    match value {
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Text(text) if !text.is_empty() && !text.contains(char::is_whitespace) => {
            Some(text.to_string())
        }
        _ => None,
    }
}
