//! The kind `placement-group`: one group or a list, with the context that they run in.

use super::bundle_check::Reader;
use super::call_fit::{CALL_EXCEEDS_BUNDLE, excess};
use super::context::{Api, GroupContext};
use super::entries::Entry;
use super::formats;
use super::group_check::{GROUP, Read};
use super::nodes::read_count;
use super::placement::GroupOutcome;
use super::placement::rules::PLACEMENT_UNDECIDED;
use super::placing::{Member, place, suggest};
use super::quantity::worded;
use super::{NodeGroup, PlacementGroupCreationOptions as Group};
use crate::check::{Checked, Checker, Format, Record, sort};
use crate::report::wording::quoted;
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
struct Judged<'n> {
    read: Read,
    node: Node<'n>,
    copies: Option<usize>,
    refused: bool,
    hung: Vec<usize>,
}

impl Judged<'_> {
    /// As a group to place, if Ray would get that far.
    fn member(&self, id: usize, reported: bool) -> Option<Member<'_>> {
        let group = self.read.group.as_ref().filter(|_| !self.refused)?;
        Some(Member { group, node: reported.then_some(self.node), copies: self.copies?, id, hung: &self.hung })
    }
}

/// The context that all groups of a check share.
struct Setting<'n> {
    api: Api,
    nodes: Option<Vec<NodeGroup>>,
    copies: Option<usize>,
    alongside: Vec<Judged<'n>>,
    names: Interner,
}

impl<'n> Setting<'n> {
    fn of(cx: &mut Checker<'n>) -> Self {
        let (api, nodes) = (Api::of(cx), NodeGroup::given(cx));
        let copies = cx.context("copies").map_or(Some(1), |copies| read_count(copies, cx));
        let list = cx.context("alongside").and_then(|list| cx.list(list));
        let alongside = list.into_iter().flatten().map(|node| neighbour(node, cx)).collect();
        Self { api, nodes, copies, alongside, names: Interner::default() }
    }

    fn read<'g>(&mut self, node: Node<'g>, cx: &mut Checker) -> Judged<'g> {
        let mut reader = Reader { api: self.api, nodes: self.nodes.as_deref(), ..Reader::default() };
        let read = reader.group(node, cx);
        if let Some(name) = read.group.as_ref().and_then(Group::name).filter(|name| !name.is_empty()) {
            let known = self.names.len();
            if self.names.intern(name) < known || self.copies > Some(1) {
                let message = format!("Ray refuses a second group named {}.", quoted(name));
                let problem = NAME_IN_USE.problem(Effect::Rejects, message, "Give each its own name, or none.");
                let fix = node.get("name").and_then(|name| name.remove().offered("Remove the name"));
                cx.report_field(node, "name", problem.fix(fix));
            }
        }
        Judged { read, node, copies: self.copies, refused: reader.refused, hung: reader.hung }
    }

    /// The nodes and every group to place on them, if there are nodes and some of `own` can be placed.
    fn members<'a>(&'a self, own: &'a [Judged]) -> Option<(Vec<Member<'a>>, &'a [NodeGroup])> {
        let nodes = self.nodes.as_deref()?;
        let mut members: Vec<_> =
            self.alongside.iter().zip(1..).filter_map(|(one, id)| one.member(id, false)).collect();
        let neighbours = members.len();
        members.extend(own.iter().filter_map(|one| one.member(0, true)));
        (members.len() > neighbours).then_some((members, nodes))
    }
}

/// A group of `alongside`. Its problems are its own check's to report.
fn neighbour<'n>(node: Node<'n>, cx: &mut Checker) -> Judged<'n> {
    let (mut reader, quiet) = (Reader::lenient(), &mut cx.aside());
    let read = reader.group_of(node, GROUP.names.map(|name| node.get(name)), quiet);
    let copies = node.get("copies").map_or(Some(1), |copies| read_count(copies, quiet));
    if read.group.is_none() || copies.is_none() {
        let message = "A group that runs alongside cannot be read, so what it takes is not counted.";
        cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Check that group by itself."));
    }
    Judged { read, node, copies, refused: reader.refused, hung: reader.hung }
}

/// Ray Serve puts a replica's actor in bundle 0.
fn check_actor(judged: &Judged, cx: &mut Checker) -> Option<()> {
    let actor = Reader::lenient().bundle(cx.context("actor")?, &mut cx.aside())?;
    let (name, asked) = excess(&actor, judged.read.bundles.first()?.as_ref()?, true)?;
    let (bundle, wanted) = (judged.node.get("bundles")?.children().next()?, worded(name, asked));
    let message = format!("The actor that goes in bundle 0 needs {wanted}, which is more than that bundle has.");
    let problem =
        CALL_EXCEEDS_BUNDLE.problem(Effect::Rejects, message, format!("Raise bundle 0 to {wanted}, or ask for less."));
    cx.report(bundle, problem.fix(Entry::put(bundle, name, asked, cx).offered(format!("Raise bundle 0 to {wanted}"))));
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
        let mut setting = Setting::of(cx);
        let own = [setting.read(node, cx)];
        check_actor(&own[0], cx);
        let placed = setting.members(&own).map(|(members, nodes)| place(&members, nodes, cx));
        let [Judged { read, .. }] = own;
        let sorted = sort(&read.bundles);
        let decided_by = sorted.decided_by().map(|name| name.map(str::to_owned)).collect();
        let outcome = GroupOutcome { order: sorted.order, decided_by, ..placed.unwrap_or_default() };
        Checked { value: read.group, outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Reader::lenient().group(node, cx).group
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let mut setting = Setting::of(cx);
        let own: Vec<_> = list.children().map(|node| setting.read(node, cx)).collect();
        if let Some((members, nodes)) = setting.members(&own) {
            place(&members, nodes, cx);
        }
        own.into_iter().map(|judged| judged.read.group).collect()
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let mut setting = Setting::of(cx);
        let own = [setting.read(node, cx)];
        setting.members(&own).map(|(members, nodes)| suggest(&members, nodes, node, cx)).unwrap_or_default()
    }

    fn print(&self, format: Format) -> Option<String> {
        formats::print::group(&self.to_value(), format)
    }
}
