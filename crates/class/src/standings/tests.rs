use super::*;

/// Each is `CONTESTANT PROBLEM MINUTES:SECONDS VERDICT`, then any score or subtasks' scores with `+` between.
fn submissions(text: &str) -> Vec<Judged<'_>> {
    let all = text.split_terminator(", ").map(|one| {
        let words = Vec::from_iter(one.split(' '));
        let (minutes, seconds) = words[2].split_once(':').unwrap_or((words[2], "0"));
        let scores = words.get(4).into_iter().flat_map(|it| it.split('+'));
        let scores = Vec::from_iter(scores.map(|it| it.parse::<f64>().unwrap()));
        Judged {
            contestant: words[0],
            problem: words[1],
            time: Duration::from_secs(
                60 * minutes.parse::<u64>().unwrap() + seconds.parse::<u64>().unwrap(),
            ),
            verdict: (words[3] != "?").then(|| serde_json::from_value(words[3].into()).unwrap()),
            score: scores.iter().sum(),
            subtasks: ["1", "2", "3"]
                .into_iter()
                .zip(scores.clone())
                .filter(|_| scores.len() > 1)
                .collect(),
        }
    });
    all.collect()
}

const FREEZE: Option<Duration> = Some(Duration::from_secs(240 * 60));

#[test]
fn icpc_standings() {
    // A row is the rank, the name, solved/penalty, and a `?` for each pending submission.
    for (list, freeze, expected) in [
        ("", None, "1 a 0/0, 1 b 0/0"),
        ("a X 10:59 AC", None, "1 a 1/10, 2 b 0/0"),
        ("a X 1 WA, a X 2 TLE, a X 3 PC, a X 9 AC", None, "1 a 1/69, 2 b 0/0"),
        ("a X 1 CE, a X 9 AC", None, "1 a 1/9, 2 b 0/0"),
        ("a X 1 WA, a Y 9 AC", None, "1 a 1/9, 2 b 0/0"),
        ("a X 9 AC, a X 10 WA, a X 11 AC, a X 12 ?", None, "1 a 1/9, 2 b 0/0"),
        ("a X 9:30 WA, a X 9:10 AC, b X 9 WA, b X 9 AC", None, "1 a 1/9, 2 b 1/29"),
        ("a X 1 AC, b X 100 AC, b Y 200 AC", None, "1 b 2/300, 2 a 1/1"),
        ("a X 10 AC, a Y 50 AC, b X 30 AC, b Y 30 AC", None, "1 b 2/60, 2 a 2/60"),
        ("a X 5:59 AC, c X 5:01 AC, d X 6 AC", None, "1 a 1/5, 1 c 1/5, 3 d 1/6, 4 b 0/0"),
        ("a X 1 JE, a X 2 ?, b X 1 JE, b X 5 AC", None, "1 b 1/5?, 2 a 0/0??"),
        ("a X 239:59 AC, b X 1 AC, b Y 240 AC", FREEZE, "1 b 1/1?, 2 a 1/239"),
        ("a X 250 CE, a X 251 WA, b X 1 AC, b X 250 WA", FREEZE, "1 b 1/1, 2 a 0/0??"),
        ("a X 239:59 AC, b X 1 AC, b Y 240 AC", None, "1 b 2/241, 2 a 1/239"),
    ] {
        let rows = icpc::standings(&["b", "a"], &submissions(list), freeze).into_iter().map(|it| {
            let pending = "?".repeat(it.cells.values().map(|it| it.pending).sum());
            format!(
                "{} {} {}/{}{pending}",
                it.rank, it.contestant, it.total.solved, it.total.penalty
            )
        });
        assert_eq!(Vec::from_iter(rows).join(", "), expected, "{list}");
    }
}

#[test]
fn ioi_standings() {
    for (list, freeze, expected) in [
        ("", None, "1 a 0, 1 b 0"),
        ("a X 1 WA 30+0+0, a X 2 WA 0+20+5, a X 3 CE, b X 1 WA 30+20+0", None, "1 a 55, 2 b 50"),
        ("a X 1 WA 30+0, a Y 2 WA 0+20, a Y 3 WA 10+0", None, "1 a 60, 2 b 0"),
        ("a X 1 WA 60, a X 2 WA 40", None, "1 a 60, 2 b 0"),
        ("a X 1 PC 0.1, a Y 1 PC 0.2, c X 99 PC 0.3", None, "1 a 0.3, 1 c 0.3, 3 b 0"),
        ("a X 1 JE 30+0, a X 2 ?, a X 3 WA 0+20", None, "1 a 20??, 2 b 0"),
        ("a X 239 WA 30+0, a X 240 AC 30+70, b X 9 WA 0+70", FREEZE, "1 b 70, 2 a 30?"),
    ] {
        let rows = ioi::standings(&["b", "a"], &submissions(list), freeze).into_iter().map(|it| {
            let pending = "?".repeat(it.cells.values().map(|it| it.pending).sum());
            format!("{} {} {}{pending}", it.rank, it.contestant, it.total)
        });
        assert_eq!(Vec::from_iter(rows).join(", "), expected, "{list}");
    }
}
