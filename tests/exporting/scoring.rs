//! Groups, dependencies, weights and labels.

use std::collections::BTreeSet;

use super::judging::HALF;
use super::{TARGETS, assert_survives, exported, graded, problem, wrong_on};
use crate::support::{Folder, SUM, each, files_below};

#[test]
fn tests_share_the_points_and_samples_only_decide_the_verdict() {
    let solutions =
        [(SUM, "AC 100"), (&wrong_on("0", "0"), "WA 100"), (&wrong_on("2, 3, 4", "0"), "WA 25")];
    assert_survives(&problem(""), &TARGETS, &solutions);
}

#[test]
fn groups_keep_their_points_and_what_they_require() {
    for rule in ["all", "sum"] {
        let folder = problem(&format!(
            "[[groups]]\nname = 'a'\npoints = 30\ntests = ['sample/*', 'a/*']\nscoring = 'sum'\n\
             [[groups]]\nname = 'b'\npoints = 70\ntests = ['b/*']\nrequires = ['a']\nscoring = '{rule}'\n"
        ));
        let late = if rule == "all" { "WA 30" } else { "WA 65" };
        let solutions =
            [(SUM, "AC 100"), (&wrong_on("0", "0"), "WA 20"), (&wrong_on("4", "0"), late)];
        assert_survives(&folder, &TARGETS, &solutions);
    }
}

#[test]
fn a_test_may_be_in_several_groups_and_a_problem_may_only_pass_or_fail() {
    let groups = "[[groups]]\nname = 'a'\npoints = 1\ntests = ['a/*']\n[[groups]]\nname = 'all'\npoints = 2\ntests = ['a/*', 'b/*']\n";
    let (early, late) = (wrong_on("1", "1 / 0"), wrong_on("3", "0"));
    assert_survives(&problem(groups), &TARGETS, &[(&early, "RE 0"), (&late, "WA 1")]);
    assert_survives(&problem("scoring = 'all'"), &TARGETS, &[(SUM, "AC 100"), (&late, "WA 0")]);

    let folder = problem(groups);
    folder.judge("export p --format domjudge --out out --pass-fail").exits(0);
    assert!(folder.read("out/p/problem.yaml").contains("type: pass-fail"));
    assert_eq!(graded(&folder, "out/p", &late), "WA 0");
}

#[test]
fn labels_and_validators_are_checked_in_the_export() {
    let folder =
        problem("validator = 'v.py'\n[expect]\n'wrong.py' = 'WA'\n'either.py' = ['RE', 'WA']\n");
    folder
        .write("p/wrong.py", wrong_on("2, 4", "0 if a == 2 else 1 / 0"))
        .write("p/either.py", "1 / 0\n");
    folder.write("p/v.py", "assert input().endswith(' 1')\n");
    for (target, input) in
        TARGETS.iter().zip(["data/secret/2-1.in", "data/sample/1-0.in", "input/input1.txt"])
    {
        let report = folder.json(&format!("verify {}", exported(&folder, target)), 0);
        let mut verdicts: Vec<_> =
            each(&report["results"], "verdict").split(' ').map(String::from).collect();
        verdicts.sort();
        assert_eq!(verdicts, ["AC", "RE", "WA"], "{target}");
        assert!(folder.path(format!("{target}/p/{input}")).exists());
        folder
            .write(format!("{target}/p/{input}"), "1 2\n")
            .judge(&format!("verify {target}/p"))
            .exits(1)
            .says("refused the input");
    }
    assert!(folder.path("kattis/p/submissions/wrong_answer/wrong.py").exists());
    assert_eq!(folder.read("kattis/p/statement/original.en.md"), "Add `a` & *b*.\n");
    let latex = folder.read("domjudge/p/problem_statement/problem.en.tex");
    assert_eq!(latex.trim(), "\\problemname{p}\n\nAdd \\texttt{a} \\& \\emph{b}.");
}

#[test]
fn a_package_of_another_judge_is_exported_too() {
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", "type: scoring\nlicense: cc0\nauthor: Jury")
        .write("p/.timelimit", "4.5");
    folder.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    folder.write(
        "p/data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: accept_if_any_accepted",
    );
    for (group, points) in [(1, 40), (2, 60)] {
        folder.write(
            format!("p/data/secret/g{group}/testdata.yaml"),
            format!("on_reject: break\ngrader_flags: min\naccept_score: {points}"),
        );
        folder.write(format!("p/data/secret/g{group}/1.in"), format!("{group} 1\n"));
        folder.write(format!("p/data/secret/g{group}/1.ans"), format!("{}\n", group + 1));
    }
    assert_eq!(graded(&folder, "p", &wrong_on("1", "0")), "AC 60");
    for target in TARGETS {
        assert_eq!(graded(&folder, &exported(&folder, target), &wrong_on("1", "0")), "WA 60");
    }
    let settings = folder.read("kattis/p/problem.yaml");
    assert!(
        ["time_limit: 4.5", "license: \"cc0\"", "credits: \"Jury\""]
            .iter()
            .all(|it| settings.contains(it))
    );
}

/// Scores the output itself, rejects a negative one with its size as the score, and gives `3` no score.
const SCORING: &str = "import sys\nout = int(input())\n\
    if out != 3: print(abs(out), file=open(sys.argv[3] + 'score.txt', 'w'))\nsys.exit(42 + (out < 0))\n";

/// A package whose two tests are scored by that validator.
fn scored(settings: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", "type: scoring\nvalidation: custom\n")
        .write("p/.timelimit", "5");
    folder.write("p/output_validators/v.py", SCORING).write("p/data/testdata.yaml", "");
    folder.write("p/data/secret/testdata.yaml", settings);
    for name in ["1.in", "1.ans", "2.in", "2.ans"] {
        folder.write(format!("p/data/secret/{name}"), name);
    }
    folder
}

#[test]
fn a_validators_points_stay_as_they_are_whatever_the_range() {
    let summed =
        "on_reject: continue\ngrader_flags: accept_if_any_accepted\nrange: 0 20\naccept_score: 7";
    assert_survives(&scored(summed), &TARGETS[..2], &[("print(4)", "AC 8"), ("print(3)", "AC 14")]);
    let lowest = "grader_flags: min\nrange: 0 20\naccept_score: 7";
    assert_survives(&scored(lowest), &TARGETS[..2], &[("print(4)", "AC 4"), ("print(3)", "AC 7")]);

    let folder = scored("on_reject: continue\nrange: 0 20");
    folder.write("p/domjudge-problem.ini", "").write("p/data/testdata.yaml", "on_reject: continue");
    assert_eq!(graded(&folder, "p", "print(-4)"), "WA 8");
    assert_survives(&folder, &TARGETS[..2], &[("print(3)", "AC 0")]);
    assert_eq!(graded(&folder, "kattis/p", "print(-4)"), "AC 8");
}

#[test]
fn on_domjudge_no_test_with_a_score_shares_its_group() {
    let folder = problem(
        "[checker]\nprogram = 'check.py'\nprotocol = 'testlib'\n\
         [[groups]]\nname = 'a'\npoints = 30\ntests = ['a/*']\nscoring = 'all'\n\
         [[groups]]\nname = 'b'\npoints = 70\ntests = ['b/*']\nscoring = 'min'\n",
    );
    folder.write("p/check.py", HALF).write("p/bonus.txt", "1");
    assert_survives(&folder, &["domjudge"], &[(SUM, "AC 100"), (&wrong_on("2", "0"), "WA 70")]);
    let mut inputs = files_below(&folder.path("domjudge/p/data/secret"));
    inputs.retain(|path| path.extension().unwrap() == "in");
    assert_eq!(BTreeSet::from_iter(inputs.iter().map(|path| path.parent())).len(), 4);
}

#[test]
fn legacy_scores_have_six_decimals_and_add_up() {
    let folder = problem("");
    std::fs::remove_file(folder.path("p/tests/b/4.in")).unwrap();
    exported(&folder, "domjudge");
    for (test, worth) in [("2-1", "33.333333"), ("3-2", "33.333334"), ("4-3", "33.333333")] {
        let settings = folder.read(&format!("domjudge/p/data/secret/1-tests/{test}/testdata.yaml"));
        assert!(
            settings.contains(&format!("range: 0 {worth}\naccept_score: {worth}\n")),
            "{settings}"
        );
    }
}

#[test]
fn a_solution_with_several_verdicts_lies_where_each_tool_takes_it() {
    let folder = problem("[expect]\n'either.py' = ['RE', 'WA']\n'parts.py' = 'AC'\n");
    folder
        .write("p/either.py", "1 / 0\n")
        .write("p/parts.py", "import helper\n")
        .write("p/helper.py", SUM);
    let archive = std::fs::File::open(folder.path(exported(&folder, "domjudge"))).unwrap();
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    for name in ["submissions/rejected/either.py", "submissions/accepted/parts/"] {
        assert!(archive.by_name(name).is_ok(), "{name}");
    }
    assert!(folder.read("domjudge/p/submissions/either.py").contains("RUN-ERROR, WRONG-ANSWER"));
    assert!(!folder.path("domjudge/p/submissions/rejected").exists());
    assert_eq!(folder.json("verify domjudge/p", 0)["results"].as_array().unwrap().len(), 3);
}

#[test]
fn what_a_package_shows_as_a_sample_goes_along_and_what_is_not_read_is_named() {
    let folder = scored("grader_flags: min\nrange: 0 20");
    for name in [
        "data/sample/a.in",
        "data/sample/a.ans",
        "data/sample/a.ans.statement",
        "answer_validators/v.py",
    ] {
        folder.write(format!("p/{name}"), name);
    }
    folder.write("p/data/testdata.yaml", "grader_flags: ignore_sample");
    folder
        .judge("export p --format kattis --out out")
        .exits(0)
        .says("answer_validators/ is not read");
    assert_eq!(folder.read("out/p/data/sample/1-a.ans.statement"), "data/sample/a.ans.statement");
}

#[test]
fn a_label_in_php_is_a_comment_and_not_output() {
    let folder = problem("[expect]\n'open.php' = 'WA'\n'closed.php' = 'WA'\n");
    folder.write("p/open.php", "<?php echo 1;").write("p/closed.php", "<?php echo 1; ?>");
    exported(&folder, "cms");
    let tag = "// @EXPECTED_RESULTS@: WRONG-ANSWER\n";
    assert_eq!(folder.read("cms/p/sol/open.php"), format!("<?php echo 1;\n{tag}"));
    assert_eq!(folder.read("cms/p/sol/closed.php"), format!("<?php echo 1; ?>\n<?php\n{tag}"));
}
