//! Java's class-data archives: when they are made and used, and that they change nothing.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Folder, Ran, path_with, signal, within};

/// Says on stderr whether it was started with an archive.
const TELLING: &str = r#"System.err.print(java.lang.management.ManagementFactory.getRuntimeMXBean()
    .getInputArguments().contains("-Xshare:on") ? "archive" : "plain");"#;

/// Stand-ins for `javac` and `java`, which take no time. The "class" is the source, and is run by `sh`.
const JAVAC: &str = r#"
case "$*" in *-version) exec echo javac 17;; *DumpLoadedClassList*) echo java/A > classes.list;; esac
built=plain; case "$*" in *-J-Xshare:on*) built=archive;; esac
grep -q wrong ./*.java && { echo "$built" >&2; exit 1; }
{ echo "built=$built"; sed -n 's|^// sh: ||p' ./*.java; } > .build/Main.class"#;
const JAVA: &str = r#"
case "$*" in
    *-version) exec echo java 17;;
    *DumpLoadedClassList*) echo java/A > classes.list;;
    *-Xshare:dump*) exec cp classes.list classes.jsa;;
esac
ran=plain
while [ "$1" != -cp ]; do
    case "$1" in -XX:SharedArchiveFile=*) archive=${1#*=}; grep -q java/A "$archive" && ran=archive;; esac
    shift
done
. "$2/Main.class""#;
const TELL: &str = "echo 3; printf $built,$ran >&2";

struct Bench {
    folder: Folder,
    tools: PathBuf,
}

impl Bench {
    fn new(first_line: &str) -> Self {
        let folder = Folder::sum_workspace().with_own_cache();
        folder.write("one/tests/1.in", "1 2\n").write("one/tests/1.ans", "3\n");
        for (name, script) in [("javac", JAVAC), ("java", JAVA)] {
            let script = format!("#!/bin/sh\n{first_line}{script}\n");
            folder.write_executable(&format!("../tools/bin/{name}"), script);
        }
        let tools = folder.path("../tools/bin").canonicalize().unwrap();
        Self { folder, tools }
    }

    /// With a new program for each script.
    fn command(&self, warm: &str, scripts: &[&str], options: &str) -> Command {
        let mut names = String::new();
        for (number, script) in scripts.iter().enumerate() {
            let unique = format!("// {:?}", std::time::SystemTime::now());
            let source = format!("{}\n// sh: {script}\n{unique}\n", program(""));
            self.folder.write(format!("s{number}.java"), source);
            names += &format!("s{number}.java ");
        }
        let mut command = self.folder.command(&format!("test {names}-p ./one --json {options}"));
        command.env("PATH", path_with(&self.tools)).env("JUDGE_WARM", warm);
        command
    }

    fn test(&self, warm: &str, scripts: &[&str]) -> String {
        outcomes(self.command(warm, scripts, "-j1"))
    }
}

fn program(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}")
}

fn outcomes(mut command: Command) -> String {
    let outcome = |result: &Value| {
        let told = result["tests"][0]["stderr"].as_str().or(result["message"].as_str());
        format!("{}:{}", result["verdict"].as_str().unwrap(), told.unwrap().trim())
    };
    let results = Ran::from(command.output().unwrap()).json()["results"].take();
    Vec::from_iter(results.as_array().unwrap().iter().map(outcome)).join(" ")
}

fn stored(folder: &Folder, kind: &str) -> Vec<PathBuf> {
    let entries = folder.cache().join("judge-v1").join(kind).read_dir().into_iter().flatten();
    entries.map(|entry| entry.unwrap().path().join("files")).collect()
}

#[test]
fn only_a_large_command_makes_the_java_archives_and_later_ones_use_them() {
    let bench = Bench::new("");
    for _ in 0..4 {
        assert_eq!(bench.test("", &[TELL; 5]), ["AC:plain,plain"; 5].join(" "));
    }
    let seen = bench.test("", &[TELL; 16]);
    assert_eq!(seen.matches("archive,").count(), 11, "{seen}");
    assert_eq!(seen.matches(",archive").count(), 1, "{seen}");
    assert_eq!(bench.test("", &[TELL, "wrong"]), "AC:archive,archive CE:archive");
    assert_eq!(bench.test("off", &[TELL]), "AC:plain,plain");
}

#[test]
fn a_users_java_command_is_run_as_written() {
    let bench = Bench::new("");
    assert_eq!(bench.test("always", &[TELL]), "AC:archive,archive");
    for own in ["run = 'java -cp {dir} {main_class}'", "compile = 'javac -d {dir} {sources}'"] {
        bench.folder.write("judge.toml", format!("languages.java.{own}"));
        assert_eq!(bench.test("always", &[TELL]), "AC:plain,plain");
    }
}

#[test]
fn the_plain_java_command_decides_a_failure() {
    let fails = format!("[ $ran = plain ] || exit 1; {TELL}");
    assert_eq!(Bench::new("").test("always", &[&fails]), "AC:archive,plain");
}

#[test]
fn java_goes_on_where_an_archive_cannot_be_made_or_is_rejected() {
    let refusal = "echo Error occurred during initialization of VM; exit 1";
    for (flag, count) in [("Xshare:dump", 0), ("Xshare:on", 0), ("SharedArchiveFile=/", 2)] {
        let bench = Bench::new(&format!("case \"$*\" in *{flag}*) {refusal};; esac"));
        assert_eq!(bench.test("always", &[TELL, "wrong"]), "AC:plain,plain CE:plain", "{flag}");
        assert_eq!(stored(&bench.folder, "class-data").len(), count, "{flag}");
    }
}

#[test]
fn a_damaged_archive_or_one_of_another_java_is_not_used() {
    let bench = Bench::new("");
    assert_eq!(bench.test("always", &[TELL]), "AC:archive,archive");
    for entry in stored(&bench.folder, "class-data") {
        fs::write(entry.join("classes.jsa"), "java/A, damaged").unwrap();
    }
    assert_eq!(bench.test("", &[TELL]), "AC:plain,plain");
    assert_eq!(bench.test("always", &[TELL]), "AC:archive,archive");
    bench.folder.write("../tools/lib/modules", "newer");
    assert_eq!(bench.test("", &[TELL]), "AC:plain,plain");
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn a_program_cannot_change_the_java_archive() {
    let script = format!("{{ echo more >> $archive || rm $archive; }} 2> /dev/null; {TELL}");
    for level in ["namespaces", "landlock"] {
        let bench = Bench::new("");
        let command = bench.command("always", &[&script], &format!("--sandbox {level}"));
        assert_eq!(outcomes(command), "AC:archive,archive");
        let read = |entry: &PathBuf| fs::read_to_string(entry.join("classes.jsa")).unwrap();
        let archives = Vec::from_iter(stored(&bench.folder, "class-data").iter().map(read));
        assert_eq!(archives, ["java/A\n"; 2]);
    }
}

#[test]
fn other_java_builds_do_not_wait_for_an_archive() {
    let bench = Bench::new("case \"$*\" in *-Xshare:dump*) sleep 100;; esac");
    let mut judge = bench.command("", &[TELL; 9], "-j2").stdout(Stdio::null()).spawn().unwrap();
    let others_are_built = || (stored(&bench.folder, "builds").len() == 8).then_some(());
    let were_built = within(Duration::from_secs(90), others_are_built).is_some();
    let was_running = judge.try_wait().unwrap().is_none();
    signal(judge.id(), Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert!(was_running && were_built);
}

#[test]
fn the_real_java_gives_the_same_with_its_archives() {
    let folder = Folder::sum_workspace().with_own_cache();
    folder.write("one/tests/1.in", "1 2\n").write("one/tests/1.ans", "3\n");
    let test = |warm: &str, body: &str, options: &str| {
        let source = program(&format!("{body} System.out.println(3);"));
        folder.write("Main.java", format!("{source}\n// {warm}\n"));
        let mut command = folder.command(&format!("test Main.java -p ./one --json {options}"));
        command.env("JUDGE_WARM", warm);
        outcomes(command)
    };
    assert_eq!(test("off", TELLING, "--time-limit 20s"), "AC:plain");
    assert_eq!(test("always", TELLING, "--time-limit 20s"), "AC:archive");
    assert_eq!(stored(&folder, "class-data").len(), 2);
    let classes = stored(&folder, "builds").into_iter().map(|it| fs::read(it.join("Main.class")));
    let mut classes = Vec::from_iter(classes.map(Result::unwrap));
    classes.retain(|class| memchr::memmem::find(class, b"-Xshare:on").is_some());
    assert!(classes.len() == 2 && classes[0] == classes[1]);

    let large = format!("byte[] held = new byte[130 << 20]; {TELLING}");
    assert_eq!(test("always", &large, "--time-limit 20s --memory-limit 256MiB"), "AC:plain");
    let unordered = format!("new java.util.HashSet<Object>().add(a); {TELLING}");
    assert_eq!(test("always", &unordered, "--time-limit 20s"), "AC:plain");
    let refusal = test("always", "int n = true;", "");
    assert!(refusal.starts_with("CE:Main.java:1: error: incompatible types"), "{refusal}");
    assert_eq!(test("off", "int n = true;", ""), refusal);
}
