//! Changes that get the last group of a scenario placed. Each is offered only after the simulation has placed the result.

use super::scenario::{Doubt, Scenario};
use super::trials::Trials;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::{ACCELERATOR, NodeGroup};
use crate::ray::model::quantity::{Amount, WHOLE, amount, is_bytes, is_device, is_marker, quantity};
use crate::ray::model::strategy::Strategy;
use crate::ray::model::words::Worded;
use crate::report::wording::{Counted, Named};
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
    Bundles(Group, Vec<usize>),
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

/// The entries of the nodes that differ from the one before.
pub fn unlike_entries(nodes: &[NodeGroup]) -> impl Iterator<Item = usize> {
    let are_alike = |a: &NodeGroup, b: &NodeGroup| a.resources == b.resources && a.labels == b.labels;
    (0..nodes.len()).filter(move |&entry| entry == 0 || !are_alike(&nodes[entry - 1], &nodes[entry]))
}

impl Trials<'_> {
    /// Every remedy for a group that is stuck at a bundle, and of which some copies do fit.
    pub fn remedies(&self, stuck: usize, copies_that_fit: usize, whole: &Scenario) -> Vec<Remedy> {
        let mut remedies: Vec<Remedy> =
            Strategy::ALL.into_iter().filter_map(|other| self.restrategize(other)).collect();
        remedies.extend(self.reorder());
        remedies.extend(self.split(stuck).map(|(remedy, _)| remedy));
        remedies.extend(self.fewer_copies(copies_that_fit));
        // A group that no number of these nodes can place takes none of them.
        let has_refused = whole.submissions.len() > self.scenario.submissions.len();
        let more_nodes = |entry| {
            self.more_nodes(whole, entry).or_else(|| has_refused.then(|| self.more_nodes(self.scenario, entry))?)
        };
        remedies.extend(unlike_entries(self.scenario.nodes).take(MOST_TRIED).filter_map(more_nodes));
        // Last, since the work may well need all that it asks for.
        remedies.extend((0..MOST_TRIED).filter_map(|resource| self.shrink(stuck, resource)));
        remedies
    }

    pub fn restrategize(&self, strategy: Strategy) -> Option<Remedy> {
        let group = self.scenario.last().group;
        let may_change = strategy != group.strategy && group.soft_target_node_id.is_none();
        (may_change && self.places_instead(&group.with_strategy(strategy))).then(|| Remedy {
            title: format!("Use {}, which {}", strategy.as_str(), strategy.meaning()),
            alteration: Alteration::Strategy(strategy),
        })
    }

    /// Nodes hand out devices in the written order, which works best with the largest fractions first.
    pub fn reorder(&self) -> Option<Remedy> {
        let bundles = &self.scenario.last().group.bundles;
        let mut order: Vec<usize> = (0..bundles.len()).collect();
        order.sort_by_key(|&index| &bundles[index]);
        let alteration = self.rewrite(order, |index| &bundles[index])?;
        Some(Remedy { title: "List the largest bundles first, which changes their indexes".into(), alteration })
    }

    /// Cuts each bundle like this one into the fewest equal pieces that a node can hold. With their description.
    pub fn split(&self, index: usize) -> Option<(Remedy, String)> {
        let bundles = &self.scenario.last().group.bundles;
        let bundle = &bundles[index];
        let (count, piece) = (2..=MOST_PIECES)
            .take_while(|&count| self.scenario.bundles().saturating_mul(count) <= MAX_ITEMS)
            .filter_map(|count| Some((count, piece_of(bundle, count)?)))
            .find(|(_, piece)| self.scenario.nodes.iter().any(|node| node.holds(piece)))?;
        let pieces_of =
            |(index, other): (usize, &Bundle)| std::iter::repeat_n(index, if other == bundle { count } else { 1 });
        let origins = bundles.iter().enumerate().flat_map(pieces_of).collect();
        let alteration =
            self.rewrite(origins, |index| if bundles[index] == *bundle { &piece } else { &bundles[index] })?;
        let pieces = format!("{count} bundles of {piece}");
        let title = format!("Split each bundle of {bundle} into {pieces}; no one task can use more than a piece");
        Some((Remedy { title, alteration }, pieces))
    }

    /// Lowers one resource in each bundle like this one, by as few round steps as will do.
    fn shrink(&self, index: usize, resource: usize) -> Option<Remedy> {
        let group = self.scenario.last().group;
        let bundle = &group.bundles[index];
        let (name, asked) = bundle.iter().nth(resource).filter(|entry| entry.1.is_finite())?;
        let step = match amount(asked) {
            asked if is_bytes(name) => WHOLE << if asked > WHOLE << 32 { 30 } else { 20 },
            ..=WHOLE => WHOLE / 20,
            _ => WHOLE,
        };
        let steps = amount(asked).saturating_sub(1) / step;
        let lowered = |by: i64| quantity((steps + 1 - by) * step);
        let mut changed = group.clone();
        let mut is_placed = |by| {
            for (new, old) in changed.bundles.iter_mut().zip(&group.bundles) {
                if old == bundle {
                    new.set(name, lowered(by));
                }
            }
            self.places_instead(&changed)
        };
        if steps < 1 || !is_placed(steps) {
            return None;
        }
        let quantity = lowered(self.least_below(steps, is_placed)?);
        let title = format!("Lower each bundle of {bundle} to {}", Worded(name, quantity));
        Some(Remedy { title, alteration: Alteration::Quantity { bundle: index, resource, quantity } })
    }

    fn fewer_copies(&self, copies: usize) -> Option<Remedy> {
        let mut scenario = self.scenario.clone();
        let asked = std::mem::replace(&mut scenario.submissions.last_mut()?.copies, copies);
        (copies > 0 && copies < asked && self.places(&scenario)).then(|| Remedy {
            title: format!("Lower the number of copies from {asked} to {copies}"),
            alteration: Alteration::Copies(copies),
        })
    }

    fn more_nodes(&self, scenario: &Scenario, entry: usize) -> Option<Remedy> {
        let (node, mut nodes) = (&scenario.nodes[entry], scenario.nodes.to_vec());
        // Another node would have another address.
        if let Some(address) = node.address()
            && self.scenario.last().group.bundles.iter().any(|bundle| bundle.get(&address).is_some())
        {
            return None;
        }
        let most = scenario.bundles().min(MAX_ITEMS);
        let simulate = |nodes: &mut [NodeGroup], more: usize| {
            nodes[entry].count = node.count + more;
            self.run(&Scenario { nodes, ..scenario.clone() })
        };
        let (mut at_most, mut proviso) = (simulate(&mut nodes, most), String::new());
        // A manifest seldom names its type of accelerator, and that should not hide how many nodes it takes.
        if let Err(Doubt::Gap(gap)) = &at_most
            && let Some(accelerator) = gap.name.strip_prefix(ACCELERATOR).filter(|_| gap.entry == entry)
        {
            proviso = format!(", if their accelerators are {}", Named(accelerator));
            nodes[entry].resources.set(&gap.name, 1.0);
            at_most = simulate(&mut nodes, most);
        }
        at_most.ok().filter(|&is_placed| is_placed)?;
        let is_placed = |more: i64| simulate(&mut nodes, more as usize).unwrap_or(false);
        let more = self.least_below(most as i64, is_placed)? as usize;
        let is_size = |&(name, _): &(&str, f64)| !name.starts_with("node:") && name != "object_store_memory";
        let size: Bundle = node.resources.iter().filter(is_size).collect();
        let title = format!("Add {} like {} ({size}){proviso}", Counted(more, "node"), node.title(entry));
        Some(Remedy { title, alteration: Alteration::NodeCount { entry, count: node.count + more } })
    }

    /// New bundles, each made from the old one at its origin and keeping that one's selector.
    fn rewrite<'b>(&self, origins: Vec<usize>, bundle: impl Fn(usize) -> &'b Bundle) -> Option<Alteration> {
        let group = self.scenario.last().group;
        let mut changed = group.clone();
        changed.bundles.clear();
        changed.bundle_label_selector.clear();
        for &origin in &origins {
            changed.bundles.push(bundle(origin).clone());
            if let Some(selector) = group.bundle_label_selector.get(origin) {
                changed.bundle_label_selector.push(selector.clone());
            }
        }
        (changed.bundles != group.bundles && self.places_instead(&changed))
            .then_some(Alteration::Bundles(changed, origins))
    }
}

/// One of `count` equal pieces of a bundle, if devices stay whole and the rest has two decimals.
fn piece_of(bundle: &Bundle, count: usize) -> Option<Bundle> {
    let share = |name: &str, asked: Amount| {
        let (share, grain) = (quantity(asked / count as Amount), if is_device(name) { WHOLE } else { WHOLE / 100 });
        if is_marker(name) {
            Some(quantity(asked))
        } else if is_bytes(name) {
            Some(share.ceil())
        } else {
            (asked % (grain * count as Amount) == 0).then_some(share)
        }
    };
    bundle.iter().map(|(name, asked)| Some((name, share(name, amount(asked))?))).collect()
}
