//! A compiler's warnings on the author's own lines, those likely to matter first.

use judge_model::{CompilerWarning, decode};
use judge_sandbox::Finished;

use crate::Sources;
use crate::lexer::is_word_part;
use crate::tree::text;

/// They are kept among a build's files, so that the cache never has the one without the other.
pub const WARNINGS_FILE: &str = ".warnings.json";
const MOST_WARNINGS: usize = 10;
const MOST_CHARACTERS: usize = 300;

/// What is in the text of those that most often are the cause, in that order.
const LIKELY: [&str; 13] = [
    "no return statement",
    " is used uninitialized",
    "-Warray-bounds",
    "-Waggressive-loop-optimizations",
    "-Wdiv-by-zero",
    "-Woverflow",
    "-Wshift-count",
    "-Wformat",
    "assignment used as truth value",
    "-Wempty-body",
    "-Wunused-value",
    "-Wreturn-",
    "uninitialized",
];
/// And of those that seldom are.
const UNLIKELY: [&str; 5] =
    ["-Wparentheses", "-Wimplicit-int", "-Wsign-compare", "-Wunused", "-Wunknown-pragmas"];

/// With the files' names in the build, and without their lines of code.
pub fn read(finished: &Finished) -> Vec<CompilerWarning> {
    let stdout = finished.stdout.head(64 << 10).unwrap_or_default();
    parse(&decode(&[&stdout, &finished.stderr[..]].concat()))
}

/// As GCC, Clang, javac and rustc write them.
fn parse(text: &str) -> Vec<CompilerWarning> {
    let (mut warnings, mut function, mut above) = (Vec::new(), None, "");
    for line in text.lines() {
        let found = match line.trim_start().strip_prefix("--> ") {
            Some(place) => above.strip_prefix("warning: ").map(|message| (place, message)),
            None if line.starts_with(' ') => None,
            None => line.split_once(": warning: "),
        };
        above = line;
        if let Some((place, message)) = found {
            let mut parts = place.split(':');
            let (file, line) = (parts.next().unwrap_or_default(), parts.next());
            warnings.extend(line.and_then(|it| it.parse().ok()).map(|line| CompilerWarning {
                file: file.trim_start_matches("./").into(),
                line,
                function: function.clone(),
                message: clipped(message),
                code: String::new(),
            }));
        } else if !line.starts_with(' ')
            && ["In ", ": In ", ": At "].iter().any(|it| line.contains(it))
        {
            function = function_name(line);
        }
    }
    warnings
}

/// From `a.cpp: In member function 'int A::solve(int)':`.
fn function_name(heading: &str) -> Option<String> {
    let quoted = heading.split_once("function ")?.1.strip_prefix(['\'', '‘'])?;
    let name = quoted.split(['(', '\'', '’']).next()?.rsplit(|c| !is_word_part(c)).next()?;
    (!name.is_empty()).then(|| clipped(name))
}

/// Those on the author's lines, by the author's numbers. The names are still those of the build.
pub fn of_author(mut warnings: Vec<CompilerWarning>, sources: &Sources) -> Vec<CompilerWarning> {
    let draft = &sources.draft;
    let mut kept = Vec::new();
    for (given, blob) in draft.files.iter().filter(|(name, _)| !draft.jury_files.contains(*name)) {
        let on_it = Vec::from_iter(warnings.extract_if(.., |it| *given == *it.file));
        let Some(own) = sources.own.get(draft.own_name(given)).filter(|_| !on_it.is_empty()) else {
            continue;
        };
        let (source, before) = (text(own), draft.lines_before(draft.own_name(given)));
        if before.is_some() || source == text(blob) {
            let lines = Vec::from_iter(source.lines());
            kept.extend(on_it.into_iter().filter_map(|warning| {
                let line = warning.line.checked_sub(before.unwrap_or_default())?;
                let code = clipped(lines.get(line.checked_sub(1)?)?.trim());
                Some(CompilerWarning { line, code, ..warning })
            }));
        }
    }
    let order =
        |it: &CompilerWarning| (rank(&it.message), it.file.clone(), it.line, it.message.clone());
    kept.sort_by_cached_key(order);
    kept.dedup();
    kept.truncate(MOST_WARNINGS);
    kept
}

fn rank(message: &str) -> usize {
    let among = |signs: &[&str]| signs.iter().position(|sign| message.contains(sign));
    among(&LIKELY).unwrap_or_else(|| LIKELY.len() + among(&UNLIKELY).map_or(0, |at| at + 1))
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[test]
fn each_compilers_form_is_read_and_quoted_code_is_not() {
    let text = "./a.cpp: In member function ‘int A::solve(int)’:\n./a.cpp:3:1: warning: first\n    \
        3 | // b.c:1:1: warning: quoted\na.cpp: At global scope:\na.cpp:4:2: note: no\n\
        A.java:5: warning: [cast] second\nwarning: third\n --> a.rs:6:9\ncc1: warning: nowhere\n\
        ld: a.c:(.text+0x9): warning: linked";
    let shown =
        |it: CompilerWarning| format!("{}:{} {:?} {}", it.file, it.line, it.function, it.message);
    assert_eq!(
        Vec::from_iter(parse(text).into_iter().map(shown)),
        ["a.cpp:3 Some(\"solve\") first", "A.java:5 None [cast] second", "a.rs:6 None third"]
    );
}
