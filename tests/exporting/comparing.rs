//! The comparison that an export brings along accepts just what judge's own does.

use std::process::Command;

use judge_compare::compare;
use judge_files::Blob;
use judge_model::{Comparison, FloatError, Foreign, Mode};

use super::exported;
use crate::support::Folder;

const PIECES: [&str; 18] = [
    " ",
    " ",
    "\n",
    "\n",
    "\t",
    "\r",
    " \n",
    "a",
    "A",
    "b",
    "1",
    "1.0",
    "1.000001",
    "1.0000011",
    "-1e0",
    "0x1",
    "9007199254740993",
    "inf",
];

/// Answers, each with outputs that differ from it in a piece or two.
fn pairs() -> Vec<[String; 2]> {
    let mut state = 7_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut pairs: Vec<_> = [
        ["0.5", "0.500001"],
        ["1e999", "1.0000001e999"],
        ["9007199254740992", "9007199254740993"],
        ["0", "-.0e5"],
        ["a\nb\n", "b\na\n"],
        ["a", "a\n"],
    ]
    .map(|pair| pair.map(String::from))
    .into();
    for _ in 0..60 {
        let answer: Vec<_> = (0..below(7))
            .map(|at| PIECES[if at % 2 == 0 { 7 + below(11) } else { below(7) }])
            .collect();
        let (mut output, at) = (answer.clone(), below(answer.len() + 1));
        match below(4) {
            0 => output.insert(at, PIECES[below(7)]),
            1 => output.rotate_left(at),
            _ if at == answer.len() => output.push("\n"),
            _ => output[at] = PIECES[if at % 2 == 0 { 7 + below(7) } else { below(7) }],
        }
        pairs.push([answer.concat().replace("\r\n", "\n"), output.concat()]);
    }
    pairs
}

fn assert_agrees(file: &str, settings: &str, comparison: Comparison) {
    let folder = Folder::new();
    folder.write(format!("p/{file}"), settings).write("p/1.in", "").write("p/1.out", "");
    let checker = folder.path(exported(&folder, "cms")).join("check/checker");
    // Unpacked once, and not for each pair.
    let unpack =
        folder.launcher("sh").args(["-c", "tail -n +9 \"$0\" | tar xz"]).arg(checker).status();
    assert!(unpack.unwrap().success());
    for [answer, output] in pairs() {
        folder.write("answer", &answer).write("output", &output);
        let [wanted, found] = [&answer, &output].map(|text| Blob::from(text.clone().into_bytes()));
        let credit =
            compare(&comparison, &wanted.into_text(), &found).unwrap().map_or(1.0, |it| it.credit);
        let ran = Command::new(folder.path("run"))
            .current_dir(folder.path(""))
            .args(["answer", "answer", "output"])
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&ran.stdout).trim().parse::<f64>();
        assert_eq!(printed, Ok(credit), "{settings}: {answer:?} and {output:?}");
    }
}

#[test]
fn in_every_mode() {
    for (name, mode) in [("tokens", Mode::Tokens), ("lines", Mode::Lines), ("exact", Mode::Exact)] {
        let plain = Comparison { mode, ..Comparison::default() };
        let bound = Some(1e-6);
        for (more, comparison) in [
            ("abs_tolerance = 1e-6", Comparison { abs_tolerance: bound, ..plain }),
            (
                "rel_tolerance = 1e-6\nignore_case = true",
                Comparison { rel_tolerance: bound, ignore_case: true, ..plain },
            ),
            ("unordered = true", Comparison { unordered: true, ..plain }),
        ] {
            assert_agrees(
                "problem.toml",
                &format!("[compare]\nmode = '{name}'\n{more}\n"),
                comparison,
            );
        }
    }
}

#[test]
fn under_the_rules_of_other_judges() {
    for (checker, rule) in [
        ("standard", Foreign::DmojStandard),
        ("identical", Foreign::DmojIdentical),
        ("rstripped", Foreign::DmojRstripped { skips_empty_lines: false }),
        ("sorted", Foreign::DmojSortedLines),
        ("unordered", Foreign::DmojSortedTokens),
        ("easy", Foreign::DmojEasy),
        ("linecount", Foreign::DmojLineCount),
        ("floats", Foreign::DmojFloats { places: 6, error: FloatError::Either }),
        ("floatsrel", Foreign::DmojFloats { places: 6, error: FloatError::Relative }),
    ] {
        assert_agrees(
            "init.yml",
            &format!("checker: {checker}\ntest_cases: [{{in: 1.in, out: 1.out}}]"),
            rule.into(),
        );
    }
    assert_agrees("config.yaml", "checker_type: default", Foreign::Hydro.into());
    assert_agrees("config.yaml", "checker_type: strict", Foreign::HydroStrict.into());
}
