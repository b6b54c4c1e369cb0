//! Whether a call finds room: in the bundle that it names, or on some node.

use super::bundle::Reader;
use super::entries::Entry;
use crate::check::Checker;
use crate::ray::model::call::CallOutcome;
use crate::ray::model::context::{Api, Target, python};
use crate::ray::model::quantity::to_amount;
use crate::ray::model::words::Worded;
use crate::ray::placement::{About, Case, GroupOutcome, Scenario};
use crate::ray::placing::{item, place};
use crate::ray::{Bundle, CallOptions, NodeGroup, PlacementGroupCreationOptions as Group, Strategy};
use crate::report::{Effect, Example, Fix, Problem, Rule};
use crate::tape::Node;

const KIND: &str = "call-options";
const MOST_BUNDLES_COMPARED: usize = 64;

pub(in crate::ray) const BUNDLE_INDEX: Rule = Rule {
    id: "ray/bundle-index",
    summary: "A call's bundle index names no bundle, or leaves to chance a choice that matters.",
    explanation: "The index is -1 for any bundle, or that of a bundle of the call's group. Java checks it only for \
        actors: a task with one too large waits, and one below -1 aborts the JVM. With -1, an actor may take a larger \
        bundle than it needs, and keep it from the actor that it was meant for.",
    upstream: "Ray 2.61, util/placement_group.py and AbstractRayRuntime.java",
    bad: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 1}"#),
    good: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 0}"#),
};

pub(in crate::ray) const CALL_EXCEEDS_BUNDLE: Rule = Rule {
    id: "ray/call-exceeds-bundle",
    summary: "A call asks for more than its bundle has.",
    explanation: "Python refuses a call that fits no bundle, counting its default of one CPU, but does not look at the \
        index. Java compares nothing. A call that Ray lets through waits for ever.",
    upstream: "Ray 2.61, util/placement_group.py",
    bad: python(KIND, r#"{"resources": {"disk": 1}, "group": {"bundles": [{"disk": 1}]}}"#),
    good: python(KIND, r#"{"resources": {"disk": 1, "CPU": 0}, "group": {"bundles": [{"disk": 1}]}}"#),
};

pub(in crate::ray) const SELECTOR_IN_GROUP: Rule = Rule {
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

/// A call that has been read, with the places where its parts are written.
pub(in crate::ray) struct Call<'n> {
    pub options: CallOptions,
    pub target: Target,
    pub node: Node<'n>,
    /// Whether a problem with its own quantities already says that it never runs.
    pub settled: bool,
}

/// The first resource of which the demand wants more than the bundle holds. Python's own test does not cut them.
pub(in crate::ray) fn excess<'a>(demand: &'a Bundle, bundle: &Bundle, uncut: bool) -> Option<Worded<'a>> {
    let exceeds = |&(name, asked): &(&str, f64)| match name {
        "bundle" => false,
        _ if uncut => asked > bundle.get(name).unwrap_or(0.0),
        _ => to_amount(asked) > bundle.amount(name).max(0),
    };
    demand.iter().find(exceeds).map(|(name, asked)| Worded(name, asked))
}

/// The fix that makes a bundle of a group large enough.
pub(in crate::ray) fn raise(group: Option<Node>, index: usize, wanted: Worded) -> Option<Fix> {
    Entry::put(item(group?, "bundles", index)?, wanted.0, wanted.1).offered(format!("Raise bundle {index} to {wanted}"))
}

impl Call<'_> {
    pub fn check_fit(&self, reader: &Reader, cx: &mut Checker) -> CallOutcome {
        let mut demand = self.options.resources.clone();
        if reader.api == Api::Python && demand.get("CPU").is_none() {
            demand.set("CPU", 1.0);
        }
        let judged = self.check_index(reader.api, cx) && !self.settled;
        let Some(group) = self.options.group() else {
            if let (Some(nodes), false) = (reader.nodes, self.settled) {
                self.check_nodes(&demand, nodes, cx);
            }
            return CallOutcome { demand, fits_bundles: None };
        };
        let mut fitting = vec![];
        for (index, bundle) in group.bundles().iter().enumerate() {
            if excess(&demand, bundle, false).is_none() {
                fitting.push(index as u32);
            }
        }
        if !reader.refused {
            let has_room = judged && self.check_bundles(&demand, group, &fitting, reader.api, cx);
            if let Some(nodes) = reader.nodes {
                let (mut scenario, mut outcome) = (Scenario::of(group, nodes), GroupOutcome::default());
                scenario
                    .submissions
                    .iter_mut()
                    .for_each(|one| (one.node, one.hung) = (self.node.get("group"), &reader.hung));
                place(scenario, &mut outcome, cx);
                if has_room && outcome.assignment.is_some() {
                    self.check_selector(group, &fitting, nodes, cx);
                }
            }
        }
        CallOutcome { demand, fits_bundles: Some(fitting) }
    }

    fn index(&self) -> Option<usize> {
        usize::try_from(self.options.bundle_index).ok()
    }

    /// Tells whether the index is sound.
    fn check_index(&self, api: Api, cx: &mut Checker) -> bool {
        let (index, count) = (self.options.bundle_index, self.options.group().map(|group| group.bundles().len()));
        let (effect, reason) = match (count, api, self.target) {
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
        let mut problem =
            BUNDLE_INDEX.problem(effect, format!("There is no bundle {index}: {reason}."), "Give a group, or -1.");
        if let Some(count) = count {
            problem.help = format!("Give an index from 0 to {}, or -1 for any bundle.", count - 1).into();
        }
        let fix = self.node.put("bundleIndex", -1).titled("Change to -1", effect == Effect::Changes);
        cx.report_field(self.node, "bundleIndex", problem.fix(fix));
        false
    }

    /// Tells whether the call has room in its group.
    fn check_bundles(&self, demand: &Bundle, group: &Group, fitting: &[u32], api: Api, cx: &mut Checker) -> bool {
        let bundles = group.bundles();
        let refused = api == Api::Python && bundles.iter().all(|bundle| excess(demand, bundle, true).is_some());
        if !refused && self.index().map_or(!fitting.is_empty(), |index| fitting.contains(&(index as u32))) {
            let bundle = |index: Option<&u32>| bundles.get(*index? as usize);
            let unlike = fitting.iter().any(|index| bundle(Some(index)) != bundle(fitting.first()));
            if unlike && self.index().is_none() && self.target == Target::Actor {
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
        let somewhere = |(name, asked)| bundles.iter().any(|bundle| to_amount(asked) <= bundle.amount(name));
        if api == Api::Java && self.index().is_none() && demand.iter().all(somewhere) {
            let effect = match group.strategy() {
                Strategy::StrictPack => return true,
                Strategy::StrictSpread => Effect::Hangs,
                _ => Effect::Unknown,
            };
            let message = "No one bundle has all that the call asks for, so it runs only if several share a node.";
            let problem =
                CALL_EXCEEDS_BUNDLE.problem(effect, message, "Put all of it in one bundle, or use STRICT_PACK.");
            cx.report_field(self.node, "resources", problem);
        } else {
            let largest = (0..bundles.len()).min_by_key(|&index| bundles.get(index));
            self.report_excess(demand, bundles, self.index().or(largest).unwrap_or(0), refused, cx);
        }
        false
    }

    fn report_excess(&self, demand: &Bundle, bundles: &[Bundle], index: usize, refused: bool, cx: &mut Checker) {
        let Some(bundle) = bundles.get(index) else { return };
        let Some(wanted @ Worded(name, _)) = excess(demand, bundle, refused) else { return };
        let (noun, has) = (self.target.noun(), Worded(name, bundle.get(name).unwrap_or(0.0).max(0.0)));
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
        let mut problem = CALL_EXCEEDS_BUNDLE.problem(effect, message, format!("Give the bundle {wanted}, or {less}."));
        problem = problem.fix(raise(self.node.get("group"), index, wanted));
        if let (true, Some(resources)) = (by_default, self.node.get("resources")) {
            problem = problem.fix(Entry::put(resources, name, 0.0).offered("Ask for no CPU"));
        }
        self.report_resource(name, problem, cx);
    }

    fn report_resource(&self, name: &str, problem: Problem, cx: &mut Checker) {
        let entry = self.node.get("resources").and_then(|resources| Entry::find(resources, name));
        let keyword = self.node.get("acceleratorType").filter(|_| name.starts_with("accelerator_type:"));
        match entry.or(keyword) {
            Some(node) => cx.report(node, problem),
            None => cx.report_field(self.node, "resources", problem),
        }
    }

    /// Outside a group, a call is placed as a group of one bundle would be.
    fn check_nodes(&self, demand: &Bundle, nodes: &[NodeGroup], cx: &mut Checker) {
        let mut group = Group::default();
        group.bundles.push(demand.clone());
        group.bundle_label_selector.push(self.options.label_selector.clone());
        Case::new(&Scenario::of(&group, nodes)).explain(Some(self.target.noun()), &mut |about, mut problem, _| {
            match about {
                About::Bundle(_, Some(name)) => {
                    if self.options.resources.get(name).is_none() {
                        problem.help = "That CPU is Python's default. Set num_cpus=0 if the call needs none.".into();
                    }
                    self.report_resource(name, problem, cx);
                }
                About::Selector(_) => cx.report_field(self.node, "labelSelector", problem),
                _ => cx.report_field(self.node, "resources", problem),
            }
        });
    }

    /// Compares the call's selector with every node that one of its bundles could be given.
    fn check_selector(&self, group: &Group, fitting: &[u32], nodes: &[NodeGroup], cx: &mut Checker) {
        let named = self.index().map(|index| [index as u32]);
        let (mut may_run, mut may_wait) = (false, false);
        for &index in named.as_ref().map_or(fitting, |named| named).iter().take(MOST_BUNDLES_COMPARED) {
            let (bundle, own) =
                (group.bundles().get(index as usize), group.bundle_label_selector().get(index as usize));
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
            cx.report_field(self.node, "labelSelector", problem);
        }
    }
}
