mod bundles;
mod calls;
mod caveats;
mod groups;
mod mistakes;
mod nodes;
mod placement;
mod typed;

use crate::support::{Checked, check};
use serde::Serialize;
use serde_json::{Value as Json, json};

/// One idle node for each map of resources.
fn nodes(resources: Json) -> Json {
    resources.as_array().unwrap().iter().map(|resources| json!({ "resources": resources })).collect()
}

fn python_on(nodes: Json) -> Json {
    json!({ "api": "python", "nodes": nodes })
}

fn place(group: impl Serialize, nodes: Json) -> Checked {
    check("placement-group", group, python_on(nodes))
}

fn suggestions(group: impl Serialize, context: &Json) -> Vec<willitfit::Fix> {
    willitfit::kind("placement-group").unwrap().suggest(&group, context)
}

/// Each problem as its rule and effect, such as `ray/precision changes`.
fn findings(report: &Checked) -> Vec<String> {
    let effect = |problem: &willitfit::Problem| json!(problem.effect).as_str().unwrap().to_owned();
    report.problems.iter().map(|problem| format!("{} {}", problem.rule, effect(problem))).collect()
}
