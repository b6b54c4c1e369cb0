//! Says what a group lacks beside the work that is running: which resource, how much, and on which nodes.

use super::rules::CLUSTER_BUSY;
use super::scenario::Scenario;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::ray::model::quantity::{Amount, amount, quantity};
use crate::ray::model::strategy::Strategy;
use crate::ray::model::words::Worded;
use crate::report::wording::{Counted, listing};
use crate::report::{Effect, Problem};
use std::collections::BTreeMap;

/// How many unlike bundles are compared with each node.
const MOST_BUNDLES: usize = 20;

/// The problem with groups that fit the nodes, but not now.
pub fn problem(scenario: &Scenario) -> Problem {
    let explained = short_in_all(scenario).or_else(|| short_on_each_node(scenario)).or_else(|| too_few_nodes(scenario));
    explained.unwrap_or_else(|| {
        let message = "This fits the nodes, but not beside what is in use now.";
        waiting(message.into(), "It starts once enough of the present work ends.".into())
    })
}

fn waiting(message: String, help: String) -> Problem {
    CLUSTER_BUSY.problem(Effect::None, message, help).waiting()
}

fn worded(name: &str, amount: Amount) -> Worded<'_> {
    Worded(name, quantity(amount))
}

fn free_in_all(nodes: &[NodeGroup], name: &str) -> Option<Amount> {
    let times_count = |node: &NodeGroup| Some(node.free(name)?.saturating_mul(node.count as Amount));
    nodes.iter().try_fold(0, |sum: Amount, node| Some(sum.saturating_add(times_count(node)?)))
}

/// `2 GPU on gpu-group and 1 GPU on head`, for the nodes that have any.
fn on_nodes(nodes: &[NodeGroup], name: &str, each: impl Fn(&NodeGroup) -> Amount) -> String {
    let having =
        nodes.iter().enumerate().filter(|(_, node)| node.count > 0 && node.known != Known::Totals && each(node) > 0);
    let each = &each;
    // Only the first few are shown, so only those are worded.
    let phrases = having.map(|(entry, node)| {
        std::fmt::from_fn(move |out| {
            let several = if node.count > 1 { "each of " } else { "" };
            write!(out, "{} on {several}{}", worded(name, each(node)), node.title(entry))
        })
    });
    listing(phrases, "and")
}

fn sum<'a>(bundles: impl Iterator<Item = (&'a Bundle, usize)>) -> BTreeMap<&'a str, Amount> {
    let mut sums = BTreeMap::<&str, Amount>::new();
    for (bundle, copies) in bundles {
        for (name, asked) in bundle.iter() {
            let sum = sums.entry(name).or_default();
            *sum = sum.saturating_add(amount(asked).saturating_mul(copies as Amount));
        }
    }
    sums
}

/// The whole cluster has too little free. Its totals alone can show that.
pub fn short_in_all(scenario: &Scenario) -> Option<Problem> {
    let (nodes, submissions) = (scenario.nodes, scenario.submissions.iter());
    let asked = sum(submissions.flat_map(|one| one.group.bundles.iter().map(|bundle| (bundle, one.copies))));
    let short: Vec<(&str, Amount, Amount)> = asked
        .into_iter()
        .filter_map(|(name, asked)| Some((name, asked, free_in_all(nodes, name).filter(|&free| free < asked)?)))
        .collect();
    let &(name, _, left) = short.first()?;
    let [needed, free, missing] =
        [|asked, _| asked, |_, free| free, |asked, free| asked - free].map(|pick: fn(Amount, Amount) -> Amount| {
            listing(short.iter().map(|&(name, asked, free)| worded(name, pick(asked, free))), "and")
        });
    let subject = if scenario.submissions.len() > 1 { "With the other groups, this" } else { "This" };
    let in_use = match on_nodes(nodes, name, |node| node.used.amount(name)).as_str() {
        "" => String::new(),
        holders => format!(" In use: {holders}."),
    };
    let lower = if left > 0 { format!(" ask for at most {free},") } else { String::new() };
    Some(waiting(
        format!("{subject} needs {needed}, and the cluster has {free} free, so it is {missing} short.{in_use}"),
        format!("Free {missing} by ending other work,{lower} or add a node."),
    ))
}

/// What a node would have to free for a bundle.
fn lacking(node: &NodeGroup, bundle: &Bundle) -> Bundle {
    let lack = |(name, asked)| Some((name, amount(asked).saturating_sub(node.free(name)?)));
    bundle.iter().filter_map(lack).filter(|&(_, lack)| lack > 0).map(|(name, lack)| (name, quantity(lack))).collect()
}

/// Enough is free in all, but one bundle finds no node that has it.
fn short_on_each_node(scenario: &Scenario) -> Option<Problem> {
    let (nodes, group) = (scenario.nodes, scenario.last().group);
    if group.strategy == Strategy::StrictPack {
        let all = sum(group.bundles.iter().map(|bundle| (bundle, 1)));
        return without_a_node(&all.into_iter().map(|(name, asked)| (name, quantity(asked))).collect(), nodes);
    }
    let unlike = group.bundles.chunk_by(|a, b| a == b).filter_map(<[Bundle]>::first);
    unlike.take(MOST_BUNDLES).find_map(|bundle| without_a_node(bundle, nodes))
}

fn without_a_node(bundle: &Bundle, nodes: &[NodeGroup]) -> Option<Problem> {
    let asks: Vec<(&str, Amount)> = bundle.iter().map(|(name, asked)| (name, amount(asked))).collect();
    // How much of the bundle a node lacks, if it is large enough at all.
    let share_lacking = |node: &NodeGroup| {
        asks.iter().try_fold(0.0, |sum, &(name, asked)| {
            let Some(total) = node.total(name).filter(|_| asked > 0) else { return Some(sum) };
            let lack = asked.saturating_sub(total - node.used.amount(name)).max(0);
            (asked <= total).then(|| sum + lack as f64 / asked as f64)
        })
    };
    let running = nodes.iter().enumerate().filter(|(_, node)| node.count > 0);
    let (entry, nearest, _) = running
        .filter_map(|(entry, node)| Some((entry, node, share_lacking(node)?)))
        .min_by(|a, b| a.2.total_cmp(&b.2))?;
    let lack = lacking(nearest, bundle);
    if lack.is_empty() {
        return None;
    }
    let is_scattered =
        |name: &&str| nodes.iter().all(|node| node.free(name).is_some_and(|free| free < bundle.amount(name)));
    let scattered = lack.iter().map(|(name, _)| name).find(is_scattered);
    let detail =
        scattered.map(|name| format!(" Free now: {}.", on_nodes(nodes, name, |node| node.free(name).unwrap_or(0))));
    Some(waiting(
        format!("This needs {bundle} on one node, and no node has that free.{}", detail.unwrap_or_default()),
        format!(
            "Free {lack} on {}, ask for less, or add a node. Starting the largest first avoids this.",
            nearest.title(entry)
        ),
    ))
}

/// STRICT_SPREAD needs a node for each bundle.
fn too_few_nodes(scenario: &Scenario) -> Option<Problem> {
    let group = Some(scenario.last().group).filter(|group| group.strategy == Strategy::StrictSpread)?;
    let bundle = group.bundles.first().filter(|&first| group.bundles.iter().all(|other| other == first))?;
    let large_enough = || scenario.nodes.iter().enumerate().filter(|(_, node)| node.count > 0 && node.holds(bundle));
    let with_room = large_enough().filter(|(_, node)| node.has_room_for(bundle));
    let ready = with_room.fold(0, |sum: usize, (_, node)| sum.saturating_add(node.count));
    let missing = group.bundles.len().checked_sub(ready).filter(|&missing| missing > 0)?;
    let to_free = large_enough()
        .map(|(entry, node)| (node.title(entry), lacking(node, bundle)))
        .filter(|(_, lack)| !lack.is_empty());
    Some(waiting(
        format!(
            "STRICT_SPREAD needs {} with {bundle} free, and is {missing} short.",
            Counted(group.bundles.len(), "node")
        ),
        format!(
            "Free {}, use SPREAD, or add nodes.",
            listing(to_free.take(missing).map(|(node, lack)| format!("{lack} on {node}")), "and")
        ),
    ))
}
