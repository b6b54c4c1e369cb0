//! Turns an edit of the canonical record into an edit of the call or config that it was made from.

use super::paste::Syntax;
use super::print::python::{
    GROUP_FUNCTION, STRATEGY_CLASS, field_argument, group_arguments, keyword, resource_arguments,
};
use super::script::group::{self, translate};
use super::script::options::{ALL_OPTIONS, BUILT_IN, BUILT_IN_KEYWORDS};
use super::{logs, serve};
use crate::report::wording::numeral;
use crate::report::{Action, Value};
use crate::support::parse_decimal;
use crate::syntax::python::{self, Python, is_among, literal, rewrite_arguments};
use crate::syntax::yaml::Yaml;
use crate::syntax::{Dialect, Node, Span, Splice, Step, Tag, json, separated};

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
    Nodes,
}

pub struct Editing {
    pub syntax: Syntax,
    pub form: Form,
}

type Splices = Option<Vec<Splice>>;

impl Dialect for Editing {
    fn splices(&self, step: Step) -> Splices {
        let node = step.node();
        let Some(parent) = node.parent() else { return self.of_record(step) };
        let in_record = parent.parent().is_none() && !node.is_context();
        let is_resource = parent.key() == "resources" && parent.parent().is_some_and(|root| root.parent().is_none());
        match (self.form, node.key(), step) {
            (Form::Options, "resources", _) if in_record => of_resources(step),
            (Form::Options, "group", _) if in_record => of_own_group(step),
            (Form::Options, "bundleIndex", Step::Remove(_)) if in_record => {
                separated::remove(node.body(), node.site().entry)
            }
            (Form::Options, _, Step::Rename(..) | Step::Remove(_)) if is_resource => of_resource(step, parent),
            (Form::Options | Form::Group | Form::Train | Form::Serve, _, Step::Rename(..)) if in_record => None,
            (Form::Train, "bundles", Step::Set(_, Value::List(bundles))) if in_record => workers(
                parent,
                bundles.first().filter(|first| bundles.iter().all(|other| other == *first))?,
                bundles.len(),
            ),
            (Form::Train, ..) if !in_record => self.in_syntax(step).or_else(|| each_worker(step)),
            (Form::Nodes, "count", Step::Set(_, Value::Number(count))) => {
                // The key of a count stands for the cap that has to rise with it.
                let (cap, mut splices) = (node.site().key, self.in_syntax(step)?);
                if parse_decimal(cap.of(node.body())).is_some_and(|cap| cap < *count) {
                    splices.push(Splice::new(cap, numeral(*count)));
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
        let root = step.node();
        let (text, span) = (root.body(), root.site().value);
        match (self.form, step) {
            (Form::Group, _) => of_group(step),
            (Form::Bundles, Step::Add(_, field, value))
                if self.syntax != Syntax::Yaml && span.of(text).starts_with('[') =>
            {
                let rest = [", ", &keyword(translate(field, group::FIELDS, group::PARAMETERS)?, value), ")"].concat();
                Some(vec![
                    Splice::new(Span::at(span.start as usize), "placement_group("),
                    Splice::new(Span::at(span.end as usize), rest),
                ])
            }
            (Form::Bundles, Step::Set(_, group)) => {
                Some(vec![Splice::new(span, ["placement_group(", &group_arguments(group)?.join(", "), ")"].concat())])
            }
            (Form::Train, Step::Add(_, "strategy", value)) => add(root, &keyword("placement_strategy", value)),
            (Form::Serve, Step::Add(_, field, value)) => {
                self.in_syntax(Step::Add(root, translate(field, serve::FIELDS, serve::OPTIONS)?, value))
            }
            (Form::Options, _) => of_options(step),
            (Form::Plain | Form::Nodes, _) if !root.site().entry.is_empty() => self.in_syntax(step),
            _ => None,
        }
    }
}

/// Adds an argument to the call that a node was made from.
fn add(node: Node, argument: &str) -> Splices {
    rewrite(node, "-", &[argument.to_owned()])
}

fn rewrite(node: Node, dropped: &str, added: &[String]) -> Splices {
    let (text, call) = (node.body(), node.site().value);
    Some(match added {
        // A decorator may have no parentheses yet.
        _ if !call.of(text).ends_with(')') => {
            vec![Splice::new(Span::at(call.end as usize), ["(", &added.join(", "), ")"].concat())]
        }
        [only] if dropped == "-" => python::append(text, call, only),
        _ => rewrite_arguments(text, call, dropped, added),
    })
}

fn of_group(step: Step) -> Splices {
    match step {
        Step::Add(call, field, value) => {
            add(call, &keyword(translate(field, group::FIELDS, group::PARAMETERS)?, value))
        }
        // Bundles with no entry of their own are not all that is written there.
        Step::Set(call, value) if call.get("bundles").is_none_or(|bundles| !bundles.site().entry.is_empty()) => {
            rewrite(call, &[" ", group::PARAMETERS].concat(), &group_arguments(value)?)
        }
        _ => None,
    }
}

/// A group that a call is put in.
fn of_own_group(step: Step) -> Splices {
    let node = step.node();
    match step {
        Step::Remove(_) | Step::Set(_, Value::Null) => separated::remove(node.body(), node.site().entry),
        _ if node.is(Tag::Map) => of_group(step),
        _ => None,
    }
}

/// The argument that puts a call in a new group.
fn new_group(text: &str, group: &Value, index: Option<&Value>) -> Option<String> {
    let module = if logs::after(text, STRATEGY_CLASS).is_some() { "" } else { "ray.util.scheduling_strategies." };
    let index = index.map(|index| [", ", &literal(index)].concat()).unwrap_or_default();
    let group = group_arguments(group)?.join(", ");
    Some(["scheduling_strategy=", module, STRATEGY_CLASS, "(", GROUP_FUNCTION, "(", &group, ")", &index, ")"].concat())
}

fn of_options(step: Step) -> Splices {
    const SCHEDULING: &str = "scheduling_strategy placement_group placement_group_bundle_index";
    let root = step.node();
    let text = root.body();
    match step {
        Step::Add(_, "group", Value::Null) => Some(Vec::new()),
        Step::Add(_, "group", group) => {
            let index = root.get("bundleIndex").and_then(Node::to_value);
            rewrite(root, SCHEDULING, &[new_group(text, group, index.as_ref())?])
        }
        Step::Add(_, "bundleIndex", index) => {
            let argument = keyword("placement_group_bundle_index", index);
            match root.get("group").map(|group| group.site().entry) {
                Some(entry) if entry.of(text).starts_with("scheduling_strategy") => {
                    logs::after(entry.of(text), STRATEGY_CLASS).map(|_| python::append(text, entry, &argument))
                }
                _ => add(root, &argument),
            }
        }
        Step::Add(_, field, value) => add(root, &field_argument(field, value)?),
        Step::Set(_, record @ Value::Map(fields)) => {
            let mut added = super::print::python::call_arguments(record)?;
            let field =
                |name| fields.iter().find(|(key, value)| key == name && *value != Value::Null).map(|(_, value)| value);
            match (field("group"), field("bundleIndex")) {
                (Some(group), index) => added.push(new_group(text, group, index)?),
                (None, Some(index)) if *index != Value::Number(-1.0) => {
                    added.push(keyword("placement_group_bundle_index", index))
                }
                _ => {}
            }
            let modelled = ALL_OPTIONS.split_once(" placement_group_capture_child_tasks")?.0;
            rewrite(root, modelled, &added)
        }
        _ => None,
    }
}

const RESOURCE_KEYWORDS: &str = "num_cpus num_gpus memory object_store_memory resources";

fn of_resources(step: Step) -> Splices {
    let (resources, mut written) = (step.node(), Vec::new());
    let custom = resources.parent()?.get("customResources");
    match step {
        Step::Add(_, name, value) => {
            return match custom.filter(|_| !is_among(name, BUILT_IN)) {
                Some(custom) => Python(literal).splices(Step::Add(custom, name, value)),
                None => add(resources, resource_arguments(&[(name, literal(value))]).first()?),
            };
        }
        Step::Set(_, Value::Map(entries)) => {
            entries.iter().for_each(|(name, value)| written.push((name.as_str(), literal(value))))
        }
        Step::Remove(_) => {}
        _ => return None,
    }
    rewrite(resources, RESOURCE_KEYWORDS, &resource_arguments(&written))
}

/// Renames or removes one resource, which may take it into or out of `resources={...}`.
fn of_resource(step: Step, resources: Node) -> Splices {
    let (node, text) = (step.node(), resources.body());
    let is_custom = |name: &str| !is_among(name, BUILT_IN);
    let renamed = if let Step::Rename(_, name) = step { Some(name) } else { None };
    let custom = resources.parent()?.get("customResources");
    let is_last_custom =
        is_custom(node.key()) && resources.children().filter(|other| is_custom(other.key())).count() == 1;
    let in_place = match renamed {
        Some(name) if is_custom(name) != is_custom(node.key()) => None,
        Some(name) => Some(Step::Rename(node, translate(name, BUILT_IN, BUILT_IN_KEYWORDS).unwrap_or(name))),
        None => Some(step).filter(|_| !is_last_custom || custom.is_some_and(|custom| !custom.is_empty())),
    };
    if let Some(splices) = in_place.and_then(|step| Python(literal).splices(step)) {
        return Some(splices);
    }
    // What the decorator or an unknown dict gives cannot be written anew here.
    let (call, entry) = (resources.site().value, custom.filter(|_| is_custom(node.key())).unwrap_or(node).site().entry);
    if custom.is_some_and(|custom| !custom.is(Tag::Map) || !custom.is_empty())
        || entry.start < call.start
        || entry.end > call.end
    {
        return Python(literal).splices(step).filter(|_| renamed.is_none());
    }
    let mut written = Vec::new();
    for resource in resources.children() {
        let name = if resource == node { renamed } else { Some(resource.key()) };
        written.extend(name.map(|name| (name, resource.site().value.of(text).to_owned())));
    }
    rewrite(resources, RESOURCE_KEYWORDS, &resource_arguments(&written))
}

/// Sets a resource of every worker, where the config only implies it.
fn each_worker(step: Step) -> Splices {
    let (bundle, name, value) = match step {
        Step::Set(node, value) => (node.parent()?, node.key(), value),
        Step::Add(node, name, value) => (node, name, value),
        _ => return None,
    };
    let (bundles, mut changed) = (bundle.parent().filter(|list| list.key() == "bundles")?, bundle.to_value()?);
    changed.apply(&[name.into()], &Action::Set { value: value.clone() })?;
    workers(bundles.parent()?, &changed, bundles.len())
}

/// Rewrites a `ScalingConfig` to give so many of this bundle.
fn workers(config: Node, bundle: &Value, count: usize) -> Splices {
    let Value::Map(entries) = bundle else { return None };
    let count = keyword("num_workers", &count.into());
    if config.get("bundles")?.children().next()?.to_value().as_ref() == Some(bundle) {
        return rewrite(config, "num_workers", &[count]);
    }
    let mut added = vec![count, keyword("resources_per_worker", bundle)];
    for (name, _) in entries.iter().filter(|(_, quantity)| *quantity != Value::Number(0.0)) {
        added.extend(translate(name, "GPU TPU", "use_gpu=True use_tpu=True").map(String::from));
    }
    rewrite(config, "num_workers resources_per_worker use_gpu use_tpu accelerator_type", &added)
}
