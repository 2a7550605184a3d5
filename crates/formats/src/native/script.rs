//! The `script` of a `[[generate]]` entry: a command on each line, written as for Polygon.

use std::collections::HashSet;
use std::path::Path;

use judge_model::{Call, Diagnostic, NamedPath};
use toml::Spanned;

use super::generated::NO_SIZE;
use super::settings::Settings;
use crate::Result;
use crate::bounds::{Budget, MAX_TESTS};
use crate::languages::SOURCE_EXTENSIONS;

/// Loops may repeat lines that make no test, so the work has a bound of its own.
const MOST_EXPANDED_BYTES: usize = 16 << 20;
const DEEPEST_LOOPS: usize = 8;

/// With its place in the script, from 0.
type Line = (usize, String);
type Refusal = (usize, String);

impl Settings<'_> {
    pub fn script(
        &self,
        name: &str,
        script: &Spanned<String>,
        room: usize,
        budget: &Budget,
    ) -> Result<Vec<(String, Call)>> {
        let refuse = |(index, message): Refusal| self.refuse_line(script, index, message);
        let written = without_comments(script.get_ref());
        let written = Vec::from_iter(written.lines().map(|it| it.trim().to_owned()).enumerate());
        let (mut lines, mut bytes) = (Vec::new(), 0);
        expand(&written, 0, &mut bytes, &mut lines).map_err(refuse)?;
        if lines.is_empty() {
            return Err(self.error(script, "the script has no command"));
        } else if let Some((index, _)) = lines.get(room) {
            let message = format!("this makes more than the limit of {MAX_TESTS} tests");
            return Err(refuse((*index, message)));
        }
        let named = lines.iter().filter_map(|(_, line)| split_target(line).1);
        let named: HashSet<&str> = named.collect();
        let mut free = (1..).map(|it: u32| it.to_string()).filter(|it| !named.contains(&**it));
        let mut tests = Vec::new();
        for (index, line) in &lines {
            let refuse = |message: String| refuse((*index, message));
            let (command, target) = split_target(line);
            let ending = match target {
                None | Some("$") => free.next().unwrap_or_default(),
                Some(own) if own.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) => {
                    own.to_owned()
                }
                Some(_) => {
                    let message = "after `>` comes $, a number or a word; a command makes one test";
                    return Err(refuse(message.into()));
                }
            };
            let call = Call::parse(command, Path::new("")).map_err(|it| refuse(it.to_string()))?;
            let call =
                Call { program: self.generator(&call.program.path).map_err(refuse)?, ..call };
            if call.mentions("{size}") {
                return Err(refuse(NO_SIZE.into()));
            } else if call.arguments.iter().any(|word| [">", ">>", "<", "|"].contains(&&**word)) {
                return Err(refuse("no shell reads this, so only a last `> NAME` works".into()));
            }
            let name = format!("{name}-{ending}");
            budget.spend_on_command(&name, &call).map_err(|it| refuse(it.to_string()))?;
            tests.push((name, call));
        }
        Ok(tests)
    }

    /// Polygon leaves out a generator's folder and extension.
    fn generator(&self, written: &Path) -> std::result::Result<NamedPath, String> {
        let places = [written.to_owned(), Path::new("generators").join(written)];
        let places = places.map(|place| self.folder.path.join(place));
        let sources = places.iter().flat_map(|place| {
            SOURCE_EXTENSIONS.iter().map(move |(ending, _)| place.with_added_extension(ending))
        });
        // A source comes first, since `gen` may be what was once built from `gen.cpp`.
        let shown = written.display();
        match &Vec::from_iter(sources.filter(|it| it.is_file()))[..] {
            [only] => Ok(only.into()),
            [] => places
                .iter()
                .find(|it| it.exists())
                .map(Into::into)
                .ok_or_else(|| format!("there is no generator {shown}, here or in generators/")),
            _ => Err(format!("several files could be the generator {shown}; write its whole path")),
        }
    }

    fn refuse_line(&self, script: &Spanned<String>, index: usize, message: String) -> Diagnostic {
        let typed = self.file.text(script.span());
        // TOML drops a line break that follows the opening quotes.
        let skipped = usize::from(typed.get(3..4) == Some("\n"));
        let before = typed.split_inclusive('\n').take(index + skipped).map(str::len).sum::<usize>();
        let at = script.span().start + before.min(typed.len().saturating_sub(1));
        self.file.error(at..at, message)
    }
}

/// The lines stay where they were.
fn without_comments(mut script: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = script.split_once("<#--")
        && let Some((comment, after)) = rest.split_once("-->")
    {
        kept.extend([before].into_iter().chain(comment.matches('\n')));
        script = after;
    }
    kept + script
}

/// Leaves only commands, with each `<#list A..B as NAME>` written out.
fn expand(
    mut lines: &[Line],
    depth: usize,
    bytes: &mut usize,
    commands: &mut Vec<Line>,
) -> std::result::Result<(), Refusal> {
    let too_long = |index| (index, "the script is over the limit of 16 MiB, written out".into());
    while let [(index, line), rest @ ..] = lines {
        lines = rest;
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let Some((range, variable)) = loop_head(line).filter(|_| depth < DEEPEST_LOOPS) else {
            if ["<#", "</#", "${"].iter().any(|sign| line.contains(sign)) {
                let message = "of FreeMarker, only comments and loops are read: <#list 1..5 as i> and </#list> on lines of their own, and ${i} between them";
                return Err((*index, message.into()));
            }
            commands.push((*index, line.clone()));
            continue;
        };
        let mut open = 1;
        let end = rest.iter().position(|(_, line)| {
            open += i32::from(line.starts_with("<#list")) - i32::from(line == "</#list>");
            open == 0
        });
        let end = end.ok_or((*index, "this loop has no </#list>".into()))?;
        let placeholder = format!("${{{variable}}}");
        for value in range {
            let filled =
                |(index, line): &Line| (*index, line.replace(&placeholder, &value.to_string()));
            let body = Vec::from_iter(rest[..end].iter().map(filled));
            *bytes += body.iter().map(|(_, line)| line.len() + 16).sum::<usize>() + 16;
            if *bytes > MOST_EXPANDED_BYTES {
                return Err(too_long(*index));
            }
            expand(&body, depth + 1, bytes, commands)?;
        }
        lines = &rest[end + 1..];
    }
    Ok(())
}

fn loop_head(line: &str) -> Option<(std::ops::RangeInclusive<i64>, &str)> {
    let (range, variable) = line.strip_prefix("<#list ")?.strip_suffix('>')?.split_once(" as ")?;
    let (first, last) = range.split_once("..")?;
    let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (!range.is_empty()).then_some((range, variable.trim()))
}

/// The command, and what follows its last `>` unless that is within quotes.
fn split_target(line: &str) -> (&str, Option<&str>) {
    match line.rsplit_once('>').map(|(command, target)| (command, target.trim())) {
        Some((command, target)) if !target.is_empty() && !target.contains(['"', '\'']) => {
            (command, Some(target))
        }
        _ => (line, None),
    }
}
