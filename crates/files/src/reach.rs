//! Where the links and includes of another judge's package may lead. It comes from a stranger, and what a compiler
//! reads may be quoted, so only what contests really share is within reach.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_model::Diagnostic;

use crate::{Blob, resolved};

const VERSION_CONTROL: &str = ".git .hg .svn .jj";
/// Where git-annex keeps large files, such as tests.
const ANNEX: &str = ".git/annex/objects";
/// For a copy of a repository that came without its history.
const CONTEST_FILES: &str =
    "contest.yaml problems.yaml judge.toml .gitignore .gitattributes .github";
/// For the home folders of others.
const HOME_FILES: &str = ".ssh .gnupg .bashrc .bash_history .zshrc .profile";
const PROBLEM_FILES: &str = "problem.toml problem.yaml domjudge-problem.ini problem.xml task.yaml \
    task.yaml.orig init.yml config.yaml data tests testdata";
const PRIVATE_FOLDERS: &str = "submissions submission solutions solution sol data testdata tests \
    test input output secret";
/// What another problem may share.
const TOOL_FOLDERS: &str = "input_validators input_format_validators output_validator \
    output_validators answer_validators graders generators gen check cor statement \
    problem_statement testo";
const SOURCES: &str = "h hh hpp hxx h++ inc inl ipp tcc tpp c cc cpp cxx c++ rs py py2 py3 js mjs \
    cjs java kt go pas pp sh ctd viva";
const STATEMENT_FILES: &str = "md tex cls sty bib typ html css pdf png jpg jpeg svg eps asy";

pub struct Reach {
    package: PathBuf,
    repository: Option<PathBuf>,
}

impl Reach {
    /// For an archive's contents, whose links stay inside it.
    pub fn within(package: &Path) -> Self {
        Self { package: resolved(package), repository: None }
    }

    pub fn around(package: &Path, home: Option<&Path>) -> Self {
        let (package, home) = (resolved(package), home.map(resolved));
        let may_be_repository = |folder: &&Path| {
            let is_shared = ["/tmp", "/var/tmp", "/home", "/root"].iter().any(|it| *folder == *it);
            !is_shared
                && folder.parent().is_some_and(|parent| parent != "/home")
                && !home.as_ref().is_some_and(|home| home.starts_with(folder))
                && !has_any(folder, HOME_FILES)
        };
        let above = || package.ancestors().skip(1).take_while(may_be_repository);
        let repository = (above().find(|folder| has_any(folder, VERSION_CONTROL)))
            .or_else(|| above().filter(|folder| has_any(folder, CONTEST_FILES)).last());
        Self { repository: repository.map(Path::to_owned), package }
    }

    /// Test data is never shared.
    pub fn admit_data(&self, path: &Path) -> Result<(), Diagnostic> {
        self.admit(path)?;
        let is_own = real(path)?.starts_with(&self.package);
        if is_own { Ok(()) } else { Err(refusal(path, "as a test's file")) }
    }

    /// `path` must exist.
    pub fn admit(&self, path: &Path) -> Result<(), Diagnostic> {
        let real = real(path)?;
        if let Ok(inner) = real.strip_prefix(&self.package) {
            // A format may name a hidden file, such as `.timelimit`. But a clone's own files are not the package's.
            let is_secret = |name: &OsStr| {
                is_hidden(name)
                    && (is_among(name, VERSION_CONTROL) || path.iter().all(|own| own != name))
            };
            let message = "leads to a hidden file, and is refused";
            return match inner.iter().any(is_secret) && !inner.starts_with(ANNEX) {
                true => Err(Diagnostic::error(message).in_file(path)),
                false => Ok(()),
            };
        }
        self.obstacle(&real).map_or(Ok(()), |what| Err(refusal(path, what)))
    }

    fn obstacle(&self, real: &Path) -> Option<&'static str> {
        let Some(repository) = &self.repository else {
            return Some("which lies in no contest's repository");
        };
        let Ok(inner) = real.strip_prefix(repository) else {
            return Some("and outside the repository around it");
        };
        if self.package.starts_with(real) {
            return Some("to a folder that holds it");
        }
        // The folders that also hold this package may have any name.
        let mut steps = real.ancestors().take_while(|step| !self.package.starts_with(step));
        let is_tool = |problem: &Path| {
            let mut parts = real.strip_prefix(problem).into_iter().flatten();
            parts.next().is_some_and(|first| is_among(first, TOOL_FOLDERS))
                || real.extension().is_some_and(|it| is_among(it, "h hpp"))
        };
        let is_private = |step: &Path| {
            let is_problem = has_any(step, PROBLEM_FILES)
                || (step.is_dir()
                    && step.with_file_name("../judge.toml").exists()
                    && step.parent().is_some_and(|parent| parent.ends_with("problems")));
            step.file_name().is_some_and(|name| is_among(name, PRIVATE_FOLDERS))
                || (is_problem && !is_tool(step))
        };
        let is_shared = || {
            let is_script =
                || Blob::open(real).and_then(|it| it.head(2)).is_ok_and(|it| it == b"#!");
            match real.extension() {
                _ if !real.is_file() => real.is_dir(),
                Some(ending) => is_among(ending, SOURCES) || is_among(ending, STATEMENT_FILES),
                None => is_script(),
            }
        };
        if inner.iter().any(is_hidden) {
            Some("to a hidden file")
        } else if steps.any(is_private) {
            Some("to a submission, or to the data or solutions of another problem")
        } else {
            (!is_shared()).then_some("to what is no source, header, script or statement file")
        }
    }
}

fn real(path: &Path) -> Result<PathBuf, Diagnostic> {
    Path::new(".").join(path).canonicalize().map_err(|error| Diagnostic::unreadable(path, error))
}

fn refusal(path: &Path, what: &str) -> Diagnostic {
    Diagnostic::error(format!("leads outside the package, {what}, and is refused")).in_file(path)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn has_any(folder: &Path, names: &str) -> bool {
    names.split(' ').any(|name| folder.join(name).exists())
}

fn is_among(name: &OsStr, names: &str) -> bool {
    names.split(' ').any(|known| name.eq_ignore_ascii_case(known))
}
