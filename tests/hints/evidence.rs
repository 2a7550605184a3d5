//! What stands beneath a failure in the terminal.

use serde_json::Value;

use super::{INTERACTOR, problem};
use crate::support::{Folder, each};

#[test]
fn a_crash_and_a_timeout_show_what_was_printed() {
    let folder = problem("time_limit = 0.2");
    for (end, verdict) in [("1 // 0", "RE"), ("for _ in range(10**9): pass", "TLE")] {
        folder.write("a.py", format!("print('got \\x1b[2J', 'here', flush=True)\n{end}"));
        folder.judge("test a.py -p p").exits(1).says(verdict).says("output │ got \\x1B[2J here");
    }
    folder.write("a.py", "1 // 0").judge("test a.py -p p").exits(1).never_says("output │");
}

#[test]
fn no_cause_is_guessed_from_a_signal_or_a_limit() {
    let folder = problem("time_limit = 0.2\nwall_limit = 0.4\noutput_limit = '1KiB'");
    for (body, verdict) in [
        ("os.abort()", "RE"),
        ("os.kill(os.getpid(), 4)", "RE"),
        ("print('3 ' * 1000)", "OLE"),
        ("os.read(os.pipe()[0], 1)", "TLE"),
    ] {
        folder.write("a.py", format!("import os\ninput()\n{body}"));
        let test = &folder.json("test a.py -p p", 1)["results"][0]["tests"][0];
        assert_eq!((&test["verdict"], &test["hint"]), (&verdict.into(), &Value::Null), "{body}");
    }
}

#[test]
fn a_program_that_flushes_and_never_reads_is_not_told_to_flush() {
    let folder = problem(
        "time_limit = 0.5\nwall_limit = 1\n[interactor]\nprogram = 'talk.c'\nprotocol = 'kattis'",
    );
    folder.write("p/talk.c", INTERACTOR);
    folder.write("a.py", "for _ in range(2000): print('1\\n' * 99 + '1', flush=True)");
    let test = &folder.json("test a.py -p p", 1)["results"][0]["tests"][0];
    assert_eq!(
        (&test["verdict"], &*each(&test["causes"], "name")),
        (&"TLE".into(), "replies-unread")
    );
}

#[test]
fn an_interactor_that_breaks_is_shown_with_the_dialogue() {
    let folder = problem("[interactor]\nprogram = 'talk.py'");
    folder.write("p/talk.py", "print(100, flush=True)\nkind, number = input().split()\n");
    folder.write("a.py", "input()\nprint('?5', flush=True)\ninput()");
    let ran = folder.judge("test a.py -p p").exits(3).says("ValueError");
    ran.says("dialogue │").says("< 100").says("> ?5");
}

#[test]
fn a_compiler_that_writes_too_much_is_said_to_be_over_its_limit() {
    let folder = problem("");
    folder.write("judge.toml", "[tools]\noutput_limit = '4MiB'");
    folder.write("a.c", "char all[9000000] = {1};\nint main(void) { return all[7]; }");
    let ran = folder.judge("test a.c -p p").exits(1).says("CE");
    ran.says("output limit of 4 MiB").says("[tools]").never_says("bug report");
}

#[test]
fn a_letter_of_another_alphabet_is_named_where_the_two_look_the_same() {
    let diff = |answer: &str, output: &str| {
        Folder::new()
            .write("answer", answer)
            .write("output", output)
            .judge("diff answer output")
            .exits(1)
    };
    diff("YES\n", "Y\u{415}S\n")
        .says("the output has U+0415 (a Cyrillic letter that looks like E)");
    diff("N\u{39F}\n", "NO\n").says("the answer has U+039F (a Greek letter");
    diff("нет\n", "да\n").never_says("hint");
    diff("CAT\n", "\u{421}OW\n").never_says("hint");
}

#[test]
fn a_stored_hint_never_names_another_authors_file() {
    let folder = problem("[graders]\nc = ['grader.c']");
    folder.write("p/grader.c", "int add(void);\nint main(void) { add(); }");
    for name in ["ann.c", "bob.c", "ann.c"] {
        folder.write(name, "int add(void) { return *\"%I64d\"; }");
        folder.judge(&format!("test {name} -p p")).exits(1).says(&format!("line 1 of {name} has"));
    }
}

#[test]
fn a_library_that_maps_the_input_has_read_it() {
    let folder = problem("");
    folder.write("judge.toml", "[tools]\ninclude = ['library']");
    let header =
        "#include <sys/mman.h>\n#define INPUT ((char *)mmap(0, 4, PROT_READ, MAP_PRIVATE, 0, 0))";
    folder.write("library/fast.h", header);
    folder
        .write("a.c", "#include <fast.h>\n#include <stdio.h>\nint main(void) { putchar(*INPUT); }");
    folder.judge("test a.c -p p").exits(1).says("found `1`").never_says("hint");
}

#[test]
fn a_run_by_hand_gets_warnings_and_hints() {
    let folder = Folder::new();
    folder.write("a.c", "#include <stdio.h>\nint main(void) { return printf(\"%s.\", 8); }");
    folder
        .judge("run a.c")
        .exits(1)
        .says("a.c:2: warning: format")
        .says("hint: line 2 of a.c gives a value");
}
