//! The rules for a group that need no nodes.

use super::bundle::Reader;
use crate::check::{Checker, Shape, present};
use crate::ray::model::context::{Api, not_an_option, python};
use crate::ray::model::group::NODE_ID_LABEL;
use crate::ray::{Bundle, Labels, PlacementGroupCreationOptions as Group, Strategy};
use crate::report::{Effect, Example, Rule};
use crate::support::Scan;
use crate::tape::{Node, Tag};

const KIND: &str = "placement-group";
const NAMES: [&str; 7] =
    ["name", "bundles", "strategy", "lifetime", "bundleLabelSelector", "topologyStrategy", "softTargetNodeId"];
const GROUP: Shape<7> = Shape { noun: "a placement group", names: NAMES };
const PYTHON: &str = "Ray 2.61, util/placement_group.py";
const PLAIN: Example = Example::of(KIND, r#"{"bundles": [{"CPU": 1}], "strategy": "PACK"}"#);
const ACCELERATOR_LABEL: &str = "ray.io/accelerator-type";

pub(in crate::ray) const NO_BUNDLES: Rule = Rule {
    id: "ray/no-bundles",
    summary: "A group has no bundle.",
    explanation: "Both APIs refuse it.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [], "strategy": "PACK"}"#),
    good: PLAIN,
};

pub(in crate::ray) const STRATEGY: Rule = Rule {
    id: "ray/strategy",
    summary: "A group's strategy is missing, or clashes with another option.",
    explanation: "Java has no default strategy, and runs its UNRECOGNIZED as STRICT_SPREAD. Python takes a strategy or \
        a topology but not both, and a preferred node only with STRICT_PACK.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and util/placement_group.py",
    bad: Example::of(KIND, r#"{"bundles": [{"CPU": 1}]}"#),
    good: PLAIN,
};

pub(in crate::ray) const TOPOLOGY: Rule = Rule {
    id: "ray/topology",
    summary: "A topology is not one that Ray supports.",
    explanation: "It takes any strategy under `ray.io/node-id`, and STRICT_PACK under at most one other label.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "SPREAD"}}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}], "topologyStrategy": {"rack": "STRICT_PACK"}}"#),
};

pub(in crate::ray) const SELECTOR_LIST: Rule = Rule {
    id: "ray/selector-list",
    summary: "A group's label selectors do not go with its bundles, or with one another.",
    explanation: "There is one selector for each bundle. If one asks for a GB200 or a GB300, all must ask for the same.",
    upstream: PYTHON,
    bad: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}]}"#),
    good: python(KIND, r#"{"bundles": [{"CPU": 1}, {"CPU": 1}], "bundleLabelSelector": [{"zone": "a"}, {}]}"#),
};

impl Reader<'_> {
    /// `bundles` gets each bundle that can be read, even if the whole cannot.
    pub(in crate::ray) fn group(
        &mut self,
        node: Node,
        bundles: &mut Vec<Option<Bundle>>,
        cx: &mut Checker,
    ) -> Option<Group> {
        let mut fields = [None; 7];
        // A group of `alongside` also has `copies`.
        if node.parent().is_some_and(|list| list.key() == "alongside") {
            cx.gather(node, &GROUP.names, &mut fields)?;
        } else {
            fields = cx.fields(node, &GROUP)?;
        }
        for slot in fields.iter_mut().skip(3) {
            // A form has an empty list or map for an option that is not set.
            *slot = present(*slot).filter(|field| {
                !(cx.is_form(*field) && field.is_empty() && (field.is(Tag::List) || field.is(Tag::Map)))
            });
            if let (Some(field), Api::Java) = (*slot, self.api) {
                (*slot, self.refused) = (None, true);
                cx.report_key(
                    field,
                    not_an_option(field, "Ray's Java API", "Remove it, or check with api: \"python\"."),
                );
            }
        }
        let [name, list, strategy, lifetime, selectors, topology, target] = fields;
        let mut group = Group::default();
        // A name or a lifetime that is computed at run time does not keep the group from being placed.
        let errors = cx.errors();
        let name = match (name, self.api) {
            (None, Api::Python) => Some(""),
            (Some(name), Api::Python) => cx.string(name),
            (name, Api::Java) => present(name).and_then(|name| cx.string(name)),
        };
        group.name = name.map(str::to_owned);
        group.lifetime = lifetime.and_then(|lifetime| cx.choice(lifetime, &["detached"])).map(|_| "detached".into());
        let id = target.and_then(|target| cx.string(target)).filter(|id| !id.is_empty());
        group.soft_target_node_id = id.map(str::to_owned);
        self.refused |= cx.errors() > errors;

        let list = cx.required(node, list, "bundles").filter(|&list| cx.list(list).is_some());
        if let Some(list) = list {
            *bundles = self.bundles(list, cx);
            if bundles.is_empty() {
                self.report(
                    list,
                    NO_BUNDLES.problem(Effect::Rejects, "A group needs at least one bundle.", "Add a bundle."),
                    cx,
                );
            }
        }
        let mut strategy = self.strategy(node, present(strategy), topology.is_some(), cx);
        if let Some(topology) = topology {
            group.topology_strategy = Labels::read(topology, cx);
            strategy = group.topology_strategy.as_ref().and_then(|labels| self.topology(topology, labels, cx));
        }
        if let (Some(target), Some(id)) = (target, id) {
            self.soft_target(target, id, strategy, cx);
        }
        if let Some(selectors) = selectors {
            group.bundle_label_selector = self.selectors(selectors, bundles.len(), cx)?;
        }
        group.strategy = list.and(strategy)?;
        for bundle in bundles {
            group.bundles.push(bundle.clone()?);
        }
        Some(group)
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
        for entry in node.children() {
            let (key, Some(_)) = (entry.key(), labels.get(entry.key())) else { continue };
            let strategy = choose(entry, cx);
            self.refused |= strategy.is_none();
            let message = match key {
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
        let mut selectors = vec![];
        for node in cx.list(list)? {
            if let Some(selector) = self.selector(node, cx) {
                selectors.push(selector);
            }
        }
        let count = list.len();
        if bundles > 0 && bundles != count {
            let message = format!("The group needs one label selector for each bundle: {bundles}, not {count}.");
            self.report(
                list,
                SELECTOR_LIST.problem(Effect::Rejects, message, "Give {} for a bundle that may go anywhere."),
                cx,
            );
        }
        let model =
            |selector: &Labels| selector.get(ACCELERATOR_LABEL).map(|model| (model == "GB200", model == "GB300"));
        let first = selectors.first().and_then(model);
        let asks_for_one = |selector: &Labels| matches!(model(selector), Some((true, _) | (_, true)));
        if selectors.iter().any(asks_for_one) && selectors.iter().any(|selector| model(selector) != first) {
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
        let is_nil = id.is_all(|byte| matches!(byte, b'f' | b'F'));
        let (message, help) = match strategy {
            Some(other) if other != Strategy::StrictPack => {
                ("A preferred node needs STRICT_PACK.", "Use that, or remove it.")
            }
            _ if id.len() == 56 && id.is_all(|byte| byte.is_ascii_hexdigit()) && !is_nil => return,
            _ => ("This is not a node id, which is 56 hexadecimal digits.", "Copy a NodeID from `ray.nodes()`."),
        };
        self.report(node, STRATEGY.problem(Effect::Rejects, message, help), cx);
    }
}

fn choose(node: Node, cx: &mut Checker) -> Option<Strategy> {
    Strategy::ALL.get(cx.choice(node, &["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"])?).copied()
}
