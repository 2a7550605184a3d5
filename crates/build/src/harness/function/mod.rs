//! The code that calls a function with the values on stdin, and what LeetCode gives a solution unasked.
//!
//! C++ and Java take the types from the solution's own declaration, so `long long` and `int[]` need no mention.

use std::path::{Path, PathBuf};

use judge_model::function::{Signature, Type};
use judge_model::nearest;
use serde_json::json;

use crate::BuildError;
use crate::catalog::Family;
use crate::declarations::Outline;
use crate::layout::{Draft, stem};
use crate::lexer::{is_name, tails, tokens};
use crate::packages::in_package;
use crate::tree::{FileTree, is_code, text};

/// Names the file for the result. Without it, the result is printed.
pub const RESULT_VARIABLE: &str = "JUDGE_RESULT";
pub const RESULT_FILE: &str = ".result";
/// Has a Python solution called on many inputs. `call.py` has the format.
pub const SHARED_VARIABLE: &str = "JUDGE_SHARED";
pub const PYTHON_CALL: (&str, &str) = (".call.py", include_str!("call.py"));
const CPP_CALL: &str = ".call.cpp";

/// Those that `join` takes.
pub const FUNCTION_FAMILIES: [Family; 4] =
    [Family::Python, Family::JavaScript, Family::Cpp, Family::Java];

pub fn join(draft: &mut Draft, signature: &Signature) -> Result<(), BuildError> {
    let join = match draft.language.family {
        Some(Family::Python) => join_python,
        Some(Family::JavaScript) => join_javascript,
        Some(Family::Cpp) => join_cpp,
        Some(Family::Java) => join_java,
        _ => {
            return Err(BuildError::rejected(format!(
                "this problem asks for a function in Python, JavaScript, C++ or Java, and this is {}",
                draft.language.name
            )));
        }
    };
    let code = Code::of(draft);
    let name = &signature.name;
    if !code.has(&[name]) {
        let words = code.words();
        let called =
            tails(&words).filter(|at| at.get(1) == Some(&"(") && is_name(at[0])).map(|at| at[0]);
        let near = nearest(name, called)
            .filter(|it| strsim::jaro_winkler(&it.to_lowercase(), &name.to_lowercase()) > 0.85);
        let hint = near.map(|near| format!("it has `{near}`; the name must be exactly `{name}`"));
        let message =
            format!("it defines no function `{name}`, and no class Solution with that method");
        return Err(BuildError::Rejected { message, hint });
    }
    join(draft, signature, &code);
    Ok(())
}

/// To the one that defines the function, or else one that names it.
pub fn narrow_entries(sources: &mut Vec<(&PathBuf, Option<Family>)>, files: &FileTree, name: &str) {
    let rank = |(file, family): &(&PathBuf, Option<Family>)| {
        let source = text(&files[*file]);
        let words = tokens(&source, family.unwrap_or(Family::C));
        let is_defined = tails(&words).any(|at| match at {
            ["def" | "function" | "var" | "let" | "const", it, ..] => *it == name,
            [_, it, "(", rest @ ..] if *it == name && *family != Some(Family::Python) => {
                let after = rest.iter().skip_while(|word| **word != ")").nth(1);
                matches!(after, Some(&("{" | "const" | "throws" | "noexcept")))
            }
            _ => false,
        });
        (!is_defined, !words.contains(&name), !stem(file).eq_ignore_ascii_case("solution"))
    };
    let ranks: Vec<_> = sources.iter().map(rank).collect();
    let (best, mut each) = (ranks.iter().min(), ranks.iter());
    sources.retain(|_| each.next() == best);
    // None has it, which `join` will say.
    sources.truncate(if best.is_some_and(|it| it.1) { 1 } else { usize::MAX });
}

/// Whether the calling code will look for sortedcontainers or lodash.
pub fn offers_packages(draft: &Draft) -> bool {
    let code = Code::of(draft);
    code.words().iter().any(|word| word.starts_with("Sorted")) || code.has(&["_", "."])
}

/// A compiler's text, less the line that says how it came to the solution.
pub fn tidied(text: &str) -> String {
    let is_ours = |line: &&str| {
        line.trim_start()
            .strip_prefix("In file included ")
            .unwrap_or(line.trim_start())
            .starts_with(&format!("from ./{CPP_CALL}:"))
    };
    Vec::from_iter(text.split('\n').filter(|line| !is_ours(line))).join("\n")
}

fn join_python(draft: &mut Draft, signature: &Signature, _: &Code) {
    add_script(draft, signature, PYTHON_CALL.0, PYTHON_CALL.1);
}

fn join_javascript(draft: &mut Draft, signature: &Signature, _: &Code) {
    add_script(draft, signature, ".call.cjs", include_str!("call.cjs"));
    add(draft, ".queues.cjs", include_str!("queues.cjs"));
}

fn add_script(draft: &mut Draft, signature: &Signature, name: &str, script: &str) {
    let types = signature.parameters.iter().flatten().map(|it| &it.kind);
    let settings = json!({
        "file": draft.entry.file_name().map(|it| it.to_string_lossy()),
        "name": signature.name,
        "parameters": Vec::from_iter(types),
        "returns": signature.returns,
    });
    add(draft, ".call.json", settings.to_string());
    draft.launcher = Some(add(draft, name, script));
}

fn join_cpp(draft: &mut Draft, signature: &Signature, code: &Code) {
    const ALL_HEADERS: &str = "#include <bits/stdc++.h>";
    let (solution, name) = (draft.entry.clone(), &signature.name);
    let defines = |name| {
        ["struct", "class"].iter().any(|word| {
            code.has(&[word, name, "{"])
                || code.has(&[word, name, ":"])
                || code.has(&[word, name, "final"])
        })
    };
    let has_class = defines("Solution");
    let mut head = format!("{ALL_HEADERS}\n");
    // Code with includes of its own was written without it, and its names may clash with the library's.
    if has_class || !code.has(&["#", "include"]) {
        head += "using namespace std;\n";
    }
    for (node, flag) in [("ListNode", "JUDGE_OWN_LIST_NODE"), ("TreeNode", "JUDGE_OWN_TREE_NODE")] {
        head.extend(defines(node).then(|| format!("#define {flag}\n")));
    }
    if let Some(parameters) = &signature.parameters {
        let types = Vec::from_iter((0..parameters.len()).map(|at| format!("A{at}")));
        let declared = String::from_iter(types.iter().map(|it| format!(", class {it}")));
        head += &format!(
            "#define JUDGE_TYPES {declared}\n#define JUDGE_PARAMETERS {}\n",
            types.join(", ")
        );
    }
    let (file, scope) = (
        solution.file_name().unwrap_or_default().display(),
        if has_class { "Solution" } else { "" },
    );
    let judged = judged_by(signature);
    // A compiler that refuses the last line shows its comment.
    let call = format!(
        "{head}#include \".call.hpp\"\n#define main judge_own_main\n#include \"{file}\"\n#undef main\n\
         signed main() {{\n    judge_call::run<judge_call::Judged::{judged}>(&{scope}::{name}); \
         // It must be public, and the only one with the parameters that the problem asks for.\n}}\n"
    );
    // Named only once, it can come precompiled.
    let own = draft.text(&solution);
    let is_all =
        |line: &str| line.split_whitespace().collect::<String>() == ALL_HEADERS.replace(' ', "");
    if own.lines().any(is_all) && !own.contains(char::REPLACEMENT_CHARACTER) {
        let lines = own.split('\n').map(|line| if is_all(line) { "" } else { line });
        draft.files.insert(solution, Vec::from_iter(lines).join("\n").into_bytes().into());
    }
    add(draft, ".call.hpp", include_str!("call.hpp"));
    draft.entry = add(draft, CPP_CALL, call);
    draft.units.insert(0, draft.entry.clone());
    draft.drop_other_programs();
}

fn join_java(draft: &mut Draft, signature: &Signature, code: &Code) {
    const IMPORTS: &str = "import java.math.*; import java.util.*; import java.util.function.*; import java.util.stream.*;";
    let mut classes = Vec::new();
    let package = Outline::of(&draft.text(&draft.entry), Family::Java).package;
    for name in draft.units.clone() {
        let source = draft.text(&name);
        let outline = Outline::of(&source, Family::Java);
        if outline.package == package {
            // On the first line, so that the others keep their numbers.
            let source = format!("{IMPORTS}{}", in_package(&source, &[], Family::Java));
            draft.files.insert(name, source.into_bytes().into());
            classes.extend(outline.types);
        }
    }
    for (class, source) in [
        ("ListNode", include_str!("ListNode.java")),
        ("TreeNode", include_str!("TreeNode.java")),
        ("Pair", include_str!("Pair.java")),
    ] {
        if code.has(&[class]) && !classes.iter().any(|it| it == class) {
            let unit = add(draft, &format!("{class}.java"), source);
            draft.units.push(unit);
        }
    }
    classes.sort_by_key(|class| class != "Solution");
    let (name, classes, judged) = (&signature.name, classes.join(" "), judged_by(signature));
    let main = format!(
        "public class JudgeMain {{ public static void main(String[] unused) throws Throwable {{ \
         JudgeCall.run(\"{name}\", \"{classes}\", \"{judged}\"); }} }}"
    );
    let call = add(draft, "JudgeCall.java", include_str!("JudgeCall.java"));
    draft.entry = add(draft, "JudgeMain.java", main);
    draft.units.extend([call, draft.entry.clone()]);
}

/// A solution's `void` decides only where the signature asks for no result.
fn judged_by(signature: &Signature) -> &'static str {
    match signature.returns {
        _ if signature.changes_in_place() => "ByArgument",
        Type::Any | Type::None => "AsDeclared",
        _ => "ByResult",
    }
}

/// Beside the entry.
fn add(draft: &mut Draft, name: &str, text: impl Into<String>) -> PathBuf {
    let name = draft.entry.with_file_name(name);
    draft.files.insert(name.clone(), text.into().into_bytes().into());
    name
}

/// All of the solution's own.
struct Code {
    text: String,
    family: Family,
}

impl Code {
    fn of(draft: &Draft) -> Self {
        let is_own = |name: &Path| {
            (is_code(name) || draft.language.is_source(name)) && !stem(name).starts_with('.')
        };
        let files = draft.files.iter().filter(|(name, _)| is_own(name));
        let text = files.map(|(_, blob)| text(blob) + "\n").collect();
        Self { text, family: draft.language.family.unwrap_or(Family::C) }
    }

    fn words(&self) -> Vec<&str> {
        tokens(&self.text, self.family)
    }

    fn has(&self, wanted: &[&str]) -> bool {
        self.words().windows(wanted.len()).any(|at| at == wanted)
    }
}
