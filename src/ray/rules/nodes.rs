//! Reads the list of nodes.

use super::entries::Entry;
use super::labels;
use crate::check::{Checker, Shape, present};
use crate::ray::model::bundle::{Bundle, UnsortedBundle};
use crate::ray::model::labels::Labels;
use crate::ray::model::nodes::{HEAD, Known, NodeGroup};
use crate::ray::model::quantity::{MOST_ON_A_NODE, amount, is_bytes, quantity};
use crate::ray::model::words::Worded;
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Node, Tag};

/// How many of a node's resources a misspelt one is compared with.
const MOST_NAMES_COMPARED: usize = 100;
const NODE: Shape<7> =
    Shape { noun: "a node", names: ["resources", "used", "labels", "name", "count", "minCount", "known"] };

pub const NODE_QUANTITY: Rule = Rule {
    id: "ray/node-quantity",
    summary: "A quantity or a count describes no real cluster.",
    explanation: "A node declares whole quantities from 0 to 1e14, and Ray does not start one that declares otherwise. \
        Counts of nodes and of copies are whole and not negative, and no more is in use than a node has.",
    upstream: "Ray 2.61, resource_and_label_spec.py",
    bad: Example::of("call-options", "{}").given(r#"{"nodes": [{"resources": {"CPU": 1.5}}]}"#),
    good: Example::of("call-options", "{}").given(r#"{"nodes": [{"resources": {"CPU": 2}}]}"#),
};

/// Reads every entry, even after one that cannot be read.
pub fn read(list: Node, cx: &mut Checker) -> Option<Vec<NodeGroup>> {
    let (mut groups, mut running) = (Vec::new(), 0usize);
    for node in cx.list(list)? {
        let group = read_group(node, cx);
        // An autoscaler's maximum is not counted: KubeRay's default for it is the largest int.
        running = running.saturating_add(group.as_ref().map_or(1, |group| group.min_count));
        if running > MAX_ITEMS {
            cx.report(node, Limit::Items.problem());
            return None;
        }
        groups.push(group);
    }
    let mut groups: Vec<NodeGroup> = groups.into_iter().collect::<Option<_>>()?;
    let names_no_head = groups.iter().all(|group| group.resources.get(HEAD).is_none());
    for group in &mut groups {
        group.may_be_head = names_no_head;
    }
    Some(groups)
}

fn read_group(node: Node, cx: &mut Checker) -> Option<NodeGroup> {
    let [resources, used, labels, name, count, min_count, known] = cx.fields(node, &NODE)?.map(present);
    let is_described = known.is_some() || cx.required(node, resources, "resources").is_some();
    let known = known.map_or(Some(Known::All), |known| read_known(known, cx));
    let declared = resources.map_or(Some(Default::default()), |resources| read_declared(resources, cx));
    let described = declared.zip(known).map(|((resources, unknown), known)| NodeGroup {
        known,
        unknown,
        ..NodeGroup::new(resources)
    });
    let used = used.map_or(Some(Bundle::new()), |used| read_used(used, described.as_ref(), cx));
    let labels = labels.map_or(Some(Labels::new()), |labels| labels::read(labels, cx));
    let name = name.and_then(|name| cx.name_in(name)).map(str::to_owned);
    let count = count.map_or(Some(1), |count| read_count(count, cx));
    let min_count = min_count.map_or(count, |least| read_min_count(least, count, cx));

    let group = described.filter(|_| is_described)?.autoscaling(min_count?, count?);
    Some(NodeGroup { used: used?, labels: labels?, name, ..group })
}

fn read_known(node: Node, cx: &mut Checker) -> Option<Known> {
    cx.one_of(
        node,
        &[("all", Known::All), ("declared", Known::Declared), ("unsized", Known::Unsized), ("totals", Known::Totals)],
    )
}

pub fn read_count(node: Node, cx: &mut Checker) -> Option<usize> {
    let count = cx.int(node)?;
    if count < 0 {
        let message = format!("{} must be 0 or more, not {count}.", node.key());
        cx.report(node, NODE_QUANTITY.problem(Effect::Rejects, message, "Give how many there are."));
    }
    usize::try_from(count).ok()
}

fn read_min_count(node: Node, count: Option<usize>, cx: &mut Checker) -> Option<usize> {
    let (least, count) = (read_count(node, cx)?, count?);
    if least > count {
        let message = format!("minCount is {least}, which is more than count, {count}.");
        let problem = NODE_QUANTITY.problem(Effect::Rejects, message, "Set count to the most nodes that there can be.");
        cx.report(node, problem.fix(node.parent()?.put("count", least).offered(format!("Raise count to {least}"))));
        return None;
    }
    Some(least)
}

/// What a node has, and the names of the resources whose quantity is only known at run time.
fn read_declared(node: Node, cx: &mut Checker) -> Option<(Bundle, Vec<String>)> {
    let (mut declared, mut unknown, mut readable) = (UnsortedBundle::default(), Vec::new(), true);
    Entry::each(node, cx, |entry, cx| {
        if entry.quantity.is(Tag::Unknown) {
            unknown.push(entry.name.to_owned());
        } else if let Some(quantity) = read_quantity(&entry, |quantity| quantity.fract() == 0.0, cx) {
            declared.push(entry.name, quantity);
        } else {
            readable = false;
        }
    })?;
    unknown.sort();
    readable.then(|| (declared.sorted(), unknown))
}

fn read_used(node: Node, group: Option<&NodeGroup>, cx: &mut Checker) -> Option<Bundle> {
    let (mut used, mut readable) = (UnsortedBundle::default(), true);
    Entry::each(node, cx, |entry, cx| match read_quantity(&entry, |_| true, cx) {
        Some(quantity) if group.is_none_or(|group| check_used(&entry, quantity, group, cx)) => {
            used.push(entry.name, quantity)
        }
        _ => readable = false,
    })?;
    readable.then(|| used.sorted())
}

/// Tells whether the node may have as much as is said to be in use.
fn check_used(entry: &Entry, used: f64, group: &NodeGroup, cx: &mut Checker) -> bool {
    let Some(total) = group.total(entry.name).filter(|&total| amount(used) > total) else { return true };
    let message =
        format!("A node with {} cannot have {} in use.", Worded(entry.name, quantity(total)), Worded(entry.name, used));
    let names = group.resources.iter().map(|(name, _)| name).take(MOST_NAMES_COMPARED);
    match closest(entry.name, names).filter(|_| group.resources.get(entry.name).is_none()) {
        Some(meant) => {
            let fix =
                entry.rename(meant).titled(format!("Rename to {}", Named(meant)), is_respelling(entry.name, meant));
            let help = format!("Did you mean {}?", Named(meant));
            entry.report_name(NODE_QUANTITY.problem(Effect::Rejects, message, help).fix(fix), cx);
        }
        None => {
            let help = "Give what is in use on each node, or add it to the node's resources.";
            cx.report(entry.quantity, NODE_QUANTITY.problem(Effect::Rejects, message, help));
        }
    }
    false
}

fn read_quantity(entry: &Entry, is_allowed: impl Fn(f64) -> bool, cx: &mut Checker) -> Option<f64> {
    let written = entry.number(cx)?;
    let quantity = if is_bytes(entry.name) { written.floor() } else { written };
    if (0.0..=MOST_ON_A_NODE).contains(&quantity) && is_allowed(quantity) {
        return Some(quantity);
    }
    let message = format!("A node cannot have {}.", Worded(entry.name, quantity));
    let help = "Give a number from 0 to 1e14, which must be whole unless it is what is in use.";
    cx.report(entry.quantity, NODE_QUANTITY.problem(Effect::Rejects, message, help));
    None
}
