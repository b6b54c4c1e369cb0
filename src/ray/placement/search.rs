//! Whether any placement exists at all: a depth-first search with a budget.

use super::cluster::Cluster;
use super::model::{Batch, GroupSpec, Model, mix};
use super::proof::Prover;
use super::scheduler::PlacedCopy;
use crate::ray::model::strategy::Strategy;
use rustc_hash::FxHashSet;

/// Steps for going back on choices, on top of those for going straight through.
const SEARCH_STEPS: usize = 600_000;
const STEPS_PER_BUNDLE: usize = 60;

pub enum Searched {
    Found(Vec<PlacedCopy>),
    NoneExists,
    OutOfSteps,
}

/// One bundle of one copy.
#[derive(Clone, Copy)]
struct Item<'m> {
    group: &'m GroupSpec,
    copy: usize,
    bundle: usize,
    shape: usize,
    /// Whether its strategy or topology ties it to the other bundles of its copy.
    bound: bool,
    /// How many of its shape the nodes can hold.
    room: usize,
}

/// The choice being made for one item.
struct Frame {
    node: usize,
    way: usize,
    checkpoint: usize,
    /// Where this item's part of the list of tried signatures starts.
    tried: usize,
}

/// Bound copies come first, each in one piece. Within that, the bundles with fewest places come first.
fn items<'m>(model: &'m Model, copies: &[PlacedCopy]) -> Vec<Item<'m>> {
    let mut rooms = vec![None; model.shapes.len()];
    let (mut items, mut prover) = (vec![], Prover::new(model));
    for (copy, placed) in copies.iter().enumerate() {
        let group = &model.groups[placed.group];
        let bound = group.topology.is_some() || matches!(group.strategy, Strategy::StrictPack | Strategy::StrictSpread);
        for &bundle in &group.order {
            let shape = group.bundles[bundle];
            let room = *rooms[shape].get_or_insert_with(|| prover.room(shape, usize::MAX).unwrap_or(usize::MAX));
            items.push(Item { group, copy, bundle, shape, bound, room });
        }
    }
    items.sort_by_key(|item| (!item.bound, item.bound.then_some(item.copy), item.room, item.shape));
    items
}

pub fn search(cluster: &mut Cluster, batches: &[Batch]) -> Searched {
    let model = cluster.model;
    let mut copies: Vec<PlacedCopy> = batches
        .iter()
        .flat_map(|batch| std::iter::repeat_n(batch.group, batch.copies))
        .map(|group| PlacedCopy { group, assignment: vec![None; model.groups[group].bundles.len()] })
        .collect();
    let items = items(model, &copies);
    let limit = SEARCH_STEPS + STEPS_PER_BUNDLE * items.len() + 16 * cluster.nodes.len();
    let mut frames = vec![Frame { node: 0, way: 0, checkpoint: 0, tried: 0 }];
    let mut tried: Vec<u64> = vec![];
    let mut seen = FxHashSet::default();
    while let Some((frame, earlier)) = frames.split_last_mut() {
        let depth = earlier.len();
        let Some(&item) = items.get(depth) else { break };
        let shape = &model.shapes[item.shape];
        let follows = |other: &Item| item.bound && other.copy == item.copy;
        let sibling = earlier.last().filter(|_| follows(&items[depth - 1])).map(|frame| frame.node);
        let domain =
            |cluster: &Cluster, node: usize| model.types[cluster.nodes[node].node_type].domain(item.group.topology);
        let visit = item.copy as u32 + 1;
        cluster.roll_back(frame.checkpoint);
        cluster.journal.clear();
        let mut end = cluster.nodes.len();
        if let (Strategy::StrictPack, Some(node)) = (item.group.strategy, sibling) {
            (frame.node, end) = (frame.node.max(node), node + 1);
        }
        let mut claimed = false;
        while !claimed && frame.node < end {
            cluster.steps += 1;
            if cluster.steps > limit {
                return Searched::OutOfSteps;
            }
            let node = frame.node;
            let signature = cluster.nodes[node].signature;
            let open = if frame.way > 0 {
                frame.way < cluster.ways(node, shape)
            } else {
                let needed = match (item.group.strategy, sibling) {
                    (Strategy::StrictPack, None) => &model.shapes[item.group.sum],
                    _ => shape,
                };
                let open = cluster.fits(node, needed)
                    && (item.group.strategy != Strategy::StrictSpread || cluster.nodes[node].visit != visit)
                    && domain(cluster, node).is_some()
                    && sibling.is_none_or(|sibling| domain(cluster, sibling) == domain(cluster, node));
                cluster.steps += if open { (tried.len() - frame.tried) / 4 } else { 0 };
                open && !tried[frame.tried..].contains(&signature)
            };
            if !open {
                (frame.node, frame.way) = (node + 1, 0);
                continue;
            }
            if frame.way == 0 {
                tried.push(signature);
            }
            claimed = cluster.claim(node, shape, Some(frame.way));
            frame.way += 1;
            if !claimed {
                cluster.roll_back(frame.checkpoint);
            }
        }
        if !claimed {
            tried.truncate(frame.tried);
            frames.pop();
            continue;
        }
        let node = frame.node;
        cluster.visit(node, visit);
        let next = items.get(depth + 1);
        let same_copy = next.is_some_and(follows);
        // Like bundles take nodes in ascending order, so no arrangement is tried twice.
        let alike = next.is_some_and(|next| next.shape == item.shape && (same_copy || !item.bound && !next.bound));
        if alike || same_copy || next.is_none() || seen.insert(mix(cluster.signature ^ mix(depth as u64))) {
            let start = if alike { node } else { 0 };
            frames.push(Frame { node: start, way: 0, checkpoint: cluster.checkpoint(), tried: tried.len() });
        }
    }

    for (item, frame) in items.iter().zip(&frames) {
        copies[item.copy].assignment[item.bundle] = Some(frame.node);
    }
    if frames.is_empty() { Searched::NoneExists } else { Searched::Found(copies) }
}
