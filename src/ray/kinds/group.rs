//! The kind `placement-group`: one group or a list, with the context that they run in.

use super::pending;
use crate::check::{Checked, Checker, Format, Record};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::context::{Api, GroupContext};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::placement::rules::PLACEMENT_UNDECIDED;
use crate::ray::placement::{CallInGroup, GroupOutcome, Placement, Scenario, Submission};
use crate::ray::placing::{place, suggest};
use crate::ray::read::Pending;
use crate::ray::rules::Reader;
use crate::ray::rules::call_fit::check_replica_actor;
use crate::ray::rules::group::{ReadGroup, name_in_use};
use crate::ray::rules::nodes::read_count;
use crate::ray::{print, read};
use crate::report::{Effect, Fix};
use crate::tape::{Node, ReadText};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::rc::Rc;

/// How many bundles to place, in all, for the sake of groups that are scaled to zero.
const IDLE_STEPS: usize = 200_000;

impl Record for Group {
    const KIND: &'static str = "placement-group";
    const CONTEXT_KEYS: &'static [&'static str] = &["api", "nodes", "copies", "alongside", "actor"];
    const TELLTALE_KEYS: &'static [&'static str] = &["bundles"];
    const READ_TEXT: ReadText = read::read_group;
    const FORMATS: &'static [Format] = print::FORMATS;
    type Context = GroupContext;
    type Outcome = GroupOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let mut groups = Groups::with_one(node, cx);
        let mut outcome = groups.all.last().map(|own| GroupOutcome::ordered(&own.read.bundles())).unwrap_or_default();
        if let Some(scenario) = groups.scenario(groups.own()) {
            place(scenario, &mut outcome, cx);
        }
        if outcome.placement == Some(Placement::Placed) && Pending::of(node).is_some() {
            pending::report_room(node, cx);
        }
        Checked { value: groups.all.pop().and_then(|own| own.read.into_whole()), outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().group(node, cx).into_whole()
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let mut groups = Groups::new(cx);
        groups.add_all(list, cx);
        groups.place_all(cx);
        groups.all.into_iter().skip(groups.neighbours).map(|own| own.read.into_whole()).collect()
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        suggest_around(node, None, cx)
    }

    fn print(&self, format: Format) -> Option<String> {
        print::group(self, format)
    }
}

/// The proven fixes for a group, which keep room for the call that is to run in it.
pub fn suggest_around(node: Node, call: Option<CallInGroup>, cx: &mut Checker) -> Vec<Fix> {
    let groups = Groups::with_one(node, cx);
    let Some(mut scenario) = groups.scenario(groups.own()) else { return Vec::new() };
    if let Some(own) = scenario.submissions.last_mut() {
        own.call = call;
    }
    suggest(scenario, cx)
}

/// A group that has been read and checked, short of placing it.
struct CheckedGroup<'n> {
    read: ReadGroup,
    node: Node<'n>,
    /// `None` if Ray would not get as far as placing it, or if the number is not known.
    copies: Option<usize>,
    /// The bundles that are already said to wait for ever.
    hung: Vec<usize>,
    /// What the actor that goes in bundle 0 needs, if it has room there.
    actor: Option<Bundle>,
}

/// The groups of one check, in the order in which they are submitted: those of `alongside`, then its own.
struct Groups<'n> {
    api: Api,
    nodes: Option<Rc<[NodeGroup]>>,
    /// What the context says for each of the check's own groups.
    copies: Option<usize>,
    all: Vec<CheckedGroup<'n>>,
    /// How many are from `alongside`.
    neighbours: usize,
    names: FxHashSet<&'n str>,
}

fn copies(given: Option<Node>, cx: &mut Checker) -> Option<usize> {
    given.map_or(Some(1), |copies| read_count(copies, cx))
}

impl<'n> Groups<'n> {
    fn new<'c: 'n>(cx: &mut Checker<'c>) -> Self {
        let mut groups = Self {
            api: Api::of(cx),
            nodes: NodeGroup::given(cx),
            copies: copies(cx.context("copies"), cx),
            all: Vec::new(),
            neighbours: 0,
            names: FxHashSet::default(),
        };
        for node in cx.context("alongside").and_then(|list| cx.list(list)).into_iter().flatten() {
            groups.add_neighbour(node, cx);
        }
        groups
    }

    fn with_one<'c: 'n>(node: Node<'n>, cx: &mut Checker<'c>) -> Self {
        let mut groups = Self::new(cx);
        groups.add(node, groups.copies, cx.context("actor"), cx);
        groups
    }

    fn check(&self, node: Node<'n>, api: Api, copies: Option<usize>, cx: &mut Checker) -> CheckedGroup<'n> {
        let mut reader = Reader::new(api, self.nodes.as_deref());
        let read = reader.group(node, cx);
        CheckedGroup { read, node, copies: copies.filter(|_| !reader.refused), hung: reader.hung, actor: None }
    }

    fn add_neighbour(&mut self, node: Node<'n>, cx: &mut Checker) {
        // Its problems are its own check's to report.
        let quiet = &mut cx.aside();
        let copies = copies(node.get("copies"), quiet);
        let group = self.check(node, Api::Python, copies, quiet);
        let is_whole = group.read.whole().is_some();
        if is_whole {
            self.names.extend(node.get("name").and_then(Node::as_str));
        }
        if self.nodes.is_some() && !(is_whole && copies.is_some()) {
            let message = "A group that runs alongside cannot be read, so what it takes is not counted.";
            cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check that group by itself."));
        }
        self.all.push(group);
        self.neighbours += 1;
    }

    /// Reads one of the check's own groups. Ray Serve puts a replica's `actor` in bundle 0.
    fn add(&mut self, node: Node<'n>, copies: Option<usize>, actor: Option<Node>, cx: &mut Checker) {
        let mut group = self.check(node, self.api, copies, cx);
        if let (Some(actor), Some(first)) = (actor, group.read.first_bundle()) {
            let actor = Reader::lenient().bundle(actor, &mut cx.aside());
            group.actor = actor.filter(|actor| check_replica_actor(actor, first, node, self.nodes.as_deref(), cx));
        }
        if let Some(name) = node.get("name").filter(|&name| group.read.whole().is_some() && !cx.is_blank(name))
            && let Some(text) = name.as_str().filter(|text| !text.is_empty())
            && (!self.names.insert(text) || copies > Some(1))
        {
            cx.report(name, name_in_use(name));
        }
        self.all.push(group);
    }

    fn add_all(&mut self, list: Node<'n>, cx: &mut Checker) {
        let deployments = list.implied().and_then(|implied| implied.get(read::DEPLOYMENTS));
        let mut deployments = deployments.into_iter().flat_map(Node::children).peekable();
        for (index, node) in (0..).zip(list.children()) {
            let starts_here = |deployment: &Node| deployment.get("item").and_then(Node::as_index) == Some(index);
            let Some(deployment) = deployments.next_if(starts_here) else {
                self.add(node, self.copies, None, cx);
                continue;
            };
            // The list has an item for each replica, and one for a deployment that has none.
            let times =
                copies(deployment.get("copies"), cx).and_then(|count| if count > 0 { self.copies } else { Some(0) });
            self.add(node, times, deployment.get("actor"), cx);
        }
    }

    fn own(&self) -> Range<usize> {
        self.neighbours..self.all.len()
    }

    /// The groups at `judged`, after all others, if there are nodes and one of them can be placed.
    fn scenario(&self, judged: Range<usize>) -> Option<Scenario<'_>> {
        let nodes = self.nodes.as_deref()?;
        let submission = |index: usize| {
            let (checked, is_judged) = (self.all.get(index)?, judged.contains(&index));
            // What is scaled to zero takes no room from others, but it has to fit once it is wanted.
            let copies = checked.copies?.max((is_judged && judged.len() == 1).into());
            (copies > 0).then_some(Submission {
                group: checked.read.whole()?,
                copies,
                id: if is_judged { 0 } else { index + 1 },
                node: is_judged.then_some(checked.node),
                hung: &checked.hung,
                actor: checked.actor.as_ref(),
                call: None,
            })
        };
        let others = (0..judged.start).chain(judged.end..self.all.len());
        let submissions: Vec<_> = others.chain(judged.clone()).filter_map(submission).collect();
        submissions.last()?.node.and(Some(Scenario { submissions, nodes }))
    }

    /// Places the groups that run, and then each that is scaled to zero beside them.
    fn place_all(&self, cx: &mut Checker) {
        if let Some(scenario) = self.scenario(self.own()) {
            place(scenario, &mut GroupOutcome::default(), cx);
        }
        if self.own().len() == 1 {
            return;
        }
        let mut steps = 0usize;
        let own = self.all.iter().enumerate().skip(self.neighbours);
        for (index, idle) in own.filter(|(_, group)| group.copies == Some(0)) {
            if steps > IDLE_STEPS {
                let message = "Many groups are scaled to zero, so the rest of those were not judged.";
                let problem = PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check each by itself.");
                return cx.report(idle.node, problem);
            }
            if let Some(scenario) = self.scenario(index..index + 1) {
                // Making the scenario costs a little for every group, even for those that it leaves out.
                steps = steps.saturating_add(scenario.bundles().max(self.all.len() / 16));
                place(scenario, &mut GroupOutcome::default(), cx);
            }
        }
    }
}
