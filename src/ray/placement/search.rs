//! Whether any placement exists at all: a depth-first search with a budget.

use super::model::{Job, Order, mix};
use super::pool::Pool;
use super::proof::Prover;
use super::scheduler::Homes;
use super::ties::Seen;
use crate::ray::Strategy;
use crate::support::sort_by;

/// Steps for going back on choices, on top of those for going straight through.
const SEARCH_STEPS: usize = 600_000;
const STEPS_PER_BUNDLE: usize = 60;

/// One bundle of one copy.
#[derive(Clone, Copy)]
struct Item<'m> {
    job: &'m Job,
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
fn items<'m>(pool: &Pool<'m>, orders: &[Order], copies: &mut Vec<(usize, Homes)>) -> Vec<Item<'m>> {
    let mut rooms = vec![None; pool.model.shapes.len()];
    let (mut items, mut prover) = (vec![], Prover::new(pool.model));
    for order in orders {
        let job = &pool.model.jobs[order.job];
        let bound = job.topology.is_some() || matches!(job.strategy, Strategy::StrictPack | Strategy::StrictSpread);
        for _ in 0..order.copies {
            for &bundle in &job.order {
                let shape = job.bundles[bundle];
                let room = *rooms[shape].get_or_insert_with(|| prover.room(shape, usize::MAX).unwrap_or(usize::MAX));
                items.push(Item { job, copy: copies.len(), bundle, shape, bound, room });
            }
            copies.push((order.job, vec![None; job.bundles.len()]));
        }
    }
    let key = |item: &Item| (if item.bound { item.copy } else { usize::MAX }, item.room, item.shape);
    sort_by(&mut items, |a, b| key(a).cmp(&key(b)));
    items
}

/// Whether a placement exists, or `None` if the steps ran out. If one does, `copies` gets each copy's job and homes.
pub fn search(pool: &mut Pool, orders: &[Order], copies: &mut Vec<(usize, Homes)>) -> Option<bool> {
    let model = pool.model;
    let items = items(pool, orders, copies);
    let limit = SEARCH_STEPS + STEPS_PER_BUNDLE * items.len() + 16 * pool.hosts.len();
    let mut frames = vec![Frame { node: 0, way: 0, checkpoint: 0, tried: 0 }];
    let mut tried: Vec<u64> = vec![];
    let mut seen = Seen::default();
    while let Some((frame, earlier)) = frames.split_last_mut() {
        let depth = earlier.len();
        let Some(&item) = items.get(depth) else { break };
        let shape = &model.shapes[item.shape];
        let follows = |other: &Item| item.bound && other.copy == item.copy;
        let sibling = earlier.last().filter(|_| follows(&items[depth - 1])).map(|frame| frame.node);
        let domain = |pool: &Pool, node: usize| model.types[pool.hosts[node].kind].domain(item.job.topology);
        let visit = item.copy as u32 + 1;
        pool.roll_back(frame.checkpoint);
        pool.journal.clear();
        let mut end = pool.hosts.len();
        if let (Strategy::StrictPack, Some(node)) = (item.job.strategy, sibling) {
            (frame.node, end) = (frame.node.max(node), node + 1);
        }
        let mut claimed = false;
        while !claimed && frame.node < end {
            pool.steps += 1;
            if pool.steps > limit {
                return None;
            }
            let node = frame.node;
            let signature = pool.hosts[node].signature;
            let open = if frame.way > 0 {
                frame.way < pool.ways(node, shape)
            } else {
                let needed = match (item.job.strategy, sibling) {
                    (Strategy::StrictPack, None) => &model.shapes[item.job.sum],
                    _ => shape,
                };
                let open = pool.fits(node, needed)
                    && (item.job.strategy != Strategy::StrictSpread || pool.hosts[node].visit != visit)
                    && domain(pool, node).is_some()
                    && sibling.is_none_or(|sibling| domain(pool, sibling) == domain(pool, node));
                pool.steps += if open { (tried.len() - frame.tried) / 4 } else { 0 };
                open && !tried[frame.tried..].contains(&signature)
            };
            if !open {
                (frame.node, frame.way) = (node + 1, 0);
                continue;
            }
            if frame.way == 0 {
                tried.push(signature);
            }
            claimed = pool.claim(node, shape, Some(frame.way));
            frame.way += 1;
            if !claimed {
                pool.roll_back(frame.checkpoint);
            }
        }
        if !claimed {
            tried.truncate(frame.tried);
            frames.pop();
            continue;
        }
        let node = frame.node;
        pool.visit(node, visit);
        let next = items.get(depth + 1);
        let same_copy = next.is_some_and(follows);
        // Like bundles take nodes in ascending order, so no arrangement is tried twice.
        let alike = next.is_some_and(|next| next.shape == item.shape && (same_copy || !item.bound && !next.bound));
        if alike || same_copy || next.is_none() || !seen.again(mix(pool.signature ^ mix(depth as u64))) {
            let start = if alike { node } else { 0 };
            frames.push(Frame { node: start, way: 0, checkpoint: pool.checkpoint(), tried: tried.len() });
        }
    }

    for (item, frame) in items.iter().zip(&frames) {
        copies[item.copy].1[item.bundle] = Some(frame.node);
    }
    Some(!frames.is_empty())
}
