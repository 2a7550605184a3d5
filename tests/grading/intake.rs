//! Submissions as they reach a teacher: zips, and the bulk downloads of Moodle and Canvas.

use std::io::Cursor;

use bstr::ByteSlice;
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{Folder, each, zipped};

pub const RIGHT: &[u8] = b"print(sum(map(int, input().split())))\n";
pub const WRONG: &[u8] = b"print(0)\n";
pub const USES_HELPER: &[u8] = b"import helper\nprint(helper.add(*map(int, input().split())))\n";
pub const HELPER: &[u8] =
    b"def add(a, b): return a + b\nif __name__ == '__main__': print('self-test')\n";

type Files<'a> = [(&'a str, &'a [u8])];

pub fn two_problems() -> Folder {
    let folder = Folder::sum_workspace();
    folder.write("problems/add/tests/1.in", "1 2\n").write("problems/add/tests/1.ans", "3\n");
    folder
}

/// `contestant:problem:verdict` for each result. No path in the cache may show.
#[track_caller]
pub fn grade(folder: &Folder, arguments: &str) -> (String, Value) {
    let ran = folder.judge(&format!("grade {arguments} --json")).exits(0);
    let document = ran.never_says(folder.cache().to_str().unwrap()).json();
    let brief = |result: &Value| {
        ["contestant", "problem", "verdict"].map(|field| result[field].as_str().unwrap()).join(":")
    };
    let results: Vec<_> = document["results"].as_array().unwrap().iter().map(brief).collect();
    (results.join(", "), document)
}

/// The same files give the same results zipped, wrapped and unpacked, as a path and in submissions/.
#[track_caller]
pub fn in_every_form(files: &Files, options: &str, expected: &str) -> Value {
    let wrapped: Vec<_> = files.iter().map(|(name, _)| format!("Course-HW 1/{name}")).collect();
    let mut wrapped: Vec<_> =
        wrapped.iter().zip(files).map(|(name, file)| (&name[..], file.1)).collect();
    wrapped.push(("__MACOSX/._Course-HW 1", b"junk"));
    let unpacked = |into: &str| {
        files.iter().map(|(name, bytes)| (format!("{into}/{name}"), bytes.to_vec())).collect()
    };
    let mut first = None;
    for (written, path) in [
        (vec![("class.zip".to_owned(), zipped(files))], "class.zip"),
        (vec![("submissions/class.ZIP".to_owned(), zipped(&wrapped))], ""),
        (unpacked("inbox"), "inbox"),
        (unpacked("submissions"), ""),
    ] {
        let folder = two_problems();
        written.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
        let (results, document) = grade(&folder, &format!("{path} {options}"));
        assert_eq!(results, expected, "{}", written[0].0);
        first.get_or_insert(document);
    }
    first.unwrap()
}

#[test]
fn a_zipped_class_is_read_like_its_folder() {
    let by_contestant = [("ada/sum.py", RIGHT), ("ada/add/main.py", WRONG), ("bob/add.py", RIGHT)];
    let document = in_every_form(&by_contestant, "", "ada:add:WA, ada:sum:AC, bob:add:AC");
    assert_eq!(
        each(&document["results"], "submission"),
        "class.zip/ada/add class.zip/ada/sum.py class.zip/bob/add.py"
    );
    in_every_form(&[("sum/ada.py", RIGHT), ("sum/bob.py", WRONG)], "", "ada:sum:AC, bob:sum:WA");
    let guarded = [b"if __name__ == '__main__': ", RIGHT].concat();
    in_every_form(&[("ada.py", &guarded), ("bob.py", WRONG)], "-p sum", "ada:sum:AC, bob:sum:WA");
    in_every_form(
        &[("ada/main.py", RIGHT), ("bob/try.py", WRONG)],
        "-p sum",
        "ada:sum:AC, bob:sum:WA",
    );
}

#[test]
fn each_student_may_hand_in_a_zip() {
    let ada = zipped(&[("sum.py", USES_HELPER), ("helper.py", HELPER), ("add.py", WRONG)]);
    let bob = zipped(&[
        ("hw/src/sum.py", RIGHT),
        ("hw/notes.pdf", b"%PDF"),
        ("__MACOSX/hw/._sum.py", b""),
    ]);
    let cy = zipped(&[("work/main.py", USES_HELPER), ("work/helper.py", HELPER)]);
    let files =
        [("ada.zip", &ada[..]), ("bob.zip", &bob), ("cy/sum.zip", &cy), ("add/di.zip", &cy)];
    let document =
        in_every_form(&files, "", "ada:add:WA, ada:sum:AC, bob:sum:AC, cy:sum:AC, di:add:AC");
    assert_eq!(document["results"][2]["submission"], "class.zip/bob.zip/hw/src/sum.py");
    assert_eq!(each(&document["not_graded"], "file"), "class.zip/bob.zip/hw/notes.pdf");
    assert_eq!(each(&document["not_graded"], "contestant"), "bob");

    let single = zipped(&[("solution.py", RIGHT)]);
    in_every_form(&[("ada.zip", &single), ("cy.zip", &cy)], "-p sum", "ada:sum:AC, cy:sum:AC");
    in_every_form(
        &[("ada/hw.zip", &single), ("cy/hw.zip", &cy)],
        "-p sum",
        "ada:sum:AC, cy:sum:AC",
    );
    let folder = two_problems();
    folder
        .write("ada.zip", &single)
        .write("cy.zip", &cy)
        .write("a/hw.zip", &single)
        .write("b/hw.zip", &cy);
    assert_eq!(grade(&folder, "ada.zip -p sum").0, "ada:sum:AC");
    assert_eq!(grade(&folder, "ada.zip cy.zip -p sum").0, "ada:sum:AC, cy:sum:AC");
    assert_eq!(grade(&folder, "a b -p sum").0, "a:sum:AC, b:sum:AC");
}

#[test]
fn a_bad_zip_costs_only_its_author() {
    let good = zipped(&[("sum.py", RIGHT)]);
    let stated = (RIGHT.len() as u32).to_le_bytes();
    let huge = good.replace(stated, (1u32 << 30).to_le_bytes());
    let deep = (0..4).fold(good.clone(), |inner, _| zipped(&[("more.zip", &inner)]));
    let files = [
        ("ada.zip", &good[..]),
        ("cut.zip", &good[..good.len() / 2]),
        ("deep.zip", &deep),
        ("empty.zip", &zipped(&[] as &Files)),
        ("huge.zip", &huge),
        ("lies.zip", &good.replace(stated, 1u32.to_le_bytes())),
        ("out.zip", &zipped(&[("../sum.py", RIGHT)])),
        ("rar/sum.rar", b"Rar!"),
        ("whole.7z", b"7z"),
    ];
    let document = in_every_form(&files, "", "ada:sum:AC");
    assert_eq!(
        each(&document["contestants"], "name"),
        "ada cut deep empty huge lies out rar whole"
    );
    assert_eq!(
        each(&document["not_graded"], "contestant"),
        "cut deep empty huge lies out rar whole"
    );
    let reasons = [
        "not a whole zip",
        "nested deeper",
        "empty",
        "limit of 256 MiB",
        "larger than its declared",
        "leads outside",
        "RAR archive",
        "is text",
    ];
    for (file, words) in document["not_graded"].as_array().unwrap().iter().zip(reasons) {
        assert!(file["reason"].as_str().unwrap().contains(words), "{file}");
    }
}

#[test]
fn moodle_downloads_in_folders_and_flat() {
    let inner = zipped(&[("project/sum.py", RIGHT)]);
    let uploads: [(&str, &str, &[u8]); 7] = [
        ("Zoë Ng_11_assignsubmission_file", "sum.py", USES_HELPER),
        ("Zoë Ng_11_assignsubmission_file", "helper.py", HELPER),
        ("Zoë Ng_11_assignsubmission_file", "add.py", RIGHT),
        ("Li Wei_12_assignsubmission_file", "sum.py", WRONG),
        ("Li Wei_13_assignsubmission_file", "Sum.py", RIGHT),
        ("山田 太郎_14_assignsubmission_file", "課題.zip", &inner),
        ("Max Roth_15_assignsubmission_onlinetext", "Texteingabe.html", b"<p>print(3)</p>"),
    ];
    for joint in ["/", "_/", "_"] {
        let names = uploads.map(|(label, name, _)| format!("{label}{joint}{name}"));
        let files: Vec<_> =
            names.iter().zip(uploads).map(|(name, upload)| (&name[..], upload.2)).collect();
        let expected = "Li Wei (12):sum:WA, Li Wei (13):sum:AC, Zoë Ng:add:AC, Zoë Ng:sum:AC, 山田 太郎:sum:AC";
        let document = in_every_form(&files, "", expected);
        assert_eq!(each(&document["not_graded"], "contestant"), "Max Roth");
        assert_eq!(document["contestants"][2]["name"], "Max Roth");
        assert_eq!(document["results"][3]["submission"], format!("class.zip/{}", names[0]));
    }
}

#[test]
fn a_download_for_each_problem_makes_one_row_for_each_student() {
    let folder = two_problems();
    folder.write("submissions/sum.zip", zipped(&[("Ada L_1_assignsubmission_file/a.py", RIGHT)]));
    folder.write(
        "submissions/add/CS1-HW2.zip",
        zipped(&[("Ada L_7_assignsubmission_file/b.py", WRONG)]),
    );
    folder.write("submissions/unpacked/Bo_2_assignsubmission_file/sum.py", RIGHT);
    folder.write("submissions/group 2/late.zip", zipped(&[("cy_LATE_3_30_sum.py", RIGHT)]));
    let (results, document) = grade(&folder, "");
    assert_eq!(results, "Ada L:add:WA, Ada L:sum:AC, Bo:sum:AC, cy:sum:AC");
    assert_eq!(each(&document["contestants"], "name"), "Ada L Bo cy");
    // Nobody hands in to one assignment under two ids.
    folder.write("submissions/more.zip", zipped(&[("Bo_9_assignsubmission_file/sum.py", WRONG)]));
    assert!(grade(&folder, "").0.contains("Bo (2):sum:AC, Bo (9):sum:WA"));
}

#[test]
fn canvas_downloads_get_their_files_names_back() {
    let main = b"#include <stdio.h>\n#include \"part-1.h\"\n#include \"plus.h\"\n\
        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", PLUS(a, b) + ZERO); }\n";
    let files: &Files = &[
        ("ngzoë_LATE_11_901_sum-2.c", main),
        ("ngzoë_LATE_11_902_plus-1.h", b"#define PLUS(a, b) (a + b)\n"),
        ("ngzoë_LATE_11_903_part-1.h", b"#define ZERO 0\n"),
        ("liwei_12_904_sum.py", WRONG),
        ("liwei_13_905_sum-1.py", RIGHT),
        ("liwei_13_906_report.pdf", b"%PDF"),
        ("rothmax_14_text.html", b"<p>print(3)</p>"),
    ];
    let document = in_every_form(files, "", "liwei (12):sum:WA, liwei (13):sum:AC, ngzoë:sum:AC");
    assert_eq!(each(&document["not_graded"], "contestant"), "liwei (13) rothmax");

    let files: &Files = &[
        ("ada_1_10_main-1.py", USES_HELPER),
        ("ada_1_11_helper-3.py", HELPER),
        ("bob_2_12_whatever.py", USES_HELPER),
    ];
    let document = in_every_form(files, "-p sum", "ada:sum:AC, bob:sum:RE");
    assert_eq!(
        each(&document["results"], "submission"),
        "class.zip/ada_1_* class.zip/bob_2_12_whatever.py"
    );
}

#[test]
#[ignore = "needs Java"]
fn java_classes_survive_canvas() {
    let main = b"public class Sum { public static void main(String[] x) { var in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }";
    let adder = b"public class Adder { static int add(int a, int b) { return a + b; } }";
    let alone = b"class Main { public static void main(String[] x) { System.out.println(3); } }";
    let folder = two_problems();
    let files: &Files = &[
        ("ada_1_10_Sum-1.java", main),
        ("ada_1_11_Adder-1.java", adder),
        ("bob_2_12_Main-2.java", alone),
    ];
    folder.write("class.zip", zipped(files));
    assert_eq!(grade(&folder, "class.zip -p sum").0, "ada:sum:AC, bob:sum:AC");
}

#[test]
fn a_students_own_files_never_make_other_contestants() {
    let folder = two_problems();
    folder.write("submissions/ada/sum.py", RIGHT).write("submissions/ada/case_1_2_big.txt", "1 2");
    let inner = zipped(&[("Bob_2_assignsubmission_file/sum.py", WRONG)]);
    folder.write("submissions/Eve_3_assignsubmission_file/x.zip", inner);
    assert_eq!(each(&grade(&folder, "").1["contestants"], "name"), "ada Eve");
}

#[test]
fn names_in_utf8_need_no_flag() {
    let bytes = zipped(&[("Zo__/sum.py", RIGHT), ("bob/sum.py", RIGHT)]).replace("Zo__", "Zoë");
    assert_eq!(
        grade(two_problems().write("class.zip", bytes), "class.zip").0,
        "bob:sum:AC, Zoë:sum:AC"
    );
}

#[test]
fn a_zip_of_outputs_is_one_submission() {
    let outputs = zipped(&[("mine/1.out", b"3\n")]);
    let folder = two_problems();
    folder.write("problems/sum/problem.toml", "output_only = true\n");
    folder.write("submissions/ada/sum.zip", &outputs).write("submissions/sum/bob.zip", &outputs);
    folder.write(
        "submissions/sum.zip",
        zipped(&[("cy_1_10_out.zip", &outputs[..]), ("di_2_11_1-1.out", b"3\n")]),
    );
    assert_eq!(grade(&folder, "").0, "ada:sum:AC, bob:sum:AC, cy:sum:AC, di:sum:AC");
}

/// Each line that `grade` offers for intake.toml, once it has refused to guess.
#[track_caller]
pub fn offered(folder: &Folder, arguments: &str) -> Vec<String> {
    let document = folder.json(&format!("grade {arguments}"), 2);
    let quotes =
        document["diagnostics"].as_array().unwrap().iter().filter_map(|it| it["quote"].as_str());
    quotes.flat_map(str::lines).map(str::to_owned).collect()
}

#[test]
fn one_unrenamed_file_does_not_make_a_class_one_person() {
    let folder = two_problems();
    folder.write("class.zip", zipped(&[("ada.py", RIGHT), ("bob.py", WRONG), ("main.py", RIGHT)]));
    let is_class = offered(&folder, "class.zip -p sum").remove(1);
    assert_eq!(is_class, r#"class."class.zip" = true"#);
    let owner = offered(folder.write("intake.toml", &is_class), "class.zip -p sum").remove(0);
    folder.write("intake.toml", format!("{is_class}\n{}", owner.replace("NAME", "cy")));
    assert_eq!(grade(&folder, "class.zip -p sum").0, "ada:sum:AC, bob:sum:WA, cy:sum:AC");
}

#[test]
fn files_beside_the_students_folder_do_not_make_a_class_one_person() {
    let files = [
        ("HW/all/ada/main.py", RIGHT),
        ("HW/all/bob/x.py", WRONG),
        ("HW/all/cy/sum.py", WRONG),
        ("HW/marks.xlsx", b""),
        ("HW/data/1.txt", b""),
    ];
    let (results, document) =
        grade(two_problems().write("class.zip", zipped(&files)), "class.zip -p sum");
    assert_eq!(results, "ada:sum:AC, bob:sum:WA, cy:sum:WA");
    assert_eq!(each(&document["contestants"], "name"), "ada bob cy");
}

#[test]
fn a_file_in_another_language_is_unclear_and_says_what_to_do() {
    let folder = two_problems();
    folder.write("inbox/ada.fs", "").write("inbox/bob.py3", RIGHT).write("inbox/cy.pdf", "");
    let (results, document) = grade(&folder, "inbox -p sum");
    assert_eq!(results, "bob:sum:AC");
    assert!(
        each(&document["not_graded"], "reason")
            .contains("F#, which can be added under [languages]")
    );
    assert_eq!(
        [0, 1, 2].map(|at| document["contestants"][at]["incomplete"] == true),
        [true, false, false]
    );
}

#[test]
fn a_name_may_start_with_a_dot() {
    let files = [
        (". Sari_1_assignsubmission_file/sum.py", RIGHT),
        ("._Bo_2_assignsubmission_file", b""),
        ("Bo_2_assignsubmission_file/sum.py", WRONG),
    ];
    in_every_form(&files, "", ". Sari:sum:AC, Bo:sum:WA");
}

#[test]
fn unclear_work_makes_a_total_incomplete_until_a_line_assigns_it() {
    let folder = two_problems();
    let download = |id: u32| {
        zipped(&[
            (&*format!("Ada_{id}_assignsubmission_file/Sum (1).py"), RIGHT),
            ("Bo_2_assignsubmission_file/sum.py", RIGHT),
        ])
    };
    let (results, document) = grade(folder.write("submissions/first.zip", download(1)), "");
    assert_eq!(results, "Bo:sum:AC");
    assert_eq!([0, 1].map(|at| document["contestants"][at]["incomplete"] == true), [true, false]);
    let line = r#"problem."Ada"."Sum (1).py" = "sum""#;
    folder.judge("intake").exits(1).says(line);

    std::fs::remove_file(folder.path("submissions/first.zip")).unwrap();
    folder
        .write("submissions/second.zip", download(9))
        .write("intake.toml", format!("{line}\nignore.\"*.tmp\" = true"));
    assert_eq!(grade(&folder, "").0, "Ada:sum:AC, Bo:sum:AC");
    let found = folder
        .judge("intake --json")
        .exits(0)
        .says("intake.toml:2: this line applies to nothing")
        .json();
    assert_eq!(
        found["submissions"][0]["entry"],
        "submissions/second.zip/Ada_9_assignsubmission_file/Sum (1).py"
    );
    folder
        .write("intake.toml", line.replace("\"sum\"", "\"mul\""))
        .judge("grade")
        .exits(2)
        .says("intake.toml:1: there is no problem `mul`");
}

#[test]
fn the_homework_runs_and_not_a_leftover_a_test_or_a_demo() {
    let folder = two_problems();
    let entries = |files: &Files| {
        let (results, document) = upload(&folder, &zipped(files));
        let names = each(&document["results"], "entry");
        (
            results,
            Vec::from_iter(names.split(' ').map(|it| it.rsplit('/').next().unwrap())).join(" "),
        )
    };
    let only = |entry: &str| ("Ada:sum:AC".to_owned(), entry.to_owned());
    assert_eq!(entries(&[("main.py", WRONG), ("sum.py", RIGHT)]), only("sum.py"));
    assert_eq!(entries(&[("hw.py", RIGHT), ("tests/check.py", b"import hw")]), only("hw.py"));
    let parts = [
        ("hw.c", C_MAIN),
        ("sum.h", C_HEADER),
        ("plus.c", C_PLUS),
        ("plus (1).c", C_PLUS),
        ("notes.c", b"to do"),
        ("test_plus.c", C_MAIN),
    ];
    assert_eq!(entries(&parts), only("hw.c"));

    folder.write("problems/sum/problem.toml", "[graders]\npython = ['grader.py']\n");
    folder.write("problems/sum/grader.py", USES_HELPER.replace("helper", "solution"));
    assert_eq!(
        entries(&[("demo.py", b"import hw\nif __name__ == '__main__': pass"), ("hw.py", HELPER)]),
        only("hw.py")
    );
}

const C_MAIN: &[u8] = b"#include <stdio.h>\n#include \"sum.h\"\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", plus(a, b)); }\n";
const C_HEADER: &[u8] = b"int plus(int, int);\n";
const C_PLUS: &[u8] = b"int plus(int a, int b) { return a + b; }\n";

/// What comes of Ada's upload of one zip to the assignment `sum`.
#[track_caller]
fn upload(folder: &Folder, zip: &[u8]) -> (String, Value) {
    let download = zipped(&[("Ada_1_assignsubmission_file/hw.zip", zip)]);
    grade(folder.write("submissions/sum.zip", download), "")
}

#[test]
fn a_students_attempts_are_not_contestants() {
    let folder = two_problems();
    for name in ["bob", "cy", "di"] {
        folder.write(format!("submissions/{name}.zip"), zipped(&[("sum.py", RIGHT)]));
    }
    let inner = zipped(&[("sum.py", RIGHT)]);
    let attempts: [&Files; 2] = [
        &[("new/sum.py", RIGHT), ("old/sum.py", WRONG)],
        &[("v1.zip", &inner), ("v2.zip", &inner)],
    ];
    for files in attempts {
        folder.write("submissions/ada.zip", zipped(files));
        let lines = offered(folder.write("intake.toml", ""), "");
        let (_, document) = grade(folder.write("intake.toml", &lines[0]), "");
        assert_eq!(each(&document["contestants"], "name"), "ada bob cy di");
        assert_eq!(each(&grade(&folder, "submissions/ada.zip").1["contestants"], "name"), "ada");
    }

    let sections = two_problems();
    for (section, first, second) in [("a", "ada", "bob"), ("b", "cy", "di"), ("c", "ed", "flo")] {
        let names = [first, second].map(|name| format!("{name}/sum.py"));
        let zip = zipped(&[(&names[0], RIGHT), (&names[1], RIGHT)]);
        sections.write(format!("submissions/{section}.zip"), zip);
    }
    assert_eq!(offered(&sections, "").len(), 6);
    let (_, document) = grade(sections.write("intake.toml", "class.'*.zip' = true"), "");
    assert_eq!(each(&document["contestants"], "name"), "ada bob cy di ed flo");
}

#[test]
fn numbers_in_a_files_name_do_not_make_it_canvas() {
    let files = [("ada/lab_1_2_sum.py", RIGHT), ("bob/sum_2026_12_25.py", WRONG)];
    in_every_form(&files, "-p sum", "ada:sum:AC, bob:sum:WA");
}

#[test]
fn an_upload_is_for_its_assignment_whatever_it_is_called() {
    let folder = two_problems();
    folder.write("submissions/sum.zip", zipped(&[("ada_1_100_sum.py", WRONG)]));
    let later =
        [("ada_1_101_sum.py", RIGHT), ("bob_2_102_add.py", WRONG), ("bob_2_103_sum.py", RIGHT)];
    folder.write("submissions/add.zip", zipped(&later));
    let (results, document) = grade(&folder, "");
    assert_eq!(results, "ada:add:AC, ada:sum:WA, bob:add:WA");
    assert_eq!(each(&document["not_graded"], "file"), "submissions/add.zip/bob_2_103_sum.py");
    assert!(each(&document["diagnostics"], "message").contains("was handed in for `add`"));
}

#[test]
fn a_script_is_graded_with_the_modules_that_it_imports() {
    let folder = two_problems();
    let files = [("hw/answer.py", USES_HELPER), ("hw/helper.py", HELPER)];
    assert_eq!(upload(&folder, &zipped(&files)).0, "Ada:sum:AC");
    assert_eq!(grade(folder.write("bob.zip", zipped(&files)), "bob.zip -p sum").0, "bob:sum:AC");
    let named = [("sum/sum.py", USES_HELPER), ("sum/helper.py", HELPER)];
    assert_eq!(upload(&folder, &zipped(&named)).0, "Ada:sum:AC");
    assert_eq!(grade(folder.write("cy/sum.zip", zipped(&files)), "cy").0, "cy:sum:AC");
    let test = b"import answer\nif __name__ == '__main__': print('ok')\n";
    let files = [("answer.py", RIGHT), ("test_answer.py", test), ("v2.py", b"# from answer\n")];
    assert_eq!(upload(&folder, &zipped(&files)).0, "Ada:sum:AC");
    let files = [("answer.py", RIGHT), ("v2.py", b"input()")];
    assert_eq!(upload(&folder, &zipped(&files)).0, "Ada:sum:AC, Ada:sum:WA");
    let nested = USES_HELPER.replace("import", "from lib import");
    let files = [("sum.py", &nested[..]), ("lib/helper.py", HELPER)];
    assert_eq!(upload(&folder, &zipped(&files)).0, "Ada:sum:AC");
}

#[test]
fn a_grader_finds_the_source_among_its_helpers() {
    let folder = two_problems();
    folder.write("problems/sum/problem.toml", "[graders]\npython = [\"grader.py\"]\n");
    folder.write("problems/sum/grader.py", USES_HELPER.replace("helper", "solution"));
    let files: &Files =
        &[("sum.py", b"from helper import add\n"), ("helper.py", b"def add(a, b): return a + b\n")];
    assert_eq!(upload(&folder, &zipped(files)).0, "Ada:sum:AC");
}

#[test]
fn a_header_or_a_module_may_have_the_problems_name() {
    let folder = two_problems();
    let whole = [C_MAIN, C_PLUS].concat();
    folder.write("submissions/ada.zip", zipped(&[("sum.c", &whole[..]), ("sum.h", C_HEADER)]));
    let parts = [("main.c", C_MAIN), ("sum.c", C_PLUS), ("sum.h", C_HEADER)];
    folder.write("submissions/bob.zip", zipped(&parts));
    let (results, document) = grade(&folder, "");
    assert_eq!(results, "ada:sum:AC, bob:sum:AC");
    assert_eq!(each(&document["not_graded"], "file"), "");
}

#[test]
fn what_tools_put_in_a_project_is_no_part_of_it() {
    let folder = two_problems();
    let clion: &Files = &[
        ("p/hw.c", C_MAIN),
        ("p/plus.c", C_PLUS),
        ("p/sum.h", C_HEADER),
        ("p/cmake-build-debug/CMakeFiles/CMakeCCompilerId.c", b"int main(void) {}"),
    ];
    assert_eq!(upload(&folder, &zipped(clion)).0, "Ada:sum:AC");

    let pycharm = zipped(&[
        ("p/hw.py", RIGHT),
        ("p/venv/pyvenv.cfg", b""),
        ("p/venv/lib/site-packages/pip/main.py", WRONG),
        ("p/venv/lib/site-packages/pip/add.py", WRONG),
        ("p/node_modules/sum/index.js", b""),
    ]);
    let mut writer = zip::ZipWriter::new_append(Cursor::new(pycharm)).unwrap();
    writer
        .add_symlink("p/venv/bin/python", "/usr/bin/python3", SimpleFileOptions::default())
        .unwrap();
    assert_eq!(upload(&folder, writer.finish().unwrap().get_ref()).0, "Ada:sum:AC");
}

#[test]
#[ignore = "needs Java"]
fn a_maven_project_is_built_without_its_unit_tests() {
    let app = b"package cs; import cs.math.Adder; public class Sum { public static void main(String[] x) {
        var in = new java.util.Scanner(System.in); System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }";
    let adder = b"package cs.math; public class Adder { public static int add(int a, int b) { return a + b; } }";
    let folder = two_problems();
    for name in ["hw/src/main/java/cs/App.java", "hw/src/main/java/cs/Sum.java"] {
        let files: &Files = &[
            (name, app),
            ("hw/src/main/java/cs/math/Adder.java", adder),
            (
                "hw/src/test/java/cs/SumTest.java",
                b"package cs; import org.junit.Test; class SumTest {}",
            ),
        ];
        assert_eq!(upload(&folder, &zipped(files)).0, "Ada:sum:AC");
    }
}

#[test]
fn an_unpacked_folder_is_read_as_a_packed_one_is() {
    let folder = two_problems();
    folder.write("submissions/ada/ada/hw/sum.py", RIGHT).write("submissions/ada/notes.txt", "");
    folder.write("submissions/bob/sum.py", USES_HELPER).write("submissions/bob/helper.py", HELPER);
    assert_eq!(grade(&folder, "").0, "ada:sum:AC, bob:sum:AC");
    folder.write("submissions/class/cy/sum.py", RIGHT).write("submissions/class/di/sum.py", RIGHT);
    let lines = offered(&folder, "");
    assert_eq!(
        grade(folder.write("intake.toml", &lines[1]), "").0,
        "ada:sum:AC, bob:sum:AC, cy:sum:AC, di:sum:AC"
    );
}

#[test]
#[ignore = "needs Java"]
fn a_projects_test_folder_does_not_break_it() {
    let folder = two_problems();
    folder.write(
        "inbox/ada/src/App.java",
        "class App { public static void main(String[] x) { System.out.println(3); } }",
    );
    folder
        .write("inbox/ada/test/AppTest.java", "import org.junit.Test; class AppTest { App app; }");
    assert_eq!(grade(&folder, "inbox -p sum").0, "ada:sum:AC");
}

#[test]
fn the_web_report_lists_a_file_that_was_not_graded_once() {
    let folder = two_problems();
    folder.write("submissions/ada/sum.py", RIGHT).write("submissions/ada/notes.txt", "");
    grade(&folder, "--html report.html");
    assert_eq!(folder.read("report.html").matches("notes.txt").count(), 1);
}

/// `contestant:problem:entry` for each submission that `judge intake` finds, with nothing unclear.
#[track_caller]
fn entries(folder: &Folder, arguments: &str) -> String {
    let found = folder.json(&format!("intake {arguments}"), 0);
    let brief = |it: &Value| {
        let parts = ["contestant", "problem", "entry"].map(|field| it[field].as_str().unwrap());
        parts.map(|it| it.rsplit('/').next().unwrap()).join(":")
    };
    Vec::from_iter(found["submissions"].as_array().unwrap().iter().map(brief)).join(" ")
}

fn with_files(files: &Files) -> Folder {
    let folder = two_problems();
    files.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    folder
}

/// Each of `projects` is someone's folder for `sum`, and solves it.
#[track_caller]
fn all_pass(projects: &[&[(&str, &str)]]) {
    let folder = two_problems();
    for (number, files) in projects.iter().enumerate() {
        for (name, text) in *files {
            folder.write(format!("submissions/s{number}/sum/{name}"), text);
        }
    }
    let (results, _) = grade(&folder, "");
    for number in 0..projects.len() {
        assert!(results.contains(&format!("s{number}:sum:AC")), "{number}: {results}");
    }
}

#[test]
fn a_script_gets_what_it_loads_in_any_way() {
    let add = "def add(a, b): return a + b\n";
    let main = |start: &str| format!("{start}\nprint(add(*map(int, input().split())))\n");
    all_pass(&[
        &[("main.py", &main("import doctest\nfrom helper import add")), ("helper.py", add)],
        &[("demo.py", &main("from helper import add")), ("helper.py", add)],
        &[
            ("main.py", &main("add = __import__('hel' + 'per').add")),
            ("helper.py", add),
            ("draft.py", "def ("),
        ],
        &[
            ("main.py", &main("from pkg import *\nadd = ops.add")),
            ("pkg/__init__.py", "__all__ = ['ops']"),
            ("pkg/ops.py", add),
        ],
        &[
            (
                "main.py",
                &main("import sys; sys.path.append(sys.path[0] + '/x')\nfrom helper import add"),
            ),
            ("x/helper.py", add),
        ],
        &[
            ("__main__.py", &main("from cli import add")),
            ("cli.py", "from sum import add"),
            ("sum.py", add),
        ],
        &[
            (
                "main.py",
                &main("import glob; add = lambda a, b: a + b + len(glob.glob('*.png')) - 1"),
            ),
            ("a.png", ""),
            ("gen.py", "print(1)"),
        ],
        &[
            ("main.py", &main("from add.ops import add")),
            ("add/ops.py", add),
            ("bench/run.py", ""),
            ("extra/gen.py", ""),
        ],
    ]);
}

#[test]
fn a_compiled_program_gets_the_sources_that_define_its_parts() {
    let main = |start: &str, sum: &str| {
        format!(
            "#include <cstdio>\n{start}\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", {sum}); }}\n"
        )
    };
    all_pass(&[
        &[
            ("src/main.cpp", &main("#include \"adder.h\"", "Adder{a} + b + Adder::zero")),
            (
                "include/adder.h",
                "struct Adder { int a; static int zero; };\nint operator+(Adder, int);\n",
            ),
            (
                "src/ops.cpp",
                "#include \"adder.h\"\nint operator+(Adder x, int b) { return x.a + b; }\n",
            ),
            (
                "src/ops_old.cpp",
                "#include \"adder.h\"\nint operator+(Adder y, int) { return 0; }\n",
            ),
            ("src/data.cpp", "#include \"adder.h\"\nint Adder::zero = 0;\n"),
        ],
        &[
            (
                "main.cpp",
                &main(
                    "extern int zeros[]; int f(int); int f(double);",
                    "f(a) + f(1. * b) + zeros[0]",
                ),
            ),
            ("i.cpp", "int f(int a) { return a; }"),
            ("d.cpp", "int f(double a) { return a; }"),
            ("data.cpp", "int zeros[] = {0};"),
        ],
    ]);
}

#[test]
fn both_uploads_of_one_name_to_canvas_are_graded() {
    let reads = b"open('w-1.txt')\nprint(sum(map(int, input().split())))";
    let files: &Files = &[
        ("ada_1_100_sum.py", WRONG),
        ("ada_1_101_sum-1.py", RIGHT),
        ("bo_2_102_sum.py", reads),
        ("bo_2_103_w-1.txt", b""),
    ];
    in_every_form(files, "", "ada:sum:WA, ada:sum:AC, bo:sum:AC");
}

#[test]
fn a_loose_file_is_built_with_the_helpers_beside_it() {
    let folder = with_files(&[
        ("submissions/sum/ada.py", USES_HELPER),
        ("submissions/sum/bob.py", RIGHT),
        ("submissions/sum/helper.py", HELPER),
        ("cy/sum.c", C_MAIN),
        ("cy/sum.h", b"#include \"lib/plus.h\""),
        ("cy/lib/plus.h", C_HEADER),
        ("cy/lib/plus.c", C_PLUS),
    ]);
    assert_eq!(grade(&folder, "").0, "ada:sum:AC, bob:sum:AC");
    assert_eq!(grade(&folder, "cy/sum.c").0, "cy:sum:AC");

    // A classmate's solution is no helper.
    let lines = offered(folder.write("submissions/sum/ada.py", "import bob"), "");
    assert_eq!(lines[0], r#"owner."submissions/sum/ada.py" = "NAME""#);
    folder.write("intake.toml", &lines[0]).judge("intake").exits(2).says("in place of NAME");
    folder.write(
        "intake.toml",
        "owner.'ada.py' = 'Ada'\nowner.'bob.py' = 'Ada'\nignore.'helper.py' = true",
    );
    assert!(grade(&folder, "").0.starts_with("Ada:sum:AC"));
}

#[test]
fn sections_are_not_taken_for_contestants() {
    let folder = with_files(&[
        ("hw/one/ada.py", RIGHT),
        ("hw/one/bob.py", WRONG),
        ("hw/two/cy.py", RIGHT),
        ("hw/two/di.py", WRONG),
    ]);
    assert_eq!(offered(&folder, "hw -p sum")[1], r#"class."hw/one" = true"#);
    folder.write("submissions/one.zip", zipped(&[("ada/sum.py", RIGHT), ("bob/add.py", RIGHT)]));
    folder.write("submissions/two.zip", zipped(&[("cy/sum.py", RIGHT), ("di/add.py", RIGHT)]));
    assert_eq!(offered(&folder, "").len(), 4);
    folder.write(
        "class.zip",
        zipped(&[("ada/sum.py", RIGHT), ("bob/sum.txt", RIGHT), ("cy/sum.lua", b"")]),
    );
    assert_eq!(each(&grade(&folder, "class.zip").1["contestants"], "name"), "ada bob cy");
}

#[test]
fn the_parts_of_a_project_are_not_taken_for_contestants() {
    let folder = two_problems();
    folder.write("ada.zip", zipped(&[("Q1/sum.py", RIGHT), ("Q2/add.py", RIGHT)]));
    assert_eq!(entries(&folder, "ada.zip"), "ada:add:add.py ada:sum:sum.py");
    folder.write("ada.zip", zipped(&[("src/sum.py", RIGHT), ("tools/gen.py", WRONG)]));
    assert_eq!(entries(&folder, "ada.zip -p sum"), "ada:sum:sum.py");
}

#[test]
fn a_roster_decides_between_a_class_and_a_person() {
    let folder = with_files(&[
        ("judge.toml", b"roster = 'roster.csv'"),
        ("roster.csv", b"id,name\ns1,Ada\ns2,Bob\ns3,Cy\n"),
        ("submissions/Ada.zip", &zipped(&[("new/sum.py", RIGHT), ("old/sum.py", WRONG)])),
        ("submissions/late.zip", &zipped(&[("Bob/sum.py", RIGHT), ("Cy/add.py", RIGHT)])),
    ]);
    assert_eq!(entries(&folder, ""), "Ada:sum:sum.py Ada:sum:sum.py Bob:sum:sum.py Cy:add:add.py");
}

#[test]
fn a_class_that_is_cut_short_is_no_contestant_beside_a_late_one() {
    let class = zipped(&[("ada/sum.py", RIGHT), ("bob/sum.py", RIGHT), ("cy/sum.py", RIGHT)]);
    let folder = with_files(&[
        ("submissions/class.zip", &class[..class.len() / 2]),
        ("submissions/di/sum.py", RIGHT),
    ]);
    folder.judge("grade").exits(2).says("class.zip").says("cut short");
}
