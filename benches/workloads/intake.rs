//! `judge intake` on a large class, against a small one.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::Bench;
use crate::measure::{Cost, cost, expect, judge, median, run};
use crate::support::write_sum_tests;
use crate::table::Row;

pub const ROWS: [&str; 4] = ["intake-moodle", "intake-canvas", "intake-blackboard", "intake-plain"];
/// For each row: what it is, how a file is named, with `@` for its student's number, and judge.toml.
const CLASSES: [(&str, &str, &str); 4] = [
    (
        "2,000 students in Moodle's zip, with a roster",
        "Student @_@_assignsubmission_file/",
        "roster = 'roster.csv'",
    ),
    ("2,000 students in Canvas's zip, with a roster", "student@_@_900@_", "roster = 'roster.csv'"),
    ("2,000 students in Blackboard's zip", "Homework_student@_attempt_2027-01-15-10-00-00_", ""),
    ("2,000 students' folders in a zip, with no marks and no roster", "class/student@/", ""),
];
const FILES: [(&str, &str); 5] = [
    ("sum.c", "#include \"plus.h\"\nint main() { return plus(@, 1); }\n"),
    ("plus.h", "int plus(int, int);\n"),
    ("plus.c", "int plus(int a, int b) { return a + b; }\n"),
    ("max.py", "print(@, input())\n"),
    ("report.pdf", "%PDF"),
];

pub fn measure(bench: &Bench) {
    for (name, (what, naming, settings)) in ROWS.into_iter().zip(CLASSES) {
        if !bench.wants(name) {
            continue;
        }
        let classes = [bench.size(200), bench.size(2000)].map(|count| {
            let folder = bench.folder(&format!("{name}-{count}"));
            write_class(&folder, count, naming, settings);
            (folder, count)
        });
        let (mut small, mut large) = (vec![], vec![]);
        for _ in 0..bench.rounds(7) {
            small.push(intake(&classes[0].0, classes[0].1).time);
            large.push(intake(&classes[1].0, classes[1].1));
        }
        let (ours, floor) = (Cost::of_all(&large), ("judge on 200", median(small)));
        bench.table.add(Row {
            name,
            what,
            ours,
            floor,
            target: 11.0,
            target_mib: None,
            peers: vec![],
        });
    }
}

fn write_class(folder: &Path, count: usize, naming: &str, settings: &str) {
    for problem in ["sum", "max"] {
        write_sum_tests(&folder.join(format!("problems/{problem}/tests")), 1);
    }
    fs::write(folder.join("judge.toml"), settings).unwrap();
    let mut roster = String::from("id,name\n");
    let mut zip = zip::ZipWriter::new(File::create(folder.join("class.zip")).unwrap());
    for number in (1001..).take(count).map(|it: usize| it.to_string()) {
        roster += &"@,Student @\n".replace('@', &number);
        for (name, text) in FILES {
            zip.start_file(naming.replace('@', &number) + name, SimpleFileOptions::default())
                .unwrap();
            zip.write_all(text.replace('@', &number).as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
    fs::write(folder.join("roster.csv"), roster).unwrap();
}

/// With an empty cache, so that unpacking counts.
fn intake(folder: &Path, count: usize) -> Cost {
    run(judge(folder, "cache clean"), 0);
    let (cost, output) = cost(&judge(folder, "intake class.zip --json"));
    expect(&output, 0);
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(found["submissions"].as_array().unwrap().len(), 2 * count);
    assert_eq!(found["contestants"].as_array().unwrap().len(), count);
    cost
}
