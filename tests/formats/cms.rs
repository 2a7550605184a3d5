use crate::support::{Folder, SUM, each, verdicts_and_score};

const STREAMS: &str = "name: sum\ntime_limit: 5\ninfile: ''\noutfile: ''\n";

/// The sums 0 + 1, 1 + 1 and 2 + 1, in subtasks of 30 and 70 points.
fn task(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("sum/task.yaml", settings);
    folder.write("sum/gen/GEN", "# note\n#ST: 30\n0 # smallest\n\n# ST: 70\n1\n#COPY: two.txt\n");
    for number in 0..3 {
        folder.write(format!("sum/input/input{number}.txt"), format!("{number} 1\n"));
        folder.write(format!("sum/output/output{number}.txt"), format!("{}\n", number + 1));
    }
    folder
}

#[track_caller]
fn graded(folder: &Folder, name: &str, source: &str) -> String {
    folder.write(name, source);
    let report = folder.judge(&format!("test {name} -p sum --all-tests --json")).json();
    verdicts_and_score(&report)
}

#[test]
fn subtasks_come_from_gen_unless_task_yaml_states_them_all() {
    let small = "print(min(2, sum(map(int, input().split()))))\n";
    for (settings, score) in [
        ("", 30),
        ("score_type: Sum\n", 30),
        (
            "score_type: GroupMin\nscore_type_parameters: [[7, '000|001'], [9, '.*']]\nn_input: 3\n",
            7,
        ),
        (
            "score_type: GroupMin\nscore_type_parameters: [{max_score: 4, testcases: ['001']}]\nn_input: 3\n",
            4,
        ),
        ("score_type: Sum\nscore_type_parameters: 5\nn_input: 3\n", 10),
        ("score_type: GroupMin\nscore_type_parameters: [[60, 2], [40, 1]]\nn_input: 3\n", 60),
    ] {
        let folder = task(&format!("{STREAMS}{settings}"));
        assert_eq!(graded(&folder, "small.py", small), format!("AC AC WA {score}"), "{settings}");
    }
}

#[test]
fn files_are_used_unless_their_names_are_empty() {
    let folder = task("nome_breve: sum\ntimeout: 5\nmood: fine\n");
    let source =
        "print(sum(map(int, open('input.txt').read().split())), file=open('output.txt', 'w'))";
    assert_eq!(graded(&folder, "files.py", source), "AC AC AC 100");
    folder
        .write("streams.py", SUM)
        .judge("test streams.py -p sum")
        .exits(1)
        .says("`mood` is not known");
}

#[test]
fn a_checker_is_rebuilt_and_gets_the_answer_before_the_output() {
    let folder = task(STREAMS);
    folder.write("sum/check/checker", "built elsewhere").write(
        "sum/check/checker.py",
        "import sys\nanswer, output = (int(open(name).read()) for name in sys.argv[2:])\n\
         print(1.0 if output == answer else 0.5 if output > answer else 0.0)\n",
    );
    assert_eq!(graded(&folder, "two.py", "print(2)"), "PC AC WA 15");
}

#[test]
fn missing_tests_are_made_and_graders_know_the_submission_by_the_name_of_the_task() {
    let folder = Folder::new();
    folder.write("sum/task.yaml", STREAMS.replace("sum", "adding"));
    folder.write("sum/gen/GEN", "4 5\n#COPY: gen/two.txt\n").write("sum/gen/two.txt", "2 0\n");
    folder.write("sum/gen/generator.py", "import sys\nprint(*sys.argv[1:])\n");
    folder.write(
        "sum/sol/grader.py",
        "from adding import add\nprint(add(*map(int, input().split())))\n",
    );
    folder.write("sum/sol/solution.py", "def add(a, b): return a + b\n");
    assert_eq!(graded(&folder, "first.py", "def add(a, b): return a"), "WA AC 50");
    assert!(!folder.path("sum/input").exists());
}

#[test]
fn outputs_are_handed_in_under_the_numbers_of_their_tests() {
    let folder = task("name: sum\noutput_only: True\n");
    folder.write("mine/000.out", " 1\n\n").write("mine/001.out", "\n2\n");
    let report = folder.json("test mine -p sum --all-tests", 1);
    assert_eq!(each(&report["results"][0]["tests"], "verdict"), "AC WA WA");
    let report = folder.write("mine/output_002.txt", "3\n").json("test mine -p sum --all-tests", 1);
    assert_eq!(each(&report["results"][0]["tests"], "verdict"), "AC WA AC");
    folder.write("mine/002.out", "3\n").judge("test mine -p sum").exits(1).says("are both outputs");
}

fn manager(reads: usize, writes: usize) -> String {
    format!(
        "import sys\na, b = map(int, input().split())\n\
         assert open('input.txt').read().split() == [str(a), str(b)]\n\
         replies, questions = open(sys.argv[{reads}], 'r'), open(sys.argv[{writes}], 'w')\n\
         print(a, b, file=questions, flush=True)\n\
         print(float(replies.readline().strip() == str(a + b)))\n"
    )
}

#[test]
fn a_manager_talks_to_a_stub_through_paths_in_either_order() {
    for (reads, writes) in [(1, 2), (2, 1)] {
        let folder = task("name: sum\ntime_limit: 5\n");
        folder.write("sum/check/manager.py", manager(reads, writes)).write(
            "sum/sol/stub.py",
            format!(
                "import sys\nfrom sum import add\nnumbers = map(int, open(sys.argv[{reads}]).readline().split())\n\
                 print(add(*numbers), file=open(sys.argv[{writes}], 'w'), flush=True)\n"
            ),
        );
        let source = "def add(a, b):\n    print('not for the manager')\n    return [1, 0][a]\n";
        assert_eq!(graded(&folder, "mixed.py", source), "AC WA RE 30");
    }
}

#[test]
fn without_a_stub_the_solution_uses_its_streams_and_its_failure_overrides_the_manager() {
    let folder = task("name: sum\ntime_limit: 5\n");
    folder.write("sum/check/manager.py", manager(1, 2));
    assert_eq!(graded(&folder, "sum.py", SUM), "AC AC AC 100");
    let source = "import sys\nprint(1, flush=True)\nsys.stdin.read()\nsys.exit(1)\n";
    assert_eq!(graded(&folder, "late.py", source), "RE RE RE 0");
}

#[test]
fn a_solution_sees_the_end_of_its_input_when_the_manager_closes_its_pipe() {
    let folder = task("name: sum\ntime_limit: 5\n");
    folder.write(
        "sum/check/manager.py",
        manager(1, 2).replace("flush=True)", "); questions.close()"),
    );
    let source = "import sys\nprint(sum(map(int, sys.stdin.read().split())))\n";
    assert_eq!(graded(&folder, "all.py", source), "AC AC AC 100");
}

#[test]
fn a_manager_that_never_opens_its_pipes_is_still_heard() {
    let folder = task("name: sum\ntime_limit: 5\n");
    folder.write("sum/check/manager.py", "print(1 / 0 if input()[0] == '2' else 0.5)\n");
    let source = "import sys\nsys.stdin.read()\n";
    assert_eq!(graded(&folder, "all.py", source), "PC PC JE -1");
}

#[test]
fn what_is_unsupported_or_inconsistent_is_named() {
    let stated = |kind, parameters| {
        format!("n_input: 3\nscore_type: {kind}\nscore_type_parameters: {parameters}\n")
    };
    for (settings, words) in [
        ("num_processes: 2\n".into(), "several processes"),
        ("output_only_testcases: 0\n".into(), "outputs are handed in beside a program"),
        (stated("GroupThreshold", "[[100, 3, 0.5]]"), "the score type GroupThreshold"),
        (stated("GroupMin", "[[100, '1.*']]"), "chooses no test"),
        (stated("GroupMin", "[[100, 4]]"), "does not fit 3 tests"),
        ("n_input: 2\n".into(), "gen/GEN lists 3"),
        ("memory_limit: [1]\n".into(), "`memory_limit` must be text"),
    ] {
        task(&settings).write("sum/check/manager.py", "").judge("verify sum").exits(2).says(words);
    }
}

#[test]
fn the_score_is_rounded_to_the_precision_of_the_task() {
    let small = "print(min(2, sum(map(int, input().split()))))\n";
    for (settings, score) in
        [("", "67"), ("score_precision: 1\n", "66.7"), ("total_value: 3.75\n", "2")]
    {
        let folder = task(&format!("{STREAMS}{settings}"));
        folder.write("sum/gen/GEN", "0\n1\n2\n");
        assert_eq!(graded(&folder, "small.py", small), format!("AC AC WA {score}"));
    }
}

#[test]
fn solutions_are_built_with_eval_in_place_of_online_judge() {
    let source = "#include <stdio.h>\nint main(void) { int a, b;\n\
        #if defined(EVAL) && !defined(ONLINE_JUDGE)\n\
        if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b);\n#endif\nreturn 0; }\n";
    for name in ["sum.c", "sum.cpp"] {
        assert_eq!(graded(&task(STREAMS), name, source), "AC AC AC 100");
    }
}
