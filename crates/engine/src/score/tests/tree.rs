use judge_model::{Aggregation, Call, Grading, Node, ScoreRule, Tree, VerdictRule, Worth};

use super::*;
use crate::score::result::RunScorer;

fn node(stops_at_failure: bool, verdict: VerdictRule, score: ScoreRule) -> Node {
    let grading = Grading::BuiltIn(Aggregation { verdict, score, ..Aggregation::default() });
    let worth = Worth::Fixed { accepted: 10.0, rejected: 0.0 };
    Node { stops_at_failure, grading, worth, ..Node::default() }
}

fn with(mut node: Node, change: impl Fn(&mut Aggregation)) -> Node {
    if let Grading::BuiltIn(aggregation) = &mut node.grading {
        change(aggregation);
    }
    node
}

fn by_program(node: Node) -> Node {
    let call = Call { program: "grader".into(), arguments: Vec::new() };
    Node { grading: Grading::Program(call), ..node }
}

fn scheme(nodes: Vec<Node>, homes: &[usize], pass_fail: bool) -> Scheme {
    let tests: Vec<_> =
        homes.iter().map(|home| Test { groups: vec![*home], ..Test::default() }).collect();
    Scheme::new(&Scoring::Tree(Tree { nodes, pass_fail, needs_acceptance: false }), &tests)
}

fn single(root: Node) -> Scheme {
    scheme(vec![root], &[0; 3], false)
}

/// Test 0 is in `sample`; 1 and 2 are in `a` and 3 and 4 in `b`, which are both in `secret`.
fn nested(root: Node, secret: Node, a: Node, b: Node) -> Scheme {
    let placed =
        |name: &str, parent, node| Node { name: name.into(), parent: Some(parent), ..node };
    let sample = Node { is_unscored: true, worth: Worth::Nothing, ..Node::default() };
    let nodes = [("sample", 0, sample), ("secret", 0, secret), ("a", 2, a), ("b", 2, b)];
    let nodes =
        [root].into_iter().chain(nodes.map(|(name, parent, node)| placed(name, parent, node)));
    scheme(nodes.collect(), &[1, 3, 3, 4, 4], false)
}

fn olympiad() -> Scheme {
    let going_on = || node(false, VerdictRule::FirstFailure, ScoreRule::Sum);
    let group = || node(true, VerdictRule::WorstFailure, ScoreRule::Min);
    let root = with(going_on(), |rules| rules.last_only = true);
    nested(root, with(going_on(), |rules| rules.accepts_any = true), group(), group())
}

fn with_prerequisite() -> Scheme {
    let plain = || node(false, VerdictRule::FirstFailure, ScoreRule::Sum);
    let a = node(true, VerdictRule::FirstFailure, ScoreRule::AllOrNothing(30.0));
    let b = Node { worth: Worth::UpTo(35.0), requires: vec![3], ..plain() };
    nested(plain(), plain(), Node { worth: Worth::PassFail, ..a }, b)
}

#[test]
fn scores() {
    use ScoreRule::*;
    use Verdict::*;
    use VerdictRule::*;
    let stopping = || node(true, WorstFailure, Sum);
    let penalty = Worth::Fixed { accepted: 3.0, rejected: -1.0 };
    for (scheme, letters, verdict, points, most) in [
        (single(node(false, WorstFailure, Sum)), "WTA", Tle, 10.0, 30.0),
        (single(node(false, WorstFailure, Sum)), "TMW", Mle, 0.0, 30.0),
        (single(node(false, FirstFailure, Sum)), "WTA", Wa, 10.0, 30.0),
        (single(stopping()), "WTA", Wa, 0.0, 30.0),
        (single(node(true, WorstFailure, Mean)), "AWA", Wa, 5.0, 10.0),
        (single(node(false, AlwaysAccept, Max)), "WAW", Ac, 10.0, 10.0),
        (single(node(false, AlwaysAccept, Min)), "WAW", Ac, 0.0, 10.0),
        (single(Node { worth: penalty, ..node(false, FirstFailure, Sum) }), "AWA", Wa, 5.0, 9.0),
        (scheme(vec![stopping()], &[0; 3], true), "AAA", Ac, 100.0, 100.0),
        (scheme(vec![stopping()], &[0; 3], true), "AAW", Wa, 0.0, 100.0),
        (olympiad(), "AAAAA", Ac, 20.0, 20.0),
        (olympiad(), "WAAAT", Ac, 10.0, 20.0),
        (olympiad(), "AWTTA", Wa, 0.0, 20.0),
        (olympiad(), "WSSSS", Wa, 0.0, 20.0),
        (nested(stopping(), stopping(), stopping(), stopping()), "AAWAA", Wa, 10.0, 40.0),
        (with_prerequisite(), "AAAAW", Wa, 65.0, 100.0),
        (with_prerequisite(), "AATAA", Tle, 0.0, 100.0),
        (with_prerequisite(), "WAAAA", Wa, 100.0, 100.0),
    ] {
        let score = scored(&scheme, letters);
        let found = (score.verdict, score.points, scheme.max_points());
        assert_eq!(found, (verdict, Some(points), Some(most)), "{letters} under {scheme:?}");
    }
    assert_eq!(scored(&olympiad(), "JAAAA").points, None);
}

#[test]
fn only_the_groups_that_add_to_the_total_are_reported() {
    let groups = scored(&with_prerequisite(), "AWAAA").groups;
    let found: Vec<_> = (groups.iter())
        .map(|group| (&*group.name, group.verdict, group.max_score, group.blocked_by.as_deref()))
        .collect();
    assert_eq!(
        found,
        [("a", Verdict::Wa, Some(30.0), None), ("b", Verdict::Skip, Some(70.0), Some("a"))]
    );
}

#[test]
fn a_referee_s_points_must_suit_the_test() {
    let open = Worth::Open { accepted: 2.0, rejected: 0.0 };
    for (worth, credit, points, expected) in [
        (open, 1.0, Some(-7.5), Some(-7.5)),
        (open, 1.0, None, Some(2.0)),
        (Worth::UpTo(8.0), 0.25, None, Some(2.0)),
        (Worth::UpTo(8.0), 1.0, Some(3.0), Some(3.0)),
        (Worth::UpTo(8.0), 1.0, Some(8.1), None),
        (Worth::UpTo(8.0), 1.0, Some(-1.0), None),
        (Worth::Unbounded, 1.0, Some(123_456_789_012.5), Some(123_456_789_012.5)),
        (Worth::Unbounded, 1.0, None, None),
        (Worth::PassFail, 0.5, None, None),
        (Worth::Nothing, 1.0, Some(5.0), Some(0.0)),
    ] {
        let scheme = scheme(vec![Node { worth, ..Node::default() }], &[0], false);
        let result = TestResult { credit: Some(credit), points, ..results("A").remove(0) };
        let score = scheme.score(&[result], &mut |_, _| unreachable!("there is no grader"));
        assert_eq!(score.points, expected, "{worth:?} {credit} {points:?}");
        assert_eq!(score.fault.is_some(), expected.is_none());
    }
}

#[test]
fn a_grader_reads_a_line_for_each_child_and_must_print_one() {
    let scheme = single(by_program(node(true, VerdictRule::WorstFailure, ScoreRule::Sum)));
    for (printed, verdict, points) in [
        ("AC 7.5\n", Verdict::Ac, Some(7.5)),
        ("RTE 0", Verdict::Mle, Some(0.0)),
        ("JE 0", Verdict::Je, None),
        ("AC nan", Verdict::Je, None),
        ("AC 1\nAC 2", Verdict::Je, None),
        ("", Verdict::Je, None),
    ] {
        let score = scheme.score(&results("AMA"), &mut |_, input| {
            assert_eq!(input, "AC 10\nRTE 0\n");
            Ok(printed.into())
        });
        assert_eq!((score.verdict, score.points), (verdict, points), "{printed}");
    }
    assert_eq!(scheme.max_points(), None);
}

#[test]
fn skipping() {
    let stopping = || node(true, VerdictRule::WorstFailure, ScoreRule::Sum);
    let forgiving = node(false, VerdictRule::AlwaysAccept, ScoreRule::Sum);
    for (scheme, letters, ran) in [
        (olympiad(), "WWAWA", "WWSWS"),
        (with_prerequisite(), "AWAAA", "AWSSS"),
        (with_prerequisite(), "AAAWA", "AAAWA"),
        (nested(stopping(), stopping(), stopping(), stopping()), "WAAAA", "WSSSS"),
        (nested(stopping(), stopping(), stopping(), stopping()), "AWAAA", "AWSSS"),
        (nested(stopping(), stopping(), forgiving, stopping()), "AWAAA", "AWAAA"),
        (nested(stopping(), stopping(), by_program(stopping()), stopping()), "AWAAA", "AWSAA"),
    ] {
        assert_eq!(after_skipping(&scheme, Effort::Decisive, letters), ran, "under {scheme:?}");
    }
}

#[test]
fn skipping_never_changes_the_verdict_the_score_or_a_group() {
    use ScoreRule::*;
    use VerdictRule::*;
    let kinds = [
        node(true, WorstFailure, Min),
        node(false, WorstFailure, Mean),
        with(node(true, FirstFailure, Sum), |rules| rules.accepts_any = true),
        by_program(node(true, WorstFailure, Sum)),
    ];
    let kind = |code: usize, digit: u32| kinds[code / kinds.len().pow(digit) % kinds.len()].clone();
    let schemes = (0..kinds.len().pow(3))
        .map(|code| nested(kind(code, 0), kind(code, 1), kind(code, 2), kind(code, 2)));
    // It forgives a wrong answer and nothing else, and depends on all that it reads.
    let grader: RunScorer = &mut |_, input| {
        Ok(format!("{} {}", if input.contains("TLE") { "TLE" } else { "AC" }, input.len()))
    };
    for scheme in schemes.chain([olympiad(), with_prerequisite()]) {
        for code in 0..3usize.pow(5) {
            let letters: String =
                (0..5).map(|test| ['A', 'W', 'T'][code / 3usize.pow(test) % 3]).collect();
            let ran = after_skipping(&scheme, Effort::Decisive, &letters);
            let full = scheme.score(&results(&letters), grader);
            assert_eq!(full, scheme.score(&results(&ran), grader), "{letters} under {scheme:?}");
        }
    }
}
