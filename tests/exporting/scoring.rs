//! Groups, dependencies, weights and labels.

use super::{TARGETS, assert_survives, exported, graded, problem, wrong_on};
use crate::support::{Folder, SUM, each};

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
