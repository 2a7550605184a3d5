//! Polygon packages, full and standard.

use serde_json::{Value, json};

use crate::support::{Folder, SUM, each, verdicts_and_score};

/// Wrong only where the first number is 2.
const NOT_TWO: &str = "a, b = map(int, input().split())\nprint(a + b + (a == 2))\n";
const CHECKER: &str = "import sys
out, ans = (open(name).read().split() for name in sys.argv[2:4])
if out[:1] == ['points']:
    print(*out, file=sys.stderr)
    sys.exit(7)
sys.exit(out != ans)\n";
const MANUAL: &str = "<test method='manual' sample='true'/>";

/// The parts of problem.xml that tests vary.
#[derive(Clone, Copy, Default)]
struct Parts<'a> {
    judging: &'a str,
    tests: &'a str,
    groups: &'a str,
    resources: &'a str,
    assets: &'a str,
    solutions: &'a str,
}

fn source(path: &str) -> String {
    let kind = if path.ends_with(".c") { "c.gcc" } else { "python.3" };
    format!("<source path='{path}' type='{kind}'/>")
}

fn solution(tag: &str, name: &str) -> String {
    format!("<solution tag='{tag}'>{}</solution>", source(&format!("solutions/{name}")))
}

/// A standard package in `p`, whose only stored test is `1 2`.
fn package(parts: Parts) -> Folder {
    let Parts { judging, tests, groups, resources, assets, solutions } = parts;
    let xml = format!(
        "<?xml version='1.0' encoding='utf-8'?>
<problem><names><name language='russian' value='Сумма'/><name language='english' value='Sum'/></names>
<judging {judging}><testset name='tests'>
<time-limit>3000</time-limit><memory-limit>134217728</memory-limit><test-count>{}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups></testset></judging>
<files><resources>{resources}</resources><executables><executable>{}</executable></executables></files>
<assets><checker type='testlib'>{}<testset><test-count>9</test-count></testset></checker>{assets}
<solutions>{}{solutions}</solutions></assets></problem>\n",
        tests.matches("<test ").count(),
        source("files/gen.py"),
        source("files/check.py"),
        solution("main", "sum.py"),
    );
    let folder = Folder::new();
    folder.write("p/problem.xml", xml.replace('\n', "\r\n")).write("p/tests/01", "1 2\r\n");
    folder.write("p/files/check.py", CHECKER).write("p/solutions/sum.py", SUM);
    folder.write("p/files/gen.py", "import sys\nprint(*sys.argv[1:])\n");
    folder.write("sum.py", SUM).write("not_two.py", NOT_TWO);
    folder
}

#[track_caller]
fn tested(folder: &Folder, solution: &str, code: i32) -> Value {
    folder.json(&format!("test {solution} -p p"), code)["results"][0].take()
}

fn edit(folder: &Folder, from: &str, to: &str) {
    let xml = folder.read("p/problem.xml");
    assert!(xml.contains(from), "{from}");
    folder.write("p/problem.xml", xml.replace(from, to));
}

#[test]
fn missing_tests_and_answers_are_made_in_the_cache() {
    let tests = format!("{MANUAL}<test method='generated' cmd='gen 2 -5'/>");
    let folder = package(Parts { tests: &tests, ..Parts::default() });
    let report = folder.json("test sum.py not_two.py -p p", 1);
    let problem = &report["problems"][0];
    assert_eq!(problem["title"], "Sum");
    assert_eq!(problem["time_limit_ms"], 3000.0);
    assert_eq!(problem["memory_limit_bytes"], 128 << 20);
    assert_eq!(each(&report["results"][0]["tests"], "name"), "01 02");
    assert_eq!(each(&report["results"][1]["tests"], "verdict"), "AC WA");
    assert_eq!(report["results"][1]["score"], 0.0);
    folder.judge("gen p").exits(2).says("never writes");
    assert_eq!(folder.path("p/tests").read_dir().unwrap().count(), 1);
}

#[test]
fn stored_files_win_over_the_generator_and_the_main_solution() {
    let folder = package(Parts { tests: "<test cmd='gen 5 5'/>", ..Parts::default() });
    folder.write("p/tests/01.a", "7\r\n").write("seven.py", "print(int(input()[0]) + 6)\n");
    assert_eq!(tested(&folder, "seven.py", 0)["verdict"], "AC");
    std::fs::remove_dir_all(folder.path("p/solutions")).unwrap();
    folder.judge("test seven.py -p p").exits(0).says("there is no file solutions/sum.py");
}

#[test]
fn one_command_may_write_several_tests() {
    let tests =
        format!("{MANUAL}<test cmd='gen x' from-file='2'/><test cmd='gen x' from-file='3'/>");
    let folder = package(Parts { tests: &tests, ..Parts::default() });
    folder.write(
        "p/files/gen.py",
        "open('2', 'w').write('2 1\\n')\nopen('003', 'w').write('3 1\\n')\n",
    );
    assert_eq!(each(&tested(&folder, "not_two.py", 1)["tests"], "verdict"), "AC WA AC");
    folder.judge("verify p").exits(0);
    folder.write("p/files/gen.py", "open('2', 'w').write('2 1\\n')\n");
    folder.judge("test sum.py -p p").exits(3).says("files/gen.py wrote no file named 3");
}

#[test]
fn groups_keep_their_policies_and_dependencies() {
    let tests = "<test group='a' points='10'/><test group='a' points='5' cmd='gen 2 1'/>
        <test group='b' points='20' cmd='gen 3 1'/><test group='b' points='0' cmd='gen 2 2'/>
        <test group='c' points='1' cmd='gen 4 1'/><test group='d' points='7' cmd='gen 5 1'/>";
    let groups = "<group name='a' points-policy='each-test'/><group name='b' points-policy='complete-group'/>
        <group name='c' points='30' points-policy='complete-group'>
        <dependencies><dependency group='a'/></dependencies></group>";
    let folder = package(Parts { tests, groups, ..Parts::default() });
    let scores = |result: Value| -> Value {
        result["groups"].as_array().unwrap().iter().map(|group| group["score"].clone()).collect()
    };
    assert_eq!(scores(tested(&folder, "sum.py", 0)), json!([15.0, 20.0, 30.0, 7.0]));
    assert_eq!(scores(tested(&folder, "not_two.py", 1)), json!([10.0, 0.0, 0.0, 7.0]));
}

#[test]
fn checker_points_count_out_of_the_tests_or_as_percent() {
    let tests = "<test points='40'/>";
    for (judging, score) in [("", 10.0), ("treat-points-from-checker-as-percent='true'", 4.0)] {
        let folder = package(Parts { judging, tests, ..Parts::default() });
        let result = tested(folder.write("part.py", "print('points 10')\n"), "part.py", 1);
        assert_eq!((&result["verdict"], &result["score"]), (&json!("PC"), &json!(score)));
    }
}

#[test]
fn validators_are_told_the_group_and_checkers_only_if_they_ask() {
    let assets =
        format!("<validators><validator>{}</validator></validators>", source("files/val.py"));
    let tests = "<test group='small'/><test group='small' cmd='gen 2 1'/>";
    let folder = package(Parts { tests, assets: &assets, ..Parts::default() });
    let is_told = "sys.argv[-4:] == ['--testset', 'tests', '--group', 'small']";
    folder.write("p/files/val.py", format!("import sys\nassert {is_told} and input()[0] < '3'\n"));
    folder.write("p/files/check.py", "import sys\nsys.exit(len(sys.argv) != 4)\n");
    tested(&folder, "sum.py", 0);
    folder.write("p/files/check.py", format!("import sys # checker.group()\nassert {is_told}\n"));
    tested(&folder, "sum.py", 0);
    edit(&folder, "gen 2 1", "gen 3 1");
    folder.judge("test sum.py -p p").exits(3).says("files/val.py refused the input");
}

#[test]
fn tags_are_expectations() {
    let tests = format!("{MANUAL}<test cmd='gen 2 5'/><test cmd='gen 2 6'/>");
    let solutions = [
        solution("wrong-answer", "not_two.py"),
        solution("rejected", "crash.py"),
        solution("do-not-run", "absent.py"),
        solution("do-not-run", "draft.py"),
        solution("accepted", "old.py").replace("python.3", "python.2"),
        solution("accepted", "sum.ml").replace("python.3", "ocaml"),
    ];
    let folder =
        package(Parts { tests: &tests, solutions: &solutions.concat(), ..Parts::default() });
    folder.write("p/solutions/not_two.py", NOT_TWO).write("p/solutions/crash.py", "1 / 0\n");
    folder
        .write("p/solutions/old.py", "print 3\n")
        .write("p/solutions/sum.ml", "let () = print_int 3\n");
    folder.write("p/solutions/draft.py", "1 / 0\n").write("p/solutions/stray.py", "");
    folder.write("judge.toml", "[languages.python2]\nrun = 'absent-python2 {main}'");
    let ran =
        folder.judge("verify p").exits(0).says("needs `absent-python2`").says("no known language");
    let ran = ran.says("nothing is expected, such as solutions/draft.py").says("does not list it");
    ran.never_says("[expect]");
    edit(&folder, "wrong-answer", "time-limit-exceeded");
    folder.judge("verify p").exits(1).says("problem.xml:9").says("should get TLE but got WA");
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    let assets = format!("<interactor>{}</interactor>", source("files/talk.py"));
    let tests = format!("{MANUAL}<test cmd='gen 2 5'/>");
    let folder = package(Parts { tests: &tests, assets: &assets, ..Parts::default() });
    let talk = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())\n";
    folder.write("p/files/talk.py", talk);
    assert_eq!(each(&tested(&folder, "not_two.py", 1)["tests"], "verdict"), "AC WA");
}

#[test]
fn solutions_may_use_named_files() {
    let judging = "input-file='sum.in' output-file='sum.out'";
    let folder = package(Parts { judging, tests: MANUAL, ..Parts::default() });
    let through_files =
        "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))\n";
    folder.write("p/solutions/sum.py", through_files).write("three.py", "print(3)\n");
    tested(&folder, "p/solutions/sum.py", 0);
    folder.judge("test three.py -p p").exits(1).says("sum.out");
}

#[test]
fn a_grader_is_built_with_solutions() {
    let resources =
        "<file for-types='c.*' path='files/grader.c'><stages><stage name='compile'/></stages>
        <assets><asset name='solution'/></assets></file><file path='files/absent.sty'/>";
    let folder = package(Parts { tests: MANUAL, resources, ..Parts::default() });
    let grader = "#include <stdio.h>\nint add(int, int);\nint main(void) { printf(\"%d\\n\", add(1, 2)); }\n";
    folder.write("p/files/grader.c", grader).write("p/tests/01.a", "3\n");
    tested(folder.write("add.c", "int add(int a, int b) { return a + b; }\n"), "add.c", 0);
}

#[test]
fn what_is_unsupported_or_wrong_is_refused_by_name() {
    let cycle =
        "<groups><group name='a'><dependencies><dependency group='a'/></dependencies></group>";
    for (from, to, message) in [
        ("<judging ", "<judging run-count='3' ", "more than two runs"),
        ("<assets>", "<assets><scorer/>", "uses a scorer program"),
        ("'testlib'", "'ejudge'", "a checker of the type `ejudge`"),
        ("<groups>", "<groups><group name='a' points-policy='best'/>", "points policy `best`"),
        ("<groups>", cycle, "groups depend on each other: a, a"),
        (
            "<solutions>",
            &format!("<solutions>{}", "<solution/>".repeat(1000)),
            "limit of 1000 solutions",
        ),
        ("<test-count>1", "<test-count>2", "<test-count> is 2, and 1 are listed"),
        ("%02d<", "%03d<", "needs the file tests/001"),
        ("tests/%02d<", "../%02d<", "leads outside the package"),
        ("files/check.py", "../sum.py", "leads outside the package"),
        ("<judging ", "<judging input-file='../x' ", "not a plain file name"),
        ("3000", "3s", "<time-limit> is `3s`"),
        ("<judging ", "<judg ", "not well-formed XML"),
    ] {
        let folder = package(Parts { tests: MANUAL, ..Parts::default() });
        edit(&folder, from, to);
        folder.judge("test sum.py -p p").exits(2).says(message);
    }
}

#[test]
fn another_problem_xml_is_not_a_package() {
    let folder = Folder::new();
    folder.write("problem.xml", "<problem><status>404</status></problem>").write("sum.py", SUM);
    folder.write("1.in", "1 2\n").write("1.out", "3\n").judge("test sum.py").exits(0);
}

/// With its own checker, and the tests `1 2` and `3 # 7`.
fn with_checker(parts: Parts, checker: &str) -> Folder {
    let tests = format!("<test method='manual' {0}/><test cmd='gen 3 # 7' {0}/>", parts.tests);
    let folder = package(Parts { tests: &tests, ..parts });
    folder.write("p/files/check.py", format!("import sys\ngiven, out, ans = (open(name).read().split() for name in sys.argv[1:4])\n{checker}"));
    folder.write("p/solutions/sum.py", "print(input())\n");
    folder
}

#[track_caller]
fn scored(folder: &Folder, source: &str) -> String {
    verdicts_and_score(
        &folder.write("s.py", source).judge("test s.py -p p --all-tests --json").json(),
    )
}

#[test]
fn points_on_tests_that_state_none_count_out_of_their_group_or_else_as_they_are() {
    let checker = "print('points', len(out) * 2, file=sys.stderr)\nsys.exit(7)\n";
    assert_eq!(scored(&with_checker(Parts::default(), checker), "print(input())"), "AC AC 10");
    let groups = "<group name='g' points='6' points-policy='complete-group'/>";
    let folder = with_checker(Parts { tests: "group='g'", groups, ..Parts::default() }, checker);
    assert_eq!(scored(&folder, "print(input())"), "PC AC 4");
}

#[test]
fn a_checker_prints_the_input_of_a_second_run() {
    let checker =
        "if given[0] != 'back':\n    print('back', *out)\n    sys.exit(0)\nsys.exit(out != ans)\n";
    let folder = with_checker(Parts { judging: "run-count='2'", ..Parts::default() }, checker);
    folder.write("p/solutions/sum.py", "print(input().replace('back', ''))\n");
    assert_eq!(scored(&folder, "print(*input().replace('back', '').split()[::-1])"), "AC AC 100");
    assert_eq!(scored(&folder, "print(input())"), "WA WA 0");
    let tagged = folder.read("p/problem.xml").replace("run-count='2'", "");
    folder.write(
        "p/problem.xml",
        tagged.replace("</problem>", "<tags><tag value='run-twice'/></tags></problem>"),
    );
    assert_eq!(scored(&folder, "print('junk')"), "WA WA 0");
}

#[test]
fn an_interactor_writes_the_input_of_a_second_run_and_the_checker_sees_the_first() {
    for (runs, ending) in [("", " +"), ("<runs><run>1</run><run>2</run></runs>", " + +")] {
        let assets = format!("<interactor>{}{runs}</interactor>", source("files/talk.py"));
        let checker = format!("sys.exit(out != given + '{ending}'.split() or out != ans)\n");
        let folder = with_checker(
            Parts { judging: "run-count='2'", assets: &assets, ..Parts::default() },
            &checker,
        );
        folder.write("p/files/talk.py", "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nprint(input(), '+', file=open(sys.argv[2], 'w'))\n");
        assert_eq!(scored(&folder, "print(input())"), "AC AC 100");
        assert_eq!(scored(&folder, "print(input().strip('+'))"), "WA WA 0");
    }
}
