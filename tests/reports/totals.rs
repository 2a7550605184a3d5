//! Which submission counts, what the totals are, and why a score is what it is.

use serde_json::{Value, json};

use super::feedback_pages::assert_page;
use crate::support::{Folder, SUM};

#[test]
fn totals_follow_scores_that_were_edited() {
    let folder = Folder::sum_workspace();
    folder.write("submissions/ann/sum.py", SUM).write("submissions/ann/sum.c", "wrong");
    let mut document = folder.json("grade", 0);
    for (scores, row) in [
        ([0, 40], "ann,40,40,,best of 2: submissions/ann/sum.py"),
        ([70, 40], "ann,70,70,,best of 2: submissions/ann/sum.c"),
    ] {
        for (index, score) in scores.into_iter().enumerate() {
            document["results"][index]["score"] = score.into();
        }
        folder.write("saved.json", document.to_string());
        let ran = folder.judge("report saved.json --csv grades.csv --feedback pages").exits(0);
        ran.says("gives ann a total of 100");
        assert_eq!(folder.read("grades.csv").lines().nth(1), Some(row));
        let total = format!("grand\">{} / 100", scores[0].max(scores[1]));
        assert_page(&folder.read("pages/ann.html"), &[&total], &["how good they are"]);
    }
}

#[test]
fn where_lower_is_better_the_lowest_accepted_score_counts() {
    let folder = Folder::new();
    let settings =
        "name: tour\ntype: scoring\nvalidation: custom score\ngrading:\n  objective: min\n";
    let validator = "import sys\nlength = int(input())\n\
                     open(sys.argv[3] + '/score.txt', 'w').write(str(length))\n\
                     sys.exit(42 if length > 0 else 43)\n";
    folder.write("tour/problem.yaml", settings).write("tour/.timelimit", "5\n");
    folder.write("tour/output_validators/score.py", validator);
    folder.write("tour/data/secret/1.in", "\n").write("tour/data/secret/1.ans", "\n");
    for (name, source) in [
        ("ada/tour.c", "#include <stdio.h>\nint main(void) { puts(\"50\"); }"),
        ("ada/tour.py", "print(3)"),
        ("bob/tour.c", "int main(void) { return 1; }"),
        ("bob/tour.py", "print(9)"),
        ("cy/tour.py", "raise SystemExit(1)"),
    ] {
        folder.write(format!("class/{name}"), source);
    }
    let command = "grade class -p tour --sandbox preferred --csv grades.csv --feedback pages";
    let document = folder.json(command, 0);
    let counted = document["results"].as_array().unwrap().iter().map(|it| it["counted"].clone());
    assert_eq!(counted.collect::<Value>(), json!([false, true, false, true, true]));
    let book = folder.read("grades.csv");
    let rows = book.lines().skip(1).map(|row| row.split_once(",,").unwrap().0);
    assert_eq!(rows.collect::<Vec<_>>(), ["ada,3,3", "bob,9,9", "cy,RE"]);
    assert_page(&folder.read("pages/cy.html"), &["no score", "no total", "lower is better"], &[]);
}

#[test]
fn a_failure_with_the_full_score_is_explained() {
    let folder = Folder::sum_workspace();
    folder.write("problems/sum/tests/sample/1.in", "2 2\n");
    folder.write("problems/sum/tests/sample/1.ans", "4\n");
    folder.write("submissions/ann/sum.py", "print(3)\n");
    let why = "Only samples fail. They decide the verdict but cost no points";
    folder.judge("grade --feedback pages").exits(0).says("WA 100: Only samples fail");
    assert_page(&folder.read("pages/ann.html"), &["Wrong answer", "100 / 100", why], &[]);
    folder.judge("test submissions/ann/sum.py").exits(1).says(why);
}
