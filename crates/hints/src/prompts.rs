//! Takes a program's prompts and labels out of its output, to see whether they are all that is wrong.

use crate::Token;

const MOST_PROMPTS: usize = 50;
const LONGEST_QUOTE: usize = 60;
const REQUESTS: [&str; 4] = ["enter", "type", "give", "please"];

/// What is left of `output`, and the first text that was taken out. `None` if there is none to take.
pub fn without_prompts(code: &[Token], answer: &str, output: &str) -> Option<(String, String)> {
    let strings = code.iter().filter(|it| it.text.starts_with(['"', '\'']));
    let pieces = strings.flat_map(|it| fixed_parts(it.text.trim_matches(['"', '\''])));
    // A lone word, such as `NO`, is more likely a wrong answer.
    let is_prompt = |it: &&str| {
        it.contains(char::is_alphabetic) && (it.ends_with([':', '?', '=']) || it.contains(' '))
    };
    // So is a whole line, such as `not prime`, unless it asks for something.
    let is_answer = |it: &str| {
        let asks = |word: &str| REQUESTS.iter().any(|it| it.eq_ignore_ascii_case(word));
        !it.ends_with([':', '?', '='])
            && !it.split(' ').any(asks)
            && output.lines().any(|line| line.trim() == it)
    };
    let pieces = pieces.map(str::trim).filter(is_prompt).take(MOST_PROMPTS);
    let pieces = pieces.filter(|it| !is_answer(it));
    let mut prompts =
        Vec::from_iter(pieces.filter(|it| output.contains(it) && !answer.contains(it)));
    prompts.sort_by_key(|it| std::cmp::Reverse(it.len()));
    let first = prompts.iter().min_by_key(|it| output.find(**it))?.chars().take(LONGEST_QUOTE);
    Some((prompts.iter().fold(output.into(), |rest, it| removed(&rest, it)), first.collect()))
}

/// Those between its escapes and the places for values, such as `%5d` and `{n}`.
fn fixed_parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(at) = text.find(['\\', '%', '{']) {
        parts.push(&text[..at]);
        let (sign, rest) = text[at..].split_at(1);
        let is_last = |c: char| match sign {
            "%" => c == '%' || (c.is_ascii_alphabetic() && c != 'l'),
            "{" => c == '}',
            _ => true,
        };
        text = rest.split_once(is_last).map_or("", |(_, after)| after);
    }
    parts.push(text);
    parts
}

/// With the number that follows it in `Enter number 2:`.
fn removed(output: &str, prompt: &str) -> String {
    let mut parts = output.split(prompt);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |kept, after| {
        let past_number = after.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
        kept + past_number.strip_prefix([':', '?']).unwrap_or(after)
    })
}

#[test]
fn only_text_of_the_source_that_the_answer_lacks_is_taken_out() {
    let token = |text: &str| Token { text: text.into(), file: "".into(), line: 1, is_sure: true };
    let code =
        [r#""Enter number %d: ""#, r#""\nSum: %lld""#, "'Case {n} of all'", "'NO'"].map(token);
    let rest = |output| without_prompts(&code, "7 of all", output);
    let expected = ("  \n 7 of all".into(), "Enter number".into());
    assert_eq!(rest("Enter number 1: Enter number 2: \nSum: 7 of all"), Some(expected));
    assert_eq!(rest("NO 7 of all"), None);
}
