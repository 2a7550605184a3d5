//! A contestant's own options and settings, and where they must have no effect.

use std::fs::File;

use crate::support::{Folder, Ran, SUM, each};

/// Prints 3 only with the header, the symbol and the built-in flags.
const NEEDS_ALL: &str = "#include <stdio.h>\n#include <own.h>\n#ifndef ONLINE_JUDGE\n#error\n#endif\n\
                         int main(void) { printf(\"%d\\n\", ONE + TWO); }";

fn with_one_test() -> Folder {
    let folder = Folder::new();
    folder.write("1.in", "1 2\n").write("1.ans", "3\n").write("a.c", NEEDS_ALL);
    folder
}

/// With the personal settings in their usual place, under a home folder beside the working one.
fn at_home(folder: &Folder, arguments: &str) -> Ran {
    let mut command = folder.command(arguments);
    command.env_remove("JUDGE_SETTINGS").env("XDG_CONFIG_HOME", folder.path("../home/.config"));
    command.output().unwrap().into()
}

const SETTINGS: &str = "../home/.config/judge/settings.toml";

#[test]
fn symbols_and_folders_are_added_to_the_built_in_flags() {
    let folder = with_one_test();
    folder.write(".lib/own.h", "#define ONE 1").write(".lib/own.py", "THREE = 3");
    folder
        .write("b.py", "import own\nprint(own.THREE)")
        .write("gen.py", "print(1, 2)")
        .write("sum.py", SUM);
    folder.judge("test a.c --include .lib").exits(1).says("CE");
    folder
        .judge("test a.c b.py --include .lib -D TWO=2")
        .exits(0)
        .says("b.py: -D TWO=2 does nothing");
    assert_eq!(folder.json("run a.c -I.lib -DTWO=2", 0)["stdout"], "3\n");
    folder
        .judge(
            "stress a.c -I .lib -D TWO=2 --reference sum.py --generator 'gen.py {seed}' --runs 1",
        )
        .exits(0);
    folder.judge("test a.c --include none").exits(2).says("none: is not a folder");
    folder.judge("test a.c -D '-o x'").exits(2);

    folder.write("judge.toml", "[languages.c]\nflags = '-DTWO=2'");
    folder.judge("test a.c -I .lib").exits(0);
    for (table, refusal) in [
        ("[languages.python]\nflags = ['-O']", "python has no compiler"),
        ("[languages.c]\nflags = ['-I', '~/lib']", "under `include`"),
        ("[languages.c]\nflags = ['Wall']", "a flag starts with -"),
        ("[languages.c]\nflags = ['–Wall']", "typographic dash"),
    ] {
        folder.write("judge.toml", table).judge("test a.c").exits(2).says(refusal);
    }
}

#[test]
fn personal_settings_hold_for_a_contestants_commands() {
    let folder = with_one_test();
    folder.write("../home/.config/judge/lib/own.h", "#define ONE FIRST");
    folder.write(
        SETTINGS,
        "include = ['lib']\ndefine = ['TWO=5']\n[languages.C]\nflags = ['-DFIRST=1']",
    );
    at_home(&folder, "test a.c").exits(1).says("found `6`");
    at_home(&folder, "test a.c -D TWO=2").exits(0);
    at_home(&folder, "run a.c -D TWO=2").exits(0).says("3");
    folder.judge("test a.c -D TWO=2").exits(1).says("CE");
    for (settings, refusal) in [
        ("\ninclude = ['gone']", "settings.toml:2: there is no folder"),
        ("[languages.c]\ncompile = 'cc'", "unknown key `compile`"),
        ("[languages.ccp]\nflags = '-g'", "`ccp` is not a language"),
    ] {
        at_home(folder.write(SETTINGS, settings), "test a.c").exits(2).says(refusal);
    }
}

#[test]
fn personal_settings_are_not_even_read_by_other_commands() {
    let folder = Folder::sum_workspace();
    let source = "#include <stdio.h>\nint main(void) {\n#ifdef LOCAL\nputs(\"3\");\n#endif\n}";
    folder.write("submissions/ann/sum.c", source).write(SETTINGS, "define = ['LOCAL']");
    // What it leaves in the cache must not serve for the grade either.
    at_home(&folder, "test submissions/ann/sum.c").exits(0);
    assert_eq!(each(&at_home(&folder, "grade --json").exits(0).json()["results"], "verdict"), "WA");

    folder.write(SETTINGS, "this is no TOML").write("problems/sum/sum.py", SUM);
    folder.write("problems/sum/problem.toml", "references = ['sum.py']");
    folder.write(
        "jobs",
        serde_json::json!({ "id": 1, "problem": "sum", "language": "c", "source": source })
            .to_string(),
    );
    at_home(&folder, "test submissions/ann/sum.c").exits(2).says("settings.toml");
    for command in ["grade", "batch jobs", "verify", "gen", "export sum --format kattis --out .out"]
    {
        at_home(&folder, command).exits(0).never_says("settings.toml");
    }
}

/// The file's reader is private to `src/local`, so no other command can come to depend on it unnoticed.
#[test]
fn only_a_contestants_commands_use_the_module_that_reads_them() {
    let root = std::path::Path::new(crate::support::REPOSITORY).join("src");
    let uses = |path: &std::path::PathBuf| {
        std::fs::read_to_string(path).unwrap().contains("local::LocalOptions")
    };
    let users = crate::support::files_below(&root).into_iter().filter(uses);
    let users =
        users.map(|path| path.strip_prefix(&root).unwrap().iter().next().unwrap().to_owned());
    assert_eq!(
        Vec::from_iter(std::collections::BTreeSet::from_iter(users)),
        ["run", "stress", "test"]
    );
}

#[test]
fn files_and_an_interactor_need_no_settings() {
    let folder = Folder::new();
    folder.write("1.in", "7\n").write("1.ans", "14\n").write("2.in", "50\n");
    folder.write("a.py", "print(2 * int(open('x.in').read()), file=open('x.out', 'w'))");
    let ran = folder.judge("test a.py --input-file x.in --output-file x.out");
    ran.exits(2).says("1/1 passed").says("output │ 100");
    folder.judge("test a.py --input-file x --output-file x").exits(2).says("must differ");
    folder.judge("test a.py --input-file ../x").exits(2).says("without a folder");

    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != 2 * n)";
    folder
        .write("talk.py", interactor)
        .write("b.py", "print(2 * int(input()))")
        .write("c.py", "print(14)");
    folder.judge("test b.py --interactor talk.py").exits(0).says("2/2 passed");
    folder.write("gen.py", "import sys\nprint(sys.argv[1])");
    folder
        .judge("stress c.py --interactor talk.py --generator 'gen.py {seed}' --shrink-time 1ms")
        .exits(1);
    for (solution, code, dialogue) in [("b.py", 0, "< 50\n> 100\n"), ("d.py", 1, "< 50\n> 50\n")] {
        let mut command = folder
            .write("d.py", "print(input())")
            .command(&format!("run {solution} --interactor talk.py"));
        command.stdin(File::open(folder.path("2.in")).unwrap());
        assert_eq!(Ran::from(command.output().unwrap()).exits(code).stdout, dialogue);
    }
}

#[test]
#[ignore = "needs libasan"]
fn a_sanitizer_among_the_flags_rules_out_static_linking_and_the_search_for_leaks() {
    let folder = with_one_test();
    folder.write("judge.toml", "[languages.c]\nflags = '-fsanitize=address'");
    let source = "#include <stdio.h>\n#include <stdlib.h>\nchar *volatile p;\nint main(void) { p = malloc(9); p = 0; puts(\"3\"); }";
    folder.write("a.c", source).judge("test a.c").exits(0);
}

#[test]
fn a_flag_that_the_compiler_refuses_is_not_blamed_on_the_toolchain_alone() {
    let folder = with_one_test();
    folder
        .write("judge.toml", "languages.c.flags = ['--no-such-flag']")
        .write("a.c", "int main(){}");
    folder.judge("test a.c").says("JE").says("with the flags added to it").says("--no-such-flag");
}
