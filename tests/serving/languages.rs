//! Each language by its names in the other two APIs.

use serde_json::json;

use super::server::Served;
use crate::support::{Folder, eventually};

/// Judge0's id, SandboxFusion's name, and a program that prints 3.
const PROGRAMS: [(u8, &str, &str); 17] = [
    (46, "bash", "echo 3"),
    (50, "", "#include <stdio.h>\nint main(void) { puts(\"3\"); }"),
    (51, "csharp", "class A { static void Main() { System.Console.WriteLine(3); } }"),
    (54, "cpp", "#include <cstdio>\nint main() { puts(\"3\"); }"),
    (60, "go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }"),
    (61, "", "main = print 3"),
    (
        62,
        "java",
        "public class Main { public static void main(String[] words) { System.out.println(3); } }",
    ),
    (63, "nodejs", "console.log(3)"),
    (67, "", "begin writeln(3) end."),
    (68, "php", "<?php echo \"3\\n\";"),
    (70, "python2", "print 3"),
    (71, "python", "print(3)"),
    (72, "ruby", "puts 3"),
    (73, "rust", "fn main() { println!(\"3\") }"),
    (74, "typescript", "const three: number = 3;\nconsole.log(three)"),
    (78, "", "fun main() = println(3)"),
    (82, "sql", "SELECT 3;"),
];

#[test]
#[ignore = "needs every language"]
fn every_language_is_listed_and_runs_under_judge0s_default_limits() {
    let folder = Folder::new();
    let server = Served::start(&folder, "");
    for (id, name, source) in PROGRAMS {
        let route = format!("GET /languages/{id}");
        eventually(&route, || server.ask(&route).json(200)["name"].as_str().unwrap().contains('.'));
        let submission =
            json!({ "language_id": id, "source_code": source, "expected_output": "3" });
        let done = server.post("/submissions?wait=true", &submission).json(201);
        assert_eq!(done["status"]["id"], 3, "{id}: {done}");
        if !name.is_empty() {
            let answer =
                server.post("/run_code", &json!({ "language": name, "code": source })).json(200);
            assert_eq!(
                [&answer["status"], &answer["run_result"]["stdout"]],
                ["Success", "3\n"],
                "{name}: {answer}"
            );
        }
    }
}
