//! Changes that get the last group of a scenario placed. Each is offered only after the simulation has placed the result.

use super::scenario::{Doubt, Scenario};
use crate::ray::model::nodes::ACCELERATOR;
use crate::ray::model::quantity::{WHOLE, is_bytes, is_device, is_marker, quantity, to_amount};
use crate::ray::model::words::Worded;
use crate::ray::{Bundle, PlacementGroupCreationOptions as Group, Strategy};
use crate::report::wording::Named;
use crate::support::sorted_indexes;
use crate::tape::limits::MAX_ITEMS;

const MOST_PIECES: usize = 256;
/// How many resources of a bundle to try shrinking, and how many sorts of node to try adding.
const MOST_TRIED: usize = 6;

pub struct Remedy {
    pub title: String,
    pub alteration: Alteration,
}

pub enum Alteration {
    Strategy(Strategy),
    /// The bundles and selectors of this group, and the old bundle that each was made from.
    Bundles(Box<Group>, Vec<usize>),
    /// A new quantity for the resource at a position in a bundle, and in each bundle like it.
    Quantity {
        bundle: usize,
        resource: usize,
        quantity: f64,
    },
    Copies(usize),
    NodeCount {
        entry: usize,
        count: usize,
    },
}

/// The least of `1..=most` that passes, if `most` does, taking larger numbers to pass as well.
fn least(most: i64, passes: &mut dyn FnMut(i64) -> bool) -> Option<i64> {
    let (mut low, mut high) = (1, most);
    if most < 1 || !passes(most) {
        return None;
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    Some(high)
}

impl Scenario<'_> {
    /// Hands over every remedy for a group that is stuck at a bundle, and of which some copies do fit.
    pub fn remedies(&self, stuck: usize, copies_that_fit: usize, take: &mut dyn FnMut(&Remedy)) {
        let mut offer = |remedy: Option<Remedy>| remedy.iter().for_each(&mut *take);
        for strategy in &Strategy::ALL {
            offer(self.restrategize(*strategy));
        }
        offer(self.reorder());
        offer(self.split(stuck).map(|split| split.0));
        offer(self.fewer_copies(copies_that_fit));
        let mut tried = 0;
        for (entry, node) in self.nodes.iter().enumerate() {
            let like_last = entry > 0 && self.nodes[entry - 1].resources == node.resources;
            if tried < MOST_TRIED && !(like_last && self.nodes[entry - 1].labels == node.labels) {
                offer(self.more_nodes(entry));
                tried += 1;
            }
        }
        // Last, since the work may well need all that it asks for.
        for resource in 0..MOST_TRIED {
            offer(self.shrink(stuck, resource));
        }
    }

    pub fn restrategize(&self, strategy: Strategy) -> Option<Remedy> {
        let group = self.last().group;
        let may_change = strategy != group.strategy && group.soft_target_node_id.is_none();
        (may_change && self.places(&group.with_strategy(strategy))).then(|| Remedy {
            title: format!("Use {}, which {}", strategy.as_str(), strategy.meaning()),
            alteration: Alteration::Strategy(strategy),
        })
    }

    /// Nodes hand out devices in the written order, which works best with the largest fractions first.
    pub fn reorder(&self) -> Option<Remedy> {
        let bundles = self.last().group.bundles();
        let order = sorted_indexes(bundles.len(), &|a, b| bundles[a].cmp(&bundles[b]));
        let alteration = self.rewrite(order, &|index| &bundles[index])?;
        Some(Remedy { title: "List the largest bundles first, which changes their indexes".into(), alteration })
    }

    /// Cuts each bundle like this one into the fewest equal pieces that a node can hold. With their description.
    pub fn split(&self, index: usize) -> Option<(Remedy, String)> {
        let bundles = self.last().group.bundles();
        let (bundle, mut piece, mut count) = (&bundles[index], bundles[index].clone(), 2);
        while !(cut(bundle, count, &mut piece) && self.nodes.iter().any(|node| node.holds(&piece))) {
            count += 1;
            if count > MOST_PIECES || self.bundles().saturating_mul(count) > MAX_ITEMS {
                return None;
            }
        }
        let mut origins = vec![];
        for (index, other) in bundles.iter().enumerate() {
            origins.resize(origins.len() + if other == bundle { count } else { 1 }, index);
        }
        let alteration =
            self.rewrite(origins, &|index| if bundles[index] == *bundle { &piece } else { &bundles[index] })?;
        let pieces = format!("{count} bundles of {piece}");
        let title = format!("Split each bundle of {bundle} into {pieces}; no one task can use more than a piece");
        Some((Remedy { title, alteration }, pieces))
    }

    /// Lowers one resource in each bundle like this one, by as few round steps as will do.
    fn shrink(&self, index: usize, resource: usize) -> Option<Remedy> {
        let group = self.last().group;
        let bundle = &group.bundles[index];
        let (name, asked) = bundle.iter().nth(resource).filter(|entry| entry.1.is_finite())?;
        let step = match to_amount(asked) {
            asked if is_bytes(name) => WHOLE << if asked > WHOLE << 32 { 30 } else { 20 },
            ..=WHOLE => WHOLE / 20,
            _ => WHOLE,
        };
        let steps = to_amount(asked).saturating_sub(1) / step;
        let lowered = |by: i64| quantity((steps + 1 - by) * step);
        let mut changed = group.clone();
        let quantity = lowered(least(steps, &mut |by| {
            for (new, old) in changed.bundles.iter_mut().zip(&group.bundles) {
                if old == bundle {
                    new.set(name, lowered(by));
                }
            }
            self.places(&changed)
        })?);
        let title = format!("Lower each bundle of {bundle} to {}", Worded(name, quantity));
        Some(Remedy { title, alteration: Alteration::Quantity { bundle: index, resource, quantity } })
    }

    fn fewer_copies(&self, copies: usize) -> Option<Remedy> {
        let mut scenario = self.clone();
        let asked = std::mem::replace(&mut scenario.submissions.last_mut()?.copies, copies);
        (copies > 0 && copies < asked && scenario.is_placed()).then(|| Remedy {
            title: format!("Lower the number of copies from {asked} to {copies}"),
            alteration: Alteration::Copies(copies),
        })
    }

    fn more_nodes(&self, entry: usize) -> Option<Remedy> {
        let (node, mut nodes) = (&self.nodes[entry], self.nodes.to_vec());
        // Another node would have another address.
        if let Some(address) = node.address()
            && self.last().group.bundles.iter().any(|bundle| bundle.get(&address).is_some())
        {
            return None;
        }
        let (most, mut proviso) = (self.bundles().min(MAX_ITEMS), String::new());
        // A manifest seldom names its type of accelerator, and that should not hide how many nodes it takes.
        nodes[entry].count = node.count + most;
        if let Err(Doubt::Gap(gap)) = (Scenario { nodes: &nodes, ..self.clone() }).tried_with(self.last().group)
            && let Some(accelerator) = gap.name.strip_prefix(ACCELERATOR).filter(|_| gap.entry == entry)
        {
            proviso = format!(", if their accelerators are {}", Named(accelerator));
            nodes[entry].resources.set(&gap.name, 1.0);
        }
        let more = least(most as i64, &mut |more| {
            nodes[entry].count = node.count + more as usize;
            Scenario { nodes: &nodes, ..self.clone() }.is_placed()
        })? as usize;
        let plural = if more == 1 { "" } else { "s" };
        let title = format!("Add {more} node{plural} like {} ({}){proviso}", node.title(entry), node.resources);
        Some(Remedy { title, alteration: Alteration::NodeCount { entry, count: node.count + more } })
    }

    /// New bundles, each made from the old one at its origin and keeping that one's selector.
    fn rewrite<'b>(&self, origins: Vec<usize>, bundle: &dyn Fn(usize) -> &'b Bundle) -> Option<Alteration> {
        let group = self.last().group;
        let mut changed = Box::new(group.clone());
        changed.bundles.clear();
        changed.bundle_label_selector.clear();
        for &origin in &origins {
            changed.bundles.push(bundle(origin).clone());
            if let Some(selector) = group.bundle_label_selector.get(origin) {
                changed.bundle_label_selector.push(selector.clone());
            }
        }
        (changed.bundles != group.bundles && self.places(&changed)).then_some(Alteration::Bundles(changed, origins))
    }
}

/// Makes `piece` one of `count` equal ones, and tells whether devices stay whole and the rest has two decimals.
fn cut(bundle: &Bundle, count: usize, piece: &mut Bundle) -> bool {
    bundle.iter().all(|(name, asked)| {
        let grain = if is_device(name) { WHOLE } else { WHOLE / 100 };
        let share = quantity(to_amount(asked) / if is_marker(name) { 1 } else { count as i64 });
        piece.set(name, if is_bytes(name) { share.ceil() } else { share });
        is_marker(name) || is_bytes(name) || to_amount(asked) % (grain * count as i64) == 0
    })
}
