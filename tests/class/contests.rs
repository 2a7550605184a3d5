use super::*;

const CONTEST: &str = "[[rounds]]\nname = 'final'\nproblems = ['sum']\nfreeze = '1h'\n\
                       opens = 2020-01-17T10:00:00+01:00\ndue = 2020-01-17T15:00:00+01:00\n";

/// Each is a username, a time on the day of the contest, and a source.
fn contest(settings: &str, attempts: &[(&str, &str, &str)]) -> Folder {
    let folder = course(settings);
    let files = attempts
        .iter()
        .map(|(user, time, text)| (format!("F_{user}_attempt_2020-01-17-{time}_sum.py"), text));
    folder.write("submissions/final.zip", zipped(&Vec::from_iter(files)));
    folder
}

fn standings(folder: &Folder, fields: &[&str]) -> String {
    let document = folder.json("grade --round final", 0);
    let row = |it: &Value| {
        let values = Vec::from_iter(fields.iter().map(|field| it[field].to_string()));
        format!("{}={}", it["name"].as_str().unwrap(), values.join("/"))
    };
    Vec::from_iter(document["contestants"].as_array().unwrap().iter().map(row)).join(" ")
}

const ICPC: [&str; 3] = ["rank", "solved", "penalty"];

#[test]
fn icpc_rules_rank_by_solved_and_penalty() {
    let attempts = [
        ("ann", "10-05-00", "print(0)"),
        ("ann", "10-30-59", SUM),
        ("bo", "10-45-00", SUM),
        ("bo", "10-50-00", "print(0)"),
        ("cy", "14-59-00", SUM),
        ("di", "15-00-01", SUM),
    ];
    let folder = contest(&format!("adjustments = 'a.csv'\n{CONTEST}rules = 'icpc'"), &attempts);
    folder.write("a.csv", "contestant,problem,score\n");
    assert_eq!(standings(&folder, &ICPC), "ann=2/1/50 bo=1/1/45 cy=3/1/299 di=4/0/0");
    let ran = folder.judge("grade --round final --csv g.csv --html r.html").exits(0);
    ran.says("rank solved penalty bo AC* 100 100 1 1 45 ann AC* 100 100 2 1 50");
    assert!(
        folder
            .read("g.csv")
            .contains("sum,rank,solved,penalty,total,incomplete,notes\r\nann,100,2,1,50,100")
    );
    assert!(folder.read("r.html").contains(r#""penalty":299"#));
    folder.write("a.csv", "contestant,problem,score\nbo,sum,0\n");
    assert_eq!(standings(&folder, &ICPC), "ann=1/1/50 bo=3/0/0 cy=2/1/299 di=3/0/0");
}

#[test]
fn a_penalty_needs_a_time() {
    let settings = format!("adjustments = 'a.csv'\n{CONTEST}rules = 'icpc'");
    let folder = contest(&settings, &[("ann", "10-30-00", SUM)]);
    folder.write("submissions/bo/sum.py", SUM).write("submissions/cy/sum.py", "print(0)");
    folder.write("a.csv", "contestant,problem,submitted\n");
    assert_eq!(standings(&folder, &ICPC), "ann=null/1/30 bo=null/1/null cy=3/0/0");
    folder
        .judge("grade --round final")
        .says("bo, sum: no penalty time, since a submission has no known time");
    folder.write("a.csv", "contestant,problem,submitted\nbo,sum,2020-01-17 10:10\n");
    assert_eq!(standings(&folder, &ICPC), "ann=2/1/30 bo=1/1/10 cy=3/0/0");
}

#[test]
fn ioi_rules_take_the_best_of_each_subtask() {
    let attempts = [
        ("ann", "10-05-00", "print(3)"),
        ("ann", "11-00-00", "print(9)"),
        ("bo", "10-45-00", "print(9)"),
        ("bo", "15-01-00", "print(3)"),
        ("cy", "12-00-00", SUM),
    ];
    let round = CONTEST.replace("['sum']", "{ sum = 10 }");
    let folder = contest(&format!("{round}rules = 'ioi'"), &attempts);
    folder.write("problems/sum/tests/2.in", "4 5\n").write("problems/sum/tests/2.ans", "9\n");
    let groups = "groups = [{ name = 'a', points = 30, tests = ['1'] }, { name = 'b', points = 70, tests = ['2'] }]";
    for worth in ["", "points = 50\n"] {
        folder.write("problems/sum/problem.toml", format!("{worth}{groups}"));
        assert_eq!(standings(&folder, &["rank", "score"]), "ann=1/10.0 bo=3/7.0 cy=1/10.0");
    }
}
