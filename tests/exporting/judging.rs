//! Checkers, interactors and graders, under another judge's protocol.

use super::{TARGETS, assert_survives, exported, graded, problem, wrong_on};
use crate::support::{Folder, SUM, each};

/// Half the credit for one too many. It also shows that the output and the answer are not swapped.
pub const HALF: &str = "import sys\nout, ans = (int(open(name).read()) for name in sys.argv[2:4])\n\
    assert open('bonus.txt').read() == '1'\n\
    if out == ans + 1:\n    print('points 0.5', file=sys.stderr)\n    sys.exit(7)\nsys.exit(out != ans)\n";

#[test]
fn a_checker_keeps_its_partial_credit_its_files_and_its_faults() {
    let folder = problem("[checker]\nprogram = 'check.py'\nprotocol = 'testlib'\n");
    folder.write("p/check.py", HALF).write("p/bonus.txt", "1");
    let solutions =
        [(SUM, "AC 100"), (&wrong_on("1", "a + 2"), "PC 87.5"), (&wrong_on("1", "a"), "WA 75")];
    assert_survives(&folder, &TARGETS, &solutions);
    for target in TARGETS {
        folder.write("s.py", "print('junk')").judge(&format!("test s.py -p {target}/p")).exits(3);
    }
}

#[test]
fn partial_credit_fails_a_group_that_wants_all() {
    let folder =
        problem("scoring = 'all'\n[checker]\nprogram = 'check.py'\nprotocol = 'testlib'\n");
    folder.write("p/check.py", HALF).write("p/bonus.txt", "1");
    for target in TARGETS {
        assert_eq!(graded(&folder, &exported(&folder, target), &wrong_on("1", "a + 2")), "WA 0");
    }
}

#[test]
fn an_interactor_is_followed_by_the_checker_which_has_the_answer() {
    let folder = problem(
        "[interactor]\nprogram = 'talk.py'\nprotocol = 'testlib'\n[checker]\nprogram = 'check.py'\nprotocol = 'testlib'\n",
    );
    folder.write("p/talk.py", "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nprint(input(), file=open(sys.argv[2], 'w'))\n");
    folder.write(
        "p/check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    );
    assert_survives(&folder, &TARGETS, &[(SUM, "AC 100"), (&wrong_on("3", "0"), "WA 75")]);
}

#[test]
fn a_cms_manager_becomes_an_interactive_validator() {
    let folder = Folder::new();
    folder.write("p/task.yaml", "name: p\ntime_limit: 5\n");
    folder.write("p/input/input0.txt", "1 1\n").write("p/input/input1.txt", "2 1\n");
    folder.write(
        "p/check/manager.py",
        "import sys\nline = input()\nwith open(sys.argv[2], 'w') as out: print(line, file=out)\n\
         print({0: 1.0, 1: 0.5}.get(int(open(sys.argv[1]).readline()) - int(line[0]) - 1, 0.0))\n",
    );
    let solutions =
        [(SUM, "AC 100"), (&wrong_on("1", "3"), "PC 75"), (&wrong_on("2", "0"), "WA 50")];
    assert_survives(&folder, &TARGETS, &solutions);
}

#[test]
fn two_runs_become_two_passes() {
    let folder = Folder::new();
    folder.write(
        "p/problem.xml",
        "<problem><judging run-count='2'><testset><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>\
         <test-count>1</test-count><input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>\
         </testset></judging><assets><checker><source path='check.py'/></checker></assets></problem>",
    );
    folder.write("p/1", "1 2\n").write("p/1.a", "13\n").write(
        "p/check.py",
        "import sys\ngiven, out, ans = (open(name).read() for name in sys.argv[1:4])\n\
         if given == '1 2\\n':\n    print(10, out)\nelse:\n    sys.exit(out != ans)\n",
    );
    assert_survives(&folder, &TARGETS[..2], &[(SUM, "AC 100"), ("print(3)", "WA 0")]);
}

#[test]
fn graders_still_find_the_submission() {
    let folder = problem("[graders]\npython = ['grader.py']\nc = ['grader.c', 'add.h']\n");
    folder
        .write("p/grader.py", "from solution import add\nprint(add(*map(int, input().split())))\n");
    folder
        .write("p/add.h", "int add(int, int);\n")
        .write("p/sum.py", "def add(a, b): return a + b\n");
    folder.write(
        "p/grader.c",
        "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", add(a, b)) < 0; }\n",
    );
    assert_survives(
        &folder,
        &["kattis", "cms"],
        &[("def add(a, b): return max(2, a + b)", "WA 100")],
    );
    folder.write("s.c", "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n");
    for target in ["kattis", "cms"] {
        folder.judge(&format!("test s.c -p {target}/p")).exits(0);
        folder.judge(&format!("verify {target}/p")).exits(0);
    }
}

#[test]
fn a_solution_takes_its_headers_and_modules_along() {
    let folder = problem("[expect]\n'plain.c' = 'AC'\n'parts.py' = 'AC'\n");
    folder
        .write("p/lib/io.h", "#pragma once\n#include <stdio.h>\nstatic int a, b;\n")
        .write("p/helper.py", SUM);
    folder.write("p/parts.py", "import helper\n").write(
        "p/plain.c",
        "#include \"lib/io.h\"\n#include \"lib/io.h\"\nint main(void) { return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", a + b) < 0; }\n",
    );
    let report = folder.json(&format!("verify {}", exported(&folder, "kattis")), 0);
    assert_eq!(report["results"].as_array().unwrap().len(), 3);
    assert!(folder.path("kattis/p/submissions/accepted/plain.c").is_file());
}

#[test]
fn a_fault_of_the_checker_is_no_verdict_and_a_quoted_one_is_no_fault() {
    let folder = problem("[checker]\nprogram = 'check.py'\nprotocol = 'testlib'\n");
    folder.write(
        "p/check.py",
        "import sys\nout, ans = (open(name).read() for name in sys.argv[2:4])\n\
         print('reading' if out == 'junk\\n' else out, end='\\n', file=sys.stderr)\n\
         assert out != 'junk\\n'\nsys.exit(out != ans)\n",
    );
    assert_survives(&folder, &TARGETS, &[("print('Traceback (most recent call last):')", "WA 0")]);
    for target in TARGETS {
        folder.write("s.py", "print('junk')").judge(&format!("test s.py -p {target}/p")).exits(3);
    }
}

#[test]
fn a_percentage_from_a_polygon_checker_counts_where_its_points_would_not() {
    let folder = Folder::new();
    folder.write(
        "p/problem.xml",
        "<problem><judging><testset><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>\
         <test-count>1</test-count><input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern>\
         </testset></judging><assets><checker><source path='check.py'/></checker></assets></problem>",
    );
    folder.write("p/1", "1 2\n").write("p/1.a", "3\n").write(
        "p/check.py",
        "import sys\nprint('partially correct (40)', file=sys.stderr)\nsys.exit(40)\n",
    );
    folder.write("p/statement-sections/indonesian/legend.tex", "Jumlahkan.");
    folder.write("p/statement-sections/indonesian/name.tex", "Jumlah");
    folder.write("p/statement-sections/elvish/legend.tex", "");
    assert_eq!(graded(&folder, "p", SUM), "PC 0");
    folder.judge("export p --format kattis --out out").exits(0).says("statement in `elvish`");
    assert_eq!(graded(&folder, "out/p", SUM), "WA 0");
    assert_eq!(
        folder.read("out/p/statement/problem.id.tex"),
        "\\problemname{Jumlah}\n\nJumlahkan.\n"
    );
    assert!(folder.read("out/p/problem.yaml").contains("\"id\": \"Jumlah\""));
}

#[test]
fn a_solution_sees_the_macros_that_it_sees_here() {
    let folder = problem("[expect]\n'plain.c' = 'AC'\n");
    folder.write(
        "p/plain.c",
        "#include <stdio.h>\n#if defined EVAL || !defined ONLINE_JUDGE\n#error\n#endif\n\
         int main(void) { int a, b; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", a + b) < 0; }\n",
    );
    let report = folder.json(&format!("verify {}", exported(&folder, "cms")), 0);
    assert_eq!(each(&report["results"], "verdict"), "AC AC");
}

#[test]
fn a_nul_byte_is_invalid_unless_a_test_has_one() {
    let folder = problem("validator = 'v.py'\n");
    let package = exported(folder.write("p/v.py", ""), "kattis");
    folder.write(format!("{package}/data/secret/2-1.in"), "1 1\n\0");
    folder.judge(&format!("verify {package}")).exits(1).says("a NUL byte");
    folder
        .write("p/tests/a/1.in", "1 1\n\0")
        .judge("export p --format kattis --out other")
        .exits(0);
    folder.judge("verify other/p").exits(0);
}
