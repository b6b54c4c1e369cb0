use super::{entries, field, is_set};
use crate::ray::read::script::group;
use crate::ray::read::script::options::{self, ALL_OPTIONS, BUILT_IN, BUILT_IN_KEYWORDS};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::support::Scan;
use crate::syntax::json::quote;
use crate::syntax::python::{laid_out, literal};
use crate::syntax::words::{fill, fill_into, fill_next, is_among, translate};

pub const STRATEGY_CLASS: &str = "PlacementGroupSchedulingStrategy";
/// Stand between arguments, and for the dict of resources. A literal has no control character of its own.
const GAP: &str = "\u{1}";
const DICT: &str = "\u{2}";

pub fn bundle(bundle: &Value) -> Option<String> {
    Some(laid_out(&fill("bundle = $1", &literal(bundle), "")))
}

pub fn group(group: &Value) -> Option<String> {
    with_group("import ray\n\n", group)
}

fn with_group(imports: &str, group: &Value) -> Option<String> {
    let (mut out, mut arguments) = (imports.to_owned(), Arguments::default());
    match field(group, "bundles")? {
        Value::List(bundles) if bundles.chunk_by(|a, b| a == b).nth(1).is_some() => {
            // The trailing comma asks for those lines.
            arguments.add("[$1,]", &unpacked(bundles), "")
        }
        bundles => arguments.add("$1", &literal(bundles), ""),
    }
    arguments.beside_bundles(group)?;
    arguments.call("pg = ray.util.placement_group", &mut out);
    Some(out)
}

/// Each run is one item, so that it can have a line.
fn unpacked(bundles: &[Value]) -> String {
    let mut out = String::new();
    for run in bundles.chunk_by(|a, b| a == b) {
        let template = if run.len() == 1 { "$1" } else { "*[$1] * $2" };
        fill_next(&mut out, ", ", template, &run.first().map(literal).unwrap_or_default(), &numeral(run.len() as f64));
    }
    out
}

/// `task` stands for the user's own remote function or class.
pub fn call(call: &Value) -> Option<String> {
    const IMPORTS: &str = "import ray\nfrom ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy\n\n";
    let (mut out, mut arguments, mut is_method) = (String::new(), Arguments::default(), true);
    for (name, value) in entries(call).iter().filter(|(name, value)| is_set(name, value)) {
        is_method &= is_among(name, "name target concurrencyGroupName");
        match name.as_str() {
            "resources" => arguments.resources(value),
            "group" => {
                out = with_group(IMPORTS, value)?;
                let index = field(call, "bundleIndex").map(literal);
                let strategy = if index.is_some() { "$1(pg, placement_group_bundle_index=$2)" } else { "$1(pg)" };
                arguments.add(
                    "scheduling_strategy=$1",
                    &fill(strategy, STRATEGY_CLASS, &index.unwrap_or_default()),
                    "",
                );
            }
            "bundleIndex" if field(call, "group").is_some() => {}
            "concurrencyGroupName" | "target" | "otherOptions" => {}
            _ => arguments.field(name, value)?,
        }
    }
    let mut receiver = "task.options";
    match field(call, "concurrencyGroupName") {
        Some(name) if is_method => {
            arguments.keyword("concurrency_group", name);
            receiver = "actor.method.options";
        }
        Some(name) => {
            fill_into(&mut out, "# Only a call of an actor's method takes concurrency_group=$1\n", &literal(name), "")
        }
        None => {}
    }
    arguments.call(receiver, &mut out);
    Some(out)
}

/// The arguments of a call that is being written.
#[derive(Default)]
pub struct Arguments {
    written: String,
    /// The resources that have no keyword.
    custom: String,
}

impl Arguments {
    pub fn add(&mut self, template: &str, first: &str, second: &str) {
        fill_next(&mut self.written, GAP, template, first, second);
    }

    pub fn keyword(&mut self, name: &str, value: &Value) {
        self.add("$1=$2", name, &literal(value));
    }

    /// Adds a field of a group or a call under its keyword, if it has one.
    pub fn field(&mut self, name: &str, value: &Value) -> Option<()> {
        let other =
            translate(name, "schedulingStrategy bundleIndex", "scheduling_strategy placement_group_bundle_index");
        let of_group = translate(name, group::FIELDS, group::PARAMETERS);
        self.keyword(translate(name, options::FIELDS, ALL_OPTIONS).or(of_group).or(other)?, value);
        Some(())
    }

    pub fn group(&mut self, group: &Value) -> Option<()> {
        self.add("$1", &literal(field(group, "bundles")?), "");
        self.beside_bundles(group)
    }

    fn beside_bundles(&mut self, group: &Value) -> Option<()> {
        for (name, value) in entries(group) {
            if name != "bundles" && is_set(name, value) {
                self.field(name, value)?;
            }
        }
        Some(())
    }

    pub fn resources(&mut self, resources: &Value) {
        for (name, quantity) in entries(resources) {
            self.resource(name, &literal(quantity));
        }
    }

    /// Adds a resource under its keyword or else to the dict, which takes the place of the first that is in it.
    pub fn resource(&mut self, name: &str, quantity: &str) {
        if let Some(keyword) = translate(name, BUILT_IN, BUILT_IN_KEYWORDS) {
            return self.add("$1=$2", keyword, quantity);
        }
        if self.custom.is_empty() {
            self.add("resources=$1", DICT, "");
        }
        fill_next(&mut self.custom, ", ", "$1: $2", &quote(name), quantity);
    }

    pub fn joined(&self, gap: &str) -> String {
        self.written.replaced(&[(GAP, gap), (DICT, &fill("{$1}", &self.custom, ""))])
    }

    fn call(&self, function: &str, out: &mut String) {
        *out += &laid_out(&fill("$1($2)", function, &self.joined(", ")));
    }
}
