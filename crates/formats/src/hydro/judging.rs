//! The kind of problem, and its checker or interactor.

use std::path::Path;

use bstr::ByteSlice;
use judge_model::{
    Check, Comparison, Foreign, HydroKind, Points, Protocol, Referee, Task, Validator,
};

use crate::Result;
use crate::node::Node;
use crate::package::{Package, contents};

/// Those of testlib that Hydro ships, and stock.cpp stands in for.
const STOCK: &str = "acmp caseicmp casencmp casewcmp dcmp fcmp hcmp icmp lcmp ncmp nyesno rcmp \
    rcmp4 rcmp6 rcmp9 rncmp uncmp yesno";

pub fn read(package: &mut Package, data: &Path, top: &Node) -> Result<()> {
    if let Some(extra) = top.set("judge_extra_files")
        && extra.texts()?.iter().any(|name| !name.ends_with(".h") && !name.ends_with(".hpp"))
    {
        return Err(extra.unsupported("files other than headers for the checker"));
    }
    if let Some(source) = top.set("validator") {
        let program = package.existing(data.join(file_name(&source)?))?;
        package.problem.validators.push(Validator::new(program.into()));
    }
    package.problem.task = task(package, data, top)?;
    Ok(())
}

fn task(package: &Package, data: &Path, top: &Node) -> Result<Task> {
    let text = |key| top.set(key).map_or(Ok("default".to_owned()), |node| node.text());
    let referee = |source: &Node, kind| -> Result<_> {
        let program = package.existing(data.join(file_name(source)?))?;
        refuse_hidden_inputs(source, &program, kind)?;
        let points = Points::OutOf(100.0);
        Ok(Referee { program: program.into(), protocol: Protocol::Hydro(kind), points })
    };
    let kind = text("type")?;
    if kind == "interactive" {
        return referee(&top.required("interactor")?, HydroKind::Testlib).map(Task::judged_by);
    } else if kind != "default" {
        return Err(top.required("type")?.unsupported(&format!("the problem type `{kind}`")));
    }
    let compare = |comparison| Ok(Check::Compare(comparison));
    let checker = |kind| {
        let source = top.required("checker")?;
        match file_name(&source)? {
            name if name.contains('.') => referee(&source, kind).map(Check::Checker),
            name if name == "wcmp" => compare(Comparison::default()),
            name if kind == HydroKind::Testlib && STOCK.split(' ').any(|known| known == name) => {
                let file = format!("{name}.cpp");
                let text = format!("#define CHECKER \"{name}\"\n{}", include_str!("stock.cpp"));
                let program =
                    package.materialize(&[((&file).into(), text.into())])?.join(file).into();
                let (protocol, points) = (Protocol::Hydro(kind), Points::OutOf(100.0));
                Ok(Check::Checker(Referee { program, protocol, points }))
            }
            name => Err(source.unsupported(&format!("testlib's `{name}` without its source"))),
        }
    };
    let check = match text("checker_type")?.as_str() {
        "default" => compare(Foreign::Hydro.into()),
        "strict" => compare(Foreign::HydroStrict.into()),
        "testlib" => checker(HydroKind::Testlib),
        "kattis" => checker(HydroKind::Kattis),
        "hustoj" => checker(HydroKind::Hustoj),
        "qduoj" => checker(HydroKind::Qduoj),
        "lemon" => checker(HydroKind::Lemon),
        "syzoj" => checker(HydroKind::Syzoj),
        other => Err(top.required("checker_type")?.unsupported(&format!("the protocol `{other}`"))),
    };
    check.map(Task::from)
}

fn file_name(source: &Node) -> Result<String> {
    source.itself_or("file")?.text()
}

/// Hydro also shows a checker the submission's source and facts about the run. Without them it would misjudge.
fn refuse_hidden_inputs(source: &Node, program: &Path, kind: HydroKind) -> Result<()> {
    let text = contents(program)?;
    let code = if kind == HydroKind::Syzoj { "code" } else { "user_code" };
    let is_quoted =
        |word: &str| ['"', '\''].iter().any(|quote| text.contains_str(format!("{quote}{word}")));
    if is_quoted(&format!("{code}\"")) || is_quoted(&format!("{code}'")) {
        return Err(source.unsupported("a program that reads the submission's source"));
    }
    if is_quoted("HYDRO_") {
        return Err(source.unsupported("a program that reads Hydro's environment variables"));
    }
    Ok(())
}
