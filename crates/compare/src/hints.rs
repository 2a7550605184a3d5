//! The likely cause of a wrong answer. A hint about the whole output is checked against all of it.

use std::io;

use bstr::ByteSlice;
use judge_files::Blob;
use judge_model::{in_latin, look_alike, pasted_character};

use crate::bytes::{common_prefix, is_blank};
use crate::context::Context;
use crate::decimal::Decimal;
use crate::rules::Rules;
use crate::scan::Kind;
use crate::stream::Stream;
use crate::tolerance::Tolerance;
use crate::unmatched::same_lines;

pub const ONLY_WHITESPACE: &str = "only whitespace differs";
pub const ONLY_CASE: &str = "only the case of letters differs";
/// Looking for the same lines in another order takes memory, so it is tried up to this size.
const MAX_REORDERED: u64 = 256 << 10;
/// The tolerances worth suggesting, as negative powers of ten.
const FINEST: i32 = 12;
const COARSEST: i32 = 2;

pub fn for_content(
    rules: Rules,
    context: &Context,
    expected: &Blob,
    actual: &Blob,
) -> io::Result<Option<String>> {
    let wanted = if context.kind == Kind::Extra { &[] } else { context.expected.token() };
    let found = if context.kind == Kind::Missing { &[] } else { context.actual.token() };
    if let Some(hint) = encoding(expected, actual)?.or_else(|| characters(wanted, found)) {
        return Ok(Some(hint));
    }
    if context.kind != Kind::Token {
        return Ok(None);
    }
    let pair = TokenPair { rules, context, expected, actual };
    for hint in [TokenPair::spacing, TokenPair::order, TokenPair::letter_case, TokenPair::number] {
        if let Some(hint) = hint(&pair)? {
            return Ok(Some(hint));
        }
    }
    Ok(None)
}

pub fn encoding(expected: &Blob, actual: &Blob) -> io::Result<Option<String>> {
    let start = actual.head(3)?;
    let hint = match start[..] {
        [0xEF, 0xBB, 0xBF] => "the output starts with a UTF-8 byte order mark",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the output starts like UTF-16; print UTF-8",
        _ => return Ok(None),
    };
    Ok((expected.head(2)? != start[..2]).then(|| hint.to_owned()))
}

/// Another encoding or a look-alike character, which only one side has.
pub fn characters(wanted: &[u8], found: &[u8]) -> Option<String> {
    // A long piece may have been cut within a character.
    let is_legacy = |side: &[u8]| match side.len() {
        0..64 => !side.is_utf8(),
        length => {
            let start = side.iter().take(3).take_while(|byte| **byte & 0xC0 == 0x80).count();
            str::from_utf8(&side[start..length]).is_err_and(|error| error.error_len().is_some())
        }
    };
    let side = match (is_legacy(wanted), is_legacy(found)) {
        (true, false) => "answer",
        (false, true) if !wanted.is_ascii() => "output",
        _ => return other_alphabet(wanted, found).or_else(|| pasted(wanted, found)),
    };
    Some(format!("the {side} is not UTF-8 here, so the two may be one text in different encodings"))
}

/// Only where the two look the same.
fn other_alphabet(wanted: &[u8], found: &[u8]) -> Option<String> {
    let (wanted, found) = (wanted.to_str().ok()?, found.to_str().ok()?);
    let (old, new) = wanted.chars().zip(found.chars()).find(|(old, new)| old != new)?;
    let (side, letter) = if new.is_ascii() { ("answer", old) } else { ("output", new) };
    let name = look_alike(letter).filter(|_| in_latin(wanted) == in_latin(found))?;
    Some(format!("the {side} has {name} here"))
}

fn pasted(wanted: &[u8], found: &[u8]) -> Option<String> {
    let only_in = |side: &[u8], other: &[u8]| {
        let mut characters: Vec<_> = side.chars().filter(|c| !c.is_ascii()).collect();
        characters.sort_unstable();
        characters.dedup();
        let mut named = characters.into_iter().filter_map(|c| Some((c, pasted_character(c)?)));
        named.find(|(c, _)| other.find_char(*c).is_none()).map(|(_, name)| name)
    };
    let in_output = only_in(found, wanted).map(|name| format!("the output has {name} here"));
    in_output.or_else(|| only_in(wanted, found).map(|name| format!("the answer has {name} here")))
}

/// Two tokens that differ.
struct TokenPair<'a> {
    rules: Rules,
    context: &'a Context,
    expected: &'a Blob,
    actual: &'a Blob,
}

impl TokenPair<'_> {
    fn spacing(&self) -> io::Result<Option<String>> {
        let sides = [&self.context.expected, &self.context.actual];
        if !sides.iter().any(|side| side.bytes.get(side.at).is_some_and(|&byte| is_blank(byte))) {
            return Ok(None);
        }
        if same_without_blanks(Stream::of_blob(self.expected), Stream::of_blob(self.actual))? {
            return Ok(Some("only the spacing differs".into()));
        }
        let [old, new] = sides.map(|side| side.line_at(side.at).0);
        let whole = [old, new].iter().all(|line| !line.clipped_start && !line.clipped_end);
        let same =
            whole && same_without_blanks(Stream::of_bytes(old.text), Stream::of_bytes(new.text))?;
        Ok(same.then(|| "on this line only the spacing differs".into()))
    }

    fn order(&self) -> io::Result<Option<String>> {
        if self.expected.stored_len().max(self.actual.stored_len()) > MAX_REORDERED {
            return Ok(None);
        }
        let same = same_lines(self.rules, &self.expected.to_vec()?, &self.actual.to_vec()?);
        Ok(same.then(|| "the output has the right lines in another order".into()))
    }

    fn letter_case(&self) -> io::Result<Option<String>> {
        let Some((wanted, found)) = self.tokens() else { return Ok(None) };
        let hint = if wanted.eq_ignore_ascii_case(found) {
            let relaxed = Rules { ignore_case: true, ..self.rules };
            let whole = relaxed.accepts(self.expected, self.actual)?;
            if whole { ONLY_CASE } else { "this token differs only in the case of its letters" }
        } else if wanted.to_lowercase() == found.to_lowercase() {
            "this token differs only in case, which can be ignored for A to Z alone"
        } else {
            return Ok(None);
        };
        Ok(Some(hint.into()))
    }

    fn number(&self) -> io::Result<Option<String>> {
        let Some((wanted, found)) = self.tokens() else { return Ok(None) };
        let Some((answer, output)) = Decimal::parse(wanted).zip(Decimal::parse(found)) else {
            return Ok(None);
        };
        let distance = answer.distance_to(&output);
        let is_real = |token: &[u8]| token.find_byteset(b".eE").is_some();
        let error = if distance.absolute == 0.0 {
            "this is the same number, written differently".to_owned()
        } else if !distance.absolute.is_normal()
            || !(is_real(wanted) || is_real(found) || self.rules.tolerance.is_some())
        {
            return Ok(None);
        } else {
            let error = format!("this number is off by {}", rounded(distance.absolute));
            let is_small_share = (f64::MIN_POSITIVE..0.01).contains(&distance.relative);
            if is_small_share && distance.relative < distance.absolute / 10.0 {
                format!("{error} (relative error {})", rounded(distance.relative))
            } else {
                error
            }
        };

        let in_doubles = self.rules.tolerance.is_some_and(|set| set.in_doubles);
        let tolerance = |places: i32| {
            let bound = 10_f64.powi(-places);
            Tolerance { absolute: bound, relative: bound, in_doubles }
        };
        let accepts_all = |places| {
            let relaxed = Rules { tolerance: Some(tolerance(places)), ..self.rules };
            relaxed.accepts(self.expected, self.actual)
        };
        let finest = (COARSEST..=FINEST).rev().find(|&places| tolerance(places).allows(distance));
        let Some(mut places) = finest else { return Ok(Some(error)) };
        let is_one_sided = self.rules.tolerance.is_some_and(|set| set.absolute != set.relative);
        let advice =
            if is_one_sided { "an absolute and relative tolerance" } else { "a tolerance" };
        // Asking the coarsest first spares many passes over an output that no tolerance mends.
        if !accepts_all(COARSEST)? {
            return Ok(Some(format!(
                "{error}; {advice} of 1e-{places} would accept it, but not the whole output"
            )));
        }
        while places > COARSEST && !accepts_all(places)? {
            places -= 1;
        }
        Ok(Some(format!("{error}; {advice} of 1e-{places} would accept the whole output")))
    }

    fn tokens(&self) -> Option<(&[u8], &[u8])> {
        self.context.expected.whole_token().zip(self.context.actual.whole_token())
    }
}

/// `3.3e-7`, `0.25`, `12`.
fn rounded(error: f64) -> String {
    let short: f64 = format!("{error:.1e}").parse().unwrap_or(error);
    let about = if (short / error - 1.0).abs() > 1e-9 { "about " } else { "" };
    if (0.001..1e6).contains(&short) {
        format!("{about}{short}")
    } else {
        format!("{about}{short:e}")
    }
}

fn same_without_blanks(mut left: Stream, mut right: Stream) -> io::Result<bool> {
    loop {
        left.skip_while(is_blank)?;
        right.skip_while(is_blank)?;
        let same = common_prefix(left.window()?, right.window()?);
        if same == 0 {
            return Ok(left.peek()?.is_none() && right.peek()?.is_none());
        }
        left.advance(same);
        right.advance(same);
    }
}
