use std::fs;
use std::os::unix::fs::symlink;

use judge_cache::Cache;
use judge_model::Verdict::*;
use judge_model::{Check, Diagnostic, Mode, Problem};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const SCORING: &str = "problem_format_version: 2025-09\ntype: scoring\n";

/// An input brings its answer along, and `-> target` makes a link.
fn package<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let root = TempDir::new().unwrap();
    fs::write(root.path().join("problem.yaml"), "").unwrap();
    for (name, contents) in files {
        let (path, contents) = (root.path().join(name), contents.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let target = contents.strip_prefix(b"-> ").map(|target| str::from_utf8(target).unwrap());
        match target {
            Some(target) => symlink(target, &path).unwrap(),
            None => fs::write(&path, contents).unwrap(),
        }
        match (name.strip_suffix(".in"), target) {
            (Some(_), Some(to)) => symlink(to.replace(".in", ".ans"), path.with_extension("ans")),
            (Some(_), None) => fs::write(path.with_extension("ans"), ""),
            _ => Ok(()),
        }
        .unwrap();
    }
    root
}

fn load(root: &TempDir) -> (Result<Problem, Diagnostic>, Vec<Diagnostic>) {
    let mut warnings = Vec::new();
    let cache = Cache::open(&root.path().join(".cache"), Cache::USUAL_LIMIT).unwrap();
    (crate::load(&root.path().into(), &cache, &mut warnings), warnings)
}

#[track_caller]
fn loaded(files: &[(&str, &str)]) -> Problem {
    let (problem, warnings) = load(&package(files));
    assert_eq!(warnings, []);
    problem.unwrap()
}

#[test]
fn tests_are_in_lexicographic_order_and_links_are_noticed() {
    let problem = loaded(&[
        ("data/secret/2.in", ""),
        ("data/secret/10.in", ""),
        ("data/secret/1/x.in", "-> ../2.in"),
        ("data/secret/3/x.in", "-> ../2.in"),
        ("data/secret/3/testdata.yaml", "output_validator_flags: case_sensitive"),
        ("data/secret/-draft.in", ""),
        ("data/sample/z.in", ""),
        ("data/sample/shown.interaction", ""),
        ("data/invalid_input/bad.in", ""),
    ]);
    let found: Vec<_> = problem
        .tests
        .iter()
        .map(|test| (&*test.name, test.sample, test.same_as.as_deref()))
        .collect();
    assert_eq!(
        found,
        [
            ("sample/z", true, None),
            ("secret/1/x", false, None),
            ("secret/10", false, None),
            ("secret/2", false, Some("secret/1/x")),
            ("secret/3/x", false, None),
        ]
    );
}

#[test]
fn flags_of_the_problem_come_before_those_of_the_nearest_group() {
    let problem = loaded(&[
        ("problem.yaml", "\u{FEFF}validator_flags: float_tolerance 1e-3\r\n"),
        ("data/testdata.yaml", "output_validator_flags: space_change_sensitive"),
        ("data/sample/1.in", ""),
        ("data/secret/test_group.yaml", "output_validator_args: [float_absolute_tolerance, 1E-6]"),
        ("data/secret/1.in", ""),
    ]);
    let found = problem.tests.iter().map(|test| match problem.check_for(&test.setup) {
        Some(Check::Compare(how)) => {
            (how.mode, how.abs_tolerance, how.rel_tolerance, how.ignore_case)
        }
        other => panic!("{other:?}"),
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        [(Mode::Exact, Some(1e-3), Some(1e-3), true), (Mode::Tokens, Some(1e-6), Some(1e-3), true)]
    );
}

#[test]
fn each_validator_gets_its_own_arguments_or_is_set_aside() {
    let problem = loaded(&[
        ("problem.yaml", &format!("{CURRENT}constants: {{n: 5}}")),
        ("input_validators/a.py", ""),
        ("input_validators/b/b.cpp", ""),
        ("input_validators/c.ctd", ""),
        ("input_validators/d.viva", ""),
        ("input_validators/README.md", ""),
        ("data/secret/test_group.yaml", "input_validator_args: {b: [--max, {{n}}]}"),
        ("data/secret/1.in", ""),
        ("data/secret/1.yaml", "args: [x]"),
    ]);
    assert_eq!(problem.tests[0].setup.validator_arguments, [vec!["x"], vec!["--max", "5", "x"]]);
    assert_eq!(problem.unusable_validators.len(), 2);
}

#[test]
fn the_time_limit_is_stated_in_any_of_three_files_or_has_a_rule() {
    for file in [
        ("problem.yaml", "limits: {time_limit: 1.5}"),
        (".timelimit", "1.5\r\n"),
        ("domjudge-problem.ini", "; note\nname = A = B\ntimelimit = '1.5'\nspecial_run=\n"),
    ] {
        let problem = loaded(&[file, ("data/secret/1.in", "")]);
        assert_eq!(problem.limits.cpu.map(|cpu| cpu.as_millis()), Some(1500), "{file:?}");
        assert!(problem.time_rule.is_none());
    }
    for (settings, factor, count) in [("", 5.0, 1), (CURRENT, 2.0, 2)] {
        let problem = loaded(&[
            ("problem.yaml", settings),
            ("data/secret/1.in", ""),
            ("submissions/accepted/a.c", ""),
            ("submissions/wrong_answer/b.c", ""),
            ("submissions/time_limit_exceeded/c.c", ""),
        ]);
        let rule = problem.time_rule.unwrap();
        assert_eq!((rule.factor, rule.solutions.len()), (factor, count));
    }
}

#[test]
fn tags_count_outside_the_standard_folders() {
    let problem = loaded(&[
        ("data/secret/1.in", ""),
        ("submissions/accepted/a.c", "// @EXPECTED_RESULTS@: TIMELIMIT"),
        (
            "submissions/mixed/b.c",
            "// the @EXPECTED_RESULTS@: tag\n/* @expected_results@: CORRECT, TIMELIMIT */",
        ),
        ("submissions/run_time_error/c.c", ""),
        ("submissions/runtime_error/d.c", ""),
    ]);
    let allowed: Vec<_> = problem.expectations.iter().map(|found| &found.allowed[..]).collect();
    assert_eq!(allowed, [&[Ac][..], &[Ac, Tle], &[Re, Mle, Ole], &[]]);
}

#[test]
fn what_would_change_a_verdict_is_refused_by_name() {
    let group = "data/secret/g/test_group.yaml";
    for (files, words) in [
        (&[("problem.yaml", "problem_format_version: 2031-01")][..], "`2031-01`"),
        (&[("problem.yaml", "type: submit-answer")], "`submit-answer`"),
        (&[("problem.yaml", "type: [pass-fail, scoring]")], "cannot be both"),
        (&[("problem.yaml", "validation: custom")], "the package has none"),
        (&[("problem.yaml", "validator_flags: float_tolerence 1")], "`float_tolerence`"),
        (&[("problem.yaml", "validator_flags: float_tolerance")], "needs a number"),
        (&[("problem.yaml", "limits: {memory: lots}")], "`limits.memory` must be a number"),
        (&[("problem.yaml", "limits: {time_limit: 1}"), (".timelimit", "2")], "of 2 s, and"),
        (&[("domjudge-problem.ini", "special_compare = float")], "`special_compare`"),
        (&[("static_validator/v.py", "")], "a static validator"),
        (
            &[
                ("problem.yaml", CURRENT),
                ("output_validators/a.c", ""),
                ("output_validators/b.c", ""),
            ],
            "several",
        ),
        (&[("data/testdata.yaml", "grading: custom")], "graders/ is empty"),
        (&[("data/testdata.yaml", "scoring: {score: 5}")], "a draft's map"),
        (&[("data/testdata.yaml", "on_reject: stop")], "must be break or continue"),
        (&[("problem.yaml", SCORING), (group, "")], "`max_score` must be a number"),
        (&[("problem.yaml", SCORING), (group, "require_pass: secret/h")], "not an earlier group"),
        (&[("problem.yaml", SCORING), (group, "max_score: 1\nrange: 0 1")], "cannot be mixed"),
        (&[("submissions/submissions.yaml", "x: {permitted: [OK]}")], "`x.permitted` must list"),
        (&[("data/secret/g/loop", "-> ..")], "in a circle"),
        (&[("data/secret/2.in", "-> missing.in")], "cannot be read"),
        (&[("data/secret/out", "-> ../../..")], "outside the package"),
        (&[("include/cpp", "-> ../..")], "outside the package"),
    ] {
        let files = [files, &[("data/secret/g/1.in", "")]].concat();
        let error = load(&package(&files)).0.expect_err(words);
        assert!(error.message.contains(words), "{error} lacks {words}");
    }
    let ungenerated = package(&[("data/sample/1.in", ""), ("generators/generators.yaml", "")]);
    assert!(load(&ungenerated).0.unwrap_err().message.contains("bt generate"));
}

#[test]
fn an_unknown_key_is_one_warning_however_often_it_is_repeated() {
    let (problem, warnings) = load(&package(&[
        ("problem.yaml", "license: mit\nsource_url:\n"),
        ("data/sample/testdata.yaml", "colour: red"),
        ("data/secret/testdata.yaml", "colour: red"),
        ("data/secret/1.in", ""),
    ]));
    problem.unwrap();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].message.contains("`colour`"));
}

const SOUND: [(&str, &str); 9] = [
    (
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: [scoring]\nname: {en: A}\nconstants: {n: {value: 40}}\n\
         limits: {memory: 64, time_resolution: 0.5, time_multipliers: {ac_to_time_limit: 3}}\n",
    ),
    ("domjudge-problem.ini", "name = 'A'\ntimelimit = \"2\"\n"),
    (
        "data/secret/a/test_group.yaml",
        "max_score: {{n}}\noutput_validator_args: [float_tolerance, 1]",
    ),
    (
        "data/secret/b/test_group.yaml",
        "max_score: 60\nscore_aggregation: min\nrequire_pass: secret/a",
    ),
    ("data/secret/a/1.yaml", "args: [1]\ninput_validator_args: {v: [2]}"),
    ("submissions/submissions.yaml", "x/{a,b}*:\n  score: [1, 2]\n  secret/*: {required: [WA]}\n"),
    ("submissions/x/a.py", "# @EXPECTED_SCORE@: 40\n# @EXPECTED_RESULTS@: CORRECT\n"),
    ("data/secret/a/1.in", ""),
    ("data/secret/b/1.in", ""),
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::with_cases(400)
    })]

    #[test]
    fn a_damaged_file_gives_a_problem_or_a_diagnostic_that_names_a_file(
        damaged in 0..7usize,
        at in any::<prop::sample::Index>(),
        removed in 0..12usize,
        inserted in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..4),
            prop::sample::select(vec!["1e999", "-1", ".nan", "0", "[", "{", "}", "*", "&a ", "é", "'", "\n", ": "])
                .prop_map(|text| text.as_bytes().to_vec()),
        ],
    ) {
        let mut files = SOUND.map(|(name, text)| (name, text.as_bytes().to_vec()));
        let bytes = &mut files[damaged].1;
        let start = at.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + removed), inserted);
        match load(&package(&files)).0 {
            Ok(problem) => prop_assert_eq!(problem.tests.len(), 2),
            Err(error) => prop_assert!(error.file.is_some() && !error.message.is_empty()),
        }
    }
}

#[test]
fn the_package_that_gets_damaged_is_sound() {
    assert_eq!(loaded(&SOUND).expectations[0].demands.len(), 3);
}
