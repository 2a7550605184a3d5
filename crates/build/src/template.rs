//! Commands with placeholders. They are split into words first and filled in after, so that no
//! file name can add a word or a placeholder.

use std::ffi::OsString;

use judge_model::nearest;

pub const SOURCES: &str = "sources";
const PATHS: [&str; 5] = [SOURCES, "main", "main_class", "binary", "dir"];
const SIZES: [&str; 3] = ["memory_mib", "heap_mib", "stack_mib"];

/// Never empty.
#[derive(Clone, Debug)]
pub struct Template(Vec<String>);

/// Completes the sentence "`run` ...".
#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("has a quote that is never closed")]
    UnclosedQuote,
    #[error("is empty")]
    Empty,
    #[error(
        "starts with the relative path `{0}`; write a name on PATH, an absolute path, or {{binary}} for what the build made"
    )]
    RelativePath(String),
    #[error("has `{0}`, but no shell runs it; use sh -c '...'")]
    ShellSyntax(String),
    #[error("has the unknown placeholder {{{name}}}; the nearest is {{{nearest}}}")]
    UnknownPlaceholder { name: String, nearest: &'static str },
    #[error("must have {{sources}} as a word of its own")]
    SourcesInWord,
}

impl Default for Template {
    fn default() -> Self {
        Self::built_in("{binary}")
    }
}

impl Template {
    pub fn parse(command: &str) -> Result<Self, TemplateError> {
        let words = shlex::split(command).ok_or(TemplateError::UnclosedQuote)?;
        let program = words.first().ok_or(TemplateError::Empty)?;
        if program.contains('/') && !program.starts_with(['/', '{']) {
            return Err(TemplateError::RelativePath(program.clone()));
        }
        for word in &words {
            if ["|", "||", "&&", ";", "<", ">", "2>&1"].contains(&word.as_str()) {
                return Err(TemplateError::ShellSyntax(word.clone()));
            }
            for name in pieces(word).filter_map(|(_, name)| name) {
                let known = PATHS.into_iter().chain(SIZES);
                if !known.clone().any(|known| known == name) {
                    let nearest = nearest(name, known).unwrap_or_default();
                    return Err(TemplateError::UnknownPlaceholder { name: name.into(), nearest });
                }
                if name == SOURCES && word != "{sources}" {
                    return Err(TemplateError::SourcesInWord);
                }
            }
        }
        Ok(Self(words))
    }

    /// A built-in command, which may also have placeholders of our own.
    pub fn built_in(command: &str) -> Self {
        Self(shlex::split(command).expect("the built-in commands are valid"))
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// The program to look up, unless it is one that the build makes.
    pub fn tool(&self) -> Option<&str> {
        Some(self.0[0].as_str()).filter(|word| !word.starts_with('{'))
    }

    pub fn with_tool(mut self, tool: &str) -> Self {
        self.0[0] = tool.into();
        self
    }

    pub fn append(&mut self, arguments: &[String]) {
        self.0.extend_from_slice(arguments);
    }

    /// Before the first source, or at the end.
    pub fn insert(&mut self, arguments: &[String], before_sources: bool) {
        let first = self.0.iter().position(|word| word == "{sources}" || word == "{main}");
        let at = first.filter(|_| before_sources).unwrap_or(self.0.len());
        self.0.splice(at..at, arguments.iter().cloned());
    }

    /// Right after the program's name.
    pub fn prepend(&mut self, argument: String) {
        self.0.insert(1, argument);
    }

    pub fn remove_with_value(&mut self, flag: &str) {
        if let Some(at) = self.0.windows(2).position(|pair| pair[0] == flag) {
            self.0.drain(at..at + 2);
        }
    }

    pub fn remove(&mut self, arguments: &[String]) {
        self.0.retain(|word| !arguments.contains(word));
    }

    /// Tells whether there was such a word.
    pub fn replace(&mut self, old: &str, new: &str) -> bool {
        self.0.iter_mut().find(|word| *word == old).map(|word| *word = new.into()).is_some()
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.0.iter().flat_map(|word| pieces(word)).any(|(_, name)| name == Some(placeholder))
    }

    pub fn fill(
        &self,
        sources: &[OsString],
        value: impl Fn(&str) -> Option<OsString>,
    ) -> Vec<OsString> {
        let expand = |word: &String| match word.as_str() {
            "{sources}" => sources.to_vec(),
            _ => vec![fill_word(word, &value)],
        };
        self.0.iter().flat_map(expand).collect()
    }
}

pub fn fill_word(word: &str, value: impl Fn(&str) -> Option<OsString>) -> OsString {
    let mut filled = OsString::new();
    for (text, name) in pieces(word) {
        filled.push(text);
        filled.push(name.and_then(&value).unwrap_or_default());
    }
    filled
}

pub fn has_placeholder(word: &str) -> bool {
    pieces(word).any(|(_, name)| name.is_some())
}

/// The value of a size placeholder under a memory limit.
pub fn size(name: &str, memory_mib: u64, runtime_mib: u64) -> Option<OsString> {
    // A collector's own tables grow with the heap.
    let heap_mib =
        (memory_mib - memory_mib / 32).saturating_sub(runtime_mib).max(memory_mib / 4).max(8);
    // The JVM refuses a larger one.
    let stack_mib = memory_mib.min(1024);
    let value = match name {
        "memory_mib" => memory_mib,
        "heap_mib" => heap_mib,
        // The JVM asks the host for this much at once, however little it will use.
        "first_heap_mib" => heap_mib.min(1024),
        "heap_hex" => return Some(format!("{:x}", heap_mib << 20).into()),
        "stack_mib" => stack_mib,
        "stack_bytes" => stack_mib << 20,
        _ => return None,
    };
    Some(value.max(1).to_string().into())
}

/// Literal text, each piece with the placeholder that follows it. Braces around anything but a
/// lower-case name are text, as is a shell's `${name}`.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    std::iter::from_fn(move || {
        let word = Some(std::mem::take(&mut rest)).filter(|word| !word.is_empty())?;
        for (start, _) in word.match_indices('{') {
            let Some((name, after)) = word[start + 1..].split_once('}') else { break };
            let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            if is_name && !name.is_empty() && !word[..start].ends_with('$') {
                rest = after;
                return Some((&word[..start], Some(name)));
            }
        }
        Some((word, None))
    })
}

#[test]
fn a_filled_value_is_never_split_or_filled_again() {
    let template = Template::parse("cc '-o{binary}.x {}' ${x} {sources}").unwrap();
    let filled = template.fill(&["a b".into(), "{dir}".into()], |_| Some("{main} z".into()));
    assert_eq!(filled, ["cc", "-o{main} z.x {}", "${x}", "a b", "{dir}"]);
}
