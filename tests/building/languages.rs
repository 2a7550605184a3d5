//! Every built-in language, run for real.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_has, each};

pub const C: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const CPP: &str = "#include <cstdio>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const RUST: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum::<i32>());
}"#;
const PYTHON: &str = "print(sum(map(int, open(0).read().split())))\n";
pub const GO: &str = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
const JAVASCRIPT: &str = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ');\nconsole.log(+a + +b);\n";
pub const JAVA_SUM: &str =
    "var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

pub fn java(members: &str, main: &str) -> String {
    format!(
        "public class Main {{ {members} public static void main(String[] arguments) {{ {main} }} }}\n"
    )
}

/// Runs `judge test` on one source, and checks the verdict.
#[track_caller]
pub fn judged(name: &str, source: impl AsRef<[u8]>, options: &str, verdict: &str) -> Value {
    let folder = Folder::sum_workspace();
    folder.write(name, source);
    let path = shlex::try_quote(name).unwrap();
    let mut command =
        folder.command(&format!("test -p sum --json --time-limit 20s {options} -- {path}"));
    // With the user's own toolchains, which may lie in a home folder and behind shims.
    let ran = Ran::from(command.env("PATH", std::env::var("PATH").unwrap()).output().unwrap());
    let result = ran.json()["results"][0].take();
    assert_eq!(result["verdict"], verdict, "{name} {options}\n{}", ran.text());
    result
}

#[track_caller]
pub fn accepted(name: &str, source: impl AsRef<[u8]>) -> Value {
    judged(name, source, "", "AC")
}

#[test]
fn c_runs_with_the_maths_library_and_a_deep_stack() {
    assert_eq!(accepted("a.c", C)["language"], "c");
    accepted(
        "a.c",
        "#include <math.h>\n#include <stdio.h>
         int deep(int n) { volatile char pad[64]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 9; }
         int main(void) { printf(\"%.0f\\n\", pow(deep(1000000), 0.5)); }",
    );
}

#[test]
fn each_cpp_standard_is_the_one_named() {
    for (language, year) in
        [("cpp", 20), ("cpp14", 14), ("cpp17", 17), ("cpp20", 20), ("cpp23", 23)]
    {
        // Compilers gave C++23 a provisional date.
        let check = if year == 23 { "> 2020".into() } else { format!("== 20{year}") };
        let source = format!("static_assert(__cplusplus / 100 {check}, \"\");\n{CPP}");
        assert_eq!(
            judged("a.cpp", source, &format!("--language {language}"), "AC")["language"],
            language
        );
    }
}

#[test]
fn code_for_local_runs_only_is_left_out() {
    accepted("a.c", format!("#ifndef ONLINE_JUDGE\n#error local\n#endif\n{C}"));
}

#[test]
fn rust_runs_and_a_panic_is_re() {
    accepted("a.b c.rs", RUST);
    let panicked = judged("a.rs", "fn main() { panic!(\"boom\") }", "", "RE");
    assert_has(&panicked["tests"][0]["stderr"], "a.rs:1");
}

#[test]
fn odd_file_names_are_built_like_any_other() {
    for name in ["a b'Σ.cpp", "-o.cpp", "@x.cpp", "X.CPP", "x.Cc", "x.C", "{dir}.cpp"] {
        assert_eq!(accepted(name, CPP)["language"], "cpp");
    }
    for name in ["-c.py", "A B.PY"] {
        accepted(name, PYTHON);
    }
    judged("a.txt", CPP, "--language cpp", "AC");
}

#[test]
fn a_python_program_may_be_named_like_a_module() {
    accepted("random.py", format!("import random\nrandom.seed(1)\n{PYTHON}"));
    accepted("heapq.py", format!("import queue\nqueue.PriorityQueue().put(1)\n{PYTHON}"));
}

#[test]
fn python_syntax_errors_are_ce() {
    let result = judged("a b.py", "x = 1\nprint x\n", "", "CE");
    assert_has(&result["message"], "File \"a b.py\", line 2");
    assert_has(&result["message"], "SyntaxError");
    judged("a.py", "return 1\n", "", "CE");
    judged("a.py", [b"# \xC7\xF3\xBA\xCD\n", PYTHON.as_bytes()].concat(), "", "CE");
    accepted("a.py", [b"# coding: gbk\n# \xC7\xF3\xBA\xCD\n", PYTHON.as_bytes()].concat());
}

#[test]
fn python_recurses_as_deep_as_it_asks() {
    accepted(
        "a.py",
        "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: f(n - 1) if n else 3\nprint(f(200000))\n",
    );
}

#[test]
fn sources_are_read_as_editors_save_them() {
    let windows = format!("\u{FEFF}{}", C.replace('\n', "\r\n"));
    accepted("a.c", &windows);
    accepted("a.c", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    accepted("a.c", [b"// \xC7\xF3\xBA\xCD\n", C.as_bytes()].concat());
    accepted("a.py", format!("\u{FEFF}{}", PYTHON.replace('\n', "\r\n")));
}

#[test]
fn a_pasted_character_is_named_with_its_line() {
    let spaced = judged("a.c", "// “fine”\nchar *s = \"–\";\nint\u{A0}main(void) {}\n", "", "CE");
    assert_has(&spaced["hint"], "line 3 of a.c has U+00A0");
    assert_has(&judged("a.py", "\nprint(“3”)\n", "", "CE")["hint"], "line 2 of a.py has U+201C");
    assert_eq!(
        judged("a.c", "// “fine”\nint main(void) { oops }\n", "", "CE")["hint"],
        Value::Null
    );
}

#[test]
fn an_allocation_that_no_host_could_grant_is_mle() {
    judged("a.py", "x = bytearray(1 << 50)\n", "", "MLE");
}

#[test]
#[ignore = "needs pypy3"]
fn pypy_runs_and_collects_its_garbage() {
    let garbage = "keep = [None] * 2000\nfor i in range(200000): keep[i % 2000] = [i] * 1000\n";
    judged("a.py", format!("{garbage}{PYTHON}"), "--language pypy", "AC");
    judged("a.py", "print 3\n", "--language pypy", "CE");
}

#[test]
#[ignore = "needs a JDK"]
fn java_is_found_whatever_its_names_and_encoding() {
    let main = format!("public static void main(String[] arguments) {{ {JAVA_SUM} }}");
    accepted(
        "lights-out.java",
        format!("package a.b;\nclass Helper {{}}\npublic final class Other {{ {main} }}"),
    );
    accepted("a b.JAVA", format!("\u{FEFF}// public class Wrong {{\r\nclass Σum {{ {main} }}"));
    accepted("a.java", [b"// \xC7\xF3\xBA\xCD\n", java("", JAVA_SUM).as_bytes()].concat());
    assert_has(&judged("a.java", "class A {}", "", "CE")["message"], "no main method");
    assert_has(&judged("a.java", java("", "oops"), "", "CE")["message"], "a.java:1: error");
}

#[test]
#[ignore = "needs a JDK"]
fn java_may_use_the_memory_limit_and_no_more() {
    let deep = "static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }";
    accepted("a.java", java(deep, &format!("deep(1000000); {JAVA_SUM}")));
    let garbage = "var keep = new int[20000][]; for (int i = 0; i < 400000; i++) keep[i % 20000] = new int[1000];";
    accepted("a.java", java("", &format!("{garbage} {JAVA_SUM}")));
    accepted("a.java", java("static int[] big = new int[45_000_000];", JAVA_SUM));
    judged("a.java", java("static int[] big = new int[80_000_000];", JAVA_SUM), "", "MLE");
    for limit in ["64MiB", "4GiB"] {
        judged("a.java", java("", JAVA_SUM), &format!("--memory-limit {limit}"), "AC");
    }
}

#[test]
#[ignore = "needs kotlinc"]
fn kotlin_runs() {
    let source = "package p\nfun deep(n: Int): Int = if (n == 0) 0 else deep(n - 1) + 1
        fun main() { deep(1000000); println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }";
    accepted("lights-out.kt", source);
}

#[test]
#[ignore = "needs Go"]
fn go_runs_whatever_its_file_is_called() {
    for name in ["a_test.go", "_a_windows.go"] {
        accepted(name, GO);
    }
    judged("a.go", "package library\n", "", "CE");
}

#[test]
#[ignore = "needs Go"]
fn go_collects_its_garbage_before_the_limit() {
    accepted(
        "a.go",
        "package main\nimport \"fmt\"\nvar keep [160][]byte
         func main() {
             for i := 0; i < 1000; i++ {
                 block := make([]byte, 1<<20)
                 for j := 0; j < len(block); j += 4096 { block[j] = 1 }
                 keep[i%160] = block
             }
             fmt.Println(3)
         }",
    );
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_may_use_the_memory_limit_and_no_more() {
    accepted(
        "a.js",
        format!("const deep = n => n ? deep(n - 1) + 1 : 0;\ndeep(1000000);\n{JAVASCRIPT}"),
    );
    let fill = |kept| {
        format!(
            "const keep = [];\nfor (let i = 0; i < 100000; i++) keep[i % {kept}] = Array(1000).fill(i);\n{JAVASCRIPT}"
        )
    };
    accepted("a.js", fill(10000));
    judged("a.js", fill(100000), "", "MLE");
    accepted("a.mjs", "import { EOL } from 'os';\nprocess.stdout.write(3 + EOL);\n");
    let message = &judged("a.js", "let = = 1;\n", "", "CE")["message"];
    assert!(message.as_str().unwrap().starts_with("a.js:1"), "{message}");
}

#[test]
#[ignore = "needs Free Pascal"]
fn pascal_runs() {
    accepted(
        "lights-out.pas",
        "var a, b: longint;
         function deep(n: longint): longint; begin if n = 0 then deep := 0 else deep := deep(n - 1) + 1 end;
         begin readln(a, b); writeln(a + b + deep(1000000) - 1000000) end.",
    );
    assert_has(&judged("a.pas", "begin oops end.", "", "CE")["message"], "oops");
    judged("a.pas", "unit a; interface implementation end.", "", "CE");
}

fn runs_at(level: &str) {
    let java = java("", JAVA_SUM);
    for (name, source) in [
        ("a.c", C),
        ("a.cpp", CPP),
        ("a.rs", RUST),
        ("a.py", PYTHON),
        ("a.java", &java),
        ("a.go", GO),
        ("a.js", JAVASCRIPT),
    ] {
        judged(name, source, &format!("--sandbox {level}"), "AC");
    }
}

#[test]
#[ignore = "needs user namespaces, a JDK, Go and Node.js"]
fn seven_languages_run_in_namespaces() {
    runs_at("namespaces");
}

#[test]
#[ignore = "needs Landlock, a JDK, Go and Node.js"]
fn seven_languages_run_under_landlock() {
    runs_at("landlock");
}

#[test]
#[ignore = "needs the static C and C++ libraries"]
fn native_programs_are_linked_statically() {
    // `AT_BASE` is where the dynamic loader is, if there is one.
    let source = "#include <stdio.h>\n#include <sys/auxv.h>\nint main(void) { puts(getauxval(AT_BASE) ? \"dynamic\" : \"3\"); }";
    accepted("a.c", source);
    accepted("a.cpp", source);
}

#[test]
#[ignore = "needs a JDK, Go and Node.js"]
fn a_checkers_exception_is_not_taken_for_its_exit_code() {
    let go = |body| format!("package main\nimport \"os\"\nfunc main() {{ {body}; os.Exit(1) }}");
    for (name, rejecting, crashing) in [
        ("check.java", java("", "System.exit(1);"), java("", "throw new Error();")),
        ("check.js", "process.exit(1)".into(), "null.x".into()),
        ("check.go", go(""), go("panic(1)")),
    ] {
        let folder = Folder::sum_workspace();
        for (checker, code, verdict) in [(rejecting, 1, "WA"), (crashing, 3, "JE")] {
            folder.write("a.py", PYTHON).write(name, checker);
            let document = folder.json(&format!("test -p sum a.py --checker {name}"), code);
            assert_eq!(document["results"][0]["verdict"], verdict, "{name}");
        }
    }
}

#[test]
fn a_language_is_named_in_any_case_and_reported_in_one() {
    assert_eq!(judged("a.txt", PYTHON, "--language PYTHON", "AC")["language"], "python");
    let folder = Folder::sum_workspace();
    let tables =
        "[languages.Python]\nextensions = ['snake', 'py']\n[languages.Shell]\nrun = 'sh {main}'\n";
    folder.write("judge.toml", tables).write("a.snake", PYTHON).write("a.x", "echo 3");
    let language = |arguments| folder.json(arguments, 0)["results"][0]["language"].take();
    assert_eq!(language("test -p sum a.snake"), "python");
    assert_eq!(language("test -p sum a.x --language SHELL"), "Shell");

    folder.write("problems/sum/g.py", "import solution\nprint(solution.x)").write("a.py", "x = 3");
    folder.write("problems/sum/problem.toml", "graders.PYTHON = ['g.py']");
    assert_eq!(language("test -p sum a.py"), "python");
    folder.write("problems/sum/problem.toml", "graders = { PYTHON = ['g.py'], python = ['g.py'] }");
    folder.judge("test -p sum a.py").exits(2).says("`python` is there twice");
    folder.write("judge.toml", format!("{tables}[languages.shell]\nrun = 'sh'\n"));
    folder.judge("test -p sum a.py").exits(2).says("the same language as `Shell`");
}

#[test]
fn a_syntax_check_that_is_put_off_changes_no_result() {
    let deep = format!("def same(n): return n{}", "+0".repeat(20_000));
    let sources =
        ["def same(n): return n\nprint(1)", "print(1)\ndef same(n): return (", "return", &deep];
    let test = json!({"input": "1", "output": "1"});
    let kinds = [
        json!({"tests": [test]}),
        json!({"tests": [test], "function": "same"}),
        json!({"tests": vec![&test; 9], "function": "same"}),
        json!({"asserts": "assert same(1) == 1"}),
        json!({"asserts": "import sys; sys.exit(0)"}),
    ];
    let mut lines = String::new();
    for (source, mut job) in sources.iter().flat_map(|it| kinds.clone().map(|job| (it, job))) {
        (job["id"], job["language"], job["source"]) = (1.into(), "python".into(), json!(source));
        lines += &format!("{job}\n");
    }
    let folder = Folder::new();
    // The second time, the runs' results are stored.
    let [first, second, plain] = ["always", "always", "off"].map(|warm| {
        let ran =
            folder.write("jobs", &lines).command("batch jobs").env("JUDGE_WARM", warm).output();
        let mut results = Ran::from(ran.unwrap()).json_lines();
        for result in results.as_array_mut().unwrap() {
            result["tests"] = each(&result["tests"], "verdict").into();
        }
        results
    });
    assert_eq!(
        each(&plain, "verdict"),
        [["AC"; 5], ["CE"; 5], ["CE"; 5], ["CE"; 5]].concat().join(" ")
    );
    assert_eq!([&first, &second], [&plain; 2]);
}
