//! What a target cannot express.

use super::{assert_survives, problem};
use crate::support::Folder;

#[test]
fn it_is_refused_by_name_and_nothing_is_written() {
    let arguments = "[[tests]]\nname = 'a/1'\nargs = ['x']\n";
    for (settings, target, words) in [
        ("[function]\nsignature = 'f(a: int) -> int'\n", "kattis", "a function that is called"),
        ("input_file = 'in.txt'\n", "domjudge", "through a named file"),
        ("[compare]\nprompts = 'ignore'\n", "cms", "ignores prompts"),
        (arguments, "cms", "arguments for the solution"),
        ("[graders]\npython = ['sum.py']\n", "domjudge", "a grader"),
        ("points = 2.5\n", "kattis", "2.5 points"),
    ] {
        let folder = problem(settings);
        folder.judge(&format!("export p --format {target} --out out")).exits(2).says(words);
        assert!(!folder.path("out").exists());
    }
    let counting = "import sys\nprint(sum(map(int, input().split())) + len(sys.argv[1:]))\n";
    assert_survives(&problem(arguments), &["kattis"], &[(counting, "WA 75")]);
}

#[test]
fn a_batch_that_partial_credit_ends_would_score_otherwise() {
    let folder = Folder::new();
    let settings = "checker: {name: bridged, args: {files: c.c, lang: C, type: testlib}}
test_cases: [{points: 4, batched: [{in: 1.in, out: 1.in}, {in: 1.in, out: 1.in}]}]\n";
    let checker = "#include <stdio.h>\nint main(void) { fputs(\"points 1\", stderr); return 7; }\n";
    folder.write("p/init.yml", settings).write("p/1.in", "1\n").write("p/c.c", checker);
    let command = "export p --format kattis --out out";
    folder.judge(command).exits(2).says("ends at a test with partial credit");
    folder.judge(&format!("{command} --pass-fail")).exits(0);
}

#[test]
fn too_little_memory_for_pypy_gets_a_warning() {
    let folder = problem("memory_limit = '64MiB'\n");
    folder.judge("export p --format kattis --out out").exits(0).says("under PyPy");
    folder
        .judge("export p --format kattis --out out --memory-limit 256MiB")
        .exits(0)
        .never_says("PyPy");
}

#[test]
fn a_fault_of_the_jury_writes_nothing_either() {
    let folder = problem("");
    folder
        .write("p/sum.py", "1 / 0\n")
        .judge("export p --format cms --out out")
        .exits(3)
        .says("sum.py");
    assert!(!folder.path("out").exists());
}
