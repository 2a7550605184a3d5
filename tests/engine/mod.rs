//! The engine as a library, in this process.

mod jobs;
mod searching;
mod snapshots;

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_build::{Environment, Languages, Source};
use judge_cache::Cache;
use judge_engine::{
    Defaults, Handle, Judge, JudgeService, Loader, PreparedProblem, ProblemRequest, ProblemSource,
    Settings, Submission, SubmitOptions,
};
use judge_model::{ByteSize, Cancel, LanguageEntry, Policy, Verdict};
use judge_sandbox::SandboxSettings;

use crate::support::{Folder, JUDGE, eventually, files_below, search_path};

/// A shell script that solves the problem of [`Folder::sum_workspace`].
const SUM: &str = "read a b; echo $((a + b))";

/// A judge with the problem `sum`. A `.sh` file is run on each test, and a `.build` file as its own compiler.
struct Embedded {
    judge: Judge,
    folder: Folder,
}

impl Embedded {
    fn start(slots: usize) -> Self {
        Self::with_cache_of(Cache::USUAL_LIMIT, slots)
    }

    fn with_cache_of(size: ByteSize, slots: usize) -> Self {
        let folder = Folder::sum_workspace().with_own_cache();
        folder.write("problems/sum/problem.toml", "time_limit = 100");
        let language = |extension: &str, compile: &str, run: &str| {
            let entry = LanguageEntry {
                extensions: Some(vec![extension.into()]),
                compile: Some(compile.into()),
                run: Some(run.into()),
                ..LanguageEntry::default()
            };
            (format!("shell-{extension}"), entry)
        };
        let entries = BTreeMap::from([
            language("sh", "", "sh {main}"),
            language("build", "sh {main}", "true"),
        ]);
        let variables = [("PATH".into(), search_path().into())].into();
        let languages = Languages::new(&entries, Environment { variables, home: None }).unwrap();
        let cache = Cache::open(folder.cache(), size).unwrap();
        let settings = Settings {
            solutions: Vec::new(),
            loader: Loader { languages: Arc::new(languages), cache: Arc::new(cache) },
            sandbox: SandboxSettings {
                helper: JUDGE.into(),
                policy: Policy::Preferred,
                slots,
                hidden: Vec::new(),
                temporary_folder: std::env::temp_dir(),
                may_use_cgroup: true,
                highest_landlock_abi: None,
                warm_starts: Default::default(),
            },
            cancel: Cancel::default(),
            observer: None,
        };
        Self { judge: Judge::start(settings).unwrap(), folder }
    }

    fn request(&self, problem: &str) -> ProblemRequest {
        let place = self.folder.path(problem).into();
        let source = ProblemSource::Path { id: "sum".into(), place, prefix: None };
        let library_folders = vec![self.folder.path("near"), self.folder.path("far")];
        ProblemRequest {
            source,
            defaults: Defaults { library_folders, ..Defaults::default() },
            overrides: Vec::new(),
        }
    }

    fn prepare(&self) -> Arc<PreparedProblem> {
        self.prepare_at("problems/sum")
    }

    fn prepare_at(&self, problem: &str) -> Arc<PreparedProblem> {
        self.judge.prepare(&self.request(problem), &mut Vec::new()).unwrap()
    }

    fn submit(&self, name: &str, text: &str) -> Handle {
        self.judge.submit(&self.prepare(), in_memory(name, text), SubmitOptions::default())
    }

    /// Waits until the problem is no longer read for each job.
    fn settled(&self, problem: &str) -> Arc<PreparedProblem> {
        let snapshot = || self.prepare_at(problem).snapshot.clone();
        eventually("it stays loaded", || Arc::ptr_eq(&snapshot(), &snapshot()));
        self.prepare_at(problem)
    }

    fn cache_size(&self) -> u64 {
        files_below(self.folder.cache()).iter().map(|file| file.metadata().unwrap().len()).sum()
    }

    fn write_test(&self, name: &str, input: &str, answer: &str) {
        self.folder.write(format!("problems/sum/tests/{name}.in"), input);
        self.folder.write(format!("problems/sum/tests/{name}.ans"), answer);
    }
}

fn in_memory(name: &str, text: &str) -> Submission {
    let source = Source::Files([(name.into(), text.as_bytes().to_vec().into())].into());
    Submission { source, label: name.into(), contestant: None, language: None }
}

fn verdict(handle: Handle) -> Verdict {
    handle.wait().unwrap().result.verdict
}
