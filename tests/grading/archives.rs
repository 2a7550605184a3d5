//! Hand-ins and classes in each kind of archive: whole, misnamed, damaged and hostile.

use bstr::ByteSlice;

use super::intake::{RIGHT, WRONG, grade, two_problems};
use crate::support::{each, files_below, gzipped, seven_zipped, stored_zip, tarred, zipped};

type Files<'a> = [(&'a str, &'a [u8])];
type Pack = fn(&Files) -> Vec<u8>;

const KINDS: [(&str, Pack); 4] = [
    ("zip", |files| zipped(files)),
    ("tar", |files| tarred(files)),
    ("tar.gz", |files| gzipped(&tarred(files))),
    ("7z", |files| seven_zipped(files)),
];

/// 7-Zip made those in packed/, each from one right sum.py.
const LZMA2: &[u8] = include_bytes!("packed/lzma2.7z");

/// Why `ada.zip` is not graded, which must cost her classmate nothing.
#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    let folder = two_problems().with_own_cache();
    folder.write("submissions/ada.zip", bytes).write("submissions/bob/sum.py", RIGHT);
    let found = folder.json("intake", 1);
    assert_eq!(each(&found["submissions"], "contestant"), "bob");
    assert_eq!(each(&found["unclear"], "contestant"), "ada");
    assert!(!files_below(&folder.path("..")).iter().any(|it| it.ends_with("escaped")));
    each(&found["unclear"], "reason")
}

#[test]
fn each_kind_holds_a_hand_in_or_a_class() {
    let one = [("./work/sum.py", RIGHT)];
    let own = KINDS.map(|(kind, pack)| (format!("{}.{kind}", kind.replace('.', "")), pack(&one)));
    let mut class = Vec::from_iter(own.iter().map(|(name, bytes)| (&name[..], &bytes[..])));
    class
        .extend([("deflate.zip", &include_bytes!("packed/deflate64.zip")[..]), ("lzma.7z", LZMA2)]);
    for (kind, pack) in KINDS {
        let name = format!("class.{}", kind.to_uppercase());
        assert_eq!(
            grade(two_problems().write(&name, pack(&class)), &name).0,
            "7z:sum:AC, deflate:sum:AC, lzma:sum:AC, tar:sum:AC, targz:sum:AC, zip:sum:AC"
        );
    }
}

#[test]
fn a_misnamed_archive_is_read_as_what_it_is() {
    let folder = two_problems();
    for ((_, pack), name) in KINDS.into_iter().zip(["a.rar", "b.tgz", "c.7z", "d.zip"]) {
        folder.write(format!("submissions/{name}"), pack(&[("sum.py", RIGHT)]));
    }
    assert_eq!(grade(&folder, "").0, "a:sum:AC, b:sum:AC, c:sum:AC, d:sum:AC");
}

#[test]
fn what_cannot_be_opened_is_called_what_it_is() {
    let holds_zip = [b"Rar!\x1A\x07\x01\0", &zipped(&[("sum.py", RIGHT)])[..]].concat();
    for (bytes, words) in [
        (&holds_zip[..], "it is a RAR archive"),
        (b"\n<!DOCTYPE html><title>Log in</title>", "it is a web page"),
        (RIGHT, "it is text"),
        (b"", "it is an empty file"),
        (b"%PDF-1.7", "it is a PDF"),
        (b"\xFD7zXZ\0\0", "compressed with xz"),
        (&[0; 600], "its start is damaged"),
        (&gzipped(RIGHT), "one file compressed with gzip"),
        (include_bytes!("packed/bzip2.zip"), "zip archive compressed with bzip2"),
        (include_bytes!("packed/password.zip"), "zip archive that needs a password"),
        (include_bytes!("packed/password.7z"), "7z archive that needs a password"),
    ] {
        let reason = refusal(bytes);
        assert!(reason.contains(words), "{reason}");
    }
}

#[test]
fn every_kind_has_the_same_guards() {
    let deep = "d/".repeat(40) + "x";
    for (kind, pack) in KINDS {
        for (files, words) in [
            (&[("../escaped", RIGHT)][..], "leads outside"),
            (&[("sum.py", b"-> ../../elsewhere")], "leads outside"),
            (&[("up", b"-> .."), ("up/escaped", RIGHT)], "cannot be unpacked"),
            (&[("sum.py", RIGHT), ("./sum.py", WRONG)], "two files of the same name"),
            (&[(&deep, RIGHT)], "deeper than the limit of 32"),
        ] {
            let reason = refusal(&pack(files));
            assert!(reason.contains(words), "{kind}: {reason}");
        }
        let nested = (0..4).fold(RIGHT.to_vec(), |inner, _| pack(&[("more.zip", &inner)]));
        assert!(refusal(&nested).contains("nested deeper"), "{kind}");
    }
    assert!(refusal(&tarred(&[("escaped", "=> ../stamp")])).contains("leads outside"));
}

#[test]
fn a_tar_is_refused_by_what_it_states() {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    assert!(refusal(&gzipped(header.as_bytes())).contains("limit of 256 MiB"));
    let many = Vec::from_iter((0..70_000).map(|it| (it.to_string(), "")));
    assert!(refusal(&tarred(&many)).contains("limit of 256 MiB"));
    let long_name = tarred(&[("x".repeat(2 << 20), "")]);
    assert!(refusal(&long_name).contains("more than its entries"));
}

#[test]
fn a_tar_may_give_a_file_two_names() {
    let files = [("sum.py", RIGHT), ("add.py", b"=> sum.py"), ("sum.py", b"=> sum.py")];
    let folder = two_problems();
    assert_eq!(
        grade(folder.write("submissions/ada.tar", tarred(&files)), "").0,
        "ada:add:AC, ada:sum:AC"
    );
}

#[test]
fn a_tar_gz_may_be_in_parts_and_padded() {
    let tar = tarred(&[("sum.py", RIGHT)]);
    let bytes = [gzipped(&tar[..300]), gzipped(&tar[300..]), vec![0; 999]].concat();
    assert_eq!(grade(two_problems().write("submissions/ada.tgz", bytes), "").0, "ada:sum:AC");
}

#[test]
fn a_flipped_bit_is_never_graded() {
    let mut tar = gzipped(&tarred(&[("sum.py", RIGHT)]));
    let checksum = tar.len() - 8;
    tar[checksum] ^= 1;
    let mut seven = LZMA2.to_vec();
    seven[60] ^= 1;
    for bytes in [tar, seven, stored_zip(&[("sum.py", RIGHT)]).replace("print", "prinT")] {
        let reason = refusal(&bytes);
        assert!(reason.contains("not a whole"), "{reason}");
    }
}

#[test]
fn a_class_that_is_cut_short_stops_the_command() {
    let own = zipped(&[("sum.py", RIGHT)]);
    let class = ["ada.zip", "bob.zip", "cy.zip"].map(|name| (name, &own[..]));
    let zip: (_, Pack) = ("zip", |files| stored_zip(files));
    for (kind, pack) in [zip].into_iter().chain(KINDS.into_iter().skip(1)) {
        let whole = pack(&class);
        // A tar's third quarter ends between two entries, and in a zip some inner zips are whole.
        for length in [whole.len() / 2, whole.len() * 3 / 4, whole.len() - 1] {
            if kind == "tar" && length == whole.len() - 1 {
                continue;
            }
            let folder = two_problems();
            let ran = folder.write("class.zip", &whole[..length]).judge("grade class.zip");
            ran.exits(2).says(&format!("not a whole {kind} archive: its end is missing"));
        }
    }
}

#[test]
fn a_download_that_is_cut_short_is_no_contestant_among_others() {
    for name in [
        "Ada_1_assignsubmission_file/sum.py",
        "ada_4021_98110_sum.py",
        "HW_ada_attempt_2026-01-05-10-00-00_sum.py",
        "101-900 - Ada - Jan 5, 2026 1000 AM/sum.py",
        "assignment_1_export/submission_11/sum.py",
    ] {
        let (folder, whole) = (two_problems(), zipped(&[(name, RIGHT)]));
        folder.write("submissions/section 2.zip", &whole[..whole.len() - 30]);
        folder.write("submissions/bob/sum.py", RIGHT);
        folder.judge("grade").exits(2).says("a platform's download").says("cut short");
        folder.write("intake.toml", r#"ignore."section 2.zip" = true"#);
        assert_eq!(grade(&folder, "").0, "bob:sum:AC");
    }
}

#[test]
fn a_problem_that_is_named_may_be_in_any_kind() {
    for (kind, pack) in KINDS {
        let folder = two_problems();
        folder.write(format!("x.{kind}"), pack(&[("x/1.in", b"1 2\n"), ("x/1.ans", b"3\n")]));
        let report = folder.write("a.py", RIGHT).json(&format!("test a.py -p x.{kind}"), 0);
        assert_eq!(each(&report["problems"], "id"), "x");
    }
}
