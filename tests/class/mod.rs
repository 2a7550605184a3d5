//! A teacher's rules: rosters, rounds, adjustments, and the files to upload.

mod adjustments;
mod contests;
mod gradescope;
mod groups;
mod lost_work;
mod rosters;
mod rounds;
mod uploads;

use serde_json::Value;

use crate::support::{Folder, SUM, zipped};

const ROUND: &str = "[[rounds]]\nname = 'hw1'\nproblems = { sum = 30 }\n\
                     due = 2020-01-17T23:59:00+01:00\nlate = { per_day = 0.1, days = 3 }\n";

/// Ann was on time, Bo a day and a bit late, and Cy handed in nothing.
const WORKSHEET: &str = "\u{FEFF}Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\
    \"Grade can be changed\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"\n\
    \"Participant 71\",\"Ann Lee\",al@example.org,Submitted,,10.00,Yes,\"Friday, 17 January 2020, 11:59 PM\",-,\n\
    \"Participant 72\",\"Bo O'Kay\",bk@example.org,Submitted,,10.00,Yes,\"Sunday, 19 January 2020, 12:30 AM\",-,\n\
    \"Participant 73\",\"Cy Ray\",cr@example.org,\"No submission\",,10.00,Yes,-,-,\n";

fn course(settings: &str) -> Folder {
    let folder = Folder::sum_workspace();
    settle(&folder, settings);
    folder
}

fn settle(folder: &Folder, settings: &str) {
    folder.write("judge.toml", format!("sandbox = 'preferred'\n{settings}"));
}

/// A download in which every file is a right solution.
fn download(folder: &Folder, path: &str, files: &[&str]) {
    folder.write(path, zipped(&Vec::from_iter(files.iter().map(|name| (name, SUM)))));
}

fn moodle_course(settings: &str) -> Folder {
    let folder = course(&format!("roster = 'worksheet.csv'\n{settings}\n{ROUND}"));
    let files = ["Ann Lee_71_assignsubmission_file/a.py", "Bo OKay_72_assignsubmission_file/b.py"];
    download(&folder, "submissions/sum.zip", &files);
    folder.write("worksheet.csv", WORKSHEET);
    folder
}

/// Each contestant's id and total, with `?` if that is incomplete.
fn totals(document: &Value) -> String {
    let total = |it: &Value| {
        let id = it["id"].as_str().or(it["name"].as_str()).unwrap();
        format!(
            "{id}={}{}",
            it["score"].as_f64().unwrap(),
            if it["incomplete"] == true { "?" } else { "" }
        )
    };
    Vec::from_iter(document["contestants"].as_array().unwrap().iter().map(total)).join(" ")
}
