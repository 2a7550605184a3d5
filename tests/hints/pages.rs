//! Causes on feedback pages. Whatever is secret here holds `SECRET`.

use crate::reports::assert_page;
use crate::support::Folder;

/// The sample is `2 2`, and the secret test starts with a word.
fn workspace(settings: &str) -> Folder {
    let folder = Folder::sum_workspace();
    folder
        .write("problems/sum/problem.toml", settings)
        .write("problems/sum/tests/1.in", "SECRET 2\n");
    folder.write("problems/sum/tests/sample/1.in", "2 2\n");
    folder.write("problems/sum/tests/sample/1.ans", "4\n");
    folder
}

/// The one result as text, and its page.
fn graded(folder: &Folder, name: &str, source: &str) -> (String, String) {
    folder.write(format!("submissions/ann/{name}"), source);
    let document = folder.json("grade --feedback pages", 0);
    (document["results"][0].to_string(), folder.read("pages/ann.html"))
}

#[test]
fn a_secret_test_gets_only_the_hints_that_rest_on_the_source() {
    let source = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    char name[20];
    if (scanf("%9s", name) == 1 && *name == '2') return !printf("%I64d\n", 4LL); // <b>
    fopen(strcat(name, ".out"), "w");
}"#;
    let (result, page) = graded(&workspace(""), "sum.c", source);
    assert!(result.contains("wrote the file SECRET.out"), "{result}");
    let shown = ["#2: line 5 of sum.c has `%I64d`", "sum.c:5: format", "// &#60;b&#62;"];
    assert_page(&page, &shown, &["SECRET", "wrote the file"]);
}

#[test]
fn what_a_crash_had_printed_is_shown_for_a_sample_alone() {
    let (result, page) = graded(&workspace(""), "sum.py", "print('read', input())\ninput()");
    assert!(result.contains("read SECRET"), "{result}");
    assert_page(&page, &["read 2 2", "more than the input has"], &["SECRET"]);
}

#[test]
fn nothing_of_a_grader_comes_through_a_warning_a_file_or_the_output() {
    let folder = workspace("[graders]\ncpp = ['grader.cpp']");
    let grader = "#include <cstdio>\nstruct SECRET {};\n#include \"solution.cpp\"\nint SECRET_too() {}\n\
                  int main() { std::fopen(\"SECRET.out\", \"w\"); return add(new SECRET); }\n";
    folder.write("problems/sum/grader.cpp", grader);
    let source =
        "template <class T> int add(T out) {\n  return std::fprintf(stderr, \"%d\", out);\n}\n";
    let (result, page) = graded(&folder, "sum.cpp", source);
    assert!(result.contains("SECRET*"), "{result}");
    assert_page(&page, &["sum.cpp:2: format", "std::fprintf"], &["SECRET"]);

    folder.write("problems/sum/grader.cpp", grader.replace("std::fopen(", "std::printf("));
    let (result, page) = graded(&folder, "sum.cpp", source);
    assert!(result.contains("\"text\":\"SECRET.out\""), "{result}");
    assert_page(&page, &[], &["SECRET"]);
}

#[test]
fn the_dialogue_with_a_broken_interactor_is_for_the_jury() {
    let folder = workspace("[interactor]\nprogram = 'talk.py'");
    folder.write("problems/sum/talk.py", "print('SECRET', flush=True)\nint(input())");
    folder.write("submissions/ann/sum.py", "input()\nprint('?', flush=True)\ninput()");
    folder.judge("grade --feedback pages").exits(3).says("< SECRET");
    assert_page(&folder.read("pages/ann.html"), &["JE"], &["SECRET"]);
}

#[test]
fn the_code_that_fps_puts_around_a_submission_is_hidden_and_not_counted() {
    let item = "<fps><item><title>sum</title><sample_input>1</sample_input><sample_output>2</sample_output>\
        <test_input>2</test_input><test_output>3</test_output>\
        <prepend language='C'>int SECRET;\nint more(int SECRET_too);</prepend>\
        <append language='C'>int main(void) { return more(SECRET); }</append>\
        <prepend language='Python'>SECRET = 1\nn = int(input())</prepend>\
        <append language='Python'>print(more(n + SECRET))</append></item></fps>";
    let folder = Folder::new();
    folder.write("judge.toml", "").write("problems/sum.xml", item);
    let cases = [
        ("ann/sum.c", "long more(long n) {\n  return n;\n}", "sum.c:1: error: conflicting types"),
        ("bob/sum.c", "int more(int n) {\n  return n / 0;\n}", "sum.c:2: division by zero"),
        ("cy/sum.py", "def more(n):\n    return n // 0", "sum.py:2: return n // 0"),
        ("di/sum.py", "def more(n):\n    return n +", "sum.py:2: SyntaxError"),
    ];
    for (name, source, _) in cases {
        folder.write(format!("submissions/{name}"), source);
    }
    folder.json("grade --feedback pages", 0);
    for (name, _, shown) in cases {
        let page = folder.read(&format!("pages/{}.html", name.split('/').next().unwrap()));
        assert_page(&page, &[shown], &["SECRET"]);
    }
}
