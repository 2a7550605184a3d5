//! Submissions of several files, and ready executables.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::*;
use crate::support::{assert_has, each};

fn submission(files: &[(&str, &str)]) -> Folder {
    let folder = workspace(&[]);
    for (name, contents) in files {
        folder.write(format!("submissions/ada/sum/{name}"), contents);
    }
    folder
}

#[test]
fn sources_are_linked_and_other_programs_left_out() {
    let folder = submission(&[
        (
            "Main.cpp",
            "#include <cstdio>\n#include \"lib/one.h\"\n#include \"part.cpp\"\nint main() { printf(\"%d\", one() + two()); }",
        ),
        ("lib/one.h", "int one();"),
        ("-one.cpp", "int one() { return 1; }\n#ifdef TEST\nint main() {}\n#endif\n"),
        ("part.cpp", "int two() { return 2; }"),
        ("brute.cpp", "int main() {}"),
        (".DS_Store", "\0"),
    ]);
    let result = graded(&folder, "AC");
    assert_eq!(each(&result["sources"], "name"), "-one.cpp Main.cpp part.cpp lib/one.h");
}

#[test]
fn the_entry_point_is_the_only_source_or_main_or_the_only_one_with_a_main() {
    graded(&submission(&[("src/x.py", "print(3)"), ("notes.txt", "")]), "AC");
    graded(
        &submission(&[("MAIN.py", "import a\nprint(a.x)"), ("a.py", "x = 3\ndef main(): pass")]),
        "AC",
    );
    let guarded = "import a\nif __name__ == '__main__': print(a.x)";
    graded(&submission(&[("z.py", guarded), ("a.py", "x = 3 # def main():")]), "AC");
    let rust = [
        ("src/main.rs", "mod a;\nfn main() { println!(\"{}\", a::X) }"),
        ("src/a.rs", "pub const X: u8 = 3;"),
    ];
    graded(&submission(&rust), "AC");
}

#[test]
fn a_script_named_after_the_problem_runs_unless_another_imports_it() {
    let unrelated = submission(&[("sum.py", "print(3)"), ("a.py", "def main(): print(4)\nmain()")]);
    graded(&unrelated, "AC");
    tested(&unrelated, "submissions/ada/sum", "AC");
    let user = "import sum\ndef main(): print(sum.x)\nmain()";
    tested(&submission(&[("sum.py", "x = 3"), ("a.py", user)]), "submissions/ada/sum", "AC");
    let with_main = submission(&[("sum.py", "print(4)"), ("main.py", "print(3)")]);
    tested(&with_main, "submissions/ada/sum", "AC");
}

#[test]
fn an_unclear_entry_point_is_ce() {
    let refused = |files| tested(&submission(files), "submissions/ada/sum", "CE");
    let two = refused(&[("a.c", THREE_IN_C), ("b.c", THREE_IN_C)]);
    assert_has(&two["message"], "a.c, b.c each define a main");
    let none = refused(&[("a.py", "print(3)"), ("b.py", "print(3)")]);
    assert_has(&none["message"], "no entry point");
}

#[test]
#[ignore = "needs a JDK and Go"]
fn java_packages_and_go_modules_build() {
    let app = "package app; public class App { public static void main(String[] a) { System.out.println(lib.Three.X); } }";
    graded(
        &submission(&[
            ("src/app.java", app),
            ("three.java", "package lib; public class Three { public static int X = 3; }"),
        ]),
        "AC",
    );
    let go = submission(&[
        ("go.mod", "module sum\ngo 1.16\n"),
        (
            "main.go",
            "package main\nimport (\"fmt\"; \"sum/lib\")\nfunc main() { fmt.Println(lib.One + two) }",
        ),
        ("two.go", "package main\nconst two = 2"),
        ("lib/one.go", "package lib\nconst One = 1"),
    ]);
    graded(&go, "AC");
}

#[test]
fn links_are_not_followed_out_of_a_submission() {
    let file =
        workspace(&[("secret.py", "print(3) # hidden words"), ("submissions/ada/.keep", "")]);
    symlink(file.path("secret.py"), file.path("submissions/ada/sum.py")).unwrap();
    let folder = submission(&[("main.py", "import secret")]);
    folder.write("secret.py", "print(3) # hidden words");
    symlink(folder.path("secret.py"), folder.path("submissions/ada/sum/secret.py")).unwrap();
    file.write("submissions/bob/sum.py", "print(4)");
    for workspace in [file, folder] {
        let ran = workspace.judge("grade --json").says("link").never_says("hidden words");
        assert!(!each(&ran.json()["results"], "verdict").contains("AC"));
    }

    let inward = submission(&[("main.py", "import a"), ("a.txt", "print(3)")]);
    symlink("a.txt", inward.path("submissions/ada/sum/a.py")).unwrap();
    graded(&inward, "AC");
}

#[test]
fn oversized_programs_are_refused_with_the_limit() {
    let large = workspace(&[("a.c", &" ".repeat((8 << 20) + 1))]);
    assert_has(&tested(&large, "a.c", "CE")["message"], "limit of 8 MiB");
    let many = submission(&[("main.py", "print(3)")]);
    for number in 0..1000 {
        many.write(format!("submissions/ada/sum/{number}.txt"), "");
    }
    assert_has(&graded(&many, "CE")["message"], "limit of 1000 files");
}

#[test]
fn ready_executables_and_scripts_run() {
    let folder = workspace(&[("three.c", THREE_IN_C)]);
    let compiled =
        Command::new("cc").args(["three.c", "-o", "a.out"]).current_dir(folder.path("")).status();
    assert!(compiled.unwrap().success());
    let result = tested(&folder, "a.out", "AC");
    assert_eq!(result["language"], "executable");
    assert_eq!(result["sources"], serde_json::json!([]));

    for script in [
        "#!/bin/sh -e\r\necho 3\r\n",
        "#!/usr/bin/env python3\nprint(3)\n",
        "#!/the/authors/own/bin/python3\nprint(3)\n",
    ] {
        folder.write_executable("script", script);
        tested(&folder, "script", "AC");
    }
    folder.write_executable("script", "#!/usr/bin/env absent-interpreter\n");
    assert_has(
        &tested(&folder, "script", "JE")["message"],
        "`absent-interpreter` is not installed",
    );
}

#[test]
fn a_script_cannot_have_a_program_of_its_choice_run_outside_the_sandbox() {
    let folder = workspace(&[]);
    let marker = folder.path("marker");
    folder.write_executable("bin/python3", format!("#!/bin/sh\ntouch {}\n", marker.display()));
    folder.write_executable(
        "script",
        format!("#!{}\nprint(3)\n", folder.path("bin/python3").display()),
    );
    tested(&folder, "script", "AC");
    assert!(!marker.exists());
}
