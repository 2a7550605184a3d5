//! SandboxFusion's route.

use serde_json::{Value, json};

use super::judge0::encoded;
use super::server::{Served, with};
use crate::support::{Folder, SUM, assert_has};

fn python(code: &str, changes: Value) -> Value {
    with(json!({ "language": "python", "code": code }), changes)
}

#[test]
fn each_ending_has_its_status_and_return_code() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    let as_verl = json!({ "stdin": "1 2", "compile_timeout": 10, "run_timeout": 10, "memory_limit_MB": 1024, "files": {}, "fetch_files": [] });
    for (asked, status, stage, code, stdout) in [
        (python(SUM, as_verl), "Success", "Finished", json!(0), "3\n"),
        (
            python("print(1)\nexit(3)", json!({ "stdin": null, "memory_limit_MB": -1 })),
            "Failed",
            "Finished",
            json!(3),
            "1\n",
        ),
        (python("def (", json!({})), "Failed", "Finished", json!(1), ""),
        (python("import os\nos.abort()", json!({})), "Failed", "Finished", json!(-6), ""),
        (
            python("x = b'x' * (200 << 20)", json!({ "memory_limit_MB": 50 })),
            "Failed",
            "Finished",
            json!(-9),
            "",
        ),
        (
            python("import time\ntime.sleep(30)", json!({ "run_timeout": 0.3 })),
            "Failed",
            "TimeLimitExceeded",
            Value::Null,
            "",
        ),
    ] {
        let answer = server.post("/run_code", &asked).json(200);
        let run = &answer["run_result"];
        assert_eq!(
            [&answer["status"], &run["status"], &run["stdout"]],
            [status, stage, stdout],
            "{answer}"
        );
        assert!(run["return_code"] == code && answer["compile_result"].is_null(), "{answer}");
    }
    let in_cpp =
        |code| server.post("/run_code", &json!({ "language": "cpp", "code": code })).json(200);
    let (built, refused) = (in_cpp("int main() {}"), in_cpp("int main() { x; }"));
    assert!(built["status"] == "Success" && built["compile_result"]["return_code"] == 0, "{built}");
    assert!(refused["status"] == "Failed" && refused["run_result"].is_null(), "{refused}");
    assert_has(&refused["compile_result"]["stderr"], "error");
}

#[test]
fn files_go_in_and_come_back_and_none_is_the_hosts() {
    let folder = Folder::new();
    let server = Served::start(folder.write("secret", "seen"), "");
    let secret = folder.path("secret");
    let code = format!(
        "import os\nopen('d/a', 'ab').write(b'\\0')\nopen('b', 'w').write('new')\nos.symlink({secret:?}, 'link')"
    );
    let files = json!({ "files": { "./d/a": encoded(b"\xFF\r\n"), "none": null }, "fetch_files": ["d/a", "./b", "none", "link"] });
    let answer = server.post("/run_code", &python(&code, files)).json(200);
    assert_eq!(
        answer["files"],
        json!({ "d/a": encoded(b"\xFF\r\n\0"), "./b": encoded("new") }),
        "{answer}"
    );
    for (changes, words) in [
        (json!({ "fetch_files": [secret] }), "relative name"),
        (json!({ "fetch_files": ["../secret"] }), "relative name"),
        (json!({ "files": { "../a": "" } }), "relative name"),
        (json!({ "files": { "a": "!" } }), "base64"),
        (json!({ "language": "cuda" }), "not one of"),
        (json!({ "run_timeout": -1 }), "`run_timeout`"),
    ] {
        assert_has(&server.post("/run_code", &python(SUM, changes)).json(422)["error"], words);
    }
}

#[test]
fn a_missing_compiler_is_the_sandboxs_error() {
    let folder = Folder::new();
    let server = Served::of(Served::command(&folder, "").env("PATH", folder.path("")));
    let answer = server.post("/run_code", &python(SUM, json!({}))).json(200);
    assert_eq!(answer["status"], "SandboxError");
    assert_has(&answer["message"], "is not installed");
}

#[test]
#[ignore = "needs a JDK"]
fn javas_assertions_are_on() {
    let folder = Folder::new();
    let code = "public class Main { public static void main(String[] words) { assert 1 == 2; } }";
    let answer = Served::start(&folder, "")
        .post("/run_code", &json!({ "language": "java", "code": code }))
        .json(200);
    assert_has(&answer["run_result"]["stderr"], "AssertionError");
}
