//! How many copies of a group fit, and what is then left over.

use super::cluster::Cluster;
use super::model::GroupSpec;
use super::runs::DRAWS;
use super::scheduler::{Scheduler, Stop};
use super::ties::Ties;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::quantity::{Amount, quantity};
use crate::ray::model::strategy::Strategy;

const COUNTING_STEPS: usize = 400_000;
const MOST_COPIES: Amount = 1_000_000_000;

pub struct Capacity {
    pub copies: usize,
    /// False if that is only a lower bound.
    pub complete: bool,
    /// What stays free of the resources that the group asks for.
    pub left: Bundle,
}

impl Capacity {
    /// Counts on from a cluster that holds `placed` copies already.
    pub fn count(cluster: &Cluster, group: &GroupSpec, placed: usize) -> Self {
        let (further, complete) = match by_division(cluster, group) {
            Some(copies) => (copies.min(MOST_COPIES), copies < MOST_COPIES),
            None => by_placing(cluster, group),
        };
        let stays_free = |&(column, ask): &(usize, Amount)| {
            let each_node = (0..cluster.nodes.len()).map(|node| cluster.free(node)[column]);
            let free = each_node.fold(-ask.saturating_mul(further), Amount::saturating_add);
            (free > 0).then(|| (cluster.model.columns[column].as_str(), quantity(free)))
        };
        let left = cluster.model.shapes[group.sum].asks.iter().filter_map(stays_free).collect();
        Self { copies: placed + further as usize, complete, left }
    }
}

/// Where all the pieces are alike and any may go anywhere, the order in which Ray places them is of no account.
fn by_division(cluster: &Cluster, group: &GroupSpec) -> Option<Amount> {
    let (shape, pieces) = match group.strategy {
        _ if group.topology.is_some() || group.turns.iter().any(Option::is_some) => return None,
        Strategy::StrictPack => (group.sum, 1),
        Strategy::Pack | Strategy::Spread if group.like_bundles().nth(1).is_none() => {
            (group.bundles[0], group.bundles.len())
        }
        _ => return None,
    };
    let shape = &cluster.model.shapes[shape];
    let places = (0..cluster.nodes.len())
        .filter(|&node| cluster.fits(node, shape))
        .map(|node| {
            shape.asks.iter().map(|&(column, ask)| cluster.free(node)[column] / ask).fold(Amount::MAX, Amount::min)
        })
        .fold(0, Amount::saturating_add);
    Some(places / pieces as Amount)
}

fn by_placing(cluster: &Cluster, group: &GroupSpec) -> (Amount, bool) {
    let mut scheduler = Scheduler::new(cluster.clone(), COUNTING_STEPS + 8 * cluster.size());
    let (mut copies, mut retries) = (0, 0);
    loop {
        let mut ties = if retries == 0 { Ties::default() } else { Ties::drawn(retries) };
        match scheduler.place(group, &mut ties) {
            Ok(_) => (copies, retries) = (copies + 1, 0),
            Err(Stop::Failed { .. }) if retries < DRAWS && (retries > 0 || ties.advance()) => retries += 1,
            Err(stop) => return (copies, matches!(stop, Stop::Failed { .. })),
        }
    }
}
