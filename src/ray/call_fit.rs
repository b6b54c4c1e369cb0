//! Whether a call finds room: in the bundle that it names, or on some node.

use super::bundle_check::Reader;
use super::call::CallOutcome;
use super::call_quantities::Sources;
use super::context::{Api, Target, python};
use super::entries::Entry;

use super::placement::{About, Case, Scenario};
use super::placing::{Member, place};
use super::quantity::{amount, worded};
use super::{Bundle, CallOptions, NodeGroup, PlacementGroupCreationOptions as Group, Strategy};
use crate::check::Checker;
use crate::report::wording::{counted, named, numeral};
use crate::report::{Effect, Example, Problem, Rule, Value};
use crate::syntax::Node;

const KIND: &str = "call-options";

pub(super) const BUNDLE_INDEX: Rule = Rule {
    id: "ray/bundle-index",
    summary: "A call's bundle index names no bundle, or leaves to chance a choice that matters.",
    explanation: "The index is -1 for any bundle, or that of a bundle of the call's group. Java checks it only for \
        actors: a task with one too large waits, and one below -1 aborts the JVM. With -1, an actor may take a larger \
        bundle than it needs, and keep it from the actor that it was meant for.",
    upstream: "Ray 2.61, util/placement_group.py and AbstractRayRuntime.java",
    bad: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 1}"#),
    good: python(KIND, r#"{"group": {"bundles": [{"CPU": 1}]}, "bundleIndex": 0}"#),
};

pub(super) const CALL_EXCEEDS_BUNDLE: Rule = Rule {
    id: "ray/call-exceeds-bundle",
    summary: "A call asks for more than its bundle has.",
    explanation: "Python refuses a call that fits no bundle, counting its default of one CPU, but does not look at the \
        index. Java compares nothing. A call that Ray lets through waits for ever.",
    upstream: "Ray 2.61, util/placement_group.py",
    bad: python(KIND, r#"{"resources": {"disk": 1}, "group": {"bundles": [{"disk": 1}]}}"#),
    good: python(KIND, r#"{"resources": {"disk": 1, "CPU": 0}, "group": {"bundles": [{"disk": 1}]}}"#),
};

pub(super) const SELECTOR_IN_GROUP: Rule = Rule {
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
pub(super) struct Call<'n> {
    pub options: CallOptions,
    pub target: Target,
    pub node: Node<'n>,
    pub sources: Sources<'n>,
    pub group_node: Option<Node<'n>>,
    /// Whether a problem with its own quantities already says that it never runs.
    pub settled: bool,
}

/// The first resource of which the demand wants more than the bundle holds. Python's own test does not cut them.
pub(super) fn excess<'a>(demand: &'a Bundle, bundle: &Bundle, uncut: bool) -> Option<(&'a str, f64)> {
    demand.iter().find(|&(name, asked)| match name {
        "bundle" => false,
        _ if uncut => asked > bundle.get(name).unwrap_or(0.0),
        _ => amount(asked) > bundle.amount(name).max(0),
    })
}

impl Call<'_> {
    pub fn check_fit(&self, reader: &Reader, cx: &mut Checker) -> CallOutcome {
        let mut demand = self.options.resources.clone();
        if reader.api == Api::Python && demand.get("CPU").is_none() {
            demand.set("CPU", 1.0);
        }
        let index_is_sound = self.check_index(reader.api, cx);
        let Some((group, group_node)) = self.options.group().zip(self.group_node) else {
            if let Some(nodes) = reader.nodes.filter(|_| !self.settled) {
                self.check_nodes(&demand, nodes, cx);
            }
            return CallOutcome { demand, fits_bundles: None };
        };
        let fitting = group.bundles().iter().zip(0..).filter(|(bundle, _)| excess(&demand, bundle, false).is_none());
        let fitting: Vec<u32> = fitting.map(|(_, index)| index).collect();
        if !reader.refused {
            let member = Member { group, node: Some(group_node), copies: 1, id: 0, hung: &reader.hung };
            let homes = reader.nodes.and_then(|nodes| place(&[member], nodes, cx).assignment);
            if index_is_sound
                && !self.settled
                && self.check_bundles(&demand, group, &fitting, reader.api, homes.as_deref(), cx)
            {
                reader
                    .nodes
                    .filter(|_| homes.is_some())
                    .inspect(|nodes| self.check_selector(group, &fitting, nodes, cx));
            }
        }
        CallOutcome { demand, fits_bundles: Some(fitting) }
    }

    fn index(&self) -> Option<usize> {
        usize::try_from(self.options.bundle_index).ok()
    }

    fn check_index(&self, api: Api, cx: &mut Checker) -> bool {
        let (index, count) = (self.options.bundle_index, self.options.group().map(|group| group.bundles().len()));
        let (effect, message) = match count {
            _ if index == -1 => return true,
            None if api == Api::Python => {
                (Effect::Rejects, format!("The bundle index is {index}, but there is no group."))
            }
            None if index == 0 => return true,
            None => (Effect::Changes, format!("Ray ignores the bundle index {index}, since there is no group.")),
            Some(count) if count == 0 || self.index().is_some_and(|index| index < count) => return count > 0,
            Some(count) => {
                let (effect, result) = match (api, self.target) {
                    (Api::Java, Target::Task) if index < 0 => (Effect::Crashes, ", which aborts the JVM"),
                    (Api::Java, Target::Task) => (Effect::Hangs, ", so the task waits for ever"),
                    _ => (Effect::Rejects, ""),
                };
                (effect, format!("There is no bundle {index} in a group of {}{result}.", counted(count, "bundle")))
            }
        };
        let help = count.map_or("Remove the index, or give a group.".to_owned(), |count| {
            format!("Give an index from 0 to {}, or -1 for any bundle.", count - 1)
        });
        let fix = self.node.put("bundleIndex", -1).titled("Change to -1".into(), effect == Effect::Changes);
        cx.report_field(self.node, "bundleIndex", BUNDLE_INDEX.problem(effect, message, help).fix(fix));
        false
    }

    /// Tells whether the call has room in its group.
    fn check_bundles(
        &self,
        demand: &Bundle,
        group: &Group,
        fitting: &[u32],
        api: Api,
        homes: Option<&[u64]>,
        cx: &mut Checker,
    ) -> bool {
        let bundles = group.bundles();
        let refused = api == Api::Python && bundles.iter().all(|bundle| excess(demand, bundle, true).is_some());
        if !refused && self.index().map_or(!fitting.is_empty(), |index| fitting.contains(&(index as u32))) {
            let mut candidates = fitting.iter().filter_map(|&index| bundles.get(index as usize));
            let first = candidates.next().filter(|_| self.index().is_none() && self.target == Target::Actor);
            if first.is_some_and(|first| candidates.any(|other| other != first)) {
                let message =
                    "With no index, the actor may take any of several unlike bundles, and starve a larger actor.";
                cx.report_field(
                    self.node,
                    "bundleIndex",
                    BUNDLE_INDEX.problem(Effect::None, message, "Name its bundle."),
                );
            }
            return true;
        }
        if api == Api::Java
            && self.index().is_none()
            && let Some(effect) = self.across_bundles(demand, group, homes)
        {
            let Some(effect) = effect else { return true };
            let message = "No one bundle has all that the call asks for, so it runs only if several share a node.";
            let problem =
                CALL_EXCEEDS_BUNDLE.problem(effect, message, "Put all of it in one bundle, or use STRICT_PACK.");
            cx.report_field(self.node, "resources", problem);
            return false;
        }
        // With no index, speak of the bundle that comes nearest.
        let shortfalls =
            |bundle: &Bundle| demand.iter().filter(|&(name, asked)| asked > bundle.get(name).unwrap_or(0.0)).count();
        let nearest = bundles.iter().enumerate().min_by_key(|&(_, bundle)| (shortfalls(bundle), bundle));
        let index = self.index().or(nearest.map(|nearest| nearest.0)).unwrap_or(0);
        if let Some(bundle) = bundles.get(index)
            && let Some((name, asked)) = excess(demand, bundle, refused)
        {
            self.report_excess((name, asked), (index, bundle), refused, fitting.first().filter(|_| !refused), cx);
        }
        false
    }

    /// If each resource is in some bundle, which is all that Java's -1 needs of bundles on one node: the effect, if any.
    fn across_bundles(&self, demand: &Bundle, group: &Group, homes: Option<&[u64]>) -> Option<Option<Effect>> {
        let supplied_by = |among: &dyn Fn(usize) -> bool| {
            let bundles = || group.bundles().iter().enumerate().filter(|&(index, _)| among(index));
            demand.iter().all(|(name, asked)| bundles().any(|(_, bundle)| amount(asked) <= bundle.amount(name)))
        };
        let shared =
            |homes: &[u64]| homes.iter().take(64).any(|home| supplied_by(&|index| homes.get(index) == Some(home)));
        supplied_by(&|_| true).then(|| match group.strategy() {
            Strategy::StrictPack => None,
            Strategy::StrictSpread => Some(Effect::Hangs),
            _ if homes.is_some_and(shared) => None,
            _ => Some(Effect::Unknown),
        })
    }

    fn report_excess(
        &self,
        (name, asked): (&str, f64),
        (index, bundle): (usize, &Bundle),
        refused: bool,
        other: Option<&u32>,
        cx: &mut Checker,
    ) {
        let by_default = self.options.resources.get(name).is_none();
        let (noun, wanted) = (self.target.noun(), worded(name, asked));
        let has = bundle.get(name).filter(|&has| has > 0.0);
        let has_words = has.map_or_else(|| format!("no {}", named(name)), |has| format!("only {}", worded(name, has)));
        let asks =
            if by_default { format!("also wants {wanted}, Python's default") } else { format!("asks for {wanted}") };
        let result = if refused {
            "No bundle is large enough, so Ray refuses it"
        } else {
            "Ray takes it, and it waits for ever"
        };
        let message = format!("The {noun} {asks}, and bundle {index} has {has_words}. {result}.");
        let help = match other {
            Some(other) => format!("Bundle {other} is large enough."),
            None if by_default => format!("Give the bundle {wanted}, or set num_cpus={}.", numeral(has.unwrap_or(0.0))),
            None => format!("Give the bundle {wanted}, or ask for less."),
        };
        let written = self.group_node.and_then(|group| group.get("bundles")?.children().nth(index));
        let enlarge = written.map(|node| Entry::put(node, name, asked, cx));
        let lower = match self.sources.resources {
            Some(resources) => Entry::put(resources, name, has.unwrap_or(0.0), cx),
            None => self.node.put("resources", Value::map([(name, has.unwrap_or(0.0).into())])),
        };
        let problem =
            CALL_EXCEEDS_BUNDLE
                .problem(if refused { Effect::Rejects } else { Effect::Hangs }, message, help)
                .fix(other.and_then(|&other| {
                    self.node.put("bundleIndex", other as usize).offered(format!("Use bundle {other}"))
                }))
                .fix(enlarge.and_then(|change| change.offered(format!("Raise bundle {index} to {wanted}"))))
                .fix(lower.offered(format!("Ask for {}", worded(name, has.unwrap_or(0.0)))).filter(|_| name == "CPU"));
        self.report_resource(name, problem, cx);
    }

    fn report_resource(&self, name: &str, problem: Problem, cx: &mut Checker) {
        let maps = [self.sources.resources, self.sources.custom].into_iter().flatten();
        let entry = maps.filter_map(|map| Entry::find(map, name, cx)).next_back().map(|entry| entry.quantity);
        match entry.or(self.sources.accelerator.filter(|_| name.starts_with("accelerator_type:"))) {
            Some(node) => cx.report(node, problem),
            None => cx.report_field(self.node, "resources", problem),
        }
    }

    /// Outside a group, a call is placed as a group of one bundle would be.
    fn check_nodes(&self, demand: &Bundle, nodes: &[NodeGroup], cx: &mut Checker) {
        let selectors = vec![self.options.label_selector.clone()];
        let group = Group { bundles: vec![demand.clone()], bundle_label_selector: selectors, ..Group::default() };
        let scenario = Scenario::of(&group, nodes);
        for complaint in Case::new(&scenario).complaints(Some(self.target.noun())) {
            match complaint.about {
                About::Resource { name, .. } if self.options.resources.get(&name).is_none() => {
                    let help = "That CPU is Python's default. Set num_cpus=0 if the call needs none.".into();
                    self.report_resource(&name, Problem { help, ..complaint.problem }, cx);
                }
                About::Resource { name, .. } => self.report_resource(&name, complaint.problem, cx),
                About::Selector(_) => cx.report_field(self.node, "labelSelector", complaint.problem),
                _ => cx.report_field(self.node, "resources", complaint.problem),
            }
        }
    }

    /// Compares the call's selector with every node that one of its bundles could be given.
    fn check_selector(&self, group: &Group, fitting: &[u32], nodes: &[NodeGroup], cx: &mut Checker) {
        let selector = self.options.label_selector();
        let meets = |node: &NodeGroup, selector: &super::Labels| {
            selector.iter().try_fold(true, |all, (key, wanted)| Some(all & node.meets(key, wanted)?))
        };
        let (mut may_run, mut may_wait) = (false, false);
        let named = |index: &usize| self.index().is_none_or(|named| named == *index) && !selector.is_empty();
        for index in fitting.iter().map(|&index| index as usize).filter(named).take(64) {
            let own = group.bundle_label_selector().get(index);
            let open = |node: &&NodeGroup| {
                group.bundles().get(index).is_some_and(|bundle| node.count > 0 && node.holds(bundle))
                    && own.is_none_or(|own| meets(node, own) != Some(false))
            };
            for met in nodes.iter().filter(open).map(|node| meets(node, selector)) {
                (may_run, may_wait) = (may_run || met != Some(false), may_wait || met != Some(true));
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
