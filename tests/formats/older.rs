//! Packages from before today's compilers and interpreters.

use crate::support::{Folder, SUM, each};

/// C++17 gave the library a `data` of its own.
const OLD_CPP: &str = "#include <cstdio>\n#include <iterator>\nusing namespace std;\nint data[2];\n\
    int main() { if (scanf(\"%d %d\", data, data + 1) == 2) printf(\"%d\\n\", data[0] + data[1]); }\n";

fn package() -> Folder {
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", "limits: {time_limit: 5}\n")
        .write("p/submissions/accepted/new.py", SUM);
    folder.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "3\n");
    folder
}

#[test]
fn the_jury_gets_an_older_standard_and_a_submission_a_hint() {
    let folder = package();
    let report = folder.write("p/submissions/accepted/old.cpp", OLD_CPP).json("verify p", 0);
    assert_eq!(each(&report["results"], "verdict"), "AC AC");
    folder.write("old.cpp", OLD_CPP).judge("test old.cpp -p p").exits(1).says("--language cpp14");
    folder
        .write("bad.cpp", "int main() { return \"\"; }")
        .judge("test bad.cpp -p p")
        .exits(1)
        .never_says("compiles as");
}

fn with_python_2() -> Folder {
    let folder = package();
    folder.write("p/submissions/accepted/old.py", "print sum(map(int, raw_input().split()))\n");
    folder.write(
        "p/input_validators/v.py",
        "import sys\nprint 'valid'\nsys.exit(42 if raw_input() == '1 2' else 43)\n",
    );
    folder
}

#[test]
fn what_only_python_2_parses_is_not_checked_without_it() {
    let folder = with_python_2();
    folder.write("judge.toml", "[languages.python2]\nrun = \"no-such-python {main}\"\n");
    let report = folder.json("verify p", 0);
    assert_eq!(each(&report["results"], "verdict"), "AC");
    assert_eq!(each(&report["not_graded"], "file"), "p/submissions/accepted/old.py");
    folder
        .write("p/submissions/accepted/broken.py", "def f(:\n")
        .judge("verify p")
        .exits(1)
        .says("CE");
}

#[test]
#[ignore = "needs Python 2"]
fn what_only_python_2_parses_runs_under_it() {
    let folder = with_python_2();
    assert_eq!(each(&folder.json("verify p", 0)["results"], "verdict"), "AC AC");
    folder.write("p/data/secret/1.in", "2 1\n").judge("verify p").exits(1).says("v.py refused");
}
