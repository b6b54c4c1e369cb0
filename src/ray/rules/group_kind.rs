//! The kind `placement-group`: one group or a list, with the context that they run in.

use super::bundle::Reader;
use super::call_fit::{CALL_EXCEEDS_BUNDLE, excess, raise};
use crate::check::{Checked, Checker, Format, Record, sort};
use crate::ray::model::context::{Api, GroupContext};
use crate::ray::model::nodes::read_count;
use crate::ray::placement::rules::PLACEMENT_UNDECIDED;
use crate::ray::placement::{GroupOutcome, Scenario, Submission};
use crate::ray::placing::{item, place, suggest};
use crate::ray::read;
use crate::ray::{Bundle, NodeGroup, PlacementGroupCreationOptions as Group};
use crate::report::wording::Quoted;
use crate::report::{Effect, Example, Fix, Rule};
use crate::support::Interner;
use crate::tape::{Emit, Node, ReadText};
use std::ops::Range;

/// How many bundles to place, in all, for the sake of groups that are scaled to zero.
const IDLE_STEPS: usize = 200_000;

pub(in crate::ray) const NAME_IN_USE: Rule = Rule {
    id: "ray/name-in-use",
    summary: "Groups that run together have the same name.",
    explanation: "Ray refuses a second group of a name. Groups with no name, or an empty one, never clash.",
    upstream: "Ray 2.61, gcs_placement_group_manager.cc",
    bad: Example::of("placement-group", NAMED).given(r#"{"copies": 2}"#),
    good: Example::of("placement-group", NAMED),
};
const NAMED: &str = r#"{"name": "trial", "bundles": [{"CPU": 1}], "strategy": "PACK"}"#;

/// A group that has been read and checked, short of placing it.
struct Read<'n> {
    group: Option<Group>,
    node: Node<'n>,
    /// `None` if Ray would not get as far as placing it, or if the number is not known.
    copies: Option<usize>,
    hung: Vec<usize>,
    /// What the actor that goes in bundle 0 needs, if it has room there.
    actor: Option<Bundle>,
}

/// The groups of one check, in the order in which they are submitted: those of `alongside`, then its own.
struct Groups<'n> {
    api: Api,
    nodes: Option<Vec<NodeGroup>>,
    copies: Option<usize>,
    read: Vec<Read<'n>>,
    neighbours: usize,
    names: Interner,
    /// The bundles of the group that was read last.
    bundles: Vec<Option<Bundle>>,
}

fn copies(given: Option<Node>, cx: &mut Checker) -> Option<usize> {
    given.map_or(Some(1), |copies| read_count(copies, cx))
}

impl<'n> Groups<'n> {
    fn new<'c: 'n>(cx: &mut Checker<'c>) -> Self {
        let (api, nodes, own_copies) = (Api::of(cx), NodeGroup::given(cx), copies(cx.context("copies"), cx));
        let (read, names, bundles) = Default::default();
        let mut groups = Self { api, nodes, copies: own_copies, read, neighbours: 0, names, bundles };
        let Some(alongside) = cx.context("alongside").and_then(|list| cx.list(list)) else { return groups };
        // Their problems are their own checks' to report.
        let quiet = &mut cx.aside();
        for node in alongside {
            let copies = copies(node.get("copies"), quiet);
            let name = groups.push(node, Api::Python, copies, quiet).map(|_| node.get("name").and_then(Node::as_str));
            groups.names.intern(name.flatten().unwrap_or_default());
            if groups.nodes.is_some() && (name.is_none() || copies.is_none()) {
                let message = "A group that runs alongside cannot be read, so what it takes is not counted.";
                cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check that group by itself."));
            }
        }
        groups.neighbours = groups.read.len();
        groups
    }
    fn push(&mut self, node: Node<'n>, api: Api, copies: Option<usize>, cx: &mut Checker) -> Option<&Group> {
        let mut reader = Reader { api, nodes: self.nodes.as_deref(), ..Reader::default() };
        let group = reader.group(node, &mut self.bundles, cx);
        self.read.push(Read {
            group,
            node,
            copies: copies.filter(|_| !reader.refused),
            hung: reader.hung,
            actor: None,
        });
        self.read.last()?.group.as_ref()
    }

    /// Reads one of the check's own groups. Ray Serve puts a replica's `actor` in bundle 0.
    fn add(&mut self, node: Node<'n>, copies: Option<usize>, actor: Option<Node>, cx: &mut Checker) {
        self.bundles.clear();
        let readable = self.push(node, self.api, copies, cx).is_some();
        if let (Some(actor), Some(Some(first)), Some(read)) = (actor, self.bundles.first(), self.read.last_mut()) {
            read.actor = check_actor(node, first, actor, cx);
        }
        let Some(name) = node.get("name").filter(|_| readable) else { return };
        let (text, known) = (name.as_str().unwrap_or_default(), self.names.len());
        if !text.is_empty() && !cx.is_blank(name) && (self.names.intern(text) < known || copies > Some(1)) {
            let message = format!("Ray refuses a second group named {}.", Quoted(text));
            let problem = NAME_IN_USE.problem(Effect::Rejects, message, "Give each its own name, or none.");
            cx.report(name, problem.fix(name.remove().offered("Remove it")));
        }
    }

    fn with_one<'c: 'n>(node: Node<'n>, cx: &mut Checker<'c>) -> Self {
        let mut groups = Self::new(cx);
        groups.add(node, groups.copies, cx.context("actor"), cx);
        groups
    }

    fn add_all(&mut self, list: Node<'n>, cx: &mut Checker) {
        let mut deployments = list.implied().and_then(|implied| implied.get(read::DEPLOYMENTS)).map(Node::children);
        let mut take = || deployments.as_mut()?.next();
        let mut next = take();
        for (index, node) in (0..).zip(list.children()) {
            let (mut times, mut actor) = (self.copies, None);
            if let Some(deployment) = next.filter(|next| next.get("item").and_then(Node::as_index) == Some(index)) {
                // The list has an item for each replica, and one for a deployment that has none.
                times = copies(deployment.get("copies"), cx).and_then(|count| if count > 0 { times } else { Some(0) });
                (actor, next) = (deployment.get("actor"), take());
            }
            self.add(node, times, actor, cx);
        }
    }

    fn own(&self) -> Range<usize> {
        self.neighbours..self.read.len()
    }

    /// The groups at `judged`, after all others, if there are nodes and one of them can be placed.
    fn scenario(&self, judged: Range<usize>) -> Option<Scenario<'_>> {
        let mut scenario = Scenario { submissions: vec![], nodes: self.nodes.as_deref()? };
        for is_judged in [false, true] {
            for (index, read) in self.read.iter().enumerate().filter(|(index, _)| judged.contains(index) == is_judged) {
                // What is scaled to zero takes no room from others, but it has to fit once it is wanted.
                let copies = read.copies.map_or(0, |copies| copies.max((is_judged && judged.len() == 1).into()));
                let (id, node) = if is_judged { (0, Some(read.node)) } else { (index + 1, None) };
                if let (Some(group), 1..) = (&read.group, copies) {
                    let (hung, actor) = (&read.hung, read.actor.as_ref());
                    scenario.submissions.push(Submission { group, copies, id, node, hung, actor });
                }
            }
        }
        scenario.submissions.last()?.node.and(Some(scenario))
    }
    fn place(&self, judged: Range<usize>, outcome: &mut GroupOutcome, cx: &mut Checker) -> usize {
        let Some(scenario) = self.scenario(judged) else { return 0 };
        let steps = scenario.bundles().max(self.read.len() / 16);
        place(scenario, outcome, cx);
        steps
    }

    /// Places the groups that run, and then each that is scaled to zero beside them.
    fn place_all(&self, cx: &mut Checker) {
        let (outcome, mut steps) = (&mut GroupOutcome::default(), 0usize);
        self.place(self.own(), outcome, cx);
        for (index, read) in self.read.iter().enumerate().skip(self.neighbours) {
            if read.copies != Some(0) || self.own().len() == 1 {
                continue;
            }
            if steps > IDLE_STEPS {
                let message = "Many groups are scaled to zero, so the rest of those were not judged.";
                let problem = PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check each by itself.");
                return cx.report(read.node, problem);
            }
            steps = steps.saturating_add(self.place(index..index + 1, outcome, cx));
        }
    }
}

/// Gives what the actor needs, unless bundle 0 is too small for it.
fn check_actor(group: Node, first: &Bundle, actor: Node, cx: &mut Checker) -> Option<Bundle> {
    let actor = Reader::lenient().bundle(actor, &mut cx.aside())?;
    let Some(wanted) = excess(&actor, first, true) else { return Some(actor) };
    let message = format!("The actor that goes in bundle 0 needs {wanted}, which is more than that bundle has.");
    let problem = CALL_EXCEEDS_BUNDLE.problem(Effect::Rejects, message, "Enlarge the bundle, or ask for less.");
    cx.report(item(group, "bundles", 0)?, problem.fix(raise(Some(group), 0, wanted)));
    None
}

impl Record for Group {
    const KIND: &'static str = "placement-group";
    const CONTEXT_KEYS: &'static [&'static str] = &["api", "nodes", "copies", "alongside", "actor"];
    const TELLTALE_KEYS: &'static [&'static str] = &["bundles"];
    const READ_TEXT: ReadText = read::read_group;
    const FORMATS: &'static [Format] = crate::ray::print::FORMATS;
    type Context = GroupContext;
    type Outcome = GroupOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let mut groups = Groups::with_one(node, cx);
        let (sorted, mut outcome) = (sort(&groups.bundles), GroupOutcome::default());
        sorted.decided_by().for_each(|name| outcome.decided_by.push(name.map(str::to_owned)));
        outcome.order = sorted.order;
        groups.place(groups.own(), &mut outcome, cx);
        Checked { value: groups.read.pop().and_then(|read| read.group), outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().group(node, &mut vec![], cx)
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let (mut groups, mut values) = (Groups::new(cx), vec![]);
        groups.add_all(list, cx);
        groups.place_all(cx);
        groups.read.iter_mut().skip(groups.neighbours).for_each(|read| values.push(read.group.take()));
        values
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let groups = Groups::with_one(node, cx);
        groups.scenario(groups.own()).map(|scenario| suggest(scenario, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        crate::ray::print::group(&self.to_value(), format)
    }
}
