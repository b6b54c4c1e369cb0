//! Places the groups of a check, and ties what placement finds to the places where they are written.

use super::entries::Entry;
use super::placement::rules::PLACEMENT_UNDECIDED;
use super::placement::{About, Case, Complaint, GroupOutcome, Remedy, Scenario, Submission, Target};
use super::{NodeGroup, PlacementGroupCreationOptions as Group};
use crate::check::{Change, Checker};
use crate::report::{Action, Effect, Fix, Segment};
use crate::syntax::Node;

/// Each refused group costs another simulation of the rest.
const MOST_REFUSALS: usize = 16;

/// One of the groups that run together.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub group: &'a Group,
    /// Where it is written, if its problems are to be reported.
    pub node: Option<Node<'a>>,
    pub copies: usize,
    pub id: usize,
    /// The bundles that are already said to wait for ever.
    pub hung: &'a [usize],
}

/// Places the groups in turn, and reports on each that Ray leaves pending. The outcome is that of the last.
pub(super) fn place(members: &[Member], nodes: &[NodeGroup], cx: &mut Checker) -> GroupOutcome {
    let last = sift(members, nodes, &mut |member, case| report(member, case, cx));
    if let Some(node) = members.last().and_then(|member| member.node).filter(|_| last.is_none()) {
        let message = format!("After {MOST_REFUSALS} groups that are not placed, the rest were not judged.");
        cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Fix those, and check again."));
    }
    last.map(|case| case.outcome()).unwrap_or_default()
}

/// The proven fixes for the last group, which is written at `node`.
pub(super) fn suggest(members: &[Member], nodes: &[NodeGroup], node: Node, cx: &mut Checker) -> Vec<Fix> {
    let remedies = sift(members, nodes, &mut |_, _| {}).map(|case| case.remedies()).unwrap_or_default();
    let (copies, opened) = (cx.context("copies"), cx.open(&super::NODES));
    let root = |target| match target {
        Target::Group => Some(node),
        Target::Nodes => opened.as_ref().map(|opened| opened.root()),
        Target::Copies => copies,
    };
    remedies.into_iter().filter_map(|remedy| fix(root(remedy.target)?, remedy, cx)).collect()
}

/// Hands over each refused group, and the last. A pending group holds nothing, so later ones go on without it.
fn sift<'a>(
    members: &[Member<'a>],
    nodes: &'a [NodeGroup],
    judged: &mut dyn FnMut(&Member, &Case),
) -> Option<Case<'a>> {
    let mut members = members.to_vec();
    for _ in 0..=MOST_REFUSALS {
        let submissions = members.iter().map(|&Member { group, copies, id, .. }| Submission { group, copies, id });
        let case = Case::new(&Scenario { submissions: submissions.collect(), nodes });
        let about = case.scenario.submissions.len() - 1;
        judged(&members.remove(about), &case);
        if about == members.len() {
            return Some(case);
        }
    }
    None
}

fn report(member: &Member, case: &Case, cx: &mut Checker) {
    let Some(group) = member.node else { return };
    let item = |field, index| group.get(field).and_then(|list| list.children().nth(index));
    for Complaint { about, mut problem, remedies } in case.complaints(None) {
        problem.fixes.extend(remedies.into_iter().filter_map(|remedy| fix(group, remedy, cx)));
        let node = match about {
            About::Bundle(bundle) | About::Resource { bundle, .. } if member.hung.contains(&bundle) => continue,
            About::Bundles => group.get("bundles"),
            About::Bundle(bundle) => item("bundles", bundle),
            About::Resource { bundle, name, meant } => {
                let entry = item("bundles", bundle).and_then(|bundle| Entry::find(bundle, &name, cx));
                let rename =
                    entry.zip(meant).and_then(|(entry, to)| entry.rename(&to).offered(format!("Rename to {to}")));
                problem = problem.fix(rename);
                entry.map(|entry| entry.quantity)
            }
            About::Selector(bundle) => item("bundleLabelSelector", bundle),
            About::Strategy => group.get("topologyStrategy").or(group.get("strategy")),
            About::Topology => group.get("topologyStrategy"),
        };
        cx.report(node.unwrap_or(group), problem);
    }
}

/// A remedy as a fix, if the source can take all its edits.
fn fix(root: Node, remedy: Remedy, cx: &Checker) -> Option<Fix> {
    let bundles: Vec<Node> = root.get("bundles").map(|list| list.children().collect()).unwrap_or_default();
    let (mut change, mut last_shared): (Option<Change>, _) = (None, None);
    for (path, action) in remedy.edits {
        let next = match (&path[..], action) {
            ([Segment::Index(index)], Action::Insert { value }) => root.insert(*index as usize, value),
            (
                [_, Segment::Index(index), Segment::Key(name)],
                Action::Set { value: crate::report::Value::Number(quantity) },
            ) => {
                let bundle = bundles.get(*index as usize)?;
                // One edit to `[x] * 8` changes all eight.
                if bundle.is_shared() && last_shared.replace(bundle.site().value) == Some(bundle.site().value) {
                    continue;
                }
                Entry::put(*bundle, name, quantity, cx)
            }
            ([parents @ .., Segment::Key(key)], Action::Set { value }) => {
                parents.iter().try_fold(root, Node::child)?.put(key, value)
            }
            ([], Action::Set { value }) => root.set(value),
            _ => return None,
        };
        change = Some(match change {
            Some(change) => change.and(next),
            None => next,
        });
    }
    change?.offered(remedy.title)
}
