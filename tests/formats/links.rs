//! Links from a package into the contest's repository around it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Folder, Ran, SUM};

const HEADER: &str = "#define VALID 42\n";

/// The problem `contest/sum`, whose validator includes `v.h` through a link to `target`.
fn contest(link: &str, target: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("contest/.git/HEAD", "")
        .write("contest/other/problem.yaml", "")
        .write("sum.py", SUM);
    folder.write("contest/sum/problem.yaml", "validation: custom\nlimits: {time_limit: 5}\n");
    folder
        .write("contest/sum/data/secret/1.in", "1 2\n")
        .write("contest/sum/data/secret/1.ans", "3\n");
    let link = folder.path("contest/sum").join(link);
    folder
        .write(link.with_file_name("v.c"), "#include \"v.h\"\nint main(void) { return VALID; }\n");
    symlink(folder.write(target, HEADER).path(target), link).unwrap();
    folder
}

fn tested(folder: &Folder) -> Ran {
    folder.judge("test sum.py -p contest/sum")
}

#[test]
fn a_link_may_lead_to_what_the_contest_shares_and_nowhere_else() {
    // In the program's own folder, and beside a program that is one file.
    for link in ["output_validators/v/v.h", "output_validators/v.h"] {
        for shared in ["contest/v.h", "contest/lib/x.hpp", "contest/other/input_validators/v.h"] {
            tested(&contest(link, shared)).exits(0);
        }
        for (target, words) in [
            ("v.h", "outside the repository"),
            ("contest/.secret.h", "a hidden file"),
            ("contest/.git/v.h", "a hidden file"),
            ("contest/other/submissions/accepted/v.h", "solutions of another problem"),
            ("contest/other/data/secret/v.h", "solutions of another problem"),
            ("contest/other/model.cpp", "solutions of another problem"),
            ("contest/submissions/someone/sum.c", "a submission"),
        ] {
            let ran = tested(&contest(link, target)).says(words);
            assert!(matches!(ran.code, Some(2 | 3)), "{target}");
        }
    }
    tested(&contest("output_validators/v/v.h", "contest/accounts.tsv")).exits(2).says("no source");
}

#[test]
fn a_home_folder_is_no_repository_and_tests_are_never_shared() {
    let folder = contest("output_validators/v/v.h", "contest/v.h");
    let at_home =
        folder.command("test sum.py -p contest/sum").env("HOME", folder.path("contest")).output();
    Ran::from(at_home.unwrap()).exits(2).says("in no contest's repository");
    symlink("../../../v.h", folder.path("contest/sum/data/secret/2.in")).unwrap();
    tested(folder.write("contest/sum/data/secret/2.ans", "")).exits(2).says("as a test's file");
    fs::remove_dir_all(folder.path("contest/.git")).unwrap();
    tested(&folder).exits(2).says("in no contest's repository");
}
