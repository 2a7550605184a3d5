//! `judge doctor`.

use serde_json::Value;

use crate::support::{Folder, Ran, each};

/// A workspace in which, to save time, only C and Python are installed.
fn few_languages(more: &str) -> Folder {
    let absent = "cpp cpp14 cpp17 cpp20 cpp23 rust pypy java kotlin go javascript pascal \
 csharp typescript ruby php haskell python2"
        .split(' ');
    let tables: String =
        absent.map(|name| format!("[languages.{name}]\ncompile = \"absent-{name}\"\n")).collect();
    let folder = Folder::new();
    folder.write("judge.toml", tables + more);
    folder
}

fn language<'a>(document: &'a Value, name: &str) -> &'a Value {
    document["languages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|language| language["name"] == name)
        .unwrap()
}

#[test]
fn a_language_that_is_not_installed_is_no_failure() {
    let folder = few_languages("[languages.shell]\nextensions = [\"sh\"]\nrun = \"sh {main}\"\n");
    let document = folder.json("doctor --sandbox off", 0);
    assert_eq!((&document["schema"], &document["isolation"]), (&1.into(), &"none".into()));
    assert!(
        document["diagnostics"].is_array()
            && document["gaps"].is_array()
            && document["accounting"].is_string()
    );
    for (name, status) in [("c", "ok"), ("python", "ok"), ("go", "missing"), ("shell", "untested")]
    {
        assert_eq!(language(&document, name)["status"], status, "{document}");
    }
    assert!(language(&document, "python")["version"].as_str().unwrap().starts_with("Python 3."));
    folder
        .judge("doctor")
        .exits(0)
        .says("isolation")
        .says("python ok Python 3.")
        .says("go missing install `absent-go`");
}

#[test]
fn a_failed_self_test_is_shown_with_its_cause_and_a_fix() {
    let folder = few_languages(
        "[languages.c]\ncompile = \"gcc --absent-flag {sources}\"\n[languages.python]\nrun = \"echo 4 {main}\"\n",
    );
    let ran = folder
        .judge("doctor")
        .exits(1)
        .says("failed: c")
        .says("--absent-flag")
        .says("[languages.c]");
    ran.says("failed: python").says("something other than 3");
}

#[test]
#[ignore = "needs every built-in language"]
fn every_self_test_passes() {
    let document = Folder::new().json("doctor", 0);
    assert_eq!(each(&document["languages"], "status"), ["ok"; 22].join(" "), "{document}");
    assert!(!each(&document["languages"], "version").contains("null"), "{document}");
}

#[test]
fn a_shim_for_a_version_that_is_not_chosen_is_missing() {
    let folder = Folder::new();
    folder.write_executable("manager/shims/python2", "#!/bin/sh\nexit 127");
    let mut command = folder.command("doctor --json --sandbox off");
    let ran = command.env("PATH", folder.path("manager/shims")).output().unwrap();
    assert_eq!(language(&Ran::from(ran).json(), "python2")["status"], "missing");
}
