//! How each test is judged, and the program that does so in the target's protocol.
//!
//! Tests that are judged alike share a variant. `run` gives the settings of a variant to the adapter, which
//! calls the problem's own referees as judge does, or compares as judge does.

use std::collections::HashMap;
use std::path::PathBuf;

use judge_build::{BuildRequest, BuildRules, FileTree, Portable, Role, Source, gather};
use judge_model::{
    Check, Comparison, Dialect, DmojKind, FloatError, Foreign, HydroKind, JuryRole, Mode, Pipes,
    Points, Protocol, Referee, Setup,
};

use crate::bundle::Bundle;
use crate::plan::Export;
use crate::programs::{Programs, VARIANT, mentions, quoted};
use crate::scores::Stakes;
use crate::{Result, Target};

const ADAPTER: [(&str, &str); 4] = [
    ("adapter.cpp", include_str!("adapter/adapter.cpp")),
    ("compare.h", include_str!("adapter/compare.h")),
    ("rulings.h", include_str!("adapter/rulings.h")),
    ("system.h", include_str!("adapter/system.h")),
];

pub struct Judging {
    /// For each test, its place among the variants.
    pub variant_of: Vec<usize>,
    variants: Vec<Variant>,
    pub can_be_partial: bool,
}

#[derive(Debug)]
struct Variant {
    interactor: Option<Referee>,
    check: Option<Check>,
    arguments: Vec<String>,
    /// Empty unless a referee can give part of the credit.
    stakes: Stakes,
}

impl Variant {
    fn referees(&self) -> impl Iterator<Item = (JuryRole, &Referee)> {
        let checker = if let Some(Check::Checker(it)) = &self.check { Some(it) } else { None };
        let interactor = self.interactor.iter().map(|it| (JuryRole::Interactor, it));
        interactor.chain(checker.map(|it| (JuryRole::Checker, it)))
    }
}

impl Judging {
    pub fn of(export: Export) -> Result<Self> {
        let problem = export.problem;
        let mut judging =
            Self { variant_of: Vec::new(), variants: Vec::new(), can_be_partial: false };
        let (mut known, mut partial) = (HashMap::new(), HashMap::new());
        for test in &problem.tests {
            let setup: &Setup = &test.setup;
            let (interactor, check) = (problem.interactor_for(setup), problem.check_for(setup));
            let mut variant = Variant {
                interactor,
                check,
                arguments: setup.referee_arguments.clone(),
                stakes: Stakes::default(),
            };
            let mut is_partial = matches!(variant.check, Some(Check::Compare(it)) if it.mode == Mode::Foreign(Foreign::DmojLineCount));
            let mut stakes = Stakes::default();
            for (role, referee) in variant.referees() {
                let key = (referee.program.path.clone(), referee.points == Points::Forbidden);
                if !partial.contains_key(&key) {
                    partial.insert(key.clone(), gives_partial_credit(export, role, referee)?);
                }
                if partial[&key] {
                    is_partial = true;
                    stakes = match referee.points {
                        Points::OutOf(full) => Stakes { full: Some(full), ..Stakes::default() },
                        _ => Stakes::of(problem, test),
                    };
                }
            }
            judging.can_be_partial |= is_partial;
            variant.stakes = stakes;
            let referees =
                Vec::from_iter(variant.referees().map(|(_, it)| (&it.program.path, it.protocol)));
            let comparison =
                if let Some(Check::Compare(it)) = variant.check { Some(it) } else { None };
            let key = format!("{:?}", (referees, comparison, &variant.arguments, stakes));
            let next = judging.variants.len();
            judging.variant_of.push(*known.entry(key).or_insert(next));
            judging.variants.extend((known.len() > next).then_some(variant));
        }
        Ok(judging)
    }

    pub fn varies(&self) -> bool {
        self.variants.len() > 1
    }

    /// For each variant, the flags with which Kattis's default validator decides as judge does.
    pub fn default_flags(&self) -> Option<Vec<Vec<String>>> {
        let of = |variant: &Variant| {
            let (None, Some(Check::Compare(how))) = (&variant.interactor, &variant.check) else {
                return None;
            };
            let is_same = how.dialect == Dialect::Kattis
                || (how.mode == Mode::Tokens && how.abs_tolerance.or(how.rel_tolerance).is_none());
            let mut flags = Vec::from_iter((!how.ignore_case).then(|| "case_sensitive".to_owned()));
            flags.extend((how.mode == Mode::Exact).then(|| "space_change_sensitive".into()));
            for (flag, bound) in [
                ("float_absolute_tolerance", how.abs_tolerance),
                ("float_relative_tolerance", how.rel_tolerance),
            ] {
                flags.extend(
                    bound.into_iter().flat_map(|bound| [flag.into(), format!("{bound:e}")]),
                );
            }
            (is_same && !how.unordered && how.mode != Mode::Lines).then_some(flags)
        };
        self.variants.iter().map(of).collect()
    }

    pub fn is_white_diff(&self) -> bool {
        let is_it = |it: &Variant| matches!(it.check, Some(Check::Compare(how)) if how == Foreign::Cms.into());
        self.variants.iter().all(|it| it.interactor.is_none() && is_it(it))
    }

    /// `caller` names the target's protocol to the adapter, and `flags` hold for every test.
    pub fn program(&self, export: Export, caller: &str, flags: &str) -> Result<Bundle> {
        let mut programs = Programs::default();
        if let [only] = &self.variants[..]
            && let [(role, referee)] = only.referees().collect::<Vec<_>>()[..]
            && self.speaks_for_itself(export.target, referee)
            && let launch = programs.add(export, role, &referee.program)?
            && launch.data.is_none()
        {
            let own = only.arguments.iter().map(|word| format!(" {}", quoted(word)));
            let given = if export.target == Target::Cms { r#""$@""# } else { r#""$1" "$2" "$3""# };
            let run =
                format!("exec {} {given}{}\n", launch.command.join(" "), String::from_iter(own));
            return Ok(programs.finish(export.target, &run));
        }
        let adapter = add_adapter(export, &mut programs)?;
        let mut run = format!("variant=0\n{VARIANT}case $variant in\n");
        for (index, variant) in self.variants.iter().enumerate() {
            let settings = self.settings(export, variant, &mut programs)?.join(" \\\n    ");
            run += &format!(
                "{index}) exec {adapter} {caller} \"$@\"{flags} -- \\\n    {settings};;\n"
            );
        }
        run += "esac\necho \"there is no variant $variant\" >&2\nexit 1\n";
        Ok(programs.finish(export.target, &run))
    }

    fn speaks_for_itself(&self, target: Target, referee: &Referee) -> bool {
        match referee.protocol {
            Protocol::Kattis => target != Target::Cms && !self.can_be_partial,
            Protocol::CmsManager(_) => target == Target::Cms,
            _ => false,
        }
    }

    /// As words for the shell.
    fn settings(
        &self,
        export: Export,
        variant: &Variant,
        programs: &mut Programs,
    ) -> Result<Vec<String>> {
        let Stakes { full, unstated, scores_rejections } = variant.stakes;
        let mut lines = Vec::from_iter(full.map(|full| format!("full={full}")));
        lines.extend(unstated.map(|points| format!("unstated={points}")));
        lines.extend(scores_rejections.then(|| "scores-rejections".into()));
        lines.extend(self.can_be_partial.then(|| "partial".into()));
        for (role, referee) in variant.referees() {
            let (protocol, usual) = calling(referee.protocol, role).ok_or_else(|| {
                export.refusal(format!(
                    "the protocol of {}",
                    export.context.describe(role, &referee.program)
                ))
            })?;
            let launch = programs.add(export, role, &referee.program)?;
            let is_replaced =
                matches!(referee.protocol, Protocol::Dmoj { .. }) && !variant.arguments.is_empty();
            let usual = usual.split_whitespace().filter(|_| !is_replaced);
            let arguments = usual.chain(variant.arguments.iter().map(String::as_str)).map(quoted);
            let words = launch
                .command
                .into_iter()
                .chain(arguments)
                .map(|word| format!(" {role}-word={word}"));
            let data = launch.data.map(|folder| format!(" {role}-data={folder}"));
            lines.push(format!("{role}={protocol}{}", String::from_iter(words.chain(data))));
            let meaning = match referee.points {
                Points::OutOf(_) => continue,
                Points::Absolute { required: true } => "required",
                Points::Absolute { required: false } => "absolute",
                Points::Forbidden => "forbidden",
            };
            lines.push(format!("{role}-points={meaning}"));
        }
        if let Some(Check::Compare(how)) = &variant.check {
            lines.push(comparison(how, export.problem.binary));
        }
        Ok(lines)
    }
}

/// The adapter's name for the protocol, and the arguments that a referee gets under it.
fn calling(protocol: Protocol, role: JuryRole) -> Option<(&'static str, &'static str)> {
    use Protocol::*;
    const TESTLIB: &str = "input output answer";
    const ANSWER_FIRST: &str = "input answer output";
    let short = if role == JuryRole::Interactor { "input answer" } else { TESTLIB };
    Some(match protocol {
        Testlib => ("testlib", TESTLIB),
        TestlibTwice { .. } => ("testlib-twice", TESTLIB),
        Kattis => ("kattis", "input answer feedback/"),
        Cms => ("cms", ANSWER_FIRST),
        CmsManager(Pipes::StandardStreams) => ("manager", "from-solution to-solution"),
        Hustoj | Hydro(HydroKind::Hustoj) => ("exit-code", ANSWER_FIRST),
        Hydro(HydroKind::Qduoj) => ("exit-code", "input output"),
        Hydro(HydroKind::Testlib) => ("hydro", TESTLIB),
        Dmoj { kind: DmojKind::Default, .. } => ("dmoj-default", short),
        Dmoj { kind: DmojKind::Coci, .. } => ("dmoj-coci", short),
        Dmoj { kind: DmojKind::Testlib, .. } => ("dmoj-testlib", TESTLIB),
        Dmoj { kind: DmojKind::Module { .. }, .. } => ("module", TESTLIB),
        CmsManager(_) | Hydro(_) | Dmoj { .. } => return None,
    })
}

/// By its source. Should one that seems not to give any do so after all, the adapter reports a judge error.
fn gives_partial_credit(export: Export, role: JuryRole, referee: &Referee) -> Result<bool> {
    let signs: &[&str] = match referee.protocol {
        // A percentage is not points, so it counts even where they are forbidden.
        Protocol::Testlib | Protocol::TestlibTwice { .. }
            if referee.points == Points::Forbidden =>
        {
            &["_pc(", "_pc (", "partially correct"]
        }
        _ if referee.points == Points::Forbidden => return Ok(false),
        Protocol::Hustoj | Protocol::Hydro(HydroKind::Hustoj | HydroKind::Qduoj) => {
            return Ok(false);
        }
        Protocol::Cms | Protocol::CmsManager(_) => return Ok(true),
        Protocol::Dmoj { kind: DmojKind::Module { .. }, .. } => return Ok(true),
        Protocol::Kattis => &["score.txt", "score_multiplier"],
        _ => &["quitp", "_pc", "_points", "\"points", "'points", "partial"],
    };
    mentions(export, role, &referee.program, signs)
}

fn comparison(how: &Comparison, is_binary: bool) -> String {
    let rule = match how.mode {
        Mode::Foreign(rule) if *how == rule.into() => match rule {
            Foreign::Cms => "cms",
            Foreign::DmojStandard => "dmoj",
            Foreign::DmojIdentical => "identical",
            Foreign::DmojRstripped { skips_empty_lines: false } => "rstripped",
            Foreign::DmojRstripped { skips_empty_lines: true } => "rstripped-filled",
            Foreign::DmojSortedLines => "sorted-lines",
            Foreign::DmojSortedTokens => "sorted-tokens",
            Foreign::DmojEasy => "characters",
            Foreign::DmojLineCount => "line-count",
            Foreign::DmojFloats { places, error } => {
                let error = match error {
                    FloatError::Absolute => "absolute",
                    FloatError::Relative => "relative",
                    FloatError::Either => "either",
                };
                return format!("compare=floats places={places} error={error}");
            }
            Foreign::Hydro => "hydro",
            Foreign::HydroStrict => "hydro-strict",
            Foreign::Hustoj => "hustoj",
        },
        Mode::Tokens | Mode::Foreign(_) => "tokens",
        Mode::Lines => "lines",
        Mode::Exact => "exact",
    };
    let is_kattis = how.dialect == Dialect::Kattis;
    let switches = [
        ("ignore-case", how.ignore_case),
        ("unordered", how.unordered),
        ("doubles", is_kattis),
        ("binary", is_binary || is_kattis),
    ];
    let switches = switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| format!(" {name}"));
    let bounds = [("abs", how.abs_tolerance), ("rel", how.rel_tolerance)];
    let bounds = bounds.iter().filter_map(|(name, bound)| Some(format!(" {name}={:e}", (*bound)?)));
    format!("compare={rule}{}", String::from_iter(switches.chain(bounds)))
}

/// Gives the command that starts it.
fn add_adapter(export: Export, programs: &mut Programs) -> Result<String> {
    let files =
        ADAPTER.iter().map(|(name, text)| (PathBuf::from(name), text.as_bytes().to_vec().into()));
    let (source, rules) = (&Source::Files(FileTree::from_iter(files)), &BuildRules::default());
    let builder = &export.context.builder;
    let sources = gather(
        &BuildRequest { source, role: Role::Tool, language: Some("cpp14"), rules },
        &builder.languages,
    )?;
    let _slot = export.context.take_slot()?;
    let program = builder.build(&sources, false)?;
    let portable = Portable { data: FileTree::new(), ..sources.portable() };
    let launch = programs.add_built(export, "adapter", &portable, &program);
    Ok(launch
        .ok_or_else(|| export.refusal("judge's adapter under this `cpp14`"))??
        .command
        .join(" "))
}
