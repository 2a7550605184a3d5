//! Names that are not UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::intake::{HELPER, RIGHT, WRONG, grade, offered, two_problems};
use crate::support::{Folder, stored_zip, tarred};

/// 能一 and 能二 in Shift-JIS, where the second byte of 能 is that of a backslash.
const CLASS: [(&[u8], &[u8]); 2] =
    [(b"\x94\x5C\x88\xEA/sum.py", RIGHT), (b"\x94\x5C\x93\xF1/sum.py", WRONG)];
const GRADED: &str = "能一:sum:AC, 能二:sum:WA";

#[test]
fn contestants_names_are_asked_for_and_never_merged() {
    let (zip, tar, disk) = (two_problems(), two_problems(), two_problems());
    zip.write("submissions/class.zip", stored_zip(&CLASS));
    tar.write("submissions/class.tar", tarred(&CLASS));
    for (name, text) in CLASS {
        disk.write(disk.path("submissions").join(OsStr::from_bytes(name)), text);
    }
    for folder in [zip, tar, disk] {
        let asked = folder.judge("intake --json").json();
        let lines = asked["diagnostics"][0]["quote"].as_str().unwrap();
        let line = lines.lines().find(|it| it.ends_with("# 能一")).unwrap();
        folder.write("judge.toml", format!("{line}\n{}", folder.read("judge.toml")));
        assert_eq!(grade(&folder, "").0, GRADED);
    }
}

#[test]
fn a_row_is_named_by_its_bytes_until_the_encoding_is_given() {
    let folder = two_problems();
    folder
        .write("class.zip", stored_zip(&[(b"Ren\x82/sum.py", RIGHT), (b"Ren\x8A/sum.py", WRONG)]));
    assert_eq!(grade(&folder, "class.zip").0, r"Ren\x8A:sum:WA, Ren\x82:sum:AC");
    folder.judge("grade class.zip").says("warning").says(r#"name_encoding = "cp850" # Renè"#);
}

#[test]
fn with_no_workspace_it_is_an_option() {
    let folder = Folder::new();
    folder.write("sum/1.in", "1 2\n").write("sum/1.ans", "3\n");
    // Windows may also put a backslash between folders.
    folder.write("class.zip", stored_zip(&[(&b"\x94\x5C\x88\xEA\\sum.py"[..], RIGHT), CLASS[1]]));
    let command = "class.zip -p sum --sandbox preferred";
    assert_eq!(grade(&folder, &format!("{command} --name-encoding Shift_JIS")).0, GRADED);
    folder.write("class.zip", stored_zip(&CLASS));
    assert!(offered(&folder, command).contains(&"--name-encoding shift_jis  # 能一".into()));
    folder.judge("intake --name-encoding klingon").exits(2).says("no encoding for names");
}

#[test]
fn a_setting_that_does_not_fit_is_said_so() {
    let folder = two_problems();
    folder.write("submissions/class.zip", stored_zip(&[(&b"Jos\x82/sum.py"[..], RIGHT), CLASS[0]]));
    folder.judge("grade --name-encoding sjis").exits(0).says("neither in UTF-8 nor in shift_jis");
    folder.write("intake.toml", r"owner.'Jos\x82' = 'José'");
    assert_eq!(grade(&folder, "--name-encoding sjis").0, "José:sum:AC, 能一:sum:AC");
    folder.write("judge.toml", "\nname_encoding = 'utf-16'");
    folder.judge("grade").exits(2).says("judge.toml:2").says("no encoding for names");
}

#[test]
fn a_name_that_is_utf8_by_chance_is_read_like_its_neighbours() {
    let class = [(&b"\xD0\xBB\xCE\xB0/sum.py"[..], RIGHT), (b"\xD5\xC5\xC8\xFD/sum.py", WRONG)];
    let folder = two_problems();
    folder.write("class.zip", stored_zip(&class));
    assert_eq!(grade(&folder, "class.zip --name-encoding gbk").0, "张三:sum:WA, 谢伟:sum:AC");
}

#[test]
fn a_unicode_path_needs_no_setting_and_outranks_one() {
    let class = [
        (&b"Jos\x82/sum.py\0Jos\xC3\xA9/sum.py"[..], RIGHT),
        (b"bob/sum.py", RIGHT),
        (b"bob/\xD5\xC5.pdf", b""),
    ];
    let folder = two_problems();
    folder.write("class.zip", stored_zip(&class));
    for option in ["", "--name-encoding gbk"] {
        assert_eq!(grade(&folder, &format!("class.zip {option}")).0, "bob:sum:AC, José:sum:AC");
    }
}

#[test]
fn a_name_that_nothing_needs_costs_nothing() {
    // 作业 in GBK.
    let source = ["# 作业\n".as_bytes(), RIGHT].concat();
    let folder = two_problems();
    let files = [
        (&b"\xD7\xF7\xD2\xB5/sum.py"[..], &source[..]),
        (b"\xD7\xF7\xD2\xB5.docx", b""),
        (b"\xD7\xF7\xD2\xB5/\xFF.txt", b""),
    ];
    folder.write("submissions/ada.zip", stored_zip(&files));
    folder.write("submissions/sum/bob.zip", stored_zip(&[(b"\xD7\xF7\xD2\xB5.py", &source)]));
    let (results, document) = grade(&folder, "");
    assert_eq!(results, "ada:sum:AC, bob:sum:AC");
    assert_eq!(document["contestants"][0]["incomplete"], false);
}

#[test]
fn a_name_that_a_program_needs_is_asked_for() {
    let imports = "import 作业\nprint(作业.add(1, 2))".as_bytes();
    let opens = "print(open('作业.txt').read())".as_bytes();
    for files in [
        [(&b"sum.py"[..], imports), (b"\xD7\xF7\xD2\xB5.py", HELPER)],
        [(b"sum.py", opens), (b"\xD7\xF7\xD2\xB5.txt", b"3")],
    ] {
        let folder = two_problems();
        folder.write("submissions/ada.zip", stored_zip(&files));
        assert!(offered(&folder, "")[0].starts_with("name_encoding = \"gbk\"  # 作业."));
        assert_eq!(grade(&folder, "--name-encoding gbk").0, "ada:sum:AC");
    }
}
