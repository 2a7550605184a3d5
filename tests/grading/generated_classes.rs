//! In any class, every file ends in one place, and none is graded as another student's.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::support::{Folder, gzipped, seven_zipped, tarred, zipped};

type Files = Vec<(String, Vec<u8>)>;

/// What a student may hand in. The second part of each is a file's text, and a name with `.zip/` is in a zip.
const FILES: [(&str, &str); 20] = [
    ("sum.py", "import helper"),
    ("Sum.c", "#include \"plus.h\"\nint main() { return plus(); }"),
    ("plus.h", ""),
    ("plus.c", "int plus() { return 0; }"),
    ("helper.py", "open('words.txt')"),
    ("main.py", ""),
    ("add.py", "import helper"),
    ("Double (1).py", ""),
    ("test_sum.py", "import sum"),
    ("words.txt", ""),
    ("report.pdf", ""),
    ("sum.fs", ""),
    ("work.rar", ""),
    (".DS_Store", ""),
    ("old/sum.py", ""),
    ("add/Main.java", "class Main { void main() {} }"),
    ("project/src/hw.py", ""),
    ("project/node_modules/x/sum.js", ""),
    ("upload.zip/hw/add.py", ""),
    ("upload.zip/notes.txt", ""),
];

/// Where a student's files go. `@` is their number, and `*` a file's name.
const LAYOUTS: [&str; 13] = [
    "student@/*",
    "student@.zip/*",
    "sum/student@/*",
    "student@_7@_assignsubmission_file/*",
    ". student@_7@_assignsubmission_file_*",
    "student@_7@_900_*",
    "student@_LATE_7@_900_*",
    "student@.7z/*",
    "student@.tar.gz/*",
    "hw_1_student@_attempt_2026-01-05-10-00-0@_*",
    "7@-900 - student@ - Jan 5, 2026 1000 AM/*",
    "7@-900 - student@ - 5 janv. 2026 1000 - *",
    "submission_7@/student@/*",
];

/// What lies around the students, and the path that is given.
const WRAPPINGS: [(&str, &str); 7] = [
    ("submissions/", ""),
    ("submissions/class.zip/", ""),
    ("inbox/", "inbox"),
    ("class.zip/", "class.zip"),
    ("class.zip/HW 1/all/", "class.zip"),
    ("class.tar.gz/HW 1/", "class.tar.gz"),
    ("submissions/class.7z/", ""),
];

/// Makes an archive of each folder that is named like one.
fn packed(files: Files) -> Files {
    let (mut loose, mut archives) = (Files::new(), std::collections::BTreeMap::<_, Files>::new());
    for (name, bytes) in files {
        let ends = [".zip/", ".7z/", ".gz/"].map(|it| Some(name.find(it)? + it.len()));
        match ends.into_iter().flatten().min() {
            Some(end) => archives
                .entry(name[..end - 1].to_owned())
                .or_default()
                .push((name[end..].into(), bytes)),
            None => loose.push((name, bytes)),
        }
    }
    for (name, files) in archives {
        let bytes = match name.rsplit('.').next() {
            Some("7z") => seven_zipped(&packed(files)),
            Some("gz") => gzipped(&tarred(&packed(files))),
            _ => zipped(&packed(files)),
        };
        loose.push((name, bytes));
    }
    loose
}

fn check(
    layout: &str,
    (wrapping, path): (&str, &str),
    students: &[Vec<(&str, &str)>],
    option: &str,
) {
    let mut files = Files::new();
    for (number, own) in students.iter().enumerate() {
        // A platform that puts all in one folder takes no folders.
        let can_upload = |name: &str| {
            layout.ends_with("/*") || name.starts_with("upload") || !name.contains('/')
        };
        let named = |name| {
            format!("{wrapping}{}", layout.replace('@', &number.to_string()).replace('*', name))
        };
        files.push((named("sum.js"), Vec::new()));
        files.extend(
            own.iter()
                .filter(|(name, _)| can_upload(name))
                .map(|(name, text)| (named(name), text.as_bytes().into())),
        );
    }
    let mut all = files.clone();
    if layout.starts_with("submission_") {
        let entry = |it| format!("submission_7{it}:\n  :submitters:\n  - :name: student{it}\n");
        let metadata = String::from_iter((0..students.len()).map(entry));
        all.push((format!("{wrapping}submission_metadata.yml"), metadata.into()));
    }
    let folder = Folder::sum_workspace();
    folder.write("problems/add/tests/1.in", "").write("problems/add/tests/1.ans", "");
    packed(all).iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    let ran = folder.judge(&format!("intake {path} {option} --json"));
    let (found, text) = (ran.json(), ran.text());
    let list = |name: &str| found[name].as_array().expect(&text).iter();
    assert_eq!(ran.code, Some(i32::from(list("unclear").count() > 0)), "{text}");

    for (name, _) in &files {
        let holds = |path: &Value| std::path::Path::new(name).starts_with(path.as_str().unwrap());
        let graded = Vec::from_iter(
            list("submissions").filter(|it| it["files"].as_array().unwrap().iter().any(holds)),
        );
        let aside =
            Vec::from_iter(list("ignored").chain(list("unclear")).filter(|it| holds(&it["file"])));
        // A helper may serve several of its author's programs.
        assert_eq!(usize::from(!graded.is_empty()) + aside.len(), 1, "{name}\n{text}");
        let student = &name[name.find("student").unwrap()..][..8];
        for contestant in graded.iter().chain(&aside).filter_map(|it| it["contestant"].as_str()) {
            assert_eq!(contestant.trim_start_matches(". "), student, "{name}\n{text}");
        }
    }
    if list("unclear").all(|it| it["contestant"].is_string()) {
        assert_eq!(list("contestants").count(), students.len(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_file_has_one_place_and_no_other_owner(
        layout in prop::sample::select(&LAYOUTS[..]),
        wrapping in prop::sample::select(&WRAPPINGS[..]),
        students in prop::collection::vec(prop::sample::subsequence(&FILES[..], 0..8), 2..6),
        option in prop::sample::select(&["", "-p sum"][..]),
    ) {
        check(layout, wrapping, &students, option);
    }
}
