use fastrand::Rng;
use judge_build::{Family, OwnSource};

use super::edits;

/// The first line that each change touches, as it is afterwards.
fn changed(family: Family, text: &str) -> Vec<String> {
    let source = OwnSource { name: "a".into(), family, text: text.into() };
    let all = edits(&source, &mut Rng::with_seed(1));
    all.iter().map(|edit| edit.described(&source, false).after).collect()
}

#[track_caller]
fn makes(family: Family, pairs: &[(&str, &str)]) {
    for (before, after) in pairs {
        let all = changed(family, before);
        assert!(all.iter().any(|it| it == after), "no `{after}` among {all:#?}");
    }
}

#[test]
fn c_and_cpp_get_the_mistakes_of_contestants() {
    makes(
        Family::Cpp,
        &[
            ("for (int i = 0; i < n; i++) f();", "for (int i = 0; i + 1 < n; i++) f();"),
            ("for (int i = 0; i < n; i++) f();", "for (int i = 1; i < n; i++) f();"),
            ("if (a <= b) f();", "if (a < b) f();"),
            ("long long a; scanf(\"%lld\", &a);", "int a; scanf(\"%d\", &a);"),
            ("x = 1LL * a * b;", "x = 1 * a * b;"),
            ("ll x;\ntypedef long long ll;\nll y;", "int y;"),
            ("x = (x + y) % MOD;", "x = (x + y);"),
            ("x = (x - y + MOD) % MOD;", "x = (x - y) % MOD;"),
            ("int a[200'005];", "int a[20000];"),
            ("vector<int> a(n, 0);", "vector<int> a(std::min<long long>(n, 100), 0);"),
            ("const ll INF = 1e18;", "const ll INF = 1000000000;"),
            ("if (n == 1) return 0;", "if (false) return 0;"),
            ("if (a && b) f();", "if (a) f();"),
            ("if (a) sort(b, c);", "if (a) ;"),
        ],
    );
    makes(Family::C, &[("if (n == 1) return 0;", "if (0) return 0;")]);
}

#[test]
fn python_gets_them() {
    makes(
        Family::Python,
        &[
            ("for i in range(n):\n  f()", "for i in range(n - 1):"),
            ("if n == 0:\n  f()", "if False:"),
            ("x = y * 2 % m", "x = y * 2"),
            ("best = float('inf')", "best = 1000000000"),
            ("best = -10**18", "best = -0"),
            ("a = [0] * n", "a = [0] * min(n, 100)"),
            (
                "x += y",
                "x = (lambda v: (v + 2**31) % 2**32 - 2**31 if type(v) is int else v)(x + (y))",
            ),
            ("if a:\n  b.sort()", "pass"),
        ],
    );
}

#[test]
fn java_and_rust_get_them() {
    makes(
        Family::Java,
        &[
            ("long a = in.nextLong();", "int a = in.nextInt();"),
            ("long b = Long.MAX_VALUE;", "long b = 1000000000;"),
            ("x = Math.max(a, b);", "x = (a);"),
            ("int[] a = new int[n];", "int[] a = new int[Math.min(n, 100)];"),
        ],
    );
    makes(
        Family::Rust,
        &[
            ("for i in 1..=n { f(); }", "for i in 1..n { f(); }"),
            ("let a: Vec<i64> = vec![0i64; n];", "let a: Vec<i32> = vec![0i32; n];"),
            ("let a = vec![0; n];", "let a = vec![0; (n).min(100)];"),
            ("if a > b { f(); }", "if false { f(); }"),
        ],
    );
}

#[test]
fn generics_comments_strings_and_imports_are_left_alone() {
    let text =
        "#include <vector>\n// a < b\nmap<int, vector<int>> a; /* 1 + 1 */ string s = \"x < 5\";\n";
    assert_eq!(changed(Family::Cpp, text), [""; 0]);
    assert_eq!(changed(Family::JavaScript, "if (a < b) f();"), [""; 0]);
}

proptest::proptest! {
    #[test]
    fn no_text_makes_it_fail(pieces in proptest::collection::vec(
        r"if|while|range|max|abs|print|long|vec|new|vector|float|MAX|inf|split|[ab01é]|1e9|[-+*/%<>=!.,:;&(){}\[\]'\x22\n]|\.\.|\*\*|//|\+=",
        0..14,
    )) {
        for family in [Family::Cpp, Family::Python, Family::Java, Family::Rust] {
            for text in [pieces.join(" "), pieces.concat()] {
                proptest::prop_assert!(changed(family, &text).iter().all(|line| !line.contains('\n')));
            }
        }
    }
}
