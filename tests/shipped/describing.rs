//! `judge completions`, `judge man` and `judge schema`, each given to the program that is meant to read it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, REPOSITORY, Ran};

fn run(folder: &Folder, program: &str, arguments: &[&str]) -> Ran {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder.path("")).env("HOME", folder.path(""));
    Ran::from(command.stdin(Stdio::null()).output().unwrap()).exits(0)
}

fn save(folder: &Folder, arguments: &str, name: &str) {
    folder.write(name, folder.judge(arguments).exits(0).stdout);
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let folder = Folder::new();
    for arguments in ["man", "completions bash", "schema problem"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::from(folder.command(arguments).stdout(full).output().unwrap());
        ran.exits(3).says("cannot be written");
        let (_, closed) = std::io::pipe().unwrap();
        let ran = Ran::from(folder.command(arguments).stdout(closed).output().unwrap());
        assert_eq!(ran.exits(0).stderr, "");
    }
}

#[test]
fn json_holds_the_same() {
    let folder = Folder::new();
    assert_eq!(folder.json("man", 0)["text"], folder.judge("man").stdout);
    assert_eq!(folder.json("schema judge", 0), folder.judge("schema judge").json());
}

#[test]
fn every_key_of_the_settings_files_is_described() {
    fn check(schema: &Value) -> usize {
        let keys = schema["properties"].as_object().into_iter().flatten();
        let described = keys.map(|(name, key)| {
            assert!(key["description"].is_string(), "{name} has no description");
            1 + check(key) + check(&key["items"]) + check(&key["additionalProperties"])
        });
        described.sum()
    }
    for subject in ["judge", "problem"] {
        assert!(check(&Folder::new().json(&format!("schema {subject}"), 0)) > 15);
    }
}

/// Those that `--help` lists.
fn commands(help: &str) -> BTreeSet<&str> {
    let rows = help.split("Options:").next().unwrap().lines();
    rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next()).collect()
}

#[test]
fn help_has_every_command_under_a_job_with_its_guide() {
    let folder = Folder::new();
    let help = folder.judge("--help").exits(0).stdout;
    let script = folder.judge("completions fish").stdout;
    let offers = script.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let all = offers.filter_map(|line| line.split('"').nth(3));
    assert_eq!(commands(&help), all.filter(|name| *name != "help").collect());
    assert!(commands(&help).contains("listen"));

    let guides = help.lines().filter_map(|line| line.strip_suffix(".md)")?.split('(').nth(1));
    let exists = |guide: &&str| Path::new(REPOSITORY).join(format!("{guide}.md")).is_file();
    assert_eq!(guides.filter(exists).count(), 6);
    assert_eq!(help.split("Options:").next().unwrap().lines().find(|line| line.len() > 80), None);
    assert_eq!(folder.judge("").exits(2).stderr.lines().count(), help.lines().count());
}

#[test]
#[ignore = "needs man"]
fn the_man_page_has_every_command_and_option() {
    let folder = Folder::new();
    save(&folder, "man", "judge.1");
    let page =
        run(&folder, "env", &["LC_ALL=C", "MANWIDTH=100", "man", "--warnings", "-l", "judge.1"]);
    assert_eq!(page.stderr, "");
    let help = folder.judge("--help").stdout;
    for command in commands(&help) {
        let heading = format!("\nJUDGE {}\n", command.to_uppercase());
        let (_, section) = page.stdout.split_once(&heading).expect(command);
        let section = section.split("\nJUDGE ").next().unwrap();
        let own = folder.judge(&format!("{command} -h")).stdout;
        let options = own.split_whitespace().filter(|word| word.starts_with("--"));
        for option in options.filter(|option| !help.contains(option)) {
            assert!(section.contains(option), "{command} lacks {option}");
        }
    }
    page.says("EXIT STATUS").says("JUDGE_CACHE_DIR").says("JUDGE CACHE CLEAN").says("--color");
}

#[test]
fn bash_completes() {
    let folder = Folder::new();
    save(&folder, "completions bash", "script");
    let script = r#"source ./script; COMP_WORDS=(judge "$@"); COMP_CWORD=$#
        _judge judge "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in
        [("lis", "listen\n"), ("test --fail", "--fail-fast\n"), ("test --compare ex", "exact\n")]
    {
        let arguments: Vec<_> = ["-c", script, "--"].into_iter().chain(typed.split(' ')).collect();
        assert_eq!(run(&folder, "bash", &arguments).stdout, offered);
    }
}

#[test]
#[ignore = "needs fish"]
fn fish_completes() {
    let folder = Folder::new();
    save(folder.write("mine.cpp", ""), "completions fish", "script");
    let script = "source script; for typed in lis 'test --fail' 'test --compare ex' 'test min'
        complete -C \"judge $typed\"; end";
    let ran = run(&folder, "fish", &["--no-config", "-c", script]);
    assert_eq!(ran.stderr, "");
    ran.says("listen").says("--fail-fast").says("exact").says("mine.cpp");
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes() {
    let folder = Folder::new();
    save(folder.write("mine.cpp", ""), "completions zsh", "functions/_judge");
    // zsh completes only at a terminal. There, `judge` just prints what its line was completed to.
    let setup = "fpath=($PWD/functions $fpath); autoload compinit; compinit -uD
        judge() { print -r -- \"$*\" >> completed }";
    let script = r#"zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell 'source ./setup' ; zpty -w shell $'judge lis\t'
        zpty -w shell $'judge test --fail\t--compare ex\tmin\t'; zpty -w shell exit
        while zpty -r shell line; do :; done; cat completed"#;
    let ran = run(folder.write("setup", setup), "timeout", &["60", "zsh", "-fc", script]);
    assert_eq!(ran.stdout, "listen\ntest --fail-fast --compare exact mine.cpp\n");
}

/// For each document, the validator's first complaint.
fn complaints(subject: &str, documents: &[Value]) -> Vec<Option<String>> {
    const VALIDATE: &str = "
import json, jsonschema
schema = json.load(open('schema'))
kind = jsonschema.validators.validator_for(schema, default=None)
kind.check_schema(schema)
errors = (next(kind(schema).iter_errors(it), None) for it in json.load(open('documents')))
print(json.dumps([error and error.message for error in errors]))
";
    let folder = Folder::new();
    save(&folder, &format!("schema {subject}"), "schema");
    folder.write("documents", json!(documents).to_string());
    serde_json::from_value(run(&folder, "/usr/bin/python3", &["-c", VALIDATE]).json()).unwrap()
}

fn from_toml(text: &str) -> Value {
    json!(text.parse::<toml::Table>().expect(text))
}

/// Both the schema and judge accept each of `good`, and refuse each of `bad`. `;` stands for a line break.
fn assert_agreement(subject: &str, file: &str, good: &[&str], bad: &[&str]) {
    let texts: Vec<_> = good.iter().chain(bad).map(|text| text.replace("; ", "\n")).collect();
    let documents: Vec<_> = texts.iter().map(|text| from_toml(text)).collect();
    let folder = Folder::sum_workspace();
    folder.write("problems/sum/p.py", "");
    for (index, complaint) in complaints(subject, &documents).into_iter().enumerate() {
        let (text, is_good) = (&texts[index], index < good.len());
        assert_eq!(complaint.is_none(), is_good, "the schema on {text}: {complaint:?}");
        // The selection is looked at after the files are read, and before anything runs.
        let ran = folder.write(file, text).judge("test problems/sum/p.py --only none").exits(2);
        assert_eq!(
            !ran.stderr.contains(&format!("error: {file}:")),
            is_good,
            "{text}: {}",
            ran.stderr
        );
    }
}

#[test]
#[ignore = "needs python3-jsonschema"]
fn the_schema_of_judge_toml_agrees_with_judge() {
    let good = [
        "",
        "jobs = 1024; sandbox = 'off'; layout = 'by-problem'",
        "[defaults]; time_limit = 2; wall_limit = '1.5 Min'; memory_limit = 0.5; output_limit = ' 1e1kb'",
        "[tools]; time_limit = '.5'; memory_limit = '2GiB'; include = ['problems']",
        "[languages.cpp]; extensions = ['.cc']; time_multiplier = 3; readable = ['/opt']",
        "[languages.cpp]; flags = '-Wall -O3'; [languages.c]; flags = ['-Wall']",
        "[listen]; template = 'start.cpp'",
        "roster = 'a.csv'; adjustments = 'b.csv'; time_zone = '+01:00'; [[rounds]]; name = 'a'; problems = ['sum']",
        "[[rounds]]; name = 'a'; problems = { sum = 2.5 }; rules = 'ICPC'; due = '2027-01-17'; late = { days = 1 }; counts = 'last'; reveal = 'after-due'; freeze = '1h'",
    ];
    let bad = [
        "job = 1",
        "jobs = 0",
        "jobs = '2'",
        "sandbox = 'on'",
        "[defaults]; time_limit = '2 weeks'",
        "[defaults]; time_limit = '0.0s'",
        "[defaults]; time_limit = 86401",
        "[defaults]; memory_limit = '1s'",
        "[defaults]; memory_limit = 268435456",
        "[defaults]; memory_limit = -1",
        "[tools]; wall_limit = 1",
        "[languages.cpp]; flags = 1",
        "[languages.cpp]; extensions = ['*.cc']",
        "[languages.cpp]; readable = ['opt']",
        "[languages.cpp]; time_multiplier = 0",
        "[listen]; port = 1",
        "[[rounds]]; name = 'a'",
        "[[rounds]]; name = 'a'; problems = 'sum'",
        "[[rounds]]; name = 'a'; problems = ['sum']; due = '2027-01-17'; late = { per_day = 2 }",
    ];
    assert_agreement("judge", "judge.toml", &good, &bad);
}

#[test]
#[ignore = "needs python3-jsonschema"]
fn the_schema_of_problem_toml_agrees_with_judge() {
    let good = [
        "",
        "title = 'T'; url = 'https://site.example/'; scoring = 'min'; input_file = '.in'; passes = 1",
        "[expect]; 'p.py' = 'wa'",
        "[expect]; 'p.py' = ['TLE', 'RE']",
        "[compare]; mode = 'lines'; tolerance = 0; unordered = false",
        "passes = 2; [checker]; program = 'p.py'; protocol = 'kattis'; points_scale = 10",
        "[interactor]; program = 'p.py'; [compare]",
        "scoring = 'sum'; [[groups]]; name = 'g'; points = 1.5; tests = ['*']",
        "[[generate]]; name = 'secret/r'; command = 'p.py {seed}'; count = 2",
        "[compare]; prompts = 'ignore'",
        "points = 30; [[tests]]; name = 'sample/9'; input = '1 2'; output = 3; args = ['-n', 1]",
        "[[tests]]; name = '1'; files = ['p.py']; hint = 'h'; points = 2.5",
        "[graders]; python = ['p.py']; [stress]; generator = 'p.py {size}'",
    ];
    let bad = [
        "titel = 'T'",
        "url = 1",
        "time_limit = true",
        "scoring = 'max'",
        "validator = ''",
        "references = 'p.py'",
        "input_file = 'a/b'",
        "output_file = '..'",
        "passes = 2",
        "passes = 101; [checker]; program = 'p.py'",
        "[expect]; 'p.py' = 'JE'",
        "[expect]; 'p.py' = []",
        "[compare]; mode = 'foreign'",
        "[compare]; tolerance = -1",
        "[compare]; unordered = true; rel_tolerance = 0.1",
        "[compare]; [checker]; program = 'p.py'",
        "[checker]",
        "[checker]; program = 'p.py'; protocol = 'hustoj'",
        "[checker]; program = 'p.py'; points_scale = 0",
        "[interactor]; program = 'p.py'; protocol = 'cms'",
        "[interactor]; program = 'p.py'; protocol = 'kattis'; [compare]",
        "input_file = 'in'; [interactor]; program = 'p.py'",
        "output_only = true; [interactor]; program = 'p.py'",
        "output_only = true; passes = 2; [checker]; program = 'p.py'",
        "scoring = 'all'; [[groups]]; name = 'g'; tests = ['*']",
        "[[groups]]; name = 'g'; points = -1; tests = ['*']",
        "[[groups]]; name = 'g'; tests = []",
        "[[groups]]; points = 1",
        "[[generate]]; name = '../r'; command = 'p.py'",
        "[[generate]]; name = 'r'; command = 'p.py {size}'",
        "[[generate]]; name = 'r'; command = 'p.py'; count = 0",
        "[stress]; generator = 'p.py'; max_size = 0",
        "points = -1",
        "[compare]; prompts = true",
        "input_file = 'in'; [compare]; prompts = 'ignore'",
        "[[tests]]; name = '../9'; output = 3",
        "[[tests]]; name = '9'; input = [1]; output = 3",
        "[[tests]]; name = '1'; args = '-n'",
        "[[tests]]; name = '1'; files = ['']",
        "[[tests]]; name = '1'; points = -1",
        "[unit_tests]",
        "[unit_tests]; files = 'p.py'",
        "[unit_tests]; files = ['p.py']; module = ''",
        "[unit_tests]; files = ['p.py']; [compare]",
    ];
    assert_agreement("problem", "problems/sum/problem.toml", &good, &bad);
}

#[test]
#[ignore = "needs python3-jsonschema"]
fn the_bundled_files_and_the_templates_are_valid() {
    let root = Path::new(REPOSITORY);
    let problems = fs::read_dir(root.join("problems")).unwrap().map(|entry| entry.unwrap().path());
    for (subject, folders) in [("judge", vec![root.to_owned()]), ("problem", problems.collect())] {
        let folders = folders.into_iter().chain([root.join("src/templates")]);
        let texts =
            folders.map(|folder| fs::read_to_string(folder.join(format!("{subject}.toml"))));
        let documents: Vec<_> = texts.map(|text| from_toml(&text.unwrap())).collect();
        assert_eq!(complaints(subject, &documents), vec![None; documents.len()]);
    }
}

#[test]
#[ignore = "needs python3-jsonschema"]
fn real_results_are_valid_and_damaged_ones_are_not() {
    let folder = Folder::new();
    folder.judge("init").exits(0);
    folder.write("submissions/typo/sum.py", "(").write("submissions/typo/notes.txt", "");
    let graded = folder.json("grade --sandbox preferred", 0);
    let with = |pointer: &str, value: Value| {
        let mut changed = graded.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed
    };
    let mut extended = graded.clone();
    extended["results"][0]["later"] = json!(1);
    let good = [
        graded.clone(),
        extended,
        folder.json("test submissions/example-wrong/sum.c", 1),
        folder.json("verify", 0),
        folder.json("test missing.c", 2),
    ];
    assert_eq!(complaints("results", &good), vec![None; good.len()]);
    let bad = [
        json!({}),
        json!({ "schema": 1, "diagnostics": [], "results": [] }),
        with("/schema", json!(2)),
        with("/isolation", json!("some")),
        with("/results/0/verdict", json!("OK")),
        with("/results/0/tests/0/credit", json!(2)),
        with("/results/0/tests/0/memory_bytes", json!("1")),
        with("/results/0/tests/0", json!({ "name": "1" })),
    ];
    let found = complaints("results", &bad);
    assert!(found.iter().all(Option::is_some), "{found:?}");
}
