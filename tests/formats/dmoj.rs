use crate::support::{Folder, verdicts_and_score, zipped};

const ECHO: &str = "import sys\nsys.stdout.write(sys.stdin.read())\n";

/// The files `1`, `2` and `3` hold their own names.
fn problem(init: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/init.yml", init);
    for name in ["1", "2", "3"] {
        folder.write(format!("p/{name}"), format!("{name}\n"));
    }
    folder
}

#[track_caller]
fn graded(folder: &Folder, name: &str, source: &str) -> String {
    folder.write(name, source);
    let report = folder.judge(&format!("test {name} -p p --all-tests --json")).json();
    verdicts_and_score(&report)
}

#[test]
fn batches_depend_on_batches_and_everything_on_cases_without_points() {
    let folder = problem(
        "test_cases:
- {in: 1, out: 1, points: 1}
- {points: 2, batched: [{in: 1, out: 1}, {in: 2, out: 2}]}
- {points: 4, batched: [{in: 1, out: 1}], dependencies: [1]}
- {points: 8, batched: [{in: 1, out: 1}]}
- {in: 3, out: 3, points: 0}
- {in: 1, out: 1, points: 16}
",
    );
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC AC AC AC AC AC AC 31");
    assert_eq!(graded(&folder, "one.py", "print(1)"), "AC AC WA AC AC WA AC 9");
    let said = folder.judge("test echo.py -p p").exits(0).text();
    assert_eq!(said.matches("DMOJ keeps limits").count(), 1, "{said}");
}

#[test]
fn the_verdict_is_the_gravest_failure_among_the_cases_that_dmoj_runs() {
    let (wrong, crash) = ("{in: 2, out: 1}", "{in: 3}");
    for (cases, expected) in [
        (format!("[{wrong}, {crash}]"), "RE"),
        (format!("[{{batched: [{wrong}, {crash}]}}]"), "WA"),
        (format!("[{{batched: [{wrong}]}}, {crash}]"), "RE"),
        (format!("[{{batched: [{wrong}]}}, {{batched: [{crash}], dependencies: [1]}}]"), "WA"),
        (format!("[{wrong}, {crash}]\npoints: 0"), "WA"),
    ] {
        let folder = problem(&format!("test_cases: {cases}"));
        folder.write("in/s.py", "n = int(input())\nprint(n)\nassert n < 3\n");
        for (command, code) in [("test in/s.py", 1), ("grade in --sandbox preferred", 0)] {
            let report = folder.json(&format!("{command} -p p"), code);
            assert_eq!(report["results"][0]["verdict"], expected, "{command} {cases}");
        }
    }
}

#[test]
fn some_right_lines_end_a_batch() {
    let folder = problem(
        "checker: linecount\ntest_cases:
- {points: 2, batched: [{in: 1, out: two}, {in: 1, out: 1}]}
- {points: 8, batched: [{in: 1, out: 1}, {in: 1, out: two}]}
",
    );
    assert_eq!(graded(folder.write("p/two", "1\n2\n"), "echo.py", ECHO), "PC AC AC PC 4");
}

#[test]
fn cases_are_found_in_the_archive_and_a_loose_file_wins() {
    let names = ["t.10.in", "t.10.out", "t.2.1.in", "t.2.1.out", "t.2.2.in", "t.2.2.out"];
    let folder = problem("archive: t.zip\ntest_cases: {case_points: [3, 5]}\n");
    folder.write("p/t.zip", zipped(&names.map(|name| (name, "1\n")))).write("p/t.2.2.out", "2\n");
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC WA AC 5");
}

#[test]
fn line_ends_are_mended_unless_the_data_is_binary() {
    let cases = "checker: identical\ntest_cases: [{in: mac, out: dos}]\n";
    for (settings, expected) in [("", "AC 1"), ("binary_data: yes\n", "WA 0")] {
        let folder = problem(&format!("{settings}{cases}"));
        folder.write("p/mac", "1\r2").write("p/dos", "1\r\n2\r\n");
        let source = "import os\nos.write(1, os.read(0, 99))\n";
        assert_eq!(graded(&folder, "bytes.py", source), expected);
    }
}

#[test]
fn a_case_may_have_its_own_checker() {
    let folder = problem(
        "checker: {name: floatsabs, args: {precision: 0}}
test_cases: [{in: 1, out: 2}, {in: 1, out: 3}, {in: 1, out: 2, checker: standard}]
",
    );
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC WA WA 1");
}

#[test]
fn a_bridged_checker_gets_its_flags_and_arguments_and_counts_in_the_points_of_the_case() {
    let folder = problem(
        "checker:
  name: bridged
  args: {files: [c.c, c.h], lang: C, type: testlib, flags: [-DCODE=7], args_format_string: 'x {output_file}'}
test_cases: [{in: 2, points: 2}, {in: 3, points: 10}]
",
    );
    folder.write("p/c.h", "#include <stdio.h>\n").write(
        "p/c.c",
        "#include \"c.h\"\nint main(int count, char **words) {\n\
         fprintf(stderr, \"points %c\\n\", getc(fopen(words[2], \"r\"))); return CODE; }\n",
    );
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC AC 5");
}

#[test]
fn nobody_need_flush_and_the_solutions_failure_comes_before_the_ruling() {
    let folder = problem(
        "unbuffered: true\ninteractive: {files: i.c}\ntest_cases: [{in: 1}, {in: 2}, {in: 3}]\n",
    );
    folder.write(
        "p/i.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main(int count, char **words) {\n\
         char sent = getc(fopen(words[1], \"r\")), got; printf(\"%c\", sent);\n\
         return read(0, &got, 1) != 1 || got != '1'; }\n",
    );
    let source = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { char got, more;\n\
        read(0, &got, 1); printf(\"%c\", got); read(0, &more, 1); return got == '3'; }\n";
    assert_eq!(graded(&folder, "echo.c", source), "AC WA RE 1");
    let source = "import os\nprint(os.read(0, 1).decode())\nos.read(0, 1)\n";
    assert_eq!(graded(&folder, "echo.py", source), "AC WA WA 1");
}

#[test]
fn a_signature_grader_brings_the_header_and_replaces_main() {
    let folder = problem("signature_grader: {entry: e.c, header: e.h}\ntest_cases: [{out: 2}]\n");
    folder.write("p/e.h", "#pragma once\n#define TWO 2\nint two(void);\n");
    folder.write(
        "p/e.c",
        "#include <stdio.h>\n#include \"e.h\"\nint main() { printf(\"%d\", two()); }\n",
    );
    let source = "int two(void) { return TWO; }\nint main(void) { return 1; }\n";
    assert_eq!(graded(&folder, "two.c", source), "AC 1");
    assert_eq!(graded(&folder, "two.cc", source), "AC 1");
}

#[test]
fn a_generator_makes_the_input_for_a_stored_answer() {
    let folder = problem("generator: g.py\ntest_cases: [{generator_args: [2], out: 2}]\n");
    folder.write("p/g.py", "import sys\nprint(sys.argv[1])\n");
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC 1");
}

#[test]
fn a_generator_reads_its_file_and_prints_an_answer_of_any_length_on_stderr() {
    let folder = problem(
        "generator: g.py\nchecker: identical\ntest_cases:
- {generator_in: 2, generator_args: [1]}
- {generator_in: 3, generator_args: [200000]}
- {generator_in: 3, generator_args: [1], out: 1}
",
    );
    folder.write(
        "p/g.py",
        "import sys\ntext = input() * int(sys.argv[1])\nprint(text)\nsys.stderr.write(text)\n",
    );
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC AC WA 2");
    assert_eq!(graded(&folder, "two.py", "print(2)"), "AC WA WA 1");
    folder.judge("verify p").exits(0);
    folder.write("p/g.py", "raise SystemExit('out of ideas')");
    folder.judge("test echo.py -p p").exits(3).says("the generator g.py").says("out of ideas");
}

#[test]
fn a_generator_that_varies_keeps_each_input_with_its_answer() {
    let folder = problem("generator: g.py\ntest_cases: [{}]\n").with_own_cache();
    folder.write(
        "p/g.py",
        "import sys, time\nn = time.time_ns()\nprint(n)\nprint(n, file=sys.stderr)",
    );
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC 1");
    assert_eq!(graded(&folder, "echo.py", ECHO), "AC 1");
}

#[test]
fn what_is_unsupported_or_inconsistent_is_named() {
    for (init, words) in [
        ("checker: c.py\ntest_cases: [{}]", "c.py: cannot be read"),
        ("checker: linematches\ntest_cases: [{}]", "the checker `linematches`"),
        ("custom_judge: j.py\ntest_cases: [{}]", "a custom judge"),
        ("test_cases: [{points+: '1'}]", "computed in Python"),
        ("generator: g.py\ntest_cases: [{in: 1}]", "a generated answer to a stored input"),
        ("generator: g.py\ntest_cases: [{in: 1, generator_in: 2}]", "keep one of them"),
        ("test_cases: {input_format: x}", "a regular expression"),
        ("test_cases: [{batched: [{}], dependencies: [1]}]", "no earlier batch"),
        ("test_cases: [{batched: [{batched: [{}]}]}]", "a batch within a batch"),
        ("test_cases: [{in: ../outside}]", "leads outside the package"),
        ("test_cases: []", "has no test cases"),
    ] {
        problem(init).write("outside", "").judge("verify p").exits(2).says(words);
    }
}

#[test]
fn a_hint_about_java_closes_no_other_language() {
    let folder = Folder::new();
    folder.write("p/init.yml", "hints: [nobigmath]\ntest_cases: [{in: 1.in, out: 1.out}]");
    folder.write("p/1.in", "").write("p/1.out", "3\n").write("s.sh", "echo 3\n");
    folder.judge("test s.sh -p p").exits(0);
}
