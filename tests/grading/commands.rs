//! `judge grade` and `judge test`: finding problems and submissions, scores, exit codes and JSON.

use serde_json::json;

use crate::support::{Folder, Ran, each};

const RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const WRONG: &str = "print(0)\n";
/// Wrong where the first number is even.
const HALF_RIGHT: &str = "a, b = map(int, input().split())\nprint(a + b if a % 2 else -1)\n";

fn add_tests(folder: &Folder, tests_folder: &str, names_and_firsts: &[(&str, u32)]) {
    for (name, first) in names_and_firsts {
        folder.write(format!("{tests_folder}/{name}.in"), format!("{first} 1\n"));
        folder.write(format!("{tests_folder}/{name}.out"), format!("{}\n", first + 1));
    }
}

#[test]
fn a_bare_folder_of_pairs_needs_no_configuration() {
    for place in [".", "tests", "test"] {
        let folder = Folder::new();
        add_tests(&folder, place, &[("10", 1), ("2", 3), ("sample-1", 5)]);
        folder.write("a.py", RIGHT).write("a.out", "a compiler's product");
        let document = folder.json("test a.py", 0);
        assert_eq!(each(&document["results"][0]["tests"], "name"), "sample-1 2 10");
        assert_eq!(document["diagnostics"], json!([]));
    }
}

#[test]
fn the_document_has_every_field_of_the_contract() {
    let folder = Folder::sum_workspace();
    folder
        .write("submissions/ada/sum.py", "import sys\nprint('oops', file=sys.stderr)\nprint(4)\n");
    let document = folder.json("grade --fresh", 0);
    assert_eq!(document["schema"], 1);
    assert!(["namespaces", "landlock", "none"].contains(&document["isolation"].as_str().unwrap()));
    let result = &document["results"][0];
    let expected = json!({
        "problem": "sum", "submission": "submissions/ada/sum.py", "contestant": "ada", "language": "python",
        "verdict": "WA", "score": 0.0, "max_score": 100.0, "message": "", "groups": [], "counted": true,
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&result[key], value, "{key}"));
    let test = &result["tests"][0];
    let expected = json!({
        "name": "1", "sample": false, "verdict": "WA", "cached": false, "stderr": "oops\n",
        "mismatch": {"line": 1, "column": 1, "expected": "3", "actual": "4"},
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&test[key], value, "{key}"));
    ["cpu_ms", "wall_ms", "memory_bytes"]
        .iter()
        .for_each(|key| assert!(test[key].as_f64().unwrap() > 0.0, "{key}"));
}

#[test]
fn the_problem_is_found_by_name_by_folder_or_by_place() {
    let folder = Folder::sum_workspace();
    for path in ["SUM.py", "drafts/Sum/try.py", "problems/sum/solutions/try.py", "try.py"] {
        folder.write(path, RIGHT);
    }
    for arguments in [
        "SUM.py",
        "drafts/Sum/try.py",
        "problems/sum/solutions/try.py",
        "try.py -p Sum",
        "try.py -p problems/sum/",
    ] {
        assert_eq!(
            folder.json(&format!("test {arguments}"), 0)["results"][0]["problem"],
            "sum",
            "{arguments}"
        );
    }
    let mut inside = folder.command("test ../../../try.py");
    Ran::from(inside.current_dir(folder.path("problems/sum/tests")).output().unwrap()).exits(0);
    folder.judge("test try.py").exits(2).says("-p (sum)");
    folder.judge("test try.py -p smu").exits(2).says("the nearest problem is `sum`");
}

#[test]
fn both_layouts_work_and_the_best_submission_counts() {
    let folder = Folder::sum_workspace();
    folder.write("submissions/ada/Sum/main.py", WRONG).write("submissions/ada/sum.py", RIGHT);
    folder.write("submissions/sum/bob.py", WRONG);
    std::fs::create_dir(folder.path("submissions/cy")).unwrap();
    let document = folder.json("grade", 0);
    assert_eq!(each(&document["results"], "contestant"), "ada ada bob");
    let counted: Vec<_> = document["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|result| result["counted"] == true)
        .cloned()
        .collect();
    assert_eq!(
        each(&counted.into(), "submission"),
        "submissions/ada/sum.py submissions/sum/bob.py"
    );
    assert_eq!(each(&document["contestants"], "name"), "ada bob cy");
    assert_eq!(document["contestants"][0]["score"], 100.0);
}

#[test]
fn a_path_that_reads_both_ways_asks_for_the_layout() {
    let folder = Folder::sum_workspace();
    add_tests(&folder, "problems/max/tests", &[("1", 1)]);
    folder.write("submissions/max/sum.py", RIGHT);
    folder.judge("grade").exits(2).says("submissions/max/sum.py").says("layout");
    for (layout, contestant, problem) in
        [("by-contestant", "max", "sum"), ("by-problem", "sum", "max")]
    {
        folder.write("judge.toml", format!("sandbox = 'preferred'\nlayout = '{layout}'"));
        let result = &folder.json("grade", 0)["results"][0];
        assert_eq!(
            (&result["contestant"], &result["problem"]),
            (&json!(contestant), &json!(problem))
        );
    }
}

#[test]
fn what_is_not_graded_is_listed_with_the_reason() {
    let folder = Folder::sum_workspace();
    for path in ["ada/notes.txt", "ada/sum.docx", "ada/summ.py", "stray.py"] {
        folder.write(format!("submissions/{path}"), RIGHT);
    }
    std::os::unix::fs::symlink(
        "../../problems/sum/tests/1.ans",
        folder.path("submissions/ada/sum.c"),
    )
    .unwrap();
    folder.judge("grade").exits(2).says("nothing to grade").says("notes.txt");
    folder.write("submissions/bob/sum.py", RIGHT);
    let document = folder.json("grade", 0);
    assert_eq!(each(&document["diagnostics"], "file"), each(&document["not_graded"], "file"));
    assert_eq!(document["not_graded"].as_array().unwrap().len(), 5);
    let ran = folder
        .judge("grade")
        .says("matches no problem")
        .says("no known language")
        .says("the nearest is `sum`");
    ran.says("is a link").says("stray.py");
}

#[test]
fn paths_and_the_problem_option_choose_what_is_graded() {
    let folder = Folder::sum_workspace();
    folder.write("submissions/ada/sum.py", RIGHT).write("submissions/bob/sum/main.py", WRONG);
    folder
        .write("inbox/cy.py", RIGHT)
        .write("inbox/di/main.py", "import work")
        .write("inbox/di/work.py", RIGHT);
    folder
        .write("late/eve/sum.py", RIGHT)
        .write("later/zed/sum/main.py", "import h")
        .write("later/zed/sum/h.py", RIGHT);
    for path in ["mains/amy/main.py", "mains/bo/main.py", "same/amy/try.py", "same/bo/try.py"] {
        folder.write(path, RIGHT);
    }
    for (arguments, contestants) in [
        (".", "ada bob"),
        ("submissions/bob", "bob"),
        ("submissions/bob/sum/main.py submissions/bob", "bob"),
        ("./submissions/ada/sum.py", "ada"),
        ("inbox -p sum", "cy di"),
        ("inbox/cy.py -p sum", "cy"),
        ("late", "eve"),
        ("late/eve", "eve"),
        ("later", "zed"),
        ("later/zed", "zed"),
        ("later/zed/sum -p sum", "zed"),
        ("mains/amy mains/bo -p sum", "amy bo"),
        ("mains/amy/main.py -p sum", "amy"),
        ("same/amy same/bo -p sum", "amy bo"),
    ] {
        assert_eq!(
            each(&folder.json(&format!("grade {arguments}"), 0)["results"], "contestant"),
            contestants,
            "{arguments}"
        );
    }
    folder.judge("grade nowhere").exits(2).says("nowhere");
}

#[test]
fn a_broken_problem_costs_only_its_own_submissions() {
    let folder = Folder::sum_workspace();
    folder.write("problems/bad/problem.toml", "time_limit = 'soon'");
    folder.write("submissions/ada/sum.py", RIGHT).write("submissions/ada/bad.py", RIGHT);
    let document = folder.json("grade", 3);
    assert_eq!(each(&document["results"], "verdict"), "JE AC");
    assert_eq!(document["results"][0]["score"], json!(null));
    assert_eq!(
        document["contestants"][0],
        json!({"name": "ada", "score": 100.0, "incomplete": true,
        "id": null, "on_roster": null, "missing": null, "grades": [], "comments": [],
        "rank": null, "solved": null, "penalty": null})
    );
    assert_eq!(document["diagnostics"][0]["file"], "problems/bad/problem.toml");
}

#[test]
fn skipping_follows_the_scoring_and_not_the_number_of_jobs() {
    let folder = Folder::sum_workspace();
    add_tests(&folder, "problems/sum/tests", &[("sample/1", 1), ("2", 2), ("3", 3), ("4", 4)]);
    folder.write("submissions/ada/sum.py", HALF_RIGHT);
    for (scoring, flags, verdicts, score) in [
        ("sum", "", "AC AC WA AC WA", 50.0),
        ("sum", "--fail-fast", "AC AC WA SKIP SKIP", 25.0),
        ("all", "", "AC AC WA SKIP SKIP", 0.0),
        ("all", "--all-tests", "AC AC WA AC WA", 0.0),
    ] {
        folder.write("problems/sum/problem.toml", format!("scoring = '{scoring}'"));
        for jobs in [1, 5] {
            let result = &folder.json(&format!("grade --fresh -j{jobs} {flags}"), 0)["results"][0];
            assert_eq!(
                (each(&result["tests"], "verdict").as_str(), &result["score"]),
                (verdicts, &json!(score))
            );
        }
    }
    let every_test = folder.json("test submissions/ada/sum.py", 1);
    assert_eq!(each(&every_test["results"][0]["tests"], "verdict"), "AC AC WA AC WA");
    let only = folder.json("test submissions/ada/sum.py --only 'sample/*' --only 3", 0);
    assert_eq!(each(&only["results"][0]["tests"], "name"), "sample/1 3");
    folder.judge("test submissions/ada/sum.py --only nothing").exits(2).says("matches no test");
}

#[test]
fn options_override_the_problem_which_overrides_the_defaults() {
    let folder = Folder::sum_workspace();
    folder
        .write("judge.toml", "[defaults]\ntime_limit = 3\nmemory_limit = '128m'\noutput_limit = 1");
    folder.write(
        "problems/sum/problem.toml",
        "memory_limit = '64 MB'\ntime_limit = 1.5\n[compare]\nmode = 'exact'",
    );
    folder.write("sum.py", "print('3.0001')").write("other.py", "print('3.0001')");
    let limits = &folder.json("test sum.py --time-limit 900ms", 1)["problems"][0];
    assert_eq!(
        (&limits["time_limit_ms"], &limits["memory_limit_bytes"]),
        (&json!(900.0), &json!(64 << 20))
    );
    assert_eq!(limits["output_limit_bytes"], 1 << 20);
    folder.judge("test sum.py --compare tokens --tolerance 1e-3").exits(0);
    folder.judge("test sum.py --reference other.py").exits(0);
}

#[test]
fn nothing_to_judge_is_never_a_pass_and_still_gives_a_document() {
    let folder = Folder::new();
    folder.write("a.py", RIGHT).write("a.txt", RIGHT);
    for arguments in [
        "test a.py",
        "test missing.py",
        "grade",
        "gen",
        "diff a.py missing",
        "test --no-such-flag",
        "test a.py -j0",
        "test a.py --language cobol",
    ] {
        let document = folder.json(arguments, 2);
        assert_eq!(
            (&document["schema"], &document["diagnostics"][0]["severity"]),
            (&json!(1), &json!("error")),
            "{arguments}"
        );
    }
    add_tests(&folder, ".", &[("1", 1)]);
    folder.judge("test a.txt").exits(2).says("--language");
    folder.judge("test a.txt --language python").exits(0);
}

#[test]
fn results_that_cannot_be_printed_are_a_failure() {
    let folder = Folder::sum_workspace();
    folder.write("sum.py", RIGHT);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Ran::from(folder.command("test sum.py --json").stdout(full).output().unwrap())
        .exits(3)
        .says("cannot be written");
}

#[test]
fn init_and_new_work_as_written_and_overwrite_nothing() {
    let folder = Folder::new();
    folder.judge("init").exits(0);
    assert!(!folder.read("judge.toml").contains("sandbox"));
    assert_eq!(each(&folder.json("grade --sandbox preferred", 0)["results"], "verdict"), "AC WA");
    folder.judge("new two-sum").exits(0);
    folder.judge("test problems/two-sum/solutions/reference.py").exits(0);
    folder.judge("gen").exits(0);
    folder.write("judge.toml", "# mine");
    folder.judge("init").exits(2).says("already exists");
    folder.judge("new Two-Sum").exits(2).says("already exists");
    folder.judge("new ../escape").exits(2).says("cannot be an id");
    assert_eq!(folder.read("judge.toml"), "# mine");
}

#[test]
fn a_submission_to_another_problem_never_outscores_the_one_that_was_meant() {
    let folder = Folder::sum_workspace();
    add_tests(&folder, "problems/max/tests", &[("1", 1)]);
    folder
        .write("submissions/ada/sum.py", WRONG)
        .write("submissions/ada/max.py", RIGHT)
        .write("submissions/bob/max.py", RIGHT);
    let document = folder.json("grade -p sum", 0);
    assert_eq!(
        each(&document["results"], "submission"),
        "submissions/ada/sum.py submissions/bob/max.py"
    );
    assert_eq!(each(&document["not_graded"], "file"), "submissions/ada/max.py");
}

#[test]
fn a_solution_may_ask_for_all_the_stack_that_the_host_allows() {
    let folder = Folder::sum_workspace();
    let most = rustix::process::getrlimit(rustix::process::Resource::Stack)
        .maximum
        .map_or(-1, |most| most as i64);
    folder.write(
        "sum.py",
        format!(
            "import resource\nresource.setrlimit(resource.RLIMIT_STACK, ({most}, {most}))\nprint(3)"
        ),
    );
    folder.judge("test sum.py").exits(0);
}

#[test]
fn a_scripts_interpreter_does_not_bring_its_neighbours_into_sight() {
    let (folder, course) = (Folder::sum_workspace(), Folder::new());
    course.write("grades.txt", "private marks");
    course.write_executable("bin/own-shell", std::fs::read("/bin/sh").unwrap());
    folder.write_executable(
        "sum",
        format!(
            "#!/usr/bin/env own-shell\ncat {} >&2\necho 3",
            course.path("grades.txt").display()
        ),
    );
    for (policy, is_seen) in [("off", true), ("required", false)] {
        let mut command = folder.command(&format!("test sum --json --sandbox {policy}"));
        let ran = Ran::from(command.env("PATH", course.path("bin")).output().unwrap()).exits(0);
        assert_eq!(ran.stdout.contains("private marks"), is_seen, "{}", ran.stdout);
    }
}
