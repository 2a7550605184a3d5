//! problem.yaml, and DOMjudge's `.timelimit` and domjudge-problem.ini.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_model::{ByteSize, Constants, StatedLimits, parse_time, show_time};

use super::languages::own_name;
use super::yaml::Table;
use crate::Result;
use crate::package::Package;

pub const PROBLEM_FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords \
    languages allow_file_writing constants";
const LIMIT_KEYS: &str = "time_limit time_resolution time_multipliers time_multiplier \
    time_safety_margin memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
const GRADING_KEYS: &str =
    "objective show_test_data_groups on_reject accept_score reject_score range";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// The earlier names of 2025-09. Packages that use them mix both layouts.
    Draft,
    Current,
}

pub struct Config {
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub passes: Option<u32>,
    /// `None` leaves it to whether the package has an output validator.
    pub is_custom: Option<bool>,
    /// The output validator must write score.txt.
    pub needs_score: bool,
    pub lower_is_better: bool,
    pub validator_flags: Vec<String>,
    /// Old packages set some of the keys of testdata.yaml here, for every group.
    pub grading: Table,
    pub time_factor: f64,
    pub time_margin: f64,
    /// In seconds.
    pub time_resolution: f64,
}

impl Config {
    /// Also gives the problem what it takes from these files as it is.
    pub fn read(package: &mut Package) -> Result<Self> {
        let top = Table::read(package, PROBLEM_FILE)?;
        let limits = top.table("limits")?;
        let multipliers = limits.table("time_multipliers")?;
        let grading = top.table(if top.has("scoring") { "scoring" } else { "grading" })?;
        top.warn_of_unknown_keys(KEYS, package.warnings);
        limits.warn_of_unknown_keys(LIMIT_KEYS, package.warnings);
        multipliers.warn_of_unknown_keys("ac_to_time_limit time_limit_to_tle", package.warnings);
        grading.warn_of_unknown_keys(GRADING_KEYS, package.warnings);
        warn_of_tool_limits(&limits, package)?;

        let version = match top.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2023-07" | "2023-07-draft" | "2025-09-draft") => Version::Draft,
            Some("2025-09") => Version::Current,
            Some(other) => return Err(top.unsupported("problem_format_version", other)),
        };
        let traits = traits(&top)?;
        let has = |word: &str| traits.iter().any(|stated| stated == word);
        let is_custom = match version {
            _ if has("custom") || has("interactive") || has("multi-pass") => Some(true),
            // DOMjudge uses a validator that is there, whatever problem.yaml says.
            Version::Legacy if !package.has(DOMJUDGE_FILE) => Some(false),
            _ => None,
        };
        let passes = limits.number("validation_passes", 1.0..=1000.0)?.unwrap_or(2.0) as u32;
        let factor = |old, new, default| -> Result<f64> {
            let stated = multipliers.number(new, 0.01..=1e4)?.or(limits.number(old, 0.01..=1e4)?);
            Ok(stated.unwrap_or(default))
        };
        let (time_factor, time_margin) =
            if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let size = |key, unit: f64| -> Result<_> {
            Ok(limits.number(key, 1.0..=1_048_576.0)?.map(|count| ByteSize((count * unit) as u64)))
        };
        let domjudge = domjudge_settings(package)?;
        refuse_server_programs(package, &domjudge, has("interactive"))?;
        package.problem.title = title(&top).or_else(|| domjudge.get("name").cloned());
        let objective = grading.choice("objective", &[("max", false), ("min", true)])?;
        let of_server = domjudge.get("special_compare_args");
        let of_server = of_server.map(|flags| flags.split_whitespace().map(Into::into).collect());
        let validator_flags = top.words("validator_flags")?.or(of_server).unwrap_or_default();
        package.problem.limits = StatedLimits {
            cpu: time_limit(package, &limits, domjudge.get("timelimit"))?,
            wall: None,
            memory: size("memory", 1_048_576.0)?.or(Some(ByteSize::mib(2048))),
            output: size("output", 1_048_576.0)?.or(Some(ByteSize::mib(8))),
        };
        let config = Self {
            version,
            is_scoring: has("scoring"),
            is_interactive: has("interactive"),
            passes: has("multi-pass").then_some(passes),
            is_custom,
            needs_score: has("score"),
            lower_is_better: objective == Some(true),
            validator_flags,
            grading,
            time_factor: factor("time_multiplier", "ac_to_time_limit", time_factor)?,
            time_margin: factor("time_safety_margin", "time_limit_to_tle", time_margin)?,
            time_resolution: limits.number("time_resolution", 0.001..=3600.0)?.unwrap_or(1.0),
        };
        let building = &mut package.problem.building;
        building.prefers_pypy = true;
        building.code_limit = size("code", 1024.0)?;
        let codes = top.words("languages")?.filter(|codes| codes[..] != ["all"]);
        building.allowed_languages =
            codes.map(|codes| codes.iter().map(|it| own_name(it)).collect());
        building.constants = Constants { folder: package.root.into(), values: constants(&top)? };
        Ok(config)
    }
}

/// The words of `type` and `validation` together, since versions differ on which holds what.
fn traits(top: &Table) -> Result<Vec<String>> {
    let mut traits = Vec::new();
    for (key, known) in [
        ("type", &["pass-fail", "scoring", "interactive", "multi-pass"][..]),
        ("validation", &["default", "custom", "score", "interactive", "multi-pass"]),
    ] {
        let words = top.words(key)?.unwrap_or_default();
        if let Some(other) = words.iter().find(|word| !known.contains(&word.as_str())) {
            return Err(top.unsupported(key, other));
        }
        if known[..2].iter().all(|one| words.iter().any(|word| word == one)) {
            return Err(top.error(key, &format!("cannot be both {} and {}", known[0], known[1])));
        }
        traits.extend(words);
    }
    Ok(traits)
}

fn title(top: &Table) -> Option<String> {
    let Ok(names) = top.table("name") else { return top.text("name").ok()? };
    ["en"].into_iter().chain(names.keys()).find_map(|language| names.text(language).ok()?)
}

fn constants(top: &Table) -> Result<BTreeMap<String, String>> {
    let table = top.table("constants")?;
    let mut values = BTreeMap::new();
    for name in table.keys() {
        let value = if table.is_table(name) {
            let variants = table.table(name)?;
            for variant in variants.keys() {
                let text = variants.text(variant)?;
                values.extend(text.map(|text| (format!("{name}.{variant}"), text)));
            }
            variants.text("value")?
        } else {
            table.text(name)?
        };
        let value = value.ok_or_else(|| table.error(name, "has no value"))?;
        values.extend([(format!("{name}.value"), value.clone()), (name.to_owned(), value)]);
    }
    Ok(values)
}

fn warn_of_tool_limits(limits: &Table, package: &mut Package) -> Result<()> {
    let usual = StatedLimits::default().for_tools();
    let (seconds, mib) = (usual.cpu.as_secs_f64(), (usual.memory.0 >> 20) as f64);
    for (key, usual) in [
        ("compilation_time", seconds),
        ("validation_time", seconds),
        ("compilation_memory", mib),
        ("validation_memory", mib),
    ] {
        if limits.number(key, 0.0..=1e9)?.is_some_and(|stated| stated > usual) {
            let message = format!(
                "`limits.{key}` is over the {usual} that tools get unless [tools] in judge.toml gives more"
            );
            package.warn(&limits.file, message);
        }
    }
    Ok(())
}

fn domjudge_settings(package: &Package) -> Result<BTreeMap<String, String>> {
    let text =
        if package.has(DOMJUDGE_FILE) { package.text(DOMJUDGE_FILE)? } else { String::new() };
    let setting = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = match value.trim() {
            quoted if quoted.starts_with(['"', '\'']) => quoted[1..].split(&quoted[..1]).next()?,
            bare => bare.split(';').next()?.trim(),
        };
        (!value.is_empty()).then(|| (key.trim().to_owned(), value.to_owned()))
    };
    Ok(text.lines().filter_map(setting).collect())
}

/// An export names its own validator here. Any other program but the usual one stayed on the server.
fn refuse_server_programs(
    package: &Package,
    settings: &BTreeMap<String, String>,
    is_interactive: bool,
) -> Result<()> {
    let is_shipped = package.has("output_validators") || package.has("output_validator");
    for (key, usual, is_validator) in
        [("special_run", "run", is_interactive), ("special_compare", "compare", true)]
    {
        if settings.get(key).is_some_and(|name| name != usual) && !(is_shipped && is_validator) {
            let feature = format!("`{key}`, a program on the DOMjudge server");
            return Err(package.unsupported(DOMJUDGE_FILE, &feature));
        }
    }
    Ok(())
}

fn time_limit(
    package: &Package,
    limits: &Table,
    of_domjudge: Option<&String>,
) -> Result<Option<Duration>> {
    let of_file =
        package.has(TIME_LIMIT_FILE).then(|| package.text(TIME_LIMIT_FILE)).transpose()?;
    let mut found: Option<(Duration, &str)> = None;
    for (file, text) in [
        (PROBLEM_FILE, limits.text("time_limit")?),
        (TIME_LIMIT_FILE, of_file),
        (DOMJUDGE_FILE, of_domjudge.cloned()),
    ] {
        let Some(text) = text else { continue };
        let limit = parse_time(text.trim()).map_err(|why| package.error(file, why))?;
        if let Some((other, other_file)) = found.filter(|(other, _)| *other != limit) {
            let (limit, other) = (show_time(limit), show_time(other));
            let message = format!("gives a time limit of {limit}, and {other_file} {other}");
            return Err(package.error(file, message));
        }
        found = Some((limit, file));
    }
    Ok(found.map(|(limit, _)| limit))
}
