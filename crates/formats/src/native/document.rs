//! The keys of problem.toml, as they are written. Their comments are what an editor shows.

use std::collections::BTreeMap;
use std::fmt;

use judge_files::{Size, Time};
use judge_model::{ByteSize, Mode, Objective, Prompts, Protocol, Rule, WrittenTime, in_any_case};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use toml::Spanned;

use crate::bounds::MAX_TESTS;

const TEST_NAME: &str = r"^[^./][^/]*(/[^./][^/]*)*$";
const PLAIN_NAME: &str = r"^(\.*[^./][^/]*|\.{3,})/*$";

/// The settings of a problem. Every key is optional, and paths start from the problem's folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "problem.toml", extend("allOf" = rules_between_keys()))]
pub struct Document {
    /// Shown in reports.
    pub title: Option<String>,
    /// Where the statement is. `judge listen` knows a problem again by this and its title.
    #[serde(rename = "url")]
    _url: Option<String>,
    /// CPU time of all threads and processes together: `"2s"`, `"500ms"` or a number of seconds.
    #[schemars(with = "Option<WrittenTime>")]
    pub time_limit: Option<Time>,
    /// Elapsed time, less waiting for a CPU. The default is twice the time limit plus 1 s.
    #[schemars(with = "Option<WrittenTime>")]
    pub wall_limit: Option<Spanned<Time>>,
    /// Resident memory, all of which the stack may use: `"256MiB"`, `"1GiB"` or a number of MiB.
    #[schemars(with = "Option<ByteSize>")]
    pub memory_limit: Option<Size>,
    /// Size of the output: `"64MiB"` or a number of MiB.
    #[schemars(with = "Option<ByteSize>")]
    pub output_limit: Option<Size>,
    /// Correct solutions. The first answers each test that has no .ans file; the rest must agree with it.
    #[schemars(with = "Vec<String>", inner(length(min = 1)))]
    pub references: Vec<Spanned<String>>,
    /// A program that reads an input on stdin, and exits with 0 if it is valid.
    #[schemars(with = "Option<String>", length(min = 1))]
    pub validator: Option<Spanned<String>>,
    /// The validator's arguments, for inputs whose group has none of its own.
    #[schemars(with = "Option<Vec<Text>>")]
    pub validator_args: Option<Vec<Spanned<Text>>>,
    /// What the problem is worth. The default is the sum of its groups' or tests' points, else 100.
    #[schemars(with = "Option<f64>", range(min = 0, max = 1e9))]
    pub points: Option<Spanned<f64>>,
    /// How tests add up where there are no groups. The default is `sum`.
    #[schemars(with = "Option<Rule>")]
    pub scoring: Option<Spanned<Rule>>,
    /// The points of the checker or interactor are raw scores with no bound, of which the highest or the lowest is best.
    #[schemars(with = "Option<Objective>")]
    pub objective: Option<Spanned<Objective>>,
    /// Use inputs and answers byte for byte, keeping CRLF and byte order marks.
    pub binary: bool,
    /// The name of a file that the solution reads in place of stdin.
    #[schemars(with = "Option<String>", pattern(PLAIN_NAME))]
    pub input_file: Option<Spanned<String>>,
    /// The name of a file that the solution writes in place of stdout.
    #[schemars(with = "Option<String>", pattern(PLAIN_NAME))]
    pub output_file: Option<Spanned<String>>,
    /// The most runs of the solution that the checker or interactor may ask for on one test.
    #[schemars(with = "Option<u32>", range(min = 1, max = 100))]
    pub passes: Option<Spanned<u32>>,
    /// Submissions are outputs, not programs.
    #[schemars(with = "Option<bool>")]
    pub output_only: Option<Spanned<bool>>,
    /// How the output is compared with the answer where there is no checker.
    #[schemars(with = "Option<CompareTable>")]
    pub compare: Option<Spanned<CompareTable>>,
    /// A program that judges the output.
    pub checker: Option<RefereeTable>,
    /// A program that talks with the solution, and judges it.
    pub interactor: Option<RefereeTable>,
    /// The solution is a function, which judge calls with each test's values.
    pub function: Option<FunctionTable>,
    /// Files for pytest, unittest or JUnit. Each of their cases is a test.
    #[schemars(with = "Option<UnitTestsTable>")]
    pub unit_tests: Option<Spanned<UnitTestsTable>>,
    /// By language, the files that are built together with a solution.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    pub graders: BTreeMap<String, Vec<Spanned<String>>>,
    /// Tests that are written here, and settings for those under tests/.
    #[schemars(with = "Vec<TestTable>")]
    pub tests: Vec<Spanned<TestTable>>,
    /// Tests whose inputs a program prints. `judge gen` writes them under tests/.
    pub generate: Vec<GenerateTable>,
    /// Where `judge stress` gets its inputs.
    pub stress: Option<StressTable>,
    /// Sets of tests with their own points. The problem's score is their sum.
    #[schemars(length(max = 1000))]
    pub groups: Vec<GroupTable>,
    /// By a solution's path or a pattern, what `judge verify` expects: a verdict, a list of those allowed, or a table.
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub expect: BTreeMap<Spanned<String>, Expected>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table: [compare], then mode = \"exact\" on the next line"
)]
#[schemars(extend("if" = has("unordered", json!(true)), "then" = lacks(&TOLERANCES)))]
pub struct CompareTable {
    /// Which whitespace counts. The default is `tokens`.
    pub mode: Mode,
    /// Numbers may be this far off, absolutely or relatively: `1e-6`.
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub tolerance: Option<Spanned<f64>>,
    /// Numbers may differ from the answer by this much.
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub abs_tolerance: Option<Spanned<f64>>,
    /// Numbers may differ from the answer by this share of it.
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub rel_tolerance: Option<Spanned<f64>>,
    /// `A` to `Z` equal `a` to `z`.
    pub ignore_case: bool,
    /// Lines may come in any order. Cannot be combined with a tolerance.
    pub unordered: bool,
    /// With `ignore`, what a program prints to ask for input does not count.
    #[schemars(with = "Option<Prompts>")]
    pub prompts: Option<Spanned<Prompts>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table: the name in [brackets], then program = \"FILE\" on the next line"
)]
pub struct RefereeTable {
    /// A source file or a folder of sources.
    #[schemars(with = "String", length(min = 1))]
    pub program: Spanned<String>,
    /// Its arguments and exit codes. The default is `testlib`.
    #[serde(default)]
    pub protocol: Protocol,
    /// The points that mean full credit. The default is 1.
    #[schemars(with = "Option<f64>", extend("exclusiveMinimum" = 0))]
    pub points_scale: Option<Spanned<f64>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table: [[tests]], then name = \"sample/1\" on the next line"
)]
pub struct TestTable {
    /// Such as `sample/1`: a new test, or one under tests/. The default is the entry's number.
    #[schemars(with = "Option<String>", pattern(TEST_NAME))]
    pub name: Option<Spanned<String>>,
    /// What the solution reads.
    #[schemars(with = "Option<Text>")]
    pub input: Option<Spanned<Text>>,
    /// The answer. Without one, the references give it.
    #[schemars(with = "Option<Text>")]
    pub output: Option<Spanned<Text>>,
    /// The solution's command-line arguments.
    #[schemars(with = "Vec<Text>")]
    pub args: Vec<Spanned<Text>>,
    /// Files or folders to put in the solution's folder.
    #[schemars(with = "Vec<String>", length(max = 1000), inner(length(min = 1)))]
    pub files: Vec<Spanned<String>>,
    /// Shown to whoever fails the test, even if it is secret.
    #[schemars(with = "Option<String>", length(max = 2000))]
    pub hint: Option<Spanned<String>>,
    /// What it is worth beside the other tests. The default is 1, and for a sample outside groups 0.
    #[schemars(with = "Option<f64>", range(min = 0, max = 1e9))]
    pub points: Option<Spanned<f64>>,
}

/// Text in quotes. A number, `true` or `false` needs none.
#[derive(JsonSchema)]
#[schemars(with = "Value", extend("type" = ["string", "number", "boolean"]))]
pub enum Text {
    Quoted(String),
    Bare,
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Bare)
    }
}

impl Visitor<'_> for Text {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text in quotes, such as \"[1, 2]\", or in triple quotes for several lines")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self::Quoted(text.into()))
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Self, E> {
        Ok(Self::Bare)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Self, E> {
        Ok(Self::Bare)
    }

    fn visit_i128<E: Error>(self, _: i128) -> Result<Self, E> {
        Ok(Self::Bare)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Self, E> {
        Ok(Self::Bare)
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Self, E> {
        Ok(Self::Bare)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table: [function], then signature = \"f(n: int) -> int\" on the next line"
)]
pub struct FunctionTable {
    /// Its name, or its whole signature as in Python: `twoSum(nums: list[int], target: int) -> list[int]`.
    #[schemars(with = "String", length(min = 1, max = 1000))]
    pub signature: Spanned<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table: [unit_tests], then files = [\"FILE\"] on the next line"
)]
#[schemars(extend("anyOf" = [matches("samples", json!({ "minItems": 1 })), matches("files", json!({ "minItems": 1 }))]))]
pub struct UnitTestsTable {
    /// Test files, helpers, data or folders that contestants may see. Their cases are the samples.
    #[schemars(with = "Vec<String>", inner(length(min = 1)))]
    pub samples: Vec<Spanned<String>>,
    /// The secret ones, which are out of reach of a sample's run.
    #[schemars(with = "Vec<String>", inner(length(min = 1)))]
    pub files: Vec<Spanned<String>>,
    /// What Python tests import the submission as. The default is `solution`.
    #[schemars(with = "Option<String>", length(min = 1))]
    pub module: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["command"] }, { "required": ["script"], "not": { "required": ["count"] } }]))]
pub struct GenerateTable {
    /// A name below tests/, such as `secret/random`.
    #[schemars(with = "String", pattern(TEST_NAME))]
    pub name: Spanned<String>,
    /// A source file and its arguments, in which `{seed}` is a number that differs for each test.
    #[schemars(with = "Option<String>", length(min = 1), extend("not" = { "pattern": r"\{size\}" }))]
    pub command: Option<Spanned<String>>,
    /// In place of `command`: a command on each line, as in Polygon's scripts. They make NAME-1, NAME-2 and so on.
    #[schemars(with = "Option<String>", length(min = 1))]
    pub script: Option<Spanned<String>>,
    /// Makes this many tests: NAME-1, NAME-2 and so on.
    #[schemars(with = "Option<usize>", range(min = 1, max = MAX_TESTS))]
    pub count: Option<Spanned<usize>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StressTable {
    /// A source file and its arguments, in which `{seed}` and `{size}` are filled in.
    #[schemars(with = "String", length(min = 1))]
    pub generator: Spanned<String>,
    /// What `{size}` grows to. The default is 100.
    pub max_size: Option<std::num::NonZeroU64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// Shown in reports, and named by `requires`.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// What the group is worth. The default is 0.
    #[schemars(with = "Option<f64>", range(min = 0, max = 1e9))]
    pub points: Option<Spanned<f64>>,
    /// Patterns over test names, in which `*` also crosses `/`. The default is the folder of the group's name.
    #[schemars(with = "Option<Vec<String>>", length(min = 1))]
    pub tests: Option<Vec<Spanned<String>>>,
    /// How its tests add up. The default is `all`.
    pub scoring: Option<Rule>,
    /// Groups that must be passed in full before this one scores.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub requires: Vec<Spanned<String>>,
    /// A program that the group's inputs must pass, besides the problem's validator.
    #[schemars(with = "Option<String>", length(min = 1))]
    pub validator: Option<Spanned<String>>,
    /// The arguments of the group's validator if it has one, else of the problem's.
    #[schemars(with = "Option<Vec<Text>>")]
    pub validator_args: Option<Vec<Spanned<Text>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a verdict such as \"WA\", a list of them, or a table such as { small = \"AC\", score = 30 }"
)]
pub enum Expected {
    Overall(OneOrMany),
    /// By a group's name or a pattern of tests; or `verdict` and `score`, for the whole solution.
    Parts(#[schemars(extend("minProperties" = 1))] BTreeMap<String, ExpectedPart>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ExpectedPart {
    Verdicts(OneOrMany),
    Score(f64),
    /// The lowest and the highest.
    Scores([f64; 2]),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a verdict such as \"WA\", or a list of them")]
pub enum OneOrMany {
    One(#[schemars(schema_with = "verdict_code")] String),
    Many(#[schemars(schema_with = "verdict_codes")] Vec<String>),
}

/// The list is for an editor to offer; any letter case is read.
fn verdict_code(_: &mut SchemaGenerator) -> Schema {
    const CODES: [&str; 9] = ["AC", "PC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE"];
    let pattern = format!("^({})$", in_any_case(&CODES.join("|")));
    json_schema!({ "type": "string", "anyOf": [{ "enum": CODES }, { "pattern": pattern }] })
}

fn verdict_codes(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "minItems": 1, "items": verdict_code(generator) })
}

const TOLERANCES: [&str; 3] = ["tolerance", "abs_tolerance", "rel_tolerance"];

/// The keys that cannot be combined, as the loader refuses them.
fn rules_between_keys() -> Value {
    let present = |key: &str| json!({ "required": [key] });
    let speaks = |protocol: &str| matches("interactor", has("protocol", json!(protocol)));
    let ignores_prompts = matches("compare", has("prompts", json!("ignore")));
    let several_passes = matches("passes", json!({ "minimum": 2 }));
    json!([
        { "if": present("checker"), "then": lacks(&["compare"]) },
        { "if": present("objective"), "then": lacks(&["points", "scoring", "groups", "compare"]) },
        { "if": present("objective"), "then": { "anyOf": [present("checker"), present("interactor")] } },
        { "if": present("interactor"), "then": lacks(&["input_file", "output_file"]) },
        { "if": present("function"), "then": lacks(&["interactor", "input_file", "output_file", "passes", "output_only", "graders"]) },
        { "if": present("unit_tests"), "then": lacks(&["function", "compare", "checker", "interactor", "graders", "generate", "stress", "validator", "validator_args", "input_file", "output_file", "passes", "output_only"]) },
        { "if": ignores_prompts, "then": lacks(&["interactor", "function", "input_file", "output_file"]) },
        { "not": { "allOf": [ignores_prompts, has("output_only", json!(true))] } },
        { "not": speaks("cms") },
        { "if": speaks("kattis"), "then": lacks(&["checker", "compare"]) },
        { "if": several_passes, "then": { "anyOf": [present("checker"), present("interactor")] } },
        { "if": has("output_only", json!(true)), "then": lacks(&["interactor"]) },
        {
            "if": matches("groups", json!({ "minItems": 1 })),
            "then": { "properties": { "scoring": { "const": "sum" } } },
        },
        { "not": { "allOf": [has("output_only", json!(true)), several_passes] } },
    ])
}

fn matches(key: &str, schema: Value) -> Value {
    json!({ "required": [key], "properties": { key: schema } })
}

fn has(key: &str, value: Value) -> Value {
    matches(key, json!({ "const": value }))
}

fn lacks(keys: &[&str]) -> Value {
    json!({ "propertyNames": { "not": { "enum": keys } } })
}
