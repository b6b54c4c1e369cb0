//! Turns an edit of the canonical record into an edit of the call or config that it was made from.

use super::paste::Syntax;
use super::script::group;
use super::script::options::{BUILT_IN, BUILT_IN_KEYWORDS};
use super::{logs, serve};
use crate::ray::print::python::{Arguments, STRATEGY_CLASS};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::support::{Scan, parse_decimal};
use crate::syntax::python::{self, Python, literal};
use crate::syntax::words::{fill, fill_into, is_among, translate};
use crate::syntax::yaml::Yaml;
use crate::syntax::{json, separated};
use crate::tape::splice::{indentation, line_end};
use crate::tape::{Dialect, Node, Span, Splice, Step, Tag};

const RESOURCE_KEYWORDS: &str = "num_cpus num_gpus memory object_store_memory resources";

/// What the record was made from.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Itself, or something that only takes edits of single values.
    Plain,
    /// A list of bundles, or a single one.
    Bundles,
    Group,
    Train,
    Options,
    Serve,
    /// A line of a log or a status.
    Demand,
    /// The same inside a string, whose quotes an edit could break.
    Quoted,
}

pub struct Editing {
    pub syntax: Syntax,
    pub form: Form,
}

type Splices = Option<Vec<Splice>>;

impl Dialect for Editing {
    fn splices(&self, step: Step) -> Splices {
        let node = Some(step.node()).filter(|_| self.form != Form::Quoted)?;
        let Some(parent) = node.parent() else { return self.of_record(step) };
        let is_field = parent.parent().is_none();
        match (self.form, node.key(), step) {
            (Form::Options, "resources", _) if is_field => of_resources(step),
            (Form::Options, "group" | "bundleIndex", Step::Remove(_)) if is_field => {
                separated::remove(node.body(), node.site().entry)
            }
            (Form::Options, "group", _) if is_field => of_group(step).filter(|_| node.is(Tag::Map)),
            (Form::Options, _, Step::Rename(..) | Step::Remove(_)) if parent.key() == "resources" => {
                of_resource(step, parent)
            }
            (Form::Options | Form::Group | Form::Train | Form::Serve, _, Step::Rename(..)) if is_field => None,
            (Form::Demand, "strategy", _) if is_field => {
                let Step::Set(_, Value::String(name)) = step else { return None };
                python::replace(node.site().value, name.clone()).filter(|_| is_among(name, logs::STRATEGIES))
            }
            (Form::Train, "bundles", Step::Set(_, Value::List(bundles))) => workers(node, bundles),
            (_, "count", Step::Set(_, &Value::Number(count))) if parent.get("known").is_some() => {
                // The key of a count stands for the cap that has to rise with it.
                let cap = node.site().key;
                if cap.of(node.body()) == "headGroupSpec" {
                    return workers_like_head(node, count - 1.0);
                }
                let mut splices = self.in_syntax(step)?;
                if parse_decimal(cap.of(node.body())).is_some_and(|cap| cap < count) {
                    splices.push(Splice::new(cap, numeral(count)));
                }
                Some(splices)
            }
            _ => self.in_syntax(step),
        }
    }
}

impl Editing {
    fn in_syntax(&self, step: Step) -> Splices {
        match self.syntax {
            Syntax::Python => Python(literal).splices(step),
            Syntax::Json => Python(json::inline).splices(step),
            Syntax::Yaml => Yaml.splices(step),
        }
    }

    fn of_record(&self, step: Step) -> Splices {
        let (root, mut added) = (step.node(), Arguments::default());
        let written = root.site().value.of(root.body());
        match (self.form, step) {
            (Form::Bundles, Step::Add(_, field, value)) if self.syntax != Syntax::Yaml && written.starts_with('[') => {
                added.add("$1", written, "");
                added.field(field, value)?;
            }
            (Form::Bundles, Step::Set(_, group)) => added.group(group)?,
            (Form::Group, _) => return of_group(step),
            (Form::Options, Step::Add(_, field, value)) => return add_option(root, field, value),
            (Form::Train, Step::Add(_, "strategy", value)) => {
                return self.in_syntax(Step::Add(root, "placement_strategy", value));
            }
            (Form::Serve, Step::Add(_, field, value)) => {
                return self.in_syntax(Step::Add(root, translate(field, serve::FIELDS, serve::OPTIONS)?, value));
            }
            _ => return self.in_syntax(step).filter(|_| !root.site().entry.is_empty()),
        }
        python::replace(root.site().value, fill("placement_group($1)", &added.joined(", "), ""))
    }
}

/// Adds a group of workers after the head of a KubeRay cluster, as a copy of its block.
fn workers_like_head(head: Node, count: f64) -> Splices {
    let (text, site) = (head.body(), head.site());
    let (outer, inner) = (indentation(text, site.key.start as usize)?, indentation(text, site.value.start as usize)?);
    let (dash, block) = (inner.get(2..).filter(|dash| dash.len() >= outer.len())?, site.value.of(text));
    let mut group = fill("$1$2workerGroupSpecs:", line_end(text), outer);
    fill_into(&mut group, "$1$2- groupName: workers", line_end(text), dash);
    fill_into(&mut group, "$1replicas: $2$1maxReplicas: $2$1", &fill("$1$2", line_end(text), inner), &numeral(count));
    python::replace(Span::at(site.value.end as usize), group + block).filter(|_| !block.starts_with('{'))
}

/// Puts `added` in the place of the arguments with the keywords `dropped`, in the call that a node was made from.
fn rewrite(node: Node, dropped: &str, added: &Arguments) -> Splices {
    python::rewrite_arguments(node.body(), node.site().value, dropped, &|gap| added.joined(gap))
}

fn append(node: Node, added: &Arguments) -> Splices {
    python::append(node.body(), node.site().value, &added.joined(", "))
}

fn of_group(step: Step) -> Splices {
    let mut added = Arguments::default();
    match step {
        Step::Add(call, field, value) => added.field(field, value).and(append(call, &added)),
        // Bundles with no entry of their own are not all that is written there.
        Step::Set(call, group) if call.get("bundles").is_none_or(|bundles| !bundles.site().entry.is_empty()) => {
            added.group(group).and(rewrite(call, &fill(" $1", group::PARAMETERS, ""), &added))
        }
        _ => None,
    }
}

fn add_option(call: Node, field: &str, value: &Value) -> Splices {
    let (text, mut added) = (call.body(), Arguments::default());
    if field == "group" {
        let mut inner = Arguments::default();
        inner.group(value)?;
        let index = call.get("bundleIndex").map_or("", |index| index.site().value.of(text));
        let module = if text.has(STRATEGY_CLASS) { "" } else { "ray.util.scheduling_strategies." };
        let group = fill("ray.util.placement_group($1)", &inner.joined(", "), "");
        let strategy = fill(if index.is_empty() { "($1)" } else { "($1, $2)" }, &group, index);
        added.add("scheduling_strategy=$1PlacementGroupSchedulingStrategy$2", module, &strategy);
        return rewrite(call, "scheduling_strategy placement_group placement_group_bundle_index", &added);
    }
    added.field(field, value)?;
    match call.get("group").map(|group| group.site().entry).filter(|_| field == "bundleIndex") {
        Some(entry) if entry.of(text).has(STRATEGY_CLASS) => python::append(text, entry, &added.joined(", ")),
        Some(entry) if entry.of(text).has("scheduling_strategy") => None,
        _ => append(call, &added),
    }
}

fn of_resources(step: Step) -> Splices {
    let (resources, mut added) = (step.node(), Arguments::default());
    match step {
        Step::Add(_, name, value) => {
            if let Some(custom) = resources.parent()?.get("customResources").filter(|_| !is_among(name, BUILT_IN)) {
                return Python(literal).splices(Step::Add(custom, name, value));
            }
            added.resource(name, &literal(value));
            return append(resources, &added);
        }
        Step::Set(_, map) => added.resources(map),
        Step::Remove(_) => {}
        _ => return None,
    }
    rewrite(resources, RESOURCE_KEYWORDS, &added)
}

/// Renames or removes one resource, which may take it into or out of `resources={...}`.
fn of_resource(step: Step, resources: Node) -> Splices {
    let (node, text, custom) = (step.node(), resources.body(), resources.parent()?.get("customResources"));
    let renamed = if let Step::Rename(_, name) = step { Some(name) } else { None };
    let (is_custom, mut added, mut customs) = (!is_among(node.key(), BUILT_IN), Arguments::default(), 0);
    for resource in resources.children() {
        customs += usize::from(!is_among(resource.key(), BUILT_IN));
        if let Some(name) = if resource == node { renamed } else { Some(resource.key()) } {
            added.resource(name, resource.site().value.of(text));
        }
    }
    // What the decorator or an unknown dict gives cannot be written anew here.
    let (call, entry) = (resources.site().value, custom.filter(|_| is_custom).unwrap_or(node).site().entry);
    let is_own = custom.is_none_or(|custom| custom.is(Tag::Map) && custom.is_empty())
        && (call.start..call.end).contains(&entry.start);
    let in_place = match renamed {
        Some(name) if is_among(name, BUILT_IN) == is_custom => None,
        Some(name) => Some(Step::Rename(node, translate(name, BUILT_IN, BUILT_IN_KEYWORDS).unwrap_or(name))),
        // The dict goes with its last entry.
        None => Some(step).filter(|_| !(is_own && is_custom && customs == 1)),
    };
    in_place
        .and_then(|step| Python(literal).splices(step))
        .or_else(|| rewrite(resources, RESOURCE_KEYWORDS, &added).filter(|_| is_own))
}

/// Rewrites a `ScalingConfig` to give these bundles, which it can if they are all alike.
fn workers(old: Node, bundles: &[Value]) -> Splices {
    let (bundle, mut added) = (bundles.first()?, Arguments::default());
    let (Value::Map(entries), true) = (bundle, bundles.iter().all(|other| other == bundle)) else { return None };
    added.keyword("num_workers", &bundles.len().into());
    if old.children().next()?.to_value()? == *bundle {
        return rewrite(old.parent()?, "num_workers", &added);
    }
    added.keyword("resources_per_worker", bundle);
    for (name, _) in entries.iter().filter(|(_, quantity)| *quantity != Value::Number(0.0)) {
        if let Some(flag) = translate(name, "GPU TPU", "use_gpu use_tpu") {
            added.add("$1=True", flag, "");
        }
    }
    rewrite(old.parent()?, "num_workers resources_per_worker use_gpu use_tpu accelerator_type", &added)
}
