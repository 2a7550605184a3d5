//! CMS tasks as their setters keep them for task-maker: sources, and no tests.

use crate::support::{Folder, SUM, each, verdicts_and_score};

const ECHO: &str = "import sys\nprint(*sys.argv[1:])\n";
const SMALL: &str = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n";
const CASES: &str = "\
:GEN echo gen/echo.py A B
:GEN file gen/from_file.py
:VAL bounds gen/bounds.py $INPUT $ST_NAME
:VAL usual gen/usual.py
:CONSTRAINT 0 <= $A < 100

:SUBTASK 20 small ones # a note
:CONSTRAINT $A <= 9
1 2
:COPY gen/hand.txt

:SUBTASK 30 large
:VAL usual
:RUN file gen/extra/pair.dat

:SUBTASK 50 all
:STDEP smallones large
3 '4'
";

fn task() -> Folder {
    let folder = Folder::new();
    folder.write("sum/task.yaml.orig", "title: Sum\ntime_limit: 5\nmemory_limit: 128\n");
    folder.write("sum/gen/cases.gen", CASES).write("sum/gen/echo.py", ECHO);
    folder.write("sum/gen/hand.txt", "5 5\n").write("sum/gen/extra/pair.dat", "50");
    folder.write("sum/gen/constraints.yaml", "7").write("sum/sol/solution.py", SUM);
    folder.write(
        "sum/gen/from_file.py",
        "import sys\nassert 'Sum' in open('testo/title.txt').read()\n\
         print(open(sys.argv[1]).read(), open('constraints' + '.yaml').read())\n",
    );
    folder.write("sum/testo/title.txt", "Sum\n");
    folder.write(
        "sum/gen/bounds.py",
        "import sys\nassert sys.argv[2] in ('smallones', 'all')\nassert int(open(sys.argv[1]).read().split()[0]) < 10\n",
    );
    folder.write(
        "sum/gen/usual.py",
        "import os, sys\nassert sys.argv[2] == '1' and os.environ['TM_SUBTASK_NAME'] == 'large'\n\
         assert open(sys.argv[1]).read() == '50 7\\n'\n",
    );
    folder
}

#[test]
fn cases_gen_gives_tests_and_subtasks_that_hold_the_tests_of_others() {
    let report = task().write("small.py", SMALL).json("test small.py -p sum --all-tests", 1);
    assert_eq!(verdicts_and_score(&report), "AC AC WA AC 20");
    assert_eq!(each(&report["results"][0]["groups"], "name"), "smallones large all");
}

#[test]
fn checks_in_comments_are_expectations_and_each_subtask_has_its_validator() {
    let folder = task();
    let labelled = |checks: &str| folder.write("sum/sol/small.py", format!("{checks}{SMALL}"));
    labelled("# @check-accepted: small*\n# @check-wrong-answer: large all\n")
        .judge("verify sum")
        .exits(0);
    labelled("# @check-accepted: *\n")
        .judge("verify sum")
        .exits(1)
        .says("should get AC on every test in large");
    labelled("# @check-zero: tiny\n").judge("verify sum").says("`tiny` names no subtask");
    folder
        .write("sum/gen/hand.txt", "10 5\n")
        .judge("verify sum")
        .exits(1)
        .says("gen/bounds.py refused");
}

#[test]
fn gen_tells_the_validator_its_subtask_from_one_and_may_depend_on_later_subtasks() {
    let folder = Folder::new();
    folder.write("sum/task.yaml.orig", "title: Sum\ntime_limit: 5\nmemory_limit: 128\n");
    folder.write(
        "sum/gen/GEN",
        "#ST: 10\n#STDEP: big\n1 1\n#ST: 20\n#STNAME: big\n20 2\n#ST: 70\n3 3\n",
    );
    folder.write("sum/gen/generator.py", ECHO).write("sum/sol/solution.py", SUM);
    folder.write(
        "sum/gen/validator.py",
        "import sys\nassert open(sys.argv[1]).read().split()[1] == sys.argv[2]\n",
    );
    let report = folder.write("small.py", SMALL).json("test small.py -p sum --all-tests", 1);
    assert_eq!(verdicts_and_score(&report), "AC WA AC 70");
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (old, new, words) in [
        ("1 2\n", "10 2\n", "cases.gen:9: this test breaks the constraint `$A <= 9`"),
        ("3 '4'", "100 4", "breaks the constraint `0 <= $A < 100`"),
        (":RUN file", ":RUN other", "`other` has not been declared"),
        ("smallones large", "tiny", "cases.gen:17: there is no subtask named `tiny`"),
        (":SUBTASK 20 small ones", "", "must follow the start of a subtask"),
        ("gen/echo.py", "../../echo.py", "cannot be read"),
    ] {
        task()
            .write("sum/gen/cases.gen", CASES.replace(old, new))
            .judge("verify sum")
            .exits(2)
            .says(words);
    }
    task().write("sum/check/controller.cpp", "").judge("verify sum").exits(2).says("a controller");
}

#[test]
fn lines_may_end_in_cr_alone() {
    let folder = Folder::new();
    folder.write("p/task.yaml.orig", "").write("p/gen/GEN", "#ST: 40\r1 2\r#ST: 60\r2 3\r");
    folder.write("p/gen/generator.py", "import sys\nprint(*sys.argv[1:])\n");
    let report = folder.write("p/sol/solution.py", SUM).json("verify p", 0);
    assert_eq!(report["results"][0]["groups"].as_array().unwrap().len(), 2);
}
