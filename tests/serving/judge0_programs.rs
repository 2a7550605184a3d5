//! How programs are built and run through Judge0's API.

use serde_json::{Value, json};

use super::judge0::{encoded, python};
use super::server::{Served, with};
use crate::support::{Folder, SUM, assert_has, zipped};

#[track_caller]
fn run(server: &Served, submission: &Value) -> Value {
    server.post("/submissions?wait=true&fields=*", submission).json(201)
}

fn c(body: &str, changes: Value) -> Value {
    let source = format!(
        "#include <signal.h>\n#include <stdio.h>\nint main(int count, char **words) {{ {body}; }}"
    );
    with(json!({ "language_id": 50, "source_code": source }), changes)
}

fn files(entries: &[(&str, &str)]) -> Value {
    json!({ "additional_files": encoded(zipped(entries)) })
}

#[test]
fn each_ending_has_judge0s_status() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let raising = |signal: &str| {
        c(
            "int number; sscanf(words[1], \"%d\", &number); raise(number)",
            json!({ "command_line_arguments": signal }),
        )
    };
    let deep = "volatile char room[1 << 22]; room[0] = 0; return room[0]";
    for (submission, status, field, words) in [
        (python("print('1 ')", json!({ "expected_output": "1\r\n\n" })), 3, "stdout", "1 \n"),
        (python("print(' 1')", json!({ "expected_output": "1" })), 4, "stdout", " 1\n"),
        (python("print(1)", json!({ "expected_output": "" })), 4, "stdout", "1\n"),
        (
            python("while True: pass", json!({ "cpu_time_limit": 0.2 })),
            5,
            "message",
            "Time limit exceeded",
        ),
        (
            python("import time\ntime.sleep(30)", json!({ "wall_time_limit": 1 })),
            5,
            "message",
            "Time limit exceeded",
        ),
        (c("nothing", json!({})), 6, "compile_output", "main.c:3"),
        (raising("11"), 7, "message", "Caught fatal signal 11"),
        (c(deep, json!({ "stack_limit": 1000 })), 7, "message", "signal 11"),
        (
            python("print('x' * 2000)", json!({ "max_file_size": 1 })),
            8,
            "message",
            "output limit of 1 KiB",
        ),
        (raising("8"), 9, "message", "signal 8"),
        (raising("6"), 10, "message", "signal 6"),
        (
            python("print(1)\nexit(3)", json!({ "expected_output": "1" })),
            11,
            "message",
            "Exited with error status 3",
        ),
        (python("def (", json!({})), 11, "stderr", "SyntaxError"),
        (
            python("x = b'x' * (200 << 20)", json!({})),
            11,
            "message",
            "status 137: it went over the memory limit of 125 MiB",
        ),
        (raising("10"), 12, "message", "signal 10"),
    ] {
        let done = run(&server, &submission);
        assert_eq!(done["status_id"], status, "{done}");
        assert_has(&done[field], words);
        assert_eq!(done["time"].is_null(), status == 6, "{done}");
    }
    assert_eq!(run(&server, &c(deep, json!({})))["status_id"], 3);
}

#[test]
fn a_program_is_built_once_and_run_every_time() {
    let folder = Folder::new().with_own_cache();
    let server = Served::of(Served::command(&folder, "").env("JUDGE_LOG", "judge_build=debug"));
    let body = "int a; scanf(\"%d\", &a); printf(\"%d\", a + 1)";
    assert_eq!(run(&server, &c(body, json!({ "stdin": "0" })))["stdout"], "1");
    let builds = server.log().matches("compiling").count();
    for number in 1..4 {
        assert_eq!(
            run(
                &server,
                &c(
                    body,
                    json!({ "stdin": number, "cpu_time_limit": number, "expected_output": number + 1 })
                )
            )["status_id"],
            3
        );
    }
    assert!(builds > 0 && server.log().matches("compiling").count() == builds, "{}", server.log());

    let dice = python("import os\nprint(os.urandom(16).hex())", json!({}));
    assert_ne!(run(&server, &dice)["stdout"], run(&server, &dice)["stdout"]);
    // It is all but impossible that 20 runs of it are right.
    let coin = python(
        "import os\nprint(os.urandom(1)[0] % 4)",
        json!({ "number_of_runs": 20, "expected_output": "0" }),
    );
    assert_eq!(run(&server, &coin)["status_id"], 4);
    assert_eq!(
        run(&server, &python(SUM, json!({ "number_of_runs": 3, "stdin": "1 2" })))["stdout"],
        "3\n"
    );
}

#[test]
fn options_and_arguments_are_words_that_no_shell_sees() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let body = "puts(WORD); while (*++words) printf(\"[%s]\", *words)";
    let built_with = |options: &str| {
        run(
            &server,
            &c(
                body,
                json!({ "compiler_options": options, "command_line_arguments": "a 'b c' $HOME; `id` >x" }),
            ),
        )
    };
    assert_eq!(
        built_with(r#"'-DWORD="$(id) {dir}"' -O0"#)["stdout"],
        "$(id) {dir}\n[a][b c][$HOME;][`id`][>x]"
    );
    assert_has(&built_with(r#"'-DWORD="other"'"#)["stdout"], "other\n");
    let refused = built_with("--no-such-option");
    assert_eq!(refused["status_id"], 6);
    assert_has(&refused["compile_output"], "--no-such-option");

    folder.write("secret.h", "#define WORD \"seen\"\n");
    let (header, output) = (folder.path("secret.h"), folder.path("made"));
    assert_eq!(built_with(&format!("-include {}", header.display()))["status_id"], 6);
    assert_eq!(built_with(&format!("-DWORD=0 -o {}", output.display()))["status_id"], 6);
    assert!(!output.exists());

    let standard = json!({ "language_id": 54, "source_code": "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }" });
    assert_eq!(run(&server, &standard)["stdout"], "201402");
    assert_eq!(
        run(&server, &with(standard, json!({ "compiler_options": "-std=c++17" })))["stdout"],
        "201703"
    );
}

#[test]
fn stderr_is_whole_and_can_be_put_into_stdout_in_order() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let source = "import os\nos.write(1, b'a')\nos.write(2, b'b' * 9000)\nos.write(1, b'c')";
    let [apart, merged] = [false, true]
        .map(|on| run(&server, &python(source, json!({ "redirect_stderr_to_stdout": on }))));
    let errors = "b".repeat(9000);
    assert_eq!([&apart["stdout"], &apart["stderr"]], ["ac", &errors]);
    assert_eq!(
        [&merged["stdout"], &merged["stderr"]],
        [&json!(format!("a{errors}c")), &Value::Null]
    );
}

#[test]
fn additional_files_are_there_to_build_with_and_to_read() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let source =
        "import util\nprint(util.x, open('data/a.txt', 'rb').read(), open('draft.py').read())";
    let entries = [
        ("util.py", "x = 1"),
        ("data\\a.txt", "a\r\n"),
        ("draft.py", "def ("),
        ("script.py", "no"),
        ("__MACOSX/._a", ""),
        (".DS_Store", ""),
    ];
    assert_eq!(run(&server, &python(source, files(&entries)))["stdout"], "1 b'a\\r\\n' def (\n");
    let in_c = c(
        "int two(void); printf(\"%d\", two())",
        files(&[("two.c", "int two(void) { return 2; }")]),
    );
    assert_eq!(run(&server, &with(in_c, json!({ "compiler_options": "./two.c" })))["stdout"], "2");

    let large = "x".repeat(6 << 20);
    for (changes, words) in [
        (files(&[("../a", "")]), "not a relative name"),
        (files(&[("/a", "")]), "not a relative name"),
        (files(&[("a", "-> b")]), "is a link"),
        (files(&[("a", &large), ("b", &large)]), "limit of 10 MiB"),
        (json!({ "additional_files": encoded("no zip") }), "is not a zip"),
    ] {
        assert_has(
            &server.post("/submissions", &python(SUM, changes)).json(422)["additional_files"][0],
            words,
        );
    }
}

#[test]
fn a_multi_file_program_has_its_own_scripts() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let of = |entries: &[(&str, &str)]| {
        with(
            files(entries),
            json!({ "language_id": 89, "stdin": "in", "command_line_arguments": "word" }),
        )
    };
    let program =
        ("build/a.c", "#include <stdio.h>\nint main(void) { return puts(\"built\") < 0; }");
    let done = run(
        &server,
        &of(&[
            program,
            ("compile", "gcc build/a.c"),
            ("run", "./a.out; cat > copy; echo $1 $(< copy) *"),
        ]),
    );
    assert_eq!(done["stdout"], "built\nword in a.out build compile copy run\n", "{done}");
    let failed = run(&server, &of(&[("compile", "echo broken; exit 1"), ("run", "")]));
    assert_eq!([&failed["status_id"], &failed["compile_output"]], [&json!(6), &json!("broken\n")]);
    assert_has(
        &server.post("/submissions", &of(&[program])).json(422)["additional_files"][0],
        "no script called run",
    );
}

#[test]
#[ignore = "needs Go, Rust and a JDK"]
fn options_reach_compilers_that_mind_where_they_stand() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    for (id, source, options) in [
        (
            60,
            "package main\nimport \"fmt\"\nvar word = \"no\"\nfunc main() { fmt.Print(word) }",
            "-ldflags '-X main.word=yes'",
        ),
        (73, "fn main() { let dyn = \"yes\"; print!(\"{}\", dyn) }", "--edition=2015"),
        (
            62,
            "public class Main { public static void main(String[] yes) throws Exception { \
              System.out.print(Main.class.getMethod(\"main\", String[].class).getParameters()[0].getName()); } }",
            "-parameters",
        ),
    ] {
        let done = run(
            &server,
            &json!({ "language_id": id, "source_code": source, "compiler_options": options }),
        );
        assert_eq!(done["stdout"], "yes", "{done}");
    }
}

#[test]
fn no_additional_file_takes_the_sources_place_or_clashes_with_it() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let others = files(&[("reference.c", "int main(void) { return 0; }"), ("part.c", "}")]);
    let status = |submission| run(&server, &with(submission, others.clone()))["status_id"].take();
    assert_eq!(status(json!({ "language_id": 50, "source_code": "int nothing;" })), 6);
    assert_eq!(status(c("puts(\"own\")", json!({ "expected_output": "own" }))), 3);
}

#[test]
fn a_script_runs_in_its_own_folder_under_judge0s_name() {
    let source = "import os, sys, main, json
open(os.path.join(os.path.dirname(__file__), 'random.py'), 'w').write('x = 2')
import importlib; importlib.invalidate_caches()
import random
print(sys.argv, main.x, random.x, open('script.py').read(6), sys.path[0] == os.getcwd())";
    for warm in ["off", "always"] {
        let folder = Folder::new();
        let server = Served::of(Served::command(&folder, "").env("JUDGE_WARM", warm));
        let ran = run(&server, &python(source, files(&[("main.py", "x = 1")])));
        assert_eq!(ran["stdout"], "['script.py'] 1 2 import True\n", "{ran}");
        let broken = run(&server, &python("print(", json!({ "redirect_stderr_to_stdout": true })));
        assert_eq!(broken["status_id"], 11);
        assert_has(&broken["stdout"], "SyntaxError");
    }
}
