//! How many containers of one size a lone application is granted on an idle cluster.

use crate::yarn::queues::{Hierarchy, LoadedQueue};
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Calculator, Limits, Settings};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Where this is off, room that is reserved on one node is never traded for room on another.
pub(crate) const LOOKS_AT_ALL_NODES: &str = "yarn.scheduler.capacity.reservations-continue-look-all-nodes";

/// The cost of reservations is worked out for this many kinds of node under the master, and bounded for the rest.
const MOST_PLACEMENTS: usize = 64;

/// The nodes that have no label, with those of one size counted together. A mere total stands as one node.
pub(crate) struct NodePool {
    pub groups: Vec<(Amounts, i64)>,
    total: Amounts,
    calculator: Calculator,
    minimum_allocation: Amounts,
    pub trades_reservations: bool,
}

/// What a queue lets a lone application hold. The default sets no limit.
#[derive(Default)]
pub(crate) struct QueueLimits {
    ceilings: Vec<Ceiling>,
    user_limit: Option<Amounts>,
}

/// What an application's containers must fit in.
#[derive(Clone)]
struct Ceiling {
    room: Amounts,
    /// The queue's maximum that it comes from, and how far above the leaf that queue is.
    maximum: Amounts,
    height: usize,
}

/// What stops one more container from being granted.
#[derive(Clone, Copy)]
pub(crate) enum Bottleneck {
    Nodes {
        slot: usize,
    },
    /// Of the queue that is this far above the leaf.
    QueueMaximum {
        height: usize,
        slot: usize,
    },
    UserLimit {
        slot: usize,
        amount: i64,
    },
    /// Reservations that are never granted use up the queue's or the user's limit.
    Reservations,
}

/// How many containers run. It depends on the order in which the scheduler meets the nodes.
#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub least: i64,
    pub most: i64,
    pub bottleneck: Bottleneck,
    /// The group of nodes that has the master when the most run.
    pub master_group: Option<usize>,
}

/// What one node does with containers of some size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Filling {
    /// Nothing is reserved on it once it is full.
    is_snug: bool,
    holds: i64,
}

impl QueueLimits {
    pub fn new(pool: &NodePool, queues: &Hierarchy, leaf: &LoadedQueue) -> Self {
        let ceiling =
            |(height, maximum): (usize, &Amounts)| Ceiling { room: maximum.clone(), maximum: maximum.clone(), height };
        let mut ceilings: Vec<_> = queues.lineage(leaf).map(|queue| &queue.maximum).enumerate().map(ceiling).collect();
        // Each parent hands its child the lesser of its own limit and its maximum, rounded down.
        let mut handed_down = ceiling((0, &pool.total));
        for own in ceilings.iter().rev() {
            if !pool.exceeds(&own.room, &handed_down.room) {
                // A maximum that only repeats the one above it is not the one to raise.
                let height = if own.maximum == handed_down.maximum { handed_down.height } else { own.height };
                handed_down = Ceiling { height, ..own.clone() };
            }
            if own.height > 0 {
                handed_down.room = pool.rounded_down(&handed_down.room);
            }
        }
        ceilings.push(handed_down);
        Self { ceilings, user_limit: Some(queues.user_limit(leaf)) }
    }

    /// The limits of a user who has this weight. Hadoop rounds the product down.
    pub(super) fn weighted(self, weight: f32, pool: &NodePool) -> Self {
        Self { user_limit: self.user_limit.map(|limit| pool.rounded_down(&limit.scaled(weight.into()))), ..self }
    }
}

impl NodePool {
    pub fn new(cluster: &Cluster, limits: &Limits, settings: &Settings) -> Self {
        let total = limits.amounts(&cluster.total);
        let mut counts = IndexMap::<Vec<i64>, i64, FxBuildHasher>::default();
        for group in cluster.nodes.iter().flatten().filter(|group| group.label.is_empty()) {
            *counts.entry(limits.amounts(&group.size).0).or_default() += i64::from(group.count);
        }
        if cluster.nodes.is_none() {
            counts.insert(total.0.clone(), 1);
        }
        Self {
            groups: counts.into_iter().map(|(size, count)| (Amounts(size), count)).collect(),
            total,
            calculator: limits.calculator,
            minimum_allocation: limits.minimum.clone(),
            trades_reservations: settings.boolean(LOOKS_AT_ALL_NODES, true),
        }
    }

    /// How many whole containers fit in this much room.
    pub fn holds(&self, room: &Amounts, container: &Amounts) -> i64 {
        self.tightest(room, container).0
    }

    /// As `holds`, with the slot that allows no more.
    pub fn tightest(&self, room: &Amounts, container: &Amounts) -> (i64, usize) {
        let times = |slot| Some((room.get(slot).max(0).checked_div(container.get(slot))?, slot));
        self.counted_slots().filter_map(times).min().unwrap_or((i64::MAX, 0))
    }

    /// A node is reserved if it could hold a container when empty, and what is left holds a minimum allocation.
    fn filling(&self, size: &Amounts, used: &Amounts, container: &Amounts) -> Filling {
        let free = plus(size, used, -1);
        let holds = self.holds(&free, container);
        let left = plus(&free, container, -holds);
        Filling { holds, is_snug: self.holds(size, container) == 0 || self.holds(&left, &self.minimum_allocation) == 0 }
    }

    fn rounded_down(&self, amounts: &Amounts) -> Amounts {
        amounts.map(|slot, amount| amount - amount % self.minimum_allocation.get(slot).max(1))
    }

    fn exceeds(&self, a: &Amounts, b: &Amounts) -> bool {
        self.calculator.compare(&self.total, a, b).is_gt()
    }

    /// The default calculator sees only memory.
    fn counted_slots(&self) -> Range<usize> {
        0..if self.calculator == Calculator::Default { 1 } else { self.total.len() }
    }

    /// How many of the `asked` containers run beside a master, which must fit some node.
    pub fn count(&self, queue: &QueueLimits, master: Option<&Amounts>, container: &Amounts, asked: i64) -> Count {
        let nothing = Amounts::default();
        let mut fillings = BTreeMap::<Filling, i64>::new();
        // For each node that can take the master: how it is filled with the master on it, and without.
        let mut placements = BTreeSet::new();
        let mut best = None;
        for (group, (size, count)) in self.groups.iter().enumerate() {
            let empty = self.filling(size, &nothing, container);
            *fillings.entry(empty).or_default() += count;
            if let Some(master) = master.filter(|master| self.holds(size, master) > 0) {
                let shared = self.filling(size, master, container);
                placements.insert((shared, empty));
                best = best.into_iter().chain([(empty.holds - shared.holds, group)]).min();
            }
        }
        let on_empty_nodes =
            fillings.iter().fold(0_i64, |sum, (node, count)| sum.saturating_add(node.holds.saturating_mul(*count)));
        let worst_loss = placements.iter().map(|(shared, empty)| empty.holds - shared.holds).max();
        let least_on_nodes = on_empty_nodes - worst_loss.unwrap_or(0);
        let most_on_nodes = on_empty_nodes - best.map_or(0, |(loss, _)| loss);

        let used = master.unwrap_or(&nothing);
        let on_nodes = Bottleneck::Nodes { slot: self.scarcest_on_nodes(container) };
        let (allowed, limit) = self.allowed(queue, used, container);
        let most = most_on_nodes.min(allowed).min(asked);
        let mut least = least_on_nodes.min(most);
        let bottleneck = if least_on_nodes <= allowed { on_nodes } else { limit.unwrap_or(on_nodes) };
        let is_short = least < asked;
        if self.strands_reservations(queue, used, container, allowed) {
            least = least.min(least_with_reservations(&fillings, &placements, allowed));
        }
        let bottleneck = if least < asked && !is_short { Bottleneck::Reservations } else { bottleneck };
        Count { least, most, bottleneck, master_group: best.map(|(_, group)| group) }
    }

    fn scarcest_on_nodes(&self, container: &Amounts) -> usize {
        let commonest = self.groups.iter().max_by_key(|(size, count)| (*count, size.memory()));
        commonest.map_or(0, |(size, _)| self.tightest(size, container).1)
    }

    /// How many containers the queue and the user may hold beside what is `used`, and which of them says so.
    fn allowed(&self, queue: &QueueLimits, used: &Amounts, container: &Amounts) -> (i64, Option<Bottleneck>) {
        let under_ceilings = queue.ceilings.iter().map(|ceiling| {
            let (count, slot) = self.tightest(&plus(&ceiling.room, used, -1), container);
            // A queue that may have the whole cluster is held back by the nodes.
            let is_own = ceiling.maximum.get(slot) < self.total.get(slot);
            (count, is_own.then_some(Bottleneck::QueueMaximum { height: ceiling.height, slot }))
        });
        // Of equal maximums the highest is named, since those below it follow from it.
        let Some((in_queue, ceiling)) = under_ceilings.rev().min_by_key(|&(count, _)| count) else {
            return (i64::MAX, None);
        };
        let Some(limit) = queue.user_limit.as_ref() else { return (in_queue, ceiling) };
        // A container is granted while the usage before it is within the limit, so the user passes it by one.
        let for_user = first_where(0..in_queue, |held| self.exceeds(&plus(used, container, held), limit));
        if for_user == in_queue {
            return (in_queue, ceiling);
        }
        let usage = plus(used, container, for_user);
        let share = |slot: usize| usage.get(slot) as f64 / self.total.get(slot).max(1) as f64;
        let slot = self.counted_slots().rev().max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap_or(0);
        (for_user, Some(Bottleneck::UserLimit { slot, amount: limit.get(slot) }))
    }

    /// Whether reservations stay where they are once they and the containers come to all that is `allowed`.
    fn strands_reservations(&self, queue: &QueueLimits, used: &Amounts, container: &Amounts, allowed: i64) -> bool {
        let Some(limit) = &queue.user_limit else { return false };
        let usage = plus(used, container, allowed);
        let excess = plus(&usage, limit, -1);
        let lacking = queue.ceilings.last().map(|ceiling| plus(&plus(container, &ceiling.room, -1), &usage, 1));
        // Only one reservation is given up for a container, and it has to cover the greater of the two.
        let needed = lacking.as_ref().filter(|lacking| !self.exceeds(&excess, lacking)).unwrap_or(&excess);
        let is_uncovered = self.calculator == Calculator::Dominant && !needed.fits_in(container);
        !self.trades_reservations || (self.exceeds(&usage, limit) && is_uncovered)
    }
}

/// The worst order fills first the nodes that are then reserved, starting with those that hold fewest.
fn least_with_reservations(
    fillings: &BTreeMap<Filling, i64>,
    placements: &BTreeSet<(Filling, Filling)>,
    allowed: i64,
) -> i64 {
    let granted = |fillings: &BTreeMap<Filling, i64>| {
        let (mut left, mut reserved) = (allowed, 0);
        for (node, &count) in fillings.iter().filter(|(node, _)| !node.is_snug) {
            let cost = node.holds.saturating_add(1);
            let filled = count.min(left / cost);
            left -= filled * cost;
            reserved += filled;
        }
        allowed - reserved
    };
    let with_master = placements.iter().take(MOST_PLACEMENTS).map(|&(shared, empty)| {
        let mut fillings = fillings.clone();
        *fillings.entry(empty).or_default() -= 1;
        *fillings.entry(shared).or_default() += 1;
        granted(&fillings)
    });
    let bound = (placements.len() > MOST_PLACEMENTS).then(|| (granted(fillings) - 1).max(0));
    with_master.chain(bound).min().unwrap_or_else(|| granted(fillings))
}

/// `base` and so many times `each`.
pub(crate) fn plus(base: &Amounts, each: &Amounts, times: i64) -> Amounts {
    let slots = 0..base.len().max(each.len());
    Amounts(slots.map(|slot| base.get(slot).saturating_add(each.get(slot).saturating_mul(times))).collect())
}

/// The first number of the range from which on `holds` is true, or the range's end.
pub(crate) fn first_where(mut range: Range<i64>, mut holds: impl FnMut(i64) -> bool) -> i64 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end - 1);
        if holds(middle) {
            range.end = middle;
        } else {
            range.start = middle + 1;
        }
    }
    range.end
}
