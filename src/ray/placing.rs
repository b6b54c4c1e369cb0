//! Places the groups of a check, and ties what placement finds to the places where they are written.

use super::model::bundle::Bundle;
use super::model::group::NODE_ID_LABEL;
use super::placement::rules::PLACEMENT_UNDECIDED;
use super::placement::{About, Alteration, Case, Explanation, GroupOutcome, Remedy, Scenario, Submission};
use super::rules::entries::Entry;
use crate::check::{Change, Checker};
use crate::report::{Effect, Fix, Value};
use crate::tape::{Emit, Node, Role};

/// Each refused group costs another simulation of the rest.
const MOST_REFUSALS: usize = 16;
/// Each item that an edit inserts costs another reading of the text.
const MOST_INSERTED: usize = 256;

/// Places the groups in turn, and reports on each that Ray leaves pending. The outcome is that of the last.
pub(super) fn place(scenario: Scenario, outcome: &mut GroupOutcome, cx: &mut Checker) {
    let (last, mut crowded, mut all_judged) = (scenario.last().node, false, false);
    for (case, is_last) in cases(scenario) {
        report(&case, cx);
        crowded |= case.scenario.last().node.is_none() && case.copies_placed() > 0;
        if is_last {
            outcome.describe(&case, cx.is_brief());
            all_judged = true;
        }
    }
    cx.judged_on_cluster();
    if let Some(node) = last.filter(|_| crowded || !all_judged) {
        let message = if all_judged {
            "Not all copies of the groups alongside fit, and those that do may take this one's room."
        } else {
            "Many groups are not placed, so the rest were not judged."
        };
        cx.report(node, PLACEMENT_UNDECIDED.problem(Effect::Unknown, message, "Fix those, and check again."));
    }
}

/// The proven fixes for the last group.
pub(super) fn suggest(scenario: Scenario, cx: &mut Checker) -> Vec<Fix> {
    let Some((case, _)) = cases(scenario.clone()).find(|&(_, is_last)| is_last) else { return Vec::new() };
    case.remedies(&scenario).iter().filter_map(|remedy| fix(case.scenario.last(), remedy, cx)).collect()
}

/// The case of each refused group, up to a limit, and of the last group, each with whether it is the last.
/// A pending group holds nothing, so later ones go on without it.
fn cases(mut scenario: Scenario<'_>) -> impl Iterator<Item = (Case<'_>, bool)> {
    let mut is_last = false;
    let next = move || {
        let case = (!is_last).then(|| Case::new(&scenario))?;
        is_last = case.scenario.submissions.len() == scenario.submissions.len();
        scenario.submissions.remove(case.scenario.submissions.len() - 1);
        Some((case, is_last))
    };
    std::iter::from_fn(next).take(MOST_REFUSALS + 1)
}

/// An item of one of a group's lists.
pub(super) fn item<'n>(group: Node<'n>, field: &str, index: usize) -> Option<Node<'n>> {
    group.get(field)?.children().nth(index)
}

fn report(case: &Case, cx: &mut Checker) {
    let submission = case.scenario.last();
    let Some(group) = submission.node else { return };
    let is_actor = item(group, "bundles", 0).is_some_and(|first| first.site().role == Some(Role::OneActor));
    for Explanation { about, problem, remedy } in case.problems(is_actor.then_some("actor")) {
        let node = match about {
            About::Bundle(bundle, _) if submission.hung.contains(&bundle) => continue,
            About::Bundle(bundle, name) => item(group, "bundles", bundle)
                .map(|bundle| name.and_then(|name| Entry::find(bundle, name)).unwrap_or(bundle)),
            About::Selector(bundle) => item(group, "bundleLabelSelector", bundle),
            About::Field(field) => group.get(field),
        };
        let fix = remedy.and_then(|remedy| fix(submission, &remedy, cx));
        cx.report(node.unwrap_or(group), problem.fix(fix));
    }
}

/// A remedy as a fix, if its source can take the edits.
fn fix(submission: &Submission, remedy: &Remedy, cx: &Checker) -> Option<Fix> {
    let node = submission.node?;
    let change = match remedy.alteration {
        Alteration::Strategy(strategy) => {
            let topology = node.get("topologyStrategy").filter(|_| submission.group.topology_strategy.is_some());
            let (map, key) = topology.map_or((node, "strategy"), |topology| (topology, NODE_ID_LABEL));
            map.put(key, Value::from(strategy.as_str()))
        }
        Alteration::Bundles(ref group, ref origins) => {
            let mut change = node.put("bundles", group.bundles.to_value());
            if let Some(in_place) = split_in_place(node.get("bundles")?, &group.bundles, origins) {
                change = in_place.or(change);
            }
            match group.bundle_label_selector.as_slice() {
                [] => change,
                selectors => change.and(node.put("bundleLabelSelector", selectors.to_value())),
            }
        }
        Alteration::Quantity { bundle, resource, quantity } => lower(submission, bundle, resource, quantity)?,
        Alteration::Copies(copies) => cx.context("copies")?.set(Value::from(copies)),
        Alteration::NodeCount { entry, count } => set_node_count(entry, count, cx)?,
    };
    change.offered(remedy.title.clone())
}

pub(super) fn set_node_count(entry: usize, count: usize, cx: &Checker) -> Option<Change> {
    Some(cx.aside().open(&super::NODES)?.root().children().nth(entry)?.put("count", Value::from(count)))
}

/// Splits the bundles of a list where they stand, if writing it anew would lose its comments.
fn split_in_place(list: Node, bundles: &[Bundle], origins: &[usize]) -> Option<Change> {
    if bundles.len() > list.len() + MOST_INSERTED || !list.site().value.of(list.body()).contains('#') {
        return None;
    }
    let mut change = None;
    for (index, (piece, &origin)) in bundles.iter().zip(origins).enumerate() {
        let next = if index > 0 && origins.get(index - 1) == Some(&origin) {
            list.insert(origin + 1, piece.to_value())
        } else if origins.get(index + 1) == Some(&origin) {
            list.children().nth(origin).filter(|item| !item.is_shared())?.set(piece.to_value())
        } else {
            continue;
        };
        // Later items go first, which keeps the indexes of earlier ones.
        change = Some(if let Some(change) = change { next.and(change) } else { next });
    }
    change
}

fn lower(submission: &Submission, index: usize, resource: usize, quantity: f64) -> Option<Change> {
    let bundles = &submission.group.bundles;
    let bundle = bundles.get(index)?;
    let (name, _) = bundle.iter().nth(resource)?;
    let (mut change, mut last): (Option<Change>, _) = (None, None);
    for (node, other) in submission.node?.get("bundles")?.children().zip(bundles) {
        // One edit to `[x] * 8` changes all eight.
        if other == bundle && !(node.is_shared() && last.replace(node.site().value) == Some(node.site().value)) {
            let next = Entry::put(node, name, quantity);
            change = Some(if let Some(change) = change { change.and(next) } else { next });
        }
    }
    change
}
