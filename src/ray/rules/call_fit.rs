//! Whether a call finds room in the bundles of its group.

use super::ReadCall;
use super::Reader;
use super::api::python;
use super::entries::Entry;
use crate::check::Checker;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::Target;
use crate::ray::model::context::Api;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::{ACCELERATOR, NodeGroup};
use crate::ray::model::quantity::amount;
use crate::ray::model::strategy::Strategy;
use crate::ray::model::words::Worded;
use crate::report::{Effect, Example, Fix, Problem, Rule};
use crate::tape::Node;

const KIND: &str = "call-options";
const MOST_BUNDLES_COMPARED: usize = 64;

pub const BUNDLE_INDEX: Rule = Rule {
    id: "ray/bundle-index",
    summary: "A call's bundle index names no bundle, or leaves to chance a choice that matters.",
    explanation: "The index is -1 for any bundle, or that of a bundle of the call's group. Java checks it only for \
        actors: a task with one too large waits, and one below -1 aborts the JVM. With -1, an actor may take a larger \
        bundle than it needs, and keep it from the actor that it was meant for.",
    upstream: "Ray 2.61, util/placement_group.py and AbstractRayRuntime.java",
    bad: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 1}"#),
    good: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 0}"#),
};

pub const CALL_EXCEEDS_BUNDLE: Rule = Rule {
    id: "ray/call-exceeds-bundle",
    summary: "A call asks for more than its bundle has.",
    explanation: "Python refuses a call that fits no bundle, counting its default of one CPU, but does not look at the \
        index. Java compares nothing. A call that Ray lets through waits for ever.",
    upstream: "Ray 2.61, util/placement_group.py",
    bad: python(KIND, r#"{"resources": {"disk": 1}, "group": {"bundles": [{"disk": 1}]}}"#),
    good: python(KIND, r#"{"resources": {"disk": 1, "CPU": 0}, "group": {"bundles": [{"disk": 1}]}}"#),
};

pub const SELECTOR_IN_GROUP: Rule = Rule {
    id: "ray/selector-in-group",
    summary: "A call's label selector may rule out the node of its bundle.",
    explanation: "Ray places the group without regard to the selectors of the calls that will run in it.",
    upstream: "Ray 2.61, bundle_scheduling_policy.cc",
    bad: Example::of(KIND, r#"{"labelSelector": {"zone": "b"}, "group": {"bundles": [{"CPU": 1}]}}"#).given(ZONES),
    good: Example::of(KIND, r#"{"labelSelector": {"zone": "b"}, "group": {"bundles": [{"CPU": 1}], "bundleLabelSelector": [{"zone": "b"}]}}"#)
        .given(ZONES),
};
const ZONES: &str =
    r#"{"api": "python", "nodes": [{"resources": {"CPU": 4}}, {"resources": {"CPU": 2}, "labels": {"zone": "b"}}]}"#;

/// The fix that makes a bundle of a group large enough.
fn raise(group: Node, index: usize, wanted: Worded) -> Option<Fix> {
    let bundle = group.get("bundles")?.children().nth(index)?;
    Entry::put(bundle, wanted.0, wanted.1).offered(format!("Raise bundle {index} to {wanted}"))
}

/// What to say in place of raising a bundle, if no node would then hold it.
fn too_large_to_raise(bundle: &Bundle, wanted: Worded, nodes: Option<&[NodeGroup]>) -> Option<String> {
    let raised = bundle.clone().with(wanted.0, wanted.1);
    let is_held = nodes?.iter().any(|node| node.count > 0 && node.holds(&raised));
    (!is_held).then(|| {
        format!("No node would hold a bundle of {raised}. Ask for less, or add a larger node and enlarge the bundle.")
    })
}

/// Tells whether `first`, which is bundle 0 of the group, has room for the actor of a Serve replica.
pub fn check_replica_actor(
    actor: &Bundle,
    first: &Bundle,
    group: Node,
    nodes: Option<&[NodeGroup]>,
    cx: &mut Checker,
) -> bool {
    let Some((name, asked)) = actor.excess_over(first) else { return true };
    let wanted = Worded(name, asked);
    let message = format!("The actor that goes in bundle 0 needs {wanted}, which is more than that bundle has.");
    let problem = match too_large_to_raise(first, wanted, nodes) {
        Some(help) => CALL_EXCEEDS_BUNDLE.problem(Effect::Rejects, message, help),
        None => CALL_EXCEEDS_BUNDLE
            .problem(Effect::Rejects, message, "Enlarge the bundle, or ask for less.")
            .fix(raise(group, 0, wanted)),
    };
    let bundle = group.get("bundles").and_then(|bundles| bundles.children().next());
    cx.report(bundle.unwrap_or(group), problem);
    false
}

impl ReadCall<'_> {
    /// What the call needs in order to start.
    pub fn demand(&self, api: Api) -> Bundle {
        let asked = self.options.resources.clone();
        if api == Api::Python && asked.get("CPU").is_none() { asked.with("CPU", 1.0) } else { asked }
    }

    /// The indexes of the bundles of its group that are large enough.
    pub fn fitting_bundles(&self, demand: &Bundle) -> Vec<usize> {
        let bundles = self.options.group.iter().flat_map(|group| &group.bundles).enumerate();
        bundles.filter(|(_, bundle)| demand.scheduled_excess_over(bundle).is_none()).map(|(index, _)| index).collect()
    }

    /// Checks its index and its group's bundles, and tells whether it has room in one.
    pub fn check_in_group(&self, reader: &Reader, cx: &mut Checker) -> bool {
        let is_judged = self.check_index(reader.api, cx) && !reader.refused && !self.never_runs;
        let Some(group) = self.options.group.as_ref().filter(|_| is_judged) else { return false };
        let demand = self.demand(reader.api);
        self.check_bundles(&demand, group, &self.fitting_bundles(&demand), reader, cx)
    }

    fn index(&self) -> Option<usize> {
        usize::try_from(self.options.bundle_index).ok()
    }

    /// Tells whether the index is sound.
    fn check_index(&self, api: Api, cx: &mut Checker) -> bool {
        let (index, count) = (self.options.bundle_index, self.options.group.as_ref().map(|group| group.bundles.len()));
        let (effect, reason) = match (count, api, self.options.target) {
            _ if index == -1 || count.is_some() && self.index().is_some_and(|index| Some(index) < count) => {
                return true;
            }
            (Some(0), ..) => return false,
            (None, Api::Python, _) => (Effect::Rejects, "the call has no group"),
            (None, ..) if index == 0 => return true,
            (None, ..) => (Effect::Changes, "the call has no group, so Ray ignores the index"),
            (_, Api::Java, Target::Task) if index < 0 => (Effect::Crashes, "an index below -1 aborts the JVM"),
            (_, Api::Java, Target::Task) => (Effect::Hangs, "Java does not check, so the task waits for ever"),
            _ => (Effect::Rejects, "Ray refuses the call"),
        };
        let help = match count {
            Some(count) => format!("Give an index from 0 to {}, or -1 for any bundle.", count - 1),
            None => "Give a group, or -1.".into(),
        };
        let problem = BUNDLE_INDEX.problem(effect, format!("There is no bundle {index}: {reason}."), help);
        // Where Ray ignores the index, -1 means the same.
        let fix = self.node.put("bundleIndex", -1).titled("Change to -1", effect == Effect::Changes);
        cx.report_field(self.node, "bundleIndex", problem.fix(fix));
        false
    }

    /// Tells whether the call has room in its group.
    fn check_bundles(
        &self,
        demand: &Bundle,
        group: &Group,
        fitting: &[usize],
        reader: &Reader,
        cx: &mut Checker,
    ) -> bool {
        let (bundles, api) = (&group.bundles, reader.api);
        let refused = api == Api::Python && bundles.iter().all(|bundle| demand.excess_over(bundle).is_some());
        if !refused && self.index().map_or(!fitting.is_empty(), |index| fitting.contains(&index)) {
            let mut candidates = fitting.iter().map(|&index| bundles.get(index));
            let unlike = candidates.next().is_some_and(|first| candidates.any(|other| other != first));
            if unlike && self.index().is_none() && self.options.target == Target::Actor {
                let message =
                    "With no index, the actor may take any of several unlike bundles, and starve a larger one.";
                cx.report_field(
                    self.node,
                    "bundleIndex",
                    BUNDLE_INDEX.problem(Effect::None, message, "Name its bundle."),
                );
            }
            return true;
        }
        // With -1, Java can draw each resource from another bundle, as long as those share a node.
        let somewhere = |(name, asked)| bundles.iter().any(|bundle| amount(asked) <= bundle.amount(name));
        if api == Api::Java && self.index().is_none() && demand.iter().all(somewhere) {
            let effect = match group.strategy {
                Strategy::StrictPack => return true,
                Strategy::StrictSpread => Effect::Hangs,
                _ => Effect::Unknown,
            };
            let message = "No one bundle has all that the call asks for, so it runs only if several share a node.";
            let problem =
                CALL_EXCEEDS_BUNDLE.problem(effect, message, "Put all of it in one bundle, or use STRICT_PACK.");
            cx.report_field(self.node, "resources", problem.waiting());
        } else {
            let largest = (0..bundles.len()).min_by_key(|&index| bundles.get(index));
            self.report_excess(demand, bundles, self.index().or(largest).unwrap_or(0), refused, reader.nodes, cx);
        }
        false
    }

    fn report_excess(
        &self,
        demand: &Bundle,
        bundles: &[Bundle],
        index: usize,
        refused: bool,
        nodes: Option<&[NodeGroup]>,
        cx: &mut Checker,
    ) {
        let Some(bundle) = bundles.get(index) else { return };
        let excess = if refused { demand.excess_over(bundle) } else { demand.scheduled_excess_over(bundle) };
        let Some((name, asked)) = excess else { return };
        let wanted = Worded(name, asked);
        let (noun, has) = (self.options.target.noun(), Worded(name, bundle.get(name).unwrap_or(0.0).max(0.0)));
        let by_default = self.options.resources.get(name).is_none();
        let (verb, why, less) = match by_default {
            true => ("also wants", ", Python's default", "set num_cpus=0"),
            false => ("asks for", "", "ask for less"),
        };
        let (effect, result) = match refused {
            true => (Effect::Rejects, "No bundle is large enough, so Ray refuses it"),
            false => (Effect::Hangs, "Ray takes it, and it waits for ever"),
        };
        let message = format!("The {noun} {verb} {wanted}{why}, and bundle {index} has {has}. {result}.");
        let mut problem = match too_large_to_raise(bundle, wanted, nodes) {
            Some(help) => CALL_EXCEEDS_BUNDLE.problem(effect, message, help),
            None => CALL_EXCEEDS_BUNDLE
                .problem(effect, message, format!("Give the bundle {wanted}, or {less}."))
                .fix(self.node.get("group").and_then(|group| raise(group, index, wanted))),
        };
        if let (true, Some(resources)) = (by_default, self.node.get("resources")) {
            problem = problem.fix(Entry::put(resources, name, 0.0).offered("Ask for no CPU"));
        }
        self.report_resource(name, problem, cx);
    }

    /// Reports a problem at the place where the call asks for a resource.
    pub fn report_resource(&self, name: &str, problem: Problem, cx: &mut Checker) {
        let entry = self.node.get("resources").and_then(|resources| Entry::find(resources, name));
        let keyword = self.node.get("acceleratorType").filter(|_| name.starts_with(ACCELERATOR));
        match entry.or(keyword) {
            Some(node) => cx.report(node, problem),
            None => cx.report_field(self.node, "resources", problem),
        }
    }

    /// Compares the call's selector with every node that one of its bundles could be given.
    pub fn check_selector(&self, group: &Group, fitting: &[usize], nodes: &[NodeGroup], cx: &mut Checker) {
        if self.options.label_selector.is_empty() {
            return;
        }
        let named = self.index().map(|index| [index]);
        let (mut may_run, mut may_wait) = (false, false);
        for &index in named.as_ref().map_or(fitting, |named| named).iter().take(MOST_BUNDLES_COMPARED) {
            let (bundle, own) = (group.bundles.get(index), group.bundle_label_selector.get(index));
            for node in nodes {
                let ruled_out = own.is_some_and(|own| node.matches(own) == Some(false));
                if node.count > 0 && !ruled_out && bundle.is_some_and(|bundle| node.holds(bundle)) {
                    let matches = node.matches(&self.options.label_selector);
                    (may_run, may_wait) = (may_run || matches != Some(false), may_wait || matches != Some(true));
                }
            }
        }
        if may_wait {
            let (effect, message) = match may_run {
                true => (Effect::Unknown, "The call's bundle may be placed on a node that its selector rules out."),
                false => (Effect::Hangs, "The selector rules out every node that the call's bundle can be placed on."),
            };
            let problem =
                SELECTOR_IN_GROUP.problem(effect, message, "Put the selector on the bundle, in bundle_label_selector.");
            cx.report_field(self.node, "labelSelector", problem.waiting());
        }
    }
}
