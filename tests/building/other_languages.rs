//! C#, TypeScript, Ruby, PHP, Haskell, Bash, SQL and Python 2, run for real.

use serde_json::json;

use super::languages::{accepted, judged};
use super::{graded, tested, workspace};
use crate::support::{Folder, SUM, assert_has, each};

/// Programs that get each verdict.
struct Programs<'a> {
    name: &'a str,
    /// Recurses 100,000 deep, and makes far more garbage than the memory limit.
    right: &'a str,
    /// With what the message says.
    unbuilt: (&'a str, &'a str),
    crashing: &'a str,
    greedy: &'a str,
    /// The entry, and the file that it uses.
    parts: [(&'a str, &'a str); 2],
}

fn check(language: &str, Programs { name, right, unbuilt, crashing, greedy, parts }: Programs) {
    for level in ["namespaces", "landlock"] {
        let result = judged(name, right, &format!("--sandbox {level}"), "AC");
        assert_eq!(result["language"], language);
        assert_eq!(result["tests"][0]["stderr"], "");
    }
    assert_has(&judged(name, unbuilt.0, "", "CE")["message"], unbuilt.1);
    judged(name, crashing, "", "RE");
    judged(name, greedy, "", "MLE");
    let parts = parts.map(|(name, text)| (format!("submissions/ada/sum/{name}"), text));
    let folder = workspace(&parts.each_ref().map(|(name, text)| (&**name, *text)));
    graded(&folder, "AC");
    tested(&folder, "submissions/ada/sum", "AC");
}

fn crashes_as_checker(name: &str, source: &str) {
    tested(&workspace(&[("a.py", SUM), (name, source)]), &format!("a.py --checker {name}"), "JE");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn csharp_gets_each_verdict() {
    let main = |body| {
        format!(
            "using System; using System.Linq; using System.Numerics;
             class A {{ static int Deep(int n) => n == 0 ? 0 : Deep(n - 1) + 1; static void Main() {{ {body} }} }}"
        )
    };
    let fill = "for (int i = 0; i < 1000; i++) keep[i % keep.Length] = Enumerable.Repeat((byte)1, 1 << 20).ToArray();";
    let sum = "Console.WriteLine(new BigInteger(Console.ReadLine().Split().Sum(int.Parse)));";
    let programs = Programs {
        name: "a b.cs",
        right: &main(format!("Deep(100000); var keep = new byte[120][]; {fill} {sum}")),
        unbuilt: (&main("oops".into()), "a b.cs(2,"),
        crashing: &main("throw new Exception();".into()),
        greedy: &main(format!("var keep = new byte[400][]; {fill}")),
        parts: [
            ("Program.cs", &main("Console.WriteLine(B.Three);".into())),
            ("B.cs", "class B { public static int Three = 3; }"),
        ],
    };
    check("csharp", programs);
    accepted("a.cs", main(format!("Deep(2000000); {sum}")));
    let swap = "var a = new List<int> { 3, 1 }; int i = 0, j = 1; (a[i], a[j]) = (a[j], a[i]); unsafe { Console.WriteLine(a[0] * a[1]); }";
    let built = "[assembly: System.Reflection.AssemblyTitle(\"sum\")]";
    let files = [
        ("sum/Program.cs", swap),
        ("sum/obj/Debug/Info.cs", built),
        ("sum/obj/Release/Info.cs", built),
    ];
    tested(&workspace(&files), "sum", "AC");
}

#[test]
#[ignore = "needs Node.js and tsc"]
fn typescript_gets_each_verdict() {
    let fill = |kept| {
        format!(
            "const keep: number[][] = []; for (let i = 0; i < 800; i++) keep[i % {kept}] = Array(1 << 17).fill(0.5);"
        )
    };
    let programs = Programs {
        name: "a b.ts",
        right: &format!(
            "import fs from 'fs';\ndeclare const require: any;\nenum Zero {{ Value }}
             const deep = (n: number): number => n ? deep(n - 1) + 1 : Zero.Value; deep(100000); {}
             const [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);
             if (require.main === module) console.log(a + b);",
            fill(80)
        ),
        unbuilt: ("let a: = 1;", "a b.ts(1,8): error TS"),
        crashing: "throw new Error();",
        greedy: &fill(400),
        parts: [
            ("main.ts", "import { three } from './lib/b.js'; console.log(three);"),
            ("lib/b.ts", "export const three: number = 3;"),
        ],
    };
    check("typescript", programs);
    let files = [
        ("sum/a.ts", "import three from './three.json'; console.log(three);"),
        ("sum/three.json", "3"),
    ];
    tested(&workspace(&files), "sum", "AC");
    let files =
        [("submissions/sum/index.ts", "console.log(3)"), ("submissions/sum/types.d.ts", "")];
    graded(&workspace(&files), "AC");
    judged("a.ts", "let a = 1; let a = 2;", "", "CE");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_gets_each_verdict() {
    let programs = Programs {
        name: "a b.rb",
        right: "require 'set'\ndef deep(n) n.zero? ? 0 : deep(n - 1) + 1 end\ndeep(100000)
                keep = []; 1000.times { |i| keep[i % 80] = 'x' * (1 << 20) }
                Thread.new { nest = ->(n) { [n].each { nest[n - 1] if n > 0 } }; nest[20000]; puts gets.split.sum(&:to_i) * 'é'.size }.join",
        unbuilt: ("puts (1", "a b.rb:1"),
        crashing: "raise 'no'",
        greedy: "keep = Array.new(400) { 'x' * (1 << 20) }",
        parts: [("main.rb", "require './b'\nrequire_relative 'b'\nputs THREE"), ("b.rb", "THREE = 3")],
    };
    check("ruby", programs);
    crashes_as_checker("check.rb", "[].each.next");
}

#[test]
#[ignore = "needs PHP"]
fn php_gets_each_verdict() {
    let programs = Programs {
        name: "a b.php",
        right: "<?php function deep($n) { return $n ? deep($n - 1) + 1 : 0; } deep(100000);
                for ($i = 0; $i < 1000; $i++) $keep[$i % 80] = str_repeat('x', (1 << 21) - 9000);
                fscanf(STDIN, '%d %d', $a, $b); if (ctype_digit(\"$a\")) echo $a + $b;",
        unbuilt: ("<?php echo (1;", "a b.php on line 1"),
        crashing: "<?php nothing();",
        greedy: "<?php $keep = str_repeat('x', 400 << 20);",
        parts: [
            ("main.php", "<?php require __DIR__ . '/b.php'; echo THREE;"),
            ("b.php", "<?php const THREE = 3;"),
        ],
    };
    check("php", programs);
    accepted(
        "a.php",
        "<?php file_put_contents('/dev/stdout', array_sum(explode(' ', file_get_contents(\"/dev/stdin\"))));",
    );
    tested(&workspace(&[("a.php", "<?php include './b.php';"), ("b.php", "3")]), "a.php", "AC");
    let warned = accepted("a.php", "<?php echo 3, $unset;");
    assert_has(&warned["tests"][0]["stderr"], "Undefined variable");
}

#[test]
#[ignore = "needs GHC"]
fn haskell_gets_each_verdict() {
    let programs = Programs {
        name: "a b.hs",
        right: "import qualified Data.Map as M\nmain = do\n  line <- getLine
  let deep = foldr (+) 0 (replicate (100000 * length line) 0) :: Integer
  print (deep + sum (M.fromList (zip [0 ..] (map read (words line)))))",
        unbuilt: ("main = 1 +", "a b.hs:1"),
        crashing: "main = error \"no\" :: IO ()",
        greedy: "import qualified Data.ByteString as B\nmain = print (B.count 1 (B.replicate 400000000 1))",
        parts: [
            ("Main.hs", "import Lib.B\nmain = print three"),
            ("Lib/B.hs", "module Lib.B where\nthree = 3 :: Int"),
        ],
    };
    check("haskell", programs);
    accepted("Sum.hs", "{-# LANGUAGE BangPatterns #-}\nmodule Sum where\nmain = print 3");
    let library = ("submissions/ada/sum/src/Lib.hs", "module Lib where\nthree = 3 :: Int");
    graded(
        &workspace(&[
            ("submissions/ada/sum/app/Main.hs", "import Lib\nmain = print three"),
            library,
        ]),
        "AC",
    );
    crashes_as_checker("check.hs", "main = print (head ([] :: [Int]))");
}

#[test]
#[ignore = "needs Python 2"]
fn python_2_gets_each_verdict_and_is_not_called_as_a_function() {
    let right = "print sum(map(int, raw_input().split()))\n";
    assert_eq!(accepted("a.py2", right)["language"], "python2");
    judged("a.py", right, "--language python2 --sandbox landlock", "AC");
    assert_has(&judged("a.py2", "\nprint(f'{3}')", "", "CE")["message"], "line 2");
    assert_has(&judged("a.py2", "print 3 # é", "", "CE")["message"], "not ASCII");
    accepted("a.py2", "# coding: utf-8\nprint 3 # é");
    judged("a.py2", "1 / 0", "", "RE");
    judged("a.py2", "keep = 'x' * (400 << 20)", "", "MLE");

    let job = json!({"id": 1, "language": "python2", "source": "a = 1", "asserts": "assert a"});
    let result = Folder::new().write("jobs", job.to_string()).judge("batch jobs").json();
    assert_has(&result["message"], "cannot do in Python 2");
}

#[test]
fn bash_gets_each_verdict() {
    let right = "shopt -s extglob\nread -r a b <<< \"$(cat)\"\ncase $a in +([0-9])) echo $((a + b)) ;; esac";
    assert_eq!(accepted("a b.sh", right)["language"], "bash");
    assert_has(&judged("a.sh", "if true; then", "", "CE")["message"], "syntax error");
    judged("a.sh", "echo 3; exit 1", "", "RE");
    for line in ["source ./lib.sh", ". \"$(dirname \"$0\")/lib.sh\""] {
        let folder = workspace(&[
            ("submissions/ada/sum/a.sh", &format!("{line}\necho $three")),
            ("submissions/ada/sum/lib.sh", "three=3"),
        ]);
        assert_eq!(each(&folder.json("grade", 0)["results"], "verdict"), "AC");
        tested(&folder, "submissions/ada/sum/a.sh", "AC");
    }
}

#[test]
#[ignore = "needs sqlite3"]
fn sql_queries_the_tables_that_a_test_makes() {
    let test = json!({"input": "create table t (a, b);\ninsert into t values (1, 'x'), (2, null)", "output": "1|x\n2|"});
    let sources = ["select * from t", "select a from t;", "select * from u; select 1;"];
    let jobs = sources.map(|it| {
        format!("{}\n", json!({"id": 1, "language": "SQLite", "source": it, "tests": [test]}))
    });
    let folder = Folder::new();
    for level in ["namespaces", "landlock"] {
        let ran =
            folder.write("jobs", jobs.concat()).judge(&format!("batch jobs --sandbox {level}"));
        let results = ran.json_lines();
        assert_eq!(each(&results, "verdict"), "AC WA RE");
        assert_has(&results[2]["tests"][0]["stderr"], "no such table: u");
    }
}

#[test]
fn a_script_or_a_schema_beside_a_program_is_not_taken_for_it() {
    let folder = workspace(&[
        ("submissions/ada/sum/solve.py", &format!("open('schema.sql')\n{SUM}")),
        ("submissions/ada/sum/main.sh", "exit 1"),
        ("submissions/ada/sum/schema.sql", ""),
        ("submissions/ada/setup.sh", "exit 1"),
        ("submissions/bob/sum.sh", "echo 3"),
        ("submissions/download.sh", "exit 1"),
    ]);
    let document = folder.json("grade", 0);
    assert_eq!(each(&document["results"], "language"), "python bash");
    assert_eq!(each(&document["results"], "verdict"), "AC AC");
    assert!(!each(&document["not_graded"], "unclear").contains("true"), "{document}");
    assert_eq!(tested(&folder, "submissions/ada/sum", "AC")["language"], "python");

    folder.write("submissions/bob/solution.py", SUM);
    assert_eq!(each(&folder.judge("grade --json").json()["results"], "language"), "python");

    folder.write_executable("ready.sh", "#!/bin/sh\necho 3");
    assert_eq!(tested(&folder, "ready.sh", "AC")["language"], "executable");
}
