//! C++ that only an older standard accepts. The jury's is built so, and anyone else is told.

use std::sync::Arc;

use judge_hints::{Fact, Facts};

use crate::catalog::Family;
use crate::signs::matches;
use crate::{BuildError, Builder, Program, Sources};

const FLAG: &str = "-std=gnu++";
/// The newest first.
const STANDARDS: [u32; 4] = [20, 17, 14, 11];
/// Names that a later standard took out of the library.
const REMOVED: [&str; 6] =
    ["gets", "auto_ptr", "random_shuffle", "_function", "bind1st", "bind2nd"];

impl Builder {
    /// Gives `refusal` back, unless the program is the jury's and builds. Of any other, it adds to `facts`.
    pub(crate) fn try_older_standards(
        &self,
        sources: &Sources,
        debug: bool,
        refusal: BuildError,
        facts: &mut Facts,
    ) -> Result<Program, BuildError> {
        let language = &sources.draft.language;
        let words = language.compile.iter().flat_map(|command| command.words());
        let own = words.filter_map(|word| word.strip_prefix(FLAG)?.parse::<u32>().ok()).next_back();
        let (BuildError::Rejected { message, .. }, Some(own)) = (&refusal, own) else {
            return Err(refusal);
        };
        let error = message.lines().find(|line| line.contains(": error: ")).unwrap_or_default();
        // Each try costs a compilation, so the usual mistakes get none.
        let is_usual = error.is_empty()
            || matches(error.as_bytes(), &language.traits.sure_errors)
            || (error.contains("was not declared") && !REMOVED.iter().any(|it| error.contains(it)));
        if language.family != Some(Family::Cpp) || (is_usual && !sources.is_jurys) {
            return Err(refusal);
        }
        let build = |standard: u32| {
            let mut older = sources.clone();
            let language = Arc::make_mut(&mut older.draft.language);
            // So no header is precompiled for a standard that is only tried.
            language.stock_compile = false;
            if let Some(command) = &mut language.compile {
                command.replace(&format!("{FLAG}{own}"), &format!("{FLAG}{standard}"));
            }
            self.build_as_stated(&older, debug)
        };
        let older: Vec<_> = STANDARDS.into_iter().filter(|standard| *standard < own).collect();
        let is_hopeless = |oldest: &u32| {
            matches!(build(*oldest),
            Err(BuildError::Rejected { message, .. }) if message.contains(error))
        };
        if older.last().is_none_or(is_hopeless) {
            return Err(refusal);
        }
        for standard in older {
            match build(standard) {
                Ok(program) if sources.is_jurys => return Ok(program),
                Ok(_) => {
                    let name = format!("cpp{standard}");
                    let choice = self
                        .languages
                        .check_name(&name)
                        .map(|()| format!("; choose that with --language {name}"));
                    let values = [
                        ("older", standard.to_string()),
                        ("newer", own.to_string()),
                        ("choice", choice.unwrap_or_default()),
                    ];
                    facts.add_with(Fact::OlderStandard, values);
                    break;
                }
                Err(BuildError::Rejected { .. }) => {}
                Err(other) => return Err(other),
            }
        }
        Err(refusal)
    }
}
