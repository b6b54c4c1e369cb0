//! The few nodes that decide whether one task or actor could ever run, so that many calls need not each weigh them all.

use crate::ray::model::bundle::Bundle;
use crate::ray::model::labels::Labels;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::ray::model::quantity::Amount;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// A node is compared with this many of the largest. One that none of those outdoes is kept.
const MOST_COMPARED: usize = 32;

/// The nodes that no other outdoes in all that a sort of call asks for.
pub struct Frontier {
    pub nodes: Vec<NodeGroup>,
    /// The index of each among all the nodes.
    pub entries: Vec<usize>,
}

/// The names of the resources that a call asks for, and its selector.
type CallSort = (Vec<String>, Labels);

/// The frontiers of one list of nodes.
#[derive(Default)]
pub struct Frontiers(RefCell<FxHashMap<CallSort, Rc<Frontier>>>);

impl Frontiers {
    pub fn get(&self, nodes: &[NodeGroup], demand: &Bundle, selector: &Labels) -> Rc<Frontier> {
        let sort = (demand.iter().map(|(name, _)| name.to_owned()).collect(), selector.clone());
        let mut known = self.0.borrow_mut();
        known.entry(sort).or_insert_with_key(|(names, selector)| Rc::new(Frontier::of(nodes, names, selector))).clone()
    }
}

impl Frontier {
    fn of(nodes: &[NodeGroup], names: &[String], selector: &Labels) -> Self {
        let mut entries: Vec<usize> = (0..nodes.len()).collect();
        // Totals are added up, so each of them counts.
        if nodes.iter().all(|node| node.known != Known::Totals) {
            let offers: Vec<_> = nodes.iter().map(|node| offer(node, names, selector)).collect();
            entries.sort_by(|&a, &b| offers[b].cmp(&offers[a]));
            let mut kept: Vec<usize> = Vec::new();
            for entry in entries {
                if !kept.iter().take(MOST_COMPARED).any(|&other| outdoes(&offers[other], &offers[entry])) {
                    kept.push(entry);
                }
            }
            kept.sort_unstable();
            entries = kept;
        }
        Self { nodes: entries.iter().map(|&entry| nodes[entry].clone()).collect(), entries }
    }
}

/// Whether there is such a node, whether it matches, and how much it has of each resource. `None` is not known.
fn offer(node: &NodeGroup, names: &[String], selector: &Labels) -> Vec<Option<Amount>> {
    let conditions = [Some(node.count > 0), node.matches(selector)].map(|holds| holds.map(Amount::from));
    conditions.into_iter().chain(names.iter().map(|name| node.total(name))).collect()
}

fn outdoes(one: &[Option<Amount>], other: &[Option<Amount>]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.is_some() == other.is_some() && one >= other)
}
