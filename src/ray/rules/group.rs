//! The rules for a group that need no nodes.

use super::api::{not_in_java, python};
use super::{Reader, labels};
use crate::check::{Checker, Shape, present};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::context::Api;
use crate::ray::model::group::{NODE_ID_LABEL, PlacementGroupCreationOptions as Group};
use crate::ray::model::labels::Labels;
use crate::ray::model::nodes::ACCELERATOR_LABEL;
use crate::ray::model::strategy::Strategy;
use crate::report::wording::Quoted;
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::{Node, Tag};

const KIND: &str = "placement-group";
const GROUP: Shape<7> = Shape {
    noun: "a placement group",
    names: ["name", "bundles", "strategy", "lifetime", "bundleLabelSelector", "topologyStrategy", "softTargetNodeId"],
};
const PYTHON: &str = "Ray 2.61, util/placement_group.py";
const PLAIN: Example = Example::of(KIND, r#"{"bundles": [{"CPU": 1}], "strategy": "PACK"}"#);

pub const NO_BUNDLES: Rule = Rule {
    id: "ray/no-bundles",
    summary: "A group has no bundle.",
    explanation: "Both APIs refuse it.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [], "strategy": "PACK"}"#),
    good: PLAIN,
};

pub const STRATEGY: Rule = Rule {
    id: "ray/strategy",
    summary: "A group's strategy is missing, or clashes with another option.",
    explanation: "Java has no default strategy, and runs its UNRECOGNIZED as STRICT_SPREAD. Python takes a strategy or \
        a topology but not both, and a preferred node only with STRICT_PACK.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [{"CPU": 1}]}"#),
    good: PLAIN,
};

pub const TOPOLOGY: Rule = Rule {
    id: "ray/topology",
    summary: "A topology is not one that Ray supports.",
    explanation: "It takes any strategy under `ray.io/node-id`, and STRICT_PACK under at most one other label.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "SPREAD"}}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "STRICT_PACK"}}"#),
};

pub const SELECTOR_LIST: Rule = Rule {
    id: "ray/selector-list",
    summary: "A group's label selectors do not go with its bundles, or with one another.",
    explanation: "There is one selector for each bundle. If one asks for a GB200 or a GB300, all must ask for the same.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}]}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}, {}]}"#),
};

pub const NAME_IN_USE: Rule = Rule {
    id: "ray/name-in-use",
    summary: "Groups that run together have the same name.",
    explanation: "Ray refuses a second group of a name. Groups with no name, or an empty one, never clash.",
    upstream: "Ray 2.61, gcs_placement_group_manager.cc",
    bad: Example::of(KIND, NAMED).given(r#"{"copies": 2}"#),
    good: Example::of(KIND, NAMED),
};
const NAMED: &str = r#"{"name": "trial", "bundles": [{"CPU": 1}], "strategy": "PACK"}"#;

/// The problem with a group whose name an earlier group has.
pub fn name_in_use(name: Node) -> Problem {
    let message = format!("Ray refuses a second group named {}.", Quoted(name.as_str().unwrap_or_default()));
    let problem = NAME_IN_USE.problem(Effect::Rejects, message, "Give each its own name, or none.");
    problem.fix(name.remove().offered("Remove it"))
}

/// What can be read of a group.
pub enum ReadGroup {
    Whole(Group),
    /// Each of its bundles that can be read.
    Partial(Vec<Option<Bundle>>),
}

impl ReadGroup {
    pub fn whole(&self) -> Option<&Group> {
        if let Self::Whole(group) = self { Some(group) } else { None }
    }

    pub fn into_whole(self) -> Option<Group> {
        if let Self::Whole(group) = self { Some(group) } else { None }
    }

    pub fn first_bundle(&self) -> Option<&Bundle> {
        match self {
            Self::Whole(group) => group.bundles.first(),
            Self::Partial(bundles) => bundles.first()?.as_ref(),
        }
    }

    pub fn bundles(&self) -> Vec<Option<&Bundle>> {
        match self {
            Self::Whole(group) => group.bundles.iter().map(Some).collect(),
            Self::Partial(bundles) => bundles.iter().map(Option::as_ref).collect(),
        }
    }
}

impl Reader<'_> {
    pub fn group(&mut self, node: Node, cx: &mut Checker) -> ReadGroup {
        // A group of `alongside` also has `copies`, so its keys are not checked.
        let is_neighbour = node.is(Tag::Map) && node.parent().is_some_and(|list| list.key() == "alongside");
        let fields = if is_neighbour { Some(GROUP.names.map(|name| node.get(name))) } else { cx.fields(node, &GROUP) };
        let Some([name, list, strategy, python_only @ ..]) = fields else { return ReadGroup::Partial(Vec::new()) };
        let [lifetime, selectors, topology, target] = python_only.map(|field| self.python_only(field, cx));

        // A name or a lifetime that is computed at run time does not keep the group from being placed.
        let errors = cx.errors();
        let name = match (name, self.api) {
            (None, Api::Python) => Some(""),
            (Some(name), Api::Python) => cx.string(name),
            (name, Api::Java) => present(name).and_then(|name| cx.string(name)),
        };
        let lifetime = lifetime.and_then(|lifetime| cx.one_of(lifetime, &[("detached", "detached")]));
        let target_id = target.and_then(|target| cx.string(target)).filter(|id| !id.is_empty());
        self.refused |= cx.errors() > errors;

        let bundles = cx.required(node, list, "bundles").and_then(|list| self.bundles(list, cx));
        let mut strategy = self.strategy(node, present(strategy), topology.is_some(), cx);
        let topology_strategy = topology.and_then(|topology| labels::read(topology, cx));
        if let Some(topology) = topology {
            strategy = topology_strategy.as_ref().and_then(|labels| self.topology(topology, labels, cx));
        }
        if let (Some(target), Some(id)) = (target, target_id) {
            self.soft_target(target, id, strategy, cx);
        }
        let count = bundles.as_ref().map_or(0, Vec::len);
        let selectors = selectors.map_or(Some(Vec::new()), |selectors| self.selectors(selectors, count, cx));

        match (bundles, strategy, selectors) {
            (Some(bundles), Some(strategy), Some(bundle_label_selector)) if bundles.iter().all(Option::is_some) => {
                ReadGroup::Whole(Group {
                    name: name.map(str::to_owned),
                    bundles: bundles.into_iter().map(Option::unwrap_or_default).collect(),
                    strategy,
                    lifetime: lifetime.map(str::to_owned),
                    bundle_label_selector,
                    topology_strategy,
                    soft_target_node_id: target_id.map(str::to_owned),
                })
            }
            (bundles, ..) => ReadGroup::Partial(bundles.unwrap_or_default()),
        }
    }

    /// A field that only Python has, if it is set and the API is Python's.
    fn python_only<'n>(&mut self, field: Option<Node<'n>>, cx: &mut Checker) -> Option<Node<'n>> {
        let field = present(field)?;
        // A form has an empty list or map for an option that is not set.
        if cx.is_form(field) && field.is_empty() && (field.is(Tag::List) || field.is(Tag::Map)) {
            return None;
        }
        if self.api == Api::Java {
            self.refused = true;
            cx.report_key(field, not_in_java(field));
            return None;
        }
        Some(field)
    }

    fn bundles(&mut self, list: Node, cx: &mut Checker) -> Option<Vec<Option<Bundle>>> {
        let bundles: Vec<_> = cx.list(list)?.map(|bundle| self.bundle(bundle, cx)).collect();
        if bundles.is_empty() {
            let problem = NO_BUNDLES.problem(Effect::Rejects, "A group needs at least one bundle.", "Add a bundle.");
            self.report(list, problem, cx);
        }
        Some(bundles)
    }

    fn strategy(&mut self, group: Node, given: Option<Node>, has_topology: bool, cx: &mut Checker) -> Option<Strategy> {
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
            cx.report(
                node,
                STRATEGY.problem(Effect::Changes, "Ray runs UNRECOGNIZED as STRICT_SPREAD.", "Choose a real strategy."),
            );
            return Some(Strategy::StrictSpread);
        }
        let strategy = choose(node, cx)?;
        if has_topology {
            let help = "Give the strategy in the topology, under ray.io/node-id.";
            let problem = STRATEGY.problem(Effect::Rejects, "Ray takes a strategy or a topology, not both.", help);
            self.report(node, problem.fix(node.remove().offered("Remove it")), cx);
        }
        Some(strategy)
    }

    /// Gives the strategy among single nodes.
    fn topology(&mut self, node: Node, labels: &Labels, cx: &mut Checker) -> Option<Strategy> {
        let (mut among_nodes, mut has_label) = (Some(Strategy::Pack), false);
        for entry in node.children().filter(|entry| labels.get(entry.key()).is_some()) {
            let strategy = choose(entry, cx);
            self.refused |= strategy.is_none();
            let message = match entry.key() {
                NODE_ID_LABEL => {
                    among_nodes = strategy;
                    continue;
                }
                "" => "A topology label needs a name.",
                _ if std::mem::replace(&mut has_label, true) => "Ray takes one topology label, and this is a second.",
                _ if matches!(strategy, None | Some(Strategy::StrictPack)) => continue,
                _ => "Under a topology label, Ray takes only STRICT_PACK.",
            };
            let help = "Give STRICT_PACK under one label, and any strategy under ray.io/node-id.";
            self.report(entry, TOPOLOGY.problem(Effect::Rejects, message, help), cx);
        }
        among_nodes
    }

    fn selectors(&mut self, list: Node, bundles: usize, cx: &mut Checker) -> Option<Vec<Labels>> {
        let selectors: Vec<Labels> = cx.list(list)?.filter_map(|node| self.selector(node, cx)).collect();
        let count = list.len();
        if bundles > 0 && bundles != count {
            let message = format!("The group needs one label selector for each bundle: {bundles}, not {count}.");
            self.report(
                list,
                SELECTOR_LIST.problem(Effect::Rejects, message, "Give {} for a bundle that may go anywhere."),
                cx,
            );
        }
        let models = || selectors.iter().map(|selector| selector.get(ACCELERATOR_LABEL));
        let rack_scale = models().find(|model| matches!(model, Some("GB200" | "GB300")));
        if rack_scale.is_some_and(|wanted| models().any(|model| model != wanted)) {
            let message = "One bundle selects a GB200 or a GB300, so Ray needs every bundle to select the same.";
            self.report(
                list,
                SELECTOR_LIST.problem(Effect::Rejects, message, "Give each the same ray.io/accelerator-type."),
                cx,
            );
        }
        (selectors.len() == count).then_some(selectors)
    }

    fn soft_target(&mut self, node: Node, id: &str, strategy: Option<Strategy>, cx: &mut Checker) {
        let is_nil = id.bytes().all(|byte| matches!(byte, b'f' | b'F'));
        let (message, help) = match strategy {
            Some(other) if other != Strategy::StrictPack => {
                ("A preferred node needs STRICT_PACK.", "Use that, or remove it.")
            }
            _ if id.len() == 56 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) && !is_nil => return,
            _ => ("This is not a node id, which is 56 hexadecimal digits.", "Copy a NodeID from `ray.nodes()`."),
        };
        self.report(node, STRATEGY.problem(Effect::Rejects, message, help), cx);
    }
}

fn choose(node: Node, cx: &mut Checker) -> Option<Strategy> {
    cx.one_of(node, &Strategy::ALL.map(|strategy| (strategy.as_str(), strategy)))
}
