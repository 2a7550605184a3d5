//! What a local solution or a jury program may reach beside itself.

use super::*;
use crate::support::assert_has;

const PRINT_X: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", X); }\n";

#[test]
fn headers_are_followed_upwards_and_an_edit_to_one_counts() {
    let folder = workspace(&[
        ("round/a/a.c", &format!("#include \"../../lib/outer.h\"\n{PRINT_X}")),
        ("lib/outer.h", "#pragma once\n #  include \"inner.h\"\n"),
        ("lib/inner.h", "#include \"outer.h\"\n#define X 3\n"),
        ("round/b.c", &format!("#include \"../round/b.h\"\n{PRINT_X}")),
        ("round/b.h", "#define X 3\n"),
    ]);
    tested(&folder, "round/a/a.c", "AC");
    tested(&folder, "round/b.c", "AC");
    folder.write("lib/inner.h", "#define X 4\n");
    tested(&folder, "round/a/a.c", "WA");
}

#[test]
fn a_submission_sees_its_authors_headers_and_nobody_elses() {
    let folder = workspace(&[
        ("submissions/ada/sum.c", &format!("#include \"x.h\"\n{PRINT_X}")),
        ("submissions/ada/x.h", "#define X 3\n"),
    ]);
    graded(&folder, "AC");
    let folder = workspace(&[
        ("submissions/ada/sum.c", &format!("#include \"../bo/x.h\"\n{PRINT_X}")),
        ("submissions/bo/x.h", "#define X 3\n"),
    ]);
    assert_has(&graded(&folder, "CE")["message"], "x.h");
}

#[test]
fn test_data_is_never_included() {
    let reading = |name| format!("int X =\n#include \"{name}\"\n;\n{PRINT_X}");
    let folder = workspace(&[
        ("a.c", &reading("problems/sum/tests/1.ans")),
        ("b.c", &reading("link.h")),
        ("c/c.c", &reading("1.ans")),
        ("c/1.ans", "3\n"),
        ("d.c", &reading("three.h")),
        ("three.h", "3\n"),
    ]);
    std::os::unix::fs::symlink("problems/sum/tests/1.ans", folder.path("link.h")).unwrap();
    for (path, verdict) in [("a.c", "CE"), ("b.c", "CE"), ("c", "CE"), ("d.c", "AC")] {
        tested(&folder, path, verdict);
    }
}

#[test]
fn rust_modules_are_followed() {
    let main = r#"mod a; #[path = "../lib/b.rs"] mod b; mod c { pub mod d; }
        fn main() { println!("{}", a::e::X + b::X + c::d::X + include!("zero.rs")) }"#;
    let one = "pub const X: u8 = 1;";
    let folder = workspace(&[
        ("s/x.rs", main),
        ("s/a.rs", "pub mod e;"),
        ("s/a/e.rs", one),
        ("lib/b.rs", one),
        ("s/c/d/mod.rs", one),
        ("s/zero.rs", "0"),
    ]);
    tested(&folder, "s/x.rs", "AC");
}

#[test]
fn python_imports_are_followed() {
    let folder = workspace(&[
        (
            "x.py",
            "import sys, a as first, z\nfrom lib.deep import (b,\n c)\nprint(first.x + b.x + c.x)",
        ),
        ("a.py", "x = 1"),
        ("z.py", ""),
        ("lib/__init__.py", "x = 1"),
        ("lib/deep/b.py", "from .d import x"),
        ("lib/deep/c.py", "from .. import x"),
        ("lib/deep/d.py", "from a import x"),
        ("unrelated.py", "not Python"),
    ]);
    tested(&folder, "x.py", "AC");
}

#[test]
fn a_generator_called_random_does_not_break_the_one_beside_it() {
    let generator = "import random\nprint(random.randint(3, 3))";
    tested(&workspace(&[("random.py", generator), ("tree.py", generator)]), "tree.py", "AC");
}

#[test]
#[ignore = "needs a JDK, Node.js and Free Pascal"]
fn java_classes_javascript_modules_and_pascal_units_are_followed() {
    let folder = workspace(&[
        (
            "B.java",
            "package p; public class B { public static void main(String[] a) { int A = Three.X; System.out.println(A); } }",
        ),
        ("Three.java", "package p; class Three { static int X = 3; }"),
        ("A.java", "another problem, unfinished"),
        ("s/a.js", "console.log(require('../lib/three'))"),
        ("lib/three.js", "module.exports = 3"),
        ("a.pas", "uses SysUtils, Three; begin writeln(x) end."),
        ("three.pas", "unit Three; interface const x = 3; implementation end."),
    ]);
    for path in ["B.java", "s/a.js", "a.pas"] {
        tested(&folder, path, "AC");
    }
}

#[test]
fn testlib_is_found_beside_the_program_or_in_an_include_folder() {
    for include in ["\"testlib.h\"", "<testlib.h>"] {
        let folder = workspace(&[("s/a.c", &format!("#include {include}\n{PRINT_X}"))]);
        assert_has(&tested(&folder, "s/a.c", "CE")["hint"], "put testlib.h beside the program");
        folder.write("judge.toml", "[tools]\ninclude = [\"shared\"]\n");
        folder.write("shared/testlib.h", "#include \"x.h\"\n").write("shared/x.h", "#define X 3\n");
        tested(&folder, "s/a.c", "AC");
        folder.write("s/testlib.h", "#define X 4\n");
        tested(&folder, "s/a.c", "WA");
    }
}
