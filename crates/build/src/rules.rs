//! What a problem says about a program's language, size and text.

use std::path::Path;
use std::sync::Arc;

use judge_model::{Building, ByteSize, Constants, PYTHON_2, asks_for_python_2};

use crate::BuildError;
use crate::catalog::Family;
use crate::languages::Languages;
use crate::layout::{Draft, stem};
use crate::tree::{FileTree, is_binary};

pub fn choose_python(draft: &mut Draft, languages: &Languages) -> Result<(), BuildError> {
    if draft.language.name != Family::Python.name() {
        return Ok(());
    }
    if asks_for_python_2(draft.text(&draft.entry).as_bytes()) {
        draft.language = languages.named(PYTHON_2)?.clone();
    } else if let Ok(pypy) = languages.named("pypy")
        && pypy.run.tool().is_some_and(|tool| languages.environment.has(tool))
    {
        draft.language = pypy.clone();
    }
    Ok(())
}

/// With the symbol that CMS defines, in place of that of other judges.
pub fn define_eval(draft: &mut Draft) {
    let language = Arc::make_mut(&mut draft.language);
    let (command, usual, own) = match (language.family, &mut language.compile) {
        (Some(Family::C | Family::Cpp), Some(compile)) => (compile, "-DONLINE_JUDGE", "-DEVAL"),
        (Some(Family::Pascal), Some(compile)) => (compile, "-dONLINE_JUDGE", "-dEVAL"),
        (Some(Family::Rust), Some(compile)) => (compile, "--cfg=ONLINE_JUDGE", "--cfg=EVAL"),
        (Some(Family::Java | Family::Kotlin), _) => {
            language.run.replace("-DONLINE_JUDGE=true", "-Deval=true");
            return;
        }
        _ => return,
    };
    if !command.replace(usual, own) {
        command.append(&[own.into()]);
    }
}

/// Puts the problem's text before and after the solution's.
pub fn surround(draft: &mut Draft, building: &Building) {
    let extension = draft.language.source_extensions().next().unwrap_or_default();
    let Some([before, after]) = building.surroundings.get(extension) else { return };
    // After a `#line`, GCC would quote the problem's lines in place of the solution's.
    let before = if before.is_empty() { String::new() } else { format!("{before}\n") };
    if let Some(blob) = draft.files.get_mut(&draft.entry) {
        let own = blob.to_vec().unwrap_or_default();
        *blob = [before.as_bytes(), &own, b"\n", after.as_bytes()].concat().into();
        draft.lines_before = Some(before.matches('\n').count());
    }
}

/// Refuses a solution in a language or of a size that the problem rules out.
pub fn admit(draft: &Draft, building: &Building) -> Result<(), BuildError> {
    let language = &draft.language;
    if let Some(allowed) =
        building.allowed_languages.as_ref().filter(|_| !language.is_allowed_by(building))
    {
        let (allowed, name) = (allowed.join(", "), &language.name);
        return Err(BuildError::rejected(format!("this problem allows {allowed}, and not {name}")));
    }
    let size = ByteSize(draft.files.values().map(|blob| blob.stored_len()).sum());
    let Some(limit) = building.code_limit.filter(|limit| size > *limit) else { return Ok(()) };
    Err(BuildError::rejected(format!("the source is {size}, over this problem's limit of {limit}")))
}

/// `stated` names a file, or a JVM class.
pub fn is_entry_point(source: &Path, stated: &str) -> bool {
    let class = stated.rsplit('.').next().unwrap_or(stated);
    let stem = stem(source);
    source == Path::new(stated) || stem == class || format!("{stem}Kt").eq_ignore_ascii_case(class)
}

/// Only the problem's own programs do: in anyone else's, `{{n}}` is code.
pub fn takes_constants(program: &Path, constants: &Constants) -> bool {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    !constants.values.is_empty()
        && real(program).zip(real(&constants.folder)).is_some_and(|(at, top)| at.starts_with(top))
}

pub fn fill_constants(files: &mut FileTree, constants: &Constants) -> Result<(), BuildError> {
    for (name, blob) in files.iter_mut().filter(|_| !constants.values.is_empty()) {
        if let Some(bytes) = blob.to_vec().ok().filter(|bytes| !is_binary(bytes)) {
            let refusal = |error| BuildError::Unusable(format!("{} {error}", name.display()));
            *blob = constants.fill(&bytes).map_err(refusal)?.into();
        }
    }
    Ok(())
}
