//! The settings of the groups as a tree: legacy's graders, or the aggregations of 2025-09.

use judge_model::{
    Aggregation, Call, Diagnostic, Grading, Node, ScoreRule, Test, Tree, VerdictRule, Worth,
};

use super::config::{Config, DOMJUDGE_FILE, Version};
use super::data::{DATA, Data, Folder, ROOT, SAMPLE, SECRET};
use super::programs::grader;
use super::yaml::{self, Table};
use crate::Result;
use crate::package::{Package, unsupported};

const LEGACY_KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const CURRENT_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
/// Whether a group stops at its first failure. The last two are from problem.yaml.
const ON_REJECT: [(&str, bool); 4] =
    [("break", true), ("continue", false), ("first_error", true), ("grade", false)];
/// problemtools takes this old value in problem.yaml, and leaves the matter to the groups.
const NO_SAY: &str = "worst_error";
const LARGEST_SCORE: f64 = 1e15;

/// Whether groups are graded the legacy way. Their keys say so more reliably than the version does.
pub fn is_legacy(config: &Config, data: &Data) -> Result<bool> {
    let tables: Vec<_> = data.folders.iter().map(|folder| &folder.settings).collect();
    match (yaml::stating(&tables, &LEGACY_KEYS), yaml::stating(&tables, &CURRENT_KEYS)) {
        (Some((_, old)), Some((table, new))) => {
            let what = format!("is of 2025-09, and cannot be mixed with legacy's `{old}`");
            Err(table.error(new, &what))
        }
        (None, Some((table, key))) if !config.is_scoring => {
            Err(table.error(key, "needs `type: scoring` in problem.yaml"))
        }
        (None, None) => Ok(config.version == Version::Legacy || !config.is_scoring),
        (old, _) => Ok(old.is_some()),
    }
}

/// Each folder is a node.
pub fn legacy(
    package: &mut Package,
    config: &Config,
    data: &Data,
    has_referee: bool,
) -> Result<Tree> {
    let root_flags = data.folders[ROOT].settings.words("grader_flags")?.unwrap_or_default();
    let ignores_sample = root_flags.iter().any(|flag| flag == "ignore_sample");
    let mut nodes = Vec::new();
    for (index, folder) in data.folders.iter().enumerate() {
        let stating = |key| match config.grading.text(key) {
            Ok(Some(word)) if word == NO_SAY => data.stating(index, key),
            _ if config.grading.has(key) => &config.grading,
            _ => data.stating(index, key),
        };
        let score = |key| stating(key).number(key, -LARGEST_SCORE..=LARGEST_SCORE);
        let (accepted, rejected) =
            (score("accept_score")?.unwrap_or(1.0), score("reject_score")?.unwrap_or(0.0));
        let flags = stating("grader_flags").words("grader_flags")?.unwrap_or_default();
        let graders = [("default", false), ("custom", true)];
        let grading = if stating("grading").choice("grading", &graders)? == Some(true) {
            let missing =
                || stating("grading").error("grading", "is custom, and graders/ is empty");
            let program = grader(package)?.ok_or_else(missing)?;
            Grading::Program(Call { program: program.into(), arguments: flags })
        } else {
            let table = stating("grader_flags");
            Grading::BuiltIn(aggregation(&flags, index == ROOT, table, package))
        };
        // An inherited range bounds a score without saying what the group is worth.
        let ranged = if index == ROOT { stating("range") } else { &folder.settings };
        nodes.push(Node {
            stops_at_failure: stating("on_reject").choice("on_reject", &ON_REJECT)?.unwrap_or(true),
            grading,
            // Open scores have no maximum, and none is to be shown where less is better.
            worth: match has_referee || config.lower_is_better {
                true => Worth::Open { accepted, rejected },
                false => Worth::Fixed { accepted, rejected },
            },
            max_score: upper_bound(ranged)?.filter(|_| !config.lower_is_better),
            is_unscored: folder.name == SAMPLE && ignores_sample,
            ..node(folder)
        });
    }
    package.problem.lower_is_better = config.lower_is_better && config.is_scoring;
    Ok(Tree { nodes, pass_fail: !config.is_scoring, needs_acceptance: true })
}

/// It has DOMjudge's own file, and settings in every folder where DOMjudge needs them.
pub fn is_for_domjudge(package: &Package, data: &Data) -> bool {
    let is_plain = |table: &Table| {
        let flags = table.words("grader_flags").ok().flatten().unwrap_or_default();
        let kattis_only = ["always_accept", "accept_if_any_accepted"];
        table.file.exists()
            && !table.has("grading")
            && !flags.iter().any(|it| kattis_only.contains(&it.as_str()))
    };
    package.has(DOMJUDGE_FILE)
        && data.folders.iter().all(|it| it.name == SAMPLE || is_plain(&it.settings))
}

/// DOMjudge reads the same keys its own way: none is inherited, the first failure is the verdict, and
/// `accept_score` is what a whole group earns unless the validator gives scores.
pub fn of_domjudge(
    package: &mut Package,
    config: &Config,
    data: &Data,
    has_referee: bool,
) -> Result<Tree> {
    let message =
        "has @EXPECTED_SCORE@ tags, so groups are scored as DOMjudge does, not as Kattis does";
    if !package.has(DOMJUDGE_FILE) {
        package.warn(package.root.join("submissions"), message);
    }
    let mut nodes = Vec::new();
    for (index, folder) in data.folders.iter().enumerate() {
        let settings = &folder.settings;
        let is_unscored = folder.name == SAMPLE && !settings.file.exists();
        if !is_unscored && !settings.file.exists() {
            let at = settings.file.with_file_name("");
            return Err(unsupported(at, "DOMjudge's scoring in a folder without testdata.yaml"));
        }
        let flags = settings.words("grader_flags")?.unwrap_or_default();
        let stated = aggregation(&flags, index == ROOT, settings, package);
        let is_leaf = data.folders.iter().all(|other| other.parent != Some(index));
        let (score, worth) = match settings.number("accept_score", 0.0..=LARGEST_SCORE)? {
            Some(points) if is_leaf && !config.needs_score => {
                (ScoreRule::AllOrNothing(points), Worth::Nothing)
            }
            _ if is_unscored || !has_referee => (stated.score, Worth::Nothing),
            _ => (stated.score, Worth::Given),
        };
        let verdict = VerdictRule::FirstFailure;
        nodes.push(Node {
            stops_at_failure: settings.choice("on_reject", &ON_REJECT)?.unwrap_or(true),
            grading: Grading::BuiltIn(Aggregation { verdict, score, accepts_any: false, ..stated }),
            worth,
            max_score: upper_bound(settings)?,
            is_unscored,
            ..node(folder)
        });
    }
    Ok(Tree { nodes, pass_fail: false, needs_acceptance: false })
}

/// The folder's node, where the first failure is the verdict.
fn node(folder: &Folder) -> Node {
    let name = if folder.parent.is_none() { DATA } else { &folder.name }.to_owned();
    let grading = by_first_failure(ScoreRule::Sum);
    Node { name, parent: folder.parent, grading, ..Node::default() }
}

fn by_first_failure(score: ScoreRule) -> Grading {
    let verdict = VerdictRule::FirstFailure;
    Grading::BuiltIn(Aggregation { verdict, score, ..Aggregation::default() })
}

fn aggregation(
    flags: &[String],
    is_root: bool,
    table: &Table,
    package: &mut Package,
) -> Aggregation {
    let mut rules = Aggregation::default();
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => rules.verdict = VerdictRule::WorstFailure,
            "first_error" => rules.verdict = VerdictRule::FirstFailure,
            "always_accept" => rules.verdict = VerdictRule::AlwaysAccept,
            "sum" => rules.score = ScoreRule::Sum,
            "avg" => rules.score = ScoreRule::Mean,
            "min" => rules.score = ScoreRule::Min,
            "max" => rules.score = ScoreRule::Max,
            "accept_if_any_accepted" => rules.accepts_any = true,
            "ignore_sample" => rules.last_only = is_root,
            _ => {
                let message = format!("the default grader ignores the flag `{flag}`");
                table.warn_once(message, package.warnings);
            }
        }
    }
    rules
}

fn upper_bound(table: &Table) -> Result<Option<f64>> {
    let Some(words) = table.words("range")? else { return Ok(None) };
    match words.iter().map(|word| word.parse().ok()).collect::<Vec<Option<f64>>>()[..] {
        [Some(low), Some(high)] if low <= high => Ok(high.is_finite().then_some(high)),
        _ => Err(table.error("range", "must be two numbers, the lower one first")),
    }
}

/// The nodes are the root, `sample`, `secret` and its groups. Tests move up from mere folders.
pub fn current(data: &Data, tests: &mut [Test]) -> Result<Tree> {
    let mut nodes = vec![node(&data.folders[ROOT])];
    let mut folder_of = vec![ROOT];
    let mut node_of = vec![ROOT];
    let secret = data.named(SECRET);
    for (index, folder) in data.folders.iter().enumerate().skip(1) {
        let parent = folder.parent.unwrap_or(ROOT);
        if parent == ROOT || (folder.parent == secret && folder.settings.file.exists()) {
            node_of.push(nodes.len());
            folder_of.push(index);
            nodes.push(Node { parent: Some(node_of[parent]), ..node(folder) });
        } else if let Some(key) = CURRENT_KEYS.iter().find(|key| folder.settings.has(key)) {
            return Err(folder.settings.error(key, "is for secret and the groups directly in it"));
        } else {
            node_of.push(node_of[parent]);
        }
    }
    let mut counts = vec![0; nodes.len()];
    for test in tests {
        test.groups[0] = node_of[test.groups[0]];
        counts[test.groups[0]] += 1;
    }
    for index in 1..nodes.len() {
        let settings = &data.folders[folder_of[index]].settings;
        if nodes[index].name == SAMPLE {
            nodes[index].is_unscored = true;
            continue;
        }
        let has_groups = nodes.iter().any(|node| node.parent == Some(index));
        if has_groups && counts[index] > 0 {
            let message = "has both groups and tests outside them, so its score is not defined";
            return Err(Diagnostic::error(message).in_file(settings.file.with_file_name("")));
        }
        let requires = required(settings, &nodes[..index])?;
        let parent = &nodes[nodes[index].parent.unwrap_or(ROOT)];
        let must_be_bounded = parent.max_score.is_some();
        nodes[index].requires = requires;
        set_score(&mut nodes[index], settings, counts[index], must_be_bounded)?;
    }
    Ok(Tree { nodes, pass_fail: false, needs_acceptance: false })
}

/// `count` is that of the tests directly in it.
fn set_score(node: &mut Node, settings: &Table, count: usize, must_be_bounded: bool) -> Result<()> {
    let is_secret = node.name == SECRET;
    let max_score = match settings.text("max_score")?.as_deref() {
        Some("unbounded") => None,
        _ => settings.number("max_score", 0.0..=LARGEST_SCORE)?.or(is_secret.then_some(100.0)),
    };
    let rules = [("pass-fail", None), ("sum", Some(ScoreRule::Sum)), ("min", Some(ScoreRule::Min))];
    let usual = is_secret.then_some(ScoreRule::Sum);
    let rule = settings.choice("score_aggregation", &rules)?.unwrap_or(usual);
    let (score, worth) = match (rule, max_score) {
        (None, Some(most)) => (ScoreRule::AllOrNothing(most), Worth::PassFail),
        (Some(ScoreRule::Sum), Some(most)) => {
            (ScoreRule::Sum, Worth::UpTo(most / count.max(1) as f64))
        }
        (Some(rule), Some(most)) => (rule, Worth::UpTo(most)),
        (Some(rule), None) if !must_be_bounded => (rule, Worth::Unbounded),
        (_, None) => {
            let what = "must be a number in a pass-fail group, and wherever secret is bounded";
            return Err(settings.error("max_score", what));
        }
    };
    // A failed test scores nothing, but a failed group may still score.
    node.stops_at_failure = rule.is_none() || (score == ScoreRule::Min && count > 0);
    (node.grading, node.worth) = (by_first_failure(score), worth);
    (node.max_score, node.max_is_binding) = (max_score, true);
    Ok(())
}

fn required(settings: &Table, earlier: &[Node]) -> Result<Vec<usize>> {
    let mut all = Vec::new();
    for name in settings.words("require_pass")?.unwrap_or_default() {
        let is_named = |node: &Node| {
            node.parent.is_some()
                && node.name != SECRET
                && (node.name == name || node.name == format!("{SECRET}/{name}"))
        };
        match earlier.iter().position(is_named) {
            Some(index) => all.extend([index].iter().chain(&earlier[index].requires)),
            None if name == SAMPLE => {}
            None => {
                let what = format!("names `{name}`, which is not an earlier group");
                return Err(settings.error("require_pass", &what));
            }
        }
    }
    all.sort_unstable();
    all.dedup();
    Ok(all)
}
