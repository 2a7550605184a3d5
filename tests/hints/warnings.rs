//! A compiler's warnings on a program that then fails.

use serde_json::{Value, json};

use super::problem;
use crate::support::{assert_has, each};

/// Prints 4. Its first warning does not matter, and its last does.
const WRONG: &str = "#include <cstdio>
int half(int a, int b) { return a + b >> 1; }
int forgets(int) {}
int main() { std::printf(\"%d\\n\", half(4, 4)); }
";

#[test]
fn the_likely_ones_come_first_even_from_the_cache() {
    let folder = problem("").with_own_cache();
    folder.write("my work.cpp", WRONG);
    for _ in 0..2 {
        let warnings =
            &folder.json("test 'my work.cpp' -p p", 1)["results"][0]["compiler_warnings"];
        assert_eq!(each(warnings, "function"), "forgets half");
        assert_has(&warnings[0]["message"], "no return statement");
        let place = ["file", "line", "code"].map(|it| warnings[0][it].clone());
        assert_eq!(place, [json!("my work.cpp"), json!(3), json!("int forgets(int) {}")]);
    }
    let ran = folder.judge("test 'my work.cpp' -p p").exits(1);
    ran.says("my work.cpp:3: warning: no return statement").says("│ int forgets(int) {}");

    folder
        .write("p/tests/1.ans", "4\n")
        .judge("test 'my work.cpp' -p p -v")
        .exits(0)
        .never_says("warning");
}

#[test]
fn a_users_command_keeps_its_own_and_gets_no_others() {
    let folder = problem("");
    folder.write("judge.toml", "[languages.cpp]\ncompile = 'g++ -Wunused -o {binary} {sources}'");
    folder.write("a.cpp", WRONG.replace("main() {", "main() { int spare;"));
    let warnings = &folder.json("test a.cpp -p p", 1)["results"][0]["compiler_warnings"];
    assert_eq!(each(warnings, "function"), "forgets main");
}

#[test]
fn a_flood_of_them_is_bounded_and_hides_no_error() {
    let folder = problem("");
    let flood = format!("int main(int a) {{\n{}", "if (a = 2) a++; /* \x1b[2J */\n".repeat(60));
    folder.write("a.c", format!("{flood}}}"));
    let result = &folder.json("test a.c -p p", 1)["results"][0];
    assert_eq!(result["compiler_warnings"].as_array().map(Vec::len), Some(10));
    folder.judge("test a.c -p p").says("7 more warnings").never_says("\x1b");

    folder.write("a.c", format!("{flood} return unknown; }}"));
    let result = &folder.json("test a.c -p p", 1)["results"][0];
    assert_has(&result["message"], "undeclared");
    assert_eq!(result["compiler_warnings"], Value::Array(Vec::new()));
}

#[test]
fn those_that_we_ask_for_refuse_no_program() {
    let folder = problem("");
    // That warning is only given under -Wformat.
    let source = "#include <stdio.h>\n#pragma GCC diagnostic error \"-Wformat-security\"\n\
                  int main(void) { char sum[] = \"3\"; printf(sum); }";
    folder.write("a.c", source).judge("test a.c -p p").exits(0);
    folder.write("b.c", source.replace("-security\"", "\"").replace("(sum)", "(\"%s\", 3)"));
    folder.judge("test b.c -p p").exits(1).says("-Werror=format");
}
