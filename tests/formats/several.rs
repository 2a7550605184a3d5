//! Files that hold several problems.

use crate::support::{Folder, SUM, each, tarred, zipped};

fn item(answer: u32) -> String {
    format!(
        "<item><title><![CDATA[<item>]]></title><test_input>1 2</test_input><test_output>{answer}</test_output></item>"
    )
}

#[test]
fn each_problem_of_a_file_in_the_workspace_is_a_problem() {
    let kattis = [
        ("problem.yaml", "limits: {time_limit: 5}"),
        ("data/secret/1.in", "1 2"),
        ("data/secret/1.ans", "3"),
    ];
    let mut entries = vec![("set/packed.zip".to_owned(), zipped(&kattis))];
    for (name, answer) in [("1", "3"), ("wrong", "4")] {
        for (file, text) in
            [("problem.yaml", "title: T"), ("testdata/1.in", "1 2"), ("testdata/1.out", answer)]
        {
            entries.push((format!("set/{name}/{file}"), text.into()));
        }
    }
    let folder = Folder::new();
    folder
        .write("judge.toml", "sandbox = \"preferred\"\n")
        .write("problems/set.zip", zipped(&entries));
    folder.write("problems/old.xml", format!("<fps>{}{}</fps>", item(4), item(3)));
    for id in ["old-1", "old-2", "packed", "set-1", "wrong"] {
        folder.write(format!("submissions/one/{id}.py"), SUM);
    }
    let report = folder.json("grade", 0);
    assert_eq!(each(&report["results"], "problem"), "old-1 old-2 packed set-1 wrong");
    assert_eq!(each(&report["results"], "verdict"), "WA AC AC AC WA");

    folder.write("sum.py", SUM).write("other.tar", tarred(&entries));
    folder
        .judge("test sum.py -p problems/set.zip")
        .exits(2)
        .says("holds 3 problems")
        .says("packed");
    folder.judge("test sum.py -p problems/set.zip/wrong").exits(1);
    folder.judge("test sum.py -p other.tar/other-1").exits(0);
}
