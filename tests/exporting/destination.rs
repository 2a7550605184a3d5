//! The same bytes each time, and nobody's work replaced.

use std::fs;
use std::path::PathBuf;

use super::{TARGETS, exported, problem};
use crate::support::{Folder, files_below};

fn contents(folder: &Folder, top: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let top = folder.path(top);
    let mut paths = files_below(&top);
    paths.sort();
    paths
        .iter()
        .map(|path| (path.strip_prefix(&top).unwrap().into(), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn another_folder_and_another_cache_give_the_same_bytes() {
    let settings = "[compare]\ntolerance = 1e-6\n";
    let (one, other) = (problem(settings), problem(settings).with_own_cache());
    for target in TARGETS {
        assert_eq!(exported(&one, target), exported(&other, target));
        assert!(contents(&one, target) == contents(&other, target), "{target}");
    }
}

#[test]
fn only_an_earlier_export_is_replaced_and_nothing_of_it_stays() {
    let folder = problem("");
    let export = || folder.judge("export p --format domjudge --out out");
    export().exits(0);
    fs::remove_dir_all(folder.path("p/tests/b")).unwrap();
    export().exits(0).says("out/p.zip");
    let written = contents(&folder, "out");
    assert!(written.iter().all(|(name, _)| !name.to_string_lossy().contains("-4")));
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 2);

    for (name, words) in [
        ("p/problem.pdf", "gained or changed problem.pdf"),
        ("p/problem.yaml", "changed problem.yaml"),
        ("p.zip", "not an earlier export"),
    ] {
        let path = format!("out/{name}");
        folder.write(&path, "mine");
        export().exits(2).says(words);
        assert_eq!(folder.read(&path), "mine");
        fs::remove_file(folder.path(&path)).unwrap();
    }
    folder
        .write("mine/p/notes.txt", "")
        .judge("export p --format cms --out mine")
        .exits(2)
        .says("not an earlier export");
    for out in [".", "p/tests"] {
        folder
            .judge(&format!("export p --format cms --out {out}"))
            .exits(2)
            .says("in or around a problem");
    }
}
