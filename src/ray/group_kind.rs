//! The kind `placement-group`: one group or a list, with the context that they run in.

use super::bundle_check::Reader;
use super::call_fit::{CALL_EXCEEDS_BUNDLE, excess, raise};
use super::context::{Api, GroupContext};
use super::nodes::read_count;
use super::placement::rules::PLACEMENT_UNDECIDED;
use super::placement::{GroupOutcome, Scenario, Submission};
use super::placing::{item, place, suggest};
use super::{Bundle, NodeGroup, PlacementGroupCreationOptions as Group, formats};
use crate::check::{Checked, Checker, Format, Record, sort};
use crate::report::words::quoted;
use crate::report::{Effect, Example, Fix, Rule};
use crate::support::Interner;
use crate::syntax::{Emit, Node, ReadText};

pub(super) const NAME_IN_USE: Rule = Rule {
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
    #[inline(never)]
    fn new<'c: 'n>(cx: &mut Checker<'c>) -> Self {
        let (api, nodes, own_copies) = (Api::of(cx), NodeGroup::given(cx), copies(cx.context("copies"), cx));
        let (read, names, bundles) = Default::default();
        let mut groups = Self { api, nodes, copies: own_copies, read, neighbours: 0, names, bundles };
        let Some(alongside) = cx.context("alongside").and_then(|list| cx.list(list)) else { return groups };
        // Their problems are their own checks' to report.
        let quiet = &mut cx.aside();
        for node in alongside {
            let copies = copies(node.get("copies"), quiet);
            if groups.push(node, Api::Python, copies, quiet).is_none() || copies.is_none() {
                let message = "A group that runs alongside cannot be read, so what it takes is not counted.";
                cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check that group by itself."));
            }
        }
        groups.neighbours = groups.read.len();
        groups
    }

    #[inline(never)]
    fn push(&mut self, node: Node<'n>, api: Api, copies: Option<usize>, cx: &mut Checker) -> Option<&Group> {
        let mut reader = Reader { api, nodes: self.nodes.as_deref(), ..Reader::default() };
        let group = reader.group(node, &mut self.bundles, cx);
        self.read.push(Read { group, node, copies: copies.filter(|_| !reader.refused), hung: reader.hung });
        self.read.last()?.group.as_ref()
    }

    /// Reads one of the check's own groups.
    #[inline(never)]
    fn add(&mut self, node: Node<'n>, cx: &mut Checker) {
        self.bundles.clear();
        let readable = self.push(node, self.api, self.copies, cx).is_some();
        let Some(name) = node.get("name").filter(|_| readable) else { return };
        let (text, known) = (name.as_str().unwrap_or_default(), self.names.len());
        if !text.is_empty() && !cx.is_blank(name) && (self.names.intern(text) < known || self.copies > Some(1)) {
            let message = format!("Ray refuses a second group named {}.", quoted(text));
            let problem = NAME_IN_USE.problem(Effect::Rejects, message, "Give each its own name, or none.");
            cx.report(name, problem.fix(name.remove().offered("Remove it")));
        }
    }

    /// Every group to place, if there are nodes and one of the check's own is among them.
    #[inline(never)]
    fn scenario(&self) -> Option<Scenario<'_>> {
        let mut scenario = Scenario { submissions: vec![], nodes: self.nodes.as_deref()? };
        for (index, read) in self.read.iter().enumerate() {
            let (id, node) = if index < self.neighbours { (index + 1, None) } else { (0, Some(read.node)) };
            if let (Some(group), Some(copies)) = (&read.group, read.copies) {
                // What is scaled to zero takes no room from others, but it has to fit once it is wanted.
                let copies = copies.max(node.is_some().into());
                scenario.submissions.push(Submission { group, copies, id, node, hung: &read.hung });
            }
        }
        scenario.submissions.last()?.node.and(Some(scenario))
    }
}

/// Ray Serve puts a replica's actor in bundle 0.
fn check_actor(group: Node, first: &Bundle, cx: &mut Checker) -> Option<()> {
    let actor = Reader::lenient().bundle(cx.context("actor")?, &mut cx.aside())?;
    let wanted = excess(&actor, first, true)?;
    let message = format!("The actor that goes in bundle 0 needs {wanted}, which is more than that bundle has.");
    let problem = CALL_EXCEEDS_BUNDLE.problem(Effect::Rejects, message, "Enlarge the bundle, or ask for less.");
    cx.report(item(group, "bundles", 0)?, problem.fix(raise(Some(group), 0, wanted)));
    Some(())
}

impl Record for Group {
    const KIND: &'static str = "placement-group";
    const CONTEXT_KEYS: &'static [&'static str] = &["api", "nodes", "copies", "alongside", "actor"];
    const TELLTALE_KEYS: &'static [&'static str] = &["bundles"];
    const READ_TEXT: ReadText = formats::read_group;
    const FORMATS: &'static [Format] = formats::print::FORMATS;
    type Context = GroupContext;
    type Outcome = GroupOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let mut groups = Groups::new(cx);
        groups.add(node, cx);
        if let Some(Some(first)) = groups.bundles.first() {
            check_actor(node, first, cx);
        }
        let (sorted, mut outcome) = (sort(&groups.bundles), GroupOutcome::default());
        sorted.decided_by().for_each(|name| outcome.decided_by.push(name.map(str::to_owned)));
        outcome.order = sorted.order;
        if let Some(scenario) = groups.scenario() {
            place(scenario, &mut outcome, cx);
        }
        Checked { value: groups.read.pop().and_then(|read| read.group), outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().group(node, &mut vec![], cx)
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let (mut groups, mut values) = (Groups::new(cx), vec![]);
        list.children().for_each(|node| groups.add(node, cx));
        if let Some(scenario) = groups.scenario() {
            place(scenario, &mut GroupOutcome::default(), cx);
        }
        groups.read.iter_mut().skip(groups.neighbours).for_each(|read| values.push(read.group.take()));
        values
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let mut groups = Groups::new(cx);
        groups.add(node, cx);
        groups.scenario().map(|scenario| suggest(scenario, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        formats::print::group(&self.to_value(), format)
    }
}
