//! Links and includes from a package into the contest's repository around it.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Folder, Ran, SUM, zipped};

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

#[test]
fn an_include_reaches_no_further_than_a_link() {
    let folder = contest("output_validators/v/v.h", "contest/v.h");
    let climbing = |up: &str, target: &str| {
        folder.write(target, HEADER);
        format!("#include \"{up}{target}\"\nint main(void) {{ return VALID; }}\n")
    };
    let own = "contest/sum/output_validators/v/v.c";
    tested(folder.write(own, climbing("../../../../", "contest/lib.h"))).exits(0);
    let refused = [
        ("private.h", "outside the repository"),
        ("contest/.private.h", "a hidden file"),
        ("contest/other/submissions/accepted/a.c", "solutions of another problem"),
    ];
    for (target, words) in refused {
        tested(folder.write(own, climbing("../../../../", target))).exits(3).says(words);
    }
    // Also from a program that itself lies outside the package.
    fs::remove_dir_all(folder.path("contest/sum/output_validators/v")).unwrap();
    folder.write("contest/shared/v.c", climbing("../../", "private.h"));
    symlink("../../shared", folder.path("contest/sum/output_validators/v")).unwrap();
    tested(&folder).exits(3).says("outside the repository");
}

#[test]
fn what_is_unpacked_includes_nothing_from_around_the_cache() {
    let folder = Folder::new().with_own_cache();
    folder.write("private.h", HEADER).write("sum.py", SUM);
    // One of them climbs out of the cache just far enough.
    let climb = |levels| format!("#include \"{}work/private.h\"\n", "../".repeat(levels));
    let source = &*(1..10).map(climb).collect::<String>();
    let archive = zipped(&[
        ("problem.yaml", "validation: custom\nlimits: {time_limit: 5}\n"),
        ("data/secret/1.in", "1 2\n"),
        ("data/secret/1.ans", "3\n"),
        ("output_validators/v.c", source),
    ]);
    folder.write("p.zip", archive);
    folder.judge("test sum.py -p p.zip").exits(3).says("leads outside the package");
}

#[test]
fn a_link_does_not_lead_to_the_hidden_files_of_the_package_either() {
    for target in ["contest/sum/.git/config", "contest/sum/.env"] {
        let folder = contest("output_validators/v/v.h", target);
        tested(&folder).exits(2).says("a hidden file");
    }
    let folder = contest("output_validators/v/v.h", "contest/v.h");
    folder
        .write("contest/sum/.git/config", "")
        .write("contest/sum/statement.md", "![](.git/config)");
    folder.judge("export contest/sum --format kattis --out out").exits(2).says("a hidden file");
}
