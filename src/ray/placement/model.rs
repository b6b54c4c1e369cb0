//! Groups and nodes reduced to the numbers that placement works on.

use super::order::Priority;
use crate::ray::model::quantity::{Amount, WHOLE, quantity};
use crate::ray::model::strategy::Strategy;
use crate::ray::model::words::{Quantities, Worded};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Ray's sort keeps equal bundles in their written order up to this many.
pub const STABLE_UP_TO: usize = 16;

/// What a bundle asks of a node. Equal bundles share one shape.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Columns and their amounts, all above 0, in the order in which Ray compares them.
    pub asks: Vec<(usize, Amount)>,
    /// An index into [`NodeType::matches`]. Selector 0 matches every node.
    pub selector: usize,
    /// True for a whole group added up, whose fractions need not share a device.
    pub is_sum: bool,
}

impl Shape {
    pub fn fits(&self, free: &[Amount]) -> bool {
        self.asks.iter().all(|&(column, ask)| ask <= free[column])
    }

    pub fn ask(&self, column: usize) -> Amount {
        self.asks.iter().find(|ask| ask.0 == column).map_or(0, |ask| ask.1)
    }

    /// Whether this takes at least one of the places that `other` could have.
    pub fn covers(&self, other: &Shape) -> bool {
        let mut asks = self.asks.iter();
        (other.selector == 0 || other.selector == self.selector)
            && (other.is_sum || !self.is_sum)
            && other.asks.iter().all(|least| asks.any(|ask| ask.0 == least.0 && ask.1 >= least.1))
    }
}

/// One placement group.
pub struct GroupSpec {
    pub strategy: Strategy,
    /// An index into [`NodeType::domains`].
    pub topology: Option<usize>,
    /// The shape of each bundle, as written.
    pub bundles: Vec<usize>,
    /// The bundles in the order in which Ray places them.
    pub order: Vec<usize>,
    /// The shape of all bundles together.
    pub sum: usize,
    /// For each bundle with a fraction of a device, its turn at the devices. Like neighbours share a turn.
    pub turns: Vec<Option<usize>>,
    /// Whether there is more than one turn.
    pub order_matters: bool,
}

impl GroupSpec {
    /// The bundles in Ray's order, cut wherever the shape changes.
    pub fn like_bundles(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        self.order.chunk_by(|&a, &b| self.bundles[a] == self.bundles[b])
    }

    /// Whether Ray may take bundles with unlike selectors in another order than ours.
    pub fn has_unsettled_order(&self, model: &Model) -> bool {
        let differ_only_in_selector = |pair: &[usize]| {
            let [a, b] = [pair[0], pair[1]].map(|bundle| &model.shapes[self.bundles[bundle]]);
            a.selector != b.selector && a.asks == b.asks
        };
        self.bundles.len() > STABLE_UP_TO && self.order.windows(2).any(differ_only_in_selector)
    }
}

/// So many copies of a group.
#[derive(Clone, Copy)]
pub struct Batch {
    pub group: usize,
    pub copies: usize,
}

/// There may be thousands, and most have only a few columns.
#[derive(Default)]
pub struct NodeType {
    pub count: usize,
    pub total: SmallVec<[Amount; 4]>,
    pub free: SmallVec<[Amount; 4]>,
    /// Whether its labels match each selector.
    pub matches: SmallVec<[bool; 8]>,
    /// Its value for each topology label, as a number.
    pub domains: Vec<Option<usize>>,
}

impl NodeType {
    /// Whether an empty node can hold one of a shape.
    pub fn takes(&self, shape: &Shape) -> bool {
        self.matches[shape.selector] && shape.fits(&self.total)
    }

    /// Without a topology label, all nodes are one domain.
    pub fn domain(&self, topology: Option<usize>) -> Option<usize> {
        topology.map_or(Some(0), |topology| self.domains[topology])
    }

    /// Equal for types whose labels come to the same thing.
    pub fn signature(&self) -> u64 {
        let matches = self.matches.iter().fold(0, |sum, &matches| mix(sum ^ u64::from(matches)));
        self.domains.iter().fold(matches, |sum, domain| mix(sum ^ domain.map_or(0, |domain| domain as u64 + 1)))
    }
}

#[derive(Default)]
pub struct Model {
    /// The name of each column. Only resources that some bundle asks for have one.
    pub columns: IndexSet<String, FxBuildHasher>,
    /// Whether each column counts devices, which a fraction cannot straddle.
    pub devices: Vec<bool>,
    /// Where each column comes when Ray compares two bundles.
    pub priorities: Vec<Priority>,
    pub shapes: IndexSet<Shape, FxBuildHasher>,
    pub groups: Vec<GroupSpec>,
    pub types: Vec<NodeType>,
    /// Something that the nodes do not tell was assumed.
    pub is_assumed: bool,
    /// How many values the topology labels have.
    pub domains: usize,
}

impl Model {
    pub fn is_fraction(&self, (column, ask): (usize, Amount)) -> bool {
        self.devices[column] && ask < WHOLE
    }

    /// How many of a shape an empty node can hold.
    pub fn places(&self, node_type: &NodeType, shape: &Shape) -> usize {
        let within = |&(column, ask): &(usize, Amount)| {
            let total = node_type.total[column];
            if self.is_fraction((column, ask)) && !shape.is_sum { total / WHOLE * (WHOLE / ask) } else { total / ask }
        };
        let most = if node_type.matches[shape.selector] { Amount::from(u32::MAX) } else { 0 };
        shape.asks.iter().map(within).fold(most, Amount::min) as usize
    }

    pub fn worded(&self, column: usize, amount: Amount) -> Worded<'_> {
        Worded(&self.columns[column], quantity(amount))
    }

    /// What a shape asks for, in words.
    pub fn asks(&self, shape: usize) -> String {
        Quantities(self.shapes[shape].asks.iter().map(|&(column, ask)| self.worded(column, ask))).to_string()
    }
}

/// Scatters the bits of a number, so that sums of results stand for multisets.
pub fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
