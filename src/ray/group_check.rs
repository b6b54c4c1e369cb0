//! The rules for a group that need no nodes.

use super::bundle_check::Reader;
use super::context::{Api, not_an_option, python};
use super::group::NODE_ID_LABEL;
use super::{Bundle, Labels, PlacementGroupCreationOptions as Group, Strategy};
use crate::check::{Checker, Fields, Shape, present};
use crate::report::wording::{counted, named, quoted};
use crate::report::{Effect, Example, Rule, Value};
use crate::syntax::{Node, Tag};

const KIND: &str = "placement-group";
const NAMES: [&str; 7] =
    ["name", "bundles", "strategy", "lifetime", "bundleLabelSelector", "topologyStrategy", "softTargetNodeId"];
pub(super) const GROUP: Shape<7> = Shape { noun: "a placement group", names: NAMES };
const PYTHON: &str = "Ray 2.61, util/placement_group.py";
const PLAIN: Example = Example::of(KIND, r#"{"bundles": [{"CPU": 1}], "strategy": "PACK"}"#);
const ACCELERATOR_LABEL: &str = "ray.io/accelerator-type";

pub(super) const NO_BUNDLES: Rule = Rule {
    id: "ray/no-bundles",
    summary: "A group has no bundle.",
    explanation: "Both APIs refuse it.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [], "strategy": "PACK"}"#),
    good: PLAIN,
};

pub(super) const STRATEGY: Rule = Rule {
    id: "ray/strategy",
    summary: "A group's strategy is missing, or clashes with another option.",
    explanation: "Java has no default strategy, and runs its UNRECOGNIZED as STRICT_SPREAD. Python takes a strategy or \
        a topology but not both, and a preferred node only with STRICT_PACK.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [{"CPU": 1}]}"#),
    good: PLAIN,
};

pub(super) const TOPOLOGY: Rule = Rule {
    id: "ray/topology",
    summary: "A topology is not one that Ray supports.",
    explanation: "It takes any strategy under `ray.io/node-id`, and STRICT_PACK under at most one other label.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "SPREAD"}}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "STRICT_PACK"}}"#),
};

pub(super) const SELECTOR_LIST: Rule = Rule {
    id: "ray/selector-list",
    summary: "A group's label selectors do not go with its bundles, or with one another.",
    explanation: "There is one selector for each bundle. If one asks for a GB200 or a GB300, all must ask for the same.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}]}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}, {}]}"#),
};

/// A group as far as it could be read.
#[derive(Default)]
pub(super) struct Read {
    pub group: Option<Group>,
    /// Its bundles, when the whole could not be.
    pub bundles: Vec<Option<Bundle>>,
}

impl Reader<'_> {
    pub(super) fn group(&mut self, node: Node, cx: &mut Checker) -> Read {
        cx.fields(node, &GROUP).map(|fields| self.group_of(node, fields, cx)).unwrap_or_default()
    }

    pub(super) fn group_of(&mut self, node: Node, fields: Fields<7>, cx: &mut Checker) -> Read {
        let [name, list, strategy, rest @ ..] = fields;
        let unset_in_form =
            |field: &Node| cx.is_form(*field) && (field.is(Tag::List) || field.is(Tag::Map)) && field.is_empty();
        let mut rest = rest.map(|field| present(field).filter(|field| !unset_in_form(field)));
        if self.api == Api::Java {
            for field in rest.iter_mut().filter_map(Option::take) {
                self.refused = true;
                cx.report_key(
                    field,
                    not_an_option(field, "Ray's Java API", "Remove it, or check with api: \"python\"."),
                );
            }
        }
        let [lifetime, selectors, topology, target] = rest;
        let mut group = Group { name: (self.api == Api::Python).then(String::new), ..Group::default() };
        // A name or a lifetime that is computed at run time does not keep the group from being placed.
        let errors = cx.errors();
        if let Some(name) = if self.api == Api::Python { name } else { present(name) } {
            group.name = cx.string(name).map(str::to_owned);
        }
        group.lifetime = lifetime.and_then(|lifetime| cx.choice(lifetime, &["detached"])).map(|_| "detached".into());
        group.soft_target_node_id =
            target.and_then(|target| cx.string(target)).filter(|id| !id.is_empty()).map(str::to_owned);
        self.refused |= cx.errors() > errors;

        let list = cx.required(node, list, "bundles").filter(|&list| cx.list(list).is_some());
        if let Some(list) = list.filter(|list| list.is_empty()) {
            self.report(
                list,
                NO_BUNDLES.problem(Effect::Rejects, "A group needs at least one bundle.", "Add a bundle."),
                cx,
            );
        }
        let bundles = list.map(|list| self.bundles(list, cx)).unwrap_or_default();
        let strategy = self.strategy(node, present(strategy), topology, cx);
        let topology = topology.map(|topology| self.topology(topology, cx));
        let selectors = selectors.map_or(Some(vec![]), |selectors| self.selectors(selectors, list.map(Node::len), cx));
        let among_nodes = topology.as_ref().map_or(strategy, |topology| topology.as_ref().map(|topology| topology.1));
        if let Some((target, id)) = target.zip(group.soft_target_node_id()) {
            self.soft_target(target, id, among_nodes, cx);
        }
        let (Some(_), Some(strategy), Some(selectors), true) =
            (list, among_nodes, selectors, bundles.iter().all(Option::is_some))
        else {
            return Read { group: None, bundles };
        };
        (group.strategy, group.bundle_label_selector) = (strategy, selectors);
        group.topology_strategy = topology.flatten().map(|topology| topology.0);
        group.bundles = bundles.iter().flatten().cloned().collect();
        Read { group: Some(group), bundles }
    }

    fn strategy(
        &mut self,
        group: Node,
        given: Option<Node>,
        topology: Option<Node>,
        cx: &mut Checker,
    ) -> Option<Strategy> {
        let Some(node) = given else {
            if self.api == Api::Java {
                self.refused = true;
                let message = "Ray's Java API has no default strategy.";
                let problem =
                    STRATEGY.problem(Effect::Rejects, message, "Choose PACK, SPREAD, STRICT_PACK or STRICT_SPREAD.");
                cx.report_field(group, "strategy", problem.fix(group.put("strategy", "PACK").offered("Use PACK")));
            }
            return Some(Strategy::Pack);
        };
        if self.api == Api::Java && node.as_str() == Some("UNRECOGNIZED") {
            let problem =
                STRATEGY.problem(Effect::Changes, "Ray runs UNRECOGNIZED as STRICT_SPREAD.", "Choose a real strategy.");
            cx.report(node, problem.fix(node.set("STRICT_SPREAD").offered("Change to STRICT_SPREAD")));
            return Some(Strategy::StrictSpread);
        }
        let strategy = choose(node, cx)?;
        if let Some(topology) = topology {
            let help = format!("Give the strategy in the topology, under {NODE_ID_LABEL}.");
            let fix = match topology.get(NODE_ID_LABEL) {
                Some(_) => node.remove().offered("Remove strategy"),
                None => {
                    topology.put(NODE_ID_LABEL, strategy.as_str()).and(node.remove()).safe("Move it into the topology")
                }
            };
            let problem = STRATEGY.problem(Effect::Rejects, "Ray takes a strategy or a topology, not both.", help);
            self.report(node, problem.fix(fix), cx);
        }
        Some(strategy)
    }

    /// With the strategy among single nodes.
    fn topology(&mut self, node: Node, cx: &mut Checker) -> Option<(Labels, Strategy)> {
        let labels = Labels::read(node, cx)?;
        let (mut among_nodes, mut first_label) = (Some(Strategy::Pack), None);
        for entry in node.children().filter(|entry| labels.get(entry.key()).is_some()) {
            let (key, strategy) = (entry.key(), choose(entry, cx));
            self.refused |= strategy.is_none();
            let (message, help, fix) = match first_label {
                _ if key == NODE_ID_LABEL => {
                    among_nodes = strategy;
                    continue;
                }
                _ if key.is_empty() => ("A topology label needs a name.".into(), "Give it one.", None),
                Some(first) => {
                    let message =
                        format!("Ray takes one topology label, and {} comes after {}.", named(key), named(first));
                    (message, "Keep one of them.", entry.remove().offered("Remove it"))
                }
                None => {
                    first_label = Some(key);
                    let Some(other) = strategy.filter(|&strategy| strategy != Strategy::StrictPack) else { continue };
                    let message =
                        format!("Under the label {}, Ray takes only STRICT_PACK, not {}.", named(key), other.as_str());
                    (
                        message,
                        "Use STRICT_PACK, or remove the label.",
                        entry.set("STRICT_PACK").offered("Change to STRICT_PACK"),
                    )
                }
            };
            self.report(entry, TOPOLOGY.problem(Effect::Rejects, message, help).fix(fix), cx);
        }
        Some((labels, among_nodes?))
    }

    fn selectors(&mut self, list: Node, bundles: Option<usize>, cx: &mut Checker) -> Option<Vec<Labels>> {
        let read: Vec<_> = cx.list(list)?.map(|node| self.selector(node, cx)).collect();
        let selectors: Vec<Labels> = read.into_iter().collect::<Option<_>>()?;
        if let Some(bundles) = bundles.filter(|&bundles| bundles > 0 && bundles != selectors.len()) {
            let (have, need) = (counted(selectors.len(), "label selector"), counted(bundles, "bundle"));
            let message = format!("The group has {have} for {need}, and needs one for each.");
            let fix = match &selectors[..] {
                [] => list.remove().safe("Remove the empty list"),
                [only] if bundles <= 64 => {
                    list.set(Value::List(vec![only.as_value(); bundles])).offered("Use it for every bundle")
                }
                _ => None,
            };
            let problem = SELECTOR_LIST.problem(Effect::Rejects, message, "Give {} for a bundle that may go anywhere.");
            self.report(list, problem.fix(fix), cx);
        }
        let mut accelerators = selectors.iter().filter_map(|selector| selector.get(ACCELERATOR_LABEL));
        if let Some(model) = accelerators.find(|model| matches!(*model, "GB200" | "GB300")) {
            for (node, _) in
                list.children().zip(&selectors).filter(|(_, one)| one.get(ACCELERATOR_LABEL) != Some(model))
            {
                let message = format!("One bundle selects a {model}, so Ray needs every bundle to.");
                let problem = SELECTOR_LIST.problem(
                    Effect::Rejects,
                    message,
                    format!("Set {ACCELERATOR_LABEL} to {model} here."),
                );
                self.report(
                    node,
                    problem.fix(node.put(ACCELERATOR_LABEL, model).offered(format!("Select {model}"))),
                    cx,
                );
            }
        }
        Some(selectors)
    }

    fn soft_target(&mut self, node: Node, id: &str, strategy: Option<Strategy>, cx: &mut Checker) {
        let is_id = id.len() == 56
            && id.bytes().all(|byte| byte.is_ascii_hexdigit())
            && id.bytes().any(|byte| byte | 32 != b'f');
        let (message, help) = match strategy.filter(|&strategy| strategy != Strategy::StrictPack) {
            Some(other) => (
                format!("A preferred node needs STRICT_PACK, not {}.", other.as_str()),
                "Use STRICT_PACK, or remove it.",
            ),
            None if is_id => return,
            None => (
                format!("{} is not a node id, which is 56 hexadecimal digits.", quoted(id)),
                "Copy a NodeID from `ray.nodes()`.",
            ),
        };
        self.report(node, STRATEGY.problem(Effect::Rejects, message, help).fix(node.remove().offered("Remove it")), cx);
    }
}

fn choose(node: Node, cx: &mut Checker) -> Option<Strategy> {
    Strategy::ALL.get(cx.choice(node, &Strategy::ALL.map(Strategy::as_str))?).copied()
}
